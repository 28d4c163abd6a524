"""Add up an episode's passages by movement and along a corridor. Sums, unlike means, can be pooled over episodes."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from tsc.arrays import Array
from tsc.scenario.corridor import Direction
from tsc.scenario.junctions import CROSSING, Movement
from tsc.sim.measures.movements.greens import Aspects, LampRecord
from tsc.sim.measures.movements.passages import Passages, Queued
from tsc.sim.measures.movements.probes import WalkerProbe

# The sums of each movement: the vehicles that passed, those still held at the end, the seconds that both lost, those
# that arrived at all and on green, the greens that ended, and those of them that left a queue.
SUMS = ("passed", "unserved", "delay", "arrivals", "on_green", "greens", "left_queue")


def tally_movements(
    movements: Sequence[Movement], passages: Passages, lamps: LampRecord, walkers: WalkerProbe, end: float
) -> dict[str, list[float]]:
    """List each of the `SUMS` for all `movements`, in an episode that ended at `end`."""
    sums: dict[str, list[float]] = {name: [] for name in SUMS}
    order = np.argsort(passages.movement, kind="stable")
    groups = np.split(order, np.searchsorted(passages.movement[order], np.arange(1, len(movements))))
    waiting = Counter(walkers.waiting.values())
    for movement, group in zip(movements, groups, strict=True):
        found: dict[str, float] = {}
        if movement.turn == CROSSING:
            edge = movement.roads[0]
            found = {"passed": walkers.crossed[edge], "unserved": waiting[edge], "delay": walkers.stood.get(edge, 0)}
        elif len(group):
            aspects = lamps.aspects(movement.signal, movement.positions)
            found = _tally_vehicles(Passages(*(column[group] for column in passages)), aspects, end)
        for name in SUMS:
            sums[name].append(found.get(name, 0))
    return sums


def _tally_vehicles(passages: Passages, aspects: Aspects, end: float) -> dict[str, float]:
    """Work out the `SUMS` of one movement.

    A green left a queue if a vehicle that had arrived when it began was still before the stop line in its red.
    """
    arrivals = passages.arrival[passages.arrival <= end]
    begins, reds = aspects.greens()
    first_missed, first_not_missed = (
        np.searchsorted(begins, passages.arrival),
        np.searchsorted(reds, passages.last_before, "right"),
    )
    passed = int(passages.is_passed.sum())
    return {
        "passed": passed,
        "unserved": len(passages.is_passed) - passed,
        "delay": round(float(passages.delay.sum()), 1),
        "arrivals": len(arrivals),
        "on_green": int(aspects.is_green(arrivals).sum()),
        "greens": len(reds),
        "left_queue": int(np.count_nonzero(_coverage(first_missed, first_not_missed, len(reds)))),
    }


def _coverage(starts: Array, stops: Array, count: int) -> Array:
    """Count for each of `count` places the ranges, from one of the `starts` to before its stop, that cover it."""
    some = starts < stops
    steps = np.bincount(starts[some], minlength=count + 1) - np.bincount(stops[some], minlength=count + 1)
    return steps.cumsum()[:count]


def tally_queues(count: int, queued: Queued, times: Sequence[float]) -> list[str]:
    """Count for each of so many movements how many of the looks at these `times` found each length of queue.

    Each is written as pairs like `3:40`, for 40 looks that found 3 vehicles, which keeps a stored result small.
    """
    first, after_last = np.searchsorted(times, queued.since), np.searchsorted(times, queued.until, "right")
    offset = queued.movement * len(times)
    lengths = _coverage(offset + first, offset + after_last, count * len(times)).reshape(count, len(times))
    return [
        " ".join(f"{length}:{looks}" for length, looks in enumerate(np.bincount(row).tolist()) if looks)
        for row in lengths
    ]


def tally_legs(direction: Direction, passages: Passages) -> list[dict[str, Any]]:
    """Add up the vehicles, seconds and stops from each stop line of a direction to the next.

    A leg has the delay at the signal that ends it, and the first leg also that at the signal that begins it.
    """
    departure = passages.arrival + passages.delay
    is_same_vehicle = passages.vehicle[:-1] == passages.vehicle[1:]
    legs: list[dict[str, Any]] = []
    for line, following in pairwise(direction.stop_lines):
        is_leg = (passages.movement[:-1] == line.movement) & (passages.movement[1:] == following.movement)
        starts = np.flatnonzero(is_same_vehicle & is_leg)
        since, stops = (departure, passages.stops_after) if legs else (passages.arrival, passages.stops_before)
        legs.append(
            {
                "vehicles": len(starts),
                "seconds": round(float((departure[starts + 1] - since[starts]).sum()), 1),
                "stops": int((passages.stops_after[starts + 1] - stops[starts]).sum()),
            }
        )
    return legs
