"""What a comparison makes of its episodes' jams."""

import json
from pathlib import Path
from types import SimpleNamespace

from helpers import read_rows, scenario

from tsc.analysis.style import render
from tsc.scenario.roads import read_roads
from tsc.sim.jams.records import CAUSES, Jam
from tsc.study.jams import jam_lines, jam_maps, write_jams
from tsc.study.progress import Episode

JAM = Jam(100.0, None, "C", 0, "", "no gap", 10, 2, 0, "-E5", "=High $t", "E6", "", "", 30.0, 40.0)
SHOWN = {"program": "program", "greedy": "greedy*"}


def episode(label, seed, *jams):
    case = SimpleNamespace(scenario="town", condition={"scale": 2.0}, title="town at scale 2")
    cell = SimpleNamespace(case=case, entry=SimpleNamespace(label=label), train_seed=None)
    return Episode(cell, seed, json.loads(json.dumps({"jams": [jam._asdict() for jam in jams]})))


def roads():
    return read_roads(next(scenario("plain_cross").parent.glob("*.net.xml*")))


EPISODES = [
    episode("program", 1, JAM),
    episode("program", 2, JAM._replace(vehicles=50), JAM._replace(junction="D", cause="ring", x=70.0)),
    episode("program", 3),
    episode("greedy", 1),
]


def test_a_row_names_its_episode_first_and_keeps_names_as_text():
    write_jams(EPISODES, Path("jams.csv"))
    rows = read_rows(Path("jams.csv"), ("seed",))
    assert list(rows[0])[:6] == ["scenario", "controller", "scale", "train_seed", "seed", "began"]
    assert [(row["seed"], row["junction"]) for row in rows] == [(1, "C"), (2, "C"), (2, "D")]
    assert ",'-E5,'=High $t," in Path("jams.csv").read_text()


def test_without_a_jam_there_is_a_header_and_nothing_else():
    write_jams(EPISODES[2:], Path("jams.csv"))
    assert Path("jams.csv").read_text() == f"scenario,controller,scale,train_seed,seed,{','.join(Jam._fields)}\n"
    assert jam_lines(EPISODES[2:]) == []
    assert jam_maps(EPISODES[2:], roads(), SHOWN) == []


def test_an_entry_that_jammed_gets_one_line_on_its_largest_jam():
    assert jam_lines(EPISODES) == [
        'program on town at scale 2: 3 jams in 2 of 3 episodes, the largest on seed 2 at junction "C" (no signal), '
        'on "=High $t" from 100 s: no gap to cross. It held 52 vehicles.'
    ]


def test_the_map_has_one_mark_for_each_junction_and_cause():
    (drawn,) = jam_maps(EPISODES, roads(), SHOWN)
    (axes,) = drawn.figure.axes
    assert [marks.get_offsets().tolist() for marks in axes.collections[-2:]] == [[[30, 40]], [[70, 40]]]
    assert "held 52, in 2 episodes" in axes.get_xlabel()
    assert drawn.caption.endswith("Never jammed: greedy*.")


def test_each_cause_has_its_place_in_the_legend():
    (drawn,) = jam_maps([episode("program", 1, *(JAM._replace(cause=cause) for cause in CAUSES))], roads(), SHOWN)
    assert len(drawn.figure.legends[0].texts) == len(CAUSES)
    assert render(drawn.figure).startswith(b"\x89PNG")
