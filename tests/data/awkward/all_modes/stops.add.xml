<additional>
    <busStop id="west" lane="W_C_1" startPos="40" endPos="60"/>
    <busStop id="east" lane="C_E_1" startPos="60" endPos="80"/>
</additional>
