"""Gather what the report says of one case's junctions and corridor, for junctions.html.jinja."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from tsc.analysis.junctions.drawings import Diagram, Map, draw_diagram, draw_map, signal_places
from tsc.analysis.junctions.figures import LEVEL_LIMITS, LEVELS, Measured, level_of_service, ratio
from tsc.analysis.junctions.losers import Balance, balances
from tsc.analysis.statistics import paired_difference
from tsc.scenario.corridor import Corridor, Direction
from tsc.scenario.junctions import CROSSING
from tsc.scenario.road_graph import RoadGraph
from tsc.scenario.streets import point
from tsc.sim.metrics import DELAY

_TAG_LETTERS = 3
_TURN_ORDER = ("back", "left", "straight", "right", CROSSING)


class Total(NamedTuple):
    """All vehicles of one junction under one entry."""

    volume: float
    delay: float
    los: str
    worst_los: str  # of its movements


class Junction(NamedTuple):
    """One signal. Its lists have an item for each entry."""

    number: int
    tag: str  # in maps and diagrams: its id if all are short, or else its number
    streets: str
    totals: list[Total]
    approaches: dict[str, list[tuple[str, list[dict[str, Any]]]]]  # each one's turns in words, with their figures
    unused: int  # movements that nobody made under any entry


class Journey(NamedTuple):
    """The mean trip along one direction of the corridor under one entry. All is NaN if nobody drove some leg."""

    seconds: float
    speed: float  # km/h
    stops: float
    difference: float = math.nan  # of the seconds, from the baseline
    margin: float = math.nan
    verdict: str = ""


class Way(NamedTuple):
    """One direction of the corridor. Its mappings are by entry."""

    heading: str  # such as: north-east
    signals: list[str]
    metres: float
    journeys: dict[str, Journey]
    diagrams: dict[str, Diagram]


class Chapter(NamedTuple):
    """Who gains and who loses in one case."""

    entries: list[str]
    baseline: str
    condition: str  # in words, if any option is varied
    junctions: dict[str, Junction]  # by signal
    map: Map
    balances: dict[str, Balance]
    street: str  # that most of the corridor follows
    ways: list[Way]
    levels: tuple[tuple[str, int | None], ...] = tuple(zip(LEVELS, (*LEVEL_LIMITS, None), strict=True))


def make_chapter(
    graph: RoadGraph, corridor: Corridor, entries: Mapping[str, Measured], baseline: str, begin: float, condition: str
) -> Chapter:
    """Compare the `entries` of one case, whose episodes start at `begin`. Junctions are numbered along the corridor."""
    along = [line.signal for direction in corridor for line in direction.stop_lines]
    numbers: dict[str, list[int]] = {signal: [] for signal in along}
    for number, movement in enumerate(graph.movements):
        numbers.setdefault(movement.signal, []).append(number)
    has_short_ids = all(len(signal) <= _TAG_LETTERS for signal in numbers)
    junctions = {
        signal: _junction(place, signal if has_short_ids else str(place), graph, its_numbers, list(entries.values()))
        for place, (signal, its_numbers) in enumerate(numbers.items(), 1)
    }
    metres = Counter[str]()
    for road in (road for direction in corridor for road in direction.roads):
        metres[graph.roads.names.get(road, "")] += round(graph.length[road])
    street = next((name for name, most in metres.most_common(1) if most > metres.total() / 2), "")
    ways = [_way(graph, number, direction, entries, baseline, begin) for number, direction in enumerate(corridor)]
    plan = draw_map(graph, corridor)
    return Chapter(list(entries), baseline, condition, junctions, plan, balances(entries, baseline), street, ways)


def _junction(place: int, tag: str, graph: RoadGraph, numbers: Sequence[int], entries: Sequence[Measured]) -> Junction:
    """Set the entries side by side at the signal whose movements have these `numbers`."""
    movements = graph.movements
    driven = [number for number in numbers if movements[number].turn != CROSSING]
    totals = []
    for entry in entries:
        delay = entry.delay(driven)
        worst = max((entry.rows[number]["los"] for number in driven), default="")
        totals.append(Total(entry.volume(driven), delay, level_of_service(delay), worst))
    used = [number for number in numbers if any(entry.travellers[:, number].any() for entry in entries)]
    approaches: dict[str, list[tuple[str, list[dict[str, Any]]]]] = {movements[number].approach: [] for number in used}
    for number in sorted(used, key=lambda number: _TURN_ORDER.index(movements[number].turn)):
        movement = movements[number]
        approaches[movement.approach].append((movement.way or "walkers", [entry.rows[number] for entry in entries]))
    streets = dict.fromkeys(movements[number].streets[side] for side in (0, 1) for number in driven)
    return Junction(place, tag, " / ".join([*filter(None, streets)][:3]), totals, approaches, len(numbers) - len(used))


def _way(
    graph: RoadGraph, number: int, direction: Direction, entries: Mapping[str, Measured], baseline: str, begin: float
) -> Way:
    """Compare the entries along the corridor's direction of this `number`."""
    signals = list(dict.fromkeys(line.signal for line in direction.stop_lines))
    places, metres = signal_places(graph), direction.metres
    east, north = np.subtract(places[signals[-1]], places[signals[0]])
    heading = point(math.degrees(math.atan2(east, north)) - (graph.roads.north or 0))
    journeys, by_seed = {}, {}
    for label, entry in entries.items():
        vehicles, seconds, stops = (entry.legs(number, name) for name in ("vehicles", "seconds", "stops"))
        time, stopped = (float(ratio(sums.sum(0), vehicles.sum(0)).sum()) for sums in (seconds, stops))
        journeys[label] = Journey(time, float(ratio(3.6 * metres, time)), stopped)
        by_seed[label] = entry.by_seed(ratio(seconds, vehicles).sum(1))
    for label, journey in journeys.items():
        if label == baseline:
            journeys[label] = journey._replace(verdict="baseline")
        elif baseline in entries and not np.isnan(by_seed[label].sum() + by_seed[baseline].sum()):
            found = paired_difference(by_seed[label], by_seed[baseline], DELAY, 2 * (len(entries) - 1))
            margin = found["difference_high"] - found["difference"]
            journeys[label] = journey._replace(difference=found["difference"], margin=margin, verdict=found["verdict"])
    seen = {label: entry.diagrams() for label, entry in entries.items()}
    diagrams = {label: draw_diagram(direction, each[number], begin) for label, each in seen.items() if each}
    return Way(heading, signals, metres, journeys, diagrams)
