"""A replay for each signal, in one preallocated array."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from tsc.arrays import Array, Arrays
from tsc.replay.sumtree import SumTrees

PRIORITY_FLOOR = 1e-3
_HALF_MAX = float(np.finfo(np.float16).max)


def record_type(inputs: int, phases: int, rewards: int, *signals: int, like: Arrays | None = None) -> np.dtype:
    """Make the dtype of one transition or, given a number of `signals`, of one step of them all.

    The `rewards` are kept apart and unscaled, so that a change of their weights or scale applies to all transitions.
    It also has a column `like` each of those arrays.
    """
    columns: list[tuple[Any, ...]] = [
        ("reward", np.float32, (*signals, rewards)),
        ("action", np.float32, signals),
        ("discount", np.float32),
        ("source", np.int16),  # the actor that gathered it; -1 if it was loaded from another run
        ("observation", np.float16, (*signals, inputs)),
        ("next_observation", np.float16, (*signals, inputs)),
        ("mask", bool, (*signals, phases)),
        ("next_mask", bool, (*signals, phases)),
    ]
    if signals:
        columns += [("due", bool, signals), ("next_due", bool, signals)]
    columns += [(name, array.dtype, array.shape) for name, array in (like or {}).items()]
    return np.dtype(columns, align=True)


def pack(record: np.dtype, columns: Mapping[str, Array]) -> Array:
    """Turn columns into an array of records."""
    records = np.zeros(len(columns["action"]), record)
    for name in record.names or ():
        records[name] = columns[name].clip(-_HALF_MAX, _HALF_MAX) if "observation" in name else columns[name]
    return records


def unpack(records: Array) -> Arrays:
    """View an array of records as columns."""
    return {name: records[name] for name in records.dtype.names or ()}


class Replay:
    """A ring of `capacity` transitions for each signal.

    With `alpha` above 0 it is prioritised (Schaul et al., 2016): a transition's chance goes with
    (error + floor) ** alpha. `added` [S] counts all transitions that each signal was ever given.
    """

    def __init__(self, signals: int, capacity: int, record: np.dtype, alpha: float = 0.0) -> None:
        self.capacity, self.record, self.alpha = capacity, record, alpha
        self._bytes = np.zeros((signals * capacity, record.itemsize), np.uint8)  # copied as rows, not field by field
        self._trees = SumTrees(signals, capacity) if alpha else None
        self._largest = np.ones(signals)
        self.added = np.zeros(signals, np.int64)

    @staticmethod
    def bytes_needed(signals: int, capacity: int, record: np.dtype, prioritised: bool) -> int:
        """Compute the most memory that a replay of this size takes."""
        tree_bytes = 32 if prioritised else 0  # a sum tree has up to four nodes of 8 bytes for each transition
        return signals * capacity * (record.itemsize + tree_bytes)

    @property
    def sizes(self) -> Array:
        """How many transitions [S] each signal holds now."""
        return np.minimum(self.added, self.capacity)

    def add(self, signal: Array, records: Array, errors: Array | None = None) -> None:
        """Store `records`, which are sorted by `signal`. Without `errors`, they get the largest priority so far."""
        counts = np.bincount(signal, minlength=len(self.added))
        place = np.arange(len(signal)) - (counts.cumsum() - counts)[signal]
        kept = place >= counts[signal] - self.capacity
        slot = ((self.added[signal] + place) % self.capacity)[kept]
        signal = signal[kept]
        self._bytes[signal * self.capacity + slot] = records.view(np.uint8).reshape(-1, self.record.itemsize)[kept]
        self.added += counts
        self._prioritise(signal, slot, self._largest[signal] if errors is None else errors[kept])

    def sample(self, signals: range, shape: tuple[int, int], rng: np.random.Generator, beta: float) -> Arrays:
        """Draw batches of transitions for each of the `signals`.

        Args:
            signals: The numbers of the signals to draw for.
            shape: The number of batches, and the size of each.
            rng: The source of the draws.
            beta: The exponent of the importance weights.

        Returns:
            Arrays [batches, signals, batch size]. `bytes` holds the records. `weight` corrects for the priorities, and
            is 0 for a signal with nothing stored yet. With priorities, `ticket` names each for `reprioritise`.
        """
        signal = np.array(signals)[:, None]
        size = self.sizes[signal]
        draws = rng.random((shape[0], len(signals), shape[1]))
        last = np.maximum(size - 1, 0)
        if self._trees is None:
            slot = (draws * size).astype(np.intp)
            weight = np.ones(draws.shape, np.float32)
        else:
            strata = (np.arange(shape[1]) + draws) / shape[1]
            slot = np.minimum(self._trees.find(signal, strata * self._trees.total(signal)), last)
            priority = self._trees.get(signal, slot).clip(1e-12)
            weight = ((priority / priority.min(-1, keepdims=True)) ** -beta).astype(np.float32)
        sample = {"bytes": self._bytes.take(signal * self.capacity + slot, 0), "weight": weight * (size > 0)}
        if self._trees is not None:
            newest = self.added[signal] - 1
            sample["ticket"] = newest - (newest - slot) % self.capacity
        return sample

    def reprioritise(self, signals: range, tickets: Array, errors: Array) -> None:
        """Set the priorities of sampled transitions from their new `errors`, unless they were overwritten since."""
        signal = np.broadcast_to(np.array(signals)[:, None], tickets.shape)
        live = (tickets >= 0) & (tickets >= self.added[signal] - self.capacity)
        self._prioritise(signal[live], tickets[live] % self.capacity, errors[live])

    def _prioritise(self, signal: Array, slot: Array, errors: Array) -> None:
        """Set the priorities of these slots from their `errors`, if the replay is prioritised."""
        if self._trees is not None:
            errors = np.abs(errors, dtype=float)
            np.maximum.at(self._largest, signal, errors)
            self._trees.set(signal, slot, (errors + PRIORITY_FLOOR) ** self.alpha)

    def export(self, signals: range, until: Array | None = None, places: range | None = None) -> Arrays:
        """Copy the transitions of these `signals` into columns, oldest first.

        `until` is an earlier value of `added` to stop at. `places` chooses among the transitions that were held then,
        counting from the oldest.
        """
        firsts = self.added - self.sizes
        ends = self.added if until is None else until
        if places is not None:
            oldest = np.maximum(ends - self.capacity, 0)
            firsts = np.maximum(firsts, oldest + places.start)
            ends = np.minimum(ends, oldest + places.stop)
        numbers = [np.arange(firsts[row], ends[row]) for row in signals]
        signal = np.repeat(np.array(signals), list(map(len, numbers)))
        slot = np.concatenate(numbers) % self.capacity
        columns = {"signal": signal, **unpack(self._bytes[signal * self.capacity + slot].view(self.record)[:, 0])}
        if self._trees is not None:
            columns["error"] = (self._trees.get(signal, slot) ** (1 / self.alpha) - PRIORITY_FLOOR).clip(0)
        return columns
