"""Programs on which a controller could be less safe than the signal's own, judged by the lamps that SUMO showed."""

import itertools
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from helpers import DATA, edit, episodes, logic_of, long, site_of, with_program
from lamp_check import recorded_states, spells

import tsc
from tsc.scenario import install
from tsc.scenario.signals.links import Links
from tsc.scenario.signals.plan import make_plan
from tsc.scenario.signals.programs import Program

LAMPS = DATA / "lamps"
CONTROLLERS = ["random", "actuated", *map(long, ("greedy", "delay-based", "pretrained"))]


def shown(name, controller, **options):
    states = recorded_states(LAMPS / name, controller, **options)["C"]
    assert episodes(options.get("out", "recorded"))["lamp_faults"][0] == 0
    return states


def greens_of(states, link):
    """The start and length of each."""
    return [(start, length) for green, start, length in spells(states, lambda state: state[link] in "Gg") if green]


def variant(name, old, new):
    shutil.copytree(DATA / "scenarios" / "nema", "data/scenarios/nema")
    shutil.copytree(LAMPS, "data/lamps")
    edit(f"data/lamps/{name}/plan.add.xml", old, new)
    return Path("data/lamps", name)


@pytest.mark.parametrize("controller", CONTROLLERS)
def test_greens_and_walks_keep_their_minimum(controller):
    states = shown("minimum_green", controller)
    least = {link: min(length for _, length in greens_of(states, link)) for link in (4, 12, 1, 13)}
    assert least[12] >= 20 and least[13] == 10
    assert (least[4], least[1]) == (least[12] + 12, 10 + 12)  # vehicles go on while the walkers clear


@pytest.mark.parametrize("controller", ["actuated", long("delay-based"), long("random")])
def test_the_first_green_has_its_minimum_whenever_the_episode_begins(controller):
    states = shown("minimum_green", controller, sumo_args="--begin 300", end=420)
    assert greens_of(states, 12)[0][0] == 300 and 20 <= greens_of(states, 12)[0][1] <= 60


def test_a_minimum_that_spans_two_greens_counts_once_towards_the_maximum_wait():
    """The main street's links have 32 s and 34 s, which overlap. All four greens take 72 s in the program."""
    greens = [("rrrrrrrrrGGG", 8), ("rrrGGrrrrGGr", 20), ("rrrGGGrrrrrr", 8), ("GGgrrrGGgrrr", 15)]
    changes = [("rrrrrrrrrGGy", 4), ("rrrGGrrrryyr", 6), ("rrryyyrrrrrr", 6), ("yyyrrryyyrrr", 5)]
    phases = (phase for pair in zip(greens, changes, strict=True) for phase in pair)
    logic = logic_of(*((state, time, {"minDur": str(time)}) for state, time in phases), kind="actuated")
    site = site_of({"scenario": with_program(logic), "phase_order": "cyclic"})
    assert not site.timing.longer_waits and site.rules[0].shortest_round < 90


def test_the_programs_maximum_does_not_bind():
    states = shown("minimum_green", "uniform", green=40)
    assert {length for _, length in greens_of(states, 13)} == {40}


@pytest.mark.parametrize("controller", CONTROLLERS)
def test_walkers_have_time_to_cross(controller):
    states = shown("short_walk", controller)
    gaps = [
        min(after) - start
        for walk, foe in ((12, 1), (13, 4))
        for start, _ in greens_of(states, walk)
        if (after := [time for time, _ in greens_of(states, foe) if time > start])
    ]
    assert len(gaps) > 10 and min(gaps) == 14  # 16 m at 1.2 m/s, in whole steps


def test_walkers_have_only_the_programs_time_if_that_is_less():
    plan = site_of({"scenario": variant("short_walk", 'duration="25"', 'duration="7"')}).signals[0].plan
    assert plan.min_walk[12:].tolist() == pytest.approx([16 / 1.2 - 4, 7] * 2)


@pytest.mark.parametrize("controller", CONTROLLERS)
def test_a_yielding_turn_never_turns_yellow_while_oncoming_traffic_goes_on(controller):
    states = [state for _, state, _ in shown("yellow_trap", controller)]
    oncoming = [after[10] for before, after in itertools.pairwise(states) if before[5] + after[5] == "gy"]
    assert len(oncoming) > 5 and set(oncoming) == {"y"}


def test_oncoming_traffic_stops_with_the_turn_and_starts_again():
    change = site_of({"scenario": LAMPS / "yellow_trap"}).layout.describe(0).change(1, 0)
    assert list(change.clearing + change.starting) == [("rrryyyrrryyg", 4000), ("rrrrrrrrrrrg", 2000)]


def test_a_trap_that_the_program_has_is_left_as_it_is():
    lagging = '<phase duration="4"  state="rrryyyrrrGGg"/><phase duration="9" state="rrrrrrrrrGGG"/>'
    config = variant("yellow_trap", '<phase duration="4"  state="rrryyyrrryyy"/>', lagging)
    change = site_of({"scenario": config}).layout.describe(0).change(1, 0)
    assert change.clearing[0].state == "rrryyyrrrGGg"


@pytest.mark.parametrize(
    ("controller", "timing"), [("random", "resco"), ("actuated", "network"), long("greedy", "network")]
)
def test_phases_that_both_rings_list_run_alone(controller, timing):
    states = shown("nema_shared_phases", controller, timing=timing)
    assert len(site_of({"scenario": LAMPS / "nema_shared_phases"}).signals[0].plan.greens) == 6
    assert {state[1] + state[7] for _, state, _ in states if "y" not in state} == {"Gr", "rG", "rr"}


def test_a_barrier_stands_after_two_places_whichever_phases_are_coordinated():
    config = variant("nema_shared_phases", '"1,2,3,4"', '"2,1,3,4"')
    plans = (site_of({"scenario": place}).signals[0].plan for place in (config, LAMPS / "nema_shared_phases"))
    assert set(next(plans).greens) == set(next(plans).greens)


def test_a_ring_moves_on_while_the_other_still_has_its_minimum():
    """Phase 2 starts with the turn of phase 5, and has had 6 of its 15 s when that may end."""
    config = variant("nema_shared_phases", 'rGGr" minDur="6"', 'rGGr" minDur="15"')
    Path("mine.py").write_text(
        "import tsc\nclass Mine(tsc.Controller):\n    def decide(self, traffic):\n"
        "        return (traffic.phase * 0 + {0: 2, 2: 3}.get(traffic.phase[0], 0))\n"
    )
    states = recorded_states(config, "mine.py:Mine", end=60, max_hold=0)["C"]
    assert greens_of(states, 11)[0] == (0, 6 + 6 + 5) and greens_of(states, 10)[0] == (12, 5 + 6 + 6)


@pytest.mark.parametrize("controller", ["random", "actuated", long("delay-based"), long("greedy")])
def test_cyclic_order_takes_each_ring_forward_and_both_across_a_barrier(controller):
    states = shown("nema_shared_phases", controller, phase_order="cyclic")
    rings = {5: (0, 0), 10: (0, 1), 11: (1, 0), 4: (1, 1)}  # a link of phases 1, 2, 5 and 6: its ring and place
    sides = [list(group) for main, group in itertools.groupby(states, lambda s: "G" not in s[1][1] + s[1][7]) if main]
    for side in sides:
        for ring in (0, 1):
            places = [place for _, state, _ in side for k, (r, place) in rings.items() if r == ring and state[k] == "G"]
            assert places == sorted(places)
    assert len(sides) > 10


def test_cyclic_order_skips_a_phase_of_one_ring_only_if_nobody_needs_it():
    rules = site_of({"scenario": LAMPS / "nema_shared_phases", "phase_order": "cyclic"}).rules[0]
    names = ["1+5", "1+6", "2+5", "2+6", "3", "4"]

    def allowed(current, standing):
        return list(itertools.compress(names, rules.in_order(names.index(current), standing)))

    assert allowed("4", []) == ["1+5", "1+6", "2+5", "2+6", "4"]
    assert allowed("4", [5]) == ["1+5", "1+6", "4"]  # the turn of phase 1
    assert allowed("1+6", [10]) == ["1+6", "2+6"]  # the through of phase 2
    assert allowed("2+6", [5]) == ["2+6", "3", "4"]


def test_a_staggered_plan_gives_the_greens_and_clearances_of_the_aligned_one():
    staggered = LAMPS / "staggered_greens"
    aligned = variant(
        "staggered_greens", *((staggered / f"{name}.add.xml").read_text() for name in ("plan", "aligned"))
    )
    one, other = (site_of({"scenario": config}).signals[0].plan for config in (staggered, aligned))
    assert (one.greens, one.durations, one.all_red) == (other.greens, other.durations, 2)
    assert np.array_equal(one.least, other.least, equal_nan=True)
    delays = {name: tsc.evaluate(staggered, name, episodes=1, quiet=True).episodes for name in ("greedy", "program")}
    assert delays["greedy"]["delay"][0] < 16 and delays["program"]["delay"][0] > 30
    assert delays["greedy"]["lamp_faults"][0] == 0


def test_a_stage_of_brief_states_is_no_clearance_though_it_cannot_be_aligned():
    """Link 3 runs on from the first green while links 1 and 2 start, and ends while they go."""
    phases = [("GrrGr", 20), ("yrrGr", 3), ("rGrGr", 3), ("rGGyr", 3), ("rGGrr", 2), ("ryGrr", 3), ("rryrr", 3)]
    phases += [("rrrrG", 20), ("rrrry", 3)]
    program = Program("static", [{"state": state, "duration": str(time)} for state, time in phases])
    plan = make_plan(program, Links(range(5)))
    assert plan.greens == ("GrrGr", "rGGrr", "rrrrG")
    assert plan.matrix[0, 4] == 6  # as before link 2, and not the 17 s that the stage takes


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--max-green", 15), "minimum green of 20 s, more than --max-green (15 s)"),
        (("--max-wait", 40), "minimum greens of up to 20 s and changes of up to 18 s"),
    ],
)
def test_flags_that_cannot_be_met_name_the_signal_and_the_cause(refused, flags, cause):
    message = refused("evaluate", "--scenario", LAMPS / "minimum_green", "--controller", "greedy", *flags)
    assert "Signal 'C'" in message and cause in message


@pytest.mark.usefixtures("no_pictures")
def test_inspect_prints_each_links_limits(cli):
    text = cli("inspect", "--scenario", LAMPS / "minimum_green").out
    assert re.search(r"\n +12 +walk +20 +20 +- +- +- +0 1 2 3 7 11\n", text)
    text = cli("inspect", "--scenario", LAMPS / "yellow_trap").out
    assert re.search(r"\n +5 +l +- +- +- +4 +9 10 ", text)


def test_a_users_program_that_gives_each_green_the_signals_minimum_has_no_fault():
    Path("mine.py").write_text(
        "import tsc\nclass Mine(tsc.Controller):\n    def programs(self):\n"
        "        signal, phases = self.layout.describe(0), []\n"
        "        for start in (0, 1):\n"
        "            change = signal.change(start, 1 - start)\n"
        "            phases += [(signal.greens[start], signal.timing.min_green * 1000)]\n"
        "            phases += change.clearing + change.starting\n"
        "        text = ''.join(f'<phase state=\"{state}\" duration=\"{time / 1000}\"/>' for state, time in phases)\n"
        '        return f\'<additional><tlLogic id="C" type="static" programID="a">{text}</tlLogic></additional>\'\n'
    )
    assert {length for _, length in greens_of(shown("minimum_green", "mine.py:Mine"), 12)} == {20}


def test_a_plan_that_was_worked_out_pair_by_pair_keeps_the_time_of_each_pair():
    """In this one the walk on link 44 starts 2 s after the turn on link 17 ends, and that across its exit after 7 s."""
    plan = site_of({"scenario": game("fokr_bs_demo")}).signals[0].plan
    assert len(plan.greens) == 5 and plan.matrix[17, 40] == 7


def game(name):
    return Path(install.binary("sumo")).parents[1] / "tools" / "game" / f"{name}.sumocfg"


@pytest.mark.parametrize("name", ["fokr_bs_demo", *map(long, ("A10KW", "corridor", "fkk_in", "grid6", "square"))])
def test_sumos_games_run_without_a_fault(name):
    end = {"end": "15:2:0"} if name == "fokr_bs_demo" else {}
    row = tsc.evaluate(game(name), "random", episodes=1, quiet=True, **end).episodes.iloc[0]
    assert row.arrived > 0 == row.lamp_faults


@pytest.mark.long
@pytest.mark.parametrize("controller", ["actuated", "random"])
@pytest.mark.parametrize("city", ["cologne3", "cologne8", "ingolstadt7", "ingolstadt21"])
def test_real_cities_run_without_a_fault(city, controller):
    assert tsc.evaluate(city, controller, episodes=1, quiet=True).episodes["lamp_faults"][0] == 0
