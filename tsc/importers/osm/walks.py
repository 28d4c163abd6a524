"""Pedestrians for an imported map."""

from collections import defaultdict
from html import escape

from tsc.scenario.description import GENERATED_SECONDS
from tsc.scenario.roads import Roads

WALKERS = 20.0  # per hour, crossing and direction
_WALK_METRES = 20.0  # before and after the crossing


def crossing_walks(roads: Roads) -> list[str]:
    """Make flows of people who cross at the signals, from one sidewalk to the next, over any islands between them."""
    kerbs: dict[str, tuple[str, float]] = {}  # by walking area: a road whose sidewalk touches it, and a position there
    touching = defaultdict(list)  # the walking areas of each crossing, and the crossings of each walking area
    signalled = set()
    for link in roads.connections():
        for area, other in ((link.source, link.target), (link.target, link.source)):
            lane = roads.lanes[other]
            if roads.lanes[area].function != "walkingarea":
                continue
            if lane.function == "normal":
                metres = min(_WALK_METRES, lane.length / 2)
                kerbs.setdefault(area, (lane.edge, metres if area == link.source else lane.length - metres))
            elif lane.function == "crossing":
                touching[area].append(other)
                touching[other].append(area)
                if link.signal:
                    signalled.add(other)
    walks = []
    for area in kerbs:
        for crossing in touching[area]:
            way = [area, crossing]
            while way[-1] not in kerbs and (onward := [part for part in touching[way[-1]] if part not in way]):
                way.append(onward[0])
            if way[-1] in kerbs and signalled.intersection(way):
                walks.append((kerbs[area], kerbs[way[-1]]))
    return [
        f'<personFlow id="walk{number}" begin="0" end="{GENERATED_SECONDS}" period="exp({WALKERS / 3600:.9f})" '
        f'departPos="{start:.2f}"><walk from="{escape(first)}" to="{escape(last)}" arrivalPos="{stop:.2f}"/>'
        "</personFlow>"
        for number, ((first, start), (last, stop)) in enumerate(walks)
    ]
