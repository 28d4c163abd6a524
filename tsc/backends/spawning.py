"""Start child processes that are safe from a script, a notebook or the command line."""

import multiprocessing
import os
import signal
import sys
import tempfile
import types
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from typing import Any

from tsc import interrupts, lifetime
from tsc.plugins.loading import path_before_entering
from tsc.residents import watchdog
from tsc.sim.sumo import heap
from tsc.sim.sumo.launch import Launch

CONTEXT = multiprocessing.get_context("spawn")  # forking with a simulation open corrupts its outputs
WORKER_ENVIRONMENT = {
    **lifetime.ONE_THREAD,
    # Without these glibc returns each batch's memory to the system, and half the hub's time goes to page faults.
    "MALLOC_MMAP_THRESHOLD_": str(32 * 2**20),
    "MALLOC_TRIM_THRESHOLD_": str(128 * 2**20),
}
_EXIT_SECONDS = 10


def _child_main(pipe: Connection, scratch: str, target: Callable[..., None], *arguments: Any) -> None:
    """Set up a new process, run `target` in it, and exit."""
    heap.reserve_heap()
    lifetime.become_worker()
    Launch.scratch = scratch
    tempfile.tempdir = os.path.dirname(scratch)  # the parent's, even if that disk has filled since
    watchdog.dump_stack_on_request(scratch)
    with suppress(EOFError, ConnectionError, KeyboardInterrupt):  # the parent or the hub is gone, or is stopping
        target(pipe, *arguments)
    sys.stdout.flush()
    os._exit(0)  # unloading torch takes longer than all that is left to do


@contextmanager
def _ctrl_c_blocked() -> Iterator[None]:
    """Have new children inherit a blocked Ctrl-C, so that it cannot hit them while they are still importing."""
    if os.name != "posix":
        yield
        return
    resource_tracker.ensure_running()  # the first child would start it, and that lifts the block
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


class Child:
    """A process that runs `target(pipe, *arguments)`. Large arguments belong on the pipe."""

    def __init__(self, name: str, scratch: str, target: Callable[..., None], *arguments: Any) -> None:
        self._scratch = scratch
        self.pipe, childs_end = CONTEXT.Pipe()
        self.process = CONTEXT.Process(
            target=_child_main, args=(childs_end, scratch, target, *arguments), name=name, daemon=True
        )
        # Spawn would run the user's script again in the child; nothing of ours lives there.
        main, sys.modules["__main__"] = sys.modules["__main__"], types.ModuleType("__main__")
        added = {name: value for name, value in WORKER_ENVIRONMENT.items() if name not in os.environ}
        os.environ.update(added)
        path, sys.path = sys.path, path_before_entering()
        try:
            with interrupts.postponed(), _ctrl_c_blocked():  # a child that is half started ends in a traceback
                self.process.start()
        finally:
            sys.modules["__main__"], sys.path = main, path
            for name in added:
                del os.environ[name]
            childs_end.close()

    def interrupt(self) -> None:
        """Ask it to stop. Unlike Ctrl-C, this can be repeated without making it hurry."""
        if self.process.pid is not None and self.process.is_alive():
            os.kill(self.process.pid, signal.SIGTERM)

    def whereabouts(self) -> str:
        """Say where it is in a user's code, even inside a library that Python cannot interrupt."""
        if self.process.pid is None or not self.process.is_alive():
            return ""
        return watchdog.whereabouts(self._scratch, self.process.pid)

    def how_it_died(self) -> str:
        """Describe the end of a process whose pipe has closed."""
        self.process.join(_EXIT_SECONDS)
        return lifetime.manner_of_death(self.process.exitcode)


def end(children: Iterable[Child]) -> None:
    """Kill the processes, and wait until they are gone."""
    doomed = list(children)
    for child in doomed:
        child.process.kill()
    for child in doomed:
        child.process.join(_EXIT_SECONDS)
        child.pipe.close()
