<?xml version="1.0" encoding="UTF-8"?>

<net version="1.20" junctionCornerDetail="5" limitTurnSpeed="5.50" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="http://sumo.dlr.de/xsd/net_file.xsd">

    <location netOffset="250.00,250.00" convBoundary="0.00,0.00,750.00,500.00" origBoundary="-250.00,-250.00,500.00,250.00" projParameter="!"/>

    <edge id=":A1_0" function="internal">
        <lane id=":A1_0_0" index="0" speed="6.51" length="9.03" shape="245.20,260.40 244.85,257.95 243.80,256.20 242.05,255.15 239.60,254.80"/>
    </edge>
    <edge id=":A1_1" function="internal">
        <lane id=":A1_1_0" index="0" speed="13.89" length="20.80" shape="245.20,260.40 245.20,239.60"/>
    </edge>
    <edge id=":A1_2" function="internal">
        <lane id=":A1_2_0" index="0" speed="9.26" length="10.42" shape="248.40,260.40 249.15,255.15 251.40,251.40 252.04,251.02"/>
    </edge>
    <edge id=":A1_12" function="internal">
        <lane id=":A1_12_0" index="0" speed="9.26" length="8.93" shape="252.04,251.02 255.15,249.15 260.40,248.40"/>
    </edge>
    <edge id=":A1_3" function="internal">
        <lane id=":A1_3_0" index="0" speed="6.51" length="9.03" shape="260.40,254.80 257.95,255.15 256.20,256.20 255.15,257.95 254.80,260.40"/>
    </edge>
    <edge id=":A1_4" function="internal">
        <lane id=":A1_4_0" index="0" speed="13.89" length="20.80" shape="260.40,254.80 239.60,254.80"/>
    </edge>
    <edge id=":A1_5" function="internal">
        <lane id=":A1_5_0" index="0" speed="9.26" length="10.42" shape="260.40,251.60 255.15,250.85 251.40,248.60 251.02,247.96"/>
    </edge>
    <edge id=":A1_13" function="internal">
        <lane id=":A1_13_0" index="0" speed="9.26" length="8.93" shape="251.02,247.96 249.15,244.85 248.40,239.60"/>
    </edge>
    <edge id=":A1_6" function="internal">
        <lane id=":A1_6_0" index="0" speed="6.51" length="9.03" shape="254.80,239.60 255.15,242.05 256.20,243.80 257.95,244.85 260.40,245.20"/>
    </edge>
    <edge id=":A1_7" function="internal">
        <lane id=":A1_7_0" index="0" speed="13.89" length="20.80" shape="254.80,239.60 254.80,260.40"/>
    </edge>
    <edge id=":A1_8" function="internal">
        <lane id=":A1_8_0" index="0" speed="9.26" length="10.42" shape="251.60,239.60 250.85,244.85 248.60,248.60 247.96,248.98"/>
    </edge>
    <edge id=":A1_14" function="internal">
        <lane id=":A1_14_0" index="0" speed="9.26" length="8.93" shape="247.96,248.98 244.85,250.85 239.60,251.60"/>
    </edge>
    <edge id=":A1_9" function="internal">
        <lane id=":A1_9_0" index="0" speed="6.51" length="9.03" shape="239.60,245.20 242.05,244.85 243.80,243.80 244.85,242.05 245.20,239.60"/>
    </edge>
    <edge id=":A1_10" function="internal">
        <lane id=":A1_10_0" index="0" speed="13.89" length="20.80" shape="239.60,245.20 260.40,245.20"/>
    </edge>
    <edge id=":A1_11" function="internal">
        <lane id=":A1_11_0" index="0" speed="9.26" length="10.42" shape="239.60,248.40 244.85,249.15 248.60,251.40 248.98,252.04"/>
    </edge>
    <edge id=":A1_15" function="internal">
        <lane id=":A1_15_0" index="0" speed="9.26" length="8.93" shape="248.98,252.04 250.85,255.15 251.60,260.40"/>
    </edge>
    <edge id=":B1_0" function="internal">
        <lane id=":B1_0_0" index="0" speed="6.51" length="9.03" shape="495.20,260.40 494.85,257.95 493.80,256.20 492.05,255.15 489.60,254.80"/>
    </edge>
    <edge id=":B1_1" function="internal">
        <lane id=":B1_1_0" index="0" speed="13.89" length="20.80" shape="495.20,260.40 495.20,239.60"/>
    </edge>
    <edge id=":B1_2" function="internal">
        <lane id=":B1_2_0" index="0" speed="9.26" length="10.42" shape="498.40,260.40 499.15,255.15 501.40,251.40 502.04,251.02"/>
    </edge>
    <edge id=":B1_12" function="internal">
        <lane id=":B1_12_0" index="0" speed="9.26" length="8.93" shape="502.04,251.02 505.15,249.15 510.40,248.40"/>
    </edge>
    <edge id=":B1_3" function="internal">
        <lane id=":B1_3_0" index="0" speed="6.51" length="9.03" shape="510.40,254.80 507.95,255.15 506.20,256.20 505.15,257.95 504.80,260.40"/>
    </edge>
    <edge id=":B1_4" function="internal">
        <lane id=":B1_4_0" index="0" speed="13.89" length="20.80" shape="510.40,254.80 489.60,254.80"/>
    </edge>
    <edge id=":B1_5" function="internal">
        <lane id=":B1_5_0" index="0" speed="9.26" length="10.42" shape="510.40,251.60 505.15,250.85 501.40,248.60 501.02,247.96"/>
    </edge>
    <edge id=":B1_13" function="internal">
        <lane id=":B1_13_0" index="0" speed="9.26" length="8.93" shape="501.02,247.96 499.15,244.85 498.40,239.60"/>
    </edge>
    <edge id=":B1_6" function="internal">
        <lane id=":B1_6_0" index="0" speed="6.51" length="9.03" shape="504.80,239.60 505.15,242.05 506.20,243.80 507.95,244.85 510.40,245.20"/>
    </edge>
    <edge id=":B1_7" function="internal">
        <lane id=":B1_7_0" index="0" speed="13.89" length="20.80" shape="504.80,239.60 504.80,260.40"/>
    </edge>
    <edge id=":B1_8" function="internal">
        <lane id=":B1_8_0" index="0" speed="9.26" length="10.42" shape="501.60,239.60 500.85,244.85 498.60,248.60 497.96,248.98"/>
    </edge>
    <edge id=":B1_14" function="internal">
        <lane id=":B1_14_0" index="0" speed="9.26" length="8.93" shape="497.96,248.98 494.85,250.85 489.60,251.60"/>
    </edge>
    <edge id=":B1_9" function="internal">
        <lane id=":B1_9_0" index="0" speed="6.51" length="9.03" shape="489.60,245.20 492.05,244.85 493.80,243.80 494.85,242.05 495.20,239.60"/>
    </edge>
    <edge id=":B1_10" function="internal">
        <lane id=":B1_10_0" index="0" speed="13.89" length="20.80" shape="489.60,245.20 510.40,245.20"/>
    </edge>
    <edge id=":B1_11" function="internal">
        <lane id=":B1_11_0" index="0" speed="9.26" length="10.42" shape="489.60,248.40 494.85,249.15 498.60,251.40 498.98,252.04"/>
    </edge>
    <edge id=":B1_15" function="internal">
        <lane id=":B1_15_0" index="0" speed="9.26" length="8.93" shape="498.98,252.04 500.85,255.15 501.60,260.40"/>
    </edge>

    <edge id="A0-A1" from="A0" to="A1" priority="-1">
        <lane id="A0-A1_0" index="0" speed="13.89" length="239.60" shape="254.80,0.00 254.80,239.60"/>
        <lane id="A0-A1_1" index="1" speed="13.89" length="239.60" shape="251.60,0.00 251.60,239.60"/>
    </edge>
    <edge id="A1-A0" from="A1" to="A0" priority="-1">
        <lane id="A1-A0_0" index="0" speed="13.89" length="239.60" shape="245.20,239.60 245.20,0.00"/>
        <lane id="A1-A0_1" index="1" speed="13.89" length="239.60" shape="248.40,239.60 248.40,0.00"/>
    </edge>
    <edge id="A1-A2" from="A1" to="A2" priority="-1">
        <lane id="A1-A2_0" index="0" speed="13.89" length="239.60" shape="254.80,260.40 254.80,500.00"/>
        <lane id="A1-A2_1" index="1" speed="13.89" length="239.60" shape="251.60,260.40 251.60,500.00"/>
    </edge>
    <edge id="A1-B1" from="A1" to="B1" priority="-1">
        <lane id="A1-B1_0" index="0" speed="13.89" length="229.20" shape="260.40,245.20 489.60,245.20"/>
        <lane id="A1-B1_1" index="1" speed="13.89" length="229.20" shape="260.40,248.40 489.60,248.40"/>
    </edge>
    <edge id="A1-W1" from="A1" to="W1" priority="-1">
        <lane id="A1-W1_0" index="0" speed="13.89" length="239.60" shape="239.60,254.80 0.00,254.80"/>
        <lane id="A1-W1_1" index="1" speed="13.89" length="239.60" shape="239.60,251.60 0.00,251.60"/>
    </edge>
    <edge id="A2-A1" from="A2" to="A1" priority="-1">
        <lane id="A2-A1_0" index="0" speed="13.89" length="239.60" shape="245.20,500.00 245.20,260.40"/>
        <lane id="A2-A1_1" index="1" speed="13.89" length="239.60" shape="248.40,500.00 248.40,260.40"/>
    </edge>
    <edge id="B0-B1" from="B0" to="B1" priority="-1">
        <lane id="B0-B1_0" index="0" speed="13.89" length="239.60" shape="504.80,0.00 504.80,239.60"/>
        <lane id="B0-B1_1" index="1" speed="13.89" length="239.60" shape="501.60,0.00 501.60,239.60"/>
    </edge>
    <edge id="B1-A1" from="B1" to="A1" priority="-1">
        <lane id="B1-A1_0" index="0" speed="13.89" length="229.20" shape="489.60,254.80 260.40,254.80"/>
        <lane id="B1-A1_1" index="1" speed="13.89" length="229.20" shape="489.60,251.60 260.40,251.60"/>
    </edge>
    <edge id="B1-B0" from="B1" to="B0" priority="-1">
        <lane id="B1-B0_0" index="0" speed="13.89" length="239.60" shape="495.20,239.60 495.20,0.00"/>
        <lane id="B1-B0_1" index="1" speed="13.89" length="239.60" shape="498.40,239.60 498.40,0.00"/>
    </edge>
    <edge id="B1-B2" from="B1" to="B2" priority="-1">
        <lane id="B1-B2_0" index="0" speed="13.89" length="239.60" shape="504.80,260.40 504.80,500.00"/>
        <lane id="B1-B2_1" index="1" speed="13.89" length="239.60" shape="501.60,260.40 501.60,500.00"/>
    </edge>
    <edge id="B1-C1" from="B1" to="C1" priority="-1">
        <lane id="B1-C1_0" index="0" speed="13.89" length="239.60" shape="510.40,245.20 750.00,245.20"/>
        <lane id="B1-C1_1" index="1" speed="13.89" length="239.60" shape="510.40,248.40 750.00,248.40"/>
    </edge>
    <edge id="B2-B1" from="B2" to="B1" priority="-1">
        <lane id="B2-B1_0" index="0" speed="13.89" length="239.60" shape="495.20,500.00 495.20,260.40"/>
        <lane id="B2-B1_1" index="1" speed="13.89" length="239.60" shape="498.40,500.00 498.40,260.40"/>
    </edge>
    <edge id="C1-B1" from="C1" to="B1" priority="-1">
        <lane id="C1-B1_0" index="0" speed="13.89" length="239.60" shape="750.00,254.80 510.40,254.80"/>
        <lane id="C1-B1_1" index="1" speed="13.89" length="239.60" shape="750.00,251.60 510.40,251.60"/>
    </edge>
    <edge id="W1-A1" from="W1" to="A1" priority="-1">
        <lane id="W1-A1_0" index="0" speed="13.89" length="239.60" shape="0.00,245.20 239.60,245.20"/>
        <lane id="W1-A1_1" index="1" speed="13.89" length="239.60" shape="0.00,248.40 239.60,248.40"/>
    </edge>

    <tlLogic id="A1" type="static" programID="0" offset="33">
        <phase duration="15" state="GGgrrrGGgrrr"/>
        <phase duration="3"  state="yyyrrryyyrrr"/>
        <phase duration="1"  state="rrrrrrrrrrrr"/>
        <phase duration="25" state="rrrGGgrrrGGg"/>
        <phase duration="3"  state="rrryyyrrryyy"/>
        <phase duration="1"  state="rrrrrrrrrrrr"/>
    </tlLogic>
    <tlLogic id="B1" type="static" programID="0" offset="3">
        <phase duration="15" state="GGgrrrGGgrrr"/>
        <phase duration="3"  state="yyyrrryyyrrr"/>
        <phase duration="1"  state="rrrrrrrrrrrr"/>
        <phase duration="25" state="rrrGGgrrrGGg"/>
        <phase duration="3"  state="rrryyyrrryyy"/>
        <phase duration="1"  state="rrrrrrrrrrrr"/>
    </tlLogic>

    <junction id="A0" type="dead_end" x="250.00" y="0.00" incLanes="A1-A0_0 A1-A0_1" intLanes="" shape="250.00,0.00 243.60,0.00 250.00,0.00"/>
    <junction id="A1" type="traffic_light" x="250.00" y="250.00" incLanes="A2-A1_0 A2-A1_1 B1-A1_0 B1-A1_1 A0-A1_0 A0-A1_1 W1-A1_0 W1-A1_1" intLanes=":A1_0_0 :A1_1_0 :A1_12_0 :A1_3_0 :A1_4_0 :A1_13_0 :A1_6_0 :A1_7_0 :A1_14_0 :A1_9_0 :A1_10_0 :A1_15_0" shape="243.60,260.40 256.40,260.40 256.84,258.18 257.40,257.40 258.18,256.84 259.18,256.51 260.40,256.40 260.40,243.60 258.18,243.16 257.40,242.60 256.84,241.82 256.51,240.82 256.40,239.60 243.60,239.60 243.16,241.82 242.60,242.60 241.82,243.16 240.82,243.49 239.60,243.60 239.60,256.40 241.82,256.84 242.60,257.40 243.16,258.18 243.49,259.18">
        <request index="0"  response="000000000000" foes="000000010000" cont="0"/>
        <request index="1"  response="100000000000" foes="111100010000" cont="0"/>
        <request index="2"  response="100010100000" foes="100010110000" cont="1"/>
        <request index="3"  response="000010000000" foes="000010000000" cont="0"/>
        <request index="4"  response="000010000111" foes="100010000111" cont="0"/>
        <request index="5"  response="010110000100" foes="010110000100" cont="1"/>
        <request index="6"  response="000000000000" foes="010000000000" cont="0"/>
        <request index="7"  response="000000100000" foes="010000111100" cont="0"/>
        <request index="8"  response="100000100010" foes="110000100010" cont="1"/>
        <request index="9"  response="000000000010" foes="000000000010" cont="0"/>
        <request index="10" response="000111000010" foes="000111100010" cont="0"/>
        <request index="11" response="000100010110" foes="000100010110" cont="1"/>
    </junction>
    <junction id="A2" type="dead_end" x="250.00" y="500.00" incLanes="A1-A2_0 A1-A2_1" intLanes="" shape="250.00,500.00 256.40,500.00 250.00,500.00"/>
    <junction id="B0" type="dead_end" x="500.00" y="0.00" incLanes="B1-B0_0 B1-B0_1" intLanes="" shape="500.00,0.00 493.60,0.00 500.00,0.00"/>
    <junction id="B1" type="traffic_light" x="500.00" y="250.00" incLanes="B2-B1_0 B2-B1_1 C1-B1_0 C1-B1_1 B0-B1_0 B0-B1_1 A1-B1_0 A1-B1_1" intLanes=":B1_0_0 :B1_1_0 :B1_12_0 :B1_3_0 :B1_4_0 :B1_13_0 :B1_6_0 :B1_7_0 :B1_14_0 :B1_9_0 :B1_10_0 :B1_15_0" shape="493.60,260.40 506.40,260.40 506.84,258.18 507.40,257.40 508.18,256.84 509.18,256.51 510.40,256.40 510.40,243.60 508.18,243.16 507.40,242.60 506.84,241.82 506.51,240.82 506.40,239.60 493.60,239.60 493.16,241.82 492.60,242.60 491.82,243.16 490.82,243.49 489.60,243.60 489.60,256.40 491.82,256.84 492.60,257.40 493.16,258.18 493.49,259.18">
        <request index="0"  response="000000000000" foes="000000010000" cont="0"/>
        <request index="1"  response="100000000000" foes="111100010000" cont="0"/>
        <request index="2"  response="100010100000" foes="100010110000" cont="1"/>
        <request index="3"  response="000010000000" foes="000010000000" cont="0"/>
        <request index="4"  response="000010000111" foes="100010000111" cont="0"/>
        <request index="5"  response="010110000100" foes="010110000100" cont="1"/>
        <request index="6"  response="000000000000" foes="010000000000" cont="0"/>
        <request index="7"  response="000000100000" foes="010000111100" cont="0"/>
        <request index="8"  response="100000100010" foes="110000100010" cont="1"/>
        <request index="9"  response="000000000010" foes="000000000010" cont="0"/>
        <request index="10" response="000111000010" foes="000111100010" cont="0"/>
        <request index="11" response="000100010110" foes="000100010110" cont="1"/>
    </junction>
    <junction id="B2" type="dead_end" x="500.00" y="500.00" incLanes="B1-B2_0 B1-B2_1" intLanes="" shape="500.00,500.00 506.40,500.00 500.00,500.00"/>
    <junction id="C1" type="dead_end" x="750.00" y="250.00" incLanes="B1-C1_0 B1-C1_1" intLanes="" shape="750.00,250.00 750.00,243.60 750.00,250.00"/>
    <junction id="W1" type="dead_end" x="0.00" y="250.00" incLanes="A1-W1_0 A1-W1_1" intLanes="" shape="0.00,250.00 0.00,256.40 0.00,250.00"/>

    <junction id=":A1_12_0" type="internal" x="252.04" y="251.02" incLanes=":A1_2_0 A0-A1_0" intLanes=":A1_4_0 :A1_5_0 :A1_6_0 :A1_7_0 :A1_10_0 :A1_11_0"/>
    <junction id=":A1_13_0" type="internal" x="251.02" y="247.96" incLanes=":A1_5_0 W1-A1_0" intLanes=":A1_1_0 :A1_2_0 :A1_7_0 :A1_8_0 :A1_9_0 :A1_10_0"/>
    <junction id=":A1_14_0" type="internal" x="247.96" y="248.98" incLanes=":A1_8_0 A2-A1_0" intLanes=":A1_0_0 :A1_1_0 :A1_4_0 :A1_5_0 :A1_10_0 :A1_11_0"/>
    <junction id=":A1_15_0" type="internal" x="248.98" y="252.04" incLanes=":A1_11_0 B1-A1_0" intLanes=":A1_1_0 :A1_2_0 :A1_3_0 :A1_4_0 :A1_7_0 :A1_8_0"/>
    <junction id=":B1_12_0" type="internal" x="502.04" y="251.02" incLanes=":B1_2_0 B0-B1_0" intLanes=":B1_4_0 :B1_5_0 :B1_6_0 :B1_7_0 :B1_10_0 :B1_11_0"/>
    <junction id=":B1_13_0" type="internal" x="501.02" y="247.96" incLanes=":B1_5_0 A1-B1_0" intLanes=":B1_1_0 :B1_2_0 :B1_7_0 :B1_8_0 :B1_9_0 :B1_10_0"/>
    <junction id=":B1_14_0" type="internal" x="497.96" y="248.98" incLanes=":B1_8_0 B2-B1_0" intLanes=":B1_0_0 :B1_1_0 :B1_4_0 :B1_5_0 :B1_10_0 :B1_11_0"/>
    <junction id=":B1_15_0" type="internal" x="498.98" y="252.04" incLanes=":B1_11_0 C1-B1_0" intLanes=":B1_1_0 :B1_2_0 :B1_3_0 :B1_4_0 :B1_7_0 :B1_8_0"/>

    <connection from="A0-A1" to="A1-B1" fromLane="0" toLane="0" via=":A1_6_0" tl="A1" linkIndex="6" dir="r" state="O"/>
    <connection from="A0-A1" to="A1-A2" fromLane="0" toLane="0" via=":A1_7_0" tl="A1" linkIndex="7" dir="s" state="O"/>
    <connection from="A0-A1" to="A1-W1" fromLane="1" toLane="1" via=":A1_8_0" tl="A1" linkIndex="8" dir="l" state="o"/>
    <connection from="A1-B1" to="B1-B0" fromLane="0" toLane="0" via=":B1_9_0" tl="B1" linkIndex="9" dir="r" state="o"/>
    <connection from="A1-B1" to="B1-C1" fromLane="0" toLane="0" via=":B1_10_0" tl="B1" linkIndex="10" dir="s" state="o"/>
    <connection from="A1-B1" to="B1-B2" fromLane="1" toLane="1" via=":B1_11_0" tl="B1" linkIndex="11" dir="l" state="o"/>
    <connection from="A2-A1" to="A1-W1" fromLane="0" toLane="0" via=":A1_0_0" tl="A1" linkIndex="0" dir="r" state="O"/>
    <connection from="A2-A1" to="A1-A0" fromLane="0" toLane="0" via=":A1_1_0" tl="A1" linkIndex="1" dir="s" state="O"/>
    <connection from="A2-A1" to="A1-B1" fromLane="1" toLane="1" via=":A1_2_0" tl="A1" linkIndex="2" dir="l" state="o"/>
    <connection from="B0-B1" to="B1-C1" fromLane="0" toLane="0" via=":B1_6_0" tl="B1" linkIndex="6" dir="r" state="O"/>
    <connection from="B0-B1" to="B1-B2" fromLane="0" toLane="0" via=":B1_7_0" tl="B1" linkIndex="7" dir="s" state="O"/>
    <connection from="B0-B1" to="B1-A1" fromLane="1" toLane="1" via=":B1_8_0" tl="B1" linkIndex="8" dir="l" state="o"/>
    <connection from="B1-A1" to="A1-A2" fromLane="0" toLane="0" via=":A1_3_0" tl="A1" linkIndex="3" dir="r" state="o"/>
    <connection from="B1-A1" to="A1-W1" fromLane="0" toLane="0" via=":A1_4_0" tl="A1" linkIndex="4" dir="s" state="o"/>
    <connection from="B1-A1" to="A1-A0" fromLane="1" toLane="1" via=":A1_5_0" tl="A1" linkIndex="5" dir="l" state="o"/>
    <connection from="B2-B1" to="B1-A1" fromLane="0" toLane="0" via=":B1_0_0" tl="B1" linkIndex="0" dir="r" state="O"/>
    <connection from="B2-B1" to="B1-B0" fromLane="0" toLane="0" via=":B1_1_0" tl="B1" linkIndex="1" dir="s" state="O"/>
    <connection from="B2-B1" to="B1-C1" fromLane="1" toLane="1" via=":B1_2_0" tl="B1" linkIndex="2" dir="l" state="o"/>
    <connection from="C1-B1" to="B1-B2" fromLane="0" toLane="0" via=":B1_3_0" tl="B1" linkIndex="3" dir="r" state="o"/>
    <connection from="C1-B1" to="B1-A1" fromLane="0" toLane="0" via=":B1_4_0" tl="B1" linkIndex="4" dir="s" state="o"/>
    <connection from="C1-B1" to="B1-B0" fromLane="1" toLane="1" via=":B1_5_0" tl="B1" linkIndex="5" dir="l" state="o"/>
    <connection from="W1-A1" to="A1-A0" fromLane="0" toLane="0" via=":A1_9_0" tl="A1" linkIndex="9" dir="r" state="o"/>
    <connection from="W1-A1" to="A1-B1" fromLane="0" toLane="0" via=":A1_10_0" tl="A1" linkIndex="10" dir="s" state="o"/>
    <connection from="W1-A1" to="A1-A2" fromLane="1" toLane="1" via=":A1_11_0" tl="A1" linkIndex="11" dir="l" state="o"/>

    <connection from=":A1_0" to="A1-W1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A1_1" to="A1-A0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A1_2" to="A1-B1" fromLane="0" toLane="1" via=":A1_12_0" dir="l" state="m"/>
    <connection from=":A1_12" to="A1-B1" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":A1_3" to="A1-A2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A1_4" to="A1-W1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A1_5" to="A1-A0" fromLane="0" toLane="1" via=":A1_13_0" dir="l" state="m"/>
    <connection from=":A1_13" to="A1-A0" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":A1_6" to="A1-B1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A1_7" to="A1-A2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A1_8" to="A1-W1" fromLane="0" toLane="1" via=":A1_14_0" dir="l" state="m"/>
    <connection from=":A1_14" to="A1-W1" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":A1_9" to="A1-A0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A1_10" to="A1-B1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A1_11" to="A1-A2" fromLane="0" toLane="1" via=":A1_15_0" dir="l" state="m"/>
    <connection from=":A1_15" to="A1-A2" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":B1_0" to="B1-A1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B1_1" to="B1-B0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B1_2" to="B1-C1" fromLane="0" toLane="1" via=":B1_12_0" dir="l" state="m"/>
    <connection from=":B1_12" to="B1-C1" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":B1_3" to="B1-B2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B1_4" to="B1-A1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B1_5" to="B1-B0" fromLane="0" toLane="1" via=":B1_13_0" dir="l" state="m"/>
    <connection from=":B1_13" to="B1-B0" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":B1_6" to="B1-C1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B1_7" to="B1-B2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B1_8" to="B1-A1" fromLane="0" toLane="1" via=":B1_14_0" dir="l" state="m"/>
    <connection from=":B1_14" to="B1-A1" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":B1_9" to="B1-B0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B1_10" to="B1-C1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B1_11" to="B1-B2" fromLane="0" toLane="1" via=":B1_15_0" dir="l" state="m"/>
    <connection from=":B1_15" to="B1-B2" fromLane="0" toLane="1" dir="l" state="M"/>

</net>
