"""A run's budgets, and the share of them that is spent."""

import time
from typing import Any, NamedTuple

from tsc.runtime.job import TrainOptions


class _Amounts(NamedTuple):
    """An amount of each thing that a budget can limit."""

    episodes: float
    updates: float
    seconds: float


class Budget:
    """Measures a run against its limits on episodes, updates and time. The first that is reached ends it."""

    def __init__(self, options: TrainOptions, counters: dict[str, Any]) -> None:
        """Go on from the `counters` of a checkpoint, which are empty for a new run."""
        self._time_limit = None if options.minutes is None else options.minutes * 60
        self._limits = (options.episodes, options.updates, self._time_limit)  # in the order of `_Amounts`
        self._before = _Amounts(*(counters.get(name, 0) for name in _Amounts._fields))  # spent by earlier launches
        self._progress_before = float(counters.get("progress", 0))
        self._started = time.monotonic()

    @property
    def seconds(self) -> float:
        """The wall time of all launches of the run."""
        return float(self._before.seconds + time.monotonic() - self._started)

    def out_of_time(self) -> bool:
        return self._time_limit is not None and self.seconds >= self._time_limit

    def spent(self, episodes: int, updates: int) -> float:
        """Find the share of the budget, from 0 to 1, that all launches have spent."""
        return self._share_since(_Amounts(0, 0, 0), episodes, updates)

    def progress(self, episodes: int, updates: int) -> float:
        """Find where schedules stand, from 0 to 1. If a resumed run has a larger budget, they go on without a jump."""
        share = self._share_since(self._before, episodes, updates)
        return self._progress_before + (1 - self._progress_before) * share

    def _share_since(self, start: _Amounts, episodes: int, updates: int) -> float:
        """Find the largest share of the way from `start` to any limit that the run has come."""
        now = _Amounts(episodes, updates, self.seconds)
        shares = [
            (value - first) / (limit - first) if limit > first else 1.0
            for value, first, limit in zip(now, start, self._limits, strict=True)
            if limit is not None
        ]
        return min(max(shares), 1.0)
