"""Read the limits of a NEMA program from its rings."""

import itertools
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tsc.audit.limits import GREEN, PROTECTED, Limits, RingPlace, rights_of
from tsc.scenario.xmlfiles import seconds

_STRONGEST_FIRST = "GOgos"


class _Slot(NamedTuple):
    """A phase in a ring's list."""

    step: int
    name: str

    @property
    def side(self) -> int:
        """Its side of the barriers, which stand after every second step."""
        return self.step // 2


def ring_limits(phases: Sequence[Mapping[str, str]], parameters: Mapping[str, str]) -> Limits:
    """Derive the limits that SUMO's dual-ring controller keeps."""
    rings = [[digit for digit in parameters.get(key, "") if digit.isdigit()] for key in ("ring1", "ring2")]
    named: dict[str, Mapping[str, str]] = {}
    for phase in phases:
        name = "".join(itertools.takewhile(str.isdigit, phase.get("name", "").strip())).lstrip("0")
        if any(name in ring for ring in rings):
            named.setdefault(name, phase)

    limits = Limits(places=_places(rings, {name: phase["state"] for name, phase in named.items()}))
    limits.allow_states(limits.places)
    for (before, starts), (after, targets) in itertools.permutations(limits.places.items(), 2):
        if any(goes_forward(start, target) for start in starts for target in targets):
            limits.allow_change(before, after)

    everything = set().union(*map(rights_of, limits.places))
    for right in everything:
        serving = [phase for phase in named.values() if right in rights_of(phase["state"])]
        least = min(seconds(phase.get("minDur", phase["duration"])) for phase in serving)
        # The yellow after a protected turn eats into the yielding green that follows it.
        if right[1] == PROTECTED or (right[0], PROTECTED) not in everything:
            limits.min_green[right] = least
        yellows, reds = ([seconds(phase.get(key, "0")) for phase in serving] for key in ("yellow", "red"))
        clearance = min(map(sum, zip(yellows, reds, strict=True)))
        if right[1] == GREEN:
            limits.yellow[right[0]] = min(yellows)
        for later in everything:
            if (right, later) not in limits.together:
                limits.walk[right, later] = least + clearance
            if limits.needs_intergreen(right, later):
                limits.intergreen[right, later] = clearance
    return limits


def goes_forward(start: RingPlace, target: RingPlace) -> bool:
    """Say whether the rings cross a barrier, or neither goes back."""
    return start.side != target.side or all(a <= b for a, b in zip(start.steps, target.steps, strict=True))


def _places(rings: list[list[str]], states: Mapping[str, str]) -> dict[str, list[RingPlace]]:
    """Find the states that the rings can show, each with its places. Two phases of one ring never run together."""
    listed = [[_Slot(at, name) for at, name in enumerate(ring) if name in states] for ring in rings]

    def run_together(first: _Slot, second: _Slot) -> bool:
        in_one_ring = any(first.name in ring and second.name in ring for ring in rings)
        return first.side == second.side and (first.name == second.name or not in_one_ring)

    choices = [pair for pair in itertools.product(*listed) if run_together(*pair)]
    paired = {slot.name for choice in choices for slot in choice}
    choices += [(slot, slot) for ring in listed for slot in ring if slot.name not in paired]
    lockstep = {first.side for first, second in choices if first.name == second.name}  # where a phase runs alone
    places: dict[str, list[RingPlace]] = {}
    for first, second in choices:
        both = zip(states[first.name], states[second.name], strict=True)
        state = "".join(next((letter for letter in _STRONGEST_FIRST if letter in pair), pair[0]) for pair in both)
        steps = (first.step, second.step)
        if first.side in lockstep:  # the ring with more phases there sets the order
            counts = [sum(slot.side == first.side for slot in ring) for ring in listed]
            leader = first if counts[0] >= counts[1] else second
            steps = (leader.step, leader.step)
        places.setdefault(state, []).append(RingPlace(first.side, steps))
    return places
