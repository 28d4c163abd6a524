"""Rewards by name. Each maps `Traffic` to a rate per second for each signal; the agent gets its integral."""

import numpy as np

from tsc import Array, Traffic

__all__ = ["delay", "pressure", "queue", "waiting"]


def queue(traffic: Traffic) -> Array:
    """Minus the number who stand."""
    return -traffic.per_signal(traffic.queued)


def delay(traffic: Traffic) -> Array:
    """Minus the seconds lost per second against the speed limit: the score's own measure, within sensor range."""
    lost = 1 - traffic.speed / traffic.layout.link_speed.ravel()[traffic.link]
    return -traffic.per_signal(np.maximum(lost, 0))


def pressure(traffic: Traffic) -> Array:
    """Minus the imbalance between each link's vehicles and the queue on its exit (Wei et al., 2019)."""
    return -np.abs(traffic.per_link() - traffic.exit_queue).sum(1)


def waiting(traffic: Traffic) -> Array:
    """Minus the minutes that all have stood so far, which weighs a long wait more than several short ones."""
    return -traffic.per_signal(traffic.wait) / 60
