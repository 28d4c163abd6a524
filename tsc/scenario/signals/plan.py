"""A signal's plan: its greens, and every limit that its program sets on a link.

This is the one place where the limits are derived. The state machine and the programs that tsc writes for SUMO both
follow it. Tables of 3N have an entry for each step of right of way at each of the N positions, as in `intergreens`.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tsc.arrays import Array
from tsc.scenario.signals import programs, stages
from tsc.scenario.signals.dual_ring import DualRing
from tsc.scenario.signals.intergreens import Gaps, estimate_others
from tsc.scenario.signals.links import WALKING_SPEED, Links
from tsc.scenario.signals.order import Order, plain_cycle
from tsc.scenario.signals.programs import PROTECTED, SHORTEST_GREEN, YIELDING, Phase, Program, going, ranks, rights
from tsc.scenario.xmlfiles import seconds

DEFAULT_YELLOW = 3.0


@dataclass(frozen=True, eq=False)
class Plan:
    """What a program allows. Times are in seconds, and arrays are by position in the state."""

    program: Program  # with the `links`, all that it was derived from
    links: Links
    greens: tuple[str, ...]
    legal: tuple[int, ...]  # the greens that may be shown; only a stored run can know others
    durations: tuple[float, ...]  # of each green in the program
    order: Order
    protected: str  # a state with G wherever the program ever has one
    crossing: Array  # [N]
    program_yellow: Array  # [N] 0 where the program shows none
    red_yellow: Array  # [N]
    together: Array  # [3N, 3N] whether the program shows both at once
    least: Array  # [3N, 3N] from the row's end to the column's start; NaN where they do not conflict
    min_green: Array  # [3N] what the program's minDur guarantees, or 0
    min_walk: Array  # [N] the walk that, with its intergreens, gives time to cross
    traps: Array  # [N, N] the row, a yielding turn, must not turn yellow while the column stays green

    @cached_property
    def yellow(self) -> Array:
        """The yellow that each link shows when its green ends, as [N]. Walkers have none."""
        return _yellows(self.program_yellow, self.crossing)

    def intergreens(self, old: Array, had: Array, new: Array) -> Array:
        """Find the [N, N] intergreens from each link that ends to each that starts, with NaN for no conflict.

        Args:
            old: The `ranks` of the links that end, and 0 for the others.
            had: The ranks of all links before any starts.
            new: The ranks of all links afterwards.
        """
        count = len(old)
        places = np.arange(count)

        def pairs(rows: Array, columns: Array) -> tuple[Array, ...]:
            """Index [N, N] of a [3N, 3N] table by the ranks of the links."""
            return np.ix_((rows.clip(1) - 1) * count + places, (columns.clip(1) - 1) * count + places)

        greens = pairs(old.clip(0, YIELDING), np.where(had >= YIELDING, PROTECTED, new.clip(0, YIELDING)))
        tops = pairs(old, new)
        # Two links may run together while one yields, and still conflict when both are protected.
        protected = np.where(self.together[greens] & ~self.together[tops], self.least[tops], np.nan)
        return np.where((old > 0)[:, None] & (new > had), np.fmax(self.least[greens], protected), np.nan)

    @cached_property
    def best(self) -> Array:
        """The highest rank that any legal green gives each link, as [N]."""
        return np.asarray(np.max([ranks(self.greens[green]) for green in self.legal], 0))

    @cached_property
    def matrix(self) -> Array:
        """The [N, N] intergreens that some change of green must keep, with NaN for other pairs."""
        pairs = itertools.permutations((ranks(self.greens[green]) for green in self.legal), 2)
        changes = [self.intergreens(old * (new < old), old * (new >= old), new) for old, new in pairs]
        return np.asarray(np.fmin.reduce(changes))

    @cached_property
    def longest(self) -> float:
        """The longest intergreen of any change."""
        return float(np.fmax.reduce(self.matrix, None, initial=0))

    @cached_property
    def all_red(self) -> float:
        """The longest all-red between vehicles in any change."""
        red = self.matrix - (self.yellow * (self.best >= YIELDING))[:, None] - self.red_yellow
        return round(float(np.fmax.reduce(red[~self.crossing][:, ~self.crossing], None, initial=0)), 3)


class _Measured(NamedTuple):
    """What a program of any kind shows. Tables are infinite where it gives no time."""

    greens: dict[str, float]  # with their seconds
    states: list[str]
    moves: list[tuple[str, str]]  # from a state to the next
    yellow: Array  # [N]
    red_yellow: Array  # [N]
    minimum: Array  # [3N] by minDur
    clearance: Array  # [3N, 3N] from an end to a start, within one change
    floor: Array  # [3N, 3N] the least for pairs that have no such time
    end_to_start: Array  # [3N, 3N] whatever comes between
    start_to_start: Array  # [3N, 3N]


def make_plan(program: Program, links: Links, stored: Sequence[str] = ()) -> Plan:
    """Derive the plan of a `program` at a signal with these `links`.

    `stored` are the greens that a run was trained on. They replace the program's if they can have come from it.
    """
    count = len(program.phases[0]["state"])
    used = np.isin(np.arange(count), list(links.used))
    crossing = np.isin(np.arange(count), list(links.crossings))
    rings = DualRing(program) if program.kind == "NEMA" else None
    measured = _measure_rings(rings) if rings else _measure_phases(program, links, used, crossing)
    shown = rights(measured.states)
    together = shown.T @ shown
    foes = np.tile(_foes(links, count), (3, 3))

    greens, legal = _choose_greens(tuple(measured.greens), tuple(stored), together, rings)
    least = _least_intergreens(measured, ~together | foes, used, crossing)
    ring_order = rings.order(greens, legal) if rings else None
    return Plan(
        program=program,
        links=links,
        greens=greens,
        legal=legal,
        durations=tuple(measured.greens.get(green, SHORTEST_GREEN) for green in greens),
        order=ring_order or plain_cycle(greens, legal),
        protected="".join("G" if "G" in letters else "r" for letters in zip(*measured.states, strict=True)),
        crossing=crossing,
        program_yellow=measured.yellow,
        red_yellow=measured.red_yellow,
        together=together,
        least=least,
        min_green=_minimum_greens(measured.minimum, program) * np.tile(used, 3),
        min_walk=_minimum_walks(measured.start_to_start, least, ~together & foes & together.diagonal(), links),
        traps=_traps(measured, together, links),
    )


def _foes(links: Links, count: int) -> Array:
    """Mark in [N, N] the pairs of links whose paths cross or merge."""
    foes = np.zeros((count, count), bool)
    for link, foe in links.foes:
        foes[link, foe] = foes[foe, link] = True
    return foes


def _measure_rings(rings: DualRing) -> _Measured:
    """Read the greens and times of a NEMA program from its rings."""
    greens = rings.greens()
    yellow = rings.longest("yellow")
    minimum = rings.minimums()
    clearing = np.where(yellow > 0, yellow, DEFAULT_YELLOW) + rings.longest("red")
    clearance = np.tile(clearing, (len(minimum), 3)).T
    return _Measured(
        greens=greens,
        states=list(greens),
        moves=rings.moves(),
        yellow=yellow,
        red_yellow=np.zeros(len(yellow)),
        minimum=minimum,
        clearance=clearance,
        floor=clearance,
        end_to_start=clearance,
        start_to_start=minimum[:, None] + clearance,
    )


def _measure_phases(program: Program, links: Links, used: Array, crossing: Array) -> _Measured:
    """Measure the greens and times of a program that lists its phases. `used` and `crossing` are [N] masks."""
    written = programs.running_phases(program)
    phases = stages.align_staggered(written, links.crossings)
    found = stages.find_greens(phases, links.used, links.crossings)
    # A green for links that the network lacks is nothing to choose, but it is no clearance either.
    idle = stages.find_greens(phases, range(len(used)), links.crossings).keys() - found.keys()
    greens = [*found, *(spell for spell in idle if spell.starts().difference(links.used))]
    states = [phase.state for phase in written]
    gaps = Gaps(phases)
    foes = _foes(links, len(used)) if links.foes else np.ones((len(used),) * 2, bool)
    clearance, floor = gaps.clearances(
        [spell for spell in greens if spell.longest >= SHORTEST_GREEN], crossing, used & ~crossing, foes
    )
    return _Measured(
        greens={state: sum(spell.duration for spell in found if found[spell] == state) for state in found.values()},
        states=states,
        moves=[(states[at], states[following]) for at, following in programs.steps(written)],
        # Some programs write red-yellow as y, so a yellow is only one that ends a green.
        yellow=_least_shown(written, programs.YELLOW, YIELDING),
        red_yellow=_least_shown(written, programs.RED_YELLOW, 0),
        minimum=programs.shortest_runs(written, [phase.minimum for phase in written], rights(states)),
        clearance=clearance,
        floor=floor,
        end_to_start=gaps.end_to_start(),
        start_to_start=gaps.start_to_start(),
    )


def _least_shown(phases: list[Phase], letters: str, after: int) -> Array:
    """Find each link's least unbroken time of `letters` after a rank of at least `after`, or 0 if it has none."""
    shows = np.array([[letter in letters for letter in phase.state] for phase in phases])
    follows = np.array([ranks(phase.state) >= after for phase in phases])
    return np.nan_to_num(programs.shortest_runs(phases, [p.shortest for p in phases], shows, follows), posinf=0)


def _yellows(stated: Array, crossing: Array) -> Array:
    """Give each link for vehicles its `stated` yellow or, if it has none, the longest one or the default."""
    return np.where(crossing, 0, np.where(stated > 0, stated, stated.max() or DEFAULT_YELLOW))


def _choose_greens(
    found: tuple[str, ...], stored: tuple[str, ...], together: Array, rings: DualRing | None
) -> tuple[tuple[str, ...], tuple[int, ...]]:
    """Take the `stored` greens if they fit the program, or else those `found` in it.

    Also returns the numbers of the legal ones, whose links the program shows together.
    """

    def is_legal(state: str) -> bool:
        shown = rights([state])[0]
        return len(shown) == len(together) and bool(together[np.ix_(shown, shown)].all())

    fits = all(is_legal(state) or (rings is not None and rings.joins_two_phases(state)) for state in stored)
    greens = stored if stored and fits else found
    return greens, tuple(number for number, state in enumerate(greens) if is_legal(state))


def _least_intergreens(measured: _Measured, conflicts: Array, used: Array, crossing: Array) -> Array:
    """Find `Plan.least`: the measured clearance of each conflicting pair or an estimate, and at least the yellow."""
    count = len(used)
    conflicts = conflicts & np.tile(used[:, None] & ~np.eye(count, dtype=bool), (3, 3))
    yellows = np.tile(_yellows(measured.yellow, crossing), 3)
    yellows[:count] = 0  # none ends a stop sign
    direct = np.where(conflicts & np.isfinite(measured.clearance), measured.clearance, np.nan)
    least = np.where(np.isnan(direct), np.maximum(estimate_others(direct, yellows, crossing), measured.floor), direct)
    least = np.maximum(np.minimum(least, measured.end_to_start), yellows[:, None])
    return np.where(conflicts & np.tile(used, 3), least, np.nan)


def _minimum_greens(guaranteed: Array, program: Program) -> Array:
    """Find `Plan.min_green`. A turn that yields and is then protected has two greens, whose minimums do not add up."""
    _, green, protected = guaranteed.reshape(3, -1)
    green, protected = (np.nan_to_num(times, posinf=0) for times in (np.minimum(green, protected), protected))
    if program.kind == "actuated":
        for position in range(len(green)):
            green[position] = max(green[position], seconds(program.parameters.get(f"linkMinDur:{position}", "0")))
    return np.concatenate([np.zeros(len(green)), green, protected])


def _minimum_walks(start_to_start: Array, least: Array, conflicts: Array, links: Links) -> Array:
    """Find `Plan.min_walk`: the time to cross, or the program's if that is shorter, less the intergreen after it."""
    count = len(least) // 3
    walks = np.zeros(count)
    for position, metres in links.crossing_metres.items():
        row = count + position
        lacking = np.minimum(metres / WALKING_SPEED, start_to_start[row]) - least[row]
        walks[position] = np.fmax.reduce(lacking[count:][conflicts[row, count:]], initial=0)
    return walks


def _traps(measured: _Measured, together: Array, links: Links) -> Array:
    """Find `Plan.traps`: for each turn, the oncoming links that the program never lets go on when its green ends."""
    count = len(together) // 3
    letters = np.array([list(state) for state in measured.states])
    traps = np.zeros((count, count), bool)
    for turn, oncoming in links.oncoming:
        if together[count + turn, count + oncoming]:  # links that always look alike are one lamp, and stop together
            traps[turn] |= (letters == letters[:, oncoming, None]).all(0)
    np.fill_diagonal(traps, False)
    for move in measured.moves:
        before, after = (going(state, YIELDING) for state in move)
        traps[np.ix_(list(before - after), list(before & after))] = False
    return traps
