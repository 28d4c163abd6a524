"""What must hold when a link starts or ends, and which flags allow less."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from tsc.audit.limits import GREEN, PROTECTED, Limits
from tsc.scenario.signals.links import WALKING_SPEED, Links

CONFLICT = "conflicting greens"
YELLOW = "short yellow"
INTERGREEN = "short intergreen"
MIN_GREEN = "short green"
WALK = "short walk"
CROSSING = "too little time to cross"
TRAP = "yellow trap"
ORDER = "rings out of order"

_ANY, _STOPPED = "GOgosruyY", "sruyY"


class Flags(NamedTuple):
    """What the user has asked for in place of the program's times. Each time is None where the program's holds."""

    benchmark: str = ""  # as in --timing
    yellow: float | None = None
    all_red: float | None = None
    min_green: float | None = None
    cyclic: bool = False


class Event(NamedTuple):
    """The moment at which a link begins, or ceases, to show one of some letters."""

    starts: bool
    link: int
    letters: str


class Check(NamedTuple):
    """A demand that so many `seconds` have passed `since` an event. Without one, the change is itself the fault."""

    kind: str
    text: str  # with a place for the time that has passed
    since: Event | None = None
    seconds: float = 0.0
    flag: str = ""  # the flag that allows a shorter time, if any
    allowed: float = 0.0  # the least seconds that this flag allows
    only_if: tuple[tuple[int, str, str], ...] = ()  # links, each with the letters that it shows before and after

    def applies(self, before: str, after: str) -> bool:
        """Say whether this check concerns a change between these two states."""
        return all(before[link] in old and after[link] in new for link, old, new in self.only_if)


class Checks:
    """All the checks of one signal, made from its limits as events call for them."""

    def __init__(self, limits: Limits, links: Links, flags: Flags) -> None:
        self.limits, self.flags, self._links = limits, flags, links
        self._benchmark = f"--timing {flags.benchmark}" if flags.benchmark else ""
        # A network that does not say which paths cross leaves only the program to go by.
        self._foes: dict[int, set[int]] = {link: set() for link in links.used}
        for link, foe in links.foes or itertools.permutations(links.used, 2):
            if link != foe:
                self._foes[link].add(foe)
                self._foes[foe].add(link)
        self._known: dict[Event, list[Check]] = {}

    def at(self, event: Event) -> list[Check]:
        """List the checks that an event calls for."""
        if event not in self._known:
            make = self._start_checks if event.starts else self._end_checks
            self._known[event] = list(make(event.link, event.letters)) if event.link in self._foes else []
        return self._known[event]

    def _start_checks(self, link: int, level: str) -> Iterator[Check]:
        """Yield the checks for a link that gains a right of way: conflicts, intergreens and time to cross."""
        if level not in (GREEN, PROTECTED):
            return
        limits = self.limits
        new = (link, level)
        for foe in sorted(self._foes[link]):
            old, walk = (foe, level), (foe, GREEN)
            if (old, new) not in limits.together:
                right = "a protected green" if level == PROTECTED else "green"
                text = f"links {min(link, foe)} and {max(link, foe)} had {right} at once"
                yield Check(CONFLICT, text, only_if=((foe, _ANY, level),))
            if least := limits.intergreen.get((old, new)):
                text = f"link {link} started {{}} after link {foe} ended, not {least:g} s"
                ended = ((foe, _ANY, _STOPPED + "go" if level == PROTECTED else _STOPPED),)
                yield Check(INTERGREEN, text, Event(False, *old), least, *self._intergreen_cut(foe, least), ended)
            if (metres := self._links.crossing_metres.get(foe)) and (walk, new) not in limits.together:
                least = min(metres / WALKING_SPEED, limits.walk.get((walk, new), 0))
                text = f"link {link} started {{}} after the walk on link {foe} began, not {least:.1f} s"
                yield Check(CROSSING, text, Event(True, *walk), least, self._benchmark)

    def _end_checks(self, link: int, letters: str) -> Iterator[Check]:
        """Yield the checks for a link that ceases to show the `letters`: minimum green, yellow and yellow trap."""
        limits, links, flags = self.limits, self._links, self.flags
        if least := limits.min_green.get((link, letters)):
            kind = WALK if link in links.crossings else MIN_GREEN
            text = f"link {link} had {{}} of {least:g} s"
            yield Check(kind, text, Event(True, link, letters), least, *self._cut("--min-green", flags.min_green))
        if "y" in letters and link not in links.crossings and (least := limits.yellow.get(link)):
            text = f"link {link} had {{}} of {least:g} s"
            yield Check(YELLOW, text, Event(False, link, GREEN), least, *self._cut("--yellow", flags.yellow))
        if letters != GREEN:
            return
        for foe in sorted(self._foes[link]):
            if (link, foe) in links.oncoming and (link, foe) not in limits.goes_on:
                text = f"the turn on link {link} ended while the oncoming link {foe} stayed green"
                yield Check(TRAP, text, flag=self._benchmark, only_if=((link, "go", _ANY), (foe, GREEN, GREEN)))

    def _cut(self, flag: str, seconds: float | None) -> tuple[str, float]:
        """Name the flag that replaces a time of the program, with the least time that it allows."""
        return ("", 0) if seconds is None else (self._benchmark or flag, seconds)

    def _intergreen_cut(self, link: int, least: float) -> tuple[str, float]:
        """Name the flag that shortens an intergreen of `least` seconds after a link, with the time that it allows."""
        yellow, all_red = self.flags.yellow, self.flags.all_red
        usual = self.limits.yellow.get(link, 0)
        if link in self._links.crossings:
            return "", 0
        if self._benchmark:
            return self._benchmark, 0
        if all_red is not None:
            return "--all-red", (usual if yellow is None else yellow) + all_red
        if yellow and usual:
            return self._cut("--yellow", least - usual + yellow)
        # A link that the program gives no yellow has one within its intergreen all the same.
        return self._cut("--yellow", yellow)
