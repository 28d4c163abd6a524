"""Find what each traveller who stands is waiting for, at one moment."""

from typing import Any, NamedTuple

from tsc.scenario.roads import Connection
from tsc.sim.jams.records import FULL_EXIT, INCIDENT, LANE_CHANGE, NO_GAP, OTHER, STOP
from tsc.sim.jams.snapshot import Plan, Snapshot
from tsc.sim.sumo.obstacles import OBSTACLE

QUEUED = "queued"  # right behind another vehicle, which is never the cause of a jam
MAY_GO = "GgsoO"  # the lamps that let a traveller pass
_YIELDING = "gsom=wZ"  # the states of a link without the right of way
_CLOSE_METRES = 8.0  # a wider gap to the vehicle ahead is not a queue's
_AT_LINE_METRES = 3.0  # from the stop line; one who must change lanes stops further back
_NEAR_LINE_METRES = 12.0  # from the stop line, within which the first of a lane may be waiting for the junction
_MARGIN_METRES = 2.0  # in a bend, a vehicle's body is not where the line from its front says
_FLOWING_SECONDS = 30.0  # one who has stood for less is a part of traffic that still moves


class Wait(NamedTuple):
    """What one traveller waits for."""

    cause: str  # `QUEUED`, or the cause of the jam if this traveller is its head
    blocker: str = ""  # the traveller who is in the way, if one is
    link: Connection | None = None  # that it waits to pass; a walker's starts on the crossing


def may_pass(api: Any, link: Connection) -> bool:
    """Say whether the signal of a link now lets travellers pass."""
    return api.trafficlight.getRedYellowGreenState(link.signal)[link.position] in MAY_GO


class Waits:
    """What the travellers of a snapshot wait for. Each is worked out when it is first asked for.

    A red lamp gives `OTHER` here, since only the record of the lamps can tell whether it is the cause.
    """

    def __init__(self, now: Snapshot) -> None:
        self._now, self._api, self._places, self._roads = now, now.api, now.places, now.places.roads
        self._found: dict[str, Wait] = {}

    def of(self, name: str) -> Wait:
        """Find what a traveller waits for."""
        if name not in self._found:
            self._found[name] = self._of_walker(name) if name in self._now.walkers else self._of_vehicle(name)
        return self._found[name]

    def _of_vehicle(self, name: str) -> Wait:
        """Find what a vehicle waits for. One that moves stands in for the queue that it is leaving."""
        now = self._now
        if name.startswith(OBSTACLE):
            return Wait(INCIDENT)
        if name in now.parked:
            return Wait(OTHER)
        is_waiting = now.seconds[name] > 0
        if not is_waiting and now.is_at_stop(name):
            return Wait(STOP)
        ahead = now.ahead.get(name, "")
        if ahead and (not is_waiting or self._is_close_behind(name, ahead)):
            return Wait(QUEUED, ahead)
        plan = now.plan(name)
        if not is_waiting:
            return Wait(OTHER, link=self._deciding_link(plan))

        leader, gap = now.leader(name)
        to_line = now.to_line(name)
        if plan.change and (not plan.way or (to_line > _AT_LINE_METRES and gap > _CLOSE_METRES)):
            return Wait(LANE_CHANGE, now.longest_standing(now.beside(name, plan.change, blocking=True)))
        if now.is_inside(name) or (not ahead and plan.way and to_line < _NEAR_LINE_METRES):
            wait = self._at_junction(name, plan, leader, gap)
            if wait.cause != OTHER or wait.blocker or self._is_red(wait.link):
                return wait
        elif gap < _CLOSE_METRES:
            return Wait(QUEUED, leader)
        return Wait(OTHER, self._being_let_in(name) or ahead, None if ahead else self._deciding_link(plan))

    def _is_close_behind(self, name: str, ahead: str) -> bool:
        """Say whether a vehicle is in a queue with the one `ahead` of it on its lane."""
        metres = self._now.positions[ahead] - self._now.positions[name]
        return metres < _CLOSE_METRES or metres - self._api.vehicle.getLength(ahead) < _CLOSE_METRES

    def _being_let_in(self, name: str) -> str:
        """Name a neighbour who stands because it needs this vehicle's lane, and for whom this one may hold back."""
        now = self._now
        neighbours = [(other, side) for side in (1, -1) for other in now.beside(name, side, blocking=False)]
        return now.longest_standing(other for other, side in neighbours if now.plan(other).change * side < 0)

    def _at_junction(self, name: str, plan: Plan, leader: str, gap: float) -> Wait:
        """Find what a vehicle waits for at a stop line or inside a junction, with `gap` metres to its `leader`."""
        now, link = self._now, self._deciding_link(plan)
        is_red = self._is_red(link)
        if gap < _CLOSE_METRES and now.lanes[leader] in plan.lanes and not is_red:
            has_same_entry = self._places.of_lane(now.lanes[leader]) == self._places.of_lane(now.lanes[name])
            if has_same_entry or (now.is_inside(name) and not any(map(self._must_yield, plan.way))):
                return Wait(QUEUED, leader, link)
        if last := now.filling_exit(plan):
            return Wait(FULL_EXIT, last, link)

        in_the_way = now.across_way(name, plan)
        if gap < _CLOSE_METRES and now.seconds[leader]:
            in_the_way.append(leader)
        blocker = now.longest_standing(in_the_way)
        if is_red:
            return Wait(OTHER, blocker, link)
        if any(map(self._must_yield, plan.way)):
            return Wait(NO_GAP if self._has_traffic(name, plan) else OTHER, blocker or self._standing_foe(plan), link)
        return Wait(OTHER, blocker or self._likely_blocker(name, plan), link)

    def _deciding_link(self, plan: Plan) -> Connection | None:
        """Pick the first link ahead that is red, or else that has a signal, or else the first of all."""
        signalled = [link for link in plan.way if link.signal]
        return next(iter([*filter(self._is_red, signalled), *signalled, *plan.way]), None)

    def _is_red(self, link: Connection | None) -> bool:
        return link is not None and bool(link.signal) and not may_pass(self._api, link)

    def _must_yield(self, link: Connection) -> bool:
        """Say whether a link now lacks the right of way."""
        states = {(to, via): state for to, _, _, _, via, state, *_ in self._api.lane.getLinks(link.source)}
        return states.get((link.target, link.via), "M") in _YIELDING

    def _has_traffic(self, name: str, plan: Plan) -> bool:
        """Say whether anyone from another road is still getting to, or through, a junction on a vehicle's way."""
        now, own_road = self._now, self._places.of_lane(self._now.lanes[name]).road
        for junction in {self._places.of_lane(link.source).junction for link in plan.way}:
            for lane in self._places.lanes_at[junction]:
                if self._roads.lanes[lane].function == "crossing":
                    if self._api.edge.getLastStepPersonIDs(self._roads.lanes[lane].edge):
                        return True
                elif now.on(lane) and self._places.of_lane(lane).road != own_road:
                    first = now.on(lane)[-1]
                    if now.seconds[first] < _FLOWING_SECONDS and not now.is_at_stop(first):
                        return True
        return False

    def _standing_foe(self, plan: Plan) -> str:
        """Name a vehicle that has the right of way and stands at its line, unless some with that right are moving."""
        now = self._now
        entries = [link for link in plan.way if self._roads.lanes[link.source].function == "normal"]
        lanes = [lane for link in entries for lane in self._api.lane.getFoes(link.source, link.target)]
        firsts = [now.on(lane)[-1] for lane in lanes if now.on(lane)]
        if not all(now.seconds[first] for first in firsts):
            return ""
        at_line = [first for first in firsts if now.to_line(first) < _NEAR_LINE_METRES]
        return now.longest_standing(foe for foe in at_line if not self._is_red(self._deciding_link(now.plan(foe))))

    def _likely_blocker(self, name: str, plan: Plan) -> str:
        """Name the blocker of a vehicle that has the right of way, and whose way looks clear.

        It is on a lane that crosses that way or merges with it, or else it stopped first and stands close to the way.
        """
        now = self._now
        lanes = [link.via for link in plan.way if link.via]
        if now.is_inside(name):
            lanes.append(now.lanes[name])
        foes = [foe for lane in lanes for foe in self._api.lane.getInternalFoes(lane)]
        crossing = [other for foe in foes for other in now.on(foe) if other != name]
        close = [
            other for other in now.across_way(name, plan, _MARGIN_METRES) if now.seconds[other] > now.seconds[name]
        ]
        return now.longest_standing(crossing) or now.longest_standing(close)

    def _of_walker(self, name: str) -> Wait:
        """Find what a walker waits for: a crossing, or someone who has waited longer at the same junction."""
        now, places = self._now, self._places
        lane, onward = now.lanes[name], self._api.person.getNextEdge(now.walkers[name])
        if onward not in self._roads.crossed:
            junction = places.of_lane(lane).junction
            crowd = (other for other in now.walkers if places.of_lane(now.lanes[other]).junction == junction)
            first = now.longest_standing(crowd)
            return Wait(OTHER, "" if first == name else first)
        crossing = self._roads.edges[onward][0]
        link = places.link_over(crossing, lane)
        if self._is_red(link):
            return Wait(OTHER, link=link)
        blocker = now.longest_standing(now.over(places.points(crossing), self._api.lane.getWidth(crossing)))
        return Wait(OTHER if link.signal else NO_GAP, blocker, link)
