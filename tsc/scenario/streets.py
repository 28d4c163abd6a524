"""Name the roads, turns and crossings of a signal in plain words, so that no two of them read the same."""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from tsc.scenario.roads import Connection, Roads
from tsc.scenario.signals.programs import YIELDING, rank

Point = tuple[float, float]
_POINTS = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")
_TURNS = {"l": "left", "r": "right", "L": "half left", "R": "half right", "t": "U-turn", "T": "U-turn"}
_BEARING_METRES = 30.0  # of a road next to the junction, which give its direction


class LinkName(NamedTuple):
    """The words for one link. The links of a movement share `road` and `turn`, and no others do."""

    road: str  # such as: from the north on "High Street"
    turn: str  # such as: left to the east; empty for a crossing
    lane: str  # such as: lane 1 from the left; for a crossing, the way over it


def served_in_words(links: Iterable[tuple[int, LinkName]], state: str) -> list[str]:
    """Say who has a green in a state, in a phrase for each road. Each of the `links` is a position with its name."""
    turns: dict[str, dict[str, None]] = defaultdict(dict)
    for position, name in links:
        if (right := rank(state[position])) >= YIELDING:
            turn = name.turn.partition(" to the ")[0]
            turns[name.road][f"yielding {turn}" if turn and right == YIELDING else turn] = None
    return [f"{road} ({', '.join(its)})" if any(its) else road for road, its in turns.items()]


def point(bearing: float) -> str:
    """Name the point of the compass that is nearest to a bearing in degrees, such as 'north-east'."""
    return _POINTS[round(bearing / 45) % 8]


def quoted(text: str) -> str:
    """Put a name from a user's file in quotes on one line, so that it cannot pass for the words around it."""
    return json.dumps(" ".join(text.split()), ensure_ascii=False)


def name_links(roads: Roads, connections: Sequence[Connection], crossings: Sequence[str | None]) -> list[LinkName]:
    """Name each of one signal's `connections`. `crossings` has the lane of each that is a crossing, or else None."""
    namer = _Namer(roads, connections)
    driven = [link for link, crossing in zip(connections, crossings, strict=True) if not crossing]
    lanes: dict[str, list[str]] = defaultdict(list)  # those with a link, by road
    turns: dict[str, dict[str, tuple[str, Point]]] = defaultdict(dict)  # by the roads before and after
    for link in driven:
        before, after = roads.lanes[link.source].edge, roads.lanes[link.target].edge
        lanes[before] = [lane for lane in roads.edges[before] if lane == link.source or lane in lanes[before]]
        turns[before].setdefault(after, namer.turn(link))
    places = {road: namer.incoming(its_lanes[0]) for road, its_lanes in lanes.items()}
    places |= {crossing: namer.crossing(crossing) for crossing in crossings if crossing}
    road_words = namer.told_apart(places)
    turn_words = {road: namer.told_apart(its_turns) for road, its_turns in turns.items()}

    names = []
    for link, crossing in zip(connections, crossings, strict=True):
        if crossing:
            ends = roads.lanes[crossing].points()
            way = ends if crossing == link.target else ends[::-1]
            names.append(LinkName(road_words[crossing], "", f"towards the {namer.towards(way[0], way[-1])}"))
            continue
        before, after = roads.lanes[link.source].edge, roads.lanes[link.target].edge
        from_left = lanes[before] if roads.lefthand else lanes[before][::-1]  # SUMO counts from the kerb
        lane = f"lane {from_left.index(link.source) + 1} from the left"
        names.append(LinkName(road_words[before], turn_words[before][after], lane))
    return names


class _Namer:
    """Finds words and a place for each part of one junction."""

    def __init__(self, roads: Roads, connections: Sequence[Connection]) -> None:
        self._roads, self._connections = roads, connections

    def towards(self, start: Point, end: Point) -> str:
        """Name the compass direction from one place to another."""
        return point(math.degrees(math.atan2(end[0] - start[0], end[1] - start[1])) - (self._roads.north or 0))

    def _away(self, lane: str, is_incoming: bool) -> tuple[str, Point]:
        """Find in which direction a lane lies from the junction, and where it meets it."""
        points = self._roads.lanes[lane].points()
        near, *others = points[::-1] if is_incoming else points
        far = next((place for place in others if math.dist(near, place) >= _BEARING_METRES), (others or [near])[-1])
        return self.towards(near, far), near

    def _street(self, word: str, *edges: str) -> str:
        """Write the first name that these roads have after a `word`, or nothing if they have none."""
        names = [self._roads.names[edge] for edge in edges if edge in self._roads.names]
        return f" {word} {quoted(names[0])}" if names else ""

    def incoming(self, lane: str) -> tuple[str, Point]:
        """Describe the road of a lane that ends at a stop line."""
        roads = self._roads
        side, place = self._away(lane, is_incoming=True)
        if roads.lanes[lane].function == "normal":
            return f"from the {side}{self._street('on', roads.lanes[lane].edge)}", place
        entries = [link.source for link in self._connections if lane in roads.inside(link)]
        return f"inside the junction, {self.incoming(entries[0])[0] if entries else f'from the {side}'}", place

    def turn(self, link: Connection) -> tuple[str, Point]:
        """Describe where a link for vehicles leads. A street is named only if it is another."""
        before, after = (self._roads.lanes[lane].edge for lane in (link.source, link.target))
        side, place = self._away(link.target, is_incoming=False)
        is_same_street = self._roads.names.get(before) == self._roads.names.get(after)
        street = "" if is_same_street else self._street("into", after)
        return f"{_TURNS.get(link.direction, 'straight')} to the {side}{street}", place

    def crossing(self, lane: str) -> tuple[str, Point]:
        """Describe a crossing by the road that it leads over."""
        roads, ends = self._roads, self._roads.lanes[lane].points()
        middle = ((ends[0][0] + ends[-1][0]) / 2, (ends[0][1] + ends[-1][1]) / 2)
        crossed = [edge for edge in roads.crossed.get(roads.lanes[lane].edge, ()) if edge in roads.ends]
        if not crossed:
            return "crossing", middle
        junction = roads.lanes[lane].edge[1:].rpartition("_")[0]  # SUMO calls a crossing :JUNCTION_cNUMBER
        side, _ = self._away(roads.edges[crossed[0]][0], is_incoming=roads.ends[crossed[0]][1] == junction)
        return f"crossing on the {side} side{self._street('over', *crossed)}", middle

    def told_apart(self, described: Mapping[str, tuple[str, Point]]) -> dict[str, str]:
        """Give each key its words. Those that share them are ordered along the line between the farthest two."""
        alike: dict[str, list[str]] = defaultdict(list)
        for key, (words, _) in described.items():
            alike[words].append(key)
        found = {key: words for key, (words, _) in described.items()}
        for words, keys in alike.items():
            if len(keys) == 1:
                continue
            places = sorted(described[key][1] for key in keys)
            start, end = max(((one, other) for one in places for other in places), key=lambda pair: math.dist(*pair))
            keys.sort(key=lambda key: math.dist(start, described[key][1]))
            side, other_side = self.towards(end, start), self.towards(start, end)
            if len(keys) == 2 and side != other_side:
                which = [f"the {side}ern one", f"the {other_side}ern one"]
            else:
                which = [f"no. {number} of {len(keys)}, counted from the {side}" for number in range(1, len(keys) + 1)]
            found |= {key: f"{words} ({its})" for key, its in zip(keys, which, strict=True)}
        return found
