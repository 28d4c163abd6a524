"""A corridor: a row of signals along a road. A user names it, or it is the row that most traffic follows."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations, pairwise, permutations
from typing import NamedTuple

from tsc.errors import InputError, suggestion
from tsc.scenario.demand.departures import VEHICLES, Window, milliseconds
from tsc.scenario.demand.sources import read_sources
from tsc.scenario.description import Scenario
from tsc.scenario.road_graph import RoadGraph, graph_of

_MOST_ROUTED = 300  # trips and flows from which the main corridor is found
_LEAST_SHARE = 0.25  # of the vehicles between two signals, that must go on to a third for the corridor to do so
_SEEDS = 20  # the busiest pairs of signals, from each of which a corridor is grown
_OFF_THE_STREET = 10.0  # how much more another road costs than the street that was named
_DETOUR = 1.5  # a way back that is so many times as long is not the same corridor
_TURNING_METRES = 100.0  # more that it may need to get round at the ends


class StopLine(NamedTuple):
    """Where one direction of a corridor passes a signal."""

    signal: str
    movements: tuple[int, ...]  # their numbers in the graph; several only at an end where nothing goes straight on
    metres: float  # from the direction's first stop line


class Direction(NamedTuple):
    """One way along a corridor."""

    roads: tuple[str, ...]  # between its first stop line and its last
    stop_lines: tuple[StopLine, ...]

    @property
    def metres(self) -> float:
        """The distance from its first stop line to its last."""
        return self.stop_lines[-1].metres


Corridor = tuple[Direction, ...]  # there and back, only there on a one-way road, or nothing


def settle_corridors(scenarios: Mapping[str, Scenario], named: Sequence[str]) -> dict[str, Corridor]:
    """Find the corridor of each scenario. One that is `named` must be in some, and the others have their main one."""
    corridors, refusals = {}, []
    for name, scenario in scenarios.items():
        try:
            corridors[name] = settle_corridor(scenario, named)
        except InputError as refusal:
            refusals.append(refusal)
            if len(refusals) == len(scenarios):
                raise refusals[0] from None
            corridors[name] = settle_corridor(scenario, ())
    return corridors


def settle_corridor(scenario: Scenario, named: Sequence[str]) -> Corridor:
    """Find a scenario's corridor, or raise `InputError` if it lacks the one that is `named`.

    Args:
        scenario: The network and its demand.
        named: Signals in their order, of which the two ends are enough, or one street. Empty for the main corridor.
    """
    graph = graph_of(scenario)
    signals = graph.turns_by_signal()
    cost = graph.car_seconds()
    if not named:
        return _both_ways(graph, _main_signals(graph, scenario), cost) if len(signals) > 1 else ()
    if len(named) == 1 and named[0] not in signals:
        return _along_street(graph, named[0], scenario.name)
    for signal in named:
        if signal not in signals:
            raise InputError(
                f"--corridor: {scenario.name} has no signal '{signal}'.{suggestion(signal, signals)} Give ids that "
                "tsc-run inspect lists, or the name of one street."
            )
    if len(set(named)) < max(len(named), 2):
        raise InputError("--corridor needs two or more different signals, each once. Name at least its two ends.")
    if not (corridor := _both_ways(graph, named, cost)):
        raise InputError(
            f"--corridor: in {scenario.name} no road for cars leads past {', '.join(named)} in that order. List the "
            "signals as a driver meets them, or name just the two ends."
        )
    return corridor


def _along_street(graph: RoadGraph, name: str, scenario: str) -> Corridor:
    """Find the corridor between the two signals on a street that are farthest apart."""
    roads = graph.roads
    street = {road for road, its_name in roads.names.items() if its_name.casefold().split() == name.casefold().split()}
    if not street:
        raise InputError(
            f"--corridor: {scenario} has no street or signal '{name}'.{suggestion(name, set(roads.names.values()))} "
            "Give a street's name as the network has it, or the ids of the signals at its two ends."
        )
    places = {
        signal: roads.lanes[roads.edges[turn[0]][0]].points()[-1]
        for signal, turns in graph.turns_by_signal().items()
        for turn in turns
        if street.intersection(turn)
    }
    cost = {road: time * (1 if road in street else _OFF_THE_STREET) for road, time in graph.car_seconds().items()}
    for ends in sorted(combinations(places, 2), key=lambda ends: -math.dist(places[ends[0]], places[ends[1]])):
        if corridor := _both_ways(graph, ends, cost):
            return corridor
    raise InputError(
        f"--corridor: '{name}' does not connect two signals in {scenario}. Name another street, or the ids of the "
        "signals at the corridor's two ends."
    )


def _both_ways(graph: RoadGraph, signals: Sequence[str], cost: Mapping[str, float]) -> Corridor:
    """Follow these signals in their order and against it, as far as the roads allow.

    The two carriageways of a road may have different signals. So the way back need only join the two ends, or the
    signals next to them.
    """
    found = [direction for order in (signals, signals[::-1]) if (direction := _direction(graph, order, cost))]
    if not found:
        return ()
    shortest = min(found, key=lambda direction: direction.metres)
    found = [direction for direction in found if _is_as_long(direction, shortest)]
    passed = list(dict.fromkeys(line.signal for line in found[0].stop_lines))
    for first, last in ((0, 1), (0, 2), (1, 1), (1, 2)):
        if len(found) == 1 and first < len(passed) - last:
            back = _direction(graph, (passed[-last], passed[first]), cost)
            if back and _is_as_long(back, found[0]):
                found.append(back)
    return tuple(found)


def _is_as_long(one: Direction, other: Direction) -> bool:
    """Say whether two directions are near enough in length to be those of one road."""
    return max(one.metres, other.metres) <= _DETOUR * min(one.metres, other.metres) + _TURNING_METRES


def _direction(graph: RoadGraph, signals: Sequence[str], cost: Mapping[str, float]) -> Direction | None:
    """Find the cheapest way past some signals in their order, or None. It may meet others between them."""
    turns = graph.turns_by_signal()
    way: list[str] = []
    for signal, following in pairwise(signals):
        starts = way[-1:] or [after for _, after in turns[signal]]
        leg = graph.cheapest_way(starts, {before for before, _ in turns[following]}, cost)
        if not leg:
            return None
        way = way[:-1] + leg
    if not way or len(set(way)) < len(way):
        return None
    passed = dict.fromkeys([signals[0], *graph.signals_along(way), signals[-1]])
    if [signal for signal in passed if signal in signals] != list(signals) or signals[-1] != list(passed)[-1]:
        return None

    def at_end(choices: list[tuple[str, str]]) -> tuple[int, ...]:
        straight = [turn for turn in choices if turn in graph.straight]
        return tuple(graph.movement_of[turn] for turn in straight or choices)

    entries = at_end([turn for turn in turns[signals[0]] if turn[1] == way[0]])
    lines = [StopLine(signals[0], entries, 0.0)]
    metres = graph.onward[graph.movements[entries[0]].roads[0]][way[0]]
    for before, after in pairwise(way):
        metres += graph.length[before]
        if (number := graph.movement_of.get((before, after))) is not None:
            lines.append(StopLine(graph.movements[number].signal, (number,), metres))
        metres += graph.onward[before][after]
    exits = at_end([turn for turn in turns[signals[-1]] if turn[0] == way[-1]])
    return Direction(tuple(way), (*lines, StopLine(signals[-1], exits, metres + graph.length[way[-1]])))


def _main_signals(graph: RoadGraph, scenario: Scenario) -> list[str]:
    """Find the row of signals with the most traffic from each to the next, in both directions together."""
    pairs: dict[tuple[str, str], float] = defaultdict(float)
    onward: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)  # where the vehicles of a pair go next
    for signals, vehicles in _trips_past_signals(graph, scenario):
        for order in (signals, signals[::-1]):
            for pair in pairwise(order):
                pairs[pair] += vehicles
            for first, second, third in zip(order, order[1:], order[2:], strict=False):
                onward[first, second][third] += vehicles

    def grown(row: list[str]) -> list[str]:
        for following, vehicles in onward[row[-2], row[-1]].most_common(1):
            if following not in row and vehicles >= _LEAST_SHARE * pairs[row[-2], row[-1]]:
                return grown([*row, following])
        return row

    busiest = sorted(pairs, key=lambda pair: (-pairs[pair], pair))[:_SEEDS]
    rows = [grown(grown(list(pair))[::-1]) for pair in busiest]
    rows.sort(key=lambda row: -sum(pairs[pair] for pair in pairwise(row)))
    cost = graph.car_seconds()
    return next((min(row, row[::-1]) for row in rows if _both_ways(graph, row, cost)), [])


def _trips_past_signals(graph: RoadGraph, scenario: Scenario) -> list[tuple[list[str], int]]:
    """List the signals on the ways of a sample of the demand, each way with its number of vehicles.

    Where the demand names no roads, as with districts, the ways from each signal to each other stand in for it.
    """
    window, cost = Window(milliseconds(scenario.begin), milliseconds(scenario.end)), graph.car_seconds()
    demand = Counter[tuple[str, ...]]()  # by the roads that the vehicles must take
    for source in read_sources(scenario):
        if source.element.tag in VEHICLES and (vehicles := math.ceil(source.departures.expected(window))):
            route = source.element.find("route[@edges]")
            roads = source.places if route is None else tuple(route.attrib["edges"].split())
            if all(road in cost for road in roads):
                demand[roads] += vehicles
    if not demand:
        starts = [turns[0][0] for turns in graph.turns_by_signal().values()]
        demand.update(permutations(starts, 2))
    listed = list(demand.elements())
    sample = Counter(listed[:: max(len(listed) // _MOST_ROUTED, 1)])
    ways = (roads if len(roads) != 2 else graph.cheapest_way(roads[:1], roads[1:], cost) for roads in sample)
    return [(graph.signals_along(way), vehicles) for way, vehicles in zip(ways, sample.values(), strict=True)]
