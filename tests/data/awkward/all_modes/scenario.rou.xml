<routes>
    <vType id="bus" vClass="bus"/>
    <vType id="bike" vClass="bicycle"/>
    <flow id="cars" from="N_C" to="C_S" begin="0" end="500" vehsPerHour="400"/>
    <flow id="turning" from="E_C" to="C_S" begin="0" end="500" vehsPerHour="150"/>
    <flow id="bikes" type="bike" from="S_C" to="C_W" begin="0" end="500" vehsPerHour="120"/>
    <flow id="line" type="bus" line="1" from="W_C" to="C_E" begin="0" end="500" period="90">
        <stop busStop="west" duration="10"/>
        <stop busStop="east" duration="10"/>
    </flow>
    <personFlow id="north" begin="0" end="400" period="25" departPos="120"><walk from="N_C" to="C_S" arrivalPos="20"/></personFlow>
    <personFlow id="east" begin="0" end="400" period="25" departPos="120"><walk from="E_C" to="C_W" arrivalPos="20"/></personFlow>
    <personFlow id="riders" begin="0" end="400" period="60" departPos="50"><ride from="W_C" busStop="east" lines="1"/></personFlow>
</routes>
