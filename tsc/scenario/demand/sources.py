"""The elements of a scenario's files that send travellers, and what ties each to the clock or to others."""

import enum
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from tsc.scenario.demand.departures import TRAVELLERS, VEHICLES, Random, Regular, departures_of, is_triggered
from tsc.scenario.description import Scenario
from tsc.scenario.sumo_options import is_on
from tsc.scenario.xmlfiles import read_tree

RIDES = ("ride", "transport")
_DEFINES = {"route": "route", "routeDistribution": "route", "vType": "type", "vTypeDistribution": "type"}  # by tag
_NAMES = {"route": "route", "refId": "route", "routes": "route", "type": "type", "vTypes": "type"}  # by attribute
_ORIGINS = ("from", "fromTaz", "fromJunction", "fromXY", "fromLonLat")
_DESTINATIONS = ("to", "toTaz", "toJunction", "toXY", "toLonLat")


class Tie(enum.Enum):
    """What keeps a traveller from being moved in time, dropped or copied by itself."""

    FREE = "may depart at any time"
    BOUND = "has a stop, a ride, a rider or a trigger"
    SERVICE = "runs to a timetable, or is a taxi on call"


@dataclass(frozen=True)
class Source:
    """An element that sends travellers: a single one, or a flow."""

    element: Element
    departures: Regular | Random
    tie: Tie
    places: tuple[str, str]  # where its travellers start and end

    @property
    def is_flow(self) -> bool:
        return "flow" in self.element.tag.lower()

    @property
    def is_triggered(self) -> bool:
        return is_triggered(self.element.attrib)


def read_sources(scenario: Scenario) -> list[Source]:
    """Read all elements that send travellers, in the order of the files, but for calibrators and saved states."""
    roots = [read_tree(path) for path in scenario.files if path in scenario.traffic_files]
    if scenario.generated:
        roots.append(ElementTree.fromstring(scenario.generated))
    named = {
        (_DEFINES[part.tag], part.attrib["id"]): part
        for root in roots
        for part in root.iter()
        if part.tag in _DEFINES and "id" in part.attrib
    }
    end = math.inf if scenario.open_ended else scenario.end
    elements = [element for root in roots for element in take_travellers(root)]
    ridden = {name for element in elements for name in rides_of(element)}
    ridden -= {element.get("line") for element in elements if not is_triggered(element.attrib)}  # those of services
    ridden |= {name.rpartition(".")[0] for name in ridden}  # the flows that those may belong to
    sources = []
    for element in elements:
        parts = list(_parts(element, named, set()))
        departures = departures_of(element.tag, element.attrib, scenario.begin, end)
        sources.append(Source(element, departures, _tie(element, parts, ridden), _places(element, parts)))
    return sources


def take_travellers(root: Element) -> list[Element]:
    """Remove the travellers from a file, and return them. A flow takes the times of its interval with it."""
    taken = []
    for child in root:
        for element in child if child.tag == "interval" else [child]:
            if element.tag in TRAVELLERS:
                times = {key: child.attrib[key] for key in ("begin", "end") if key in child.attrib}
                element.attrib = times | element.attrib
                taken.append(element)
        if child.tag == "interval":
            child[:] = [element for element in child if element.tag not in TRAVELLERS]
    root[:] = [child for child in root if child.tag not in TRAVELLERS]
    return taken


def rides_of(traveller: Element) -> list[str]:
    """List the vehicles and lines that a person or a container names in its rides."""
    return [name for part in traveller if part.tag in RIDES for name in part.get("lines", "").split()]


def _parts(element: Element, named: Mapping[tuple[str, str], Element], seen: set[tuple[str, str]]) -> Iterator[Element]:
    """Yield the element, all that lies in it, and every route and type that those name, however indirectly."""
    for part in element.iter():
        yield part
        for attribute in sorted(part.attrib.keys() & _NAMES.keys()):
            for key in ((_NAMES[attribute], name) for name in part.attrib[attribute].split()):
                if key in named and key not in seen:
                    seen.add(key)
                    yield from _parts(named[key], named, seen)


def _tie(element: Element, parts: list[Element], ridden: set[str]) -> Tie:
    """Find what ties an element's travellers, from its `_parts` and the ids of vehicles that are `ridden` in."""
    triggered, stops = is_triggered(element.attrib), [part for part in parts if part.tag == "stop"]
    if element.tag in VEHICLES and (
        element.get("depart") == "split"
        or (element.get("line") and not triggered)
        or any(map(_is_timetabled, stops))
        or any(part.get("key") == "has.taxi.device" and is_on(part.get("value", "")) for part in parts)
    ):
        return Tie.SERVICE
    has_riders = element.tag in VEHICLES and element.get("id") in ridden
    if triggered or stops or has_riders or any(part.tag in RIDES for part in parts):
        return Tie.BOUND
    return Tie.FREE


def _is_timetabled(stop: Element) -> bool:
    """Tell a stop of public transport from that of a private vehicle, which may be parked until some time."""
    if not stop.attrib.keys().isdisjoint(("busStop", "trainStop", "split", "join")):
        return True
    parked = "parkingArea" in stop.attrib or is_on(stop.get("parking", "false"))
    return not parked and ("until" in stop.attrib or "arrival" in stop.attrib)


def _places(element: Element, parts: list[Element]) -> tuple[str, str]:
    """Find where an element's travellers start and end: the first and last place that its `_parts` name."""
    names = [
        name
        for part in parts
        for name in (*map(part.get, _ORIGINS), *part.get("edges", "").split(), *map(part.get, _DESTINATIONS))
        if name
    ] or [element.get("route", "")]
    return names[0], names[-1]
