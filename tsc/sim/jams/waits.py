"""Find what each traveller who stands is waiting for, at one moment.

Nothing here may change the simulation. That rules out SUMO's `getNextLinks`, which can draw a driver's random numbers.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

from tsc.scenario.roads import Connection
from tsc.sim.jams.places import Places
from tsc.sim.jams.records import FULL_EXIT, INCIDENT, LANE_CHANGE, NO_GAP, OTHER, STOP
from tsc.sim.sumo.connection import Simulation
from tsc.sim.sumo.obstacles import OBSTACLE

QUEUED = "queued"  # right behind another vehicle, which is never the cause of a jam
MAY_GO = "GgsoO"  # the lamps that let a traveller pass
WALKER = "walker "  # starts a walker's name, since a vehicle may have the same id. No id in SUMO has a space.
_YIELDING = "gsom=wZ"  # the states of a link without the right of way
_CLOSE_METRES = 8.0  # a wider gap to the vehicle ahead is not a queue's
_AT_LINE_METRES = 12.0  # from the stop line, within which the first of a lane waits for the junction
_BESIDE_METRES = 25.0  # along the road, within which a vehicle on the next lane may be in the way
_LOOK_METRES = 100.0
_STOPPED = 1  # a bit of SUMO's stop state


class Wait(NamedTuple):
    """What one traveller waits for."""

    cause: str  # `QUEUED`, or the cause of the jam if this traveller is its head
    blocker: str = ""  # the traveller who is in the way, if one is
    link: Connection | None = None  # that it waits to pass


class _Driver(NamedTuple):
    """A vehicle's plans."""

    way: list[Connection]  # the links ahead, up to the first lane that has room for it
    change: int  # the lanes that it must move across, counted as SUMO numbers them
    metres: float  # that it takes up in a queue


class Waits:
    """The travellers of one moment, by name. What each waits for is worked out when it is first asked for.

    Attributes:
        seconds: For how long each has stood. That is 0 for a vehicle that moves, or is at a planned stop.
        lanes: The lane of each.
    """

    def __init__(self, simulation: Simulation, places: Places, walkers: Mapping[str, float]) -> None:
        """Read where everyone is. `walkers` has the seconds for which each walker who stands has stood, by id."""
        self._api, self._places, self._roads = simulation.api, places, places.roads
        vehicles = self._vehicles = simulation.vehicles()
        self.seconds = {name: vehicles.wait(name) for name in vehicles.ids}
        self.lanes = {name: vehicles.lane(name) for name in vehicles.ids}
        self._positions = {name: vehicles.position(name) for name in vehicles.ids}
        self._on_lane: dict[str, list[str]] = defaultdict(list)  # from the last to the first
        self._parked = set()
        for name in sorted(vehicles.ids, key=self._positions.__getitem__):
            if self.lanes[name]:
                self._on_lane[self.lanes[name]].append(name)
            else:
                self._parked.add(name)
                self.lanes[name] = self._lane_beside(name)
        self._ahead = {name: ahead for names in self._on_lane.values() for name, ahead in pairwise(names)}
        self._walkers = {WALKER + person: person for person in walkers}
        for name, person in self._walkers.items():
            self.seconds[name] = walkers[person]
            self.lanes[name] = self._api.person.getLaneID(person) or self._first_lane(self._api.person.getRoadID(person))
        self._found: dict[str, Wait] = {}

    def _first_lane(self, road: str) -> str:
        return self._roads.edges[road][0]

    def _lane_beside(self, vehicle: str) -> str:
        """Find a lane of the road at which a vehicle is parked."""
        route = self._api.vehicle.getRoute(vehicle)
        onward = route[max(self._api.vehicle.getRouteIndex(vehicle), 0) :]
        return self._first_lane(next(road for road in (*onward, *route) if road in self._roads.edges))

    def of(self, name: str) -> Wait:
        """Find what a traveller waits for."""
        if name not in self._found:
            self._found[name] = self._of_walker(name) if name in self._walkers else self._of_vehicle(name)
        return self._found[name]

    def _of_vehicle(self, name: str) -> Wait:
        """Find what a vehicle waits for. One that moves stands for the queue that it has just left."""
        if name.startswith(OBSTACLE):
            return Wait(INCIDENT)
        if name in self._parked:
            return Wait(OTHER)
        is_standing = self.seconds[name] > 0
        if not is_standing and self._vehicles.stop_state(name) & _STOPPED:
            return Wait(STOP)
        ahead = self._ahead.get(name, "")
        if ahead and (not is_standing or self._is_close_behind(name, ahead)):
            return Wait(QUEUED, ahead)
        driver = self._driver(name)
        if not is_standing:
            return Wait(OTHER, link=self._deciding_link(driver))

        lane = self._roads.lanes[self.lanes[name]]
        to_line = lane.length - lane.stop_line.offset - self._positions[name]
        if not ahead and driver.way and (to_line < _AT_LINE_METRES or lane.function == "internal"):
            return self._at_junction(name, driver)
        leader, gap = self._leader(name)
        if driver.change and (not driver.way or not leader or gap > _CLOSE_METRES):
            return Wait(LANE_CHANGE, self._longest_standing(self._beside(name, 1 if driver.change > 0 else -1)))
        if leader and gap < _CLOSE_METRES:
            return Wait(QUEUED, leader)
        merging = [other for side in (1, -1) for other in self._beside(name, side) if self._wants_lane(other, -side)]
        return Wait(OTHER, self._longest_standing(merging) or ahead, None if ahead else self._deciding_link(driver))

    def _is_close_behind(self, name: str, ahead: str) -> bool:
        """Say whether a vehicle is in a queue with the one `ahead` of it on its lane."""
        metres = self._positions[ahead] - self._positions[name]
        return metres < _CLOSE_METRES or metres - self._api.vehicle.getLength(ahead) < _CLOSE_METRES

    def _driver(self, name: str) -> _Driver:
        """Ask SUMO where a vehicle is going."""
        vehicle, lane = self._api.vehicle, self.lanes[name]
        roads_ahead = vehicle.getRoute(name)[vehicle.getRouteIndex(name) + 1 :]
        metres = self._metres(name)
        change, preferred = 0, ()
        if self._roads.lanes[lane].function == "normal":
            for its_lane, _, _, offset, _, onward in vehicle.getBestLanes(name):
                if its_lane == lane:
                    change, preferred = offset, onward
        way, room = [], 0.0
        for link in self._places.way(lane, roads_ahead, preferred):
            way.append(link)
            if not link.via:
                room += self._roads.lanes[link.target].length
            if room >= metres:
                break
        return _Driver(way, change, metres)

    def _metres(self, vehicle: str) -> float:
        """Find the length of road that a vehicle takes up in a queue."""
        return float(self._api.vehicle.getLength(vehicle) + self._api.vehicle.getMinGap(vehicle))

    def _leader(self, vehicle: str) -> tuple[str, float]:
        """Ask SUMO for the next vehicle in the way, perhaps one that crosses it, and for the metres of the gap."""
        leader, gap = self._api.vehicle.getLeader(vehicle, _LOOK_METRES) or ("", 0.0)
        return (leader, gap) if leader in self.seconds else ("", 0.0)

    def _at_junction(self, name: str, driver: _Driver) -> Wait:
        """Find what the first vehicle of a lane waits for, at the stop line or inside the junction."""
        link = self._deciding_link(driver)
        lanes = [each.via or each.target for each in driver.way]
        leader, gap = self._leader(name)
        is_close = bool(leader) and gap < _CLOSE_METRES
        if is_close and self.lanes[leader] in lanes and self._is_inside(leader):
            return Wait(FULL_EXIT if self._is_red(link) or not self._shares_entry(name, leader) else QUEUED, leader, link)
        if last := self._filling_exit(lanes, driver.metres):
            return Wait(FULL_EXIT, last, link)

        across = [other for each in driver.way if each.via for other in self._across(each.via)]
        inside = sum(self._roads.lanes[each.via].length for each in driver.way if each.via)
        if leader and gap < inside + driver.metres and self._stands(leader):
            if not self._is_inside(leader):
                return Wait(FULL_EXIT, leader, link)
            across = [leader]
        blocker = self._longest_standing(across)
        if self._is_red(link):
            return Wait(OTHER, blocker, link)  # only the record of the lamps can tell whether that is the cause
        if any(self._must_yield(each) for each in driver.way):
            return Wait(NO_GAP, blocker or self._standing_foe(driver.way), link)
        return Wait(OTHER, blocker, link)

    def _deciding_link(self, driver: _Driver) -> Connection | None:
        """Pick the first link ahead that is red, or else has a signal, or else leads into a junction."""
        signalled = [link for link in driver.way if link.signal]
        return next(iter([*filter(self._is_red, signalled), *signalled, *driver.way]), None)

    def _is_red(self, link: Connection | None) -> bool:
        return link is not None and bool(link.signal) and not may_pass(self._api, link)

    def _is_inside(self, vehicle: str) -> bool:
        return self._roads.lanes[self.lanes[vehicle]].function == "internal"

    def _shares_entry(self, vehicle: str, other: str) -> bool:
        """Say whether two vehicles come to the same junction by the same road."""
        return self._places.of_lane(self.lanes[vehicle]) == self._places.of_lane(self.lanes[other])

    def _stands(self, vehicle: str) -> bool:
        return self.seconds[vehicle] > 0 or bool(self._vehicles.stop_state(vehicle) & _STOPPED)

    def _filling_exit(self, lanes: Iterable[str], needed: float) -> str:
        """Name the last vehicle that stands on these `lanes`, if fewer than the `needed` metres are free behind it."""
        room = 0.0
        for lane in lanes:
            is_road = self._roads.lanes[lane].function == "normal"  # nobody may count on room inside a junction
            for other in self._on_lane.get(lane, ()):
                if self._stands(other):
                    behind = self._positions[other] - self._api.vehicle.getLength(other) if is_road else 0.0
                    return other if room + behind < needed else ""
                room -= self._metres(other)
            if is_road:
                room += self._roads.lanes[lane].length
        return ""

    def _across(self, lane: str) -> list[str]:
        """List the vehicles on the lanes that cross one inside a junction, but for those at a place to wait there."""
        return [
            other
            for foe in self._api.lane.getInternalFoes(lane)
            if not any(link.via for link in self._roads.outgoing.get(foe, ()))
            for other in self._on_lane.get(foe, ())
        ]

    def _must_yield(self, link: Connection) -> bool:
        """Say whether a link now lacks the right of way."""
        states = {(to, via): state for to, _, _, _, via, state, *_ in self._api.lane.getLinks(link.source)}
        return states.get((link.target, link.via), "M") in _YIELDING

    def _standing_foe(self, way: Iterable[Connection]) -> str:
        """Name a vehicle that has the right of way and stands at its line, unless some with that right are moving."""
        entries = [link for link in way if self._roads.lanes[link.source].function == "normal"]
        lanes = [lane for link in entries for lane in self._api.lane.getFoes(link.source, link.target)]
        firsts = [self._on_lane[lane][-1] for lane in lanes if self._on_lane.get(lane)]
        if not all(self.seconds[first] for first in firsts):
            return ""
        lengths = {first: self._roads.lanes[self.lanes[first]].length for first in firsts}
        return self._longest_standing(
            first
            for first, length in lengths.items()
            if length - self._positions[first] < _AT_LINE_METRES and not self._is_held_by_red(first)
        )

    def _is_held_by_red(self, vehicle: str) -> bool:
        return self._is_red(self._deciding_link(self._driver(vehicle)))

    def _beside(self, name: str, side: int) -> list[str]:
        """List the vehicles near one on the next lane of its road. `side` is 1 or -1, as SUMO numbers lanes."""
        lanes = self._roads.edges[self._roads.lanes[self.lanes[name]].edge]
        number = lanes.index(self.lanes[name]) + side
        others = self._on_lane.get(lanes[number], []) if 0 <= number < len(lanes) else []
        return [other for other in others if abs(self._positions[other] - self._positions[name]) < _BESIDE_METRES]

    def _wants_lane(self, vehicle: str, side: int) -> bool:
        return self._driver(vehicle).change * side > 0

    def _longest_standing(self, names: Iterable[str]) -> str:
        """Name the one of these who has stood longest, if any stands."""
        return max((name for name in names if self.seconds[name]), key=self.seconds.__getitem__, default="")

    def _of_walker(self, name: str) -> Wait:
        """Find what a walker waits for: a crossing, or someone who has waited longer at the same junction."""
        lane, onward = self.lanes[name], self._api.person.getNextEdge(self._walkers[name])
        if onward not in self._roads.crossed:
            junction = self._places.of_lane(lane).junction
            crowd = (other for other in self._walkers if self._places.of_lane(self.lanes[other]).junction == junction)
            first = self._longest_standing(crowd)
            return Wait(OTHER, "" if first == name else first)
        crossing = self._first_lane(onward)
        link = self._places.link_over(crossing, lane)
        if link is not None and self._is_red(link):
            return Wait(OTHER, link=link._replace(source=crossing))
        onto = link or Connection(lane, crossing, "", "", -1, "")
        blocker = self._longest_standing(self._across(crossing))
        return Wait(OTHER if link else NO_GAP, blocker, onto._replace(source=crossing))


def may_pass(api: Any, link: Connection) -> bool:
    """Say whether the signal of a link now lets travellers pass."""
    return api.trafficlight.getRedYellowGreenState(link.signal)[link.position] in MAY_GO
