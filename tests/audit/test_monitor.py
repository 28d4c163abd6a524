"""Each kind of fault is found when it is planted, and reported with its signal and time."""

import html
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from helpers import DATA, edit, episodes, log, long

import tsc

LAMPS = DATA / "lamps"
RED, EW, NS = "r" * 12, "rrrGGgrrrGGg", "GGgrrrGGgrrr"
END_EW, END_NS = "rrryyyrrryyy", "yyyrrryyyrrr"
WALK_EW, WALK_NS = "rrrgGgrrrgGgGrGr", "gGgrrrgGgrrrrGrG"
MAIN, LEFTS = "rrrGGrrrrGGr", "rrrrrGrrrrrG"


def playing(*phases):
    """A user's controller that has SUMO show these states, each for its seconds."""
    logic = ElementTree.Element("tlLogic", id="C", type="static", programID="planted")
    for state, seconds in phases:
        ElementTree.SubElement(logic, "phase", state=state, duration=str(seconds))
    text = f"<additional>{ElementTree.tostring(logic, encoding='unicode')}</additional>"
    Path("mine.py").write_text(f"import tsc\nclass Mine(tsc.Controller):\n    def programs(self): return {text!r}\n")
    return "mine.py:Mine"


def walks(walk, vehicles, yellow, red):
    first = [(WALK_EW, walk), (WALK_EW[:12] + "rrrr", vehicles), (END_EW + "rrrr", yellow), ("r" * 16, red)]
    return [("r" * 16, 1), *(phase for phase in first if phase[1]), (WALK_NS, 99)]


PLANTED = {
    "conflicting greens": (
        "nema_shared_phases",
        [(RED, 7), ("GGGrrrGGGrrr", 99)],
        7,
        "links 1 and 8 had green at once",
    ),
    "short yellow": ("yellow_trap", [(EW, 9), (END_EW, 2), (RED, 4), (NS, 99)], 11, "link 3 had 2 s of 4 s"),
    "short intergreen": (
        "yellow_trap",
        [(EW, 9), (END_EW, 4), (RED, 1), (NS, 99)],
        14,
        "link 1 started 5 s after link 4 ended, not 6 s",
    ),
    "yellow trap": (
        "yellow_trap",
        [(EW, 9), ("rrryyyrrrGGg", 4), ("rrrrrrrrrGGg", 99)],
        9,
        "the turn on link 5 ended while the oncoming link 10 stayed green",
    ),
    "short green": (
        "nema_shared_phases",
        [(RED, 2), (MAIN, 5), ("rrryyrrrryyr", 4), (RED, 99)],
        7,
        "link 3 had 5 s of 6 s",
    ),
    "short walk": ("minimum_green", walks(19, 13, 4, 2), 20, "link 12 had 19 s of 20 s"),
    "too little time to cross": (
        "short_walk",
        walks(9, 0, 3, 1),
        14,
        "link 0 started 13 s after the walk on link 12 began, not 13.3 s",
    ),
    "rings out of order": (
        "nema_shared_phases",
        [(MAIN, 9), ("rrryyrrrryyr", 4), (RED, 2), (LEFTS, 99)],
        15,
        f"a ring went back from {MAIN} to {LEFTS} within one barrier",
    ),
}


@pytest.mark.parametrize("kind", PLANTED)
def test_a_planted_fault_is_found_and_no_other(cli, kind):
    name, phases, time, detail = PLANTED[kind]
    words = ("--scenario", LAMPS / name, "--end", 60, "--episodes", 1, "--phase-order", "cyclic", "--out", "run")
    text = cli("evaluate", "--controller", playing(*phases), *words).out
    line = f"Lamp fault at signal 'C': {kind}, once. First at {time} s with seed 1: {detail}."
    assert line in text and line in log("run")
    assert episodes("run")[["lamp_faults", "lamp_cuts"]].to_numpy().tolist() == [[1, 0]]


@pytest.mark.parametrize(
    ("name", "flag", "value", "kind"),
    [
        ("minimum_green", "min_green", 6, "short walk"),
        ("yellow_trap", "yellow", 3, "short yellow"),
        ("yellow_trap", "all_red", 0, "short intergreen"),
        ("yellow_trap", "timing", "resco", "yellow trap"),
        long("short_walk", "timing", "resco", "too little time to cross"),
    ],
)
def test_a_flag_may_cut_a_programs_times_and_is_named(name, flag, value, kind):
    row = tsc.evaluate(LAMPS / name, "random", episodes=1, out="run", quiet=True, **{flag: value}).episodes.iloc[0]
    assert row.lamp_faults == 0 < row.lamp_cuts
    named = f"--timing {value}" if flag == "timing" else f"--{flag.replace('_', '-')}"
    assert f"Allowed by {named} at signal 'C': {kind}" in log("run")


@pytest.mark.parametrize(
    ("kind", "options"), [("short green", {"min_green": 5.5}), ("conflicting greens", {"timing": "resco"})]
)
def test_a_flag_excuses_no_more_than_it_asks_for(kind, options):
    name, phases, *_ = PLANTED[kind]
    run = tsc.evaluate(LAMPS / name, playing(*phases), end=60, episodes=1, quiet=True, **options)
    assert run.episodes["lamp_faults"][0] == 1


def test_the_lamps_are_audited_whatever_the_scenarios_program_is_called():
    shutil.copytree(LAMPS / "yellow_trap", "copy")
    edit("copy/plan.add.xml", 'programID="city"', 'programID="online"')
    assert tsc.evaluate("copy", "random", yellow=2, end=60, episodes=1, quiet=True).episodes["lamp_cuts"][0] > 0


@pytest.mark.usefixtures("no_workers", "no_pictures")
def test_the_report_names_each_fault_and_each_cut():
    name, phases, time, detail = PLANTED["yellow trap"]
    result = tsc.compare(LAMPS / name, ["random", playing(*phases)], all_red=0, end=90, episodes=1, quiet=True)
    page = html.unescape(result.report.read_text(encoding="utf-8"))
    assert result.episodes["lamp_faults"].tolist() == [0, 1]
    assert "The audit of the lamps found 1 fault" in page
    assert f"Lamp fault at signal 'C': yellow trap, once. First at {time} s with seed 1: {detail}." in page
    assert "Allowed by --all-red at signal 'C': short intergreen" in page
