"""Divide the count of a shared lane, such as EBTR, among its turns."""

from collections import Counter
from collections.abc import Collection

from tsc.importers.counts.compass import Movement
from tsc.importers.report import Report

TURNING_SHARE = 0.1  # of a shared lane's vehicles, for each turn beside the through movement

Lane = tuple[str, tuple[str, ...]]  # a direction, and the turns that one column counts


class Divider:
    """Divides the counts of one intersection's lanes among their turns. Its other lanes show which those are."""

    def __init__(self, lanes: Collection[Lane], report: Report) -> None:
        self._shares = {lane: _shares(lane, lanes) for lane in lanes}
        self._counted = Counter[Lane]()  # the vehicles so far
        self._given = Counter[tuple[Lane, Movement]]()  # those of them that went to each minor turn
        guesses = [
            f"{direction}{''.join(turns)} as {' and '.join(f'{share:.0%} {turn}' for turn, share in shares.items())}"
            for (direction, turns), shares in self._shares.items()
            if len(shares) > 1
        ]
        if guesses:
            report.guessed.append(f"The turns in shared lanes, which the sheet counts together: {'; '.join(guesses)}.")

    def movements(self, lane: Lane) -> Collection[Movement]:
        """List the movements that a lane's count holds."""
        return self._shares[lane]

    def divide(self, lane: Lane, count: int) -> dict[Movement, int]:
        """Share out whole vehicles. What rounding takes from a turn in one row, it gets in a later one."""
        main, *minor = self._shares[lane]
        self._counted[lane] += count
        parts: dict[Movement, int] = {}
        for movement in minor:
            due = round(self._shares[lane][movement] * self._counted[lane]) - self._given[lane, movement]
            parts[movement] = min(due, count - sum(parts.values()))
            self._given[lane, movement] += parts[movement]
        return {main: count - sum(parts.values()), **parts}


def _shares(lane: Lane, lanes: Collection[Lane]) -> dict[Movement, float]:
    """Find each turn's share of a lane, the largest first. A turn that has a separate column gets none."""
    direction, turns = lane
    alone = {counted[0] for heading, counted in lanes if heading == direction and len(counted) == 1}
    if turns == ("LT",):
        # Where a sheet names no other shared lane and no plain L, its LT is short for left turn.
        shares_lanes = any(len(counted) > 1 or counted == ("L",) for _, counted in lanes)
        turns = ("L", "T") if shares_lanes else ("L",)
    if remaining := tuple(turn for turn in turns if turn not in alone):
        turns = remaining
    elif "T" in turns:
        turns = ("T",)
    if "T" in turns:
        main = "T"
    elif "L" in turns and "U" in turns:
        main = "L"
    else:
        return {Movement(direction, turn): 1 / len(turns) for turn in turns}
    minor = {Movement(direction, turn): TURNING_SHARE for turn in turns if turn != main}
    return {Movement(direction, main): 1 - sum(minor.values()), **minor}
