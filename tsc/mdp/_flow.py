"""The usual flow of vehicles, which the forecast and the time-loss reward both estimate."""

import math

import numpy as np

from tsc import Array

_MEMORY = 600.0  # seconds over which a count's weight falls to 1 / e
_EMPTY_START = 30.0  # seconds without traffic that are assumed, so that the first vehicles are no flood


class Flow:
    """A running estimate of counts per second, in which recent counts weigh most."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self._counted, self._watched = np.zeros(shape), _EMPTY_START

    def add(self, count: Array, seconds: float) -> None:
        """Take in what was counted over so many seconds."""
        kept = math.exp(-seconds / _MEMORY)
        self._counted *= kept
        self._counted += count
        self._watched = self._watched * kept + seconds

    def expected(self, seconds: float) -> Array:
        """Estimate the count over so many seconds."""
        return self._counted * (seconds / self._watched)
