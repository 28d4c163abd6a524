"""Jams that are built to have one cause, in real SUMO."""

import csv
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from helpers import long, site_of, sumo_tool

from tsc.scenario.roads import read_roads
from tsc.sim.episode import Episode, Setup
from tsc.sim.jams.records import Jam

END = 420
CROSS = {"W": (-150, 0), "C": (0, 0), "E": (150, 0), "Z": (300, 0), "N": (0, 150), "S": (0, -150)}
CROSS_ROADS = ("W-C", "C-E", "E-Z", "N-C", "C-S")
NETWORKS = [(), long(("--lefthand",)), long(("--no-internal-links",))]
AWKWARD = ("--lefthand", "--no-internal-links")


def build(nodes, roads, signals, demand, *flags, road_options="", joined=False):
    """Write a scenario of one-way roads, each named FROM-TO. Those listed first have the right of way.

    `signals` gives each signal's greens as pairs of a road and seconds. A green for no road is red for all.
    """
    if not joined:  # a scenario needs a signal that has a choice, so one stands apart
        nodes = nodes | {"w": (500, 0), "x": (600, 0), "y": (700, 0), "z": (600, 100)}
        roads, signals = (*roads, "w-x", "z-x", "x-y"), signals | {"x": [("w-x", 30), ("z-x", 30)]}
    lit = 'type="traffic_light"' + (' tl="both"' if joined else "")
    plain = 'type="priority"'
    lines = [
        f'<node id="{name}" x="{x}" y="{y}" {lit if name in signals else plain}/>' for name, (x, y) in nodes.items()
    ]
    Path("n.xml").write_text(f"<nodes>{''.join(lines)}</nodes>")
    lines = [
        f'<edge id="{road}" from="{road[0]}" to="{road[2]}" priority="{-rank}" name="={road} Street" {road_options}/>'
        for rank, road in enumerate(roads, -20)
    ]
    Path("e.xml").write_text(f"<edges>{''.join(lines)}</edges>")
    sumo_tool("netconvert", "-n", "n.xml", "-e", "e.xml", "-o", "net.xml", "--offset.disable-normalization", *flags)

    links = read_roads(Path("net.xml")).connections()
    logics = []
    for signal, greens in ({"both": next(iter(signals.values()))} if joined else signals).items():
        sources = {link.position: link.source for link in links if link.signal == signal}
        phases = []
        for green, seconds in greens:
            state = "".join("G" if sources[at].rpartition("_")[0] in green.split() else "r" for at in sorted(sources))
            phases += [(state, seconds), (state.replace("G", "y"), 3)]
        text = "".join(f'<phase state="{state}" duration="{seconds}"/>' for state, seconds in phases)
        logics.append(f'<tlLogic id="{signal}" programID="test" type="static">{text}</tlLogic>')
    Path("a.xml").write_text(f"<additional>{''.join(logics)}</additional>")
    Path("r.xml").write_text(f"<routes>{demand}</routes>")
    files = '<net-file value="net.xml"/><route-files value="r.xml"/><additional-files value="a.xml"/>'
    Path("s.sumocfg").write_text(f'<configuration>{files}<end value="{END}"/></configuration>')
    return "s.sumocfg"


def flow(roads, period, begin=0, end=3000, inside=""):
    attributes = f'begin="{begin}" end="{end}" period="{period}" departSpeed="max"'
    return f'<flow id="{roads.replace(" ", "")}{begin}" {attributes}><route edges="{roads}"/>{inside}</flow>'


def run(config, prepare=None, setup=None, **options):
    site = site_of({"scenario": config, **options})
    with Episode(site, setup or Setup(1, programs="", diagnosed=True)) as episode:
        if prepare:
            prepare(episode)
        while episode.advance() is not None:
            episode.request(np.zeros(len(site.signals), int))
        return episode.finish()


def found(outcome):
    return [(jam.junction, jam.has_signal, jam.road, jam.cause) for jam in outcome.jams]


def starved(*flags, seconds=1000):
    """Five vehicles come from the north, whose green follows a very long one."""
    demand = flow("W-C C-E E-Z", 10) + flow("N-C C-S", 10, end=50)
    return build(CROSS, CROSS_ROADS, {"C": [("W-C", seconds), ("N-C", 30)]}, demand, *flags)


@pytest.mark.parametrize("flags", NETWORKS)
def test_never_given_a_green(flags):
    assert found(run(starved(*flags))) == [("C", 1, "N-C", "no green")]


def test_a_row_says_when_where_and_how_many():
    outcome = run(starved())
    (jam,) = outcome.jams
    assert jam.began == pytest.approx(END - outcome.metrics["wait_max"], abs=1)
    assert (jam.ended, jam.vehicles, jam.outside, jam.walkers) == (None, 5, 0, 0)
    assert (jam.street, jam.next_road, jam.signal, jam.x, jam.y) == ("=N-C Street", "C-S", "C", 0, 0)


def test_a_controller_that_never_changes_gives_no_green():
    outcome = run(starved(seconds=30), setup=Setup(1, diagnosed=True), max_wait=1000, max_green=1000)
    assert found(outcome) == [("C", 1, "N-C", "no green")]


def test_a_jam_that_clears_is_one_row_with_an_end():
    demand = flow("W-C C-E E-Z", 3, end=200)
    config = build(CROSS, CROSS_ROADS, {"E": [("", 345), ("C-E", 1000)]}, demand)
    outcome = run(config, end="700")
    assert found(outcome) == [("E", 1, "C-E", "no green")]
    assert 320 < outcome.jams[0].ended < 420


def test_a_long_red_short_of_gridlock_is_no_jam():
    outcome = run(starved(seconds=290))
    assert (outcome.metrics["gridlock"], outcome.jams) == (0, [])


def test_queues_through_other_junctions_belong_to_the_jam_at_their_head():
    demand = flow("W-C C-E E-Z", 3, end=150) + flow("N-C C-E E-Z", 10, end=100)
    signals = {"C": [("W-C", 20), ("N-C", 20)], "E": [("", 1000), ("C-E", 30)]}
    outcome = run(build(CROSS, CROSS_ROADS, signals, demand), end="600")
    assert found(outcome) == [("E", 1, "C-E", "no green")]
    assert outcome.jams[0].vehicles + outcome.jams[0].outside == 60
    assert outcome.jams[0].outside == outcome.metrics["undeparted"] > 0


@pytest.mark.parametrize("joined", [long(False), True])
def test_separate_jams_are_separate_rows(joined):
    nodes = CROSS | {"M": (150, 150)}
    demand = flow("W-C C-E E-Z", 10) + flow("N-C C-S", 10) + flow("M-E E-Z", 10, begin=70)
    greens = [("W-C C-E", 1000), ("N-C M-E", 30)]
    outcome = run(build(nodes, (*CROSS_ROADS, "M-E"), {"C": greens, "E": greens}, demand, joined=joined))
    assert found(outcome) == [("C", 1, "N-C", "no green"), ("E", 1, "M-E", "no green")]
    assert [jam.signal for jam in outcome.jams] == (["both", "both"] if joined else ["C", "E"])


def without_a_gap(*flags, signals=None):
    demand = (
        '<vType id="DEFAULT_VEHTYPE" sigma="0" speedDev="0" impatience="off"/>'
        + flow("W-C C-E E-Z", 2)
        + flow("N-C C-S", 30, 20)
    )
    return build(CROSS, ("E-C", "C-W", *CROSS_ROADS), signals or {}, demand, *flags)


@pytest.mark.parametrize("flags", [*NETWORKS, AWKWARD])
def test_no_gap_to_cross(flags):
    assert found(run(without_a_gap(*flags))) == [("C", 0, "N-C", "no gap")]


def test_a_red_lamp_is_not_blamed_where_the_greens_had_no_gap():
    """The side road has red when gridlock is reached, a minute later, and at the end."""
    config = without_a_gap(signals={"C": [("W-C N-C", 15), ("W-C", 89)]})
    programs = ElementTree.parse("a.xml")
    side_road = [link.position for link in read_roads(Path("net.xml")).connections() if link.source == "N-C_0"]
    for phase in programs.find("tlLogic[@id='C']"):
        lamps = enumerate(phase.get("state"))
        phase.set("state", "".join(lamp.lower() if at in side_road else "G" for at, lamp in lamps))
    programs.write("a.xml")
    outcome = run(config, end="500")
    assert found(outcome) == [("C", 1, "N-C", "no gap")]


def with_a_full_exit(*flags):
    """The exit drains only while the main road has green, which fills it again."""
    nodes = CROSS | {"E": (40, 0)}
    signals = {"C": [("W-C", 40), ("N-C", 14)], "E": [("C-E", 10), ("", 44)]}
    return build(nodes, CROSS_ROADS, signals, flow("W-C C-E E-Z", 3) + flow("N-C C-E E-Z", 30, 60), *flags)


@pytest.mark.parametrize("flags", NETWORKS)
def test_a_full_exit(flags):
    assert found(run(with_a_full_exit(*flags))) == [("C", 1, "N-C", "full exit")]


def in_a_ring(*flags):
    """A block of four short roads, on which those who enter have the right of way."""
    corners = {"a": (0, 0), "b": (40, 0), "c": (40, 40), "d": (0, 40)}
    nodes = corners | {"A": (-100, 0), "B": (40, -100), "C": (140, 40), "D": (0, 140)}
    sides = ["a-b", "b-c", "c-d", "d-a"]
    entries = ["A-a", "B-b", "C-c", "D-d"]
    demand = "".join(flow(" ".join([entry, *(sides * 2)[at : at + 3]]), 2) for at, entry in enumerate(entries))
    return build(nodes, (*entries, *sides), {}, demand, *flags)


@pytest.mark.parametrize("flags", [*NETWORKS, AWKWARD])
def test_a_ring(flags):
    (jam,) = run(in_a_ring(*flags)).jams
    assert (jam.cause, jam.has_signal, sorted(jam.ring.split())) == ("ring", 0, ["a", "b", "c", "d"])


@pytest.mark.parametrize("jammed", [long(starved), long(without_a_gap), long(with_a_full_exit), in_a_ring])
def test_traci_finds_the_same(jammed):
    config = jammed()
    assert run(config, sumo="traci").jams == run(config).jams != []


def test_a_vehicle_at_a_stop():
    stopping = flow("W-C C-E E-Z", 5, end=1, inside='<stop lane="C-E_0" endPos="80" duration="1000"/>')
    config = build(CROSS, CROSS_ROADS, {}, stopping + flow("W-C C-E E-Z", 10, 5))
    assert found(run(config)) == [("E", 0, "C-E", "stop")]


def test_an_incident():
    def close_the_road(episode):
        episode.simulation.block("C-E", 0, 80, until=1000, closed=True)

    config = build(CROSS, CROSS_ROADS, {}, flow("W-C C-E E-Z", 10))
    assert found(run(config, close_the_road)) == [("E", 0, "C-E", "incident")]


@pytest.mark.parametrize("flags", [(), long(("--lefthand",))])
def test_no_room_to_change_lanes(flags):
    """A vehicle is in the wrong lane for its turn, and another has stopped beside it."""
    turn = "C-N" if flags else "C-S"
    stop = '<stop lane="W-C_0" endPos="-0.1" duration="1000"/>'
    demand = f'<vehicle id="stopping" depart="0" departLane="0"><route edges="W-C C-E"/>{stop}</vehicle>'
    demand += f'<vehicle id="late" depart="30" departLane="1" departPos="-1"><route edges="W-C {turn}"/></vehicle>'
    config = build(CROSS, ("W-C", "C-E", turn), {}, demand, *flags, road_options='numLanes="2"')
    assert found(run(config)) == [("C", 0, "W-C", "lane change")]


def test_walkers_who_never_get_a_green():
    walkers = (
        '<personFlow id="p" begin="0" end="30" period="10" departPos="130"><walk from="N-C" to="C-S"/></personFlow>'
    )
    signals = {"C": [("W-C", 30), ("N-C", 30)]}
    flags = ("--sidewalks.guess", "--crossings.guess")
    outcome = run(build(CROSS, CROSS_ROADS, signals, flow("W-C C-E E-Z", 10) + walkers, *flags))
    assert [(jam.junction, jam.cause, jam.vehicles, jam.walkers) for jam in outcome.jams] == [("C", "no green", 0, 3)]


def test_the_diagnosis_changes_no_score():
    config = with_a_full_exit()
    with_it, without = (run(config, setup=Setup(1, diagnosed=wanted), end="900") for wanted in (True, False))
    assert with_it.jams
    assert (with_it.metrics, with_it.shown) == (without.metrics, without.shown)


def test_an_episode_that_is_not_audited_notes_gridlock_and_no_more():
    outcome = run(starved(), setup=Setup(1, programs="", audited=False, diagnosed=True))
    assert (outcome.metrics["gridlock"], outcome.jams) == (1, [])


def test_the_window_of_a_look_ahead_notes_gridlock_and_no_more():
    site = site_of({"scenario": starved(seconds=30), "max_wait": 1000, "max_green": 1000})
    with Episode(site, Setup(1, diagnosed=True)) as episode:
        for _ in episode.window(END):
            episode.request(np.zeros(len(site.signals), int))
        outcome = episode.finish()
    assert (outcome.metrics["gridlock"], outcome.jams) == (1, [])


def rows_of(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_evaluate_writes_the_jams_and_says_so_in_a_line(cli, no_workers):
    said = cli("evaluate", "--scenario", starved(), "--controller", "program", "--episodes", 2, "--out", "out").out
    rows = rows_of("out/jams.csv")
    assert [(row["seed"], row["cause"], row["street"]) for row in rows] == [
        (seed, "no green", "'=N-C Street") for seed in "12"
    ]
    (line,) = [line for line in said.splitlines() if "jams.csv" in line]
    assert '2 jams in 2 of 2 episodes, the largest on seed 1 at junction "C" (with a signal)' in line
    assert "never given a green. It held 5 vehicles." in line


def test_without_a_jam_the_file_has_only_its_header(cli, no_workers):
    config = starved(seconds=30)
    said = cli("evaluate", "--scenario", config, "--controller", "program", "--episodes", 1, "--out", "out").out
    assert Path("out/jams.csv").read_text().splitlines() == [",".join(["seed", *Jam._fields])]
    assert "jams.csv" not in said


@pytest.mark.long
def test_the_jams_of_cologne3_begin_where_there_is_no_signal(cli):
    cli(
        "evaluate", "--scenario", "cologne3", "--scale", 1.6, "--controller", "program", "--episodes", 1, "--out", "out"
    )
    assert {(row["junction"], row["has_signal"]) for row in rows_of("out/jams.csv")} == {("409673", "0")}


@pytest.mark.long
def test_left_turns_that_lock_a_junction_are_one_ring():
    (jam,) = run("corridor", scale=1.5).jams
    assert (jam.cause, jam.ring) == ("ring", "D1")
