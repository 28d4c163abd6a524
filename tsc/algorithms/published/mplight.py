"""MPLight, and its observation."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from torch import nn

from tsc import Array, Features, Traffic
from tsc.algorithms.published._q_learning import DEFAULTS
from tsc.algorithms.published._traffic import VEHICLES, green, imbalance, movement_pressure
from tsc.algorithms.published.frap import FRAP, PhaseCompetition

__all__ = ["MPLight"]


@Features({"demand": ["movement"], "green": ["movement"]})
def pressures(traffic: Traffic) -> Array:
    """Observe each movement's pressure and its light."""
    return np.hstack([movement_pressure(traffic) / VEHICLES, green(traffic)])


@Features({"demand": ["movement"], "green": ["movement"]})
def lane_pressures(traffic: Traffic) -> Array:
    """Observe the same, with all in a shared lane counted for the movement of its first vehicle."""
    return np.hstack([movement_pressure(traffic, by_lane=True) / VEHICLES, green(traffic)])


class MPLight(FRAP):
    """MPLight (Chen et al., AAAI 2020): one FRAP model for all junctions, on pressures, with PressLight's reward.

    It departs from the paper as `frap` does. Also, a movement's pressure is taken against the road that it really leads
    to, where the authors' code pairs lanes by their places in two lists. Each junction gives an equal part of a batch.
    The paper has no shared lanes. Here such a lane counts for the movement of its first vehicle, or else the model
    would hold a green for turners who stand behind someone with a red.
    """

    run_defaults: ClassVar[Mapping[str, Any]] = {**DEFAULTS, "observation": lane_pressures, "reward": imbalance}

    def network(self) -> nn.Module:
        return PhaseCompetition(self.spaces, self.options.hidden, copies=1)
