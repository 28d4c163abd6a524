"""MaxPressure as the CityFlow papers define it."""

import tsc


class QueuePressure(tsc.Controller):
    """Each lane's queue less that of the road after, and ties to the first phase."""

    def decide(self, traffic: tsc.Traffic) -> tsc.Array:
        return traffic.per_phase(traffic.queue - traffic.exit_queue).argmax(1)
