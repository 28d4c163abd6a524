"""Each signal's reward scale, and the rewards as they were before it."""

import math

import numpy as np

from tsc.arrays import Array, Arrays

_SAMPLES = 1000
_TYPICAL_VALUE = 3.0
_LEAST_RATE = 0.1  # reward per second; keeps a signal that has seen no traffic from an enormous scale


def unscaled(stored: Arrays, gamma: float, valid: Array | bool = True) -> Arrays:
    """Make a batch's `rewards` and `seconds` from the `stored` reward and discount. Only `valid` steps take time."""
    seconds = (1 - stored["discount"]) / -math.log(gamma)
    return {"rewards": stored["reward"], "seconds": seconds * valid}


class RewardScale:
    """Makes a signal's values about 3 in size, from its first thousand samples. It never moves after those."""

    def __init__(self, signals: int, gamma: float, together: int = 1) -> None:
        """Start from a first guess. A scale that serves several signals `together` waits for the samples of each."""
        self._together = together
        self._least = _LEAST_RATE / -math.log(gamma)
        self.scale = np.full(signals, _TYPICAL_VALUE / self._least, np.float32)
        self.sums = np.zeros((signals, 3))  # samples, sizes of rewards, and 1 - discount

    def fix(self, scale: Array) -> None:
        """Take over a stored scale, unless it is still the first guess of a run that never learned."""
        if not np.array_equal(scale, self.scale):
            self.scale = scale.copy()
            self.sums[:, 0] = _SAMPLES

    def observe(self, rewards: Array, discounts: Array, valid: Array) -> None:
        """Update the scales that still lack samples, from the `valid` steps of a round.

        Arrays are [batches, S, ...]. With one scale for all signals they may have any shape.
        """
        unsettled = self.sums[:, 0] < _SAMPLES
        if not unsettled.any():
            return
        if valid.shape[1] != len(self.scale):
            rewards, discounts, valid = (array[:, None] for array in (rewards, discounts, valid))
        axes = (0, *range(2, valid.ndim))
        added = np.stack([(values * valid).sum(axes) for values in (1, np.abs(rewards), 1 - discounts)], 1)
        self.sums[unsettled] += added[unsettled] / self._together
        value = self.sums[:, 1] / self.sums[:, 2].clip(1e-9)
        self.scale = np.where(unsettled, _TYPICAL_VALUE / value.clip(self._least), self.scale).astype(np.float32)
