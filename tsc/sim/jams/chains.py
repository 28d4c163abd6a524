"""Follow who waits for whom, to the head of each jam."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from tsc.sim.jams.waits import QUEUED, Wait
from tsc.sim.measures.scoring import GRIDLOCK_SECONDS

LONG_SECONDS = 0.8 * GRIDLOCK_SECONDS  # one who has stood for less does not explain why another is in gridlock
_RING_SECONDS = 60.0  # that all of a ring must have stood, since a younger one may yet come apart


class Root(NamedTuple):
    """The end of a chain of waits."""

    head: str  # the traveller at that end or, in a ring, the first of a queue who has stood longest
    seconds: float  # for which it has held its queue
    ring: tuple[str, ...] = ()  # all who are in the ring, from its head on


def find_roots(seconds: Mapping[str, float], wait_of: Callable[[str], Wait]) -> dict[Root, list[str]]:
    """Group those who stand by the root of their chain. A chain in which nobody has stood long has none.

    The root is a ring, or else the head of the last queue in the chain that has stood for `LONG_SECONDS`. What lies
    beyond that queue still moves, so it is a cause, such as a full exit, and no part of the jam.

    Args:
        seconds: For how long each traveller has stood.
        wait_of: Finds what a traveller waits for.
    """
    roots: dict[str, Root | None] = {}
    for start in sorted(filter(seconds.__getitem__, seconds)):
        chain: dict[str, None] = {}
        name = start
        while name and name not in roots and name not in chain:
            chain[name] = None
            name = wait_of(name).blocker
        names = list(chain)
        if name in chain:
            cycle = names[names.index(name) :]
            names = names[: names.index(name)]
            roots |= _roots_of_cycle(cycle, seconds, wait_of)
        root = roots.get(name)
        for member in reversed(names):
            root = roots[member] = root or _own_root(member, seconds, wait_of)

    groups: dict[str, tuple[Root, list[str]]] = {}
    for name, root in roots.items():
        if root and seconds[name]:
            groups.setdefault(root.head, (root, []))[1].append(name)
    return dict(groups.values())


def _own_root(name: str, seconds: Mapping[str, float], wait_of: Callable[[str], Wait]) -> Root | None:
    """Make a root of the head of a traveller's queue, if the traveller has stood long."""
    if seconds[name] < LONG_SECONDS:
        return None
    head, passed = name, set()
    while wait_of(head).cause == QUEUED and head not in passed:
        passed.add(head)
        head = wait_of(head).blocker
    return Root(head, seconds[name])


def _roots_of_cycle(
    cycle: list[str], seconds: Mapping[str, float], wait_of: Callable[[str], Wait]
) -> dict[str, Root | None]:
    """Give a root to each of a `cycle`, in which each waits for the next and the last for the first."""
    newest = min(cycle, key=seconds.__getitem__)
    if seconds[newest] >= _RING_SECONDS:
        heads = [name for name in cycle if wait_of(name).cause != QUEUED] or cycle
        head = max(heads, key=seconds.__getitem__)
        at = cycle.index(head)
        return dict.fromkeys(cycle, Root(head, seconds[head], (*cycle[at:], *cycle[:at])))
    # It is no ring yet, but a chain that ends before the one who stopped last.
    at = cycle.index(newest)
    roots: dict[str, Root | None] = {}
    root = None
    for name in reversed(cycle[at:] + cycle[:at]):
        root = roots[name] = root or _own_root(name, seconds, wait_of)
    return roots
