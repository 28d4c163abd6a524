"""Pedestrians for an imported map."""

from collections import defaultdict
from html import escape

from tsc.scenario.description import GENERATED_SECONDS
from tsc.scenario.roads import Roads

WALKERS = 20.0  # per hour, crossing and direction
_WALK_METRES = 20.0  # before and after the crossing

Kerb = tuple[str, float]  # a road, and a position on its sidewalk


def crossing_walks(roads: Roads) -> list[str]:
    """Make flows of people who cross at the signals, from one sidewalk to the next, over any islands between them."""
    kerbs: dict[str, Kerb] = {}  # beside each walking area
    touching = defaultdict(list)  # the walking areas of each crossing, and the crossings of each walking area
    signalled = set()
    for link in roads.connections():
        for area, neighbour in ((link.source, link.target), (link.target, link.source)):
            lane = roads.lanes[neighbour]
            if roads.lanes[area].function != "walkingarea":
                continue
            if lane.function == "normal":
                metres = min(_WALK_METRES, lane.length / 2)
                kerbs.setdefault(area, (lane.edge, metres if area == link.source else lane.length - metres))
            elif lane.function == "crossing":
                touching[area].append(neighbour)
                touching[neighbour].append(area)
                if link.signal:
                    signalled.add(neighbour)
    walks = []
    for area in kerbs:
        for crossing in touching[area]:
            way = [area, crossing]
            while way[-1] not in kerbs and (onward := [part for part in touching[way[-1]] if part not in way]):
                way.append(onward[0])
            if way[-1] in kerbs and signalled.intersection(way):
                walks.append((kerbs[area], kerbs[way[-1]]))
    return _person_flows(walks)


def _person_flows(walks: list[tuple[Kerb, Kerb]]) -> list[str]:
    """Write a flow of people from the first to the second place of each walk, as XML."""
    return [
        f'<personFlow id="walk{number}" begin="0" end="{GENERATED_SECONDS}" period="exp({WALKERS / 3600:.9f})" '
        f'departPos="{start:.2f}"><walk from="{escape(first)}" to="{escape(last)}" arrivalPos="{stop:.2f}"/>'
        "</personFlow>"
        for number, ((first, start), (last, stop)) in enumerate(walks)
    ]
