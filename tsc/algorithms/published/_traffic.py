"""The measures that several papers share. Theirs are per lane, on junctions where each lane is one movement."""

import numpy as np

from tsc import Array, Features, Traffic

VEHICLES = 5.0  # the count that an observation shows as 1


def green(traffic: Traffic) -> Array:
    """[S, M] 1 for a movement that has a protected green now, and 0.5 for one that must yield."""
    return traffic.layout.movements.service[traffic.layout.rows, traffic.phase]


@Features({"demand": ["movement"], "green": ["movement"]})
def vehicles(traffic: Traffic) -> Array:
    """What FRAP and CoLight observe."""
    return np.hstack([traffic.per_movement() / VEHICLES, green(traffic)])


def movement_pressure(traffic: Traffic, counted: Array | None = None) -> Array:
    """[S, M] those before each movement, less those on as many lanes of the road that it leads to."""
    return traffic.per_movement(counted) - traffic.layout.movements.lanes * traffic.beyond(counted)


def imbalance(traffic: Traffic) -> Array:
    """PressLight's reward: minus the difference between the queues before and after the junction."""
    return -np.abs(movement_pressure(traffic, traffic.queued).sum(1))
