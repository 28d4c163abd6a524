"""Derive each signal's links, approaches, sensing zones, exits and neighbours from the roads."""

import heapq
import math
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

from tsc.errors import InputError, unknown
from tsc.scenario.downstream import next_stops
from tsc.scenario.forks import Forks
from tsc.scenario.roads import Connection, Roads, StopLine
from tsc.scenario.signals.links import Links
from tsc.scenario.signals.plan import Plan, make_plan
from tsc.scenario.signals.programs import Program
from tsc.scenario.streets import LinkName, name_links

EXIT_METRES = 100.0
COUPLED_METRES = 60.0  # two stop lines this close cannot store a queue between them
NEIGHBOUR_METRES = 1500.0
_ROUNDING_METRES = 0.1
NOT_CHOSEN = "it is not in --signals"


@dataclass(frozen=True)
class Approach:
    """A lane that ends at the signal's stop line, or a pedestrian crossing."""

    lane: str
    crossing: bool
    speed: float
    zone: frozenset[str]  # the lanes within sensor range upstream, those inside junctions included
    reach: float  # metres of road in the zone, along its longest branch
    coupled: bool = False  # whether it starts just after another controlled stop line
    inner: bool = False  # whether it lies within the junction, before a second stop line
    stop_line: StopLine = field(default_factory=StopLine)
    setback: float = 0.0  # metres from the lane's end back to where its sensors start, as in `Lane.setback`
    fork: float = math.inf  # metres back to where its queue would hold up other traffic


@dataclass(frozen=True)
class Link:
    """One controlled way through the junction, from an approach to an exit lane or over a crossing."""

    position: int  # in the signal's state; several links may share one
    approach: int
    direction: str
    inside: tuple[str, ...]  # its lanes within the junction, less any that ends at a second stop line
    exit: tuple[tuple[str, float], ...]  # the lanes that follow, each with the metres before it
    foes: frozenset[int]  # the links that cross or merge with it
    kerbs: tuple[tuple[str, str], ...]  # for a crossing: each walking area that it serves, with the crossing's edge
    roads: tuple[str, str]  # the edges before and after it; for a crossing, its edge twice
    next_stop: str  # the edge at whose end the straightest way on meets a controlled signal, or ""
    next_stops: tuple[tuple[str, float], ...] = ()  # the same for all ways on, each with its likely share


@dataclass(frozen=True)
class Intersection:
    """One controlled signal, which may span several junctions."""

    id: str
    plan: Plan
    approaches: tuple[Approach, ...]
    links: tuple[Link, ...]
    neighbours: tuple[str, ...]  # nearest first
    distances: dict[str, float]  # the metres of road to each of them
    position: tuple[float, float]
    catchment: dict[str, float]  # on each lane from which a vehicle could count for it, from what position on
    link_names: tuple[LinkName, ...]
    lefthand: bool
    has_true_north: bool  # whether the compass directions in those names are real, and not just the map's


def _crossing_lane(roads: Roads, connection: Connection) -> str | None:
    """Find the pedestrian crossing that a connection enters or leaves, or None if it is for vehicles."""
    lanes = (connection.target, connection.source)
    return next((lane for lane in lanes if roads.lanes[lane].function == "crossing"), None)


def _lanes_inside(roads: Roads, connection: Connection) -> tuple[str, ...]:
    """List the lanes that a connection takes within its junction: for walkers, the crossing."""
    crossing = _crossing_lane(roads, connection)
    return (crossing,) if crossing else roads.inside(connection)


def _foes(roads: Roads, connections: list[Connection]) -> list[frozenset[int]]:
    """Find for each connection the numbers of those that cross or merge with it."""
    inside = [_lanes_inside(roads, connection) for connection in connections]
    crossed = [{foe for lane in lanes for foe in roads.foes.get(lane, ())} for lanes in inside]
    return [
        frozenset(number for number, path in enumerate(inside) if foe_lanes.intersection(path)) for foe_lanes in crossed
    ]


def _link_geometry(roads: Roads, connections: list[Connection]) -> Links:
    """Find which of a signal's links are crossings, which conflict, and which turn across oncoming traffic."""
    places = [connection.position for connection in connections]
    driven = {connection.position for connection in connections if not _crossing_lane(roads, connection)}
    crossed = _foes(roads, connections)
    foes = {(places[number], places[foe]) for number, foe_numbers in enumerate(crossed) for foe in foe_numbers}
    metres: dict[int, float] = {}
    oncoming = set()
    across = ("r", "R", "T") if roads.lefthand else ("l", "L", "t")
    for connection, foe_numbers in zip(connections, crossed, strict=True):
        position = connection.position
        road = roads.lanes[connection.source].edge
        if crossing := _crossing_lane(roads, connection):
            metres[position] = max(metres.get(position, 0), roads.lanes[crossing].length)
        elif connection.direction in across:
            for foe in (connections[number] for number in foe_numbers):
                if not _crossing_lane(roads, foe) and roads.lanes[foe.source].edge != road:
                    oncoming.add((position, foe.position))
    return Links(set(places), set(places) - driven, foes, metres, oncoming)


def choose_signals(
    roads: Roads,
    programs: Mapping[tuple[str, str], Program],
    active: Mapping[str, str],
    wanted: Collection[str],
    greens: Mapping[str, Sequence[str]],
) -> tuple[dict[str, Plan], dict[str, str]]:
    """Make the plans of the signals to control, and say for each other signal why it keeps its program.

    `active` has the id of each signal's running program, and `wanted` the signals of --signals, if any.
    `greens` are those that a stored run was trained on, or none for a signal that it left alone. They hold wherever
    they can have come from the program.
    """
    by_signal = _connections_by_signal(roads)
    plans, skipped = {}, {}
    made: dict[str, Plan] = {}  # a grid's signals are mostly alike, and may share the work
    everything = sorted({*active, *by_signal, *roads.rail_devices})
    for signal in everything:
        program = programs.get((signal, active.get(signal, "")))
        if signal in roads.rail_devices:
            skipped[signal] = f"it is a {roads.rail_devices[signal]}"
        elif program is None or not program.phases:
            skipped[signal] = "it is switched off or has no phases"
        elif signal not in by_signal:
            skipped[signal] = "it controls no connection"
        else:
            links = _link_geometry(roads, by_signal[signal])
            key = repr((program, links))
            if key not in made:
                made[key] = make_plan(program, links)
            plan = made[key]
            if (stored := greens.get(signal)) and tuple(stored) != plan.greens:
                plan = make_plan(program, links, stored)
            if len(plan.legal) < 2:
                skipped[signal] = f"its program has {'only one green' if plan.legal else 'no green'} to choose"
            elif wanted and signal not in wanted:
                skipped[signal] = NOT_CHOSEN
            elif signal in greens and not greens[signal] and not wanted:
                skipped[signal] = "the run was trained without it"
            else:
                plans[signal] = plan
    for signal in wanted:
        if signal in skipped:
            raise InputError(f"Signal '{signal}' cannot be controlled: {skipped[signal]}. Remove it from --signals.")
        if signal not in plans:
            raise unknown("signal in --signals:", signal, everything)
    return plans, skipped


def _connections_by_signal(roads: Roads) -> dict[str, list[Connection]]:
    """Group the connections that signals control by signal, in the order of their positions."""
    groups = defaultdict(list)
    for connection in sorted(roads.connections(), key=lambda connection: connection.position):
        if connection.signal and connection.position >= 0:
            groups[connection.signal].append(connection)
    return groups


class Surveyor:
    """A walk of the lane graph around the controlled signals, which describes each as an `Intersection`."""

    def __init__(self, roads: Roads, plans: Mapping[str, Plan], sensor_range: float) -> None:
        self.roads, self.plans, self.range = roads, plans, sensor_range
        self.connections = _connections_by_signal(roads)
        self._forks = Forks(roads)
        self._next_stops = cache(lambda road: next_stops(roads, road, self._is_controlled, NEIGHBOUR_METRES))
        self.exits = {connection.target for signal in plans for connection in self.connections[signal]}
        self.upstream: dict[str, list[str]] = defaultdict(list)  # never across a controlled stop line
        self._set_back_before: dict[str, list[str]] = defaultdict(list)  # across one that lies before its lane's end
        self.kerbs: dict[str, list[str]] = defaultdict(list)  # the walking areas at each crossing's ends
        for connection in roads.connections():
            if crossing := _crossing_lane(roads, connection):
                kerb = connection.source if crossing == connection.target else connection.target
                self.kerbs[crossing].append(roads.lanes[kerb].edge)
            elif not self._is_controlled(connection) and roads.lanes[connection.source].function != "walkingarea":
                self.upstream[connection.via or connection.target].append(connection.source)
            elif roads.lanes[connection.source].stop_line.offset:
                self._set_back_before[connection.via or connection.target].append(connection.source)

    def _is_controlled(self, connection: Connection) -> bool:
        return connection.signal in self.plans and connection.position >= 0

    def intersections(self) -> tuple[Intersection, ...]:
        """Describe every controlled signal. Two are neighbours if a road leads from either to the other."""
        distances: dict[str, dict[str, float]] = defaultdict(dict)
        for signal in self.plans:
            for neighbour, metres in self._signals_downstream(signal).items():
                nearest = min(metres, distances[signal].get(neighbour, metres))
                distances[signal][neighbour] = distances[neighbour][signal] = nearest
        return tuple(self._intersection(signal, distances[signal]) for signal in self.plans)

    def _intersection(self, signal: str, distances: dict[str, float]) -> Intersection:
        """Describe one signal, given the metres to each of its neighbours."""
        roads = self.roads
        connections = self.connections[signal]
        crossings = [_crossing_lane(roads, connection) for connection in connections]
        sources = [crossing or c.source for crossing, c in zip(crossings, connections, strict=True)]
        lanes = list(dict.fromkeys(sources))
        foes = _foes(roads, connections)
        links = []
        for number, connection in enumerate(connections):
            inside = _lanes_inside(roads, connection)
            ends = (sources[number], crossings[number] or connection.target)
            before, after = (roads.lanes[lane].edge for lane in ends)
            links.append(
                Link(
                    position=connection.position,
                    approach=lanes.index(sources[number]),
                    direction=connection.direction,
                    inside=inside if crossings[number] else tuple(lane for lane in inside if lane not in lanes),
                    exit=() if crossings[number] else self._exit(connection.target),
                    foes=foes[number],
                    kerbs=self._kerbs(connection, crossings[number], sources.count(sources[number])),
                    roads=(before, after),
                    next_stop="" if crossings[number] else self._next_stop(after),
                    next_stops=() if crossings[number] else self._next_stops(after),
                )
            )
        stops = [roads.lanes[lane].points()[-1] for lane in lanes]
        return Intersection(
            id=signal,
            plan=self.plans[signal],
            approaches=tuple(self._approach(lane) for lane in lanes),
            links=tuple(links),
            neighbours=tuple(sorted(distances, key=lambda neighbour: (distances[neighbour], neighbour))),
            distances=distances,
            position=(sum(x for x, _ in stops) / len(stops), sum(y for _, y in stops) / len(stops)),
            catchment=self._catchment(lanes),
            link_names=tuple(name_links(roads, connections, crossings)),
            lefthand=roads.lefthand,
            has_true_north=roads.north is not None,
        )

    def _catchment(self, approach_lanes: Sequence[str]) -> dict[str, float]:
        """Find all places from which a vehicle could meet one of these lanes' stop lines first, within sensor range.

        SUMO measures along lanes of its choice, so this errs on the wide side. A vehicle may change lanes anywhere,
        and may be overtaking on the oncoming road. Junctions have no length. A vehicle may have passed another signal's
        stop line if that is set back.

        Returns:
            By lane, the position from which that holds. It is 0 or less for a whole lane.
        """
        lanes, edges = self.roads.lanes, self.roads.edges
        found: dict[str, float] = {}
        frontier = sorted((-lanes[lane].stop_line.offset - _ROUNDING_METRES, lane) for lane in approach_lanes)
        while frontier:
            metres, lane = heapq.heappop(frontier)  # from the lane's end to the stop line
            if lane in found or metres > self.range:
                continue
            found[lane] = lanes[lane].length + metres - self.range
            beside = edges[lanes[lane].edge]
            length = min(lanes[other].length for other in beside) if lanes[lane].function == "normal" else 0.0
            for before in (*self.upstream.get(lane, ()), *self._set_back_before.get(lane, ())):
                heapq.heappush(frontier, (metres + length, before))
            for other in beside:
                heapq.heappush(frontier, (metres, other))
        for lane in list(found):
            if oncoming := lanes.get(self.roads.opposite.get(lanes[lane].edge, "")):
                found |= dict.fromkeys(edges[oncoming.edge], 0.0)
        return found

    def _kerbs(self, connection: Connection, crossing: str | None, directions: int) -> tuple[tuple[str, str], ...]:
        """List the walking areas that a crossing's link serves, each with the crossing's edge."""
        if crossing is None:
            return ()
        start = self.roads.lanes[connection.source if crossing == connection.target else connection.target].edge
        # A crossing has one link for both directions, unless the network gives each direction a link.
        return tuple(
            (area, self.roads.lanes[crossing].edge) for area in ([start] if directions > 1 else self.kerbs[crossing])
        )

    def _approach(self, start: str) -> Approach:
        """Describe the approach that ends with the lane `start`, by walking upstream as far as sensors see."""
        lanes = self.roads.lanes
        if lanes[start].function == "crossing":
            return Approach(start, crossing=True, speed=lanes[start].speed, zone=frozenset(), reach=0.0)
        zone: set[str] = set()
        last = lanes[start]
        reach = 0.0
        frontier = [(-last.setback, start)]
        while frontier:
            metres, lane = heapq.heappop(frontier)
            if lane in zone or metres >= self.range:
                continue
            zone.add(lane)
            reach = max(reach, metres + lanes[lane].length)
            for before in self.upstream.get(lane, ()):
                heapq.heappush(frontier, (metres + lanes[lane].length, before))
            if lane != start and lanes[lane].function == "normal":  # a vehicle may yet change lanes
                for beside in self.roads.edges[lanes[lane].edge]:
                    heapq.heappush(frontier, (metres, beside))
        coupled = reach < min(COUPLED_METRES, self.range) and not zone.isdisjoint(self.exits)
        return Approach(
            lane=start,
            crossing=False,
            speed=last.speed,
            zone=frozenset(zone),
            reach=min(reach, self.range),
            coupled=coupled,
            inner=last.function == "internal",
            stop_line=last.stop_line,
            setback=last.setback,
            fork=self._forks.metres_before(last.edge),
        )

    def _exit(self, lane: str) -> tuple[tuple[str, float], ...]:
        """List the lanes of the straightest way on, each with the metres before it, up to a controlled stop line."""
        chain: dict[str, float] = {}
        metres = 0.0
        while metres < EXIT_METRES and lane not in chain:
            chain[lane] = metres
            metres += self.roads.lanes[lane].length
            onward = [c for c in self.roads.outgoing.get(lane, ()) if c.direction not in "tT"]
            if not onward or any(map(self._is_controlled, onward)):
                break
            straightest = min(onward, key=lambda connection: connection.direction != "s")
            lane = straightest.via or straightest.target
        return tuple(chain.items())

    def _next_stop(self, edge: str) -> str:
        """Find the edge at whose end the straightest way on meets a controlled signal, or "" if none is near."""
        roads = self.roads
        metres = 0.0
        while metres < NEIGHBOUR_METRES:
            leaving = (c for lane in roads.edges[edge] for c in roads.outgoing.get(lane, ()))
            onward = [c for c in leaving if c.direction not in "tT" and roads.lanes[c.target].function == "normal"]
            if any(map(self._is_controlled, onward)):
                return edge
            if not onward:
                break
            metres += max(roads.lanes[roads.edges[edge][0]].length, 1.0)
            edge = roads.lanes[min(onward, key=lambda connection: connection.direction != "s").target].edge
        return ""

    def _signals_downstream(self, signal: str) -> dict[str, float]:
        """Find the controlled signals that traffic from this one meets next, with the metres to each."""
        lanes = self.roads.lanes
        frontier = sorted((0.0, lanes[connection.target].edge) for connection in self.connections[signal])
        seen: set[str] = set()
        found: dict[str, float] = {}
        while frontier:
            metres, edge = heapq.heappop(frontier)
            if edge in seen or edge not in self.roads.ends:
                continue
            seen.add(edge)
            metres += lanes[self.roads.edges[edge][0]].length
            for connection in (c for lane in self.roads.edges[edge] for c in self.roads.outgoing.get(lane, ())):
                if self._is_controlled(connection):
                    found.setdefault(connection.signal, metres)
                elif metres < NEIGHBOUR_METRES:
                    heapq.heappush(frontier, (metres, lanes[connection.target].edge))
        found.pop(signal, None)
        return found
