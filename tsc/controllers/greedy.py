from dataclasses import dataclass

import numpy as np

from tsc import Array, Controller, Traffic, option

__all__ = ["Greedy"]

_FUTILE_SHARE = 0.3  # of the weight of a vehicle that a green does not move, or only moves to a red just ahead
_BLOCKED_SHARE = 0.05  # of the weight of one whose exit is full
_SPILL_WEIGHT = 10.0  # of one that is between two close signals, where it blocks others
_CLOSE = 60.0  # metres between two stop lines that cannot store a queue


class Greedy(Controller):
    """The phase that serves the most demand now.

    A queued vehicle counts more the longer it has stood, and a moving one the nearer it is. Those moving towards the
    current green count extra, since a change would stop them. Nobody counts for a phase under which a vehicle ahead
    in their lane has a red, and a full exit takes most of a link's weight. Where two signals stand close together,
    the second also counts the vehicles that the first is releasing, and both try to keep the road between empty.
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
            10.0, "seconds after which standing at a green shows it is no use", above=0, search=(6, 40)
        )
        pull: float = option(1.0, "weight of vehicles that a signal just upstream releases", low=0, search=(0.2, 3))

    def reset(self) -> None:
        layout, options = self.layout, self.options
        self.service = np.where(layout.flat_service == 0.5, options.yielding, layout.flat_service)
        self.urgent_service = self.service * np.where(layout.link_coupled, _SPILL_WEIGHT, 1).reshape(-1, 1)
        self.momentum = 1 + options.momentum * (layout.yellow + layout.all_red)
        self.any_coupled = layout.link_coupled.any()

    def decide(self, traffic: Traffic) -> Array:
        layout, options = self.layout, self.options
        link, signal, queued, wait = traffic.link, traffic.signal, traffic.queued, traffic.wait
        service = self.urgent_service.take(link, 0) * traffic.passes  # [travellers, P]
        current = (np.arange(len(link)), traffic.phase[signal])
        nearness = np.interp(traffic.distance, (options.near, options.near + options.far), (1, 0))
        weight = np.where(queued, 1 + wait / options.patience, nearness)
        scores = np.zeros((layout.count, layout.phases))
        if self.any_coupled:
            pairs = ((traffic.onward_link >= 0) & (traffic.onward_distance <= traffic.distance + _CLOSE)).nonzero()[0]
            onward = traffic.onward_link[pairs]
            second, released = onward // layout.links, service[current][pairs] > 0
            np.add.at(scores, second, self.service[onward] * (options.pull * released * weight[pairs])[:, None])
            weight[pairs] *= np.where(self.service[onward, traffic.phase[second]], 1, _FUTILE_SHARE)
        stuck = np.minimum(wait, traffic.elapsed[signal]) > options.stuck
        service[current] *= np.where(queued, np.where(stuck, _FUTILE_SHARE, 1), self.momentum[signal])
        weight *= np.interp(traffic.room.take(link), (0, options.min_room), (_BLOCKED_SHARE, 1))
        np.add.at(scores, signal, service * weight[:, None])
        return traffic.best(scores)
