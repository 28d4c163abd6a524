"""The guard's rule for a short two-way road between two signals, whose turns can block each other for good."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tsc.arrays import Array
from tsc.mdp.observations._crossing import crossing_times, onward_times
from tsc.sensing.traffic import Traffic
from tsc.sim.layout import YIELDING_SERVICE, Layout

_TURN_SECONDS = 13.0  # a vehicle that is this near to a turn may reach it before another green can begin
_SPACING = 7.5  # metres per vehicle in a queue


class End(NamedTuple):
    """A signal at one end of a short road, where those who turn off the road cross those who enter it."""

    signal: int
    yielding: list[int]  # the phases under which the turn yields to those who enter
    filling: list[int]  # those, and the phases that let traffic enter while the turn has red
    turns: list[int]  # the turn's flat links
    room: float  # how many vehicles can wait for the turn without standing in the other junction


class ShortRoad(NamedTuple):
    """The two ends of one such road."""

    near: End
    far: End

    def untangle(self, traffic: Traffic, scores: Array) -> None:
        """Strike from `scores` [S, P] the phases of one end that could close a ring with the other end's best.

        The end that loses less by another phase gives way.
        """
        for risky in self._risks(traffic, scores):
            losses = {
                signal: scores[signal].max() - np.delete(scores[signal], phases).max(initial=-np.inf)
                for signal, phases in risky.items()
                if traffic.ready[signal]
            }
            if min(losses.values(), default=np.inf) < np.inf:
                signal = min(losses, key=losses.__getitem__)
                scores[signal, risky[signal]] = -np.inf
                return

    def _risks(self, traffic: Traffic, scores: Array) -> Iterator[dict[int, list[int]]]:
        """Yield each risk that the ends' best phases run, as the phases by signal that they must not both show."""
        best = [
            (end, scores[end.signal].argmax() if traffic.ready[end.signal] else traffic.phase[end.signal])
            for end in self
        ]
        if not all(phase in end.filling for end, phase in best):
            return
        coming = _coming(traffic)
        # The last in each turn's queue would stand in the other junction, across the other turn's path.
        if all(coming[end.turns].sum() > end.room for end in self):
            yield {end.signal: end.filling for end in self}
        # The queue behind each turn would block the traffic that the other turn yields to.
        if all(phase in end.yielding and coming[end.turns].any() for end, phase in best):
            yield {end.signal: end.yielding for end in self}


def _coming(traffic: Traffic) -> Array:
    """Count the vehicles that will soon reach each flat link [S * K]."""
    times = crossing_times(traffic)
    onward = traffic.onward_link[(onward_times(traffic, times) < _TURN_SECONDS) & (traffic.onward_link >= 0)]
    links = np.concatenate([traffic.link[times < _TURN_SECONDS], onward])
    return np.bincount(links, minlength=traffic.layout.count * traffic.layout.links)


def short_roads(layout: Layout) -> list[ShortRoad]:
    """Find the roads at whose two ends the turns can block each other."""
    ends = {(end.signal, neighbour): end for neighbour, end in _ends(layout)}
    return [ShortRoad(end, ends[far, near]) for (near, far), end in ends.items() if near < far and (far, near) in ends]


def _ends(layout: Layout) -> Iterator[tuple[int, End]]:
    """Yield each close neighbour of a signal at which a turn yields to the traffic towards it, with that end."""
    signal_after = {
        approach.lane: row
        for row, signal in enumerate(layout.signals)
        for approach in signal.approaches
        if approach.coupled
    }
    for row, signal in enumerate(layout.signals):
        service = layout.service[row]
        leads_to = np.array(
            [next((signal_after[lane] for lane, _ in link.exit if lane in signal_after), row) for link in signal.links]
        )
        yields: dict[int, list[tuple[int, int]]] = defaultdict(list)  # by neighbour: each phase and link that yields
        for phase, turn in np.argwhere((service == YIELDING_SERVICE) & layout.link_coupled[row]).tolist():
            for foe in signal.links[turn].foes:
                if service[phase, foe] and leads_to[foe] != row:
                    yields[int(leads_to[foe])].append((phase, turn))
        for neighbour, pairs in yields.items():
            phases, links = (sorted(set(column)) for column in zip(*pairs, strict=True))
            holding = service[:, np.flatnonzero(leads_to == neighbour)].any(1) & ~service[:, links].any(1)
            filling = sorted([*phases, *np.flatnonzero(holding).tolist()])
            turns = [row * layout.links + link for link in links]
            room = layout.fork.ravel()[layout.flat_approach[turns]].min() / _SPACING
            yield neighbour, End(row, phases, filling, turns, float(room))
