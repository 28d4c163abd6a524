"""The `max-pressure` rule."""

import numpy as np

from tsc import Array, Controller, Traffic

__all__ = ["MaxPressure"]


class MaxPressure(Controller):
    """Picks the phase whose links have the most vehicles before them, less those queued after them.

    Paper: max pressure (Varaiya, 2013). Every sensed vehicle counts as part of its link's queue, as in the paper's
    point-queue model.

    Departures: a link's pressure is never below zero, since a full exit wastes a green but does no harm. The paper
    gives each link a lane to itself; here a vehicle does not count while one ahead of it would have a red.
    """

    def decide(self, traffic: Traffic) -> Array:
        return traffic.best(traffic.pressure(np.ones(len(traffic.link))))
