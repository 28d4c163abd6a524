import itertools
import math
from collections.abc import Iterable
from dataclasses import dataclass
from xml.etree.ElementTree import Element, SubElement, tostring

from tsc.controllers._sumo_logic import (
    Phase,
    add_program,
    green_phase,
    lane_positions,
    longest_green,
    needed_greens,
    right_of_way,
    stage_phases,
)
from tsc.controllers.base import Controller
from tsc.options import option
from tsc.scenario.topology import Intersection
from tsc.sim.reader import CLEARING_SPEED
from tsc.sim.timing import Timing

__all__ = ["Actuated"]

_HEADWAY_SECONDS, _VEHICLE_METRES = 1.9, 7.5  # in a queue; SUMO places its own loops by the same figures
_LOOP_METRES = 3.0  # longer than the gap between standing vehicles, so that no queue can miss a loop
_RULE_SECONDS = 1.0  # how often SUMO applies the rules
_DETECTOR = {"friendlyPos": "true", "file": "NUL"}


@dataclass(frozen=True)
class ActuatedOptions:
    max_gap: float = option(2.0, "seconds between vehicles that end a green", above=0, search=(1, 6))
    detector_gap: float = option(1.5, "seconds of driving from detector to stop line", above=0, search=(0.5, 4))
    jam_threshold: float = option(
        10.0, "seconds on a detector after which a vehicle no longer holds the green", above=0, search=(2, 30)
    )
    call_range: float = option(
        40.0, "metres before a red within which a vehicle calls for a green", low=5, search=(10, 100)
    )
    yield_wait: float = option(
        5.0, "seconds of standing at a yielding green that call for a protected one", above=0, search=(2, 60)
    )


class Actuated(Controller):
    """SUMO's gap-based actuation: a green lasts while vehicles keep coming, and those that nobody calls are skipped.

    Departure: the program has switching rules, since SUMO's default rule may skip for ever a link whose travellers
    its loops cannot see. Under these, every link gets a green within the maximum wait, called or not, and a change
    holds while the junction is blocked, as for any other controller.
    """

    Options = ActuatedOptions

    def programs(self) -> str:
        root = Element("additional")
        for row, signal in enumerate(self.layout.signals):
            _Program(signal, f"tsc-{row}", self.layout.timing, self.options).add_to(root)
        return tostring(root, encoding="unicode")


def _any(terms: Iterable[str]) -> str:
    return f"({' or '.join(terms) or 0})"


class _Program:
    """One signal's. Each lane has a loop that extends its green, and a zone before the stop line that calls one.

    In SUMO's rules, `z:` is the time since a loop was left, `w:` how long someone has stood on a detector, `a:` the
    vehicles in a zone, `p:` the walkers before a crossing, and `r:` and `g:` how long a link has been red or green.
    """

    def __init__(self, signal: Intersection, name: str, timing: Timing, options: ActuatedOptions) -> None:
        self.signal, self.timing, self.options = signal, timing, options
        self.greens, self.lanes, self.needed = signal.plan.greens, lane_positions(signal), needed_greens(signal)
        self.loop, self.zone = ({lane: f"{name}-{kind}{lane}" for lane in self.lanes} for kind in ("loop", "zone"))
        pairs = itertools.permutations(range(len(self.greens)), 2)
        self.changes = {pair: timing.change(signal, *pair) for pair in pairs}
        inside = dict.fromkeys(lane for pair in self.changes for _, lane in self._blockers(*pair))
        self.inside = {lane: f"{name}-inside{number}" for number, lane in enumerate(inside)}

    def add_to(self, root: Element) -> None:
        cleared = (self.timing.min_green / _HEADWAY_SECONDS + 0.5) * _VEHICLE_METRES  # by the shortest green
        for lane in self.lanes:
            approach = self.signal.approaches[lane]
            metres = max(min(self.options.detector_gap * approach.speed, cleared), 0.1)
            place = _DETECTOR | {"lane": approach.lane}
            SubElement(root, "inductionLoop", place, id=self.loop[lane], pos=str(-metres), length=str(_LOOP_METRES))
            SubElement(
                root, "laneAreaDetector", place, id=self.zone[lane], endPos="-0.01", length=str(self.options.call_range)
            )
        for inside, name in self.inside.items():
            slow = {"speedThreshold": str(CLEARING_SPEED), "timeThreshold": "0"}
            SubElement(root, "laneAreaDetector", _DETECTOR | slow, id=name, lane=inside, pos="0", endPos="-0.01")
        logic = add_program(root, self.signal, "actuated", self._phases())
        for lane, loop in self.loop.items():  # in place of loops of SUMO's own
            SubElement(logic, "param", key=self.signal.approaches[lane].lane, value=loop)
        self._add_deadlines(logic)

    def _phases(self) -> list[Phase]:
        """The greens, then the changes. SUMO takes the first of a green's `next` whose rule holds, or else the last."""
        count = len(self.greens)
        phases = [
            green_phase(self.timing, green, longest_green(self.timing, self.signal, phase))
            for phase, green in enumerate(self.greens)
        ]
        for start in range(count):
            onward = []
            for target in ((start + ahead) % count for ahead in range(1, count)):
                rule = f"!pressed and {self._calls(start, target)}"
                if target in self.needed:
                    rule = f"({rule}) or (pressed and !ahead{target})"
                onward.append(len(phases))
                phases += self._change(start, target, len(phases))
                phases[onward[-1]] |= {"earlyTarget": rule, "finalTarget": rule}
            phases[start]["next"] = " ".join(map(str, (start, *onward, start)))
            phases[start]["earlyTarget"] = f"!overdue and {self._flows(start)}"
        return phases

    def _change(self, start: int, target: int, first: int) -> list[Phase]:
        """Its phases, to be numbered from `first`. There is always one, to carry the rule that starts the change."""
        change, step = self.changes[start, target], str(self.timing.step)
        phases = stage_phases(change.clearing + change.starting) or [{"state": self.greens[target], "duration": step}]
        phases[-1]["next"] = str(target)
        if blockers := self._blockers(start, target):
            onward = f"{first + len(phases)} {first + len(change.clearing) if change.starting else target}"
            phases[len(change.clearing) - 1]["next"] = onward
            limit = self.timing.max_hold + 0.001 - _RULE_SECONDS
            stuck = _any(f"(w:{self.inside[lane]} > 0 and r:{at} < {limit:.3f})" for at, lane in blockers)
            hold = {"state": change.cleared, "duration": str(_RULE_SECONDS), "next": onward}
            phases.append(hold | {"finalTarget": f"!pressed and {stuck}"})
        return phases

    def _blockers(self, start: int, target: int) -> list[tuple[int, str]]:
        """Positions, and lanes inside the junction, where a vehicle that had to yield would block the new green."""
        change, old = self.changes[start, target], self.greens[start]
        if not change.clearing or self.timing.max_hold < _RULE_SECONDS:
            return []
        return [
            (link.position, lane)
            for link in self.signal.links
            if old[link.position] in "gos" and change.cleared[link.position] == "r"
            for lane in link.inside
            if lane in change.conflicts
        ]

    def _served(self, phase: int, lane: int) -> list[bool]:
        return [right_of_way(self.greens[phase], at) > 0 for at in self.lanes[lane]]

    def _flows(self, phase: int) -> str:
        gap, jam = self.options.max_gap, self.options.jam_threshold
        flows = []
        for lane, loop in self.loop.items():
            if any(served := self._served(phase, lane)):
                # A queue's time at the red is no jam, unless a link that is still red may block the lane.
                going = [at for at in self.lanes[lane] if self.greens[phase][at] in "Gg"]
                fresh = f" or g:{going[0]} < {jam}" if going and all(served) else ""
                flows.append(f"(z:{loop} < {gap} and (w:{loop} < {jam}{fresh}))")
        return _any(flows)

    def _calls(self, start: int, target: int) -> str:
        old, new = self.greens[start], self.greens[target]
        calls = [
            f"p:{link.position}"
            for link in self.signal.links
            if link.kerbs and right_of_way(new, link.position) and not right_of_way(old, link.position)
        ]
        for lane, positions in self.lanes.items():
            if target not in self.needed and any(
                all(right_of_way(self.greens[other], at) >= right_of_way(new, at) for at in positions)
                for other in self.needed
            ):
                continue  # a green that comes in any case serves this lane as well
            gaining = [right_of_way(old, at) for at in positions if right_of_way(new, at) > right_of_way(old, at)]
            # A detector cannot tell where a vehicle is going, so it calls a green for its whole lane if there is one.
            whole = [phase for phase in range(len(self.greens)) if all(self._served(phase, lane))]
            if 0 in gaining and (target in whole or not whole):
                calls.append(f"a:{self.zone[lane]}")
            elif any(gaining):
                calls.append(f"w:{self.zone[lane]} > {self.options.yield_wait}")
        return _any(calls)

    def _add_deadlines(self, logic: Element) -> None:
        """Track the worst red that would come of serving the needed greens now, the longest red first.

        The signal is `pressed` when no other green fits in before them, and `overdue` when they must start.
        """
        timing = self.timing
        change = max(timing.step, *(change.milliseconds / 1000 for change in self.changes.values()))
        turn = change + timing.min_green
        wait = timing.max_wait if timing.max_wait < math.inf else len(self.greens) * (change + timing.longest_green)
        limit = wait - change - timing.ticks(_RULE_SECONDS) / 1000

        def keep_largest(name: str, terms: Iterable[str]) -> None:
            for number, term in enumerate(terms):
                SubElement(logic, "assignment", id=name, check=f"{term} > {name}" if number else "1", value=term)

        for phase, positions in self.needed.items():
            alike = {tuple(green[at] for green in self.greens): at for at in sorted(positions)}
            keep_largest(f"red{phase}", (f"r:{at}" for at in alike.values()))
        for phase in self.needed:
            before = [f"(red{k} {'>=' if k < phase else '>'} red{phase})" for k in self.needed if k != phase]
            SubElement(logic, "assignment", id=f"ahead{phase}", check="1", value=" + ".join(before) or "0")
        keep_largest("worst", (f"ahead{phase} * {turn:.3f} + red{phase}" for phase in self.needed))
        for name, seconds in (("pressed", limit - turn), ("overdue", limit)):
            SubElement(logic, "assignment", id=name, check="1", value=f"worst > {seconds:.3f}")
