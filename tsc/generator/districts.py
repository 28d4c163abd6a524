"""What sets one part of a city apart from another."""

from typing import NamedTuple


class District(NamedTuple):
    """The chances and ranges from which the scenarios of one kind of district are drawn."""

    loads: tuple[float, float]  # the least and the most share of the capacity that is used at the peak
    close: float  # the chance that the next street is too near for a queue to fit between them
    close_metres: tuple[float, float]  # between two such junctions
    joined: float  # the chance that two which are near enough share one signal
    split: float  # the chance that a signal serves its arms one at a time
    all_reds: tuple[int, ...]  # seconds, of which a scenario draws one


ORDINARY = District(
    loads=(0.18, 1.6), close=0.35, close_metres=(25.0, 70.0), joined=0.5, split=0.1, all_reds=(0, 0, 0, 1, 2, 3)
)
DOWNTOWN = District(
    loads=(0.5, 2.6), close=0.6, close_metres=(22.0, 55.0), joined=0.25, split=0.25, all_reds=(0, 0, 2, 3, 5, 7)
)
