"""Start libsumo in a process that was forked for one episode, where a seed gives one result. Linux only."""

import os
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, chdir, contextmanager, nullcontext
from pathlib import Path

from tsc.sim.sumo import connection, heap

AVAILABLE = sys.platform == "linux"
_TERMINAL = (1, 2)

unused = False  # whether this process was forked for an episode, and has not yet started SUMO
_loader: ThreadPoolExecutor
_is_shared = False


def can_be_forked_here() -> bool:
    """Say whether a fork of this process would load SUMO as a new process does."""
    return heap.is_reserved() and connection.InProcess.never_started


def prepare() -> None:
    """Prepare a fork for `start_here`, before any thread is started in it."""
    global _loader, unused
    _loader, unused = heap.thread_with_heap(), True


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
