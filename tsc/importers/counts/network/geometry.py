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
        return sum(self.roads.lanes[self.roads.edges[edge][0]].length for edge in edges)

    def width(self, edge: str) -> int:
        return sum(self.roads.lanes[lane].cars for lane in self.roads.edges[edge])

    def follow(self, edge: str, metres: float, back: bool, barred: Collection[tuple[str, str]] = ()) -> Route:
        """The edge and those that continue its road, ahead or `back`, until they are this long."""
        found = [edge]
        while self.length(*found) < metres:
            joined = (self.backward if back else self.onward)[found[-1]]
            ways = {way: turn for way, turn in joined.items() if turn not in "tT"}
            way = next((way for way, turn in ways.items() if turn == "s" or len(ways) == 1), None)
            if way is None or way in found or ((way, found[-1]) if back else (found[-1], way)) in barred:
                break
            found.append(way)
        return tuple(found)

    def heading(self, edge: str, arriving: bool) -> float:
        """Degrees clockwise from north, of the traffic at the edge's end or start."""
        from sumolib.geomhelper import positionAtShapeOffset

        lanes = (self.roads.lanes[self.roads.edges[way][0]] for way in self.follow(edge, SIGHT_METRES, arriving))
        points = [point for lane in lanes for point in lane.points()[:: -1 if arriving else 1]]
        far = positionAtShapeOffset(points, SIGHT_METRES)
        (x0, y0), (x1, y1) = (far, points[0]) if arriving else (points[0], far)
        return math.degrees(math.atan2(x1 - x0, y1 - y0)) % 360

    def ways(self, edge: str, metres: float, passes: Callable[[Route], bool]) -> Iterator[Route]:
        """The shortest way from `edge` to each other that is within `metres`. A way goes on while it `passes`."""
        frontier: list[tuple[float, Route]] = [(0.0, (edge,))]
        seen = {edge}
        while frontier:
            between, way = heapq.heappop(frontier)
            for following, turn in sorted(self.onward[way[-1]].items()):
                if following not in seen and (turn not in "tT" or len(way) == 1):
                    seen.add(following)
                    yield (longer := (*way, following))
                    if turn not in "tT" and (length := between + self.length(following)) <= metres and passes(longer):
                        heapq.heappush(frontier, (length, longer))


@dataclass
class Arm:
    """The edges on which traffic arrives from one side, or leaves to it. The main one comes first."""

    heading: float
    edges: list[str] = field(default_factory=list)


class Crossroads:
    """The arms of one signal, which may span several junctions, and the ways between them."""

    def __init__(self, graph: Graph, controlled: Collection[tuple[str, str]]) -> None:
        self.graph, self.controlled, ends = graph, controlled, graph.roads.ends
        self.junctions = {ends[edge][1] for edge, _ in controlled}
        stops = sorted({edge for edge, _ in controlled})
        self.inner = {
            edge
            for stop in stops
            for way in graph.ways(stop, INNER_METRES, lambda way: True)
            if ends[way[-2]][1] in self.junctions - {ends[stop][1]}
            for edge in way[1:-1]
        }
        inside = self.junctions | {end for edge in self.inner for end in ends[edge]}
        entries = [edge for edge in sorted(graph.onward) if ends[edge][1] in inside and edge not in self.inner]
        self.ways = {
            (entry, way[-1]): way
            for entry in entries
            for way in graph.ways(entry, math.inf, lambda way: way[-1] in self.inner)
            if way[-1] not in self.inner
        }
        self.approaches = self._arms({entry for entry, _ in self.ways}, arriving=True)
        self.exits = self._arms({last for _, last in self.ways}, arriving=False)

    def _arms(self, edges: Collection[str], arriving: bool) -> list[Arm]:
        graph, arms = self.graph, list[Arm]()
        ways = graph.onward if arriving else graph.backward
        forks = {edge: self._junctions_near(edge, arriving) for edge in edges}
        for edge in sorted(edges, key=lambda edge: (-graph.width(edge), -len(ways[edge]), edge)):
            heading = graph.heading(edge, arriving)
            for arm in arms:
                if abs(turn_angle(arm.heading, heading)) < (FORK if forks[arm.edges[0]] & forks[edge] else SAME_ARM):
                    arm.edges.append(edge)
                    break
            else:
                arms.append(Arm(heading, [edge]))
        return arms

    def _junctions_near(self, edge: str, arriving: bool) -> set[str]:
        """On the edge's road, outside the signal."""
        road = self.graph.follow(edge, SLIP_METRES, arriving, self.controlled)
        near = road if self.graph.length(*road) <= SLIP_METRES else road[:-1]
        return {end for way in near for end in self.graph.roads.ends[way]} - self.junctions

    def _way(self, approach: Arm, leaving: Arm) -> Route | None:
        """Through the signal, or else over a slip road that passes it by."""
        graph, pairs = self.graph, itertools.product(approach.edges, leaving.edges)
        if through := [self.ways[pair] for pair in pairs if pair in self.ways]:
            return through[0]
        if not 45 < abs(turn_angle(approach.heading, leaving.heading)) < 135:
            return None
        before = graph.follow(approach.edges[0], SLIP_METRES, True, self.controlled)
        after = graph.follow(leaving.edges[0], SLIP_METRES, False, self.controlled)

        def aside(way: Route) -> bool:
            """A slip road is one-way and has no side roads, which tells it from a drive round the block."""
            start, end = graph.roads.ends[way[-1]]
            unbranched = len(way) == 2 or len(graph.onward[way[-2]]) == len(graph.backward[way[-1]]) == 1
            return unbranched and way[-1] not in before and (end, start) not in graph.roads.ends.values()

        slips = (way for edge in before[1:] for way in graph.ways(edge, 2 * SLIP_METRES, aside))
        return next((way for way in slips if way[-1] in after[1:] and len(way) > 2), None)

    def directions(self, busy: Collection[str]) -> dict[str, Arm]:
        """The approach of each direction. The `busy` ones have vehicles, and get the first choice."""

        def skew(direction: str, arm: Arm) -> float | None:
            angle = turn_angle(HEADINGS[direction], arm.heading)
            return angle if abs(angle) <= MOST_SKEW else None

        names = [name for name, heading in HEADINGS.items() if heading % 90 == 0 or name in busy]
        return _assign(names, busy, self.approaches, skew)

    def turns(self, approach: Arm, busy: Collection[str]) -> dict[str, tuple[Route, float]]:
        """The way and the angle of each turn. Left and right are the driver's, on whichever side traffic keeps."""

        def skew(turn: str, choice: tuple[Route, float]) -> float | None:
            way, angle = choice
            if abs(angle) >= U_TURN or self.graph.onward[way[0]][way[1]] in "tT":
                return 180 - abs(angle) if turn == "U" else None
            return angle - TURNS[turn] if turn != "U" and _ANGLES[turn][0] <= angle <= _ANGLES[turn][1] else None

        choices = [
            (way, turn_angle(approach.heading, arm.heading)) for arm in self.exits if (way := self._way(approach, arm))
        ]
        return _assign([turn for turn in TURNS if len(turn) == 1 or turn in busy], busy, choices, skew)


def _assign(
    names: Sequence[str], busy: Collection[str], choices: Sequence[T], skew: Callable[[str, T], float | None]
) -> dict[str, T]:
    """A choice of its own for as many busy names as can be, then for others, with the least squared skew."""
    from scipy.optimize import linear_sum_assignment

    skews = [[skew(name, choice) for choice in choices] for name in names]
    worth = [
        [0 if angle is None else (1e8 if name in busy else 1e5) - angle**2 for angle in row]
        for name, row in zip(names, skews, strict=True)
    ]
    pairs = zip(*linear_sum_assignment(worth, maximize=True), strict=True) if choices else ()
    return {names[row]: choices[column] for row, column in pairs if worth[row][column]}
