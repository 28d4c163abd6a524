"""The limits that the monitor holds a signal to. Times are in seconds."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

GREEN, PROTECTED = "GOgo", "GO"  # the letters that give each right of way

Right = tuple[int, str]  # a link's position in the state, with `GREEN` or `PROTECTED`


class RingPlace(NamedTuple):
    """Where a NEMA controller is in its cycle."""

    side: int  # of the barrier
    steps: tuple[int, ...]  # by each ring on this side


@dataclass
class Limits:
    """What one signal's program shows together, and the least times that it keeps."""

    together: set[tuple[Right, Right]] = field(default_factory=set)  # what the program can show at once
    yellow: dict[int, float] = field(default_factory=dict)
    min_green: dict[Right, float] = field(default_factory=dict)
    intergreen: dict[tuple[Right, Right], float] = field(default_factory=dict)  # from an end to a start
    walk: dict[tuple[Right, Right], float] = field(default_factory=dict)  # from a walk's start to another start
    goes_on: set[tuple[int, int]] = field(default_factory=set)  # the second stays green when the first's green ends
    places: dict[str, list[RingPlace]] = field(default_factory=dict)  # by state, for a NEMA program

    def allow_states(self, states: Iterable[str]) -> None:
        """Record that the rights of way in each of these states may be shown together."""
        for state in set(states):
            rights = rights_of(state)
            self.together.update(itertools.product(rights, rights))

    def needs_intergreen(self, old: Right, new: Right) -> bool:
        """Say whether one right must be over before the other. Links that may run together conflict if protected."""
        share_a_green = ((old[0], GREEN), (new[0], GREEN)) in self.together
        level = PROTECTED if share_a_green else GREEN
        return old[1] == new[1] == level and (old, new) not in self.together

    def allow_change(self, before: str, after: str) -> None:
        """Record which links stay green in this change while others end."""
        old, new = greens_of(before), greens_of(after)
        self.goes_on.update(itertools.product(old - new, old & new))


def greens_of(state: str) -> set[int]:
    """Find the links that are green in a state."""
    return {link for link, letter in enumerate(state) if letter in GREEN}


def rights_of(state: str) -> set[Right]:
    """Find the rights of way that a state gives. A protected link has both."""
    return {(link, level) for link, letter in enumerate(state) for level in (GREEN, PROTECTED) if letter in level}
