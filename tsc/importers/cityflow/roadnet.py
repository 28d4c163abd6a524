"""A roadnet file, checked and in CityFlow's terms. Lane 0 is the leftmost."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import TypeVar

from tsc.errors import suggestion
from tsc.importers.cityflow.values import Value

T = TypeVar("T")
Point = tuple[float, float]
RIGHT, LEFT, STRAIGHT = range(3)  # where two paths cross, the higher goes first
_TURNS = {"turn_right": RIGHT, "turn_left": LEFT, "go_straight": STRAIGHT}
MAX_LANE_LINKS = 255  # netconvert leaves a junction with more unregulated
SHORTEST_ROAD = 1.0  # metres
_NOT_IN_IDS = re.compile(r"""[\s\x00-\x1f|\\'";,<>&!*?]|^:""")


@dataclass(frozen=True)
class Lane:
    width: float
    speed: float


@dataclass(frozen=True)
class Road:
    id: str
    start: str
    end: str
    points: tuple[Point, ...]
    lanes: tuple[Lane, ...]
    length: float  # between the intersections' edges


@dataclass(frozen=True)
class LaneLink:
    road_link: int  # its number in the intersection, by which phases name it
    turn: int
    start: Road
    end: Road
    start_lane: int
    end_lane: int
    length: float | None  # None if the file draws no path


@dataclass(frozen=True)
class Phase:
    seconds: float
    road_links: frozenset[int]


@dataclass(frozen=True)
class Intersection:
    id: str
    point: Point
    links: tuple[LaneLink, ...]
    phases: tuple[Phase, ...]


@dataclass(frozen=True)
class Roadnet:
    """By the ids in the file. An `id` is one that SUMO accepts."""

    roads: dict[str, Road]
    intersections: dict[str, Intersection]

    def links(self) -> list[LaneLink]:
        return [link for intersection in self.intersections.values() for link in intersection.links]

    def turns(self) -> dict[str, dict[str, set[int]]]:
        """For each road, its lanes that lead to each next road."""
        turns: dict[str, dict[str, set[int]]] = {road.id: {} for road in self.roads.values()}
        for link in self.links():
            turns[link.start.id].setdefault(link.end.id, set()).add(link.start_lane)
        return turns

    def without_spare_links(self) -> "Roadnet":
        """Where a turn has several lanes, only the links that CityFlow takes: to the nearest lane that leads on.

        Given the others too, SUMO would send all those lanes into one.
        """
        turns, fans = self.turns(), defaultdict(list)
        for link in self.links():
            fans[link.start.id, link.start_lane, link.end.id].append(link)
        spare = set()
        for (start, lane, end), fan in fans.items():
            if len(turns[start][end]) > 1:
                fan.sort(key=lambda link: abs(link.end_lane - lane))
                onward = (next((k for k in fan if k.end_lane in lanes), fan[0]) for lanes in turns[end].values())
                spare |= set(fan[1:]).difference(onward)
        nodes = {
            name: replace(node, links=tuple(link for link in node.links if link not in spare))
            for name, node in self.intersections.items()
        }
        return Roadnet(self.roads, nodes)


@cache
def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def look_up(value: Value, known: Mapping[str, T], kind: str) -> T:
    """What an id names. It may be in another letter case, if that leaves no doubt."""
    name = value.text()
    alike = [name] if name in known else [other for other in known if _folded(other) == _folded(name)]
    if len(alike) != 1:
        raise value.error(
            f"the roadnet has no {kind} '{name}'.{suggestion(name, known)} "
            "Correct the id, or check that the files belong together."
        )
    return known[alike[0]]


def _by_id(entries: Value) -> dict[str, Value]:
    found: dict[str, Value] = {}
    for entry in entries.items(least=1):
        if (name := entry["id"].text()) in found:
            raise entry.error(f"the id '{name}' is already that of {found[name].place}. Give each its own.")
        found[name] = entry
    return found


def _sumo_ids(names: Mapping[str, Value]) -> dict[str, str]:
    ids, taken = {}, set(names)
    for name in names:
        new = _NOT_IN_IDS.sub("_", name)
        while new != name and new in taken:
            new += "_"
        taken.add(new)
        ids[name] = new
    return ids


def _point(value: Value) -> Point:
    return value["x"].number(), value["y"].number()


def _length(points: tuple[Point, ...]) -> float:
    return sum(math.dist(*pair) for pair in pairwise(points))


def _is_virtual(intersection: Value) -> bool:
    return intersection["virtual"].flag()


def _road(entry: Value, name: str, nodes: Mapping[str, Value], node_ids: Mapping[str, str]) -> Road:
    start, end = (look_up(entry[key], nodes, "intersection") for key in ("startIntersection", "endIntersection"))
    if start is end:
        raise entry.error("the road ends where it starts, which SUMO does not allow. Split it at an intersection.")
    points = tuple(_point(point) for point in entry["points"].items(least=2))
    lanes = [Lane(lane["width"].positive(), lane["maxSpeed"].positive()) for lane in entry["lanes"].items(least=1)]
    cut = sum(node["width"].number(low=0) for node in (start, end) if not _is_virtual(node))
    ends = (node_ids[start["id"].text()], node_ids[end["id"].text()])
    return Road(name, *ends, points, tuple(lanes), max(_length(points) - cut, SHORTEST_ROAD))


def _lane_links(entry: Value, name: str, roads: Mapping[str, Road]) -> tuple[LaneLink, ...]:
    links: dict[tuple[str, str, int, int], LaneLink] = {}
    for number, road_link in enumerate(entry["roadLinks"].items()):
        if (kind := road_link["type"].text().lower()) not in _TURNS:
            raise road_link["type"].error(f"'{kind}' is not a kind of turn. Choose from: {', '.join(_TURNS)}.")
        start, end = (look_up(road_link[key], roads, "road") for key in ("startRoad", "endRoad"))
        for key, verb, node in (("startRoad", "end", start.end), ("endRoad", "start", end.start)):
            if node != name:
                problem = f"'{road_link[key].text()}' does not {verb} at '{name}' but at '{node}'."
                raise road_link[key].error(f"{problem} Name a road that does.")
        for lane_link in road_link["laneLinks"].items():
            lanes = (
                lane_link["startLaneIndex"].index(len(start.lanes), f"lanes of '{start.id}'"),
                lane_link["endLaneIndex"].index(len(end.lanes), f"lanes of '{end.id}'"),
            )
            length = _length(tuple(_point(point) for point in lane_link.get("points", []).items()))
            link = LaneLink(number, _TURNS[kind], start, end, *lanes, length or None)
            if (first := links.setdefault((start.id, end.id, *lanes), link)).road_link != number:
                raise lane_link.error(f"roadLinks[{first.road_link}] already joins these two lanes. Remove one.")
    if len(links) > MAX_LANE_LINKS:
        raise entry.error(f"it has {len(links)} lane links, and SUMO's limit is {MAX_LANE_LINKS}. Remove some.")
    return tuple(links.values())


def _intersection(entry: Value, name: str, roads: Mapping[str, Road]) -> Intersection:
    links = () if _is_virtual(entry) else _lane_links(entry, name, roads)
    phases = []
    for phase in entry.get("trafficLight", {}).get("lightphases", []).items() if links else ():
        count = len(entry["roadLinks"].items())
        named = {number.index(count, "roadLinks") for number in phase["availableRoadLinks"].items()}
        phases.append(Phase(phase["time"].number(low=0), frozenset(named & {link.road_link for link in links})))
    return Intersection(name, _point(entry["point"]), links, tuple(phases))


def read_roadnet(root: Value) -> Roadnet:
    nodes, entries = _by_id(root["intersections"]), _by_id(root["roads"])
    node_ids, road_ids = _sumo_ids(nodes), _sumo_ids(entries)
    roads = {name: _road(entry, road_ids[name], nodes, node_ids) for name, entry in entries.items()}
    return Roadnet(roads, {name: _intersection(entry, node_ids[name], roads) for name, entry in nodes.items()})
