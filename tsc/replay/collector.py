"""Turn the decisions of signals, which fall at different times, into transitions or trajectories."""

import numpy as np

from tsc.arrays import Array, Arrays

_AT_BOTH_ENDS = ("observation", "mask", "due")


class Collector:
    """A log with a row per decision. Its `reward` and `discount` are those of the interval that led up to it.

    Steps of the whole network are logged as the decisions of one signal, with the further columns `due` and `states`.
    """

    def __init__(self, signals: int) -> None:
        self._signals = signals
        self._parts: list[Arrays] = []
        self.counts = np.zeros(signals, int)  # rows per signal

    def add(self, deciding: Array, **columns: Array) -> None:
        """Log the `deciding` [S] rows of each column [S, ...]."""
        rows = deciding.nonzero()[0]
        self._parts.append({"signal": rows, **{name: column.take(rows, 0) for name, column in columns.items()}})
        self.counts += deciding

    def _take(self, keep: int) -> tuple[Arrays, Array]:
        """Empty the log but for each signal's last `keep` rows. Returns it by signal, and how many rows follow each."""
        log = {name: np.concatenate([part[name] for part in self._parts]) for name in self._parts[0]}
        order = log["signal"].argsort(kind="stable")
        log = {name: column[order] for name, column in log.items()}
        after = self.counts.cumsum()[log["signal"]] - 1 - np.arange(len(order))
        self._parts = [{name: column[after < keep] for name, column in log.items()}]
        self.counts = np.minimum(self.counts, keep)
        return log, after

    def transitions(self, steps: int, final: bool) -> Arrays:
        """Take a transition for each decision whose next `steps` are known, as rows sorted by signal.

        The `final` call of an episode gives the shorter ones too. An episode's end is a truncation, so every transition
        bootstraps from its last observation. So is an interval whose discount is NaN: no transition covers it.
        """
        log, after = self._take(0 if final else steps)
        is_ready = final or after >= steps
        if len(breaks := np.isnan(log["discount"]).nonzero()[0]):
            rows = np.arange(len(after))
            after = np.minimum(after, np.append(breaks, len(after))[breaks.searchsorted(rows, "right")] - rows - 1)
        first = (is_ready & (after > 0)).nonzero()[0]
        length = np.minimum(after[first], steps)
        reward = np.zeros_like(log["reward"][first])
        discount = np.ones(len(first))
        for step in range(1, steps + 1):
            later = first + np.minimum(step, length)
            within = step <= length
            reward += (discount * within * log["reward"][later].T).T
            discount *= np.where(within, log["discount"][later], 1)
        seen = [name for name in _AT_BOTH_ENDS if name in log]
        return {
            **{name: log[name][first] for name in ("signal", "action", *seen)},
            "reward": reward,
            "discount": discount,
            **{f"next_{name}": log[name][first + length] for name in seen},
        }

    def trajectories(self, steps: int, final: bool) -> Arrays:
        """Take one trajectory per signal, padded to `steps` and marked `valid`. No signal may have more steps.

        `observation` and `mask` have one more step, to bootstrap from. `state` is the policy's before the first.
        """
        counts = self.counts
        log, after = self._take(0 if final else 1)
        signal = log["signal"]
        place = counts[signal] - 1 - after

        def padded(name: str, fill: float = 0) -> Array:
            column = log[name]
            dtype = bool if column.dtype == bool else np.float32
            table = np.full((self._signals, steps + 1, *column.shape[1:]), fill, dtype)
            table[signal, place] = column
            return table

        return {
            "observation": padded("observation"),
            "mask": padded("mask", True),
            "action": padded("action")[:, :-1],
            "log_probability": padded("log_probability")[:, :-1],
            "reward": padded("reward")[:, 1:],
            "discount": padded("discount")[:, 1:],
            "valid": np.arange(steps) < counts[:, None] - 1,
            "state": padded("state")[:, 0],
            **{name: padded(name) for name in ("due", "states") if name in log},
            **({"taught": padded("taught")[:, :-1]} if "taught" in log else {}),
        }
