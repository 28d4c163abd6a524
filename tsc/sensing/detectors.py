"""What each kind of sensor measures. The truth ends here: an estimate is made from these readings and the lamps."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from tsc import seeds
from tsc.arrays import Array, Arrays
from tsc.sim.conditions.coverage import Coverage, dead_approaches
from tsc.sim.conditions.options import ConditionOptions
from tsc.sim.layout import Layout
from tsc.sim.truth import PEDESTRIAN, Reading, Traveller

_LOOP = (-4.0, 5.0)  # metres before the stop line between which a vehicle's front is, while it covers the loop
_ENTRY_METRES = 6.0  # a vehicle that enters the network has its front about so far along its lane
_MOST_ACCELERATION = 5.0  # m/s²


def reading_period(layout: Layout) -> float:
    """Find the seconds between readings: one, rounded up to whole simulation steps."""
    return layout.timing.ticks(1.0) / 1000


class Sightings(NamedTuple):
    """Of cameras. Each row is a flat approach, metres, speed, the flat link within the junction, class and track."""

    rows: Sequence[tuple[int, float, float, int, str, str]]

    def arrays(self, layout: Layout) -> Arrays:
        kinds = {"approach": int, "distance": float, "speed": float, "link": int, "vehicle_class": str, "ids": str}
        return _columns(self.rows, kinds)


class Pulses(NamedTuple):
    """Of loops, since the last reading, by flat approach. What is not listed is 0."""

    presence: dict[int, float]  # the share of the time for which the loop at the stop line was covered
    departures: dict[int, int]  # how often it became free
    counts: dict[int, int]  # the vehicles that have passed the loop upstream

    def arrays(self, layout: Layout) -> Arrays:
        return {name: per_approach(layout, own) for name, own in self._asdict().items()}


class Reports(NamedTuple):
    """Of vehicles that know their own route. Rows have the fields of a `Traveller`."""

    rows: Sequence[tuple[Any, ...]]
    exits: Sequence[float] = ()
    inside: Sequence[int] = ()

    def arrays(self, layout: Layout) -> Arrays:
        return _columns(
            self.rows, {name.replace("id", "ids"): kind for name, kind in Traveller.__annotations__.items()}
        )


def _columns(rows: Sequence[tuple[Any, ...]], kinds: dict[str, Any]) -> Arrays:
    return {name: np.array([row[at] for row in rows], kind) for at, (name, kind) in enumerate(kinds.items())}


def per_approach(layout: Layout, values: dict[int, Any]) -> Array:
    array = np.zeros(layout.count * layout.approaches)
    array[list(values)] = list(values.values())
    return array.reshape(layout.count, -1)


def _dark_exits(layout: Layout, dead: frozenset[int]) -> set[int]:
    """The exit lanes that lie before a dead approach, or that only links of dead ones lead to."""
    before, watched = set[str](), set[str]()
    for row, signal in enumerate(layout.signals):
        for link in signal.links:
            if row * layout.approaches + link.approach in dead:
                before |= signal.approaches[link.approach].zone
            else:
                watched |= {lane for lane, _ in link.exit}
    return {number for lane, number in layout.exit_lanes.items() if lane in before or lane not in watched}


class Detectors:
    """All of one episode. A fault depends on the seed and on whom it hits, so it is the same for every controller."""

    def __init__(self, layout: Layout, coverage: Coverage, conditions: ConditionOptions, seed: int) -> None:
        self._coverage, self._conditions, self._seed = coverage, conditions, seed
        self._period = reading_period(layout)
        self._signal_of = (np.arange(layout.count * layout.approaches) // layout.approaches).tolist()
        self._approach_of: list[int] = layout.flat_approach.tolist()
        self.dead = dead_approaches(layout, conditions.sensor_failures, seed)
        self._dark_exits = _dark_exits(layout, self.dead)
        self._tracks: dict[tuple[str, int], str] = defaultdict(map("track {}".format, itertools.count()).__next__)
        self._counted: set[tuple[str, int]] = set()  # the vehicles just past a counting loop, with its approach
        self._leaving: dict[tuple[str, int], int] = {}  # by vehicle and signal: the stop line that it is about to clear
        self._reporting: dict[str, bool] = {}

    def _missed(self, time: float, what: object) -> bool:
        return seeds.uniform(self._seed, "miss", time, what) < self._conditions.sensor_miss

    def _received(self, rows: list[Any], time: float, name_at: int) -> list[Any]:
        if not self._conditions.sensor_miss:
            return rows
        return [row for row in rows if not self._missed(time, row[name_at])]

    def camera(self, reading: Reading, time: float) -> Sightings:
        """A camera follows a vehicle under a number of its own, which no other signal's camera knows."""
        reach, dead, tracks, signal_of = self._coverage.reach, self.dead, self._tracks, self._signal_of
        seen = self._received([row for row in reading.spotted if row[1] <= reach and row[0] not in dead], time, 5)
        seen.sort()
        return Sightings([(a, m, v, link, kind, tracks[name, signal_of[a]]) for a, m, v, link, kind, name in seen])

    def loops(self, reading: Reading, time: float) -> Pulses:
        (near, far), places, period = _LOOP, self._coverage.length, self._period
        presence: dict[int, float] = {}
        counted, leaving, self._counted, self._leaving = self._counted, self._leaving, set(), {}
        for approach, metres, speed, _, _, name in reading.spotted:
            came_from = metres + speed * period
            if metres <= far and came_from >= near:
                share = (min(came_from, far) - max(metres, near)) / (came_from - metres) if speed > 1e-3 else 1.0
                presence[approach] = min(presence.get(approach, 0.0) + share, 1.0)
            if metres <= places[approach] <= came_from + _ENTRY_METRES:
                self._counted.add((name, approach))
            # A vehicle may be across a small junction, and out of view, by the next reading.
            farthest = (speed + _MOST_ACCELERATION * period) * period
            if near <= metres and (metres <= farthest or (name, self._signal_of[approach]) in leaving):
                self._leaving[name, self._signal_of[approach]] = approach
        departures = [approach for key, approach in leaving.items() if key not in self._leaving]
        counts = [approach for _, approach in self._counted - counted]
        readings: tuple[Mapping[int, Any], ...] = (presence, Counter(departures), Counter(counts))
        return Pulses(*(self._working(own, time, number) for number, own in enumerate(readings)))

    def _working(self, values: Mapping[int, Any], time: float, kind: int) -> dict[int, Any]:
        faulty = self._conditions.sensor_miss
        return {
            approach: values[approach]
            for approach in sorted(values)
            if approach not in self.dead and not (faulty and self._missed(time, (kind, approach)))
        }

    def connected(self, reading: Reading, time: float) -> Reports:
        reporting, share, on_road = self._reporting, self._conditions.connected_share or 1, reading.on_road
        for name in set(reading.ids).difference(reporting):
            reporting[name] = seeds.uniform(self._seed, "connected", name) < share
        rows = [row for row in reading.travellers()[:on_road] if reporting[row[0]]]
        return Reports(self._received(rows, time, 0))

    def ideal(self, reading: Reading, time: float) -> Reports:
        """For when they have faults. Pedestrians are seen as vehicles are."""
        dead, approach_of = self.dead, self._approach_of
        rows = [row for row in reading.travellers() if approach_of[row[1]] not in dead]
        inside = [(link, (link, reading.inside[:at].count(link))) for at, link in enumerate(reading.inside)]
        inside = [own for own in self._received(inside, time, 1) if approach_of[own[0]] not in dead]
        places = zip(reading.exits[::2], reading.exits[1::2], strict=True)
        exits = self._received([(place,) for place in places if place[0] not in self._dark_exits], time, 0)
        return Reports(self._received(rows, time, 0), [x for (own,) in exits for x in own], [own[0] for own in inside])

    def buttons(self, reading: Reading, time: float) -> list[int]:
        """The flat links of the crossings at which someone has pressed the button, and still waits."""
        others = range(reading.on_road, len(reading.ids))
        pressed = {reading.link[at] for at in others if reading.wait[at] and reading.vehicle_class[at] == PEDESTRIAN}
        working = [link for link in sorted(pressed) if self._approach_of[link] not in self.dead]
        return [link for link in working if not self._missed(time, ("button", link))]
