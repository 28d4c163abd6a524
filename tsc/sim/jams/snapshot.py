"""Where everyone is at one moment, and who is near whom.

Nothing here may change the simulation. That rules out SUMO's `getNextLinks`, which can draw a driver's random numbers.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tsc.arrays import Array
from tsc.scenario.roads import Connection
from tsc.sim.jams.places import Places
from tsc.sim.sumo.connection import Simulation

WALKER = "walker "  # starts a walker's name, since a vehicle may have the same id. No id in SUMO has a space.
_LOOK_METRES = 100.0
_OVERHANG_METRES = 20.0  # by which the back of a long vehicle may reach into the lanes behind it
_SIDE_METRES = 0.4  # that a driver keeps free beside the vehicle
_STOPPED = 1  # a bit of SUMO's stop state
_RIGHT, _LEADERS, _BLOCKING = 1, 2, 4  # the bits of SUMO's query for neighbours


class Plan(NamedTuple):
    """Where a vehicle is going."""

    way: list[Connection]  # the links that it must pass in one go, up to a lane that has room for it
    lanes: list[str]  # that those lead onto, and a few more
    change: int  # the lanes that it must move across, counted as SUMO numbers them
    metres: float  # that it takes up in a queue


class _Bodies(NamedTuple):
    """Some vehicles, as lines from their fronts to their backs. Lengths are in metres."""

    names: list[str]
    fronts: Array  # [V, 2]
    backwards: Array  # [V, 2], each of length 1
    lengths: Array  # [V]
    widths: Array  # [V]


class Snapshot:
    """The travellers of one moment, by name. It is valid until the next step.

    Attributes:
        seconds: For how long each has stood. That is 0 for a vehicle that moves, or is at a planned stop.
        lanes: The lane of each, or beside which it is parked.
        positions: The metres along its lane of each vehicle's front.
        ahead: For each vehicle that is not the first on its lane, the one before it.
        walkers: The id in SUMO of each walker who stands.
    """

    def __init__(self, simulation: Simulation, places: Places, walkers: Mapping[str, float]) -> None:
        """Read where everyone is. `walkers` has the seconds for which each walker who stands has stood, by id."""
        self.api, self.places, self._roads = simulation.api, places, places.roads
        vehicles = self._vehicles = simulation.vehicles()
        self.seconds = {name: vehicles.wait(name) for name in vehicles.ids}
        self.lanes = {name: vehicles.lane(name) for name in vehicles.ids}
        self.positions = {name: vehicles.position(name) for name in vehicles.ids}
        self.parked = {name for name, lane in self.lanes.items() if not lane}
        self._on_lane: dict[str, list[str]] = defaultdict(list)  # from the last to the first
        for name in sorted(vehicles.ids, key=self.positions.__getitem__):
            if name in self.parked:
                self.lanes[name] = self._lane_beside(name)
            else:
                self._on_lane[self.lanes[name]].append(name)
        self.ahead = {name: ahead for names in self._on_lane.values() for name, ahead in pairwise(names)}
        self.walkers = {WALKER + person: person for person in walkers}
        for name, person in self.walkers.items():
            self.seconds[name] = walkers[person]
            self.lanes[name] = self._roads.edges[self.api.person.getRoadID(person)][0]

    def _lane_beside(self, vehicle: str) -> str:
        """Find a lane of the road at which a vehicle is parked."""
        route = self.api.vehicle.getRoute(vehicle)
        onward = route[max(self.api.vehicle.getRouteIndex(vehicle), 0) :]
        return next(self._roads.edges[road][0] for road in (*onward, *route) if road in self._roads.edges)

    def on(self, lane: str) -> Sequence[str]:
        """List the vehicles whose fronts are on a lane, from the last to the first."""
        return self._on_lane.get(lane, ())

    def is_at_stop(self, vehicle: str) -> bool:
        """Say whether a vehicle is at a planned stop."""
        return bool(self._vehicles.stop_state(vehicle) & _STOPPED)

    def stands(self, vehicle: str) -> bool:
        """Say whether a vehicle stands, for whatever reason."""
        return self.seconds[vehicle] > 0 or self.is_at_stop(vehicle)

    def is_inside(self, vehicle: str) -> bool:
        """Say whether a vehicle's front is inside a junction."""
        return self._roads.lanes[self.lanes[vehicle]].function == "internal"

    def to_line(self, vehicle: str) -> float:
        """Find the metres from a vehicle's front to the stop line of its lane."""
        lane = self._roads.lanes[self.lanes[vehicle]]
        return lane.length - lane.stop_line.offset - self.positions[vehicle]

    def longest_standing(self, names: Iterable[str]) -> str:
        """Name the one of these who has stood longest, if any stands."""
        return max((name for name in names if self.seconds[name]), key=self.seconds.__getitem__, default="")

    def metres(self, vehicle: str) -> float:
        """Find the length of road that a vehicle takes up in a queue."""
        return float(self.api.vehicle.getLength(vehicle) + self.api.vehicle.getMinGap(vehicle))

    def leader(self, vehicle: str) -> tuple[str, float]:
        """Ask SUMO for the next vehicle ahead, perhaps one that merges, and for the metres of the gap to it."""
        leader, gap = self.api.vehicle.getLeader(vehicle, _LOOK_METRES) or ("", 0.0)
        return (leader, gap) if leader in self.positions else ("", math.inf)

    def beside(self, vehicle: str, side: int, blocking: bool) -> list[str]:
        """List a vehicle's neighbours on the next lane, or only those `blocking` a change. `side` is as in a `Plan`."""
        mode = (0 if side > 0 else _RIGHT) | (_BLOCKING if blocking else 0)
        found = [
            *self.api.vehicle.getNeighbors(vehicle, mode | _LEADERS),
            *self.api.vehicle.getNeighbors(vehicle, mode),
        ]
        return [other for other, gap in found if other in self.positions and gap < _OVERHANG_METRES]

    def plan(self, name: str) -> Plan:
        """Ask SUMO where a vehicle is going."""
        vehicle, lane = self.api.vehicle, self.lanes[name]
        roads_ahead = vehicle.getRoute(name)[vehicle.getRouteIndex(name) + 1 :]
        change, preferred = 0, ()
        if not self.is_inside(name):
            for its_lane, _, _, offset, _, onward in vehicle.getBestLanes(name):
                if its_lane == lane:
                    change, preferred = offset, onward
        plan, room = Plan([], [], change, self.metres(name)), 0.0
        for link in self.places.way(lane, roads_ahead, preferred):
            if room >= plan.metres + _OVERHANG_METRES:
                break
            if room < plan.metres:
                plan.way.append(link)
            plan.lanes.append(link.via or link.target)
            if not link.via:
                room += self._roads.lanes[link.target].length
        return plan

    def filling_exit(self, plan: Plan) -> str:
        """Name the last vehicle that stands on a `plan`'s lanes, if there is no room behind it for one more."""
        room = 0.0
        for lane in plan.lanes:
            is_road = self._roads.lanes[lane].function == "normal"  # nobody may count on room inside a junction
            for other in self.on(lane):
                if self.stands(other):
                    if is_road:
                        room += self.positions[other] - self.api.vehicle.getLength(other)
                    else:  # SUMO keeps room for all who stand in the next junction
                        room -= sum(map(self.metres, self.on(lane)))
                    return other if room < plan.metres else ""
                room -= self.metres(other)
            if is_road:
                room += self._roads.lanes[lane].length
        return ""

    def across_way(self, name: str, plan: Plan, margin: float = 0.0) -> list[str]:
        """List the vehicles that stand in a vehicle's way through the junction, or within `margin` metres of it."""
        front = self.api.vehicle.getPosition(name)
        if not (np.abs(self._bodies.fronts - front).max(axis=1) < _LOOK_METRES).any():
            return []
        parts = [self.places.points(link.via) for link in plan.way if link.via]
        if self.is_inside(name):
            parts.append(self.places.points(self.lanes[name], self.positions[name]))
        if not parts:
            return []
        width = self.api.vehicle.getWidth(name) + 2 * margin
        return [other for other in self.over(np.concatenate(parts), width) if other != name]

    def over(self, points: Array, width: float) -> list[str]:
        """List the vehicles that stand in a junction on a path of this `width`, along `points` [P, 2]."""
        bodies = self._bodies
        reach = np.ptp(points, axis=0).sum() + bodies.lengths + width + bodies.widths
        near = np.flatnonzero(np.abs(bodies.fronts - points[0]).max(axis=1) < reach)
        offsets = points - bodies.fronts[near, None]  # [V, P, 2]
        backwards = bodies.backwards[near, None]
        along = (offsets * backwards).sum(axis=2).clip(0, bodies.lengths[near, None])
        metres = np.linalg.norm(offsets - along[..., None] * backwards, axis=2).min(axis=1)
        return [bodies.names[at] for at in near[metres < (bodies.widths[near] + width) / 2 + _SIDE_METRES]]

    @cached_property
    def _bodies(self) -> _Bodies:
        """The vehicles that stand with some part inside a junction."""
        vehicle, names = self.api.vehicle, []
        for on_lane in self._on_lane.values():
            last = on_lane[0]
            if self.is_inside(last):
                names += on_lane
            elif self.positions[last] < vehicle.getLength(last):
                names.append(last)
        names = [name for name in names if self.seconds[name]]
        bearings = np.radians([vehicle.getAngle(name) for name in names])
        return _Bodies(
            names,
            np.array([vehicle.getPosition(name) for name in names]).reshape(-1, 2),
            -np.column_stack([np.sin(bearings), np.cos(bearings)]),
            np.array([vehicle.getLength(name) for name in names]),
            np.array([vehicle.getWidth(name) for name in names]),
        )
