"""The movements and crossings of every traffic signal in a network, whether tsc controls it or not."""

from collections import defaultdict
from typing import NamedTuple

from tsc.scenario.roads import Connection, Roads
from tsc.scenario.streets import name_links

Turn = tuple[str, str]  # the edges before and after a junction
CROSSING = "crossing"
_TURNS = {"l": "left", "L": "left", "r": "right", "R": "right", "t": "back", "T": "back"}


class Movement(NamedTuple):
    """All the links of one signal from one road to another, or over one pedestrian crossing."""

    signal: str
    roads: Turn  # for a crossing, its edge twice
    turn: str  # left, straight, right, back or crossing
    positions: tuple[int, ...]  # in the signal's state
    streets: tuple[str, str]  # the names of its roads, or ""; a crossing has the street that it leads over twice
    approach: str  # such as: from the north on "High Street"
    way: str  # such as: left to the east; empty for a crossing

    @property
    def words(self) -> str:
        """Its name, which no other movement of its signal has."""
        return f"{self.approach}, {self.way}" if self.way else self.approach


def signal_links(roads: Roads) -> dict[str, list[Connection]]:
    """Group by signal the connections that start at a stop line or enter a crossing. Rail devices are left out."""
    links = defaultdict(list)
    for link in sorted(roads.connections(), key=lambda link: (link.signal, link.position)):
        if link.signal and link.position >= 0 and link.signal not in roads.rail_devices:
            source, target = roads.lanes[link.source], roads.lanes[link.target]
            if source.function == target.function == "normal" or target.function == CROSSING:
                links[link.signal].append(link)
    return links


def turn_of(roads: Roads, link: Connection) -> Turn:
    """Give the edges before and after a connection."""
    return roads.lanes[link.source].edge, roads.lanes[link.target].edge


def list_movements(roads: Roads) -> list[Movement]:
    """List the movements of all signals, each signal's in the order of their first links."""
    movements: dict[Turn, Movement] = {}
    for signal, links in signal_links(roads).items():
        crossings = [link.target if roads.lanes[link.target].function == CROSSING else None for link in links]
        for link, crossing, name in zip(links, crossings, name_links(roads, links, crossings), strict=True):
            before, after = turn_of(roads, link)
            streets = (roads.names.get(before, ""), roads.names.get(after, ""))
            turn = _TURNS.get(link.direction, "straight")
            if crossing:
                crossed = next((roads.names[edge] for edge in roads.crossed.get(after, ()) if edge in roads.names), "")
                before, streets, turn = after, (crossed, crossed), CROSSING
            first = Movement(signal, (before, after), turn, (), streets, name.road, name.turn)
            movement = movements.get(first.roads, first)
            movements[first.roads] = movement._replace(positions=(*movement.positions, link.position))
    return list(movements.values())
