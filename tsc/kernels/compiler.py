"""Compile a kernel. Importing this file loads Numba."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import numba
from filelock import FileLock, Timeout
from numba.core import event
from numba.core.registry import cpu_target

from tsc import lifetime
from tsc.kernels import Kernel, folders
from tsc.kernels.cache import CacheInFolder, CheckedCache
from tsc.plugins.loading import entered

_TURN_SECONDS = 120  # the longest wait for another process to finish compiling

cpu_target.target_context.refresh()  # Numba's slow set-up, which would otherwise take place while others wait


def dispatcher(kernel: Kernel) -> Any:
    """Make Numba's dispatcher for a kernel. Nothing is written beside a user's code."""
    made = numba.njit(kernel.function, **kernel.options)
    with suppress(RuntimeError, OSError):  # no folder for a cache can be written to
        if kernel.function.__module__.startswith("tsc."):
            made._cache = CheckedCache(kernel)
        elif code := entered():
            made._cache = CacheInFolder(kernel, code.home / "kernels")
        elif folders.for_users is not None:
            made._cache = CacheInFolder(kernel, Path(folders.for_users))
    return made


class _Heartbeat(event.Listener):
    """Shows at each of the compiler's passes that the process has not stalled."""

    def on_start(self, _: object) -> None:
        lifetime.beat()

    def on_end(self, _: object) -> None:
        pass


@contextmanager
def turn_to_compile(machine_code: Any) -> Iterator[None]:
    """Hold the lock of a dispatcher's cache, so that of workers that start together one compiles and the rest load."""
    with ExitStack() as stack:
        if (folder := machine_code.stats.cache_path) is not None:
            lock = FileLock(Path(folder, "compiling.lock"), timeout=1)
            with suppress(OSError):  # without the lock it only repeats another's work
                for _ in range(_TURN_SECONDS):
                    lifetime.beat()
                    with suppress(Timeout):
                        stack.enter_context(lock)
                        break
        stack.enter_context(event.install_listener("numba:run_pass", _Heartbeat()))
        yield
