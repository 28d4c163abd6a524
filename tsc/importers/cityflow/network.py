"""Build the SUMO network of a roadnet with netconvert. No lane, turn or length is left to its guesses."""

import shutil
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from xml.etree.ElementTree import Element

from tsc.importers.cityflow.programs import Program, Yields, has_signal
from tsc.importers.cityflow.roadnet import STRAIGHT, Intersection, LaneLink, Roadnet
from tsc.importers.tools import NETWORK, add, netconvert
from tsc.scenario.roads import Roads, read_roads

TURN_SPEED = 8.3333  # m/s, CityFlow's limit for every turn
VEHICLE_CLASS = "private"  # so that lanes can bar its changes, and leave free those of any traffic that a user adds
_OTHERS = "passenger taxi bus coach delivery truck trailer motorcycle moped bicycle emergency evehicle"
_KEEP_LANE = {"changeLeft": _OTHERS, "changeRight": _OTHERS}
_LOOK_AHEAD = 2500.0  # metres; on a much longer road SUMO may start a vehicle on a lane that does not lead on
_SETTINGS = (
    *("--no-turnarounds", "--offset.disable-normalization", "--precision", "3"),
    *("--junctions.limit-turn-speed", "-1", "--check-lane-foes.all"),
)


def _connection_ends(link: LaneLink) -> dict[str, object]:
    """Name the roads and lanes of a link as SUMO does, which counts lanes from the right."""
    start, end = link.start, link.end
    lanes = {"fromLane": len(start.lanes) - 1 - link.start_lane, "toLane": len(end.lanes) - 1 - link.end_lane}
    return {"from": start.id, "to": end.id, **lanes}


def _nodes_xml(roadnet: Roadnet) -> Element:
    root = Element("nodes")
    for node in roadnet.intersections.values():
        if has_signal(node):
            kind = "traffic_light"
        elif node.links:
            kind = "priority"
        else:
            kind = "dead_end"
        add(root, "node", {"id": node.id, "x": node.point[0], "y": node.point[1], "type": kind})
    return root


def _roads_with_lane_changes(roadnet: Roadnet) -> set[str]:
    """Find the roads on which vehicles may need to change lanes.

    On the others each turn has one lane, which all can enter directly. Barring changes there halves SUMO's work.
    """
    turns = roadnet.turns()
    entries: dict[tuple[str, int, str], set[int]] = defaultdict(set)  # from a lane, those that it reaches on a road
    for link in roadnet.links():
        entries[link.start.id, link.start_lane, link.end.id].add(link.end_lane)
    return {
        *(road for road, onward in turns.items() if any(len(lanes) > 1 for lanes in onward.values())),
        *(road for (_, _, road), reached in entries.items() if any(map(reached.isdisjoint, turns[road].values()))),
        *(road.id for road in roadnet.roads.values() if road.length > _LOOK_AHEAD),
    }


def _edges_xml(roadnet: Roadnet) -> Element:
    root, changing = Element("edges"), _roads_with_lane_changes(roadnet)
    for road in roadnet.roads.values():
        shape = " ".join(f"{x},{y}" for x, y in road.points)
        ends = {"id": road.id, "from": road.start, "to": road.end, "numLanes": len(road.lanes)}
        edge = add(root, "edge", {**ends, "speed": road.top_speed, "shape": shape, "length": road.length})
        rules = {} if road.id in changing else _KEEP_LANE
        for index, lane in enumerate(reversed(road.lanes)):
            add(edge, "lane", {"index": index, "width": lane.width, "speed": lane.speed, **rules})
    return root


def _connections_xml(roadnet: Roadnet) -> Element:
    """Build netconvert's file of connections. A road that leads nowhere is listed too, or it would get some."""
    root = Element("connections")
    for link in roadnet.links():
        speed = max(link.start.lanes[link.start_lane].speed, link.end.lanes[link.end_lane].speed)
        if link.turn != STRAIGHT:
            speed = min(speed, TURN_SPEED)
        add(root, "connection", {**_connection_ends(link), "speed": speed, "length": link.length, **_KEEP_LANE})
    for road, turns in roadnet.turns().items():
        if not turns:
            add(root, "connection", {"from": road})
    return root


def _programs_xml(programs: Iterable[tuple[Intersection, Program]]) -> Element:
    """Build netconvert's file of signal programs, with the position of each link in their states."""
    root = Element("tlLogics")
    for node, program in programs:
        logic = add(root, "tlLogic", {"id": node.id, "type": "static", "programID": 0, "offset": program.offset})
        for state, seconds in program.steps:
            add(logic, "phase", {"duration": seconds, "state": state})
        for position, link in enumerate(node.links):
            add(root, "connection", {**_connection_ends(link), "tl": node.id, "linkIndex": position})
    return root


def _yields(signals: list[Intersection], roads: Roads) -> dict[str, Yields]:
    """Find whom each link of each signal gives way to: as in CityFlow, turns of its rank or above that it meets."""
    inside = {(c.source, c.target): roads.inside(c) for c in roads.connections()}
    found: dict[str, Yields] = {}
    for node in signals:
        paths = []
        for ends in map(_connection_ends, node.links):
            paths.append(inside[f"{ends['from']}_{ends['fromLane']}", f"{ends['to']}_{ends['toLane']}"])
        crossed = [{foe for lane in path for foe in roads.foes.get(lane, ())} for path in paths]
        found[node.id] = {
            at: frozenset(
                number
                for number, foe in enumerate(node.links)
                if foe.turn >= link.turn and foe.start is not link.start and crossed[at].intersection(paths[number])
            )
            for at, link in enumerate(node.links)
        }
    return found


def build_network(
    roadnet: Roadnet, program: Callable[[Intersection, Yields], Program], folder: Path, source: Path
) -> None:
    """Write NETWORK into `folder`, with a `program` for each signal. A failure is blamed on `source`.

    netconvert runs twice. The first pass finds which paths meet, which the programs of the second depend on.
    """
    files = {"node": _nodes_xml(roadnet), "edge": _edges_xml(roadnet), "connection": _connections_xml(roadnet)}
    signals = [node for node in roadnet.intersections.values() if has_signal(node)]
    with tempfile.TemporaryDirectory(prefix="tsc-") as name:
        work = Path(name)
        netconvert(files, *_SETTINGS, folder=work, source=source)
        yields = _yields(signals, read_roads(work / NETWORK))
        files["tllogic"] = _programs_xml((node, program(node, yields[node.id])) for node in signals)
        netconvert(files, *_SETTINGS, folder=work, source=source)
        shutil.move(work / NETWORK, folder)
