"""The scheme of a fixed-time program. Its yellows and all-reds stay, and its greens keep their order."""

import itertools
import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement

from tsc.audit.checks import Checks, Flags
from tsc.audit.monitor import monitor
from tsc.retiming.scheme import DROPPED, Block, Choices, Scheme, SignalTiming, Split, as_text
from tsc.scenario.signals.programs import YELLOW, running_phases, spells
from tsc.scenario.signals.stages import find_greens
from tsc.scenario.topology import Intersection
from tsc.sim.measures.audit import limits_of
from tsc.sim.signals.changes import Clearances, plan_change

_ROUNDING = 1e-6
Interval = tuple[str, float]  # a state, and its seconds


class _Stage(NamedTuple):
    """A green, and the change that follows it."""

    name: str
    state: str
    green: float
    promised: float  # by the program's minDur
    change: tuple[Interval, ...]

    @property
    def change_seconds(self) -> float:
        return sum(time for _, time in self.change)

    @property
    def split(self) -> Split:
        yellow = sum(time for state, time in self.change if not set(YELLOW).isdisjoint(state))
        return Split(self.name, self.state, self.green, self.change_seconds, yellow)


class FixedScheme(Scheme):
    """A program that shows each of its states for a fixed time."""

    kind = "fixed time"

    def __init__(self, signal: Intersection, offset: float, min_green: float | None, clearances: Clearances) -> None:
        """`min_green` is the user's. Without it, the shortest green is that of the `clearances`, or the program's."""
        super().__init__(signal, clearances.step)
        plan = signal.plan
        self._min_green, self._clearances = min_green, clearances
        self._checks = Checks(limits_of(plan.program, plan.links), plan.links, Flags())
        self._stages, lead = self._read_stages()
        self._variants: dict[Choices, list[_Stage] | None] = {}
        splits = {stage.name: stage.green + stage.change_seconds for stage in self._stages}
        self.current = SignalTiming(sum(splits.values()), offset + lead, splits)
        drops = ((stage.name, DROPPED) for stage in self._stages)
        self.open_choices = [drop for drop in drops if self._variant(frozenset([drop]))]

    def _read_stages(self) -> tuple[list[_Stage], float]:
        """Read the program's stages, and the seconds from its start to the first of them."""
        plan = self.signal.plan
        phases = running_phases(plan.program)
        greens = find_greens(phases, plan.links.used, plan.links.crossings)
        in_order = sorted(spells(phases), key=lambda spell: _first_of(spell.phases, len(phases)))
        numbers = [at for at, spell in enumerate(in_order) if greens.get(spell) == spell.state]
        stages: list[_Stage] = []
        for first, following in zip(numbers, [*numbers[1:], *(at + len(in_order) for at in numbers[:1])], strict=True):
            green, *between = (in_order * 2)[first:following]
            change = tuple((spell.state, spell.duration) for spell in between)
            promised = sum(phases[at].minimum for at in green.phases)
            stages.append(_Stage(str(len(stages) + 1), green.state, green.duration, promised, change))
        start = _first_of(in_order[numbers[0]].phases, len(phases)) if numbers else 0
        return stages, sum(phase.duration for phase in phases[:start])

    def _whole_steps(self, seconds: float) -> float:
        """Round a time up to whole steps. SUMO would show a yellow of 3.5 s for three steps or for four."""
        return math.ceil(seconds / self._step - _ROUNDING) * self._step

    def _make_blocks(self, choices: Choices) -> Sequence[Block] | None:
        stages = self._variant(choices)
        return [[[stage.split]] for stage in stages] if stages else None

    def current_blocks(self) -> Sequence[Block]:
        return [[[stage.split]] for stage in self._stages]

    def _variant(self, choices: Choices) -> list[_Stage] | None:
        """Give the stages that are left under these `choices`, each with its shortest green, or None if unsafe."""
        if choices not in self._variants:
            stages = self._without({name for name, _ in choices})
            self._variants[choices] = self._shortened(stages) if stages else None
        return self._variants[choices]

    def _without(self, names: set[str]) -> list[_Stage] | None:
        """Leave stages out, and join their neighbours by the change that the state machine would make."""
        greens = self.signal.plan.greens
        kept = [stage for stage in self._stages if stage.name not in names]
        states = [stage.state for stage in kept]
        if len(kept) < 2 or not all(
            self.only_protects_turns(stage.state, states) for stage in self._stages if stage.name in names
        ):
            return None
        stages = []
        for stage, following in zip(kept, [*kept[1:], kept[0]], strict=True):
            if self._stages[self._stages.index(following) - 1] != stage:
                if not {stage.state, following.state} <= set(greens) or stage.state == following.state:
                    return None
                numbers = greens.index(stage.state), greens.index(following.state)
                change = plan_change(self.signal, *numbers, self._clearances)
                steps = tuple((state, time / 1000) for state, time in (*change.clearing, *change.starting))
                stage = stage._replace(change=steps)
            stages.append(
                stage._replace(change=tuple((state, self._whole_steps(time)) for state, time in stage.change))
            )
        return stages

    def _shortened(self, stages: list[_Stage]) -> list[_Stage] | None:
        """Cut each green in turn as far as the limits of its links allow. Longer greens then keep them too."""
        floors = {
            stage.name: math.ceil(max(stage.promised, self._min_green or min(self._clearances.min_green, stage.green)))
            for stage in stages
        }
        greens = {stage.name: max(math.ceil(stage.green), floors[stage.name]) for stage in stages}
        if not self._is_safe(stages, greens):
            return None
        for name, floor in floors.items():
            times = range(floor, greens[name] + 1)
            greens[name] = next(time for time in times if self._is_safe(stages, greens | {name: time}))
        return [stage._replace(green=greens[stage.name]) for stage in stages]

    def _is_safe(self, stages: list[_Stage], greens: Mapping[str, float]) -> bool:
        """Say whether three cycles with these greens keep all limits of the program."""
        states, times = zip(*_intervals(stages, greens) * 3, strict=True)
        shown = list(zip(itertools.accumulate(times, initial=0.0), states, strict=False))
        return not monitor(self.signal.id, shown, self._checks)

    def logic(self, timing: SignalTiming) -> Element:
        stages = self._variant(timing.choices)
        assert stages is not None
        logic = self._new_logic("static", timing.offset, {})
        for stage in stages:
            green = timing.splits[stage.name] - stage.change_seconds
            SubElement(logic, "phase", duration=as_text(green), state=stage.state, minDur=as_text(stage.green))
            for state, time in stage.change:
                SubElement(logic, "phase", duration=as_text(time), state=state)
        return logic


def _first_of(members: frozenset[int], count: int) -> int:
    """Find the phase with which a spell begins. It may run on from the program's end to its start."""
    return next((at for at in sorted(members) if (at - 1) % count not in members), 0)


def _intervals(stages: list[_Stage], greens: Mapping[str, float]) -> list[Interval]:
    """List the states of one cycle, each with its seconds."""
    return [interval for stage in stages for interval in ((stage.state, greens[stage.name]), *stage.change)]
