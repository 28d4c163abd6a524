"""A street from west to east past the signals A, B and C, each with a side street, and SUMO's own view of it."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree
from xml.sax.saxutils import quoteattr

from helpers import sumo_tool

MAIN = "Main <b>& Co"
SIDE_STREETS = {"A": "=1+1", "B": "007", "C": "</svg><script>"}
NODES = {"W": -500, "A": 0, "B": 400, "C": 800, "E": 1300}


def flow(way, per_hour, end=900, more=""):
    """Random arrivals over some edges, such as "WA AB"."""
    times = f'begin="0" end="{end}" period="exp({per_hour / 3600})"'
    name, route = way.replace(" ", "-"), f'<route edges="{way}"/>'
    return f'<flow id="{name}" {times} departLane="best" departSpeed="max" {more}>{route}</flow>'


def build(folder, routes, end, programs="", options=""):
    """Write the scenario. An edge is named after its two nodes, and a side street's ends are n and s: nA, As."""
    folder = Path(folder)
    nodes = [f'<node id="{name}" x="{x}" y="0"/>' for name, x in NODES.items() if name not in SIDE_STREETS]
    roads = [(one + other, one, other, MAIN, 2) for one, other in zip("WABC", "ABCE", strict=True)]
    roads += [(other + one, other, one, MAIN, 2) for one, other in zip("WABC", "ABCE", strict=True)]
    for name, street in SIDE_STREETS.items():
        nodes.append(f'<node id="{name}" x="{NODES[name]}" y="0" type="traffic_light"/>')
        for side, y in (("n", 400), ("s", -400)):
            nodes.append(f'<node id="{side}{name}" x="{NODES[name]}" y="{y}"/>')
            roads += [(side + name, side + name, name, street, 1), (name + side, name, side + name, street, 1)]
    edges = [
        f'<edge id="{edge}" from="{start}" to="{stop}" name={quoteattr(street)} numLanes="{lanes}" speed="13.89"/>'
        for edge, start, stop, street, lanes in roads
    ]
    (folder / "a.nod.xml").write_text(f"<nodes>{''.join(nodes)}</nodes>")
    (folder / "a.edg.xml").write_text(f"<edges>{''.join(edges)}</edges>")
    files = ("-n", folder / "a.nod.xml", "-e", folder / "a.edg.xml", "-o", folder / "a.net.xml")
    sumo_tool("netconvert", *files, "--no-turnarounds", "--tls.cycle.time", 73, "--tls.left-green.time", 0)
    (folder / "a.rou.xml").write_text(f"<routes>{routes}</routes>")
    (folder / "a.add.xml").write_text(f"<additional>{programs}</additional>")
    inputs = '<net-file value="a.net.xml"/><route-files value="a.rou.xml"/><additional-files value="a.add.xml"/>'
    (folder / "a.sumocfg").write_text(f'<configuration>{inputs}<end value="{end}"/>{options}</configuration>')
    return folder / "a.sumocfg"


def program(signal, *phases):
    """A fixed program from (seconds, lamp of the side street, lamp of the main street). Left turns yield."""

    def lamps(colour, links):
        return colour * (links - 1) + colour.replace("G", "g")

    states = ((time, (lamps(side, 3) + lamps(main, 4)) * 2) for time, side, main in phases)
    listed = "".join(f'<phase duration="{time}" state="{state}"/>' for time, state in states)
    return f'<tlLogic id="{signal}" type="static" programID="test">{listed}</tlLogic>'


class Seen(NamedTuple):
    """A vehicle in one second of SUMO's floating car data."""

    time: float
    edge: str
    position: float
    speed: float


def floating_cars(file):
    """Each vehicle's id, which begins with its route, and all its seconds."""
    cars = defaultdict(list)
    for step in ElementTree.parse(file).getroot():
        for car in step:
            edge = car.get("lane").rpartition("_")[0]
            cars[car.get("id")].append(
                Seen(float(step.get("time")), edge, float(car.get("pos")), float(car.get("speed")))
            )
    return cars
