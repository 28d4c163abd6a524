"""Improve a plan in SUMO.

Each round runs pairs of plans that depart from the present one in opposite ways, each pair on a new seed. All signals
change at once, and each judges its change by the time lost at itself and its partners. So a round teaches as much on
a large network as on a small one. This is an evolution strategy with mirrored samples (Brockhoff et al., 2010).
"""

import itertools
import math
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tsc.arrays import Array
from tsc.retiming.scheme import DROPPED, Choice, SignalTiming, TimingPlan
from tsc.retiming.scores import Score, Simulator
from tsc.retiming.signals import Schemes

_SPLIT_SPREAD = 0.6  # seconds, for each root of a split's seconds
_OFFSET_SPREAD = 0.08  # of the cycle
_CYCLE_SPREAD = 0.06  # of itself
_HALVING_ROUNDS = 20  # after which the steps are half as long as at first
_SMALLEST_SPREAD = 0.5  # of the first round's. Any less would drown in SUMO's noise.
_CHOICE_EVERY = 3  # rounds
_TRIES = 3  # of each choice
_PULL = 0.2  # of the wished splits towards those that run


class _Step(NamedTuple):
    """A change of one signal's times."""

    cycle: float  # the logarithm of its factor
    offset: float  # in cycles
    splits: Array  # seconds


class Search:
    """The plan that a search has come to, with its times unrounded."""

    def __init__(
        self,
        schemes: Schemes,
        start: TimingPlan,
        groups: Sequence[Sequence[str]],
        partners: Mapping[str, Collection[str]],
        cycles: tuple[float, float],
        seed: int,
    ) -> None:
        """`cycles` are the shortest and the longest. Signals of a group that `start` on one cycle stay on one."""
        self._schemes, self._partners, self._cycles = schemes, partners, cycles
        self._rng = np.random.default_rng(seed)
        self._untried = {signal: list(scheme.open_choices) * _TRIES for signal, scheme in schemes.items()}
        self._choice_rounds = Counter[str]()  # in which each signal has taken part
        self._wishes = {}
        for signal, timing in start.items():
            splits = {split.name: schemes[signal].least(split) for split in schemes[signal].splits(frozenset())}
            self._wishes[signal] = replace(timing, splits=splits | dict(timing.splits))
        self._in_step = [
            [signal for signal in group if start[signal].cycle == cycle]
            for group in groups
            for cycle in sorted({start[signal].cycle for signal in group})
        ]

    @property
    def plan(self) -> TimingPlan:
        """The present plan, as it can run."""
        return self._fitted(self._wishes)

    def _fitted(self, wishes: TimingPlan) -> TimingPlan:
        return {signal: self._schemes[signal].fit(wish) for signal, wish in wishes.items()}

    def rounds(self, simulator: Simulator, seeds: Iterator[int]) -> Iterator[None]:
        """Make one round each time that it is asked, without end. Every third tries choices, while any are untried."""
        for number in itertools.count():
            if number % _CHOICE_EVERY == _CHOICE_EVERY - 1 and (others := self._next_choices()):
                self._try_choices(simulator, _pair_seeds(simulator, seeds), others)
            else:
                self._try_times(simulator, _pair_seeds(simulator, seeds), number)
            yield

    def improve_times(self, simulator: Simulator, seeds: Iterator[int], rounds: int) -> TimingPlan:
        """Make some rounds that leave the choices as they are, and give the plan that they come to."""
        for number in range(rounds):
            self._try_times(simulator, _pair_seeds(simulator, seeds), number)
        return self.plan

    def _run_pairs(
        self, simulator: Simulator, pairs: Sequence[tuple[TimingPlan, TimingPlan]], seeds: Sequence[int]
    ) -> list[tuple[Score, Score]]:
        trials = [(self._fitted(wishes), seed) for pair, seed in zip(pairs, seeds, strict=True) for wishes in pair]
        scores = simulator.run(trials, "searching")
        return list(zip(scores[::2], scores[1::2], strict=True))

    def _gains(self, scores: Sequence[tuple[Score, Score]], signals: Collection[str]) -> Array:
        """Find by how much the first of each pair was better, at these signals and their partners."""
        around = sorted(set(signals).union(*(self._partners[signal] for signal in signals)))
        return np.array([sum(second.costs[at] - first.costs[at] for at in around) for first, second in scores])

    def _try_times(self, simulator: Simulator, seeds: Sequence[int], number: int) -> None:
        """Try random steps and their opposites, and move towards those that gained, less with each round's `number`."""
        rate = 1 / (1 + number / _HALVING_ROUNDS)
        spread = max(math.sqrt(rate), _SMALLEST_SPREAD)
        steps = [self._random_steps(spread) for _ in seeds]
        pairs = [(self._moved(step, 1), self._moved(step, -1)) for step in steps]
        scores = self._run_pairs(simulator, pairs, seeds)

        def weights(signals: Collection[str]) -> Array:
            gains = self._gains(scores, signals)
            return np.asarray(gains / (len(gains) * (np.sqrt(np.mean(gains**2)) or 1)))

        mean = {}
        for signals in self._in_step:
            cycle = float(weights(signals) @ [step[signals[0]].cycle for step in steps])
            for signal in signals:
                _, offsets, splits = zip(*(step[signal] for step in steps), strict=True)
                local = weights([signal])
                mean[signal] = _Step(cycle, float(local @ offsets), local @ np.array(splits))
        self._wishes = self._moved(mean, rate)
        for signal, running in self.plan.items():  # or the wishes would drift away from what can run
            wish = self._wishes[signal]
            splits_pulled = {
                name: time + _PULL * (running.splits.get(name, 0) - time) for name, time in wish.splits.items()
            }
            self._wishes[signal] = replace(wish, splits=splits_pulled)

    def _random_steps(self, spread: float) -> dict[str, _Step]:
        """Draw a step for each signal. One that is in step with no other has no use for an offset."""
        steps, normal = {}, self._rng.standard_normal
        for signals in self._in_step:
            cycle = spread * _CYCLE_SPREAD * normal()
            for signal in signals:
                splits = np.array(list(self._wishes[signal].splits.values()))
                offset = spread * _OFFSET_SPREAD * normal() if len(signals) > 1 else 0.0
                steps[signal] = _Step(
                    cycle, offset, spread * _SPLIT_SPREAD * np.sqrt(splits.clip(0)) * normal(len(splits))
                )
        return steps

    def _moved(self, steps: Mapping[str, _Step], factor: float) -> dict[str, SignalTiming]:
        """Change the wishes by a multiple of these `steps`, within the limits of each cycle."""
        moved = {}
        for signals in self._in_step:
            needed = max(self._schemes[signal].shortest_cycle(self._wishes[signal].choices) for signal in signals)
            shortest, longest = self._cycles if self._schemes[signals[0]].is_coordinated else (0, math.inf)
            cycle = self._wishes[signals[0]].cycle * math.exp(factor * steps[signals[0]].cycle)
            cycle = max(min(cycle, longest), shortest, needed)
            for signal in signals:
                wish, step = self._wishes[signal], steps[signal]
                times = np.array(list(wish.splits.values())) + factor * step.splits
                offset = (wish.offset / wish.cycle + factor * step.offset) % 1 * cycle
                moved[signal] = SignalTiming(
                    cycle, offset, dict(zip(wish.splits, times.tolist(), strict=True)), wish.choices
                )
        return {signal: moved[signal] for signal in self._wishes}

    def _next_choices(self) -> dict[str, SignalTiming]:
        """Give the wishes of some signals, each with the first untried choice that it can now turn round.

        No two are partners, since one would get the credit or the blame for the other's choice.
        """
        others: dict[str, SignalTiming] = {}
        for signal in sorted(self._untried, key=self._choice_rounds.__getitem__):
            if others.keys().isdisjoint(self._partners[signal]):
                for choice in self._untried[signal]:
                    if other := self._turned(signal, choice):
                        self._untried[signal].remove(choice)
                        others[signal] = other
                        break
        self._choice_rounds.update(others.keys())
        return others

    def _try_choices(self, simulator: Simulator, seeds: Sequence[int], others: TimingPlan) -> None:
        """Try some signals with `others` for their wishes. Each keeps that if its gain exceeds the standard error."""
        halves = np.arange(len(seeds)) % 2 == 0
        in_first = {signal: self._rng.permutation(halves) for signal in others}  # whether each pair's first plan has it
        pairs = [
            (
                self._wishes | {signal: other for signal, other in others.items() if in_first[signal][at]},
                self._wishes | {signal: other for signal, other in others.items() if not in_first[signal][at]},
            )
            for at in range(len(seeds))
        ]
        scores = self._run_pairs(simulator, pairs, seeds)
        for signal, other in others.items():
            gains = self._gains(scores, [signal]) * np.where(in_first[signal], 1, -1)
            if gains.mean() > gains.std(ddof=1) / math.sqrt(len(gains)):
                self._wishes[signal] = other

    def _turned(self, signal: str, choice: Choice) -> SignalTiming | None:
        """Give a signal's wish with a choice made or taken back, unless that is idle or needs a longer cycle."""
        wish = self._wishes[signal]
        choices = wish.choices ^ {choice}
        is_idle = choice[1] != DROPPED and (choice[0], DROPPED) in choices
        return (
            None
            if is_idle or self._schemes[signal].shortest_cycle(choices) > wish.cycle
            else replace(wish, choices=choices)
        )


def _pair_seeds(simulator: Simulator, seeds: Iterator[int]) -> list[int]:
    """Take a seed for each pair of a round."""
    return list(itertools.islice(seeds, simulator.batch // 2))
