"""OpenStreetMap to a drivable network with random demand. netconvert builds the roads and the signal programs."""

import math
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape, unescape
from pathlib import Path

from tsc.errors import InputError
from tsc.importers.report import Report, Table, listed
from tsc.importers.tools import NETWORK, ROUTES, read_bytes, run_tool, write_config
from tsc.options import option
from tsc.scenario import generated
from tsc.scenario.description import GENERATED_SECONDS
from tsc.scenario.roads import Roads, read_roads
from tsc.scenario.xmlfiles import elements

Place = tuple[float, float]  # latitude and longitude

WALKERS = 20.0  # per hour, crossing and direction
_WALK_METRES = 20.0  # before and after the crossing
_SIGNAL_METRES = 60.0  # a mapped signal this close to a signal of the network is a part of it
_METRES_PER_DEGREE = 111_320
_ROADS = re.compile(r"(motorway|trunk|primary|secondary|tertiary)(_link)?|unclassified|residential|living_street")
_NETCONVERT = {
    "keep-edges.by-vclass": "passenger",
    "keep-edges.components": 1,
    "geometry.remove": True,
    "ramps.guess": True,
    "osm.turn-lanes": True,
    "no-turnarounds.except-deadend": True,
    # Mappers draw a node wherever two carriageways cross, and a signal at each stop line, though not at a slip road's.
    "junctions.join": True,
    "tls.guess-signals": True,
    "tls.guess-signals.slack": 1,
    "tls.discard-simple": True,
    "tls.join": True,
    "tls.allred.time": 2,
    "output.street-names": True,
    "output.original-names": True,
    "output-file": NETWORK,
    "plain-output-prefix": "plain",  # for the report
    "proj.plain-geo": True,
}


@dataclass(frozen=True)
class Options:
    lefthand: bool = option(False, "traffic keeps to the left")
    pedestrians: bool = option(False, "add sidewalks, crossings, and people who cross at the signals")


@dataclass
class _Map:
    """What the user's files hold."""

    ways: dict[str, dict[str, str]] = field(default_factory=dict)  # their tags
    signals: dict[str, Place] = field(default_factory=dict)

    def read(self, path: Path) -> None:
        owner: dict[str, str] = {}
        for tag, values, parent, line in elements(path):
            try:
                if (tag, parent) == ("remark", "osm"):  # after a timeout, the file is well formed and partial
                    raise InputError(
                        f"{path}, line {line}: the Overpass API has left a <remark>, as it does when it stops early, "
                        "so the map may lack parts. Export a smaller area, or remove that line if it names no error."
                    )
                if parent == "osm":
                    owner = values
                elif tag != "tag" or owner.get("action") == "delete":  # as JOSM saves it
                    continue
                elif parent == "way" and values["k"] in ("highway", "railway", "maxspeed", "lanes"):
                    self.ways.setdefault(owner["id"], {})[values["k"]] = values["v"]
                elif parent == "node" and (values["k"], values["v"]) == ("highway", "traffic_signals"):
                    self.signals[owner["id"]] = (float(owner["lat"]), float(owner["lon"]))
            except (KeyError, ValueError) as error:
                raise InputError(
                    f"{path}, line {line}: a <{parent}> has a missing or wrong value ({error}). Export the map again."
                ) from None

    def roads(self) -> set[str]:
        return {way for way, tags in self.ways.items() if _ROADS.fullmatch(tags.get("highway", ""))}


class _Built:
    """What netconvert made of them."""

    def __init__(self, work: Path) -> None:
        self.ways: set[str] = set()
        self.junctions: dict[str, dict[str, Place]] = defaultdict(dict)  # of each signal
        self.streets: dict[str, set[str]] = defaultdict(set)  # that meet at each junction
        for tag, values, _, _ in elements(work / "plain.nod.xml"):
            if tag == "node" and (signal := values.get("tl")):
                self.junctions[signal][values["id"]] = (float(values["y"]), float(values["x"]))
        for tag, values, _, _ in elements(work / "plain.edg.xml"):
            if tag == "param" and values["key"] == "origId":
                self.ways.update(values["value"].split())
            elif tag == "edge" and values.get("name"):
                for end in ("from", "to"):
                    self.streets[values[end]].add(values["name"])

    def place(self, signal: str) -> Place:
        return next(iter(self.junctions[signal].values()))

    def signal_near(self, place: Place) -> str | None:
        distances = [(_metres(place, at), signal) for signal, own in self.junctions.items() for at in own.values()]
        metres, signal = min(distances, default=(math.inf, None))
        return signal if metres <= _SIGNAL_METRES else None

    def unfounded(self, mapped: _Map) -> list[str]:
        """Junctions whose signal is guessed from a single node, which is rather a crossing's or a neighbour's."""
        nodes = Counter(map(self.signal_near, mapped.signals.values()))
        guessed = [signal for signal in self.junctions if signal.startswith("GS_") and nodes[signal] < 2]
        return [junction for signal in guessed for junction in self.junctions[signal]]


def convert(files: Sequence[Path], folder: Path, options: Options) -> Report:
    source, mapped = ", ".join(map(str, files)), _Map()
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        work, copies = Path(scratch), [f"map{number}.osm" for number in range(len(files))]
        for path, copy in zip(files, copies, strict=True):
            (work / copy).write_bytes(read_bytes(path))
            mapped.read(path)
        if not mapped.roads():
            raise InputError(f"{source} has no roads for cars. Export an area with streets, ways and nodes alike.")
        arguments = _arguments(copies, options)
        run_tool("netconvert", *arguments, folder=work, source=source)
        built = _Built(work)
        if unfounded := built.unfounded(mapped):
            run_tool("netconvert", *arguments, "--tls.unset", ",".join(unfounded), folder=work, source=source)
            built = _Built(work)
        if not built.junctions:
            raise InputError(
                f"{source} has no traffic signal at a junction of roads for cars. Export an area that has one, or "
                "tag a junction's node highway=traffic_signals in an editor such as JOSM."
            )
        west_to_east = sorted(built.junctions, key=lambda signal: built.place(signal)[::-1])
        names = {signal: f"S{number}" for number, signal in enumerate(west_to_east, 1)}
        (folder / NETWORK).write_text(_renamed((work / NETWORK).read_text(encoding="utf-8"), names), encoding="utf-8")

    roads = read_roads(folder / NETWORK)
    flows, rate = generated.to_capacity(roads, 0, GENERATED_SECONDS)
    walks = _walks(roads)
    (folder / ROUTES).write_text(generated.route_file([*flows, *walks]), encoding="utf-8")
    write_config(folder, GENERATED_SECONDS)

    report = _account(mapped, built, names, options)
    kilometres = sum(roads.lanes[roads.edges[edge][0]].length for edge in roads.ends) / 1000
    report.made[:0] = [
        f"A network of {len(roads.ends)} roads, {kilometres:.1f} km in all, each direction counted.",
        f"An hour of traffic: about {rate:.0f} vehicles on {len(flows)} routes"
        + (f", and {len(walks) * WALKERS:.0f} people who cross at signals." if options.pedestrians else "."),
    ]
    return report


def _arguments(maps: Sequence[str], options: Options) -> list[str]:
    kinds = ["", "UrbanDe", *["Pedestrians"] * options.pedestrians]  # the second gives unmarked roads town speeds
    settings = {
        "osm-files": ",".join(maps),
        "type-files": ",".join(f"${{SUMO_HOME}}/data/typemap/osmNetconvert{kind}.typ.xml" for kind in kinds),
        "lefthand": options.lefthand,
        "crossings.guess": options.pedestrians,
        **_NETCONVERT,
    }
    return [f"--{name}={value}" for name, value in settings.items()]


def _renamed(network: str, names: dict[str, str]) -> str:
    """netconvert names a signal after all its nodes, which is too long to type or to draw."""
    return re.sub(r'(<tlLogic id="| tl=")([^"]+)', lambda found: found[1] + names[unescape(found[2])], network)


def _walks(roads: Roads) -> list[str]:
    """People who cross at the signals, from one sidewalk to the next, over any islands between them."""
    kerbs: dict[str, tuple[str, float]] = {}  # by walking area: a road whose sidewalk touches it, and a position there
    touching = defaultdict(list)  # the walking areas of each crossing, and the crossings of each walking area
    signalled = set()
    for link in roads.connections():
        for area, other in ((link.source, link.target), (link.target, link.source)):
            lane = roads.lanes[other]
            if roads.lanes[area].function != "walkingarea":
                continue
            if lane.function == "normal":
                metres = min(_WALK_METRES, lane.length / 2)
                kerbs.setdefault(area, (lane.edge, metres if area == link.source else lane.length - metres))
            elif lane.function == "crossing":
                touching[area].append(other)
                touching[other].append(area)
                signalled |= {other} if link.signal else set()
    walks = []
    for area in kerbs:
        for crossing in touching[area]:
            way = [area, crossing]
            while way[-1] not in kerbs and (onward := [part for part in touching[way[-1]] if part not in way]):
                way.append(onward[0])
            if way[-1] in kerbs and signalled.intersection(way):
                walks.append((kerbs[area], kerbs[way[-1]]))
    return [
        f'<personFlow id="walk{number}" begin="0" end="{GENERATED_SECONDS}" period="exp({WALKERS / 3600:.9f})" '
        f'departPos="{start:.2f}"><walk from="{escape(first)}" to="{escape(last)}" arrivalPos="{stop:.2f}"/>'
        "</personFlow>"
        for number, ((first, start), (last, stop)) in enumerate(walks)
    ]


def _metres(one: Place, other: Place) -> float:
    east = (one[1] - other[1]) * math.cos(math.radians(one[0]))
    return math.hypot(one[0] - other[0], east) * _METRES_PER_DEGREE


def _account(mapped: _Map, built: _Built, names: dict[str, str], options: Options) -> Report:
    lone = [node for node, place in mapped.signals.items() if not built.signal_near(place)]
    roads = mapped.roads()
    kept = [mapped.ways[way] for way in roads & built.ways]
    report = Report()
    report.made = [
        f"Signals: {len(names)}, joined from {len(mapped.signals) - len(lone)} signal nodes of the map.",
        "The map data is © OpenStreetMap contributors, under the Open Database Licence.",
    ]
    report.guessed = [
        *["Traffic keeps to the right. Give --lefthand if it does not."] * (not options.lefthand),
        "The signal programs, which maps do not hold: fixed-time plans by netconvert, not the town's own.",
        f"The demand: random trips that pass a signal, and use up to {generated.LOAD:.0%} of the estimated capacities. "
        "Change it with --scale, or import counts with --network.",
        *["Sidewalks on both sides of the streets, and crossings at their junctions."] * options.pedestrians,
    ]
    for key, what in (("maxspeed", "speed limit"), ("lanes", "number of lanes")):
        if missing := sum(key not in tags for tags in kept):
            report.guessed.append(f"The {what} of {missing} of {len(kept)} mapped ways, from their class of road.")
    others = Counter(
        tags.get("highway", "railway")
        for way, tags in mapped.ways.items()
        if way not in roads and way not in built.ways and tags.keys() & {"highway", "railway"}
    )
    if others:
        common = listed([f"{kind} {count}" for kind, count in others.most_common()], 6)
        report.dropped.append(f"Ways that are not streets for cars: {others.total()} ({common}).")
    if lost := roads - built.ways:
        report.dropped.append(
            f"Streets that are closed to cars, cut off from the rest, or now inside a junction: {len(lost)}."
        )
    if lone:
        nodes = listed(lone, 6)
        report.dropped.append(
            f"Signal nodes that give no junction a signal, as at a crossing between junctions: {len(lone)} ({nodes})."
        )
    rows = []
    for signal, name in names.items():
        streets = {street for junction in built.junctions[signal] for street in built.streets[junction]}
        rows.append([name, "{:.5f}, {:.5f}".format(*built.place(signal)), " / ".join(sorted(streets))])
    report.table = Table("Signals, from west to east:", ["signal", "latitude, longitude", "streets"], rows, left=3)
    return report
