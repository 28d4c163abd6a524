"""Read vehicles and pedestrians from SUMO into arrays."""

import time
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tsc.arrays import Array
from tsc.sim.layout import Layout
from tsc.sim.sumo import Simulation
from tsc.sim.topology import COUPLED_METRES

HALTING_SPEED = 0.1  # m/s, as in SUMO
CRAWLING_SPEED = 2.0  # m/s; a slower vehicle takes up room on an exit
CLEARING_SPEED = 3.0  # m/s; a slower vehicle inside the junction holds a change


class Reading(NamedTuple):
    ids: list[str]
    # [6, n]: flat link, metres to the stop line, speed, seconds stood; the next signal's link or -1, and metres to it
    travellers: Array
    exits: list[float]  # for each crawling vehicle on an exit: the lane's number, then its position
    inside: Sequence[int] = ()  # the flat link of each crawling vehicle within a junction


class Wiring:
    """The lookup tables from SUMO's names to a layout's numbers. Episodes share them."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.zone = frozenset(lane for s in layout.signals for approach in s.approaches for lane in approach.zone)
        # By signal and position: the flat link, or for a shared position its links by lane ("" is the default).
        self.links: dict[str, dict[int, int | dict[str, int]]] = {}
        self.kerbs: dict[str, dict[str, int]] = {}  # by walking area and crossing
        self.inside: dict[str, int] = {}  # the flat link of each lane within a junction
        for row, signal in enumerate(layout.signals):
            sharing: dict[int, list[int]] = {}
            for number, link in enumerate(signal.links):
                sharing.setdefault(link.position, []).append(number)
                self.inside |= dict.fromkeys(link.inside, row * layout.links + number)
                for area, crossing in link.kerbs:
                    self.kerbs.setdefault(area, {})[crossing] = row * layout.links + number
            self.links[signal.id] = {
                position: row * layout.links + numbers[0] if len(numbers) == 1 else self._by_lane(row, numbers)
                for position, numbers in sharing.items()
            }

    def _by_lane(self, row: int, numbers: list[int]) -> dict[str, int]:
        signal, first = self.layout.signals[row], row * self.layout.links
        approaches = {first + number: signal.approaches[signal.links[number].approach] for number in reversed(numbers)}
        upstream = {lane: link for link, approach in approaches.items() for lane in approach.zone}
        return {"": first + numbers[0], **upstream, **{approach.lane: link for link, approach in approaches.items()}}


class Sensors:
    def __init__(self, wiring: Wiring, simulation: Simulation) -> None:
        self.wiring, self.simulation = wiring, simulation
        self.seconds = 0.0  # spent reading

    def read(self) -> Reading:
        """Each vehicle counts for the link of the next controlled signal on its route."""
        started = time.perf_counter()
        wiring = self.wiring
        zone, links, exit_lanes, reach = wiring.zone, wiring.links, wiring.layout.exit_lanes, wiring.layout.sensor_range
        ids, lane_of, position_of, speed_of, wait_of, stop_state, next_signals = self.simulation.vehicles()
        seen: list[str] = []
        rows: list[float] = []
        exits: list[float] = []
        inside: list[int] = []
        onward = max(reach, COUPLED_METRES)
        for vehicle, lane, speed in zip(ids, map(lane_of, ids), map(speed_of, ids), strict=True):
            wait = 0.0
            if speed < CRAWLING_SPEED:
                if speed <= HALTING_SPEED and not (wait := wait_of(vehicle)) and stop_state(vehicle) & 1:
                    continue  # at a planned stop: halting, but not queueing
                if lane in exit_lanes:
                    exits += (exit_lanes[lane], position_of(vehicle))
                if lane in wiring.inside:
                    inside.append(wiring.inside[lane])
            if lane in zone:
                limit, found = reach, False
                for signal, position, metres, _ in next_signals(vehicle):
                    if metres > limit:
                        break
                    if signal in links and (link := links[signal].get(position)) is not None:
                        flat = link.get(lane, link[""]) if isinstance(link, dict) else link
                        if found:
                            rows[-2:] = flat, metres
                            break
                        rows += (flat, metres, speed, wait, -1, 0)
                        seen.append(vehicle)
                        limit, found = metres + onward, True
        if wiring.kerbs:
            self._read_persons(seen, rows)
        reading = Reading(seen, np.array(rows, float).reshape(-1, 6).T, exits, inside)
        self.seconds += time.perf_counter() - started
        return reading

    def _read_persons(self, seen: list[str], rows: list[float]) -> None:
        api = self.simulation.api
        for area, crossings in self.wiring.kerbs.items():
            for person in api.edge.getLastStepPersonIDs(area):
                if (link := crossings.get(api.person.getNextEdge(person))) is not None:
                    rows += (link, 0.0, api.person.getSpeed(person), api.person.getWaitingTime(person), -1, 0)
                    seen.append(f"person {person}")  # a vehicle may have the same id, but none has a space

    def losses(self) -> dict[str, float]:
        """The seconds that each vehicle on the road has lost since it set out, as the score counts them."""
        started = time.perf_counter()
        losses = self.simulation.losses()
        self.seconds += time.perf_counter() - started
        return losses

    def blocked(self, lanes: Sequence[str]) -> bool:
        """Whether a vehicle on these lanes inside a junction is too slow to be gone when others arrive."""
        api = self.simulation.api
        inside = (vehicle for lane in lanes for vehicle in api.lane.getLastStepVehicleIDs(lane))
        return any(api.vehicle.getSpeed(vehicle) < CLEARING_SPEED for vehicle in inside)

    def longest_stand(self) -> float:
        """The longest time for which any vehicle has now stood on end, outside a planned stop."""
        vehicles = self.simulation.vehicles()
        return max(map(vehicles.wait, vehicles.ids), default=0.0)
