"""Divide the count of a shared lane, such as EBTR, among its turns."""

from collections import Counter
from collections.abc import Collection

from tsc.importers.counts.compass import Movement
from tsc.importers.report import Report

TURNING_SHARE = 0.1  # of a shared lane's vehicles, for each turn beside the through movement

Lane = tuple[str, tuple[str, ...]]  # a direction, and the turns that one column counts


class Divider:
    """Knows each lane's turns from the other lanes of its intersection."""

    def __init__(self, lanes: Collection[Lane], report: Report) -> None:
        self._shares = {lane: _shares(lane, lanes) for lane in lanes}
        self._counted, self._given = Counter[Lane](), Counter[tuple[Lane, Movement]]()
        guesses = [
            f"{direction}{''.join(turns)} as {' and '.join(f'{share:.0%} {turn}' for turn, share in shares.items())}"
            for (direction, turns), shares in self._shares.items()
            if len(shares) > 1
        ]
        if guesses:
            report.guessed.append(f"The turns in shared lanes, which the sheet counts together: {'; '.join(guesses)}.")

    def movements(self, lane: Lane) -> Collection[Movement]:
        return self._shares[lane]

    def divide(self, lane: Lane, count: int) -> dict[Movement, int]:
        """Share out whole vehicles. What rounding takes from a turn in one row, it gets in a later one."""
        first, *others = self._shares[lane]
        self._counted[lane] += count
        parts: dict[Movement, int] = {}
        for movement in others:
            due = round(self._shares[lane][movement] * self._counted[lane]) - self._given[lane, movement]
            parts[movement] = min(due, count - sum(parts.values()))
            self._given[lane, movement] += parts[movement]
        return {first: count - sum(parts.values()), **parts}


def _shares(lane: Lane, lanes: Collection[Lane]) -> dict[Movement, float]:
    """Find each turn's share of a lane, the largest first. A turn with a column of its own has none."""
    direction, turns = lane
    alone = {other[0] for heading, other in lanes if heading == direction and len(other) == 1}
    if turns == ("LT",):
        # Where a sheet names no other shared lane and no plain L, its LT is short for left turn.
        shares_lanes = any(len(other) > 1 or other == ("L",) for _, other in lanes)
        turns = ("L", "T") if shares_lanes else ("L",)
    turns = tuple(turn for turn in turns if turn not in alone) or (("T",) if "T" in turns else turns)
    main = next((turn for turn in ("T", "L" if "U" in turns else "") if turn in turns), None)
    if main is None:
        return {Movement(direction, turn): 1 / len(turns) for turn in turns}
    minor = {Movement(direction, turn): TURNING_SHARE for turn in turns if turn != main}
    return {Movement(direction, main): 1 - sum(minor.values()), **minor}
