"""Child processes: they show that they are alive, and never outlive their parent, however it dies."""

import ctypes
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable

from tsc import interrupts
from tsc.streams import tolerant

# Our processes run side by side; threads within each would only compete. These count when NumPy or torch is imported.
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
HELPER = "tsc-"  # begins the names of our threads
_PR_SET_PDEATHSIG = 1
_LIBC = ctypes.CDLL(None) if sys.platform == "linux" else None

listeners: list[Callable[[], None]] = []
progress = 0  # counts the signs of life from work that a call of a user's code is waiting for


def beat() -> None:
    """Tell whoever watches this process that its work is moving, and stop here if Ctrl-C has asked for that."""
    interrupts.check()
    for listener in listeners:
        listener()


def note_progress() -> None:
    """Beat, and tell the watchdog that the call under way waits for work that is moving, and so does not hang."""
    global progress
    progress += 1
    beat()


def kill_with_parent() -> None:
    """On Linux, have the kernel kill this process when its parent dies. It works on a frozen process too."""
    if _LIBC is not None:
        _LIBC.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def become_worker() -> None:
    """Set up a spawned process, so that it leaves Ctrl-C and SIGTERM to its parent, and ends when that does."""
    interrupts.ignore()  # Slurm and systemd signal every process of a job; the parent needs its workers to save
    sys.stdout, sys.stderr = tolerant(sys.stdout), tolerant(sys.stderr)
    kill_with_parent()
    parent = multiprocessing.parent_process()

    def follow() -> None:
        if parent is not None:
            parent.join()
            os._exit(1)

    start_helper_thread(follow)


def start_helper_thread(work: Callable[[], None]) -> threading.Thread:
    """Start a thread of tsc's that a fork of this process can do without."""
    thread = threading.Thread(target=work, name=f"{HELPER}{work.__name__}", daemon=True)
    thread.start()
    return thread


def threads() -> int:
    """Count the threads of this process, those of libraries included. Linux only."""
    return len(os.listdir("/proc/self/task"))


def has_other_threads() -> bool:
    """Say whether any thread runs here besides the main one and tsc's helpers. Linux only."""
    return threads() > 1 + sum(thread.name.startswith(HELPER) for thread in threading.enumerate())


def manner_of_death(code: int | None) -> str:
    """Describe how a process has ended, from its exit code, which is negative for a signal."""
    if code is not None and code < 0:
        hint = " (the system does this when memory runs out)" if code == -9 else ""
        return f"it was ended by {signal.Signals(-code).name}{hint}."
    return f"it exited with status {code}."
