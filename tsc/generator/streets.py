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
    kind: str
    district: District
    junctions: dict[str, Junction] = field(default_factory=dict)
    streets: dict[tuple[str, str], Profile] = field(default_factory=dict)

    def length(self, start: str, end: str) -> float:
        one, other = self.junctions[start], self.junctions[end]
        return math.hypot(one.x - other.x, one.y - other.y)

    def arms(self, name: str) -> list[str]:
        """The junctions next to it, anticlockwise."""
        here, others = self.junctions[name], [a if b == name else b for a, b in self.streets if name in (a, b)]
        return sorted(others, key=lambda o: math.atan2(self.junctions[o].y - here.y, self.junctions[o].x - here.x))


def draw_streets(kind: str, rng: random.Random, district: District) -> StreetPlan:
    """All kinds start as a lattice. All but a grid then lose some arms, gain others, and are bent out of shape."""
    rows, columns = {
        "junction": (1, 1),
        "arterial": (1, rng.randint(3, 7)),
        "grid": (rng.randint(2, 3), rng.randint(2, 3)),
        "town": (rng.randint(2, 3), rng.randint(3, 4)),
    }[kind]
    plan, regular = StreetPlan(kind, district), kind == "grid"
    block = rng.choice([150, 200, 300, 300, 400, 600]) * rng.uniform(0.9, 1.1)
    xs, ys = (_places(count, block if regular else None, district, rng) for count in (columns, rows))
    shear, wide = 0 if regular else rng.uniform(-0.3, 0.3), regular and rng.random() < 0.6
    names = {(column, row): f"{chr(65 + column)}{row}" for column in range(columns + 2) for row in range(rows + 2)}
    for (column, row), name in names.items():
        inner = 0 < column <= columns and 0 < row <= rows
        x, y = xs[column] + shear * ys[row], ys[row] + (0 if regular else rng.uniform(-8, 8))
        plan.junctions[name] = Junction(x, y, name * inner)
    avenue = Profile(3, rng.choice([11.11, 13.89]), 0)
    for row in range(1, rows + 1):
        profile = avenue if wide else _profile(row == 1 or rng.random() < 0.3, False, rng)
        plan.streets |= {(names[at, row], names[at + 1, row]): profile for at in range(columns + 1)}
    for column in range(1, columns + 1):
        profile = avenue if wide else _profile(rng.random() < 0.35, not regular, rng)
        way = [names[column, at] for at in range(rows + 2)][:: rng.choice([1, -1])]
        plan.streets |= {(way[at], way[at + 1]): profile for at in range(rows + 1)}
    if not regular:
        _roughen(plan, rng)
    used = {name for ends in plan.streets for name in ends}
    plan.junctions = {name: junction for name, junction in plan.junctions.items() if name in used}
    return plan


def _places(count: int, block: float | None, district: District, rng: random.Random) -> list[float]:
    """Of `count` streets, and of the network's edge on either side. No two gaps in a row are short."""
    places, close = [0.0], True
    for at in range(count + 1):
        close = not block and not close and at < count and rng.random() < district.close
        gap = block or (rng.uniform(*district.close_metres) if close else 80 * 4.5 ** rng.random())
        places.append(places[-1] + gap)
    return places


def _profile(main: bool, may_be_one_way: bool, rng: random.Random) -> Profile:
    if main:
        return Profile(rng.choice([1, 2, 2, 2, 2, 3]), rng.choice([13.89, 13.89, 13.89, 16.67, 19.44]), rng.random())
    one_way = may_be_one_way and rng.random() < 0.2
    return Profile(rng.choice([1, 1, 1, 2]), rng.choice([8.33, 11.11, 13.89, 13.89]), rng.random() * 0.6, one_way)


def _roughen(plan: StreetPlan, rng: random.Random) -> None:
    signals = [name for name, junction in plan.junctions.items() if junction.signal]
    for name in signals:
        here, arms = plan.junctions[name], plan.arms(name)
        sides = [(a, b) for a, b in plan.streets if name in (a, b) and a[0] == b[0]]
        roomy = all(plan.length(name, other) > _ROOMY for other in arms)
        if len(arms) == 4 and rng.random() < 0.35:
            side = rng.choice(sides)
            if not plan.streets[side].one_way and all(len(plan.arms(end)) in (1, 4) for end in side):
                del plan.streets[side]
        elif len(arms) == 4 and roomy and rng.random() < 0.15:
            one, other = (plan.junctions[arms[at]] for at in rng.choice([(0, 1), (1, 2), (2, 3), (3, 0)]))
            units = [complex(end.x - here.x, end.y - here.y) for end in (one, other)]
            between = sum(unit / abs(unit) for unit in units)
            end = complex(here.x, here.y) + between / abs(between) * min(map(abs, units)) * 0.65
            plan.junctions[name + "x"] = Junction(end.real, end.imag)
            plan.streets[name + "x", name] = _profile(False, False, rng)
    for name in signals[1:]:
        minor = min(profile.lanes for ends, profile in plan.streets.items() if name in ends) == 1
        if minor and rng.random() < (0.3 if plan.kind == "town" else 0.12):
            plan.junctions[name].signal = ""
    joined: set[str] = set()
    for ends in plan.streets:
        one, other = (plan.junctions[end] for end in ends)
        near = plan.length(*ends) < _JOINED and joined.isdisjoint(ends)
        if one.signal and other.signal and near and rng.random() < plan.district.joined:
            other.signal = one.signal
            joined |= {*ends}
