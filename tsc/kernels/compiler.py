"""Compile a kernel. Importing this file loads Numba."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import numba
from filelock import FileLock
from numba.core.registry import cpu_target

from tsc import lifetime
from tsc.kernels.cache import CheckedCache

_COMPILE_SECONDS = 120
# Now, so that no process that is forked from this one has to.
cpu_target.target_context.refresh()


def dispatcher(function: Callable[..., Any], vectorised: bool, stored: bool) -> Any:
    """Machine code is `stored` beside its source or, if that is read-only, in the user's cache folder."""
    liberties = {"contract", "reassoc"} if vectorised else False
    made = numba.njit(function, error_model="numpy", boundscheck=not vectorised, fastmath=liberties)
    if stored:
        with suppress(RuntimeError):  # neither place can be written to
            made._cache = CheckedCache(function)
    return made


def first_call(kernel: Any, /, *arguments: Any, **named: Any) -> Any:
    """Workers that start together take turns, so that one compiles and the others load its work."""
    if (folder := kernel.stats.cache_path) is None:
        return kernel(*arguments, **named)
    with ExitStack() as turn:
        with suppress(OSError):  # without its turn it only repeats another's work
            turn.enter_context(FileLock(Path(folder, "compiling.lock"), timeout=_COMPILE_SECONDS))
        lifetime.beat()
        return kernel(*arguments, **named)
