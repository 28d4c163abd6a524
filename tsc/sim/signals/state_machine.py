"""The state machine between a controller and one signal's lamps. Times are in milliseconds."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence

from tsc.sim.signals.changes import Change, Stage
from tsc.sim.signals.rules import Rules, Since

_HOLD_CHECK_SECONDS = 1.0


class Signal:
    """Shows a green until a controller asks for another, and inserts all that must come between them.

    The owner shows the first green, and calls `wake` at `wake_at`. When that returns True the signal is `ready`: it
    must be told who is waiting, with `allowed`, and then be given a `request`.
    """

    def __init__(self, rules: Rules, now: int, show: Callable[[str], None], blocked: Callable[[Sequence[str]], bool]):
        self.rules, self._show, self._blocked = rules, show, blocked
        self.phase = rules.legal[0]  # the green that is shown, or that a change leads to
        self.committed_until = now  # the end of the duration that was asked for
        self.green_since = self.wake_at = now
        self._opens_at: dict[int, int] = {}  # when the change to each other green may begin
        self.refused = 0  # requests that were not allowed
        self._begin = now
        self._change: Change | None = None
        self._stages: list[Stage] = []
        self._hold = self._duration = 0
        self._starting = False
        self._slack: list[float] | None = None
        self._allowed = [phase in rules.legal for phase in range(len(rules.greens))]
        self._since: Since = {}
        self._begin_green(now - rules.min_green if rules.timing.lockstep else now)

    @property
    def changing(self) -> bool:
        return self._change is not None

    def continue_green(self, now: int, phase: int, shown: int) -> None:
        """Start from a green that the signal's own program has shown for some time, in place of the first."""
        self.phase, self._since = phase, {}
        self._begin_green(now - shown)
        clear = self.rules.timing.ticks(self.rules.signal.plan.longest)  # for whatever ended just before it
        self.wake_at = self._on_clock(max(now, self.wake_at, self.green_since + clear))

    def _begin_green(self, now: int) -> None:
        rules = self.rules
        self.green_since, self._since = now, rules.shown_since(self._since, rules.greens[self.phase], now)
        self._opens_at = {
            target: rules.opens_at(self.phase, target, self._since, now + rules.min_green)
            for target in rules.others(self.phase)
        }
        in_reach = [t for t in self._opens_at if not rules.timing.cyclic or (self.phase, t) in rules.order.skipped]
        self.wake_at = self._on_clock(min(self._opens_at[target] for target in in_reach))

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
            self._since = self.rules.shown_since(self._since, state, now)
            self.wake_at = now + milliseconds
        else:
            self._show(self.rules.greens[self.phase])
            self._change, self.committed_until = None, now + self._duration
            self._begin_green(now)
        return False

    def allowed(self, now: int, waiting: Mapping[int, float], standing: Collection[int] = ()) -> list[bool]:
        """The greens that may be asked for. `waiting` says since when someone has waited at each red link.

        Only cyclic order needs the links on which someone is `standing`, at a red or not.
        """
        rules, phases, cyclic = self.rules, range(len(self.rules.greens)), self.rules.timing.cyclic
        allowed = [phase == self.phase or self._opens_at.get(phase, math.inf) <= now for phase in phases]
        if cyclic:
            in_order = rules.in_order(self.phase, {*standing, *waiting})
            allowed = [allowed[phase] and in_order[phase] for phase in phases]
        self._slack = None
        if waiting:
            lookahead = rules.interval if rules.timing.lockstep else 1
            if now - self.green_since + lookahead > rules.max_green[self.phase]:
                allowed = [allowed[p] and (cyclic or not rules.serves[p].isdisjoint(waiting)) for p in phases]
                allowed[self.phase] = False
            if now - min(waiting.values()) > rules.comfortable_wait:
                slack = [
                    rules.slack(now, self.phase, phase, self._since, waiting) if allowed[phase] else -math.inf
                    for phase in phases
                ]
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
                longest = self.green_since + rules.max_green[self.phase]
                for moment in (self.committed_until, longest, *self._opens_at.values()):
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
