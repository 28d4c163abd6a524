"""Splits for one signal at a given cycle, from its flows alone.

They start with equal degrees of saturation on the critical lanes (Webster, 1958), and then climb to the least delay.
That is the uniform and the incremental delay of the Highway Capacity Manual. A turn that yields takes gaps as in
Harders's formula.
"""

import itertools
import math
from collections import defaultdict
from dataclasses import replace

import numpy as np

from tsc.arrays import Array
from tsc.retiming.flows import Flows
from tsc.retiming.scheme import DROPPED, MIN_RECALL, Choices, Scheme, SignalTiming, Split
from tsc.scenario.junctions import Movement
from tsc.scenario.signals.programs import PROTECTED, STOP_FIRST, YIELDING, going, rank

SATURATION = 0.5  # vehicles per second of green, on one lane
_CRITICAL_GAP, _FOLLOW_UP = 4.5, 2.5  # seconds, for a driver who yields
_STOP_FIRST_SHARE = 0.3  # of a yielding green's capacity, since others in the lane block a turn on red
_SNEAKERS = 1.0  # vehicles of a yielding turn that clear in each change
_PERIOD = 900.0  # seconds over which an overflow builds up
_ROUNDS = 8
_CLIMBING_STEPS = (10, 4, 2)  # seconds
_TINY = 1e-6


class SignalModel:
    """The capacity and the delay of one signal's links under a timing.

    Attributes:
        scheme: The signal.
        movements: The numbers of each movement's links.
    """

    def __init__(self, scheme: Scheme, flows: Flows) -> None:
        self.scheme = scheme
        links = scheme.signal.links
        self.movements: dict[Movement, list[int]] = defaultdict(list)
        used = {movement.roads: movement for movement in flows.movements}
        for number, link in enumerate(links):
            if movement := used.get(link.roads):
                self.movements[movement].append(number)
        self._positions = [link.position for link in links]
        self._same_lane = np.equal.outer(*[[link.approach for link in links]] * 2).astype(float)
        self._foes = np.array([[other in link.foes for link in links] for other in range(len(links))], float)
        self._flow = self._spread(flows)

    def _spread(self, flows: Flows) -> Array:
        """Divide each movement's flow among its links, so that its lanes are about equally full."""
        flow = np.ones(len(self._positions)) * _TINY
        for _ in range(_ROUNDS):
            wish = flow / (self._same_lane @ flow)
            for movement, numbers in self.movements.items():
                flow[numbers] = flows.movements[movement] * wish[numbers] / wish[numbers].sum()
        return flow

    def _rates(self, timing: SignalTiming) -> Array:
        """Find the vehicles that each link could pass in each second [cycle, links], if it had its lane to itself."""
        rights = self.scheme.rights(timing)[:, self._positions]
        protected = rights == PROTECTED
        in_green = np.minimum(self._flow / np.maximum(protected.mean(0), _TINY), SATURATION)
        opposing = (protected * in_green) @ self._foes + _TINY
        in_gaps = opposing * np.exp(-opposing * _CRITICAL_GAP) / -np.expm1(-opposing * _FOLLOW_UP)
        rates = np.select(
            [protected, rights == YIELDING, rights == STOP_FIRST], [SATURATION, in_gaps, _STOP_FIRST_SHARE * in_gaps]
        )
        return np.asarray(rates + _SNEAKERS * ((rights == YIELDING) & (np.roll(rights, -1, 0) < YIELDING)))

    def _saturation(self, rates: Array) -> Array:
        """Find the degree of saturation of each link's lane."""
        return np.asarray(self._same_lane @ (self._flow / np.maximum(rates.mean(0), _TINY**0.5)))

    def capacities(self, timing: SignalTiming) -> dict[Movement, Array]:
        """Find the vehicles that each movement can pass in each second of the cycle, beside the others in its lanes."""
        rates = self._rates(timing) * self._flow / (self._same_lane @ self._flow)
        return {movement: rates[:, numbers].sum(1) for movement, numbers in self.movements.items()}

    def delay(self, timing: SignalTiming) -> float:
        """Estimate the seconds that all vehicles together lose in a second, if they arrive at random."""
        rates = self._rates(timing)
        degree = self._saturation(rates)
        green = np.minimum(rates.mean(0) / SATURATION, 1 - _TINY)
        uniform = 0.5 * timing.cycle * (1 - green) ** 2 / (1 - np.minimum(degree, 1) * green)
        capacity = (self._same_lane @ self._flow) / degree
        overflow = _PERIOD / 4 * (degree - 1 + np.sqrt((degree - 1) ** 2 + 4 * degree / (capacity * _PERIOD)))
        return float(self._flow @ (uniform + overflow))

    def best_at(self, cycle: float, may_drop: bool = False) -> SignalTiming | None:
        """Choose the splits for a cycle, and perhaps drop protected turns that do not pay. None if it is too short."""
        best = self._with_choices(cycle, may_drop)
        return self._climbed(best) if self.scheme.shortest_cycle(best.choices) <= math.ceil(cycle) else None

    def tightest(self, may_drop: bool) -> SignalTiming:
        """Give the timing with the shortest cycle that the minimum greens allow."""
        return self._with_choices(0, may_drop)

    def _with_choices(self, cycle: float, may_drop: bool) -> SignalTiming:
        """Choose the recalls and the turns to drop. The timing's cycle is longer if the minimum greens need that.

        A phase that has traffic is on recall, since a controller's detectors may not see all who need it.
        """
        scheme = self.scheme
        busy = {
            split.name for split in scheme.splits(frozenset()) if self._flow[self._served(split)].sum() > _TINY**0.5
        }
        choices = frozenset((name, kind) for name, kind in scheme.open_choices if kind == MIN_RECALL and name in busy)

        def cost(timing: SignalTiming) -> tuple[float, float]:
            return timing.cycle, self.delay(timing)

        best = self.equalised(cycle, choices)
        for choice in scheme.open_choices:
            if may_drop and choice[1] == DROPPED and scheme.blocks(best.choices | {choice}):
                best = min(best, self.equalised(cycle, best.choices | {choice}), key=cost)
        return best

    def _climbed(self, timing: SignalTiming) -> SignalTiming:
        """Lengthen or shorten one split after another for as long as that lowers the delay, in ever smaller steps."""
        delay = self.delay(timing)
        for seconds in _CLIMBING_STEPS:
            for name, step in itertools.product(list(timing.splits), (seconds, -seconds)):
                while True:
                    wish = replace(timing, splits={**timing.splits, name: timing.splits[name] + step})
                    other = self.scheme.fit(wish)
                    if other == timing or (other_delay := self.delay(other)) >= delay:
                        break
                    timing, delay = other, other_delay
        return timing

    def _served(self, split: Split) -> list[int]:
        """List the links that have a green in a split."""
        return [number for number, position in enumerate(self._positions) if rank(split.state[position]) >= YIELDING]

    def equalised(self, cycle: float, choices: Choices) -> SignalTiming:
        """Move time between the splits until the fullest lanes of all are about equally full."""
        scheme, splits = self.scheme, self.scheme.splits(choices)
        timing = scheme.fit(SignalTiming(cycle, 0, {}, choices))
        relying: dict[str, list[int]] = defaultdict(list)  # each link relies on the split that serves it best
        for number, position in enumerate(self._positions):
            if any(rank(split.state[position]) < YIELDING for split in splits):
                best = max(splits, key=lambda split: (rank(split.state[position]), len(going(split.state, YIELDING))))
                relying[best.name].append(number)
        for _ in range(_ROUNDS):
            degree = self._saturation(self._rates(timing))
            fullest = {split.name: float(degree[relying[split.name]].max(initial=_TINY)) for split in splits}
            usual = sum(fullest[name] * time for name, time in timing.splits.items()) / sum(timing.splits.values())
            wish = {
                split.name: split.change
                + (timing.splits[split.name] - split.change) * (fullest[split.name] / usual) ** 0.5
                for split in splits
            }
            for block in scheme.blocks(choices) or ():  # the ring that needs most sets the block's length
                longest = max(sum(wish[split.name] for split in ring) for ring in block)
                for ring in block:
                    wish[ring[-1].name] += longest - sum(wish[split.name] for split in ring)
            timing = scheme.fit(replace(timing, splits=wish))
        return timing
