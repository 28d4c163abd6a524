"""The program and switching rules of one actuated signal, in free and in cyclic order."""

import itertools
import math
from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement

from tsc import Signal
from tsc.controllers.sumo._actuated_detectors import Detectors, any_of
from tsc.controllers.sumo._logic import (
    Phase,
    add_program,
    green_phase,
    least_greens,
    longest_green,
    needed_greens,
    stage_phases,
)

_RULE_SECONDS = 1.0  # how often SUMO applies the rules
_RIGHTS = {"s": 1, "g": 2, "o": 2, "G": 3, "O": 3}  # as in `right_of_way`


class _Program:
    """An actuated program: its greens, and then the phases of the changes between them.

    SUMO takes the first of a green's `next` whose rule holds, or else the last.
    A rule is `early` before the maximum green, and `final` from then on.
    """

    def __init__(self, signal: Signal, detectors: Detectors, min_green: float) -> None:
        self.signal, self.detectors = signal, detectors
        self.timing, self.greens = signal.timing, signal.greens
        self.changes = {pair: signal.change(*pair) for pair in itertools.permutations(range(len(self.greens)), 2)}
        self._min_green = min_green
        timing = self.timing
        self.change_seconds = max(timing.step, *(change.milliseconds / 1000 for change in self.changes.values()))
        # The longest that each green takes if it is not extended, with the change to it.
        self.turns = [self.change_seconds + seconds for seconds in signal.min_greens]
        wait = timing.max_wait
        if wait == math.inf:
            wait = len(self.greens) * (self.change_seconds + timing.longest_green)
        # The longest red at which the change that ends it must begin.
        self.limit = wait - self.change_seconds - math.ceil(_RULE_SECONDS / timing.step) * timing.step

    def add_to(self, root: Element) -> None:
        """Write the program and its detectors into `root`."""
        phases = self._phases()
        self.detectors.add_to(root)
        logic = add_program(root, self.signal, "actuated", phases)
        for lane, loop in self.detectors.loops.items():  # in place of the loops that SUMO would lay
            SubElement(logic, "param", key=lane, value=loop)
        self._add_timers(logic)
        self._add_terms(logic)

    def _add_timers(self, logic: Element) -> None:
        """Define a variable `early` for each timed position: the excess in SUMO's count of its green.

        SUMO counts the greens that an episode opens with from time 0, and not from the episode's begin.
        """
        positions = sorted({at for pair in self.changes for at, _ in self._timed(*pair)})
        for at in positions:
            SubElement(logic, "condition", id=f"early{at}", value="0")
            SubElement(logic, "assignment", id=f"early{at}", check="opening", value=f"g:{at} - {self._min_green}")
            SubElement(logic, "assignment", id=f"early{at}", check=f"g:{at} = 0", value="0")
        if positions:
            SubElement(logic, "condition", id="opening", value="1")
            SubElement(logic, "assignment", id="opening", check="opening", value="0")

    def _phases(self) -> list[Phase]:
        """Write all phases: the greens, and after them each change with the rules that start it."""
        signal, count = self.signal, len(self.greens)
        phases = [green_phase(signal, at, self._shortest(at), longest_green(signal, at)) for at in range(count)]
        for start in range(count):
            onward = []
            for target, early, final in self._rules(start):
                ready = "".join(f" and g:{at} - early{at} >= {time:.3f}" for at, time in self._timed(start, target))
                onward.append(len(phases))
                phases += self._change(start, target, len(phases))
                phases[onward[-1]] |= {"earlyTarget": f"({early}){ready}", "finalTarget": f"({final}){ready}"}
            phases[start]["next"] = " ".join(map(str, (start, *onward, start)))
            phases[start]["earlyTarget"] = self._stays(start)
        return phases

    def _rules(self, start: int) -> Iterable[tuple[int, str, str]]:
        """List the greens that may follow, the preferred first, each with its early and its final rule."""
        raise NotImplementedError

    def _stays(self, start: int) -> str:
        """Write the term under which a green goes on, whatever the rules of the others say."""
        raise NotImplementedError

    def _pressed(self, target: int) -> str:
        """Write the term that holds when the maximum wait leaves no time to spare in the change to `target`."""
        raise NotImplementedError

    def _add_terms(self, logic: Element) -> None:
        """Define the names that the rules use."""
        raise NotImplementedError

    def _has_timer(self, position: int, right: int) -> bool:
        """Say whether SUMO can time a position's right of way. Its `g:` counts G and g alike, and no other letter."""
        letters = {green[position] for green in self.greens} - {"r", "s"}
        return letters <= ({"G"} if right == _RIGHTS["G"] else {"G", "g"})

    def _shortest(self, start: int) -> float:
        """Find a green's minDur. It covers the minimums that no timer can follow from one green to the next."""
        needs = (need for (left, _), change in self.changes.items() if left == start for need in change.needs)
        return max([self._min_green, *(time / 1000 for at, right, time in needs if not self._has_timer(at, right))])

    def _timed(self, start: int, target: int) -> list[tuple[int, float]]:
        """List the positions that must have been green for some seconds before a change, one of each group."""
        groups: dict[tuple[str, ...], tuple[float, int]] = {}
        for at, right, time in self.changes[start, target].needs:
            if self._has_timer(at, right) and time / 1000 > self._shortest(start):
                stages = (stage for change in self.changes.values() for stage in change.clearing + change.starting)
                letters = tuple(state[at] for state in (*self.greens, *(state for state, _ in stages)))
                groups[letters] = max(groups.get(letters, (0, at)), (time / 1000, at))
        return [(at, seconds) for seconds, at in groups.values()]

    def _change(self, start: int, target: int, first: int) -> list[Phase]:
        """Write a change's phases, numbered from `first`. There is always one, to carry the rule that starts it."""
        change = self.changes[start, target]
        phases = stage_phases(change.clearing + change.starting)
        if not phases:
            phases = [{"state": self.greens[target], "duration": str(self.timing.step)}]
        phases[-1]["next"] = str(target)
        if blockers := self._blockers(start, target):
            after_hold = first + len(change.clearing) if change.starting else target
            onward = f"{first + len(phases)} {after_hold}"
            phases[len(change.clearing) - 1]["next"] = onward
            limit = self.timing.max_hold + 0.001 - _RULE_SECONDS
            stuck = any_of(f"({self.detectors.stuck(lane)} and r:{at} < {limit:.3f})" for at, lane in blockers)
            hold = {"state": change.cleared, "duration": str(_RULE_SECONDS), "next": onward}
            phases.append(hold | {"finalTarget": f"!{self._pressed(target)} and {stuck}"})
        return phases

    def _blockers(self, start: int, target: int) -> list[tuple[int, str]]:
        """List the positions and inner lanes where a vehicle that had to yield would block the new green."""
        signal = self.signal
        change = self.changes[start, target]
        old = self.greens[start]
        if not change.clearing or self.timing.max_hold < _RULE_SECONDS:
            return []
        stopped = [(at, lane) for at, lane in signal.inside if old[at] in "gos" and change.cleared[at] == "r"]
        return [(at, lane) for at, lane in stopped if lane in change.conflicts and at not in signal.dead_positions]

    def _groups(self, positions: Iterable[int]) -> list[int]:
        """Keep one of the positions that have the same letter in every green."""
        return list({tuple(green[at] for green in self.greens): at for at in sorted(positions)}.values())


class FreeProgram(_Program):
    """Lets any green follow any other. A few `needed` greens between them serve every link within the maximum wait."""

    def __init__(self, signal: Signal, detectors: Detectors, min_green: float) -> None:
        super().__init__(signal, detectors, min_green)
        self.needed = needed_greens(signal)

    def _rules(self, start: int) -> Iterable[tuple[int, str, str]]:
        for ahead in range(1, len(self.greens)):
            target = (start + ahead) % len(self.greens)
            rule = f"!pressed and {self._calls(start, target)}"
            if target in self.needed:
                rule = f"({rule}) or (pressed and !ahead{target})"
            yield target, rule, rule

    def _stays(self, start: int) -> str:
        return f"!overdue and {self.detectors.flows(start, self.signal.lanes)}"

    def _pressed(self, target: int) -> str:
        return "pressed"

    def _calls(self, start: int, target: int) -> str:
        """Write the term that holds when someone calls for the green `target` while `start` is shown."""
        rights, detectors = self.signal.right_of_way, self.detectors
        calls = [detectors.button(at) for at in self.signal.crossings if rights[target, at] and not rights[start, at]]
        for lane, positions in self.signal.lanes.items():
            served = rights[:, positions]
            if target not in self.needed and any((served[other] >= served[target]).all() for other in self.needed):
                continue  # a green that comes in any case serves this lane as well
            gaining = served[start, served[target] > served[start]]
            # A detector cannot tell where a vehicle is going, so it calls a green for its whole lane if there is one.
            whole = [phase for phase, row in enumerate(served) if row.all()]
            if 0 in gaining and (target in whole or not whole):
                calls.append(detectors.present(lane))
            elif any(gaining) and (lane not in self.signal.dead_lanes or served[target].min() >= served.max(0).min()):
                calls.append(detectors.standing(lane, detectors.options.yield_wait))
        return any_of(calls)

    def _add_terms(self, logic: Element) -> None:
        """Track the worst red that would come of serving the needed greens now, the longest red first.

        The signal is `pressed` when no other green fits in before them, and `overdue` when they must start.
        """

        def keep_largest(name: str, terms: Iterable[str]) -> None:
            for number, term in enumerate(terms):
                SubElement(logic, "assignment", id=name, check=f"{term} > {name}" if number else "1", value=term)

        for phase, positions in self.needed.items():
            keep_largest(f"red{phase}", (f"r:{at}" for at in self._groups(positions)))
        for phase in self.needed:
            before = [
                f"(red{other} {'>=' if other < phase else '>'} red{phase}) * {self.turns[other]:.3f}"
                for other in self.needed
                if other != phase
            ]
            SubElement(logic, "assignment", id=f"ahead{phase}", check="1", value=" + ".join(before) or "0")
        keep_largest("worst", (f"ahead{phase} + red{phase}" for phase in self.needed))
        SubElement(logic, "assignment", id="pressed", check="1", value=f"worst > {self.limit - max(self.turns):.3f}")
        # The reds that have not begun are no shorter if the green ends sooner.
        late = any_of(f"(red{phase} > 0 and ahead{phase} + red{phase} > {self.limit:.3f})" for phase in self.needed)
        SubElement(logic, "assignment", id="overdue", check="1", value=late)


class CyclicProgram(_Program):
    """Greens keep their order, and a change goes as far as it can without skipping a phase that is called.

    Links may gap out while others of their green go on, so each ring of a NEMA signal moves by itself.
    """

    def __init__(self, signal: Signal, detectors: Detectors, min_green: float) -> None:
        super().__init__(signal, detectors, min_green)
        self._terms: dict[str, str] = {}  # the name of each expression that several rules use
        positions = {at for positions in (*signal.lanes.values(), signal.crossings) for at in positions}
        self._positions = self._groups(at for at in positions if signal.right_of_way[:, at].any())
        self._onward = [self._shortest_round(start) for start in range(len(self.greens))]
        self._cycle = max(onward[-1][1] for onward in self._onward)
        self.has_rings = len(signal.skipped) < len(self.changes)  # in a plain cycle, any green can be skipped to
        self.keeps_max_wait = max(onward[-2][1] for onward in self._onward) <= self.limit

    def _shortest_round(self, start: int) -> list[tuple[int, float]]:
        """List the greens after `start`, and the first of them again, each with the latest start of its change."""
        greens = self.signal.round_from(self.signal.round_from(start)[1])
        greens.append(greens[0])
        minimums = least_greens(self.signal, itertools.pairwise(greens), self._min_green)
        turns = (
            self.change_seconds + max(time, self._shortest(at)) for at, time in zip(greens, minimums, strict=False)
        )
        return list(zip(greens, itertools.accumulate(turns, initial=0.0), strict=True))

    def _named(self, expression: str) -> str:
        """Return a short name for an expression, which `_add_terms` will define."""
        return self._terms.setdefault(expression, f"term{len(self._terms)}")

    def _rules(self, start: int) -> Iterable[tuple[int, str, str]]:
        signal = self.signal
        following, _ = self._onward[start][0]
        skips = {target: skipped for (left, target), skipped in signal.skipped.items() if left == start}
        anyone = self._calls(start, *self.greens)
        over = self._named(f"!{self._named(self.detectors.flows(start, signal.lanes))} or {self._late(start, 0)}")
        for target in sorted(skips, key=lambda target: (-len(skips[target]), target != following)):
            unskipped = f"!{self._calls(start, *skips[target])}"
            keeps = signal.right_of_way[target] >= signal.right_of_way[start]
            ending = [lane for lane, positions in signal.lanes.items() if not keeps[positions].all()]
            gapped = f"!{self._named(self.detectors.flows(start, ending))}"
            partly = f"{gapped} and {self._calls(start, self.greens[target])}"
            if skips[target] or target == following:
                yield target, f"{unskipped} and (({over} and {anyone}) or ({partly}))", f"{unskipped} and {anyone}"
            else:  # one ring moves on, which is a green more than the maximum wait has counted
                yield target, f"{partly} and !{self._late(start, max(self.turns))}", "0"

    def _stays(self, start: int) -> str:
        return "0"

    def _pressed(self, target: int) -> str:
        return self._late(target, self.turns[target] + self.timing.max_hold)

    def _calls(self, start: int, *states: str) -> str:
        """Write the term that holds when a link that gains by one of the `states` is called, or is due anyway."""
        signal, detectors = self.signal, self.detectors
        now = signal.right_of_way[start]
        gaining = {at for state in states for at, letter in enumerate(state) if _RIGHTS.get(letter, 0) > now[at]}
        calls = [detectors.button(at) for at in signal.crossings if at in gaining]
        for lane, positions in signal.lanes.items():
            if rights := [now[at] for at in positions if at in gaining]:
                calls.append(detectors.present(lane) if 0 in rights else detectors.standing(lane, 0))
        calls += [f"r:{at} > {max(self.limit - self._cycle, 0):.3f}" for at in self._positions if at in gaining]
        return self._named(any_of(calls))

    def _late(self, start: int, seconds: float) -> str:
        """Write the term that holds if some red would be too long after `seconds` more and a full cycle."""
        rights = self.signal.right_of_way
        terms = []
        for at in self._positions:
            if not rights[start, at]:
                ahead = next(time for phase, time in self._onward[start] if rights[phase, at])
                terms.append(f"r:{at} > {max(self.limit - ahead - seconds, 0):.3f}")
        return self._named(any_of(terms))

    def _add_terms(self, logic: Element) -> None:
        for expression, name in self._terms.items():
            SubElement(logic, "condition", id=name, value=expression)
