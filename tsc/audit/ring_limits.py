"""Read the limits of a NEMA program from its rings."""

import itertools
from collections.abc import Mapping, Sequence

from tsc.audit.limits import GREEN, PROTECTED, Limits, RingPlace, rights_of
from tsc.scenario.xmlfiles import seconds

_STRONGEST_FIRST = "GOgos"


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
        for other in everything:
            if (right, other) not in limits.together:
                limits.walk[right, other] = least + clearance
            if limits.needs_intergreen(right, other):
                limits.intergreen[right, other] = clearance
    return limits


def goes_forward(start: RingPlace, target: RingPlace) -> bool:
    """Tell whether the rings cross a barrier, or neither goes back."""
    return start.side != target.side or all(a <= b for a, b in zip(start.steps, target.steps, strict=True))


def _places(rings: list[list[str]], states: Mapping[str, str]) -> dict[str, list[RingPlace]]:
    """List the states that the rings can show. Two phases of one ring never run together."""
    listed = [[(at, name) for at, name in enumerate(ring) if name in states] for ring in rings]
    choices = [
        (one, other)
        for one, other in itertools.product(*listed)
        if one[0] // 2 == other[0] // 2
        and (one[1] == other[1] or not any(one[1] in ring and other[1] in ring for ring in rings))
    ]
    paired = {name for choice in choices for _, name in choice}
    choices += [(phase, phase) for ring in listed for phase in ring if phase[1] not in paired]
    lockstep = {one[0] // 2 for one, other in choices if one[1] == other[1]}  # the sides with a phase that runs alone
    places: dict[str, list[RingPlace]] = {}
    for (first, one), (second, other) in choices:
        both = zip(states[one], states[other], strict=True)
        state = "".join(next((letter for letter in _STRONGEST_FIRST if letter in pair), pair[0]) for pair in both)
        side = first // 2
        if side in lockstep:  # the ring with more phases there sets the order
            counts = [sum(at // 2 == side for at, _ in ring) for ring in listed]
            first = second = first if counts[0] >= counts[1] else second
        places.setdefault(state, []).append(RingPlace(side, (first, second)))
    return places
