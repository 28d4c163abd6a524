"""Load libsumo into a heap that nothing else has used. Linux only.

SUMO's result at some junctions depends on the order of addresses of the objects that it builds while loading. In a
used heap malloc hands out scattered gaps, and one seed then gives several results (on cologne1, 43.0 s or 44.1 s).

glibc gives each thread a heap, and after a fork the first new thread gets the oldest of those. So a process that forks
episodes has its first thread take that heap and leave it empty. In each fork, the first thread then loads SUMO.
"""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, chdir, contextmanager, nullcontext
from pathlib import Path

from tsc.lifetime import HELPER, start_helper_thread, threads
from tsc.sim.sumo import connection

AVAILABLE = sys.platform == "linux"
_HEAP_BYTES = 4096  # enough that Python asks malloc for them
_START_SECONDS = 60
_TERMINAL = (1, 2)

unused = False  # whether this process was forked for an episode, and has not yet started SUMO
_reserved_in = 0  # the id of the process that has kept a heap empty
_loader: ThreadPoolExecutor
_is_shared = False


def reserve_heap() -> None:
    """Keep a heap empty for the forks of this process. Call it in a new process, before any thread is started."""
    global _reserved_in
    if not AVAILABLE or threads() > 1:
        return
    taken = threading.Event()

    def hold() -> None:
        bytearray(_HEAP_BYTES)
        taken.set()
        threading.Event().wait()

    start_helper_thread(hold)
    if taken.wait(_START_SECONDS):
        _reserved_in = os.getpid()


def has_heap() -> bool:
    """Say whether a fork of this process would load SUMO as a new process does."""
    return _reserved_in == os.getpid() and connection.InProcess.never_started


def claim_heap() -> None:
    """Start the thread that will load SUMO. Call it in a fork, before any other thread is started."""
    global _loader, unused
    _loader = ThreadPoolExecutor(1, f"{HELPER}loader")
    _loader.submit(bytearray, _HEAP_BYTES).result(_START_SECONDS)
    unused = True


def share_with_user() -> None:
    """Leave the working directory and the terminal to a user's code, except while SUMO runs."""
    global _is_shared
    _is_shared = True


def start_here(arguments: list[str], folder: Path, explain: Callable[[str], Exception]) -> connection.InProcess:
    """Start SUMO in this `unused` process. It works in `folder`, and what it prints goes nowhere."""
    global unused
    unused = False
    surroundings: Callable[[], AbstractContextManager[object]] = _aside(folder)
    if not _is_shared:
        os.chdir(folder)
        _lead_terminal_to([os.open(os.devnull, os.O_WRONLY)] * len(_TERMINAL))
        surroundings = nullcontext
    return _loader.submit(connection.InProcess, arguments, surroundings, explain).result()


def _aside(folder: Path) -> Callable[[], AbstractContextManager[None]]:
    """Make the context for one call to SUMO: in `folder`, and away from the terminal."""
    terminal = [os.dup(number) for number in _TERMINAL]
    nowhere = [os.open(os.devnull, os.O_WRONLY)] * len(_TERMINAL)
    in_folder = chdir(str(folder))

    @contextmanager
    def aside() -> Iterator[None]:
        _lead_terminal_to(nowhere)
        try:
            with in_folder:
                yield
        finally:
            _lead_terminal_to(terminal)

    return aside


def _lead_terminal_to(descriptors: list[int]) -> None:
    """Put these in the place of standard output and standard error."""
    for descriptor, number in zip(descriptors, _TERMINAL, strict=True):
        os.dup2(descriptor, number)
