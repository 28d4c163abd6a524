"""An approach whose sensor is dead is taken to be busy, as a real controller puts it on recall."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

from tsc.sensing.junctions import Junctions
from tsc.sensing.queues import Queues

_PRIOR_FLOW, _PRIOR_SECONDS = 200 / 3600, 120.0  # vehicles per second that are assumed, and how firmly
_UPDATE_SECONDS = 10.0
_CAUTION = 2.0  # too little green on a busy lane costs much more than too much on a quiet one


class Recall:
    """Its flow is taken as twice the mean of the working lanes beside it or, if that is more, of all working lanes."""

    def __init__(self, junctions: Junctions, dead: Collection[int]) -> None:
        coverage = junctions.coverage
        self._junctions, self._queues = junctions, Queues(junctions, "assumed")
        self._working = [approach for approach in coverage.length if approach not in dead]
        self._beside = {
            approach: [other for other in coverage.beside.get(approach, ()) if other not in dead]
            for approach in sorted(dead)
            if approach in coverage.length
        }
        crossings = sorted(set(dead) - coverage.length.keys())
        self._crossings = [link for approach in crossings for link in coverage.links.get(approach, ())]
        self._seen: set[tuple[str, int]] = set()
        self._counted = Counter[int]()
        self._rates = dict.fromkeys(self._beside, _CAUTION * _PRIOR_FLOW)

    def __call__(self, travellers: Sequence[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
        """From those whom the working sensors show, to those who are assumed besides."""
        junctions = self._junctions
        for row in travellers:
            if (key := (row[0], row[1] // junctions.links)) not in self._seen:
                self._seen.add(key)
                self._counted[junctions.approach_of[row[1]]] += 1
        if junctions.every(_UPDATE_SECONDS):
            usual = self._flow(self._working)
            for approach, beside in self._beside.items():
                self._rates[approach] = _CAUTION * max(self._flow(beside) if beside else 0, usual)
        self._queues.drive()
        self._queues.expect(self._rates)
        return self._queues.travellers()

    def buttons(self) -> list[int]:
        """A dead one counts as pressed at every red."""
        return [link for link in self._crossings if not self._junctions.green_for(link)]

    def _flow(self, approaches: Sequence[int]) -> float:
        if not approaches:
            return _PRIOR_FLOW
        count = sum(self._counted[approach] for approach in approaches) / len(approaches)
        return (count + _PRIOR_FLOW * _PRIOR_SECONDS) / (self._junctions.time + _PRIOR_SECONDS)
