"""A signal's plan: its greens, and the intergreen matrix that its own program keeps.

An intergreen is the least time from the end of one link's green to the start of a conflicting link's. A link can lose
or gain right of way in three steps (stop first, yielding, protected), so the tables have a row and a column for each
step of each of the N positions in the state: step * N + position.
"""

import itertools
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tsc.arrays import Array
from tsc.scenario import programs
from tsc.scenario.programs import PROTECTED, YIELDING, Phase, Program, rank
from tsc.scenario.xmlfiles import seconds

DEFAULT_YELLOW = 3.0


@dataclass(frozen=True)
class Links:
    """What the roads say of the positions in a signal's state."""

    used: Collection[int]  # those that control a link
    crossings: Collection[int] = ()  # those that control only walkers
    foes: Collection[tuple[int, int]] = ()  # those whose paths cross or merge


@dataclass(frozen=True, eq=False)
class Plan:
    """What a program allows. Times are in seconds, and arrays are by position in the state."""

    greens: tuple[str, ...]
    durations: tuple[float, ...]  # of each green in the program
    protected: str  # a state with G wherever the program ever has one
    crossing: Array  # [N]
    own_yellow: Array  # [N] 0 where the program shows none
    red_yellow: Array  # [N]
    together: Array  # [3N, 3N] whether the program shows both at once
    least: Array  # [3N, 3N] from the row's end to the column's start; NaN where they do not conflict

    @cached_property
    def yellow(self) -> Array:
        """[N] what a link shows when its green ends. Walkers have none."""
        return _yellows(self.own_yellow, self.crossing)

    def allows(self, state: str) -> bool:
        """Whether the program shows each two of its greens together at some time."""
        shown = _rights([state])[0]
        return len(shown) == len(self.together) and bool(self.together[np.ix_(shown, shown)].all())

    def intergreens(self, old: Array, had: Array, new: Array) -> Array:
        """[N, N] from each link that ends to each that starts, or NaN for no conflict.

        The arguments are `ranks`: of the links that end (0 for others), and of all links before and after they start.
        """
        count, places = len(old), np.arange(len(old))

        def pairs(rows: Array, columns: Array) -> tuple[Array, ...]:
            return np.ix_((rows.clip(1) - 1) * count + places, (columns.clip(1) - 1) * count + places)

        greens = pairs(old.clip(0, YIELDING), np.where(had >= YIELDING, PROTECTED, new.clip(0, YIELDING)))
        tops = pairs(old, new)
        # Two links may run together while one yields, and still conflict when both are protected.
        protected = np.where(self.together[greens] & ~self.together[tops], self.least[tops], np.nan)
        return np.where((old > 0)[:, None] & (new > had), np.fmax(self.least[greens], protected), np.nan)

    @cached_property
    def best(self) -> Array:
        """[N] the highest rank that any green gives."""
        return np.asarray(np.max([ranks(green) for green in self.greens], 0))

    @cached_property
    def matrix(self) -> Array:
        """[N, N] the intergreens that some change of green must keep, and NaN for other pairs."""
        pairs = itertools.permutations(map(ranks, self.greens), 2)
        return np.asarray(np.fmin.reduce([self.intergreens(a * (b < a), a * (b >= a), b) for a, b in pairs]))

    @cached_property
    def longest(self) -> float:
        return float(np.fmax.reduce(self.matrix, None, initial=0))

    @cached_property
    def all_red(self) -> float:
        """The longest between vehicles."""
        red = self.matrix - (self.yellow * (self.best >= YIELDING))[:, None] - self.red_yellow
        return round(float(np.fmax.reduce(red[~self.crossing][:, ~self.crossing], None, initial=0)), 3)


def ranks(state: str) -> Array:
    return np.array([rank(letter) for letter in state])


def make_plan(program: Program, links: Links, greens: Sequence[str] = ()) -> Plan:
    """`greens` replace those of the program, for a stored run that was trained on others."""
    count = len(program.phases[0]["state"])
    used, crossing = (np.isin(np.arange(count), list(places)) for places in (links.used, links.crossings))
    if program.kind == "NEMA":
        own = programs.dual_ring_greens(program)
        states, red_yellow = list(own), np.zeros(count)
        yellow, all_red = (_dual_ring_times(program, name) for name in ("yellow", "red"))
        direct = anyhow = np.tile(np.where(yellow > 0, yellow, DEFAULT_YELLOW) + all_red, (3 * count, 3)).T
    else:
        phases = programs.running_phases(program)
        spells = programs.spells(phases)
        found = programs.find_greens(spells, links.used, links.crossings)
        own = {state: sum(s.duration for s in found if found[s] == state) for state in found.values()}
        states = [phase.state for phase in phases]
        # Some programs write red-yellow as y, so a yellow is only one that ends a green.
        yellow, red_yellow = (
            _least_shown(phases, programs.YELLOW, YIELDING),
            _least_shown(phases, programs.RED_YELLOW, 0),
        )
        # A green for links that the network lacks is nothing to choose, but it is no clearance either.
        idle = programs.find_greens(spells, range(count), links.crossings).keys() - found.keys()
        stages = [*found, *(spell for spell in idle if spell.starts().difference(links.used))]
        direct, anyhow = _measure(phases, [s for s in stages if s.longest >= programs.SHORTEST_GREEN], crossing)

    shown = _rights([*states, *greens])
    together = shown.T @ shown
    foes = np.zeros((count, count), bool)
    for one, other in links.foes:
        foes[one, other] = foes[other, one] = True
    conflicts = (~together | np.tile(foes, (3, 3))) & np.tile(used[:, None] & ~np.eye(count, dtype=bool), (3, 3))
    yellows = np.tile(_yellows(yellow, crossing), 3) * (np.arange(3 * count) >= count)  # none ends a stop sign
    direct = np.where(conflicts & np.isfinite(direct), direct, np.nan)
    least = np.minimum(np.where(np.isnan(direct), _estimate(direct, yellows, crossing), direct), anyhow)
    least = np.where(conflicts & np.tile(used, 3), np.maximum(least, yellows[:, None]), np.nan)
    greens = tuple(greens or own)
    durations = tuple(own.get(green, programs.SHORTEST_GREEN) for green in greens)
    protected = "".join("G" if "G" in letters else "r" for letters in zip(*states, *greens, strict=True))
    return Plan(greens, durations, protected, crossing, yellow, red_yellow, together, least)


def _yellows(own: Array, crossing: Array) -> Array:
    return np.where(crossing, 0, np.where(own > 0, own, own.max() or DEFAULT_YELLOW))


def _rights(states: Sequence[str]) -> Array:
    """[states, 3N] the steps of right of way that each gives."""
    table = np.array([ranks(state) for state in states])
    return np.concatenate([table > step for step in range(PROTECTED)], 1)


def _dual_ring_times(program: Program, name: str) -> Array:
    """[N] the longest of a NEMA phase's times, over the phases in which a link is green."""
    times = [(ranks(phase["state"]) >= YIELDING) * seconds(phase.get(name, "0")) for phase in program.phases]
    return np.asarray(np.max(times, 0))


def _least_shown(phases: list[Phase], letters: str, after: int) -> Array:
    """[N] the least unbroken time of `letters` that follows a rank of at least `after`, or 0 if there is none."""
    shows = np.array([[letter in letters for letter in phase.state] for phase in phases])
    left = np.where(shows, np.inf, 0)  # from each phase's start
    for _ in phases:
        before = left.copy()
        for at, phase in reversed(list(enumerate(phases))):
            left[at] = np.where(shows[at], phase.shortest + left[list(phase.onward)].min(0), 0)
        if np.array_equal(before, left):
            break
    before = ~shows & np.array([ranks(phase.state) >= after for phase in phases])
    starts = [np.where(before[at] & shows[to], left[to], np.inf) for at, p in enumerate(phases) for to in p.onward]
    return np.nan_to_num(np.min(starts, 0), posinf=0)


def _measure(phases: list[Phase], greens: list[programs.Spell], crossing: Array) -> tuple[Array, Array]:
    """The least times within one change, with no green phase between end and start, and the least times at all."""
    steps = np.array([(at, to) for at, phase in enumerate(phases) for to in phase.onward])
    before, after = _rights([phase.state for phase in phases])[steps.T]
    ends, starts = np.where(before & ~after, 0, np.inf), np.where(after & ~before, 0, np.inf)  # [steps, 3N]

    def least(barred: list[programs.Spell]) -> Array:
        time = np.array([phase.shortest for phase in phases])
        time[[at for spell in barred for at in spell.phases]] = np.inf
        apart = np.where(steps[:, 1, None] == steps[:, 0], time[steps[:, 0]], np.inf)  # [steps, steps]
        np.fill_diagonal(apart, 0)
        for via in range(len(steps)):
            apart = np.minimum(apart, apart[:, via, None] + apart[via])
        until = (apart[:, :, None] + starts).min(1)
        return np.asarray((ends[:, :, None] + until[:, None]).min(0))

    direct = least(greens)
    if crossing.any():  # walkers go on clearing during a green that starts nobody
        walk = least([spell for spell in greens if spell.starts()])
        slow = np.tile(crossing, 3)[:, None] & np.isinf(direct) & np.isfinite(walk)
        direct = np.where(slow, np.minimum(walk, programs.LONGEST_WALK), direct)
    return direct, least([])


def _estimate(direct: Array, yellows: Array, crossing: Array) -> Array:
    """[3N, 3N] for pairs that the program never runs one after the other.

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
        usual = longest(alike & (direct - yellows[:, None] <= programs.LONGEST_ALL_RED), 0)
        own = clearing[kind, None]
        estimate[kind] = np.where(np.isnan(own), longest(alike, 0), np.fmax(own, usual))
        for fallback in (longest(alike & green, None), longest(green[:, None] & green, None), 0):
            estimate[kind[:, None] & np.isnan(estimate)] = fallback
    return estimate
