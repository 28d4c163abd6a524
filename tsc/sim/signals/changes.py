"""The lamps between two greens, timed from the limits in the signal's plan. Times are in milliseconds."""

import math
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tsc.arrays import Array
from tsc.scenario.signals.plan import Plan
from tsc.scenario.signals.programs import YIELDING, gains, going, ranks
from tsc.scenario.topology import Intersection


class Stage(NamedTuple):
    """One state of the lamps within a change.

    Attributes:
        state: SUMO's state, with a letter for each position.
        milliseconds: How long it is shown.
    """

    state: str
    milliseconds: int


class Need(NamedTuple):
    """A minimum green that a change must wait for.

    Attributes:
        position: The place in the state of a link that the change ends.
        rank: The right of way that it must have had, at least: 2 to yield, 3 for protected.
        milliseconds: For how long it must have had that before the change begins.
    """

    position: int
    rank: int
    milliseconds: int


class Change(NamedTuple):
    """The way from one green to another: `clearing`, then a hold on `cleared` if needed, then `starting`.

    Attributes:
        clearing: The stages in which the old green's links stop. Each is a pair of a state and its milliseconds.
        cleared: The state to hold while the junction is blocked.
        starting: The stages in which the new green's links start.
        conflicts: The lanes inside the junction on which a slow vehicle calls for that hold.
        milliseconds: The whole length of the change, without a hold.
        lingering: The milliseconds at its start for which some of the old green's links still go.
        early: The milliseconds at its end for which some of the new green's links already go.
        needs: The minimum greens that it must wait for, where they are longer than `layout.timing.min_green`.
    """

    clearing: tuple[Stage, ...]
    cleared: str
    starting: tuple[Stage, ...]
    conflicts: tuple[str, ...]
    milliseconds: int
    lingering: int
    early: int
    needs: tuple[Need, ...]


class Clearances(NamedTuple):
    """The part of a `Timing` that decides a change.

    Attributes:
        yellow: Seconds of yellow, or None for the program's.
        all_red: Seconds of all-red, or None for the program's.
        min_green: The shortest green, in seconds.
        keeps_minimums: Whether the program's minimum greens hold too.
        step: The simulation's step, in seconds.
        lockstep: Whether every change takes the same time, and only a link that must stop gets a yellow, as in the
            published protocols.
    """

    yellow: float | None
    all_red: float | None
    min_green: float
    keeps_minimums: bool
    step: float
    lockstep: bool


def ticks(seconds: float, step: float) -> int:
    """Convert `seconds` to milliseconds, rounded up to whole steps of `step` seconds so that no clearance is cut."""
    length = round(step * 1000)
    steps = -(-round(seconds * 1000) // length)
    return max(steps, 1 if seconds > 0 else 0) * length


def shortest_link_greens(plan: Plan, clearances: Clearances) -> Array:
    """Find the seconds [3, N] for which each of N positions must keep each rank. 0 where `min_green` is enough."""
    least = plan.min_green.reshape(3, -1).copy() if clearances.keeps_minimums else np.zeros((3, len(plan.crossing)))
    if not clearances.lockstep:
        least[YIELDING - 1] = np.maximum(least[YIELDING - 1], plan.min_walk)
    return np.where(least > clearances.min_green, least, 0)


def plan_change(signal: Intersection, start: int, target: int, clearances: Clearances) -> Change:
    """Work out the change from green `start` to green `target`, and the lanes that must be clear for it."""
    change = _time_change(signal.plan, start, target, clearances)
    new = signal.plan.greens[target]
    gaining, staying = gains(change.cleared, new), going(new, YIELDING)
    crossed = sorted({foe for link in signal.links if link.position in gaining for foe in link.foes})
    leaving = [signal.links[foe] for foe in crossed if signal.links[foe].position not in staying]
    return change._replace(conflicts=tuple(lane for link in leaving if not link.kerbs for lane in link.inside))


@lru_cache(4096)
def _time_change(plan: Plan, start: int, target: int, clearances: Clearances) -> Change:
    """Time a change so that each link ends as late, and then each starts as early, as its intergreens allow.

    Arrays are by position, and times count from the start of the change. `conflicts` is left empty.
    """
    old, new = plan.greens[start], plan.greens[target]
    times = _Times(plan, clearances)
    had, gets = ranks(old), ranks(new)
    ending, restarting, traps = _ending_links(plan, had, gets, clearances.lockstep)
    yellow = times.yellow * (ending & (had >= YIELDING))
    red_yellow = times.red_yellow * (((had == 0) & (gets > 0)) | restarting)

    # When each green closes. Its span is the time that it needs from then until the new green.
    intergreens = times.intergreens(had * ending, had * ~ending, gets)  # [ending, starting]
    spans = np.fmax.reduce(intergreens, 1)
    usual_span = np.fmax.reduce(np.fmax(spans, yellow)[ending & ~plan.crossing], initial=times.fixed)
    spans = np.fmax(np.where(np.isnan(spans), usual_span, spans), yellow + red_yellow) * ending
    while ((with_turns := np.where(traps, spans[:, None], 0).max(0)) > spans).any():
        spans = np.maximum(spans, with_turns)
    total = max(spans.max(), red_yellow.max(), times.fixed)
    closes = total - spans
    all_stopped = (closes + yellow)[ending].max(initial=0)

    # When each green opens.
    opens = np.fmax.reduce(closes[:, None] + intergreens, 0)
    opens_last = np.isnan(opens) | ending | clearances.lockstep
    opens = np.where(opens_last, total, np.maximum(np.maximum(opens, all_stopped), red_yellow))

    def state_at(time: float, holding: bool = False) -> str:
        """Spell the lamps at `time`. In a hold, what would start just then does not."""
        letters = np.where(ending & (closes <= time), np.where(time < closes + yellow, "y", "r"), list(old))
        begun = time - 1 if holding else time
        return "".join(np.where(opens <= begun, list(new), np.where(opens - red_yellow <= begun, "u", letters)))

    hold = max(all_stopped, (opens - red_yellow).min())
    # The next change may start other links. If even a shortest green is too soon for that, this one lasts longer.
    later = closes[:, None] + times.intergreens(had * ending, gets, plan.best)
    end = max(total, np.fmax.reduce(later, None, initial=0) - ticks(clearances.min_green, clearances.step))
    moments = sorted({0, hold, end, *closes[ending], *(closes + yellow)[ending], *opens, *(opens - red_yellow)})
    stages = [(at, Stage(state_at(at), int(until - at))) for at, until in pairwise(moments)]
    return Change(
        clearing=tuple(stage for at, stage in stages if at < hold),
        cleared=state_at(hold, holding=True),
        starting=tuple(stage for at, stage in stages if at >= hold),
        conflicts=(),
        milliseconds=int(end),
        lingering=int(closes[ending].max(initial=0)),
        early=int(end - opens[gets > had].min(initial=end)),
        needs=_needs(shortest_link_greens(plan, clearances), had * ending, closes, clearances),
    )


def _ending_links(plan: Plan, had: Array, gets: Array, lockstep: bool) -> tuple[Array, Array, Array]:
    """Find the positions whose green must end when their ranks [N] go from `had` to `gets`.

    Returns:
        Those that end [N]; those of them that end only to prevent a yellow trap, and then start again [N]; and
        the pairs of a yielding turn and an oncoming link that must end with it [N, N].
    """
    ending = gets < had
    restarting = np.zeros_like(ending)
    if lockstep:
        ending &= plan.crossing | ((had >= YIELDING) & (gets < YIELDING))
        return ending, restarting, np.zeros_like(plan.traps)
    traps = plan.traps & (had == YIELDING)[:, None] & (had >= YIELDING)
    while (oncoming := traps[ending].any(0) & ~ending).any():
        ending, restarting = ending | oncoming, restarting | oncoming
    return ending, restarting, traps


def _needs(least: Array, ending: Array, closes: Array, clearances: Clearances) -> tuple[Need, ...]:
    """List the minimum greens that a change must wait for.

    Args:
        least: [3, N] seconds, from `shortest_link_greens`.
        ending: [N] the rank that each position loses, or 0.
        closes: [N] milliseconds into the change at which each green ends. Its time until then counts.
        clearances: The times that hold.
    """
    needs = []
    for position in ending.nonzero()[0].tolist():
        for rank in range(YIELDING, ending[position] + 1):
            time = ticks(least[rank - 1, position], clearances.step) - int(closes[position])
            if time > ticks(clearances.min_green, clearances.step):
                needs.append(Need(position, rank, time))
    return tuple(needs)


class _Times:
    """A signal's clearance times in whole steps, with the flags applied. No flag shortens the time for walkers."""

    def __init__(self, plan: Plan, clearances: Clearances) -> None:
        self._plan, self._step = plan, clearances.step
        self._yellow = plan.yellow if clearances.yellow is None else clearances.yellow * ~plan.crossing
        self._all_red = None if clearances.all_red is None else ticks(clearances.all_red, self._step)
        self.yellow = self._ticks(self._yellow)
        if clearances.lockstep:
            self.red_yellow = np.zeros_like(self.yellow)
            self.fixed = self.yellow.max() + (self._all_red or 0)  # the length of every change
        else:
            self.red_yellow = self._ticks(plan.red_yellow)
            self.fixed = 0

    def _ticks(self, seconds: Array) -> Array:
        """Apply `ticks` to each entry. NaN stays NaN."""
        values, places = np.unique(seconds, return_inverse=True)
        whole = [value if math.isnan(value) else ticks(value, self._step) for value in values.tolist()]
        return np.array(whole, float)[places].reshape(seconds.shape)

    def intergreens(self, ending: Array, kept: Array, starting: Array) -> Array:
        """Give `Plan.intergreens` [N, N] in milliseconds, with the flags' yellow and all-red for vehicles."""
        plan = self._plan
        shows_yellow = (ending >= YIELDING)[:, None]
        planned = plan.intergreens(ending, kept, starting)
        if self._all_red is None:
            driving = planned + shows_yellow * (self._yellow - plan.yellow)[:, None]
        else:
            flagged = shows_yellow * self.yellow[:, None] + self._all_red + self.red_yellow
            driving = np.where(np.isnan(planned), planned, flagged) / 1000
        return self._ticks(np.where(plan.crossing[:, None], planned, driving))
