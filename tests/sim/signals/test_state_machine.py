"""The state machine: first alone, against any requests, and then with SUMO behind it."""

import functools
import itertools
import math
import random
from pathlib import Path

import numpy as np
import pytest
from helpers import copy_of, edit, episodes, long, scenario, site_of
from hypothesis import given
from hypothesis import strategies as st
from lamp_check import greens, recorded_states, spells, violations

from tsc.scenario.signals.links import Links
from tsc.scenario.signals.plan import make_plan
from tsc.scenario.signals.programs import Program
from tsc.sim.signals.state_machine import Signal

KINDS = {
    "actuated": {"yellow": 3},
    "nema": {"yellow": 3, "all_red": 2},
    "green_only_in_yellow": {"yellow": 3},
    "pedestrian_crossings": {"yellow": 3, "crossings": range(12, 16), "walk_clearance": 8},
}
REQUESTS = st.lists(
    st.tuples(st.integers(-2, 9) | st.floats(), st.floats() | st.floats(0, 200)), min_size=1, max_size=12
)


@functools.cache
def rules_of(name):
    return site_of({"scenario": scenario(name)}).rules[0]


@pytest.mark.parametrize("name", KINDS)
@given(requests=REQUESTS, seed=st.integers(0, 1000), busy=st.floats(0.002, 0.2), stuck=st.floats(0, 1))
def test_no_requests_break_the_limits(name, requests, seed, busy, stuck):
    rules, rng, shown, states, waiting = rules_of(name), random.Random(seed), [rules_of(name).greens[0]], [], {}
    signal, asked = Signal(rules, 0, shown.append, lambda lanes: rng.random() < stuck), itertools.cycle(requests)
    overdue = 0
    for second in range(700):
        now = second * 1000
        if now >= signal.wake_at and signal.wake(now):
            allowed = signal.allowed(now, waiting)
            signal.request(
                now, *(next(asked) if now >= signal.committed_until or not allowed[signal.phase] else (signal.phase,))
            )
        states.append((second, shown[-1]))
        for number, link in enumerate(rules.signal.links):
            if link.position in greens(shown[-1]):
                waiting.pop(number, None)
            elif rng.random() < busy:
                waiting.setdefault(number, now)
        assert now - min(waiting.values(), default=now) < 120_000
        too_long = shown[-1] == rules.greens[signal.phase] and now - signal.green_since >= 60_000 and waiting
        overdue = overdue + 1 if too_long else 0
        assert overdue <= 2  # someone who comes after the maximum is seen at the next decision
    assert violations(states, rules.greens, **KINDS[name]) == []


def controller(body):
    Path("mine.py").write_text(
        f"import numpy as np, tsc\nclass Mine(tsc.Controller):\n    def decide(self, traffic):\n        return {body}\n"
    )
    return "mine.py:Mine"


def lengths(states, link, letters):
    return [length for shown, _, length in spells(states, lambda state: state[link] in letters) if shown]


@pytest.mark.parametrize(
    "body", ["traffic.phase", "np.full(1, np.nan)", long("np.full(1, 99)"), long("traffic.phase, np.full(1, np.inf)")]
)
def test_maximum_green_ends_a_green_that_is_never_given_up(body):
    states = recorded_states(scenario("oversaturated"), controller(body))["C"]
    assert set(lengths(states, 0, "G") + lengths(states, 3, "G")) == {60}
    assert episodes("recorded")["refused"][0] >= 9


def test_maximum_green_does_not_bind_while_nobody_waits():
    config = copy_of("plain_cross")
    (config.parent / "scenario.rou.xml").write_text(
        '<routes><flow id="a" from="N_C" to="C_S" begin="0" end="600" period="5"/><trip id="b" depart="300" '
        'from="E_C" to="C_W"/></routes>'
    )
    assert 300 < lengths(recorded_states(config, controller("traffic.phase"))["C"], 0, "G")[0] < 335


@pytest.mark.parametrize("limit", [120, 70])
def test_maximum_wait_serves_a_link_that_the_controller_ignores(limit):
    """It only ever asks for the two north-south greens, so maximum green alone would not help the others."""
    states = recorded_states(
        scenario("actuated"), controller("(traffic.phase == 0).astype(int)"), scale=4, max_wait=limit, end=600
    )["C"]
    assert limit - 35 < max(lengths(states, 4, "r")[1:]) <= limit + 3


def test_timing_flags_set_each_time():
    options = {"yellow": 4, "all_red": 3, "min_green": 9, "max_green": 20, "max_hold": 0}
    states = recorded_states(scenario("oversaturated"), "random", decision_interval=4, **options)["C"]
    assert set(lengths(states, 0, "y")) == {4} and set(lengths(states, 0, "G")) == {9, 13, 17, 20}
    assert {length for state, _, length in spells(states, str) if set(state) == {"r"}} == {3}


def test_resco_timing_is_in_lockstep_with_no_all_red_and_no_maximum():
    recorded = recorded_states("double", "random", timing="resco", end=600)
    for states in recorded.values():
        changes = spells(states, str)
        assert {(start % 10, length) for state, start, length in changes if "y" in state} == {(0, 3)}
        assert all(set(state) != {"r"} for state, _, _ in changes)
    stubborn = recorded_states(scenario("oversaturated"), controller("traffic.phase"), timing="resco", out="stubborn")[
        "C"
    ]
    assert len({entry[1] for entry in stubborn}) == 1


@pytest.mark.parametrize(
    ("options", "longest"), [({}, 10), ({"max_hold": 4}, 4), ({"max_hold": 0}, 0), ({"timing": "resco"}, 0)]
)
def test_a_change_waits_a_bounded_time_for_a_vehicle_inside_the_junction(options, longest):
    config = copy_of("plain_cross")
    crawler = (
        '<vType id="slow" maxSpeed="0.3"/><trip id="c" type="slow" depart="0" departPos="-1" from="N_C" to="C_S"/>'
    )
    edit(config.parent / "scenario.rou.xml", "<routes>", "<routes>" + crawler)
    states = recorded_states(config, "uniform", green=10, end=60, **options)["C"]
    assert max((length for state, _, length in spells(states, str) if set(state) == {"r"}), default=0) == longest


def test_yellow_is_rounded_up_to_whole_steps():
    states = recorded_states(scenario("plain_cross"), "random", yellow=math.pi, end=200)["C"]
    assert set(lengths(states, 0, "y")) == {4}


NS, EW = "gGgrrrgGgrrrrGrG", "rrrgGgrrrgGgGrGr"
CLOSE_EW = [("rrryyyrrryyyrrrr", 3)]


@pytest.mark.parametrize(
    ("phases", "count", "all_red", "walkers"),
    [
        ([(NS, 30), ("yyyrrryyyrrrrGrG", 3), ("r" * 16, 4), (EW, 30), *CLOSE_EW], 2, 4, 4),
        (
            [(NS, 20), ("gGgrrryyyrrrrrrr", 3), ("gGg" + "r" * 13, 10), ("yyy" + "r" * 13, 3), (EW, 30), *CLOSE_EW],
            3,
            0,
            16,
        ),
        (
            [
                ("gGg" + "r" * 13, 30),
                ("gyy" + "r" * 13, 3),
                ("g" + "r" * 15, 7),
                ("grrGG" + "r" * 11, 30),
                ("grryy" + "r" * 11, 3),
            ],
            2,
            7,
            0,
        ),
    ],
    ids=["crossing open through the yellow", "crossing closed as a yellow starts", "long all-red beside a slip lane"],
)
def test_clearances_are_found_however_a_program_writes_them(phases, count, all_red, walkers):
    """`walkers` is the time from a crossing's red to the next green."""
    program = Program("static", [{"state": state, "duration": str(time)} for state, time in phases])
    plan = make_plan(program, Links(range(16), range(12, 16)))
    assert (len(plan.greens), plan.all_red, np.nanmax(plan.matrix[12:], initial=0)) == (count, all_red, walkers)


def test_the_default_maximum_wait_gives_way_to_a_programs_own_times_and_a_flag_is_refused(refused):
    config = copy_of("signal_id_differs")
    net, yellow = config.parent / "scenario.net.xml", 'state="yyyrrryyyrrr"/>'
    net.write_text(net.read_text().replace(yellow, f'{yellow}<phase duration="60" state="{"r" * 12}"/>', 1))
    site = site_of({"scenario": config})
    assert [rules.max_wait for rules in site.rules] == [(63 + 5 + 63 + 30) * 1000, 120_000]
    assert "'A' 161 s" in " ".join(site.notes())
    message = refused("evaluate", "--scenario", config, "--controller", "greedy", "--max-wait", 120)
    assert "Signal 'A'" in message and "changes of up to 63 s" in message


def test_next_sets_the_order_and_hides_what_is_never_reached():
    listed = [
        (NS, 2),
        (EW, "4 6"),
        (NS[:12] + "rrrr", 3),
        ("yyyrrryyyrrrrrrr", 1),
        (EW[:12] + "rrrr", 5),
        (CLOSE_EW[0][0], 0),
    ]
    listed += [(EW[:12] + "rrrr", 5), ("G" * 16, 0)]
    phases = [{"state": state, "duration": "3" if "y" in state else "9", "next": str(to)} for state, to in listed]
    plan = make_plan(Program("actuated", phases), Links(range(16), range(12, 16)))
    assert (plan.greens, plan.durations, plan.longest) == ((NS, EW), (9, 9), 9 + 3)
