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


def _ends(link: LaneLink) -> dict[str, object]:
    """SUMO counts lanes from the right."""
    start, end = link.start, link.end
    lanes = {"fromLane": len(start.lanes) - 1 - link.start_lane, "toLane": len(end.lanes) - 1 - link.end_lane}
    return {"from": start.id, "to": end.id, **lanes}


def _nodes(roadnet: Roadnet) -> Element:
    root = Element("nodes")
    for node in roadnet.intersections.values():
        kind = "traffic_light" if has_signal(node) else "priority" if node.links else "dead_end"
        add(root, "node", {"id": node.id, "x": node.point[0], "y": node.point[1], "type": kind})
    return root


def _roads_with_lane_changes(roadnet: Roadnet) -> set[str]:
    """On the others each turn has one lane, which all can enter directly. Barring changes there halves SUMO's work."""
    turns = roadnet.turns()
    entries: dict[tuple[str, int, str], set[int]] = defaultdict(set)  # from a lane, those that it reaches on a road
    for link in roadnet.links():
        entries[link.start.id, link.start_lane, link.end.id].add(link.end_lane)
    return {
        *(road for road, own in turns.items() if any(len(lanes) > 1 for lanes in own.values())),
        *(road for (_, _, road), reached in entries.items() if any(map(reached.isdisjoint, turns[road].values()))),
        *(road.id for road in roadnet.roads.values() if road.length > _LOOK_AHEAD),
    }


def _edges(roadnet: Roadnet) -> Element:
    root, changing = Element("edges"), _roads_with_lane_changes(roadnet)
    for road in roadnet.roads.values():
        shape = " ".join(f"{x},{y}" for x, y in road.points)
        ends = {"id": road.id, "from": road.start, "to": road.end, "numLanes": len(road.lanes)}
        speed = max(lane.speed for lane in road.lanes)
        edge = add(root, "edge", {**ends, "speed": speed, "shape": shape, "length": road.length})
        rules = {} if road.id in changing else _KEEP_LANE
        for index, lane in enumerate(reversed(road.lanes)):
            add(edge, "lane", {"index": index, "width": lane.width, "speed": lane.speed, **rules})
    return root


def _connections(roadnet: Roadnet) -> Element:
    root = Element("connections")
    for link in roadnet.links():
        speed = max(link.start.lanes[link.start_lane].speed, link.end.lanes[link.end_lane].speed)
        speed = speed if link.turn == STRAIGHT else min(speed, TURN_SPEED)
        add(root, "connection", {**_ends(link), "speed": speed, "length": link.length, **_KEEP_LANE})
    for road, turns in roadnet.turns().items():
        if not turns:
            add(root, "connection", {"from": road})
    return root


def _logics(programs: Iterable[tuple[Intersection, Program]]) -> Element:
    root = Element("tlLogics")
    for node, program in programs:
        logic = add(root, "tlLogic", {"id": node.id, "type": "static", "programID": 0, "offset": program.offset})
        for state, seconds in program.steps:
            add(logic, "phase", {"duration": seconds, "state": state})
        for position, link in enumerate(node.links):
            add(root, "connection", {**_ends(link), "tl": node.id, "linkIndex": position})
    return root


def _yields(signals: list[Intersection], roads: Roads) -> dict[str, Yields]:
    """As in CityFlow, a link gives way where its path meets that of a higher kind of turn."""
    inside = {(c.source, c.target): roads.inside(c) for c in roads.connections()}
    found: dict[str, Yields] = {}
    for node in signals:
        paths = [
            inside["{from}_{fromLane}".format_map(e), "{to}_{toLane}".format_map(e)] for e in map(_ends, node.links)
        ]
        crossed = [{foe for lane in path for foe in roads.foes.get(lane, ())} for path in paths]
        found[node.id] = {
            at: frozenset(
                number
                for number, other in enumerate(node.links)
                if other.turn >= link.turn and other.start is not link.start and crossed[at].intersection(paths[number])
            )
            for at, link in enumerate(node.links)
        }
    return found


def build_network(
    roadnet: Roadnet, program: Callable[[Intersection, Yields], Program], folder: Path, source: Path
) -> None:
    """The first pass finds which paths meet, which the programs of the second depend on."""
    files = {"node": _nodes(roadnet), "edge": _edges(roadnet), "connection": _connections(roadnet)}
    signals = [node for node in roadnet.intersections.values() if has_signal(node)]
    with tempfile.TemporaryDirectory(prefix="tsc-") as name:
        work = Path(name)
        netconvert(files, *_SETTINGS, folder=work, source=source)
        yields = _yields(signals, read_roads(work / NETWORK))
        files["tllogic"] = _logics((node, program(node, yields[node.id])) for node in signals)
        netconvert(files, *_SETTINGS, folder=work, source=source)
        shutil.move(work / NETWORK, folder)
