"""The `advanced-mp` rule."""

from dataclasses import dataclass

from tsc import Array, Controller, Traffic, option

__all__ = ["AdvancedMaxPressure"]


class AdvancedMaxPressure(Controller):
    """Keeps a green while the vehicles that approach it outweigh the pressure of every other phase's queues.

    Paper: Advanced-MP (Zhang et al., 2022).

    Departure: the current phase keeps the pressure of its queues too, so that a queue that has yet to move does not
    lose its green.
    """

    @dataclass(frozen=True)
    class Options:
        running_weight: float = option(1.0, "weight of the vehicles that approach a green", low=0, search=(0.3, 6))
        horizon: float = option(10.0, "seconds of driving within which they count", above=0, search=(2, 15))

    def decide(self, traffic: Traffic) -> Array:
        layout = self.layout
        pressure = traffic.pressure(traffic.queued)
        near = traffic.distance <= layout.link_speed.ravel()[traffic.link] * self.options.horizon
        running = traffic.served(near & ~traffic.queued)
        pressure[layout.rows, traffic.phase] += self.options.running_weight * running[layout.rows, traffic.phase]
        return traffic.best(pressure)
