"""Make a signal's program from an intersection's light phases."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tsc.importers.cityflow.roadnet import Intersection, Phase
from tsc.scenario.signals.programs import gains, rank

# The papers' FixedTime. It is set to 15 s, but looks at the clock only at decisions, 10 and 25 s into a green.
GREEN, FIRST_GREEN = 25.0, 15.0
YELLOW, ALL_RED = 3.0, 2.0
PHASES = 4

Yields = Mapping[int, frozenset[int]]  # for each lane link of an intersection, those that it gives way to


class Program(NamedTuple):
    """A fixed-time program for SUMO."""

    steps: list[tuple[str, float]]  # states with their seconds
    offset: float = 0.0


def greens(intersection: Intersection) -> dict[int, Phase]:
    """Find the phases that serve traffic, by their numbers in the file. Repeats and change intervals are none."""
    every = [phase.road_links for phase in intersection.phases]
    found: dict[frozenset[int], int] = {}
    for number, phase in enumerate(intersection.phases):
        adds_nothing = all(phase.road_links <= links for links in every)
        clears = phase.seconds <= YELLOW + ALL_RED and any(phase.road_links < links for links in every)
        if not (adds_nothing or clears):
            found.setdefault(phase.road_links, number)
    return {number: intersection.phases[number] for number in found.values()}


def papers_greens(intersection: Intersection) -> dict[int, Phase]:
    """Choose the first four greens, as the papers do, and any later one without which a link would never go."""
    chosen: dict[int, Phase] = {}
    for number, phase in greens(intersection).items():
        if len(chosen) < PHASES or phase.road_links.difference(*(other.road_links for other in chosen.values())):
            chosen[number] = phase
    return chosen


def never_green(intersection: Intersection) -> set[int]:
    """Find the numbers of the road links that no phase lets go, at an intersection that has phases."""
    named = [phase.road_links for phase in intersection.phases]
    return {link.road_link for link in intersection.links}.difference(*named) if named else set()


def has_signal(intersection: Intersection) -> bool:
    """Say whether the lights of an intersection ever hold a vehicle up."""
    return bool(greens(intersection) or never_green(intersection))


def _states(intersection: Intersection, phases: Sequence[Phase], yields: Yields) -> list[str]:
    """Spell each phase as a SUMO state. A link that always goes keeps one letter, so it never gets a yellow."""
    columns = []
    going = [{at for at, link in enumerate(intersection.links) if link.road_link in p.road_links} for p in phases]
    for at in range(len(intersection.links)):
        letters = ["r" if at not in green else "g" if yields[at] & green else "G" for green in going]
        if "r" not in letters:
            letters = [min(letters, key=rank)] * len(letters)
        columns.append(letters)
    return ["".join(letters) for letters in zip(*columns, strict=True)]


def _change_state(old: str, new: str, letter: str) -> str:
    """Spell the state between two others: `letter` for each link that loses right of way, else as in `old`."""
    return "".join(letter if rank(after) < rank(before) else before for before, after in zip(old, new, strict=True))


def papers_program(intersection: Intersection, yields: Yields) -> Program:
    """Make the papers' FixedTime: each of their greens in turn, with a yellow and an all-red after it."""
    states = _states(intersection, [*papers_greens(intersection).values()] or intersection.phases[:1], yields)
    steps = []
    for old, new in zip(states, [*states[1:], states[0]], strict=True):
        steps += [(old, GREEN), (_change_state(old, new, "y"), YELLOW), (_change_state(old, new, "r"), ALL_RED)]
    return Program(steps, FIRST_GREEN - GREEN)


def file_program(intersection: Intersection, yields: Yields) -> Program:
    """Make a program of all the file's phases and times.

    CityFlow has no yellow. Here it takes the start of the next phase, so greens end on time and the cycle holds.
    """
    phases = [phase for phase in intersection.phases if phase.seconds] or intersection.phases[:1]
    states, steps = _states(intersection, phases, yields), []
    for phase, old, new in zip(phases, [states[-1], *states[:-1]], states, strict=True):
        ending = _change_state(old, new, "y")
        seconds = phase.seconds or GREEN
        yellow = 0.0
        if ending != old:
            yellow = min(YELLOW, seconds / 2 if gains(old, new) else seconds)
        steps += [(ending, yellow), (new, seconds - yellow)]
    return Program([(state, seconds) for state, seconds in steps if seconds])
