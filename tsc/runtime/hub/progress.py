"""The metrics of each signal, gathered into rows for progress.csv."""

from typing import Any, NamedTuple

import numpy as np

from tsc.arrays import Array, Arrays
from tsc.runtime.messages import Experience, ProgressRows
from tsc.store.folder import PROGRESS_COLUMNS
from tsc.store.tables import column_name

_UPDATES_PER_ROW = 500


class _Mark(NamedTuple):
    """Where a run stood when rows were last written."""

    seconds: float
    episodes: int
    updates: int
    transitions: Array  # [S]


class ProgressLog:
    """Gathers metrics into rows. Those are due by counts and not by the clock, so a seeded inline run repeats them."""

    def __init__(self, signals: list[str], counters: dict[str, Any]) -> None:
        self._signals = signals
        self.transitions = np.array(counters.get("transitions", [0] * len(signals)), np.int64)
        self.rewards: Array | None = None  # of the latest episode
        self._actions: Array | None = None
        self._sums: Arrays = {}  # of each metric over the updates since the last rows
        self._counts: Arrays = {}  # of those updates
        self._last = _Mark(
            counters.get("seconds", 0.0),
            counters.get("episodes", 0),
            counters.get("updates", 0),
            self.transitions.copy(),
        )
        self._written = bool(counters.get("final"))  # whether rows exist for `_last`

    def note_experience(self, experience: Experience) -> None:
        """Count the transitions and the actions that an actor has handed in."""
        self.transitions += experience.transitions
        self._actions = experience.actions if self._actions is None else self._actions + experience.actions

    def note_metrics(self, signals: range, metrics: Arrays, updates: int) -> None:
        """Take in a learner's metrics for its `signals`, which are means over so many updates."""
        rows = slice(signals.start, signals.stop)
        for name, values in metrics.items():
            column = column_name(name)
            self._sums.setdefault(column, np.zeros(len(self._signals)))[rows] += values * updates
            self._counts.setdefault(column, np.zeros(len(self._signals)))[rows] += updates

    def due(self, episodes: int, updates: int) -> bool:
        """Say whether to write rows: after each episode, after the first update, and at an interval of updates."""
        interval = _UPDATES_PER_ROW if self._last.updates else 1
        return episodes > self._last.episodes or updates >= self._last.updates + interval

    def behind(self, episodes: int, updates: int) -> bool:
        """Say whether any counter has moved since the last rows, or there are none."""
        last = self._last
        same = (episodes, updates) == (last.episodes, last.updates) and np.array_equal(
            self.transitions, last.transitions
        )
        return not (same and self._written)

    def rows(self, seconds: float, episodes: int, updates: int, sizes: Array, shared: dict[str, float]) -> ProgressRows:
        """Write a row for each signal, with the mean of its metrics and the count of its actions since the last.

        `sizes` [S] are the transitions in the buffer, and `shared` are figures that every row repeats.
        """
        columns = {name: sums / self._counts[name].clip(1) for name, sums in self._sums.items()}
        if self.rewards is not None:
            columns["episode_reward"] = self.rewards
        elapsed = max(seconds - self._last.seconds, 1e-3)
        columns["transitions_per_second"] = (self.transitions - self._last.transitions) / elapsed
        rows = []
        for at, signal in enumerate(self._signals):
            row = {
                "seconds": round(seconds, 2),
                "signal": signal,
                "updates": updates,
                "replay_size": int(sizes[at]),
                "transitions": int(self.transitions[at]),
                "episodes": episodes,
            }
            row |= {
                name: float(f"{values[at]:.6g}") for name, values in columns.items() if name not in PROGRESS_COLUMNS
            }
            row |= shared
            if self._actions is not None:
                row |= {f"action_{action}": int(count) for action, count in enumerate(self._actions[at])}
            rows.append(row)
        self._sums, self._counts = {}, {}
        self._actions = None
        self._last = _Mark(seconds, episodes, updates, self.transitions.copy())
        self._written = True
        return ProgressRows(rows)
