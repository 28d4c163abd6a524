"""What a controller sees at one moment."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from tsc.arrays import Array
from tsc.scenario.topology import EXIT_METRES
from tsc.sim.layout import Layout
from tsc.sim.truth import Reading, SignalStates, Truth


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
    scores: Array | None = None  # [S, P] what `best` was last given; the guard chooses by them

    def __init__(self, layout: Layout, time: float, signals: SignalStates, read: Callable[[], Reading]) -> None:
        self.layout, self.time, self._read = layout, time, read
        self.phase, self.elapsed, self.mask, self.ready, self.due, self.changing = signals

    @cached_property
    def _reading(self) -> Reading:
        return self._read()

    # One entry per sensed vehicle or pedestrian.

    @property
    def ids(self) -> Sequence[str]:
        return self._reading.ids

    @cached_property
    def link(self) -> Array:
        """The link that each will use, as signal * K + link."""
        return self._reading.travellers["link"].astype(np.intp)

    @cached_property
    def signal(self) -> Array:
        return self.link // self.layout.links

    @cached_property
    def approach(self) -> Array:
        """As signal * A + approach."""
        return self.layout.flat_approach[self.link]

    @property
    def distance(self) -> Array:
        """Metres to the stop line."""
        return self._reading.travellers["distance"]

    @property
    def speed(self) -> Array:
        return self._reading.travellers["speed"]

    @property
    def wait(self) -> Array:
        """Seconds that each has stood on end."""
        return self._reading.travellers["wait"]

    @cached_property
    def onward_link(self) -> Array:
        """The link of a second signal that each will meet within sensor range of the first, or -1."""
        return self._reading.travellers["onward_link"].astype(np.intp)

    @property
    def onward_distance(self) -> Array:
        """Metres to that link's stop line, where there is one."""
        return self._reading.travellers["onward_distance"]

    @cached_property
    def queued(self) -> Array:
        return self.wait > 0

    @cached_property
    def passes(self) -> Array:
        """[n, P] whether each could cross under a phase: it has a green, and nobody ahead in its lane has a red."""
        layout, distance = self.layout, self.distance[:, None]
        first_red = np.full((layout.count * layout.approaches, layout.phases), np.inf)
        np.minimum.at(first_red, self.approach, layout.flat_red.take(self.link, 0) + distance)
        return distance < first_red.take(self.approach, 0)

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

    @cached_property
    def queue(self) -> Array:
        """[S, K] those who stand, waiting for each link."""
        return self.per_link(self.queued)

    @cached_property
    def approach_wait(self) -> Array:
        """[S, A] the longest time that anyone has stood."""
        longest = np.zeros(self.layout.count * self.layout.approaches)
        np.maximum.at(longest, self.approach, self.wait)
        return longest.reshape(self.layout.count, -1)

    @cached_property
    def exit_queue(self) -> Array:
        """[S, K] the vehicles that stand or crawl on each link's exit."""
        lanes = np.array(self._reading.exits[::2], np.intp)
        return np.bincount(lanes, minlength=len(self.layout.exit_lanes) + 1)[self.layout.exit_lane].sum(0)

    @cached_property
    def inside(self) -> Array:
        """[S, K] the vehicles that stand or crawl on each link within the junction."""
        layout, links = self.layout, np.array(self._reading.inside, np.intp)
        return np.bincount(links, minlength=layout.count * layout.links).reshape(layout.count, -1)

    @cached_property
    def room(self) -> Array:
        """[S, K] metres from the junction to the first such vehicle, at most 100."""
        layout, exits = self.layout, self._reading.exits
        tail = np.full(len(layout.exit_lanes) + 1, EXIT_METRES)
        np.minimum.at(tail, np.array(exits[::2], np.intp), exits[1::2])
        return (tail[layout.exit_lane] + layout.exit_offset).min(0)

    def best(self, scores: Array) -> Array:
        """[S, P] to [S]: the allowed phase with the highest score. A tie keeps the current one."""
        self.scores = scores = np.where(self.mask, scores, -np.inf)
        stays = scores[self.layout.rows, self.phase] >= scores.max(1)
        return np.where(stays, self.phase, scores.argmax(1))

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
