"""A policy's output as a distribution over phases or over durations."""

import math

import numpy as np

from tsc.arrays import Array
from tsc.nn import ops
from tsc.nn.ops import Tensor


class Categorical:
    """A distribution over the phases that `mask` allows, from their logits [..., P]."""

    def __init__(self, outputs: Tensor, mask: Tensor) -> None:
        self.log_probabilities = ops.log_softmax(ops.where(mask, outputs, ops.MASKED))

    def log_probability(self, action: Tensor) -> Tensor:
        return ops.pick(self.log_probabilities, action)

    def entropy(self) -> Tensor:
        return -(ops.exp(self.log_probabilities) * self.log_probabilities).sum(-1)

    def mode(self) -> Array:
        """Find the likeliest phase."""
        return self.log_probabilities.argmax(-1)

    def sample(self, rng: np.random.Generator) -> Array:
        return (self.log_probabilities + rng.gumbel(size=self.log_probabilities.shape)).argmax(-1)


class Gaussian:
    """A normal distribution over a length of green, from two outputs [..., 2]. Whoever uses an action clips it."""

    def __init__(self, outputs: Tensor, mask: Tensor) -> None:
        self.mean = ops.tanh(outputs[..., 0])
        self.log_deviation = 1.5 * ops.tanh(outputs[..., 1] + 0.5) - 1.5  # a deviation of 0.05 to 1, at first 0.45

    def log_probability(self, action: Tensor) -> Tensor:
        distance = (action - self.mean) * ops.exp(-self.log_deviation)
        return -0.5 * distance**2 - self.log_deviation - 0.5 * math.log(2 * math.pi)

    def entropy(self) -> Tensor:
        return self.log_deviation + 0.5 * math.log(2 * math.pi * math.e)

    def mode(self) -> Array:
        return self.mean

    def sample(self, rng: np.random.Generator) -> Array:
        return self.mean + ops.exp(self.log_deviation) * rng.standard_normal(self.mean.shape)
