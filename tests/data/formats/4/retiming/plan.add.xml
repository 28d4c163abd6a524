<additional>
    <tlLogic id="A1" type="static" programID="retimed" offset="0">
        <phase duration="8" state="GGgrrrGGgrrr" minDur="5" />
        <phase duration="3" state="yyyrrryyyrrr" />
        <phase duration="1" state="rrrrrrrrrrrr" />
        <phase duration="14" state="rrrGGgrrrGGg" minDur="5" />
        <phase duration="3" state="rrryyyrrryyy" />
        <phase duration="1" state="rrrrrrrrrrrr" />
    </tlLogic>
</additional>
