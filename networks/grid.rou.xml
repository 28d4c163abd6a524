<routes>
    <vType id="car" speedDev="0.1"/>
    <routeDistribution id="W1">
        <route id="W1.0" edges="W1-A1 A1-B1 B1-C1 C1-D1 D1-E1" probability="0.24010"/>
        <route id="W1.1" edges="W1-A1 A1-B1 B1-C1 C1-D1 D1-D0" probability="0.05145"/>
        <route id="W1.2" edges="W1-A1 A1-B1 B1-C1 C1-D1 D1-D2 D2-D3 D3-D4 D4-D5" probability="0.01765"/>
        <route id="W1.3" edges="W1-A1 A1-B1 B1-C1 C1-D1 D1-D2 D2-D3 D3-D4 D4-E4" probability="0.00378"/>
        <route id="W1.4" edges="W1-A1 A1-B1 B1-C1 C1-D1 D1-D2 D2-D3 D3-D4 D4-C4 C4-B4 B4-A4 A4-W4" probability="0.00378"/>
        <route id="W1.5" edges="W1-A1 A1-B1 B1-C1 C1-D1 D1-D2 D2-D3 D3-E3" probability="0.00540"/>
        <route id="W1.6" edges="W1-A1 A1-B1 B1-C1 C1-D1 D1-D2 D2-D3 D3-C3 C3-B3 B3-A3 A3-W3" probability="0.00540"/>
        <route id="W1.7" edges="W1-A1 A1-B1 B1-C1 C1-D1 D1-D2 D2-E2" probability="0.00772"/>
        <route id="W1.8" edges="W1-A1 A1-B1 B1-C1 C1-D1 D1-D2 D2-C2 C2-B2 B2-A2 A2-W2" probability="0.00772"/>
        <route id="W1.9" edges="W1-A1 A1-B1 B1-C1 C1-C0" probability="0.07350"/>
        <route id="W1.10" edges="W1-A1 A1-B1 B1-C1 C1-C2 C2-C3 C3-C4 C4-C5" probability="0.02521"/>
        <route id="W1.11" edges="W1-A1 A1-B1 B1-C1 C1-C2 C2-C3 C3-C4 C4-D4 D4-E4" probability="0.00540"/>
        <route id="W1.12" edges="W1-A1 A1-B1 B1-C1 C1-C2 C2-C3 C3-C4 C4-B4 B4-A4 A4-W4" probability="0.00540"/>
        <route id="W1.13" edges="W1-A1 A1-B1 B1-C1 C1-C2 C2-C3 C3-D3 D3-E3" probability="0.00772"/>
        <route id="W1.14" edges="W1-A1 A1-B1 B1-C1 C1-C2 C2-C3 C3-B3 B3-A3 A3-W3" probability="0.00772"/>
        <route id="W1.15" edges="W1-A1 A1-B1 B1-C1 C1-C2 C2-D2 D2-E2" probability="0.01102"/>
        <route id="W1.16" edges="W1-A1 A1-B1 B1-C1 C1-C2 C2-B2 B2-A2 A2-W2" probability="0.01102"/>
        <route id="W1.17" edges="W1-A1 A1-B1 B1-B0" probability="0.10500"/>
        <route id="W1.18" edges="W1-A1 A1-B1 B1-B2 B2-B3 B3-B4 B4-B5" probability="0.03601"/>
        <route id="W1.19" edges="W1-A1 A1-B1 B1-B2 B2-B3 B3-B4 B4-C4 C4-D4 D4-E4" probability="0.00772"/>
        <route id="W1.20" edges="W1-A1 A1-B1 B1-B2 B2-B3 B3-B4 B4-A4 A4-W4" probability="0.00772"/>
        <route id="W1.21" edges="W1-A1 A1-B1 B1-B2 B2-B3 B3-C3 C3-D3 D3-E3" probability="0.01102"/>
        <route id="W1.22" edges="W1-A1 A1-B1 B1-B2 B2-B3 B3-A3 A3-W3" probability="0.01102"/>
        <route id="W1.23" edges="W1-A1 A1-B1 B1-B2 B2-C2 C2-D2 D2-E2" probability="0.01575"/>
        <route id="W1.24" edges="W1-A1 A1-B1 B1-B2 B2-A2 A2-W2" probability="0.01575"/>
        <route id="W1.25" edges="W1-A1 A1-A0" probability="0.15000"/>
        <route id="W1.26" edges="W1-A1 A1-A2 A2-A3 A3-A4 A4-A5" probability="0.05145"/>
        <route id="W1.27" edges="W1-A1 A1-A2 A2-A3 A3-A4 A4-B4 B4-C4 C4-D4 D4-E4" probability="0.01102"/>
        <route id="W1.28" edges="W1-A1 A1-A2 A2-A3 A3-A4 A4-W4" probability="0.01102"/>
        <route id="W1.29" edges="W1-A1 A1-A2 A2-A3 A3-B3 B3-C3 C3-D3 D3-E3" probability="0.01575"/>
        <route id="W1.30" edges="W1-A1 A1-A2 A2-A3 A3-W3" probability="0.01575"/>
        <route id="W1.31" edges="W1-A1 A1-A2 A2-B2 B2-C2 C2-D2 D2-E2" probability="0.02250"/>
        <route id="W1.32" edges="W1-A1 A1-A2 A2-W2" probability="0.02250"/>
    </routeDistribution>
    <routeDistribution id="W2">
        <route id="W2.0" edges="W2-A2 A2-B2 B2-C2 C2-D2 D2-E2" probability="0.24010"/>
        <route id="W2.1" edges="W2-A2 A2-B2 B2-C2 C2-D2 D2-D1 D1-D0" probability="0.03601"/>
        <route id="W2.2" edges="W2-A2 A2-B2 B2-C2 C2-D2 D2-D1 D1-C1 C1-B1 B1-A1 A1-W1" probability="0.00772"/>
        <route id="W2.3" edges="W2-A2 A2-B2 B2-C2 C2-D2 D2-D1 D1-E1" probability="0.00772"/>
        <route id="W2.4" edges="W2-A2 A2-B2 B2-C2 C2-D2 D2-D3 D3-D4 D4-D5" probability="0.02521"/>
        <route id="W2.5" edges="W2-A2 A2-B2 B2-C2 C2-D2 D2-D3 D3-D4 D4-E4" probability="0.00540"/>
        <route id="W2.6" edges="W2-A2 A2-B2 B2-C2 C2-D2 D2-D3 D3-D4 D4-C4 C4-B4 B4-A4 A4-W4" probability="0.00540"/>
        <route id="W2.7" edges="W2-A2 A2-B2 B2-C2 C2-D2 D2-D3 D3-E3" probability="0.00772"/>
        <route id="W2.8" edges="W2-A2 A2-B2 B2-C2 C2-D2 D2-D3 D3-C3 C3-B3 B3-A3 A3-W3" probability="0.00772"/>
        <route id="W2.9" edges="W2-A2 A2-B2 B2-C2 C2-C1 C1-C0" probability="0.05145"/>
        <route id="W2.10" edges="W2-A2 A2-B2 B2-C2 C2-C1 C1-B1 B1-A1 A1-W1" probability="0.01102"/>
        <route id="W2.11" edges="W2-A2 A2-B2 B2-C2 C2-C1 C1-D1 D1-E1" probability="0.01102"/>
        <route id="W2.12" edges="W2-A2 A2-B2 B2-C2 C2-C3 C3-C4 C4-C5" probability="0.03601"/>
        <route id="W2.13" edges="W2-A2 A2-B2 B2-C2 C2-C3 C3-C4 C4-D4 D4-E4" probability="0.00772"/>
        <route id="W2.14" edges="W2-A2 A2-B2 B2-C2 C2-C3 C3-C4 C4-B4 B4-A4 A4-W4" probability="0.00772"/>
        <route id="W2.15" edges="W2-A2 A2-B2 B2-C2 C2-C3 C3-D3 D3-E3" probability="0.01102"/>
        <route id="W2.16" edges="W2-A2 A2-B2 B2-C2 C2-C3 C3-B3 B3-A3 A3-W3" probability="0.01102"/>
        <route id="W2.17" edges="W2-A2 A2-B2 B2-B1 B1-B0" probability="0.07350"/>
        <route id="W2.18" edges="W2-A2 A2-B2 B2-B1 B1-A1 A1-W1" probability="0.01575"/>
        <route id="W2.19" edges="W2-A2 A2-B2 B2-B1 B1-C1 C1-D1 D1-E1" probability="0.01575"/>
        <route id="W2.20" edges="W2-A2 A2-B2 B2-B3 B3-B4 B4-B5" probability="0.05145"/>
        <route id="W2.21" edges="W2-A2 A2-B2 B2-B3 B3-B4 B4-C4 C4-D4 D4-E4" probability="0.01102"/>
        <route id="W2.22" edges="W2-A2 A2-B2 B2-B3 B3-B4 B4-A4 A4-W4" probability="0.01102"/>
        <route id="W2.23" edges="W2-A2 A2-B2 B2-B3 B3-C3 C3-D3 D3-E3" probability="0.01575"/>
        <route id="W2.24" edges="W2-A2 A2-B2 B2-B3 B3-A3 A3-W3" probability="0.01575"/>
        <route id="W2.25" edges="W2-A2 A2-A1 A1-A0" probability="0.10500"/>
        <route id="W2.26" edges="W2-A2 A2-A1 A1-W1" probability="0.02250"/>
        <route id="W2.27" edges="W2-A2 A2-A1 A1-B1 B1-C1 C1-D1 D1-E1" probability="0.02250"/>
        <route id="W2.28" edges="W2-A2 A2-A3 A3-A4 A4-A5" probability="0.07350"/>
        <route id="W2.29" edges="W2-A2 A2-A3 A3-A4 A4-B4 B4-C4 C4-D4 D4-E4" probability="0.01575"/>
        <route id="W2.30" edges="W2-A2 A2-A3 A3-A4 A4-W4" probability="0.01575"/>
        <route id="W2.31" edges="W2-A2 A2-A3 A3-B3 B3-C3 C3-D3 D3-E3" probability="0.02250"/>
        <route id="W2.32" edges="W2-A2 A2-A3 A3-W3" probability="0.02250"/>
    </routeDistribution>
    <routeDistribution id="W3">
        <route id="W3.0" edges="W3-A3 A3-B3 B3-C3 C3-D3 D3-E3" probability="0.24010"/>
        <route id="W3.1" edges="W3-A3 A3-B3 B3-C3 C3-D3 D3-D2 D2-D1 D1-D0" probability="0.02521"/>
        <route id="W3.2" edges="W3-A3 A3-B3 B3-C3 C3-D3 D3-D2 D2-D1 D1-C1 C1-B1 B1-A1 A1-W1" probability="0.00540"/>
        <route id="W3.3" edges="W3-A3 A3-B3 B3-C3 C3-D3 D3-D2 D2-D1 D1-E1" probability="0.00540"/>
        <route id="W3.4" edges="W3-A3 A3-B3 B3-C3 C3-D3 D3-D2 D2-C2 C2-B2 B2-A2 A2-W2" probability="0.00772"/>
        <route id="W3.5" edges="W3-A3 A3-B3 B3-C3 C3-D3 D3-D2 D2-E2" probability="0.00772"/>
        <route id="W3.6" edges="W3-A3 A3-B3 B3-C3 C3-D3 D3-D4 D4-D5" probability="0.03601"/>
        <route id="W3.7" edges="W3-A3 A3-B3 B3-C3 C3-D3 D3-D4 D4-E4" probability="0.00772"/>
        <route id="W3.8" edges="W3-A3 A3-B3 B3-C3 C3-D3 D3-D4 D4-C4 C4-B4 B4-A4 A4-W4" probability="0.00772"/>
        <route id="W3.9" edges="W3-A3 A3-B3 B3-C3 C3-C2 C2-C1 C1-C0" probability="0.03601"/>
        <route id="W3.10" edges="W3-A3 A3-B3 B3-C3 C3-C2 C2-C1 C1-B1 B1-A1 A1-W1" probability="0.00772"/>
        <route id="W3.11" edges="W3-A3 A3-B3 B3-C3 C3-C2 C2-C1 C1-D1 D1-E1" probability="0.00772"/>
        <route id="W3.12" edges="W3-A3 A3-B3 B3-C3 C3-C2 C2-B2 B2-A2 A2-W2" probability="0.01102"/>
        <route id="W3.13" edges="W3-A3 A3-B3 B3-C3 C3-C2 C2-D2 D2-E2" probability="0.01102"/>
        <route id="W3.14" edges="W3-A3 A3-B3 B3-C3 C3-C4 C4-C5" probability="0.05145"/>
        <route id="W3.15" edges="W3-A3 A3-B3 B3-C3 C3-C4 C4-D4 D4-E4" probability="0.01102"/>
        <route id="W3.16" edges="W3-A3 A3-B3 B3-C3 C3-C4 C4-B4 B4-A4 A4-W4" probability="0.01102"/>
        <route id="W3.17" edges="W3-A3 A3-B3 B3-B2 B2-B1 B1-B0" probability="0.05145"/>
        <route id="W3.18" edges="W3-A3 A3-B3 B3-B2 B2-B1 B1-A1 A1-W1" probability="0.01102"/>
        <route id="W3.19" edges="W3-A3 A3-B3 B3-B2 B2-B1 B1-C1 C1-D1 D1-E1" probability="0.01102"/>
        <route id="W3.20" edges="W3-A3 A3-B3 B3-B2 B2-A2 A2-W2" probability="0.01575"/>
        <route id="W3.21" edges="W3-A3 A3-B3 B3-B2 B2-C2 C2-D2 D2-E2" probability="0.01575"/>
        <route id="W3.22" edges="W3-A3 A3-B3 B3-B4 B4-B5" probability="0.07350"/>
        <route id="W3.23" edges="W3-A3 A3-B3 B3-B4 B4-C4 C4-D4 D4-E4" probability="0.01575"/>
        <route id="W3.24" edges="W3-A3 A3-B3 B3-B4 B4-A4 A4-W4" probability="0.01575"/>
        <route id="W3.25" edges="W3-A3 A3-A2 A2-A1 A1-A0" probability="0.07350"/>
        <route id="W3.26" edges="W3-A3 A3-A2 A2-A1 A1-W1" probability="0.01575"/>
        <route id="W3.27" edges="W3-A3 A3-A2 A2-A1 A1-B1 B1-C1 C1-D1 D1-E1" probability="0.01575"/>
        <route id="W3.28" edges="W3-A3 A3-A2 A2-W2" probability="0.02250"/>
        <route id="W3.29" edges="W3-A3 A3-A2 A2-B2 B2-C2 C2-D2 D2-E2" probability="0.02250"/>
        <route id="W3.30" edges="W3-A3 A3-A4 A4-A5" probability="0.10500"/>
        <route id="W3.31" edges="W3-A3 A3-A4 A4-B4 B4-C4 C4-D4 D4-E4" probability="0.02250"/>
        <route id="W3.32" edges="W3-A3 A3-A4 A4-W4" probability="0.02250"/>
    </routeDistribution>
    <routeDistribution id="W4">
        <route id="W4.0" edges="W4-A4 A4-B4 B4-C4 C4-D4 D4-E4" probability="0.24010"/>
        <route id="W4.1" edges="W4-A4 A4-B4 B4-C4 C4-D4 D4-D3 D3-D2 D2-D1 D1-D0" probability="0.01765"/>
        <route id="W4.2" edges="W4-A4 A4-B4 B4-C4 C4-D4 D4-D3 D3-D2 D2-D1 D1-C1 C1-B1 B1-A1 A1-W1" probability="0.00378"/>
        <route id="W4.3" edges="W4-A4 A4-B4 B4-C4 C4-D4 D4-D3 D3-D2 D2-D1 D1-E1" probability="0.00378"/>
        <route id="W4.4" edges="W4-A4 A4-B4 B4-C4 C4-D4 D4-D3 D3-D2 D2-C2 C2-B2 B2-A2 A2-W2" probability="0.00540"/>
        <route id="W4.5" edges="W4-A4 A4-B4 B4-C4 C4-D4 D4-D3 D3-D2 D2-E2" probability="0.00540"/>
        <route id="W4.6" edges="W4-A4 A4-B4 B4-C4 C4-D4 D4-D3 D3-C3 C3-B3 B3-A3 A3-W3" probability="0.00772"/>
        <route id="W4.7" edges="W4-A4 A4-B4 B4-C4 C4-D4 D4-D3 D3-E3" probability="0.00772"/>
        <route id="W4.8" edges="W4-A4 A4-B4 B4-C4 C4-D4 D4-D5" probability="0.05145"/>
        <route id="W4.9" edges="W4-A4 A4-B4 B4-C4 C4-C3 C3-C2 C2-C1 C1-C0" probability="0.02521"/>
        <route id="W4.10" edges="W4-A4 A4-B4 B4-C4 C4-C3 C3-C2 C2-C1 C1-B1 B1-A1 A1-W1" probability="0.00540"/>
        <route id="W4.11" edges="W4-A4 A4-B4 B4-C4 C4-C3 C3-C2 C2-C1 C1-D1 D1-E1" probability="0.00540"/>
        <route id="W4.12" edges="W4-A4 A4-B4 B4-C4 C4-C3 C3-C2 C2-B2 B2-A2 A2-W2" probability="0.00772"/>
        <route id="W4.13" edges="W4-A4 A4-B4 B4-C4 C4-C3 C3-C2 C2-D2 D2-E2" probability="0.00772"/>
        <route id="W4.14" edges="W4-A4 A4-B4 B4-C4 C4-C3 C3-B3 B3-A3 A3-W3" probability="0.01102"/>
        <route id="W4.15" edges="W4-A4 A4-B4 B4-C4 C4-C3 C3-D3 D3-E3" probability="0.01102"/>
        <route id="W4.16" edges="W4-A4 A4-B4 B4-C4 C4-C5" probability="0.07350"/>
        <route id="W4.17" edges="W4-A4 A4-B4 B4-B3 B3-B2 B2-B1 B1-B0" probability="0.03601"/>
        <route id="W4.18" edges="W4-A4 A4-B4 B4-B3 B3-B2 B2-B1 B1-A1 A1-W1" probability="0.00772"/>
        <route id="W4.19" edges="W4-A4 A4-B4 B4-B3 B3-B2 B2-B1 B1-C1 C1-D1 D1-E1" probability="0.00772"/>
        <route id="W4.20" edges="W4-A4 A4-B4 B4-B3 B3-B2 B2-A2 A2-W2" probability="0.01102"/>
        <route id="W4.21" edges="W4-A4 A4-B4 B4-B3 B3-B2 B2-C2 C2-D2 D2-E2" probability="0.01102"/>
        <route id="W4.22" edges="W4-A4 A4-B4 B4-B3 B3-A3 A3-W3" probability="0.01575"/>
        <route id="W4.23" edges="W4-A4 A4-B4 B4-B3 B3-C3 C3-D3 D3-E3" probability="0.01575"/>
        <route id="W4.24" edges="W4-A4 A4-B4 B4-B5" probability="0.10500"/>
        <route id="W4.25" edges="W4-A4 A4-A3 A3-A2 A2-A1 A1-A0" probability="0.05145"/>
        <route id="W4.26" edges="W4-A4 A4-A3 A3-A2 A2-A1 A1-W1" probability="0.01102"/>
        <route id="W4.27" edges="W4-A4 A4-A3 A3-A2 A2-A1 A1-B1 B1-C1 C1-D1 D1-E1" probability="0.01102"/>
        <route id="W4.28" edges="W4-A4 A4-A3 A3-A2 A2-W2" probability="0.01575"/>
        <route id="W4.29" edges="W4-A4 A4-A3 A3-A2 A2-B2 B2-C2 C2-D2 D2-E2" probability="0.01575"/>
        <route id="W4.30" edges="W4-A4 A4-A3 A3-W3" probability="0.02250"/>
        <route id="W4.31" edges="W4-A4 A4-A3 A3-B3 B3-C3 C3-D3 D3-E3" probability="0.02250"/>
        <route id="W4.32" edges="W4-A4 A4-A5" probability="0.15000"/>
    </routeDistribution>
    <routeDistribution id="A0">
        <route id="A0.0" edges="A0-A1 A1-A2 A2-A3 A3-A4 A4-A5" probability="0.24010"/>
        <route id="A0.1" edges="A0-A1 A1-A2 A2-A3 A3-A4 A4-B4 B4-C4 C4-D4 D4-E4" probability="0.01765"/>
        <route id="A0.2" edges="A0-A1 A1-A2 A2-A3 A3-A4 A4-B4 B4-C4 C4-D4 D4-D3 D3-D2 D2-D1 D1-D0" probability="0.00378"/>
        <route id="A0.3" edges="A0-A1 A1-A2 A2-A3 A3-A4 A4-B4 B4-C4 C4-D4 D4-D5" probability="0.00378"/>
        <route id="A0.4" edges="A0-A1 A1-A2 A2-A3 A3-A4 A4-B4 B4-C4 C4-C3 C3-C2 C2-C1 C1-C0" probability="0.00540"/>
        <route id="A0.5" edges="A0-A1 A1-A2 A2-A3 A3-A4 A4-B4 B4-C4 C4-C5" probability="0.00540"/>
        <route id="A0.6" edges="A0-A1 A1-A2 A2-A3 A3-A4 A4-B4 B4-B3 B3-B2 B2-B1 B1-B0" probability="0.00772"/>
        <route id="A0.7" edges="A0-A1 A1-A2 A2-A3 A3-A4 A4-B4 B4-B5" probability="0.00772"/>
        <route id="A0.8" edges="A0-A1 A1-A2 A2-A3 A3-A4 A4-W4" probability="0.05145"/>
        <route id="A0.9" edges="A0-A1 A1-A2 A2-A3 A3-B3 B3-C3 C3-D3 D3-E3" probability="0.02521"/>
        <route id="A0.10" edges="A0-A1 A1-A2 A2-A3 A3-B3 B3-C3 C3-D3 D3-D2 D2-D1 D1-D0" probability="0.00540"/>
        <route id="A0.11" edges="A0-A1 A1-A2 A2-A3 A3-B3 B3-C3 C3-D3 D3-D4 D4-D5" probability="0.00540"/>
        <route id="A0.12" edges="A0-A1 A1-A2 A2-A3 A3-B3 B3-C3 C3-C2 C2-C1 C1-C0" probability="0.00772"/>
        <route id="A0.13" edges="A0-A1 A1-A2 A2-A3 A3-B3 B3-C3 C3-C4 C4-C5" probability="0.00772"/>
        <route id="A0.14" edges="A0-A1 A1-A2 A2-A3 A3-B3 B3-B2 B2-B1 B1-B0" probability="0.01102"/>
        <route id="A0.15" edges="A0-A1 A1-A2 A2-A3 A3-B3 B3-B4 B4-B5" probability="0.01102"/>
        <route id="A0.16" edges="A0-A1 A1-A2 A2-A3 A3-W3" probability="0.07350"/>
        <route id="A0.17" edges="A0-A1 A1-A2 A2-B2 B2-C2 C2-D2 D2-E2" probability="0.03601"/>
        <route id="A0.18" edges="A0-A1 A1-A2 A2-B2 B2-C2 C2-D2 D2-D1 D1-D0" probability="0.00772"/>
        <route id="A0.19" edges="A0-A1 A1-A2 A2-B2 B2-C2 C2-D2 D2-D3 D3-D4 D4-D5" probability="0.00772"/>
        <route id="A0.20" edges="A0-A1 A1-A2 A2-B2 B2-C2 C2-C1 C1-C0" probability="0.01102"/>
        <route id="A0.21" edges="A0-A1 A1-A2 A2-B2 B2-C2 C2-C3 C3-C4 C4-C5" probability="0.01102"/>
        <route id="A0.22" edges="A0-A1 A1-A2 A2-B2 B2-B1 B1-B0" probability="0.01575"/>
        <route id="A0.23" edges="A0-A1 A1-A2 A2-B2 B2-B3 B3-B4 B4-B5" probability="0.01575"/>
        <route id="A0.24" edges="A0-A1 A1-A2 A2-W2" probability="0.10500"/>
        <route id="A0.25" edges="A0-A1 A1-B1 B1-C1 C1-D1 D1-E1" probability="0.05145"/>
        <route id="A0.26" edges="A0-A1 A1-B1 B1-C1 C1-D1 D1-D0" probability="0.01102"/>
        <route id="A0.27" edges="A0-A1 A1-B1 B1-C1 C1-D1 D1-D2 D2-D3 D3-D4 D4-D5" probability="0.01102"/>
        <route id="A0.28" edges="A0-A1 A1-B1 B1-C1 C1-C0" probability="0.01575"/>
        <route id="A0.29" edges="A0-A1 A1-B1 B1-C1 C1-C2 C2-C3 C3-C4 C4-C5" probability="0.01575"/>
        <route id="A0.30" edges="A0-A1 A1-B1 B1-B0" probability="0.02250"/>
        <route id="A0.31" edges="A0-A1 A1-B1 B1-B2 B2-B3 B3-B4 B4-B5" probability="0.02250"/>
        <route id="A0.32" edges="A0-A1 A1-W1" probability="0.15000"/>
    </routeDistribution>
    <routeDistribution id="A5">
        <route id="A5.0" edges="A5-A4 A4-A3 A3-A2 A2-A1 A1-A0" probability="0.24010"/>
        <route id="A5.1" edges="A5-A4 A4-A3 A3-A2 A2-A1 A1-W1" probability="0.05145"/>
        <route id="A5.2" edges="A5-A4 A4-A3 A3-A2 A2-A1 A1-B1 B1-C1 C1-D1 D1-E1" probability="0.01765"/>
        <route id="A5.3" edges="A5-A4 A4-A3 A3-A2 A2-A1 A1-B1 B1-C1 C1-D1 D1-D0" probability="0.00378"/>
        <route id="A5.4" edges="A5-A4 A4-A3 A3-A2 A2-A1 A1-B1 B1-C1 C1-D1 D1-D2 D2-D3 D3-D4 D4-D5" probability="0.00378"/>
        <route id="A5.5" edges="A5-A4 A4-A3 A3-A2 A2-A1 A1-B1 B1-C1 C1-C0" probability="0.00540"/>
        <route id="A5.6" edges="A5-A4 A4-A3 A3-A2 A2-A1 A1-B1 B1-C1 C1-C2 C2-C3 C3-C4 C4-C5" probability="0.00540"/>
        <route id="A5.7" edges="A5-A4 A4-A3 A3-A2 A2-A1 A1-B1 B1-B0" probability="0.00772"/>
        <route id="A5.8" edges="A5-A4 A4-A3 A3-A2 A2-A1 A1-B1 B1-B2 B2-B3 B3-B4 B4-B5" probability="0.00772"/>
        <route id="A5.9" edges="A5-A4 A4-A3 A3-A2 A2-W2" probability="0.07350"/>
        <route id="A5.10" edges="A5-A4 A4-A3 A3-A2 A2-B2 B2-C2 C2-D2 D2-E2" probability="0.02521"/>
        <route id="A5.11" edges="A5-A4 A4-A3 A3-A2 A2-B2 B2-C2 C2-D2 D2-D1 D1-D0" probability="0.00540"/>
        <route id="A5.12" edges="A5-A4 A4-A3 A3-A2 A2-B2 B2-C2 C2-D2 D2-D3 D3-D4 D4-D5" probability="0.00540"/>
        <route id="A5.13" edges="A5-A4 A4-A3 A3-A2 A2-B2 B2-C2 C2-C1 C1-C0" probability="0.00772"/>
        <route id="A5.14" edges="A5-A4 A4-A3 A3-A2 A2-B2 B2-C2 C2-C3 C3-C4 C4-C5" probability="0.00772"/>
        <route id="A5.15" edges="A5-A4 A4-A3 A3-A2 A2-B2 B2-B1 B1-B0" probability="0.01102"/>
        <route id="A5.16" edges="A5-A4 A4-A3 A3-A2 A2-B2 B2-B3 B3-B4 B4-B5" probability="0.01102"/>
        <route id="A5.17" edges="A5-A4 A4-A3 A3-W3" probability="0.10500"/>
        <route id="A5.18" edges="A5-A4 A4-A3 A3-B3 B3-C3 C3-D3 D3-E3" probability="0.03601"/>
        <route id="A5.19" edges="A5-A4 A4-A3 A3-B3 B3-C3 C3-D3 D3-D2 D2-D1 D1-D0" probability="0.00772"/>
        <route id="A5.20" edges="A5-A4 A4-A3 A3-B3 B3-C3 C3-D3 D3-D4 D4-D5" probability="0.00772"/>
        <route id="A5.21" edges="A5-A4 A4-A3 A3-B3 B3-C3 C3-C2 C2-C1 C1-C0" probability="0.01102"/>
        <route id="A5.22" edges="A5-A4 A4-A3 A3-B3 B3-C3 C3-C4 C4-C5" probability="0.01102"/>
        <route id="A5.23" edges="A5-A4 A4-A3 A3-B3 B3-B2 B2-B1 B1-B0" probability="0.01575"/>
        <route id="A5.24" edges="A5-A4 A4-A3 A3-B3 B3-B4 B4-B5" probability="0.01575"/>
        <route id="A5.25" edges="A5-A4 A4-W4" probability="0.15000"/>
        <route id="A5.26" edges="A5-A4 A4-B4 B4-C4 C4-D4 D4-E4" probability="0.05145"/>
        <route id="A5.27" edges="A5-A4 A4-B4 B4-C4 C4-D4 D4-D3 D3-D2 D2-D1 D1-D0" probability="0.01102"/>
        <route id="A5.28" edges="A5-A4 A4-B4 B4-C4 C4-D4 D4-D5" probability="0.01102"/>
        <route id="A5.29" edges="A5-A4 A4-B4 B4-C4 C4-C3 C3-C2 C2-C1 C1-C0" probability="0.01575"/>
        <route id="A5.30" edges="A5-A4 A4-B4 B4-C4 C4-C5" probability="0.01575"/>
        <route id="A5.31" edges="A5-A4 A4-B4 B4-B3 B3-B2 B2-B1 B1-B0" probability="0.02250"/>
        <route id="A5.32" edges="A5-A4 A4-B4 B4-B5" probability="0.02250"/>
    </routeDistribution>
    <routeDistribution id="B0">
        <route id="B0.0" edges="B0-B1 B1-B2 B2-B3 B3-B4 B4-B5" probability="0.24010"/>
        <route id="B0.1" edges="B0-B1 B1-B2 B2-B3 B3-B4 B4-C4 C4-D4 D4-E4" probability="0.02521"/>
        <route id="B0.2" edges="B0-B1 B1-B2 B2-B3 B3-B4 B4-C4 C4-D4 D4-D3 D3-D2 D2-D1 D1-D0" probability="0.00540"/>
        <route id="B0.3" edges="B0-B1 B1-B2 B2-B3 B3-B4 B4-C4 C4-D4 D4-D5" probability="0.00540"/>
        <route id="B0.4" edges="B0-B1 B1-B2 B2-B3 B3-B4 B4-C4 C4-C3 C3-C2 C2-C1 C1-C0" probability="0.00772"/>
        <route id="B0.5" edges="B0-B1 B1-B2 B2-B3 B3-B4 B4-C4 C4-C5" probability="0.00772"/>
        <route id="B0.6" edges="B0-B1 B1-B2 B2-B3 B3-B4 B4-A4 A4-W4" probability="0.03601"/>
        <route id="B0.7" edges="B0-B1 B1-B2 B2-B3 B3-B4 B4-A4 A4-A5" probability="0.00772"/>
        <route id="B0.8" edges="B0-B1 B1-B2 B2-B3 B3-B4 B4-A4 A4-A3 A3-A2 A2-A1 A1-A0" probability="0.00772"/>
        <route id="B0.9" edges="B0-B1 B1-B2 B2-B3 B3-C3 C3-D3 D3-E3" probability="0.03601"/>
        <route id="B0.10" edges="B0-B1 B1-B2 B2-B3 B3-C3 C3-D3 D3-D2 D2-D1 D1-D0" probability="0.00772"/>
        <route id="B0.11" edges="B0-B1 B1-B2 B2-B3 B3-C3 C3-D3 D3-D4 D4-D5" probability="0.00772"/>
        <route id="B0.12" edges="B0-B1 B1-B2 B2-B3 B3-C3 C3-C2 C2-C1 C1-C0" probability="0.01102"/>
        <route id="B0.13" edges="B0-B1 B1-B2 B2-B3 B3-C3 C3-C4 C4-C5" probability="0.01102"/>
        <route id="B0.14" edges="B0-B1 B1-B2 B2-B3 B3-A3 A3-W3" probability="0.05145"/>
        <route id="B0.15" edges="B0-B1 B1-B2 B2-B3 B3-A3 A3-A4 A4-A5" probability="0.01102"/>
        <route id="B0.16" edges="B0-B1 B1-B2 B2-B3 B3-A3 A3-A2 A2-A1 A1-A0" probability="0.01102"/>
        <route id="B0.17" edges="B0-B1 B1-B2 B2-C2 C2-D2 D2-E2" probability="0.05145"/>
        <route id="B0.18" edges="B0-B1 B1-B2 B2-C2 C2-D2 D2-D1 D1-D0" probability="0.01102"/>
        <route id="B0.19" edges="B0-B1 B1-B2 B2-C2 C2-D2 D2-D3 D3-D4 D4-D5" probability="0.01102"/>
        <route id="B0.20" edges="B0-B1 B1-B2 B2-C2 C2-C1 C1-C0" probability="0.01575"/>
        <route id="B0.21" edges="B0-B1 B1-B2 B2-C2 C2-C3 C3-C4 C4-C5" probability="0.01575"/>
        <route id="B0.22" edges="B0-B1 B1-B2 B2-A2 A2-W2" probability="0.07350"/>
        <route id="B0.23" edges="B0-B1 B1-B2 B2-A2 A2-A3 A3-A4 A4-A5" probability="0.01575"/>
        <route id="B0.24" edges="B0-B1 B1-B2 B2-A2 A2-A1 A1-A0" probability="0.01575"/>
        <route id="B0.25" edges="B0-B1 B1-C1 C1-D1 D1-E1" probability="0.07350"/>
        <route id="B0.26" edges="B0-B1 B1-C1 C1-D1 D1-D0" probability="0.01575"/>
        <route id="B0.27" edges="B0-B1 B1-C1 C1-D1 D1-D2 D2-D3 D3-D4 D4-D5" probability="0.01575"/>
        <route id="B0.28" edges="B0-B1 B1-C1 C1-C0" probability="0.02250"/>
        <route id="B0.29" edges="B0-B1 B1-C1 C1-C2 C2-C3 C3-C4 C4-C5" probability="0.02250"/>
        <route id="B0.30" edges="B0-B1 B1-A1 A1-W1" probability="0.10500"/>
        <route id="B0.31" edges="B0-B1 B1-A1 A1-A2 A2-A3 A3-A4 A4-A5" probability="0.02250"/>
        <route id="B0.32" edges="B0-B1 B1-A1 A1-A0" probability="0.02250"/>
    </routeDistribution>
    <routeDistribution id="B5">
        <route id="B5.0" edges="B5-B4 B4-B3 B3-B2 B2-B1 B1-B0" probability="0.24010"/>
        <route id="B5.1" edges="B5-B4 B4-B3 B3-B2 B2-B1 B1-A1 A1-W1" probability="0.03601"/>
        <route id="B5.2" edges="B5-B4 B4-B3 B3-B2 B2-B1 B1-A1 A1-A2 A2-A3 A3-A4 A4-A5" probability="0.00772"/>
        <route id="B5.3" edges="B5-B4 B4-B3 B3-B2 B2-B1 B1-A1 A1-A0" probability="0.00772"/>
        <route id="B5.4" edges="B5-B4 B4-B3 B3-B2 B2-B1 B1-C1 C1-D1 D1-E1" probability="0.02521"/>
        <route id="B5.5" edges="B5-B4 B4-B3 B3-B2 B2-B1 B1-C1 C1-D1 D1-D0" probability="0.00540"/>
        <route id="B5.6" edges="B5-B4 B4-B3 B3-B2 B2-B1 B1-C1 C1-D1 D1-D2 D2-D3 D3-D4 D4-D5" probability="0.00540"/>
        <route id="B5.7" edges="B5-B4 B4-B3 B3-B2 B2-B1 B1-C1 C1-C0" probability="0.00772"/>
        <route id="B5.8" edges="B5-B4 B4-B3 B3-B2 B2-B1 B1-C1 C1-C2 C2-C3 C3-C4 C4-C5" probability="0.00772"/>
        <route id="B5.9" edges="B5-B4 B4-B3 B3-B2 B2-A2 A2-W2" probability="0.05145"/>
        <route id="B5.10" edges="B5-B4 B4-B3 B3-B2 B2-A2 A2-A3 A3-A4 A4-A5" probability="0.01102"/>
        <route id="B5.11" edges="B5-B4 B4-B3 B3-B2 B2-A2 A2-A1 A1-A0" probability="0.01102"/>
        <route id="B5.12" edges="B5-B4 B4-B3 B3-B2 B2-C2 C2-D2 D2-E2" probability="0.03601"/>
        <route id="B5.13" edges="B5-B4 B4-B3 B3-B2 B2-C2 C2-D2 D2-D1 D1-D0" probability="0.00772"/>
        <route id="B5.14" edges="B5-B4 B4-B3 B3-B2 B2-C2 C2-D2 D2-D3 D3-D4 D4-D5" probability="0.00772"/>
        <route id="B5.15" edges="B5-B4 B4-B3 B3-B2 B2-C2 C2-C1 C1-C0" probability="0.01102"/>
        <route id="B5.16" edges="B5-B4 B4-B3 B3-B2 B2-C2 C2-C3 C3-C4 C4-C5" probability="0.01102"/>
        <route id="B5.17" edges="B5-B4 B4-B3 B3-A3 A3-W3" probability="0.07350"/>
        <route id="B5.18" edges="B5-B4 B4-B3 B3-A3 A3-A4 A4-A5" probability="0.01575"/>
        <route id="B5.19" edges="B5-B4 B4-B3 B3-A3 A3-A2 A2-A1 A1-A0" probability="0.01575"/>
        <route id="B5.20" edges="B5-B4 B4-B3 B3-C3 C3-D3 D3-E3" probability="0.05145"/>
        <route id="B5.21" edges="B5-B4 B4-B3 B3-C3 C3-D3 D3-D2 D2-D1 D1-D0" probability="0.01102"/>
        <route id="B5.22" edges="B5-B4 B4-B3 B3-C3 C3-D3 D3-D4 D4-D5" probability="0.01102"/>
        <route id="B5.23" edges="B5-B4 B4-B3 B3-C3 C3-C2 C2-C1 C1-C0" probability="0.01575"/>
        <route id="B5.24" edges="B5-B4 B4-B3 B3-C3 C3-C4 C4-C5" probability="0.01575"/>
        <route id="B5.25" edges="B5-B4 B4-A4 A4-W4" probability="0.10500"/>
        <route id="B5.26" edges="B5-B4 B4-A4 A4-A5" probability="0.02250"/>
        <route id="B5.27" edges="B5-B4 B4-A4 A4-A3 A3-A2 A2-A1 A1-A0" probability="0.02250"/>
        <route id="B5.28" edges="B5-B4 B4-C4 C4-D4 D4-E4" probability="0.07350"/>
        <route id="B5.29" edges="B5-B4 B4-C4 C4-D4 D4-D3 D3-D2 D2-D1 D1-D0" probability="0.01575"/>
        <route id="B5.30" edges="B5-B4 B4-C4 C4-D4 D4-D5" probability="0.01575"/>
        <route id="B5.31" edges="B5-B4 B4-C4 C4-C3 C3-C2 C2-C1 C1-C0" probability="0.02250"/>
        <route id="B5.32" edges="B5-B4 B4-C4 C4-C5" probability="0.02250"/>
    </routeDistribution>
    <routeDistribution id="C0">
        <route id="C0.0" edges="C0-C1 C1-C2 C2-C3 C3-C4 C4-C5" probability="0.24010"/>
        <route id="C0.1" edges="C0-C1 C1-C2 C2-C3 C3-C4 C4-D4 D4-E4" probability="0.03601"/>
        <route id="C0.2" edges="C0-C1 C1-C2 C2-C3 C3-C4 C4-D4 D4-D3 D3-D2 D2-D1 D1-D0" probability="0.00772"/>
        <route id="C0.3" edges="C0-C1 C1-C2 C2-C3 C3-C4 C4-D4 D4-D5" probability="0.00772"/>
        <route id="C0.4" edges="C0-C1 C1-C2 C2-C3 C3-C4 C4-B4 B4-A4 A4-W4" probability="0.02521"/>
        <route id="C0.5" edges="C0-C1 C1-C2 C2-C3 C3-C4 C4-B4 B4-A4 A4-A5" probability="0.00540"/>
        <route id="C0.6" edges="C0-C1 C1-C2 C2-C3 C3-C4 C4-B4 B4-A4 A4-A3 A3-A2 A2-A1 A1-A0" probability="0.00540"/>
        <route id="C0.7" edges="C0-C1 C1-C2 C2-C3 C3-C4 C4-B4 B4-B5" probability="0.00772"/>
        <route id="C0.8" edges="C0-C1 C1-C2 C2-C3 C3-C4 C4-B4 B4-B3 B3-B2 B2-B1 B1-B0" probability="0.00772"/>
        <route id="C0.9" edges="C0-C1 C1-C2 C2-C3 C3-D3 D3-E3" probability="0.05145"/>
        <route id="C0.10" edges="C0-C1 C1-C2 C2-C3 C3-D3 D3-D2 D2-D1 D1-D0" probability="0.01102"/>
        <route id="C0.11" edges="C0-C1 C1-C2 C2-C3 C3-D3 D3-D4 D4-D5" probability="0.01102"/>
        <route id="C0.12" edges="C0-C1 C1-C2 C2-C3 C3-B3 B3-A3 A3-W3" probability="0.03601"/>
        <route id="C0.13" edges="C0-C1 C1-C2 C2-C3 C3-B3 B3-A3 A3-A4 A4-A5" probability="0.00772"/>
        <route id="C0.14" edges="C0-C1 C1-C2 C2-C3 C3-B3 B3-A3 A3-A2 A2-A1 A1-A0" probability="0.00772"/>
        <route id="C0.15" edges="C0-C1 C1-C2 C2-C3 C3-B3 B3-B4 B4-B5" probability="0.01102"/>
        <route id="C0.16" edges="C0-C1 C1-C2 C2-C3 C3-B3 B3-B2 B2-B1 B1-B0" probability="0.01102"/>
        <route id="C0.17" edges="C0-C1 C1-C2 C2-D2 D2-E2" probability="0.07350"/>
        <route id="C0.18" edges="C0-C1 C1-C2 C2-D2 D2-D1 D1-D0" probability="0.01575"/>
        <route id="C0.19" edges="C0-C1 C1-C2 C2-D2 D2-D3 D3-D4 D4-D5" probability="0.01575"/>
        <route id="C0.20" edges="C0-C1 C1-C2 C2-B2 B2-A2 A2-W2" probability="0.05145"/>
        <route id="C0.21" edges="C0-C1 C1-C2 C2-B2 B2-A2 A2-A3 A3-A4 A4-A5" probability="0.01102"/>
        <route id="C0.22" edges="C0-C1 C1-C2 C2-B2 B2-A2 A2-A1 A1-A0" probability="0.01102"/>
        <route id="C0.23" edges="C0-C1 C1-C2 C2-B2 B2-B3 B3-B4 B4-B5" probability="0.01575"/>
        <route id="C0.24" edges="C0-C1 C1-C2 C2-B2 B2-B1 B1-B0" probability="0.01575"/>
        <route id="C0.25" edges="C0-C1 C1-D1 D1-E1" probability="0.10500"/>
        <route id="C0.26" edges="C0-C1 C1-D1 D1-D0" probability="0.02250"/>
        <route id="C0.27" edges="C0-C1 C1-D1 D1-D2 D2-D3 D3-D4 D4-D5" probability="0.02250"/>
        <route id="C0.28" edges="C0-C1 C1-B1 B1-A1 A1-W1" probability="0.07350"/>
        <route id="C0.29" edges="C0-C1 C1-B1 B1-A1 A1-A2 A2-A3 A3-A4 A4-A5" probability="0.01575"/>
        <route id="C0.30" edges="C0-C1 C1-B1 B1-A1 A1-A0" probability="0.01575"/>
        <route id="C0.31" edges="C0-C1 C1-B1 B1-B2 B2-B3 B3-B4 B4-B5" probability="0.02250"/>
        <route id="C0.32" edges="C0-C1 C1-B1 B1-B0" probability="0.02250"/>
    </routeDistribution>
    <routeDistribution id="C5">
        <route id="C5.0" edges="C5-C4 C4-C3 C3-C2 C2-C1 C1-C0" probability="0.24010"/>
        <route id="C5.1" edges="C5-C4 C4-C3 C3-C2 C2-C1 C1-B1 B1-A1 A1-W1" probability="0.02521"/>
        <route id="C5.2" edges="C5-C4 C4-C3 C3-C2 C2-C1 C1-B1 B1-A1 A1-A2 A2-A3 A3-A4 A4-A5" probability="0.00540"/>
        <route id="C5.3" edges="C5-C4 C4-C3 C3-C2 C2-C1 C1-B1 B1-A1 A1-A0" probability="0.00540"/>
        <route id="C5.4" edges="C5-C4 C4-C3 C3-C2 C2-C1 C1-B1 B1-B2 B2-B3 B3-B4 B4-B5" probability="0.00772"/>
        <route id="C5.5" edges="C5-C4 C4-C3 C3-C2 C2-C1 C1-B1 B1-B0" probability="0.00772"/>
        <route id="C5.6" edges="C5-C4 C4-C3 C3-C2 C2-C1 C1-D1 D1-E1" probability="0.03601"/>
        <route id="C5.7" edges="C5-C4 C4-C3 C3-C2 C2-C1 C1-D1 D1-D0" probability="0.00772"/>
        <route id="C5.8" edges="C5-C4 C4-C3 C3-C2 C2-C1 C1-D1 D1-D2 D2-D3 D3-D4 D4-D5" probability="0.00772"/>
        <route id="C5.9" edges="C5-C4 C4-C3 C3-C2 C2-B2 B2-A2 A2-W2" probability="0.03601"/>
        <route id="C5.10" edges="C5-C4 C4-C3 C3-C2 C2-B2 B2-A2 A2-A3 A3-A4 A4-A5" probability="0.00772"/>
        <route id="C5.11" edges="C5-C4 C4-C3 C3-C2 C2-B2 B2-A2 A2-A1 A1-A0" probability="0.00772"/>
        <route id="C5.12" edges="C5-C4 C4-C3 C3-C2 C2-B2 B2-B3 B3-B4 B4-B5" probability="0.01102"/>
        <route id="C5.13" edges="C5-C4 C4-C3 C3-C2 C2-B2 B2-B1 B1-B0" probability="0.01102"/>
        <route id="C5.14" edges="C5-C4 C4-C3 C3-C2 C2-D2 D2-E2" probability="0.05145"/>
        <route id="C5.15" edges="C5-C4 C4-C3 C3-C2 C2-D2 D2-D1 D1-D0" probability="0.01102"/>
        <route id="C5.16" edges="C5-C4 C4-C3 C3-C2 C2-D2 D2-D3 D3-D4 D4-D5" probability="0.01102"/>
        <route id="C5.17" edges="C5-C4 C4-C3 C3-B3 B3-A3 A3-W3" probability="0.05145"/>
        <route id="C5.18" edges="C5-C4 C4-C3 C3-B3 B3-A3 A3-A4 A4-A5" probability="0.01102"/>
        <route id="C5.19" edges="C5-C4 C4-C3 C3-B3 B3-A3 A3-A2 A2-A1 A1-A0" probability="0.01102"/>
        <route id="C5.20" edges="C5-C4 C4-C3 C3-B3 B3-B4 B4-B5" probability="0.01575"/>
        <route id="C5.21" edges="C5-C4 C4-C3 C3-B3 B3-B2 B2-B1 B1-B0" probability="0.01575"/>
        <route id="C5.22" edges="C5-C4 C4-C3 C3-D3 D3-E3" probability="0.07350"/>
        <route id="C5.23" edges="C5-C4 C4-C3 C3-D3 D3-D2 D2-D1 D1-D0" probability="0.01575"/>
        <route id="C5.24" edges="C5-C4 C4-C3 C3-D3 D3-D4 D4-D5" probability="0.01575"/>
        <route id="C5.25" edges="C5-C4 C4-B4 B4-A4 A4-W4" probability="0.07350"/>
        <route id="C5.26" edges="C5-C4 C4-B4 B4-A4 A4-A5" probability="0.01575"/>
        <route id="C5.27" edges="C5-C4 C4-B4 B4-A4 A4-A3 A3-A2 A2-A1 A1-A0" probability="0.01575"/>
        <route id="C5.28" edges="C5-C4 C4-B4 B4-B5" probability="0.02250"/>
        <route id="C5.29" edges="C5-C4 C4-B4 B4-B3 B3-B2 B2-B1 B1-B0" probability="0.02250"/>
        <route id="C5.30" edges="C5-C4 C4-D4 D4-E4" probability="0.10500"/>
        <route id="C5.31" edges="C5-C4 C4-D4 D4-D3 D3-D2 D2-D1 D1-D0" probability="0.02250"/>
        <route id="C5.32" edges="C5-C4 C4-D4 D4-D5" probability="0.02250"/>
    </routeDistribution>
    <routeDistribution id="D0">
        <route id="D0.0" edges="D0-D1 D1-D2 D2-D3 D3-D4 D4-D5" probability="0.24010"/>
        <route id="D0.1" edges="D0-D1 D1-D2 D2-D3 D3-D4 D4-E4" probability="0.05145"/>
        <route id="D0.2" edges="D0-D1 D1-D2 D2-D3 D3-D4 D4-C4 C4-B4 B4-A4 A4-W4" probability="0.01765"/>
        <route id="D0.3" edges="D0-D1 D1-D2 D2-D3 D3-D4 D4-C4 C4-B4 B4-A4 A4-A5" probability="0.00378"/>
        <route id="D0.4" edges="D0-D1 D1-D2 D2-D3 D3-D4 D4-C4 C4-B4 B4-A4 A4-A3 A3-A2 A2-A1 A1-A0" probability="0.00378"/>
        <route id="D0.5" edges="D0-D1 D1-D2 D2-D3 D3-D4 D4-C4 C4-B4 B4-B5" probability="0.00540"/>
        <route id="D0.6" edges="D0-D1 D1-D2 D2-D3 D3-D4 D4-C4 C4-B4 B4-B3 B3-B2 B2-B1 B1-B0" probability="0.00540"/>
        <route id="D0.7" edges="D0-D1 D1-D2 D2-D3 D3-D4 D4-C4 C4-C5" probability="0.00772"/>
        <route id="D0.8" edges="D0-D1 D1-D2 D2-D3 D3-D4 D4-C4 C4-C3 C3-C2 C2-C1 C1-C0" probability="0.00772"/>
        <route id="D0.9" edges="D0-D1 D1-D2 D2-D3 D3-E3" probability="0.07350"/>
        <route id="D0.10" edges="D0-D1 D1-D2 D2-D3 D3-C3 C3-B3 B3-A3 A3-W3" probability="0.02521"/>
        <route id="D0.11" edges="D0-D1 D1-D2 D2-D3 D3-C3 C3-B3 B3-A3 A3-A4 A4-A5" probability="0.00540"/>
        <route id="D0.12" edges="D0-D1 D1-D2 D2-D3 D3-C3 C3-B3 B3-A3 A3-A2 A2-A1 A1-A0" probability="0.00540"/>
        <route id="D0.13" edges="D0-D1 D1-D2 D2-D3 D3-C3 C3-B3 B3-B4 B4-B5" probability="0.00772"/>
        <route id="D0.14" edges="D0-D1 D1-D2 D2-D3 D3-C3 C3-B3 B3-B2 B2-B1 B1-B0" probability="0.00772"/>
        <route id="D0.15" edges="D0-D1 D1-D2 D2-D3 D3-C3 C3-C4 C4-C5" probability="0.01102"/>
        <route id="D0.16" edges="D0-D1 D1-D2 D2-D3 D3-C3 C3-C2 C2-C1 C1-C0" probability="0.01102"/>
        <route id="D0.17" edges="D0-D1 D1-D2 D2-E2" probability="0.10500"/>
        <route id="D0.18" edges="D0-D1 D1-D2 D2-C2 C2-B2 B2-A2 A2-W2" probability="0.03601"/>
        <route id="D0.19" edges="D0-D1 D1-D2 D2-C2 C2-B2 B2-A2 A2-A3 A3-A4 A4-A5" probability="0.00772"/>
        <route id="D0.20" edges="D0-D1 D1-D2 D2-C2 C2-B2 B2-A2 A2-A1 A1-A0" probability="0.00772"/>
        <route id="D0.21" edges="D0-D1 D1-D2 D2-C2 C2-B2 B2-B3 B3-B4 B4-B5" probability="0.01102"/>
        <route id="D0.22" edges="D0-D1 D1-D2 D2-C2 C2-B2 B2-B1 B1-B0" probability="0.01102"/>
        <route id="D0.23" edges="D0-D1 D1-D2 D2-C2 C2-C3 C3-C4 C4-C5" probability="0.01575"/>
        <route id="D0.24" edges="D0-D1 D1-D2 D2-C2 C2-C1 C1-C0" probability="0.01575"/>
        <route id="D0.25" edges="D0-D1 D1-E1" probability="0.15000"/>
        <route id="D0.26" edges="D0-D1 D1-C1 C1-B1 B1-A1 A1-W1" probability="0.05145"/>
        <route id="D0.27" edges="D0-D1 D1-C1 C1-B1 B1-A1 A1-A2 A2-A3 A3-A4 A4-A5" probability="0.01102"/>
        <route id="D0.28" edges="D0-D1 D1-C1 C1-B1 B1-A1 A1-A0" probability="0.01102"/>
        <route id="D0.29" edges="D0-D1 D1-C1 C1-B1 B1-B2 B2-B3 B3-B4 B4-B5" probability="0.01575"/>
        <route id="D0.30" edges="D0-D1 D1-C1 C1-B1 B1-B0" probability="0.01575"/>
        <route id="D0.31" edges="D0-D1 D1-C1 C1-C2 C2-C3 C3-C4 C4-C5" probability="0.02250"/>
        <route id="D0.32" edges="D0-D1 D1-C1 C1-C0" probability="0.02250"/>
    </routeDistribution>
    <routeDistribution id="D5">
        <route id="D5.0" edges="D5-D4 D4-D3 D3-D2 D2-D1 D1-D0" probability="0.24010"/>
        <route id="D5.1" edges="D5-D4 D4-D3 D3-D2 D2-D1 D1-C1 C1-B1 B1-A1 A1-W1" probability="0.01765"/>
        <route id="D5.2" edges="D5-D4 D4-D3 D3-D2 D2-D1 D1-C1 C1-B1 B1-A1 A1-A2 A2-A3 A3-A4 A4-A5" probability="0.00378"/>
        <route id="D5.3" edges="D5-D4 D4-D3 D3-D2 D2-D1 D1-C1 C1-B1 B1-A1 A1-A0" probability="0.00378"/>
        <route id="D5.4" edges="D5-D4 D4-D3 D3-D2 D2-D1 D1-C1 C1-B1 B1-B2 B2-B3 B3-B4 B4-B5" probability="0.00540"/>
        <route id="D5.5" edges="D5-D4 D4-D3 D3-D2 D2-D1 D1-C1 C1-B1 B1-B0" probability="0.00540"/>
        <route id="D5.6" edges="D5-D4 D4-D3 D3-D2 D2-D1 D1-C1 C1-C2 C2-C3 C3-C4 C4-C5" probability="0.00772"/>
        <route id="D5.7" edges="D5-D4 D4-D3 D3-D2 D2-D1 D1-C1 C1-C0" probability="0.00772"/>
        <route id="D5.8" edges="D5-D4 D4-D3 D3-D2 D2-D1 D1-E1" probability="0.05145"/>
        <route id="D5.9" edges="D5-D4 D4-D3 D3-D2 D2-C2 C2-B2 B2-A2 A2-W2" probability="0.02521"/>
        <route id="D5.10" edges="D5-D4 D4-D3 D3-D2 D2-C2 C2-B2 B2-A2 A2-A3 A3-A4 A4-A5" probability="0.00540"/>
        <route id="D5.11" edges="D5-D4 D4-D3 D3-D2 D2-C2 C2-B2 B2-A2 A2-A1 A1-A0" probability="0.00540"/>
        <route id="D5.12" edges="D5-D4 D4-D3 D3-D2 D2-C2 C2-B2 B2-B3 B3-B4 B4-B5" probability="0.00772"/>
        <route id="D5.13" edges="D5-D4 D4-D3 D3-D2 D2-C2 C2-B2 B2-B1 B1-B0" probability="0.00772"/>
        <route id="D5.14" edges="D5-D4 D4-D3 D3-D2 D2-C2 C2-C3 C3-C4 C4-C5" probability="0.01102"/>
        <route id="D5.15" edges="D5-D4 D4-D3 D3-D2 D2-C2 C2-C1 C1-C0" probability="0.01102"/>
        <route id="D5.16" edges="D5-D4 D4-D3 D3-D2 D2-E2" probability="0.07350"/>
        <route id="D5.17" edges="D5-D4 D4-D3 D3-C3 C3-B3 B3-A3 A3-W3" probability="0.03601"/>
        <route id="D5.18" edges="D5-D4 D4-D3 D3-C3 C3-B3 B3-A3 A3-A4 A4-A5" probability="0.00772"/>
        <route id="D5.19" edges="D5-D4 D4-D3 D3-C3 C3-B3 B3-A3 A3-A2 A2-A1 A1-A0" probability="0.00772"/>
        <route id="D5.20" edges="D5-D4 D4-D3 D3-C3 C3-B3 B3-B4 B4-B5" probability="0.01102"/>
        <route id="D5.21" edges="D5-D4 D4-D3 D3-C3 C3-B3 B3-B2 B2-B1 B1-B0" probability="0.01102"/>
        <route id="D5.22" edges="D5-D4 D4-D3 D3-C3 C3-C4 C4-C5" probability="0.01575"/>
        <route id="D5.23" edges="D5-D4 D4-D3 D3-C3 C3-C2 C2-C1 C1-C0" probability="0.01575"/>
        <route id="D5.24" edges="D5-D4 D4-D3 D3-E3" probability="0.10500"/>
        <route id="D5.25" edges="D5-D4 D4-C4 C4-B4 B4-A4 A4-W4" probability="0.05145"/>
        <route id="D5.26" edges="D5-D4 D4-C4 C4-B4 B4-A4 A4-A5" probability="0.01102"/>
        <route id="D5.27" edges="D5-D4 D4-C4 C4-B4 B4-A4 A4-A3 A3-A2 A2-A1 A1-A0" probability="0.01102"/>
        <route id="D5.28" edges="D5-D4 D4-C4 C4-B4 B4-B5" probability="0.01575"/>
        <route id="D5.29" edges="D5-D4 D4-C4 C4-B4 B4-B3 B3-B2 B2-B1 B1-B0" probability="0.01575"/>
        <route id="D5.30" edges="D5-D4 D4-C4 C4-C5" probability="0.02250"/>
        <route id="D5.31" edges="D5-D4 D4-C4 C4-C3 C3-C2 C2-C1 C1-C0" probability="0.02250"/>
        <route id="D5.32" edges="D5-D4 D4-E4" probability="0.15000"/>
    </routeDistribution>
    <routeDistribution id="E1">
        <route id="E1.0" edges="E1-D1 D1-C1 C1-B1 B1-A1 A1-W1" probability="0.24010"/>
        <route id="E1.1" edges="E1-D1 D1-C1 C1-B1 B1-A1 A1-A2 A2-A3 A3-A4 A4-A5" probability="0.01765"/>
        <route id="E1.2" edges="E1-D1 D1-C1 C1-B1 B1-A1 A1-A2 A2-A3 A3-A4 A4-B4 B4-C4 C4-D4 D4-E4" probability="0.00378"/>
        <route id="E1.3" edges="E1-D1 D1-C1 C1-B1 B1-A1 A1-A2 A2-A3 A3-A4 A4-W4" probability="0.00378"/>
        <route id="E1.4" edges="E1-D1 D1-C1 C1-B1 B1-A1 A1-A2 A2-A3 A3-B3 B3-C3 C3-D3 D3-E3" probability="0.00540"/>
        <route id="E1.5" edges="E1-D1 D1-C1 C1-B1 B1-A1 A1-A2 A2-A3 A3-W3" probability="0.00540"/>
        <route id="E1.6" edges="E1-D1 D1-C1 C1-B1 B1-A1 A1-A2 A2-B2 B2-C2 C2-D2 D2-E2" probability="0.00772"/>
        <route id="E1.7" edges="E1-D1 D1-C1 C1-B1 B1-A1 A1-A2 A2-W2" probability="0.00772"/>
        <route id="E1.8" edges="E1-D1 D1-C1 C1-B1 B1-A1 A1-A0" probability="0.05145"/>
        <route id="E1.9" edges="E1-D1 D1-C1 C1-B1 B1-B2 B2-B3 B3-B4 B4-B5" probability="0.02521"/>
        <route id="E1.10" edges="E1-D1 D1-C1 C1-B1 B1-B2 B2-B3 B3-B4 B4-C4 C4-D4 D4-E4" probability="0.00540"/>
        <route id="E1.11" edges="E1-D1 D1-C1 C1-B1 B1-B2 B2-B3 B3-B4 B4-A4 A4-W4" probability="0.00540"/>
        <route id="E1.12" edges="E1-D1 D1-C1 C1-B1 B1-B2 B2-B3 B3-C3 C3-D3 D3-E3" probability="0.00772"/>
        <route id="E1.13" edges="E1-D1 D1-C1 C1-B1 B1-B2 B2-B3 B3-A3 A3-W3" probability="0.00772"/>
        <route id="E1.14" edges="E1-D1 D1-C1 C1-B1 B1-B2 B2-C2 C2-D2 D2-E2" probability="0.01102"/>
        <route id="E1.15" edges="E1-D1 D1-C1 C1-B1 B1-B2 B2-A2 A2-W2" probability="0.01102"/>
        <route id="E1.16" edges="E1-D1 D1-C1 C1-B1 B1-B0" probability="0.07350"/>
        <route id="E1.17" edges="E1-D1 D1-C1 C1-C2 C2-C3 C3-C4 C4-C5" probability="0.03601"/>
        <route id="E1.18" edges="E1-D1 D1-C1 C1-C2 C2-C3 C3-C4 C4-D4 D4-E4" probability="0.00772"/>
        <route id="E1.19" edges="E1-D1 D1-C1 C1-C2 C2-C3 C3-C4 C4-B4 B4-A4 A4-W4" probability="0.00772"/>
        <route id="E1.20" edges="E1-D1 D1-C1 C1-C2 C2-C3 C3-D3 D3-E3" probability="0.01102"/>
        <route id="E1.21" edges="E1-D1 D1-C1 C1-C2 C2-C3 C3-B3 B3-A3 A3-W3" probability="0.01102"/>
        <route id="E1.22" edges="E1-D1 D1-C1 C1-C2 C2-D2 D2-E2" probability="0.01575"/>
        <route id="E1.23" edges="E1-D1 D1-C1 C1-C2 C2-B2 B2-A2 A2-W2" probability="0.01575"/>
        <route id="E1.24" edges="E1-D1 D1-C1 C1-C0" probability="0.10500"/>
        <route id="E1.25" edges="E1-D1 D1-D2 D2-D3 D3-D4 D4-D5" probability="0.05145"/>
        <route id="E1.26" edges="E1-D1 D1-D2 D2-D3 D3-D4 D4-E4" probability="0.01102"/>
        <route id="E1.27" edges="E1-D1 D1-D2 D2-D3 D3-D4 D4-C4 C4-B4 B4-A4 A4-W4" probability="0.01102"/>
        <route id="E1.28" edges="E1-D1 D1-D2 D2-D3 D3-E3" probability="0.01575"/>
        <route id="E1.29" edges="E1-D1 D1-D2 D2-D3 D3-C3 C3-B3 B3-A3 A3-W3" probability="0.01575"/>
        <route id="E1.30" edges="E1-D1 D1-D2 D2-E2" probability="0.02250"/>
        <route id="E1.31" edges="E1-D1 D1-D2 D2-C2 C2-B2 B2-A2 A2-W2" probability="0.02250"/>
        <route id="E1.32" edges="E1-D1 D1-D0" probability="0.15000"/>
    </routeDistribution>
    <routeDistribution id="E2">
        <route id="E2.0" edges="E2-D2 D2-C2 C2-B2 B2-A2 A2-W2" probability="0.24010"/>
        <route id="E2.1" edges="E2-D2 D2-C2 C2-B2 B2-A2 A2-A3 A3-A4 A4-A5" probability="0.02521"/>
        <route id="E2.2" edges="E2-D2 D2-C2 C2-B2 B2-A2 A2-A3 A3-A4 A4-B4 B4-C4 C4-D4 D4-E4" probability="0.00540"/>
        <route id="E2.3" edges="E2-D2 D2-C2 C2-B2 B2-A2 A2-A3 A3-A4 A4-W4" probability="0.00540"/>
        <route id="E2.4" edges="E2-D2 D2-C2 C2-B2 B2-A2 A2-A3 A3-B3 B3-C3 C3-D3 D3-E3" probability="0.00772"/>
        <route id="E2.5" edges="E2-D2 D2-C2 C2-B2 B2-A2 A2-A3 A3-W3" probability="0.00772"/>
        <route id="E2.6" edges="E2-D2 D2-C2 C2-B2 B2-A2 A2-A1 A1-A0" probability="0.03601"/>
        <route id="E2.7" edges="E2-D2 D2-C2 C2-B2 B2-A2 A2-A1 A1-W1" probability="0.00772"/>
        <route id="E2.8" edges="E2-D2 D2-C2 C2-B2 B2-A2 A2-A1 A1-B1 B1-C1 C1-D1 D1-E1" probability="0.00772"/>
        <route id="E2.9" edges="E2-D2 D2-C2 C2-B2 B2-B3 B3-B4 B4-B5" probability="0.03601"/>
        <route id="E2.10" edges="E2-D2 D2-C2 C2-B2 B2-B3 B3-B4 B4-C4 C4-D4 D4-E4" probability="0.00772"/>
        <route id="E2.11" edges="E2-D2 D2-C2 C2-B2 B2-B3 B3-B4 B4-A4 A4-W4" probability="0.00772"/>
        <route id="E2.12" edges="E2-D2 D2-C2 C2-B2 B2-B3 B3-C3 C3-D3 D3-E3" probability="0.01102"/>
        <route id="E2.13" edges="E2-D2 D2-C2 C2-B2 B2-B3 B3-A3 A3-W3" probability="0.01102"/>
        <route id="E2.14" edges="E2-D2 D2-C2 C2-B2 B2-B1 B1-B0" probability="0.05145"/>
        <route id="E2.15" edges="E2-D2 D2-C2 C2-B2 B2-B1 B1-A1 A1-W1" probability="0.01102"/>
        <route id="E2.16" edges="E2-D2 D2-C2 C2-B2 B2-B1 B1-C1 C1-D1 D1-E1" probability="0.01102"/>
        <route id="E2.17" edges="E2-D2 D2-C2 C2-C3 C3-C4 C4-C5" probability="0.05145"/>
        <route id="E2.18" edges="E2-D2 D2-C2 C2-C3 C3-C4 C4-D4 D4-E4" probability="0.01102"/>
        <route id="E2.19" edges="E2-D2 D2-C2 C2-C3 C3-C4 C4-B4 B4-A4 A4-W4" probability="0.01102"/>
        <route id="E2.20" edges="E2-D2 D2-C2 C2-C3 C3-D3 D3-E3" probability="0.01575"/>
        <route id="E2.21" edges="E2-D2 D2-C2 C2-C3 C3-B3 B3-A3 A3-W3" probability="0.01575"/>
        <route id="E2.22" edges="E2-D2 D2-C2 C2-C1 C1-C0" probability="0.07350"/>
        <route id="E2.23" edges="E2-D2 D2-C2 C2-C1 C1-B1 B1-A1 A1-W1" probability="0.01575"/>
        <route id="E2.24" edges="E2-D2 D2-C2 C2-C1 C1-D1 D1-E1" probability="0.01575"/>
        <route id="E2.25" edges="E2-D2 D2-D3 D3-D4 D4-D5" probability="0.07350"/>
        <route id="E2.26" edges="E2-D2 D2-D3 D3-D4 D4-E4" probability="0.01575"/>
        <route id="E2.27" edges="E2-D2 D2-D3 D3-D4 D4-C4 C4-B4 B4-A4 A4-W4" probability="0.01575"/>
        <route id="E2.28" edges="E2-D2 D2-D3 D3-E3" probability="0.02250"/>
        <route id="E2.29" edges="E2-D2 D2-D3 D3-C3 C3-B3 B3-A3 A3-W3" probability="0.02250"/>
        <route id="E2.30" edges="E2-D2 D2-D1 D1-D0" probability="0.10500"/>
        <route id="E2.31" edges="E2-D2 D2-D1 D1-C1 C1-B1 B1-A1 A1-W1" probability="0.02250"/>
        <route id="E2.32" edges="E2-D2 D2-D1 D1-E1" probability="0.02250"/>
    </routeDistribution>
    <routeDistribution id="E3">
        <route id="E3.0" edges="E3-D3 D3-C3 C3-B3 B3-A3 A3-W3" probability="0.24010"/>
        <route id="E3.1" edges="E3-D3 D3-C3 C3-B3 B3-A3 A3-A4 A4-A5" probability="0.03601"/>
        <route id="E3.2" edges="E3-D3 D3-C3 C3-B3 B3-A3 A3-A4 A4-B4 B4-C4 C4-D4 D4-E4" probability="0.00772"/>
        <route id="E3.3" edges="E3-D3 D3-C3 C3-B3 B3-A3 A3-A4 A4-W4" probability="0.00772"/>
        <route id="E3.4" edges="E3-D3 D3-C3 C3-B3 B3-A3 A3-A2 A2-A1 A1-A0" probability="0.02521"/>
        <route id="E3.5" edges="E3-D3 D3-C3 C3-B3 B3-A3 A3-A2 A2-A1 A1-W1" probability="0.00540"/>
        <route id="E3.6" edges="E3-D3 D3-C3 C3-B3 B3-A3 A3-A2 A2-A1 A1-B1 B1-C1 C1-D1 D1-E1" probability="0.00540"/>
        <route id="E3.7" edges="E3-D3 D3-C3 C3-B3 B3-A3 A3-A2 A2-W2" probability="0.00772"/>
        <route id="E3.8" edges="E3-D3 D3-C3 C3-B3 B3-A3 A3-A2 A2-B2 B2-C2 C2-D2 D2-E2" probability="0.00772"/>
        <route id="E3.9" edges="E3-D3 D3-C3 C3-B3 B3-B4 B4-B5" probability="0.05145"/>
        <route id="E3.10" edges="E3-D3 D3-C3 C3-B3 B3-B4 B4-C4 C4-D4 D4-E4" probability="0.01102"/>
        <route id="E3.11" edges="E3-D3 D3-C3 C3-B3 B3-B4 B4-A4 A4-W4" probability="0.01102"/>
        <route id="E3.12" edges="E3-D3 D3-C3 C3-B3 B3-B2 B2-B1 B1-B0" probability="0.03601"/>
        <route id="E3.13" edges="E3-D3 D3-C3 C3-B3 B3-B2 B2-B1 B1-A1 A1-W1" probability="0.00772"/>
        <route id="E3.14" edges="E3-D3 D3-C3 C3-B3 B3-B2 B2-B1 B1-C1 C1-D1 D1-E1" probability="0.00772"/>
        <route id="E3.15" edges="E3-D3 D3-C3 C3-B3 B3-B2 B2-A2 A2-W2" probability="0.01102"/>
        <route id="E3.16" edges="E3-D3 D3-C3 C3-B3 B3-B2 B2-C2 C2-D2 D2-E2" probability="0.01102"/>
        <route id="E3.17" edges="E3-D3 D3-C3 C3-C4 C4-C5" probability="0.07350"/>
        <route id="E3.18" edges="E3-D3 D3-C3 C3-C4 C4-D4 D4-E4" probability="0.01575"/>
        <route id="E3.19" edges="E3-D3 D3-C3 C3-C4 C4-B4 B4-A4 A4-W4" probability="0.01575"/>
        <route id="E3.20" edges="E3-D3 D3-C3 C3-C2 C2-C1 C1-C0" probability="0.05145"/>
        <route id="E3.21" edges="E3-D3 D3-C3 C3-C2 C2-C1 C1-B1 B1-A1 A1-W1" probability="0.01102"/>
        <route id="E3.22" edges="E3-D3 D3-C3 C3-C2 C2-C1 C1-D1 D1-E1" probability="0.01102"/>
        <route id="E3.23" edges="E3-D3 D3-C3 C3-C2 C2-B2 B2-A2 A2-W2" probability="0.01575"/>
        <route id="E3.24" edges="E3-D3 D3-C3 C3-C2 C2-D2 D2-E2" probability="0.01575"/>
        <route id="E3.25" edges="E3-D3 D3-D4 D4-D5" probability="0.10500"/>
        <route id="E3.26" edges="E3-D3 D3-D4 D4-E4" probability="0.02250"/>
        <route id="E3.27" edges="E3-D3 D3-D4 D4-C4 C4-B4 B4-A4 A4-W4" probability="0.02250"/>
        <route id="E3.28" edges="E3-D3 D3-D2 D2-D1 D1-D0" probability="0.07350"/>
        <route id="E3.29" edges="E3-D3 D3-D2 D2-D1 D1-C1 C1-B1 B1-A1 A1-W1" probability="0.01575"/>
        <route id="E3.30" edges="E3-D3 D3-D2 D2-D1 D1-E1" probability="0.01575"/>
        <route id="E3.31" edges="E3-D3 D3-D2 D2-C2 C2-B2 B2-A2 A2-W2" probability="0.02250"/>
        <route id="E3.32" edges="E3-D3 D3-D2 D2-E2" probability="0.02250"/>
    </routeDistribution>
    <routeDistribution id="E4">
        <route id="E4.0" edges="E4-D4 D4-C4 C4-B4 B4-A4 A4-W4" probability="0.24010"/>
        <route id="E4.1" edges="E4-D4 D4-C4 C4-B4 B4-A4 A4-A5" probability="0.05145"/>
        <route id="E4.2" edges="E4-D4 D4-C4 C4-B4 B4-A4 A4-A3 A3-A2 A2-A1 A1-A0" probability="0.01765"/>
        <route id="E4.3" edges="E4-D4 D4-C4 C4-B4 B4-A4 A4-A3 A3-A2 A2-A1 A1-W1" probability="0.00378"/>
        <route id="E4.4" edges="E4-D4 D4-C4 C4-B4 B4-A4 A4-A3 A3-A2 A2-A1 A1-B1 B1-C1 C1-D1 D1-E1" probability="0.00378"/>
        <route id="E4.5" edges="E4-D4 D4-C4 C4-B4 B4-A4 A4-A3 A3-A2 A2-W2" probability="0.00540"/>
        <route id="E4.6" edges="E4-D4 D4-C4 C4-B4 B4-A4 A4-A3 A3-A2 A2-B2 B2-C2 C2-D2 D2-E2" probability="0.00540"/>
        <route id="E4.7" edges="E4-D4 D4-C4 C4-B4 B4-A4 A4-A3 A3-W3" probability="0.00772"/>
        <route id="E4.8" edges="E4-D4 D4-C4 C4-B4 B4-A4 A4-A3 A3-B3 B3-C3 C3-D3 D3-E3" probability="0.00772"/>
        <route id="E4.9" edges="E4-D4 D4-C4 C4-B4 B4-B5" probability="0.07350"/>
        <route id="E4.10" edges="E4-D4 D4-C4 C4-B4 B4-B3 B3-B2 B2-B1 B1-B0" probability="0.02521"/>
        <route id="E4.11" edges="E4-D4 D4-C4 C4-B4 B4-B3 B3-B2 B2-B1 B1-A1 A1-W1" probability="0.00540"/>
        <route id="E4.12" edges="E4-D4 D4-C4 C4-B4 B4-B3 B3-B2 B2-B1 B1-C1 C1-D1 D1-E1" probability="0.00540"/>
        <route id="E4.13" edges="E4-D4 D4-C4 C4-B4 B4-B3 B3-B2 B2-A2 A2-W2" probability="0.00772"/>
        <route id="E4.14" edges="E4-D4 D4-C4 C4-B4 B4-B3 B3-B2 B2-C2 C2-D2 D2-E2" probability="0.00772"/>
        <route id="E4.15" edges="E4-D4 D4-C4 C4-B4 B4-B3 B3-A3 A3-W3" probability="0.01102"/>
        <route id="E4.16" edges="E4-D4 D4-C4 C4-B4 B4-B3 B3-C3 C3-D3 D3-E3" probability="0.01102"/>
        <route id="E4.17" edges="E4-D4 D4-C4 C4-C5" probability="0.10500"/>
        <route id="E4.18" edges="E4-D4 D4-C4 C4-C3 C3-C2 C2-C1 C1-C0" probability="0.03601"/>
        <route id="E4.19" edges="E4-D4 D4-C4 C4-C3 C3-C2 C2-C1 C1-B1 B1-A1 A1-W1" probability="0.00772"/>
        <route id="E4.20" edges="E4-D4 D4-C4 C4-C3 C3-C2 C2-C1 C1-D1 D1-E1" probability="0.00772"/>
        <route id="E4.21" edges="E4-D4 D4-C4 C4-C3 C3-C2 C2-B2 B2-A2 A2-W2" probability="0.01102"/>
        <route id="E4.22" edges="E4-D4 D4-C4 C4-C3 C3-C2 C2-D2 D2-E2" probability="0.01102"/>
        <route id="E4.23" edges="E4-D4 D4-C4 C4-C3 C3-B3 B3-A3 A3-W3" probability="0.01575"/>
        <route id="E4.24" edges="E4-D4 D4-C4 C4-C3 C3-D3 D3-E3" probability="0.01575"/>
        <route id="E4.25" edges="E4-D4 D4-D5" probability="0.15000"/>
        <route id="E4.26" edges="E4-D4 D4-D3 D3-D2 D2-D1 D1-D0" probability="0.05145"/>
        <route id="E4.27" edges="E4-D4 D4-D3 D3-D2 D2-D1 D1-C1 C1-B1 B1-A1 A1-W1" probability="0.01102"/>
        <route id="E4.28" edges="E4-D4 D4-D3 D3-D2 D2-D1 D1-E1" probability="0.01102"/>
        <route id="E4.29" edges="E4-D4 D4-D3 D3-D2 D2-C2 C2-B2 B2-A2 A2-W2" probability="0.01575"/>
        <route id="E4.30" edges="E4-D4 D4-D3 D3-D2 D2-E2" probability="0.01575"/>
        <route id="E4.31" edges="E4-D4 D4-D3 D3-C3 C3-B3 B3-A3 A3-W3" probability="0.02250"/>
        <route id="E4.32" edges="E4-D4 D4-D3 D3-E3" probability="0.02250"/>
    </routeDistribution>
    <flow id="W1_0" type="car" route="W1" begin="0" end="600" period="exp(0.07500)" departLane="best" departSpeed="max"/>
    <flow id="W2_0" type="car" route="W2" begin="0" end="600" period="exp(0.07500)" departLane="best" departSpeed="max"/>
    <flow id="W3_0" type="car" route="W3" begin="0" end="600" period="exp(0.07500)" departLane="best" departSpeed="max"/>
    <flow id="W4_0" type="car" route="W4" begin="0" end="600" period="exp(0.07500)" departLane="best" departSpeed="max"/>
    <flow id="A0_0" type="car" route="A0" begin="0" end="600" period="exp(0.05000)" departLane="best" departSpeed="max"/>
    <flow id="A5_0" type="car" route="A5" begin="0" end="600" period="exp(0.05000)" departLane="best" departSpeed="max"/>
    <flow id="B0_0" type="car" route="B0" begin="0" end="600" period="exp(0.05000)" departLane="best" departSpeed="max"/>
    <flow id="B5_0" type="car" route="B5" begin="0" end="600" period="exp(0.05000)" departLane="best" departSpeed="max"/>
    <flow id="C0_0" type="car" route="C0" begin="0" end="600" period="exp(0.05000)" departLane="best" departSpeed="max"/>
    <flow id="C5_0" type="car" route="C5" begin="0" end="600" period="exp(0.05000)" departLane="best" departSpeed="max"/>
    <flow id="D0_0" type="car" route="D0" begin="0" end="600" period="exp(0.05000)" departLane="best" departSpeed="max"/>
    <flow id="D5_0" type="car" route="D5" begin="0" end="600" period="exp(0.05000)" departLane="best" departSpeed="max"/>
    <flow id="E1_0" type="car" route="E1" begin="0" end="600" period="exp(0.07500)" departLane="best" departSpeed="max"/>
    <flow id="E2_0" type="car" route="E2" begin="0" end="600" period="exp(0.07500)" departLane="best" departSpeed="max"/>
    <flow id="E3_0" type="car" route="E3" begin="0" end="600" period="exp(0.07500)" departLane="best" departSpeed="max"/>
    <flow id="E4_0" type="car" route="E4" begin="0" end="600" period="exp(0.07500)" departLane="best" departSpeed="max"/>
    <flow id="W1_600" type="car" route="W1" begin="600" end="1200" period="exp(0.12500)" departLane="best" departSpeed="max"/>
    <flow id="W2_600" type="car" route="W2" begin="600" end="1200" period="exp(0.12500)" departLane="best" departSpeed="max"/>
    <flow id="W3_600" type="car" route="W3" begin="600" end="1200" period="exp(0.12500)" departLane="best" departSpeed="max"/>
    <flow id="W4_600" type="car" route="W4" begin="600" end="1200" period="exp(0.12500)" departLane="best" departSpeed="max"/>
    <flow id="A0_600" type="car" route="A0" begin="600" end="1200" period="exp(0.08333)" departLane="best" departSpeed="max"/>
    <flow id="A5_600" type="car" route="A5" begin="600" end="1200" period="exp(0.08333)" departLane="best" departSpeed="max"/>
    <flow id="B0_600" type="car" route="B0" begin="600" end="1200" period="exp(0.08333)" departLane="best" departSpeed="max"/>
    <flow id="B5_600" type="car" route="B5" begin="600" end="1200" period="exp(0.08333)" departLane="best" departSpeed="max"/>
    <flow id="C0_600" type="car" route="C0" begin="600" end="1200" period="exp(0.08333)" departLane="best" departSpeed="max"/>
    <flow id="C5_600" type="car" route="C5" begin="600" end="1200" period="exp(0.08333)" departLane="best" departSpeed="max"/>
    <flow id="D0_600" type="car" route="D0" begin="600" end="1200" period="exp(0.08333)" departLane="best" departSpeed="max"/>
    <flow id="D5_600" type="car" route="D5" begin="600" end="1200" period="exp(0.08333)" departLane="best" departSpeed="max"/>
    <flow id="E1_600" type="car" route="E1" begin="600" end="1200" period="exp(0.12500)" departLane="best" departSpeed="max"/>
    <flow id="E2_600" type="car" route="E2" begin="600" end="1200" period="exp(0.12500)" departLane="best" departSpeed="max"/>
    <flow id="E3_600" type="car" route="E3" begin="600" end="1200" period="exp(0.12500)" departLane="best" departSpeed="max"/>
    <flow id="E4_600" type="car" route="E4" begin="600" end="1200" period="exp(0.12500)" departLane="best" departSpeed="max"/>
    <flow id="W1_1200" type="car" route="W1" begin="1200" end="1800" period="exp(0.07500)" departLane="best" departSpeed="max"/>
    <flow id="W2_1200" type="car" route="W2" begin="1200" end="1800" period="exp(0.07500)" departLane="best" departSpeed="max"/>
    <flow id="W3_1200" type="car" route="W3" begin="1200" end="1800" period="exp(0.07500)" departLane="best" departSpeed="max"/>
    <flow id="W4_1200" type="car" route="W4" begin="1200" end="1800" period="exp(0.07500)" departLane="best" departSpeed="max"/>
    <flow id="A0_1200" type="car" route="A0" begin="1200" end="1800" period="exp(0.05000)" departLane="best" departSpeed="max"/>
    <flow id="A5_1200" type="car" route="A5" begin="1200" end="1800" period="exp(0.05000)" departLane="best" departSpeed="max"/>
    <flow id="B0_1200" type="car" route="B0" begin="1200" end="1800" period="exp(0.05000)" departLane="best" departSpeed="max"/>
    <flow id="B5_1200" type="car" route="B5" begin="1200" end="1800" period="exp(0.05000)" departLane="best" departSpeed="max"/>
    <flow id="C0_1200" type="car" route="C0" begin="1200" end="1800" period="exp(0.05000)" departLane="best" departSpeed="max"/>
    <flow id="C5_1200" type="car" route="C5" begin="1200" end="1800" period="exp(0.05000)" departLane="best" departSpeed="max"/>
    <flow id="D0_1200" type="car" route="D0" begin="1200" end="1800" period="exp(0.05000)" departLane="best" departSpeed="max"/>
    <flow id="D5_1200" type="car" route="D5" begin="1200" end="1800" period="exp(0.05000)" departLane="best" departSpeed="max"/>
    <flow id="E1_1200" type="car" route="E1" begin="1200" end="1800" period="exp(0.07500)" departLane="best" departSpeed="max"/>
    <flow id="E2_1200" type="car" route="E2" begin="1200" end="1800" period="exp(0.07500)" departLane="best" departSpeed="max"/>
    <flow id="E3_1200" type="car" route="E3" begin="1200" end="1800" period="exp(0.07500)" departLane="best" departSpeed="max"/>
    <flow id="E4_1200" type="car" route="E4" begin="1200" end="1800" period="exp(0.07500)" departLane="best" departSpeed="max"/>
</routes>
