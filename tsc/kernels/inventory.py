"""Name the machine code that one process has loaded, so that another can load it too.

Only tsc's kernels are named. A user's may read global values that their code sets while it runs.
"""

import importlib
import pickle
from typing import NamedTuple

from tsc import kernels


class Entry(NamedTuple):
    """A kernel at the top level of a module, with one signature."""

    module: str
    name: str
    signature: bytes  # pickled, since reading it imports Numba


def since(before: list[int]) -> tuple[Entry, ...]:
    """List what this process has gained since `kernels.loaded` gave `before`."""
    gained = [(kernels._kernels[number].function, signature) for number, signature in kernels.gained_since(before)]
    return tuple(
        Entry(function.__module__, function.__qualname__, pickle.dumps(signature))
        for function, signature in gained
        if function.__module__.startswith("tsc.")
    )


def load(entry: Entry) -> None:
    """Load or compile the machine code of an entry."""
    getattr(importlib.import_module(entry.module), entry.name).load(pickle.loads(entry.signature))
