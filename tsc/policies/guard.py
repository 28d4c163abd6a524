"""Rules against gridlock, which is too rare and too slow for a short training to learn much about."""

import operator
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from tsc.arrays import Array
from tsc.kernels import compiled
from tsc.mdp.observations.forecast import crossing_times, onward_times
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


@compiled
def _narrow(allowed: Array, wanted: Array) -> None:
    """Both are [P]. A rule that would allow no phase is skipped."""
    possible = False
    for phase in range(len(allowed)):
        possible = possible or (allowed[phase] and wanted[phase])
    for phase in range(len(allowed) if possible else 0):
        allowed[phase] = allowed[phase] and wanted[phase]


@compiled
def _clear(
    allowed: Array, since: Array, time: float, current: Array, inside: Array, green: Array, yields: Array, foes: Array
) -> None:
    """One who stands in the junction with nobody to yield to is held up. A green across it could close a ring.

    It keeps the time `since` which each junction has been blocked.
    """
    links, phases = inside.shape[1], allowed.shape[1]
    for signal in range(len(allowed)):
        now, blocked, clear = current[signal], False, np.ones(phases, np.bool_)
        for link in range(links):
            if inside[signal, link] and not yields[signal, now, link]:
                blocked = True
                for foe in range(links):
                    for phase in range(phases if foes[signal, link, foe] and not green[signal, now, foe] else 0):
                        clear[phase] = clear[phase] and not green[signal, phase, foe]
        since[signal] = min(since[signal], time) if blocked else np.inf
        if blocked and time - since[signal] < _LONGEST_HOLD:
            _narrow(allowed[signal], clear)


@compiled
def _overdue(allowed: Array, signal: Array, approach: Array, distance: Array, wait: Array, passes: Array) -> None:
    """Whoever has stood very long gets a green, or if no phase would let it cross, the first in its lane does."""
    longest = np.full(len(allowed), -1)
    for at in range(len(wait)):
        if _OVERDUE[0] <= wait[at] < _OVERDUE[1] and (longest[signal[at]] < 0 or wait[at] >= wait[longest[signal[at]]]):
            longest[signal[at]] = at
    for at in longest:
        if at >= 0:
            served = at
            for other in range(0 if passes[at].any() else len(wait)):
                if approach[other] == approach[at] and distance[other] < distance[served]:
                    served = other
            _narrow(allowed[signal[at]], passes[served])


@compiled
def _rank(scores: Array, first: Array, mask: Array, allowed: Array) -> None:
    """Put the `first` phase just above all in the `mask`, and those that are not `allowed` at minus infinity."""
    for signal in range(len(scores)):
        top = -np.inf
        for phase in range(scores.shape[1]):
            if mask[signal, phase]:
                top = max(top, scores[signal, phase])
        for phase in range(scores.shape[1]):
            if not allowed[signal, phase]:
                scores[signal, phase] = -np.inf
            elif phase == first[signal]:
                scores[signal, phase] = np.nextafter(top, np.inf)


class Guard:
    """Picks the best phases that its rules allow; a rule that would allow none is skipped. It serves one episode."""

    def __init__(self, layout: Layout) -> None:
        self._green = layout.service > 0
        self._yields = (layout.service == YIELDING_SERVICE) | layout.on_red
        self._roads = _short_roads(layout)
        self._blocked_since = np.full(layout.count, np.inf)

    def choose(self, traffic: Traffic, scores: Array, wanted: Array | None = None) -> Array:
        """[S, P] to [S]. The phases that the controller `wanted` come first, which settles ties as it did."""
        allowed, junctions = traffic.mask.copy(), (self._green, self._yields, traffic.layout.foes)
        _clear(allowed, self._blocked_since, float(traffic.time), traffic.phase, traffic.inside, *junctions)
        _overdue(allowed, traffic.signal, traffic.approach, traffic.distance, traffic.wait, traffic.passes)
        ranked, first = np.empty(allowed.shape), np.empty(len(allowed))
        np.copyto(ranked, scores)
        np.copyto(first, -1 if wanted is None else np.asarray(wanted).ravel())
        _rank(ranked, first, traffic.mask, allowed)
        for ends in self._roads:
            self._untangle(traffic, ends, ranked)
        return ranked.argmax(1)

    @staticmethod
    def _untangle(traffic: Traffic, ends: tuple[_End, _End], scores: Array) -> None:
        """If turns wait at both ends, the queue behind each blocks the traffic that the other yields to, for good.

        So while both have a turn coming, only one end may let it yield. The end that loses less gives way.
        """
        chosen = (scores[at].argmax() if traffic.ready[at] else traffic.phase[at] for at, _, _ in ends)
        if all(map(operator.contains, (end.phases for end in ends), chosen)) and _turns_are_coming(traffic, ends):
            losses = [
                scores[end.signal].max() - np.delete(scores[end.signal], end.phases).max(initial=-np.inf)
                if traffic.ready[end.signal]
                else np.inf
                for end in ends
            ]
            if min(losses) < np.inf:
                end = ends[int(np.argmin(losses))]
                scores[end.signal, end.phases] = -np.inf
