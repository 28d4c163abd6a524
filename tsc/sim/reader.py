"""Read the true vehicles, pedestrians and lamps from SUMO."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import compress, pairwise
from typing import Any, TypeVar

from tsc.scenario.topology import COUPLED_METRES
from tsc.sim.conditions.coverage import Spot
from tsc.sim.layout import Layout
from tsc.sim.sumo.connection import Simulation, Vehicles
from tsc.sim.truth import PEDESTRIAN, Reading, Spotted, Traveller

Fact = TypeVar("Fact")

HALTING_SPEED = 0.1  # m/s, as in SUMO
CRAWLING_SPEED = 2.0  # m/s; a slower vehicle takes up room on an exit
CLEARING_SPEED = 3.0  # m/s; a slower vehicle inside the junction holds a change
_GAP_SECONDS = 30.0  # one who waits longer to join moving traffic may be held by its own red, and not by that traffic


def _road(lane: str) -> str:
    return lane.rpartition("_")[0]


def _at_line_if_waiting(metres: float, speed: float) -> float:
    """Count one who waits between a stop line and the lane's end as at that line, and so as part of its queue."""
    return max(metres, 0.0) if speed < CRAWLING_SPEED else metres


class Wiring:
    """The lookup tables from SUMO's names to a layout's numbers. Episodes share them."""

    def __init__(self, layout: Layout, spots: Mapping[str, Spot]) -> None:
        """`spots` are the lanes that roadside sensors cover."""
        self.reach, self.spots = layout.sensor_range, spots
        self.approach: list[int] = layout.flat_approach.tolist()
        self.approaches = {  # by flat approach
            flat: approach
            for row, signal in enumerate(layout.signals)
            for flat, approach in enumerate(signal.approaches, row * layout.approaches)
        }
        lines = ((flat, self.approaches.get(approach)) for flat, approach in enumerate(self.approach))
        # By flat link, where the stop line is set back for some class.
        self.stop_lines = {
            flat: approach.stop_line for flat, approach in lines if approach and approach.stop_line.offset
        }
        self.largest_offset = max((line.offset for line in self.stop_lines.values()), default=0.0)
        zone = self.zone = frozenset(
            lane for s in layout.signals for approach in s.approaches for lane in approach.zone
        )
        # By signal and position: the flat link, or for a shared position its links by lane ("" is the default).
        self.links: dict[str, dict[int, int | dict[str, int]]] = {}
        self.kerbs: dict[str, dict[str, int]] = {}  # by walking area and crossing
        inside: dict[str, int] = {}  # the flat link of each lane within a junction
        inner: dict[str, int] = {}  # the flat link of each lane that ends at a second stop line
        self.turns: dict[tuple[str, str], dict[str, int]] = {}  # by the roads before and after: flat links by lane
        for row, signal in enumerate(layout.signals):
            sharing: dict[int, list[int]] = {}
            for number, link in enumerate(signal.links):
                sharing.setdefault(link.position, []).append(number)
                inside |= dict.fromkeys(link.inside, row * layout.links + number)
                approach = signal.approaches[link.approach]
                if approach.inner:
                    inner[approach.lane] = row * layout.links + number
                elif link.exit:
                    roads = (_road(approach.lane), _road(link.exit[0][0]))
                    self.turns.setdefault(roads, {}).setdefault(approach.lane, row * layout.links + number)
                for area, crossing in link.kerbs:
                    self.kerbs.setdefault(area, {})[crossing] = row * layout.links + number
            self.links[signal.id] = {
                position: row * layout.links + numbers[0] if len(numbers) == 1 else self._by_lane(layout, row, numbers)
                for position, numbers in sharing.items()
            }
        # Every lane that is watched: whether it is within sensor range, its number as an exit, and the two links above.
        self.lanes = {
            lane: (lane in zone, layout.exit_lanes.get(lane), inside.get(lane), inner.get(lane))
            for lane in {*zone, *layout.exit_lanes, *inside}
        }

    @staticmethod
    def _by_lane(layout: Layout, row: int, numbers: list[int]) -> dict[str, int]:
        signal, first = layout.signals[row], row * layout.links
        approaches = {first + number: signal.approaches[signal.links[number].approach] for number in reversed(numbers)}
        upstream = {lane: link for link, approach in approaches.items() for lane in approach.zone}
        return {"": first + numbers[0], **upstream, **{approach.lane: link for link, approach in approaches.items()}}


class _ByVehicle(dict[str, Fact]):
    """A fact about each vehicle, for which SUMO is asked once."""

    def __init__(self, ask: Callable[[str], Fact]) -> None:
        self._ask = ask

    def __missing__(self, vehicle: str) -> Fact:
        return self.setdefault(vehicle, self._ask(vehicle))


class TruthReader:
    def __init__(self, wiring: Wiring, simulation: Simulation) -> None:
        self.wiring, self.simulation = wiring, simulation
        self.seconds = 0.0  # spent reading
        self._classes = _ByVehicle[str](simulation.api.vehicle.getVehicleClass)
        self._driver_gaps = _ByVehicle(self._driver_gap)
        self._entering: dict[str, tuple[int, float] | None] = {}  # those outside: the link that is near, and how near

    def read(self) -> Reading:
        """Each vehicle counts for the link of the next controlled signal on its route."""
        started = time.perf_counter()
        wiring = self.wiring
        lanes, links, reach, classes = wiring.lanes, wiring.links, wiring.reach, self._classes
        vehicles = ids, lane_of, position_of, speed_of, wait_of, stop_state, next_signals = self.simulation.vehicles()
        their_lanes = list(map(lane_of, ids))
        rows: list[tuple[Any, ...]] = []  # each has the fields of a `Traveller`, which takes longer to make
        exits: list[float] = []
        inside: list[int] = []
        onward, stop_lines, spare = max(reach, COUPLED_METRES), wiring.stop_lines, wiring.largest_offset
        for vehicle, lane in zip(ids, their_lanes, strict=True):
            if lane not in lanes:
                continue
            in_zone, exit_lane, within, inner = lanes[lane]
            speed, wait = speed_of(vehicle), 0.0
            if speed < CRAWLING_SPEED:
                if speed <= HALTING_SPEED and not (wait := wait_of(vehicle)) and stop_state(vehicle) & 1:
                    continue  # at a planned stop: halting, but not queueing
                if exit_lane is not None:
                    exits += (exit_lane, position_of(vehicle))
                if within is not None:
                    inside.append(within)
            if not in_zone:
                continue
            if inner is not None:  # SUMO names no next signal there
                metres = self.simulation.api.lane.getLength(lane) - position_of(vehicle)
                rows.append(Traveller(vehicle, inner, metres, speed, wait, vehicle_class=classes[vehicle]))
                continue
            limit, first = reach, -1
            for signal, position, metres, _ in next_signals(vehicle):
                if metres > limit + spare:  # SUMO counts to the lane's end
                    break
                if signal in links and (link := links[signal].get(position)) is not None:
                    flat = link.get(lane, link[""]) if isinstance(link, dict) else link
                    if flat in stop_lines:
                        metres = _at_line_if_waiting(metres - stop_lines[flat].setback(classes[vehicle]), speed)
                        if metres < 0:
                            continue
                    if metres > limit:
                        break
                    if first >= 0:
                        rows[-1] = (vehicle, first, rows[-1][2], speed, wait, flat, metres, classes[vehicle])
                        break
                    rows.append((vehicle, flat, metres, speed, wait, -1, 0.0, classes[vehicle]))
                    limit, first = metres + onward, flat
        on_road, spotted = len(rows), self._spotted(vehicles, their_lanes) if wiring.spots else ()
        if outside := self.simulation.pending():
            rows += self._entering_near(outside, Reading.of(rows))
        if wiring.kerbs:
            rows += self._persons()
        reading = Reading.of(rows, exits, inside, on_road, spotted)
        self.seconds += time.perf_counter() - started
        return reading

    def _spotted(self, vehicles: Vehicles, their_lanes: Sequence[str]) -> list[Spotted]:
        """Measure each vehicle from the line at which it stops, since that is where a sensor would be set up."""
        approaches, spotted = self.wiring.approaches, []
        for vehicle, spot in zip(vehicles.ids, map(self.wiring.spots.get, their_lanes), strict=True):
            if spot is None:
                continue
            approach, kind, speed = approaches[spot.approach], self._classes[vehicle], vehicles.speed(vehicle)
            metres = spot.metres - vehicles.position(vehicle)
            if approach.stop_line.offset or self._driver_gaps[vehicle]:
                metres += approach.setback - approach.stop_line.setback(kind, self._driver_gaps[vehicle])
                if spot.link < 0:
                    metres = _at_line_if_waiting(metres, speed)
            spotted.append((spot.approach, metres, speed, spot.link, kind, vehicle))
        return spotted

    def _driver_gap(self, vehicle: str) -> float:
        api = self.simulation.api
        return float(api.vehicletype.getParameter(api.vehicle.getTypeID(vehicle), "junctionModel.jmStoplineGap") or 0)

    def _entering_near(self, outside: Sequence[str], road: Reading) -> Iterator[Traveller]:
        """Vehicles that wait to enter just before a stop line, unless those on the `road` already show the need."""
        known, approach, links = self._entering, self.wiring.approach, set(road.link)
        self._entering = {name: known[name] if name in known else self._first_link(name) for name in outside}
        used, queued = ({approach[link] for link in some} for some in (links, compress(road.link, road.wait)))
        for vehicle, near in self._entering.items():
            if near is not None and near[0] not in links and approach[near[0]] not in queued:
                wait = self.simulation.api.vehicle.getDepartDelay(vehicle)
                if approach[near[0]] not in used or wait > _GAP_SECONDS:
                    yield Traveller(vehicle, *near, 0.0, wait, vehicle_class=self._classes[vehicle])

    def _first_link(self, vehicle: str) -> tuple[int, float] | None:
        """SUMO tells neither its lane nor its place, so it is taken to start where its first road does."""
        api, reach = self.simulation.api, self.wiring.reach
        first, metres = None, 0.0
        for roads in pairwise(api.vehicle.getRoute(vehicle)):
            metres += api.lane.getLength(f"{roads[0]}_0")
            first = metres if first is None else first
            if metres - first > reach:
                break
            if links := self.wiring.turns.get(roads):
                kind = self._classes[vehicle]
                lane = min(links, key=lambda lane: kind in api.lane.getDisallowed(lane))
                if line := self.wiring.stop_lines.get(links[lane]):
                    metres = max(metres - line.setback(kind), 0.0)
                return links[lane], min(metres, reach)
        return None

    def _persons(self) -> Iterator[Traveller]:
        api = self.simulation.api
        for area, crossings in self.wiring.kerbs.items():
            for person in api.edge.getLastStepPersonIDs(area):
                if (link := crossings.get(api.person.getNextEdge(person))) is not None:
                    name = f"person {person}"  # a vehicle may have the same id, but none has a space
                    speed, wait = api.person.getSpeed(person), api.person.getWaitingTime(person)
                    yield Traveller(name, link, 0.0, speed, wait, vehicle_class=PEDESTRIAN)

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

    def standing(self) -> int:
        """The vehicles that stand, those that wait to enter the network included."""
        vehicles, outside = self.simulation.vehicles(), self.simulation.pending()
        return sum(vehicles.wait(vehicle) > 0 for vehicle in vehicles.ids) + len(outside)

    def places(self) -> list[tuple[float, ...]]:
        """Each vehicle's x and y, and whether it stands."""
        vehicles, place = self.simulation.vehicles(), self.simulation.api.vehicle.getPosition
        return [(*place(vehicle), vehicles.wait(vehicle) > 0) for vehicle in vehicles.ids]

    def lamps(self, signal: str) -> str:
        return str(self.simulation.api.trafficlight.getRedYellowGreenState(signal))
