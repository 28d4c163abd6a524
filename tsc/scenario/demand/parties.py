"""Parties: vehicles together with those who ride in them, which can be dropped or copied only as a whole."""

import bisect
from collections import defaultdict, deque
from collections.abc import Collection, Iterator, Sequence
from copy import deepcopy

from tsc.scenario.demand.departures import RATES
from tsc.scenario.demand.sources import RIDES
from tsc.scenario.demand.travellers import Traveller

_NAME_VEHICLES = ("line", "lines", "intended")  # attributes that hold their ids or lines
_NAME_RIDERS = ("expected", "expectedContainers", "permitted")  # of a stop
_ANY_VEHICLE, _ANYWHERE = "ANY", ""  # the first is SUMO's word


def seated(travellers: Sequence[Traveller]) -> list[Traveller]:
    """Give each rider who starts aboard a flow of vehicles the id of one of them.

    As in SUMO, the first rider sits in the first vehicle. One who comes t seconds later sits in the last that has
    departed t seconds after that.
    """
    flows: dict[str, list[Traveller]] = defaultdict(list)
    for traveller in travellers:
        if traveller.source.is_flow and traveller.is_vehicle:
            flows[traveller.source.element.get("id", "")].append(traveller)
    found = []
    for traveller in travellers:
        if vehicles := flows.get(traveller.starts_in):
            spaced = not traveller.source.element.attrib.keys().isdisjoint(RATES)
            time = vehicles[0].time + (traveller.time - traveller.source.departures.first if spaced else 0)
            vehicle = vehicles[bisect.bisect(vehicles, time, key=lambda vehicle: vehicle.time) - 1]
            element = deepcopy(traveller.element)
            next(part for part in element if part.tag in RIDES).set("lines", vehicle.id)
            found.append(traveller._replace(element=element))
        else:
            found.append(traveller)
    return found


def parties(travellers: Sequence[Traveller], services: Collection[str]) -> list[list[Traveller]]:
    """Group vehicles with their riders. Everybody else is a party of one, and so is one who rides the `services`."""
    party_of = [[number] for number in range(len(travellers))]
    for rider, vehicle in (*_named_by_riders(travellers, services), *_named_by_stops(travellers)):
        smaller, larger = sorted((party_of[rider], party_of[vehicle]), key=len)
        if smaller is not larger:
            larger += smaller
            for member in smaller:
                party_of[member] = larger
    return [[travellers[member] for member in sorted(party)] for at, party in enumerate(party_of) if party[0] == at]


def _named_by_riders(travellers: Sequence[Traveller], services: Collection[str]) -> Iterator[tuple[int, int]]:
    """Pair riders and vehicles by their numbers. Riders from one place take those that share a line in turn."""
    called: dict[tuple[str, str], deque[int]] = defaultdict(deque)  # by name and place of departure
    for number, traveller in enumerate(travellers):
        start = traveller.source.places[0]
        for name in traveller.names():
            called[name, start].append(number)
            called[name, _ANYWHERE].append(number)
        if traveller.is_vehicle and traveller.source.is_triggered:
            called[_ANY_VEHICLE, start].append(number)
    for number, traveller in enumerate(travellers):
        for name in dict.fromkeys(name for name in traveller.rides() if name not in services):
            if vehicles := called.get((name, traveller.source.places[0])) or called.get((name, _ANYWHERE)):
                yield number, vehicles[0]
                vehicles.rotate(-1)


def _named_by_stops(travellers: Sequence[Traveller]) -> Iterator[tuple[int, int]]:
    """Pair riders and the vehicles that wait for them, by their numbers."""
    riders = {traveller.id: number for number, traveller in enumerate(travellers) if not traveller.is_vehicle}
    for number, traveller in enumerate(travellers):
        for stop in traveller.element.iter("stop"):
            names = " ".join(stop.get(key, "") for key in _NAME_RIDERS).split()
            yield from ((riders[name], number) for name in names if name in riders)


def copied(party: Sequence[Traveller], suffix: str, services: Collection[str] = ()) -> list[Traveller]:
    """Make a further party with this `suffix` on its names, so that its members name each other."""
    vehicles = {name for member in party for name in member.names() if name not in services}
    riders = {member.id for member in party if not member.is_vehicle}
    renamed = dict.fromkeys(_NAME_VEHICLES, vehicles) | dict.fromkeys(_NAME_RIDERS, riders)
    made = []
    for member in party:
        element = deepcopy(member.element)
        element.set("id", member.id + suffix)
        for part in element.iter():
            for key in part.attrib.keys() & renamed.keys():
                names = (name + suffix if name in renamed[key] else name for name in part.attrib[key].split())
                part.set(key, " ".join(names))
        made.append(member._replace(element=element))
    return made
