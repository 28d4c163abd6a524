"""`actuated` and `delay-based`, by the lamps that SUMO showed."""

import re
from collections import Counter

import pytest
from audited import violations
from helpers import copy_of, episodes, long, scenario, with_program
from lamp_check import recorded_states, spells
from random_programs import random_program

import tsc

NORTH, EAST, SOUTH, WEST = ARMS = ("GGGrrrrrrrrr", "rrrGGGrrrrrr", "rrrrrrGGGrrr", "rrrrrrrrrGGG")
BUSY = "".join(
    f'<flow id="{way}" from="{way[0]}_C" to="C_{way[1]}" end="900" vehsPerHour="{rate}" departSpeed="max"/>'
    for way, rate in (("NS", 700), ("EW", 700))
)
# Too fast to stop before a red, so it waits outside the network, where no detector is.
UNSEEN = '<flow id="unseen" from="W_C" to="C_E" end="100" number="1" departPos="-8" departSpeed="13"/>'


def with_greens(greens, demand, name="plain_cross"):
    config = copy_of(name)
    network = config.parent / "scenario.net.xml"
    phases = "".join(
        f'<phase duration="20" state="{green}"/>'
        f'<phase duration="3" state="{re.sub("[^r]", "y", green[:12]).ljust(len(green), "r")}"/>'
        for green in greens
    )
    network.write_text(re.sub(r"<phase .*(?=</tlLogic>)", phases, network.read_text(), flags=re.DOTALL))
    (config.parent / "scenario.rou.xml").write_text(f"<routes>{demand}</routes>")
    return config


def longest_without_green(states):
    """Over all links, in seconds. The time up to the episode's end counts too."""
    ended = [*states, (states[-1][0], "G" * len(states[0][1]))]
    return max(
        length
        for link in range(len(states[0][1]))
        for served, _, length in spells(ended, lambda state, link=link: state[link] not in "ru")
        if not served
    )


def times_shown(states):
    return Counter(state for state, _, _ in spells(states, str))


def test_actuated_skips_empty_greens_and_rests_when_nobody_calls():
    light = BUSY.replace("700", "400").replace('end="900"', 'end="500"')
    states = recorded_states(with_greens(ARMS, light), "actuated", max_wait=1000, max_green=30)["C"]
    shown = times_shown(states)
    assert min(shown[NORTH], shown[EAST]) > 10 and shown[SOUTH] == shown[WEST] == 0
    assert len({state for time, state, _ in states if time > 600}) == 1


@pytest.mark.parametrize("name", ["actuated", "delay-based"])
@pytest.mark.parametrize(
    ("west", "max_wait"),
    [(WEST, 120), (WEST, 45), long(WEST.replace("G", "s"), 120), long("rrrrrrGrrooo", 120)],
)
def test_every_link_gets_a_green_within_the_maximum_wait(name, west, max_wait):
    config = with_greens((NORTH, EAST, SOUTH, west), UNSEEN * (west == WEST) + BUSY.replace("700", "1500"))
    states = recorded_states(config, name, max_wait=max_wait, end=600)["C"]
    assert max_wait / 2 < longest_without_green(states) <= max_wait


@pytest.mark.parametrize("seed", [0, *map(long, range(1, 30))])
@pytest.mark.parametrize("name", ["actuated", "delay-based"])
def test_any_legal_program_keeps_its_intergreens(name, seed):
    logic, hold = random_program(seed), 10 * (name == "actuated")
    states = recorded_states(with_program(logic), name, end=400)["C"]
    assert len(spells(states, str)) > 10 and violations(logic, states, hold) == []


def test_actuated_ends_one_rings_phase_while_the_other_rings_flows():
    config = copy_of("nema")
    rates = (("WE", 900), ("WN", 60), ("EW", 200))
    demand = "".join(f'<flow id="{w}" from="{w[0]}_C" to="C_{w[1]}" end="400" vehsPerHour="{n}"/>' for w, n in rates)
    (config.parent / "scenario.rou.xml").write_text(f"<routes>{demand}</routes>")
    shown = times_shown(recorded_states(config, "actuated", end=400)["C"])
    assert shown["rrrrrrrrrGGy"] > 2  # the turn of phase 5 ends beside the through of phase 2


def test_actuated_recalls_an_unseen_vehicle_without_a_maximum_wait():
    run = tsc.evaluate(with_greens(ARMS, UNSEEN), "actuated", timing="resco", episodes=1, quiet=True)
    assert run.episodes["arrived"][0] == 1


def test_a_pedestrian_calls_a_green_of_its_own():
    greens = (*(arm + "rrrr" for arm in ("GGgrrrGGgrrr", "rrrGGgrrrGGg")), "r" * 12 + "GGGG")
    walker = '<person id="p" depart="100" departPos="-20"><walk from="N_C" to="C_S" arrivalPos="20"/></person>'
    config = with_greens(greens, BUSY.replace("700", "400") + walker, "pedestrian_crossings")
    states = recorded_states(config, "actuated", max_wait=1000, end=400)["C"]
    assert 1 <= times_shown(states)[greens[2]] <= 2 and 0 < episodes("recorded")["person_wait_max"][0] < 60


@pytest.mark.parametrize(("yield_wait", "protected"), [(5, True), (1000, False)])
def test_standing_at_a_yielding_green_calls_a_protected_one(yield_wait, protected):
    left = '<flow id="left" from="S_C" to="C_W" end="900" vehsPerHour="300"/>'
    config = with_greens(("GGgrrrGGgrrr", SOUTH, "rrrGGgrrrGGg"), BUSY.replace("700", "1800", 1) + left)
    states = recorded_states(config, "actuated", yield_wait=yield_wait, end=400)["C"]
    assert (SOUTH in times_shown(states)) == protected


def test_delay_based_shows_a_green_that_no_link_needs_in_every_third_cycle():
    config = with_greens(("GGgrrrGGgrrr", SOUTH, "rrrGGgrrrGGg"), BUSY)
    shown = times_shown(recorded_states(config, "delay-based")["C"])
    assert shown[SOUTH] > 2 and shown[SOUTH] == pytest.approx(shown["rrrGGgrrrGGg"] / 3, abs=1)


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("delay-based", {"min_time_loss": 10}),
        long("delay-based", {"detector_range": 20}),
        ("actuated", {"max_gap": 6}),
        long("actuated", {"detector_gap": 0.5}),
        long("actuated", {"jam_threshold": 0.1}),
        long("actuated", {"call_range": 10}),
    ],
)
def test_an_option_reaches_sumo(name, change):
    runs = (
        tsc.evaluate(scenario("plain_cross"), name, episodes=1, end=300, quiet=True, **options)
        for options in ({}, change)
    )
    assert len({run.episodes["delay"][0] for run in runs}) == 2


@pytest.mark.long
@pytest.mark.parametrize(("city", "most"), [("cologne1", 30), ("cologne8", 26)])
def test_actuated_on_real_cities(city, most):
    rows = tsc.evaluate(city, "actuated", episodes=10, workers=1, quiet=True).episodes
    assert rows["delay"].mean() <= most and not rows["gridlock"].any()


@pytest.mark.parametrize(("max_hold", "longest"), [(10, 10), (4, 4), (0, 0)])
def test_actuated_holds_a_change_while_a_turning_vehicle_stands_in_the_junction(max_hold, longest):
    """The first vehicle parks on the exit, right behind the junction, so that the second cannot leave it."""
    demand = """<vType id="pushy" jmIgnoreKeepClearTime="0"/>
        <trip id="parked" from="C_E" to="C_E" depart="0" departPos="5">
            <stop lane="C_E_0" endPos="6" duration="200"/></trip>
        <trip id="left" type="pushy" from="N_C" to="C_E" depart="1"/>
        <trip id="across" from="E_C" to="C_W" depart="30"/>"""
    config = with_greens(("GGgrrrGGgrrr", "rrrGGgrrrGGg"), demand)
    states = recorded_states(config, "actuated", max_hold=max_hold, end=100)["C"]
    assert sum(state == "r" * 12 for _, state, _ in states) == longest
