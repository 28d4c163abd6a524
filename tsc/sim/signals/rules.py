"""What is fixed for one signal under one timing: its changes, and its limits on greens and waits.

Times are in milliseconds.
"""

import itertools
import math
from collections.abc import Collection, Mapping
from functools import cached_property

from tsc.scenario.signals.programs import rank
from tsc.scenario.topology import Intersection
from tsc.sim.signals.changes import Change, plan_change
from tsc.sim.timing import Timing

Since = Mapping[tuple[int, int], int]  # when each of the `timed_rights` that is shown began


class Rules:
    """The changes and limits of one signal. All episodes of a site share it.

    Attributes:
        signal: The intersection.
        timing: The limits that hold there, in seconds.
        greens: The state of each green.
        legal: The numbers of the greens that may be shown.
        order: The order of the greens in the signal's program.
        serves: For each green, the links that may go in it.
    """

    def __init__(self, signal: Intersection, timing: Timing) -> None:
        self.signal, self.timing = signal, timing.for_signal(signal)
        self.greens, self.legal, self.order = signal.plan.greens, signal.plan.legal, signal.plan.order
        self.serves = [
            frozenset(at for at, link in enumerate(signal.links) if phase in self.legal and rank(green[link.position]))
            for phase, green in enumerate(self.greens)
        ]
        self.interval, self.min_green = timing.ticks(timing.interval), timing.ticks(timing.min_green)
        self.max_wait, self.max_hold = self.timing.max_wait * 1000, timing.ticks(timing.max_hold)
        self.lockstep = timing.lockstep
        self.step = timing.ticks(timing.step)
        self._changes: dict[tuple[int, int], Change] = {}
        self._timed_in: dict[str, list[tuple[int, int]]] = {}  # the `timed_rights` that each state shows

    def change(self, start: int, target: int) -> Change:
        """Give the change from green `start` to green `target`. Each is worked out once."""
        if (start, target) not in self._changes:
            self._changes[start, target] = plan_change(self.signal, start, target, self.timing.clearances)
        return self._changes[start, target]

    def other_greens(self, phase: int) -> list[int]:
        """List the legal greens other than `phase`."""
        return [green for green in self.legal if green != phase]

    def in_order(self, current: int, standing: Collection[int]) -> list[bool]:
        """Find the greens that cyclic order allows: this one, and those on whose way nothing needed is skipped.

        A phase is needed if someone is `standing` on a link to which it gives more right of way than this green does.
        """
        positions = {self.signal.links[link].position for link in standing}
        rights = [(position, rank(self.greens[current][position])) for position in positions]
        allowed = [phase == current for phase in range(len(self.greens))]
        for target in self.other_greens(current):
            if (skipped := self.order.skipped.get((current, target))) is not None:
                allowed[target] = not any(rank(state[at]) > right for state in skipped for at, right in rights)
        return allowed

    @cached_property
    def timed_rights(self) -> frozenset[tuple[int, int]]:
        """The pairs of a position and a rank whose minimum is longer than `min_green`."""
        changes = itertools.starmap(self.change, itertools.permutations(self.legal, 2))
        return frozenset((need.position, need.rank) for change in changes for need in change.needs)

    @cached_property
    def min_greens(self) -> list[int]:
        """For each green, the time after which any change may begin, even if all its links started with it."""
        needs = (
            [need.milliseconds for target in self.other_greens(phase) for need in self.change(phase, target).needs]
            for phase in range(len(self.greens))
        )
        return [max(times, default=self.min_green) for times in needs]

    @cached_property
    def max_green(self) -> list[float]:
        """For each green, the longest that it may be shown while someone waits.

        Some links go on into the next change, or start before the last has ended. That time counts too.
        """
        phases = range(len(self.greens))
        limit = self.timing.max_green * 1000
        if limit == math.inf:
            return [limit for _ in phases]
        extra = [
            max(self.change(phase, green).lingering for green in self.other_greens(phase))
            + max(self.change(green, phase).early for green in self.other_greens(phase))
            for phase in phases
        ]
        return [max((limit - extra[phase]) // self.step * self.step, self.min_greens[phase]) for phase in phases]

    @cached_property
    def longest_change(self) -> int:
        """The length of the longest change between two legal greens."""
        return max(self.change(*pair).milliseconds for pair in itertools.permutations(self.legal, 2))

    @cached_property
    def turn_time(self) -> int:
        """The time from asking for another green until the next decision, without a hold or a longer minimum."""
        time = self.longest_change + self.min_green
        return -(-time // self.interval) * self.interval if self.timing.lockstep else time

    @cached_property
    def comfortable_wait(self) -> float:
        """The wait up to which there is still time to show every green within the maximum wait."""
        turns = (max(self.turn_time + self.min_greens[phase] - self.min_green, self.interval) for phase in self.legal)
        return self.max_wait - sum(turns) - self.max_hold

    def shown_since(self, since: Since, state: str, now: int) -> Since:
        """Bring `since` up to date when `state` is shown from `now` on."""
        if not self.timed_rights:
            return since
        if state not in self._timed_in:
            self._timed_in[state] = [(at, least) for at, least in self.timed_rights if rank(state[at]) >= least]
        return {right: since.get(right, now) for right in self._timed_in[state]}

    def opens_at(self, start: int, target: int, since: Since, earliest: int) -> int:
        """Find when a change may begin, so that every link that ends has had its minimum."""
        for need in self.change(start, target).needs:
            earliest = max(earliest, since[need.position, need.rank] + need.milliseconds)
        return earliest

    def _since_after(self, start: int, target: int, since: Since, now: int) -> Since:
        """Predict `since` for the green that a change begun `now` leads to, at the latest."""
        change = self.change(start, target)
        for state in (*(stage.state for stage in change.clearing + change.starting), self.greens[target]):
            since = self.shown_since(since, state, now + self.longest_change)
        return since

    def slack(self, now: int, current: int, first: int, since: Since, waiting: Mapping[int, float]) -> float:
        """Find the time to spare on the maximum wait if `first` is chosen now, and then the longest waiters in turn.

        Under cyclic order, every green on the way to them may be needed.

        Args:
            now: The time of the decision.
            current: The green that is shown.
            first: The green to ask for now.
            since: When each of the `timed_rights` that is shown began.
            waiting: Since when someone has waited, by red link.
        """
        pending = sorted(waiting, key=waiting.__getitem__)
        slack = math.inf
        phase = first
        while True:
            if served := [link for link in pending if link in self.serves[phase]]:
                slack = min(slack, waiting[served[0]] + self.max_wait - now - self.longest_change)
                pending = [link for link in pending if link not in served]
            if not pending:
                return slack
            if phase != current and self.timed_rights:
                since = self._since_after(current, phase, since, now)
            now += self.interval if phase == current else self.turn_time
            current = phase
            if self.timing.cyclic:
                phase = self.order.following[phase]
            else:
                able = [green for green in self.legal if pending[0] in self.serves[green]]
                phase = max(able, key=lambda green: len(self.serves[green].intersection(pending)))
            now = self.opens_at(current, phase, since, now)

    @cached_property
    def shortest_round(self) -> float:
        """The least maximum wait, in seconds, that can be kept when someone waits on every link."""
        servable = sorted(frozenset().union(*self.serves))
        slacks = []
        # Those who were left behind have waited for a whole turn by the first decision in the new green.
        now = max(self.turn_time - self.interval, 0)
        for phase, last in itertools.permutations(self.legal, 2):
            left = [link for link in servable if link not in self.serves[phase]]
            waiting = dict.fromkeys(sorted(left, key=self.serves[last].__contains__), 0.0)
            since = self.shown_since({}, self.greens[phase], self.longest_change)
            slacks.append(self.slack(now, phase, phase, since, waiting))
        return (self.max_wait - min(slacks)) / 1000

    @property
    def keeps_max_wait(self) -> bool:
        """Whether every link can be served in time."""
        return self.comfortable_wait >= self.longest_change or self.shortest_round <= self.timing.max_wait
