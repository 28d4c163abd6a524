"""The guard: rules against gridlock, which is too rare and too slow for a short training to learn much about."""

from typing import NamedTuple

import numpy as np

from tsc.arrays import Array
from tsc.kernels import compiled
from tsc.policies.base import Choice, Policy, Wrapper
from tsc.policies.short_roads import short_roads
from tsc.sensing.traffic import Traffic
from tsc.sim.layout import YIELDING_SERVICE, Layout

_LONGEST_HOLD = 30.0  # seconds; a junction that has not cleared by then is not helped by waiting
_OVERDUE = (180.0, 330.0)  # seconds stood between which a vehicle must be served; after them no green will move it


class Guard(Wrapper):
    """Chooses, by the scores of another policy, the best phases that the rules against gridlock allow."""

    def __init__(self, inner: Policy, layout: Layout) -> None:
        super().__init__(inner)
        self._rules = GridlockRules(layout)
        self._got_scores = False

    def decide(self, traffic: Traffic) -> Choice:
        choice = self.inner.decide(traffic)
        if choice.scores is None:
            return choice
        self._got_scores = True
        return choice.overruled(self._rules.choose(traffic, choice.scores, choice.phases), choice.scores)

    def warnings(self) -> list[str]:
        if self._got_scores:
            return self.inner.warnings()
        unscored = f"Warning: {self.name} gave no scores for its phases, so --guard had no effect. {self.how_to_score}."
        return [*self.inner.warnings(), unscored]


class GridlockRules:
    """Three rules, applied in this order through one episode. A rule that would allow no phase is skipped.

    1. No green crosses a vehicle that is held up inside the junction.
    2. Whoever has stood very long gets a green.
    3. Turns are never held up at both ends of a short road.
    """

    def __init__(self, layout: Layout) -> None:
        yields = (layout.service == YIELDING_SERVICE) | layout.on_red
        self._junctions = _Junctions(layout.service > 0, yields, layout.foes, layout.approaches)
        self._roads = short_roads(layout)
        self._blocked_since = np.full(layout.count, np.inf)

    def choose(self, traffic: Traffic, scores: Array, wanted: Array | None = None) -> Array:
        """Find the phases [S] with the highest `scores` [S, P] that the rules allow. Those `wanted` [S] come first."""
        layout = traffic.layout
        ranked, first = np.empty(traffic.mask.shape), np.empty(layout.count)
        np.copyto(ranked, scores)
        np.copyto(first, -1 if wanted is None else np.asarray(wanted).ravel())
        signals = _Signals(float(traffic.time), traffic.phase, traffic.mask, traffic.inside, self._blocked_since)
        travellers = _Travellers(traffic.approach, traffic.distance, traffic.wait, traffic.passes)
        _apply_first_rules(ranked, first, signals, travellers, self._junctions)
        for road in self._roads:
            road.untangle(traffic, ranked)
        return ranked.argmax(1)


class _Signals(NamedTuple):
    """The signals at this moment."""

    time: float
    current: Array  # [S] the phases that are shown
    mask: Array  # [S, P]
    inside: Array  # [S, K] the vehicles that stand on each link within the junction
    blocked_since: Array  # [S] when each junction became blocked, or infinity


class _Travellers(NamedTuple):
    """The arrays of `Traffic` of these names."""

    approach: Array
    distance: Array
    wait: Array
    passes: Array


class _Junctions(NamedTuple):
    """What does not change during an episode."""

    green: Array  # [S, P, K] whether a phase serves a link
    yields: Array  # [S, P, K] whether a link must yield under a phase
    foes: Array  # [S, K, K] whether two links cross or merge
    approaches: int  # A


@compiled
def _apply_first_rules(
    scores: Array, first: Array, signals: _Signals, travellers: _Travellers, junctions: _Junctions
) -> None:
    """Put the phases that rules 1 and 2 forbid at minus infinity in `scores`, and each `first` one above the rest."""
    allowed = signals.mask.copy()
    _let_junctions_clear(allowed, signals, junctions)
    _serve_overdue(allowed, travellers, junctions.approaches)
    _rank(scores, first, signals.mask, allowed)


@compiled
def _narrow(allowed: Array, wanted: Array) -> None:
    """Keep in `allowed` [P] only the phases that are `wanted` [P], unless that would leave none."""
    possible = False
    for phase in range(len(allowed)):
        possible = possible or (allowed[phase] and wanted[phase])
    if possible:
        for phase in range(len(allowed)):
            allowed[phase] = allowed[phase] and wanted[phase]


@compiled
def _let_junctions_clear(allowed: Array, signals: _Signals, junctions: _Junctions) -> None:
    """Strike from `allowed` [S, P] the phases that give a new green across a held-up vehicle, which could close a ring.

    A vehicle is held up if it stands in the junction with nobody to yield to. `blocked_since` is brought up to date.
    """
    time, current, _, inside, since = signals
    green, yields, foes, _ = junctions
    links, phases = inside.shape[1], allowed.shape[1]
    harmless = np.empty(phases, np.bool_)
    for signal in range(len(allowed)):
        shown = current[signal]
        blocked = False
        harmless[:] = True
        for link in range(links):
            if not inside[signal, link] or yields[signal, shown, link]:
                continue
            blocked = True
            for foe in range(links):
                if foes[signal, link, foe] and not green[signal, shown, foe]:
                    for phase in range(phases):
                        harmless[phase] = harmless[phase] and not green[signal, phase, foe]
        since[signal] = min(since[signal], time) if blocked else np.inf
        if blocked and time - since[signal] < _LONGEST_HOLD:
            _narrow(allowed[signal], harmless)


@compiled
def _serve_overdue(allowed: Array, travellers: _Travellers, approaches: int) -> None:
    """Narrow `allowed` [S, P] to the phases that serve each signal's most overdue traveller.

    If no phase would let it cross, the first in its lane is served.
    """
    approach, distance, wait, passes = travellers
    signal = approach // approaches
    longest = np.full(len(allowed), -1)  # the most overdue traveller at each signal
    for at in range(len(wait)):
        if _OVERDUE[0] <= wait[at] < _OVERDUE[1] and (longest[signal[at]] < 0 or wait[at] >= wait[longest[signal[at]]]):
            longest[signal[at]] = at
    for overdue in longest:
        if overdue < 0:
            continue
        served = overdue
        if not passes[overdue].any():
            for at in range(len(wait)):
                if approach[at] == approach[overdue] and distance[at] < distance[served]:
                    served = at
        _narrow(allowed[signal[overdue]], passes[served])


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
