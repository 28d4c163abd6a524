"""What a scenario's route files hold, and demand for a network that has none."""

import math
import random
from collections import defaultdict
from dataclasses import dataclass, field
from html import escape
from pathlib import Path

from tsc.errors import InputError, suggestion
from tsc.scenario.roads import Roads
from tsc.scenario.xmlfiles import Element, seconds

RATE_PER_ENTRY = 200.0  # vehicles per hour
_DESTINATIONS = 8  # per entry
_FLOW_SECONDS = 86400.0  # how long SUMO runs a flow if neither it nor the scenario states an end
_TRAVELLERS = {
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

    def add(self, element: Element, path: Path, roads: Roads) -> None:
        tag, values, parent, line = element
        if tag in ("route", "trip", "flow", "walk", "personTrip"):
            for edge in " ".join(values.get(key, "") for key in ("edges", "from", "to", "via")).split():
                if edge not in roads.edges:
                    raise InputError(
                        f"{path}, line {line}: the network has no edge '{edge}'.{suggestion(edge, roads.ends)} "
                        "Correct the route, or use the network that it was made for."
                    )
        if tag == "interval":
            self.interval = {key: values[key] for key in ("begin", "end") if key in values}
        if tag not in _TRAVELLERS:
            return
        if parent == "interval":
            values = self.interval | values
        try:
            first, last, count = self._departures(tag, values)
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
            setattr(self, _TRAVELLERS[tag], getattr(self, _TRAVELLERS[tag]) + count)
            self.last = max(self.last, min(last, self.end))

    def _departures(self, tag: str, values: dict[str, str]) -> tuple[float, float, float]:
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


def generate(roads: Roads, rate: float | None, begin: float, end: float) -> tuple[str, float]:
    """A route file of Poisson flows between the network's borders, and its vehicles per hour.

    The flows are the same in every episode; SUMO's seed draws the arrivals.
    """
    onward: dict[str, set[str]] = defaultdict(set)
    for connection in roads.connections():
        source, target = roads.lanes[connection.source], roads.lanes[connection.target]
        if source.function == target.function == "normal" and source.cars and target.cars:
            turns_back = roads.ends[source.edge][0] == roads.ends[target.edge][1]
            if not turns_back:
                onward[source.edge].add(target.edge)
    reached = {edge for targets in onward.values() for edge in targets}
    # A closed network has no border, so its trips start and end on any road.
    entries = sorted(set(onward) - reached) or sorted(onward)
    exits = (reached - set(onward)) or reached
    chooser = random.Random(0)
    pairs = {}
    for entry in entries:
        if ends := sorted(_reachable(onward, entry) & exits - {entry}):
            pairs[entry] = chooser.sample(ends, min(len(ends), _DESTINATIONS))
    if not pairs:
        raise InputError("The network has no route for cars, so no demand can be generated. Give --routes.")
    if rate is None:
        rate = RATE_PER_ENTRY * (math.sqrt(len(pairs)) * 2 if set(onward) <= reached else len(pairs))
    flows = [
        f'    <flow id="{number}_{place}" from="{escape(entry)}" to="{escape(last)}" begin="{begin}" end="{end}" '
        f'period="exp({rate / 3600 / len(pairs) / len(ends):.9f})" departLane="best" departSpeed="max"/>'
        for number, (entry, ends) in enumerate(pairs.items())
        for place, last in enumerate(ends)
    ]
    return "\n".join(["<routes>", *flows, "</routes>", ""]), rate


def _reachable(onward: dict[str, set[str]], start: str) -> set[str]:
    seen, frontier = {start}, [start]
    while frontier:
        fresh = onward.get(frontier.pop(), set()) - seen
        seen |= fresh
        frontier += fresh
    return seen
