"""The state machine between a controller and one signal's lamps. Times are in milliseconds."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence

from tsc.sim.signals.changes import Change, Stage
from tsc.sim.signals.rules import Rules, Since

_HOLD_CHECK_SECONDS = 1.0
_LONGEST_DURATION = 1e6  # seconds; it stands for any longer request, infinity included


class Signal:
    """Shows a green until a controller asks for another, and inserts all that must come between them.

    The owner shows the first green, and calls `wake` at `wake_at`. When that returns True the signal is `ready`: it
    must be told who is waiting, with `allowed`, and then be given a `request`.
    """

    def __init__(self, rules: Rules, now: int, show: Callable[[str], None], blocked: Callable[[Sequence[str]], bool]):
        """Start in the first legal green.

        Args:
            rules: The signal's changes and limits.
            now: The episode's begin.
            show: Sets the lamps to a state.
            blocked: Says whether a slow vehicle is on some lanes inside the junction.
        """
        self.rules, self._show, self._blocked = rules, show, blocked
        self.phase = rules.legal[0]  # the green that is shown, or that a change leads to
        self.committed_until = now  # the end of the duration that was asked for
        self.green_since = self.wake_at = now
        self._opens_at: dict[int, int] = {}  # when the change to each other green may begin
        self.refused = 0  # requests that were not allowed
        self._begin = now
        self._change: Change | None = None
        self._stages: list[Stage] = []  # those of the change that are still to be shown
        self._hold = 0  # how much longer the change may wait for the junction to clear
        self._duration = 0  # that was asked for the green to come
        self._starting = False  # whether the change is past its hold
        self._slack: list[float] | None = None  # `Rules.slack` of each green, if someone is near the maximum wait
        self._allowed = self._all_legal = [phase in rules.legal for phase in range(len(rules.greens))]
        self._since: Since = {}
        self._begin_green(now - rules.min_green if rules.lockstep else now)

    @property
    def changing(self) -> bool:
        """Whether the signal is between two greens."""
        return self._change is not None

    def continue_green(self, now: int, phase: int, shown: int) -> None:
        """Start from a green that the signal's program has already `shown` for some time, in place of the first."""
        self.phase = phase
        self._since = {}
        self._begin_green(now - shown)
        clear = self.rules.timing.ticks(self.rules.signal.plan.longest)  # for whatever ended just before it
        self.wake_at = self._on_clock(max(now, self.wake_at, self.green_since + clear))

    def _begin_green(self, now: int) -> None:
        """Note that `phase` began at `now`, and set the first decision for when some change may begin."""
        rules = self.rules
        self.green_since = now
        self._since = rules.shown_since(self._since, rules.greens[self.phase], now)
        self._opens_at = {
            target: rules.opens_at(self.phase, target, self._since, now + rules.min_green)
            for target in rules.other_greens(self.phase)
        }
        self._all_open_at = max(self._opens_at.values())
        in_reach = [
            target
            for target in self._opens_at
            if not rules.timing.cyclic or (self.phase, target) in rules.order.skipped
        ]
        self.wake_at = self._on_clock(min(self._opens_at[target] for target in in_reach))

    def wake(self, now: int) -> bool:
        """Show the next stage of a change, if one is under way. Say whether the signal is ready for a decision."""
        change = self._change
        if change is None:
            return True
        if not self._stages and not self._starting:
            if self._hold > 0 and change.conflicts and self._blocked(change.conflicts):
                pause = min(self.rules.timing.ticks(_HOLD_CHECK_SECONDS), self._hold)
                self._hold -= pause
                self._stages = [Stage(change.cleared, pause)]
            else:
                self._stages = list(change.starting)
                self._starting = True
        if self._stages:
            state, milliseconds = self._stages.pop(0)
            self._show(state)
            self._since = self.rules.shown_since(self._since, state, now)
            self.wake_at = now + milliseconds
        else:
            self._show(self.rules.greens[self.phase])
            self._change = None
            self.committed_until = now + self._duration
            self._begin_green(now)
        return False

    def allowed(self, now: int, waiting: Mapping[int, float], standing: Collection[int] = ()) -> list[bool]:
        """Say of each green whether it may be asked for.

        Args:
            now: The time of the decision.
            waiting: Since when someone has waited, by red link.
            standing: The links on which someone stands, at a red or not. Only cyclic order needs them.
        """
        rules = self.rules
        cyclic = rules.timing.cyclic
        self._slack = None
        if not waiting and not cyclic and now >= self._all_open_at:  # the usual case
            self._allowed = self._all_legal
            return self._allowed
        phases = range(len(rules.greens))
        allowed = [phase == self.phase or self._opens_at.get(phase, math.inf) <= now for phase in phases]
        if cyclic:
            in_order = rules.in_order(self.phase, {*standing, *waiting})
            allowed = [allowed[phase] and in_order[phase] for phase in phases]
        if waiting:
            lookahead = rules.interval if rules.lockstep else 1
            if now - self.green_since + lookahead > rules.max_green[self.phase]:
                allowed = [
                    allowed[phase] and (cyclic or not rules.serves[phase].isdisjoint(waiting)) for phase in phases
                ]
                allowed[self.phase] = False
            if now - min(waiting.values()) > rules.comfortable_wait:
                slack = [
                    rules.slack(now, self.phase, phase, self._since, waiting) if allowed[phase] else -math.inf
                    for phase in phases
                ]
                enough = min(max(slack), rules.max_hold)
                allowed = [spare >= enough for spare in slack]
                self._slack = slack
        self._allowed = allowed
        return allowed

    def request(self, now: int, phase: float, duration: float = math.nan) -> None:
        """Ask for a green, and perhaps for how many seconds in all.

        An illegal request counts as asking to stay or, if that is not allowed, for the next green that is.
        """
        rules, allowed = self.rules, self._allowed
        if not (0 <= phase < len(allowed) and phase == int(phase) and allowed[int(phase)]):
            self.refused += 1
            onward = [(self.phase + offset) % len(allowed) for offset in range(len(allowed))]
            phase = next(green for green in onward if allowed[green])
            duration = math.nan
        wanted = rules.timing.ticks(min(duration, _LONGEST_DURATION)) if duration > 0 else 0
        if phase == self.phase:
            self._stay(now, wanted)
        else:
            self._begin_change(now, int(phase), wanted)

    def _stay(self, now: int, duration: int) -> None:
        """Keep the green, for `duration` in all unless that is 0, and set the time of the next decision."""
        rules = self.rules
        if duration:
            self.committed_until = self.green_since + duration
        self.wake_at = now + rules.interval
        if not rules.lockstep:
            longest = self.green_since + rules.max_green[self.phase]
            openings = self._opens_at.values() if now < self._all_open_at else ()
            for moment in (self.committed_until, longest, *openings):
                if now < moment < self.wake_at:
                    self.wake_at = int(moment)

    def _begin_change(self, now: int, target: int, duration: int) -> None:
        """Show the first stage of the change to green `target`, which is then to last for `duration`."""
        rules = self.rules
        self._change = rules.change(self.phase, target)
        self.phase = target
        spare = rules.max_hold if self._slack is None else min(self._slack[target], rules.max_hold)
        self._hold = int(spare // rules.step * rules.step)
        self._stages = list(self._change.clearing)
        self._starting = False
        self._duration = duration
        self.wake(now)

    def _on_clock(self, time: int) -> int:
        """Round `time` up to the next moment at which all signals decide, if they do so together."""
        if not self.rules.lockstep:
            return time
        return time + (self._begin - time) % self.rules.interval
