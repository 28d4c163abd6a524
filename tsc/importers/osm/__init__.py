"""OpenStreetMap to a drivable network with random demand. netconvert builds the roads and the signal programs."""

import math
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path

from tsc.errors import InputError
from tsc.importers.osm.extract import Place, read_extract
from tsc.importers.osm.streets import Streets
from tsc.importers.osm.walks import WALKERS, crossing_walks
from tsc.importers.report import Report, Table, listed
from tsc.importers.tools import NETWORK, ROUTES, run_tool, write_config
from tsc.options import option
from tsc.scenario import generated
from tsc.scenario.description import GENERATED_SECONDS
from tsc.scenario.roads import read_roads
from tsc.scenario.xmlfiles import elements

_SIGNAL_METRES = 60.0  # a mapped signal this close to a signal of the network is a part of it
_METRES_PER_DEGREE = 111_320
_MAP = "map.osm"
_NETCONVERT = {
    "osm-files": _MAP,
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
    """The flags of an import of a map."""

    lefthand: bool = option(False, "traffic keeps to the left")
    pedestrians: bool = option(False, "add sidewalks, crossings, and people who cross at the signals")


class _BuiltNetwork:
    """What netconvert made of the streets."""

    def __init__(self, work: Path) -> None:
        self.pieces: set[str] = set()
        self.junctions: dict[str, dict[str, Place]] = defaultdict(dict)  # of each signal
        self.streets: dict[str, set[str]] = defaultdict(set)  # the stand-ins for their names, at each junction
        for tag, values, _, _ in elements(work / "plain.nod.xml"):
            if tag == "node" and (signal := values.get("tl")):
                self.junctions[signal][values["id"]] = (float(values["y"]), float(values["x"]))
        for tag, values, _, _ in elements(work / "plain.edg.xml"):
            if tag == "param" and values["key"] == "origId":
                self.pieces.update(values["value"].split())
            elif tag == "edge" and values.get("name"):
                for end in ("from", "to"):
                    self.streets[values[end]].add(values["name"])

    def place(self, signal: str) -> Place:
        """Give the latitude and longitude of a signal's first junction."""
        return next(iter(self.junctions[signal].values()))

    def signal_near(self, place: Place) -> str | None:
        """Find the nearest signal within _SIGNAL_METRES of a place, if any."""
        distances = [
            (_metres(place, at), signal) for signal, places in self.junctions.items() for at in places.values()
        ]
        metres, signal = min(distances, default=(math.inf, None))
        return signal if metres <= _SIGNAL_METRES else None

    def false_signals(self, streets: Streets) -> list[str]:
        """List the junctions whose signal is guessed from one node, which is rather a crossing's or a neighbour's."""
        nodes = Counter(map(self.signal_near, streets.signals.values()))
        guessed = [signal for signal in self.junctions if signal.startswith("GS_") and nodes[signal] < 2]
        return [junction for signal in guessed for junction in self.junctions[signal]]


def convert(files: Sequence[Path], folder: Path, options: Options) -> Report:
    """Write the scenario of a map, or of several that join, into `folder`."""
    source = ", ".join(map(str, files))
    streets = Streets(read_extract(files), options.lefthand)
    if not streets.pieces:
        raise InputError(f"{source} has no roads for cars. Export an area with streets, ways and nodes alike.")
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        work = Path(scratch)
        arguments = _netconvert_arguments(options)
        streets.write(work / _MAP)
        run_tool("netconvert", *arguments, folder=work, source=source)
        built = _BuiltNetwork(work)
        if false_signals := built.false_signals(streets):
            run_tool("netconvert", *arguments, "--tls.unset", ",".join(false_signals), folder=work, source=source)
            built = _BuiltNetwork(work)
        if not built.junctions:
            raise InputError(
                f"{source} has no traffic signal at a junction of roads for cars. Export an area that has one, or "
                "tag a junction's node highway=traffic_signals in an editor such as JOSM."
            )
        west_to_east = sorted(built.junctions, key=lambda signal: built.place(signal)[::-1])
        names = {signal: f"S{number}" for number, signal in enumerate(west_to_east, 1)}
        network = _renamed((work / NETWORK).read_text(encoding="utf-8"), names, streets.names)
        (folder / NETWORK).write_text(network, encoding="utf-8")

    roads = read_roads(folder / NETWORK)
    flows, rate = generated.to_capacity(roads, 0, GENERATED_SECONDS)
    walks = crossing_walks(roads)
    (folder / ROUTES).write_text(generated.route_file([*flows, *walks]), encoding="utf-8")
    write_config(folder, GENERATED_SECONDS)

    report = _describe_import(streets, built, names, options)
    kilometres = sum(roads.lanes[roads.edges[edge][0]].length for edge in roads.ends) / 1000
    traffic = f"An hour of traffic: about {rate:.0f} vehicles on {len(flows)} routes"
    if options.pedestrians:
        traffic += f", and {len(walks) * WALKERS:.0f} people who cross at signals"
    report.made[:0] = [
        f"A network of {len(roads.ends)} roads, {kilometres:.1f} km in all, each direction counted.",
        f"{traffic}.",
    ]
    return report


def _netconvert_arguments(options: Options) -> list[str]:
    kinds = ["", "UrbanDe"]  # the second gives unmarked roads town speeds
    if options.pedestrians:
        kinds.append("Pedestrians")
    settings = {
        "type-files": ",".join(f"${{SUMO_HOME}}/data/typemap/osmNetconvert{kind}.typ.xml" for kind in kinds),
        "lefthand": options.lefthand,
        "crossings.guess": options.pedestrians,
        **_NETCONVERT,
    }
    return [f"--{name}={value}" for name, value in settings.items()]


def _renamed(network: str, signals: dict[str, str], streets: dict[str, str]) -> str:
    """Give streets their names, and signals short ones. netconvert names a signal after all its nodes."""
    network = re.sub(r'(<tlLogic id="| tl=")([^"]+)', lambda found: found[1] + signals[found[2]], network)
    return re.sub(r'(<edge [^>]* name=")([^"]+)', lambda found: found[1] + escape(streets[found[2]]), network)


def _metres(start: Place, end: Place) -> float:
    """Measure the distance between two places that are close together."""
    east = (start[1] - end[1]) * math.cos(math.radians(start[0]))
    return math.hypot(start[0] - end[0], east) * _METRES_PER_DEGREE


def _describe_import(streets: Streets, built: _BuiltNetwork, names: dict[str, str], options: Options) -> Report:
    """Report what was made of the map, guessed and dropped. `names` are the signals' new ids."""
    lone = [node for node, place in streets.signals.items() if not built.signal_near(place)]
    kept = {piece.way: piece.tags for number, piece in streets.pieces.items() if str(number) in built.pieces}
    report = Report()
    report.made = [
        f"Signals: {len(names)}, joined from {len(streets.signals) - len(lone)} signal nodes of the map.",
        "The map data is © OpenStreetMap contributors, under the Open Database Licence.",
    ]
    if not options.lefthand:
        report.guessed.append("Traffic keeps to the right. Give --lefthand if it does not.")
    report.guessed += [
        "The signal programs, which maps do not hold: fixed-time plans by netconvert, not the town's own.",
        f"The demand: random trips that pass a signal, and use up to {generated.LOAD:.0%} of the estimated capacities. "
        "Change it with --scale, or import counts with --network.",
    ]
    if options.pedestrians:
        report.guessed.append("Sidewalks on both sides of the streets, and crossings at their junctions.")
    for key, what in (("maxspeed", "speed limit"), ("lanes", "number of lanes")):
        if missing := sum(tags.keys().isdisjoint((key, f"{key}:forward", f"{key}:backward")) for tags in kept.values()):
            report.guessed.append(f"The {what} of {missing} of {len(kept)} mapped ways, from their class of road.")
    if streets.others:
        common = listed([f"{kind} {count}" for kind, count in streets.others.most_common()], 6)
        report.dropped.append(f"Ways that are not streets for cars: {streets.others.total()} ({common}).")
    dropped = {
        "Streets that are closed to cars": streets.closed,
        "Bus lanes, and other lanes or directions that are closed to cars, on streets": streets.reduced,
        "The way through barriers that stop cars, at nodes": sorted(streets.barriers),
        "Stretches whose nodes the map lacks, as at its edge, on streets": streets.incomplete,
        "Streets that are cut off from the rest, or now inside a junction": sorted(
            {piece.way for piece in streets.pieces.values()} - kept.keys()
        ),
        "Signal nodes that give no junction a signal, as at a crossing between junctions": lone,
    }
    report.dropped += [f"{what}: {len(ids)} ({listed(ids, 6)})." for what, ids in dropped.items() if ids]
    rows = []
    for signal, name in names.items():
        meeting = {streets.names[street] for junction in built.junctions[signal] for street in built.streets[junction]}
        rows.append([name, "{:.5f}, {:.5f}".format(*built.place(signal)), " / ".join(sorted(meeting))])
    report.table = Table("Signals, from west to east:", ["signal", "latitude, longitude", "streets"], rows, left=3)
    return report
