"""What sets one part of a city apart from another."""

from typing import NamedTuple


class District(NamedTuple):
    loads: tuple[float, float]
    close: float  # the chance that the next street is too near for a queue to fit between them
    close_metres: tuple[float, float]  # between two such junctions
    joined: float  # the chance that two which are near enough share one signal
    split: float  # the chance that a signal serves its arms one at a time
    all_reds: tuple[int, ...]  # seconds, of which a scenario draws one


ORDINARY = District((0.18, 1.6), 0.35, (25.0, 70.0), 0.5, 0.1, (0, 0, 0, 1, 2, 3))
DOWNTOWN = District((0.5, 2.6), 0.6, (22.0, 55.0), 0.25, 0.25, (0, 0, 2, 3, 5, 7))
