from dataclasses import dataclass

import numpy as np

from tsc.arrays import Array
from tsc.controllers.base import Controller
from tsc.options import option
from tsc.sim.traffic import Traffic

__all__ = ["Sotl"]


class Sotl(Controller):
    """Self-organising traffic lights (SOTL-platoon; Gershenson, 2005).

    Vehicles that approach a red add up over time. Past a threshold the signal moves to its next green, unless that
    would cut off the tail of a platoon. The paper has two phases; here they follow in the program's order.
    `theta` and `mu` default to the values that sumolights publishes.
    """

    @dataclass(frozen=True)
    class Options:
        theta: float = option(45.0, "vehicle-seconds at red that ask for a change", low=0, search=(5, 600))
        omega: float = option(25.0, "metres before a green within which a platoon is kept", low=0, search=(5, 100))
        mu: int = option(3, "most vehicles that count as a platoon's tail", low=0, search=(1, 20))

    def reset(self) -> None:
        self.kappa = np.zeros(self.layout.count)
        self.time: float | None = None

    def decide(self, traffic: Traffic) -> Array:
        green = self.layout.flat_service[traffic.link, traffic.phase[traffic.signal]] > 0
        self.kappa += traffic.per_signal(~green) * (0 if self.time is None else traffic.time - self.time)
        self.time = traffic.time
        platoon = traffic.per_signal(green & (traffic.distance <= self.options.omega))
        change = (self.kappa > self.options.theta) & ((platoon == 0) | (platoon > self.options.mu))
        change |= ~traffic.mask[self.layout.rows, traffic.phase]
        self.kappa[change & traffic.due] = 0
        return np.where(change, traffic.next_in_cycle(), traffic.phase)
