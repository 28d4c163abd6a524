"""A network as a graph of roads, with the stop lines between them and the ways from one road to another."""

import heapq
import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

from tsc.scenario.description import Scenario
from tsc.scenario.junctions import CROSSING, Turn, list_movements, turn_of
from tsc.scenario.roads import Roads, read_roads

_SECONDS_PER_METRE = 0.1  # within a junction


class RoadGraph:
    """The roads of a network for vehicles. A road is a normal edge.

    Attributes:
        roads: The network.
        movements: Those of all signals.
        movement_of: The number of the movement that makes each turn at a signal.
        length: The metres of each road.
        speed: The highest speed limit on each road, in m/s.
        onward: For each road, those that follow it, each with the metres through the junction between.
        straight: The turns that go straight on.
        inner: For each lane within a junction, its turn and the metres from the stop line to the lane's start.
    """

    def __init__(self, roads: Roads) -> None:
        self.roads = roads
        self.movements = list_movements(roads)
        self.movement_of = {each.roads: number for number, each in enumerate(self.movements) if each.turn != CROSSING}
        self.length = {road: roads.lanes[roads.edges[road][0]].length for road in roads.ends}
        self.speed = {road: max(0.1, *(roads.lanes[lane].speed for lane in roads.edges[road])) for road in roads.ends}
        self.onward: dict[str, dict[str, float]] = {road: {} for road in roads.ends}
        self.straight: set[Turn] = set()
        self.inner: dict[str, tuple[Turn, float]] = {}
        for link in roads.connections():
            before, after = turn = turn_of(roads, link)
            if before in roads.ends and after in roads.ends:
                metres = 0.0
                for lane in roads.inside(link):
                    self.inner[lane] = (turn, metres)
                    metres += roads.lanes[lane].length
                self.onward[before][after] = max(metres, self.onward[before].get(after, 0.0))
                if link.direction == "s":
                    self.straight.add(turn)
        self._ways: dict[Turn, list[str]] = {}

    def signals_along(self, way: Iterable[str]) -> list[str]:
        """List the signals that a way over these roads passes, in order."""
        passed = (self.movement_of[turn] for turn in pairwise(way) if turn in self.movement_of)
        return list(dict.fromkeys(self.movements[number].signal for number in passed))

    def car_seconds(self) -> dict[str, float]:
        """Give the time that it takes to drive each road that is open to cars."""
        lanes, edges = self.roads.lanes, self.roads.edges
        open_roads = (road for road in self.length if any(lanes[lane].cars for lane in edges[road]))
        return {road: self.length[road] / self.speed[road] for road in open_roads}

    def cheapest_way(
        self,
        starts: Iterable[str],
        goals: Collection[str],
        cost: Mapping[str, float],
        in_junctions: float = _SECONDS_PER_METRE,
        limit: float = math.inf,
    ) -> list[str]:
        """Find the roads of the cheapest way from any of the `starts` to any of the `goals`.

        Args:
            starts: The roads on which it may begin.
            goals: The roads on which it may end.
            cost: That of each road that it may use.
            in_junctions: The cost of each metre between two roads.
            limit: The most that the roads between its first and its last may cost.

        Returns:
            The roads in order, or nothing if there is no such way.
        """
        came_from: dict[str, str] = {}
        frontier = sorted((0.0, road, "") for road in starts if road in cost)
        while frontier:
            spent, road, before = heapq.heappop(frontier)
            if road in came_from:
                continue
            came_from[road] = before
            if road in goals:
                way = [road]
                while came_from[way[-1]]:
                    way.append(came_from[way[-1]])
                return way[::-1]
            spent += cost[road] if before else 0.0
            if spent <= limit:
                for following, metres in self.onward[road].items():
                    if following in cost and following not in came_from:
                        heapq.heappush(frontier, (spent + metres * in_junctions, following, road))
        return []

    def short_way(self, start: str, goal: str, metres: float) -> list[str]:
        """Find the shortest way between two roads that are at most so many `metres` apart, or nothing."""
        if (start, goal) not in self._ways:
            self._ways[start, goal] = self.cheapest_way([start], {goal}, self.length, 1.0, metres)
        return self._ways[start, goal]

    def turns_by_signal(self) -> dict[str, list[Turn]]:
        """List the turns of each signal's movements for vehicles."""
        turns = defaultdict(list)
        for turn, number in self.movement_of.items():
            turns[self.movements[number].signal].append(turn)
        return dict(turns)


def graph_of(scenario: Scenario) -> RoadGraph:
    """Read the graph of a scenario's network, unless this process has just done so."""
    path = scenario.inputs["net-file"][0]
    status = path.stat()
    return _read_graph(path, (status.st_mtime_ns, status.st_ctime_ns, status.st_size))


@lru_cache(1)
def _read_graph(path: Path, version: tuple[int, ...]) -> RoadGraph:
    """Read a network's graph. The file's `version` only tells the cache of an edit."""
    return RoadGraph(read_roads(path))
