"""From flows to the final plan: race the drafts, search from the best few, and check what came of it."""

import itertools
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from tsc import seeds
from tsc.retiming.drafts import draft_plans, with_new_splits
from tsc.retiming.flows import Approach, Flows
from tsc.retiming.groups import find_groups, partners
from tsc.retiming.race import Heat, plan_in_place, race
from tsc.retiming.scheme import TimingPlan
from tsc.retiming.scores import NEARLY_STARVED_SECONDS, STARVED_SECONDS, Score, Simulator
from tsc.retiming.search import Search
from tsc.retiming.signals import Schemes
from tsc.retiming.splits import SignalModel
from tsc.retiming.start_up import SHIFTS, STARTS_PER_EPISODE, with_safe_start

SURVEY_SEED = seeds.VALIDATION + 2000  # the search goes on from here; the final check has the first validation seeds
_HEATS = (Heat(16, 1), Heat(6, 2), Heat(4, 3))
_HEAT_SHARE = 0.07  # of the budget, for each heat at most. The first always has three drafts.
_SHORT_ROUNDS = 8  # of the search from each of the best drafts
_SHORT_SHARE = 0.5  # of what the race leaves, for those searches at most
_SHORT_SEEDS = 4  # on which their results race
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
    groups, linked = find_groups(schemes, flows), partners(schemes, flows)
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

    def heat_episodes() -> float:
        return min(max(_HEAT_SHARE * simulator.affordable()[1], 3), spare())

    def search_from(start: TimingPlan) -> Search:
        return Search(schemes, start, groups, linked, cycles, seed)

    ranked = race(drafts, _HEATS, simulator, search_seeds, heat_episodes)
    best_draft = plan_in_place(ranked, 0)

    # A search finds only the best plan near its start, and a draft's rough splits can hide a good cycle and offsets.
    starts = min(max(map(len, ranked)), int(_SHORT_SHARE * spare() / (_SHORT_ROUNDS * simulator.batch + _SHORT_SEEDS)))
    if starts > 1:
        improved = [
            search_from(plan_in_place(ranked, place)).improve_times(simulator, search_seeds, _SHORT_ROUNDS)
            for place in range(starts)
        ]
        by_group = [[{signal: plan[signal] for signal in group} for plan in improved] for group in groups]
        ranked = race(by_group, [Heat(starts, _SHORT_SEEDS)], simulator, search_seeds, spare)

    plans = [plan_in_place(ranked, 0)]
    search = search_from(plans[0])
    rounds = search.rounds(simulator, search_seeds)
    while spare() >= simulator.batch:
        next(rounds)
        plans.append(search.plan)
    reserves = [plans[len(plans) // 3], plans[0], best_draft, *([current] if is_within_limits(schemes) else [])]
    return _choose([plans[-1], plans[len(plans) * 2 // 3]], reserves, schemes, simulator)


def _final_seeds(simulator: Simulator) -> range:
    """List the seeds that the budget can afford for the final check."""
    fewest, most = _FINAL_SEEDS
    count = min(max(int(simulator.affordable()[1] * _FINAL_SHARE / (_FINALISTS + 1)), fewest), most)
    return range(seeds.VALIDATION, seeds.VALIDATION + count)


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
