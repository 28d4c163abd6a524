"""Another day's traffic between the same places."""

import copy
import math
from collections import defaultdict
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from tsc import seeds
from tsc.scenario.demand import Demand
from tsc.scenario.xmlfiles import seconds

_SHIFT_SECONDS = 150.0  # the most that a departure moves; the peaks of the hour stay
_SINGLE, _FLOWS = ("vehicle", "trip", "person"), ("flow", "personFlow")
_ORIGINS, _DESTINATIONS = ("from", "fromTaz", "fromJunction", "fromXY"), ("to", "toTaz", "toJunction", "toXY")


@dataclass(frozen=True)
class Variation:
    demand: Demand
    spread: float  # each flow between two places is scaled by 1, give or take this
    seed: int

    def apply(self, root: Element) -> None:
        """Rewrite a route file. Whatever keeps a timetable stays as it is."""
        routes = {route.get("id"): route for route in root.iter("route") if "id" in route.attrib}
        groups: dict[tuple[str, ...], list[Element]] = defaultdict(list)
        timed: list[tuple[float, Element]] = []
        latest = -math.inf
        for child in root:
            route = routes.get(child.get("route"))
            time = _start(child)
            latest = latest if time is None else time
            if child.tag in _SINGLE and time is not None and self._is_due(time) and self._is_free(child):
                groups[_places(child, route)].append(child)
                continue
            for flow in child if child.tag == "interval" else [child]:
                if flow.tag in _FLOWS and self._is_free(flow):
                    self._vary_flow(
                        flow, routes.get(flow.get("route")), child.attrib if child.tag == "interval" else {}
                    )
            is_traffic = child.tag in (*_SINGLE, *_FLOWS, "interval", "container", "containerFlow")
            timed.append((latest if is_traffic else -math.inf, child))
        for places, group in groups.items():
            timed += self._redraw(places, group)
        root[:] = [child for _, child in sorted(timed, key=lambda pair: pair[0])]

    def _is_due(self, time: float) -> bool:
        return self.demand.begin <= time < self.demand.end

    def _is_free(self, traveller: Element) -> bool:
        """Whether it has no line, ride or stop that ties it to the clock or to someone else."""
        tied = "line" in traveller.attrib or traveller.get("route") in self.demand.with_stops
        return not tied and not any(part.tag in ("stop", "ride") for part in traveller.iter())

    def _factor(self, places: tuple[str, ...]) -> float:
        return 1 + self.spread * (2 * seeds.uniform(self.seed, "flow", *places) - 1)

    def _redraw(self, places: tuple[str, ...], group: list[Element]) -> list[tuple[float, Element]]:
        """Drop or repeat evenly spaced members, so that the count is within one of the factor's."""
        factor, owed = self._factor(places), seeds.uniform(self.seed, "rounding", *places, group[0].get("id"))
        first, last, drawn = self.demand.begin, min(self.demand.last, self.demand.end - 1), []
        for member in group:
            count, owed = divmod(owed + factor, 1)
            for number in range(int(count)):
                own = copy.copy(member)
                own.attrib = member.attrib | {"id": member.attrib["id"] + "~again" * number}
                shift = _SHIFT_SECONDS * (2 * seeds.uniform(self.seed, "departure", own.tag, own.get("id")) - 1)
                time = _reflected(seconds(member.attrib["depart"]) + shift, first, last)
                own.set("depart", f"{time:.2f}")
                drawn.append((time, own))
        return drawn

    def _vary_flow(self, flow: Element, route: Element | None, interval: dict[str, str]) -> None:
        """SUMO then draws the departures, from the episode's seed."""
        values = {key: interval[key] for key in ("begin", "end") if key in interval} | flow.attrib
        first, last, count = self.demand.departures(flow.tag, values)
        rate = count / (last - first) * self._factor(_places(flow, route)) if last > first else 0
        if rate > 0 and not values.get("begin", "")[:1].isalpha():
            rates = ("number", "probability", "period")
            kept = {key: v for key, v in values.items() if key not in rates and not key.lower().endswith("perhour")}
            flow.attrib = kept | {"begin": f"{first:.2f}", "end": f"{last:.2f}", "period": f"exp({rate:.10f})"}


def _start(element: Element) -> float | None:
    try:
        return seconds(element.get("depart") or element.get("begin", ""))
    except ValueError:  # such as "triggered"
        return None


def _places(traveller: Element, route: Element | None) -> tuple[str, ...]:
    """Where it starts and ends. A route that another file defines stands for its own two ends."""
    found = []
    for part in (*traveller.iter(), *([] if route is None else [route])):
        found += [*(part.get(key) for key in _ORIGINS), *part.get("edges", "").split(), *map(part.get, _DESTINATIONS)]
    names = [name for name in found if name] or [traveller.get("route", "")]
    return names[0], names[-1]


def _reflected(time: float, first: float, last: float) -> float:
    """Back into the window, so that its ends keep their density."""
    return last - abs((time - first) % (2 * (last - first)) - (last - first)) if last > first else first
