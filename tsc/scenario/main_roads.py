"""Find from a scenario's demand, without simulating it, which rows of signals most traffic follows."""

import math
from collections import Counter, defaultdict
from itertools import pairwise, permutations
from statistics import geometric_mean

from tsc.scenario.demand.departures import VEHICLES, Window, milliseconds
from tsc.scenario.demand.sources import read_sources
from tsc.scenario.description import Scenario
from tsc.scenario.road_graph import RoadGraph

Ways = Counter[tuple[str, ...]]  # vehicles, by the roads that they take
_SAMPLE = 300  # vehicles
_STARTS = 20  # the busiest pairs of signals, from each of which a row is grown
_MEMORY = 3  # a row goes on where the vehicles go that have passed so many of its last signals
_LEAST_SHARE = 0.25  # of them


def sample_ways(graph: RoadGraph, scenario: Scenario) -> Ways:
    """Route an even sample of the vehicles. One that has no route of its own takes the fastest.

    Where the demand names no roads, as with districts, the ways from each signal to each other stand in for it.
    """
    window, cost = Window(milliseconds(scenario.begin), milliseconds(scenario.end)), graph.car_seconds()
    demand = Ways()
    for source in read_sources(scenario):
        if source.element.tag in VEHICLES and (vehicles := math.ceil(source.departures.expected(window))):
            route = source.element.find("route[@edges]")
            roads = source.places if route is None else tuple(route.attrib["edges"].split())
            if all(road in cost for road in roads):
                demand[roads] += vehicles
    if not demand:
        demand.update(permutations((turns[0][0] for turns in graph.turns_by_signal().values()), 2))
    listed = list(demand.elements())
    ways = Ways()
    for roads, vehicles in Counter(listed[:: max(len(listed) // _SAMPLE, 1)]).items():
        ways[tuple(graph.cheapest_way(roads[:1], roads[1:], cost)) if len(roads) == 2 else roads] += vehicles
    return ways


def busiest_rows(graph: RoadGraph, ways: Ways) -> list[tuple[str, ...]]:
    """List rows of signals, first that with the most traffic from each to the next in both directions together.

    A row counts with the geometric mean of its stretches, so that a side road between two busy ones makes no corridor.
    """
    vehicles = Counter[tuple[str, ...]]()  # that pass a few signals in a row
    onward: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)  # and the signals that they pass next
    for way, count in ways.items():
        signals = tuple(graph.signals_along(way))
        for order in (signals, signals[::-1]):
            for length in range(2, _MEMORY + 1):
                for end in range(length, len(order) + 1):
                    vehicles[order[end - length : end]] += count
                    if end < len(order):
                        onward[order[end - length : end]][order[end]] += count

    def grown(row: tuple[str, ...]) -> tuple[str, ...]:
        for following, count in onward[row[-_MEMORY:]].most_common(1):
            if following not in row and count >= _LEAST_SHARE * vehicles[row[-_MEMORY:]]:
                return grown((*row, following))
        return row

    pairs = sorted((row for row in vehicles if len(row) == 2), key=lambda pair: (-vehicles[pair], pair))
    rows = [grown(grown(pair)[::-1]) for pair in pairs[:_STARTS]]
    rows.sort(key=lambda row: -(len(row) - 1) * geometric_mean(vehicles[pair] for pair in pairwise(row)))
    return [min(row, row[::-1]) for row in rows]
