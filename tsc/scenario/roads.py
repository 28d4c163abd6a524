"""The road network of a .net.xml: lanes, connections and which of them cross."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from tsc.errors import InputError
from tsc.scenario.sumo_options import is_on
from tsc.scenario.xmlfiles import Element, elements, open_xml

STOP_METRES = 1.0  # a driver stops so far before the line
_NORTH_UP = re.compile(r"-|\+proj=(utm|tmerc|merc)\b(?!.*\+axis).*")  # projections, of which "-" is SUMO's simple one
_HEADER_BYTES = 2**16


class StopLine(NamedTuple):
    """Where the vehicles of each class stop on a lane, as its `stopOffset` or its edge's says."""

    offset: float = 0.0  # metres from the lane's end to the front of the first who waits
    classes: frozenset[str] = frozenset()
    only: bool = False  # whether the offset is for these classes, and not for all others

    def setback(self, vehicle_class: str, driver_gap: float = 0.0) -> float:
        """Find the metres from the lane's end back to the stop line of a class.

        A `driver_gap` is that of one who stops further from a lane's end than others do, as with `jmStoplineGap`.
        """
        named = vehicle_class in self.classes or "all" in self.classes
        return max(self.offset if named == self.only else 0.0, driver_gap, STOP_METRES) - STOP_METRES


class Lane(NamedTuple):
    """One lane of an edge or of a junction. Its length is in metres, and its speed limit in m/s."""

    edge: str
    function: str  # normal, internal, crossing or walkingarea
    length: float
    speed: float
    cars: bool  # whether passenger cars may use it
    shape: str
    stop_line: StopLine = StopLine()

    @property
    def setback(self) -> float:
        """The metres from its end back to the stop line of cars or, without cars, to the farthest one."""
        return self.stop_line.setback("passenger") if self.cars else max(self.stop_line.offset - STOP_METRES, 0.0)

    def points(self) -> list[tuple[float, float]]:
        """List the x and y of its centre line, in metres."""
        return [(float(point[0]), float(point[1])) for point in (text.split(",") for text in self.shape.split())]


class Connection(NamedTuple):
    """A way from one lane to the next."""

    source: str
    target: str
    via: str  # the first lane inside the junction, or ""
    signal: str
    position: int  # in the signal's state
    direction: str


@dataclass
class Roads:
    """A SUMO network, with all its parts by their ids."""

    lanes: dict[str, Lane] = field(default_factory=dict)
    edges: dict[str, list[str]] = field(default_factory=dict)  # to their lanes
    ends: dict[str, tuple[str, str]] = field(default_factory=dict)  # the junctions of each normal edge
    outgoing: dict[str, list[Connection]] = field(default_factory=lambda: defaultdict(list))  # by source lane
    foes: dict[str, list[str]] = field(default_factory=dict)  # between lanes inside one junction
    opposite: dict[str, str] = field(default_factory=dict)  # by edge, an oncoming lane that it may overtake on
    rail_devices: dict[str, str] = field(default_factory=dict)
    logic: list[Element] = field(default_factory=list)  # the elements of the signal programs
    lefthand: bool = False  # whether traffic keeps to the left
    names: dict[str, str] = field(default_factory=dict)  # the street of each edge that has one
    crossed: dict[str, list[str]] = field(default_factory=dict)  # the edges that each crossing's edge leads over
    north: float | None = None  # in degrees clockwise from the top of the map, if its projection tells

    def connections(self) -> list[Connection]:
        """List the connections from all lanes."""
        return [connection for group in self.outgoing.values() for connection in group]

    def car_connections(self, bans: bool = True) -> list[Connection]:
        """List the connections between lanes for cars. With `bans`, turns for buses and the like are left out."""
        found = []
        for connection in self.connections():
            source, target = self.lanes[connection.source], self.lanes[connection.target]
            if source.function == target.function == "normal" and source.cars and target.cars:
                is_banned = bans and not all(self.lanes[lane].cars for lane in self.inside(connection))
                if not is_banned:
                    found.append(connection)
        return found

    def inside(self, connection: Connection) -> tuple[str, ...]:
        """List the lanes that a connection runs over within its junction."""
        lanes: list[str] = []
        lane = connection.via
        while lane and lane not in lanes:
            lanes.append(lane)
            lane = next((onward.via for onward in self.outgoing.get(lane, ())), "")
        return tuple(lanes)

    def uneven_turns(self) -> set[tuple[str, str]]:
        """Find the pairs of edges between which only some connections have a waiting place in the junction."""
        pieces = defaultdict(set)
        for connection in self.connections():
            source, target = self.lanes[connection.source], self.lanes[connection.target]
            if source.function == target.function == "normal":
                pieces[source.edge, target.edge].add(len(self.inside(connection)))
        return {turn for turn, counts in pieces.items() if len(counts) > 1}


def _takes_cars(lane: dict[str, str]) -> bool:
    """Say whether a <lane> with these attributes is open to passenger cars."""
    if "allow" in lane:
        return bool({"passenger", "all"} & set(lane["allow"].split()))
    return not {"passenger", "all"} & set(lane.get("disallow", "").split())


def _stop_line(values: dict[str, str]) -> StopLine:
    """Read the attributes of a <stopOffset>."""
    classes = values.get("vClasses", values.get("exceptions", ""))
    return StopLine(float(values["value"]), frozenset(classes.split()), "vClasses" in values)


def _rotation(path: Path) -> float:
    """Find by how many degrees netconvert has turned a map clockwise. Only the options in its header say so."""
    with open_xml(path) as file:
        found = re.search(rb'<proj\.rotate value="(-?\d+\.?\d*)"', file.read(_HEADER_BYTES))
    return float(found[1]) if found else 0.0


def read_roads(path: Path) -> Roads:
    """Read a .net.xml, plain or gzipped. A damaged one raises an InputError that names the line."""
    roads = Roads()
    edge = function = ""  # of the last <edge>
    inner: list[str] = []  # the lanes inside the last <junction>
    of_edges: dict[str, StopLine] = {}
    for element in elements(path):
        tag, values, parent, line = element
        try:
            if tag == "lane" and parent == "edge":
                length, speed = float(values["length"]), float(values["speed"])
                roads.lanes[values["id"]] = Lane(edge, function, length, speed, _takes_cars(values), values["shape"])
                roads.edges[edge].append(values["id"])
            elif (tag, parent) == ("stopOffset", "edge"):
                of_edges[edge] = _stop_line(values)
            elif (tag, parent) == ("stopOffset", "lane"):
                lane = roads.edges[edge][-1]
                roads.lanes[lane] = roads.lanes[lane]._replace(stop_line=_stop_line(values))
            elif (tag, parent) == ("neigh", "lane"):
                roads.opposite[edge] = values["lane"]
            elif tag == "edge":
                edge, function = values["id"], values.get("function", "normal")
                roads.edges[edge] = []
                if function == "normal":
                    roads.ends[edge] = (values["from"], values["to"])
                if values.get("name", "").strip():
                    roads.names[edge] = values["name"]
                if "crossingEdges" in values:
                    roads.crossed[edge] = values["crossingEdges"].split()
            elif tag == "location" and _NORTH_UP.fullmatch(values.get("projParameter", "")):
                roads.north = _rotation(path)
            elif tag == "connection":
                source = roads.edges[values["from"]][int(values["fromLane"])]
                target = roads.edges[values["to"]][int(values["toLane"])]
                via, signal = values.get("via", ""), values.get("tl", "")
                position = int(values.get("linkIndex", -1))
                if via and via not in roads.lanes:
                    raise KeyError(via)
                roads.outgoing[source].append(Connection(source, target, via, signal, position, values.get("dir", "")))
            elif tag == "junction":
                inner = values.get("intLanes", "").split()
                if values.get("type") in ("rail_signal", "rail_crossing"):
                    roads.rail_devices[values["id"]] = values["type"].replace("_", " ")
            elif tag == "request" and int(values["index"]) < len(inner):
                bits = reversed(values["foes"])
                roads.foes[inner[int(values["index"])]] = [
                    lane for lane, bit in zip(inner, bits, strict=False) if bit == "1"
                ]
            elif "tlLogic" in (tag, parent):
                roads.logic.append(element)
            elif tag == "net":
                roads.lefthand = is_on(values.get("lefthand", "false"))
            elif not parent:
                raise InputError(f"{path} is a <{tag}> file, not a SUMO network. Name a .sumocfg or a .net.xml.")
        except (KeyError, IndexError, ValueError) as error:
            raise InputError(
                f"{path}, line {line}: <{tag}> has a missing or wrong value ({error}). Rebuild it with netconvert."
            ) from None
    if not roads.ends:
        raise InputError(f"{path} holds no roads. Rebuild it with netconvert.")
    for edge, stop_line in of_edges.items():
        for lane in roads.edges[edge]:
            if not roads.lanes[lane].stop_line.offset:
                roads.lanes[lane] = roads.lanes[lane]._replace(stop_line=stop_line)
    return roads
