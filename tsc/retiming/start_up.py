"""Shift a plan's offsets so that SUMO starts its NEMA controllers safely.

SUMO starts such a controller out of step with its cycle. If that returns to the coordinated phases just before their
end, it cuts their minimum green. Whether it does depends on the offset. The same shift at all signals that share a
cycle leaves their coordination as it is, so short runs try a number of shifts.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from tsc.retiming.scheme import SignalTiming, TimingPlan
from tsc.retiming.scores import Simulator
from tsc.retiming.signals import Schemes

SHIFTS = 24  # evenly spaced over the cycle
STARTS_PER_EPISODE = 4  # so many short runs count as one in the budget


def with_safe_start(plan: TimingPlan, schemes: Schemes, simulator: Simulator) -> TimingPlan:
    """Shift the offsets of each cycle's signals alike. One for which that is unsafe gets the nearest safe shift."""
    if not any(schemes[signal].starts_out_of_step for signal in plan):
        return plan

    def shifted(signal: str, shift: int) -> SignalTiming:
        timing = plan[signal]
        return schemes[signal].fit(replace(timing, offset=timing.offset + timing.cycle * shift / SHIFTS))

    faulty = simulator.faulty_at_start([{signal: shifted(signal, shift) for signal in plan} for shift in range(SHIFTS)])
    by_cycle = defaultdict(list)
    for signal, timing in plan.items():
        by_cycle[timing.cycle].append(signal)
    shifts: dict[str, int] = {}
    for signals in by_cycle.values():
        shifts |= nearest_safe_shifts({signal: _safe_shifts(signal, faulty) for signal in signals})
    return {signal: shifted(signal, shifts[signal]) for signal in plan}


def _safe_shifts(signal: str, faulty: Sequence[Collection[str]]) -> list[int]:
    """List the shifts that are safe for a signal, as both beside them are: other traffic moves the limits a little."""
    return [at for at in range(SHIFTS) if not any(signal in faulty[(at + side) % SHIFTS] for side in (-1, 0, 1))]


def nearest_safe_shifts(safe: dict[str, list[int]]) -> dict[str, int]:
    """Choose one of each signal's `safe` shifts, so that they differ as little as they can."""

    def apart(first: int, second: int) -> int:
        return min((first - second) % SHIFTS, (second - first) % SHIFTS)

    def nearest(common: int) -> dict[str, int]:
        return {
            signal: min(its, key=lambda shift: apart(shift, common), default=common) for signal, its in safe.items()
        }

    def departure(common: int) -> tuple[int, int]:
        return sum(apart(shift, common) ** 2 for shift in nearest(common).values()), apart(common, 0)

    return nearest(min(range(SHIFTS), key=departure))
