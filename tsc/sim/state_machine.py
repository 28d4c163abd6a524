"""The state machine between a controller and one signal's lamps. Times are in milliseconds."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property

from tsc.scenario.programs import rank
from tsc.scenario.topology import Intersection
from tsc.sim.changes import Change, Stage
from tsc.sim.timing import Timing

_HOLD_CHECK_SECONDS = 1.0


class Rules:
    """What is fixed for one signal under one timing. Episodes share it."""

    def __init__(self, signal: Intersection, timing: Timing) -> None:
        self.signal, self.timing = signal, timing
        self.greens = signal.plan.greens
        self.serves = [
            frozenset(number for number, link in enumerate(signal.links) if rank(green[link.position]))
            for green in self.greens
        ]
        self.interval, self.min_green = timing.ticks(timing.interval), timing.ticks(timing.min_green)
        self.max_wait, self.max_hold = timing.max_wait * 1000, timing.ticks(timing.max_hold)
        self.step = timing.ticks(timing.step)
        self._changes: dict[tuple[int, int], Change] = {}

    def change(self, start: int, target: int) -> Change:
        if (start, target) not in self._changes:
            self._changes[start, target] = self.timing.change(self.signal, start, target)
        return self._changes[start, target]

    def in_order(self, current: int, standing: Collection[int]) -> list[bool]:
        """The greens that cyclic order allows: this one, and the next as far as the first that someone needs.

        A green is needed if someone is `standing` on a link to which it gives more right of way than this one does.
        """
        allowed, links = [False] * len(self.greens), self.signal.links
        now = {links[link].position: rank(self.greens[current][links[link].position]) for link in standing}
        for step in range(len(self.greens)):
            allowed[phase := (current + step) % len(self.greens)] = True
            if any(rank(self.greens[phase][position]) > right for position, right in now.items()):
                break
        return allowed

    @cached_property
    def max_green(self) -> list[float]:
        """Some links go on into the next change, or start before the last has ended. That time counts too."""
        phases, limit = range(len(self.greens)), self.timing.max_green * 1000
        if limit == math.inf:
            return [limit for _ in phases]
        extra = [
            max(self.change(phase, other).lingering for other in phases if other != phase)
            + max(self.change(other, phase).early for other in phases if other != phase)
            for phase in phases
        ]
        return [max((limit - time) // self.step * self.step, self.min_green) for time in extra]

    @cached_property
    def longest_change(self) -> int:
        phases = range(len(self.greens))
        return max(self.change(start, target).milliseconds for start in phases for target in phases if start != target)

    @cached_property
    def turn(self) -> int:
        """From asking for another green until the next decision, without a hold."""
        time = self.longest_change + self.min_green
        return -(-time // self.interval) * self.interval if self.timing.lockstep else time

    def slack(self, now: int, current: int, first: int, waiting: Mapping[int, float]) -> float:
        """The time to spare on the maximum wait if `first` is chosen now, and then the longest waiters in turn.

        Under cyclic order, every green on the way to them may be needed.
        """
        pending = sorted(waiting, key=waiting.__getitem__)
        slack, phase = math.inf, first
        while True:
            if served := [link for link in pending if link in self.serves[phase]]:
                slack = min(slack, waiting[served[0]] + self.max_wait - now - self.longest_change)
                pending = [link for link in pending if link not in served]
            if not pending:
                return slack
            now += self.interval if phase == current else self.turn
            current = phase
            if self.timing.cyclic:
                phase = (phase + 1) % len(self.greens)
                continue
            able = [other for other, links in enumerate(self.serves) if pending[0] in links]
            phase = max(able, key=lambda other: len(self.serves[other].intersection(pending)))

    def shortest_round(self) -> float:
        """The least maximum wait, in seconds, that can be kept when someone waits on every link."""
        everyone = frozenset().union(*self.serves)
        worst = min(
            self.slack(0, phase, phase, dict.fromkeys(everyone - served, 0.0))
            for phase, served in enumerate(self.serves)
        )
        # Someone who was left behind has waited for a whole turn by the first decision in the new green.
        return (self.max_wait - worst + max(self.turn - self.interval, 0)) / 1000


class Signal:
    """Shows a green until a controller asks for another, and inserts all that must come between them.

    The owner shows the first green, and calls `wake` at `wake_at`. When that returns True the signal is `ready`: it
    must be told who is waiting, with `allowed`, and then be given a `request`.
    """

    def __init__(self, rules: Rules, now: int, show: Callable[[str], None], blocked: Callable[[Sequence[str]], bool]):
        self.rules, self._show, self._blocked = rules, show, blocked
        self.phase = 0  # the green that is shown, or that a change leads to
        self.green_since = now - rules.min_green * rules.timing.lockstep
        self.committed_until = now  # the end of the duration that was asked for
        self.wake_at = self.green_since + rules.min_green
        self.refused = 0  # requests that were not allowed
        self._begin = now
        self._change: Change | None = None
        self._stages: list[Stage] = []
        self._hold = self._duration = 0
        self._starting = False
        self._slack: list[float] | None = None
        self._allowed = [True] * len(rules.greens)

    @property
    def changing(self) -> bool:
        return self._change is not None

    def continue_green(self, now: int, phase: int, shown: int) -> None:
        """Start from a green that the signal's own program has shown for some time, in place of the first."""
        rules = self.rules
        self.phase, self.green_since = phase, now - shown
        clear = rules.timing.ticks(rules.signal.plan.longest)  # for whatever ended just before it
        self.wake_at = self._on_clock(max(now, self.green_since + max(rules.min_green, clear)))

    def wake(self, now: int) -> bool:
        change = self._change
        if change is None:
            return True
        if not self._stages and not self._starting:
            if self._hold > 0 and change.conflicts and self._blocked(change.conflicts):
                pause = min(self.rules.timing.ticks(_HOLD_CHECK_SECONDS), self._hold)
                self._hold -= pause
                self._stages = [Stage(change.cleared, pause)]
            else:
                self._stages, self._starting = list(change.starting), True
        if self._stages:
            state, milliseconds = self._stages.pop(0)
            self._show(state)
            self.wake_at = now + milliseconds
        else:
            self._show(self.rules.greens[self.phase])
            self._change, self.green_since, self.committed_until = None, now, now + self._duration
            self.wake_at = self._on_clock(now + self.rules.min_green)
        return False

    def allowed(self, now: int, waiting: Mapping[int, float], standing: Collection[int] = ()) -> list[bool]:
        """The greens that may be asked for. `waiting` says since when someone has waited at each red link.

        Only cyclic order needs the links on which someone is `standing`, at a red or not.
        """
        rules, phases, cyclic = self.rules, range(len(self.rules.greens)), self.rules.timing.cyclic
        allowed = rules.in_order(self.phase, {*standing, *waiting}) if cyclic else [True] * len(phases)
        self._slack = None
        if waiting:
            lookahead = rules.interval if rules.timing.lockstep else 1
            if now - self.green_since + lookahead > rules.max_green[self.phase]:
                allowed = allowed if cyclic else [not served.isdisjoint(waiting) for served in rules.serves]
                allowed[self.phase] = False
            comfortable = rules.max_wait - len(phases) * max(rules.turn, rules.interval) - rules.max_hold
            if now - min(waiting.values()) > comfortable:
                slack = [rules.slack(now, self.phase, p, waiting) if allowed[p] else -math.inf for p in phases]
                enough = min(max(slack), rules.max_hold)
                allowed, self._slack = [spare >= enough for spare in slack], slack
        self._allowed = allowed
        return allowed

    def request(self, now: int, phase: float, duration: float = math.nan) -> None:
        """Ask for a green, and perhaps for how many seconds in all. An illegal request counts as asking to stay."""
        rules, allowed = self.rules, self._allowed
        if not (0 <= phase < len(allowed) and phase == int(phase) and allowed[int(phase)]):
            self.refused += 1
            onward = [(self.phase + offset) % len(allowed) for offset in range(len(allowed))]
            phase, duration = next(other for other in onward if allowed[other]), math.nan
        wanted = rules.timing.ticks(min(duration, 1e6)) if duration > 0 else 0
        if phase == self.phase:
            if wanted:
                self.committed_until = self.green_since + wanted
            self.wake_at = now + rules.interval
            if not rules.timing.lockstep:
                for moment in (self.committed_until, self.green_since + rules.max_green[self.phase]):
                    if now < moment < self.wake_at:
                        self.wake_at = int(moment)
            return
        self._change, self.phase = rules.change(self.phase, int(phase)), int(phase)
        spare = rules.max_hold if self._slack is None else min(self._slack[self.phase], rules.max_hold)
        self._hold = int(spare // rules.step * rules.step)
        self._stages, self._starting, self._duration = list(self._change.clearing), False, wanted
        self.wake(now)

    def _on_clock(self, time: int) -> int:
        if not self.rules.timing.lockstep:
            return time
        return time + (self._begin - time) % self.rules.interval
