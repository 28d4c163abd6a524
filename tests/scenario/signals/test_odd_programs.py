"""Legal programs that are written in unusual ways."""

import pytest
from helpers import episodes, logic_of, sumo_tool, with_program
from lamp_check import recorded_states, spells
from test_intergreens import END_EW, END_NS, EW, NS, RED, change, flows, plan_of


def test_a_red_yellow_written_as_y_is_no_short_yellow():
    plan = plan_of(logic_of((NS, 30), (END_NS, 4), (RED, 2), (END_EW, 1), (EW, 30), (END_EW, 4), (RED, 2), (END_NS, 1)))
    assert change(plan, 0, 1) == [(END_NS, 4), (RED, 3)]


def test_phases_that_only_start_the_signal_up_are_no_greens():
    cycle = [(NS, 30), (END_NS, 3), (EW, 30), (END_EW, 3, {"next": "3"})]
    assert plan_of(logic_of(("o" * 12, 10), ("y" * 12, 1), (RED, 3), *cycle)).greens == (NS, EW)


def from_state(logic, time):
    config = with_program(logic)
    sumo_tool("sumo", "-c", config, "--save-state.times", time, "--save-state.files", "state.xml", "--end", time + 2)
    return config, {"sumo_args": "--load-state state.xml", "end": time + 40}


def test_sumos_own_logic_finishes_the_all_red_in_which_a_state_was_saved():
    north, south = "GGGrrrrrrrrr", "rrrrrrGGGrrr"
    phases = [
        ((green, 20), (green.replace("G", "y").replace("g", "y"), 3), (RED, red))
        for green, red in ((north, 1), (south, 6), (EW, 1))
    ]
    config, options = from_state(logic_of(*(phase for three in phases for phase in three)), 48)
    assert [spell[:2] for spell in spells(recorded_states(config, "actuated", **options)["C"], str)[:2]] == [
        (RED, 48),
        (EW, 53),
    ]


def test_control_starts_from_a_saved_state_beside_a_link_that_is_always_yellow():
    config, options = from_state(
        logic_of(*(("y" + state[1:], time) for state, time in ((NS, 30), (END_NS, 3), (EW, 30), (END_EW, 3)))), 10
    )
    assert {program for _, _, program in recorded_states(config, "greedy", **options)["C"]} == {"online"}


@pytest.mark.long
def test_one_who_cannot_enter_is_served_while_others_flow_on_its_approach():
    phases = [(state[:3] + "G" + state[4:], time) for state, time in ((NS, 42), (END_NS, 3), (EW, 42), (END_EW, 3))]
    routes = flows(NS=500, EN=900) + flows('departSpeed="13.89" departPos="-10"', EW=40)
    shown = recorded_states(with_program(logic_of(*phases), routes), "greedy", end=600, sumo_args="--eager-insert")["C"]
    assert max(length for red, _, length in spells(shown, lambda state: state[4] == "r") if red) <= 120
    assert episodes("recorded")["undeparted"][0] <= 2
