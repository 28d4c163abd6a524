"""PressLight, and its observation."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from torch import nn

from tsc import Array, Features, ReplayOptions, Traffic
from tsc.algorithms.published._layers import Dense
from tsc.algorithms.published._q_learning import DEFAULTS, QLearning, QOptions
from tsc.algorithms.published._traffic import VEHICLES, imbalance

__all__ = ["PressLight"]


@Features({"incoming": [("near", "middle", "far"), "movement"], "outgoing": ["movement"]})
def segments(traffic: Traffic) -> Array:
    """Observe each movement's vehicles in three stretches of its approach, and those on the road that it leads to."""
    third = np.minimum(3 * traffic.distance // traffic.layout.sensor_range, 2)
    return np.hstack([*(traffic.per_movement(third == part) for part in range(3)), traffic.beyond()]) / VEHICLES


class PressLight(QLearning):
    """PressLight (Wei et al., KDD 2019): Q-learning with a small model for each junction, rewarded for low pressure.

    It departs from the paper in its training, which follows the simulation step by step (see `_q_learning.py`). The
    three segments are thirds of the sensor range, and an outgoing lane is seen, unsegmented, by the next signal's
    sensors. The model also sees the age of the green.
    """

    @dataclass(frozen=True)
    class Options(QOptions, ReplayOptions):
        hidden: tuple[int, ...] = (20, 20)

    run_defaults: ClassVar[Mapping[str, Any]] = {**DEFAULTS, "observation": segments, "reward": imbalance}

    def network(self) -> nn.Module:
        signals = self.spaces.layout.count
        widths = (self.spaces.inputs, *self.options.hidden)
        layers = [layer for pair in itertools.pairwise(widths) for layer in (Dense(signals, *pair), nn.ReLU())]
        return nn.Sequential(*layers, Dense(signals, widths[-1], self.spaces.phases))
