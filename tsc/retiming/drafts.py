"""Draft plans for a group of signals from its flows, one for each of several cycles."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tsc.retiming.flows import Flows
from tsc.retiming.offsets import with_offsets
from tsc.retiming.scheme import DROPPED, TimingPlan
from tsc.retiming.splits import SignalModel

_CYCLE_RATIO = 1.25  # from one draft to the next


def draft_plans(models: Sequence[SignalModel], flows: Flows, shortest: float, longest: float) -> list[TimingPlan]:
    """Draft a group's plans for cycles from `shortest` to `longest`, with the most promising first.

    Formulas tell badly whether a turn finds its gaps, so plans that drop protected turns alternate with plans that keep
    them all.
    """
    can_drop = any(kind == DROPPED for model in models for _, kind in model.scheme.open_choices)
    kinds = [_by_cycle(models, flows, shortest, longest, may_drop) for may_drop in dict.fromkeys((can_drop, False))]
    plans = [plan for turn in itertools.zip_longest(*kinds) for plan in turn if plan]
    return [plan for at, plan in enumerate(plans) if plan not in plans[:at]]


def _by_cycle(
    models: Sequence[SignalModel], flows: Flows, shortest: float, longest: float, may_drop: bool
) -> list[TimingPlan]:
    """Draft a plan for each of several cycles, with the least estimated delay first.

    The cycles start where the minimum greens of all signals fit. Only one that needs more than the `longest` cycle runs
    by itself.
    """
    tightest = {model.scheme.signal.id: model.tightest(may_drop) for model in models}
    alone = {signal: timing for signal, timing in tightest.items() if timing.cycle > longest}
    in_step = {signal: model for signal, model in zip(tightest, models, strict=True) if signal not in alone}
    if not in_step:
        return [alone]
    shortest = max(shortest, *(tightest[signal].cycle for signal in in_step))
    count = math.ceil(math.log(longest / shortest, _CYCLE_RATIO)) + 1

    drafts: list[TimingPlan] = []
    for cycle in sorted({round(float(cycle)) for cycle in np.geomspace(shortest, longest, count)}):
        plan = {
            signal: model.best_at(cycle, may_drop) or model.scheme.fit(replace(tightest[signal], cycle=cycle))
            for signal, model in in_step.items()
        }
        drafts.append(with_offsets(plan, in_step, flows) if len(plan) > 1 else plan)
    drafts.sort(key=lambda plan: sum(in_step[signal].delay(timing) for signal, timing in plan.items()))
    return [{**alone, **plan} for plan in drafts]


def with_new_splits(plan: TimingPlan, models: Sequence[SignalModel]) -> TimingPlan:
    """Draft a plan for a group that keeps each signal's cycle and offset in a `plan`, and changes only its splits."""
    drafted = {}
    for model in models:
        timing = plan[model.scheme.signal.id]
        drafted[model.scheme.signal.id] = replace(model.best_at(timing.cycle) or timing, offset=timing.offset)
    return drafted
