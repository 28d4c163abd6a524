"""Measure the times that a program leaves between its links.

An intergreen is the least time from the end of one link's green to the start of a conflicting link's. A link can lose
or gain right of way in three steps (stop first, yielding, protected), so the tables have a row and a column for each
step of each of the N positions in the state: step * N + position. They are in seconds, and infinite for no time.
"""

from collections.abc import Sequence

import numpy as np

from tsc.arrays import Array
from tsc.scenario.programs import (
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


class Gaps:
    """The least times between the moments at which a program changes its state."""

    def __init__(self, phases: list[Phase]) -> None:
        self._phases, self._steps = phases, np.array(steps(phases))
        self._shown = rights([phase.state for phase in phases])
        before, after = self._shown[self._steps.T]
        self._ends, self._starts = before & ~after, after & ~before  # [steps, 3N]
        _, self._until = self._times(())

    def end_to_start(self) -> Array:
        """[3N, 3N] whatever comes between."""
        return self._from(self._ends)

    def start_to_start(self) -> Array:
        """[3N, 3N] whatever comes between."""
        return self._from(self._starts)

    def _from(self, events: Array) -> Array:
        return np.asarray(np.where(events[:, :, None], self._until[:, None], np.inf).min(0))

    def clearances(self, greens: Sequence[Spell], crossing: Array, used: Array) -> Array:
        """[3N, 3N] from an end to a start within one change: with none of the `greens` or any other stage between."""
        direct = self._within_a_change(greens, used)
        if crossing.any():  # walkers go on clearing during a green that starts nobody
            walk = self._within_a_change([spell for spell in greens if spell.starts()], used)
            slow = np.tile(crossing, 3)[:, None] & np.isinf(direct) & np.isfinite(walk)
            direct = np.where(slow, np.minimum(walk, LONGEST_WALK), direct)
        return direct

    def _times(self, barred: Sequence[Spell]) -> tuple[Array, Array]:
        """From each step to each step [steps, steps], and to each start [steps, 3N], avoiding the `barred` spells."""
        time = np.array([phase.shortest for phase in self._phases])
        time[[at for spell in barred for at in spell.phases]] = np.inf
        leaves, enters = self._steps.T
        apart = np.where(enters[:, None] == leaves, time[leaves], np.inf)
        np.fill_diagonal(apart, 0)
        for via in range(len(apart)):
            apart = np.minimum(apart, apart[:, via, None] + apart[via])
        return apart, np.where(self._starts, apart[:, :, None], np.inf).min(1)

    def _within_a_change(self, greens: Sequence[Spell], used: Array) -> Array:
        """A link's change is also over once one that never runs with it has had a green, in however many states.

        Say link A ends, B starts 5 s later, and C 3 s after B. Both times are clearances of A. But D, which starts
        when B has had 5 s of green, follows B's stage, even if no one state has lasted that long.
        """
        apart, until = self._times(greens)
        shown, count = self._shown, len(used)
        lengths = shortest_runs(self._phases, [phase.shortest for phase in self._phases], shown)
        successor = ~(shown.T @ shown) & np.tile(used, 3) & (np.arange(3 * count) // count == YIELDING - 1)
        green = np.where(successor, lengths.clip(1e-3, SHORTEST_GREEN), np.inf)  # [ending, starting]
        direct = np.full(green.shape, np.inf)
        for step in self._ends.any(1).nonzero()[0]:
            ending, reached = self._ends[step], np.isfinite(apart[step])
            over_after = np.where(self._starts[reached, None], green[ending], np.inf).min(2)  # [steps, ending]
            on_the_way = apart[step, reached, None] + until[reached] <= until[step] + 1e-6  # [steps, starting]
            over = (on_the_way[:, None] & (until[reached, None] >= over_after[:, :, None] - 1e-6)).any(0)
            direct[ending] = np.minimum(direct[ending], np.where(over, np.inf, until[step]))
        return direct


def estimate_others(direct: Array, yellows: Array, crossing: Array) -> Array:
    """Estimate [3N, 3N] intergreens for pairs that the program never runs one after the other.

    The ending link gets the longest time that it has to clear anywhere, or the usual time before the starting link
    if that is longer. A long all-red is taken to be for the links that it follows, and does not spread to others.
    """
    count = len(crossing)
    walks, green = np.tile(crossing, 3), np.arange(3 * count) < YIELDING * count

    def longest(chosen: Array, axis: int | None) -> Array:
        return np.asarray(np.fmax.reduce(np.where(chosen, direct, np.nan), axis))

    clearing = longest(green & ~walks, 1)
    clearing[~green] = clearing[count : 2 * count]
    estimate = np.full(direct.shape, np.nan)
    for kind in (walks, ~walks):
        alike = (kind & green)[:, None]
        usual = longest(alike & (direct - yellows[:, None] <= LONGEST_ALL_RED), 0)
        own = clearing[kind, None]
        estimate[kind] = np.where(np.isnan(own), longest(alike, 0), np.fmax(own, usual))
        for fallback in (longest(alike & green, None), longest(green[:, None] & green, None), 0):
            estimate[kind[:, None] & np.isnan(estimate)] = fallback
    return estimate
