"""The lamps that SUMO showed are safe on every kind of scenario."""

import itertools
from pathlib import Path
from xml.etree import ElementTree

import pytest
from figures import EXEMPT, FIGURES
from helpers import (
    copy_of,
    edit,
    episodes,
    every,
    log,
    record,
    scenario,
    site_of,
    sumo_tool,
)
from lamp_check import recorded_states, spells, violations

import tsc
from tsc.scenario.xmlfiles import open_xml

CLEARANCES = {
    "several_programs": {"yellow": 4},
    "half_second_step": {"yellow": 3.5},
    "nema": {"all_red": 2},
    "right_on_red": {"all_red": 2},
    "pedestrian_crossings": {"crossings": range(12, 16), "walk_clearance": 8},
}


def shown_together(folder, signal):
    files = [*folder.glob("*.net.xml*"), *folder.glob("*.add.xml")]
    logics = [
        logic
        for file in files
        for logic in ElementTree.parse(open_xml(file)).iter("tlLogic")
        if logic.get("id") == signal
    ]
    states = [phase.get("state") for phase in logics[-1].iter("phase")]
    if logics[-1].get("type") != "NEMA":
        return states
    pairs = [*itertools.product((0, 1), (4, 5)), *itertools.product((2, 3), (6, 7))]
    return ["".join(map(min, states[one], states[other])) for one, other in pairs]


@pytest.mark.parametrize("name", every(3, FIGURES))
def test_random_control_is_safe(name):
    recorded = recorded_states(scenario(name), "random")
    controlled = {signal for signal, states in recorded.items() if states[-1][2] == "online"}
    assert recorded.keys() - controlled <= EXEMPT.get(name, set()) == record("recorded")["uncontrolled"].keys()
    assert all(f"'{signal}'" in log("recorded") for signal in EXEMPT.get(name, ()))
    assert controlled
    for signal in controlled:
        assert len(spells(recorded[signal], str)) > 40
        together = shown_together(scenario(name).parent, signal)
        assert violations(recorded[signal], together, **{"yellow": 3, **CLEARANCES.get(name, {})}) == []


def test_the_safety_check_can_fail():
    recorded = recorded_states(scenario("right_on_red"), "random", yellow=2, all_red=1, min_green=3)["C"]
    found = " ".join(violations(recorded, ["GGgrrrGGgrrr"], yellow=3, all_red=2))
    assert all(text in found for text in ("2.0 s of y", "green for 3.0 s", "srrGGgsrrGGg at"))
    assert "before the clearance" in " ".join(violations(recorded, ["G" * 12], yellow=2, all_red=2))


NETGENERATE = {
    "grid with all-red": ("--grid --grid.number 2 --grid.attach-length 150 -L 2 --tls.allred.time 2", 2),
    "spider": ("--spider --spider.arm-number 5 --spider.circle-number 1 --spider.attach-length 100", 0),
    "random with turn lanes": ("--rand --rand.iterations 25 --seed 4 --turn-lanes 1 --tls.layout incoming", 0),
    "no internal lanes": ("--grid --grid.number 3 --no-internal-links --lefthand", 0),
    "with crossings": ("--grid --grid.number 2 --grid.attach-length 100 --sidewalks.guess --crossings.guess", 0),
}


@pytest.mark.parametrize("kind", every(3, NETGENERATE))
def test_generated_networks_run_safely_on_generated_demand(kind):
    arguments, all_red = NETGENERATE[kind]
    sumo_tool("netgenerate", *arguments.split(), "--tls.guess", "--tls.guess.threshold", 0, "-o", "map.net.xml")
    recorded = recorded_states("map.net.xml", "random", end=400, demand_rate=900)
    assert 70 < episodes("recorded")["vehicles"][0] < 130 and "900 vehicles per hour" in log("recorded")
    connections = list(ElementTree.parse("map.net.xml").iter("connection"))
    controlled = [signal for signal, states in recorded.items() if states[-1][2] == "online"]
    assert controlled
    for signal in controlled:
        crossings = [int(c.get("linkIndex")) for c in connections if c.get("tl") == signal and c.get("from")[0] == ":"]
        assert violations(recorded[signal], shown_together(Path(), signal), 3, all_red, crossings, 5) == []


@pytest.mark.parametrize("controller", ["random", "actuated"])
def test_a_timetable_picks_the_program_and_then_leaves_the_signal_to_us(controller):
    config = copy_of("several_programs")
    timetable = (
        '<WAUT id="w" refTime="0" startProg="weekend"><wautSwitch time="100" to="peak"/></WAUT><wautJunction '
        'wautID="w" junctionID="C"/>'
    )
    edit(config.parent / "programs.add.xml", "</additional>", timetable + "</additional>")
    assert site_of({"scenario": config}).signals[0].plan.durations == (10, 10)
    assert {entry[2] for entry in recorded_states(config, controller)["C"]}.isdisjoint({"weekend", "peak"})
    assert {entry[2] for entry in recorded_states(config, "program", out="own")["C"]} == {"weekend", "peak"}


def test_red_yellow_follows_the_program():
    config = copy_of("plain_cross")
    for green, before in (("GGgrrrGGgrrr", "uuurrruuurrr"), ("rrrGGgrrrGGg", "rrruuurrruuu")):
        phase = f'<phase duration="42" state="{green}"/>'
        edit(config.parent / "scenario.net.xml", phase, f'<phase duration="2" state="{before}"/>{phase}')
    runs = spells(recorded_states(config, "random")["C"], lambda state: state[3])
    assert {(one[0], one[2]) for one, other in itertools.pairwise(runs) if other[0] == "G"} == {("u", 2)}


def test_signals_controls_only_those_named():
    recorded = recorded_states(scenario("odd_ids"), "greedy", signals="main,a/b")
    assert {signal for signal, states in recorded.items() if states[-1][2] == "online"} == {"main", "a/b"}


def test_pedestrians_are_served_when_no_vehicle_asks_for_their_green():
    config = copy_of("pedestrian_crossings")
    routes = config.parent / "scenario.rou.xml"
    kept = [line for line in routes.read_text().splitlines() if "<flow" not in line or 'id="NS"' in line]
    routes.write_text("\n".join(kept))
    row = tsc.evaluate(config, "greedy", episodes=1, max_green=800, max_wait=900, quiet=True).episodes.iloc[0]
    assert row.persons == 80 and 0 < row.person_wait < 15 and row.person_wait_max < 60
