"""The `greedy` rule."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tsc import Array, Controller, Traffic, compiled, option

__all__ = ["Greedy"]

_FUTILE_SHARE = 0.3  # of the weight of a vehicle that a green does not move, or only moves to a red just ahead
_BLOCKED_SHARE = 0.05  # of the weight of one whose exit is full
_SPILL_WEIGHT = 10.0  # of one that is between two close signals, where it blocks others
_CLOSE = 60.0  # metres between two stop lines that cannot store a queue
_NO_ONWARD = (np.zeros(0, np.intp), np.zeros(0))  # without close signals, nobody's second signal is read


class Greedy(Controller):
    """Picks the phase that serves the most demand now. It was made for this toolkit, and follows no paper.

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
        service = np.where(layout.flat_service == 0.5, options.yielding, layout.flat_service)
        self.nearby = layout.road_distance <= 3 * _CLOSE  # [S, S] with room for stop lines that are set back
        self.weights = _Weights(
            service=service,
            urgent_service=service * np.where(layout.link_coupled, _SPILL_WEIGHT, 1).reshape(-1, 1),
            momentum=1 + options.momentum * (layout.yellow + layout.all_red),
            any_coupled=bool(layout.link_coupled.any()),
            patience=float(options.patience),
            near=float(options.near),
            far=float(options.far),
            min_room=float(options.min_room),
            stuck=float(options.stuck),
            pull=float(options.pull),
        )

    def decide(self, traffic: Traffic) -> Array:
        if type(self) is not Greedy:  # a subclass may score a signal by the traffic at any other
            return traffic.best(self.scores(traffic))
        sensed = traffic.ready
        if self.weights.any_coupled:  # a signal then counts those whom its close neighbours release
            sensed = sensed | self.nearby[sensed].any(0)
        return traffic.best(self.scores(traffic.only(sensed, unless_read=True)))

    def scores(self, traffic: Traffic) -> Array:
        """Weigh the demand [S, P] that each phase would serve."""
        if not traffic.ids:
            return np.zeros(traffic.mask.shape)
        onward_link, onward_distance = _NO_ONWARD
        if self.weights.any_coupled:
            onward_link, onward_distance = traffic.onward_link, traffic.onward_distance
        seen = _Seen(
            traffic.link,
            traffic.distance,
            traffic.wait,
            onward_link,
            onward_distance,
            traffic.passes,
            traffic.room,
            traffic.phase,
            traffic.elapsed,
        )
        return _scores(seen, self.weights)


class _Seen(NamedTuple):
    """The arrays of `Traffic` that the compiled loop reads."""

    link: Array
    distance: Array
    wait: Array
    onward_link: Array
    onward_distance: Array
    passes: Array
    room: Array
    phase: Array
    elapsed: Array


class _Weights(NamedTuple):
    """What does not change during an episode. The last six are the options of those names."""

    service: Array  # [S * K, P] what a phase's green is worth to a link
    urgent_service: Array  # the same, with more for a link between two close signals
    momentum: Array  # [S] the factor on vehicles that move towards the current green
    any_coupled: bool  # whether any two signals are close
    patience: float
    near: float
    far: float
    min_room: float
    stuck: float
    pull: float


@compiled
def _scores(seen: _Seen, weights: _Weights) -> Array:
    """Sum each traveller's urgency over the phases [S, P] that would let it cross."""
    service = weights.service
    links, phases = seen.room.shape[1], service.shape[1]
    scores = np.zeros((len(seen.phase), phases))
    urgency = np.empty(len(seen.link))
    for at, link in enumerate(seen.link):
        if seen.wait[at] > 0:
            urgency[at] = 1 + seen.wait[at] / weights.patience
        else:
            urgency[at] = min(max(1 - 1 / weights.far * (seen.distance[at] - weights.near), 0.0), 1.0)
        onward = seen.onward_link[at] if weights.any_coupled else -1
        if onward >= 0 and seen.onward_distance[at] <= seen.distance[at] + _CLOSE:
            second, shown = onward // links, seen.phase[link // links]
            if seen.passes[at, shown] and service[link, shown] > 0:  # it is being released towards the second signal
                for phase in range(phases):
                    scores[second, phase] += service[onward, phase] * (weights.pull * urgency[at])
            if not service[onward, seen.phase[second]]:
                urgency[at] *= _FUTILE_SHARE
    for at, link in enumerate(seen.link):
        row = link // links
        open_share = min((1 - _BLOCKED_SHARE) / weights.min_room * seen.room[row, link % links] + _BLOCKED_SHARE, 1.0)
        weight = urgency[at] * open_share
        staying = weights.momentum[row]  # the factor for the current phase
        if seen.wait[at] > 0:
            staying = _FUTILE_SHARE if min(seen.wait[at], seen.elapsed[row]) > weights.stuck else 1.0
        for phase in range(phases):
            if seen.passes[at, phase]:
                bonus = staying if phase == seen.phase[row] else 1.0
                scores[row, phase] += weights.urgent_service[link, phase] * bonus * weight
    return scores
