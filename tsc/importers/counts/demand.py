"""Routes through a network that add up to the counts, and the file of random arrivals on them."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement

from tsc.importers.counts.network.geometry import Graph, Route
from tsc.importers.counts.volumes.window import Key, Window
from tsc.importers.tools import NETWORK, run_tool, write_xml
from tsc.scenario.xmlfiles import elements

TRIPS = 4000  # random ones, whose routes routeSampler.py chooses from
FRINGE_FACTOR = 10  # how much likelier a trip is to start or end at the network's border
MARGIN_METRES = 300.0  # of a route before its first count and after its last
# It keeps a car's vClass, since it was counted on turns that a map may close to trucks.
HEAVY = {"id": "counted_heavy", "length": "10", "accel": "1.2", "decel": "4", "guiShape": "truck"}

Demand = list[Counter[Route]]  # the vehicles on each route, in each interval


class Movements:
    """Finds the counted movements in a route."""

    def __init__(self, ways: Mapping[Key, Route]) -> None:
        self.starting: dict[Route, list[tuple[Key, Route]]] = defaultdict(list)
        for key, way in ways.items():
            self.starting[way[:2]].append((key, way))

    def along(self, route: Route) -> Iterator[tuple[Key, range]]:
        """Each with the places of its edges in the route."""
        for at, pair in enumerate(itertools.pairwise(route)):
            for key, way in self.starting.get(pair, ()):
                if route[at : at + len(way)] == way:
                    yield key, range(at, at + len(way))


def _candidates(
    folder: Path, graph: Graph, ways: Mapping[Key, Route], controlled: Collection[tuple[str, str]], source: str
) -> set[Route]:
    """Parts of the fastest routes of random trips, and for each movement a route that passes no other.

    The latter let any counts be met, even where more vehicles leave one signal than reach the next.
    """
    counted = {pair for way in ways.values() for pair in itertools.pairwise(way)} | set(controlled)
    routes = {
        graph.follow(way[0], MARGIN_METRES, True, counted)[::-1]
        + way[1:-1]
        + graph.follow(way[-1], MARGIN_METRES, False, counted)
        for way in ways.values()
    }
    trips = ("--end", TRIPS, "--fringe-factor", FRINGE_FACTOR, "--lanes", "--seed", 0, "--no-validate")
    run_tool("randomTrips.py", "-n", NETWORK, "-o", "trips.xml", *trips, folder=folder, source=source)
    routing = ("--route-files", "trips.xml", "--ignore-errors", "--no-warnings", "--remove-loops")
    run_tool("duarouter", "-n", NETWORK, "-o", "fastest.xml", *routing, folder=folder, source=source)
    movements = Movements(ways)
    for route in {tuple(e.attributes["edges"].split()) for e in elements(folder / "fastest.xml") if e.tag == "route"}:
        passed = [places for _, places in movements.along(route)]
        covered = {at for places in passed for at in places[:-1]}
        if passed and all(at in covered for at, pair in enumerate(itertools.pairwise(route)) if pair in controlled):
            first, last = passed[0][0], passed[-1][-1]
            while first and graph.length(*route[first : passed[0][0] + 1]) < MARGIN_METRES:
                first -= 1
            while last + 1 < len(route) and graph.length(*route[passed[-1][-1] : last + 1]) < MARGIN_METRES:
                last += 1
            routes.add(route[first : last + 1])
    return routes


def sample_routes(
    folder: Path,
    window: Window,
    graph: Graph,
    ways: Mapping[Key, Route],
    controlled: Collection[tuple[str, str]],
    source: str,
) -> Demand:
    """Let routeSampler.py choose. A way without a count gets no route, nor does another `controlled` pair."""
    candidates = sorted(_candidates(folder, graph, ways, controlled, source))
    # routeSampler.py writes ids unescaped, so it sees numbers in their place.
    edges = sorted({edge for route in candidates for edge in route})
    numbers = {edge: str(number) for number, edge in enumerate(edges)}
    routes, data, seconds = Element("routes"), Element("data"), window.step * 60
    for number, route in enumerate(candidates):
        SubElement(routes, "route", id=str(number), edges=" ".join(map(numbers.__getitem__, route)))
    demand: Demand = [Counter() for _ in range(window.minutes // window.step)]
    for at in range(len(demand)):
        interval = SubElement(data, "interval", begin=str(at * seconds), end=str((at + 1) * seconds))
        for key, way in ways.items():
            first, *via, last = map(numbers.__getitem__, way)
            relation = {"from": first, "to": last, "count": str(window.counts[key][at] if key in window.counts else 0)}
            SubElement(interval, "edgeRelation", relation | ({"via": " ".join(via)} if via else {}))
    write_xml(folder / "candidates.xml", routes)
    write_xml(folder / "turns.xml", data)
    files = ("-r", "candidates.xml", "-t", "turns.xml", "-o", "sampled.xml")
    run_tool("routeSampler.py", *files, "--write-flows", "number", folder=folder, source=source)
    for tag, values, _, _ in elements(folder / "sampled.xml"):
        if tag == "flow":
            own, count = demand[round(float(values["end"]) / seconds) - 1], int(values["number"])
        elif tag == "route":
            own[tuple(edges[int(number)] for number in values["edges"].split())] += count
    return demand


def write_demand(
    path: Path, demand: Sequence[Mapping[Route, int]], seconds: int, car: Element | None, heavy_share: float
) -> None:
    """Write Poisson flows, so that each seed is another day with the same mean. Without a `car`, SUMO's drives."""
    root, kind = Element("routes"), {}
    if car is not None:
        root.append(car)
        kind["type"] = car.attrib["id"]
    if heavy_share:
        SubElement(root, "vType", HEAVY)
        types = f"{kind.get('type', 'DEFAULT_VEHTYPE')} {HEAVY['id']}"
        shares = f"{1 - heavy_share:.6f} {heavy_share:.6f}"
        SubElement(root, "vTypeDistribution", id="counted", vTypes=types, probabilities=shares)
        kind["type"] = "counted"
    used = sorted({route for interval in demand for route, count in interval.items() if count})
    for number, route in enumerate(used):
        SubElement(root, "route", id=f"r{number}", edges=" ".join(route))
    for (at, interval), (number, route) in itertools.product(enumerate(demand), enumerate(used)):
        if count := interval.get(route):
            times = {
                "begin": str(at * seconds),
                "end": str((at + 1) * seconds),
                "period": f"exp({count / seconds:.9f})",
            }
            flow = {"id": f"r{number}_{at}", **kind, "route": f"r{number}", **times}
            SubElement(root, "flow", flow, departLane="best", departSpeed="max")
    write_xml(path, root)
