"""Clearances come from the program's own intergreens, and nobody who could go is left waiting."""

import itertools
import math
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from audited import findings, late_starts, violations
from helpers import copy_of, episodes, logic_of, long, scenario, site_of, sumo_tool, with_program
from lamp_check import recorded_states, spells
from random_programs import random_program

import tsc
from tsc.scenario.signals.links import Links
from tsc.scenario.signals.plan import make_plan
from tsc.scenario.signals.programs import Program
from tsc.sim.signals.changes import Clearances, _time_change

NS, EW, RED = "GGgrrrGGgrrr", "rrrGGgrrrGGg", "r" * 12
END_NS, END_EW = "yyyrrryyyrrr", "rrryyyrrryyy"
LINK_OF = {flow: at for at, flow in enumerate("NW NS NE EN EW ES SE SN SW WS WE WN".split())}  # noqa: SIM905


def plan_of(logic, crossings=(), unused=()):
    phases = [phase.attrib for phase in logic]
    return make_plan(
        Program(logic.get("type"), phases), Links(set(range(len(phases[0]["state"]))) - {*unused}, crossings)
    )


def change(plan, start, target, yellow=None, all_red=None, lockstep=False):
    found = _time_change(plan, start, target, Clearances(yellow, all_red, 5, not lockstep, 1, lockstep))
    stages = itertools.groupby(found.clearing + found.starting, lambda stage: stage.state)
    return [(state, sum(stage.milliseconds for stage in pieces) / 1000) for state, pieces in stages]


def flows(more="", **rates):
    return "".join(
        f'<flow id="{name}" from="{name[0]}_C" to="C_{name[1]}" begin="0" end="900" vehsPerHour="{rate}" {more}/>'
        for name, rate in rates.items()
    )


def longest_red_wait(traces, shown):
    """The longest that a vehicle stood before the junction while its link could not go."""
    states, waits, longest = {time: state for time, state, _ in shown}, {}, 0
    for step in ElementTree.parse(traces).getroot():
        state = states[float(step.get("time"))]
        waits = {
            name: waits.get(name, 0) + 1
            for name, lane, speed in ((car.get("id"), car.get("lane"), float(car.get("speed"))) for car in step)
            if speed < 0.1 and lane[1:3] == "_C" and state[LINK_OF[name[:2]]] in "ry"
        }
        longest = max([longest, *waits.values()])
    return longest


@pytest.mark.parametrize("seed", [0, *map(long, range(1, 120))])
def test_any_legal_program_keeps_the_three_promises_in_sumo(seed):
    logic = random_program(seed, cuts=seed)
    config = with_program(logic)
    limit = math.ceil(site_of({"scenario": config, "max_wait": 900}).rules[0].shortest_round) + 2
    due = tsc.evaluate(config, "program", episodes=1, end=400, quiet=True).episodes["vehicles"][0]
    for controller, hold in (("random", 0), ("greedy", 10 * (seed % 2))):
        options = {"end": 400, "max_wait": limit, "max_hold": hold, "sumo_args": "--fcd-output traces.xml"}
        shown = recorded_states(config, controller, out=controller, **options)["C"]
        assert len(spells(shown, str)) > 20 and violations(logic, shown, hold) == []
        assert 5 < longest_red_wait(f"{controller}/sumo/test-1/traces.xml", shown) <= limit
        assert episodes(controller)["vehicles"][0] == due


@pytest.mark.parametrize("seed", [*range(12), *map(long, range(12, 300))])
def test_every_change_of_a_legal_program_is_right_however_it_is_cut(seed):
    logic = random_program(seed)
    plan, other = plan_of(logic), plan_of(random_program(seed, cuts=1))
    assert (plan.greens, plan.durations) == (other.greens, other.durations)
    assert np.array_equal(plan.least, other.least, equal_nan=True)
    order = [phase for three in itertools.product(range(len(plan.greens)), repeat=3) for phase in three]
    order = [phase for phase, _ in itertools.groupby(order)]
    stages = [stage for a, b in itertools.pairwise(order) for stage in [(plan.greens[a], 5), *change(plan, a, b)]]
    times = itertools.accumulate((seconds for _, seconds in stages), initial=0)
    shown = [(time, state) for time, (state, _) in zip(times, stages, strict=False)]
    assert [found for found in findings(logic, shown, min_green=5) if found.cut_by != "--min-green"] == []
    assert late_starts(logic, shown) == []


def test_the_check_finds_intergreens_that_are_short_or_long():
    logic = logic_of((NS, 30), (END_NS, 3), (RED, 2), (EW, 30), (END_EW, 3), (RED, 2))
    config = with_program(logic)
    short, long = (recorded_states(config, "random", out=str(t), all_red=t, max_hold=0, end=60)["C"] for t in (1, 3))
    assert "started 4 s after" in findings(logic, short)[0].detail
    assert "later than any intergreen" in late_starts(logic, long)[0]


def test_a_clearance_that_keeps_the_left_turns_going_is_no_green(cli):
    lefts = [("yygrrryygrrr", 3), ("rrGrrrrrGrrr", 2)]
    logic = logic_of((NS, 30), *lefts, (EW, 30), ("rrryygrrryyg", 3), ("rrrrrGrrrrrG", 2))
    plan = plan_of(logic)
    assert plan.greens == (NS, EW)
    assert change(plan, 0, 1) == [("yygrrryygrrr", 2), (END_NS, 1), ("rryrrrrryrrr", 2)]
    text = cli("inspect", "--scenario", with_program(logic)).out
    assert "all-red 2 s" in text and re.search(r"0 1 6 7 +- +- +5 +5\n.*2 8 +- +- +3 +3\n", text)


def test_a_green_in_two_pieces_is_one_green():
    early = "GGgrrrrrrrrr"
    first = [(NS, 25), ("GGgrrryyyrrr", 3), (early, 2), (early, 14), ("yyyrrrrrrrrr", 3), (RED, 2)]
    plan = plan_of(logic_of(*first, (EW, 30), (END_EW, 3), (RED, 2)))
    assert (plan.greens, plan.durations) == ((NS, early, EW), (25, 16, 30))
    assert change(plan, 0, 2) == [(END_NS, 3), (RED, 2)]


@pytest.mark.parametrize(("kind", "rest"), [("actuated", 2), ("static", 30)])
def test_a_rest_in_red_counts_with_the_least_that_it_can_last(kind, rest):
    resting = (RED, 30, {"minDur": "2", "maxDur": "30"})
    plan = plan_of(logic_of((NS, 20), (END_NS, 3), (RED, 2), (EW, 20), (END_EW, 3), resting, kind=kind))
    assert (change(plan, 0, 1), change(plan, 1, 0)) == ([(END_NS, 3), (RED, 2)], [(END_EW, 3), (RED, rest)])


def test_a_green_for_links_that_the_network_lacks_is_no_clearance():
    plan = plan_of(
        logic_of(("Grr", 30), ("yrr", 3), ("rrr", 2), ("rrG", 24), ("rry", 3), ("rGr", 30), ("ryr", 3)), (), [2]
    )
    assert plan.greens == ("Grr", "rGr") and change(plan, 0, 1) == [("yrr", 3), ("rrr", 2)]


def test_walkers_keep_their_head_start_and_their_time_to_clear():
    walk = [("rrrG", 3), ("rGrG", 20), ("rGrr", 6), ("ryrr", 3), ("rrrr", 1), ("rrGr", 3)]
    plan = plan_of(logic_of(("GrGr", 20), ("Grrr", 4), ("yrrr", 3), ("rrrr", 2), *walk), crossings=[2, 3])
    assert change(plan, 0, 1) == [("Grrr", 4), ("yrrr", 3), ("rrrr", 2), ("rrrG", 3)]
    assert sum(seconds for _, seconds in change(plan, 0, 1, yellow=2, all_red=0)) == 12


def test_a_short_green_does_not_cut_the_time_that_walkers_have_to_clear():
    plan = plan_of(logic_of(("GGrG", 20), ("Gyrr", 3), ("Grrr", 10), ("yrrr", 3), ("rrGr", 30), ("rryr", 3)), [3])
    assert plan.greens == ("GGrG", "Grrr", "rrGr")
    assert sum(seconds for _, seconds in [*change(plan, 0, 1), ("Grrr", 5), *change(plan, 1, 2)]) >= 16


def test_resco_timing_gives_yellow_only_to_links_that_must_stop():
    lefts, stop = "rrGrrrrrGrrr", "srrGGgsrrGGg"
    plan = plan_of(logic_of((lefts, 9), ("rryrrrrryrrr", 3), (NS, 30), (END_NS, 3), (stop, 30), (END_EW, 3)))
    resco = {"yellow": 3, "all_red": 0, "lockstep": True}
    assert change(plan, 0, 1, **resco) == [(lefts, 3)] and change(plan, 0, 1) == [("rryrrrrryrrr", 3)]
    assert change(plan, 1, 2, **resco) == [(END_NS, 3)] and change(plan, 2, 0, **resco) == [("srryyysrryyy", 3)]


@pytest.mark.parametrize("letter", ["s", "o", long("O")])
def test_an_arm_that_only_ever_has_a_stop_sign_or_a_blinking_light_is_served(letter):
    south, end = f"rrrrrr{letter * 3}rrr", RED if letter == "s" else "rrrrrryyyrrr"
    config = with_program(
        logic_of(("GGgrrrrrrrrr", 30), ("yyyrrrrrrrrr", 3), (EW, 30), (END_EW, 3), (south, 24), (end, 3))
    )
    assert site_of({"scenario": config}).signals[0].plan.greens[2] == south
    row = tsc.evaluate(config, "greedy", episodes=1, timing="resco", quiet=True).episodes.iloc[0]
    assert (row.vehicles, row.arrived, row.gridlock) == (218, 218, 0)


STUBBORN = "import tsc\nclass Stay(tsc.Controller):\n    def decide(self, traffic):\n        return 0 * traffic.phase\n"


@pytest.mark.parametrize("controller", ["greedy", "mine.py:Stay"])
def test_vehicles_that_cannot_enter_before_a_red_are_kept_and_served(controller):
    """SUMO inserts one that could not stop only on green. It discards one whose link it believes never gets that."""
    Path("mine.py").write_text(STUBBORN)
    routes = flows(NS=500) + flows('departSpeed="13.89" departPos="-20"', EW=200)
    config = with_program(logic_of((NS, 42), (END_NS, 3), (EW, 42), (END_EW, 3)), routes)
    shown = recorded_states(config, controller)["C"]
    assert episodes("recorded")["vehicles"][0] == 125 + 50 and episodes("recorded")["undeparted"][0] < 30
    assert max(length for red, _, length in spells(shown, lambda state: state[4] == "r") if red) <= 70


@pytest.mark.parametrize(("controller", "sumo"), [("greedy", "libsumo"), long("mine.py:Stay", "traci")])
def test_cyclists_at_a_second_stop_line_are_sensed_and_served(controller, sumo):
    Path("mine.py").write_text(STUBBORN.replace("0 * traffic.phase", "0 * traffic.phase + 1"))
    plain = scenario("plain_cross").parent / "scenario.net.xml"
    Path("turn.con.xml").write_text(
        '<connections><connection from="W_C" to="C_N" fromLane="0" toLane="0" indirect="true"/></connections>'
    )
    sumo_tool("netconvert", "-s", plain, "-x", "turn.con.xml", "--tls.rebuild", "-o", "turn.net.xml")
    assert "linkIndex2" in Path("turn.net.xml").read_text()
    routes = '<vType id="b" vClass="bicycle"/>' + flows(EW=500) + flows('type="b"', WN=60)
    Path("turn.rou.xml").write_text(f"<routes>{routes}</routes>")
    row = tsc.evaluate("turn.net.xml", controller, routes="turn.rou.xml", end=900, episodes=1, sumo=sumo, quiet=True)
    row = row.episodes.iloc[0]
    assert row.vehicles - row.arrived < 12 and row.wait_max < 120


@pytest.mark.parametrize(("saved", "first_change"), [(70, 70), (88, 95)], ids=["in a green", "in a yellow"])
def test_control_goes_on_from_the_lamps_of_a_saved_state(saved, first_change):
    """The program's second green runs from 45 s to 87 s, and its first again from 90 s."""
    Path("mine.py").write_text(STUBBORN.replace("0 * traffic.phase", "traffic.next_in_cycle()"))
    config = copy_of("plain_cross")
    sumo_tool("sumo", "-c", config, "--save-state.times", saved, "--save-state.files", "state.xml", "--end", 100)
    shown = recorded_states(config, "mine.py:Stay", sumo_args="--load-state state.xml", end=130)
    changes = [
        time
        for (_, before, _), (time, state, _) in itertools.pairwise([(0, EW, 0), *shown["C"]])
        if "y" in state != before
    ]
    program = logic_of((NS, 42), (END_NS, 3), (EW, 42), (END_EW, 3))
    assert shown["C"][0][:2] == (saved, END_EW) and violations(program, shown["C"], 10) == []
    assert next(time for time in changes if time >= 90 or saved < 87) == pytest.approx(first_change, abs=1)
