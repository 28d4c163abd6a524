"""A random street plan: junctions, and the streets between them."""

import math
import random
from dataclasses import dataclass, field

from tsc.generator.districts import District

KINDS = ("junction", "arterial", "grid", "town")
_ROOMY = 70.0  # metres that each arm needs before a junction may gain a fifth
_JOINED = 45.0  # metres within which two may share one signal


@dataclass
class Junction:
    x: float
    y: float
    signal: str = ""  # empty where traffic only gives way, and at the network's edge


@dataclass(frozen=True)
class Profile:
    """What a street is like along its whole length."""

    lanes: int  # in each direction
    speed: float
    pockets: float  # the chance that it gains a turning lane before a signal
    one_way: bool = False


@dataclass
class StreetPlan:
    """The junctions by name, and the streets between pairs of them."""

    kind: str
    district: District
    junctions: dict[str, Junction] = field(default_factory=dict)
    streets: dict[tuple[str, str], Profile] = field(default_factory=dict)

    def length(self, start: str, end: str) -> float:
        """Measure the metres between two junctions."""
        first, second = self.junctions[start], self.junctions[end]
        return math.hypot(first.x - second.x, first.y - second.y)

    def arms(self, name: str) -> list[str]:
        """List the junctions next to this one, anticlockwise."""
        here = self.junctions[name]

        def angle(neighbour: str) -> float:
            there = self.junctions[neighbour]
            return math.atan2(there.y - here.y, there.x - here.x)

        return sorted((start if end == name else end for start, end in self.streets if name in (start, end)), key=angle)


def draw_streets(kind: str, rng: random.Random, district: District) -> StreetPlan:
    """Draw a street plan of one of the KINDS.

    All start as a lattice. All but a grid are bent out of shape, and then lose some arms and gain others.
    """
    rows, columns = {
        "junction": (1, 1),
        "arterial": (1, rng.randint(3, 7)),
        "grid": (rng.randint(2, 3), rng.randint(2, 3)),
        "town": (rng.randint(2, 3), rng.randint(3, 4)),
    }[kind]
    plan = StreetPlan(kind, district)
    regular = kind == "grid"
    block = rng.choice([150, 200, 300, 300, 400, 600]) * rng.uniform(0.9, 1.1)
    xs, ys = (_draw_positions(count, block if regular else None, district, rng) for count in (columns, rows))
    shear = 0 if regular else rng.uniform(-0.3, 0.3)
    wide = regular and rng.random() < 0.6
    names = {(column, row): f"{chr(65 + column)}{row}" for column in range(columns + 2) for row in range(rows + 2)}
    for (column, row), name in names.items():
        inner = 0 < column <= columns and 0 < row <= rows
        x = xs[column] + shear * ys[row]
        y = ys[row] if regular else ys[row] + rng.uniform(-8, 8)
        plan.junctions[name] = Junction(x, y, signal=name if inner else "")
    avenue = Profile(lanes=3, speed=rng.choice([11.11, 13.89]), pockets=0)
    for row in range(1, rows + 1):
        profile = avenue if wide else _draw_profile(rng, main=row == 1 or rng.random() < 0.3)
        plan.streets |= {(names[at, row], names[at + 1, row]): profile for at in range(columns + 1)}
    for column in range(1, columns + 1):
        profile = avenue if wide else _draw_profile(rng, main=rng.random() < 0.35, may_be_one_way=not regular)
        way = [names[column, at] for at in range(rows + 2)][:: rng.choice([1, -1])]
        plan.streets |= {(way[at], way[at + 1]): profile for at in range(rows + 1)}
    if not regular:
        signals = [name for name, junction in plan.junctions.items() if junction.signal]
        for name in signals:
            _vary_arms(plan, name, rng)
        _remove_minor_signals(plan, signals[1:], rng)
        _join_close_signals(plan, rng)
    used = {name for ends in plan.streets for name in ends}
    plan.junctions = {name: junction for name, junction in plan.junctions.items() if name in used}
    return plan


def _draw_positions(count: int, block: float | None, district: District, rng: random.Random) -> list[float]:
    """Draw the positions of `count` parallel streets, and of the network's edge on either side, in metres.

    They are a `block` apart if that is given. Otherwise the gaps are random, and no two in a row are short.
    """
    places = [0.0]
    close = True
    for at in range(count + 1):
        close = not block and not close and at < count and rng.random() < district.close
        gap = block or (rng.uniform(*district.close_metres) if close else 80 * 4.5 ** rng.random())
        places.append(places[-1] + gap)
    return places


def _draw_profile(rng: random.Random, main: bool, may_be_one_way: bool = False) -> Profile:
    """Draw the lanes, speed limit and turning lanes of a `main` street or a side street."""
    if main:
        return Profile(rng.choice([1, 2, 2, 2, 2, 3]), rng.choice([13.89, 13.89, 13.89, 16.67, 19.44]), rng.random())
    one_way = may_be_one_way and rng.random() < 0.2
    return Profile(rng.choice([1, 1, 1, 2]), rng.choice([8.33, 11.11, 13.89, 13.89]), rng.random() * 0.6, one_way)


def _vary_arms(plan: StreetPlan, name: str, rng: random.Random) -> None:
    """Take a side street from a junction of four arms, or give it a fifth arm, or leave it, by chance."""
    arms = plan.arms(name)
    if len(arms) != 4:
        return
    if rng.random() < 0.35:
        # The letter of a junction's name is its column.
        sides = [(start, end) for start, end in plan.streets if name in (start, end) and start[0] == end[0]]
        side = rng.choice(sides)
        if not plan.streets[side].one_way and all(len(plan.arms(end)) in (1, 4) for end in side):
            del plan.streets[side]
    elif all(plan.length(name, arm) > _ROOMY for arm in arms) and rng.random() < 0.15:
        here = plan.junctions[name]
        neighbours = [plan.junctions[arms[at]] for at in rng.choice([(0, 1), (1, 2), (2, 3), (3, 0)])]
        offsets = [complex(neighbour.x - here.x, neighbour.y - here.y) for neighbour in neighbours]
        between = sum(offset / abs(offset) for offset in offsets)
        tip = complex(here.x, here.y) + between / abs(between) * min(map(abs, offsets)) * 0.65
        plan.junctions[name + "x"] = Junction(tip.real, tip.imag)
        plan.streets[name + "x", name] = _draw_profile(rng, main=False)


def _remove_minor_signals(plan: StreetPlan, signals: list[str], rng: random.Random) -> None:
    """Let traffic only give way at some of those `signals` that have a street of one lane."""
    for name in signals:
        minor = min(profile.lanes for ends, profile in plan.streets.items() if name in ends) == 1
        if minor and rng.random() < (0.3 if plan.kind == "town" else 0.12):
            plan.junctions[name].signal = ""


def _join_close_signals(plan: StreetPlan, rng: random.Random) -> None:
    """Put some pairs of close junctions under one signal."""
    joined: set[str] = set()
    for ends in plan.streets:
        first, second = (plan.junctions[end] for end in ends)
        near = plan.length(*ends) < _JOINED and joined.isdisjoint(ends)
        if first.signal and second.signal and near and rng.random() < plan.district.joined:
            second.signal = first.signal
            joined.update(ends)
