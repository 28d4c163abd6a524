"""What each kind of sensor measures. The truth ends here: an estimate is made from these readings and the lamps."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, Final, NamedTuple

import numpy as np

from tsc import seeds
from tsc.arrays import Array, Arrays
from tsc.sim.conditions.coverage import Coverage, dead_approaches
from tsc.sim.conditions.options import ConditionOptions
from tsc.sim.layout import Layout
from tsc.sim.truth import ID, LINK, PEDESTRIAN, Reading, Row, Spotted, Traveller

_LOOP = (-4.0, 5.0)  # metres before the stop line between which a vehicle's front is, while it covers the loop
_ENTRY_METRES = 6.0  # a vehicle that enters the network has its front about so far along its lane
_MOST_ACCELERATION = 5.0  # m/s²
# Places in a `Spotted`.
_SPOTTED_APPROACH: Final = 0
_SPOTTED_METRES: Final = 1
_SPOTTED_ID: Final = 5


def reading_period(layout: Layout) -> float:
    """Find the seconds between readings: one, rounded up to whole simulation steps."""
    return layout.timing.ticks(1.0) / 1000


class Sightings(NamedTuple):
    """What cameras see in one reading. Each row is as a `Spotted`, with a track's name in place of the id."""

    rows: Sequence[Spotted]

    def arrays(self, layout: Layout) -> Arrays:
        """Make the arrays [n] of `Traffic.raw`."""
        kinds = {"approach": int, "distance": float, "speed": float, "link": int, "vehicle_class": str, "ids": str}
        return _columns(self.rows, kinds)


class Pulses(NamedTuple):
    """What loops have measured since the last reading, by flat approach. What is not listed is 0."""

    presence: dict[int, float]  # the share of the time for which the loop at the stop line was covered
    departures: dict[int, int]  # how often it became free
    counts: dict[int, int]  # the vehicles that have passed the loop upstream

    def arrays(self, layout: Layout) -> Arrays:
        """Make the arrays [S, A] of `Traffic.raw`."""
        return {name: per_approach(layout, values) for name, values in self._asdict().items()}


class Reports(NamedTuple):
    """Travellers whose links are known or estimated. `exits` and `inside` are as in a `Reading`."""

    rows: Sequence[Row]
    exits: Sequence[float] = ()
    inside: Sequence[int] = ()

    def arrays(self, layout: Layout) -> Arrays:
        """Make the arrays [n] of `Traffic.raw`."""
        kinds = {"ids" if name == "id" else name: kind for name, kind in Traveller.__annotations__.items()}
        return _columns(self.rows, kinds)


def _columns(rows: Sequence[tuple[Any, ...]], kinds: dict[str, Any]) -> Arrays:
    """Turn rows into an array for each field. `kinds` has the fields' names and types, in order."""
    return {name: np.array([row[at] for row in rows], kind) for at, (name, kind) in enumerate(kinds.items())}


def per_approach(layout: Layout, values: dict[int, Any]) -> Array:
    """Spread `values` by flat approach over an array [S, A] of zeros."""
    array = np.zeros(layout.count * layout.approaches)
    array[list(values)] = list(values.values())
    return array.reshape(layout.count, -1)


def _dark_exits(layout: Layout, dead: frozenset[int]) -> set[int]:
    """Find the exit lanes that no sensor sees: those before a dead approach, or reached only from dead ones."""
    before, watched = set[str](), set[str]()
    for row, signal in enumerate(layout.signals):
        for link in signal.links:
            if row * layout.approaches + link.approach in dead:
                before |= signal.approaches[link.approach].zone
            else:
                watched |= {lane for lane, _ in link.exit}
    return {number for lane, number in layout.exit_lanes.items() if lane in before or lane not in watched}


class Detectors:
    """The sensors of one episode, with a method for each kind that `--sensors` names.

    A fault depends on the seed and on whom it hits, so it is the same for every controller.
    """

    def __init__(self, layout: Layout, coverage: Coverage, conditions: ConditionOptions, seed: int) -> None:
        self._coverage, self._conditions, self._seed = coverage, conditions, seed
        self._period = reading_period(layout)
        self._signal_of = (np.arange(layout.count * layout.approaches) // layout.approaches).tolist()
        self._approach_of: list[int] = layout.flat_approach.tolist()
        self.dead = dead_approaches(layout, conditions.sensor_failures, seed)
        self._dark_exits = _dark_exits(layout, self.dead)
        numbers = itertools.count()
        # By vehicle and signal: the name under which a camera follows it.
        self._tracks: dict[tuple[str, int], str] = defaultdict(lambda: f"track {next(numbers)}")
        self._counted: set[tuple[str, int]] = set()  # the vehicles just past a counting loop, with its approach
        self._leaving: dict[tuple[str, int], int] = {}  # by vehicle and signal: the stop line that it is about to clear
        self._reporting: dict[str, bool] = {}  # whether each vehicle is connected

    def _missed(self, time: float, what: object) -> bool:
        """Say whether the detection of `what` at this `time` is missed."""
        return seeds.uniform(self._seed, "miss", time, what) < self._conditions.sensor_miss

    def _not_missed(self, rows: list[Any], time: float, key_at: int) -> list[Any]:
        """Leave out the rows whose detection is missed. Each row's id is at the place `key_at`."""
        if not self._conditions.sensor_miss:
            return rows
        return [row for row in rows if not self._missed(time, row[key_at])]

    def camera(self, reading: Reading, time: float) -> Sightings:
        """List what the cameras see. Each names a vehicle by a track, which no other signal's camera knows."""
        reach, dead = self._coverage.reach, self.dead
        in_view = [
            row for row in reading.spotted if row[_SPOTTED_METRES] <= reach and row[_SPOTTED_APPROACH] not in dead
        ]
        seen = self._not_missed(in_view, time, _SPOTTED_ID)
        seen.sort()
        tracks, signal_of = self._tracks, self._signal_of
        rows = [
            (approach, metres, speed, link, kind, tracks[name, signal_of[approach]])
            for approach, metres, speed, link, kind, name in seen
        ]
        return Sightings(rows)

    def loops(self, reading: Reading, time: float) -> Pulses:
        """Work out what the loops at and before each stop line have measured in the last period."""
        near, far = _LOOP
        upstream_loop = self._coverage.length  # its metres before each stop line
        period = self._period
        presence: dict[int, float] = {}
        was_counted, was_leaving = self._counted, self._leaving
        self._counted, self._leaving = set(), {}
        for approach, metres, speed, _, _, name in reading.spotted:
            came_from = metres + speed * period
            if metres <= far and came_from >= near:
                share = (min(came_from, far) - max(metres, near)) / (came_from - metres) if speed > 1e-3 else 1.0
                presence[approach] = min(presence.get(approach, 0.0) + share, 1.0)
            if metres <= upstream_loop[approach] <= came_from + _ENTRY_METRES:
                self._counted.add((name, approach))
            # A vehicle may be across a small junction, and out of view, by the next reading.
            farthest = (speed + _MOST_ACCELERATION * period) * period
            if near <= metres and (metres <= farthest or (name, self._signal_of[approach]) in was_leaving):
                self._leaving[name, self._signal_of[approach]] = approach
        departures = [approach for key, approach in was_leaving.items() if key not in self._leaving]
        counts = [approach for _, approach in self._counted - was_counted]
        return Pulses(
            presence=self._working(presence, time, kind=0),
            departures=self._working(Counter(departures), time, kind=1),
            counts=self._working(Counter(counts), time, kind=2),
        )

    def _working(self, values: Mapping[int, Any], time: float, kind: int) -> dict[int, Any]:
        """Leave out the `values` of dead loops, and those that are missed. Each `kind` is missed separately."""
        faulty = self._conditions.sensor_miss
        return {
            approach: values[approach]
            for approach in sorted(values)
            if approach not in self.dead and not (faulty and self._missed(time, (kind, approach)))
        }

    def connected(self, reading: Reading, time: float) -> Reports:
        """List the reports that arrive from the connected vehicles on the road."""
        reporting = self._reporting
        share = self._conditions.connected_share or 1
        for name in set(reading.ids).difference(reporting):
            reporting[name] = seeds.uniform(self._seed, "connected", name) < share
        rows = [row for row in reading.travellers()[: reading.on_road] if reporting[row[ID]]]
        return Reports(self._not_missed(rows, time, ID))

    def ideal(self, reading: Reading, time: float) -> Reports:
        """List what ideal sensors see when some are dead or miss detections. Pedestrians are seen as vehicles are."""
        dead, approach_of = self.dead, self._approach_of
        rows = [row for row in reading.travellers() if approach_of[row[LINK]] not in dead]
        # Those inside have no ids here, so a miss hits the first, second or later vehicle on a link.
        numbered = [(link, reading.inside[:at].count(link)) for at, link in enumerate(reading.inside)]
        places = zip(reading.exits[::2], reading.exits[1::2], strict=True)
        on_exits = [(lane, metres) for lane, metres in places if lane not in self._dark_exits]
        if self._conditions.sensor_miss:
            numbered = [vehicle for vehicle in numbered if not self._missed(time, vehicle)]
            on_exits = [place for place in on_exits if not self._missed(time, place)]
        return Reports(
            rows=self._not_missed(rows, time, ID),
            exits=list(itertools.chain.from_iterable(on_exits)),
            inside=[link for link, _ in numbered if approach_of[link] not in dead],
        )

    def buttons(self, reading: Reading, time: float) -> list[int]:
        """List the flat links of the crossings at which someone has pressed the button, and still waits."""
        off_road = range(reading.on_road, len(reading.ids))
        pressed = {reading.link[at] for at in off_road if reading.wait[at] and reading.vehicle_class[at] == PEDESTRIAN}
        working = [link for link in sorted(pressed) if self._approach_of[link] not in self.dead]
        return [link for link in working if not self._missed(time, ("button", link))]
