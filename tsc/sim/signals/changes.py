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
    state: str
    milliseconds: int


class Need(NamedTuple):
    """Before a change begins, a position must have had at least this right of way for so long."""

    position: int
    rank: int
    milliseconds: int


class Change(NamedTuple):
    """The way from one green to another: `clearing`, then a hold on `cleared` if needed, then `starting`."""

    clearing: tuple[Stage, ...]
    cleared: str
    starting: tuple[Stage, ...]
    conflicts: tuple[str, ...]  # lanes inside the junction on which a vehicle would block the new green
    milliseconds: int
    lingering: int  # for which some of the old green's links go on
    early: int  # for which some of the new green's links have gone at the end
    needs: tuple[Need, ...]  # of the links that end, where `min_green` would not give them their minimum


class Clearances(NamedTuple):
    """In seconds. `yellow` and `all_red` replace the program's own times, unless they are None."""

    yellow: float | None
    all_red: float | None
    min_green: float
    keeps_minimums: bool  # whether the program's minimum greens hold too
    step: float
    lockstep: bool  # a protocol's: every change takes the same time, and only a link that must stop gets a yellow


def ticks(seconds: float, step: float) -> int:
    """Milliseconds, rounded up to whole simulation steps so that no clearance is cut."""
    length = round(step * 1000)
    return max(-(-round(seconds * 1000) // length), int(seconds > 0)) * length


def shortest_link_greens(plan: Plan, clearances: Clearances) -> Array:
    """[3, N] the seconds for which each position keeps each step of right of way, beyond what `min_green` asks."""
    least = plan.min_green.reshape(3, -1).copy() if clearances.keeps_minimums else np.zeros((3, len(plan.crossing)))
    if not clearances.lockstep:
        least[YIELDING - 1] = np.maximum(least[YIELDING - 1], plan.min_walk)
    return np.where(least > clearances.min_green, least, 0)


def plan_change(signal: Intersection, start: int, target: int, clearances: Clearances) -> Change:
    change, new = _lamps(signal.plan, start, target, clearances), signal.plan.greens[target]
    gaining, staying = gains(change.cleared, new), going(new, YIELDING)
    crossed = sorted({foe for link in signal.links if link.position in gaining for foe in link.foes})
    leaving = [signal.links[foe] for foe in crossed if signal.links[foe].position not in staying]
    return change._replace(conflicts=tuple(lane for link in leaving if not link.kerbs for lane in link.inside))


@lru_cache(4096)
def _lamps(plan: Plan, start: int, target: int, clearances: Clearances) -> Change:
    """Each link ends as late, and then each starts as early, as its intergreens allow."""
    old, new = plan.greens[start], plan.greens[target]
    times = _Times(plan, clearances)
    had, gets = ranks(old), ranks(new)
    ending = gets < had
    restarting = np.zeros_like(ending)
    if clearances.lockstep:
        ending &= plan.crossing | ((had >= YIELDING) & (gets < YIELDING))
        traps = np.zeros_like(plan.traps)
    else:
        # Oncoming traffic that would go on stops with a yielding turn, and starts again when that has cleared.
        traps = plan.traps & (had == YIELDING)[:, None] & (had >= YIELDING)
        while (exposing := traps[ending].any(0) & ~ending).any():
            ending, restarting = ending | exposing, restarting | exposing
    yellow = times.yellow * (ending & (had >= YIELDING))
    red_yellow = times.red_yellow * (((had == 0) & (gets > 0)) | restarting)

    needs = times.intergreens(had * ending, had * ~ending, gets)  # [ending, starting]
    spans = np.fmax.reduce(needs, 1)
    usual = np.fmax.reduce(np.fmax(spans, yellow)[ending & ~plan.crossing], initial=times.fixed)
    spans = np.fmax(np.where(np.isnan(spans), usual, spans), yellow + red_yellow) * ending
    while ((with_turns := np.where(traps, spans[:, None], 0).max(0)) > spans).any():
        spans = np.maximum(spans, with_turns)
    total = max(spans.max(), red_yellow.max(), times.fixed)
    closes = total - spans
    stopped = (closes + yellow)[ending].max(initial=0)
    opens = np.fmax.reduce(closes[:, None] + needs, 0)
    late = np.isnan(opens) | ending | clearances.lockstep
    opens = np.where(late, total, np.maximum(np.maximum(opens, stopped), red_yellow))

    def lamps(time: float, holding: bool = False) -> str:
        """In a hold nothing starts."""
        letters = np.where(ending & (closes <= time), np.where(time < closes + yellow, "y", "r"), list(old))
        begun = time - holding
        return "".join(np.where(opens <= begun, list(new), np.where(opens - red_yellow <= begun, "u", letters)))

    hold = max(stopped, (opens - red_yellow).min())
    # The next change may start other links. If even a shortest green is too soon for that, this one lasts longer.
    later = closes[:, None] + times.intergreens(had * ending, gets, plan.best)
    end = max(total, np.fmax.reduce(later, None, initial=0) - ticks(clearances.min_green, clearances.step))
    moments = sorted({0, hold, end, *closes[ending], *(closes + yellow)[ending], *opens, *(opens - red_yellow)})
    stages = [(at, Stage(lamps(at), int(until - at))) for at, until in pairwise(moments)]
    return Change(
        clearing=tuple(stage for at, stage in stages if at < hold),
        cleared=lamps(hold, holding=True),
        starting=tuple(stage for at, stage in stages if at >= hold),
        conflicts=(),
        milliseconds=int(end),
        lingering=int(closes[ending].max(initial=0)),
        early=int(end - opens[gets > had].min(initial=end)),
        needs=_needs(shortest_link_greens(plan, clearances), had * ending, closes, clearances),
    )


def _needs(least: Array, ending: Array, closes: Array, clearances: Clearances) -> tuple[Need, ...]:
    """`ending` has the rank that each link loses. Its green goes on until it `closes`, and that time counts."""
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
        self.red_yellow = self._ticks(plan.red_yellow) * (not clearances.lockstep)
        self.fixed = self.yellow.max() + (self._all_red or 0) if clearances.lockstep else 0

    def _ticks(self, seconds: Array) -> Array:
        values, places = np.unique(seconds, return_inverse=True)
        whole = [value if math.isnan(value) else ticks(value, self._step) for value in values.tolist()]
        return np.array(whole, float)[places].reshape(seconds.shape)

    def intergreens(self, ending: Array, kept: Array, starting: Array) -> Array:
        plan, warned = self._plan, (ending >= YIELDING)[:, None]
        own = plan.intergreens(ending, kept, starting)
        if self._all_red is None:
            driving = own + warned * (self._yellow - plan.yellow)[:, None]
        else:
            driving = (
                np.where(np.isnan(own), own, warned * self.yellow[:, None] + self._all_red + self.red_yellow) / 1000
            )
        return self._ticks(np.where(plan.crossing[:, None], own, driving))
