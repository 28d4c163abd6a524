"""Join the samples of an episode into each vehicle's track, and find the stop lines that it passed or was bound for.

All tracks lie end to end on one axis of metres, so that one NumPy call serves all vehicles.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tsc.arrays import Array
from tsc.scenario.road_graph import RoadGraph
from tsc.sim.measures.movements.probes import SAMPLE_SECONDS, VehicleProbe
from tsc.sim.measures.scoring import Trips
from tsc.sim.sumo.obstacles import OBSTACLE

BETWEEN_LOOKS = -1  # the `look` of a point that is known from a trip's record
_FARTHEST_METRES = 60 * SAMPLE_SECONDS  # that a vehicle gets between two looks
_APART_METRES = 1e6  # between the tracks of two vehicles


class Points(NamedTuple):
    """What is known of the vehicles at some moments: at each look, and when they were due, entered and arrived."""

    vehicle: Array
    time: Array
    look: Array  # its number
    lane: Array
    position: Array  # metres along the lane
    lost: Array  # seconds so far, the wait to enter included
    stood: Array  # seconds on end

    def where(self, chosen: Array) -> "Points":
        """Keep the points that a mask or a list of their numbers has `chosen`."""
        return Points(*(column[chosen] for column in self))


class StopLines(NamedTuple):
    """The stop lines on all tracks, in their order. A vehicle's last may lie ahead of it at the episode's end."""

    movement: Array
    metres: Array
    last_before: Array  # the number of the vehicle's last point before it
    is_passed: Array


class Tracks(NamedTuple):
    """The vehicles' points in the order of vehicle and time, their `metres` along the axis, and the stop lines."""

    points: Points
    metres: Array
    stop_lines: StopLines


class _Place(NamedTuple):
    """Where a lane lies among the roads."""

    before: str  # its road or, within a junction, the road that leads to it
    after: str  # its road, or the one that it leads to
    metres: float  # from the start of `before` to its own


class _Trip(NamedTuple):
    """One vehicle's row of `Trips`."""

    id: str
    origin: str
    wait_to_enter: float
    delay: float
    depart: float
    depart_lane: str
    depart_position: float
    arrival: float
    arrival_lane: str
    arrival_position: float


def join_tracks(probe: VehicleProbe, trips: Trips, graph: RoadGraph, step: float) -> Tracks:
    """Make the tracks of a finished episode, whose simulation `step` was so many seconds."""
    points = _all_points(probe, trips, graph, step)
    places = [_place(graph, lane) for lane in probe.lanes]
    points = _on_their_way(points, places, graph)
    is_first = np.diff(points.vehicle, prepend=-1) != 0
    changes = np.flatnonzero((np.diff(points.lane, prepend=-1) != 0) & ~is_first)
    pairs, pair_of_change = np.unique(
        points.lane[changes - 1] * len(places) + points.lane[changes], return_inverse=True
    )
    hops = [_hop(graph, places[pair // len(places)], places[pair % len(places)]) for pair in pairs.tolist()]

    advances = is_first * _APART_METRES
    advances[changes] = np.array([metres for metres, _ in hops])[pair_of_change]
    lane_starts = advances.cumsum()
    metres = np.maximum.accumulate(lane_starts + points.position)  # the lanes of a road differ a little in length

    lines = [
        (movement, offset, change - 1, True)
        for change, pair in zip(changes.tolist(), pair_of_change.tolist(), strict=True)
        for movement, offset in hops[pair][1]
    ]
    for name, route in probe.ahead.items():
        last = int(np.searchsorted(points.vehicle, probe.vehicles[name], "right")) - 1
        if last >= 0 and points.vehicle[last] == probe.vehicles[name]:
            lines += [(*line, last, False) for line in _line_ahead(graph, places[points.lane[last]], route)]
    table = np.array(lines, float).reshape(-1, 4)
    table = table[np.argsort(table[:, 2], kind="stable")]
    before = table[:, 2].astype(int)
    line_metres = np.maximum(lane_starts[before] + table[:, 1], metres[before])
    return Tracks(points, metres, StopLines(table[:, 0].astype(int), line_metres, before, table[:, 3] > 0))


def _each_trip(trips: Trips) -> Iterator[_Trip]:
    columns = {**trips.vehicles, **trips.places}
    return map(_Trip._make, zip(*(columns[name].tolist() for name in _Trip._fields), strict=True))


def _all_points(probe: VehicleProbe, trips: Trips, graph: RoadGraph, step: float) -> Points:
    """Add the two ends of each trip to the probe's samples, and each wait to enter to the time lost."""
    begin, end = probe.times[0], probe.times[-1]
    first: list[tuple[float, ...]] = []
    last: list[tuple[float, ...]] = []
    waits: dict[int, float] = {}
    entrances: dict[str, float] = {}  # where some vehicle has entered each road; those outside would do so there
    outside = set(probe.outside)
    for trip in _each_trip(trips):
        vehicle = probe.vehicles[trip.id]
        wait = (trip.wait_to_enter + 1e-6) // step * step  # the rest is the wait for the next step
        if trip.id in outside:
            waits[vehicle] = wait
        elif not math.isnan(trip.depart) and (entered := trip.depart + step) > begin:
            lane, position = probe.lanes[trip.depart_lane], trip.depart_position
            first.append((vehicle, entered - wait, BETWEEN_LOOKS, lane, position, -wait, 0.0))
            first.append((vehicle, entered, BETWEEN_LOOKS, lane, position, 0.0, 0.0))
            waits[vehicle], entrances[trip.origin] = wait, position
        if not math.isnan(trip.arrival):
            lane, position = probe.lanes[trip.arrival_lane], trip.arrival_position
            arrived = trip.arrival + step  # a record bears the time at which its step began
            last.append((vehicle, arrived, BETWEEN_LOOKS, lane, position, trip.delay - trip.wait_to_enter, 0.0))
    for name in probe.outside:
        vehicle, road = probe.vehicles[name], next((road for road in probe.ahead[name] if road in graph.length), "")
        if road and vehicle in waits:
            lane, position, wait = probe.lanes[graph.roads.edges[road][0]], entrances.get(road, 0.0), waits[vehicle]
            first.append((vehicle, end - wait, BETWEEN_LOOKS, lane, position, -wait, 0.0))
            last.append((vehicle, end, len(probe.times) - 1, lane, position, 0.0, wait))

    look = np.repeat(np.arange(len(probe.times)), probe.counts)
    time = np.array(probe.times)[look]
    sampled = map(np.asarray, (probe.vehicle, time, look, probe.lane, probe.position, probe.lost, probe.stood))
    parts = zip(np.array(first).reshape(-1, 7).T, sampled, np.array(last).reshape(-1, 7).T, strict=True)
    kinds = (int, float, int, int, float, float, float)
    points = Points(*(np.concatenate(part).astype(kind) for part, kind in zip(parts, kinds, strict=True)))
    wait_to_enter = np.zeros(len(probe.vehicles))
    wait_to_enter[list(waits)] = list(waits.values())
    is_traffic = np.array([not name.startswith(OBSTACLE) for name in probe.vehicles], bool)
    points = points._replace(lost=points.lost + wait_to_enter[points.vehicle])
    order = np.argsort(points.vehicle, kind="stable")
    return points.where(order[is_traffic[points.vehicle[order]]])


def _place(graph: RoadGraph, lane: str) -> _Place:
    """Locate a lane. One that is no part of a road, such as the "" of a parked vehicle, has no roads."""
    if lane in graph.inner:
        (before, after), metres = graph.inner[lane]
        return _Place(before, after, graph.length[before] + metres)
    road = graph.roads.lanes[lane].edge if lane in graph.roads.lanes else ""
    return _Place(road, road, 0.0) if road in graph.length else _Place("", "", 0.0)


def _on_their_way(points: Points, places: Sequence[_Place], graph: RoadGraph) -> Points:
    """Leave out the points at which a vehicle is parked, or overtakes on the oncoming road."""
    points = points.where(np.array([bool(place.before) for place in places], bool)[points.lane])
    oncoming = {road: graph.roads.lanes[lane].edge for road, lane in graph.roads.opposite.items()}
    if not oncoming:
        return points
    kept = np.ones(len(points.lane), bool)
    last_vehicle, last_road = -1, ""
    for number, (vehicle, lane) in enumerate(zip(points.vehicle.tolist(), points.lane.tolist(), strict=True)):
        if vehicle == last_vehicle and oncoming.get(last_road) == places[lane].before:
            kept[number] = False
        else:
            last_vehicle, last_road = vehicle, places[lane].after
    return points.where(kept)


def _hop(graph: RoadGraph, start: _Place, end: _Place) -> tuple[float, list[tuple[int, float]]]:
    """Find the metres from the start of one lane to that of a later one, and the stop lines between.

    Each stop line is a movement and its metres from the first lane's start.
    """
    if start[:2] == end[:2]:
        return end.metres - start.metres, []
    way = graph.short_way(start.after, end.before, _FARTHEST_METRES)
    if not way:  # it jumped
        return graph.length[start.before] + _FARTHEST_METRES, []
    metres, lines = _start_of_next_road(graph, start), []
    for turn in pairwise(way):
        if turn in graph.movement_of:
            lines.append((graph.movement_of[turn], metres + graph.length[turn[0]]))
        metres += graph.length[turn[0]] + graph.onward[turn[0]][turn[1]]
    if (end.before, end.after) in graph.movement_of:
        lines.append((graph.movement_of[end.before, end.after], metres + graph.length[end.before]))
    return metres + end.metres, lines


def _start_of_next_road(graph: RoadGraph, place: _Place) -> float:
    """Find the metres from a lane's start to that of the road `after`. They are 0 outside junctions."""
    if place.before == place.after:
        return 0.0
    return graph.length[place.before] + graph.onward[place.before][place.after] - place.metres


def _line_ahead(graph: RoadGraph, place: _Place, route: Sequence[str]) -> list[tuple[int, float]]:
    """Find the next stop line on the rest of a route, if there is one, with its metres from the lane's start."""
    metres = _start_of_next_road(graph, place)
    rest = route[route.index(place.after) :] if place.after in route else ()
    for before, after in pairwise(road for road in rest if road in graph.length):  # a district is no road
        metres += graph.length[before]
        if (before, after) in graph.movement_of:
            return [(graph.movement_of[before, after], metres)]
        metres += graph.onward[before].get(after, 0.0)
    return []
