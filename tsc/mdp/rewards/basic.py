"""The rewards that keep no state. Each maps `Traffic` to a rate per second [S]; the agent gets its integral."""

import numpy as np

from tsc import Array, Traffic

__all__ = ["delay", "pressure", "queue", "waiting"]


def queue(traffic: Traffic) -> Array:
    """Charge 1 for each traveller who stands."""
    return -traffic.per_signal(traffic.queued)


def delay(traffic: Traffic) -> Array:
    """Charge the seconds lost per second against the speed limit: the score's measure, within sensor range."""
    lost = 1 - traffic.speed / traffic.layout.link_speed.ravel()[traffic.link]
    return -traffic.per_signal(np.maximum(lost, 0))


def pressure(traffic: Traffic) -> Array:
    """Charge the imbalance between each link's vehicles and the queue on its exit (Wei et al., 2019)."""
    return -np.abs(traffic.per_link() - traffic.exit_queue).sum(1)


def waiting(traffic: Traffic) -> Array:
    """Charge the minutes that all have stood so far, which weighs a long wait more than several short ones."""
    return -traffic.per_signal(traffic.wait) / 60
