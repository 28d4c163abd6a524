"""Flow files, as SUMO's vehicle types, vehicles and flows."""

import heapq
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from xml.etree.ElementTree import Element

from tsc.importers.cityflow.network import VEHICLE_CLASS
from tsc.importers.cityflow.roadnet import Road, Roadnet, look_up
from tsc.importers.cityflow.values import Value
from tsc.importers.tools import add

HOUR = 3600.0
MAX_SECONDS = 7 * 24 * HOUR  # until the last departure
MAX_VEHICLES = 1_000_000
_LAG = 0.15  # seconds on tau, for what CityFlow loses where paths meet; fitted to the vehicles per saturated green
_POSITIVE = ("length", "width", "maxSpeed", "maxPosAcc", "maxNegAcc", "usualNegAcc")
_ENTERING = {"departLane": "best", "departPos": 0, "departSpeed": 0}


@dataclass(frozen=True)
class Flow:
    id: str
    driver: tuple[tuple[str, object], ...]  # the attributes of its vehicle type
    route: tuple[str, ...]
    start: float
    interval: float
    count: int | None  # None if it never ends

    def vehicles(self, end: float) -> int:
        """Those that are due before `end`."""
        due = max(math.ceil((end - self.start) / self.interval), 0)
        return due if self.count is None else min(due, self.count)


@dataclass
class Demand:
    flows: list[Flow] = field(default_factory=list)
    completed: int = 0  # routes that had gaps
    dropped: dict[str, list[Value]] = field(default_factory=lambda: defaultdict(list))  # entries, by the reason

    @property
    def end(self) -> float:
        """The papers' hour, or as many hours as the flows that end need."""
        last = max(flow.start + ((flow.count or 1) - 1) * flow.interval for flow in self.flows)
        return max(math.ceil(last / HOUR), 1) * HOUR

    @property
    def vehicles(self) -> int:
        """Count those that are due in an episode."""
        end = self.end
        return sum(flow.vehicles(end) for flow in self.flows)


class _Router:
    """The roads of a route are anchors, which CityFlow joins by the shortest way."""

    def __init__(self, roadnet: Roadnet) -> None:
        self._onward: dict[str, dict[str, float]] = defaultdict(dict)
        for link in roadnet.links():
            self._onward[link.start.id][link.end.id] = link.end.length
        self._ways: dict[tuple[str, str], tuple[str, ...] | None] = {}

    def route(self, anchors: Sequence[str]) -> tuple[str, ...] | None:
        roads = tuple(anchors[:1])
        for pair in pairwise(anchors):
            if pair not in self._ways:
                self._ways[pair] = self._way(*pair)
            if (way := self._ways[pair]) is None:
                return None
            roads += way
        return roads

    def _way(self, start: str, end: str) -> tuple[str, ...] | None:
        """The roads after `start`."""
        frontier, seen = [(0.0, start, tuple[str, ...]())], set()
        while frontier:
            metres, road, way = heapq.heappop(frontier)
            if road == end:
                return way
            if road not in seen:
                seen.add(road)
                for other, length in self._onward[road].items():
                    heapq.heappush(frontier, (metres + length, other, (*way, other)))
        return None


def _driver(vehicle: Value, limit: float, step: float, lane_changes: bool) -> tuple[tuple[str, object], ...]:
    """A Krauss driver without randomness, who keeps CityFlow's gap at the cruising speed v.

    That gap is v * headwayTime there and minGap + v * tau here, and in neither less than minGap and one step's drive.
    """
    own = {key: vehicle[key].positive() for key in _POSITIVE}
    gap, headway = (vehicle[key].number(low=0) for key in ("minGap", "headwayTime"))
    attributes = {
        "vClass": VEHICLE_CLASS,
        "length": own["length"],
        "width": own["width"],
        "minGap": gap,
        "maxSpeed": own["maxSpeed"],
        "accel": own["maxPosAcc"],
        "decel": min(own["usualNegAcc"], own["maxNegAcc"]),
        "tau": round(max(headway - gap / min(own["maxSpeed"], limit), step) + _LAG, 3),
        "sigma": 0,
        "speedDev": 0,
        "lcStrategic": 1000,  # never leave a lane that leads on for one that does not
        "lcKeepRight": 0,
        "lcSpeedGain": int(lane_changes),
    }
    return tuple(attributes.items())


def _top_speed(road: Road) -> float:
    return max(lane.speed for lane in road.lanes)


def read_flows(files: Sequence[Value], roadnet: Roadnet, step: float, lane_changes: bool) -> Demand:
    """Entries are numbered through all files, as if they were one."""
    demand, router = Demand(), _Router(roadnet)
    speeds = sorted(map(_top_speed, roadnet.roads.values()))
    for number, entry in enumerate(entry for file in files for entry in file.items()):
        anchors = [look_up(road, roadnet.roads, "road").id for road in entry["route"].items()]
        driver = _driver(entry["vehicle"], speeds[len(speeds) // 2], step, lane_changes)
        start, end = entry.get("startTime", 0).number(low=0), entry.get("endTime", -1).number(low=-1)
        interval = 1.0 if start == end else entry["interval"].number(low=1)  # as CityFlow demands
        for key, time in (("startTime", start), ("endTime", end)):
            if time > MAX_SECONDS:
                raise entry[key].error(
                    f"{time:,.0f} s is beyond the limit of a week ({MAX_SECONDS:,.0f} s). Lower it. A flow that goes "
                    "on for ever has an endTime of -1."
                )
        if (route := router.route(anchors)) is None:
            demand.dropped["no way joins the roads of the route"].append(entry)
        elif len(route) < 2:
            demand.dropped["the route has fewer than two roads"].append(entry)
        elif end != -1 and end < start:
            demand.dropped["endTime is before startTime"].append(entry)
        else:
            count = None if end == -1 else math.floor((end - start) / interval + 1e-9) + 1
            demand.flows.append(Flow(f"flow_{number}", driver, route, start, interval, count))
            demand.completed += not set(route) <= set(anchors)
    return demand


def routes_of(demand: Demand) -> Element:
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
