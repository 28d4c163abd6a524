<?xml version="1.0" encoding="UTF-8"?>

<net version="1.20" junctionCornerDetail="5" limitTurnSpeed="5.50" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="http://sumo.dlr.de/xsd/net_file.xsd">

    <location netOffset="250.00,250.00" convBoundary="0.00,0.00,1500.00,500.00" origBoundary="-250.00,-250.00,1250.00,250.00" projParameter="!"/>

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
    <edge id=":C1_0" function="internal">
        <lane id=":C1_0_0" index="0" speed="6.51" length="9.03" shape="745.20,260.40 744.85,257.95 743.80,256.20 742.05,255.15 739.60,254.80"/>
    </edge>
    <edge id=":C1_1" function="internal">
        <lane id=":C1_1_0" index="0" speed="13.89" length="20.80" shape="745.20,260.40 745.20,239.60"/>
    </edge>
    <edge id=":C1_2" function="internal">
        <lane id=":C1_2_0" index="0" speed="9.26" length="10.42" shape="748.40,260.40 749.15,255.15 751.40,251.40 752.04,251.02"/>
    </edge>
    <edge id=":C1_12" function="internal">
        <lane id=":C1_12_0" index="0" speed="9.26" length="8.93" shape="752.04,251.02 755.15,249.15 760.40,248.40"/>
    </edge>
    <edge id=":C1_3" function="internal">
        <lane id=":C1_3_0" index="0" speed="6.51" length="9.03" shape="760.40,254.80 757.95,255.15 756.20,256.20 755.15,257.95 754.80,260.40"/>
    </edge>
    <edge id=":C1_4" function="internal">
        <lane id=":C1_4_0" index="0" speed="13.89" length="20.80" shape="760.40,254.80 739.60,254.80"/>
    </edge>
    <edge id=":C1_5" function="internal">
        <lane id=":C1_5_0" index="0" speed="9.26" length="10.42" shape="760.40,251.60 755.15,250.85 751.40,248.60 751.02,247.96"/>
    </edge>
    <edge id=":C1_13" function="internal">
        <lane id=":C1_13_0" index="0" speed="9.26" length="8.93" shape="751.02,247.96 749.15,244.85 748.40,239.60"/>
    </edge>
    <edge id=":C1_6" function="internal">
        <lane id=":C1_6_0" index="0" speed="6.51" length="9.03" shape="754.80,239.60 755.15,242.05 756.20,243.80 757.95,244.85 760.40,245.20"/>
    </edge>
    <edge id=":C1_7" function="internal">
        <lane id=":C1_7_0" index="0" speed="13.89" length="20.80" shape="754.80,239.60 754.80,260.40"/>
    </edge>
    <edge id=":C1_8" function="internal">
        <lane id=":C1_8_0" index="0" speed="9.26" length="10.42" shape="751.60,239.60 750.85,244.85 748.60,248.60 747.96,248.98"/>
    </edge>
    <edge id=":C1_14" function="internal">
        <lane id=":C1_14_0" index="0" speed="9.26" length="8.93" shape="747.96,248.98 744.85,250.85 739.60,251.60"/>
    </edge>
    <edge id=":C1_9" function="internal">
        <lane id=":C1_9_0" index="0" speed="6.51" length="9.03" shape="739.60,245.20 742.05,244.85 743.80,243.80 744.85,242.05 745.20,239.60"/>
    </edge>
    <edge id=":C1_10" function="internal">
        <lane id=":C1_10_0" index="0" speed="13.89" length="20.80" shape="739.60,245.20 760.40,245.20"/>
    </edge>
    <edge id=":C1_11" function="internal">
        <lane id=":C1_11_0" index="0" speed="9.26" length="10.42" shape="739.60,248.40 744.85,249.15 748.60,251.40 748.98,252.04"/>
    </edge>
    <edge id=":C1_15" function="internal">
        <lane id=":C1_15_0" index="0" speed="9.26" length="8.93" shape="748.98,252.04 750.85,255.15 751.60,260.40"/>
    </edge>
    <edge id=":D1_0" function="internal">
        <lane id=":D1_0_0" index="0" speed="6.51" length="9.03" shape="995.20,260.40 994.85,257.95 993.80,256.20 992.05,255.15 989.60,254.80"/>
    </edge>
    <edge id=":D1_1" function="internal">
        <lane id=":D1_1_0" index="0" speed="13.89" length="20.80" shape="995.20,260.40 995.20,239.60"/>
    </edge>
    <edge id=":D1_2" function="internal">
        <lane id=":D1_2_0" index="0" speed="9.26" length="10.42" shape="998.40,260.40 999.15,255.15 1001.40,251.40 1002.04,251.02"/>
    </edge>
    <edge id=":D1_12" function="internal">
        <lane id=":D1_12_0" index="0" speed="9.26" length="8.93" shape="1002.04,251.02 1005.15,249.15 1010.40,248.40"/>
    </edge>
    <edge id=":D1_3" function="internal">
        <lane id=":D1_3_0" index="0" speed="6.51" length="9.03" shape="1010.40,254.80 1007.95,255.15 1006.20,256.20 1005.15,257.95 1004.80,260.40"/>
    </edge>
    <edge id=":D1_4" function="internal">
        <lane id=":D1_4_0" index="0" speed="13.89" length="20.80" shape="1010.40,254.80 989.60,254.80"/>
    </edge>
    <edge id=":D1_5" function="internal">
        <lane id=":D1_5_0" index="0" speed="9.26" length="10.42" shape="1010.40,251.60 1005.15,250.85 1001.40,248.60 1001.02,247.96"/>
    </edge>
    <edge id=":D1_13" function="internal">
        <lane id=":D1_13_0" index="0" speed="9.26" length="8.93" shape="1001.02,247.96 999.15,244.85 998.40,239.60"/>
    </edge>
    <edge id=":D1_6" function="internal">
        <lane id=":D1_6_0" index="0" speed="6.51" length="9.03" shape="1004.80,239.60 1005.15,242.05 1006.20,243.80 1007.95,244.85 1010.40,245.20"/>
    </edge>
    <edge id=":D1_7" function="internal">
        <lane id=":D1_7_0" index="0" speed="13.89" length="20.80" shape="1004.80,239.60 1004.80,260.40"/>
    </edge>
    <edge id=":D1_8" function="internal">
        <lane id=":D1_8_0" index="0" speed="9.26" length="10.42" shape="1001.60,239.60 1000.85,244.85 998.60,248.60 997.96,248.98"/>
    </edge>
    <edge id=":D1_14" function="internal">
        <lane id=":D1_14_0" index="0" speed="9.26" length="8.93" shape="997.96,248.98 994.85,250.85 989.60,251.60"/>
    </edge>
    <edge id=":D1_9" function="internal">
        <lane id=":D1_9_0" index="0" speed="6.51" length="9.03" shape="989.60,245.20 992.05,244.85 993.80,243.80 994.85,242.05 995.20,239.60"/>
    </edge>
    <edge id=":D1_10" function="internal">
        <lane id=":D1_10_0" index="0" speed="13.89" length="20.80" shape="989.60,245.20 1010.40,245.20"/>
    </edge>
    <edge id=":D1_11" function="internal">
        <lane id=":D1_11_0" index="0" speed="9.26" length="10.42" shape="989.60,248.40 994.85,249.15 998.60,251.40 998.98,252.04"/>
    </edge>
    <edge id=":D1_15" function="internal">
        <lane id=":D1_15_0" index="0" speed="9.26" length="8.93" shape="998.98,252.04 1000.85,255.15 1001.60,260.40"/>
    </edge>
    <edge id=":E1_0" function="internal">
        <lane id=":E1_0_0" index="0" speed="6.51" length="9.03" shape="1245.20,260.40 1244.85,257.95 1243.80,256.20 1242.05,255.15 1239.60,254.80"/>
    </edge>
    <edge id=":E1_1" function="internal">
        <lane id=":E1_1_0" index="0" speed="13.89" length="20.80" shape="1245.20,260.40 1245.20,239.60"/>
    </edge>
    <edge id=":E1_2" function="internal">
        <lane id=":E1_2_0" index="0" speed="9.26" length="10.42" shape="1248.40,260.40 1249.15,255.15 1251.40,251.40 1252.04,251.02"/>
    </edge>
    <edge id=":E1_12" function="internal">
        <lane id=":E1_12_0" index="0" speed="9.26" length="8.93" shape="1252.04,251.02 1255.15,249.15 1260.40,248.40"/>
    </edge>
    <edge id=":E1_3" function="internal">
        <lane id=":E1_3_0" index="0" speed="6.51" length="9.03" shape="1260.40,254.80 1257.95,255.15 1256.20,256.20 1255.15,257.95 1254.80,260.40"/>
    </edge>
    <edge id=":E1_4" function="internal">
        <lane id=":E1_4_0" index="0" speed="13.89" length="20.80" shape="1260.40,254.80 1239.60,254.80"/>
    </edge>
    <edge id=":E1_5" function="internal">
        <lane id=":E1_5_0" index="0" speed="9.26" length="10.42" shape="1260.40,251.60 1255.15,250.85 1251.40,248.60 1251.02,247.96"/>
    </edge>
    <edge id=":E1_13" function="internal">
        <lane id=":E1_13_0" index="0" speed="9.26" length="8.93" shape="1251.02,247.96 1249.15,244.85 1248.40,239.60"/>
    </edge>
    <edge id=":E1_6" function="internal">
        <lane id=":E1_6_0" index="0" speed="6.51" length="9.03" shape="1254.80,239.60 1255.15,242.05 1256.20,243.80 1257.95,244.85 1260.40,245.20"/>
    </edge>
    <edge id=":E1_7" function="internal">
        <lane id=":E1_7_0" index="0" speed="13.89" length="20.80" shape="1254.80,239.60 1254.80,260.40"/>
    </edge>
    <edge id=":E1_8" function="internal">
        <lane id=":E1_8_0" index="0" speed="9.26" length="10.42" shape="1251.60,239.60 1250.85,244.85 1248.60,248.60 1247.96,248.98"/>
    </edge>
    <edge id=":E1_14" function="internal">
        <lane id=":E1_14_0" index="0" speed="9.26" length="8.93" shape="1247.96,248.98 1244.85,250.85 1239.60,251.60"/>
    </edge>
    <edge id=":E1_9" function="internal">
        <lane id=":E1_9_0" index="0" speed="6.51" length="9.03" shape="1239.60,245.20 1242.05,244.85 1243.80,243.80 1244.85,242.05 1245.20,239.60"/>
    </edge>
    <edge id=":E1_10" function="internal">
        <lane id=":E1_10_0" index="0" speed="13.89" length="20.80" shape="1239.60,245.20 1260.40,245.20"/>
    </edge>
    <edge id=":E1_11" function="internal">
        <lane id=":E1_11_0" index="0" speed="9.26" length="10.42" shape="1239.60,248.40 1244.85,249.15 1248.60,251.40 1248.98,252.04"/>
    </edge>
    <edge id=":E1_15" function="internal">
        <lane id=":E1_15_0" index="0" speed="9.26" length="8.93" shape="1248.98,252.04 1250.85,255.15 1251.60,260.40"/>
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
        <lane id="B1-C1_0" index="0" speed="13.89" length="229.20" shape="510.40,245.20 739.60,245.20"/>
        <lane id="B1-C1_1" index="1" speed="13.89" length="229.20" shape="510.40,248.40 739.60,248.40"/>
    </edge>
    <edge id="B2-B1" from="B2" to="B1" priority="-1">
        <lane id="B2-B1_0" index="0" speed="13.89" length="239.60" shape="495.20,500.00 495.20,260.40"/>
        <lane id="B2-B1_1" index="1" speed="13.89" length="239.60" shape="498.40,500.00 498.40,260.40"/>
    </edge>
    <edge id="C0-C1" from="C0" to="C1" priority="-1">
        <lane id="C0-C1_0" index="0" speed="13.89" length="239.60" shape="754.80,0.00 754.80,239.60"/>
        <lane id="C0-C1_1" index="1" speed="13.89" length="239.60" shape="751.60,0.00 751.60,239.60"/>
    </edge>
    <edge id="C1-B1" from="C1" to="B1" priority="-1">
        <lane id="C1-B1_0" index="0" speed="13.89" length="229.20" shape="739.60,254.80 510.40,254.80"/>
        <lane id="C1-B1_1" index="1" speed="13.89" length="229.20" shape="739.60,251.60 510.40,251.60"/>
    </edge>
    <edge id="C1-C0" from="C1" to="C0" priority="-1">
        <lane id="C1-C0_0" index="0" speed="13.89" length="239.60" shape="745.20,239.60 745.20,0.00"/>
        <lane id="C1-C0_1" index="1" speed="13.89" length="239.60" shape="748.40,239.60 748.40,0.00"/>
    </edge>
    <edge id="C1-C2" from="C1" to="C2" priority="-1">
        <lane id="C1-C2_0" index="0" speed="13.89" length="239.60" shape="754.80,260.40 754.80,500.00"/>
        <lane id="C1-C2_1" index="1" speed="13.89" length="239.60" shape="751.60,260.40 751.60,500.00"/>
    </edge>
    <edge id="C1-D1" from="C1" to="D1" priority="-1">
        <lane id="C1-D1_0" index="0" speed="13.89" length="229.20" shape="760.40,245.20 989.60,245.20"/>
        <lane id="C1-D1_1" index="1" speed="13.89" length="229.20" shape="760.40,248.40 989.60,248.40"/>
    </edge>
    <edge id="C2-C1" from="C2" to="C1" priority="-1">
        <lane id="C2-C1_0" index="0" speed="13.89" length="239.60" shape="745.20,500.00 745.20,260.40"/>
        <lane id="C2-C1_1" index="1" speed="13.89" length="239.60" shape="748.40,500.00 748.40,260.40"/>
    </edge>
    <edge id="D0-D1" from="D0" to="D1" priority="-1">
        <lane id="D0-D1_0" index="0" speed="13.89" length="239.60" shape="1004.80,0.00 1004.80,239.60"/>
        <lane id="D0-D1_1" index="1" speed="13.89" length="239.60" shape="1001.60,0.00 1001.60,239.60"/>
    </edge>
    <edge id="D1-C1" from="D1" to="C1" priority="-1">
        <lane id="D1-C1_0" index="0" speed="13.89" length="229.20" shape="989.60,254.80 760.40,254.80"/>
        <lane id="D1-C1_1" index="1" speed="13.89" length="229.20" shape="989.60,251.60 760.40,251.60"/>
    </edge>
    <edge id="D1-D0" from="D1" to="D0" priority="-1">
        <lane id="D1-D0_0" index="0" speed="13.89" length="239.60" shape="995.20,239.60 995.20,0.00"/>
        <lane id="D1-D0_1" index="1" speed="13.89" length="239.60" shape="998.40,239.60 998.40,0.00"/>
    </edge>
    <edge id="D1-D2" from="D1" to="D2" priority="-1">
        <lane id="D1-D2_0" index="0" speed="13.89" length="239.60" shape="1004.80,260.40 1004.80,500.00"/>
        <lane id="D1-D2_1" index="1" speed="13.89" length="239.60" shape="1001.60,260.40 1001.60,500.00"/>
    </edge>
    <edge id="D1-E1" from="D1" to="E1" priority="-1">
        <lane id="D1-E1_0" index="0" speed="13.89" length="229.20" shape="1010.40,245.20 1239.60,245.20"/>
        <lane id="D1-E1_1" index="1" speed="13.89" length="229.20" shape="1010.40,248.40 1239.60,248.40"/>
    </edge>
    <edge id="D2-D1" from="D2" to="D1" priority="-1">
        <lane id="D2-D1_0" index="0" speed="13.89" length="239.60" shape="995.20,500.00 995.20,260.40"/>
        <lane id="D2-D1_1" index="1" speed="13.89" length="239.60" shape="998.40,500.00 998.40,260.40"/>
    </edge>
    <edge id="E0-E1" from="E0" to="E1" priority="-1">
        <lane id="E0-E1_0" index="0" speed="13.89" length="239.60" shape="1254.80,0.00 1254.80,239.60"/>
        <lane id="E0-E1_1" index="1" speed="13.89" length="239.60" shape="1251.60,0.00 1251.60,239.60"/>
    </edge>
    <edge id="E1-D1" from="E1" to="D1" priority="-1">
        <lane id="E1-D1_0" index="0" speed="13.89" length="229.20" shape="1239.60,254.80 1010.40,254.80"/>
        <lane id="E1-D1_1" index="1" speed="13.89" length="229.20" shape="1239.60,251.60 1010.40,251.60"/>
    </edge>
    <edge id="E1-E0" from="E1" to="E0" priority="-1">
        <lane id="E1-E0_0" index="0" speed="13.89" length="239.60" shape="1245.20,239.60 1245.20,0.00"/>
        <lane id="E1-E0_1" index="1" speed="13.89" length="239.60" shape="1248.40,239.60 1248.40,0.00"/>
    </edge>
    <edge id="E1-E2" from="E1" to="E2" priority="-1">
        <lane id="E1-E2_0" index="0" speed="13.89" length="239.60" shape="1254.80,260.40 1254.80,500.00"/>
        <lane id="E1-E2_1" index="1" speed="13.89" length="239.60" shape="1251.60,260.40 1251.60,500.00"/>
    </edge>
    <edge id="E1-F1" from="E1" to="F1" priority="-1">
        <lane id="E1-F1_0" index="0" speed="13.89" length="239.60" shape="1260.40,245.20 1500.00,245.20"/>
        <lane id="E1-F1_1" index="1" speed="13.89" length="239.60" shape="1260.40,248.40 1500.00,248.40"/>
    </edge>
    <edge id="E2-E1" from="E2" to="E1" priority="-1">
        <lane id="E2-E1_0" index="0" speed="13.89" length="239.60" shape="1245.20,500.00 1245.20,260.40"/>
        <lane id="E2-E1_1" index="1" speed="13.89" length="239.60" shape="1248.40,500.00 1248.40,260.40"/>
    </edge>
    <edge id="F1-E1" from="F1" to="E1" priority="-1">
        <lane id="F1-E1_0" index="0" speed="13.89" length="239.60" shape="1500.00,254.80 1260.40,254.80"/>
        <lane id="F1-E1_1" index="1" speed="13.89" length="239.60" shape="1500.00,251.60 1260.40,251.60"/>
    </edge>
    <edge id="W1-A1" from="W1" to="A1" priority="-1">
        <lane id="W1-A1_0" index="0" speed="13.89" length="239.60" shape="0.00,245.20 239.60,245.20"/>
        <lane id="W1-A1_1" index="1" speed="13.89" length="239.60" shape="0.00,248.40 239.60,248.40"/>
    </edge>

    <tlLogic id="A1" type="static" programID="0" offset="34">
        <phase duration="12" state="GGgrrrGGgrrr"/>
        <phase duration="3"  state="yyyrrryyyrrr"/>
        <phase duration="1"  state="rrrrrrrrrrrr"/>
        <phase duration="26" state="rrrGGgrrrGGg"/>
        <phase duration="3"  state="rrryyyrrryyy"/>
        <phase duration="1"  state="rrrrrrrrrrrr"/>
    </tlLogic>
    <tlLogic id="B1" type="static" programID="0" offset="5">
        <phase duration="13" state="GGgrrrGGgrrr"/>
        <phase duration="3"  state="yyyrrryyyrrr"/>
        <phase duration="1"  state="rrrrrrrrrrrr"/>
        <phase duration="25" state="rrrGGgrrrGGg"/>
        <phase duration="3"  state="rrryyyrrryyy"/>
        <phase duration="1"  state="rrrrrrrrrrrr"/>
    </tlLogic>
    <tlLogic id="C1" type="static" programID="0" offset="22">
        <phase duration="14" state="GGgrrrGGgrrr"/>
        <phase duration="3"  state="yyyrrryyyrrr"/>
        <phase duration="1"  state="rrrrrrrrrrrr"/>
        <phase duration="24" state="rrrGGgrrrGGg"/>
        <phase duration="3"  state="rrryyyrrryyy"/>
        <phase duration="1"  state="rrrrrrrrrrrr"/>
    </tlLogic>
    <tlLogic id="D1" type="static" programID="0" offset="41">
        <phase duration="13" state="GGgrrrGGgrrr"/>
        <phase duration="3"  state="yyyrrryyyrrr"/>
        <phase duration="1"  state="rrrrrrrrrrrr"/>
        <phase duration="25" state="rrrGGgrrrGGg"/>
        <phase duration="3"  state="rrryyyrrryyy"/>
        <phase duration="1"  state="rrrrrrrrrrrr"/>
    </tlLogic>
    <tlLogic id="E1" type="static" programID="0" offset="14">
        <phase duration="12" state="GGgrrrGGgrrr"/>
        <phase duration="3"  state="yyyrrryyyrrr"/>
        <phase duration="1"  state="rrrrrrrrrrrr"/>
        <phase duration="26" state="rrrGGgrrrGGg"/>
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
    <junction id="C0" type="dead_end" x="750.00" y="0.00" incLanes="C1-C0_0 C1-C0_1" intLanes="" shape="750.00,0.00 743.60,0.00 750.00,0.00"/>
    <junction id="C1" type="traffic_light" x="750.00" y="250.00" incLanes="C2-C1_0 C2-C1_1 D1-C1_0 D1-C1_1 C0-C1_0 C0-C1_1 B1-C1_0 B1-C1_1" intLanes=":C1_0_0 :C1_1_0 :C1_12_0 :C1_3_0 :C1_4_0 :C1_13_0 :C1_6_0 :C1_7_0 :C1_14_0 :C1_9_0 :C1_10_0 :C1_15_0" shape="743.60,260.40 756.40,260.40 756.84,258.18 757.40,257.40 758.18,256.84 759.18,256.51 760.40,256.40 760.40,243.60 758.18,243.16 757.40,242.60 756.84,241.82 756.51,240.82 756.40,239.60 743.60,239.60 743.16,241.82 742.60,242.60 741.82,243.16 740.82,243.49 739.60,243.60 739.60,256.40 741.82,256.84 742.60,257.40 743.16,258.18 743.49,259.18">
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
    <junction id="C2" type="dead_end" x="750.00" y="500.00" incLanes="C1-C2_0 C1-C2_1" intLanes="" shape="750.00,500.00 756.40,500.00 750.00,500.00"/>
    <junction id="D0" type="dead_end" x="1000.00" y="0.00" incLanes="D1-D0_0 D1-D0_1" intLanes="" shape="1000.00,0.00 993.60,0.00 1000.00,0.00"/>
    <junction id="D1" type="traffic_light" x="1000.00" y="250.00" incLanes="D2-D1_0 D2-D1_1 E1-D1_0 E1-D1_1 D0-D1_0 D0-D1_1 C1-D1_0 C1-D1_1" intLanes=":D1_0_0 :D1_1_0 :D1_12_0 :D1_3_0 :D1_4_0 :D1_13_0 :D1_6_0 :D1_7_0 :D1_14_0 :D1_9_0 :D1_10_0 :D1_15_0" shape="993.60,260.40 1006.40,260.40 1006.84,258.18 1007.40,257.40 1008.18,256.84 1009.18,256.51 1010.40,256.40 1010.40,243.60 1008.18,243.16 1007.40,242.60 1006.84,241.82 1006.51,240.82 1006.40,239.60 993.60,239.60 993.16,241.82 992.60,242.60 991.82,243.16 990.82,243.49 989.60,243.60 989.60,256.40 991.82,256.84 992.60,257.40 993.16,258.18 993.49,259.18">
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
    <junction id="D2" type="dead_end" x="1000.00" y="500.00" incLanes="D1-D2_0 D1-D2_1" intLanes="" shape="1000.00,500.00 1006.40,500.00 1000.00,500.00"/>
    <junction id="E0" type="dead_end" x="1250.00" y="0.00" incLanes="E1-E0_0 E1-E0_1" intLanes="" shape="1250.00,0.00 1243.60,0.00 1250.00,0.00"/>
    <junction id="E1" type="traffic_light" x="1250.00" y="250.00" incLanes="E2-E1_0 E2-E1_1 F1-E1_0 F1-E1_1 E0-E1_0 E0-E1_1 D1-E1_0 D1-E1_1" intLanes=":E1_0_0 :E1_1_0 :E1_12_0 :E1_3_0 :E1_4_0 :E1_13_0 :E1_6_0 :E1_7_0 :E1_14_0 :E1_9_0 :E1_10_0 :E1_15_0" shape="1243.60,260.40 1256.40,260.40 1256.84,258.18 1257.40,257.40 1258.18,256.84 1259.18,256.51 1260.40,256.40 1260.40,243.60 1258.18,243.16 1257.40,242.60 1256.84,241.82 1256.51,240.82 1256.40,239.60 1243.60,239.60 1243.16,241.82 1242.60,242.60 1241.82,243.16 1240.82,243.49 1239.60,243.60 1239.60,256.40 1241.82,256.84 1242.60,257.40 1243.16,258.18 1243.49,259.18">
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
    <junction id="E2" type="dead_end" x="1250.00" y="500.00" incLanes="E1-E2_0 E1-E2_1" intLanes="" shape="1250.00,500.00 1256.40,500.00 1250.00,500.00"/>
    <junction id="F1" type="dead_end" x="1500.00" y="250.00" incLanes="E1-F1_0 E1-F1_1" intLanes="" shape="1500.00,250.00 1500.00,243.60 1500.00,250.00"/>
    <junction id="W1" type="dead_end" x="0.00" y="250.00" incLanes="A1-W1_0 A1-W1_1" intLanes="" shape="0.00,250.00 0.00,256.40 0.00,250.00"/>

    <junction id=":A1_12_0" type="internal" x="252.04" y="251.02" incLanes=":A1_2_0 A0-A1_0" intLanes=":A1_4_0 :A1_5_0 :A1_6_0 :A1_7_0 :A1_10_0 :A1_11_0"/>
    <junction id=":A1_13_0" type="internal" x="251.02" y="247.96" incLanes=":A1_5_0 W1-A1_0" intLanes=":A1_1_0 :A1_2_0 :A1_7_0 :A1_8_0 :A1_9_0 :A1_10_0"/>
    <junction id=":A1_14_0" type="internal" x="247.96" y="248.98" incLanes=":A1_8_0 A2-A1_0" intLanes=":A1_0_0 :A1_1_0 :A1_4_0 :A1_5_0 :A1_10_0 :A1_11_0"/>
    <junction id=":A1_15_0" type="internal" x="248.98" y="252.04" incLanes=":A1_11_0 B1-A1_0" intLanes=":A1_1_0 :A1_2_0 :A1_3_0 :A1_4_0 :A1_7_0 :A1_8_0"/>
    <junction id=":B1_12_0" type="internal" x="502.04" y="251.02" incLanes=":B1_2_0 B0-B1_0" intLanes=":B1_4_0 :B1_5_0 :B1_6_0 :B1_7_0 :B1_10_0 :B1_11_0"/>
    <junction id=":B1_13_0" type="internal" x="501.02" y="247.96" incLanes=":B1_5_0 A1-B1_0" intLanes=":B1_1_0 :B1_2_0 :B1_7_0 :B1_8_0 :B1_9_0 :B1_10_0"/>
    <junction id=":B1_14_0" type="internal" x="497.96" y="248.98" incLanes=":B1_8_0 B2-B1_0" intLanes=":B1_0_0 :B1_1_0 :B1_4_0 :B1_5_0 :B1_10_0 :B1_11_0"/>
    <junction id=":B1_15_0" type="internal" x="498.98" y="252.04" incLanes=":B1_11_0 C1-B1_0" intLanes=":B1_1_0 :B1_2_0 :B1_3_0 :B1_4_0 :B1_7_0 :B1_8_0"/>
    <junction id=":C1_12_0" type="internal" x="752.04" y="251.02" incLanes=":C1_2_0 C0-C1_0" intLanes=":C1_4_0 :C1_5_0 :C1_6_0 :C1_7_0 :C1_10_0 :C1_11_0"/>
    <junction id=":C1_13_0" type="internal" x="751.02" y="247.96" incLanes=":C1_5_0 B1-C1_0" intLanes=":C1_1_0 :C1_2_0 :C1_7_0 :C1_8_0 :C1_9_0 :C1_10_0"/>
    <junction id=":C1_14_0" type="internal" x="747.96" y="248.98" incLanes=":C1_8_0 C2-C1_0" intLanes=":C1_0_0 :C1_1_0 :C1_4_0 :C1_5_0 :C1_10_0 :C1_11_0"/>
    <junction id=":C1_15_0" type="internal" x="748.98" y="252.04" incLanes=":C1_11_0 D1-C1_0" intLanes=":C1_1_0 :C1_2_0 :C1_3_0 :C1_4_0 :C1_7_0 :C1_8_0"/>
    <junction id=":D1_12_0" type="internal" x="1002.04" y="251.02" incLanes=":D1_2_0 D0-D1_0" intLanes=":D1_4_0 :D1_5_0 :D1_6_0 :D1_7_0 :D1_10_0 :D1_11_0"/>
    <junction id=":D1_13_0" type="internal" x="1001.02" y="247.96" incLanes=":D1_5_0 C1-D1_0" intLanes=":D1_1_0 :D1_2_0 :D1_7_0 :D1_8_0 :D1_9_0 :D1_10_0"/>
    <junction id=":D1_14_0" type="internal" x="997.96" y="248.98" incLanes=":D1_8_0 D2-D1_0" intLanes=":D1_0_0 :D1_1_0 :D1_4_0 :D1_5_0 :D1_10_0 :D1_11_0"/>
    <junction id=":D1_15_0" type="internal" x="998.98" y="252.04" incLanes=":D1_11_0 E1-D1_0" intLanes=":D1_1_0 :D1_2_0 :D1_3_0 :D1_4_0 :D1_7_0 :D1_8_0"/>
    <junction id=":E1_12_0" type="internal" x="1252.04" y="251.02" incLanes=":E1_2_0 E0-E1_0" intLanes=":E1_4_0 :E1_5_0 :E1_6_0 :E1_7_0 :E1_10_0 :E1_11_0"/>
    <junction id=":E1_13_0" type="internal" x="1251.02" y="247.96" incLanes=":E1_5_0 D1-E1_0" intLanes=":E1_1_0 :E1_2_0 :E1_7_0 :E1_8_0 :E1_9_0 :E1_10_0"/>
    <junction id=":E1_14_0" type="internal" x="1247.96" y="248.98" incLanes=":E1_8_0 E2-E1_0" intLanes=":E1_0_0 :E1_1_0 :E1_4_0 :E1_5_0 :E1_10_0 :E1_11_0"/>
    <junction id=":E1_15_0" type="internal" x="1248.98" y="252.04" incLanes=":E1_11_0 F1-E1_0" intLanes=":E1_1_0 :E1_2_0 :E1_3_0 :E1_4_0 :E1_7_0 :E1_8_0"/>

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
    <connection from="B1-C1" to="C1-C0" fromLane="0" toLane="0" via=":C1_9_0" tl="C1" linkIndex="9" dir="r" state="o"/>
    <connection from="B1-C1" to="C1-D1" fromLane="0" toLane="0" via=":C1_10_0" tl="C1" linkIndex="10" dir="s" state="o"/>
    <connection from="B1-C1" to="C1-C2" fromLane="1" toLane="1" via=":C1_11_0" tl="C1" linkIndex="11" dir="l" state="o"/>
    <connection from="B2-B1" to="B1-A1" fromLane="0" toLane="0" via=":B1_0_0" tl="B1" linkIndex="0" dir="r" state="O"/>
    <connection from="B2-B1" to="B1-B0" fromLane="0" toLane="0" via=":B1_1_0" tl="B1" linkIndex="1" dir="s" state="O"/>
    <connection from="B2-B1" to="B1-C1" fromLane="1" toLane="1" via=":B1_2_0" tl="B1" linkIndex="2" dir="l" state="o"/>
    <connection from="C0-C1" to="C1-D1" fromLane="0" toLane="0" via=":C1_6_0" tl="C1" linkIndex="6" dir="r" state="O"/>
    <connection from="C0-C1" to="C1-C2" fromLane="0" toLane="0" via=":C1_7_0" tl="C1" linkIndex="7" dir="s" state="O"/>
    <connection from="C0-C1" to="C1-B1" fromLane="1" toLane="1" via=":C1_8_0" tl="C1" linkIndex="8" dir="l" state="o"/>
    <connection from="C1-B1" to="B1-B2" fromLane="0" toLane="0" via=":B1_3_0" tl="B1" linkIndex="3" dir="r" state="o"/>
    <connection from="C1-B1" to="B1-A1" fromLane="0" toLane="0" via=":B1_4_0" tl="B1" linkIndex="4" dir="s" state="o"/>
    <connection from="C1-B1" to="B1-B0" fromLane="1" toLane="1" via=":B1_5_0" tl="B1" linkIndex="5" dir="l" state="o"/>
    <connection from="C1-D1" to="D1-D0" fromLane="0" toLane="0" via=":D1_9_0" tl="D1" linkIndex="9" dir="r" state="o"/>
    <connection from="C1-D1" to="D1-E1" fromLane="0" toLane="0" via=":D1_10_0" tl="D1" linkIndex="10" dir="s" state="o"/>
    <connection from="C1-D1" to="D1-D2" fromLane="1" toLane="1" via=":D1_11_0" tl="D1" linkIndex="11" dir="l" state="o"/>
    <connection from="C2-C1" to="C1-B1" fromLane="0" toLane="0" via=":C1_0_0" tl="C1" linkIndex="0" dir="r" state="O"/>
    <connection from="C2-C1" to="C1-C0" fromLane="0" toLane="0" via=":C1_1_0" tl="C1" linkIndex="1" dir="s" state="O"/>
    <connection from="C2-C1" to="C1-D1" fromLane="1" toLane="1" via=":C1_2_0" tl="C1" linkIndex="2" dir="l" state="o"/>
    <connection from="D0-D1" to="D1-E1" fromLane="0" toLane="0" via=":D1_6_0" tl="D1" linkIndex="6" dir="r" state="O"/>
    <connection from="D0-D1" to="D1-D2" fromLane="0" toLane="0" via=":D1_7_0" tl="D1" linkIndex="7" dir="s" state="O"/>
    <connection from="D0-D1" to="D1-C1" fromLane="1" toLane="1" via=":D1_8_0" tl="D1" linkIndex="8" dir="l" state="o"/>
    <connection from="D1-C1" to="C1-C2" fromLane="0" toLane="0" via=":C1_3_0" tl="C1" linkIndex="3" dir="r" state="o"/>
    <connection from="D1-C1" to="C1-B1" fromLane="0" toLane="0" via=":C1_4_0" tl="C1" linkIndex="4" dir="s" state="o"/>
    <connection from="D1-C1" to="C1-C0" fromLane="1" toLane="1" via=":C1_5_0" tl="C1" linkIndex="5" dir="l" state="o"/>
    <connection from="D1-E1" to="E1-E0" fromLane="0" toLane="0" via=":E1_9_0" tl="E1" linkIndex="9" dir="r" state="o"/>
    <connection from="D1-E1" to="E1-F1" fromLane="0" toLane="0" via=":E1_10_0" tl="E1" linkIndex="10" dir="s" state="o"/>
    <connection from="D1-E1" to="E1-E2" fromLane="1" toLane="1" via=":E1_11_0" tl="E1" linkIndex="11" dir="l" state="o"/>
    <connection from="D2-D1" to="D1-C1" fromLane="0" toLane="0" via=":D1_0_0" tl="D1" linkIndex="0" dir="r" state="O"/>
    <connection from="D2-D1" to="D1-D0" fromLane="0" toLane="0" via=":D1_1_0" tl="D1" linkIndex="1" dir="s" state="O"/>
    <connection from="D2-D1" to="D1-E1" fromLane="1" toLane="1" via=":D1_2_0" tl="D1" linkIndex="2" dir="l" state="o"/>
    <connection from="E0-E1" to="E1-F1" fromLane="0" toLane="0" via=":E1_6_0" tl="E1" linkIndex="6" dir="r" state="O"/>
    <connection from="E0-E1" to="E1-E2" fromLane="0" toLane="0" via=":E1_7_0" tl="E1" linkIndex="7" dir="s" state="O"/>
    <connection from="E0-E1" to="E1-D1" fromLane="1" toLane="1" via=":E1_8_0" tl="E1" linkIndex="8" dir="l" state="o"/>
    <connection from="E1-D1" to="D1-D2" fromLane="0" toLane="0" via=":D1_3_0" tl="D1" linkIndex="3" dir="r" state="o"/>
    <connection from="E1-D1" to="D1-C1" fromLane="0" toLane="0" via=":D1_4_0" tl="D1" linkIndex="4" dir="s" state="o"/>
    <connection from="E1-D1" to="D1-D0" fromLane="1" toLane="1" via=":D1_5_0" tl="D1" linkIndex="5" dir="l" state="o"/>
    <connection from="E2-E1" to="E1-D1" fromLane="0" toLane="0" via=":E1_0_0" tl="E1" linkIndex="0" dir="r" state="O"/>
    <connection from="E2-E1" to="E1-E0" fromLane="0" toLane="0" via=":E1_1_0" tl="E1" linkIndex="1" dir="s" state="O"/>
    <connection from="E2-E1" to="E1-F1" fromLane="1" toLane="1" via=":E1_2_0" tl="E1" linkIndex="2" dir="l" state="o"/>
    <connection from="F1-E1" to="E1-E2" fromLane="0" toLane="0" via=":E1_3_0" tl="E1" linkIndex="3" dir="r" state="o"/>
    <connection from="F1-E1" to="E1-D1" fromLane="0" toLane="0" via=":E1_4_0" tl="E1" linkIndex="4" dir="s" state="o"/>
    <connection from="F1-E1" to="E1-E0" fromLane="1" toLane="1" via=":E1_5_0" tl="E1" linkIndex="5" dir="l" state="o"/>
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
    <connection from=":C1_0" to="C1-B1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C1_1" to="C1-C0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C1_2" to="C1-D1" fromLane="0" toLane="1" via=":C1_12_0" dir="l" state="m"/>
    <connection from=":C1_12" to="C1-D1" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":C1_3" to="C1-C2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C1_4" to="C1-B1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C1_5" to="C1-C0" fromLane="0" toLane="1" via=":C1_13_0" dir="l" state="m"/>
    <connection from=":C1_13" to="C1-C0" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":C1_6" to="C1-D1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C1_7" to="C1-C2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C1_8" to="C1-B1" fromLane="0" toLane="1" via=":C1_14_0" dir="l" state="m"/>
    <connection from=":C1_14" to="C1-B1" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":C1_9" to="C1-C0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C1_10" to="C1-D1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C1_11" to="C1-C2" fromLane="0" toLane="1" via=":C1_15_0" dir="l" state="m"/>
    <connection from=":C1_15" to="C1-C2" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":D1_0" to="D1-C1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D1_1" to="D1-D0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D1_2" to="D1-E1" fromLane="0" toLane="1" via=":D1_12_0" dir="l" state="m"/>
    <connection from=":D1_12" to="D1-E1" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":D1_3" to="D1-D2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D1_4" to="D1-C1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D1_5" to="D1-D0" fromLane="0" toLane="1" via=":D1_13_0" dir="l" state="m"/>
    <connection from=":D1_13" to="D1-D0" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":D1_6" to="D1-E1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D1_7" to="D1-D2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D1_8" to="D1-C1" fromLane="0" toLane="1" via=":D1_14_0" dir="l" state="m"/>
    <connection from=":D1_14" to="D1-C1" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":D1_9" to="D1-D0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D1_10" to="D1-E1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D1_11" to="D1-D2" fromLane="0" toLane="1" via=":D1_15_0" dir="l" state="m"/>
    <connection from=":D1_15" to="D1-D2" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":E1_0" to="E1-D1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":E1_1" to="E1-E0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":E1_2" to="E1-F1" fromLane="0" toLane="1" via=":E1_12_0" dir="l" state="m"/>
    <connection from=":E1_12" to="E1-F1" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":E1_3" to="E1-E2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":E1_4" to="E1-D1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":E1_5" to="E1-E0" fromLane="0" toLane="1" via=":E1_13_0" dir="l" state="m"/>
    <connection from=":E1_13" to="E1-E0" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":E1_6" to="E1-F1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":E1_7" to="E1-E2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":E1_8" to="E1-D1" fromLane="0" toLane="1" via=":E1_14_0" dir="l" state="m"/>
    <connection from=":E1_14" to="E1-D1" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":E1_9" to="E1-E0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":E1_10" to="E1-F1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":E1_11" to="E1-E2" fromLane="0" toLane="1" via=":E1_15_0" dir="l" state="m"/>
    <connection from=":E1_15" to="E1-E2" fromLane="0" toLane="1" dir="l" state="M"/>

</net>
