"""One sum tree per signal, all searched at once."""

import numpy as np

from tsc.arrays import Array


class SumTrees:
    def __init__(self, signals: int, capacity: int) -> None:
        self._depth = max(capacity - 1, 1).bit_length()
        self._leaves = 1 << self._depth
        self._nodes = np.zeros(signals * 2 * self._leaves)  # in each tree node 1 is the root, and n has 2n and 2n+1

    def get(self, signal: Array, slot: Array) -> Array:
        return self._nodes[(signal * 2 + 1) * self._leaves + slot]

    def total(self, signal: Array) -> Array:
        return self._nodes[signal * 2 * self._leaves + 1]

    def set(self, signal: Array, slot: Array, value: Array) -> None:
        base, node = signal * 2 * self._leaves, self._leaves + slot
        self._nodes[base + node] = value
        for _ in range(self._depth):
            node = node >> 1
            left = base + 2 * node
            self._nodes[base + node] = self._nodes[left] + self._nodes[left + 1]

    def find(self, signal: Array, mass: Array) -> Array:
        """The slots in which the running sums reach `mass`."""
        base, node = signal * 2 * self._leaves, np.ones(mass.shape, np.intp)
        for _ in range(self._depth):
            node = node * 2
            left = self._nodes[base + node]
            right = mass >= left
            mass, node = mass - left * right, node + right
        return node - self._leaves
