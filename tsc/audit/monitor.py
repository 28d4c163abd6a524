"""Check one signal's lamps against its limits."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tsc.audit.findings import Finding
from tsc.audit.limits import GREEN, Limits, greens_of, rights_of
from tsc.audit.ring_limits import goes_forward
from tsc.scenario.links import WALKING_SPEED, Links

CONFLICT, TRAP, ORDER = "conflicting greens", "yellow trap", "rings out of order"
YELLOW, INTERGREEN, MIN_GREEN, WALK, CROSSING = (
    "short yellow",
    "short intergreen",
    "short green",
    "short walk",
    "too little time to cross",
)
_TOLERANCE = 1e-4  # seconds

_Event = tuple[str, int, str]  # "start" or "end", a link, and the letters that it begins or ceases to show


class Flags(NamedTuple):
    """What the user has asked for in place of the program's times, which are None where it holds."""

    benchmark: str = ""  # as in --timing
    yellow: float | None = None
    all_red: float | None = None
    min_green: float | None = None
    cyclic: bool = False


class _Check(NamedTuple):
    """So long must have passed since an event. With no event, the change of lamps is itself the fault."""

    kind: str
    since: _Event | None
    seconds: float
    text: str  # with a place for the time that has passed
    flag: str = ""  # one that allows less,
    allowed: float = 0.0  # down to this


class Monitor:
    def __init__(self, signal: str, limits: Limits, links: Links, flags: Flags) -> None:
        self._signal, self._limits, self._links, self._flags = signal, limits, links, flags
        self._benchmark = f"--timing {flags.benchmark}" if flags.benchmark else ""
        # A network that does not say which paths cross leaves only the program to go by.
        self._foes: dict[int, set[int]] = {link: set() for link in links.used}
        for one, other in links.foes or itertools.permutations(links.used, 2):
            if one != other:
                self._foes[one].add(other)
                self._foes[other].add(one)

    def check(self, shown: Sequence[tuple[float, str]]) -> list[Finding]:
        """Find what is wrong with the states that were `shown`, each from its time on.

        Nothing is known of what came before the first, so its greens may end at any time.
        """
        if not shown:
            return []
        found: dict[tuple[str, str], Finding] = {}
        self._note(found, shown[0][0], ((check, 0) for check in self._conflicts("", shown[0][1])))
        groups = _alike({state for _, state in shown})
        changes: dict[tuple[str, str], tuple[list[_Event], list[_Check]]] = {}
        happened: dict[_Event | None, float] = {None: math.inf}
        for (_, before), (time, after) in itertools.pairwise(shown):
            if (before, after) not in changes:
                changes[before, after] = self._prepare(before, after, groups)
            events, checks = changes[before, after]
            for event in events:
                happened[event] = time
            limit = time + _TOLERANCE
            if failed := [check for check in checks if happened.get(check.since, -math.inf) + check.seconds > limit]:
                self._note(found, time, ((check, max(time - happened[check.since], 0)) for check in failed))
        if self._flags.cyclic:
            for time, check in self._backward_moves(shown):
                self._note(found, time, [(check, 0)])
        return list(found.values())

    def _note(self, found: dict[tuple[str, str], Finding], time: float, failed: Iterable[tuple[_Check, float]]) -> None:
        """Each kind counts once in a change of lamps, however many links it hits."""
        details: dict[tuple[str, str], str] = {}
        for check, passed in failed:
            flag = check.flag if passed + _TOLERANCE >= check.allowed else ""
            details.setdefault((check.kind, flag), check.text.format(f"{round(passed, 3):g} s"))
        for key, detail in details.items():
            first = found.get(key) or Finding(self._signal, *key, 0, time, detail)
            found[key] = first._replace(times=first.times + 1)

    def _prepare(self, before: str, after: str, groups: Sequence[int]) -> tuple[list[_Event], list[_Check]]:
        """List what happens in a change of lamps, and what to check. Links of one group share their events."""
        old, new = rights_of(before), rights_of(after)
        events = {("end", groups[link], level) for link, level in old - new}
        events |= {("start", groups[link], level) for link, level in new - old}
        checks: dict[tuple[object, ...], _Check] = {}
        for check in (*self._conflicts(before, after), *self._ends(before, after), *self._starts(before, after)):
            since = check.since and (check.since[0], groups[check.since[1]], check.since[2])
            checks.setdefault((check.kind, since, check.seconds, check.allowed), check._replace(since=since))
        return list(events), list(checks.values())

    def _conflicts(self, before: str, after: str) -> Iterator[_Check]:
        shown = rights_of(after)
        for right in sorted(shown - rights_of(before)):
            link, level = right
            for foe in sorted(self._foes.get(link, ())):
                if (foe, level) in shown and (right, (foe, level)) not in self._limits.together:
                    yield _Check(CONFLICT, None, 0, f"links {min(link, foe)} and {max(link, foe)} in {after}")

    def _ends(self, before: str, after: str) -> Iterator[_Check]:
        limits, links, flags = self._limits, self._links, self._flags
        for link, level in sorted(rights_of(before) - rights_of(after)):
            if link in self._foes and (least := limits.min_green.get((link, level), 0)):
                kind, text = WALK if link in links.crossings else MIN_GREEN, f"link {link} had {{}} of {least:g} s"
                yield _Check(kind, ("start", link, level), least, text, *self._cut("--min-green", flags.min_green))
        for link, (old, new) in enumerate(zip(before, after, strict=False)):
            # Some programs write red-yellow as y, which ends in a green.
            stops = old in GREEN + "yY" and new not in GREEN + "yY"
            if stops and link in self._foes and link not in links.crossings and (least := limits.yellow.get(link, 0)):
                text = f"link {link} had {{}} of {least:g} s"
                yield _Check(YELLOW, ("end", link, GREEN), least, text, *self._cut("--yellow", flags.yellow))
        going_on = greens_of(before) & greens_of(after)
        for turn, other in sorted(links.oncoming):
            trapped = before[turn] in "go" and after[turn] not in GREEN and other in going_on
            if trapped and (turn, other) not in limits.goes_on:
                text = f"the turn on link {turn} ended while the oncoming link {other} stayed green"
                yield _Check(TRAP, None, 0, text, self._benchmark)

    def _starts(self, before: str, after: str) -> Iterator[_Check]:
        limits, shown = self._limits, rights_of(after)
        for new in sorted(shown - rights_of(before)):
            for foe in sorted(self._foes.get(new[0], ())):
                old, walk = (foe, new[1]), (foe, GREEN)
                if old not in shown and (least := limits.intergreen.get((old, new), 0)):
                    text = f"link {new[0]} started {{}} after link {foe} ended, not {least:g} s"
                    yield _Check(INTERGREEN, ("end", *old), least, text, *self._intergreen_cut(foe, least))
                if (metres := self._links.crossing_metres.get(foe)) and (walk, new) not in limits.together:
                    least = min(metres / WALKING_SPEED, limits.walk.get((walk, new), 0))
                    text = f"link {new[0]} started {{}} after the walk on link {foe} began, not {least:.1f} s"
                    yield _Check(CROSSING, ("start", *walk), least, text, self._benchmark)

    def _cut(self, flag: str, seconds: float | None) -> tuple[str, float]:
        """Name the flag that replaces a time of the program, with the least time that it allows."""
        return ("", 0) if seconds is None else (self._benchmark or flag, seconds)

    def _intergreen_cut(self, link: int, least: float) -> tuple[str, float]:
        yellow, all_red, usual = self._flags.yellow, self._flags.all_red, self._limits.yellow.get(link, 0)
        if link in self._links.crossings:
            return "", 0
        if self._benchmark:
            return self._benchmark, 0
        if all_red is not None:
            return "--all-red", (usual if yellow is None else yellow) + all_red
        # A link that the program gives no yellow has one within its intergreen all the same.
        return self._cut("--yellow", yellow and (least - usual + yellow if usual else yellow))

    def _backward_moves(self, shown: Sequence[tuple[float, str]]) -> Iterator[tuple[float, _Check]]:
        places = self._limits.places
        for (_, before), (time, after) in itertools.pairwise(moment for moment in shown if moment[1] in places):
            if not any(goes_forward(start, target) for start in places[before] for target in places[after]):
                yield time, _Check(ORDER, None, 0, f"a ring went back from {before} to {after} within one barrier")


def _alike(states: set[str]) -> list[int]:
    """Give each link the first link that has the same letter in all `states`."""
    first: dict[tuple[str, ...], int] = {}
    return [first.setdefault(letters, link) for link, letters in enumerate(zip(*states, strict=False))]
