"""The scheme of an actuated or delay-based program. It has no cycle to keep, so only its maximum greens change."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement

from tsc.retiming.scheme import Block, Choices, Scheme, SignalTiming, Split, as_text
from tsc.scenario.signals.programs import YELLOW
from tsc.scenario.topology import Intersection
from tsc.scenario.xmlfiles import seconds


class ActuatedScheme(Scheme):
    """A program whose greens last from their `minDur` to their `maxDur`, as its detectors decide."""

    kind = "actuated"
    is_coordinated = False

    def __init__(self, signal: Intersection, offset: float, min_green: float | None, step: float) -> None:
        super().__init__(signal, step)
        phases = signal.plan.program.phases
        extended = [at for at, phase in enumerate(phases) if _limit(phase, "minDur") < _limit(phase, "maxDur")]
        self._numbers = {str(number): at for number, at in enumerate(extended, 1)}  # of each split's phase
        self._splits = []
        for (name, at), following in zip(self._numbers.items(), [*extended[1:], *extended[:1]], strict=True):
            between = (phases * 2)[at + 1 : following if following > at else following + len(phases)]
            change = sum(seconds(phase["duration"]) for phase in between)
            yellow = sum(seconds(phase["duration"]) for phase in between if set(YELLOW) & set(phase["state"]))
            shortest = max(_limit(phases[at], "minDur"), min_green or 0)
            self._splits.append(Split(name, phases[at]["state"], shortest, change, yellow))
        longest = {
            split.name: _limit(phases[self._numbers[split.name]], "maxDur") + split.change for split in self._splits
        }
        self.current = SignalTiming(sum(longest.values()), offset, longest)

    def _make_blocks(self, choices: Choices) -> Sequence[Block] | None:
        return [[[split]] for split in self._splits] or None

    def logic(self, timing: SignalTiming) -> Element:
        program = self.signal.plan.program
        logic = self._new_logic(program.kind, timing.offset, program.parameters)
        phases = [SubElement(logic, "phase", phase) for phase in program.phases]
        for split in self._splits:
            phase, longest = phases[self._numbers[split.name]], timing.splits[split.name] - split.change
            usual = min(max(seconds(phase.attrib["duration"]), split.min_green), longest)
            phase.attrib |= {"duration": as_text(usual), "minDur": as_text(split.min_green), "maxDur": as_text(longest)}
        return logic


def _limit(phase: dict[str, str], name: str) -> float:
    """Read a phase's minDur or maxDur. Without one, it is the duration."""
    time = seconds(phase.get(name, "-1"))
    return time if time >= 0 else seconds(phase["duration"])
