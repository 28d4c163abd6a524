from dataclasses import dataclass

import numpy as np

from tsc.arrays import Array
from tsc.controllers.base import Controller
from tsc.options import option
from tsc.sim.traffic import Traffic

__all__ = ["Greedy"]

_STUCK_SHARE, _BLOCKED_SHARE = 0.3, 0.05


class Greedy(Controller):
    """The phase that serves the most demand now.

    A queued vehicle counts more the longer it has stood, and a moving one the nearer it is. Those moving towards the
    current green count extra, since a change would stop them. Nobody counts for a phase under which a vehicle ahead
    in their lane has a red, and a full exit takes most of a link's weight. Where two signals stand close together,
    the second also counts the vehicles that the first is releasing.
    """

    @dataclass(frozen=True)
    class Options:
        patience: float = option(60.0, "seconds of waiting that double a vehicle's weight", above=0, search=(15, 240))
        near: float = option(25.0, "metres within which a moving vehicle counts fully", above=0, search=(15, 100))
        far: float = option(60.0, "metres beyond that over which it fades to nothing", above=0, search=(10, 150))
        momentum: float = option(1.0, "extra weight of moving vehicles per second of yellow", low=0, search=(0.1, 3))
        min_room: float = option(15.0, "metres of free exit below which a link loses weight", above=0, search=(2, 60))
        yielding: float = option(0.5, "weight of a yielding green", low=0, high=1, search=(0.2, 1))
        stuck: float = option(
            15.0, "seconds after which standing at a green shows it is no use", above=0, search=(6, 40)
        )
        pull: float = option(1.0, "weight of vehicles that a signal just upstream releases", low=0, search=(0.2, 3))

    def reset(self) -> None:
        service = self.layout.flat_service
        self.service = np.where((service > 0) & (service < 1), self.options.yielding, service)
        self.momentum = 1 + self.options.momentum * (self.layout.yellow + self.layout.all_red)

    def decide(self, traffic: Traffic) -> Array:
        layout, options = self.layout, self.options
        link, signal, distance, queued = traffic.link, traffic.signal, traffic.distance, traffic.queued
        service = self.service[link]  # [travellers, P]
        first_red = np.full((layout.count * layout.approaches, layout.phases), np.inf)
        np.minimum.at(first_red, traffic.approach, np.where(service, np.inf, distance[:, None]))
        service *= distance[:, None] <= first_red[traffic.approach]

        nearness = np.interp(distance, (options.near, options.near + options.far), (1, 0))
        weight = np.where(queued, 1 + traffic.wait / options.patience, nearness)
        stuck = np.minimum(traffic.wait, traffic.elapsed[signal]) > options.stuck
        current = (np.arange(len(link)), traffic.phase[signal])
        scores = np.zeros((layout.count, layout.phases))
        if len(coupled := (traffic.coupled_link >= 0).nonzero()[0]):
            onward, released = traffic.coupled_link[coupled], service[current][coupled] > 0
            np.add.at(
                scores,
                onward // layout.links,
                self.service[onward] * (options.pull * released * weight[coupled])[:, None],
            )
        service[current] *= np.where(queued, np.where(stuck, _STUCK_SHARE, 1), self.momentum[signal])
        weight *= np.interp(traffic.room.ravel()[link], (0, options.min_room), (_BLOCKED_SHARE, 1))
        np.add.at(scores, signal, service * weight[:, None])
        return traffic.best(scores)
