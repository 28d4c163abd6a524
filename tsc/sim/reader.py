"""Read the true vehicles, pedestrians and lamps from SUMO."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, compress, pairwise
from typing import Any, TypeVar

from tsc.scenario.topology import COUPLED_METRES
from tsc.sim.stretches import Stretches
from tsc.sim.sumo.connection import Simulation, Vehicles
from tsc.sim.sumo.obstacles import OBSTACLE
from tsc.sim.truth import PEDESTRIAN, Reading, Row, Spotted, Traveller
from tsc.sim.wiring import EVERY_SIGNAL, Wiring, signal_set

Fact = TypeVar("Fact")

HALTING_SPEED = 0.1  # m/s, as in SUMO
CRAWLING_SPEED = 2.0  # m/s; a slower vehicle takes up room on an exit
CLEARING_SPEED = 3.0  # m/s; a slower vehicle inside the junction holds a change
_GAP_SECONDS = 30.0  # one who waits longer to join moving traffic may be held by its red, and not by that traffic
_AT_A_STOP = 1  # the bit of SUMO's stop state for a planned stop


def _at_line_if_waiting(metres: float, speed: float) -> float:
    """Count one who waits between a stop line and the lane's end as at that line, and so as part of its queue."""
    return max(metres, 0.0) if speed < CRAWLING_SPEED else metres


class _ByVehicle(dict[str, Fact]):
    """A fact about each vehicle, for which SUMO is asked once."""

    def __init__(self, ask: Callable[[str], Fact]) -> None:
        self._ask = ask

    def __missing__(self, vehicle: str) -> Fact:
        return self.setdefault(vehicle, self._ask(vehicle))


class TruthReader:
    """Asks one simulation what is really so, and answers in the numbers of a layout."""

    def __init__(self, wiring: Wiring, simulation: Simulation) -> None:
        self.wiring, self.simulation = wiring, simulation
        self.seconds = 0.0  # spent reading
        self._classes = _ByVehicle[str](simulation.api.vehicle.getVehicleClass)
        self._driver_gaps = _ByVehicle(self._driver_gap)
        self._stretches = Stretches(wiring, simulation)
        self._entering: dict[str, tuple[int, float] | None] = {}  # those outside: the link that is near, and how near

    def read(self, signals: Sequence[int] | None = None) -> Reading:
        """Find the travellers near the signals. A vehicle counts for the next controlled link on its route.

        Given the rows of some `signals`, it reads only what `Reading.at` would keep for them.
        """
        started = time.perf_counter()
        wiring = self.wiring
        wanted = EVERY_SIGNAL if signals is None else signal_set(signals)
        vehicles = self.simulation.vehicles()
        vehicle_lanes = list(map(vehicles.lane, vehicles.ids))
        rows, exits, inside = self._on_the_road(vehicles, vehicle_lanes, wanted)
        on_road = len(rows)
        spotted = self._spotted(vehicles, vehicle_lanes) if wiring.spots and signals is None else ()
        outside = self.simulation.pending()
        if outside or wiring.kerbs:
            others = [*self._entering_near(outside, Reading.of(rows)), *self._persons()]
            rows += [other for other in others if wiring.signal_of_link[other.link] & wanted]
        reading = Reading.of(rows, exits, inside, on_road, spotted)
        self.seconds += time.perf_counter() - started
        return reading

    def _on_the_road(
        self, vehicles: Vehicles, vehicle_lanes: Sequence[str], wanted: int
    ) -> tuple[list[Row], list[float], list[int]]:
        """List the vehicles before the `wanted` set of signals, and their `exits` and `inside` as in a `Reading`."""
        wiring, classes, shared = self.wiring, self._classes, self.wiring.shared
        links, reach, stop_lines, signal_of_link = wiring.links, wiring.reach, wiring.stop_lines, wiring.signal_of_link
        ids, _, position_of, speed_of, wait_of, stop_state, next_signals = vehicles
        rows: list[Row] = []
        exits: list[float] = []
        inside: list[int] = []
        onward_reach = max(reach, COUPLED_METRES)  # from the first signal to a second
        largest_offset = wiring.largest_offset
        watched = wiring.lanes
        for vehicle, lane in zip(ids, vehicle_lanes, strict=True):
            if lane not in watched:
                continue
            leads_to, range_from, leads_from, blocks, exit_lane, inside_link, inner_link = watched[lane]
            may_count = leads_to & wanted and not (range_from and position_of(vehicle) < range_from)
            if not (may_count or blocks & wanted):
                continue
            speed = speed_of(vehicle)
            wait = 0.0
            if speed < CRAWLING_SPEED:
                if speed <= HALTING_SPEED:
                    wait = wait_of(vehicle)
                    if not wait and stop_state(vehicle) & _AT_A_STOP:
                        continue  # halting, but not queueing
                if leads_from & wanted:
                    exits += (exit_lane, position_of(vehicle))
                if inside_link >= 0 and signal_of_link[inside_link] & wanted:
                    inside.append(inside_link)
            if not may_count:
                continue
            if inner_link >= 0:  # SUMO names no next signal there
                if signal_of_link[inner_link] & wanted:
                    metres = self.simulation.api.lane.getLength(lane) - position_of(vehicle)
                    rows.append((vehicle, inner_link, metres, speed, wait, -1, 0.0, classes[vehicle]))
                continue
            limit = reach
            first_link, first_metres = -1, 0.0
            onward_link, onward_metres = -1, 0.0
            for signal, position, metres, _ in next_signals(vehicle):
                if metres > limit + largest_offset:  # SUMO counts to the lane's end
                    break
                flat = links.get((signal, position))
                if flat is None:
                    continue
                if flat in shared:
                    flat = shared[flat].get(lane, flat)
                if flat in stop_lines:
                    metres = _at_line_if_waiting(metres - stop_lines[flat].setback(classes[vehicle]), speed)
                    if metres < 0:
                        continue
                if metres > limit:
                    break
                if first_link >= 0:
                    onward_link, onward_metres = flat, metres
                    break
                first_link, first_metres = flat, metres
                limit = metres + onward_reach
            if first_link >= 0 and signal_of_link[first_link] & wanted:
                kind = classes[vehicle]
                rows.append((vehicle, first_link, first_metres, speed, wait, onward_link, onward_metres, kind))
        return rows, exits, inside

    def _spotted(self, vehicles: Vehicles, vehicle_lanes: Sequence[str]) -> list[Spotted]:
        """List the vehicles on the lanes that roadside sensors cover.

        Each is measured from the line at which it stops, since that is where a sensor would be set up.
        """
        approaches = self.wiring.approaches
        spotted = []
        for vehicle, spot in zip(vehicles.ids, map(self.wiring.spots.get, vehicle_lanes), strict=True):
            if spot is None:
                continue
            approach = approaches[spot.approach]
            kind, speed = self._classes[vehicle], vehicles.speed(vehicle)
            metres = spot.metres - vehicles.position(vehicle)
            if approach.stop_line.offset or self._driver_gaps[vehicle]:
                metres += approach.setback - approach.stop_line.setback(kind, self._driver_gaps[vehicle])
                if spot.link < 0:
                    metres = _at_line_if_waiting(metres, speed)
            spotted.append((spot.approach, metres, speed, spot.link, kind, vehicle))
        return spotted

    def _driver_gap(self, vehicle: str) -> float:
        """Find the metres by which a vehicle's type stops short of a stop line, or 0 if it sets none."""
        api = self.simulation.api
        return float(api.vehicletype.getParameter(api.vehicle.getTypeID(vehicle), "junctionModel.jmStoplineGap") or 0)

    def _entering_near(self, outside: Sequence[str], road: Reading) -> Iterator[Traveller]:
        """Yield the vehicles that wait to enter just before a stop line, unless those on the `road` show that need."""
        if not outside:
            return
        known = self._entering
        self._entering = {name: known[name] if name in known else self.first_link(name) for name in outside}
        approach_of = self.wiring.approach
        called = set(road.link)
        occupied = {approach_of[link] for link in called}
        queued = {approach_of[link] for link in compress(road.link, road.wait)}
        for vehicle, near in self._entering.items():
            if near is None:
                continue
            link, metres = near
            if link not in called and approach_of[link] not in queued:
                wait = self.simulation.api.vehicle.getDepartDelay(vehicle)
                if approach_of[link] not in occupied or wait > _GAP_SECONDS:
                    yield Traveller(vehicle, link, metres, 0.0, wait, vehicle_class=self._classes[vehicle])

    def first_link(self, vehicle: str) -> tuple[int, float] | None:
        """Find the flat link that a vehicle outside will meet soon after it enters, with the metres to it, if any.

        SUMO tells neither its lane nor its place, so it is taken to start where its first road does.
        """
        api = self.simulation.api
        reach = self.wiring.reach
        first_road_metres = None
        metres = 0.0
        for roads in pairwise(api.vehicle.getRoute(vehicle)):
            metres += api.lane.getLength(f"{roads[0]}_0")
            if first_road_metres is None:
                first_road_metres = metres
            if metres - first_road_metres > reach:
                break
            if links := self.wiring.turns.get(roads):
                kind = self._classes[vehicle]
                lane = min(links, key=lambda lane: kind in api.lane.getDisallowed(lane))
                if line := self.wiring.stop_lines.get(links[lane]):
                    metres = max(metres - line.setback(kind), 0.0)
                return links[lane], min(metres, reach)
        return None

    def _persons(self) -> Iterator[Traveller]:
        """Yield the pedestrians at a kerb whose next step is onto a controlled crossing."""
        api = self.simulation.api
        for area, crossings in self.wiring.kerbs.items():
            for person in api.edge.getLastStepPersonIDs(area):
                if (link := crossings.get(api.person.getNextEdge(person))) is not None:
                    name = f"person {person}"  # a vehicle may have the same id, but none has a space
                    speed, wait = api.person.getSpeed(person), api.person.getWaitingTime(person)
                    yield Traveller(name, link, 0.0, speed, wait, vehicle_class=PEDESTRIAN)

    def losses(self) -> dict[str, float]:
        """Read the seconds that each vehicle on the road has lost since it set out, as the score counts them."""
        started = time.perf_counter()
        losses = self.simulation.losses()
        self.seconds += time.perf_counter() - started
        return losses

    def of_each(self, name: str) -> Sequence[Any]:
        """Read each vehicle's `signal`, or what `Simulation.of_each` does. The obstacles of incidents are left out.

        `outside` lists instead the first signal of each vehicle that waits to enter the network.
        """
        simulation = self.simulation
        if name == "outside":
            return self._stretches.first_signals(simulation.pending())
        started = time.perf_counter()
        values = self._stretches.signals() if name == "signal" else simulation.of_each(name)
        if simulation.has_obstacles():
            values = list(compress(values, (not vehicle.startswith(OBSTACLE) for vehicle in simulation.of_each("ids"))))
        self.seconds += time.perf_counter() - started
        return values

    def blocked(self, lanes: Sequence[str]) -> bool:
        """Say whether a vehicle on these lanes inside a junction is too slow to be gone when others arrive."""
        api = self.simulation.api
        inside = chain.from_iterable(map(api.lane.getLastStepVehicleIDs, lanes))
        return min(map(api.vehicle.getSpeed, inside), default=math.inf) < CLEARING_SPEED

    def longest_stand(self) -> float:
        """Find the most seconds for which any vehicle has now stood on end, outside a planned stop."""
        vehicles = self.simulation.vehicles()
        return max(map(vehicles.wait, vehicles.ids), default=0.0)

    def standing(self) -> int:
        """Count the vehicles that stand, those that wait to enter the network included."""
        vehicles = self.simulation.vehicles()
        outside = self.simulation.pending()
        return sum(vehicles.wait(vehicle) > 0 for vehicle in vehicles.ids) + len(outside)

    def places(self) -> list[tuple[float, ...]]:
        """List each vehicle's x and y, and whether it stands."""
        vehicles = self.simulation.vehicles()
        place = self.simulation.api.vehicle.getPosition
        return [(*place(vehicle), vehicles.wait(vehicle) > 0) for vehicle in vehicles.ids]

    def lamps(self, signal: str) -> str:
        """Read the state that a signal shows now."""
        return str(self.simulation.api.trafficlight.getRedYellowGreenState(signal))
