"""Read the decisions of signals that SUMO has run off its record of their lamps. Times are in milliseconds."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from tsc.arrays import Array
from tsc.scenario.signals.plan import Plan
from tsc.scenario.signals.programs import LONGEST_WALK, RED_YELLOW, SHORTEST_GREEN, YELLOW, YIELDING, going, rank
from tsc.scenario.xmlfiles import seconds
from tsc.sim.signals.rules import Rules
from tsc.sim.signals.state_machine import Signal

_NEVER = 2**62


class Green(NamedTuple):
    """One showing of one of a signal's phases."""

    phase: int
    start: int
    end: int  # when the lamps began to leave it
    leads_on: bool  # whether a plain change to another phase followed


class _Shown(NamedTuple):
    """One state of the lamps."""

    state: str
    start: int
    end: int


@dataclass(frozen=True)
class LampLog:
    """The greens that each signal showed in one episode, in their order."""

    greens: tuple[tuple[Green, ...], ...]

    @staticmethod
    def read(rules: Sequence[Rules], record: Iterable[tuple[str, str, str, str]]) -> "LampLog":
        """Find the greens in SUMO's `record`, which has the time, signal, program and state of each change."""
        changes: dict[str, list[tuple[int, str]]] = defaultdict(list)
        for time, signal, _, state in record:
            changes[signal].append((round(seconds(time) * 1000), state))
        return LampLog(tuple(_greens_in(changes[each.signal.id], each.signal.plan) for each in rules))

    def unexplained(self, time: float) -> Array:
        """Say of each signal [S] whether no choice of a phase explains what it shows from `time`, in seconds."""
        now = round(time * 1000)
        found = np.ones(len(self.greens), bool)
        for row, greens in enumerate(self.greens):
            if begun := bisect_right(greens, now, key=lambda green: green.start):
                found[row] = now >= greens[begun - 1].end and not greens[begun - 1].leads_on
        return found

    def on_clock(self, rules: Sequence[Rules], begin: float) -> "LampLog":
        """Move each change to the nearest time at which all signals decide together, counted from `begin` seconds.

        A green whose two changes then fall on one time is left out.
        """
        first = round(begin * 1000)
        return LampLog(tuple(_on_clock(greens, each, first) for greens, each in zip(self.greens, rules, strict=True)))


def _on_clock(greens: Sequence[Green], rules: Rules, begin: int) -> tuple[Green, ...]:
    """Do the work of `LampLog.on_clock` for one signal."""
    kept: list[Green] = []
    for green in greens:
        end = green.end + rules.interval // 2
        end -= (end - begin) % rules.interval
        last = kept[-1] if kept else None
        if last is None or not last.leads_on:
            if end >= green.start and (last is None or green.start > last.end):
                kept.append(green._replace(end=end))
        elif green.phase == last.phase:
            kept[-1] = last._replace(end=end, leads_on=green.leads_on)
        elif end > last.end:
            kept.append(green._replace(start=last.end + rules.change(last.phase, green.phase).milliseconds, end=end))
        else:
            kept[-1] = last._replace(leads_on=green.leads_on)
    return tuple(kept)


def _greens_in(changes: Sequence[tuple[int, str]], plan: Plan) -> tuple[Green, ...]:
    """Find the greens of one signal, from the time and the state of each change of its lamps."""
    states = [_Shown(state, start, end) for (start, state), (end, _) in pairwise([*changes, (_NEVER, "")])]
    phases = {state: _phase_of(state, plan) for _, state in changes}
    spells = [(phase, list(members)) for phase, members in groupby(states, lambda shown: phases[shown.state])]
    links = {phase: going(plan.greens[phase], YIELDING).intersection(plan.links.used) for phase in plan.legal}
    matches = [(at, phase) for at, (phase, _) in enumerate(spells) if phase is not None]

    kept = matches[:1]
    for (at, phase), (_, following) in pairwise([*matches[1:], (0, -1)]):
        members = spells[at][1]
        is_brief = members[-1].end - members[0].start < min(SHORTEST_GREEN, plan.durations[phase]) * 1000
        if not (is_brief and _is_on_the_way(plan, kept[-1][1], phase, following)):
            kept.append((at, phase))

    greens = []
    for (at, phase), (until, following) in pairwise([*kept, (len(spells), -1)]):
        between = [shown for _, members in spells[at + 1 : until] for shown in members]
        leads_on = following not in (phase, -1) and _is_change(between, plan, links[phase] | links[following])
        greens.append(Green(phase, spells[at][1][0].start, spells[at][1][-1].end, leads_on))
    return tuple(greens)


def _phase_of(state: str, plan: Plan) -> int | None:
    """Find the phase that a state shows, if any. Turns on red count only where they tell two phases apart."""
    used = sorted(plan.links.used)
    # A link that never has a green may show a yellow beside every green of the others.
    if any(state[at] in YELLOW + RED_YELLOW and plan.best[at] for at in used):
        return None
    for least in (0, YIELDING - 1):
        for phase in plan.legal:
            if all(max(rank(state[at]), least) == max(rank(plan.greens[phase][at]), least) for at in used):
                return phase
    return None


def _is_on_the_way(plan: Plan, before: int, phase: int, after: int) -> bool:
    """Say whether a change between two other phases could pass through the lamps of `phase`."""
    if after in (before, -1):
        return False
    old, shown, new = (plan.greens[green] for green in (before, phase, after))
    return all(rank(shown[at]) <= max(rank(old[at]), rank(new[at])) for at in plan.links.used)


def _is_change(between: Sequence[_Shown], plan: Plan, served: Collection[int]) -> bool:
    """Say whether the states `between` two greens only lead from one to the other. Those two have `served` links."""
    others = set(plan.links.used).difference(served)
    serving_others = sum(end - start for state, start, end in between if going(state, YIELDING) & others)
    length = sum(end - start for _, start, end in between)
    return serving_others < SHORTEST_GREEN * 1000 and length <= (plan.longest + LONGEST_WALK) * 1000


class LoggedSignal(Signal):
    """A state machine that follows the greens of a log, and sets no lamps. It decides as a learner's signal would.

    It decides to change just when the lamps leave a green. Until then it decides to stay, at the times at which a
    signal that had made the same changes would be asked.
    """

    def __init__(self, rules: Rules, now: int, greens: Sequence[Green]) -> None:
        super().__init__(rules, now, lambda _: None, lambda _: False)
        self._coming = list(reversed(greens))
        self._end = self._target = 0  # of the green that is shown, and the phase that follows it
        self._between = True
        self._await_green(now)
        if self.wake_at == now:
            self._enter_green(now - rules.min_green if rules.lockstep else now, now)

    @property
    def changing(self) -> bool:
        return self._between

    def _await_green(self, now: int) -> None:
        """Begin the change to the next green of the log."""
        self._between = True
        self.wake_at = _NEVER
        if self._coming:
            self.phase, self.wake_at = self._coming[-1].phase, max(self._coming[-1].start, now)

    def _enter_green(self, since: int, now: int) -> None:
        """Show the next green of the log, as one that began at `since`."""
        self._between = False
        self._end = max(self._coming.pop().end, now)
        self._target = self._coming[-1].phase if self._coming else self.phase
        self._begin_green(since)
        self._wake_by_end()

    def _wake_by_end(self) -> None:
        """Put the next decision at the green's end, unless it is due at least half an interval before that."""
        if self._end - self.wake_at < self.rules.interval / 2:
            self.wake_at = self._end

    def wake(self, now: int) -> bool:
        if not self._between:
            return True
        self._enter_green(now, now)
        return False

    def allowed(self, now: int, waiting: Mapping[int, float], standing: Collection[int] = ()) -> list[bool]:
        """Allow what the limits do, and also the phase that was taken, since its controller may have other limits."""
        allowed = list(super().allowed(now, waiting, standing))
        allowed[self._target if now >= self._end else self.phase] = True
        return allowed

    def request(self, now: int, phase: float, duration: float = math.nan) -> None:
        """Do what the log says, whatever is asked for."""
        if now < self._end:
            self._stay(now, 0)
            self._wake_by_end()
        else:
            self._begin = now  # under lockstep, the following decisions are whole intervals after this one
            self._await_green(now)
