"""Check one signal's lamps against its limits."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from tsc.audit.checks import ORDER, Check, Checks, Event
from tsc.audit.findings import Finding
from tsc.audit.limits import GREEN, PROTECTED
from tsc.audit.ring_limits import goes_forward

_TOLERANCE = 1e-4  # seconds


def monitor(signal: str, shown: Sequence[tuple[float, str]], checks: Checks) -> list[Finding]:
    """Find what is wrong with the states that were `shown`, each from its time on.

    Nothing is known of what came before the first, so its greens may end at any time.
    """
    found: dict[tuple[str, str], Finding] = {}

    def note(time: float, failed: Iterable[tuple[Check, float]]) -> None:
        """Each kind counts once in a change of lamps, however many links it hits."""
        details: dict[tuple[str, str], str] = {}
        for check, passed in failed:
            flag = check.flag if passed + _TOLERANCE >= check.allowed else ""
            details.setdefault((check.kind, flag), check.text.format(f"{round(passed, 3):g} s"))
        for key, detail in details.items():
            first = found.get(key) or Finding(signal, *key, 0, time, detail)
            found[key] = first._replace(times=first.times + 1)

    first_alike: dict[tuple[str, ...], int] = {}
    columns = zip(*{state for _, state in shown}, strict=False)
    lamps = _shared_lamps(tuple(first_alike.setdefault(letters, link) for link, letters in enumerate(columns)), checks)
    start, state = shown[0]
    note(start, ((check, 0) for check in lamps.change("r" * len(state), state).checks if check.since is None))
    happened: dict[int, float] = defaultdict(lambda: -math.inf, {lamps.number(None): math.inf})
    for (_, before), (time, after) in itertools.pairwise(shown):
        events, due, longest = lamps.change(before, after)
        for event in events:
            happened[event] = time
        for event, seconds in longest:
            if time - happened[event] + _TOLERANCE < seconds:
                passed = ((check, time - happened[lamps.number(check.since)]) for check in due)
                note(time, ((check, max(gap, 0)) for check, gap in passed if gap + _TOLERANCE < check.seconds))
                break
    if checks.flags.cyclic:
        places = checks.limits.places
        for (_, before), (time, after) in itertools.pairwise(moment for moment in shown if moment[1] in places):
            if not any(goes_forward(start, target) for start in places[before] for target in places[after]):
                note(time, [(Check(ORDER, f"a ring went back from {before} to {after} within one barrier"), 0)])
    return list(found.values())


class _Change(NamedTuple):
    """Events are given by their numbers, which are quicker to look up."""

    events: list[int]
    checks: list[Check]
    longest: list[tuple[int, float]]  # the most seconds that a check demands after each earlier event


class _Lamps:
    """Links that look alike in all of an episode's states are one lamp, which is known by its first link."""

    def __init__(self, lamp_of: tuple[int, ...], checks: Checks) -> None:
        self._lamp_of, self._checks = lamp_of, checks
        self._links: dict[int, list[int]] = defaultdict(list)
        for link, lamp in enumerate(self._lamp_of):
            self._links[lamp].append(link)
        self._at_event: dict[Event, list[Check]] = {}
        self._at_change: dict[tuple[str, str], _Change] = {}
        self._numbers: dict[Event | None, int] = {}

    def number(self, event: Event | None) -> int:
        return self._numbers.setdefault(event, len(self._numbers))

    def change(self, before: str, after: str) -> _Change:
        """List what happens in a change of state, and what must be checked then."""
        if (before, after) not in self._at_change:
            events = list(self._events(before, after))
            due = [check for event in events for check in self._checks_at(event) if check.applies(before, after)]
            longest = {self.number(check.since): check.seconds for check in sorted(due, key=attrgetter("seconds"))}
            self._at_change[before, after] = _Change(list(map(self.number, events)), due, list(longest.items()))
        return self._at_change[before, after]

    def _events(self, before: str, after: str) -> Iterator[Event]:
        for lamp in self._links:
            for letters in (GREEN, PROTECTED, GREEN + "yY") if before[lamp] != after[lamp] else ():
                if (before[lamp] in letters) != (after[lamp] in letters):
                    yield Event(after[lamp] in letters, lamp, letters)

    def _checks_at(self, event: Event) -> list[Check]:
        """Keep one of the checks that must come out alike."""
        if event not in self._at_event:
            distinct: dict[tuple[object, ...], Check] = {}
            for link in self._links[event.link]:
                for check in self._checks.at(event._replace(link=link)):
                    since = check.since and check.since._replace(link=self._lamp_of[check.since.link])
                    only = tuple((self._lamp_of[other], *shows) for other, *shows in check.only_if)
                    key = (check.kind, since, check.seconds, check.allowed, only)
                    if key not in distinct:
                        distinct[key] = check._replace(since=since)
            self._at_event[event] = list(distinct.values())
        return self._at_event[event]


_shared_lamps = lru_cache(64)(_Lamps)  # a grid's signals are mostly alike
