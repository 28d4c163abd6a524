"""Name the machine code that one process has loaded, so that another can load it too.

Only tsc's kernels are named. A user's may read global values that their code sets while it runs.
"""

import importlib
import pickle
from itertools import zip_longest
from typing import NamedTuple

from tsc import kernels


class Entry(NamedTuple):
    """A kernel at the top level of a module, with one signature."""

    module: str
    name: str
    signature: bytes  # pickled, since reading it imports Numba


def since(before: list[int]) -> tuple[Entry, ...]:
    """List what this process has gained since `kernels.loaded` gave `before`."""
    counts = zip_longest(before, kernels.loaded(), fillvalue=0)
    return tuple(
        Entry(kernel.function.__module__, kernel.function.__qualname__, pickle.dumps(signature))
        for kernel, (earlier, now) in zip(kernels._kernels, counts, strict=True)
        if now > earlier and kernel.function.__module__.startswith("tsc.")
        for signature in kernel.machine_code.signatures[earlier:]
    )


def load(entry: Entry) -> None:
    """Load or compile the machine code of an entry."""
    getattr(importlib.import_module(entry.module), entry.name).load(pickle.loads(entry.signature))
