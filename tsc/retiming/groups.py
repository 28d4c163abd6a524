"""Which signals belong together, and so share a cycle."""

from collections import defaultdict

from tsc.retiming.flows import Flows
from tsc.retiming.signals import Schemes

_FARTHEST_METRES = 800.0  # further on, a platoon has spread out
_METRES_PER_VEHICLE = 2.0  # two signals may be this much further apart for each vehicle an hour between them


def partners(schemes: Schemes, flows: Flows) -> dict[str, set[str]]:
    """Find for each signal the neighbours with which it exchanges much traffic for their distance."""
    hourly: dict[frozenset[str], float] = defaultdict(float)  # in both directions
    metres: dict[frozenset[str], float] = {}
    for (first, second), platoon in flows.platoons.items():
        if first.signal != second.signal:
            pair = frozenset((first.signal, second.signal))
            hourly[pair] += platoon.flow * 3600
            metres[pair] = min(metres.get(pair, platoon.metres), platoon.metres)
    found: dict[str, set[str]] = {signal: set() for signal in schemes}
    for pair, vehicles in hourly.items():
        if metres[pair] <= min(vehicles * _METRES_PER_VEHICLE, _FARTHEST_METRES):
            for signal in pair:
                found[signal] |= pair - {signal}
    return found


def find_groups(schemes: Schemes, flows: Flows) -> list[list[str]]:
    """Join partners into groups. A signal that keeps no cycle is a group by itself."""
    linked = partners(schemes, flows)
    groups: list[list[str]] = []
    placed: set[str] = set()
    for first in schemes:
        if first in placed:
            continue
        group = [first]
        if schemes[first].is_coordinated:
            for signal in group:
                group += sorted(other for other in linked[signal] - set(group) if schemes[other].is_coordinated)
        groups.append(group)
        placed.update(group)
    return groups
