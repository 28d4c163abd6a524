"""What the roads say of a signal's links, whatever its program does with them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

WALKING_SPEED = 1.2  # m/s


@dataclass(frozen=True)
class Links:
    """The geometry of a signal's links. Each link is given by its position in the signal's state."""

    used: Collection[int]  # those that control a link
    crossings: Collection[int] = ()  # those that control only walkers
    foes: Collection[tuple[int, int]] = ()  # those whose paths cross or merge; none if junctions have no lanes inside
    crossing_metres: Mapping[int, float] = field(default_factory=dict)  # the longest crossing that each controls
    oncoming: Collection[tuple[int, int]] = ()  # a turn across the road, and vehicles from another road in its way
