from dataclasses import dataclass

import numpy as np

from tsc import Array, Controller, Traffic, compiled, option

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
        self.service = np.where(layout.flat_service == 0.5, options.yielding, layout.flat_service)  # [S * K, P]
        self.urgent_service = self.service * np.where(layout.link_coupled, _SPILL_WEIGHT, 1).reshape(-1, 1)
        self.momentum = 1 + options.momentum * (layout.yellow + layout.all_red)  # [S]
        self.any_coupled = bool(layout.link_coupled.any())
        settings = (options.patience, options.near, options.far, options.min_room, options.stuck, options.pull)
        self.settings = np.array(settings, float)

    def decide(self, traffic: Traffic) -> Array:
        return traffic.best(self.scores(traffic))

    def scores(self, traffic: Traffic) -> Array:
        """Weigh the demand [S, P] that each phase would serve."""
        return _scores(
            *(traffic.link, traffic.distance, traffic.wait, traffic.onward_link, traffic.onward_distance),
            *(traffic.passes, traffic.room, traffic.phase, traffic.elapsed),
            *(self.service, self.urgent_service, self.momentum, self.settings),
            self.any_coupled,
        )


@compiled
def _scores(
    link: Array,
    distance: Array,
    wait: Array,
    onward_link: Array,
    onward_distance: Array,
    passes: Array,
    room: Array,
    current: Array,
    elapsed: Array,
    service: Array,
    urgent_service: Array,
    momentum: Array,
    settings: Array,
    any_coupled: bool,
) -> Array:
    patience, near, far, min_room, stuck, pull = settings
    links, phases = room.shape[1], service.shape[1]
    scores, weights = np.zeros((len(current), phases)), np.empty(len(link))
    for at in range(len(link)):
        nearness = min(max(1 - 1 / far * (distance[at] - near), 0.0), 1.0)
        weights[at] = 1 + wait[at] / patience if wait[at] > 0 else nearness
        onward = onward_link[at]
        if any_coupled and onward >= 0 and onward_distance[at] <= distance[at] + _CLOSE:
            second, now = onward // links, current[link[at] // links]
            if passes[at, now] and service[link[at], now] > 0:
                for phase in range(phases):
                    scores[second, phase] += service[onward, phase] * (pull * weights[at])
            if not service[onward, current[second]]:
                weights[at] *= _FUTILE_SHARE
    for at in range(len(link)):
        signal = link[at] // links
        weight = weights[at] * min(
            (1 - _BLOCKED_SHARE) / min_room * room[signal, link[at] % links] + _BLOCKED_SHARE, 1.0
        )
        staying = momentum[signal]
        if wait[at] > 0:
            staying = _FUTILE_SHARE if min(wait[at], elapsed[signal]) > stuck else 1.0
        for phase in range(phases):
            if passes[at, phase]:
                bonus = staying if phase == current[signal] else 1.0
                scores[signal, phase] += urgent_service[link[at], phase] * bonus * weight
    return scores
