"""One sum tree per signal, all searched at once."""

import numpy as np

from tsc.arrays import Array


class SumTrees:
    """A binary tree for each signal, whose leaves are priorities and whose other nodes are their children's sums."""

    def __init__(self, signals: int, capacity: int) -> None:
        self._depth = max(capacity - 1, 1).bit_length()
        self._leaves = 1 << self._depth
        self._nodes = np.zeros(signals * 2 * self._leaves)  # in each tree node 1 is the root, and n has 2n and 2n+1

    def get(self, signal: Array, slot: Array) -> Array:
        """Read the priorities in these slots."""
        return self._nodes[(signal * 2 + 1) * self._leaves + slot]

    def total(self, signal: Array) -> Array:
        """Read the sum of each signal's priorities."""
        return self._nodes[signal * 2 * self._leaves + 1]

    def set(self, signal: Array, slot: Array, value: Array) -> None:
        """Write the priorities of these slots, and update the sums above them."""
        base = signal * 2 * self._leaves
        node = self._leaves + slot
        self._nodes[base + node] = value
        for _ in range(self._depth):
            node = node >> 1
            left = base + 2 * node
            self._nodes[base + node] = self._nodes[left] + self._nodes[left + 1]

    def find(self, signal: Array, mass: Array) -> Array:
        """Find the slots in which the running sums of the priorities reach `mass`."""
        base = signal * 2 * self._leaves
        node = np.ones(mass.shape, np.intp)
        for _ in range(self._depth):
            node = node * 2
            left = self._nodes[base + node]
            right = mass >= left
            mass = mass - left * right
            node = node + right
        return node - self._leaves
