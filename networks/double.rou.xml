<routes>
    <vType id="car" speedDev="0.1"/>
    <routeDistribution id="W1">
        <route id="W1.0" edges="W1-A1 A1-B1 B1-C1" probability="0.49000"/>
        <route id="W1.1" edges="W1-A1 A1-B1 B1-B0" probability="0.10500"/>
        <route id="W1.2" edges="W1-A1 A1-B1 B1-B2" probability="0.10500"/>
        <route id="W1.3" edges="W1-A1 A1-A0" probability="0.15000"/>
        <route id="W1.4" edges="W1-A1 A1-A2" probability="0.15000"/>
    </routeDistribution>
    <routeDistribution id="A0">
        <route id="A0.0" edges="A0-A1 A1-A2" probability="0.70000"/>
        <route id="A0.1" edges="A0-A1 A1-B1 B1-C1" probability="0.10500"/>
        <route id="A0.2" edges="A0-A1 A1-B1 B1-B0" probability="0.02250"/>
        <route id="A0.3" edges="A0-A1 A1-B1 B1-B2" probability="0.02250"/>
        <route id="A0.4" edges="A0-A1 A1-W1" probability="0.15000"/>
    </routeDistribution>
    <routeDistribution id="A2">
        <route id="A2.0" edges="A2-A1 A1-A0" probability="0.70000"/>
        <route id="A2.1" edges="A2-A1 A1-W1" probability="0.15000"/>
        <route id="A2.2" edges="A2-A1 A1-B1 B1-C1" probability="0.10500"/>
        <route id="A2.3" edges="A2-A1 A1-B1 B1-B0" probability="0.02250"/>
        <route id="A2.4" edges="A2-A1 A1-B1 B1-B2" probability="0.02250"/>
    </routeDistribution>
    <routeDistribution id="B0">
        <route id="B0.0" edges="B0-B1 B1-B2" probability="0.70000"/>
        <route id="B0.1" edges="B0-B1 B1-C1" probability="0.15000"/>
        <route id="B0.2" edges="B0-B1 B1-A1 A1-W1" probability="0.10500"/>
        <route id="B0.3" edges="B0-B1 B1-A1 A1-A2" probability="0.02250"/>
        <route id="B0.4" edges="B0-B1 B1-A1 A1-A0" probability="0.02250"/>
    </routeDistribution>
    <routeDistribution id="B2">
        <route id="B2.0" edges="B2-B1 B1-B0" probability="0.70000"/>
        <route id="B2.1" edges="B2-B1 B1-A1 A1-W1" probability="0.10500"/>
        <route id="B2.2" edges="B2-B1 B1-A1 A1-A2" probability="0.02250"/>
        <route id="B2.3" edges="B2-B1 B1-A1 A1-A0" probability="0.02250"/>
        <route id="B2.4" edges="B2-B1 B1-C1" probability="0.15000"/>
    </routeDistribution>
    <routeDistribution id="C1">
        <route id="C1.0" edges="C1-B1 B1-A1 A1-W1" probability="0.49000"/>
        <route id="C1.1" edges="C1-B1 B1-A1 A1-A2" probability="0.10500"/>
        <route id="C1.2" edges="C1-B1 B1-A1 A1-A0" probability="0.10500"/>
        <route id="C1.3" edges="C1-B1 B1-B2" probability="0.15000"/>
        <route id="C1.4" edges="C1-B1 B1-B0" probability="0.15000"/>
    </routeDistribution>
    <flow id="W1_0" type="car" route="W1" begin="0" end="600" period="exp(0.11667)" departLane="best" departSpeed="max"/>
    <flow id="A0_0" type="car" route="A0" begin="0" end="600" period="exp(0.06667)" departLane="best" departSpeed="max"/>
    <flow id="A2_0" type="car" route="A2" begin="0" end="600" period="exp(0.06667)" departLane="best" departSpeed="max"/>
    <flow id="B0_0" type="car" route="B0" begin="0" end="600" period="exp(0.06667)" departLane="best" departSpeed="max"/>
    <flow id="B2_0" type="car" route="B2" begin="0" end="600" period="exp(0.06667)" departLane="best" departSpeed="max"/>
    <flow id="C1_0" type="car" route="C1" begin="0" end="600" period="exp(0.11667)" departLane="best" departSpeed="max"/>
    <flow id="W1_600" type="car" route="W1" begin="600" end="1200" period="exp(0.19444)" departLane="best" departSpeed="max"/>
    <flow id="A0_600" type="car" route="A0" begin="600" end="1200" period="exp(0.11111)" departLane="best" departSpeed="max"/>
    <flow id="A2_600" type="car" route="A2" begin="600" end="1200" period="exp(0.11111)" departLane="best" departSpeed="max"/>
    <flow id="B0_600" type="car" route="B0" begin="600" end="1200" period="exp(0.11111)" departLane="best" departSpeed="max"/>
    <flow id="B2_600" type="car" route="B2" begin="600" end="1200" period="exp(0.11111)" departLane="best" departSpeed="max"/>
    <flow id="C1_600" type="car" route="C1" begin="600" end="1200" period="exp(0.19444)" departLane="best" departSpeed="max"/>
    <flow id="W1_1200" type="car" route="W1" begin="1200" end="1800" period="exp(0.11667)" departLane="best" departSpeed="max"/>
    <flow id="A0_1200" type="car" route="A0" begin="1200" end="1800" period="exp(0.06667)" departLane="best" departSpeed="max"/>
    <flow id="A2_1200" type="car" route="A2" begin="1200" end="1800" period="exp(0.06667)" departLane="best" departSpeed="max"/>
    <flow id="B0_1200" type="car" route="B0" begin="1200" end="1800" period="exp(0.06667)" departLane="best" departSpeed="max"/>
    <flow id="B2_1200" type="car" route="B2" begin="1200" end="1800" period="exp(0.06667)" departLane="best" departSpeed="max"/>
    <flow id="C1_1200" type="car" route="C1" begin="1200" end="1800" period="exp(0.11667)" departLane="best" departSpeed="max"/>
</routes>
