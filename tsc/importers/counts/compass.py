"""The names of movements. NBL is northbound traffic that turns left, so it arrives from the south."""

from typing import NamedTuple

# Degrees clockwise from north, and from straight on. L2 and R2 are the sharper of two turns to one side.
HEADINGS = {"NB": 0, "SB": 180, "EB": 90, "WB": 270, "NE": 45, "NW": 315, "SE": 135, "SW": 225}
TURNS = {"U": 180, "L2": -135, "L": -90, "T": 0, "R": 90, "R2": 135}


class Movement(NamedTuple):
    """A direction of travel such as NB, and a turn such as L."""

    direction: str
    turn: str

    def __str__(self) -> str:
        return self.direction + self.turn


MOVEMENTS = tuple(Movement(direction, turn) for direction in HEADINGS for turn in TURNS)


def turn_angle(before: float, after: float) -> float:
    """Find the turn from one heading to another: -180 to 180 degrees, and to the right above 0."""
    return (after - before + 180) % 360 - 180
