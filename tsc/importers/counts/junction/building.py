"""Build a designed junction as a SUMO network, and say what was guessed."""

import math
from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element

from tsc.importers.counts.compass import HEADINGS, Movement
from tsc.importers.counts.junction.design import SPEED, YELLOW, Green, Junction, arm_of, roads
from tsc.importers.report import Report
from tsc.importers.tools import NETWORK, add, netconvert, write_xml
from tsc.scenario.streets import point
from tsc.scenario.xmlfiles import read_tree

ARM_METRES, TAPER_METRES, LANE_METRES, CAR_METRES = 300, 8, 3.2, 6
RADIUS = 7  # metres at the kerb for each lane of the widest turn across traffic, so that opposing turns clear


def write_junction(junction: Junction, folder: Path, signal: str, source: str) -> list[int]:
    """Write NETWORK into `folder`, with a signal of the id `signal`. Return the all-red after each green, in s."""
    plain = {kind: Element(f"{kind}s") for kind in ("node", "edge", "connection")}
    plain["tllogic"] = Element("tlLogics")
    centre = {"id": "centre", "x": 0, "y": 0, "type": "traffic_light", "tl": signal, "radius": _radius(junction)}
    add(plain["node"], "node", centre)
    exits: dict[str, int] = {}  # the lanes of each road that leaves
    for movement, lanes in junction.lanes.items():
        _, end = roads(movement)
        exits[end] = max(len(lanes), exits.get(end, 0))
    for heading in sorted(HEADINGS.values()):
        _add_arm(junction, heading, exits.get(f"{point(heading)}-out", 0), plain)

    links = [(movement, lane) for movement, lanes in junction.lanes.items() for lane in lanes]
    logic = add(plain["tllogic"], "tlLogic", {"id": signal, "type": "static", "programID": 0, "offset": 0})
    for seconds, lamps in junction.phases([1] * len(junction.greens)):
        add(logic, "phase", {"duration": seconds, "state": "".join(lamps.get(movement, "r") for movement, _ in links)})
    for position, (movement, lane) in enumerate(links):
        start, end = roads(movement)
        lanes = junction.lanes[movement]
        target = lanes.index(lane)
        if movement.turn == junction.across:  # it keeps to the middle of the road, but a U-turn needs the full width
            target += exits[end] - len(lanes)
        link = {"from": start, "to": end, "fromLane": lane, "toLane": target}
        add(plain["connection"], "connection", link)
        add(plain["tllogic"], "connection", {**link, "tl": signal, "linkIndex": position})
    netconvert(plain, "--no-turnarounds", "--lefthand", junction.lefthand, folder=folder, source=source)

    # The ways across the junction are known only now, and the timing follows from them.
    network = read_tree(folder / NETWORK)
    seconds_across = _seconds_across(network, [movement for movement, _ in links])
    all_reds = [
        math.ceil(max((seconds_across[movement] for movement in junction.stopping_after(at)), default=1))
        for at in range(len(junction.greens))
    ]
    for phase, (seconds, _) in zip(network.iter("phase"), junction.phases(all_reds), strict=True):
        phase.set("duration", str(seconds))
    write_xml(folder / NETWORK, network)
    return all_reds


def _radius(junction: Junction) -> int:
    """Choose the radius of the corners, in metres."""
    return RADIUS * max(
        len(lanes) if movement.turn == junction.across else 1 for movement, lanes in junction.lanes.items()
    )


def _add_arm(junction: Junction, heading: int, exit_lanes: int, plain: dict[str, Element]) -> None:
    """Add the roads on the side of this heading. Before its pockets, an approach is a separate road."""
    arm = point(heading)
    east, north = math.sin(math.radians(heading)), math.cos(math.radians(heading))
    approach = next((found for direction, found in junction.approaches.items() if arm_of(direction) == arm), None)

    def add_node(name: str, metres: float) -> None:
        add(plain["node"], "node", {"id": name, "x": round(metres * east, 2), "y": round(metres * north, 2)})

    def add_road(name: str, start: str, end: str, lanes: int, shape: str | None = None) -> None:
        road = {"id": f"{arm}-{name}", "from": start, "to": end, "numLanes": lanes, "speed": SPEED, "shape": shape}
        add(plain["edge"], "edge", road)

    if approach or exit_lanes:
        add_node(arm, ARM_METRES)
    if exit_lanes:
        add_road("out", "centre", arm, exit_lanes)
    if approach is None:
        return
    if not approach.pocket_metres:
        add_road("in", arm, "centre", approach.width)
        return
    widest = max(entry.width for entry in junction.approaches.values())
    taper = approach.pocket_metres + widest * LANE_METRES + _radius(junction) + TAPER_METRES  # from the centre
    add_node(f"{arm}-taper", taper)
    add_road("in", f"{arm}-taper", "centre", approach.width)
    # A median as wide as the pockets beside it keeps the other lanes straight.
    median = (approach.width - approach.whole.stop) * LANE_METRES * (-1 if junction.lefthand else 1)
    points = (f"{out * east - median * north:.2f},{out * north + median * east:.2f}" for out in (ARM_METRES, taper))
    add_road("far", arm, f"{arm}-taper", len(approach.whole), " ".join(points))
    for lane in range(approach.width):
        feeding = min(max(lane - approach.whole.start, 0), len(approach.whole) - 1)
        link = {"from": f"{arm}-far", "to": f"{arm}-in", "fromLane": feeding, "toLane": lane}
        add(plain["connection"], "connection", link)


def _seconds_across(network: Element, links: Sequence[Movement]) -> dict[Movement, float]:
    """Find how long a car needs to leave the junction on each movement's longest way, at that way's speed limit."""
    lanes = {lane.attrib["id"]: lane.attrib for lane in network.iter("lane")}
    connections = [connection.attrib for connection in network.iter("connection")]
    onward = {f"{link['from']}_{link['fromLane']}": link.get("via") for link in connections}
    seconds: dict[Movement, float] = {}
    for link in connections:
        if "linkIndex" in link:
            way = [link["via"]]
            while following := onward[way[-1]]:
                way.append(following)
            metres = CAR_METRES + sum(float(lanes[lane]["length"]) for lane in way)
            movement = links[int(link["linkIndex"])]
            speed = min(float(lanes[lane]["speed"]) for lane in way)
            seconds[movement] = max(metres / speed, seconds.get(movement, 0))
    return seconds


def describe_junction(junction: Junction, all_reds: Sequence[int], report: Report) -> None:
    """Add to the report the roads, lanes, program and clearances that were guessed."""
    arms = {road.rpartition("-")[0] for movement in junction.movements for road in roads(movement)}
    lanes = "; ".join(_spell_lanes(junction, direction) for direction in junction.approaches)
    durations = junction.durations(all_reds)
    cycle = sum(seconds for seconds, _ in junction.phases(all_reds))
    greens = "; ".join(
        f"{seconds} s {_spell_green(green)}" for seconds, green in zip(durations, junction.greens, strict=True)
    )
    kerb = "left" if junction.lefthand else "right"
    report.made.append(f"A junction with {len(arms)} arms and a fixed-time program of {len(durations)} greens.")
    report.guessed += [
        f"The roads: {ARM_METRES} m long, level and at right angles, for {SPEED * 3.6:.0f} km/h, with lanes of "
        f"{LANE_METRES} m and traffic on the {kerb}. For the real ones, import a map and give it as --network.",
        f"The lanes, from left to right, for each movement's busiest hour, with pockets in brackets: {lanes}.",
        f"The program, by Webster's method, with a cycle of {cycle} s. Turns in brackets wait for gaps: {greens}.",
        f"The clearances: {YELLOW} s of yellow for that speed, and all-reds of {', '.join(map(str, all_reds))} s, in "
        "which a car leaves the junction on the longest way of each green.",
        f"No {kerb} turn on red, and no crossings for pedestrians.",
    ]


def _spell_green(green: Green) -> str:
    """Spell a green, such as 'NBT (NBL)'. The movements in brackets have to yield."""
    return " ".join(str(movement) if letter == "G" else f"({movement})" for movement, letter in green.items())


def _spell_lanes(junction: Junction, direction: str) -> str:
    """Spell an approach, such as 'NB [L] T TR for about 60 m'."""
    approach = junction.approaches[direction]
    movements = [movement for movement in junction.movements if movement.direction == direction]
    names = []
    for lane in range(approach.width):
        turns = "".join(movement.turn for movement in movements if lane in junction.lanes[movement])
        names.append(turns if lane in approach.whole else f"[{turns}]")
    pockets = f" for about {approach.pocket_metres} m" if approach.pocket_metres else ""
    return f"{direction} {' '.join(names if junction.lefthand else reversed(names))}{pockets}"
