"""A corridor: a row of signals along a road. A user names it, or it is the row that most traffic follows."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

from tsc.errors import InputError, suggestion
from tsc.scenario.description import Scenario
from tsc.scenario.main_roads import Ways, busiest_rows, sample_ways
from tsc.scenario.road_graph import RoadGraph, graph_of

_STRAIGHT = 4  # a turn at an end must have so many times the vehicles of the straight movement to replace it
_OFF_THE_STREET = 10.0  # how much more another road costs than the street that was named
_DETOUR = 1.5  # a way back that is so many times as long is not the same corridor
_TURNING_METRES = 100.0  # more that it may need to get round at the ends


class StopLine(NamedTuple):
    """Where one direction of a corridor passes a signal."""

    signal: str
    movement: int  # its number in the graph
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
    if not named and len(graph.turns_by_signal()) < 2:
        return ()
    ways = sample_ways(graph, scenario)
    if named:
        corridor = _as_named(graph, named, scenario.name)
    else:
        cost = graph.car_seconds()
        corridor = next(filter(None, (_both_ways(graph, row, cost) for row in busiest_rows(graph, ways))), ())
    return tuple(_with_through_ends(graph, direction, ways) for direction in corridor)


def _as_named(graph: RoadGraph, named: Sequence[str], scenario: str) -> Corridor:
    """Find the corridor along the street or the signals that a user has `named`."""
    signals = graph.turns_by_signal()
    if len(named) == 1 and named[0] not in signals:
        return _along_street(graph, named[0], scenario)
    for signal in named:
        if signal not in signals:
            raise InputError(
                f"--corridor: {scenario} has no signal '{signal}'.{suggestion(signal, signals)} Give ids that "
                "tsc-run inspect lists, or the name of one street."
            )
    if len(set(named)) < max(len(named), 2):
        raise InputError("--corridor needs two or more different signals, each once. Name at least its two ends.")
    if not (corridor := _both_ways(graph, named, graph.car_seconds())):
        raise InputError(
            f"--corridor: in {scenario} no road for cars leads past {', '.join(named)} in that order. List the "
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

    first = max((turn for turn in turns[signals[0]] if turn[1] == way[0]), key=graph.straight.__contains__)
    last = next(turn for turn in turns[signals[-1]] if turn[0] == way[-1])
    lines = [StopLine(signals[0], graph.movement_of[first], 0.0)]
    metres = graph.onward[first[0]][way[0]]
    for before, after in pairwise(way):
        metres += graph.length[before]
        if (number := graph.movement_of.get((before, after))) is not None:
            lines.append(StopLine(graph.movements[number].signal, number, metres))
        metres += graph.onward[before][after]
    lines.append(StopLine(signals[-1], graph.movement_of[last], metres + graph.length[way[-1]]))
    return Direction(tuple(way), tuple(lines))


def _with_through_ends(graph: RoadGraph, direction: Direction, ways: Ways) -> Direction:
    """Choose the movement at each end of a direction: that which goes straight on, unless far more vehicles turn."""
    vehicles = Counter[tuple[int, int]]()  # that make one movement and then another
    for way, count in ways.items():
        for pair in pairwise(graph.movement_of[turn] for turn in pairwise(way) if turn in graph.movement_of):
            vehicles[pair] += count
    lines = list(direction.stop_lines)

    def busiest(use: Mapping[int, int]) -> int:
        weights = {number: _STRAIGHT if graph.movements[number].roads in graph.straight else 1 for number in use}
        return max(use, key=lambda number: (use[number] * weights[number], weights[number]))

    entries = [number for (_, after), number in graph.movement_of.items() if after == direction.roads[0]]
    exits = [number for (before, _), number in graph.movement_of.items() if before == direction.roads[-1]]
    seconds = [lines[1].movement] if len(lines) > 2 else exits
    first = busiest({entry: sum(vehicles[entry, second] for second in seconds) for entry in entries})
    lines[0] = lines[0]._replace(movement=first)
    lines[-1] = lines[-1]._replace(movement=busiest({last: vehicles[lines[-2].movement, last] for last in exits}))
    return direction._replace(stop_lines=tuple(lines))
