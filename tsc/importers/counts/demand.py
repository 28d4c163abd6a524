"""The vehicles on each route, and the file of random arrivals that is written for them."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement

from tsc.importers.counts.network.geometry import Route
from tsc.importers.counts.volumes.window import Key
from tsc.importers.tools import write_xml

# It keeps a car's vClass, since it was counted on turns that a map may close to trucks.
HEAVY = {"id": "counted_heavy", "length": "10", "accel": "1.2", "decel": "4", "guiShape": "truck"}

Demand = list[Counter[Route]]  # the vehicles on each route, in each interval


class MovementFinder:
    """Finds the counted movements in a route."""

    def __init__(self, ways: Mapping[Key, Route]) -> None:
        """Take the edges of each movement."""
        self.starting: dict[Route, list[tuple[Key, Route]]] = defaultdict(list)
        for key, way in ways.items():
            self.starting[way[:2]].append((key, way))

    def along(self, route: Route) -> Iterator[tuple[Key, range]]:
        """Yield each movement that a route makes, with the positions of its edges in the route."""
        for at, pair in enumerate(itertools.pairwise(route)):
            for key, way in self.starting.get(pair, ()):
                if route[at : at + len(way)] == way:
                    yield key, range(at, at + len(way))


def write_demand(
    path: Path, demand: Sequence[Mapping[Route, int]], seconds: int, car: Element | None, heavy_share: float
) -> None:
    """Write Poisson flows, so that each seed is another day with the same mean.

    Args:
        path: The route file to write.
        demand: The mean number of vehicles on each route, in each interval.
        seconds: The length of an interval.
        car: The vehicle type of the cars, or None for SUMO's default.
        heavy_share: The share of trucks and buses in every flow.
    """
    root = Element("routes")
    kind = {}  # the flows' attribute `type`, unless they have SUMO's default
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
