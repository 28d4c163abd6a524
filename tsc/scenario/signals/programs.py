"""A signal's program: its phases, and the order that they can run in."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from tsc.arrays import Array
from tsc.scenario.xmlfiles import Element, seconds

STOP_FIRST, YIELDING, PROTECTED = 1, 2, 3
RIGHT_OF_WAY = {"s": STOP_FIRST, "g": YIELDING, "o": YIELDING, "G": PROTECTED, "O": PROTECTED}  # others have none
YELLOW, RED_YELLOW = "yY", "u"
SHORTEST_GREEN = 5.0  # seconds; a shorter phase is part of a change
LONGEST_ALL_RED = 6.0  # a phase that starts nothing new and lasts longer is a green
LONGEST_WALK = 30.0  # a longer time without a new green is not for the walkers


@dataclass
class Program:
    """A <tlLogic> as it is written, with the attributes of each of its phases."""

    kind: str  # SUMO's type, such as static, actuated or NEMA
    phases: list[dict[str, str]] = field(default_factory=list)
    parameters: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Phase:
    """One phase of a running program. Times are in seconds."""

    state: str
    duration: float
    shortest: float
    longest: float
    minimum: float  # the seconds of it that are a minimum green, and not a split that a controller may change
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
        """Find the positions that it can take from red."""
        return {at for state in self.before for at in going(self.state) - going(state)}


def read_programs(logic: Iterable[Element]) -> dict[tuple[str, str], Program]:
    """Collect programs by their signal and program id. A repeated one without phases only adjusts the first."""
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
    """Give a lamp's right of way: 0 for none, or `STOP_FIRST`, `YIELDING` or `PROTECTED`."""
    return RIGHT_OF_WAY.get(letter, 0)


def ranks(state: str) -> Array:
    """Give the `rank` of each lamp in a state."""
    return np.array([rank(letter) for letter in state])


def rights(states: Sequence[str]) -> Array:
    """Mark in [states, 3N] the steps of right of way that each state gives, at step * N + position."""
    table = np.array([ranks(state) for state in states])
    return np.concatenate([table > step for step in range(PROTECTED)], 1)


def going(state: str, least: int = STOP_FIRST) -> set[int]:
    """Find the positions that have at least this right of way."""
    return {at for at, letter in enumerate(state) if rank(letter) >= least}


def gains(before: str, after: str) -> set[int]:
    """Find the positions at which `after` gives more right of way than `before`."""
    return {at for at, (old, new) in enumerate(zip(before, after, strict=True)) if rank(new) > rank(old)}


def running_phases(program: Program) -> list[Phase]:
    """List the phases that keep coming, without those of a start-up, numbered in the order that they are met."""
    count = len(program.phases)
    # Only SUMO's actuated logic chooses among several `next`; the others take the first.
    choices = None if program.kind == "actuated" else 1
    onward = [
        [int(n) % count for n in phase.get("next", "").split() if int(n) >= 0][:choices] or [(at + 1) % count]
        for at, phase in enumerate(program.phases)
    ]

    def reached(ahead: list[int]) -> dict[int, int]:
        """Number the phases that can be reached from those `ahead`, which are used up."""
        found: dict[int, int] = {}
        while ahead:
            if (at := ahead.pop()) not in found:
                found[at] = len(found)
                ahead += reversed(onward[at])
        return found

    first_recurring = next(at for at in reached([0]) if at in reached(list(onward[at])))
    numbers = reached([first_recurring])

    def limit(phase: dict[str, str], name: str) -> float:
        time = seconds(phase.get(name, "-1"))
        return seconds(phase["duration"]) if time < 0 or program.kind == "static" else time

    adapts = program.kind != "static" and any("minDur" in phase or "maxDur" in phase for phase in program.phases)

    def minimum(phase: dict[str, str]) -> float:
        if adapts:  # as in SUMO, a phase without a minDur has its duration as one
            return max(seconds(phase.get("minDur", phase["duration"])), 0)
        return max(min(seconds(phase.get("minDur", "0")), seconds(phase["duration"])), 0)

    running = []
    for at in numbers:
        phase = program.phases[at]
        duration = seconds(phase["duration"])
        running.append(
            Phase(
                state=phase["state"],
                duration=duration,
                shortest=limit(phase, "minDur"),
                longest=max(limit(phase, "maxDur"), duration),
                minimum=minimum(phase),
                onward=tuple(numbers[following] for following in onward[at]),
            )
        )
    return running


def spells(phases: list[Phase]) -> list[Spell]:
    """Join phases that follow each other with the same state into spells."""
    pairs = steps(phases)
    joined = {at: frozenset([at]) for at in range(len(phases))}
    for at, following in pairs:
        if phases[at].state == phases[following].state:
            both = joined[at] | joined[following]
            joined |= dict.fromkeys(both, both)
    return [
        Spell(
            phases[min(members)].state,
            members,
            sum(phases[at].duration for at in members),
            sum(phases[at].longest for at in members),
            frozenset(phases[at].state for at, following in pairs if following in members and at not in members),
        )
        for members in dict.fromkeys(joined.values())
    ]


def steps(phases: Sequence[Phase]) -> list[tuple[int, int]]:
    """List the pairs of a phase and one that can follow it."""
    return [(at, following) for at, phase in enumerate(phases) for following in phase.onward]


def shortest_runs(phases: Sequence[Phase], times: Sequence[float], shows: Array, after: Array | bool = True) -> Array:
    """Find the least unbroken time for which the program shows each column of `shows` [phases, columns].

    Each phase lasts its entry of `times`. Only runs that follow a phase with `after` count. A column that has no such
    run, or never ends, gets infinity.
    """
    left = np.where(shows, np.inf, 0)  # from each phase's start
    for _ in phases:
        before = left.copy()
        for at, phase in reversed(list(enumerate(phases))):
            left[at] = np.where(shows[at], times[at] + left[list(phase.onward)].min(0), 0)
        if np.array_equal(before, left):
            break
    before = ~shows & after
    return np.asarray(np.min([np.where(before[at] & shows[to], left[to], np.inf) for at, to in steps(phases)], 0))
