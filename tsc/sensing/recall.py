"""An approach whose sensor is dead is taken to be busy, as a real controller puts it on recall."""

from collections import Counter
from collections.abc import Collection, Sequence

from tsc.sensing.junctions import Junctions
from tsc.sensing.queues import Queues
from tsc.sim.truth import ID, LINK, Row

_PRIOR_FLOW, _PRIOR_SECONDS = 200 / 3600, 120.0  # vehicles per second that are assumed, and how firmly
_UPDATE_SECONDS = 10.0
_CAUTION = 2.0  # too little green on a busy lane costs much more than too much on a quiet one


class Recall:
    """Assumes traffic on the flat approaches whose sensors are `dead`.

    The flow there is taken as twice the mean of the working lanes beside it or, if that is more, of all working lanes.
    """

    def __init__(self, junctions: Junctions, dead: Collection[int]) -> None:
        coverage = junctions.coverage
        self._junctions = junctions
        self._queues = Queues(junctions, "assumed")
        self._working = [approach for approach in coverage.length if approach not in dead]
        self._beside = {
            approach: [lane for lane in coverage.beside.get(approach, ()) if lane not in dead]
            for approach in sorted(dead)
            if approach in coverage.length
        }
        crossings = sorted(set(dead) - coverage.length.keys())
        self._crossings = [link for approach in crossings for link in coverage.links.get(approach, ())]
        self._seen: set[tuple[str, int]] = set()  # the vehicles that have been counted, each with its signal
        self._counted = Counter[int]()
        self._rates = dict.fromkeys(self._beside, _CAUTION * _PRIOR_FLOW)

    def __call__(self, travellers: Sequence[Row]) -> list[Row]:
        """Count the `travellers` that working sensors show in one period, and list those who are assumed besides."""
        junctions = self._junctions
        for row in travellers:
            if (key := (row[ID], row[LINK] // junctions.links)) not in self._seen:
                self._seen.add(key)
                self._counted[junctions.approach_of[row[LINK]]] += 1
        if junctions.every(_UPDATE_SECONDS):
            usual = self._flow(self._working)
            for approach, beside in self._beside.items():
                self._rates[approach] = _CAUTION * max(self._flow(beside) if beside else 0, usual)
        self._queues.drive()
        self._queues.expect(self._rates)
        return self._queues.travellers()

    def buttons(self) -> list[int]:
        """List the flat links of the crossings whose button is dead, and so counts as pressed at every red."""
        return [link for link in self._crossings if not self._junctions.green_for(link)]

    def _flow(self, approaches: Sequence[int]) -> float:
        """Estimate the mean vehicles per second on these working approaches."""
        if not approaches:
            return _PRIOR_FLOW
        count = sum(self._counted[approach] for approach in approaches) / len(approaches)
        return (count + _PRIOR_FLOW * _PRIOR_SECONDS) / (self._junctions.time + _PRIOR_SECONDS)
