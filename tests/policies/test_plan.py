"""A file of signal programs as a controller."""

import gzip
from pathlib import Path
from xml.etree import ElementTree

import pytest
from helpers import DATA, logic_of, mean_delay, plain_sumo, read_rows, record, scenario
from lamp_check import recorded_states, spells

import tsc

CROSS = scenario("plain_cross")
PHASES = [("GGgrrrGGgrrr", 12), ("yyyrrryyyrrr", 3), ("rrrGGgrrrGGg", 20), ("rrryyyrrryyy", 3)]
pytestmark = pytest.mark.usefixtures("no_workers")


def text_of(*phases, root="additional", more="", **attributes):
    logic = logic_of(*phases)
    logic.attrib |= attributes
    return f"<{root}>{ElementTree.tostring(logic, encoding='unicode')}{more}</{root}>"


def first_row(controller, config=CROSS, **options):
    return tsc.evaluate(config, controller, episodes=1, end=200, quiet=True, **options).episodes.iloc[0]


def in_plain_sumo(text, config=CROSS, others=""):
    Path("plain.add.xml").write_text(text)
    return pytest.approx(mean_delay(plain_sumo(config, 1, "--end", 200, "-a", others + "plain.add.xml")), abs=1e-3)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("as netedit saves it.add.xml", text_of(*PHASES, programID="0").encode()),
        ("a=b+c.tll.xml", text_of(*PHASES, root="tlLogics", more='<connection from="N_C" to="C_S"/>').encode()),
        ("PLAN.XML", text_of(*PHASES).encode("utf-16")),
        ("plan.xml.gz", gzip.compress(text_of(*PHASES).encode())),
    ],
    ids=["netedit", "netconvert", "utf-16", "gzip"],
)
def test_a_file_gives_the_delay_that_plain_sumo_has_with_its_programs(name, content):
    Path(name).write_bytes(content)
    assert first_row(name)["delay"] == in_plain_sumo(text_of(*PHASES))


def test_a_file_may_set_only_an_offset():
    text = '<additional><tlLogic id="C" programID="0" offset="25"/></additional>'
    Path("offsets.add.xml").write_text(text)
    assert first_row("offsets.add.xml")["delay"] == in_plain_sumo(text) != first_row("program")["delay"]


def test_a_signal_that_a_file_leaves_out_keeps_its_timetable_of_programs():
    Path("empty.add.xml").write_text("<additional/>")
    waut = '<WAUT id="day" startProg="0"><wautSwitch time="60" to="own"/></WAUT>'
    programs = text_of(
        *PHASES,
        more=waut + '<wautJunction wautID="day" junctionID="C"/>',
    )
    Path("day.add.xml").write_text(programs)
    assert first_row("empty.add.xml", sumo_args="-a day.add.xml")["delay"] == in_plain_sumo(programs)
    assert first_row("day.add.xml")["delay"] == in_plain_sumo(programs)


def test_a_plan_keeps_its_offset_after_a_saved_state():
    Path("plan.add.xml").write_text(text_of(*PHASES, offset="7"))
    states = recorded_states(DATA / "awkward" / "saved_state", "plan.add.xml", end=450)["C"]
    starts = [start for state, start, _ in spells(states, str)[1:] if state == PHASES[0][0]]
    assert {start % 38 for start in starts} == {7}


def test_the_audit_holds_a_file_to_the_scenarios_limits():
    Path("hasty.add.xml").write_text(
        text_of(*((state, 1 if "y" in state else time) for state, time in PHASES), programID="0")
    )
    assert first_row("hasty.add.xml")["lamp_faults"] > 5


def test_only_the_chosen_signals_get_its_programs(cli):
    logics = ElementTree.parse(Path(tsc.__file__).parents[1] / "networks" / "corridor.net.xml").findall("tlLogic")
    for logic in logics:
        logic[0].set("duration", "30")
    for name, chosen in (("all.xml", logics), ("one.xml", logics[:1])):
        Path(name).write_bytes(b"<additional>%b</additional>" % b"".join(map(ElementTree.tostring, chosen)))
    said = cli(
        "evaluate",
        "--scenario",
        "corridor",
        "--end",
        200,
        "--episodes",
        1,
        "--controller",
        "all.xml",
        "--signals",
        "A1",
        "--out",
        "run",
    ).out
    assert "not used for signals 'B1', 'C1', 'D1' and 1 more" in said
    assert read_rows(Path("run/episodes.csv"), ())[0]["delay"] == first_row("one.xml", "corridor")["delay"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (text_of(*PHASES, id="elsewhere"), "is for other signals: scenario lacks signal 'elsewhere'"),
        (text_of(("GGrr", 30), ("rrGG", 30)), "it gives 'C' 4 links, and in scenario that has 12"),
        (text_of(*PHASES, more='<vType id="DEFAULT_VEHTYPE" tau="0.5"/>'), "line 1 has a <vType>"),
        (text_of(*PHASES, type="clever"), "SUMO cannot load"),
        (text_of(*PHASES)[:-20], "is cut short"),
        ("", "is empty"),
        (None, "does not exist"),
    ],
    ids=["id", "links", "type of vehicle", "kind", "cut", "empty", "missing"],
)
@pytest.mark.parametrize(
    "words", [("evaluate", "--controller"), ("compare", "--controllers")], ids=lambda words: words[0]
)
def test_a_file_that_does_not_fit_is_refused_at_once(refused, words, text, message):
    if text is not None:
        Path("plan.add.xml").write_text(text)
    error = refused(*words, "plan.add.xml", "--scenario", CROSS, "--out", "run")
    assert message in error
    assert "plan.add.xml" in error
    assert not Path("run").exists()


@pytest.mark.parametrize("command", ["train", "tune"])
def test_a_file_is_neither_trained_nor_tuned(refused, command):
    Path("plan.add.xml").write_text(text_of(*PHASES))
    assert "holds signal programs" in refused(command, "--scenario", CROSS, "--controller", "plan.add.xml")


def test_an_edited_file_is_tested_again(cli, no_figures):
    words = (
        "compare",
        "--scenario",
        CROSS,
        "--end",
        200,
        "--episodes",
        1,
        "--controllers",
        "Plan=plan.add.xml",
        "--out",
        "study",
    )
    for phases in (PHASES, [(state, time + 9 * (time > 3)) for state, time in PHASES]):
        Path("plan.add.xml").write_text(text_of(*phases))
        cli(*words)
        assert read_rows(Path("study/episodes.csv"), ())[0]["delay"] == in_plain_sumo(text_of(*phases))
    assert record("study")["entries"]["Plan"]["controller"] == str(Path("plan.add.xml").absolute())


def test_watch_takes_a_file(cli):
    Path("plan.add.xml").write_text(text_of(*PHASES))
    cli(
        "watch",
        "--scenario",
        CROSS,
        "--controller",
        "plan.add.xml",
        "--gif",
        "plan.gif",
        "--gif-from",
        5,
        "--gif-seconds",
        2,
    )
    assert Path("plan.gif").read_bytes().startswith(b"GIF8")
