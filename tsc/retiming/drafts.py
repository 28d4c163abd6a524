"""Draft plans for a group of signals from its flows, one for each of several cycles."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tsc.retiming.flows import Flows
from tsc.retiming.offsets import with_offsets
from tsc.retiming.scheme import DROPPED, SignalTiming, TimingPlan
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

    A signal whose minimum greens do not fit into a draft's cycle runs by itself, on the cycle that suits it best.
    """
    count = math.ceil(math.log(longest / shortest, _CYCLE_RATIO)) + 1
    cycles = sorted({round(float(cycle)) for cycle in np.geomspace(shortest, longest, count)})
    by_signal = {model.scheme.signal.id: model for model in models}
    timings = {signal: [model.best_at(cycle, may_drop) for cycle in cycles] for signal, model in by_signal.items()}
    alone = {}
    for signal, model in by_signal.items():
        tightest = model.scheme.fit(SignalTiming(longest, 0, {}))
        alone[signal] = min(filter(None, timings[signal]), key=model.delay, default=tightest)

    drafts: list[TimingPlan] = []
    for at in range(len(cycles)):
        if together := {signal: timing for signal in by_signal if (timing := timings[signal][at])}:
            drafts.append(alone | (with_offsets(together, by_signal, flows) if len(together) > 1 else together))
    drafts.sort(key=lambda plan: sum(by_signal[signal].delay(timing) for signal, timing in plan.items()))
    return drafts or [alone]


def with_new_splits(plan: TimingPlan, models: Sequence[SignalModel]) -> TimingPlan:
    """Draft a plan for a group that keeps each signal's cycle and offset in a `plan`, and changes only its splits."""
    drafted = {}
    for model in models:
        timing = plan[model.scheme.signal.id]
        drafted[model.scheme.signal.id] = replace(model.best_at(timing.cycle) or timing, offset=timing.offset)
    return drafted
