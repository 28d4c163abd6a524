"""The `sotl` rule."""

from dataclasses import dataclass

import numpy as np

from tsc import Array, Controller, Traffic, option

__all__ = ["Sotl"]


class Sotl(Controller):
    """Changes the green once enough traffic has gathered at a red, unless that would cut off the tail of a platoon.

    The vehicles that approach a red add up over time, and the signal changes when that sum passes a threshold.

    Paper: self-organising traffic lights, in the variant SOTL-platoon (Gershenson, 2005). `theta` and `mu` default to
    the values that sumolights publishes.

    Departure: the paper has two phases. Here each phase has a sum, and the one with the largest comes next.
    """

    @dataclass(frozen=True)
    class Options:
        theta: float = option(45.0, "vehicle-seconds at red that ask for a change", low=0, search=(5, 600))
        rho: float = option(80.0, "metres before a red within which they count", above=0, search=(20, 200))
        omega: float = option(25.0, "metres before a green within which a platoon is kept", low=0, search=(5, 100))
        mu: int = option(3, "most vehicles that count as a platoon's tail", low=0, search=(1, 20))

    def reset(self) -> None:
        self.kappa = np.zeros((self.layout.count, self.layout.phases))  # vehicle-seconds that wait for each phase
        self.time: float | None = None

    def decide(self, traffic: Traffic) -> Array:
        rows = self.layout.rows
        moving_on = traffic.passes[np.arange(len(traffic.link)), traffic.phase[traffic.signal]]
        held = ~moving_on & (traffic.distance <= self.options.rho)
        if self.time is not None:
            self.kappa += traffic.served(held) * (traffic.time - self.time)
        self.kappa[rows, traffic.phase] = 0
        self.time = traffic.time
        platoon = traffic.per_signal(moving_on & (traffic.distance <= self.options.omega))
        change = (self.kappa.max(1) > self.options.theta) & ((platoon == 0) | (platoon > self.options.mu))
        forced = ~traffic.mask[rows, traffic.phase]
        return np.where(change | forced, traffic.best(self.kappa), traffic.phase)
