"""Traffic from connected vehicles: those that report, and the queues of the others that they let one expect."""

import math

from tsc.scenario.roads import STOP_METRES
from tsc.sensing.detectors import Reports
from tsc.sensing.junctions import Junctions
from tsc.sensing.queues import SPACING, Queues
from tsc.sim.reader import CRAWLING_SPEED
from tsc.sim.truth import DISTANCE, LINK

_PRIOR_FLOW, _PRIOR_SECONDS = 80 / 3600, 300.0  # vehicles per second and lane that are assumed, and how firmly
_MEMORY_SECONDS, _UPDATE_SECONDS = 1800.0, 10.0
_SURPRISE = 4  # vehicles beyond twice the expected queue; one that stands further back has another reason


class ConnectedEstimate:
    """Estimates the queues of the vehicles that do not report, from the `share` that does."""

    def __init__(self, junctions: Junctions, share: float) -> None:
        self._junctions = junctions
        self._share = share
        self._queues = Queues(junctions, "unseen")
        # The reporting vehicles on each flat approach, and the seconds in which they came. Both fade with time.
        self._counted = dict.fromkeys(junctions.coverage.length, _PRIOR_FLOW * _PRIOR_SECONDS * share)
        self._watched = _PRIOR_SECONDS
        self._rates: dict[int, float] = {}  # the unseen vehicles per second, by flat approach
        self._has_stood: dict[tuple[str, int], bool] = {}  # by vehicle and signal

    def __call__(self, reports: Reports) -> Reports:
        """Add to one period's `reports` the unseen vehicles that are taken to queue."""
        junctions, queues = self._junctions, self._queues
        if self._share == 1:
            return reports
        if junctions.every(_UPDATE_SECONDS) or not self._rates:
            self._update_rates()
        queues.drive()
        queues.expect(self._rates)
        for name, link, metres, speed, wait, *_ in reports.rows:
            if (approach := junctions.approach_of[link]) not in self._counted:
                continue
            key = (name, link // junctions.links)
            stood = self._has_stood.get(key)
            if stood is None:  # its first report at this signal
                self._counted[approach] += 1
                junctions.saw_turn(link)
            self._has_stood[key] = stood or wait > 0
            if not stood and wait and not junctions.green_for(link):
                self._fit_queue(approach, metres, reports)
            elif not stood and speed > CRAWLING_SPEED:  # the queue ends before it
                queues.cars[approach] = [car for car in queues.cars[approach] if car.metres < metres]
        return Reports([*reports.rows, *queues.travellers()])

    def _update_rates(self) -> None:
        """Estimate each approach's flow of unseen vehicles from the counts, and let the counts fade."""
        kept = math.exp(-_UPDATE_SECONDS / _MEMORY_SECONDS)
        unseen = (1 - self._share) / self._share  # vehicles for each that reports
        self._rates = {approach: count / self._watched * unseen for approach, count in self._counted.items()}
        self._counted = {approach: count * kept for approach, count in self._counted.items()}
        self._watched = self._watched * kept + _UPDATE_SECONDS

    def _fit_queue(self, approach: int, metres: float, reports: Reports) -> None:
        """Fit the unseen queue to a vehicle that has just stopped at its end, `metres` before the stop line."""
        cars = self._queues.cars[approach]
        approach_of = self._junctions.approach_of
        known = sum(approach_of[row[LINK]] == approach and row[DISTANCE] < metres for row in reports.rows)
        unseen = max(round((metres - STOP_METRES) / SPACING) - known, 0)
        if unseen <= 2 * len(cars) + _SURPRISE:
            del cars[unseen:]
            while len(cars) < unseen:
                self._queues.join(approach)
