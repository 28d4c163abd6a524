"""Find a program's stages: the greens that a controller may choose among."""

from collections.abc import Collection
from dataclasses import replace

from tsc.scenario.signals.programs import (
    LONGEST_ALL_RED,
    LONGEST_WALK,
    PROTECTED,
    RED_YELLOW,
    SHORTEST_GREEN,
    STOP_FIRST,
    YELLOW,
    YIELDING,
    Phase,
    Spell,
    gains,
    going,
    rank,
    rights,
    shortest_runs,
    spells,
    steps,
)


def align_staggered(phases: list[Phase], crossings: Collection[int]) -> list[Phase]:
    """Give each staggered stage one state, from its first link's start to its last link's end.

    A stage is staggered if its links share so little of their greens that none of its states is a green by itself.
    Elsewhere a late start is kept, since it may be a clearance. So is any start or end of a crossing.
    """
    brief = {at for spell in spells(phases) if spell.longest < SHORTEST_GREEN for at in spell.phases}
    result = list(phases)
    for before, first in steps(phases):
        members = _stage_from(phases, before, first)
        if not members or not brief.issuperset(members):
            continue
        states = [phases[at].state for at in members]
        fullest = max(states, key=lambda state: len(going(state, YIELDING)))
        whole = all(state[at] == fullest[at] for state in states for at in (*going(state, YIELDING), *crossings))
        if whole and sum(phases[at].longest for at in members) >= SHORTEST_GREEN:
            for at in members:
                result[at] = replace(phases[at], state=fullest)
    return result


def _stage_from(phases: list[Phase], before: int, first: int) -> list[int]:
    """List the phases from `first` until all links that start have ended. Empty if another link ends meanwhile."""
    throughout = going(phases[before].state, YIELDING) & going(phases[first].state, YIELDING)
    members: list[int] = []
    at = first
    while (now := going(phases[at].state, YIELDING)) - throughout:
        if at in members or len(phases[at].onward) > 1 or not now >= throughout:
            return []
        members.append(at)
        at = phases[at].onward[0]
    return members


def find_greens(phases: list[Phase], used: Collection[int], crossings: Collection[int]) -> dict[Spell, str]:
    """Find the spells that a controller may choose, each with the state to show for it.

    `used` are the positions that control a link, and `crossings` those of them that control only walkers.
    """
    found = spells(phases)
    # A turn on red is no reason for a green, unless its link has nothing better.
    better = set().union(*(going(spell.state, YIELDING) for spell in found))

    def relevant_lamps(state: str) -> str:
        """Turn unused positions red, and turns on red whose links also get a green."""
        unused = (at not in used or (letter == "s" and at in better) for at, letter in enumerate(state))
        return "".join("r" if hidden else letter for letter, hidden in zip(state, unused, strict=True))

    # A slip lane may always have its green.
    always = "".join(
        min(letters, key=rank) for letters in zip(*(relevant_lamps(spell.state) for spell in found), strict=True)
    )

    def is_green(spell: Spell) -> bool:
        state = relevant_lamps(spell.state)
        if _is_changing(state) or not gains(always, state) or spell.longest < SHORTEST_GREEN:
            return False
        return not any(is_clearance(relevant_lamps(before), state, spell.longest) for before in spell.before)

    def is_clearance(before: str, state: str, time: float) -> bool:
        """Say whether a state of this length only lets those of the state `before` clear."""
        if any(letter in YELLOW for letter in before):
            return not gains(before, state) and time <= LONGEST_ALL_RED
        stops = gains(state, before)
        return bool(stops) and stops <= set(crossings) and going(state) <= going(before) and time <= LONGEST_WALK

    # Every link needs a green, and a protected one if the program gives it that for long enough to be a stage.
    protected_seconds = shortest_runs(phases, [phase.longest for phase in phases], rights([p.state for p in phases]))
    protected = {at for at in used if protected_seconds[2 * len(always) + at] >= SHORTEST_GREEN}

    def serves(spell: Spell) -> set[tuple[int, int]]:
        """Find the positions that a spell serves, each with the rank that counts for it."""
        state = relevant_lamps(spell.state)
        served = {(at, STOP_FIRST) for at in going(state)}
        if not _is_changing(spell.state):
            served |= {(at, PROTECTED) for at in going(state, PROTECTED) & protected}
        return served

    greens = [spell for spell in found if is_green(spell)]
    lacking = set().union(*map(serves, found)).difference(*map(serves, greens))
    while lacking:
        helpful = [spell for spell in found if serves(spell) & lacking]
        best = min(
            helpful,
            key=lambda candidate: (
                _is_changing(candidate.state),
                -len(serves(candidate) & lacking),
                -candidate.longest,
            ),
        )
        greens.append(best)
        lacking -= serves(best)
    return {spell: _at_rest(spell.state, used) for spell in found if spell in greens}


def _is_changing(state: str) -> bool:
    """Say whether a state has a yellow or a red-yellow."""
    return any(letter in YELLOW + RED_YELLOW for letter in state)


def _at_rest(state: str, used: Collection[int]) -> str:
    """Turn a state's yellows and red-yellows red if a used link has one, so that it can be held as a green."""
    if not _is_changing("".join(state[at] for at in used if at < len(state))):
        return state
    return "".join("r" if letter in YELLOW + RED_YELLOW else letter for letter in state)
