"""Rules against gridlock, which is too rare and too slow for a short training to learn much about."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from tsc.arrays import Array
from tsc.mdp.forecast import crossing_times, onward_times
from tsc.sensing.traffic import Traffic
from tsc.sim.layout import YIELDING_SERVICE, Layout

_LONGEST_HOLD = 30.0  # seconds; a junction that has not cleared by then is not helped by waiting
_OVERDUE = (180.0, 330.0)  # seconds stood between which a vehicle must be served; after them no green will move it
_TURN_SECONDS = 13.0  # one who is this near to a turn may reach it before another green can begin


class _End(NamedTuple):
    """A signal at one end of a short two-way road."""

    signal: int
    phases: list[int]  # under which those who turn off the road yield to those who enter it
    turns: list[int]  # the flat links on which they do


def _short_roads(layout: Layout) -> list[tuple[_End, _End]]:
    """Those at whose two ends the turns can block each other."""
    coupled = {a.lane: row for row, signal in enumerate(layout.signals) for a in signal.approaches if a.coupled}
    found: dict[tuple[int, int], set[tuple[int, int]]] = defaultdict(set)
    for row, signal in enumerate(layout.signals):
        leads_to = [next((coupled[lane] for lane, _ in link.exit if lane in coupled), row) for link in signal.links]
        for phase, number in np.argwhere((layout.service[row] == YIELDING_SERVICE) & layout.link_coupled[row]).tolist():
            for foe in signal.links[number].foes:
                if layout.service[row, phase, foe] and leads_to[foe] != row:
                    found[row, leads_to[foe]].add((phase, row * layout.links + number))
    ends = {key: _End(key[0], sorted({p for p, _ in own}), sorted({k for _, k in own})) for key, own in found.items()}
    return [(end, ends[b, a]) for (a, b), end in ends.items() if a < b and (b, a) in ends]


def _turns_are_coming(traffic: Traffic, ends: tuple[_End, _End]) -> bool:
    times = crossing_times(traffic)
    soon = {*traffic.link[times < _TURN_SECONDS], *traffic.onward_link[onward_times(traffic, times) < _TURN_SECONDS]}
    return not any(soon.isdisjoint(end.turns) for end in ends)


class Guard:
    """Picks the best phases that its rules allow; a rule that would allow none is skipped. It serves one episode."""

    def __init__(self, layout: Layout) -> None:
        self._green = layout.service > 0
        self._yields = (layout.service == YIELDING_SERVICE) | layout.on_red
        self._roads = _short_roads(layout)
        self._blocked_since = np.full(layout.count, np.inf)

    def choose(self, traffic: Traffic, scores: Array, wanted: Array | None = None) -> Array:
        """[S, P] to [S]. The phases that the controller `wanted` come first, which settles ties as it did."""
        mask = traffic.mask
        if wanted is not None:
            first = np.nextafter(np.where(mask, scores, -np.inf).max(1, keepdims=True), np.inf)
            scores = np.where(np.arange(mask.shape[1]) == np.reshape(wanted, (-1, 1)), first, scores)
        for allowed in (self._clear(traffic), self._overdue(traffic)):
            mask = np.where((mask & allowed).any(1, keepdims=True), mask & allowed, mask)
        scores = np.where(mask, scores, -np.inf)
        for ends in self._roads:
            self._untangle(traffic, ends, scores)
        return scores.argmax(1)

    def _clear(self, traffic: Traffic) -> Array:
        """One who stands in the junction with nobody to yield to is held up. A green across it could close a ring."""
        now = (traffic.layout.rows, traffic.phase)
        held_up = (traffic.inside > 0) & ~self._yields[now]
        self._blocked_since = np.where(held_up.any(1), np.minimum(self._blocked_since, traffic.time), np.inf)
        held_up &= (traffic.time - self._blocked_since < _LONGEST_HOLD)[:, None]
        crossing = (held_up[:, None] @ traffic.layout.foes)[:, 0] & ~self._green[now]
        return ~(self._green & crossing[:, None]).any(2)

    @staticmethod
    def _overdue(traffic: Traffic) -> Array:
        """Whoever has stood very long gets a green, or if no phase would let it cross, the first in its lane does."""
        allowed, wait = np.ones_like(traffic.mask), traffic.wait
        late = ((wait >= _OVERDUE[0]) & (wait < _OVERDUE[1])).nonzero()[0]
        for at in late[wait[late].argsort()]:  # each signal's longest wait comes last
            lane = (traffic.approach == traffic.approach[at]).nonzero()[0]
            served = at if traffic.passes[at].any() else lane[traffic.distance[lane].argmin()]
            allowed[traffic.signal[at]] = traffic.passes[served]
        return allowed

    @staticmethod
    def _untangle(traffic: Traffic, ends: tuple[_End, _End], scores: Array) -> None:
        """If turns wait at both ends, the queue behind each blocks the traffic that the other yields to, for good.

        So while both have a turn coming, only one end may let it yield. The end that loses less gives way.
        """
        phases = np.where(traffic.ready, scores.argmax(1), traffic.phase)
        if all(phases[end.signal] in end.phases for end in ends) and _turns_are_coming(traffic, ends):
            losses = [
                scores[end.signal].max() - np.delete(scores[end.signal], end.phases).max(initial=-np.inf)
                if traffic.ready[end.signal]
                else np.inf
                for end in ends
            ]
            if min(losses) < np.inf:
                end = ends[int(np.argmin(losses))]
                scores[end.signal, end.phases] = -np.inf
