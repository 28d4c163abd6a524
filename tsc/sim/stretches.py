"""Say which signal answers for each vehicle, wherever on its route that is."""

from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from tsc.sim.sumo.connection import Simulation
from tsc.sim.wiring import Wiring

_PULLING_AWAY = 100.0  # metres after a stop line in which a vehicle is still getting up to speed


class _Route(NamedTuple):
    """A route, cut into a stretch for each signal on it. Metres count from its start, without the junctions."""

    starts: list[float]  # of each road, and then the route's end
    borders: list[float]  # between one signal's stretch and the next
    signals: list[int]  # the rows, or only -1


class Stretches:
    """The stretches of the routes that one simulation's vehicles have taken so far."""

    def __init__(self, wiring: Wiring, simulation: Simulation) -> None:
        self._wiring, self._simulation = wiring, simulation
        self._routes: dict[str, _Route] = {}  # by id; a vehicle that is rerouted gets a new one
        self._first: dict[str, int] = {}  # of those outside

    def signals(self) -> list[int]:
        """Find the signal in whose stretch of its route each vehicle on the road is."""
        columns = map(self._simulation.of_each, ("ids", "route", "route_index", "lane", "position"))
        found = []
        for vehicle, name, index, lane, position in zip(*columns, strict=True):
            if name not in self._routes:
                self._routes[name] = self._route_of(vehicle)
            starts, borders, signals = self._routes[name]
            # Within a junction SUMO's index is that of the road before. A parked vehicle has no position.
            metres = starts[index + 1] if lane.startswith(":") else starts[index] + max(position, 0.0)
            found.append(signals[bisect(borders, metres)])
        return found

    def first_signals(self, vehicles: Sequence[str]) -> list[int]:
        """Find the first signal on the route of each of these vehicles, which wait to enter the network."""
        self._first = {
            name: self._first[name] if name in self._first else self._route_of(name).signals[0] for name in vehicles
        }
        return list(self._first.values())

    def _route_of(self, vehicle: str) -> _Route:
        """Find the stop lines on a vehicle's route, and draw the borders between them."""
        api = self._simulation.api
        roads = api.vehicle.getRoute(vehicle)
        starts = [0.0, *accumulate(api.lane.getLength(f"{road}_0") for road in roads)]
        lines, signals = [], []
        for turn, metres in zip(pairwise(roads), starts[1:], strict=False):
            if links := self._wiring.turns.get(turn):
                lines.append(metres)
                signals.append(self._wiring.signal_of_link[min(links.values())].bit_length() - 1)
        borders = [min(line + _PULLING_AWAY, (line + onward) / 2) for line, onward in pairwise(lines)]
        return _Route(starts, borders, signals or [-1])
