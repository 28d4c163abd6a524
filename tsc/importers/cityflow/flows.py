"""Convert CityFlow's flow files to SUMO's vehicle types, vehicles and flows."""

import heapq
import math
import statistics
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from xml.etree.ElementTree import Element

from tsc.importers.cityflow import schema
from tsc.importers.cityflow.jsonfile import JsonFile, Place
from tsc.importers.cityflow.network import VEHICLE_CLASS
from tsc.importers.cityflow.roadnet import Roadnet, known_id
from tsc.importers.tools import add

HOUR = 3600.0
MAX_SECONDS = 7 * 24 * HOUR  # until the last departure
MAX_VEHICLES = 1_000_000
_LAG = 0.15  # seconds on tau, for what CityFlow loses where paths meet; fitted to the vehicles per saturated green
_ENTERING = {"departLane": "best", "departPos": 0, "departSpeed": 0}


@dataclass(frozen=True)
class Flow:
    """Vehicles of one type on one route, which depart every `interval` seconds from `start`."""

    id: str
    driver: tuple[tuple[str, object], ...]  # the attributes of its vehicle type
    route: tuple[str, ...]
    start: float
    interval: float
    count: int | None  # None if it never ends

    def vehicles(self, end: float) -> int:
        """Count the vehicles that are due before `end` seconds."""
        due = max(math.ceil((end - self.start) / self.interval), 0)
        return due if self.count is None else min(due, self.count)


@dataclass
class Demand:
    """The flows of all files, and an account of the entries that were completed or left out."""

    flows: list[Flow] = field(default_factory=list)
    completed: int = 0  # routes that had gaps
    dropped: dict[str, list[Place]] = field(default_factory=lambda: defaultdict(list))  # entries, by the reason

    @property
    def end(self) -> float:
        """The seconds of an episode: the papers' hour, or as many hours as the flows that end need."""
        last = max(flow.start + ((flow.count or 1) - 1) * flow.interval for flow in self.flows)
        return max(math.ceil(last / HOUR), 1) * HOUR

    @property
    def vehicles(self) -> int:
        """The number of vehicles that are due in an episode."""
        end = self.end
        return sum(flow.vehicles(end) for flow in self.flows)


class _Router:
    """Completes routes. The roads that a flow names are anchors, which CityFlow joins by the shortest way."""

    def __init__(self, roadnet: Roadnet) -> None:
        self._onward: dict[str, dict[str, float]] = defaultdict(dict)
        for link in roadnet.links():
            self._onward[link.start.id][link.end.id] = link.end.length
        self._ways: dict[tuple[str, str], tuple[str, ...] | None] = {}

    def route(self, anchors: Sequence[str]) -> tuple[str, ...] | None:
        """List all roads of the route over these anchors, or return None if no way joins two of them."""
        roads = tuple(anchors[:1])
        for pair in pairwise(anchors):
            if pair not in self._ways:
                self._ways[pair] = self._shortest_way(*pair)
            if (way := self._ways[pair]) is None:
                return None
            roads += way
        return roads

    def _shortest_way(self, start: str, end: str) -> tuple[str, ...] | None:
        """Find the roads after `start` on the shortest way to `end`, or None if there is no way."""
        frontier, seen = [(0.0, start, tuple[str, ...]())], set()
        while frontier:
            metres, road, way = heapq.heappop(frontier)
            if road == end:
                return way
            if road not in seen:
                seen.add(road)
                for following, length in self._onward[road].items():
                    heapq.heappush(frontier, (metres + length, following, (*way, following)))
        return None


def _driver(vehicle: schema.Vehicle, limit: float, step: float, lane_changes: bool) -> tuple[tuple[str, object], ...]:
    """List the attributes of a SUMO vehicle type that drives like `vehicle` on roads with this speed `limit`.

    It is a Krauss driver without randomness, who keeps CityFlow's gap at the cruising speed v. That gap is
    v * headwayTime there and minGap + v * tau here, and in neither less than minGap and one step's drive.
    """
    cruising_speed = min(vehicle.max_speed, limit)
    attributes = {
        "vClass": VEHICLE_CLASS,
        "length": vehicle.length,
        "width": vehicle.width,
        "minGap": vehicle.min_gap,
        "maxSpeed": vehicle.max_speed,
        "accel": vehicle.max_pos_acc,
        "decel": min(vehicle.usual_neg_acc, vehicle.max_neg_acc),
        "tau": round(max(vehicle.headway_time - vehicle.min_gap / cruising_speed, step) + _LAG, 3),
        "sigma": 0,
        "speedDev": 0,
        "lcStrategic": 1000,  # never leave a lane that leads on for one that does not
        "lcKeepRight": 0,
        "lcSpeedGain": int(lane_changes),
    }
    return tuple(attributes.items())


def _checked_times(entry: schema.Flow, place: Place) -> tuple[float, float, float]:
    """Check and return the start, the end and the interval of a flow, in seconds."""
    for key, time in (("startTime", entry.start_time), ("endTime", entry.end_time)):
        if time > MAX_SECONDS:
            raise place.at(key).error(
                f"{time:,.0f} s is beyond the limit of a week ({MAX_SECONDS:,.0f} s). Lower it. A flow that goes "
                "on for ever has an endTime of -1."
            )
    is_single = entry.start_time == entry.end_time
    interval = 1.0 if is_single else place.required("interval", entry.interval)
    if interval < 1:  # as CityFlow demands
        raise place.at("interval").error(f"this must be at least 1, and is {interval:g}. Correct it.")
    return entry.start_time, entry.end_time, interval


def read_flows(files: Sequence[JsonFile], roadnet: Roadnet, step: float, lane_changes: bool) -> Demand:
    """Convert the entries of the flow files, which are numbered as if the files were one.

    Args:
        files: The flow files.
        roadnet: The roads that their routes name.
        step: The seconds of one step of the simulation.
        lane_changes: Whether drivers change lanes to go faster.
    """
    demand, router = Demand(), _Router(roadnet)
    usual_limit = statistics.median_high(road.top_speed for road in roadnet.roads.values())
    entries = [(entry, file.root.at(at)) for file in files for at, entry in enumerate(file.parse(list[schema.Flow]))]
    for number, (entry, place) in enumerate(entries):
        anchors = [
            roadnet.roads[known_id(name, roadnet.roads, "road", place.at("route", at))].id
            for at, name in enumerate(entry.route)
        ]
        start, end, interval = _checked_times(entry, place)
        route = router.route(anchors)
        if route is None:
            demand.dropped["no way joins the roads of the route"].append(place)
        elif len(route) < 2:
            demand.dropped["the route has fewer than two roads"].append(place)
        elif end != -1 and end < start:
            demand.dropped["endTime is before startTime"].append(place)
        else:
            count = None if end == -1 else math.floor((end - start) / interval + 1e-9) + 1
            driver = _driver(entry.vehicle, usual_limit, step, lane_changes)
            demand.flows.append(Flow(f"flow_{number}", driver, route, start, interval, count))
            if not set(route) <= set(anchors):
                demand.completed += 1
    return demand


def routes_xml(demand: Demand) -> Element:
    """Build SUMO's route file. A flow of one vehicle becomes a plain vehicle."""
    root = Element("routes")
    drivers = {driver: f"type_{n}" for n, driver in enumerate(dict.fromkeys(flow.driver for flow in demand.flows))}
    for driver, name in drivers.items():
        add(root, "vType", {"id": name, **dict(driver)})
    for flow in sorted(demand.flows, key=lambda flow: flow.start):
        if flow.count == 1:
            tag, times = "vehicle", {"id": f"{flow.id}_0", "depart": flow.start}
        else:
            tag, times = "flow", {"id": flow.id, "begin": flow.start, "period": flow.interval, "number": flow.count}
        element = add(root, tag, {**times, "type": drivers[flow.driver], **_ENTERING})
        add(element, "route", {"edges": " ".join(flow.route)})
    return root
