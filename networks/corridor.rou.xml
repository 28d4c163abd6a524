<routes>
    <vType id="car" speedDev="0.1"/>
    <routeDistribution id="W1">
        <route id="W1.0" edges="W1-A1 A1-B1 B1-C1 C1-D1 D1-E1 E1-F1" probability="0.16807"/>
        <route id="W1.1" edges="W1-A1 A1-B1 B1-C1 C1-D1 D1-E1 E1-E0" probability="0.03601"/>
        <route id="W1.2" edges="W1-A1 A1-B1 B1-C1 C1-D1 D1-E1 E1-E2" probability="0.03601"/>
        <route id="W1.3" edges="W1-A1 A1-B1 B1-C1 C1-D1 D1-D0" probability="0.05145"/>
        <route id="W1.4" edges="W1-A1 A1-B1 B1-C1 C1-D1 D1-D2" probability="0.05145"/>
        <route id="W1.5" edges="W1-A1 A1-B1 B1-C1 C1-C0" probability="0.07350"/>
        <route id="W1.6" edges="W1-A1 A1-B1 B1-C1 C1-C2" probability="0.07350"/>
        <route id="W1.7" edges="W1-A1 A1-B1 B1-B0" probability="0.10500"/>
        <route id="W1.8" edges="W1-A1 A1-B1 B1-B2" probability="0.10500"/>
        <route id="W1.9" edges="W1-A1 A1-A0" probability="0.15000"/>
        <route id="W1.10" edges="W1-A1 A1-A2" probability="0.15000"/>
    </routeDistribution>
    <routeDistribution id="A0">
        <route id="A0.0" edges="A0-A1 A1-A2" probability="0.70000"/>
        <route id="A0.1" edges="A0-A1 A1-B1 B1-C1 C1-D1 D1-E1 E1-F1" probability="0.03601"/>
        <route id="A0.2" edges="A0-A1 A1-B1 B1-C1 C1-D1 D1-E1 E1-E0" probability="0.00772"/>
        <route id="A0.3" edges="A0-A1 A1-B1 B1-C1 C1-D1 D1-E1 E1-E2" probability="0.00772"/>
        <route id="A0.4" edges="A0-A1 A1-B1 B1-C1 C1-D1 D1-D0" probability="0.01102"/>
        <route id="A0.5" edges="A0-A1 A1-B1 B1-C1 C1-D1 D1-D2" probability="0.01102"/>
        <route id="A0.6" edges="A0-A1 A1-B1 B1-C1 C1-C0" probability="0.01575"/>
        <route id="A0.7" edges="A0-A1 A1-B1 B1-C1 C1-C2" probability="0.01575"/>
        <route id="A0.8" edges="A0-A1 A1-B1 B1-B0" probability="0.02250"/>
        <route id="A0.9" edges="A0-A1 A1-B1 B1-B2" probability="0.02250"/>
        <route id="A0.10" edges="A0-A1 A1-W1" probability="0.15000"/>
    </routeDistribution>
    <routeDistribution id="A2">
        <route id="A2.0" edges="A2-A1 A1-A0" probability="0.70000"/>
        <route id="A2.1" edges="A2-A1 A1-W1" probability="0.15000"/>
        <route id="A2.2" edges="A2-A1 A1-B1 B1-C1 C1-D1 D1-E1 E1-F1" probability="0.03601"/>
        <route id="A2.3" edges="A2-A1 A1-B1 B1-C1 C1-D1 D1-E1 E1-E0" probability="0.00772"/>
        <route id="A2.4" edges="A2-A1 A1-B1 B1-C1 C1-D1 D1-E1 E1-E2" probability="0.00772"/>
        <route id="A2.5" edges="A2-A1 A1-B1 B1-C1 C1-D1 D1-D0" probability="0.01102"/>
        <route id="A2.6" edges="A2-A1 A1-B1 B1-C1 C1-D1 D1-D2" probability="0.01102"/>
        <route id="A2.7" edges="A2-A1 A1-B1 B1-C1 C1-C0" probability="0.01575"/>
        <route id="A2.8" edges="A2-A1 A1-B1 B1-C1 C1-C2" probability="0.01575"/>
        <route id="A2.9" edges="A2-A1 A1-B1 B1-B0" probability="0.02250"/>
        <route id="A2.10" edges="A2-A1 A1-B1 B1-B2" probability="0.02250"/>
    </routeDistribution>
    <routeDistribution id="B0">
        <route id="B0.0" edges="B0-B1 B1-B2" probability="0.70000"/>
        <route id="B0.1" edges="B0-B1 B1-C1 C1-D1 D1-E1 E1-F1" probability="0.05145"/>
        <route id="B0.2" edges="B0-B1 B1-C1 C1-D1 D1-E1 E1-E0" probability="0.01102"/>
        <route id="B0.3" edges="B0-B1 B1-C1 C1-D1 D1-E1 E1-E2" probability="0.01102"/>
        <route id="B0.4" edges="B0-B1 B1-C1 C1-D1 D1-D0" probability="0.01575"/>
        <route id="B0.5" edges="B0-B1 B1-C1 C1-D1 D1-D2" probability="0.01575"/>
        <route id="B0.6" edges="B0-B1 B1-C1 C1-C0" probability="0.02250"/>
        <route id="B0.7" edges="B0-B1 B1-C1 C1-C2" probability="0.02250"/>
        <route id="B0.8" edges="B0-B1 B1-A1 A1-W1" probability="0.10500"/>
        <route id="B0.9" edges="B0-B1 B1-A1 A1-A2" probability="0.02250"/>
        <route id="B0.10" edges="B0-B1 B1-A1 A1-A0" probability="0.02250"/>
    </routeDistribution>
    <routeDistribution id="B2">
        <route id="B2.0" edges="B2-B1 B1-B0" probability="0.70000"/>
        <route id="B2.1" edges="B2-B1 B1-A1 A1-W1" probability="0.10500"/>
        <route id="B2.2" edges="B2-B1 B1-A1 A1-A2" probability="0.02250"/>
        <route id="B2.3" edges="B2-B1 B1-A1 A1-A0" probability="0.02250"/>
        <route id="B2.4" edges="B2-B1 B1-C1 C1-D1 D1-E1 E1-F1" probability="0.05145"/>
        <route id="B2.5" edges="B2-B1 B1-C1 C1-D1 D1-E1 E1-E0" probability="0.01102"/>
        <route id="B2.6" edges="B2-B1 B1-C1 C1-D1 D1-E1 E1-E2" probability="0.01102"/>
        <route id="B2.7" edges="B2-B1 B1-C1 C1-D1 D1-D0" probability="0.01575"/>
        <route id="B2.8" edges="B2-B1 B1-C1 C1-D1 D1-D2" probability="0.01575"/>
        <route id="B2.9" edges="B2-B1 B1-C1 C1-C0" probability="0.02250"/>
        <route id="B2.10" edges="B2-B1 B1-C1 C1-C2" probability="0.02250"/>
    </routeDistribution>
    <routeDistribution id="C0">
        <route id="C0.0" edges="C0-C1 C1-C2" probability="0.70000"/>
        <route id="C0.1" edges="C0-C1 C1-D1 D1-E1 E1-F1" probability="0.07350"/>
        <route id="C0.2" edges="C0-C1 C1-D1 D1-E1 E1-E0" probability="0.01575"/>
        <route id="C0.3" edges="C0-C1 C1-D1 D1-E1 E1-E2" probability="0.01575"/>
        <route id="C0.4" edges="C0-C1 C1-D1 D1-D0" probability="0.02250"/>
        <route id="C0.5" edges="C0-C1 C1-D1 D1-D2" probability="0.02250"/>
        <route id="C0.6" edges="C0-C1 C1-B1 B1-A1 A1-W1" probability="0.07350"/>
        <route id="C0.7" edges="C0-C1 C1-B1 B1-A1 A1-A2" probability="0.01575"/>
        <route id="C0.8" edges="C0-C1 C1-B1 B1-A1 A1-A0" probability="0.01575"/>
        <route id="C0.9" edges="C0-C1 C1-B1 B1-B2" probability="0.02250"/>
        <route id="C0.10" edges="C0-C1 C1-B1 B1-B0" probability="0.02250"/>
    </routeDistribution>
    <routeDistribution id="C2">
        <route id="C2.0" edges="C2-C1 C1-C0" probability="0.70000"/>
        <route id="C2.1" edges="C2-C1 C1-B1 B1-A1 A1-W1" probability="0.07350"/>
        <route id="C2.2" edges="C2-C1 C1-B1 B1-A1 A1-A2" probability="0.01575"/>
        <route id="C2.3" edges="C2-C1 C1-B1 B1-A1 A1-A0" probability="0.01575"/>
        <route id="C2.4" edges="C2-C1 C1-B1 B1-B2" probability="0.02250"/>
        <route id="C2.5" edges="C2-C1 C1-B1 B1-B0" probability="0.02250"/>
        <route id="C2.6" edges="C2-C1 C1-D1 D1-E1 E1-F1" probability="0.07350"/>
        <route id="C2.7" edges="C2-C1 C1-D1 D1-E1 E1-E0" probability="0.01575"/>
        <route id="C2.8" edges="C2-C1 C1-D1 D1-E1 E1-E2" probability="0.01575"/>
        <route id="C2.9" edges="C2-C1 C1-D1 D1-D0" probability="0.02250"/>
        <route id="C2.10" edges="C2-C1 C1-D1 D1-D2" probability="0.02250"/>
    </routeDistribution>
    <routeDistribution id="D0">
        <route id="D0.0" edges="D0-D1 D1-D2" probability="0.70000"/>
        <route id="D0.1" edges="D0-D1 D1-E1 E1-F1" probability="0.10500"/>
        <route id="D0.2" edges="D0-D1 D1-E1 E1-E0" probability="0.02250"/>
        <route id="D0.3" edges="D0-D1 D1-E1 E1-E2" probability="0.02250"/>
        <route id="D0.4" edges="D0-D1 D1-C1 C1-B1 B1-A1 A1-W1" probability="0.05145"/>
        <route id="D0.5" edges="D0-D1 D1-C1 C1-B1 B1-A1 A1-A2" probability="0.01102"/>
        <route id="D0.6" edges="D0-D1 D1-C1 C1-B1 B1-A1 A1-A0" probability="0.01102"/>
        <route id="D0.7" edges="D0-D1 D1-C1 C1-B1 B1-B2" probability="0.01575"/>
        <route id="D0.8" edges="D0-D1 D1-C1 C1-B1 B1-B0" probability="0.01575"/>
        <route id="D0.9" edges="D0-D1 D1-C1 C1-C2" probability="0.02250"/>
        <route id="D0.10" edges="D0-D1 D1-C1 C1-C0" probability="0.02250"/>
    </routeDistribution>
    <routeDistribution id="D2">
        <route id="D2.0" edges="D2-D1 D1-D0" probability="0.70000"/>
        <route id="D2.1" edges="D2-D1 D1-C1 C1-B1 B1-A1 A1-W1" probability="0.05145"/>
        <route id="D2.2" edges="D2-D1 D1-C1 C1-B1 B1-A1 A1-A2" probability="0.01102"/>
        <route id="D2.3" edges="D2-D1 D1-C1 C1-B1 B1-A1 A1-A0" probability="0.01102"/>
        <route id="D2.4" edges="D2-D1 D1-C1 C1-B1 B1-B2" probability="0.01575"/>
        <route id="D2.5" edges="D2-D1 D1-C1 C1-B1 B1-B0" probability="0.01575"/>
        <route id="D2.6" edges="D2-D1 D1-C1 C1-C2" probability="0.02250"/>
        <route id="D2.7" edges="D2-D1 D1-C1 C1-C0" probability="0.02250"/>
        <route id="D2.8" edges="D2-D1 D1-E1 E1-F1" probability="0.10500"/>
        <route id="D2.9" edges="D2-D1 D1-E1 E1-E0" probability="0.02250"/>
        <route id="D2.10" edges="D2-D1 D1-E1 E1-E2" probability="0.02250"/>
    </routeDistribution>
    <routeDistribution id="E0">
        <route id="E0.0" edges="E0-E1 E1-E2" probability="0.70000"/>
        <route id="E0.1" edges="E0-E1 E1-F1" probability="0.15000"/>
        <route id="E0.2" edges="E0-E1 E1-D1 D1-C1 C1-B1 B1-A1 A1-W1" probability="0.03601"/>
        <route id="E0.3" edges="E0-E1 E1-D1 D1-C1 C1-B1 B1-A1 A1-A2" probability="0.00772"/>
        <route id="E0.4" edges="E0-E1 E1-D1 D1-C1 C1-B1 B1-A1 A1-A0" probability="0.00772"/>
        <route id="E0.5" edges="E0-E1 E1-D1 D1-C1 C1-B1 B1-B2" probability="0.01102"/>
        <route id="E0.6" edges="E0-E1 E1-D1 D1-C1 C1-B1 B1-B0" probability="0.01102"/>
        <route id="E0.7" edges="E0-E1 E1-D1 D1-C1 C1-C2" probability="0.01575"/>
        <route id="E0.8" edges="E0-E1 E1-D1 D1-C1 C1-C0" probability="0.01575"/>
        <route id="E0.9" edges="E0-E1 E1-D1 D1-D2" probability="0.02250"/>
        <route id="E0.10" edges="E0-E1 E1-D1 D1-D0" probability="0.02250"/>
    </routeDistribution>
    <routeDistribution id="E2">
        <route id="E2.0" edges="E2-E1 E1-E0" probability="0.70000"/>
        <route id="E2.1" edges="E2-E1 E1-D1 D1-C1 C1-B1 B1-A1 A1-W1" probability="0.03601"/>
        <route id="E2.2" edges="E2-E1 E1-D1 D1-C1 C1-B1 B1-A1 A1-A2" probability="0.00772"/>
        <route id="E2.3" edges="E2-E1 E1-D1 D1-C1 C1-B1 B1-A1 A1-A0" probability="0.00772"/>
        <route id="E2.4" edges="E2-E1 E1-D1 D1-C1 C1-B1 B1-B2" probability="0.01102"/>
        <route id="E2.5" edges="E2-E1 E1-D1 D1-C1 C1-B1 B1-B0" probability="0.01102"/>
        <route id="E2.6" edges="E2-E1 E1-D1 D1-C1 C1-C2" probability="0.01575"/>
        <route id="E2.7" edges="E2-E1 E1-D1 D1-C1 C1-C0" probability="0.01575"/>
        <route id="E2.8" edges="E2-E1 E1-D1 D1-D2" probability="0.02250"/>
        <route id="E2.9" edges="E2-E1 E1-D1 D1-D0" probability="0.02250"/>
        <route id="E2.10" edges="E2-E1 E1-F1" probability="0.15000"/>
    </routeDistribution>
    <routeDistribution id="F1">
        <route id="F1.0" edges="F1-E1 E1-D1 D1-C1 C1-B1 B1-A1 A1-W1" probability="0.16807"/>
        <route id="F1.1" edges="F1-E1 E1-D1 D1-C1 C1-B1 B1-A1 A1-A2" probability="0.03601"/>
        <route id="F1.2" edges="F1-E1 E1-D1 D1-C1 C1-B1 B1-A1 A1-A0" probability="0.03601"/>
        <route id="F1.3" edges="F1-E1 E1-D1 D1-C1 C1-B1 B1-B2" probability="0.05145"/>
        <route id="F1.4" edges="F1-E1 E1-D1 D1-C1 C1-B1 B1-B0" probability="0.05145"/>
        <route id="F1.5" edges="F1-E1 E1-D1 D1-C1 C1-C2" probability="0.07350"/>
        <route id="F1.6" edges="F1-E1 E1-D1 D1-C1 C1-C0" probability="0.07350"/>
        <route id="F1.7" edges="F1-E1 E1-D1 D1-D2" probability="0.10500"/>
        <route id="F1.8" edges="F1-E1 E1-D1 D1-D0" probability="0.10500"/>
        <route id="F1.9" edges="F1-E1 E1-E2" probability="0.15000"/>
        <route id="F1.10" edges="F1-E1 E1-E0" probability="0.15000"/>
    </routeDistribution>
    <flow id="W1_0" type="car" route="W1" begin="0" end="600" period="exp(0.12500)" departLane="best" departSpeed="max"/>
    <flow id="A0_0" type="car" route="A0" begin="0" end="600" period="exp(0.05000)" departLane="best" departSpeed="max"/>
    <flow id="A2_0" type="car" route="A2" begin="0" end="600" period="exp(0.05000)" departLane="best" departSpeed="max"/>
    <flow id="B0_0" type="car" route="B0" begin="0" end="600" period="exp(0.05000)" departLane="best" departSpeed="max"/>
    <flow id="B2_0" type="car" route="B2" begin="0" end="600" period="exp(0.05000)" departLane="best" departSpeed="max"/>
    <flow id="C0_0" type="car" route="C0" begin="0" end="600" period="exp(0.05000)" departLane="best" departSpeed="max"/>
    <flow id="C2_0" type="car" route="C2" begin="0" end="600" period="exp(0.05000)" departLane="best" departSpeed="max"/>
    <flow id="D0_0" type="car" route="D0" begin="0" end="600" period="exp(0.05000)" departLane="best" departSpeed="max"/>
    <flow id="D2_0" type="car" route="D2" begin="0" end="600" period="exp(0.05000)" departLane="best" departSpeed="max"/>
    <flow id="E0_0" type="car" route="E0" begin="0" end="600" period="exp(0.05000)" departLane="best" departSpeed="max"/>
    <flow id="E2_0" type="car" route="E2" begin="0" end="600" period="exp(0.05000)" departLane="best" departSpeed="max"/>
    <flow id="F1_0" type="car" route="F1" begin="0" end="600" period="exp(0.12500)" departLane="best" departSpeed="max"/>
    <flow id="W1_600" type="car" route="W1" begin="600" end="1200" period="exp(0.20833)" departLane="best" departSpeed="max"/>
    <flow id="A0_600" type="car" route="A0" begin="600" end="1200" period="exp(0.08333)" departLane="best" departSpeed="max"/>
    <flow id="A2_600" type="car" route="A2" begin="600" end="1200" period="exp(0.08333)" departLane="best" departSpeed="max"/>
    <flow id="B0_600" type="car" route="B0" begin="600" end="1200" period="exp(0.08333)" departLane="best" departSpeed="max"/>
    <flow id="B2_600" type="car" route="B2" begin="600" end="1200" period="exp(0.08333)" departLane="best" departSpeed="max"/>
    <flow id="C0_600" type="car" route="C0" begin="600" end="1200" period="exp(0.08333)" departLane="best" departSpeed="max"/>
    <flow id="C2_600" type="car" route="C2" begin="600" end="1200" period="exp(0.08333)" departLane="best" departSpeed="max"/>
    <flow id="D0_600" type="car" route="D0" begin="600" end="1200" period="exp(0.08333)" departLane="best" departSpeed="max"/>
    <flow id="D2_600" type="car" route="D2" begin="600" end="1200" period="exp(0.08333)" departLane="best" departSpeed="max"/>
    <flow id="E0_600" type="car" route="E0" begin="600" end="1200" period="exp(0.08333)" departLane="best" departSpeed="max"/>
    <flow id="E2_600" type="car" route="E2" begin="600" end="1200" period="exp(0.08333)" departLane="best" departSpeed="max"/>
    <flow id="F1_600" type="car" route="F1" begin="600" end="1200" period="exp(0.20833)" departLane="best" departSpeed="max"/>
    <flow id="W1_1200" type="car" route="W1" begin="1200" end="1800" period="exp(0.12500)" departLane="best" departSpeed="max"/>
    <flow id="A0_1200" type="car" route="A0" begin="1200" end="1800" period="exp(0.05000)" departLane="best" departSpeed="max"/>
    <flow id="A2_1200" type="car" route="A2" begin="1200" end="1800" period="exp(0.05000)" departLane="best" departSpeed="max"/>
    <flow id="B0_1200" type="car" route="B0" begin="1200" end="1800" period="exp(0.05000)" departLane="best" departSpeed="max"/>
    <flow id="B2_1200" type="car" route="B2" begin="1200" end="1800" period="exp(0.05000)" departLane="best" departSpeed="max"/>
    <flow id="C0_1200" type="car" route="C0" begin="1200" end="1800" period="exp(0.05000)" departLane="best" departSpeed="max"/>
    <flow id="C2_1200" type="car" route="C2" begin="1200" end="1800" period="exp(0.05000)" departLane="best" departSpeed="max"/>
    <flow id="D0_1200" type="car" route="D0" begin="1200" end="1800" period="exp(0.05000)" departLane="best" departSpeed="max"/>
    <flow id="D2_1200" type="car" route="D2" begin="1200" end="1800" period="exp(0.05000)" departLane="best" departSpeed="max"/>
    <flow id="E0_1200" type="car" route="E0" begin="1200" end="1800" period="exp(0.05000)" departLane="best" departSpeed="max"/>
    <flow id="E2_1200" type="car" route="E2" begin="1200" end="1800" period="exp(0.05000)" departLane="best" departSpeed="max"/>
    <flow id="F1_1200" type="car" route="F1" begin="1200" end="1800" period="exp(0.12500)" departLane="best" departSpeed="max"/>
</routes>
