"""Choose routes through a network that add up to the counts, with SUMO's routeSampler.py."""

import itertools
from collections import Counter
from collections.abc import Collection, Mapping
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement

from tsc.importers.counts.demand import Demand, MovementFinder
from tsc.importers.counts.network.geometry import Graph, Route
from tsc.importers.counts.volumes.window import Key, Window
from tsc.importers.tools import NETWORK, run_tool, write_xml
from tsc.scenario.xmlfiles import elements

TRIPS = 4000  # random ones, whose routes routeSampler.py chooses from
FRINGE_FACTOR = 10  # how much likelier a trip is to start or end at the network's border
MARGIN_METRES = 300.0  # of a route before its first count and after its last


def _fastest_routes(folder: Path, source: str) -> set[Route]:
    """Find the fastest routes of random trips through NETWORK in `folder`."""
    trips = ("--end", TRIPS, "--fringe-factor", FRINGE_FACTOR, "--lanes", "--seed", 0, "--no-validate")
    run_tool("randomTrips.py", "-n", NETWORK, "-o", "trips.xml", *trips, folder=folder, source=source)
    routing = ("--route-files", "trips.xml", "--ignore-errors", "--no-warnings", "--remove-loops")
    run_tool("duarouter", "-n", NETWORK, "-o", "fastest.xml", *routing, folder=folder, source=source)
    return {tuple(values["edges"].split()) for tag, values, _, _ in elements(folder / "fastest.xml") if tag == "route"}


def _trimmed(route: Route, first_counted: int, last_counted: int, graph: Graph) -> Route:
    """Cut a route down to the edges between these two positions, and MARGIN_METRES on either side."""
    first, last = first_counted, last_counted
    while first > 0 and graph.length(*route[first : first_counted + 1]) < MARGIN_METRES:
        first -= 1
    while last + 1 < len(route) and graph.length(*route[last_counted : last + 1]) < MARGIN_METRES:
        last += 1
    return route[first : last + 1]


def _candidate_routes(
    folder: Path, graph: Graph, ways: Mapping[Key, Route], controlled: Collection[tuple[str, str]], source: str
) -> set[Route]:
    """Collect the routes to choose from: parts of fastest routes, and for each movement one that passes no other.

    The latter let any counts be met, even where more vehicles leave one signal than reach the next.
    """
    counted = {pair for way in ways.values() for pair in itertools.pairwise(way)} | set(controlled)
    routes = set()
    for way in ways.values():
        before = graph.follow(way[0], MARGIN_METRES, back=True, barred=counted)
        after = graph.follow(way[-1], MARGIN_METRES, back=False, barred=counted)
        routes.add(before[::-1] + way[1:-1] + after)
    finder = MovementFinder(ways)
    for route in _fastest_routes(folder, source):
        passed = [places for _, places in finder.along(route)]
        covered = {at for places in passed for at in places[:-1]}
        if passed and all(at in covered for at, pair in enumerate(itertools.pairwise(route)) if pair in controlled):
            routes.add(_trimmed(route, passed[0][0], passed[-1][-1], graph))
    return routes


def sample_routes(
    folder: Path,
    window: Window,
    graph: Graph,
    ways: Mapping[Key, Route],
    controlled: Collection[tuple[str, str]],
    source: str,
) -> Demand:
    """Let routeSampler.py put vehicles on routes so that they add up to the window's counts.

    Args:
        folder: A scratch folder that holds NETWORK.
        window: The counts.
        graph: The roads of that network.
        ways: The edges of each movement. One without a count gets no vehicles.
        controlled: The pairs of edges at the counted signals. One that is part of no movement gets no vehicles.
        source: The name of the network, for a message.
    """
    candidates = sorted(_candidate_routes(folder, graph, ways, controlled, source))
    # routeSampler.py writes ids unescaped, so it sees numbers in their place.
    edges = sorted({edge for route in candidates for edge in route})
    numbers = {edge: str(number) for number, edge in enumerate(edges)}
    routes, data = Element("routes"), Element("data")
    seconds = window.step * 60
    for number, route in enumerate(candidates):
        SubElement(routes, "route", id=str(number), edges=" ".join(map(numbers.__getitem__, route)))
    demand: Demand = [Counter() for _ in range(window.minutes // window.step)]
    for at in range(len(demand)):
        interval = SubElement(data, "interval", begin=str(at * seconds), end=str((at + 1) * seconds))
        for key, way in ways.items():
            first, *via, last = map(numbers.__getitem__, way)
            relation = {"from": first, "to": last, "count": str(window.counts[key][at] if key in window.counts else 0)}
            if via:
                relation["via"] = " ".join(via)
            SubElement(interval, "edgeRelation", relation)
    write_xml(folder / "candidates.xml", routes)
    write_xml(folder / "turns.xml", data)
    files = ("-r", "candidates.xml", "-t", "turns.xml", "-o", "sampled.xml")
    run_tool("routeSampler.py", *files, "--write-flows", "number", folder=folder, source=source)
    for tag, values, _, _ in elements(folder / "sampled.xml"):
        if tag == "flow":
            in_interval = demand[round(float(values["end"]) / seconds) - 1]
            count = int(values["number"])
        elif tag == "route":  # that of the flow before it
            in_interval[tuple(edges[int(number)] for number in values["edges"].split())] += count
    return demand
