<?xml version="1.0" encoding="UTF-8"?>

<net version="1.20" junctionCornerDetail="5" limitTurnSpeed="5.50" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="http://sumo.dlr.de/xsd/net_file.xsd">

    <location netOffset="250.00,250.00" convBoundary="0.00,0.00,500.00,500.00" origBoundary="-250.00,-250.00,250.00,250.00" projParameter="!"/>

    <edge id=":C_0" function="internal">
        <lane id=":C_0_0" index="0" speed="7.33" length="11.73" shape="242.00,263.60 241.65,259.75 240.60,257.00 238.85,255.35 236.40,254.80"/>
    </edge>
    <edge id=":C_1" function="internal">
        <lane id=":C_1_0" index="0" speed="15.60" length="27.43" shape="245.20,263.60 245.70,254.98 246.80,248.61 247.90,242.94 248.40,236.40"/>
    </edge>
    <edge id=":C_2" function="internal">
        <lane id=":C_2_0" index="0" speed="10.36" length="7.16" shape="248.40,263.60 249.35,256.95 249.58,256.57"/>
    </edge>
    <edge id=":C_12" function="internal">
        <lane id=":C_12_0" index="0" speed="10.36" length="17.36" shape="249.58,256.57 252.20,252.20 256.95,249.35 263.60,248.40"/>
    </edge>
    <edge id=":C_3" function="internal">
        <lane id=":C_3_0" index="0" speed="7.33" length="11.73" shape="263.60,258.00 259.75,258.35 257.00,259.40 255.35,261.15 254.80,263.60"/>
    </edge>
    <edge id=":C_4" function="internal">
        <lane id=":C_4_0" index="0" speed="15.60" length="27.43" shape="263.60,254.80 254.98,254.30 248.61,253.20 242.94,252.10 236.40,251.60"/>
    </edge>
    <edge id=":C_5" function="internal">
        <lane id=":C_5_0" index="0" speed="10.36" length="7.16" shape="263.60,251.60 256.95,250.65 256.57,250.42"/>
    </edge>
    <edge id=":C_13" function="internal">
        <lane id=":C_13_0" index="0" speed="10.36" length="17.36" shape="256.57,250.42 252.20,247.80 249.35,243.05 248.40,236.40"/>
    </edge>
    <edge id=":C_6" function="internal">
        <lane id=":C_6_0" index="0" speed="7.33" length="11.73" shape="258.00,236.40 258.35,240.25 259.40,243.00 261.15,244.65 263.60,245.20"/>
    </edge>
    <edge id=":C_7" function="internal">
        <lane id=":C_7_0" index="0" speed="15.60" length="27.43" shape="254.80,236.40 254.30,245.02 253.20,251.39 252.10,257.06 251.60,263.60"/>
    </edge>
    <edge id=":C_8" function="internal">
        <lane id=":C_8_0" index="0" speed="10.36" length="7.16" shape="251.60,236.40 250.65,243.05 250.42,243.43"/>
    </edge>
    <edge id=":C_14" function="internal">
        <lane id=":C_14_0" index="0" speed="10.36" length="17.36" shape="250.42,243.43 247.80,247.80 243.05,250.65 236.40,251.60"/>
    </edge>
    <edge id=":C_9" function="internal">
        <lane id=":C_9_0" index="0" speed="7.33" length="11.73" shape="236.40,242.00 240.25,241.65 243.00,240.60 244.65,238.85 245.20,236.40"/>
    </edge>
    <edge id=":C_10" function="internal">
        <lane id=":C_10_0" index="0" speed="15.60" length="27.43" shape="236.40,245.20 245.02,245.70 251.39,246.80 257.06,247.90 263.60,248.40"/>
    </edge>
    <edge id=":C_11" function="internal">
        <lane id=":C_11_0" index="0" speed="10.36" length="7.16" shape="236.40,248.40 243.05,249.35 243.43,249.58"/>
    </edge>
    <edge id=":C_15" function="internal">
        <lane id=":C_15_0" index="0" speed="10.36" length="17.36" shape="243.43,249.58 247.80,252.20 250.65,256.95 251.60,263.60"/>
    </edge>

    <edge id="CE" from="C" to="E" priority="-1">
        <lane id="CE_0" index="0" speed="15.60" length="236.40" shape="263.60,245.20 500.00,245.20"/>
        <lane id="CE_1" index="1" speed="15.60" length="236.40" shape="263.60,248.40 500.00,248.40"/>
    </edge>
    <edge id="CN" from="C" to="N" priority="-1">
        <lane id="CN_0" index="0" speed="15.60" length="236.40" shape="254.80,263.60 254.80,500.00"/>
        <lane id="CN_1" index="1" speed="15.60" length="236.40" shape="251.60,263.60 251.60,500.00"/>
    </edge>
    <edge id="CS" from="C" to="S" priority="-1">
        <lane id="CS_0" index="0" speed="15.60" length="236.40" shape="245.20,236.40 245.20,0.00"/>
        <lane id="CS_1" index="1" speed="15.60" length="236.40" shape="248.40,236.40 248.40,0.00"/>
    </edge>
    <edge id="CW" from="C" to="W" priority="-1">
        <lane id="CW_0" index="0" speed="15.60" length="236.40" shape="236.40,254.80 0.00,254.80"/>
        <lane id="CW_1" index="1" speed="15.60" length="236.40" shape="236.40,251.60 0.00,251.60"/>
    </edge>
    <edge id="EC" from="E" to="C" priority="-1">
        <lane id="EC_0" index="0" speed="15.60" length="236.40" shape="500.00,258.00 263.60,258.00"/>
        <lane id="EC_1" index="1" speed="15.60" length="236.40" shape="500.00,254.80 263.60,254.80"/>
        <lane id="EC_2" index="2" speed="15.60" length="236.40" shape="500.00,251.60 263.60,251.60"/>
    </edge>
    <edge id="NC" from="N" to="C" priority="-1">
        <lane id="NC_0" index="0" speed="15.60" length="236.40" shape="242.00,500.00 242.00,263.60"/>
        <lane id="NC_1" index="1" speed="15.60" length="236.40" shape="245.20,500.00 245.20,263.60"/>
        <lane id="NC_2" index="2" speed="15.60" length="236.40" shape="248.40,500.00 248.40,263.60"/>
    </edge>
    <edge id="SC" from="S" to="C" priority="-1">
        <lane id="SC_0" index="0" speed="15.60" length="236.40" shape="258.00,0.00 258.00,236.40"/>
        <lane id="SC_1" index="1" speed="15.60" length="236.40" shape="254.80,0.00 254.80,236.40"/>
        <lane id="SC_2" index="2" speed="15.60" length="236.40" shape="251.60,0.00 251.60,236.40"/>
    </edge>
    <edge id="WC" from="W" to="C" priority="-1">
        <lane id="WC_0" index="0" speed="15.60" length="236.40" shape="0.00,242.00 236.40,242.00"/>
        <lane id="WC_1" index="1" speed="15.60" length="236.40" shape="0.00,245.20 236.40,245.20"/>
        <lane id="WC_2" index="2" speed="15.60" length="236.40" shape="0.00,248.40 236.40,248.40"/>
    </edge>

    <tlLogic id="C" type="static" programID="0" offset="0">
        <phase duration="33" state="GGgrrrGGgrrr"/>
        <phase duration="3"  state="yygrrryygrrr"/>
        <phase duration="6"  state="rrGrrrrrGrrr"/>
        <phase duration="3"  state="rryrrrrryrrr"/>
        <phase duration="33" state="rrrGGgrrrGGg"/>
        <phase duration="3"  state="rrryygrrryyg"/>
        <phase duration="6"  state="rrrrrGrrrrrG"/>
        <phase duration="3"  state="rrrrryrrrrry"/>
    </tlLogic>

    <junction id="C" type="traffic_light" x="250.00" y="250.00" incLanes="NC_0 NC_1 NC_2 EC_0 EC_1 EC_2 SC_0 SC_1 SC_2 WC_0 WC_1 WC_2" intLanes=":C_0_0 :C_1_0 :C_12_0 :C_3_0 :C_4_0 :C_13_0 :C_6_0 :C_7_0 :C_14_0 :C_9_0 :C_10_0 :C_15_0" shape="240.40,263.60 256.40,263.60 257.20,261.38 258.20,260.60 259.60,260.04 261.40,259.71 263.60,259.60 263.60,243.60 261.38,242.80 260.60,241.80 260.04,240.40 259.71,238.60 259.60,236.40 243.60,236.40 242.80,238.62 241.80,239.40 240.40,239.96 238.60,240.29 236.40,240.40 236.40,256.40 238.62,257.20 239.40,258.20 239.96,259.60 240.29,261.40">
        <request index="0"  response="000000000000" foes="000000000000" cont="0"/>
        <request index="1"  response="100000100000" foes="110100110000" cont="0"/>
        <request index="2"  response="100010100000" foes="110010110000" cont="1"/>
        <request index="3"  response="000000000000" foes="000000000000" cont="0"/>
        <request index="4"  response="000110000110" foes="100110000110" cont="0"/>
        <request index="5"  response="010110000110" foes="010110000110" cont="1"/>
        <request index="6"  response="000000000000" foes="000000000000" cont="0"/>
        <request index="7"  response="100000100000" foes="110000110100" cont="0"/>
        <request index="8"  response="100000100010" foes="110000110010" cont="1"/>
        <request index="9"  response="000000000000" foes="000000000000" cont="0"/>
        <request index="10" response="000110000110" foes="000110100110" cont="0"/>
        <request index="11" response="000110010110" foes="000110010110" cont="1"/>
    </junction>
    <junction id="E" type="dead_end" x="500.00" y="250.00" incLanes="CE_0 CE_1" intLanes="" shape="500.00,250.00 500.00,243.60 500.00,250.00"/>
    <junction id="N" type="dead_end" x="250.00" y="500.00" incLanes="CN_0 CN_1" intLanes="" shape="250.00,500.00 256.40,500.00 250.00,500.00"/>
    <junction id="S" type="dead_end" x="250.00" y="0.00" incLanes="CS_0 CS_1" intLanes="" shape="250.00,0.00 243.60,0.00 250.00,0.00"/>
    <junction id="W" type="dead_end" x="0.00" y="250.00" incLanes="CW_0 CW_1" intLanes="" shape="0.00,250.00 0.00,256.40 0.00,250.00"/>

    <junction id=":C_12_0" type="internal" x="249.58" y="256.57" incLanes=":C_2_0 SC_0 SC_1" intLanes=":C_4_0 :C_5_0 :C_6_0 :C_7_0 :C_10_0 :C_11_0"/>
    <junction id=":C_13_0" type="internal" x="256.57" y="250.42" incLanes=":C_5_0 WC_0 WC_1" intLanes=":C_1_0 :C_2_0 :C_7_0 :C_8_0 :C_9_0 :C_10_0"/>
    <junction id=":C_14_0" type="internal" x="250.42" y="243.43" incLanes=":C_8_0 NC_0 NC_1" intLanes=":C_0_0 :C_1_0 :C_4_0 :C_5_0 :C_10_0 :C_11_0"/>
    <junction id=":C_15_0" type="internal" x="243.43" y="249.58" incLanes=":C_11_0 EC_0 EC_1" intLanes=":C_1_0 :C_2_0 :C_3_0 :C_4_0 :C_7_0 :C_8_0"/>

    <connection from="EC" to="CN" fromLane="0" toLane="0" via=":C_3_0" tl="C" linkIndex="3" dir="r" state="O"/>
    <connection from="EC" to="CW" fromLane="1" toLane="1" via=":C_4_0" tl="C" linkIndex="4" dir="s" state="o"/>
    <connection from="EC" to="CS" fromLane="2" toLane="1" via=":C_5_0" tl="C" linkIndex="5" dir="l" state="o"/>
    <connection from="NC" to="CW" fromLane="0" toLane="0" via=":C_0_0" tl="C" linkIndex="0" dir="r" state="O"/>
    <connection from="NC" to="CS" fromLane="1" toLane="1" via=":C_1_0" tl="C" linkIndex="1" dir="s" state="O"/>
    <connection from="NC" to="CE" fromLane="2" toLane="1" via=":C_2_0" tl="C" linkIndex="2" dir="l" state="o"/>
    <connection from="SC" to="CE" fromLane="0" toLane="0" via=":C_6_0" tl="C" linkIndex="6" dir="r" state="O"/>
    <connection from="SC" to="CN" fromLane="1" toLane="1" via=":C_7_0" tl="C" linkIndex="7" dir="s" state="O"/>
    <connection from="SC" to="CW" fromLane="2" toLane="1" via=":C_8_0" tl="C" linkIndex="8" dir="l" state="o"/>
    <connection from="WC" to="CS" fromLane="0" toLane="0" via=":C_9_0" tl="C" linkIndex="9" dir="r" state="O"/>
    <connection from="WC" to="CE" fromLane="1" toLane="1" via=":C_10_0" tl="C" linkIndex="10" dir="s" state="o"/>
    <connection from="WC" to="CN" fromLane="2" toLane="1" via=":C_11_0" tl="C" linkIndex="11" dir="l" state="o"/>

    <connection from=":C_0" to="CW" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C_1" to="CS" fromLane="0" toLane="1" dir="s" state="M"/>
    <connection from=":C_2" to="CE" fromLane="0" toLane="1" via=":C_12_0" dir="l" state="m"/>
    <connection from=":C_12" to="CE" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":C_3" to="CN" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C_4" to="CW" fromLane="0" toLane="1" dir="s" state="M"/>
    <connection from=":C_5" to="CS" fromLane="0" toLane="1" via=":C_13_0" dir="l" state="m"/>
    <connection from=":C_13" to="CS" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":C_6" to="CE" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C_7" to="CN" fromLane="0" toLane="1" dir="s" state="M"/>
    <connection from=":C_8" to="CW" fromLane="0" toLane="1" via=":C_14_0" dir="l" state="m"/>
    <connection from=":C_14" to="CW" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":C_9" to="CS" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C_10" to="CE" fromLane="0" toLane="1" dir="s" state="M"/>
    <connection from=":C_11" to="CN" fromLane="0" toLane="1" via=":C_15_0" dir="l" state="m"/>
    <connection from=":C_15" to="CN" fromLane="0" toLane="1" dir="l" state="M"/>

</net>
