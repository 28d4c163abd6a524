"""The search and the final choice, in a made-up world whose best plan is known."""

import itertools
from functools import cache

import numpy as np
import pytest
from helpers import logic_of, with_program
from retimed import EASTWARDS, TURN_STAGES, flows_of, schemes_of

from tsc import seeds
from tsc.retiming.flows import Approach
from tsc.retiming.optimise import optimise
from tsc.retiming.scheme import DROPPED, SignalTiming
from tsc.retiming.scores import Score
from tsc.retiming.search import Search
from tsc.retiming.splits import SignalModel

SIDE_STREET = Approach("A1", "A0-A1")


class World:
    batch = 8

    def __init__(self, score, episodes=1200):
        self.score, self.episodes, self.tried = score, episodes, []

    def run(self, trials, activity):
        self.tried += [(activity, seed) for _, seed in trials]
        return [self.score(plan, np.random.default_rng([seed, at])) for at, (plan, seed) in enumerate(trials)]

    def affordable(self):
        return self.episodes - len(self.tried), self.episodes


def score_of(costs, faults=0, wait=0):
    return Score(sum(costs.values()), False, faults, {SIDE_STREET: wait}, costs)


@pytest.fixture(scope="module")
def corridor():
    site, schemes, _ = schemes_of("corridor")
    return schemes, flows_of(site, [(EASTWARDS, 900)])


def test_it_finds_the_best_cycle_splits_and_offsets_in_noise_and_within_its_budget(corridor):
    def score(plan, rng):
        costs = dict.fromkeys(corridor[0], 5000.0)
        for (signal, timing), before in zip(plan.items(), [None, *plan.values()], strict=False):
            costs[signal] = (timing.cycle - 70) ** 2 / 10 + (timing.splits["1"] - 25) ** 2 + rng.normal(0, 3)
            if before:
                costs[signal] += 200 * (1 - np.cos(2 * np.pi * (timing.offset - before.offset - 30) / timing.cycle))
        return score_of(costs)

    world = World(score)
    plan = list(optimise(*corridor, world, (30, 150), seed=0).after.plan.values())
    assert len({timing.cycle for timing in plan}) == 1
    assert plan[0].cycle == pytest.approx(70, abs=4)
    assert [timing.splits["1"] for timing in plan] == pytest.approx([25] * 5, abs=3)
    assert np.diff([timing.offset for timing in plan]) % plan[0].cycle == pytest.approx([30] * 4, abs=4)
    assert 1190 < len(world.tried) <= 1200
    assert all(seeds.VALIDATION <= seed < seeds.RECORDING for _, seed in world.tried)
    checked = {seed for activity, seed in world.tried if activity == "checking"}
    assert checked.isdisjoint(seed for activity, seed in world.tried if activity != "checking")


def test_it_finds_the_better_cycle_that_a_drafts_rough_splits_hide(corridor):
    """At the splits of the drafts a cycle of 64 s is best, but at its own best splits one of 100 s is better."""

    def score(plan, rng):
        costs = dict.fromkeys(corridor[0], 5000.0)
        for signal, timing in plan.items():
            is_long = timing.cycle > 90
            miss = timing.splits["1"] - drafted[signal].best_at(round(timing.cycle)).splits["1"] - 10 * is_long
            costs[signal] = miss**2 + (100 - timing.cycle if is_long else 50 + 10 * (timing.cycle - 64))
        return score_of(costs)

    drafted = {signal: SignalModel(scheme, corridor[1]) for signal, scheme in corridor[0].items()}
    for model in drafted.values():
        model.best_at = cache(model.best_at)
    assert optimise(*corridor, World(score, 800), (64, 100), seed=0).after.plan["A1"].cycle > 90


def test_cycles_stay_within_the_users_limits(corridor):
    world = World(lambda plan, rng: score_of({at: plan[at].cycle if plan else 999 for at in corridor[0]}), 200)
    assert {timing.cycle for timing in optimise(*corridor, world, (64, 90), seed=0).after.plan.values()} == {64}


@pytest.mark.parametrize("pays", [False, True])
def test_a_protected_turn_is_kept_only_where_it_pays(pays):
    site, schemes, _ = schemes_of(with_program(logic_of(*TURN_STAGES)))

    def score(plan, rng):
        return score_of({"C": 20 * ((("2", DROPPED) in plan["C"].choices) == pays) + rng.normal() if plan else 99})

    flows = flows_of(site, [(["N_C", "C_S"], 300), (["N_C", "C_E"], 20), (["E_C", "C_W"], 300)])
    plan = optimise(schemes, flows, World(score, 200), (40, 40), seed=0).after.plan
    assert (("2", DROPPED) not in plan["C"].choices) == pays


@pytest.mark.parametrize("seed", range(6))
def test_a_signal_gets_no_credit_for_the_choice_of_its_partner(seed):
    scheme = schemes_of(with_program(logic_of(*TURN_STAGES)))[1]["C"]
    dropped = frozenset([("2", DROPPED)])

    def score(plan, rng):
        prices = {"quiet": 10, "busy": 1000}  # of a protected turn
        return score_of({at: price * (plan[at].choices != dropped) + rng.normal() for at, price in prices.items()})

    start = dict.fromkeys(["quiet", "busy"], scheme.fit(SignalTiming(90, 0, {}, dropped)))
    partners = {"quiet": ["busy"], "busy": ["quiet"]}
    search = Search(dict.fromkeys(start, scheme), start, [list(start)], partners, (90, 90), seed)
    for _ in itertools.islice(search.rounds(World(score), itertools.count()), 20):
        assert {timing.choices for timing in search.plan.values()} == {dropped}


@pytest.mark.parametrize("flaw", [{"delay": 11}, {"lamp_faults": 1}])
def test_a_plan_with_more_delay_or_a_lamp_fault_never_replaces_the_programs(corridor, flaw):
    def score(plan, rng):
        usual = score_of(dict.fromkeys(corridor[0], 1 if plan else 2))
        return usual._replace(**flaw) if plan else usual

    assert optimise(*corridor, World(score, 60), (30, 150), seed=0).after.plan == {}


def test_a_faster_plan_that_starves_a_side_street_is_not_taken(corridor):
    def score(plan, rng):
        cycle = plan["A1"].cycle if plan else 999
        return score_of(dict.fromkeys(corridor[0], cycle), wait=20 if plan in (current, {}) else 500)

    current = {signal: scheme.fit(scheme.current) for signal, scheme in corridor[0].items()}
    outcome = optimise(*corridor, World(score, 100), (30, 150), seed=0)
    assert outcome.after.plan == current
    assert outcome.after.starved == {}


def test_the_present_times_are_no_plan_if_they_break_the_users_limits(corridor):
    world = World(lambda plan, rng: score_of({at: plan[at].cycle if plan else 46 for at in corridor[0]}), 60)
    assert optimise(*corridor, world, (100, 150), seed=0).after.plan == {}


def test_starvation_is_not_moved_to_another_approach(corridor):
    def score(plan, rng):
        waits = {SIDE_STREET: 20 if plan else 500, Approach("B1", "B0-B1"): 300 if plan else 20}
        return score_of(dict.fromkeys(corridor[0], 1 if plan else 2))._replace(waits=waits)

    assert optimise(*corridor, World(score, 60), (30, 150), seed=0).after.plan == {}
