"""Advanced-CoLight, and its observation."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from tsc import Array, Features, Traffic, option
from tsc.algorithms.published._traffic import VEHICLES, green, movement_pressure
from tsc.algorithms.published.colight import CoLight

__all__ = ["AdvancedCoLight"]


@Features({"pressure": ["movement"], "running": ["movement"], "green": ["movement"]})
class TrafficState:
    """Each movement's efficient pressure, which is that of queues, and its running vehicles near the line."""

    @dataclass(frozen=True)
    class Options:
        horizon: float = option(
            15.0, "seconds of driving within which a running vehicle counts", above=0, search=(5, 20)
        )

    by_lane = False

    def __init__(self, options: Options) -> None:
        self.horizon = options.horizon

    def __call__(self, traffic: Traffic) -> Array:
        near = traffic.distance <= traffic.layout.link_speed.take(traffic.link) * self.horizon
        pressure = movement_pressure(traffic, traffic.queued, self.by_lane)
        running = traffic.per_movement(near & ~traffic.queued, self.by_lane)
        return np.hstack([pressure / VEHICLES, running / VEHICLES, green(traffic)])


class LaneState(TrafficState):
    """The same, with all in a shared lane counted for the movement of its first vehicle."""

    by_lane = True


class AdvancedCoLight(CoLight):
    """Advanced-CoLight (Zhang et al., ICML 2022): CoLight on efficient pressures and running vehicles.

    It departs from the paper as `colight` does. Also, the range of running vehicles is measured from the stop line,
    where the authors' code loses up to 30 m of it to the junctions' widths.
    """

    run_defaults: ClassVar[Mapping[str, Any]] = {**CoLight.run_defaults, "observation": (LaneState, "changing")}
