"""What a scenario's route files hold."""

import math
from dataclasses import dataclass, field
from pathlib import Path

from tsc.errors import InputError, suggestion
from tsc.scenario.roads import Roads
from tsc.scenario.xmlfiles import Element, seconds

_FLOW_SECONDS = 86400.0  # how long SUMO runs a flow if neither it nor the scenario states an end
TRAVELLERS = {
    "vehicle": "vehicles",
    "trip": "vehicles",
    "flow": "vehicles",
    "flowState": "vehicles",
    "person": "persons",
    "personFlow": "persons",
}


@dataclass
class Demand:
    """The travellers expected between `begin` and `end`. Random flows count with their mean."""

    begin: float
    end: float
    vehicles: float = 0.0
    persons: float = 0.0
    last: float = 0.0  # the time of the last departure
    latest: dict[Path, float] = field(default_factory=dict)  # the latest start so far in each file
    unsorted: dict[Path, int] = field(default_factory=dict)  # the first line that starts before that
    interval: dict[str, str] = field(default_factory=dict)  # the times of the last <interval>, for the flows in it
    with_stops: set[str] = field(default_factory=set)  # the ids of routes, and of distributions of them
    named: dict[str, str] = field(default_factory=dict)  # the ids of the last route, and of the one that it lies in

    def add(self, element: Element, path: Path, roads: Roads) -> None:
        tag, values, parent, line = element
        if tag in ("route", "trip", "flow", "walk", "personTrip"):
            for edge in " ".join(values.get(key, "") for key in ("edges", "from", "to", "via")).split():
                if edge not in roads.edges:
                    raise InputError(
                        f"{path}, line {line}: the network has no edge '{edge}'.{suggestion(edge, roads.ends)} "
                        "Correct the route, or use the network that it was made for."
                    )
        if tag in ("route", "routeDistribution"):
            self.named = (self.named if parent == "routeDistribution" else {}) | {tag: values.get("id", "")}
        if (tag, parent) == ("stop", "route"):
            self.with_stops.update(filter(None, self.named.values()))
        if tag == "interval":
            self.interval = {key: values[key] for key in ("begin", "end") if key in values}
        if tag not in TRAVELLERS:
            return
        if parent == "interval":
            values = self.interval | values
        try:
            first, last, count = self.departures(tag, values)
        except (ValueError, ZeroDivisionError):
            raise InputError(f"{path}, line {line}: <{tag}> has a time or rate that is not valid. Fix it.") from None
        if parent == "snapshot" and first == last:  # in a saved state, it may be under way already
            first = last = max(first, self.begin)
        if last > first:
            count *= max(min(last, self.end) - max(first, self.begin), 0) / (last - first)
        elif not self.begin <= first < self.end:
            count = 0
        if parent not in ("calibrator", "snapshot") and not values.get("depart", values.get("begin", ""))[:1].isalpha():
            if count and first < self.latest.get(path, first):
                self.unsorted.setdefault(path, line)
            if not values.get("line"):  # SUMO lets public transport come early in a file
                self.latest[path] = max(first, self.latest.get(path, first))
        if count:
            setattr(self, TRAVELLERS[tag], getattr(self, TRAVELLERS[tag]) + count)
            self.last = max(self.last, min(last, self.end))

    def departures(self, tag: str, values: dict[str, str]) -> tuple[float, float, float]:
        """The first time, the last time and the expected count."""

        def time(key: str, default: float) -> float:
            text = values.get(key, "")
            return default if not text or text[0].isalpha() else seconds(text)  # such as "triggered"

        if "flow" not in tag.lower():
            return time("depart", self.begin), time("depart", self.begin), 1
        rate = float(values.get("probability", 0))
        rate += sum(float(value) for key, value in values.items() if key.lower().endswith("perhour")) / 3600
        if period := values.get("period"):
            rate = float(period[4:-1]) if period.startswith("exp(") else 1 / seconds(period)
        first, number = time("begin", self.begin), float(values.get("number", 0))
        endless = self.end if self.end < math.inf else first + _FLOW_SECONDS
        last = time("end", first + number / rate if number and rate else max(endless, first))
        return first, last, number or rate * (last - first)
