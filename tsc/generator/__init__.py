"""Seeded random scenarios that look like real ones."""

import random
from pathlib import Path
from typing import NamedTuple

from tsc.generator.demand import write_demand
from tsc.generator.districts import District
from tsc.generator.network import PROGRAMS, build_network
from tsc.generator.streets import KINDS, draw_streets
from tsc.importers.tools import write_config

_SHARES = (2, 4, 2, 3)  # of the KINDS


class Summary(NamedTuple):
    kind: str
    load: float
    vehicles_per_hour: int
    crossings: int  # 1 or 0
    buses: int


def write_scenario(
    folder: Path, seed: int, end: float, kind: str | None, load: float | None, district: District
) -> Summary:
    """The `seed` draws all that is not given. Giving a `load` leaves the network as it is."""
    rng, (least, most) = random.Random(seed), district.loads
    drawn = rng.choices(KINDS, _SHARES)[0], least * (most / least) ** rng.random()
    kind, load = kind or drawn[0], load or drawn[1]
    crossings, buses = rng.random() < 0.15, rng.random() < 0.3
    own_programs = build_network(draw_streets(kind, rng, district), crossings, rng, folder)
    vehicles = write_demand(load, buses, end, rng, folder)
    write_config(folder, end, {"additional-files": PROGRAMS} if own_programs else {})
    return Summary(kind, round(load, 3), round(vehicles), int(crossings), int(buses))
