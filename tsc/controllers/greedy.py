from dataclasses import dataclass

import numpy as np

from tsc.arrays import Array
from tsc.controllers.base import Controller
from tsc.options import option
from tsc.sim.traffic import Traffic

__all__ = ["Greedy"]


class Greedy(Controller):
    """The phase that serves the most demand now.

    A queued vehicle counts more the longer it has stood, and a moving one the nearer it is. Those moving towards the
    current green count extra, since a change would stop them. Nobody counts for a phase under which a vehicle ahead
    in their lane has a red, and a full exit takes most of a link's weight.
    """

    @dataclass(frozen=True)
    class Options:
        patience: float = option(60.0, "seconds of waiting that double a vehicle's weight", above=0, search=(15, 240))
        near: float = option(25.0, "metres within which a moving vehicle counts fully", above=0, search=(15, 100))
        far: float = option(60.0, "metres beyond that over which it fades to nothing", above=0, search=(10, 150))
        momentum: float = option(1.0, "extra weight of moving vehicles per second of yellow", low=0, search=(0.1, 3))
        min_room: float = option(15.0, "metres of free exit below which a link loses weight", above=0, search=(2, 60))
        yielding: float = option(0.5, "weight of a yielding green", low=0, high=1, search=(0.2, 1))
        stuck: float = option(10.0, "seconds after which standing at a green shows it is no use", above=0, search=(4, 40))

    def reset(self) -> None:
        service = self.layout.flat_service
        self.service = np.where((service > 0) & (service < 1), self.options.yielding, service)
        self.bonus = self.options.momentum * (self.layout.yellow + self.layout.all_red)

    def decide(self, traffic: Traffic) -> Array:
        return traffic.best(self.scores(traffic))

    def scores(self, traffic: Traffic) -> Array:
        """[S, P]"""
        layout, options = self.layout, self.options
        link, signal, distance, queued = traffic.link, traffic.signal, traffic.distance, traffic.queued
        service = self.service[link]  # [travellers, P]
        first_red = np.full((layout.count * layout.approaches, layout.phases), np.inf)
        np.minimum.at(first_red, traffic.approach, np.where(service > 0, np.inf, distance[:, None]))
        service *= distance[:, None] <= first_red[traffic.approach]

        nearness = ((options.near + options.far - distance) / options.far).clip(0, 1)
        weight = np.where(queued, 1 + traffic.wait / options.patience, nearness)
        weight *= (traffic.room.ravel()[link] / options.min_room).clip(0.05, 1)
        stuck = np.minimum(traffic.wait, traffic.elapsed[signal]) > options.stuck
        service[np.arange(len(link)), traffic.phase[signal]] *= np.where(queued, np.where(stuck, 0.3, 1), 1 + self.bonus[signal])
        scores = np.zeros((layout.count, layout.phases))
        np.add.at(scores, signal, service * weight[:, None])
        return scores
