"""What a controller sees at one moment."""

from collections.abc import Callable, Sequence

import numpy as np

from tsc.arrays import Array, Arrays, lazy
from tsc.kernels import compiled
from tsc.scenario.topology import EXIT_METRES
from tsc.sim.layout import Layout
from tsc.sim.truth import Reading, SignalStates, Truth


@compiled
def _passes(link: Array, approach: Array, distance: Array, service: Array, approaches: int) -> Array:
    phases = service.shape[1]
    first_red, passes = np.full((approaches, phases), np.inf), np.empty((len(link), phases), np.bool_)
    for at in range(len(link)):
        for phase in range(phases):
            if service[link[at], phase] == 0:
                first_red[approach[at], phase] = min(first_red[approach[at], phase], distance[at])
    for at in range(len(link)):
        for phase in range(phases):
            passes[at, phase] = distance[at] < first_red[approach[at], phase]
    return passes


@compiled
def _room(exits: Array, lanes: int, lane: Array, offset: Array) -> Array:
    tail, room = np.full(lanes + 1, EXIT_METRES), np.full((lane.shape[1], lane.shape[2]), np.inf)
    for at in range(0, len(exits), 2):
        tail[int(exits[at])] = min(tail[int(exits[at])], exits[at + 1])
    for place in range(len(lane)):
        for row in range(room.shape[0]):
            for link in range(room.shape[1]):
                room[row, link] = min(room[row, link], tail[lane[place, row, link]] + offset[place, row, link])
    return room


@compiled
def _highest(scores: Array, mask: Array, current: Array) -> Array:
    """It sets the masked scores to minus infinity. NaN counts as the highest, as in `argmax`."""
    best = current.copy()
    for row in range(len(scores)):
        for phase in range(scores.shape[1]):
            if not mask[row, phase]:
                scores[row, phase] = -np.inf
        top = scores[row, current[row]]
        for phase in range(scores.shape[1]):
            if scores[row, phase] != scores[row, phase]:
                best[row] = phase
                break
            if scores[row, phase] > top:
                best[row], top = phase, scores[row, phase]
    return best


class Traffic:
    """The signals' state and their sensors, as arrays over S signals, P phases, K links and A approaches.

    Sensors are read on first use, so use them before returning from `decide`.
    """

    phase: Array  # [S] the green that is shown, or that a change leads to
    elapsed: Array  # [S] seconds for which it has been shown
    mask: Array  # [S, P] the greens that may be asked for
    ready: Array  # [S] whether the signal could change now
    due: Array  # [S] whether it is ready and any duration asked for is over; only these take a request
    changing: Array  # [S] whether it is between two greens

    def __init__(
        self,
        layout: Layout,
        time: float,
        signals: SignalStates,
        read: Callable[[], Reading],
        raw: Callable[[], Arrays] = dict,
    ) -> None:
        self.layout, self.time, self._read, self._raw = layout, time, read, raw
        self.phase, self.elapsed, self.mask, self.ready, self.due, self.changing = signals

    @lazy
    def _reading(self) -> Reading:
        return self._read()

    @lazy
    def raw(self) -> Arrays:
        """What the sensors measured, from which all else is estimated."""
        return self._raw()

    # One entry per sensed vehicle or pedestrian.

    @property
    def ids(self) -> Sequence[str]:
        return self._reading.ids

    @lazy
    def link(self) -> Array:
        """The link that each will use, as signal * K + link."""
        return np.array(self._reading.link, np.intp)

    @lazy
    def signal(self) -> Array:
        return self.link // self.layout.links

    @lazy
    def approach(self) -> Array:
        """As signal * A + approach."""
        return self.layout.flat_approach[self.link]

    @lazy
    def distance(self) -> Array:
        """Metres to the stop line."""
        return np.array(self._reading.distance, float)

    @lazy
    def speed(self) -> Array:
        return np.array(self._reading.speed, float)

    @lazy
    def wait(self) -> Array:
        """Seconds that each has stood on end."""
        return np.array(self._reading.wait, float)

    @lazy
    def onward_link(self) -> Array:
        """The link of a second signal that each will meet within sensor range of the first, or -1."""
        return np.array(self._reading.onward_link, np.intp)

    @lazy
    def onward_distance(self) -> Array:
        """Metres to that link's stop line, where there is one."""
        return np.array(self._reading.onward_distance, float)

    @lazy
    def vehicle_class(self) -> Array:
        return np.array(self._reading.vehicle_class, str)

    @lazy
    def occupancy(self) -> Array:
        """The people in each."""
        people = self.layout.occupancy
        return np.array([people.get(name, 1.0) for name in self._reading.vehicle_class], float)

    @lazy
    def queued(self) -> Array:
        return self.wait > 0

    @lazy
    def passes(self) -> Array:
        """[n, P] whether each could cross under a phase: it has a green, and nobody ahead in its lane has a red."""
        layout = self.layout
        return _passes(self.link, self.approach, self.distance, layout.flat_service, layout.count * layout.approaches)

    def served(self, values: Array) -> Array:
        """[n] to [S, P]: the sum over those whom each phase lets cross, a yielding green counting half."""
        sums = np.zeros((self.layout.count, self.layout.phases))
        np.add.at(sums, self.signal, self.layout.flat_service.take(self.link, 0) * self.passes * values[:, None])
        return sums

    def pressure(self, counted: Array) -> Array:
        """[n] to [S, P]: as `served`, after taking the queue on each link's exit off its count, down to zero."""
        share = 1 - self.exit_queue / np.maximum(self.per_link(counted), 1e-9)
        return self.served(counted * np.maximum(share, 0).ravel()[self.link])

    # Sums of one value per traveller; without values they count.

    def per_signal(self, values: Array | None = None) -> Array:
        return np.bincount(self.signal, values, self.layout.count)

    def per_link(self, values: Array | None = None) -> Array:
        layout = self.layout
        return np.bincount(self.link, values, layout.count * layout.links).reshape(layout.count, -1)

    def per_approach(self, values: Array | None = None) -> Array:
        layout = self.layout
        return np.bincount(self.approach, values, layout.count * layout.approaches).reshape(layout.count, -1)

    def per_movement(self, values: Array | None = None) -> Array:
        count, movements = self.layout.count, self.layout.movements
        return np.bincount(movements.flat_movement[self.link], values, count * movements.count).reshape(count, -1)

    def beyond(self, values: Array | None = None) -> Array:
        """[n] to [S, M]: the mean per lane on the road by which each movement reaches the next signal, or 0."""
        movements = self.layout.movements
        sums = np.bincount(movements.flat_road[self.link], values, len(movements.road_lanes))
        return (sums / movements.road_lanes)[movements.next_road]

    def per_phase(self, link_values: Array) -> Array:
        """[S, K] to [S, P]: the sum over the links that each phase serves, a yielding green counting half."""
        return (self.layout.service @ link_values[:, :, None])[:, :, 0]

    @lazy
    def queue(self) -> Array:
        """[S, K] those who stand, waiting for each link."""
        return self.per_link(self.queued)

    @lazy
    def approach_wait(self) -> Array:
        """[S, A] the longest time that anyone has stood."""
        longest = np.zeros(self.layout.count * self.layout.approaches)
        np.maximum.at(longest, self.approach, self.wait)
        return longest.reshape(self.layout.count, -1)

    @lazy
    def exit_queue(self) -> Array:
        """[S, K] the vehicles that stand or crawl on each link's exit."""
        lanes = np.array(self._reading.exits[::2], np.intp)
        return np.bincount(lanes, minlength=len(self.layout.exit_lanes) + 1)[self.layout.exit_lane].sum(0)

    @lazy
    def inside(self) -> Array:
        """[S, K] the vehicles that stand or crawl on each link within the junction."""
        layout, links = self.layout, np.array(self._reading.inside, np.intp)
        return np.bincount(links, minlength=layout.count * layout.links).reshape(layout.count, -1)

    @lazy
    def room(self) -> Array:
        """[S, K] metres from the junction to the first such vehicle, at most 100."""
        layout, exits = self.layout, np.array(self._reading.exits, float)
        return _room(exits, len(layout.exit_lanes), layout.exit_lane, layout.exit_offset)

    def best(self, scores: Array) -> Array:
        """[S, P] to [S]: the allowed phase with the highest score. A tie keeps the current one."""
        return self.choose_by(scores)[0]

    def choose_by(self, scores: Array) -> tuple[Array, Array]:
        """Find the `best` phases [S]. Also returns a copy [S, P] of the scores, with minus infinity where masked."""
        masked = np.empty(self.mask.shape)
        np.copyto(masked, scores)
        return _highest(masked, self.mask, self.phase), masked

    def next_in_cycle(self, wanted: Array | None = None) -> Array:
        """[S] the first allowed phase after the current one, of those `wanted` [S, P] if any is allowed."""
        layout = self.layout
        steps = (np.arange(layout.phases) - self.phase[:, None] - 1) % layout.phase_count[:, None]
        if wanted is not None:
            steps = steps + layout.phases * ~wanted
        return np.where(self.mask, steps, 2 * layout.phases).argmin(1)


class TrueTraffic(Traffic):
    """What a reward gets: the truth, whatever the sensors saw."""

    def __init__(self, truth: Truth) -> None:
        super().__init__(truth.layout, truth.time, truth.signals, lambda: truth.reading)
        self._truth = truth

    @property
    def time_lost(self) -> dict[str, float]:
        """The seconds that each vehicle on the road has lost so far, by id. No sensor knows it."""
        return self._truth.time_lost
