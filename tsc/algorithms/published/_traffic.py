"""Measures that several papers share. They count by movement; in the papers, each lane is one movement."""

import numpy as np

from tsc import Array, Features, Traffic

VEHICLES = 5.0  # the count that an observation shows as 1


def green(traffic: Traffic) -> Array:
    """Rate each movement's light [S, M]: 1 for a protected green, 0.5 for one that must yield, and otherwise 0."""
    return traffic.layout.movements.service[traffic.layout.rows, traffic.phase]


@Features({"demand": ["movement"], "green": ["movement"]})
def vehicles(traffic: Traffic) -> Array:
    """Observe each movement's vehicles and its light, as FRAP does."""
    return np.hstack([traffic.per_movement() / VEHICLES, green(traffic)])


@Features({"demand": ["movement"], "green": ["movement"]})
def lane_vehicles(traffic: Traffic) -> Array:
    """Observe the same, with all in a shared lane counted for the movement of its first vehicle."""
    return np.hstack([traffic.per_movement(by_lane=True) / VEHICLES, green(traffic)])


def movement_pressure(traffic: Traffic, counted: Array | None = None, by_lane: bool = False) -> Array:
    """Count [S, M] the vehicles before each movement, less those on as many lanes of the road that it leads to."""
    return traffic.per_movement(counted, by_lane) - traffic.layout.movements.lanes * traffic.beyond(counted)


def imbalance(traffic: Traffic) -> Array:
    """Compute PressLight's reward [S]: minus the absolute difference of the queues before and after the junction."""
    return -np.abs(movement_pressure(traffic, traffic.queued).sum(1))
