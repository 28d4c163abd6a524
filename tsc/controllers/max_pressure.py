from tsc.arrays import Array
from tsc.controllers.base import Controller
from tsc.sim.traffic import Traffic

__all__ = ["MaxPressure"]


class MaxPressure(Controller):
    """Max pressure (Varaiya, 2013): the phase whose links have the most vehicles before them, less those queued after.

    Every sensed vehicle counts as part of its link's queue, as in the paper's point-queue model. A link's pressure is
    never below zero, since a full exit wastes a green but does no harm.
    """

    def decide(self, traffic: Traffic) -> Array:
        return traffic.best(traffic.per_phase((traffic.per_link() - traffic.exit_queue).clip(0)))
