"""Single travellers: how they are made from a flow, and the order in which SUMO must read them."""

import itertools
import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from copy import copy, deepcopy
from typing import NamedTuple
from xml.etree.ElementTree import Element

from tsc.scenario.demand.departures import RATES, VEHICLES, Regular, is_triggered, milliseconds
from tsc.scenario.demand.sources import Source, Tie, rides_of
from tsc.scenario.xmlfiles import seconds

_OF_A_FLOW = ("begin", "end", "number", *RATES)


class Traveller(NamedTuple):
    """One vehicle, person or container. A service that is a flow stays one, as SUMO's journey planner needs."""

    source: Source
    element: Element
    time: int  # of its departure; for one that is triggered, as `departures_of` has it

    @property
    def id(self) -> str:
        return self.element.get("id", "")

    @property
    def is_vehicle(self) -> bool:
        return self.element.tag in VEHICLES

    @property
    def starts_in(self) -> str:
        """The id of the vehicle that it starts aboard, or an empty text."""
        return next(iter(self.rides()), "") if self.source.is_triggered else ""

    def moved_to(self, time: int) -> "Traveller":
        """Make the same traveller with another time of departure."""
        if time == self.time:
            return self
        element = copy(self.element)
        element.attrib = self.element.attrib | {"depart": _as_seconds(time)}
        return Traveller(self.source, element, time)

    def names(self) -> set[str]:
        """List what a ride can call this vehicle."""
        return {self.id, self.element.get("line", self.id)} if self.is_vehicle else set()

    def rides(self) -> list[str]:
        """List the vehicles and lines that it rides in."""
        return rides_of(self.element)


def unchanged(source: Source) -> Traveller:
    """Make the traveller of a source just as it is written."""
    return Traveller(source, source.element, source.departures.first)


def members(flow: Source, times: Iterable[int], taken: Collection[str]) -> list[Traveller]:
    """Make the travellers of a `flow` that depart at these `times`, with none of the ids that are `taken`."""
    made = []
    for element, time in zip(_elements(flow.element, taken), times, strict=False):
        if not flow.is_triggered:
            element.set("depart", _as_seconds(time))
        if element.tag in VEHICLES and isinstance(flow.departures, Regular):
            _put_off_stops(element, time - flow.departures.first)
        made.append(Traveller(flow, element, time))
    return made


def _elements(flow: Element, taken: Collection[str] = ()) -> Iterator[Element]:
    """Yield single travellers like those of the `flow` without end, under the ids that SUMO would give them."""
    values = {name: value for name, value in flow.items() if name not in _OF_A_FLOW}
    tag = flow.tag.removesuffix("Flow")
    if tag == "flow":
        routed = "route" in values or any(part.tag.startswith("route") for part in flow)
        tag = "vehicle" if routed else "trip"
    for number in itertools.count():
        if (name := f"{values.get('id', '')}.{number}") not in taken:
            element = Element(tag, values, id=name, depart=flow.get("begin", ""))
            element.extend(flow)
            yield element


def _put_off_stops(vehicle: Element, delay: int) -> None:
    """Let its stops end later, as SUMO does for the later vehicles of a regular flow."""
    if vehicle.find(".//stop[@until]") is not None:
        vehicle[:] = map(deepcopy, vehicle)
        for stop in vehicle.iterfind(".//stop[@until]"):
            stop.set("until", _as_seconds(milliseconds(seconds(stop.attrib["until"])) + delay))


def split_triggered_flows(root: Element) -> None:
    """Write triggered flows as single vehicles. SUMO would charge those of a flow for all the time before boarding."""
    children: list[Element] = []
    for child in root:
        if child.tag == "flow" and is_triggered(child.attrib) and "number" in child.attrib:
            children += itertools.islice(_elements(child), int(child.attrib["number"]))
        else:
            children.append(child)
    root[:] = children


def route_file(travellers: Sequence[Traveller]) -> Element:
    """Make a route file in the order that SUMO needs: by time, after the vehicles that others must find loaded."""

    def place(traveller: Traveller) -> float:
        on_a_line = traveller.source.tie is Tie.SERVICE and traveller.element.get("line")
        return -math.inf if on_a_line or traveller.source.is_triggered else traveller.time

    vehicles = {traveller.id: place(traveller) for traveller in travellers if traveller.is_vehicle}

    def key(traveller: Traveller) -> tuple[float, bool]:
        if traveller.starts_in:
            return vehicles.get(traveller.starts_in, -math.inf), True
        return place(traveller), False

    root = Element("routes")
    root.extend(traveller.element for traveller in sorted(travellers, key=key))
    return root


def _as_seconds(time: int) -> str:
    """Write milliseconds as the seconds of an attribute."""
    return f"{time / 1000:.3f}"
