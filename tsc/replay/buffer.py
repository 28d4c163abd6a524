"""A replay for each signal, in one preallocated array."""

from collections.abc import Mapping

import numpy as np

from tsc.arrays import Array, Arrays
from tsc.replay.sumtree import SumTrees

PRIORITY_FLOOR = 1e-3
_HALF_MAX = float(np.finfo(np.float16).max)


def record_type(inputs: int, phases: int, rewards: int, *signals: int) -> np.dtype:
    """One transition, or with a number of `signals` one step of them all.

    Rewards are kept apart and unscaled, so that a change of weights or scale applies to all.
    """
    return np.dtype(
        [
            ("reward", np.float32, (*signals, rewards)),
            ("action", np.float32, signals),
            ("discount", np.float32),
            ("source", np.int16),  # the actor that gathered it; -1 if it was loaded from another run
            ("observation", np.float16, (*signals, inputs)),
            ("next_observation", np.float16, (*signals, inputs)),
            ("mask", bool, (*signals, phases)),
            ("next_mask", bool, (*signals, phases)),
            *((name, bool, signals) for name in ("due", "next_due") if signals),
        ],
        align=True,
    )


def pack(record: np.dtype, columns: Mapping[str, Array]) -> Array:
    records = np.zeros(len(columns["action"]), record)
    for name in record.names or ():
        records[name] = columns[name].clip(-_HALF_MAX, _HALF_MAX) if "observation" in name else columns[name]
    return records


def unpack(records: Array) -> Arrays:
    return {name: records[name] for name in records.dtype.names or ()}


class Replay:
    """With `alpha` above 0 it is prioritised (Schaul et al., 2016): chances are (error + floor) ** alpha."""

    def __init__(self, signals: int, capacity: int, record: np.dtype, alpha: float = 0.0) -> None:
        self.capacity, self.record, self.alpha = capacity, record, alpha
        self._bytes = np.zeros((signals * capacity, record.itemsize), np.uint8)  # copied as rows, not field by field
        self._trees = SumTrees(signals, capacity) if alpha else None
        self._largest = np.ones(signals)
        self.added = np.zeros(signals, np.int64)

    @staticmethod
    def bytes_needed(signals: int, capacity: int, record: np.dtype, prioritised: bool) -> int:
        return signals * capacity * (record.itemsize + 32 * prioritised)

    @property
    def sizes(self) -> Array:
        return np.minimum(self.added, self.capacity)

    def add(self, signal: Array, records: Array, errors: Array | None = None) -> None:
        """`signal` is sorted. Without `errors`, new transitions get the largest priority so far."""
        counts = np.bincount(signal, minlength=len(self.added))
        place = np.arange(len(signal)) - (counts.cumsum() - counts)[signal]
        kept = place >= counts[signal] - self.capacity
        signal, slot = signal[kept], ((self.added[signal] + place) % self.capacity)[kept]
        self._bytes[signal * self.capacity + slot] = records.view(np.uint8).reshape(-1, self.record.itemsize)[kept]
        self.added += counts
        self._prioritise(signal, slot, self._largest[signal] if errors is None else errors[kept])

    def sample(self, signals: range, shape: tuple[int, int], rng: np.random.Generator, beta: float) -> Arrays:
        """`shape` is batches and batch size; arrays are [batches, signals, batch size].

        `weight` corrects for the priorities, and is 0 for a signal with nothing stored yet. `ticket` names each
        transition for `reprioritise`.
        """
        signal = np.array(signals)[:, None]
        size, draws = self.sizes[signal], rng.random((shape[0], len(signals), shape[1]))
        last = np.maximum(size - 1, 0)
        if self._trees is None:
            slot, weight = (draws * size).astype(np.intp), np.ones(draws.shape, np.float32)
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
        """A transition that was overwritten since it was sampled is left alone."""
        signal = np.broadcast_to(np.array(signals)[:, None], tickets.shape)
        live = (tickets >= 0) & (tickets >= self.added[signal] - self.capacity)
        self._prioritise(signal[live], tickets[live] % self.capacity, errors[live])

    def _prioritise(self, signal: Array, slot: Array, errors: Array) -> None:
        if self._trees is not None:
            errors = np.abs(errors, dtype=float)
            np.maximum.at(self._largest, signal, errors)
            self._trees.set(signal, slot, (errors + PRIORITY_FLOOR) ** self.alpha)

    def export(self, signals: range, until: Array | None = None, places: range | None = None) -> Arrays:
        """These signals' transitions as columns, oldest first. `until` is an earlier value of `added` to stop at.

        `places` chooses among those that were held then, counting from the oldest.
        """
        firsts, ends = self.added - self.sizes, self.added if until is None else until
        if places is not None:
            oldest = np.maximum(ends - self.capacity, 0)
            firsts, ends = np.maximum(firsts, oldest + places.start), np.minimum(ends, oldest + places.stop)
        numbers = [np.arange(firsts[row], ends[row]) for row in signals]
        signal, slot = (
            np.repeat(np.array(signals), [len(own) for own in numbers]),
            np.concatenate(numbers) % self.capacity,
        )
        columns = {"signal": signal, **unpack(self._bytes[signal * self.capacity + slot].view(self.record)[:, 0])}
        if self._trees is not None:
            columns["error"] = (self._trees.get(signal, slot) ** (1 / self.alpha) - PRIORITY_FLOOR).clip(0)
        return columns
