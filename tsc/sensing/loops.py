"""Traffic from loops: each count starts a vehicle on its way, and the loop at the stop line corrects where it is."""

from collections import defaultdict

from tsc.sensing.detectors import PERIOD, Pulses, Reports
from tsc.sensing.junctions import Junctions
from tsc.sensing.queues import SPACING, STOP_METRES, Car, Queues
from tsc.sim.reader import CRAWLING_SPEED

_COVERED = 0.99  # the share of a second from which a vehicle stands on the loop
_START_SECONDS = 3.0  # in which one who has green leaves the loop, and the next comes
_AT_THE_LINE, _SAME_VEHICLE = 10.0, 40.0  # metres within which one explains a pulse, and within which it could
_LEAVING_SPEED = 6.0  # m/s; the slower ones are part of a queue


class LoopEstimate:
    def __init__(self, junctions: Junctions) -> None:
        self._junctions, self._queues = junctions, Queues(junctions, "counted")
        self._stood: dict[int, float] = {}  # the seconds for which each loop has been covered on end
        self._last_pulse: dict[int, float] = defaultdict(float)

    def __call__(self, pulses: Pulses) -> Reports:
        junctions, queues = self._junctions, self._queues
        self._stood = {
            own: self._stood.get(own, 0.0) + PERIOD for own, share in pulses.presence.items() if share >= _COVERED
        }
        queues.drive({own for own in self._stood if self._is_held(own)})
        for approach, count in pulses.counts.items():
            for _ in range(count):
                self._count(approach)
        for approach in pulses.presence:
            self._last_pulse[approach] = junctions.time
            self._explain_pulse(approach)
        for approach, cars in list(queues.cars.items()):
            if cars and junctions.time - self._last_pulse[approach] >= _START_SECONDS:
                self._explain_silence(approach, cars)
        return Reports(queues.travellers())

    def _is_held(self, approach: int) -> bool:
        cars = self._queues.cars[approach]
        link = cars[0].link if cars else self._junctions.likely[approach]
        return min(self._stood[approach], self._junctions.green_for(link)) >= _START_SECONDS

    def _count(self, approach: int) -> None:
        """One that enters a turning lane has been counted before, on the lane that leads there."""
        junctions, queues = self._junctions, self._queues
        place, link = junctions.coverage.length[approach], junctions.likely[approach]
        feeder = junctions.coverage.feeder.get(approach)
        car = self._take([] if feeder is None else [feeder], place) or queues.new(approach, place, 0.0)
        car.link, car.speed = link, junctions.speed_limit[link] * 0.8
        car.metres = max(place - car.speed * PERIOD / 2, queues.tail(approach))
        if car.metres > place:  # the queue is as long as can be known
            car.speed = queues.cars[approach][-1].speed if queues.cars[approach] else 0.0
        if car.metres <= place + 2 * SPACING:
            queues.cars[approach].append(car)

    def _take(self, approaches: list[int], place: float) -> Car | None:
        """Remove the moving vehicle that is nearest to `place`, if it is near enough to be one that was seen there."""
        lanes = [self._queues.cars[approach] for approach in approaches]
        found = [(abs(car.metres - place), car, cars) for cars in lanes for car in cars if not car.wait]
        if not found or (best := min(found, key=lambda own: own[0]))[0] > _SAME_VEHICLE:
            return None
        best[2].remove(best[1])
        return best[1]

    def _explain_pulse(self, approach: int) -> None:
        """Someone is at the stop line: one who came sooner than expected, changed lanes, or was never counted."""
        junctions, queues = self._junctions, self._queues
        cars, stands = queues.cars[approach], approach in self._stood
        if not cars or cars[0].metres > _AT_THE_LINE:
            if junctions.time - queues.last_left[approach] < _START_SECONDS - PERIOD:
                return
            car = self._take([approach], 0) or self._take(junctions.coverage.beside[approach], 0)
            cars.insert(0, car := car or queues.new(approach, 0.0, 0.0))
            car.link, car.metres = junctions.likely[approach], STOP_METRES
            car.speed = _LEAVING_SPEED if junctions.green_for(car.link) and not stands else 0.0
        if stands and self._is_held(approach):
            cars[0].link, cars[0].speed = junctions.held_link(cars[0].link), 0.0
            cars[0].wait = max(cars[0].wait, PERIOD)

    def _explain_silence(self, approach: int, cars: list[Car]) -> None:
        """Nobody is at the stop line, so whoever seems to queue there has changed lanes, turned off, or left."""
        first, queues = cars[0], self._queues
        if first.metres > _AT_THE_LINE or first.speed >= _LEAVING_SPEED:
            return
        if not (first.wait >= 2 * PERIOD or self._junctions.green_for(first.link) >= _START_SECONDS):
            return
        queuing = [other for other in self._junctions.coverage.beside[approach] if other in self._stood]
        while cars and cars[0].speed < (CRAWLING_SPEED if first.wait else _LEAVING_SPEED):
            car = cars.pop(0)
            if queuing and car.wait and all(other.wait for other in queues.cars[queuing[0]]):
                car.link, car.metres = self._junctions.likely[queuing[0]], queues.tail(queuing[0])
                queues.cars[queuing[0]].append(car)
