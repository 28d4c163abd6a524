"""Single travellers: made from flows, gathered into the parties that ride together, copied, and written in order."""

import bisect
import math
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from copy import copy, deepcopy
from typing import NamedTuple
from xml.etree.ElementTree import Element

from tsc.scenario.demand.departures import RATES, VEHICLES, Regular, milliseconds
from tsc.scenario.demand.sources import RIDES, Source, Tie, rides_of
from tsc.scenario.xmlfiles import seconds

_OF_A_FLOW = ("begin", "end", "number", *RATES)
_NAMING = ("line", "lines", "intended", "expected", "expectedContainers", "permitted")  # hold ids or lines


class Traveller(NamedTuple):
    """One vehicle, person or container. A service that is a flow stays one, as SUMO's journey planner needs."""

    source: Source
    element: Element
    time: int  # of its departure; for one that is triggered, as `departures_of` has it

    @property
    def id(self) -> str:
        return self.element.get("id", "")

    @property
    def starts_aboard(self) -> bool:
        return self.source.is_triggered and self.element.tag not in VEHICLES

    def moved_to(self, time: int) -> "Traveller":
        if time == self.time:
            return self
        element = copy(self.element)
        element.attrib = self.element.attrib | {"depart": _text(time)}
        return Traveller(self.source, element, time)

    def names(self) -> set[str]:
        """List what a ride can call this vehicle."""
        if self.element.tag not in VEHICLES:
            return set()
        return {self.id, self.element.get("line", self.id)}

    def rides(self) -> list[str]:
        """List the vehicles and lines that it rides in."""
        return rides_of(self.element)


def unchanged(source: Source) -> Traveller:
    return Traveller(source, source.element, source.departures.first)


def members(flow: Source, times: Iterable[int]) -> list[Traveller]:
    """Make the travellers of a `flow` that depart at these `times`, with the ids that SUMO would give them."""
    values = {name: value for name, value in flow.element.items() if name not in _OF_A_FLOW}
    tag = flow.element.tag.removesuffix("Flow")
    if tag == "flow":
        routed = "route" in values or any(part.tag.startswith("route") for part in flow.element)
        tag = "vehicle" if routed else "trip"
    made = []
    for number, time in enumerate(times):
        depart = flow.element.attrib["begin"] if flow.is_triggered else _text(time)
        element = Element(tag, values | {"id": f"{values.get('id', '')}.{number}", "depart": depart})
        element.extend(flow.element)
        if tag in VEHICLES and isinstance(flow.departures, Regular):
            element[:] = [_later(part, time - flow.departures.first) for part in element]
        made.append(Traveller(flow, element, time))
    return made


def _later(part: Element, delay: int) -> Element:
    """Put off the end of a stop, as SUMO does for the later vehicles of a regular flow."""
    if part.tag != "stop" or "until" not in part.attrib:
        return part
    stop = copy(part)
    stop.attrib = part.attrib | {"until": _text(milliseconds(seconds(part.attrib["until"])) + delay)}
    return stop


def seated(travellers: Sequence[Traveller]) -> list[Traveller]:
    """Name the vehicle of each who starts aboard a flow: its latest one, counting both times from their first."""
    flows: dict[str, list[Traveller]] = defaultdict(list)
    for traveller in travellers:
        if traveller.source.is_flow and traveller.element.tag in VEHICLES:
            flows[traveller.source.element.get("id", "")].append(traveller)
    found = []
    for traveller in travellers:
        if traveller.starts_aboard and (vehicles := flows.get(next(iter(traveller.rides()), ""))):
            spaced = not traveller.source.element.attrib.keys().isdisjoint(RATES)
            time = vehicles[0].time + (traveller.time - traveller.source.departures.first if spaced else 0)
            vehicle = vehicles[bisect.bisect(vehicles, time, key=lambda vehicle: vehicle.time) - 1]
            element = deepcopy(traveller.element)
            next(part for part in element if part.tag in RIDES).set("lines", vehicle.id)
            found.append(traveller._replace(element=element))
        else:
            found.append(traveller)
    return found


def _riders_and_vehicles(travellers: Sequence[Traveller]) -> Iterator[tuple[int, int]]:
    """Pair them by their numbers. Vehicles that share a line are taken in turn, by riders from the same place."""
    called: dict[tuple[str, str], deque[int]] = defaultdict(deque)
    for number, traveller in enumerate(travellers):
        for name in traveller.names():
            called[name, traveller.source.places[0]].append(number)
            called[name, ""].append(number)
    for number, traveller in enumerate(travellers):
        for name in dict.fromkeys(traveller.rides()):
            if vehicles := called.get((name, traveller.source.places[0])) or called.get((name, "")):
                yield number, vehicles[0]
                vehicles.rotate(-1)


def parties(travellers: Sequence[Traveller]) -> list[list[Traveller]]:
    """Group vehicles with those who ride in them. Everybody else is a party of one."""
    party_of = [[number] for number in range(len(travellers))]
    for rider, vehicle in _riders_and_vehicles(travellers):
        smaller, larger = sorted((party_of[rider], party_of[vehicle]), key=len)
        if smaller is not larger:
            larger += smaller
            for member in smaller:
                party_of[member] = larger
    return [[travellers[member] for member in sorted(party)] for at, party in enumerate(party_of) if party[0] == at]


def copied(party: Sequence[Traveller], number: int) -> list[Traveller]:
    """Make a further party like this one, whose members name each other and not the originals."""
    inside = {name for member in party for name in (member.id, *member.names())}
    made = []
    for member in party:
        element = deepcopy(member.element)
        element.set("id", f"{member.id}~{number}")
        for part in element.iter():
            for key in part.attrib.keys() & _NAMING:
                names = (f"{name}~{number}" if name in inside else name for name in part.attrib[key].split())
                part.set(key, " ".join(names))
        made.append(member._replace(element=element))
    return made


def route_file(travellers: Sequence[Traveller]) -> Element:
    """Put them in the order that SUMO needs, which is by time, but for those that others must find loaded."""

    def place(traveller: Traveller) -> float:
        on_a_line = traveller.source.tie is Tie.SERVICE and traveller.element.get("line")
        return -math.inf if on_a_line or traveller.source.is_triggered else traveller.time

    vehicles = {traveller.id: place(traveller) for traveller in travellers if traveller.names()}

    def key(traveller: Traveller) -> tuple[float, bool]:
        if traveller.starts_aboard:
            return vehicles.get(next(iter(traveller.rides()), ""), -math.inf), True
        return place(traveller), False

    root = Element("routes")
    root.extend(traveller.element for traveller in sorted(travellers, key=key))
    return root


def _text(time: int) -> str:
    return f"{time / 1000:.3f}"
