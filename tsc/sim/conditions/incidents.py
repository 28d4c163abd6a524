"""Lanes that are blocked for a while, with the figures of the T-REX benchmark.

Departure: nobody slows down to look, and nobody takes another route. So where there is no way round, an incident ends
before those who wait for it would count as in gridlock, or lets them past one by one.
"""

from collections import defaultdict
from contextlib import closing
from typing import NamedTuple

import numpy as np

from tsc import seeds
from tsc.errors import InputError
from tsc.scenario.description import Scenario
from tsc.scenario.roads import Roads
from tsc.scenario.xmlfiles import elements
from tsc.sim.sumo.launch import Launch
from tsc.sim.sumo.obstacles import OBSTACLE_METRES

_MEAN_SECONDS = 34.5 * 60  # of an incident
_LONGEST_CLOSURE = 240.0  # seconds, where there is no way round
_BETWEEN_CLOSURES = 60.0  # seconds; any that came sooner after another would add to the same wait
_CLEAR_METRES = 10.0  # that stay free at each end of the road
_BEFORE_ENTRY, _AFTER_ENTRY = 25.0, 70.0  # metres that a long vehicle needs to enter, and a fast one to stop
_AFTER_JUNCTION = 40.0  # metres, without which a long vehicle does not leave the junction before
_LAST_SECONDS = 500.0  # of the demand, in which none begins
_STREAM = 1  # joins the seed, since a rule draws its random numbers from the seed alone


class Road(NamedTuple):
    """A road on which an incident can happen."""

    id: str
    lanes: tuple[int, ...]  # the numbers of those for cars
    length: float  # metres
    vehicles: float  # that use it in one episode
    entries: frozenset[int]  # metres along it at which vehicles enter the network


class Incident(NamedTuple):
    """Some `lanes` of a road, blocked from `start` to `end` in simulation seconds."""

    start: float
    end: float
    road: str
    lanes: tuple[int, ...]
    position: float  # metres along the road
    closed: bool  # whether it blocks all lanes for cars


def busy_roads(scenario: Scenario, roads: Roads) -> tuple[Road, ...]:
    """Find the roads that have room for an incident and carry traffic, in one run on the scenario's programs."""
    with closing(Launch(scenario, '<additional><edgeData id="tsc-use" file="use.xml"/></additional>')) as launch:
        launch.run(seeds.VALIDATION, end=scenario.end)
        used = [values for tag, values, _, _ in elements(launch.folder / "use.xml") if tag == "edge"]
        entries = defaultdict(set)
        for tag, trip, _, _ in elements(launch.trips):
            if tag == "tripinfo" and trip["departLane"]:
                entries[roads.lanes[trip["departLane"]].edge].add(round(float(trip["departPos"])))
    found = []
    for edge in used:
        lanes = {
            number: lane for number, name in enumerate(roads.edges[edge["id"]]) if (lane := roads.lanes[name]).cars
        }
        length = min((lane.length for lane in lanes.values()), default=0.0)
        vehicles = float(edge.get("entered", 0)) + float(edge.get("departed", 0))
        if vehicles and length >= 2 * _CLEAR_METRES + OBSTACLE_METRES:
            found.append(Road(edge["id"], tuple(lanes), length, vehicles, frozenset(entries[edge["id"]])))
    if not found:
        raise InputError(f"No road for cars in {scenario.files[0]} has traffic and room for --incidents. Leave it out.")
    return tuple(found)


def draw_incidents(scenario: Scenario, roads: tuple[Road, ...], count: int, seed: int) -> list[Incident]:
    """Draw the incidents of one `seed`, in the order of their starts. A larger `count` adds to those of a smaller."""
    if not count:
        return []
    rng = np.random.default_rng([seed, _STREAM])
    span = scenario.demand.last - scenario.begin
    traffic = np.array([road.vehicles for road in roads])
    found: list[Incident] = []
    for _ in range(count):
        road = roads[rng.choice(len(roads), p=traffic / traffic.sum())]
        blocked = rng.integers(len(road.lanes)) + 1
        lanes = road.lanes[:blocked] if rng.random() < 0.5 else road.lanes[-blocked:]
        position = rng.uniform(_CLEAR_METRES + OBSTACLE_METRES, road.length - _CLEAR_METRES)
        start = scenario.begin + round(rng.uniform(0, span - min(_LAST_SECONDS, span / 4)))
        closed = lanes == road.lanes
        near_entry = any(-_BEFORE_ENTRY < position - entry < _AFTER_ENTRY for entry in road.entries)
        keeps_out = near_entry or position < _AFTER_JUNCTION
        seconds = min(rng.exponential(_MEAN_SECONDS), _LONGEST_CLOSURE if closed or keeps_out else np.inf)
        incident = Incident(start, start + round(seconds) + 1, road.id, lanes, position, closed)
        found.append(_with_near_closure(incident, found) if closed else incident)
    return sorted(found)


def _with_near_closure(closure: Incident, drawn: list[Incident]) -> Incident:
    """Give a closure the times of one that it would follow closely, since both together could hold a vehicle."""
    for incident in drawn:
        if incident.closed and max(closure.start - incident.end, incident.start - closure.end) < _BETWEEN_CLOSURES:
            return closure._replace(start=incident.start, end=incident.end)
    return closure
