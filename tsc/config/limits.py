"""How large a study may be. Sizes are worked out by arithmetic, before anything is listed or loaded."""

import math
from collections.abc import Mapping, Sized

from tsc.errors import InputError

MAX_ENTRIES = 100
MAX_CASES = 200  # SUMO loads each one before any work starts
MAX_TRAININGS = 1000
MAX_EPISODES = 100_000
MAX_TRIALS = 10_000


def grid_size(values: Mapping[str, Sized]) -> int:
    """Count the combinations of the values of --vary or --sweep."""
    return math.prod(map(len, values.values()))


def require_at_most(limit: int, count: int, things: str, fix: str) -> None:
    """Refuse a study that has more `things` than the limit."""
    if count > limit:
        raise InputError(f"This study has {count:,} {things}, and the limit is {limit:,}. {fix}")
