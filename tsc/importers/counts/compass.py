"""The names of movements. NBL is northbound traffic that turns left, so it arrives from the south."""

import re
from typing import NamedTuple

# Degrees clockwise from north, and from straight on. L2 and R2 are the sharper of two turns to one side.
HEADINGS = {"NB": 0, "SB": 180, "EB": 90, "WB": 270, "NE": 45, "NW": 315, "SE": 135, "SW": 225}
TURNS = {"U": 180, "L2": -135, "L": -90, "T": 0, "R": 90, "R2": 135}
_POINTS = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")
_COLUMN = re.compile(rf"({'|'.join(HEADINGS)})B?(?:([LR])(?:T|EFT|IGHT)?(2?)|(T)(?:H|HRU|HROUGH)?|(U)(?:T|TURN)?)")


class Movement(NamedTuple):
    direction: str
    turn: str

    def __str__(self) -> str:
        return self.direction + self.turn


MOVEMENTS = tuple(Movement(direction, turn) for direction in HEADINGS for turn in TURNS)


def movement_named(column: str) -> Movement | None:
    """From NBL, or as people type it: 'NB Left', 'nb_thru'."""
    found = _COLUMN.fullmatch(re.sub(r"[\W_]", "", column.upper()))
    return Movement(found[1], "".join(filter(None, found.groups()[1:]))) if found else None


def turn_angle(before: float, after: float) -> float:
    """From one heading to another: -180 to 180 degrees, and to the right above 0."""
    return (after - before + 180) % 360 - 180


def point(heading: float) -> str:
    return _POINTS[round(heading / 45) % 8]
