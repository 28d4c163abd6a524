"""A NEMA program, as SUMO's controller runs it.

Each ring shows one phase at a time. A barrier stands after every second place in the rings' lists, and both rings
cross it together. A phase that both rings list runs alone.
"""

import itertools
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tsc.arrays import Array
from tsc.scenario.signals.order import Order
from tsc.scenario.signals.programs import YIELDING, Program, going, rank, ranks, rights
from tsc.scenario.xmlfiles import seconds


class _Pair(NamedTuple):
    """Phases that can run together."""

    side: int  # of the barrier
    places: tuple[int, int]  # how far each ring has come on this side
    names: frozenset[int]
    state: str

    def leads_to(self, target: "_Pair") -> bool:
        """Say whether `target` is this pair, or comes later on the same side."""
        return self.side == target.side and all(a <= b for a, b in zip(self.places, target.places, strict=True))


class DualRing:
    """The pairs of phases that a NEMA program can run, with their order and their times."""

    def __init__(self, program: Program) -> None:
        named = {phase_number(phase.get("name", "")): phase for phase in reversed(program.phases)}
        rings = [list(map(int, re.findall(r"\d", program.parameters.get(key, "")))) for key in ("ring1", "ring2")]
        self._phases = {name: named[name] for ring in rings for name in ring if name and name in named}
        sides = [
            self._side([[name for name in ring[at : at + 2] if name in self._phases] for ring in rings], rings)
            for at in range(0, max(map(len, rings)), 2)
        ]
        self._sides = [
            [_Pair(side, places, names, self._state(names)) for places, names in pairs]
            for side, pairs in enumerate(filter(None, sides))
        ]
        self._pairs = [pair for side in self._sides for pair in side]

    @staticmethod
    def _side(names: list[list[int]], rings: list[list[int]]) -> list[tuple[tuple[int, int], frozenset[int]]]:
        """List what can run on one side of the barrier, in order. `names` are each ring's phases there.

        [1, 2] and [5, 6] give 1+5, 1+6, 2+5 and 2+6, each with its place in both rings. [3, 4] and [7, 4] give 3+7
        and then 4 alone.
        """
        pairs = [
            ((first, second), frozenset((first_name, second_name)))
            for (first, first_name), (second, second_name) in itertools.product(*map(enumerate, names))
            if first_name == second_name or not (first_name in rings[1] or second_name in rings[0])
        ]
        alone = [name for ring in names for name in ring if not any(name in both for _, both in pairs)]
        if not alone and all(len(both) == 2 for _, both in pairs):
            return pairs
        # The rings cannot move apart here, so they form one sequence.
        leader = max(names, key=len)
        turns = dict.fromkeys([*(both for _, both in pairs), *(frozenset([name]) for name in alone)])
        ordered = sorted(
            turns, key=lambda both: min((leader.index(name) for name in both if name in leader), default=2)
        )
        return [((place, place), both) for place, both in enumerate(ordered)]

    def _state(self, names: Sequence[int] | frozenset[int]) -> str:
        """Combine the states of these phases, giving each link its highest right of way."""
        letters = zip(*(self._phases[name]["state"] for name in sorted(names)), strict=True)
        return "".join(max(both, key=rank) for both in letters)

    def greens(self) -> dict[str, float]:
        """Find the states that it can show, each with its longest time in seconds."""
        longest = {name: seconds(phase.get("maxDur", phase["duration"])) for name, phase in self._phases.items()}
        return {pair.state: min(longest[name] for name in pair.names) for pair in self._pairs}

    def joins_two_phases(self, state: str) -> bool:
        """Say whether `state` shows two of its phases, legally or not."""
        return any(state == self._state(names) for names in itertools.combinations(self._phases, 2))

    def longest(self, attribute: str) -> Array:
        """Find for each link the longest `yellow` or `red` of the phases in which it is green, as [N]."""
        phases = self._phases.values()
        return np.asarray(
            np.max([(ranks(phase["state"]) >= YIELDING) * seconds(phase.get(attribute, "0")) for phase in phases], 0)
        )

    def minimums(self) -> Array:
        """Find the [3N] least `minDur` of the phases that give each step of right of way, or infinity if none does."""
        phases = self._phases.values()
        times = np.array([seconds(phase.get("minDur", phase["duration"])) for phase in phases])
        return np.asarray(np.where(rights([phase["state"] for phase in phases]), times[:, None], np.inf).min(0))

    def moves(self) -> list[tuple[str, str]]:
        """List the changes of state that it makes while both rings go forward."""
        return [(start.state, target.state) for start, target in self._forward()]

    def _forward(self) -> list[tuple[_Pair, _Pair]]:
        """List the changes between pairs that go on within one side, or cross the next barrier."""
        return [
            (start, target)
            for start, target in itertools.permutations(self._pairs, 2)
            if start.leads_to(target) or target.side == (start.side + 1) % len(self._sides) != start.side
        ]

    def order(self, greens: Sequence[str], legal: Sequence[int]) -> Order | None:
        """Make the order of the `legal` greens. None if they are not those of the rings, or form no cycle."""
        number = {greens[green]: green for green in legal}
        latest = {pair.state: pair for pair in self._pairs}
        if number.keys() != latest.keys():
            return None
        following = {}
        for state, pair in latest.items():
            last, across = self._sides[pair.side][-1], self._sides[(pair.side + 1) % len(self._sides)][0]
            following[number[state]] = number[(across if pair == last else last).state]
        skipped: dict[tuple[int, int], tuple[str, ...]] = {}
        for start, target in self._forward():
            if start == latest[start.state] and start.state != target.state:
                skipped.setdefault((number[start.state], number[target.state]), self._skipped(start, target))
        order = Order(following, skipped)
        all_links = set().union(*map(going, latest))
        for green, after in following.items():
            served = (going(greens[onward]) for onward in order.round_from(after))
            if skipped.get((green, after)) != () or all_links.difference(*served):
                return None
        return order

    def _skipped(self, start: _Pair, target: _Pair) -> tuple[str, ...]:
        """List the states of the phases that a change from `start` to `target` leaves out."""
        if start.side == target.side:
            between = [pair for pair in self._pairs if start.leads_to(pair) and pair.leads_to(target)]
        else:
            between = [pair for pair in self._pairs if start.leads_to(pair) or pair.leads_to(target)]
        names = {name for pair in between for name in pair.names} - start.names - target.names
        return tuple(self._phases[name]["state"] for name in sorted(names))


def phase_number(name: str) -> int:
    """Read the number that a phase's name starts with, by which SUMO knows it, or 0."""
    digits = re.match(r"\s*(\d+)", name)
    return int(digits[1]) if digits else 0
