"""Seeded random scenarios that look like real ones."""

import random
from pathlib import Path
from typing import NamedTuple

from tsc.generator.demand import write_demand
from tsc.generator.network import PROGRAMS, build_network
from tsc.generator.streets import KINDS, draw_streets
from tsc.importers.tools import write_config

_SHARES = (2, 4, 2, 3)  # of the KINDS
LOADS = (0.18, 1.6)


class Summary(NamedTuple):
    kind: str
    load: float
    vehicles_per_hour: int
    crossings: int  # 1 or 0
    buses: int


def write_scenario(folder: Path, seed: int, end: float, kind: str | None = None, load: float | None = None) -> Summary:
    """The `seed` draws all that is not given. Giving a `load` leaves the network as it is."""
    rng = random.Random(seed)
    drawn = rng.choices(KINDS, _SHARES)[0], LOADS[0] * (LOADS[1] / LOADS[0]) ** rng.random()
    kind, load = kind or drawn[0], load or drawn[1]
    crossings, buses = rng.random() < 0.15, rng.random() < 0.3
    own_programs = build_network(draw_streets(kind, rng), crossings, rng, folder)
    vehicles = write_demand(load, buses, end, rng, folder)
    write_config(folder, end, {"additional-files": PROGRAMS} if own_programs else {})
    return Summary(kind, round(load, 3), round(vehicles), int(crossings), int(buses))
