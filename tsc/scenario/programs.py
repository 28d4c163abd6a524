"""A signal's own program: its phases, the order that they can run in, and which of them are greens."""

import itertools
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from tsc.scenario.xmlfiles import Element, seconds

STOP_FIRST, YIELDING, PROTECTED = 1, 2, 3
RIGHT_OF_WAY = {"s": STOP_FIRST, "g": YIELDING, "o": YIELDING, "G": PROTECTED, "O": PROTECTED}  # others have none
YELLOW, RED_YELLOW = "yY", "u"
SHORTEST_GREEN = 5.0  # seconds; a shorter phase is part of a change
LONGEST_ALL_RED = 6.0  # a phase that starts nothing new and lasts longer is a green
LONGEST_WALK = 30.0  # a longer time without a new green is not for the walkers


@dataclass
class Program:
    kind: str
    phases: list[dict[str, str]] = field(default_factory=list)
    parameters: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Phase:
    state: str
    duration: float
    shortest: float
    longest: float
    onward: tuple[int, ...]  # the phases that can follow


@dataclass(frozen=True)
class Spell:
    """One unbroken showing of a state, however many phases it is cut into."""

    state: str
    phases: frozenset[int]
    duration: float
    longest: float
    before: frozenset[str]  # the states that can precede it

    def starts(self) -> set[int]:
        """The positions that it can take from red."""
        return {at for state in self.before for at in going(self.state) - going(state)}


def read_programs(logic: Iterable[Element]) -> dict[tuple[str, str], Program]:
    """Programs by signal and program id. A repeated one without phases only adjusts the first."""
    programs: dict[tuple[str, str], Program] = {}
    current = Program("")
    for tag, values, _, _ in logic:
        if tag == "tlLogic":
            key = (values.get("id", ""), values.get("programID", "<unknown>"))
            current = programs.setdefault(key, Program(values.get("type", "static")))
        elif tag == "phase":
            current.phases.append(values)
        elif tag == "param":
            current.parameters[values.get("key", "")] = values.get("value", "")
    return programs


def rank(letter: str) -> int:
    return RIGHT_OF_WAY.get(letter, 0)


def going(state: str, least: int = STOP_FIRST) -> set[int]:
    """The positions that have at least this right of way."""
    return {at for at, letter in enumerate(state) if rank(letter) >= least}


def gains(before: str, after: str) -> set[int]:
    """The positions at which `after` gives more right of way than `before`."""
    return {at for at, (old, new) in enumerate(zip(before, after, strict=True)) if rank(new) > rank(old)}


def running_phases(program: Program) -> list[Phase]:
    """Those that keep coming, which start-up phases do not. They are numbered in the order that they are met."""
    count = len(program.phases)
    # Only SUMO's actuated logic chooses among several `next`; the others take the first.
    choices = None if program.kind == "actuated" else 1
    onward = [
        [int(n) % count for n in phase.get("next", "").split() if int(n) >= 0][:choices] or [(at + 1) % count]
        for at, phase in enumerate(program.phases)
    ]

    def reached(ahead: list[int]) -> dict[int, int]:
        found: dict[int, int] = {}
        while ahead:
            if (at := ahead.pop()) not in found:
                found[at] = len(found)
                ahead += reversed(onward[at])
        return found

    numbers = reached([next(at for at in reached([0]) if at in reached(list(onward[at])))])

    def limit(phase: dict[str, str], name: str) -> float:
        time = seconds(phase.get(name, "-1"))
        return seconds(phase["duration"]) if time < 0 or program.kind == "static" else time

    return [
        Phase(
            (phase := program.phases[at])["state"],
            seconds(phase["duration"]),
            limit(phase, "minDur"),
            max(limit(phase, "maxDur"), seconds(phase["duration"])),
            tuple(numbers[following] for following in onward[at]),
        )
        for at in numbers
    ]


def spells(phases: list[Phase]) -> list[Spell]:
    steps = [(at, following) for at, phase in enumerate(phases) for following in phase.onward]
    joined = {at: frozenset([at]) for at in range(len(phases))}
    for at, following in steps:
        if phases[at].state == phases[following].state:
            both = joined[at] | joined[following]
            joined |= dict.fromkeys(both, both)
    return [
        Spell(
            phases[min(members)].state,
            members,
            sum(phases[at].duration for at in members),
            sum(phases[at].longest for at in members),
            frozenset(phases[at].state for at, following in steps if following in members and at not in members),
        )
        for members in dict.fromkeys(joined.values())
    ]


def find_greens(found: list[Spell], used: Collection[int], crossings: Collection[int]) -> dict[Spell, str]:
    """The spells that a controller may choose, each with the state to show for it.

    `used` are the positions that control a link, and `crossings` those of them that control only walkers.
    """
    # A turn on red is no reason for a green, unless its link has nothing better.
    better = set().union(*(going(spell.state, YIELDING) for spell in found))

    def plain(state: str) -> str:
        unused = (at not in used or (letter == "s" and at in better) for at, letter in enumerate(state))
        return "".join("r" if hidden else letter for letter, hidden in zip(state, unused, strict=True))

    # A slip lane may always have its green.
    always = "".join(min(letters, key=rank) for letters in zip(*(plain(spell.state) for spell in found), strict=True))

    def is_green(spell: Spell) -> bool:
        state = plain(spell.state)
        if _shows(state, YELLOW + RED_YELLOW) or not gains(always, state) or spell.longest < SHORTEST_GREEN:
            return False
        return not any(clears(plain(before), state, spell.longest) for before in spell.before)

    def clears(before: str, state: str, time: float) -> bool:
        if _shows(before, YELLOW):
            return not gains(before, state) and time <= LONGEST_ALL_RED
        stops = gains(state, before)
        return bool(stops) and stops <= set(crossings) and going(state) <= going(before) and time <= LONGEST_WALK

    greens = {spell: spell.state for spell in found if is_green(spell)}
    for spell in sorted(found, key=lambda spell: (_shows(spell.state, YELLOW + RED_YELLOW), -spell.longest)):
        if going(plain(spell.state)).difference(*(going(plain(green)) for green in greens.values())):  # they'd starve
            greens[spell] = "".join("r" if letter in YELLOW + RED_YELLOW else letter for letter in spell.state)
    return {spell: greens[spell] for spell in found if spell in greens}


def _shows(state: str, letters: str) -> bool:
    return any(letter in letters for letter in state)


def dual_ring_greens(program: Program) -> dict[str, float]:
    """With their seconds. A NEMA program shows one phase of each ring, both from the same side of the barrier."""
    phases = {phase.get("name", ""): phase for phase in program.phases}

    def names(key: str) -> list[str]:
        return [name.strip() for name in program.parameters.get(key, "").split(",")]

    barriers = names("barrierPhases") + names("barrier2Phases") + names("coordinatePhases")

    def sides(ring: list[str]) -> list[list[str]]:
        groups: list[list[str]] = [[], []]
        side = 0
        for name in ring:
            if name in phases:
                groups[side].append(name)
            if name in barriers:
                side = 1 - side
        return groups

    greens: dict[str, float] = {}
    for first, second in zip(sides(names("ring1")), sides(names("ring2")), strict=True):
        for pair in itertools.product(first or second[:1], second or first[:1]):
            letters = zip(*(phases[name]["state"] for name in pair), strict=True)
            state = "".join(max(both, key=rank) for both in letters)
            greens[state] = min(seconds(phases[name].get("maxDur", phases[name]["duration"])) for name in pair)
    return greens
