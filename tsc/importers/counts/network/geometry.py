"""Find the roads of a real network that a movement such as NBL runs over."""

import heapq
import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from tsc.importers.counts.compass import HEADINGS, TURNS, turn_angle
from tsc.scenario.roads import Roads

SIGHT_METRES = 20.0  # over which the heading of a road is measured
INNER_METRES = 60.0  # a longer way between two junctions of one signal is a road, and not the inside of a junction
SLIP_METRES = 100.0  # how far from the junction a slip road may branch off and join, and half of its length
SAME_ARM = 20.0  # degrees between two roads that run side by side
FORK = 75.0  # degrees between two branches of one road, such as the lanes on either side of an island
MOST_SKEW = 60.0  # degrees between a road and the direction that it is counted as
U_TURN = 160.0
_ANGLES = {"T": (-60, 60), "L": (-180, -20), "R": (20, 180), "L2": (-180, -90), "R2": (90, 180)}

Route = tuple[str, ...]  # edges
T = TypeVar("T")


class Graph:
    """The roads as a car can drive them."""

    def __init__(self, roads: Roads) -> None:
        self.roads = roads
        self.onward: dict[str, dict[str, str]] = defaultdict(dict)  # to the next edges, with SUMO's direction
        self.backward: dict[str, dict[str, str]] = defaultdict(dict)
        self.signals: dict[str, set[tuple[str, str]]] = defaultdict(set)  # the pairs of edges that each controls
        for connection in roads.car_connections():
            source, target = roads.lanes[connection.source].edge, roads.lanes[connection.target].edge
            self.onward[source][target] = self.backward[target][source] = connection.direction
            if connection.signal and connection.signal not in roads.rail_devices:
                self.signals[connection.signal].add((source, target))

    def length(self, *edges: str) -> float:
        """Add up the metres of these edges."""
        return sum(self.roads.lanes[self.roads.edges[edge][0]].length for edge in edges)

    def width(self, edge: str) -> int:
        """Count the lanes of an edge that cars may use."""
        return sum(self.roads.lanes[lane].cars for lane in self.roads.edges[edge])

    def follow(self, edge: str, metres: float, back: bool, barred: Collection[tuple[str, str]] = ()) -> Route:
        """List the edge and those that continue its road, ahead or `back`, until they are this many `metres` long.

        The list ends early where the road does, and before a `barred` pair of edges.
        """
        found = [edge]
        while self.length(*found) < metres:
            joined = (self.backward if back else self.onward)[found[-1]]
            ways = {way: turn for way, turn in joined.items() if turn not in "tT"}
            way = next((way for way, turn in ways.items() if turn == "s" or len(ways) == 1), None)
            pair = (way, found[-1]) if back else (found[-1], way)
            if way is None or way in found or pair in barred:
                break
            found.append(way)
        return tuple(found)

    def heading(self, edge: str, arriving: bool) -> float:
        """Measure where traffic heads at an edge's end if `arriving`, else at its start, in degrees from north."""
        from sumolib.geomhelper import positionAtShapeOffset

        lanes = (self.roads.lanes[self.roads.edges[way][0]] for way in self.follow(edge, SIGHT_METRES, arriving))
        points = [point for lane in lanes for point in lane.points()[:: -1 if arriving else 1]]
        far = positionAtShapeOffset(points, SIGHT_METRES)
        (x0, y0), (x1, y1) = (far, points[0]) if arriving else (points[0], far)
        return math.degrees(math.atan2(x1 - x0, y1 - y0)) % 360

    def ways(self, edge: str, metres: float, passes: Callable[[Route], bool]) -> Iterator[Route]:
        """Yield the shortest way from `edge` to each edge within `metres`. A way goes on only while it `passes`."""
        frontier: list[tuple[float, Route]] = [(0.0, (edge,))]
        seen = {edge}
        while frontier:
            between, way = heapq.heappop(frontier)
            for following, turn in sorted(self.onward[way[-1]].items()):
                turns_back = turn in "tT"
                if following in seen or (turns_back and len(way) > 1):
                    continue
                seen.add(following)
                longer = (*way, following)
                yield longer
                length = between + self.length(following)
                if not turns_back and length <= metres and passes(longer):
                    heapq.heappush(frontier, (length, longer))


@dataclass
class Arm:
    """The edges on which traffic arrives from one side, or leaves to it. The main one comes first."""

    heading: float
    edges: list[str] = field(default_factory=list)


class Crossroads:
    """The arms of one signal, which may span several junctions, and the ways between them."""

    def __init__(self, graph: Graph, controlled: Collection[tuple[str, str]]) -> None:
        """Take the pairs of edges that the signal controls."""
        self.graph = graph
        self.controlled = controlled
        ends = graph.roads.ends
        self.junctions = {ends[edge][1] for edge, _ in controlled}
        stops = sorted({edge for edge, _ in controlled})
        self.inner = {  # the edges between the signal's junctions
            edge
            for stop in stops
            for way in graph.ways(stop, INNER_METRES, lambda way: True)
            if ends[way[-2]][1] in self.junctions - {ends[stop][1]}
            for edge in way[1:-1]
        }
        inside = self.junctions | {end for edge in self.inner for end in ends[edge]}
        entries = [edge for edge in sorted(graph.onward) if ends[edge][1] in inside and edge not in self.inner]
        self.ways = {  # across the signal, by their first and last edge
            (entry, way[-1]): way
            for entry in entries
            for way in graph.ways(entry, math.inf, lambda way: way[-1] in self.inner)
            if way[-1] not in self.inner
        }
        self.approaches = self._group_into_arms({entry for entry, _ in self.ways}, arriving=True)
        self.exits = self._group_into_arms({last for _, last in self.ways}, arriving=False)

    def _group_into_arms(self, edges: Collection[str], arriving: bool) -> list[Arm]:
        """Group the edges that arrive, or those that leave, by the side that they are on."""
        graph = self.graph
        arms: list[Arm] = []
        ways = graph.onward if arriving else graph.backward
        forks = {edge: self._junctions_near(edge, arriving) for edge in edges}
        for edge in sorted(edges, key=lambda edge: (-graph.width(edge), -len(ways[edge]), edge)):
            heading = graph.heading(edge, arriving)
            for arm in arms:
                tolerance = FORK if forks[arm.edges[0]] & forks[edge] else SAME_ARM
                if abs(turn_angle(arm.heading, heading)) < tolerance:
                    arm.edges.append(edge)
                    break
            else:
                arms.append(Arm(heading, [edge]))
        return arms

    def _junctions_near(self, edge: str, arriving: bool) -> set[str]:
        """Find the junctions on an edge's road that are within SLIP_METRES, and not the signal's."""
        road = self.graph.follow(edge, SLIP_METRES, arriving, self.controlled)
        near = road if self.graph.length(*road) <= SLIP_METRES else road[:-1]
        return {end for way in near for end in self.graph.roads.ends[way]} - self.junctions

    def _way_between(self, approach: Arm, leaving: Arm) -> Route | None:
        """Find the way from one arm to another: through the signal, or else over a slip road beside it."""
        graph = self.graph
        pairs = itertools.product(approach.edges, leaving.edges)
        if through := [self.ways[pair] for pair in pairs if pair in self.ways]:
            return through[0]
        if not 45 < abs(turn_angle(approach.heading, leaving.heading)) < 135:
            return None
        before = graph.follow(approach.edges[0], SLIP_METRES, back=True, barred=self.controlled)
        after = graph.follow(leaving.edges[0], SLIP_METRES, back=False, barred=self.controlled)

        def is_slip_road(way: Route) -> bool:
            """Say whether a way is one-way and has no side roads so far, unlike a drive round the block."""
            start, end = graph.roads.ends[way[-1]]
            unbranched = len(way) == 2 or len(graph.onward[way[-2]]) == len(graph.backward[way[-1]]) == 1
            return unbranched and way[-1] not in before and (end, start) not in graph.roads.ends.values()

        slips = (way for edge in before[1:] for way in graph.ways(edge, 2 * SLIP_METRES, is_slip_road))
        return next((way for way in slips if way[-1] in after[1:] and len(way) > 2), None)

    def directions(self, busy: Collection[str]) -> dict[str, Arm]:
        """Find the approach of each direction. The `busy` ones have vehicles, and get the first choice."""

        def skew(direction: str, arm: Arm) -> float | None:
            angle = turn_angle(HEADINGS[direction], arm.heading)
            return angle if abs(angle) <= MOST_SKEW else None

        names = [name for name, heading in HEADINGS.items() if heading % 90 == 0 or name in busy]
        return _assign(names, busy, self.approaches, skew)

    def turns(self, approach: Arm, busy: Collection[str]) -> dict[str, tuple[Route, float]]:
        """Find the way and the angle of each turn from an approach. The `busy` ones get the first choice.

        Left and right are the driver's, on whichever side traffic keeps.
        """

        def skew(turn: str, choice: tuple[Route, float]) -> float | None:
            way, angle = choice
            if abs(angle) >= U_TURN or self.graph.onward[way[0]][way[1]] in "tT":
                return 180 - abs(angle) if turn == "U" else None
            if turn == "U":
                return None
            least, most = _ANGLES[turn]
            return angle - TURNS[turn] if least <= angle <= most else None

        choices = [
            (way, turn_angle(approach.heading, arm.heading))
            for arm in self.exits
            if (way := self._way_between(approach, arm))
        ]
        return _assign([turn for turn in TURNS if len(turn) == 1 or turn in busy], busy, choices, skew)


def _assign(
    names: Sequence[str], busy: Collection[str], choices: Sequence[T], skew: Callable[[str, T], float | None]
) -> dict[str, T]:
    """Give different choices to as many `busy` names as can be, then to others, with the least squared skew.

    `skew` gives the degrees by which a choice misses a name, or None if it cannot have that name.
    """
    from scipy.optimize import linear_sum_assignment

    def worth(name: str, choice: T) -> float:
        """Score a pairing so that a busy name outweighs all others, and any name outweighs the skews."""
        angle = skew(name, choice)
        if angle is None:
            return 0
        return (1e8 if name in busy else 1e5) - angle**2

    if not choices:
        return {}
    table = [[worth(name, choice) for choice in choices] for name in names]
    rows, columns = linear_sum_assignment(table, maximize=True)
    return {names[row]: choices[column] for row, column in zip(rows, columns, strict=True) if table[row][column]}
