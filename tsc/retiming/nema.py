"""The scheme of a NEMA program. Its rings and its clearances stay, and only one that runs free may go on so."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from xml.etree.ElementTree import Element, SubElement

from tsc.retiming.scheme import (
    DROPPED,
    FREE,
    MAX_RECALL,
    MIN_RECALL,
    Block,
    Choices,
    Scheme,
    SignalTiming,
    Split,
    as_text,
)
from tsc.scenario.signals.dual_ring import phase_number
from tsc.scenario.sumo_options import is_on
from tsc.scenario.topology import Intersection
from tsc.scenario.xmlfiles import seconds

_RINGS = ("ring1", "ring2")
_NO_PHASE = "0"
_RECALLS = {MIN_RECALL: ("minRecall", "1,2,3,4,5,6,7,8"), MAX_RECALL: ("maxRecall", "")}  # with SUMO's defaults
_SIDE = 2  # places of a ring between two barriers


class NemaScheme(Scheme):
    """A dual-ring controller. A split is the most that a phase gets, and what it leaves goes to later ones."""

    kind = "NEMA"
    starts_out_of_step = True

    def __init__(self, signal: Intersection, offset: float, min_green: float | None, step: float) -> None:
        super().__init__(signal, step)
        program = signal.plan.program
        self._parameters = program.parameters
        self._rings = [self._listed(key) for key in _RINGS]
        self.coordinated_phases = self._listed("coordinatePhases") or self._listed("barrier2Phases")
        free = [] if is_on(program.parameters.get("coordinate-mode", "false")) else [FREE]
        self._is_type_170 = "170" in program.parameters.get("controllerType", "")
        self.offset_words = f"the {'end' if self._is_type_170 else 'start'} of the first coordinated split"
        named = {str(phase_number(phase.get("name", ""))): phase for phase in program.phases[::-1]}
        self._phases = {name: named[name] for name in sorted({*self._rings[0], *self._rings[1]} - {_NO_PHASE})}
        self._splits, longest = {}, {}
        for name, phase in self._phases.items():
            yellow, red = (seconds(phase.get(key, "0")) for key in ("yellow", "red"))
            shortest = max(seconds(phase.get("minDur", phase["duration"])), min_green or 0)
            self._splits[name] = Split(name, phase["state"], shortest, yellow + red, yellow)
            longest[name] = seconds(phase.get("maxDur", phase["duration"])) + yellow + red
        self._lateness = {name: self._lateness_of(name) for name in self._phases}
        minor = [name for name in self._phases if name not in self.coordinated_phases]
        recalls = {(name, kind) for kind, key in _RECALLS.items() for name in self._listed(*key) if name in minor}
        cycle = max(sum(longest.get(name, 0) for name in ring) for ring in self._rings)
        self.current = SignalTiming(round(cycle, 3), offset, longest, frozenset([*recalls, *free]))
        drops = [(name, DROPPED) for name in minor if name not in self._listed("barrierPhases")]
        self.open_choices = free + [drop for drop in drops if self.blocks(frozenset([drop]))]
        self.open_choices += [(name, kind) for name in minor for kind in _RECALLS]

    def _listed(self, key: str, default: str = "") -> list[str]:
        """Read the phases in a parameter. As in SUMO, each digit is one."""
        return re.findall(r"\d", self._parameters.get(key, default))

    def _lateness_of(self, name: str) -> float:
        """Find by how much the clearances differ with which the rings come to a phase's side of the barrier."""
        side = next(ring.index(name) // _SIDE for ring in self._rings if name in ring)
        across = [
            [other for at, other in enumerate(ring) if at // _SIDE != side and other != _NO_PHASE]
            for ring in self._rings
        ]
        changes = [self._splits[names[-1]].change for names in across if names]
        return max(changes, default=0) - min(changes, default=0)

    def _rings_under(self, choices: Choices) -> list[list[str]]:
        return [[_NO_PHASE if (name, DROPPED) in choices else name for name in ring] for ring in self._rings]

    def _make_blocks(self, choices: Choices) -> Sequence[Block] | None:
        states = [split.state for name, split in self._splits.items() if (name, DROPPED) not in choices]
        dropped = [self._splits[name] for name, kind in choices if kind == DROPPED]
        if not all(self.only_protects_turns(split.state, states) for split in dropped):
            return None
        rings = self._rings_under(choices)
        blocks: list[list[list[str]]] = []
        for begin in range(0, max(map(len, rings)), _SIDE):
            first, second = ([name for name in ring[begin : begin + _SIDE] if name != _NO_PHASE] for ring in rings)
            for shared in [name for name in first if name in second]:  # it runs alone, so both rings wait for it
                if shared not in second:
                    return None
                at, other_at = first.index(shared), second.index(shared)
                blocks += [[first[:at], second[:other_at]], [[shared], [shared]]]
                first, second = first[at + 1 :], second[other_at + 1 :]
            blocks.append([first, second])
        if any(any(block) and not all(block) for block in blocks):  # SUMO needs rings of equal length
            return None
        return [[[self._splits[name] for name in ring] for ring in block] for block in blocks if all(block)]

    def least(self, split: Split) -> float:
        """Leave time to spare, since SUMO cuts a green that starts late and is held to its force-off.

        It rounds each time up to steps, and the rings cross a barrier after the later green and the longer clearance.
        """
        late = self._lateness[split.name]
        green, change = (math.ceil(time / self._step) * self._step for time in (split.min_green + late, split.change))
        return super().least(split._replace(min_green=green + self._step, change=change))

    def fit(self, wish: SignalTiming) -> SignalTiming:
        """Also make each ring cross the barrier, where it could else go back to a turn and trap the oncoming one."""
        choices = wish.choices
        for ring, barrier in zip(self._rings_under(choices), self._listed("barrierPhases"), strict=False):
            side = ring.index(barrier) // _SIDE
            across = [name for at, name in enumerate(ring) if at // _SIDE == side and name != _NO_PHASE]
            can_go_back = len(set(ring) - {_NO_PHASE, *across}) > 1
            if can_go_back and not any((name, kind) in choices for name in across for kind in _RECALLS):
                choices |= {(barrier, MIN_RECALL)}
        return super().fit(replace(wish, choices=choices))

    def offset_point(self, timing: SignalTiming) -> float:
        starts = self.starts(timing)
        if self._is_type_170:
            return min(starts[name] + timing.splits[name] for name in self.coordinated_phases)
        return min(starts[name] for name in self.coordinated_phases)

    def logic(self, timing: SignalTiming) -> Element:
        running = [name for name in self._phases if name in timing.splits]
        changes = {
            "coordinate-mode": str(self.keeps_cycle(timing)).lower(),
            "total-cycle-length": as_text(timing.cycle),
        }
        changes |= {key: ",".join(ring) for key, ring in zip(_RINGS, self._rings_under(timing.choices), strict=True)}
        # Without a call on the coordinated phases, SUMO keeps a side street's green past its force-off.
        recalls = timing.choices | {(name, MIN_RECALL) for name in self.coordinated_phases}
        for kind, (key, _) in _RECALLS.items():
            changes[key] = ",".join(name for name in running if (name, kind) in recalls)
        # SUMO looks up the partner of a cross-phase switch, which may have been dropped.
        parameters = {
            key: value
            for key, value in self._parameters.items()
            if not key.startswith("crossPhaseSwitching:") or {key[-1], value} <= set(running)
        }
        logic = self._new_logic("NEMA", timing.offset, parameters | changes)
        for name in running:
            split = self._splits[name]
            times = {"minDur": as_text(split.min_green), "maxDur": as_text(timing.splits[name] - split.change)}
            SubElement(logic, "phase", self._phases[name] | times)
        return logic
