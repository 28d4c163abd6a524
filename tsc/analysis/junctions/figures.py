"""Pool one entry's test episodes into the figures of each movement, as in movements.csv."""

import math
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from tsc.arrays import Array
from tsc.scenario.junctions import CROSSING, Movement

LEVELS = "ABCDEF"
LEVEL_LIMITS = (10, 20, 35, 55, 80)  # the seconds of control delay at which A to E end
_PERCENTILE = 0.95


def level_of_service(delay: float) -> str:
    """Grade a control delay as the Highway Capacity Manual does at signals. NaN has no level."""
    return "" if math.isnan(delay) else LEVELS[bisect_left(LEVEL_LIMITS, delay)]


def ratio(parts: Any, wholes: Any) -> Array:
    """Divide, with NaN where the whole is 0."""
    return np.asarray(parts / np.where(wholes > 0, wholes, np.nan))


class Measured:
    """What the E test episodes of one entry in one case found at M movements.

    Attributes:
        movements: Those of the network.
        results: The episodes' results, by training and then by test seed.
        sums: [E, M] for each of the tallies' `SUMS`.
        travellers: [E, M] the vehicles or walkers whose delay counts: those that passed, and those still held.
    """

    def __init__(self, movements: Sequence[Movement], results: Sequence[Mapping[str, Any]], seeds: int) -> None:
        self.movements, self.results, self._seeds = movements, results, seeds
        self._surveys = surveys = [result["movements"] for result in results]
        self.sums = {name: np.array([each["sums"][name] for each in surveys], float) for name in surveys[0]["sums"]}
        self.travellers = self.sums["passed"] + self.sums["unserved"]
        self._hours = sum(survey["seconds"] for survey in surveys) / 3600

    def by_seed(self, values: Any) -> Array:
        """Arrange `values` [E, ...] as [trainings, test seeds, ...]."""
        return np.reshape(values, (-1, self._seeds, *np.shape(values)[1:]))

    def delay(self, numbers: Sequence[int]) -> float:
        """Find the mean delay over the movements with these `numbers`, to a tenth of a second, or NaN."""
        return round(float(ratio(self.sums["delay"][:, numbers].sum(), self.travellers[:, numbers].sum())), 1)

    def volume(self, numbers: Sequence[int]) -> float:
        """Count those who passed the movements with these `numbers`, per hour."""
        return round(float(self.sums["passed"][:, numbers].sum() / self._hours), 1)

    @cached_property
    def rows(self) -> list[dict[str, Any]]:
        """The names and figures of each movement. One that nobody used has no figures but its volume of 0."""
        totals = {name: values.sum(0) for name, values in self.sums.items()}
        on_green = ratio(totals["on_green"], totals["arrivals"]).round(3)
        left_queue = ratio(totals["left_queue"], totals["greens"]).round(3)
        rows = []
        for number, movement in enumerate(self.movements):
            delay = self.delay([number])
            is_driven = movement.turn != CROSSING and not math.isnan(delay)
            unserved = round(float(totals["unserved"][number]) / len(self.results), 2)
            rows.append(
                {
                    "signal": movement.signal,
                    "movement": movement.words,
                    "turn": movement.turn,
                    "from_street": movement.streets[0],
                    "to_street": movement.streets[1],
                    "from_edge": movement.roads[0],
                    "to_edge": movement.roads[1],
                    "volume": self.volume([number]),
                    "control_delay": delay,
                    "los": level_of_service(delay) if is_driven else "",
                    "queue_p95": self._queue(number) if is_driven else math.nan,
                    "arrival_on_green": float(on_green[number]),
                    "green_left_queue": float(left_queue[number]),
                    "unserved": math.nan if math.isnan(delay) else unserved,
                }
            )
        return rows

    def _queue(self, number: int) -> int:
        """Find the queue of one movement that only 5% of all looks found exceeded."""
        pairs = [pair.split(":") for survey in self._surveys for pair in survey["queues"][number].split()]
        lengths, looks = np.array(pairs, int).T
        reached = np.bincount(lengths, looks).cumsum()
        return int(np.searchsorted(reached, _PERCENTILE * reached[-1]))

    def legs(self, direction: int, name: str) -> Array:
        """Give the `vehicles`, `seconds` or `stops` of one direction of the corridor, as [E, legs]."""
        return np.array([[leg[name] for leg in survey["legs"][direction]] for survey in self._surveys], float)

    def diagrams(self) -> list[dict[str, Any]]:
        """Give what the first episode has for a time-space diagram of each direction."""
        return list(self._surveys[0].get("diagrams", ()))
