"""The traffic that a plan is made for, counted from the routes that vehicles take."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from tsc.scenario.roads import Roads
from tsc.scenario.topology import Intersection

_JUNCTION_METRES = 10.0  # added to each road, for the way through the junction before it


class Movement(NamedTuple):
    """The way from one road to another at a signal."""

    signal: str
    road: str
    exit: str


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
            found[Approach(movement.signal, movement.road)] += flow
        return dict(found)


def count_flows(
    routes: Iterable[tuple[Sequence[str], float]], seconds: float, signals: Iterable[Intersection], roads: Roads
) -> Flows:
    """Count the flows at some signals. Each of the `routes` is a list of roads, with its vehicles in `seconds`."""
    signal_of = {link.roads: signal.id for signal in signals for link in signal.links}
    lanes = {
        road: max((roads.lanes[lane] for lane in roads.edges[road]), key=lambda lane: lane.speed) for road in roads.ends
    }
    movements: dict[Movement, float] = defaultdict(float)
    sums: dict[tuple[Movement, Movement], list[float]] = defaultdict(lambda: [0.0, 0.0, 0.0])
    bound_for: dict[str, Counter[Approach]] = defaultdict(Counter)
    for route, vehicles in routes:
        passed = [
            (at, Movement(signal_of[turn], *turn)) for at, turn in enumerate(pairwise(route)) if turn in signal_of
        ]
        reached = 0
        for at, movement in passed:
            movements[movement] += vehicles / seconds
            for road in route[reached : at + 1]:
                bound_for[road].update({Approach(movement.signal, movement.road): vehicles})
            reached = at + 1
        for road in route[reached:]:
            bound_for[road].update({Approach(passed[-1][1].signal if passed else "", ""): vehicles})
        for (left, first), (at, second) in pairwise(passed):
            between = [lanes[road] for road in route[left + 1 : at + 1]]
            total = sums[first, second]
            total[0] += vehicles
            total[1] += vehicles * sum(lane.length + _JUNCTION_METRES for lane in between)
            total[2] += vehicles * sum((lane.length + _JUNCTION_METRES) / lane.speed for lane in between)

    platoons = {
        pair: Platoon(vehicles / seconds, metres / vehicles, time / vehicles)
        for pair, (vehicles, metres, time) in sums.items()
    }
    shares = {
        road: {approach: vehicles / counts.total() for approach, vehicles in counts.items() if approach.signal}
        for road, counts in bound_for.items()
    }
    for connection in roads.connections():  # a wait inside a junction counts as one on the road before it
        if (road := roads.lanes[connection.source].edge) in bound_for:
            shares |= {roads.lanes[lane].edge: shares[road] for lane in roads.inside(connection)}
    return Flows(seconds, dict(movements), platoons, shares)
