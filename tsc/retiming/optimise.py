"""From flows to the final plan: race the drafts, search from the best, and check what came of it."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from tsc import seeds
from tsc.retiming.drafts import draft_plans, with_new_splits
from tsc.retiming.flows import Approach, Flows
from tsc.retiming.groups import find_groups, partners
from tsc.retiming.scheme import TimingPlan
from tsc.retiming.scores import NEARLY_STARVED_SECONDS, STARVED_SECONDS, Score, Simulator
from tsc.retiming.search import Search
from tsc.retiming.signals import Schemes
from tsc.retiming.splits import SignalModel
from tsc.retiming.start_up import SHIFTS, STARTS_PER_EPISODE, with_safe_start

SURVEY_SEED = seeds.VALIDATION + 2000  # the search goes on from here; the final check has the first validation seeds
_HEATS = ((16, 1), (6, 2), (3, 3))  # of the race: the drafts that stay in it, and the seeds that they run on
_HEAT_SHARE = 0.07  # of the budget, for each heat at most. The first always has three drafts.
_FINALISTS = 2
_FINAL_SEEDS = (3, 10)  # the fewest and the most
_FINAL_SHARE = 0.15  # of the budget


class Checked(NamedTuple):
    """A plan with its scores on the seeds of the final check. The scenario's programs are the empty plan."""

    plan: TimingPlan
    scores: Sequence[Score]

    @property
    def delay(self) -> float:
        """The mean delay per vehicle."""
        return fmean(score.delay for score in self.scores)

    @property
    def waits(self) -> dict[Approach, float]:
        """The mean delay on each approach."""
        return {at: fmean(score.waits[at] for score in self.scores) for at in self.scores[0].waits}

    @property
    def starved(self) -> dict[Approach, float]:
        """The approaches that it starves, each with its delay."""
        return {approach: wait for approach, wait in self.waits.items() if wait > STARVED_SECONDS}

    @property
    def starvation(self) -> float:
        """The seconds by which the starved approaches exceed the limit, added up."""
        return sum(wait - STARVED_SECONDS for wait in self.starved.values())

    def is_fit_after(self, before: "Checked") -> bool:
        """Say whether it may replace the programs: with safe lamps, no more delay, and no more or new starvation."""
        waits_before = before.waits
        return (
            not any(score.lamp_faults for score in self.scores)
            and self.delay <= before.delay
            and self.starvation <= before.starvation
            and all(waits_before[approach] > NEARLY_STARVED_SECONDS for approach in self.starved)
        )

    @property
    def gridlocks(self) -> int:
        """The number of its episodes in which somebody stood for very long."""
        return sum(score.gridlock for score in self.scores)


class Outcome(NamedTuple):
    """The scenario's programs, and the plan that was chosen."""

    before: Checked
    after: Checked


def optimise(schemes: Schemes, flows: Flows, simulator: Simulator, cycles: tuple[float, float], seed: int) -> Outcome:
    """Make the best plan that the simulator's budget allows, with `cycles` from the first to the second."""
    groups = find_groups(schemes, flows)
    current = {signal: scheme.fit(scheme.current) for signal, scheme in schemes.items()}

    def is_within_limits(signals: Iterable[str]) -> bool:
        return all(cycles[0] <= current[at].cycle <= cycles[1] for at in signals if schemes[at].is_coordinated)

    drafts = []
    for group in groups:
        models = [SignalModel(schemes[signal], flows) for signal in group]
        drafts.append(draft_plans(models, flows, *cycles))
        if is_within_limits(group):
            drafts[-1][1:1] = [{signal: current[signal] for signal in group}, with_new_splits(current, models)]
    search_seeds = itertools.cycle(range(SURVEY_SEED + 1, seeds.RECORDING))
    has_start_up = any(scheme.starts_out_of_step for scheme in schemes.values())
    start_ups = SHIFTS // STARTS_PER_EPISODE if has_start_up else 0

    def spare() -> float:
        """Estimate the episodes that are left besides those of the final check."""
        return simulator.affordable()[0] - (_FINALISTS + 1) * len(_final_seeds(simulator)) - _FINALISTS * start_ups

    plans = [_race(drafts, simulator, search_seeds, spare)]

    search = Search(schemes, plans[0], groups, partners(schemes, flows), cycles, seed)
    rounds = search.rounds(simulator, search_seeds)
    while spare() >= simulator.batch:
        next(rounds)
        plans.append(search.plan)
    reserves = [plans[len(plans) // 3], plans[0], *([current] if is_within_limits(schemes) else [])]
    return _choose([plans[-1], plans[len(plans) * 2 // 3]], reserves, schemes, simulator)


def _final_seeds(simulator: Simulator) -> range:
    """List the seeds that the budget can afford for the final check."""
    fewest, most = _FINAL_SEEDS
    count = min(max(int(simulator.affordable()[1] * _FINAL_SHARE / (_FINALISTS + 1)), fewest), most)
    return range(seeds.VALIDATION, seeds.VALIDATION + count)


def _race(
    drafts: Sequence[Sequence[TimingPlan]],
    simulator: Simulator,
    search_seeds: Iterator[int],
    spare: Callable[[], float],
) -> TimingPlan:
    """Pick each group's best draft in SUMO. The groups race side by side, each judged by the time lost at it."""
    runners: list[list[tuple[TimingPlan, list[float]]]] = [[(plan, []) for plan in of_group] for of_group in drafts]
    for staying, count in _HEATS:
        allowed = min(max(_HEAT_SHARE * simulator.affordable()[1], 3), spare())
        staying = min(staying, max(map(len, runners)), int(allowed // count))
        if staying < 2:
            break
        runners = [of_group[:staying] for of_group in runners]
        entries = [[of_group[min(at, len(of_group) - 1)] for of_group in runners] for at in range(staying)]
        heat_seeds = list(itertools.islice(search_seeds, count))
        trials = [(_joined([plan for plan, _ in entry]), seed) for entry in entries for seed in heat_seeds]
        for number, score in enumerate(simulator.run(trials, "trying cycles")):
            for plan, costs in entries[number // count]:
                costs.append(sum(score.costs[signal] for signal in plan))
        for of_group in runners:
            of_group.sort(key=lambda runner: fmean(runner[1]))
    return _joined([of_group[0][0] for of_group in runners])


def _joined(plans: Sequence[TimingPlan]) -> TimingPlan:
    return {signal: timing for plan in plans for signal, timing in plan.items()}


def _choose(
    finalists: Sequence[TimingPlan], reserves: Sequence[TimingPlan], schemes: Schemes, simulator: Simulator
) -> Outcome:
    """Check plans on seeds that the search has not seen, and take the best of those that are fit to run.

    One that starves nobody comes first. The `reserves` are checked in turn while none is fit, and the programs are the
    last resort.
    """
    final_seeds = _final_seeds(simulator)

    def check(plans: Sequence[TimingPlan]) -> list[Checked]:
        plans = [with_safe_start(plan, schemes, simulator) for plan in plans]
        scores = iter(simulator.run([(plan, seed) for plan in plans for seed in final_seeds], "checking"))
        return [Checked(plan, [next(scores) for _ in final_seeds]) for plan in plans]

    before, *checked = check([{}, *finalists])
    candidates = [plan for plan in checked if plan.is_fit_after(before)]
    for reserve in reserves:
        candidates = candidates or [plan for plan in check([reserve]) if plan.is_fit_after(before)]
    return Outcome(before, min(candidates, key=lambda plan: (bool(plan.starved), plan.delay), default=before))
