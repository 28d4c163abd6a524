"""Traffic from loops: each count starts a vehicle on its way, and each departure at the stop line ends one."""

from collections import defaultdict
from operator import itemgetter

from tsc.scenario.roads import STOP_METRES
from tsc.sensing.detectors import Pulses, Reports
from tsc.sensing.junctions import Junctions
from tsc.sensing.queues import SPACING, Car, Queues

_COVERED = 0.99  # the share of a period from which a vehicle stands on the loop
_START_SECONDS = 3.0  # in which one who has green leaves the loop, and the next comes
_RED_SECONDS = 2.0  # on the loop at a red, after which one has stopped
_AT_THE_LINE, _SAME_VEHICLE = 10.0, 40.0  # metres within which one explains a pulse, and within which it could
_CLEARED_METRES = -4.0  # no vehicle gets further before the loop says so
_LEAVING_SPEED = 6.0  # m/s
_ARRIVING = 0.8  # of the speed limit


class LoopEstimate:
    """Keeps a model of the vehicles between the loops, and corrects it by their pulses."""

    def __init__(self, junctions: Junctions) -> None:
        self._junctions = junctions
        self._queues = Queues(junctions, "counted")
        self._stood: dict[int, float] = {}  # the seconds for which each loop has been covered on end
        self._silent: dict[int, float] = defaultdict(float)  # and those for which it has been free with someone due

    def __call__(self, pulses: Pulses) -> Reports:
        """Move the vehicles one period on, make them fit the `pulses`, and report them."""
        queues = self._queues
        beside = self._junctions.coverage.beside
        covered = (approach for approach, share in pulses.presence.items() if share >= _COVERED)
        self._stood = {approach: self._stood.get(approach, 0.0) + self._junctions.period for approach in covered}
        queues.drive(leave=False)
        for approach, count in pulses.counts.items():
            for _ in range(count):
                self._add_counted(approach)
        for approach, count in pulses.departures.items():
            for _ in range(count):
                if (cars := queues.cars[approach]) and cars[0].metres < _SAME_VEHICLE:
                    del cars[0]
                else:
                    self._take(beside[approach], 0)
        for approach in pulses.presence:
            if approach in self._stood or approach not in pulses.departures:
                self._explain_presence(approach)
        for approach, cars in list(queues.cars.items()):
            if cars and cars[0].metres < _AT_THE_LINE:
                cars[0].metres = max(cars[0].metres, _CLEARED_METRES)
            if cars and cars[0].metres <= 2 * STOP_METRES and approach not in pulses.presence:
                self._explain_silence(approach, cars)
            else:
                self._silent[approach] = 0.0
        return Reports(queues.travellers())

    def _add_counted(self, approach: int) -> None:
        """Start a vehicle at the upstream loop. On a turning lane, it is taken from the lane that leads there."""
        junctions, queues = self._junctions, self._queues
        place = junctions.coverage.length[approach]  # the loop's metres before the stop line
        link = junctions.likely[approach]
        cars = queues.cars[approach]
        feeder = junctions.coverage.feeder.get(approach)
        car = self._take([] if feeder is None else [feeder], place) or queues.new(approach, place, 0.0)
        car.link = link
        car.speed = junctions.speed_limit[link] * _ARRIVING
        car.metres = max(place - car.speed * junctions.period / 2, queues.tail(approach))
        if car.metres > place:  # the queue is as long as can be known
            car.speed = cars[-1].speed if cars else 0.0
        if car.metres <= place + 2 * SPACING:
            cars.append(car)

    def _take(self, approaches: list[int], place: float) -> Car | None:
        """Remove the moving vehicle that is nearest to `place`, if it is near enough to be one that was seen there."""
        lanes = [self._queues.cars[approach] for approach in approaches]
        found = [(abs(car.metres - place), car, cars) for cars in lanes for car in cars if not car.wait]
        if not found:
            return None
        metres_off, nearest, lane = min(found, key=itemgetter(0))
        if metres_off > _SAME_VEHICLE:
            return None
        lane.remove(nearest)
        return nearest

    def _explain_presence(self, approach: int) -> None:
        """Put a vehicle at a stop line whose loop is covered, and stop it if the loop stays so.

        It may have come sooner than expected, from another lane, or without being counted.
        """
        junctions, queues = self._junctions, self._queues
        cars = queues.cars[approach]
        stood = self._stood.get(approach, 0.0)
        if not cars or cars[0].metres > _AT_THE_LINE:
            car = self._take([approach], 0) or self._take(junctions.coverage.beside[approach], 0)
            if car is None:
                car = queues.new(approach, 0.0, 0.0)
            cars.insert(0, car)
            car.link = junctions.likely[approach]
            car.metres = STOP_METRES
            car.speed = _LEAVING_SPEED if junctions.green_for(car.link) and not stood else 0.0
        first = cars[0]
        green = junctions.green_for(first.link)
        needed = _START_SECONDS if green else _RED_SECONDS
        if stood >= needed and not 0 < green < _START_SECONDS:
            if green:
                first.link = junctions.held_link(first.link)
            first.metres = STOP_METRES
            first.speed = 0.0
            first.wait = max(first.wait, stood - junctions.period)

    def _explain_silence(self, approach: int, cars: list[Car]) -> None:
        """Remove the `cars` that seem to be at a stop line whose loop stays free.

        They have turned off, or changed lanes: where a queue stands beside them, they join it.
        """
        self._silent[approach] += self._junctions.period
        if self._silent[approach] < _START_SECONDS:
            return
        junctions, queues = self._junctions, self._queues
        beside = next((lane for lane in junctions.coverage.beside[approach] if lane in self._stood), None)
        slow = sum(car.speed < _LEAVING_SPEED and car.metres < _SAME_VEHICLE for car in cars)
        for _ in range(max(slow, 1)):
            car = cars.pop(0)
            if beside is not None and all(queued.wait for queued in queues.cars[beside]):
                car.link = junctions.likely[beside]
                car.metres = queues.tail(beside)
                car.speed = 0.0
                queues.cars[beside].append(car)
