"""The metrics of each signal, gathered into rows for progress.csv."""

from typing import Any

import numpy as np

from tsc.arrays import Array, Arrays
from tsc.runtime.messages import Experience, ProgressRows
from tsc.store.folder import PROGRESS_COLUMNS
from tsc.store.tables import column_name

_UPDATES_PER_ROW = 500


class ProgressLog:
    """Rows are due by counts and not by the clock, so that a seeded inline run repeats them."""

    def __init__(self, signals: list[str], counters: dict[str, Any]) -> None:
        self._signals = signals
        self.transitions = np.array(counters.get("transitions", [0] * len(signals)), np.int64)
        self.rewards: Array | None = None  # of the latest episode
        self._actions: Array | None = None
        self._sums: Arrays = {}
        self._weights: Arrays = {}
        self._last = (counters.get("episodes", 0), counters.get("updates", 0))
        self._rate_from = (counters.get("seconds", 0.0), self.transitions.copy())
        self._written = bool(counters.get("final"))  # whether rows exist for `_last`

    def note_experience(self, experience: Experience) -> None:
        self.transitions += experience.transitions
        self._actions = experience.actions if self._actions is None else self._actions + experience.actions

    def note_metrics(self, signals: range, metrics: Arrays, updates: int) -> None:
        for name, values in metrics.items():
            for table, added in ((self._sums, values * updates), (self._weights, updates)):
                table.setdefault(column_name(name), np.zeros(len(self._signals)))[signals.start : signals.stop] += added

    def due(self, episodes: int, updates: int) -> bool:
        return episodes > self._last[0] or updates >= (self._last[1] and self._last[1] + _UPDATES_PER_ROW - 1) + 1

    def behind(self, episodes: int, updates: int) -> bool:
        """Whether any counter has moved since the last rows."""
        same = (episodes, updates) == self._last and np.array_equal(self.transitions, self._rate_from[1])
        return not (same and self._written)

    def rows(self, seconds: float, episodes: int, updates: int, sizes: Array, shared: dict[str, float]) -> ProgressRows:
        """Metrics are means, and actions counts, since the last rows."""
        since, before = self._rate_from
        columns = {
            **{name: sums / self._weights[name].clip(1) for name, sums in self._sums.items()},
            **({} if self.rewards is None else {"episode_reward": self.rewards}),
            "transitions_per_second": (self.transitions - before) / max(seconds - since, 1e-3),
        }
        rows = [
            {
                "seconds": round(seconds, 2),
                "signal": signal,
                "updates": updates,
                "replay_size": int(sizes[row]),
                "transitions": int(self.transitions[row]),
                "episodes": episodes,
                **{
                    name: float(f"{values[row]:.6g}")
                    for name, values in columns.items()
                    if name not in PROGRESS_COLUMNS
                },
                **shared,
                **({} if self._actions is None else {f"action_{a}": int(n) for a, n in enumerate(self._actions[row])}),
            }
            for row, signal in enumerate(self._signals)
        ]
        self._sums, self._weights, self._actions = {}, {}, None
        self._last, self._rate_from = (episodes, updates), (seconds, self.transitions.copy())
        self._written = True
        return ProgressRows(rows)
