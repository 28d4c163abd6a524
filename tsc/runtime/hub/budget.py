"""A run's budgets, and the share of them that is spent."""

import time
from typing import Any

from tsc.runtime.job import TrainOptions


class Budget:
    def __init__(self, options: TrainOptions, counters: dict[str, Any]) -> None:
        self._limits = (options.episodes, options.updates, options.minutes and options.minutes * 60)
        self._before = [counters.get(name, 0) for name in ("episodes", "updates", "seconds")]
        self._progress_before = float(counters.get("progress", 0))
        self._started = time.monotonic()

    @property
    def seconds(self) -> float:
        """Over all launches of the run."""
        return float(self._before[2] + time.monotonic() - self._started)

    def out_of_time(self) -> bool:
        return self._limits[2] is not None and self.seconds >= self._limits[2]

    def spent(self, episodes: int, updates: int) -> float:
        """From 0 to 1, over all launches."""
        pairs = zip((episodes, updates, self.seconds), self._limits, strict=True)
        return min(max(value / limit if limit else 1.0 for value, limit in pairs if limit is not None), 1.0)

    def progress(self, episodes: int, updates: int) -> float:
        """From 0 to 1. When a resumed run has a larger budget, schedules go on from where they were."""
        now = (episodes, updates, self.seconds)
        shares = [
            (value - before) / (limit - before) if limit > before else 1.0
            for value, before, limit in zip(now, self._before, self._limits, strict=True)
            if limit is not None
        ]
        return self._progress_before + (1 - self._progress_before) * min(max(shares), 1.0)
