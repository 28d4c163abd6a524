"""The traffic that a plan is made for, counted from the routes that vehicles take."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from tsc.scenario.junctions import Movement
from tsc.scenario.road_graph import RoadGraph


class Approach(NamedTuple):
    """A road that ends at a signal. Without a `road`, it is the way on from a vehicle's last signal."""

    signal: str
    road: str


class Platoon(NamedTuple):
    """The vehicles that make one movement and then, at the next signal, another."""

    flow: float  # vehicles per second
    metres: float
    seconds: float  # at the speed limits


@dataclass(frozen=True)
class Flows:
    """The demand at the signals, whether or not their programs served it."""

    seconds: float  # over which it was counted
    movements: Mapping[Movement, float]  # vehicles per second
    platoons: Mapping[tuple[Movement, Movement], Platoon]
    bound_for: Mapping[str, Mapping[Approach, float]]  # for each road, the share of its vehicles by their next approach

    def approaches(self) -> dict[Approach, float]:
        """Add up the vehicles per second on each approach."""
        found: dict[Approach, float] = defaultdict(float)
        for movement, flow in self.movements.items():
            found[Approach(movement.signal, movement.roads[0])] += flow
        return dict(found)


def count_flows(
    routes: Iterable[tuple[Sequence[str], float]], seconds: float, signals: Collection[str], graph: RoadGraph
) -> Flows:
    """Count the flows at some signals. Each of the `routes` is a list of roads, with its vehicles in `seconds`."""
    of_vehicles = (graph.movements[number] for number in graph.movement_of.values())
    movement_at = {movement.roads: movement for movement in of_vehicles if movement.signal in signals}
    movements: dict[Movement, float] = defaultdict(float)
    sums: dict[tuple[Movement, Movement], list[float]] = defaultdict(lambda: [0.0, 0.0, 0.0])
    bound_for: dict[str, Counter[Approach]] = defaultdict(Counter)
    for route, vehicles in routes:
        passed = [(at, movement_at[turn]) for at, turn in enumerate(pairwise(route)) if turn in movement_at]
        reached = 0
        for at, movement in passed:
            movements[movement] += vehicles / seconds
            for road in route[reached : at + 1]:
                bound_for[road].update({Approach(movement.signal, movement.roads[0]): vehicles})
            reached = at + 1
        for road in route[reached:]:
            bound_for[road].update({Approach(passed[-1][1].signal if passed else "", ""): vehicles})
        for (left, first), (at, second) in pairwise(passed):
            between = [  # each road, with the metres from the stop line before it to its end
                (road, graph.onward[before].get(road, 0.0) + graph.length[road])
                for before, road in pairwise(route[left : at + 1])
            ]
            total = sums[first, second]
            total[0] += vehicles
            total[1] += vehicles * sum(metres for _, metres in between)
            total[2] += vehicles * sum(metres / graph.speed[road] for road, metres in between)

    platoons = {
        pair: Platoon(vehicles / seconds, metres / vehicles, time / vehicles)
        for pair, (vehicles, metres, time) in sums.items()
    }
    shares = {
        road: {approach: vehicles / counts.total() for approach, vehicles in counts.items() if approach.signal}
        for road, counts in bound_for.items()
    }
    for lane, ((road, _), _) in graph.inner.items():  # a wait inside a junction counts as one on the road before it
        if road in bound_for:
            shares[graph.roads.lanes[lane].edge] = shares[road]
    return Flows(seconds, dict(movements), platoons, shares)
