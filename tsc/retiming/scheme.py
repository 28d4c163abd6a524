"""What may change at one signal, and the times that a plan gives it. Times are in seconds.

A split is a green with the yellow and the all-red that follow it. A cycle is a row of blocks. Within a block each ring
runs its splits in turn, and all rings end together. A fixed program has one ring, and a NEMA program two.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from tsc.arrays import Array
from tsc.scenario.signals.programs import PROTECTED, YIELDING, ranks
from tsc.scenario.topology import Intersection

DROPPED, MIN_RECALL, MAX_RECALL = "dropped", "minimum recall", "maximum recall"
_ROUNDING = 1e-6

Choice = tuple[str, str]  # a split's name, and one of the three words above; or else `FREE`
Choices = frozenset[Choice]
FREE: Choice = ("", "free")  # a controller that could keep a cycle runs by its detectors alone


class Split(NamedTuple):
    """One green of a cycle."""

    name: str
    state: str
    min_green: float
    change: float  # from the green's end to the next one's start
    yellow: float  # the part of the change that shows one


Ring = Sequence[Split]
Block = Sequence[Ring]


@dataclass(frozen=True)
class SignalTiming:
    """The times of one signal."""

    cycle: float
    offset: float
    splits: Mapping[str, float]  # by name
    choices: Choices = frozenset()


TimingPlan = Mapping[str, SignalTiming]  # by signal


class Scheme(ABC):
    """The structure and the limits of one signal's program, within which its times may change.

    Attributes:
        signal: The intersection.
        program_id: The id of its new program, which none of the scenario's has.
        kind: The kind of program, in words.
        is_coordinated: Whether it can keep a cycle and an offset. If not, its splits hold maximum greens.
        starts_out_of_step: Whether SUMO needs a cycle or two to bring it into step.
        offset_words: The moment of the cycle that its offset refers to.
        coordinated_phases: The splits that get whatever time the others leave.
        current: The times that the scenario gives it.
        open_choices: What a plan may choose besides the times.
    """

    program_id = "retimed"
    kind: str
    is_coordinated = True
    starts_out_of_step = False
    offset_words = "the start of phase 1"
    coordinated_phases: Sequence[str] = ()
    current: SignalTiming
    open_choices: Sequence[Choice] = ()

    def __init__(self, signal: Intersection, step: float) -> None:
        self.signal, self._step = signal, step
        self._unit = step if step > 1 else 1.0  # every split is a whole number of these
        self._blocks: dict[Choices, Sequence[Block] | None] = {}
        self._ranks = cache(ranks)

    def blocks(self, choices: Choices) -> Sequence[Block] | None:
        """List the blocks of the cycle under these `choices`. Returns None if they do not go together."""
        if choices not in self._blocks:
            self._blocks[choices] = self._make_blocks(choices)
        return self._blocks[choices]

    @abstractmethod
    def _make_blocks(self, choices: Choices) -> Sequence[Block] | None: ...

    @abstractmethod
    def logic(self, timing: SignalTiming) -> Element:
        """Write the <tlLogic> that runs a timing from `fit`."""

    def keeps_cycle(self, timing: SignalTiming) -> bool:
        """Say whether a timing's cycle and offset hold. If not, only its maximum greens do."""
        return self.is_coordinated and FREE not in timing.choices

    def current_blocks(self) -> Sequence[Block]:
        """List the blocks as the scenario's program has them."""
        return self.blocks(self.current.choices) or ()

    def splits(self, choices: Choices) -> list[Split]:
        """List the splits that run under these `choices`, each once."""
        found = {split.name: split for block in self.blocks(choices) or () for ring in block for split in ring}
        return list(found.values())

    def offset_point(self, timing: SignalTiming) -> float:
        """Find the time after the first block's start that the offset refers to."""
        return 0.0

    def starts(self, timing: SignalTiming) -> dict[str, float]:
        """Find when each split starts, counted from the first block's start."""
        found, begin = {}, 0.0
        for block in self.blocks(timing.choices) or ():
            for ring in block:
                time = begin
                for split in ring:
                    found[split.name] = time
                    time += timing.splits[split.name]
            begin = time
        return found

    def rights(self, timing: SignalTiming) -> Array:
        """Give each link's rank [seconds of the cycle, N], from the time of the offset on.

        A link that is green in two splits in a row keeps that through the change, and any other has none in it.
        """
        cycle, starts = round(timing.cycle), self.starts(timing)
        table = np.zeros((cycle, len(self.signal.plan.protected)), int)
        blocks = self.blocks(timing.choices) or ()
        for number in range(len(blocks[0])):
            ring = [split for block in blocks for split in block[number]]
            for split, following in zip(ring, [*ring[1:], ring[0]], strict=True):
                begin, end = starts[split.name], starts[split.name] + timing.splits[split.name]
                green = slice(round(begin), round(end - split.change))
                change = slice(green.stop, round(end))
                shown = self._ranks(split.state)
                table[green] = np.maximum(table[green], shown)
                table[change] = np.maximum(table[change], np.minimum(shown, self._ranks(following.state)))
        return np.roll(table, -round(self.offset_point(timing)), 0)

    def least(self, split: Split) -> float:
        """Find the shortest that a split may be."""
        return math.ceil((split.min_green + split.change) / self._unit - _ROUNDING) * self._unit

    def _least_of_block(self, block: Block) -> float:
        return max(sum(map(self.least, ring)) for ring in block)

    def shortest_cycle(self, choices: Choices) -> float:
        """Find the cycle in which every green has its minimum. It is infinite if the `choices` do not go together."""
        blocks = self.blocks(choices)
        return sum(map(self._least_of_block, blocks)) if blocks else math.inf

    def fit(self, wish: SignalTiming) -> SignalTiming:
        """Make a timing that can run, as near as may be to a `wish`, whose times need not add up.

        What the cycle has beyond the minimums is shared in proportion to what each split wishes beyond its own.
        """
        blocks = self.blocks(wish.choices)
        assert blocks is not None
        cycle = max(round(wish.cycle / self._unit) * self._unit, self.shortest_cycle(wish.choices))

        def wished(split: Split) -> float:
            return max(wish.splits.get(split.name, 0), self.least(split))

        lengths = [float(np.mean([sum(map(wished, ring)) for ring in block])) for block in blocks]
        splits: dict[str, float] = {}
        for block, length in zip(
            blocks, self._share(cycle, lengths, list(map(self._least_of_block, blocks))), strict=True
        ):
            for ring in block:
                times = self._share(length, list(map(wished, ring)), list(map(self.least, ring)))
                splits |= {split.name: time for split, time in zip(ring, times, strict=True)}
        offset = (
            round(wish.offset % cycle / self._unit) * self._unit % cycle
            if self.keeps_cycle(wish)
            else self.current.offset
        )
        return replace(wish, cycle=cycle, offset=offset, splits=splits)

    def _share(self, total: float, wishes: Sequence[float], leasts: Sequence[float]) -> list[float]:
        """Divide a `total` into whole units. Each part gets its least, and a share of the rest by its wish for more."""
        more = np.maximum(np.subtract(wishes, leasts), 0) + _ROUNDING
        ends = np.round(np.cumsum(more) / more.sum() * round((total - sum(leasts)) / self._unit))
        return [
            least + self._unit * float(units) for least, units in zip(leasts, np.diff(ends, prepend=0), strict=True)
        ]

    def only_protects_turns(self, state: str, others: Sequence[str]) -> bool:
        """Say whether all that a green adds to the `others` is to protect turns that they let go after yielding."""
        best = np.max([ranks(other) for other in others], 0)
        gaining = [link for link in self.signal.links if ranks(state)[link.position] > best[link.position]]
        return bool(gaining) and all(
            link.direction != "s"
            and not self.signal.approaches[link.approach].crossing
            and (best[link.position], ranks(state)[link.position]) == (YIELDING, PROTECTED)
            for link in gaining
        )

    def _new_logic(self, kind: str, offset: float, parameters: Mapping[str, str]) -> Element:
        """Make a <tlLogic> without phases. It writes no file, as a program's detectors might."""
        logic = Element("tlLogic", id=self.signal.id, type=kind, programID=self.program_id, offset=as_text(offset))
        logic.extend(Element("param", key=key, value=value) for key, value in parameters.items() if key != "file")
        return logic


def as_text(seconds: float) -> str:
    """Write a time to the millisecond, which is SUMO's resolution."""
    return f"{round(seconds, 3):.10g}"
