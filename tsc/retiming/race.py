"""Rank rival plans in SUMO. The groups of signals race side by side, each judged by the time lost at it."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from tsc.retiming.scheme import TimingPlan
from tsc.retiming.scores import Simulator

Rivals = Sequence[Sequence[TimingPlan]]  # for each group, plans for its signals, with the most promising first


class Heat(NamedTuple):
    """One stage of a race."""

    plans: int  # that stay in it for each group, at most
    seeds: int  # that they run on


def race(
    rivals: Rivals, heats: Iterable[Heat], simulator: Simulator, seeds: Iterator[int], allowed: Callable[[], float]
) -> Rivals:
    """Sort each group's plans again, with the best first. `allowed` gives the episodes that the next heat may take."""
    ranked: list[list[tuple[TimingPlan, list[float]]]] = [[(plan, []) for plan in of_group] for of_group in rivals]
    for heat in heats:
        staying = min(heat.plans, max(map(len, ranked)), int(allowed() // heat.seeds))
        if staying < 2:
            break
        ranked = [of_group[:staying] for of_group in ranked]
        entries = [[of_group[min(at, len(of_group) - 1)] for of_group in ranked] for at in range(staying)]
        heat_seeds = list(itertools.islice(seeds, heat.seeds))
        trials = [(_joined(plan for plan, _ in entry), seed) for entry in entries for seed in heat_seeds]
        for number, score in enumerate(simulator.run(trials, "trying cycles")):
            for plan, costs in entries[number // heat.seeds]:
                costs.append(sum(score.costs[signal] for signal in plan))
        for of_group in ranked:
            of_group.sort(key=lambda runner: fmean(runner[1]))
    return [[plan for plan, _ in of_group] for of_group in ranked]


def plan_in_place(rivals: Rivals, place: int) -> TimingPlan:
    """Join each group's plan in a `place`, from 0, into one for all signals. A group with too few gives its last."""
    return _joined(of_group[min(place, len(of_group) - 1)] for of_group in rivals)


def _joined(plans: Iterable[TimingPlan]) -> TimingPlan:
    return {signal: timing for plan in plans for signal, timing in plan.items()}
