"""A roadnet file, checked and in CityFlow's terms. Lane 0 is the leftmost."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

from tsc.errors import suggestion
from tsc.importers.cityflow import schema
from tsc.importers.cityflow.jsonfile import JsonFile, Place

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
    """A one-way road. `start` and `end` are SUMO's ids of its intersections."""

    id: str
    start: str
    end: str
    points: tuple[Point, ...]
    lanes: tuple[Lane, ...]
    length: float  # between the intersections' edges

    @property
    def top_speed(self) -> float:
        return max(lane.speed for lane in self.lanes)


@dataclass(frozen=True)
class LaneLink:
    """A way across an intersection, from one lane to another."""

    road_link: int  # its number in the intersection, by which phases name it
    turn: int
    start: Road
    end: Road
    start_lane: int
    end_lane: int
    length: float | None  # None if the file draws no path


@dataclass(frozen=True)
class Phase:
    """A light phase: how long it lasts, and the numbers of the road links that may go."""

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
    """The roads and intersections, by their ids in the file. The `id` of each is one that SUMO accepts."""

    roads: dict[str, Road]
    intersections: dict[str, Intersection]

    def links(self) -> list[LaneLink]:
        return [link for intersection in self.intersections.values() for link in intersection.links]

    def turns(self) -> dict[str, dict[str, set[int]]]:
        """Find, for each road and each road that follows it, the lanes that lead there."""
        turns: dict[str, dict[str, set[int]]] = {road.id: {} for road in self.roads.values()}
        for link in self.links():
            turns[link.start.id].setdefault(link.end.id, set()).add(link.start_lane)
        return turns

    def without_spare_links(self) -> "Roadnet":
        """Remove the links that CityFlow never takes: from a turn of several lanes it takes the nearest that leads on.

        Given the others too, SUMO would send all those lanes into one.
        """
        turns = self.turns()
        fans = defaultdict(list)  # the links from one lane into one road
        for link in self.links():
            fans[link.start.id, link.start_lane, link.end.id].append(link)
        spare = set()
        for (start, lane, end), fan in fans.items():
            if len(turns[start][end]) > 1:
                fan.sort(key=lambda link: abs(link.end_lane - lane))
                taken = {fan[0]}
                for leading_on in turns[end].values():
                    taken.add(next((link for link in fan if link.end_lane in leading_on), fan[0]))
                spare |= set(fan) - taken
        nodes = {
            name: replace(node, links=tuple(link for link in node.links if link not in spare))
            for name, node in self.intersections.items()
        }
        return Roadnet(self.roads, nodes)


@cache
def _folded(name: str) -> str:
    """Remove the letter case and the form of accents from a name."""
    return unicodedata.normalize("NFC", name).casefold()


def known_id(name: str, known: Collection[str], kind: str, place: Place) -> str:
    """Find the id among the `known` ones that a name means. It may be in another case, if that leaves no doubt."""
    if name in known:
        return name
    alike = [candidate for candidate in known if _folded(candidate) == _folded(name)]
    if len(alike) != 1:
        raise place.error(
            f"the roadnet has no {kind} '{name}'.{suggestion(name, known)} "
            "Correct the id, or check that the files belong together."
        )
    return alike[0]


def _sumo_ids(entries: Sequence[schema.Road | schema.Intersection], place: Place) -> dict[str, str]:
    """Map the id of each entry to one that SUMO accepts, which is mostly the same. Refuse an id that comes twice."""
    positions: dict[str, int] = {}
    for number, entry in enumerate(entries):
        first = positions.setdefault(entry.id, number)
        if first != number:
            raise place.at(number).error(
                f"the id '{entry.id}' is already that of {place.at(first).keys}. Give each its own."
            )
    ids, taken = {}, set(positions)
    for name in positions:
        new = _NOT_IN_IDS.sub("_", name)
        while new != name and new in taken:
            new += "_"
        taken.add(new)
        ids[name] = new
    return ids


def _index(number: float, count: int, things: str, place: Place) -> int:
    """Check that a number from the file is the index of one of `count` things."""
    if number >= count:
        raise place.error(f"this must be one of the {count} {things}, counted from 0, and is {number:g}. Correct it.")
    return int(number)


def _length(points: Sequence[schema.Point]) -> float:
    """Measure a line through these points, in metres."""
    return sum(math.dist((start.x, start.y), (end.x, end.y)) for start, end in pairwise(points))


def _road(
    entry: schema.Road, sumo_id: str, node_ids: Mapping[str, str], widths: Mapping[str, float], place: Place
) -> Road:
    """Check and convert a road. `widths` are the metres that each intersection takes off its roads."""
    start = known_id(entry.start_intersection, node_ids, "intersection", place.at("startIntersection"))
    end = known_id(entry.end_intersection, node_ids, "intersection", place.at("endIntersection"))
    if start == end:
        raise place.error("the road ends where it starts, which SUMO does not allow. Split it at an intersection.")
    points = tuple((point.x, point.y) for point in entry.points)
    lanes = tuple(Lane(lane.width, lane.max_speed) for lane in entry.lanes)
    length = max(_length(entry.points) - (widths[start] + widths[end]), SHORTEST_ROAD)
    return Road(sumo_id, node_ids[start], node_ids[end], points, lanes, length)


def _joined_roads(link: schema.RoadLink, node: str, roads: Mapping[str, Road], place: Place) -> tuple[Road, Road]:
    """Find the two roads of a road link, and check that they meet at the intersection `node`."""
    start = roads[known_id(link.start_road, roads, "road", place.at("startRoad"))]
    end = roads[known_id(link.end_road, roads, "road", place.at("endRoad"))]
    fix = "Name a road that does."
    if start.end != node:
        raise place.at("startRoad").error(f"'{link.start_road}' does not end at '{node}' but at '{start.end}'. {fix}")
    if end.start != node:
        raise place.at("endRoad").error(f"'{link.end_road}' does not start at '{node}' but at '{end.start}'. {fix}")
    return start, end


def _lane_links(
    road_links: Sequence[schema.RoadLink], node: str, roads: Mapping[str, Road], place: Place
) -> tuple[LaneLink, ...]:
    """Check and convert the lane links of all road links of the intersection `node`, which stands at `place`."""
    links: dict[tuple[str, str, int, int], LaneLink] = {}
    for number, road_link in enumerate(road_links):
        turn_place = place.at("roadLinks", number)
        kind = road_link.type.lower()
        if kind not in _TURNS:
            raise turn_place.at("type").error(f"'{kind}' is not a kind of turn. Choose from: {', '.join(_TURNS)}.")
        start, end = _joined_roads(road_link, node, roads, turn_place)
        for position, entry in enumerate(road_link.lane_links):
            here = turn_place.at("laneLinks", position)
            lanes = (
                _index(entry.start_lane_index, len(start.lanes), f"lanes of '{start.id}'", here.at("startLaneIndex")),
                _index(entry.end_lane_index, len(end.lanes), f"lanes of '{end.id}'", here.at("endLaneIndex")),
            )
            link = LaneLink(number, _TURNS[kind], start, end, *lanes, _length(entry.points) or None)
            first = links.setdefault((start.id, end.id, *lanes), link)
            if first.road_link != number:
                raise here.error(f"roadLinks[{first.road_link}] already joins these two lanes. Remove one.")
    if len(links) > MAX_LANE_LINKS:
        raise place.error(f"it has {len(links)} lane links, and SUMO's limit is {MAX_LANE_LINKS}. Remove some.")
    return tuple(links.values())


def _intersection(entry: schema.Intersection, sumo_id: str, roads: Mapping[str, Road], place: Place) -> Intersection:
    """Check and convert an intersection. A virtual one gets no links, and one without links no phases."""
    road_links = [] if entry.virtual else place.required("roadLinks", entry.road_links)
    links = _lane_links(road_links, sumo_id, roads, place)
    phases = []
    if links and entry.traffic_light:
        with_lanes = {link.road_link for link in links}
        for number, phase in enumerate(entry.traffic_light.lightphases):
            here = place.at("trafficLight", "lightphases", number, "availableRoadLinks")
            going = {
                _index(road_link, len(road_links), "roadLinks", here.at(position))
                for position, road_link in enumerate(phase.available_road_links)
            }
            phases.append(Phase(phase.time, frozenset(going & with_lanes)))
    return Intersection(sumo_id, (entry.point.x, entry.point.y), links, tuple(phases))


def read_roadnet(file: JsonFile) -> Roadnet:
    """Convert a roadnet file, and check that its parts fit together."""
    roadnet = file.parse(schema.Roadnet)
    nodes_place, roads_place = file.root.at("intersections"), file.root.at("roads")
    node_ids = _sumo_ids(roadnet.intersections, nodes_place)
    road_ids = _sumo_ids(roadnet.roads, roads_place)
    widths = {
        node.id: 0.0 if node.virtual else nodes_place.at(number).required("width", node.width)
        for number, node in enumerate(roadnet.intersections)
    }
    roads = {
        road.id: _road(road, road_ids[road.id], node_ids, widths, roads_place.at(number))
        for number, road in enumerate(roadnet.roads)
    }
    intersections = {
        node.id: _intersection(node, node_ids[node.id], roads, nodes_place.at(number))
        for number, node in enumerate(roadnet.intersections)
    }
    return Roadnet(roads, intersections)
