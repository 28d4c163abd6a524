"""The drafts, against the classical formulas worked by hand."""

from types import SimpleNamespace

import pytest
from helpers import logic_of, scenario, with_program
from retimed import EASTWARDS, flows_of, schemes_of

from tsc.retiming.drafts import draft_plans
from tsc.retiming.flows import count_flows
from tsc.retiming.groups import find_groups
from tsc.retiming.offsets import with_offsets
from tsc.retiming.scheme import SignalTiming
from tsc.retiming.splits import SignalModel
from tsc.retiming.start_up import nearest_safe_shifts, with_safe_start
from tsc.retiming.trial import survey_routes
from tsc.scenario.road_graph import graph_of
from tsc.scenario.roads import read_roads

TWO_STAGES = [("GGgrrrGGgrrr", 30), ("yyyrrryyyrrr", 4), ("rrrGGgrrrGGg", 30), ("rrryyyrrryyy", 4)]


@pytest.fixture
def cross():
    site, schemes, _ = schemes_of(with_program(logic_of(*TWO_STAGES)))
    return SignalModel(schemes["C"], flows_of(site, [(["N_C", "C_S"], 300), (["E_C", "C_W"], 600)]))


def test_greens_are_in_proportion_to_the_critical_flows_as_webster_has_them(cross):
    splits = cross.equalised(68, frozenset()).splits
    assert (splits["1"] - 4, splits["2"] - 4) == (20, 40)


def test_the_splits_have_the_least_delay_by_the_highway_capacity_manual(cross):
    def delay(flow, green):
        capacity = 1800 * green / 68
        x = flow / capacity
        uniform = 0.5 * 68 * (1 - green / 68) ** 2 / (1 - x * green / 68)
        return uniform + 900 * 0.25 * (x - 1 + ((x - 1) ** 2 + 8 * 0.5 * x / (capacity * 0.25)) ** 0.5)

    by_green = {green: (300 * delay(300, green) + 600 * delay(600, 60 - green)) / 3600 for green in range(13, 36)}
    best = cross.best_at(68)
    assert best.splits["1"] - 4 == min(by_green, key=by_green.get)
    assert cross.delay(best) == pytest.approx(min(by_green.values()), rel=1e-3)


def test_a_cycle_that_the_minimum_greens_do_not_fit_has_no_draft(cross):
    assert cross.best_at(17) is None
    assert cross.best_at(18).cycle == 18


def drafted_cycles(longest):
    """Three linked signals, of which B1 needs a cycle of 80 s or more for its minimum greens."""
    site, schemes, _ = schemes_of("corridor")
    schemes["B1"] = schemes_of("corridor", min_green=40)[1]["B1"]
    flows = flows_of(site, [(EASTWARDS[:4], 800)])
    plans = draft_plans([SignalModel(schemes[signal], flows) for signal in ("A1", "B1", "C1")], flows, 30, longest)
    return [{signal: timing.cycle for signal, timing in plan.items()} for plan in plans]


def test_a_group_waits_for_the_signal_with_the_longest_minimum_greens():
    assert {len(set(cycles.values())) for cycles in drafted_cycles(longest=300)} == {1}


def test_only_a_signal_that_needs_more_than_the_longest_cycle_runs_by_itself():
    drafts = drafted_cycles(longest=75)
    assert min(cycles["B1"] for cycles in drafts) > 80
    assert all(cycles["A1"] == cycles["C1"] <= 75 for cycles in drafts)


def test_a_cycle_that_is_no_whole_number_of_steps_is_rounded_alike_at_all_signals():
    site, schemes, _ = schemes_of("corridor", sumo_args="--step-length 2")
    flows = flows_of(site, [(EASTWARDS, 800)])
    plans = draft_plans([SignalModel(scheme, flows) for scheme in schemes.values()], flows, 75, 75)
    assert {timing.cycle for plan in plans for timing in plan.values()} == {76}


@pytest.mark.parametrize("westwards", [False, True])
def test_one_way_traffic_gets_a_green_wave_at_its_travel_time(westwards):
    site, schemes, _ = schemes_of("corridor")
    route = ["-".join(road.split("-")[::-1]) for road in EASTWARDS[::-1]] if westwards else EASTWARDS
    flows = flows_of(site, [(route, 600), *(([f"{at}0-{at}1", f"{at}1-{at}2"], 600) for at in "ABCDE")])
    models = {signal: SignalModel(scheme, flows) for signal, scheme in schemes.items()}
    plan = with_offsets({signal: model.best_at(80) for signal, model in models.items()}, models, flows)
    roads = read_roads(site.scenario.inputs["net-file"][0])
    for road in route[1:-1]:
        before, after = road.split("-")
        lane = roads.lanes[roads.edges[road][0]]
        assert (plan[after].offset - plan[before].offset) % 80 == pytest.approx(lane.length / lane.speed + 2, abs=4)


def test_signals_belong_together_only_as_far_as_traffic_links_them():
    site, schemes, _ = schemes_of("corridor")
    flows = flows_of(site, [(EASTWARDS[:4], 800), (EASTWARDS, 5)])
    assert find_groups(schemes, flows) == [["A1", "B1", "C1"], ["D1"], ["E1"]]


def test_the_survey_counts_the_demand_of_a_road_that_the_program_starves():
    starving = [("GGgrrrGGgrrr", 500), *TWO_STAGES[1:]]
    routes = '<flow id="f" from="E_C" to="C_W" begin="0" end="400" number="150"/>'
    site, _, _ = schemes_of(with_program(logic_of(*starving), routes), end="400")
    flows = count_flows(survey_routes(site, 1)["routes"], 400, ["C"], graph_of(site.scenario))
    by_turn = {(movement.signal, *movement.roads): flow for movement, flow in flows.movements.items()}
    assert by_turn == {("C", "E_C", "C_W"): pytest.approx(150 / 400, rel=0.01)}


def test_flows_are_per_hour_of_traffic_however_long_the_scenario_waits_for_it():
    routes = '<flow id="f" from="E_C" to="C_W" begin="3600" end="4200" number="100"/>'
    site, _, _ = schemes_of(with_program(logic_of(*TWO_STAGES), routes), end="9000")
    assert survey_routes(site, 1)["period"] == pytest.approx(600, rel=0.02)


def test_signals_shift_alike_where_that_is_safe_and_else_as_little_as_they_can():
    assert nearest_safe_shifts({"a": [0, 1, 7, 8], "b": [8, 9], "c": list(range(24))}) == {"a": 8, "b": 8, "c": 8}
    assert nearest_safe_shifts({"a": [23, 10], "b": [1, 16], "c": list(range(24))}) == {"a": 23, "b": 1, "c": 0}


def test_a_nema_plan_moves_away_from_offsets_at_which_sumo_starts_it_unsafely():
    schemes = schemes_of(scenario("nema"))[1]
    simulator = SimpleNamespace(
        faulty_at_start=lambda plans: [["C"] * (12 <= plan["C"].offset <= 28) for plan in plans]
    )
    plan = {"C": schemes["C"].fit(SignalTiming(96, 24, {}))}
    assert with_safe_start(plan, schemes, simulator)["C"].offset == 36
