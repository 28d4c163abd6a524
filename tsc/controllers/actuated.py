import itertools
import math
from collections.abc import Iterable
from dataclasses import dataclass
from xml.etree.ElementTree import Element, SubElement, tostring

from tsc import Controller, Signal, option
from tsc.controllers._sumo_logic import Phase, add_program, green_phase, longest_green, needed_greens, stage_phases

__all__ = ["Actuated"]

_HEADWAY_SECONDS, _VEHICLE_METRES = 1.9, 7.5  # in a queue; SUMO places its own loops by the same figures
_LOOP_METRES = 3.0  # longer than the gap between standing vehicles, so that no queue can miss a loop
_RULE_SECONDS = 1.0  # how often SUMO applies the rules
_CLEARING_SPEED = 3.0  # m/s; a slower vehicle inside the junction holds a change, as under any other controller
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
        for row in self.layout.rows:
            _Program(self.layout.describe(row), f"tsc-{row}", self.options).add_to(root)
        return tostring(root, encoding="unicode")


def _any(terms: Iterable[str]) -> str:
    return f"({' or '.join(terms) or 0})"


def _numbered(prefix: str, lanes: Iterable[str]) -> dict[str, str]:
    """A detector's id for each lane. A lane's own id may hold signs that SUMO's rules would read as operators."""
    return {lane: f"{prefix}{number}" for number, lane in enumerate(dict.fromkeys(lanes))}


class _Program:
    """One signal's. Each lane has a loop that extends its green, and a zone before the stop line that calls one.

    In SUMO's rules, `z:` is the time since a loop was left, `w:` how long someone has stood on a detector, `a:` the
    vehicles in a zone, `p:` the walkers before a crossing, and `r:` and `g:` how long a link has been red or green.
    """

    def __init__(self, signal: Signal, name: str, options: ActuatedOptions) -> None:
        self.signal, self.timing, self.options = signal, signal.timing, options
        self.greens, self.lanes, self.needed = signal.greens, signal.lanes, needed_greens(signal)
        self.loop, self.zone = _numbered(f"{name}-loop", self.lanes), _numbered(f"{name}-zone", self.lanes)
        pairs = itertools.permutations(range(len(self.greens)), 2)
        self.changes = {pair: signal.change(*pair) for pair in pairs}
        self.inside = _numbered(f"{name}-inside", (lane for pair in self.changes for _, lane in self._blockers(*pair)))

    def add_to(self, root: Element) -> None:
        cleared = (self.timing.min_green / _HEADWAY_SECONDS + 0.5) * _VEHICLE_METRES  # by the shortest green
        for lane in self.lanes:
            metres = max(min(self.options.detector_gap * self.signal.speeds[lane], cleared), 0.1)
            place = _DETECTOR | {"lane": lane}
            SubElement(root, "inductionLoop", place, id=self.loop[lane], pos=str(-metres), length=str(_LOOP_METRES))
            SubElement(
                root, "laneAreaDetector", place, id=self.zone[lane], endPos="-0.01", length=str(self.options.call_range)
            )
        for inside, name in self.inside.items():
            slow = {"speedThreshold": str(_CLEARING_SPEED), "timeThreshold": "0"}
            SubElement(root, "laneAreaDetector", _DETECTOR | slow, id=name, lane=inside, pos="0", endPos="-0.01")
        logic = add_program(root, self.signal, "actuated", self._phases())
        for lane, loop in self.loop.items():  # in place of loops of SUMO's own
            SubElement(logic, "param", key=lane, value=loop)
        self._add_deadlines(logic)

    def _phases(self) -> list[Phase]:
        """The greens, then the changes. SUMO takes the first of a green's `next` whose rule holds, or else the last."""
        count = len(self.greens)
        phases = [green_phase(self.signal, phase, longest_green(self.signal, phase)) for phase in range(count)]
        for start in range(count):
            onward = []
            for target in ((start + ahead) % count for ahead in range(1, count)):
                rule = f"!pressed and {self._calls(start, target)}"
                if self.timing.cyclic:
                    rule = _any([self._calls(start, target), *["pressed"] * (target in self.needed)])
                elif target in self.needed:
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
        stopped = [(at, lane) for at, lane in self.signal.inside if old[at] in "gos" and change.cleared[at] == "r"]
        return [(at, lane) for at, lane in stopped if lane in change.conflicts]

    def _flows(self, phase: int) -> str:
        gap, jam = self.options.max_gap, self.options.jam_threshold
        flows = []
        for lane, loop in self.loop.items():
            if any(served := self.signal.right_of_way[phase, self.lanes[lane]]):
                # A queue's time at the red is no jam, unless a link that is still red may block the lane.
                going = [at for at in self.lanes[lane] if self.greens[phase][at] in "Gg"]
                fresh = f" or g:{going[0]} < {jam}" if going and all(served) else ""
                flows.append(f"(z:{loop} < {gap} and (w:{loop} < {jam}{fresh}))")
        return _any(flows)

    def _calls(self, start: int, target: int) -> str:
        rights = self.signal.right_of_way
        calls = [f"p:{at}" for at in self.signal.crossings if rights[target, at] and not rights[start, at]]
        free = not self.timing.cyclic  # to leave a lane that calls to a later green
        for lane, positions in self.lanes.items():
            own = rights[:, positions]
            if free and target not in self.needed and any((own[other] >= own[target]).all() for other in self.needed):
                continue  # a green that comes in any case serves this lane as well
            gaining = own[start, own[target] > own[start]]
            # A detector cannot tell where a vehicle is going, so it calls a green for its whole lane if there is one.
            whole = [phase for phase, served in enumerate(own) if free and served.all()]
            if 0 in gaining and (target in whole or not whole):
                calls.append(f"a:{self.zone[lane]}")
            elif any(gaining):
                calls.append(f"w:{self.zone[lane]} > {self.options.yield_wait if free else 0}")
        return _any(calls)

    def _add_deadlines(self, logic: Element) -> None:
        """Track the worst red that would come of serving the needed greens now, the longest red first.

        The signal is `pressed` when no other green fits in before them, and `overdue` when they must start.
        """
        timing = self.timing
        change = max(timing.step, *(change.milliseconds / 1000 for change in self.changes.values()))
        turn = change + timing.min_green
        wait = timing.max_wait if timing.max_wait < math.inf else len(self.greens) * (change + timing.longest_green)
        limit = wait - change - math.ceil(_RULE_SECONDS / timing.step) * timing.step

        def keep_largest(name: str, terms: Iterable[str]) -> None:
            for number, term in enumerate(terms):
                SubElement(logic, "assignment", id=name, check=f"{term} > {name}" if number else "1", value=term)

        for phase, positions in self.needed.items():
            alike = {tuple(green[at] for green in self.greens): at for at in sorted(positions)}
            keep_largest(f"red{phase}", (f"r:{at}" for at in alike.values()))
        for phase in self.needed:
            before = [f"(red{k} {'>=' if k < phase else '>'} red{phase})" for k in self.needed if k != phase]
            ahead = str(len(self.greens) - 2) if timing.cyclic else " + ".join(before) or "0"
            SubElement(logic, "assignment", id=f"ahead{phase}", check="1", value=ahead)
        keep_largest("worst", (f"ahead{phase} * {turn:.3f} + red{phase}" for phase in self.needed))
        for name, seconds in (("pressed", limit - turn), ("overdue", limit)):
            SubElement(logic, "assignment", id=name, check="1", value=f"worst > {seconds:.3f}")
