<?xml version="1.0" encoding="UTF-8"?>

<net version="1.20" junctionCornerDetail="5" walkingareas="true" limitTurnSpeed="5.50" avoidOverlap="0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="http://sumo.dlr.de/xsd/net_file.xsd">

    <location netOffset="250.00,250.00" convBoundary="0.00,0.00,500.00,500.00" origBoundary="-250.00,-250.00,250.00,250.00" projParameter="!"/>

    <edge id=":C_0" function="internal">
        <lane id=":C_0_0" index="0" disallow="pedestrian" speed="7.33" length="7.08" shape="242.00,263.60 241.65,259.75 240.60,257.00 240.40,256.81"/>
    </edge>
    <edge id=":C_1" function="internal">
        <lane id=":C_1_0" index="0" disallow="pedestrian" speed="15.60" length="27.45" shape="245.20,263.60 245.70,255.50 246.80,250.00 247.90,244.50 248.40,236.40"/>
    </edge>
    <edge id=":C_2" function="internal">
        <lane id=":C_2_0" index="0" disallow="pedestrian" speed="10.36" length="6.91" shape="248.40,263.60 249.35,256.95 249.45,256.78"/>
    </edge>
    <edge id=":C_12" function="internal">
        <lane id=":C_12_0" index="0" disallow="pedestrian" speed="7.33" length="4.64" shape="240.40,256.81 238.85,255.35 236.40,254.80"/>
    </edge>
    <edge id=":C_13" function="internal">
        <lane id=":C_13_0" index="0" disallow="pedestrian" speed="10.36" length="17.60" shape="249.45,256.78 252.20,252.20 256.95,249.35 263.60,248.40"/>
    </edge>
    <edge id=":C_3" function="internal">
        <lane id=":C_3_0" index="0" disallow="pedestrian" speed="7.33" length="7.08" shape="263.60,258.00 259.75,258.35 257.00,259.40 256.81,259.60"/>
    </edge>
    <edge id=":C_4" function="internal">
        <lane id=":C_4_0" index="0" disallow="pedestrian" speed="15.60" length="27.45" shape="263.60,254.80 255.50,254.30 250.00,253.20 244.50,252.10 236.40,251.60"/>
    </edge>
    <edge id=":C_5" function="internal">
        <lane id=":C_5_0" index="0" disallow="pedestrian" speed="10.36" length="6.91" shape="263.60,251.60 256.95,250.65 256.78,250.55"/>
    </edge>
    <edge id=":C_14" function="internal">
        <lane id=":C_14_0" index="0" disallow="pedestrian" speed="7.33" length="4.64" shape="256.81,259.60 255.35,261.15 254.80,263.60"/>
    </edge>
    <edge id=":C_15" function="internal">
        <lane id=":C_15_0" index="0" disallow="pedestrian" speed="10.36" length="17.60" shape="256.78,250.55 252.20,247.80 249.35,243.05 248.40,236.40"/>
    </edge>
    <edge id=":C_6" function="internal">
        <lane id=":C_6_0" index="0" disallow="pedestrian" speed="7.33" length="7.08" shape="258.00,236.40 258.35,240.25 259.40,243.00 259.60,243.19"/>
    </edge>
    <edge id=":C_7" function="internal">
        <lane id=":C_7_0" index="0" disallow="pedestrian" speed="15.60" length="27.45" shape="254.80,236.40 254.30,244.50 253.20,250.00 252.10,255.50 251.60,263.60"/>
    </edge>
    <edge id=":C_8" function="internal">
        <lane id=":C_8_0" index="0" disallow="pedestrian" speed="10.36" length="6.91" shape="251.60,236.40 250.65,243.05 250.55,243.22"/>
    </edge>
    <edge id=":C_16" function="internal">
        <lane id=":C_16_0" index="0" disallow="pedestrian" speed="7.33" length="4.64" shape="259.60,243.19 261.15,244.65 263.60,245.20"/>
    </edge>
    <edge id=":C_17" function="internal">
        <lane id=":C_17_0" index="0" disallow="pedestrian" speed="10.36" length="17.60" shape="250.55,243.22 247.80,247.80 243.05,250.65 236.40,251.60"/>
    </edge>
    <edge id=":C_9" function="internal">
        <lane id=":C_9_0" index="0" disallow="pedestrian" speed="7.33" length="7.08" shape="236.40,242.00 240.25,241.65 243.00,240.60 243.19,240.40"/>
    </edge>
    <edge id=":C_10" function="internal">
        <lane id=":C_10_0" index="0" disallow="pedestrian" speed="15.60" length="27.45" shape="236.40,245.20 244.50,245.70 250.00,246.80 255.50,247.90 263.60,248.40"/>
    </edge>
    <edge id=":C_11" function="internal">
        <lane id=":C_11_0" index="0" disallow="pedestrian" speed="10.36" length="6.91" shape="236.40,248.40 243.05,249.35 243.22,249.45"/>
    </edge>
    <edge id=":C_18" function="internal">
        <lane id=":C_18_0" index="0" disallow="pedestrian" speed="7.33" length="4.64" shape="243.19,240.40 244.65,238.85 245.20,236.40"/>
    </edge>
    <edge id=":C_19" function="internal">
        <lane id=":C_19_0" index="0" disallow="pedestrian" speed="10.36" length="17.60" shape="243.22,249.45 247.80,252.20 250.65,256.95 251.60,263.60"/>
    </edge>
    <edge id=":C_c0" function="crossing" crossingEdges="CN NC">
        <lane id=":C_c0_0" index="0" allow="pedestrian" speed="2.78" length="16.00" width="4.00" shape="256.40,261.60 240.40,261.60" outlineShape="256.40,263.60 240.30,263.60 240.29,261.40 239.96,259.60 240.40,259.60 256.40,259.60 258.72,260.40 258.20,260.60 257.20,261.38 256.60,262.38"/>
    </edge>
    <edge id=":C_c1" function="crossing" crossingEdges="CE EC">
        <lane id=":C_c1_0" index="0" allow="pedestrian" speed="2.78" length="16.00" width="4.00" shape="261.60,243.60 261.60,259.60" outlineShape="263.60,243.50 263.60,259.60 261.40,259.71 259.60,260.04 259.60,259.60 259.60,243.60 260.40,241.28 260.60,241.80 261.38,242.80 262.38,243.40"/>
    </edge>
    <edge id=":C_c2" function="crossing" crossingEdges="CS SC">
        <lane id=":C_c2_0" index="0" allow="pedestrian" speed="2.78" length="16.00" width="4.00" shape="243.60,238.40 259.60,238.40" outlineShape="243.50,236.40 259.60,236.40 259.71,238.60 260.04,240.40 259.60,240.40 243.60,240.40 241.28,239.60 241.80,239.40 242.80,238.62 243.40,237.62"/>
    </edge>
    <edge id=":C_c3" function="crossing" crossingEdges="CW WC">
        <lane id=":C_c3_0" index="0" allow="pedestrian" speed="2.78" length="16.00" width="4.00" shape="238.40,256.40 238.40,240.40" outlineShape="236.40,256.40 236.40,240.30 238.60,240.29 240.40,239.96 240.40,240.40 240.40,256.40 239.60,258.72 239.40,258.20 238.62,257.20 237.62,256.60"/>
    </edge>
    <edge id=":C_w0" function="walkingarea">
        <lane id=":C_w0_0" index="0" allow="pedestrian" speed="2.78" length="5.00" width="4.00" shape="236.40,256.40 236.40,258.40 238.40,263.60 240.40,263.60 240.29,261.40 239.96,259.60 239.40,258.20 238.62,257.20 237.62,256.60"/>
    </edge>
    <edge id=":C_w1" function="walkingarea">
        <lane id=":C_w1_0" index="0" allow="pedestrian" speed="2.78" length="5.00" width="4.00" shape="256.40,263.60 258.40,263.60 263.60,261.60 263.60,259.60 261.40,259.71 259.60,260.04 258.20,260.60 257.20,261.38 256.60,262.38"/>
    </edge>
    <edge id=":C_w2" function="walkingarea">
        <lane id=":C_w2_0" index="0" allow="pedestrian" speed="2.78" length="5.00" width="4.00" shape="263.60,243.60 263.60,241.60 261.60,236.40 259.60,236.40 259.71,238.60 260.04,240.40 260.60,241.80 261.38,242.80 262.38,243.40"/>
    </edge>
    <edge id=":C_w3" function="walkingarea">
        <lane id=":C_w3_0" index="0" allow="pedestrian" speed="2.78" length="5.00" width="4.00" shape="243.60,236.40 241.60,236.40 236.40,238.40 236.40,240.40 238.60,240.29 240.40,239.96 241.80,239.40 242.80,238.62 243.40,237.62"/>
    </edge>
    <edge id=":E_w0" function="walkingarea">
        <lane id=":E_w0_0" index="0" allow="pedestrian" speed="2.78" length="18.00" width="2.00" shape="500.00,259.60 500.00,261.60 500.00,241.60 500.00,243.60"/>
    </edge>
    <edge id=":N_w0" function="walkingarea">
        <lane id=":N_w0_0" index="0" allow="pedestrian" speed="2.78" length="18.00" width="2.00" shape="240.40,500.00 238.40,500.00 258.40,500.00 256.40,500.00"/>
    </edge>
    <edge id=":S_w0" function="walkingarea">
        <lane id=":S_w0_0" index="0" allow="pedestrian" speed="2.78" length="18.00" width="2.00" shape="259.60,0.00 261.60,0.00 241.60,0.00 243.60,0.00"/>
    </edge>
    <edge id=":W_w0" function="walkingarea">
        <lane id=":W_w0_0" index="0" allow="pedestrian" speed="2.78" length="18.00" width="2.00" shape="0.00,240.40 0.00,238.40 0.00,258.40 0.00,256.40"/>
    </edge>

    <edge id="CE" from="C" to="E" priority="-1">
        <lane id="CE_0" index="0" allow="pedestrian" speed="15.60" length="236.40" width="2.00" shape="263.60,242.60 500.00,242.60"/>
        <lane id="CE_1" index="1" disallow="pedestrian" speed="15.60" length="236.40" shape="263.60,245.20 500.00,245.20"/>
        <lane id="CE_2" index="2" disallow="pedestrian" speed="15.60" length="236.40" shape="263.60,248.40 500.00,248.40"/>
    </edge>
    <edge id="CN" from="C" to="N" priority="-1">
        <lane id="CN_0" index="0" allow="pedestrian" speed="15.60" length="236.40" width="2.00" shape="257.40,263.60 257.40,500.00"/>
        <lane id="CN_1" index="1" disallow="pedestrian" speed="15.60" length="236.40" shape="254.80,263.60 254.80,500.00"/>
        <lane id="CN_2" index="2" disallow="pedestrian" speed="15.60" length="236.40" shape="251.60,263.60 251.60,500.00"/>
    </edge>
    <edge id="CS" from="C" to="S" priority="-1">
        <lane id="CS_0" index="0" allow="pedestrian" speed="15.60" length="236.40" width="2.00" shape="242.60,236.40 242.60,0.00"/>
        <lane id="CS_1" index="1" disallow="pedestrian" speed="15.60" length="236.40" shape="245.20,236.40 245.20,0.00"/>
        <lane id="CS_2" index="2" disallow="pedestrian" speed="15.60" length="236.40" shape="248.40,236.40 248.40,0.00"/>
    </edge>
    <edge id="CW" from="C" to="W" priority="-1">
        <lane id="CW_0" index="0" allow="pedestrian" speed="15.60" length="236.40" width="2.00" shape="236.40,257.40 0.00,257.40"/>
        <lane id="CW_1" index="1" disallow="pedestrian" speed="15.60" length="236.40" shape="236.40,254.80 0.00,254.80"/>
        <lane id="CW_2" index="2" disallow="pedestrian" speed="15.60" length="236.40" shape="236.40,251.60 0.00,251.60"/>
    </edge>
    <edge id="EC" from="E" to="C" priority="-1">
        <lane id="EC_0" index="0" allow="pedestrian" speed="15.60" length="236.40" width="2.00" shape="500.00,260.60 263.60,260.60"/>
        <lane id="EC_1" index="1" disallow="pedestrian" speed="15.60" length="236.40" shape="500.00,258.00 263.60,258.00"/>
        <lane id="EC_2" index="2" disallow="pedestrian" speed="15.60" length="236.40" shape="500.00,254.80 263.60,254.80"/>
        <lane id="EC_3" index="3" disallow="pedestrian" speed="15.60" length="236.40" shape="500.00,251.60 263.60,251.60"/>
    </edge>
    <edge id="NC" from="N" to="C" priority="-1">
        <lane id="NC_0" index="0" allow="pedestrian" speed="15.60" length="236.40" width="2.00" shape="239.40,500.00 239.40,263.60"/>
        <lane id="NC_1" index="1" disallow="pedestrian" speed="15.60" length="236.40" shape="242.00,500.00 242.00,263.60"/>
        <lane id="NC_2" index="2" disallow="pedestrian" speed="15.60" length="236.40" shape="245.20,500.00 245.20,263.60"/>
        <lane id="NC_3" index="3" disallow="pedestrian" speed="15.60" length="236.40" shape="248.40,500.00 248.40,263.60"/>
    </edge>
    <edge id="SC" from="S" to="C" priority="-1">
        <lane id="SC_0" index="0" allow="pedestrian" speed="15.60" length="236.40" width="2.00" shape="260.60,0.00 260.60,236.40"/>
        <lane id="SC_1" index="1" disallow="pedestrian" speed="15.60" length="236.40" shape="258.00,0.00 258.00,236.40"/>
        <lane id="SC_2" index="2" disallow="pedestrian" speed="15.60" length="236.40" shape="254.80,0.00 254.80,236.40"/>
        <lane id="SC_3" index="3" disallow="pedestrian" speed="15.60" length="236.40" shape="251.60,0.00 251.60,236.40"/>
    </edge>
    <edge id="WC" from="W" to="C" priority="-1">
        <lane id="WC_0" index="0" allow="pedestrian" speed="15.60" length="236.40" width="2.00" shape="0.00,239.40 236.40,239.40"/>
        <lane id="WC_1" index="1" disallow="pedestrian" speed="15.60" length="236.40" shape="0.00,242.00 236.40,242.00"/>
        <lane id="WC_2" index="2" disallow="pedestrian" speed="15.60" length="236.40" shape="0.00,245.20 236.40,245.20"/>
        <lane id="WC_3" index="3" disallow="pedestrian" speed="15.60" length="236.40" shape="0.00,248.40 236.40,248.40"/>
    </edge>

    <tlLogic id="C" type="static" programID="0" offset="0">
        <phase duration="28" state="gGgrrrgGgrrrrGrG"/>
        <phase duration="5"  state="gGgrrrgGgrrrrrrr"/>
        <phase duration="3"  state="yygrrryygrrrrrrr"/>
        <phase duration="6"  state="rrGrrrrrGrrrrrrr"/>
        <phase duration="3"  state="rryrrrrryrrrrrrr"/>
        <phase duration="28" state="rrrgGgrrrgGgGrGr"/>
        <phase duration="5"  state="rrrgGgrrrgGgrrrr"/>
        <phase duration="3"  state="rrryygrrryygrrrr"/>
        <phase duration="6"  state="rrrrrGrrrrrGrrrr"/>
        <phase duration="3"  state="rrrrryrrrrryrrrr"/>
    </tlLogic>

    <junction id="C" type="traffic_light" x="250.00" y="250.00" incLanes="NC_0 NC_1 NC_2 NC_3 EC_0 EC_1 EC_2 EC_3 SC_0 SC_1 SC_2 SC_3 WC_0 WC_1 WC_2 WC_3 :C_w1_0 :C_w2_0 :C_w3_0 :C_w0_0" intLanes=":C_12_0 :C_1_0 :C_13_0 :C_14_0 :C_4_0 :C_15_0 :C_16_0 :C_7_0 :C_17_0 :C_18_0 :C_10_0 :C_19_0 :C_c0_0 :C_c1_0 :C_c2_0 :C_c3_0" shape="238.40,263.60 258.40,263.60 258.98,262.49 259.70,262.10 260.71,261.82 262.01,261.66 263.60,261.60 263.60,241.60 262.49,241.02 262.10,240.30 261.82,239.29 261.66,237.99 261.60,236.40 241.60,236.40 241.02,237.51 240.30,237.90 239.29,238.18 237.99,238.34 236.40,238.40 236.40,258.40 237.51,258.98 237.90,259.70 238.18,260.71 238.34,262.01">
        <request index="0"  response="1001000000000000" foes="1001000000000000" cont="1"/>
        <request index="1"  response="0101100000100000" foes="0101110100110000" cont="0"/>
        <request index="2"  response="0011100010100000" foes="0011110010110000" cont="1"/>
        <request index="3"  response="0011000000000000" foes="0011000000000000" cont="1"/>
        <request index="4"  response="1010000110000110" foes="1010100110000110" cont="0"/>
        <request index="5"  response="0110010110000110" foes="0110010110000110" cont="1"/>
        <request index="6"  response="0110000000000000" foes="0110000000000000" cont="1"/>
        <request index="7"  response="0101100000100000" foes="0101110000110100" cont="0"/>
        <request index="8"  response="1100100000100010" foes="1100110000110010" cont="1"/>
        <request index="9"  response="1100000000000000" foes="1100000000000000" cont="1"/>
        <request index="10" response="1010000110000110" foes="1010000110100110" cont="0"/>
        <request index="11" response="1001000110010110" foes="1001000110010110" cont="1"/>
        <request index="12" response="0000000000000000" foes="0000100010001111" cont="0"/>
        <request index="13" response="0000000000000000" foes="0000010001111100" cont="0"/>
        <request index="14" response="0000000000000000" foes="0000001111100010" cont="0"/>
        <request index="15" response="0000000000000000" foes="0000111100010001" cont="0"/>
    </junction>
    <junction id="E" type="dead_end" x="500.00" y="250.00" incLanes="CE_0 CE_1 CE_2" intLanes="" shape="500.00,250.00 500.00,241.60 500.00,250.00"/>
    <junction id="N" type="dead_end" x="250.00" y="500.00" incLanes="CN_0 CN_1 CN_2" intLanes="" shape="250.00,500.00 258.40,500.00 250.00,500.00"/>
    <junction id="S" type="dead_end" x="250.00" y="0.00" incLanes="CS_0 CS_1 CS_2" intLanes="" shape="250.00,0.00 241.60,0.00 250.00,0.00"/>
    <junction id="W" type="dead_end" x="0.00" y="250.00" incLanes="CW_0 CW_1 CW_2" intLanes="" shape="0.00,250.00 0.00,258.40 0.00,250.00"/>

    <junction id=":C_12_0" type="internal" x="240.40" y="256.81" incLanes=":C_0_0" intLanes=":C_4_0 :C_8_0 :C_c0_0 :C_c3_0"/>
    <junction id=":C_13_0" type="internal" x="249.45" y="256.78" incLanes=":C_2_0 SC_1 SC_2" intLanes=":C_4_0 :C_5_0 :C_6_0 :C_7_0 :C_10_0 :C_11_0 :C_c0_0 :C_c1_0"/>
    <junction id=":C_14_0" type="internal" x="256.81" y="259.60" incLanes=":C_3_0" intLanes=":C_7_0 :C_11_0 :C_c0_0 :C_c1_0"/>
    <junction id=":C_15_0" type="internal" x="256.78" y="250.55" incLanes=":C_5_0 WC_1 WC_2" intLanes=":C_1_0 :C_2_0 :C_7_0 :C_8_0 :C_9_0 :C_10_0 :C_c1_0 :C_c2_0"/>
    <junction id=":C_16_0" type="internal" x="259.60" y="243.19" incLanes=":C_6_0" intLanes=":C_2_0 :C_10_0 :C_c1_0 :C_c2_0"/>
    <junction id=":C_17_0" type="internal" x="250.55" y="243.22" incLanes=":C_8_0 NC_1 NC_2" intLanes=":C_0_0 :C_1_0 :C_4_0 :C_5_0 :C_10_0 :C_11_0 :C_c2_0 :C_c3_0"/>
    <junction id=":C_18_0" type="internal" x="243.19" y="240.40" incLanes=":C_9_0" intLanes=":C_1_0 :C_5_0 :C_c2_0 :C_c3_0"/>
    <junction id=":C_19_0" type="internal" x="243.22" y="249.45" incLanes=":C_11_0 EC_1 EC_2" intLanes=":C_1_0 :C_2_0 :C_3_0 :C_4_0 :C_7_0 :C_8_0 :C_c0_0 :C_c3_0"/>

    <connection from="EC" to="CN" fromLane="1" toLane="1" via=":C_3_0" tl="C" linkIndex="3" dir="r" state="o"/>
    <connection from="EC" to="CW" fromLane="2" toLane="2" via=":C_4_0" tl="C" linkIndex="4" dir="s" state="o"/>
    <connection from="EC" to="CS" fromLane="3" toLane="2" via=":C_5_0" tl="C" linkIndex="5" dir="l" state="o"/>
    <connection from="NC" to="CW" fromLane="1" toLane="1" via=":C_0_0" tl="C" linkIndex="0" dir="r" state="o"/>
    <connection from="NC" to="CS" fromLane="2" toLane="2" via=":C_1_0" tl="C" linkIndex="1" dir="s" state="o"/>
    <connection from="NC" to="CE" fromLane="3" toLane="2" via=":C_2_0" tl="C" linkIndex="2" dir="l" state="o"/>
    <connection from="SC" to="CE" fromLane="1" toLane="1" via=":C_6_0" tl="C" linkIndex="6" dir="r" state="o"/>
    <connection from="SC" to="CN" fromLane="2" toLane="2" via=":C_7_0" tl="C" linkIndex="7" dir="s" state="o"/>
    <connection from="SC" to="CW" fromLane="3" toLane="2" via=":C_8_0" tl="C" linkIndex="8" dir="l" state="o"/>
    <connection from="WC" to="CS" fromLane="1" toLane="1" via=":C_9_0" tl="C" linkIndex="9" dir="r" state="o"/>
    <connection from="WC" to="CE" fromLane="2" toLane="2" via=":C_10_0" tl="C" linkIndex="10" dir="s" state="o"/>
    <connection from="WC" to="CN" fromLane="3" toLane="2" via=":C_11_0" tl="C" linkIndex="11" dir="l" state="o"/>

    <connection from=":C_0" to="CW" fromLane="0" toLane="1" via=":C_12_0" dir="r" state="m"/>
    <connection from=":C_12" to="CW" fromLane="0" toLane="1" dir="r" state="m"/>
    <connection from=":C_1" to="CS" fromLane="0" toLane="2" dir="s" state="M"/>
    <connection from=":C_2" to="CE" fromLane="0" toLane="2" via=":C_13_0" dir="l" state="m"/>
    <connection from=":C_13" to="CE" fromLane="0" toLane="2" dir="l" state="m"/>
    <connection from=":C_3" to="CN" fromLane="0" toLane="1" via=":C_14_0" dir="r" state="m"/>
    <connection from=":C_14" to="CN" fromLane="0" toLane="1" dir="r" state="m"/>
    <connection from=":C_4" to="CW" fromLane="0" toLane="2" dir="s" state="M"/>
    <connection from=":C_5" to="CS" fromLane="0" toLane="2" via=":C_15_0" dir="l" state="m"/>
    <connection from=":C_15" to="CS" fromLane="0" toLane="2" dir="l" state="m"/>
    <connection from=":C_6" to="CE" fromLane="0" toLane="1" via=":C_16_0" dir="r" state="m"/>
    <connection from=":C_16" to="CE" fromLane="0" toLane="1" dir="r" state="m"/>
    <connection from=":C_7" to="CN" fromLane="0" toLane="2" dir="s" state="M"/>
    <connection from=":C_8" to="CW" fromLane="0" toLane="2" via=":C_17_0" dir="l" state="m"/>
    <connection from=":C_17" to="CW" fromLane="0" toLane="2" dir="l" state="m"/>
    <connection from=":C_9" to="CS" fromLane="0" toLane="1" via=":C_18_0" dir="r" state="m"/>
    <connection from=":C_18" to="CS" fromLane="0" toLane="1" dir="r" state="m"/>
    <connection from=":C_10" to="CE" fromLane="0" toLane="2" dir="s" state="M"/>
    <connection from=":C_11" to="CN" fromLane="0" toLane="2" via=":C_19_0" dir="l" state="m"/>
    <connection from=":C_19" to="CN" fromLane="0" toLane="2" dir="l" state="m"/>

    <connection from=":C_c0" to=":C_w0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C_c1" to=":C_w1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C_c2" to=":C_w2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C_c3" to=":C_w3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C_w0" to=":C_c3" fromLane="0" toLane="0" tl="C" linkIndex="15" dir="s" state="M"/>
    <connection from=":C_w0" to="CW" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from="NC" to=":C_w0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C_w1" to=":C_c0" fromLane="0" toLane="0" tl="C" linkIndex="12" dir="s" state="M"/>
    <connection from=":C_w1" to="CN" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from="EC" to=":C_w1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C_w2" to=":C_c1" fromLane="0" toLane="0" tl="C" linkIndex="13" dir="s" state="M"/>
    <connection from=":C_w2" to="CE" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from="SC" to=":C_w2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C_w3" to=":C_c2" fromLane="0" toLane="0" tl="C" linkIndex="14" dir="s" state="M"/>
    <connection from=":C_w3" to="CS" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from="WC" to=":C_w3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":E_w0" to="EC" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from="CE" to=":E_w0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":N_w0" to="NC" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from="CN" to=":N_w0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":S_w0" to="SC" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from="CS" to=":S_w0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":W_w0" to="WC" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from="CW" to=":W_w0" fromLane="0" toLane="0" dir="s" state="M"/>
</net>
