"""Rewards by name. Each maps `Traffic` to a rate per second for each signal; the agent gets its integral."""

from collections.abc import Callable
from typing import Any

import numpy as np

from tsc.arrays import Array
from tsc.mdp.time_loss import TimeLoss
from tsc.sensing.traffic import Traffic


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


REWARDS: dict[str, Callable[..., Any]] = {
    **{function.__name__: function for function in (queue, delay, pressure, waiting)},
    "time-loss": TimeLoss,
}
