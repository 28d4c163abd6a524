"""Offsets for signals that share a cycle, from their flows alone.

This is the combination method (Hillier, 1966): the delay between two signals is taken to depend only on the
difference of their offsets. Platoons spread on the way as in TRANSYT (Robertson, 1969).
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from tsc.arrays import Array
from tsc.retiming.flows import Flows
from tsc.retiming.scheme import SignalTiming, TimingPlan
from tsc.retiming.splits import SignalModel
from tsc.scenario.junctions import Movement

_START_SECONDS = 3.0  # that a platoon loses in getting up to speed
_LEADERS = 0.9  # the share of the mean travel time that the first of a platoon take
_FULLEST = 0.95  # degree of saturation. An overflow does not depend on the offset, so it is left out.
_STOP_SECONDS = 4.0  # lost in braking and starting again
_SWEEPS = 10

Delays = dict[tuple[str, str], Array]  # for two signals, by the seconds that the second's offset is later


def with_offsets(plan: TimingPlan, models: Mapping[str, SignalModel], flows: Flows) -> dict[str, SignalTiming]:
    """Give the signals of a `plan`, which all have one cycle, the offsets with the least delay between them."""
    delays = _delays_between(plan, models, flows)
    cycle = round(next(iter(plan.values())).cycle)
    offsets: dict[str, int] = {}

    def delay_by_offset(signal: str) -> Array:
        """Add up the delay between a signal and those that have an offset, for each of its own."""
        return sum(
            (np.roll(delays[other, signal], offset) for other, offset in offsets.items() if (other, signal) in delays),
            np.zeros(cycle),
        )

    while waiting := [signal for signal in plan if signal not in offsets]:  # whoever has most to lose comes next
        signal = max(waiting, key=lambda signal: float(np.ptp(delay_by_offset(signal))))
        offsets[signal] = int(delay_by_offset(signal).argmin())
    for _ in range(_SWEEPS):
        for signal in plan:
            offsets[signal] = int(delay_by_offset(signal).argmin())
    return {signal: replace(timing, offset=float(offsets[signal])) for signal, timing in plan.items()}


def _delays_between(plan: TimingPlan, models: Mapping[str, SignalModel], flows: Flows) -> Delays:
    """Work out the delay in both directions between each two signals that exchange vehicles."""
    capacities = {}
    for signal, timing in plan.items():
        for movement, capacity in models[signal].capacities(timing).items():
            if capacity.any():
                capacities[movement] = capacity * max(flows.movements[movement] / capacity.mean() / _FULLEST, 1)

    arriving: dict[tuple[str, Movement], list[Array]] = defaultdict(list)  # by the signal before
    for (first, second), platoon in flows.platoons.items():
        if first.signal != second.signal and first in capacities and second in capacities:
            leaving = _departures(flows.movements[first], capacities[first]) * platoon.flow / flows.movements[first]
            arriving[first.signal, second].append(_after_travel(leaving, platoon.seconds + _START_SECONDS))

    delays: Delays = {}
    for (before, movement), platoons in arriving.items():
        profile = np.sum(platoons, 0)
        profile += flows.movements[movement] - profile.mean()  # all others come at any time
        seconds = np.arange(len(profile))
        arrivals = profile[np.add.outer(seconds, seconds) % len(profile)]
        queue = _queue(arrivals, capacities[movement])
        delay = (queue + _STOP_SECONDS * arrivals * (queue > 0)).mean(1)
        for pair, values in (((before, movement.signal), delay), ((movement.signal, before), delay[-seconds])):
            delays[pair] = delays.get(pair, 0) + values
    return delays


def _queue(arrivals: Array, capacity: Array) -> Array:
    """Find the queue at the end of each second of a cycle, after one cycle before it. Time is the last axis."""
    excess = np.cumsum(np.tile(arrivals - capacity, 2), -1)
    return np.asarray((excess - np.minimum(np.minimum.accumulate(excess, -1), 0))[..., len(capacity) :])


def _departures(flow: float, capacity: Array) -> Array:
    """Find the vehicles that leave in each second of a cycle, if they arrive evenly."""
    queue = _queue(np.full(len(capacity), flow), capacity)
    return np.asarray(flow + np.roll(queue, 1) - queue)


def _after_travel(leaving: Array, seconds: float) -> Array:
    """Find when vehicles arrive, if they take so many `seconds` in the mean. Those behind the first trail off."""
    staying = 1 - 1 / (1 + (1 - _LEADERS) * seconds)
    weights = staying ** np.arange(len(leaving))
    spread = np.fft.irfft(np.fft.rfft(leaving) * np.fft.rfft(weights / weights.sum()), len(leaving))
    return np.roll(spread, round(_LEADERS * seconds))
