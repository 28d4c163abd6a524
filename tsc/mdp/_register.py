"""What an observation or a reward remembers of each traveller."""

import itertools
from collections import defaultdict
from collections.abc import Collection
from functools import lru_cache

import numpy as np

from tsc import Array


@lru_cache(256)
def ones(travellers: int) -> Array:
    """Give a weight of 1 for each of so many travellers. The array is shared, so leave it as it is."""
    return np.ones(travellers)


class Register:
    """A `table` with a row for each traveller of an episode. A new row holds the `first` values."""

    def __init__(self, *first: float) -> None:
        self._first = first
        self._rows: dict[str, int] = defaultdict(itertools.count().__next__)
        self.table: Array = np.zeros((0, len(first)))

    def rows(self, ids: Collection[str]) -> Array:
        """Find each traveller's row, adding any that are new. That may replace `table` with a longer one."""
        rows = np.fromiter(map(self._rows.__getitem__, ids), np.intp, len(ids))
        if len(self._rows) > len(self.table):
            self.table = np.concatenate([self.table, np.tile(self._first, (len(self._rows), 1))])
        return rows
