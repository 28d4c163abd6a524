"""Start libsumo in a process that was forked for one episode, where a seed gives one result. Linux only."""

import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from tsc.sim.sumo import connection, heap

AVAILABLE = sys.platform == "linux"
_STDERR = 2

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
    """Start SUMO in this `unused` process. It works in `folder`, and its errors reach only its log."""
    global unused
    unused = False
    surroundings: AbstractContextManager[None] = _Aside(folder)
    if not _is_shared:
        surroundings.__enter__()  # for good
        surroundings = nullcontext()
    return _loader.submit(connection.InProcess, arguments, surroundings, explain).result()


class _Aside:
    """The context of a call to SUMO: in its folder, and with standard error leading nowhere."""

    def __init__(self, folder: Path) -> None:
        self._folder = os.fsencode(folder)
        self._stderr, self._nowhere = os.dup(_STDERR), os.open(os.devnull, os.O_WRONLY)

    def __enter__(self) -> None:
        try:
            self._before = os.getcwdb()
        except FileNotFoundError:
            self._before = self._folder
        os.chdir(self._folder)
        os.dup2(self._nowhere, _STDERR)

    def __exit__(self, *_: object) -> None:
        os.dup2(self._stderr, _STDERR)
        os.chdir(self._before)
