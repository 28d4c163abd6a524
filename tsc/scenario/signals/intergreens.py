"""Measure the times that a program leaves between its links.

An intergreen is the least time from the end of one link's green to the start of a conflicting link's. A link can lose
or gain right of way in three steps (stop first, yielding, protected), so the tables have a row and a column for each
step of each of the N positions in the state: step * N + position. They are in seconds, and infinite for no time.
"""

from collections.abc import Sequence

import numpy as np

from tsc.arrays import Array
from tsc.scenario.signals.programs import (
    LONGEST_ALL_RED,
    LONGEST_WALK,
    SHORTEST_GREEN,
    YIELDING,
    Phase,
    Spell,
    rights,
    shortest_runs,
    steps,
)

_ROUNDING = 1e-6  # seconds


class Gaps:
    """The least times between the moments at which a program changes its state."""

    def __init__(self, phases: list[Phase]) -> None:
        self._phases = phases
        self._steps = np.array(steps(phases))
        self._shown = rights([phase.state for phase in phases])
        before, after = self._shown[self._steps.T]
        self._ends, self._starts = before & ~after, after & ~before  # [steps, 3N]
        _, self._until = self._times(())

    def end_to_start(self) -> Array:
        """Find the [3N, 3N] least times from an end to a start, whatever comes between."""
        return self._least_to_starts(self._ends)

    def start_to_start(self) -> Array:
        """Find the [3N, 3N] least times from a start to a start, whatever comes between."""
        return self._least_to_starts(self._starts)

    def _least_to_starts(self, events: Array) -> Array:
        """Find the [3N, 3N] least times to each start from the `events`, which are marked in [steps, 3N]."""
        return np.asarray(np.where(events[:, :, None], self._until[:, None], np.inf).min(0))

    def clearances(self, greens: Sequence[Spell], crossing: Array, driven: Array, foes: Array) -> tuple[Array, Array]:
        """Find [3N, 3N] times from an end to a start within one change, with none of the `greens` between.

        `driven` [N] are the links for vehicles, and `foes` [N, N] those whose paths may cross. The second table has
        the least that other pairs need, or 0.
        """
        direct, floor = self._within_a_change(greens, foes & driven)
        if crossing.any():  # walkers go on clearing during a green that starts nobody, and until other vehicles go
            starting = [spell for spell in greens if spell.starts()]
            walk, walk_floor = self._within_a_change(starting, np.tile(driven, (len(driven), 1)))
            slow = np.tile(crossing, 3)[:, None] & np.isinf(direct)
            direct = np.where(slow & np.isfinite(walk), np.minimum(walk, LONGEST_WALK), direct)
            floor = np.maximum(floor, slow * np.minimum(walk_floor, LONGEST_WALK))
        return direct, floor

    def _times(self, barred: Sequence[Spell]) -> tuple[Array, Array]:
        """Find the least times from each step to each step and to each start, avoiding the `barred` spells.

        They are [steps, steps] and [steps, 3N].
        """
        time = np.array([phase.shortest for phase in self._phases])
        time[[at for spell in barred for at in spell.phases]] = np.inf
        leaves, enters = self._steps.T
        apart = np.where(enters[:, None] == leaves, time[leaves], np.inf)
        np.fill_diagonal(apart, 0)
        for via in range(len(apart)):  # Floyd and Warshall's shortest paths
            apart = np.minimum(apart, apart[:, via, None] + apart[via])
        return apart, np.where(self._starts, apart[:, :, None], np.inf).min(1)

    def _within_a_change(self, greens: Sequence[Spell], rivals: Array) -> tuple[Array, Array]:
        """Find the two tables of `clearances` for one choice of greens and rivals.

        A link has also cleared once one of its `rivals` has been going for 5 s, in however many states.

        Say link A ends, its rival B starts 4 s later, and C 3 s after B. Both times are clearances of A. If D starts
        20 s after A's end, only the first 9 s may be. If B has ended by then, a whole stage lay between, and the gap
        says nothing.
        """
        apart, until = self._times(greens)
        shown = self._shown
        count = len(rivals)
        lengths = shortest_runs(self._phases, [phase.shortest for phase in self._phases], shown)
        from_red = np.arange(3 * count) // count == YIELDING - 1
        rival_green = np.where(np.tile(rivals, (3, 3)) & from_red & ~(shown.T @ shown), lengths, np.inf)
        direct, floor = np.full(rival_green.shape, np.inf), np.zeros(rival_green.shape)
        for step in self._ends.any(1).nonzero()[0]:
            ending = self._ends[step]
            reached = np.isfinite(apart[step])
            # The axes are the steps that follow, the links that end, and those that start.
            since, left = apart[step, reached, None, None], until[reached, None]
            green = np.where(self._starts[reached, None], rival_green[ending], np.inf).min(2, keepdims=True)
            on_the_way = np.isfinite(green + left) & (since + left <= until[step] + _ROUNDING)
            cleared = np.where(on_the_way, since + SHORTEST_GREEN, np.inf).min(0)
            late = until[step] > cleared + _ROUNDING
            stage_between = (on_the_way & (green <= left)).any(0)
            direct[ending] = np.minimum(direct[ending], np.where(late, np.inf, until[step]))
            floor[ending] = np.maximum(floor[ending], np.where(late & ~stage_between, cleared, 0))
        return direct, floor


def estimate_others(direct: Array, yellows: Array, crossing: Array) -> Array:
    """Estimate [3N, 3N] intergreens for pairs that the program never runs one after the other.

    The ending link gets the longest time that it has to clear anywhere, or the usual time before the starting link
    if that is longer. A long all-red is taken to be for the links that it follows, and does not spread to others.
    """
    count = len(crossing)
    walks = np.tile(crossing, 3)
    green = np.arange(3 * count) < YIELDING * count

    def longest(chosen: Array, axis: int | None) -> Array:
        return np.asarray(np.fmax.reduce(np.where(chosen, direct, np.nan), axis))

    clearing = longest(green & ~walks, 1)
    clearing[~green] = clearing[count : 2 * count]
    estimate = np.full(direct.shape, np.nan)
    for kind in (walks, ~walks):
        alike = (kind & green)[:, None]
        usual = longest(alike & (direct - yellows[:, None] <= LONGEST_ALL_RED), 0)
        of_ending_link = clearing[kind, None]
        estimate[kind] = np.where(np.isnan(of_ending_link), longest(alike, 0), np.fmax(of_ending_link, usual))
        for fallback in (longest(alike & green, None), longest(green[:, None] & green, None), 0):
            estimate[kind[:, None] & np.isnan(estimate)] = fallback
    return estimate
