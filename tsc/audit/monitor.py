"""Check one signal's lamps against its limits."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from tsc.audit.checks import ORDER, Check, Checks, Event
from tsc.audit.findings import Finding
from tsc.audit.limits import GREEN, PROTECTED, RingPlace
from tsc.audit.ring_limits import goes_forward

_TOLERANCE = 1e-4  # seconds
_Failures = list[tuple[Check, float]]  # checks, each with the seconds that had passed


def monitor(signal: str, shown: Sequence[tuple[float, str]], checks: Checks) -> list[Finding]:
    """Find what is wrong with the states that were `shown`, each from its time on.

    Nothing is known of what came before the first, so its greens may end at any time.
    """
    changes = list(_failed_checks(shown, checks))
    if checks.flags.cyclic:
        changes += _steps_back(shown, checks.limits.places)
    found: dict[tuple[str, str], Finding] = {}
    for time, failures in changes:
        details: dict[tuple[str, str], str] = {}  # each kind counts once in a change, however many links it hits
        for check, passed in failures:
            flag = check.flag if passed + _TOLERANCE >= check.allowed else ""
            details.setdefault((check.kind, flag), check.text.format(f"{round(passed, 3):g} s"))
        for key, detail in details.items():
            first = found.get(key) or Finding(signal, *key, 0, time, detail)
            found[key] = first._replace(times=first.times + 1)
    return list(found.values())


def _failed_checks(shown: Sequence[tuple[float, str]], checks: Checks) -> Iterator[tuple[float, _Failures]]:
    """Yield the time of each change of state that breaks a limit, with the checks that fail."""
    first_alike: dict[tuple[str, ...], int] = {}
    columns = zip(*{state for _, state in shown}, strict=False)
    lamps = _shared_lamps(tuple(first_alike.setdefault(letters, link) for link, letters in enumerate(columns)), checks)
    start, state = shown[0]
    yield start, [(check, 0) for check in lamps.change("r" * len(state), state).checks if check.since is None]
    # When each event last happened. A check that waits for no event always fails.
    happened: dict[int, float] = defaultdict(lambda: -math.inf, {lamps.number(None): math.inf})
    for (_, before), (time, after) in itertools.pairwise(shown):
        events, due, longest = lamps.change(before, after)
        for event in events:
            happened[event] = time
        for event, seconds in longest:
            if time - happened[event] + _TOLERANCE < seconds:
                passed = ((check, time - happened[lamps.number(check.since)]) for check in due)
                yield time, [(check, max(gap, 0)) for check, gap in passed if gap + _TOLERANCE < check.seconds]
                break


def _steps_back(
    shown: Sequence[tuple[float, str]], places: Mapping[str, list[RingPlace]]
) -> Iterator[tuple[float, _Failures]]:
    """Yield the time of each change of green in which a NEMA ring goes back, with a failed check that says so."""
    for (_, before), (time, after) in itertools.pairwise(moment for moment in shown if moment[1] in places):
        if not any(goes_forward(start, target) for start in places[before] for target in places[after]):
            yield time, [(Check(ORDER, f"a ring went back from {before} to {after} within one barrier"), 0)]


class _Change(NamedTuple):
    """What happens in one change of state. Events are given by their numbers, which are quicker to look up."""

    events: list[int]
    checks: list[Check]
    longest: list[tuple[int, float]]  # the most seconds that a check demands after each earlier event


class _Lamps:
    """A signal's checks, by lamp. Links that look alike in all states are one lamp, known by its first link."""

    def __init__(self, lamp_of: tuple[int, ...], checks: Checks) -> None:
        self._lamp_of, self._checks = lamp_of, checks
        self._links: dict[int, list[int]] = defaultdict(list)
        for link, lamp in enumerate(self._lamp_of):
            self._links[lamp].append(link)
        self._at_event: dict[Event, list[Check]] = {}
        self._at_change: dict[tuple[str, str], _Change] = {}
        self._numbers: dict[Event | None, int] = {}

    def number(self, event: Event | None) -> int:
        """Give an event a number that stays the same."""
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
        """Yield each start and end of a green, a protected green, or a green with its yellow."""
        for lamp in self._links:
            if before[lamp] == after[lamp]:
                continue
            for letters in (GREEN, PROTECTED, GREEN + "yY"):
                if (before[lamp] in letters) != (after[lamp] in letters):
                    yield Event(after[lamp] in letters, lamp, letters)

    def _checks_at(self, event: Event) -> list[Check]:
        """List the checks of all links of a lamp at an event, less those that must come out like another."""
        if event not in self._at_event:
            distinct: dict[tuple[object, ...], Check] = {}
            for link in self._links[event.link]:
                for check in self._checks.at(event._replace(link=link)):
                    since = check.since._replace(link=self._lamp_of[check.since.link]) if check.since else None
                    only = tuple((self._lamp_of[foe], *shows) for foe, *shows in check.only_if)
                    key = (check.kind, since, check.seconds, check.allowed, only)
                    if key not in distinct:
                        distinct[key] = check._replace(since=since)
            self._at_event[event] = list(distinct.values())
        return self._at_event[event]


_shared_lamps = lru_cache(64)(_Lamps)  # a grid's signals are mostly alike
