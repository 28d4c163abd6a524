<?xml version="1.0" encoding="UTF-8"?>

<net version="1.20" junctionCornerDetail="5" limitTurnSpeed="5.50" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="http://sumo.dlr.de/xsd/net_file.xsd">

    <location netOffset="250.00,250.00" convBoundary="0.00,0.00,1250.00,1250.00" origBoundary="-250.00,-250.00,1000.00,1000.00" projParameter="!"/>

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
    <edge id=":A2_0" function="internal">
        <lane id=":A2_0_0" index="0" speed="6.51" length="9.03" shape="245.20,510.40 244.85,507.95 243.80,506.20 242.05,505.15 239.60,504.80"/>
    </edge>
    <edge id=":A2_1" function="internal">
        <lane id=":A2_1_0" index="0" speed="13.89" length="20.80" shape="245.20,510.40 245.20,489.60"/>
    </edge>
    <edge id=":A2_2" function="internal">
        <lane id=":A2_2_0" index="0" speed="9.26" length="10.42" shape="248.40,510.40 249.15,505.15 251.40,501.40 252.04,501.02"/>
    </edge>
    <edge id=":A2_12" function="internal">
        <lane id=":A2_12_0" index="0" speed="9.26" length="8.93" shape="252.04,501.02 255.15,499.15 260.40,498.40"/>
    </edge>
    <edge id=":A2_3" function="internal">
        <lane id=":A2_3_0" index="0" speed="6.51" length="9.03" shape="260.40,504.80 257.95,505.15 256.20,506.20 255.15,507.95 254.80,510.40"/>
    </edge>
    <edge id=":A2_4" function="internal">
        <lane id=":A2_4_0" index="0" speed="13.89" length="20.80" shape="260.40,504.80 239.60,504.80"/>
    </edge>
    <edge id=":A2_5" function="internal">
        <lane id=":A2_5_0" index="0" speed="9.26" length="10.42" shape="260.40,501.60 255.15,500.85 251.40,498.60 251.02,497.96"/>
    </edge>
    <edge id=":A2_13" function="internal">
        <lane id=":A2_13_0" index="0" speed="9.26" length="8.93" shape="251.02,497.96 249.15,494.85 248.40,489.60"/>
    </edge>
    <edge id=":A2_6" function="internal">
        <lane id=":A2_6_0" index="0" speed="6.51" length="9.03" shape="254.80,489.60 255.15,492.05 256.20,493.80 257.95,494.85 260.40,495.20"/>
    </edge>
    <edge id=":A2_7" function="internal">
        <lane id=":A2_7_0" index="0" speed="13.89" length="20.80" shape="254.80,489.60 254.80,510.40"/>
    </edge>
    <edge id=":A2_8" function="internal">
        <lane id=":A2_8_0" index="0" speed="9.26" length="10.42" shape="251.60,489.60 250.85,494.85 248.60,498.60 247.96,498.98"/>
    </edge>
    <edge id=":A2_14" function="internal">
        <lane id=":A2_14_0" index="0" speed="9.26" length="8.93" shape="247.96,498.98 244.85,500.85 239.60,501.60"/>
    </edge>
    <edge id=":A2_9" function="internal">
        <lane id=":A2_9_0" index="0" speed="6.51" length="9.03" shape="239.60,495.20 242.05,494.85 243.80,493.80 244.85,492.05 245.20,489.60"/>
    </edge>
    <edge id=":A2_10" function="internal">
        <lane id=":A2_10_0" index="0" speed="13.89" length="20.80" shape="239.60,495.20 260.40,495.20"/>
    </edge>
    <edge id=":A2_11" function="internal">
        <lane id=":A2_11_0" index="0" speed="9.26" length="10.42" shape="239.60,498.40 244.85,499.15 248.60,501.40 248.98,502.04"/>
    </edge>
    <edge id=":A2_15" function="internal">
        <lane id=":A2_15_0" index="0" speed="9.26" length="8.93" shape="248.98,502.04 250.85,505.15 251.60,510.40"/>
    </edge>
    <edge id=":A3_0" function="internal">
        <lane id=":A3_0_0" index="0" speed="6.51" length="9.03" shape="245.20,760.40 244.85,757.95 243.80,756.20 242.05,755.15 239.60,754.80"/>
    </edge>
    <edge id=":A3_1" function="internal">
        <lane id=":A3_1_0" index="0" speed="13.89" length="20.80" shape="245.20,760.40 245.20,739.60"/>
    </edge>
    <edge id=":A3_2" function="internal">
        <lane id=":A3_2_0" index="0" speed="9.26" length="10.42" shape="248.40,760.40 249.15,755.15 251.40,751.40 252.04,751.02"/>
    </edge>
    <edge id=":A3_12" function="internal">
        <lane id=":A3_12_0" index="0" speed="9.26" length="8.93" shape="252.04,751.02 255.15,749.15 260.40,748.40"/>
    </edge>
    <edge id=":A3_3" function="internal">
        <lane id=":A3_3_0" index="0" speed="6.51" length="9.03" shape="260.40,754.80 257.95,755.15 256.20,756.20 255.15,757.95 254.80,760.40"/>
    </edge>
    <edge id=":A3_4" function="internal">
        <lane id=":A3_4_0" index="0" speed="13.89" length="20.80" shape="260.40,754.80 239.60,754.80"/>
    </edge>
    <edge id=":A3_5" function="internal">
        <lane id=":A3_5_0" index="0" speed="9.26" length="10.42" shape="260.40,751.60 255.15,750.85 251.40,748.60 251.02,747.96"/>
    </edge>
    <edge id=":A3_13" function="internal">
        <lane id=":A3_13_0" index="0" speed="9.26" length="8.93" shape="251.02,747.96 249.15,744.85 248.40,739.60"/>
    </edge>
    <edge id=":A3_6" function="internal">
        <lane id=":A3_6_0" index="0" speed="6.51" length="9.03" shape="254.80,739.60 255.15,742.05 256.20,743.80 257.95,744.85 260.40,745.20"/>
    </edge>
    <edge id=":A3_7" function="internal">
        <lane id=":A3_7_0" index="0" speed="13.89" length="20.80" shape="254.80,739.60 254.80,760.40"/>
    </edge>
    <edge id=":A3_8" function="internal">
        <lane id=":A3_8_0" index="0" speed="9.26" length="10.42" shape="251.60,739.60 250.85,744.85 248.60,748.60 247.96,748.98"/>
    </edge>
    <edge id=":A3_14" function="internal">
        <lane id=":A3_14_0" index="0" speed="9.26" length="8.93" shape="247.96,748.98 244.85,750.85 239.60,751.60"/>
    </edge>
    <edge id=":A3_9" function="internal">
        <lane id=":A3_9_0" index="0" speed="6.51" length="9.03" shape="239.60,745.20 242.05,744.85 243.80,743.80 244.85,742.05 245.20,739.60"/>
    </edge>
    <edge id=":A3_10" function="internal">
        <lane id=":A3_10_0" index="0" speed="13.89" length="20.80" shape="239.60,745.20 260.40,745.20"/>
    </edge>
    <edge id=":A3_11" function="internal">
        <lane id=":A3_11_0" index="0" speed="9.26" length="10.42" shape="239.60,748.40 244.85,749.15 248.60,751.40 248.98,752.04"/>
    </edge>
    <edge id=":A3_15" function="internal">
        <lane id=":A3_15_0" index="0" speed="9.26" length="8.93" shape="248.98,752.04 250.85,755.15 251.60,760.40"/>
    </edge>
    <edge id=":A4_0" function="internal">
        <lane id=":A4_0_0" index="0" speed="6.51" length="9.03" shape="245.20,1010.40 244.85,1007.95 243.80,1006.20 242.05,1005.15 239.60,1004.80"/>
    </edge>
    <edge id=":A4_1" function="internal">
        <lane id=":A4_1_0" index="0" speed="13.89" length="20.80" shape="245.20,1010.40 245.20,989.60"/>
    </edge>
    <edge id=":A4_2" function="internal">
        <lane id=":A4_2_0" index="0" speed="9.26" length="10.42" shape="248.40,1010.40 249.15,1005.15 251.40,1001.40 252.04,1001.02"/>
    </edge>
    <edge id=":A4_12" function="internal">
        <lane id=":A4_12_0" index="0" speed="9.26" length="8.93" shape="252.04,1001.02 255.15,999.15 260.40,998.40"/>
    </edge>
    <edge id=":A4_3" function="internal">
        <lane id=":A4_3_0" index="0" speed="6.51" length="9.03" shape="260.40,1004.80 257.95,1005.15 256.20,1006.20 255.15,1007.95 254.80,1010.40"/>
    </edge>
    <edge id=":A4_4" function="internal">
        <lane id=":A4_4_0" index="0" speed="13.89" length="20.80" shape="260.40,1004.80 239.60,1004.80"/>
    </edge>
    <edge id=":A4_5" function="internal">
        <lane id=":A4_5_0" index="0" speed="9.26" length="10.42" shape="260.40,1001.60 255.15,1000.85 251.40,998.60 251.02,997.96"/>
    </edge>
    <edge id=":A4_13" function="internal">
        <lane id=":A4_13_0" index="0" speed="9.26" length="8.93" shape="251.02,997.96 249.15,994.85 248.40,989.60"/>
    </edge>
    <edge id=":A4_6" function="internal">
        <lane id=":A4_6_0" index="0" speed="6.51" length="9.03" shape="254.80,989.60 255.15,992.05 256.20,993.80 257.95,994.85 260.40,995.20"/>
    </edge>
    <edge id=":A4_7" function="internal">
        <lane id=":A4_7_0" index="0" speed="13.89" length="20.80" shape="254.80,989.60 254.80,1010.40"/>
    </edge>
    <edge id=":A4_8" function="internal">
        <lane id=":A4_8_0" index="0" speed="9.26" length="10.42" shape="251.60,989.60 250.85,994.85 248.60,998.60 247.96,998.98"/>
    </edge>
    <edge id=":A4_14" function="internal">
        <lane id=":A4_14_0" index="0" speed="9.26" length="8.93" shape="247.96,998.98 244.85,1000.85 239.60,1001.60"/>
    </edge>
    <edge id=":A4_9" function="internal">
        <lane id=":A4_9_0" index="0" speed="6.51" length="9.03" shape="239.60,995.20 242.05,994.85 243.80,993.80 244.85,992.05 245.20,989.60"/>
    </edge>
    <edge id=":A4_10" function="internal">
        <lane id=":A4_10_0" index="0" speed="13.89" length="20.80" shape="239.60,995.20 260.40,995.20"/>
    </edge>
    <edge id=":A4_11" function="internal">
        <lane id=":A4_11_0" index="0" speed="9.26" length="10.42" shape="239.60,998.40 244.85,999.15 248.60,1001.40 248.98,1002.04"/>
    </edge>
    <edge id=":A4_15" function="internal">
        <lane id=":A4_15_0" index="0" speed="9.26" length="8.93" shape="248.98,1002.04 250.85,1005.15 251.60,1010.40"/>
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
    <edge id=":B2_0" function="internal">
        <lane id=":B2_0_0" index="0" speed="6.51" length="9.03" shape="495.20,510.40 494.85,507.95 493.80,506.20 492.05,505.15 489.60,504.80"/>
    </edge>
    <edge id=":B2_1" function="internal">
        <lane id=":B2_1_0" index="0" speed="13.89" length="20.80" shape="495.20,510.40 495.20,489.60"/>
    </edge>
    <edge id=":B2_2" function="internal">
        <lane id=":B2_2_0" index="0" speed="9.26" length="10.42" shape="498.40,510.40 499.15,505.15 501.40,501.40 502.04,501.02"/>
    </edge>
    <edge id=":B2_12" function="internal">
        <lane id=":B2_12_0" index="0" speed="9.26" length="8.93" shape="502.04,501.02 505.15,499.15 510.40,498.40"/>
    </edge>
    <edge id=":B2_3" function="internal">
        <lane id=":B2_3_0" index="0" speed="6.51" length="9.03" shape="510.40,504.80 507.95,505.15 506.20,506.20 505.15,507.95 504.80,510.40"/>
    </edge>
    <edge id=":B2_4" function="internal">
        <lane id=":B2_4_0" index="0" speed="13.89" length="20.80" shape="510.40,504.80 489.60,504.80"/>
    </edge>
    <edge id=":B2_5" function="internal">
        <lane id=":B2_5_0" index="0" speed="9.26" length="10.42" shape="510.40,501.60 505.15,500.85 501.40,498.60 501.02,497.96"/>
    </edge>
    <edge id=":B2_13" function="internal">
        <lane id=":B2_13_0" index="0" speed="9.26" length="8.93" shape="501.02,497.96 499.15,494.85 498.40,489.60"/>
    </edge>
    <edge id=":B2_6" function="internal">
        <lane id=":B2_6_0" index="0" speed="6.51" length="9.03" shape="504.80,489.60 505.15,492.05 506.20,493.80 507.95,494.85 510.40,495.20"/>
    </edge>
    <edge id=":B2_7" function="internal">
        <lane id=":B2_7_0" index="0" speed="13.89" length="20.80" shape="504.80,489.60 504.80,510.40"/>
    </edge>
    <edge id=":B2_8" function="internal">
        <lane id=":B2_8_0" index="0" speed="9.26" length="10.42" shape="501.60,489.60 500.85,494.85 498.60,498.60 497.96,498.98"/>
    </edge>
    <edge id=":B2_14" function="internal">
        <lane id=":B2_14_0" index="0" speed="9.26" length="8.93" shape="497.96,498.98 494.85,500.85 489.60,501.60"/>
    </edge>
    <edge id=":B2_9" function="internal">
        <lane id=":B2_9_0" index="0" speed="6.51" length="9.03" shape="489.60,495.20 492.05,494.85 493.80,493.80 494.85,492.05 495.20,489.60"/>
    </edge>
    <edge id=":B2_10" function="internal">
        <lane id=":B2_10_0" index="0" speed="13.89" length="20.80" shape="489.60,495.20 510.40,495.20"/>
    </edge>
    <edge id=":B2_11" function="internal">
        <lane id=":B2_11_0" index="0" speed="9.26" length="10.42" shape="489.60,498.40 494.85,499.15 498.60,501.40 498.98,502.04"/>
    </edge>
    <edge id=":B2_15" function="internal">
        <lane id=":B2_15_0" index="0" speed="9.26" length="8.93" shape="498.98,502.04 500.85,505.15 501.60,510.40"/>
    </edge>
    <edge id=":B3_0" function="internal">
        <lane id=":B3_0_0" index="0" speed="6.51" length="9.03" shape="495.20,760.40 494.85,757.95 493.80,756.20 492.05,755.15 489.60,754.80"/>
    </edge>
    <edge id=":B3_1" function="internal">
        <lane id=":B3_1_0" index="0" speed="13.89" length="20.80" shape="495.20,760.40 495.20,739.60"/>
    </edge>
    <edge id=":B3_2" function="internal">
        <lane id=":B3_2_0" index="0" speed="9.26" length="10.42" shape="498.40,760.40 499.15,755.15 501.40,751.40 502.04,751.02"/>
    </edge>
    <edge id=":B3_12" function="internal">
        <lane id=":B3_12_0" index="0" speed="9.26" length="8.93" shape="502.04,751.02 505.15,749.15 510.40,748.40"/>
    </edge>
    <edge id=":B3_3" function="internal">
        <lane id=":B3_3_0" index="0" speed="6.51" length="9.03" shape="510.40,754.80 507.95,755.15 506.20,756.20 505.15,757.95 504.80,760.40"/>
    </edge>
    <edge id=":B3_4" function="internal">
        <lane id=":B3_4_0" index="0" speed="13.89" length="20.80" shape="510.40,754.80 489.60,754.80"/>
    </edge>
    <edge id=":B3_5" function="internal">
        <lane id=":B3_5_0" index="0" speed="9.26" length="10.42" shape="510.40,751.60 505.15,750.85 501.40,748.60 501.02,747.96"/>
    </edge>
    <edge id=":B3_13" function="internal">
        <lane id=":B3_13_0" index="0" speed="9.26" length="8.93" shape="501.02,747.96 499.15,744.85 498.40,739.60"/>
    </edge>
    <edge id=":B3_6" function="internal">
        <lane id=":B3_6_0" index="0" speed="6.51" length="9.03" shape="504.80,739.60 505.15,742.05 506.20,743.80 507.95,744.85 510.40,745.20"/>
    </edge>
    <edge id=":B3_7" function="internal">
        <lane id=":B3_7_0" index="0" speed="13.89" length="20.80" shape="504.80,739.60 504.80,760.40"/>
    </edge>
    <edge id=":B3_8" function="internal">
        <lane id=":B3_8_0" index="0" speed="9.26" length="10.42" shape="501.60,739.60 500.85,744.85 498.60,748.60 497.96,748.98"/>
    </edge>
    <edge id=":B3_14" function="internal">
        <lane id=":B3_14_0" index="0" speed="9.26" length="8.93" shape="497.96,748.98 494.85,750.85 489.60,751.60"/>
    </edge>
    <edge id=":B3_9" function="internal">
        <lane id=":B3_9_0" index="0" speed="6.51" length="9.03" shape="489.60,745.20 492.05,744.85 493.80,743.80 494.85,742.05 495.20,739.60"/>
    </edge>
    <edge id=":B3_10" function="internal">
        <lane id=":B3_10_0" index="0" speed="13.89" length="20.80" shape="489.60,745.20 510.40,745.20"/>
    </edge>
    <edge id=":B3_11" function="internal">
        <lane id=":B3_11_0" index="0" speed="9.26" length="10.42" shape="489.60,748.40 494.85,749.15 498.60,751.40 498.98,752.04"/>
    </edge>
    <edge id=":B3_15" function="internal">
        <lane id=":B3_15_0" index="0" speed="9.26" length="8.93" shape="498.98,752.04 500.85,755.15 501.60,760.40"/>
    </edge>
    <edge id=":B4_0" function="internal">
        <lane id=":B4_0_0" index="0" speed="6.51" length="9.03" shape="495.20,1010.40 494.85,1007.95 493.80,1006.20 492.05,1005.15 489.60,1004.80"/>
    </edge>
    <edge id=":B4_1" function="internal">
        <lane id=":B4_1_0" index="0" speed="13.89" length="20.80" shape="495.20,1010.40 495.20,989.60"/>
    </edge>
    <edge id=":B4_2" function="internal">
        <lane id=":B4_2_0" index="0" speed="9.26" length="10.42" shape="498.40,1010.40 499.15,1005.15 501.40,1001.40 502.04,1001.02"/>
    </edge>
    <edge id=":B4_12" function="internal">
        <lane id=":B4_12_0" index="0" speed="9.26" length="8.93" shape="502.04,1001.02 505.15,999.15 510.40,998.40"/>
    </edge>
    <edge id=":B4_3" function="internal">
        <lane id=":B4_3_0" index="0" speed="6.51" length="9.03" shape="510.40,1004.80 507.95,1005.15 506.20,1006.20 505.15,1007.95 504.80,1010.40"/>
    </edge>
    <edge id=":B4_4" function="internal">
        <lane id=":B4_4_0" index="0" speed="13.89" length="20.80" shape="510.40,1004.80 489.60,1004.80"/>
    </edge>
    <edge id=":B4_5" function="internal">
        <lane id=":B4_5_0" index="0" speed="9.26" length="10.42" shape="510.40,1001.60 505.15,1000.85 501.40,998.60 501.02,997.96"/>
    </edge>
    <edge id=":B4_13" function="internal">
        <lane id=":B4_13_0" index="0" speed="9.26" length="8.93" shape="501.02,997.96 499.15,994.85 498.40,989.60"/>
    </edge>
    <edge id=":B4_6" function="internal">
        <lane id=":B4_6_0" index="0" speed="6.51" length="9.03" shape="504.80,989.60 505.15,992.05 506.20,993.80 507.95,994.85 510.40,995.20"/>
    </edge>
    <edge id=":B4_7" function="internal">
        <lane id=":B4_7_0" index="0" speed="13.89" length="20.80" shape="504.80,989.60 504.80,1010.40"/>
    </edge>
    <edge id=":B4_8" function="internal">
        <lane id=":B4_8_0" index="0" speed="9.26" length="10.42" shape="501.60,989.60 500.85,994.85 498.60,998.60 497.96,998.98"/>
    </edge>
    <edge id=":B4_14" function="internal">
        <lane id=":B4_14_0" index="0" speed="9.26" length="8.93" shape="497.96,998.98 494.85,1000.85 489.60,1001.60"/>
    </edge>
    <edge id=":B4_9" function="internal">
        <lane id=":B4_9_0" index="0" speed="6.51" length="9.03" shape="489.60,995.20 492.05,994.85 493.80,993.80 494.85,992.05 495.20,989.60"/>
    </edge>
    <edge id=":B4_10" function="internal">
        <lane id=":B4_10_0" index="0" speed="13.89" length="20.80" shape="489.60,995.20 510.40,995.20"/>
    </edge>
    <edge id=":B4_11" function="internal">
        <lane id=":B4_11_0" index="0" speed="9.26" length="10.42" shape="489.60,998.40 494.85,999.15 498.60,1001.40 498.98,1002.04"/>
    </edge>
    <edge id=":B4_15" function="internal">
        <lane id=":B4_15_0" index="0" speed="9.26" length="8.93" shape="498.98,1002.04 500.85,1005.15 501.60,1010.40"/>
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
    <edge id=":C2_0" function="internal">
        <lane id=":C2_0_0" index="0" speed="6.51" length="9.03" shape="745.20,510.40 744.85,507.95 743.80,506.20 742.05,505.15 739.60,504.80"/>
    </edge>
    <edge id=":C2_1" function="internal">
        <lane id=":C2_1_0" index="0" speed="13.89" length="20.80" shape="745.20,510.40 745.20,489.60"/>
    </edge>
    <edge id=":C2_2" function="internal">
        <lane id=":C2_2_0" index="0" speed="9.26" length="10.42" shape="748.40,510.40 749.15,505.15 751.40,501.40 752.04,501.02"/>
    </edge>
    <edge id=":C2_12" function="internal">
        <lane id=":C2_12_0" index="0" speed="9.26" length="8.93" shape="752.04,501.02 755.15,499.15 760.40,498.40"/>
    </edge>
    <edge id=":C2_3" function="internal">
        <lane id=":C2_3_0" index="0" speed="6.51" length="9.03" shape="760.40,504.80 757.95,505.15 756.20,506.20 755.15,507.95 754.80,510.40"/>
    </edge>
    <edge id=":C2_4" function="internal">
        <lane id=":C2_4_0" index="0" speed="13.89" length="20.80" shape="760.40,504.80 739.60,504.80"/>
    </edge>
    <edge id=":C2_5" function="internal">
        <lane id=":C2_5_0" index="0" speed="9.26" length="10.42" shape="760.40,501.60 755.15,500.85 751.40,498.60 751.02,497.96"/>
    </edge>
    <edge id=":C2_13" function="internal">
        <lane id=":C2_13_0" index="0" speed="9.26" length="8.93" shape="751.02,497.96 749.15,494.85 748.40,489.60"/>
    </edge>
    <edge id=":C2_6" function="internal">
        <lane id=":C2_6_0" index="0" speed="6.51" length="9.03" shape="754.80,489.60 755.15,492.05 756.20,493.80 757.95,494.85 760.40,495.20"/>
    </edge>
    <edge id=":C2_7" function="internal">
        <lane id=":C2_7_0" index="0" speed="13.89" length="20.80" shape="754.80,489.60 754.80,510.40"/>
    </edge>
    <edge id=":C2_8" function="internal">
        <lane id=":C2_8_0" index="0" speed="9.26" length="10.42" shape="751.60,489.60 750.85,494.85 748.60,498.60 747.96,498.98"/>
    </edge>
    <edge id=":C2_14" function="internal">
        <lane id=":C2_14_0" index="0" speed="9.26" length="8.93" shape="747.96,498.98 744.85,500.85 739.60,501.60"/>
    </edge>
    <edge id=":C2_9" function="internal">
        <lane id=":C2_9_0" index="0" speed="6.51" length="9.03" shape="739.60,495.20 742.05,494.85 743.80,493.80 744.85,492.05 745.20,489.60"/>
    </edge>
    <edge id=":C2_10" function="internal">
        <lane id=":C2_10_0" index="0" speed="13.89" length="20.80" shape="739.60,495.20 760.40,495.20"/>
    </edge>
    <edge id=":C2_11" function="internal">
        <lane id=":C2_11_0" index="0" speed="9.26" length="10.42" shape="739.60,498.40 744.85,499.15 748.60,501.40 748.98,502.04"/>
    </edge>
    <edge id=":C2_15" function="internal">
        <lane id=":C2_15_0" index="0" speed="9.26" length="8.93" shape="748.98,502.04 750.85,505.15 751.60,510.40"/>
    </edge>
    <edge id=":C3_0" function="internal">
        <lane id=":C3_0_0" index="0" speed="6.51" length="9.03" shape="745.20,760.40 744.85,757.95 743.80,756.20 742.05,755.15 739.60,754.80"/>
    </edge>
    <edge id=":C3_1" function="internal">
        <lane id=":C3_1_0" index="0" speed="13.89" length="20.80" shape="745.20,760.40 745.20,739.60"/>
    </edge>
    <edge id=":C3_2" function="internal">
        <lane id=":C3_2_0" index="0" speed="9.26" length="10.42" shape="748.40,760.40 749.15,755.15 751.40,751.40 752.04,751.02"/>
    </edge>
    <edge id=":C3_12" function="internal">
        <lane id=":C3_12_0" index="0" speed="9.26" length="8.93" shape="752.04,751.02 755.15,749.15 760.40,748.40"/>
    </edge>
    <edge id=":C3_3" function="internal">
        <lane id=":C3_3_0" index="0" speed="6.51" length="9.03" shape="760.40,754.80 757.95,755.15 756.20,756.20 755.15,757.95 754.80,760.40"/>
    </edge>
    <edge id=":C3_4" function="internal">
        <lane id=":C3_4_0" index="0" speed="13.89" length="20.80" shape="760.40,754.80 739.60,754.80"/>
    </edge>
    <edge id=":C3_5" function="internal">
        <lane id=":C3_5_0" index="0" speed="9.26" length="10.42" shape="760.40,751.60 755.15,750.85 751.40,748.60 751.02,747.96"/>
    </edge>
    <edge id=":C3_13" function="internal">
        <lane id=":C3_13_0" index="0" speed="9.26" length="8.93" shape="751.02,747.96 749.15,744.85 748.40,739.60"/>
    </edge>
    <edge id=":C3_6" function="internal">
        <lane id=":C3_6_0" index="0" speed="6.51" length="9.03" shape="754.80,739.60 755.15,742.05 756.20,743.80 757.95,744.85 760.40,745.20"/>
    </edge>
    <edge id=":C3_7" function="internal">
        <lane id=":C3_7_0" index="0" speed="13.89" length="20.80" shape="754.80,739.60 754.80,760.40"/>
    </edge>
    <edge id=":C3_8" function="internal">
        <lane id=":C3_8_0" index="0" speed="9.26" length="10.42" shape="751.60,739.60 750.85,744.85 748.60,748.60 747.96,748.98"/>
    </edge>
    <edge id=":C3_14" function="internal">
        <lane id=":C3_14_0" index="0" speed="9.26" length="8.93" shape="747.96,748.98 744.85,750.85 739.60,751.60"/>
    </edge>
    <edge id=":C3_9" function="internal">
        <lane id=":C3_9_0" index="0" speed="6.51" length="9.03" shape="739.60,745.20 742.05,744.85 743.80,743.80 744.85,742.05 745.20,739.60"/>
    </edge>
    <edge id=":C3_10" function="internal">
        <lane id=":C3_10_0" index="0" speed="13.89" length="20.80" shape="739.60,745.20 760.40,745.20"/>
    </edge>
    <edge id=":C3_11" function="internal">
        <lane id=":C3_11_0" index="0" speed="9.26" length="10.42" shape="739.60,748.40 744.85,749.15 748.60,751.40 748.98,752.04"/>
    </edge>
    <edge id=":C3_15" function="internal">
        <lane id=":C3_15_0" index="0" speed="9.26" length="8.93" shape="748.98,752.04 750.85,755.15 751.60,760.40"/>
    </edge>
    <edge id=":C4_0" function="internal">
        <lane id=":C4_0_0" index="0" speed="6.51" length="9.03" shape="745.20,1010.40 744.85,1007.95 743.80,1006.20 742.05,1005.15 739.60,1004.80"/>
    </edge>
    <edge id=":C4_1" function="internal">
        <lane id=":C4_1_0" index="0" speed="13.89" length="20.80" shape="745.20,1010.40 745.20,989.60"/>
    </edge>
    <edge id=":C4_2" function="internal">
        <lane id=":C4_2_0" index="0" speed="9.26" length="10.42" shape="748.40,1010.40 749.15,1005.15 751.40,1001.40 752.04,1001.02"/>
    </edge>
    <edge id=":C4_12" function="internal">
        <lane id=":C4_12_0" index="0" speed="9.26" length="8.93" shape="752.04,1001.02 755.15,999.15 760.40,998.40"/>
    </edge>
    <edge id=":C4_3" function="internal">
        <lane id=":C4_3_0" index="0" speed="6.51" length="9.03" shape="760.40,1004.80 757.95,1005.15 756.20,1006.20 755.15,1007.95 754.80,1010.40"/>
    </edge>
    <edge id=":C4_4" function="internal">
        <lane id=":C4_4_0" index="0" speed="13.89" length="20.80" shape="760.40,1004.80 739.60,1004.80"/>
    </edge>
    <edge id=":C4_5" function="internal">
        <lane id=":C4_5_0" index="0" speed="9.26" length="10.42" shape="760.40,1001.60 755.15,1000.85 751.40,998.60 751.02,997.96"/>
    </edge>
    <edge id=":C4_13" function="internal">
        <lane id=":C4_13_0" index="0" speed="9.26" length="8.93" shape="751.02,997.96 749.15,994.85 748.40,989.60"/>
    </edge>
    <edge id=":C4_6" function="internal">
        <lane id=":C4_6_0" index="0" speed="6.51" length="9.03" shape="754.80,989.60 755.15,992.05 756.20,993.80 757.95,994.85 760.40,995.20"/>
    </edge>
    <edge id=":C4_7" function="internal">
        <lane id=":C4_7_0" index="0" speed="13.89" length="20.80" shape="754.80,989.60 754.80,1010.40"/>
    </edge>
    <edge id=":C4_8" function="internal">
        <lane id=":C4_8_0" index="0" speed="9.26" length="10.42" shape="751.60,989.60 750.85,994.85 748.60,998.60 747.96,998.98"/>
    </edge>
    <edge id=":C4_14" function="internal">
        <lane id=":C4_14_0" index="0" speed="9.26" length="8.93" shape="747.96,998.98 744.85,1000.85 739.60,1001.60"/>
    </edge>
    <edge id=":C4_9" function="internal">
        <lane id=":C4_9_0" index="0" speed="6.51" length="9.03" shape="739.60,995.20 742.05,994.85 743.80,993.80 744.85,992.05 745.20,989.60"/>
    </edge>
    <edge id=":C4_10" function="internal">
        <lane id=":C4_10_0" index="0" speed="13.89" length="20.80" shape="739.60,995.20 760.40,995.20"/>
    </edge>
    <edge id=":C4_11" function="internal">
        <lane id=":C4_11_0" index="0" speed="9.26" length="10.42" shape="739.60,998.40 744.85,999.15 748.60,1001.40 748.98,1002.04"/>
    </edge>
    <edge id=":C4_15" function="internal">
        <lane id=":C4_15_0" index="0" speed="9.26" length="8.93" shape="748.98,1002.04 750.85,1005.15 751.60,1010.40"/>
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
    <edge id=":D2_0" function="internal">
        <lane id=":D2_0_0" index="0" speed="6.51" length="9.03" shape="995.20,510.40 994.85,507.95 993.80,506.20 992.05,505.15 989.60,504.80"/>
    </edge>
    <edge id=":D2_1" function="internal">
        <lane id=":D2_1_0" index="0" speed="13.89" length="20.80" shape="995.20,510.40 995.20,489.60"/>
    </edge>
    <edge id=":D2_2" function="internal">
        <lane id=":D2_2_0" index="0" speed="9.26" length="10.42" shape="998.40,510.40 999.15,505.15 1001.40,501.40 1002.04,501.02"/>
    </edge>
    <edge id=":D2_12" function="internal">
        <lane id=":D2_12_0" index="0" speed="9.26" length="8.93" shape="1002.04,501.02 1005.15,499.15 1010.40,498.40"/>
    </edge>
    <edge id=":D2_3" function="internal">
        <lane id=":D2_3_0" index="0" speed="6.51" length="9.03" shape="1010.40,504.80 1007.95,505.15 1006.20,506.20 1005.15,507.95 1004.80,510.40"/>
    </edge>
    <edge id=":D2_4" function="internal">
        <lane id=":D2_4_0" index="0" speed="13.89" length="20.80" shape="1010.40,504.80 989.60,504.80"/>
    </edge>
    <edge id=":D2_5" function="internal">
        <lane id=":D2_5_0" index="0" speed="9.26" length="10.42" shape="1010.40,501.60 1005.15,500.85 1001.40,498.60 1001.02,497.96"/>
    </edge>
    <edge id=":D2_13" function="internal">
        <lane id=":D2_13_0" index="0" speed="9.26" length="8.93" shape="1001.02,497.96 999.15,494.85 998.40,489.60"/>
    </edge>
    <edge id=":D2_6" function="internal">
        <lane id=":D2_6_0" index="0" speed="6.51" length="9.03" shape="1004.80,489.60 1005.15,492.05 1006.20,493.80 1007.95,494.85 1010.40,495.20"/>
    </edge>
    <edge id=":D2_7" function="internal">
        <lane id=":D2_7_0" index="0" speed="13.89" length="20.80" shape="1004.80,489.60 1004.80,510.40"/>
    </edge>
    <edge id=":D2_8" function="internal">
        <lane id=":D2_8_0" index="0" speed="9.26" length="10.42" shape="1001.60,489.60 1000.85,494.85 998.60,498.60 997.96,498.98"/>
    </edge>
    <edge id=":D2_14" function="internal">
        <lane id=":D2_14_0" index="0" speed="9.26" length="8.93" shape="997.96,498.98 994.85,500.85 989.60,501.60"/>
    </edge>
    <edge id=":D2_9" function="internal">
        <lane id=":D2_9_0" index="0" speed="6.51" length="9.03" shape="989.60,495.20 992.05,494.85 993.80,493.80 994.85,492.05 995.20,489.60"/>
    </edge>
    <edge id=":D2_10" function="internal">
        <lane id=":D2_10_0" index="0" speed="13.89" length="20.80" shape="989.60,495.20 1010.40,495.20"/>
    </edge>
    <edge id=":D2_11" function="internal">
        <lane id=":D2_11_0" index="0" speed="9.26" length="10.42" shape="989.60,498.40 994.85,499.15 998.60,501.40 998.98,502.04"/>
    </edge>
    <edge id=":D2_15" function="internal">
        <lane id=":D2_15_0" index="0" speed="9.26" length="8.93" shape="998.98,502.04 1000.85,505.15 1001.60,510.40"/>
    </edge>
    <edge id=":D3_0" function="internal">
        <lane id=":D3_0_0" index="0" speed="6.51" length="9.03" shape="995.20,760.40 994.85,757.95 993.80,756.20 992.05,755.15 989.60,754.80"/>
    </edge>
    <edge id=":D3_1" function="internal">
        <lane id=":D3_1_0" index="0" speed="13.89" length="20.80" shape="995.20,760.40 995.20,739.60"/>
    </edge>
    <edge id=":D3_2" function="internal">
        <lane id=":D3_2_0" index="0" speed="9.26" length="10.42" shape="998.40,760.40 999.15,755.15 1001.40,751.40 1002.04,751.02"/>
    </edge>
    <edge id=":D3_12" function="internal">
        <lane id=":D3_12_0" index="0" speed="9.26" length="8.93" shape="1002.04,751.02 1005.15,749.15 1010.40,748.40"/>
    </edge>
    <edge id=":D3_3" function="internal">
        <lane id=":D3_3_0" index="0" speed="6.51" length="9.03" shape="1010.40,754.80 1007.95,755.15 1006.20,756.20 1005.15,757.95 1004.80,760.40"/>
    </edge>
    <edge id=":D3_4" function="internal">
        <lane id=":D3_4_0" index="0" speed="13.89" length="20.80" shape="1010.40,754.80 989.60,754.80"/>
    </edge>
    <edge id=":D3_5" function="internal">
        <lane id=":D3_5_0" index="0" speed="9.26" length="10.42" shape="1010.40,751.60 1005.15,750.85 1001.40,748.60 1001.02,747.96"/>
    </edge>
    <edge id=":D3_13" function="internal">
        <lane id=":D3_13_0" index="0" speed="9.26" length="8.93" shape="1001.02,747.96 999.15,744.85 998.40,739.60"/>
    </edge>
    <edge id=":D3_6" function="internal">
        <lane id=":D3_6_0" index="0" speed="6.51" length="9.03" shape="1004.80,739.60 1005.15,742.05 1006.20,743.80 1007.95,744.85 1010.40,745.20"/>
    </edge>
    <edge id=":D3_7" function="internal">
        <lane id=":D3_7_0" index="0" speed="13.89" length="20.80" shape="1004.80,739.60 1004.80,760.40"/>
    </edge>
    <edge id=":D3_8" function="internal">
        <lane id=":D3_8_0" index="0" speed="9.26" length="10.42" shape="1001.60,739.60 1000.85,744.85 998.60,748.60 997.96,748.98"/>
    </edge>
    <edge id=":D3_14" function="internal">
        <lane id=":D3_14_0" index="0" speed="9.26" length="8.93" shape="997.96,748.98 994.85,750.85 989.60,751.60"/>
    </edge>
    <edge id=":D3_9" function="internal">
        <lane id=":D3_9_0" index="0" speed="6.51" length="9.03" shape="989.60,745.20 992.05,744.85 993.80,743.80 994.85,742.05 995.20,739.60"/>
    </edge>
    <edge id=":D3_10" function="internal">
        <lane id=":D3_10_0" index="0" speed="13.89" length="20.80" shape="989.60,745.20 1010.40,745.20"/>
    </edge>
    <edge id=":D3_11" function="internal">
        <lane id=":D3_11_0" index="0" speed="9.26" length="10.42" shape="989.60,748.40 994.85,749.15 998.60,751.40 998.98,752.04"/>
    </edge>
    <edge id=":D3_15" function="internal">
        <lane id=":D3_15_0" index="0" speed="9.26" length="8.93" shape="998.98,752.04 1000.85,755.15 1001.60,760.40"/>
    </edge>
    <edge id=":D4_0" function="internal">
        <lane id=":D4_0_0" index="0" speed="6.51" length="9.03" shape="995.20,1010.40 994.85,1007.95 993.80,1006.20 992.05,1005.15 989.60,1004.80"/>
    </edge>
    <edge id=":D4_1" function="internal">
        <lane id=":D4_1_0" index="0" speed="13.89" length="20.80" shape="995.20,1010.40 995.20,989.60"/>
    </edge>
    <edge id=":D4_2" function="internal">
        <lane id=":D4_2_0" index="0" speed="9.26" length="10.42" shape="998.40,1010.40 999.15,1005.15 1001.40,1001.40 1002.04,1001.02"/>
    </edge>
    <edge id=":D4_12" function="internal">
        <lane id=":D4_12_0" index="0" speed="9.26" length="8.93" shape="1002.04,1001.02 1005.15,999.15 1010.40,998.40"/>
    </edge>
    <edge id=":D4_3" function="internal">
        <lane id=":D4_3_0" index="0" speed="6.51" length="9.03" shape="1010.40,1004.80 1007.95,1005.15 1006.20,1006.20 1005.15,1007.95 1004.80,1010.40"/>
    </edge>
    <edge id=":D4_4" function="internal">
        <lane id=":D4_4_0" index="0" speed="13.89" length="20.80" shape="1010.40,1004.80 989.60,1004.80"/>
    </edge>
    <edge id=":D4_5" function="internal">
        <lane id=":D4_5_0" index="0" speed="9.26" length="10.42" shape="1010.40,1001.60 1005.15,1000.85 1001.40,998.60 1001.02,997.96"/>
    </edge>
    <edge id=":D4_13" function="internal">
        <lane id=":D4_13_0" index="0" speed="9.26" length="8.93" shape="1001.02,997.96 999.15,994.85 998.40,989.60"/>
    </edge>
    <edge id=":D4_6" function="internal">
        <lane id=":D4_6_0" index="0" speed="6.51" length="9.03" shape="1004.80,989.60 1005.15,992.05 1006.20,993.80 1007.95,994.85 1010.40,995.20"/>
    </edge>
    <edge id=":D4_7" function="internal">
        <lane id=":D4_7_0" index="0" speed="13.89" length="20.80" shape="1004.80,989.60 1004.80,1010.40"/>
    </edge>
    <edge id=":D4_8" function="internal">
        <lane id=":D4_8_0" index="0" speed="9.26" length="10.42" shape="1001.60,989.60 1000.85,994.85 998.60,998.60 997.96,998.98"/>
    </edge>
    <edge id=":D4_14" function="internal">
        <lane id=":D4_14_0" index="0" speed="9.26" length="8.93" shape="997.96,998.98 994.85,1000.85 989.60,1001.60"/>
    </edge>
    <edge id=":D4_9" function="internal">
        <lane id=":D4_9_0" index="0" speed="6.51" length="9.03" shape="989.60,995.20 992.05,994.85 993.80,993.80 994.85,992.05 995.20,989.60"/>
    </edge>
    <edge id=":D4_10" function="internal">
        <lane id=":D4_10_0" index="0" speed="13.89" length="20.80" shape="989.60,995.20 1010.40,995.20"/>
    </edge>
    <edge id=":D4_11" function="internal">
        <lane id=":D4_11_0" index="0" speed="9.26" length="10.42" shape="989.60,998.40 994.85,999.15 998.60,1001.40 998.98,1002.04"/>
    </edge>
    <edge id=":D4_15" function="internal">
        <lane id=":D4_15_0" index="0" speed="9.26" length="8.93" shape="998.98,1002.04 1000.85,1005.15 1001.60,1010.40"/>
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
        <lane id="A1-A2_0" index="0" speed="13.89" length="229.20" shape="254.80,260.40 254.80,489.60"/>
        <lane id="A1-A2_1" index="1" speed="13.89" length="229.20" shape="251.60,260.40 251.60,489.60"/>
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
        <lane id="A2-A1_0" index="0" speed="13.89" length="229.20" shape="245.20,489.60 245.20,260.40"/>
        <lane id="A2-A1_1" index="1" speed="13.89" length="229.20" shape="248.40,489.60 248.40,260.40"/>
    </edge>
    <edge id="A2-A3" from="A2" to="A3" priority="-1">
        <lane id="A2-A3_0" index="0" speed="13.89" length="229.20" shape="254.80,510.40 254.80,739.60"/>
        <lane id="A2-A3_1" index="1" speed="13.89" length="229.20" shape="251.60,510.40 251.60,739.60"/>
    </edge>
    <edge id="A2-B2" from="A2" to="B2" priority="-1">
        <lane id="A2-B2_0" index="0" speed="13.89" length="229.20" shape="260.40,495.20 489.60,495.20"/>
        <lane id="A2-B2_1" index="1" speed="13.89" length="229.20" shape="260.40,498.40 489.60,498.40"/>
    </edge>
    <edge id="A2-W2" from="A2" to="W2" priority="-1">
        <lane id="A2-W2_0" index="0" speed="13.89" length="239.60" shape="239.60,504.80 0.00,504.80"/>
        <lane id="A2-W2_1" index="1" speed="13.89" length="239.60" shape="239.60,501.60 0.00,501.60"/>
    </edge>
    <edge id="A3-A2" from="A3" to="A2" priority="-1">
        <lane id="A3-A2_0" index="0" speed="13.89" length="229.20" shape="245.20,739.60 245.20,510.40"/>
        <lane id="A3-A2_1" index="1" speed="13.89" length="229.20" shape="248.40,739.60 248.40,510.40"/>
    </edge>
    <edge id="A3-A4" from="A3" to="A4" priority="-1">
        <lane id="A3-A4_0" index="0" speed="13.89" length="229.20" shape="254.80,760.40 254.80,989.60"/>
        <lane id="A3-A4_1" index="1" speed="13.89" length="229.20" shape="251.60,760.40 251.60,989.60"/>
    </edge>
    <edge id="A3-B3" from="A3" to="B3" priority="-1">
        <lane id="A3-B3_0" index="0" speed="13.89" length="229.20" shape="260.40,745.20 489.60,745.20"/>
        <lane id="A3-B3_1" index="1" speed="13.89" length="229.20" shape="260.40,748.40 489.60,748.40"/>
    </edge>
    <edge id="A3-W3" from="A3" to="W3" priority="-1">
        <lane id="A3-W3_0" index="0" speed="13.89" length="239.60" shape="239.60,754.80 0.00,754.80"/>
        <lane id="A3-W3_1" index="1" speed="13.89" length="239.60" shape="239.60,751.60 0.00,751.60"/>
    </edge>
    <edge id="A4-A3" from="A4" to="A3" priority="-1">
        <lane id="A4-A3_0" index="0" speed="13.89" length="229.20" shape="245.20,989.60 245.20,760.40"/>
        <lane id="A4-A3_1" index="1" speed="13.89" length="229.20" shape="248.40,989.60 248.40,760.40"/>
    </edge>
    <edge id="A4-A5" from="A4" to="A5" priority="-1">
        <lane id="A4-A5_0" index="0" speed="13.89" length="239.60" shape="254.80,1010.40 254.80,1250.00"/>
        <lane id="A4-A5_1" index="1" speed="13.89" length="239.60" shape="251.60,1010.40 251.60,1250.00"/>
    </edge>
    <edge id="A4-B4" from="A4" to="B4" priority="-1">
        <lane id="A4-B4_0" index="0" speed="13.89" length="229.20" shape="260.40,995.20 489.60,995.20"/>
        <lane id="A4-B4_1" index="1" speed="13.89" length="229.20" shape="260.40,998.40 489.60,998.40"/>
    </edge>
    <edge id="A4-W4" from="A4" to="W4" priority="-1">
        <lane id="A4-W4_0" index="0" speed="13.89" length="239.60" shape="239.60,1004.80 0.00,1004.80"/>
        <lane id="A4-W4_1" index="1" speed="13.89" length="239.60" shape="239.60,1001.60 0.00,1001.60"/>
    </edge>
    <edge id="A5-A4" from="A5" to="A4" priority="-1">
        <lane id="A5-A4_0" index="0" speed="13.89" length="239.60" shape="245.20,1250.00 245.20,1010.40"/>
        <lane id="A5-A4_1" index="1" speed="13.89" length="239.60" shape="248.40,1250.00 248.40,1010.40"/>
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
        <lane id="B1-B2_0" index="0" speed="13.89" length="229.20" shape="504.80,260.40 504.80,489.60"/>
        <lane id="B1-B2_1" index="1" speed="13.89" length="229.20" shape="501.60,260.40 501.60,489.60"/>
    </edge>
    <edge id="B1-C1" from="B1" to="C1" priority="-1">
        <lane id="B1-C1_0" index="0" speed="13.89" length="229.20" shape="510.40,245.20 739.60,245.20"/>
        <lane id="B1-C1_1" index="1" speed="13.89" length="229.20" shape="510.40,248.40 739.60,248.40"/>
    </edge>
    <edge id="B2-A2" from="B2" to="A2" priority="-1">
        <lane id="B2-A2_0" index="0" speed="13.89" length="229.20" shape="489.60,504.80 260.40,504.80"/>
        <lane id="B2-A2_1" index="1" speed="13.89" length="229.20" shape="489.60,501.60 260.40,501.60"/>
    </edge>
    <edge id="B2-B1" from="B2" to="B1" priority="-1">
        <lane id="B2-B1_0" index="0" speed="13.89" length="229.20" shape="495.20,489.60 495.20,260.40"/>
        <lane id="B2-B1_1" index="1" speed="13.89" length="229.20" shape="498.40,489.60 498.40,260.40"/>
    </edge>
    <edge id="B2-B3" from="B2" to="B3" priority="-1">
        <lane id="B2-B3_0" index="0" speed="13.89" length="229.20" shape="504.80,510.40 504.80,739.60"/>
        <lane id="B2-B3_1" index="1" speed="13.89" length="229.20" shape="501.60,510.40 501.60,739.60"/>
    </edge>
    <edge id="B2-C2" from="B2" to="C2" priority="-1">
        <lane id="B2-C2_0" index="0" speed="13.89" length="229.20" shape="510.40,495.20 739.60,495.20"/>
        <lane id="B2-C2_1" index="1" speed="13.89" length="229.20" shape="510.40,498.40 739.60,498.40"/>
    </edge>
    <edge id="B3-A3" from="B3" to="A3" priority="-1">
        <lane id="B3-A3_0" index="0" speed="13.89" length="229.20" shape="489.60,754.80 260.40,754.80"/>
        <lane id="B3-A3_1" index="1" speed="13.89" length="229.20" shape="489.60,751.60 260.40,751.60"/>
    </edge>
    <edge id="B3-B2" from="B3" to="B2" priority="-1">
        <lane id="B3-B2_0" index="0" speed="13.89" length="229.20" shape="495.20,739.60 495.20,510.40"/>
        <lane id="B3-B2_1" index="1" speed="13.89" length="229.20" shape="498.40,739.60 498.40,510.40"/>
    </edge>
    <edge id="B3-B4" from="B3" to="B4" priority="-1">
        <lane id="B3-B4_0" index="0" speed="13.89" length="229.20" shape="504.80,760.40 504.80,989.60"/>
        <lane id="B3-B4_1" index="1" speed="13.89" length="229.20" shape="501.60,760.40 501.60,989.60"/>
    </edge>
    <edge id="B3-C3" from="B3" to="C3" priority="-1">
        <lane id="B3-C3_0" index="0" speed="13.89" length="229.20" shape="510.40,745.20 739.60,745.20"/>
        <lane id="B3-C3_1" index="1" speed="13.89" length="229.20" shape="510.40,748.40 739.60,748.40"/>
    </edge>
    <edge id="B4-A4" from="B4" to="A4" priority="-1">
        <lane id="B4-A4_0" index="0" speed="13.89" length="229.20" shape="489.60,1004.80 260.40,1004.80"/>
        <lane id="B4-A4_1" index="1" speed="13.89" length="229.20" shape="489.60,1001.60 260.40,1001.60"/>
    </edge>
    <edge id="B4-B3" from="B4" to="B3" priority="-1">
        <lane id="B4-B3_0" index="0" speed="13.89" length="229.20" shape="495.20,989.60 495.20,760.40"/>
        <lane id="B4-B3_1" index="1" speed="13.89" length="229.20" shape="498.40,989.60 498.40,760.40"/>
    </edge>
    <edge id="B4-B5" from="B4" to="B5" priority="-1">
        <lane id="B4-B5_0" index="0" speed="13.89" length="239.60" shape="504.80,1010.40 504.80,1250.00"/>
        <lane id="B4-B5_1" index="1" speed="13.89" length="239.60" shape="501.60,1010.40 501.60,1250.00"/>
    </edge>
    <edge id="B4-C4" from="B4" to="C4" priority="-1">
        <lane id="B4-C4_0" index="0" speed="13.89" length="229.20" shape="510.40,995.20 739.60,995.20"/>
        <lane id="B4-C4_1" index="1" speed="13.89" length="229.20" shape="510.40,998.40 739.60,998.40"/>
    </edge>
    <edge id="B5-B4" from="B5" to="B4" priority="-1">
        <lane id="B5-B4_0" index="0" speed="13.89" length="239.60" shape="495.20,1250.00 495.20,1010.40"/>
        <lane id="B5-B4_1" index="1" speed="13.89" length="239.60" shape="498.40,1250.00 498.40,1010.40"/>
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
        <lane id="C1-C2_0" index="0" speed="13.89" length="229.20" shape="754.80,260.40 754.80,489.60"/>
        <lane id="C1-C2_1" index="1" speed="13.89" length="229.20" shape="751.60,260.40 751.60,489.60"/>
    </edge>
    <edge id="C1-D1" from="C1" to="D1" priority="-1">
        <lane id="C1-D1_0" index="0" speed="13.89" length="229.20" shape="760.40,245.20 989.60,245.20"/>
        <lane id="C1-D1_1" index="1" speed="13.89" length="229.20" shape="760.40,248.40 989.60,248.40"/>
    </edge>
    <edge id="C2-B2" from="C2" to="B2" priority="-1">
        <lane id="C2-B2_0" index="0" speed="13.89" length="229.20" shape="739.60,504.80 510.40,504.80"/>
        <lane id="C2-B2_1" index="1" speed="13.89" length="229.20" shape="739.60,501.60 510.40,501.60"/>
    </edge>
    <edge id="C2-C1" from="C2" to="C1" priority="-1">
        <lane id="C2-C1_0" index="0" speed="13.89" length="229.20" shape="745.20,489.60 745.20,260.40"/>
        <lane id="C2-C1_1" index="1" speed="13.89" length="229.20" shape="748.40,489.60 748.40,260.40"/>
    </edge>
    <edge id="C2-C3" from="C2" to="C3" priority="-1">
        <lane id="C2-C3_0" index="0" speed="13.89" length="229.20" shape="754.80,510.40 754.80,739.60"/>
        <lane id="C2-C3_1" index="1" speed="13.89" length="229.20" shape="751.60,510.40 751.60,739.60"/>
    </edge>
    <edge id="C2-D2" from="C2" to="D2" priority="-1">
        <lane id="C2-D2_0" index="0" speed="13.89" length="229.20" shape="760.40,495.20 989.60,495.20"/>
        <lane id="C2-D2_1" index="1" speed="13.89" length="229.20" shape="760.40,498.40 989.60,498.40"/>
    </edge>
    <edge id="C3-B3" from="C3" to="B3" priority="-1">
        <lane id="C3-B3_0" index="0" speed="13.89" length="229.20" shape="739.60,754.80 510.40,754.80"/>
        <lane id="C3-B3_1" index="1" speed="13.89" length="229.20" shape="739.60,751.60 510.40,751.60"/>
    </edge>
    <edge id="C3-C2" from="C3" to="C2" priority="-1">
        <lane id="C3-C2_0" index="0" speed="13.89" length="229.20" shape="745.20,739.60 745.20,510.40"/>
        <lane id="C3-C2_1" index="1" speed="13.89" length="229.20" shape="748.40,739.60 748.40,510.40"/>
    </edge>
    <edge id="C3-C4" from="C3" to="C4" priority="-1">
        <lane id="C3-C4_0" index="0" speed="13.89" length="229.20" shape="754.80,760.40 754.80,989.60"/>
        <lane id="C3-C4_1" index="1" speed="13.89" length="229.20" shape="751.60,760.40 751.60,989.60"/>
    </edge>
    <edge id="C3-D3" from="C3" to="D3" priority="-1">
        <lane id="C3-D3_0" index="0" speed="13.89" length="229.20" shape="760.40,745.20 989.60,745.20"/>
        <lane id="C3-D3_1" index="1" speed="13.89" length="229.20" shape="760.40,748.40 989.60,748.40"/>
    </edge>
    <edge id="C4-B4" from="C4" to="B4" priority="-1">
        <lane id="C4-B4_0" index="0" speed="13.89" length="229.20" shape="739.60,1004.80 510.40,1004.80"/>
        <lane id="C4-B4_1" index="1" speed="13.89" length="229.20" shape="739.60,1001.60 510.40,1001.60"/>
    </edge>
    <edge id="C4-C3" from="C4" to="C3" priority="-1">
        <lane id="C4-C3_0" index="0" speed="13.89" length="229.20" shape="745.20,989.60 745.20,760.40"/>
        <lane id="C4-C3_1" index="1" speed="13.89" length="229.20" shape="748.40,989.60 748.40,760.40"/>
    </edge>
    <edge id="C4-C5" from="C4" to="C5" priority="-1">
        <lane id="C4-C5_0" index="0" speed="13.89" length="239.60" shape="754.80,1010.40 754.80,1250.00"/>
        <lane id="C4-C5_1" index="1" speed="13.89" length="239.60" shape="751.60,1010.40 751.60,1250.00"/>
    </edge>
    <edge id="C4-D4" from="C4" to="D4" priority="-1">
        <lane id="C4-D4_0" index="0" speed="13.89" length="229.20" shape="760.40,995.20 989.60,995.20"/>
        <lane id="C4-D4_1" index="1" speed="13.89" length="229.20" shape="760.40,998.40 989.60,998.40"/>
    </edge>
    <edge id="C5-C4" from="C5" to="C4" priority="-1">
        <lane id="C5-C4_0" index="0" speed="13.89" length="239.60" shape="745.20,1250.00 745.20,1010.40"/>
        <lane id="C5-C4_1" index="1" speed="13.89" length="239.60" shape="748.40,1250.00 748.40,1010.40"/>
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
        <lane id="D1-D2_0" index="0" speed="13.89" length="229.20" shape="1004.80,260.40 1004.80,489.60"/>
        <lane id="D1-D2_1" index="1" speed="13.89" length="229.20" shape="1001.60,260.40 1001.60,489.60"/>
    </edge>
    <edge id="D1-E1" from="D1" to="E1" priority="-1">
        <lane id="D1-E1_0" index="0" speed="13.89" length="239.60" shape="1010.40,245.20 1250.00,245.20"/>
        <lane id="D1-E1_1" index="1" speed="13.89" length="239.60" shape="1010.40,248.40 1250.00,248.40"/>
    </edge>
    <edge id="D2-C2" from="D2" to="C2" priority="-1">
        <lane id="D2-C2_0" index="0" speed="13.89" length="229.20" shape="989.60,504.80 760.40,504.80"/>
        <lane id="D2-C2_1" index="1" speed="13.89" length="229.20" shape="989.60,501.60 760.40,501.60"/>
    </edge>
    <edge id="D2-D1" from="D2" to="D1" priority="-1">
        <lane id="D2-D1_0" index="0" speed="13.89" length="229.20" shape="995.20,489.60 995.20,260.40"/>
        <lane id="D2-D1_1" index="1" speed="13.89" length="229.20" shape="998.40,489.60 998.40,260.40"/>
    </edge>
    <edge id="D2-D3" from="D2" to="D3" priority="-1">
        <lane id="D2-D3_0" index="0" speed="13.89" length="229.20" shape="1004.80,510.40 1004.80,739.60"/>
        <lane id="D2-D3_1" index="1" speed="13.89" length="229.20" shape="1001.60,510.40 1001.60,739.60"/>
    </edge>
    <edge id="D2-E2" from="D2" to="E2" priority="-1">
        <lane id="D2-E2_0" index="0" speed="13.89" length="239.60" shape="1010.40,495.20 1250.00,495.20"/>
        <lane id="D2-E2_1" index="1" speed="13.89" length="239.60" shape="1010.40,498.40 1250.00,498.40"/>
    </edge>
    <edge id="D3-C3" from="D3" to="C3" priority="-1">
        <lane id="D3-C3_0" index="0" speed="13.89" length="229.20" shape="989.60,754.80 760.40,754.80"/>
        <lane id="D3-C3_1" index="1" speed="13.89" length="229.20" shape="989.60,751.60 760.40,751.60"/>
    </edge>
    <edge id="D3-D2" from="D3" to="D2" priority="-1">
        <lane id="D3-D2_0" index="0" speed="13.89" length="229.20" shape="995.20,739.60 995.20,510.40"/>
        <lane id="D3-D2_1" index="1" speed="13.89" length="229.20" shape="998.40,739.60 998.40,510.40"/>
    </edge>
    <edge id="D3-D4" from="D3" to="D4" priority="-1">
        <lane id="D3-D4_0" index="0" speed="13.89" length="229.20" shape="1004.80,760.40 1004.80,989.60"/>
        <lane id="D3-D4_1" index="1" speed="13.89" length="229.20" shape="1001.60,760.40 1001.60,989.60"/>
    </edge>
    <edge id="D3-E3" from="D3" to="E3" priority="-1">
        <lane id="D3-E3_0" index="0" speed="13.89" length="239.60" shape="1010.40,745.20 1250.00,745.20"/>
        <lane id="D3-E3_1" index="1" speed="13.89" length="239.60" shape="1010.40,748.40 1250.00,748.40"/>
    </edge>
    <edge id="D4-C4" from="D4" to="C4" priority="-1">
        <lane id="D4-C4_0" index="0" speed="13.89" length="229.20" shape="989.60,1004.80 760.40,1004.80"/>
        <lane id="D4-C4_1" index="1" speed="13.89" length="229.20" shape="989.60,1001.60 760.40,1001.60"/>
    </edge>
    <edge id="D4-D3" from="D4" to="D3" priority="-1">
        <lane id="D4-D3_0" index="0" speed="13.89" length="229.20" shape="995.20,989.60 995.20,760.40"/>
        <lane id="D4-D3_1" index="1" speed="13.89" length="229.20" shape="998.40,989.60 998.40,760.40"/>
    </edge>
    <edge id="D4-D5" from="D4" to="D5" priority="-1">
        <lane id="D4-D5_0" index="0" speed="13.89" length="239.60" shape="1004.80,1010.40 1004.80,1250.00"/>
        <lane id="D4-D5_1" index="1" speed="13.89" length="239.60" shape="1001.60,1010.40 1001.60,1250.00"/>
    </edge>
    <edge id="D4-E4" from="D4" to="E4" priority="-1">
        <lane id="D4-E4_0" index="0" speed="13.89" length="239.60" shape="1010.40,995.20 1250.00,995.20"/>
        <lane id="D4-E4_1" index="1" speed="13.89" length="239.60" shape="1010.40,998.40 1250.00,998.40"/>
    </edge>
    <edge id="D5-D4" from="D5" to="D4" priority="-1">
        <lane id="D5-D4_0" index="0" speed="13.89" length="239.60" shape="995.20,1250.00 995.20,1010.40"/>
        <lane id="D5-D4_1" index="1" speed="13.89" length="239.60" shape="998.40,1250.00 998.40,1010.40"/>
    </edge>
    <edge id="E1-D1" from="E1" to="D1" priority="-1">
        <lane id="E1-D1_0" index="0" speed="13.89" length="239.60" shape="1250.00,254.80 1010.40,254.80"/>
        <lane id="E1-D1_1" index="1" speed="13.89" length="239.60" shape="1250.00,251.60 1010.40,251.60"/>
    </edge>
    <edge id="E2-D2" from="E2" to="D2" priority="-1">
        <lane id="E2-D2_0" index="0" speed="13.89" length="239.60" shape="1250.00,504.80 1010.40,504.80"/>
        <lane id="E2-D2_1" index="1" speed="13.89" length="239.60" shape="1250.00,501.60 1010.40,501.60"/>
    </edge>
    <edge id="E3-D3" from="E3" to="D3" priority="-1">
        <lane id="E3-D3_0" index="0" speed="13.89" length="239.60" shape="1250.00,754.80 1010.40,754.80"/>
        <lane id="E3-D3_1" index="1" speed="13.89" length="239.60" shape="1250.00,751.60 1010.40,751.60"/>
    </edge>
    <edge id="E4-D4" from="E4" to="D4" priority="-1">
        <lane id="E4-D4_0" index="0" speed="13.89" length="239.60" shape="1250.00,1004.80 1010.40,1004.80"/>
        <lane id="E4-D4_1" index="1" speed="13.89" length="239.60" shape="1250.00,1001.60 1010.40,1001.60"/>
    </edge>
    <edge id="W1-A1" from="W1" to="A1" priority="-1">
        <lane id="W1-A1_0" index="0" speed="13.89" length="239.60" shape="0.00,245.20 239.60,245.20"/>
        <lane id="W1-A1_1" index="1" speed="13.89" length="239.60" shape="0.00,248.40 239.60,248.40"/>
    </edge>
    <edge id="W2-A2" from="W2" to="A2" priority="-1">
        <lane id="W2-A2_0" index="0" speed="13.89" length="239.60" shape="0.00,495.20 239.60,495.20"/>
        <lane id="W2-A2_1" index="1" speed="13.89" length="239.60" shape="0.00,498.40 239.60,498.40"/>
    </edge>
    <edge id="W3-A3" from="W3" to="A3" priority="-1">
        <lane id="W3-A3_0" index="0" speed="13.89" length="239.60" shape="0.00,745.20 239.60,745.20"/>
        <lane id="W3-A3_1" index="1" speed="13.89" length="239.60" shape="0.00,748.40 239.60,748.40"/>
    </edge>
    <edge id="W4-A4" from="W4" to="A4" priority="-1">
        <lane id="W4-A4_0" index="0" speed="13.89" length="239.60" shape="0.00,995.20 239.60,995.20"/>
        <lane id="W4-A4_1" index="1" speed="13.89" length="239.60" shape="0.00,998.40 239.60,998.40"/>
    </edge>

    <tlLogic id="A1" type="static" programID="0" offset="24">
        <phase duration="13" state="GGgrrrGGgrrr"/>
        <phase duration="3"  state="yyyrrryyyrrr"/>
        <phase duration="1"  state="rrrrrrrrrrrr"/>
        <phase duration="16" state="rrrGGgrrrGGg"/>
        <phase duration="3"  state="rrryyyrrryyy"/>
        <phase duration="1"  state="rrrrrrrrrrrr"/>
    </tlLogic>
    <tlLogic id="A2" type="static" programID="0" offset="24">
        <phase duration="13" state="GGgrrrGGgrrr"/>
        <phase duration="3"  state="yyyrrryyyrrr"/>
        <phase duration="1"  state="rrrrrrrrrrrr"/>
        <phase duration="16" state="rrrGGgrrrGGg"/>
        <phase duration="3"  state="rrryyyrrryyy"/>
        <phase duration="1"  state="rrrrrrrrrrrr"/>
    </tlLogic>
    <tlLogic id="A3" type="static" programID="0" offset="24">
        <phase duration="13" state="GGgrrrGGgrrr"/>
        <phase duration="3"  state="yyyrrryyyrrr"/>
        <phase duration="1"  state="rrrrrrrrrrrr"/>
        <phase duration="16" state="rrrGGgrrrGGg"/>
        <phase duration="3"  state="rrryyyrrryyy"/>
        <phase duration="1"  state="rrrrrrrrrrrr"/>
    </tlLogic>
    <tlLogic id="A4" type="static" programID="0" offset="24">
        <phase duration="13" state="GGgrrrGGgrrr"/>
        <phase duration="3"  state="yyyrrryyyrrr"/>
        <phase duration="1"  state="rrrrrrrrrrrr"/>
        <phase duration="16" state="rrrGGgrrrGGg"/>
        <phase duration="3"  state="rrryyyrrryyy"/>
        <phase duration="1"  state="rrrrrrrrrrrr"/>
    </tlLogic>
    <tlLogic id="B1" type="static" programID="0" offset="4">
        <phase duration="14" state="GGgrrrGGgrrr"/>
        <phase duration="3"  state="yyyrrryyyrrr"/>
        <phase duration="1"  state="rrrrrrrrrrrr"/>
        <phase duration="15" state="rrrGGgrrrGGg"/>
        <phase duration="3"  state="rrryyyrrryyy"/>
        <phase duration="1"  state="rrrrrrrrrrrr"/>
    </tlLogic>
    <tlLogic id="B2" type="static" programID="0" offset="5">
        <phase duration="13" state="GGgrrrGGgrrr"/>
        <phase duration="3"  state="yyyrrryyyrrr"/>
        <phase duration="1"  state="rrrrrrrrrrrr"/>
        <phase duration="16" state="rrrGGgrrrGGg"/>
        <phase duration="3"  state="rrryyyrrryyy"/>
        <phase duration="1"  state="rrrrrrrrrrrr"/>
    </tlLogic>
    <tlLogic id="B3" type="static" programID="0" offset="5">
        <phase duration="13" state="GGgrrrGGgrrr"/>
        <phase duration="3"  state="yyyrrryyyrrr"/>
        <phase duration="1"  state="rrrrrrrrrrrr"/>
        <phase duration="16" state="rrrGGgrrrGGg"/>
        <phase duration="3"  state="rrryyyrrryyy"/>
        <phase duration="1"  state="rrrrrrrrrrrr"/>
    </tlLogic>
    <tlLogic id="B4" type="static" programID="0" offset="4">
        <phase duration="14" state="GGgrrrGGgrrr"/>
        <phase duration="3"  state="yyyrrryyyrrr"/>
        <phase duration="1"  state="rrrrrrrrrrrr"/>
        <phase duration="15" state="rrrGGgrrrGGg"/>
        <phase duration="3"  state="rrryyyrrryyy"/>
        <phase duration="1"  state="rrrrrrrrrrrr"/>
    </tlLogic>
    <tlLogic id="C1" type="static" programID="0" offset="22">
        <phase duration="14" state="GGgrrrGGgrrr"/>
        <phase duration="3"  state="yyyrrryyyrrr"/>
        <phase duration="1"  state="rrrrrrrrrrrr"/>
        <phase duration="15" state="rrrGGgrrrGGg"/>
        <phase duration="3"  state="rrryyyrrryyy"/>
        <phase duration="1"  state="rrrrrrrrrrrr"/>
    </tlLogic>
    <tlLogic id="C2" type="static" programID="0" offset="23">
        <phase duration="13" state="GGgrrrGGgrrr"/>
        <phase duration="3"  state="yyyrrryyyrrr"/>
        <phase duration="1"  state="rrrrrrrrrrrr"/>
        <phase duration="16" state="rrrGGgrrrGGg"/>
        <phase duration="3"  state="rrryyyrrryyy"/>
        <phase duration="1"  state="rrrrrrrrrrrr"/>
    </tlLogic>
    <tlLogic id="C3" type="static" programID="0" offset="23">
        <phase duration="13" state="GGgrrrGGgrrr"/>
        <phase duration="3"  state="yyyrrryyyrrr"/>
        <phase duration="1"  state="rrrrrrrrrrrr"/>
        <phase duration="16" state="rrrGGgrrrGGg"/>
        <phase duration="3"  state="rrryyyrrryyy"/>
        <phase duration="1"  state="rrrrrrrrrrrr"/>
    </tlLogic>
    <tlLogic id="C4" type="static" programID="0" offset="22">
        <phase duration="14" state="GGgrrrGGgrrr"/>
        <phase duration="3"  state="yyyrrryyyrrr"/>
        <phase duration="1"  state="rrrrrrrrrrrr"/>
        <phase duration="15" state="rrrGGgrrrGGg"/>
        <phase duration="3"  state="rrryyyrrryyy"/>
        <phase duration="1"  state="rrrrrrrrrrrr"/>
    </tlLogic>
    <tlLogic id="D1" type="static" programID="0" offset="4">
        <phase duration="13" state="GGgrrrGGgrrr"/>
        <phase duration="3"  state="yyyrrryyyrrr"/>
        <phase duration="1"  state="rrrrrrrrrrrr"/>
        <phase duration="16" state="rrrGGgrrrGGg"/>
        <phase duration="3"  state="rrryyyrrryyy"/>
        <phase duration="1"  state="rrrrrrrrrrrr"/>
    </tlLogic>
    <tlLogic id="D2" type="static" programID="0" offset="4">
        <phase duration="13" state="GGgrrrGGgrrr"/>
        <phase duration="3"  state="yyyrrryyyrrr"/>
        <phase duration="1"  state="rrrrrrrrrrrr"/>
        <phase duration="16" state="rrrGGgrrrGGg"/>
        <phase duration="3"  state="rrryyyrrryyy"/>
        <phase duration="1"  state="rrrrrrrrrrrr"/>
    </tlLogic>
    <tlLogic id="D3" type="static" programID="0" offset="4">
        <phase duration="13" state="GGgrrrGGgrrr"/>
        <phase duration="3"  state="yyyrrryyyrrr"/>
        <phase duration="1"  state="rrrrrrrrrrrr"/>
        <phase duration="16" state="rrrGGgrrrGGg"/>
        <phase duration="3"  state="rrryyyrrryyy"/>
        <phase duration="1"  state="rrrrrrrrrrrr"/>
    </tlLogic>
    <tlLogic id="D4" type="static" programID="0" offset="4">
        <phase duration="13" state="GGgrrrGGgrrr"/>
        <phase duration="3"  state="yyyrrryyyrrr"/>
        <phase duration="1"  state="rrrrrrrrrrrr"/>
        <phase duration="16" state="rrrGGgrrrGGg"/>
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
    <junction id="A2" type="traffic_light" x="250.00" y="500.00" incLanes="A3-A2_0 A3-A2_1 B2-A2_0 B2-A2_1 A1-A2_0 A1-A2_1 W2-A2_0 W2-A2_1" intLanes=":A2_0_0 :A2_1_0 :A2_12_0 :A2_3_0 :A2_4_0 :A2_13_0 :A2_6_0 :A2_7_0 :A2_14_0 :A2_9_0 :A2_10_0 :A2_15_0" shape="243.60,510.40 256.40,510.40 256.84,508.18 257.40,507.40 258.18,506.84 259.18,506.51 260.40,506.40 260.40,493.60 258.18,493.16 257.40,492.60 256.84,491.82 256.51,490.82 256.40,489.60 243.60,489.60 243.16,491.82 242.60,492.60 241.82,493.16 240.82,493.49 239.60,493.60 239.60,506.40 241.82,506.84 242.60,507.40 243.16,508.18 243.49,509.18">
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
    <junction id="A3" type="traffic_light" x="250.00" y="750.00" incLanes="A4-A3_0 A4-A3_1 B3-A3_0 B3-A3_1 A2-A3_0 A2-A3_1 W3-A3_0 W3-A3_1" intLanes=":A3_0_0 :A3_1_0 :A3_12_0 :A3_3_0 :A3_4_0 :A3_13_0 :A3_6_0 :A3_7_0 :A3_14_0 :A3_9_0 :A3_10_0 :A3_15_0" shape="243.60,760.40 256.40,760.40 256.84,758.18 257.40,757.40 258.18,756.84 259.18,756.51 260.40,756.40 260.40,743.60 258.18,743.16 257.40,742.60 256.84,741.82 256.51,740.82 256.40,739.60 243.60,739.60 243.16,741.82 242.60,742.60 241.82,743.16 240.82,743.49 239.60,743.60 239.60,756.40 241.82,756.84 242.60,757.40 243.16,758.18 243.49,759.18">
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
    <junction id="A4" type="traffic_light" x="250.00" y="1000.00" incLanes="A5-A4_0 A5-A4_1 B4-A4_0 B4-A4_1 A3-A4_0 A3-A4_1 W4-A4_0 W4-A4_1" intLanes=":A4_0_0 :A4_1_0 :A4_12_0 :A4_3_0 :A4_4_0 :A4_13_0 :A4_6_0 :A4_7_0 :A4_14_0 :A4_9_0 :A4_10_0 :A4_15_0" shape="243.60,1010.40 256.40,1010.40 256.84,1008.18 257.40,1007.40 258.18,1006.84 259.18,1006.51 260.40,1006.40 260.40,993.60 258.18,993.16 257.40,992.60 256.84,991.82 256.51,990.82 256.40,989.60 243.60,989.60 243.16,991.82 242.60,992.60 241.82,993.16 240.82,993.49 239.60,993.60 239.60,1006.40 241.82,1006.84 242.60,1007.40 243.16,1008.18 243.49,1009.18">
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
    <junction id="A5" type="dead_end" x="250.00" y="1250.00" incLanes="A4-A5_0 A4-A5_1" intLanes="" shape="250.00,1250.00 256.40,1250.00 250.00,1250.00"/>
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
    <junction id="B2" type="traffic_light" x="500.00" y="500.00" incLanes="B3-B2_0 B3-B2_1 C2-B2_0 C2-B2_1 B1-B2_0 B1-B2_1 A2-B2_0 A2-B2_1" intLanes=":B2_0_0 :B2_1_0 :B2_12_0 :B2_3_0 :B2_4_0 :B2_13_0 :B2_6_0 :B2_7_0 :B2_14_0 :B2_9_0 :B2_10_0 :B2_15_0" shape="493.60,510.40 506.40,510.40 506.84,508.18 507.40,507.40 508.18,506.84 509.18,506.51 510.40,506.40 510.40,493.60 508.18,493.16 507.40,492.60 506.84,491.82 506.51,490.82 506.40,489.60 493.60,489.60 493.16,491.82 492.60,492.60 491.82,493.16 490.82,493.49 489.60,493.60 489.60,506.40 491.82,506.84 492.60,507.40 493.16,508.18 493.49,509.18">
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
    <junction id="B3" type="traffic_light" x="500.00" y="750.00" incLanes="B4-B3_0 B4-B3_1 C3-B3_0 C3-B3_1 B2-B3_0 B2-B3_1 A3-B3_0 A3-B3_1" intLanes=":B3_0_0 :B3_1_0 :B3_12_0 :B3_3_0 :B3_4_0 :B3_13_0 :B3_6_0 :B3_7_0 :B3_14_0 :B3_9_0 :B3_10_0 :B3_15_0" shape="493.60,760.40 506.40,760.40 506.84,758.18 507.40,757.40 508.18,756.84 509.18,756.51 510.40,756.40 510.40,743.60 508.18,743.16 507.40,742.60 506.84,741.82 506.51,740.82 506.40,739.60 493.60,739.60 493.16,741.82 492.60,742.60 491.82,743.16 490.82,743.49 489.60,743.60 489.60,756.40 491.82,756.84 492.60,757.40 493.16,758.18 493.49,759.18">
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
    <junction id="B4" type="traffic_light" x="500.00" y="1000.00" incLanes="B5-B4_0 B5-B4_1 C4-B4_0 C4-B4_1 B3-B4_0 B3-B4_1 A4-B4_0 A4-B4_1" intLanes=":B4_0_0 :B4_1_0 :B4_12_0 :B4_3_0 :B4_4_0 :B4_13_0 :B4_6_0 :B4_7_0 :B4_14_0 :B4_9_0 :B4_10_0 :B4_15_0" shape="493.60,1010.40 506.40,1010.40 506.84,1008.18 507.40,1007.40 508.18,1006.84 509.18,1006.51 510.40,1006.40 510.40,993.60 508.18,993.16 507.40,992.60 506.84,991.82 506.51,990.82 506.40,989.60 493.60,989.60 493.16,991.82 492.60,992.60 491.82,993.16 490.82,993.49 489.60,993.60 489.60,1006.40 491.82,1006.84 492.60,1007.40 493.16,1008.18 493.49,1009.18">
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
    <junction id="B5" type="dead_end" x="500.00" y="1250.00" incLanes="B4-B5_0 B4-B5_1" intLanes="" shape="500.00,1250.00 506.40,1250.00 500.00,1250.00"/>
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
    <junction id="C2" type="traffic_light" x="750.00" y="500.00" incLanes="C3-C2_0 C3-C2_1 D2-C2_0 D2-C2_1 C1-C2_0 C1-C2_1 B2-C2_0 B2-C2_1" intLanes=":C2_0_0 :C2_1_0 :C2_12_0 :C2_3_0 :C2_4_0 :C2_13_0 :C2_6_0 :C2_7_0 :C2_14_0 :C2_9_0 :C2_10_0 :C2_15_0" shape="743.60,510.40 756.40,510.40 756.84,508.18 757.40,507.40 758.18,506.84 759.18,506.51 760.40,506.40 760.40,493.60 758.18,493.16 757.40,492.60 756.84,491.82 756.51,490.82 756.40,489.60 743.60,489.60 743.16,491.82 742.60,492.60 741.82,493.16 740.82,493.49 739.60,493.60 739.60,506.40 741.82,506.84 742.60,507.40 743.16,508.18 743.49,509.18">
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
    <junction id="C3" type="traffic_light" x="750.00" y="750.00" incLanes="C4-C3_0 C4-C3_1 D3-C3_0 D3-C3_1 C2-C3_0 C2-C3_1 B3-C3_0 B3-C3_1" intLanes=":C3_0_0 :C3_1_0 :C3_12_0 :C3_3_0 :C3_4_0 :C3_13_0 :C3_6_0 :C3_7_0 :C3_14_0 :C3_9_0 :C3_10_0 :C3_15_0" shape="743.60,760.40 756.40,760.40 756.84,758.18 757.40,757.40 758.18,756.84 759.18,756.51 760.40,756.40 760.40,743.60 758.18,743.16 757.40,742.60 756.84,741.82 756.51,740.82 756.40,739.60 743.60,739.60 743.16,741.82 742.60,742.60 741.82,743.16 740.82,743.49 739.60,743.60 739.60,756.40 741.82,756.84 742.60,757.40 743.16,758.18 743.49,759.18">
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
    <junction id="C4" type="traffic_light" x="750.00" y="1000.00" incLanes="C5-C4_0 C5-C4_1 D4-C4_0 D4-C4_1 C3-C4_0 C3-C4_1 B4-C4_0 B4-C4_1" intLanes=":C4_0_0 :C4_1_0 :C4_12_0 :C4_3_0 :C4_4_0 :C4_13_0 :C4_6_0 :C4_7_0 :C4_14_0 :C4_9_0 :C4_10_0 :C4_15_0" shape="743.60,1010.40 756.40,1010.40 756.84,1008.18 757.40,1007.40 758.18,1006.84 759.18,1006.51 760.40,1006.40 760.40,993.60 758.18,993.16 757.40,992.60 756.84,991.82 756.51,990.82 756.40,989.60 743.60,989.60 743.16,991.82 742.60,992.60 741.82,993.16 740.82,993.49 739.60,993.60 739.60,1006.40 741.82,1006.84 742.60,1007.40 743.16,1008.18 743.49,1009.18">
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
    <junction id="C5" type="dead_end" x="750.00" y="1250.00" incLanes="C4-C5_0 C4-C5_1" intLanes="" shape="750.00,1250.00 756.40,1250.00 750.00,1250.00"/>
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
    <junction id="D2" type="traffic_light" x="1000.00" y="500.00" incLanes="D3-D2_0 D3-D2_1 E2-D2_0 E2-D2_1 D1-D2_0 D1-D2_1 C2-D2_0 C2-D2_1" intLanes=":D2_0_0 :D2_1_0 :D2_12_0 :D2_3_0 :D2_4_0 :D2_13_0 :D2_6_0 :D2_7_0 :D2_14_0 :D2_9_0 :D2_10_0 :D2_15_0" shape="993.60,510.40 1006.40,510.40 1006.84,508.18 1007.40,507.40 1008.18,506.84 1009.18,506.51 1010.40,506.40 1010.40,493.60 1008.18,493.16 1007.40,492.60 1006.84,491.82 1006.51,490.82 1006.40,489.60 993.60,489.60 993.16,491.82 992.60,492.60 991.82,493.16 990.82,493.49 989.60,493.60 989.60,506.40 991.82,506.84 992.60,507.40 993.16,508.18 993.49,509.18">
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
    <junction id="D3" type="traffic_light" x="1000.00" y="750.00" incLanes="D4-D3_0 D4-D3_1 E3-D3_0 E3-D3_1 D2-D3_0 D2-D3_1 C3-D3_0 C3-D3_1" intLanes=":D3_0_0 :D3_1_0 :D3_12_0 :D3_3_0 :D3_4_0 :D3_13_0 :D3_6_0 :D3_7_0 :D3_14_0 :D3_9_0 :D3_10_0 :D3_15_0" shape="993.60,760.40 1006.40,760.40 1006.84,758.18 1007.40,757.40 1008.18,756.84 1009.18,756.51 1010.40,756.40 1010.40,743.60 1008.18,743.16 1007.40,742.60 1006.84,741.82 1006.51,740.82 1006.40,739.60 993.60,739.60 993.16,741.82 992.60,742.60 991.82,743.16 990.82,743.49 989.60,743.60 989.60,756.40 991.82,756.84 992.60,757.40 993.16,758.18 993.49,759.18">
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
    <junction id="D4" type="traffic_light" x="1000.00" y="1000.00" incLanes="D5-D4_0 D5-D4_1 E4-D4_0 E4-D4_1 D3-D4_0 D3-D4_1 C4-D4_0 C4-D4_1" intLanes=":D4_0_0 :D4_1_0 :D4_12_0 :D4_3_0 :D4_4_0 :D4_13_0 :D4_6_0 :D4_7_0 :D4_14_0 :D4_9_0 :D4_10_0 :D4_15_0" shape="993.60,1010.40 1006.40,1010.40 1006.84,1008.18 1007.40,1007.40 1008.18,1006.84 1009.18,1006.51 1010.40,1006.40 1010.40,993.60 1008.18,993.16 1007.40,992.60 1006.84,991.82 1006.51,990.82 1006.40,989.60 993.60,989.60 993.16,991.82 992.60,992.60 991.82,993.16 990.82,993.49 989.60,993.60 989.60,1006.40 991.82,1006.84 992.60,1007.40 993.16,1008.18 993.49,1009.18">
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
    <junction id="D5" type="dead_end" x="1000.00" y="1250.00" incLanes="D4-D5_0 D4-D5_1" intLanes="" shape="1000.00,1250.00 1006.40,1250.00 1000.00,1250.00"/>
    <junction id="E1" type="dead_end" x="1250.00" y="250.00" incLanes="D1-E1_0 D1-E1_1" intLanes="" shape="1250.00,250.00 1250.00,243.60 1250.00,250.00"/>
    <junction id="E2" type="dead_end" x="1250.00" y="500.00" incLanes="D2-E2_0 D2-E2_1" intLanes="" shape="1250.00,500.00 1250.00,493.60 1250.00,500.00"/>
    <junction id="E3" type="dead_end" x="1250.00" y="750.00" incLanes="D3-E3_0 D3-E3_1" intLanes="" shape="1250.00,750.00 1250.00,743.60 1250.00,750.00"/>
    <junction id="E4" type="dead_end" x="1250.00" y="1000.00" incLanes="D4-E4_0 D4-E4_1" intLanes="" shape="1250.00,1000.00 1250.00,993.60 1250.00,1000.00"/>
    <junction id="W1" type="dead_end" x="0.00" y="250.00" incLanes="A1-W1_0 A1-W1_1" intLanes="" shape="0.00,250.00 0.00,256.40 0.00,250.00"/>
    <junction id="W2" type="dead_end" x="0.00" y="500.00" incLanes="A2-W2_0 A2-W2_1" intLanes="" shape="0.00,500.00 0.00,506.40 0.00,500.00"/>
    <junction id="W3" type="dead_end" x="0.00" y="750.00" incLanes="A3-W3_0 A3-W3_1" intLanes="" shape="0.00,750.00 0.00,756.40 0.00,750.00"/>
    <junction id="W4" type="dead_end" x="0.00" y="1000.00" incLanes="A4-W4_0 A4-W4_1" intLanes="" shape="0.00,1000.00 0.00,1006.40 0.00,1000.00"/>

    <junction id=":A1_12_0" type="internal" x="252.04" y="251.02" incLanes=":A1_2_0 A0-A1_0" intLanes=":A1_4_0 :A1_5_0 :A1_6_0 :A1_7_0 :A1_10_0 :A1_11_0"/>
    <junction id=":A1_13_0" type="internal" x="251.02" y="247.96" incLanes=":A1_5_0 W1-A1_0" intLanes=":A1_1_0 :A1_2_0 :A1_7_0 :A1_8_0 :A1_9_0 :A1_10_0"/>
    <junction id=":A1_14_0" type="internal" x="247.96" y="248.98" incLanes=":A1_8_0 A2-A1_0" intLanes=":A1_0_0 :A1_1_0 :A1_4_0 :A1_5_0 :A1_10_0 :A1_11_0"/>
    <junction id=":A1_15_0" type="internal" x="248.98" y="252.04" incLanes=":A1_11_0 B1-A1_0" intLanes=":A1_1_0 :A1_2_0 :A1_3_0 :A1_4_0 :A1_7_0 :A1_8_0"/>
    <junction id=":A2_12_0" type="internal" x="252.04" y="501.02" incLanes=":A2_2_0 A1-A2_0" intLanes=":A2_4_0 :A2_5_0 :A2_6_0 :A2_7_0 :A2_10_0 :A2_11_0"/>
    <junction id=":A2_13_0" type="internal" x="251.02" y="497.96" incLanes=":A2_5_0 W2-A2_0" intLanes=":A2_1_0 :A2_2_0 :A2_7_0 :A2_8_0 :A2_9_0 :A2_10_0"/>
    <junction id=":A2_14_0" type="internal" x="247.96" y="498.98" incLanes=":A2_8_0 A3-A2_0" intLanes=":A2_0_0 :A2_1_0 :A2_4_0 :A2_5_0 :A2_10_0 :A2_11_0"/>
    <junction id=":A2_15_0" type="internal" x="248.98" y="502.04" incLanes=":A2_11_0 B2-A2_0" intLanes=":A2_1_0 :A2_2_0 :A2_3_0 :A2_4_0 :A2_7_0 :A2_8_0"/>
    <junction id=":A3_12_0" type="internal" x="252.04" y="751.02" incLanes=":A3_2_0 A2-A3_0" intLanes=":A3_4_0 :A3_5_0 :A3_6_0 :A3_7_0 :A3_10_0 :A3_11_0"/>
    <junction id=":A3_13_0" type="internal" x="251.02" y="747.96" incLanes=":A3_5_0 W3-A3_0" intLanes=":A3_1_0 :A3_2_0 :A3_7_0 :A3_8_0 :A3_9_0 :A3_10_0"/>
    <junction id=":A3_14_0" type="internal" x="247.96" y="748.98" incLanes=":A3_8_0 A4-A3_0" intLanes=":A3_0_0 :A3_1_0 :A3_4_0 :A3_5_0 :A3_10_0 :A3_11_0"/>
    <junction id=":A3_15_0" type="internal" x="248.98" y="752.04" incLanes=":A3_11_0 B3-A3_0" intLanes=":A3_1_0 :A3_2_0 :A3_3_0 :A3_4_0 :A3_7_0 :A3_8_0"/>
    <junction id=":A4_12_0" type="internal" x="252.04" y="1001.02" incLanes=":A4_2_0 A3-A4_0" intLanes=":A4_4_0 :A4_5_0 :A4_6_0 :A4_7_0 :A4_10_0 :A4_11_0"/>
    <junction id=":A4_13_0" type="internal" x="251.02" y="997.96" incLanes=":A4_5_0 W4-A4_0" intLanes=":A4_1_0 :A4_2_0 :A4_7_0 :A4_8_0 :A4_9_0 :A4_10_0"/>
    <junction id=":A4_14_0" type="internal" x="247.96" y="998.98" incLanes=":A4_8_0 A5-A4_0" intLanes=":A4_0_0 :A4_1_0 :A4_4_0 :A4_5_0 :A4_10_0 :A4_11_0"/>
    <junction id=":A4_15_0" type="internal" x="248.98" y="1002.04" incLanes=":A4_11_0 B4-A4_0" intLanes=":A4_1_0 :A4_2_0 :A4_3_0 :A4_4_0 :A4_7_0 :A4_8_0"/>
    <junction id=":B1_12_0" type="internal" x="502.04" y="251.02" incLanes=":B1_2_0 B0-B1_0" intLanes=":B1_4_0 :B1_5_0 :B1_6_0 :B1_7_0 :B1_10_0 :B1_11_0"/>
    <junction id=":B1_13_0" type="internal" x="501.02" y="247.96" incLanes=":B1_5_0 A1-B1_0" intLanes=":B1_1_0 :B1_2_0 :B1_7_0 :B1_8_0 :B1_9_0 :B1_10_0"/>
    <junction id=":B1_14_0" type="internal" x="497.96" y="248.98" incLanes=":B1_8_0 B2-B1_0" intLanes=":B1_0_0 :B1_1_0 :B1_4_0 :B1_5_0 :B1_10_0 :B1_11_0"/>
    <junction id=":B1_15_0" type="internal" x="498.98" y="252.04" incLanes=":B1_11_0 C1-B1_0" intLanes=":B1_1_0 :B1_2_0 :B1_3_0 :B1_4_0 :B1_7_0 :B1_8_0"/>
    <junction id=":B2_12_0" type="internal" x="502.04" y="501.02" incLanes=":B2_2_0 B1-B2_0" intLanes=":B2_4_0 :B2_5_0 :B2_6_0 :B2_7_0 :B2_10_0 :B2_11_0"/>
    <junction id=":B2_13_0" type="internal" x="501.02" y="497.96" incLanes=":B2_5_0 A2-B2_0" intLanes=":B2_1_0 :B2_2_0 :B2_7_0 :B2_8_0 :B2_9_0 :B2_10_0"/>
    <junction id=":B2_14_0" type="internal" x="497.96" y="498.98" incLanes=":B2_8_0 B3-B2_0" intLanes=":B2_0_0 :B2_1_0 :B2_4_0 :B2_5_0 :B2_10_0 :B2_11_0"/>
    <junction id=":B2_15_0" type="internal" x="498.98" y="502.04" incLanes=":B2_11_0 C2-B2_0" intLanes=":B2_1_0 :B2_2_0 :B2_3_0 :B2_4_0 :B2_7_0 :B2_8_0"/>
    <junction id=":B3_12_0" type="internal" x="502.04" y="751.02" incLanes=":B3_2_0 B2-B3_0" intLanes=":B3_4_0 :B3_5_0 :B3_6_0 :B3_7_0 :B3_10_0 :B3_11_0"/>
    <junction id=":B3_13_0" type="internal" x="501.02" y="747.96" incLanes=":B3_5_0 A3-B3_0" intLanes=":B3_1_0 :B3_2_0 :B3_7_0 :B3_8_0 :B3_9_0 :B3_10_0"/>
    <junction id=":B3_14_0" type="internal" x="497.96" y="748.98" incLanes=":B3_8_0 B4-B3_0" intLanes=":B3_0_0 :B3_1_0 :B3_4_0 :B3_5_0 :B3_10_0 :B3_11_0"/>
    <junction id=":B3_15_0" type="internal" x="498.98" y="752.04" incLanes=":B3_11_0 C3-B3_0" intLanes=":B3_1_0 :B3_2_0 :B3_3_0 :B3_4_0 :B3_7_0 :B3_8_0"/>
    <junction id=":B4_12_0" type="internal" x="502.04" y="1001.02" incLanes=":B4_2_0 B3-B4_0" intLanes=":B4_4_0 :B4_5_0 :B4_6_0 :B4_7_0 :B4_10_0 :B4_11_0"/>
    <junction id=":B4_13_0" type="internal" x="501.02" y="997.96" incLanes=":B4_5_0 A4-B4_0" intLanes=":B4_1_0 :B4_2_0 :B4_7_0 :B4_8_0 :B4_9_0 :B4_10_0"/>
    <junction id=":B4_14_0" type="internal" x="497.96" y="998.98" incLanes=":B4_8_0 B5-B4_0" intLanes=":B4_0_0 :B4_1_0 :B4_4_0 :B4_5_0 :B4_10_0 :B4_11_0"/>
    <junction id=":B4_15_0" type="internal" x="498.98" y="1002.04" incLanes=":B4_11_0 C4-B4_0" intLanes=":B4_1_0 :B4_2_0 :B4_3_0 :B4_4_0 :B4_7_0 :B4_8_0"/>
    <junction id=":C1_12_0" type="internal" x="752.04" y="251.02" incLanes=":C1_2_0 C0-C1_0" intLanes=":C1_4_0 :C1_5_0 :C1_6_0 :C1_7_0 :C1_10_0 :C1_11_0"/>
    <junction id=":C1_13_0" type="internal" x="751.02" y="247.96" incLanes=":C1_5_0 B1-C1_0" intLanes=":C1_1_0 :C1_2_0 :C1_7_0 :C1_8_0 :C1_9_0 :C1_10_0"/>
    <junction id=":C1_14_0" type="internal" x="747.96" y="248.98" incLanes=":C1_8_0 C2-C1_0" intLanes=":C1_0_0 :C1_1_0 :C1_4_0 :C1_5_0 :C1_10_0 :C1_11_0"/>
    <junction id=":C1_15_0" type="internal" x="748.98" y="252.04" incLanes=":C1_11_0 D1-C1_0" intLanes=":C1_1_0 :C1_2_0 :C1_3_0 :C1_4_0 :C1_7_0 :C1_8_0"/>
    <junction id=":C2_12_0" type="internal" x="752.04" y="501.02" incLanes=":C2_2_0 C1-C2_0" intLanes=":C2_4_0 :C2_5_0 :C2_6_0 :C2_7_0 :C2_10_0 :C2_11_0"/>
    <junction id=":C2_13_0" type="internal" x="751.02" y="497.96" incLanes=":C2_5_0 B2-C2_0" intLanes=":C2_1_0 :C2_2_0 :C2_7_0 :C2_8_0 :C2_9_0 :C2_10_0"/>
    <junction id=":C2_14_0" type="internal" x="747.96" y="498.98" incLanes=":C2_8_0 C3-C2_0" intLanes=":C2_0_0 :C2_1_0 :C2_4_0 :C2_5_0 :C2_10_0 :C2_11_0"/>
    <junction id=":C2_15_0" type="internal" x="748.98" y="502.04" incLanes=":C2_11_0 D2-C2_0" intLanes=":C2_1_0 :C2_2_0 :C2_3_0 :C2_4_0 :C2_7_0 :C2_8_0"/>
    <junction id=":C3_12_0" type="internal" x="752.04" y="751.02" incLanes=":C3_2_0 C2-C3_0" intLanes=":C3_4_0 :C3_5_0 :C3_6_0 :C3_7_0 :C3_10_0 :C3_11_0"/>
    <junction id=":C3_13_0" type="internal" x="751.02" y="747.96" incLanes=":C3_5_0 B3-C3_0" intLanes=":C3_1_0 :C3_2_0 :C3_7_0 :C3_8_0 :C3_9_0 :C3_10_0"/>
    <junction id=":C3_14_0" type="internal" x="747.96" y="748.98" incLanes=":C3_8_0 C4-C3_0" intLanes=":C3_0_0 :C3_1_0 :C3_4_0 :C3_5_0 :C3_10_0 :C3_11_0"/>
    <junction id=":C3_15_0" type="internal" x="748.98" y="752.04" incLanes=":C3_11_0 D3-C3_0" intLanes=":C3_1_0 :C3_2_0 :C3_3_0 :C3_4_0 :C3_7_0 :C3_8_0"/>
    <junction id=":C4_12_0" type="internal" x="752.04" y="1001.02" incLanes=":C4_2_0 C3-C4_0" intLanes=":C4_4_0 :C4_5_0 :C4_6_0 :C4_7_0 :C4_10_0 :C4_11_0"/>
    <junction id=":C4_13_0" type="internal" x="751.02" y="997.96" incLanes=":C4_5_0 B4-C4_0" intLanes=":C4_1_0 :C4_2_0 :C4_7_0 :C4_8_0 :C4_9_0 :C4_10_0"/>
    <junction id=":C4_14_0" type="internal" x="747.96" y="998.98" incLanes=":C4_8_0 C5-C4_0" intLanes=":C4_0_0 :C4_1_0 :C4_4_0 :C4_5_0 :C4_10_0 :C4_11_0"/>
    <junction id=":C4_15_0" type="internal" x="748.98" y="1002.04" incLanes=":C4_11_0 D4-C4_0" intLanes=":C4_1_0 :C4_2_0 :C4_3_0 :C4_4_0 :C4_7_0 :C4_8_0"/>
    <junction id=":D1_12_0" type="internal" x="1002.04" y="251.02" incLanes=":D1_2_0 D0-D1_0" intLanes=":D1_4_0 :D1_5_0 :D1_6_0 :D1_7_0 :D1_10_0 :D1_11_0"/>
    <junction id=":D1_13_0" type="internal" x="1001.02" y="247.96" incLanes=":D1_5_0 C1-D1_0" intLanes=":D1_1_0 :D1_2_0 :D1_7_0 :D1_8_0 :D1_9_0 :D1_10_0"/>
    <junction id=":D1_14_0" type="internal" x="997.96" y="248.98" incLanes=":D1_8_0 D2-D1_0" intLanes=":D1_0_0 :D1_1_0 :D1_4_0 :D1_5_0 :D1_10_0 :D1_11_0"/>
    <junction id=":D1_15_0" type="internal" x="998.98" y="252.04" incLanes=":D1_11_0 E1-D1_0" intLanes=":D1_1_0 :D1_2_0 :D1_3_0 :D1_4_0 :D1_7_0 :D1_8_0"/>
    <junction id=":D2_12_0" type="internal" x="1002.04" y="501.02" incLanes=":D2_2_0 D1-D2_0" intLanes=":D2_4_0 :D2_5_0 :D2_6_0 :D2_7_0 :D2_10_0 :D2_11_0"/>
    <junction id=":D2_13_0" type="internal" x="1001.02" y="497.96" incLanes=":D2_5_0 C2-D2_0" intLanes=":D2_1_0 :D2_2_0 :D2_7_0 :D2_8_0 :D2_9_0 :D2_10_0"/>
    <junction id=":D2_14_0" type="internal" x="997.96" y="498.98" incLanes=":D2_8_0 D3-D2_0" intLanes=":D2_0_0 :D2_1_0 :D2_4_0 :D2_5_0 :D2_10_0 :D2_11_0"/>
    <junction id=":D2_15_0" type="internal" x="998.98" y="502.04" incLanes=":D2_11_0 E2-D2_0" intLanes=":D2_1_0 :D2_2_0 :D2_3_0 :D2_4_0 :D2_7_0 :D2_8_0"/>
    <junction id=":D3_12_0" type="internal" x="1002.04" y="751.02" incLanes=":D3_2_0 D2-D3_0" intLanes=":D3_4_0 :D3_5_0 :D3_6_0 :D3_7_0 :D3_10_0 :D3_11_0"/>
    <junction id=":D3_13_0" type="internal" x="1001.02" y="747.96" incLanes=":D3_5_0 C3-D3_0" intLanes=":D3_1_0 :D3_2_0 :D3_7_0 :D3_8_0 :D3_9_0 :D3_10_0"/>
    <junction id=":D3_14_0" type="internal" x="997.96" y="748.98" incLanes=":D3_8_0 D4-D3_0" intLanes=":D3_0_0 :D3_1_0 :D3_4_0 :D3_5_0 :D3_10_0 :D3_11_0"/>
    <junction id=":D3_15_0" type="internal" x="998.98" y="752.04" incLanes=":D3_11_0 E3-D3_0" intLanes=":D3_1_0 :D3_2_0 :D3_3_0 :D3_4_0 :D3_7_0 :D3_8_0"/>
    <junction id=":D4_12_0" type="internal" x="1002.04" y="1001.02" incLanes=":D4_2_0 D3-D4_0" intLanes=":D4_4_0 :D4_5_0 :D4_6_0 :D4_7_0 :D4_10_0 :D4_11_0"/>
    <junction id=":D4_13_0" type="internal" x="1001.02" y="997.96" incLanes=":D4_5_0 C4-D4_0" intLanes=":D4_1_0 :D4_2_0 :D4_7_0 :D4_8_0 :D4_9_0 :D4_10_0"/>
    <junction id=":D4_14_0" type="internal" x="997.96" y="998.98" incLanes=":D4_8_0 D5-D4_0" intLanes=":D4_0_0 :D4_1_0 :D4_4_0 :D4_5_0 :D4_10_0 :D4_11_0"/>
    <junction id=":D4_15_0" type="internal" x="998.98" y="1002.04" incLanes=":D4_11_0 E4-D4_0" intLanes=":D4_1_0 :D4_2_0 :D4_3_0 :D4_4_0 :D4_7_0 :D4_8_0"/>

    <connection from="A0-A1" to="A1-B1" fromLane="0" toLane="0" via=":A1_6_0" tl="A1" linkIndex="6" dir="r" state="O"/>
    <connection from="A0-A1" to="A1-A2" fromLane="0" toLane="0" via=":A1_7_0" tl="A1" linkIndex="7" dir="s" state="O"/>
    <connection from="A0-A1" to="A1-W1" fromLane="1" toLane="1" via=":A1_8_0" tl="A1" linkIndex="8" dir="l" state="o"/>
    <connection from="A1-A2" to="A2-B2" fromLane="0" toLane="0" via=":A2_6_0" tl="A2" linkIndex="6" dir="r" state="O"/>
    <connection from="A1-A2" to="A2-A3" fromLane="0" toLane="0" via=":A2_7_0" tl="A2" linkIndex="7" dir="s" state="O"/>
    <connection from="A1-A2" to="A2-W2" fromLane="1" toLane="1" via=":A2_8_0" tl="A2" linkIndex="8" dir="l" state="o"/>
    <connection from="A1-B1" to="B1-B0" fromLane="0" toLane="0" via=":B1_9_0" tl="B1" linkIndex="9" dir="r" state="o"/>
    <connection from="A1-B1" to="B1-C1" fromLane="0" toLane="0" via=":B1_10_0" tl="B1" linkIndex="10" dir="s" state="o"/>
    <connection from="A1-B1" to="B1-B2" fromLane="1" toLane="1" via=":B1_11_0" tl="B1" linkIndex="11" dir="l" state="o"/>
    <connection from="A2-A1" to="A1-W1" fromLane="0" toLane="0" via=":A1_0_0" tl="A1" linkIndex="0" dir="r" state="O"/>
    <connection from="A2-A1" to="A1-A0" fromLane="0" toLane="0" via=":A1_1_0" tl="A1" linkIndex="1" dir="s" state="O"/>
    <connection from="A2-A1" to="A1-B1" fromLane="1" toLane="1" via=":A1_2_0" tl="A1" linkIndex="2" dir="l" state="o"/>
    <connection from="A2-A3" to="A3-B3" fromLane="0" toLane="0" via=":A3_6_0" tl="A3" linkIndex="6" dir="r" state="O"/>
    <connection from="A2-A3" to="A3-A4" fromLane="0" toLane="0" via=":A3_7_0" tl="A3" linkIndex="7" dir="s" state="O"/>
    <connection from="A2-A3" to="A3-W3" fromLane="1" toLane="1" via=":A3_8_0" tl="A3" linkIndex="8" dir="l" state="o"/>
    <connection from="A2-B2" to="B2-B1" fromLane="0" toLane="0" via=":B2_9_0" tl="B2" linkIndex="9" dir="r" state="o"/>
    <connection from="A2-B2" to="B2-C2" fromLane="0" toLane="0" via=":B2_10_0" tl="B2" linkIndex="10" dir="s" state="o"/>
    <connection from="A2-B2" to="B2-B3" fromLane="1" toLane="1" via=":B2_11_0" tl="B2" linkIndex="11" dir="l" state="o"/>
    <connection from="A3-A2" to="A2-W2" fromLane="0" toLane="0" via=":A2_0_0" tl="A2" linkIndex="0" dir="r" state="O"/>
    <connection from="A3-A2" to="A2-A1" fromLane="0" toLane="0" via=":A2_1_0" tl="A2" linkIndex="1" dir="s" state="O"/>
    <connection from="A3-A2" to="A2-B2" fromLane="1" toLane="1" via=":A2_2_0" tl="A2" linkIndex="2" dir="l" state="o"/>
    <connection from="A3-A4" to="A4-B4" fromLane="0" toLane="0" via=":A4_6_0" tl="A4" linkIndex="6" dir="r" state="O"/>
    <connection from="A3-A4" to="A4-A5" fromLane="0" toLane="0" via=":A4_7_0" tl="A4" linkIndex="7" dir="s" state="O"/>
    <connection from="A3-A4" to="A4-W4" fromLane="1" toLane="1" via=":A4_8_0" tl="A4" linkIndex="8" dir="l" state="o"/>
    <connection from="A3-B3" to="B3-B2" fromLane="0" toLane="0" via=":B3_9_0" tl="B3" linkIndex="9" dir="r" state="o"/>
    <connection from="A3-B3" to="B3-C3" fromLane="0" toLane="0" via=":B3_10_0" tl="B3" linkIndex="10" dir="s" state="o"/>
    <connection from="A3-B3" to="B3-B4" fromLane="1" toLane="1" via=":B3_11_0" tl="B3" linkIndex="11" dir="l" state="o"/>
    <connection from="A4-A3" to="A3-W3" fromLane="0" toLane="0" via=":A3_0_0" tl="A3" linkIndex="0" dir="r" state="O"/>
    <connection from="A4-A3" to="A3-A2" fromLane="0" toLane="0" via=":A3_1_0" tl="A3" linkIndex="1" dir="s" state="O"/>
    <connection from="A4-A3" to="A3-B3" fromLane="1" toLane="1" via=":A3_2_0" tl="A3" linkIndex="2" dir="l" state="o"/>
    <connection from="A4-B4" to="B4-B3" fromLane="0" toLane="0" via=":B4_9_0" tl="B4" linkIndex="9" dir="r" state="o"/>
    <connection from="A4-B4" to="B4-C4" fromLane="0" toLane="0" via=":B4_10_0" tl="B4" linkIndex="10" dir="s" state="o"/>
    <connection from="A4-B4" to="B4-B5" fromLane="1" toLane="1" via=":B4_11_0" tl="B4" linkIndex="11" dir="l" state="o"/>
    <connection from="A5-A4" to="A4-W4" fromLane="0" toLane="0" via=":A4_0_0" tl="A4" linkIndex="0" dir="r" state="O"/>
    <connection from="A5-A4" to="A4-A3" fromLane="0" toLane="0" via=":A4_1_0" tl="A4" linkIndex="1" dir="s" state="O"/>
    <connection from="A5-A4" to="A4-B4" fromLane="1" toLane="1" via=":A4_2_0" tl="A4" linkIndex="2" dir="l" state="o"/>
    <connection from="B0-B1" to="B1-C1" fromLane="0" toLane="0" via=":B1_6_0" tl="B1" linkIndex="6" dir="r" state="O"/>
    <connection from="B0-B1" to="B1-B2" fromLane="0" toLane="0" via=":B1_7_0" tl="B1" linkIndex="7" dir="s" state="O"/>
    <connection from="B0-B1" to="B1-A1" fromLane="1" toLane="1" via=":B1_8_0" tl="B1" linkIndex="8" dir="l" state="o"/>
    <connection from="B1-A1" to="A1-A2" fromLane="0" toLane="0" via=":A1_3_0" tl="A1" linkIndex="3" dir="r" state="o"/>
    <connection from="B1-A1" to="A1-W1" fromLane="0" toLane="0" via=":A1_4_0" tl="A1" linkIndex="4" dir="s" state="o"/>
    <connection from="B1-A1" to="A1-A0" fromLane="1" toLane="1" via=":A1_5_0" tl="A1" linkIndex="5" dir="l" state="o"/>
    <connection from="B1-B2" to="B2-C2" fromLane="0" toLane="0" via=":B2_6_0" tl="B2" linkIndex="6" dir="r" state="O"/>
    <connection from="B1-B2" to="B2-B3" fromLane="0" toLane="0" via=":B2_7_0" tl="B2" linkIndex="7" dir="s" state="O"/>
    <connection from="B1-B2" to="B2-A2" fromLane="1" toLane="1" via=":B2_8_0" tl="B2" linkIndex="8" dir="l" state="o"/>
    <connection from="B1-C1" to="C1-C0" fromLane="0" toLane="0" via=":C1_9_0" tl="C1" linkIndex="9" dir="r" state="o"/>
    <connection from="B1-C1" to="C1-D1" fromLane="0" toLane="0" via=":C1_10_0" tl="C1" linkIndex="10" dir="s" state="o"/>
    <connection from="B1-C1" to="C1-C2" fromLane="1" toLane="1" via=":C1_11_0" tl="C1" linkIndex="11" dir="l" state="o"/>
    <connection from="B2-A2" to="A2-A3" fromLane="0" toLane="0" via=":A2_3_0" tl="A2" linkIndex="3" dir="r" state="o"/>
    <connection from="B2-A2" to="A2-W2" fromLane="0" toLane="0" via=":A2_4_0" tl="A2" linkIndex="4" dir="s" state="o"/>
    <connection from="B2-A2" to="A2-A1" fromLane="1" toLane="1" via=":A2_5_0" tl="A2" linkIndex="5" dir="l" state="o"/>
    <connection from="B2-B1" to="B1-A1" fromLane="0" toLane="0" via=":B1_0_0" tl="B1" linkIndex="0" dir="r" state="O"/>
    <connection from="B2-B1" to="B1-B0" fromLane="0" toLane="0" via=":B1_1_0" tl="B1" linkIndex="1" dir="s" state="O"/>
    <connection from="B2-B1" to="B1-C1" fromLane="1" toLane="1" via=":B1_2_0" tl="B1" linkIndex="2" dir="l" state="o"/>
    <connection from="B2-B3" to="B3-C3" fromLane="0" toLane="0" via=":B3_6_0" tl="B3" linkIndex="6" dir="r" state="O"/>
    <connection from="B2-B3" to="B3-B4" fromLane="0" toLane="0" via=":B3_7_0" tl="B3" linkIndex="7" dir="s" state="O"/>
    <connection from="B2-B3" to="B3-A3" fromLane="1" toLane="1" via=":B3_8_0" tl="B3" linkIndex="8" dir="l" state="o"/>
    <connection from="B2-C2" to="C2-C1" fromLane="0" toLane="0" via=":C2_9_0" tl="C2" linkIndex="9" dir="r" state="o"/>
    <connection from="B2-C2" to="C2-D2" fromLane="0" toLane="0" via=":C2_10_0" tl="C2" linkIndex="10" dir="s" state="o"/>
    <connection from="B2-C2" to="C2-C3" fromLane="1" toLane="1" via=":C2_11_0" tl="C2" linkIndex="11" dir="l" state="o"/>
    <connection from="B3-A3" to="A3-A4" fromLane="0" toLane="0" via=":A3_3_0" tl="A3" linkIndex="3" dir="r" state="o"/>
    <connection from="B3-A3" to="A3-W3" fromLane="0" toLane="0" via=":A3_4_0" tl="A3" linkIndex="4" dir="s" state="o"/>
    <connection from="B3-A3" to="A3-A2" fromLane="1" toLane="1" via=":A3_5_0" tl="A3" linkIndex="5" dir="l" state="o"/>
    <connection from="B3-B2" to="B2-A2" fromLane="0" toLane="0" via=":B2_0_0" tl="B2" linkIndex="0" dir="r" state="O"/>
    <connection from="B3-B2" to="B2-B1" fromLane="0" toLane="0" via=":B2_1_0" tl="B2" linkIndex="1" dir="s" state="O"/>
    <connection from="B3-B2" to="B2-C2" fromLane="1" toLane="1" via=":B2_2_0" tl="B2" linkIndex="2" dir="l" state="o"/>
    <connection from="B3-B4" to="B4-C4" fromLane="0" toLane="0" via=":B4_6_0" tl="B4" linkIndex="6" dir="r" state="O"/>
    <connection from="B3-B4" to="B4-B5" fromLane="0" toLane="0" via=":B4_7_0" tl="B4" linkIndex="7" dir="s" state="O"/>
    <connection from="B3-B4" to="B4-A4" fromLane="1" toLane="1" via=":B4_8_0" tl="B4" linkIndex="8" dir="l" state="o"/>
    <connection from="B3-C3" to="C3-C2" fromLane="0" toLane="0" via=":C3_9_0" tl="C3" linkIndex="9" dir="r" state="o"/>
    <connection from="B3-C3" to="C3-D3" fromLane="0" toLane="0" via=":C3_10_0" tl="C3" linkIndex="10" dir="s" state="o"/>
    <connection from="B3-C3" to="C3-C4" fromLane="1" toLane="1" via=":C3_11_0" tl="C3" linkIndex="11" dir="l" state="o"/>
    <connection from="B4-A4" to="A4-A5" fromLane="0" toLane="0" via=":A4_3_0" tl="A4" linkIndex="3" dir="r" state="o"/>
    <connection from="B4-A4" to="A4-W4" fromLane="0" toLane="0" via=":A4_4_0" tl="A4" linkIndex="4" dir="s" state="o"/>
    <connection from="B4-A4" to="A4-A3" fromLane="1" toLane="1" via=":A4_5_0" tl="A4" linkIndex="5" dir="l" state="o"/>
    <connection from="B4-B3" to="B3-A3" fromLane="0" toLane="0" via=":B3_0_0" tl="B3" linkIndex="0" dir="r" state="O"/>
    <connection from="B4-B3" to="B3-B2" fromLane="0" toLane="0" via=":B3_1_0" tl="B3" linkIndex="1" dir="s" state="O"/>
    <connection from="B4-B3" to="B3-C3" fromLane="1" toLane="1" via=":B3_2_0" tl="B3" linkIndex="2" dir="l" state="o"/>
    <connection from="B4-C4" to="C4-C3" fromLane="0" toLane="0" via=":C4_9_0" tl="C4" linkIndex="9" dir="r" state="o"/>
    <connection from="B4-C4" to="C4-D4" fromLane="0" toLane="0" via=":C4_10_0" tl="C4" linkIndex="10" dir="s" state="o"/>
    <connection from="B4-C4" to="C4-C5" fromLane="1" toLane="1" via=":C4_11_0" tl="C4" linkIndex="11" dir="l" state="o"/>
    <connection from="B5-B4" to="B4-A4" fromLane="0" toLane="0" via=":B4_0_0" tl="B4" linkIndex="0" dir="r" state="O"/>
    <connection from="B5-B4" to="B4-B3" fromLane="0" toLane="0" via=":B4_1_0" tl="B4" linkIndex="1" dir="s" state="O"/>
    <connection from="B5-B4" to="B4-C4" fromLane="1" toLane="1" via=":B4_2_0" tl="B4" linkIndex="2" dir="l" state="o"/>
    <connection from="C0-C1" to="C1-D1" fromLane="0" toLane="0" via=":C1_6_0" tl="C1" linkIndex="6" dir="r" state="O"/>
    <connection from="C0-C1" to="C1-C2" fromLane="0" toLane="0" via=":C1_7_0" tl="C1" linkIndex="7" dir="s" state="O"/>
    <connection from="C0-C1" to="C1-B1" fromLane="1" toLane="1" via=":C1_8_0" tl="C1" linkIndex="8" dir="l" state="o"/>
    <connection from="C1-B1" to="B1-B2" fromLane="0" toLane="0" via=":B1_3_0" tl="B1" linkIndex="3" dir="r" state="o"/>
    <connection from="C1-B1" to="B1-A1" fromLane="0" toLane="0" via=":B1_4_0" tl="B1" linkIndex="4" dir="s" state="o"/>
    <connection from="C1-B1" to="B1-B0" fromLane="1" toLane="1" via=":B1_5_0" tl="B1" linkIndex="5" dir="l" state="o"/>
    <connection from="C1-C2" to="C2-D2" fromLane="0" toLane="0" via=":C2_6_0" tl="C2" linkIndex="6" dir="r" state="O"/>
    <connection from="C1-C2" to="C2-C3" fromLane="0" toLane="0" via=":C2_7_0" tl="C2" linkIndex="7" dir="s" state="O"/>
    <connection from="C1-C2" to="C2-B2" fromLane="1" toLane="1" via=":C2_8_0" tl="C2" linkIndex="8" dir="l" state="o"/>
    <connection from="C1-D1" to="D1-D0" fromLane="0" toLane="0" via=":D1_9_0" tl="D1" linkIndex="9" dir="r" state="o"/>
    <connection from="C1-D1" to="D1-E1" fromLane="0" toLane="0" via=":D1_10_0" tl="D1" linkIndex="10" dir="s" state="o"/>
    <connection from="C1-D1" to="D1-D2" fromLane="1" toLane="1" via=":D1_11_0" tl="D1" linkIndex="11" dir="l" state="o"/>
    <connection from="C2-B2" to="B2-B3" fromLane="0" toLane="0" via=":B2_3_0" tl="B2" linkIndex="3" dir="r" state="o"/>
    <connection from="C2-B2" to="B2-A2" fromLane="0" toLane="0" via=":B2_4_0" tl="B2" linkIndex="4" dir="s" state="o"/>
    <connection from="C2-B2" to="B2-B1" fromLane="1" toLane="1" via=":B2_5_0" tl="B2" linkIndex="5" dir="l" state="o"/>
    <connection from="C2-C1" to="C1-B1" fromLane="0" toLane="0" via=":C1_0_0" tl="C1" linkIndex="0" dir="r" state="O"/>
    <connection from="C2-C1" to="C1-C0" fromLane="0" toLane="0" via=":C1_1_0" tl="C1" linkIndex="1" dir="s" state="O"/>
    <connection from="C2-C1" to="C1-D1" fromLane="1" toLane="1" via=":C1_2_0" tl="C1" linkIndex="2" dir="l" state="o"/>
    <connection from="C2-C3" to="C3-D3" fromLane="0" toLane="0" via=":C3_6_0" tl="C3" linkIndex="6" dir="r" state="O"/>
    <connection from="C2-C3" to="C3-C4" fromLane="0" toLane="0" via=":C3_7_0" tl="C3" linkIndex="7" dir="s" state="O"/>
    <connection from="C2-C3" to="C3-B3" fromLane="1" toLane="1" via=":C3_8_0" tl="C3" linkIndex="8" dir="l" state="o"/>
    <connection from="C2-D2" to="D2-D1" fromLane="0" toLane="0" via=":D2_9_0" tl="D2" linkIndex="9" dir="r" state="o"/>
    <connection from="C2-D2" to="D2-E2" fromLane="0" toLane="0" via=":D2_10_0" tl="D2" linkIndex="10" dir="s" state="o"/>
    <connection from="C2-D2" to="D2-D3" fromLane="1" toLane="1" via=":D2_11_0" tl="D2" linkIndex="11" dir="l" state="o"/>
    <connection from="C3-B3" to="B3-B4" fromLane="0" toLane="0" via=":B3_3_0" tl="B3" linkIndex="3" dir="r" state="o"/>
    <connection from="C3-B3" to="B3-A3" fromLane="0" toLane="0" via=":B3_4_0" tl="B3" linkIndex="4" dir="s" state="o"/>
    <connection from="C3-B3" to="B3-B2" fromLane="1" toLane="1" via=":B3_5_0" tl="B3" linkIndex="5" dir="l" state="o"/>
    <connection from="C3-C2" to="C2-B2" fromLane="0" toLane="0" via=":C2_0_0" tl="C2" linkIndex="0" dir="r" state="O"/>
    <connection from="C3-C2" to="C2-C1" fromLane="0" toLane="0" via=":C2_1_0" tl="C2" linkIndex="1" dir="s" state="O"/>
    <connection from="C3-C2" to="C2-D2" fromLane="1" toLane="1" via=":C2_2_0" tl="C2" linkIndex="2" dir="l" state="o"/>
    <connection from="C3-C4" to="C4-D4" fromLane="0" toLane="0" via=":C4_6_0" tl="C4" linkIndex="6" dir="r" state="O"/>
    <connection from="C3-C4" to="C4-C5" fromLane="0" toLane="0" via=":C4_7_0" tl="C4" linkIndex="7" dir="s" state="O"/>
    <connection from="C3-C4" to="C4-B4" fromLane="1" toLane="1" via=":C4_8_0" tl="C4" linkIndex="8" dir="l" state="o"/>
    <connection from="C3-D3" to="D3-D2" fromLane="0" toLane="0" via=":D3_9_0" tl="D3" linkIndex="9" dir="r" state="o"/>
    <connection from="C3-D3" to="D3-E3" fromLane="0" toLane="0" via=":D3_10_0" tl="D3" linkIndex="10" dir="s" state="o"/>
    <connection from="C3-D3" to="D3-D4" fromLane="1" toLane="1" via=":D3_11_0" tl="D3" linkIndex="11" dir="l" state="o"/>
    <connection from="C4-B4" to="B4-B5" fromLane="0" toLane="0" via=":B4_3_0" tl="B4" linkIndex="3" dir="r" state="o"/>
    <connection from="C4-B4" to="B4-A4" fromLane="0" toLane="0" via=":B4_4_0" tl="B4" linkIndex="4" dir="s" state="o"/>
    <connection from="C4-B4" to="B4-B3" fromLane="1" toLane="1" via=":B4_5_0" tl="B4" linkIndex="5" dir="l" state="o"/>
    <connection from="C4-C3" to="C3-B3" fromLane="0" toLane="0" via=":C3_0_0" tl="C3" linkIndex="0" dir="r" state="O"/>
    <connection from="C4-C3" to="C3-C2" fromLane="0" toLane="0" via=":C3_1_0" tl="C3" linkIndex="1" dir="s" state="O"/>
    <connection from="C4-C3" to="C3-D3" fromLane="1" toLane="1" via=":C3_2_0" tl="C3" linkIndex="2" dir="l" state="o"/>
    <connection from="C4-D4" to="D4-D3" fromLane="0" toLane="0" via=":D4_9_0" tl="D4" linkIndex="9" dir="r" state="o"/>
    <connection from="C4-D4" to="D4-E4" fromLane="0" toLane="0" via=":D4_10_0" tl="D4" linkIndex="10" dir="s" state="o"/>
    <connection from="C4-D4" to="D4-D5" fromLane="1" toLane="1" via=":D4_11_0" tl="D4" linkIndex="11" dir="l" state="o"/>
    <connection from="C5-C4" to="C4-B4" fromLane="0" toLane="0" via=":C4_0_0" tl="C4" linkIndex="0" dir="r" state="O"/>
    <connection from="C5-C4" to="C4-C3" fromLane="0" toLane="0" via=":C4_1_0" tl="C4" linkIndex="1" dir="s" state="O"/>
    <connection from="C5-C4" to="C4-D4" fromLane="1" toLane="1" via=":C4_2_0" tl="C4" linkIndex="2" dir="l" state="o"/>
    <connection from="D0-D1" to="D1-E1" fromLane="0" toLane="0" via=":D1_6_0" tl="D1" linkIndex="6" dir="r" state="O"/>
    <connection from="D0-D1" to="D1-D2" fromLane="0" toLane="0" via=":D1_7_0" tl="D1" linkIndex="7" dir="s" state="O"/>
    <connection from="D0-D1" to="D1-C1" fromLane="1" toLane="1" via=":D1_8_0" tl="D1" linkIndex="8" dir="l" state="o"/>
    <connection from="D1-C1" to="C1-C2" fromLane="0" toLane="0" via=":C1_3_0" tl="C1" linkIndex="3" dir="r" state="o"/>
    <connection from="D1-C1" to="C1-B1" fromLane="0" toLane="0" via=":C1_4_0" tl="C1" linkIndex="4" dir="s" state="o"/>
    <connection from="D1-C1" to="C1-C0" fromLane="1" toLane="1" via=":C1_5_0" tl="C1" linkIndex="5" dir="l" state="o"/>
    <connection from="D1-D2" to="D2-E2" fromLane="0" toLane="0" via=":D2_6_0" tl="D2" linkIndex="6" dir="r" state="O"/>
    <connection from="D1-D2" to="D2-D3" fromLane="0" toLane="0" via=":D2_7_0" tl="D2" linkIndex="7" dir="s" state="O"/>
    <connection from="D1-D2" to="D2-C2" fromLane="1" toLane="1" via=":D2_8_0" tl="D2" linkIndex="8" dir="l" state="o"/>
    <connection from="D2-C2" to="C2-C3" fromLane="0" toLane="0" via=":C2_3_0" tl="C2" linkIndex="3" dir="r" state="o"/>
    <connection from="D2-C2" to="C2-B2" fromLane="0" toLane="0" via=":C2_4_0" tl="C2" linkIndex="4" dir="s" state="o"/>
    <connection from="D2-C2" to="C2-C1" fromLane="1" toLane="1" via=":C2_5_0" tl="C2" linkIndex="5" dir="l" state="o"/>
    <connection from="D2-D1" to="D1-C1" fromLane="0" toLane="0" via=":D1_0_0" tl="D1" linkIndex="0" dir="r" state="O"/>
    <connection from="D2-D1" to="D1-D0" fromLane="0" toLane="0" via=":D1_1_0" tl="D1" linkIndex="1" dir="s" state="O"/>
    <connection from="D2-D1" to="D1-E1" fromLane="1" toLane="1" via=":D1_2_0" tl="D1" linkIndex="2" dir="l" state="o"/>
    <connection from="D2-D3" to="D3-E3" fromLane="0" toLane="0" via=":D3_6_0" tl="D3" linkIndex="6" dir="r" state="O"/>
    <connection from="D2-D3" to="D3-D4" fromLane="0" toLane="0" via=":D3_7_0" tl="D3" linkIndex="7" dir="s" state="O"/>
    <connection from="D2-D3" to="D3-C3" fromLane="1" toLane="1" via=":D3_8_0" tl="D3" linkIndex="8" dir="l" state="o"/>
    <connection from="D3-C3" to="C3-C4" fromLane="0" toLane="0" via=":C3_3_0" tl="C3" linkIndex="3" dir="r" state="o"/>
    <connection from="D3-C3" to="C3-B3" fromLane="0" toLane="0" via=":C3_4_0" tl="C3" linkIndex="4" dir="s" state="o"/>
    <connection from="D3-C3" to="C3-C2" fromLane="1" toLane="1" via=":C3_5_0" tl="C3" linkIndex="5" dir="l" state="o"/>
    <connection from="D3-D2" to="D2-C2" fromLane="0" toLane="0" via=":D2_0_0" tl="D2" linkIndex="0" dir="r" state="O"/>
    <connection from="D3-D2" to="D2-D1" fromLane="0" toLane="0" via=":D2_1_0" tl="D2" linkIndex="1" dir="s" state="O"/>
    <connection from="D3-D2" to="D2-E2" fromLane="1" toLane="1" via=":D2_2_0" tl="D2" linkIndex="2" dir="l" state="o"/>
    <connection from="D3-D4" to="D4-E4" fromLane="0" toLane="0" via=":D4_6_0" tl="D4" linkIndex="6" dir="r" state="O"/>
    <connection from="D3-D4" to="D4-D5" fromLane="0" toLane="0" via=":D4_7_0" tl="D4" linkIndex="7" dir="s" state="O"/>
    <connection from="D3-D4" to="D4-C4" fromLane="1" toLane="1" via=":D4_8_0" tl="D4" linkIndex="8" dir="l" state="o"/>
    <connection from="D4-C4" to="C4-C5" fromLane="0" toLane="0" via=":C4_3_0" tl="C4" linkIndex="3" dir="r" state="o"/>
    <connection from="D4-C4" to="C4-B4" fromLane="0" toLane="0" via=":C4_4_0" tl="C4" linkIndex="4" dir="s" state="o"/>
    <connection from="D4-C4" to="C4-C3" fromLane="1" toLane="1" via=":C4_5_0" tl="C4" linkIndex="5" dir="l" state="o"/>
    <connection from="D4-D3" to="D3-C3" fromLane="0" toLane="0" via=":D3_0_0" tl="D3" linkIndex="0" dir="r" state="O"/>
    <connection from="D4-D3" to="D3-D2" fromLane="0" toLane="0" via=":D3_1_0" tl="D3" linkIndex="1" dir="s" state="O"/>
    <connection from="D4-D3" to="D3-E3" fromLane="1" toLane="1" via=":D3_2_0" tl="D3" linkIndex="2" dir="l" state="o"/>
    <connection from="D5-D4" to="D4-C4" fromLane="0" toLane="0" via=":D4_0_0" tl="D4" linkIndex="0" dir="r" state="O"/>
    <connection from="D5-D4" to="D4-D3" fromLane="0" toLane="0" via=":D4_1_0" tl="D4" linkIndex="1" dir="s" state="O"/>
    <connection from="D5-D4" to="D4-E4" fromLane="1" toLane="1" via=":D4_2_0" tl="D4" linkIndex="2" dir="l" state="o"/>
    <connection from="E1-D1" to="D1-D2" fromLane="0" toLane="0" via=":D1_3_0" tl="D1" linkIndex="3" dir="r" state="o"/>
    <connection from="E1-D1" to="D1-C1" fromLane="0" toLane="0" via=":D1_4_0" tl="D1" linkIndex="4" dir="s" state="o"/>
    <connection from="E1-D1" to="D1-D0" fromLane="1" toLane="1" via=":D1_5_0" tl="D1" linkIndex="5" dir="l" state="o"/>
    <connection from="E2-D2" to="D2-D3" fromLane="0" toLane="0" via=":D2_3_0" tl="D2" linkIndex="3" dir="r" state="o"/>
    <connection from="E2-D2" to="D2-C2" fromLane="0" toLane="0" via=":D2_4_0" tl="D2" linkIndex="4" dir="s" state="o"/>
    <connection from="E2-D2" to="D2-D1" fromLane="1" toLane="1" via=":D2_5_0" tl="D2" linkIndex="5" dir="l" state="o"/>
    <connection from="E3-D3" to="D3-D4" fromLane="0" toLane="0" via=":D3_3_0" tl="D3" linkIndex="3" dir="r" state="o"/>
    <connection from="E3-D3" to="D3-C3" fromLane="0" toLane="0" via=":D3_4_0" tl="D3" linkIndex="4" dir="s" state="o"/>
    <connection from="E3-D3" to="D3-D2" fromLane="1" toLane="1" via=":D3_5_0" tl="D3" linkIndex="5" dir="l" state="o"/>
    <connection from="E4-D4" to="D4-D5" fromLane="0" toLane="0" via=":D4_3_0" tl="D4" linkIndex="3" dir="r" state="o"/>
    <connection from="E4-D4" to="D4-C4" fromLane="0" toLane="0" via=":D4_4_0" tl="D4" linkIndex="4" dir="s" state="o"/>
    <connection from="E4-D4" to="D4-D3" fromLane="1" toLane="1" via=":D4_5_0" tl="D4" linkIndex="5" dir="l" state="o"/>
    <connection from="W1-A1" to="A1-A0" fromLane="0" toLane="0" via=":A1_9_0" tl="A1" linkIndex="9" dir="r" state="o"/>
    <connection from="W1-A1" to="A1-B1" fromLane="0" toLane="0" via=":A1_10_0" tl="A1" linkIndex="10" dir="s" state="o"/>
    <connection from="W1-A1" to="A1-A2" fromLane="1" toLane="1" via=":A1_11_0" tl="A1" linkIndex="11" dir="l" state="o"/>
    <connection from="W2-A2" to="A2-A1" fromLane="0" toLane="0" via=":A2_9_0" tl="A2" linkIndex="9" dir="r" state="o"/>
    <connection from="W2-A2" to="A2-B2" fromLane="0" toLane="0" via=":A2_10_0" tl="A2" linkIndex="10" dir="s" state="o"/>
    <connection from="W2-A2" to="A2-A3" fromLane="1" toLane="1" via=":A2_11_0" tl="A2" linkIndex="11" dir="l" state="o"/>
    <connection from="W3-A3" to="A3-A2" fromLane="0" toLane="0" via=":A3_9_0" tl="A3" linkIndex="9" dir="r" state="o"/>
    <connection from="W3-A3" to="A3-B3" fromLane="0" toLane="0" via=":A3_10_0" tl="A3" linkIndex="10" dir="s" state="o"/>
    <connection from="W3-A3" to="A3-A4" fromLane="1" toLane="1" via=":A3_11_0" tl="A3" linkIndex="11" dir="l" state="o"/>
    <connection from="W4-A4" to="A4-A3" fromLane="0" toLane="0" via=":A4_9_0" tl="A4" linkIndex="9" dir="r" state="o"/>
    <connection from="W4-A4" to="A4-B4" fromLane="0" toLane="0" via=":A4_10_0" tl="A4" linkIndex="10" dir="s" state="o"/>
    <connection from="W4-A4" to="A4-A5" fromLane="1" toLane="1" via=":A4_11_0" tl="A4" linkIndex="11" dir="l" state="o"/>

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
    <connection from=":A2_0" to="A2-W2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A2_1" to="A2-A1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A2_2" to="A2-B2" fromLane="0" toLane="1" via=":A2_12_0" dir="l" state="m"/>
    <connection from=":A2_12" to="A2-B2" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":A2_3" to="A2-A3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A2_4" to="A2-W2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A2_5" to="A2-A1" fromLane="0" toLane="1" via=":A2_13_0" dir="l" state="m"/>
    <connection from=":A2_13" to="A2-A1" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":A2_6" to="A2-B2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A2_7" to="A2-A3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A2_8" to="A2-W2" fromLane="0" toLane="1" via=":A2_14_0" dir="l" state="m"/>
    <connection from=":A2_14" to="A2-W2" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":A2_9" to="A2-A1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A2_10" to="A2-B2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A2_11" to="A2-A3" fromLane="0" toLane="1" via=":A2_15_0" dir="l" state="m"/>
    <connection from=":A2_15" to="A2-A3" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":A3_0" to="A3-W3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A3_1" to="A3-A2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A3_2" to="A3-B3" fromLane="0" toLane="1" via=":A3_12_0" dir="l" state="m"/>
    <connection from=":A3_12" to="A3-B3" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":A3_3" to="A3-A4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A3_4" to="A3-W3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A3_5" to="A3-A2" fromLane="0" toLane="1" via=":A3_13_0" dir="l" state="m"/>
    <connection from=":A3_13" to="A3-A2" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":A3_6" to="A3-B3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A3_7" to="A3-A4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A3_8" to="A3-W3" fromLane="0" toLane="1" via=":A3_14_0" dir="l" state="m"/>
    <connection from=":A3_14" to="A3-W3" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":A3_9" to="A3-A2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A3_10" to="A3-B3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A3_11" to="A3-A4" fromLane="0" toLane="1" via=":A3_15_0" dir="l" state="m"/>
    <connection from=":A3_15" to="A3-A4" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":A4_0" to="A4-W4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A4_1" to="A4-A3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A4_2" to="A4-B4" fromLane="0" toLane="1" via=":A4_12_0" dir="l" state="m"/>
    <connection from=":A4_12" to="A4-B4" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":A4_3" to="A4-A5" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A4_4" to="A4-W4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A4_5" to="A4-A3" fromLane="0" toLane="1" via=":A4_13_0" dir="l" state="m"/>
    <connection from=":A4_13" to="A4-A3" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":A4_6" to="A4-B4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A4_7" to="A4-A5" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A4_8" to="A4-W4" fromLane="0" toLane="1" via=":A4_14_0" dir="l" state="m"/>
    <connection from=":A4_14" to="A4-W4" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":A4_9" to="A4-A3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A4_10" to="A4-B4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A4_11" to="A4-A5" fromLane="0" toLane="1" via=":A4_15_0" dir="l" state="m"/>
    <connection from=":A4_15" to="A4-A5" fromLane="0" toLane="1" dir="l" state="M"/>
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
    <connection from=":B2_0" to="B2-A2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B2_1" to="B2-B1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B2_2" to="B2-C2" fromLane="0" toLane="1" via=":B2_12_0" dir="l" state="m"/>
    <connection from=":B2_12" to="B2-C2" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":B2_3" to="B2-B3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B2_4" to="B2-A2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B2_5" to="B2-B1" fromLane="0" toLane="1" via=":B2_13_0" dir="l" state="m"/>
    <connection from=":B2_13" to="B2-B1" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":B2_6" to="B2-C2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B2_7" to="B2-B3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B2_8" to="B2-A2" fromLane="0" toLane="1" via=":B2_14_0" dir="l" state="m"/>
    <connection from=":B2_14" to="B2-A2" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":B2_9" to="B2-B1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B2_10" to="B2-C2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B2_11" to="B2-B3" fromLane="0" toLane="1" via=":B2_15_0" dir="l" state="m"/>
    <connection from=":B2_15" to="B2-B3" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":B3_0" to="B3-A3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B3_1" to="B3-B2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B3_2" to="B3-C3" fromLane="0" toLane="1" via=":B3_12_0" dir="l" state="m"/>
    <connection from=":B3_12" to="B3-C3" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":B3_3" to="B3-B4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B3_4" to="B3-A3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B3_5" to="B3-B2" fromLane="0" toLane="1" via=":B3_13_0" dir="l" state="m"/>
    <connection from=":B3_13" to="B3-B2" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":B3_6" to="B3-C3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B3_7" to="B3-B4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B3_8" to="B3-A3" fromLane="0" toLane="1" via=":B3_14_0" dir="l" state="m"/>
    <connection from=":B3_14" to="B3-A3" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":B3_9" to="B3-B2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B3_10" to="B3-C3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B3_11" to="B3-B4" fromLane="0" toLane="1" via=":B3_15_0" dir="l" state="m"/>
    <connection from=":B3_15" to="B3-B4" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":B4_0" to="B4-A4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B4_1" to="B4-B3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B4_2" to="B4-C4" fromLane="0" toLane="1" via=":B4_12_0" dir="l" state="m"/>
    <connection from=":B4_12" to="B4-C4" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":B4_3" to="B4-B5" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B4_4" to="B4-A4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B4_5" to="B4-B3" fromLane="0" toLane="1" via=":B4_13_0" dir="l" state="m"/>
    <connection from=":B4_13" to="B4-B3" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":B4_6" to="B4-C4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B4_7" to="B4-B5" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B4_8" to="B4-A4" fromLane="0" toLane="1" via=":B4_14_0" dir="l" state="m"/>
    <connection from=":B4_14" to="B4-A4" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":B4_9" to="B4-B3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B4_10" to="B4-C4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B4_11" to="B4-B5" fromLane="0" toLane="1" via=":B4_15_0" dir="l" state="m"/>
    <connection from=":B4_15" to="B4-B5" fromLane="0" toLane="1" dir="l" state="M"/>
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
    <connection from=":C2_0" to="C2-B2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C2_1" to="C2-C1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C2_2" to="C2-D2" fromLane="0" toLane="1" via=":C2_12_0" dir="l" state="m"/>
    <connection from=":C2_12" to="C2-D2" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":C2_3" to="C2-C3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C2_4" to="C2-B2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C2_5" to="C2-C1" fromLane="0" toLane="1" via=":C2_13_0" dir="l" state="m"/>
    <connection from=":C2_13" to="C2-C1" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":C2_6" to="C2-D2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C2_7" to="C2-C3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C2_8" to="C2-B2" fromLane="0" toLane="1" via=":C2_14_0" dir="l" state="m"/>
    <connection from=":C2_14" to="C2-B2" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":C2_9" to="C2-C1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C2_10" to="C2-D2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C2_11" to="C2-C3" fromLane="0" toLane="1" via=":C2_15_0" dir="l" state="m"/>
    <connection from=":C2_15" to="C2-C3" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":C3_0" to="C3-B3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C3_1" to="C3-C2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C3_2" to="C3-D3" fromLane="0" toLane="1" via=":C3_12_0" dir="l" state="m"/>
    <connection from=":C3_12" to="C3-D3" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":C3_3" to="C3-C4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C3_4" to="C3-B3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C3_5" to="C3-C2" fromLane="0" toLane="1" via=":C3_13_0" dir="l" state="m"/>
    <connection from=":C3_13" to="C3-C2" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":C3_6" to="C3-D3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C3_7" to="C3-C4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C3_8" to="C3-B3" fromLane="0" toLane="1" via=":C3_14_0" dir="l" state="m"/>
    <connection from=":C3_14" to="C3-B3" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":C3_9" to="C3-C2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C3_10" to="C3-D3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C3_11" to="C3-C4" fromLane="0" toLane="1" via=":C3_15_0" dir="l" state="m"/>
    <connection from=":C3_15" to="C3-C4" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":C4_0" to="C4-B4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C4_1" to="C4-C3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C4_2" to="C4-D4" fromLane="0" toLane="1" via=":C4_12_0" dir="l" state="m"/>
    <connection from=":C4_12" to="C4-D4" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":C4_3" to="C4-C5" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C4_4" to="C4-B4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C4_5" to="C4-C3" fromLane="0" toLane="1" via=":C4_13_0" dir="l" state="m"/>
    <connection from=":C4_13" to="C4-C3" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":C4_6" to="C4-D4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C4_7" to="C4-C5" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C4_8" to="C4-B4" fromLane="0" toLane="1" via=":C4_14_0" dir="l" state="m"/>
    <connection from=":C4_14" to="C4-B4" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":C4_9" to="C4-C3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C4_10" to="C4-D4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C4_11" to="C4-C5" fromLane="0" toLane="1" via=":C4_15_0" dir="l" state="m"/>
    <connection from=":C4_15" to="C4-C5" fromLane="0" toLane="1" dir="l" state="M"/>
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
    <connection from=":D2_0" to="D2-C2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D2_1" to="D2-D1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D2_2" to="D2-E2" fromLane="0" toLane="1" via=":D2_12_0" dir="l" state="m"/>
    <connection from=":D2_12" to="D2-E2" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":D2_3" to="D2-D3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D2_4" to="D2-C2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D2_5" to="D2-D1" fromLane="0" toLane="1" via=":D2_13_0" dir="l" state="m"/>
    <connection from=":D2_13" to="D2-D1" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":D2_6" to="D2-E2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D2_7" to="D2-D3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D2_8" to="D2-C2" fromLane="0" toLane="1" via=":D2_14_0" dir="l" state="m"/>
    <connection from=":D2_14" to="D2-C2" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":D2_9" to="D2-D1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D2_10" to="D2-E2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D2_11" to="D2-D3" fromLane="0" toLane="1" via=":D2_15_0" dir="l" state="m"/>
    <connection from=":D2_15" to="D2-D3" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":D3_0" to="D3-C3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D3_1" to="D3-D2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D3_2" to="D3-E3" fromLane="0" toLane="1" via=":D3_12_0" dir="l" state="m"/>
    <connection from=":D3_12" to="D3-E3" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":D3_3" to="D3-D4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D3_4" to="D3-C3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D3_5" to="D3-D2" fromLane="0" toLane="1" via=":D3_13_0" dir="l" state="m"/>
    <connection from=":D3_13" to="D3-D2" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":D3_6" to="D3-E3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D3_7" to="D3-D4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D3_8" to="D3-C3" fromLane="0" toLane="1" via=":D3_14_0" dir="l" state="m"/>
    <connection from=":D3_14" to="D3-C3" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":D3_9" to="D3-D2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D3_10" to="D3-E3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D3_11" to="D3-D4" fromLane="0" toLane="1" via=":D3_15_0" dir="l" state="m"/>
    <connection from=":D3_15" to="D3-D4" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":D4_0" to="D4-C4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D4_1" to="D4-D3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D4_2" to="D4-E4" fromLane="0" toLane="1" via=":D4_12_0" dir="l" state="m"/>
    <connection from=":D4_12" to="D4-E4" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":D4_3" to="D4-D5" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D4_4" to="D4-C4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D4_5" to="D4-D3" fromLane="0" toLane="1" via=":D4_13_0" dir="l" state="m"/>
    <connection from=":D4_13" to="D4-D3" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":D4_6" to="D4-E4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D4_7" to="D4-D5" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D4_8" to="D4-C4" fromLane="0" toLane="1" via=":D4_14_0" dir="l" state="m"/>
    <connection from=":D4_14" to="D4-C4" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":D4_9" to="D4-D3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D4_10" to="D4-E4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D4_11" to="D4-D5" fromLane="0" toLane="1" via=":D4_15_0" dir="l" state="m"/>
    <connection from=":D4_15" to="D4-D5" fromLane="0" toLane="1" dir="l" state="M"/>

</net>
