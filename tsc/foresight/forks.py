"""Run functions in forks of this process, on the cores that are free, and leave none of them behind. Linux only."""

import gc
import os
import random
import signal
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe, wait
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from tsc import interrupts, kernels, lifetime, plugins, streams
from tsc.errors import InputError, RunError
from tsc.plugins import loading
from tsc.sim.sumo.connection import REPLY_SECONDS

_BEAT_SECONDS = 0.1
_LAST_WORDS_SECONDS = 1.0  # in which a fork that hangs can say where

Task = Callable[[int], Any]  # it gets the descriptor by which its fork answers, and must leave that open


class _Answer(NamedTuple):
    """A fork's last message. Each one before it is None, as a sign of life."""

    value: Any
    error: Exception | None = None
    kernels: bytes = b""  # those that it had to load
    reads: tuple[dict[str, str], ...] = ()  # the user's files that had been read, before and after the task


def free_cores() -> int:
    """Count the cores that no other process is running on at this instant, or 1 if there are none."""
    running = int(Path("/proc/loadavg").read_text(encoding="ascii").split()[3].partition("/")[0])
    return max(min(len(os.sched_getaffinity(0)), (os.cpu_count() or 1) - (running - 1)), 1)


def run_forked(tasks: Sequence[Task]) -> list[Any]:
    """Run each task in a fork of this process as it is now. Return their results in order, or raise an error of one."""
    results: dict[int, Any] = {}
    running: dict[Any, tuple[int, int]] = {}  # by its line, each fork's process id and the number of its task
    cores = free_cores() if len(tasks) > 1 else 1
    try:
        while len(results) < len(tasks):
            if len(running) < cores and (number := len(results) + len(running)) < len(tasks):
                _start(tasks[number], number, running)
                continue
            line, answer = _next_answer(list(running))
            process, number = running[line]
            _end(process, line)
            del running[line]
            if answer.error:
                raise answer.error
            kernels.load(answer.kernels)  # or every later fork would load them again
            loading.adopt_reads(*answer.reads)  # they decide a study's result too
            results[number] = answer.value
    except plugins.Hung:
        _raise_where_it_hangs(running)
        raise
    finally:
        for line, (process, _) in running.items():
            _end(process, line)
    return [results[number] for number in range(len(tasks))]


def _start(task: Task, number: int, running: dict[Any, tuple[int, int]]) -> None:
    """Fork a process for a task, and enter it in `running`. Signals wait until then, so that none can orphan it."""
    parent = os.getpid()
    random_state = random.getstate()  # Python seeds this generator anew in a fork
    near_end, far_end = Pipe(duplex=False)
    blocked = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    try:
        if not (process := os.fork()):
            random.setstate(random_state)
            _serve(task, far_end, parent, blocked)
        running[near_end] = process, number
    except OSError as error:
        raise RunError(f"A look-ahead could not start its copy of the simulation: {error.strerror}.") from None
    finally:
        far_end.close()
        signal.pthread_sigmask(signal.SIG_SETMASK, blocked)


def _next_answer(lines: list[Connection]) -> tuple[Any, _Answer]:
    """Wait for some fork to finish. Signs of life from any of them count as this process's."""
    while ready := wait(lines, REPLY_SECONDS):
        lifetime.note_progress()
        for line in lines:
            if line not in ready:
                continue
            try:
                answer = line.recv()
            except (EOFError, OSError):
                raise RunError("A look-ahead's copy of the simulation crashed, or was killed.") from None
            if answer is not None:
                return line, answer
    raise RunError(f"A look-ahead's copy of the simulation made no progress for {REPLY_SECONDS} s.")


def _raise_where_it_hangs(running: dict[Any, tuple[int, int]]) -> None:
    """Pass the watchdog's signal on to the forks, and raise the error of one that it finds in a user's code."""
    for process, _ in running.values():
        with suppress(ProcessLookupError):
            os.kill(process, signal.SIGVTALRM)
    deadline = time.monotonic() + _LAST_WORDS_SECONDS
    for line in running:
        with suppress(EOFError, OSError):
            while line.poll(max(deadline - time.monotonic(), 0)):
                if (answer := line.recv()) and isinstance(answer.error, RunError):
                    raise answer.error from None


def _end(process: int, line: Connection) -> None:
    """Kill a fork, and collect it. A handler of SIGCHLD may have done that already."""
    with suppress(ProcessLookupError, ChildProcessError):
        os.kill(process, signal.SIGKILL)
        os.waitpid(process, 0)
    line.close()


def _serve(task: Task, line: Connection, parent: int, blocked: set[Any]) -> NoReturn:
    """Be the fork. It leaves by `os._exit`, so no buffer is flushed and no temporary folder removed."""
    due = time.monotonic() + _BEAT_SECONDS

    def beat() -> None:
        nonlocal due
        if time.monotonic() > due:
            due = time.monotonic() + _BEAT_SECONDS
            line.send(None)

    try:
        gc.freeze()  # the parent's garbage has finalisers, and a collection would copy every page
        lifetime.kill_with_parent()
        lifetime.listeners[:] = [beat]
        streams.forward(lambda _stream, _text: None, is_terminal=False)
        interrupts.ignore()
        if os.getppid() == parent:
            signal.pthread_sigmask(signal.SIG_SETMASK, blocked)
            line.send(_attempt(task, line.fileno()))
    finally:
        os._exit(0)


def _attempt(task: Task, descriptor: int) -> _Answer:
    """Run a task, and turn any failure into an error that can be sent."""
    before, reads = kernels.loaded(), loading.files_read()
    try:
        return _Answer(task(descriptor), None, kernels.loaded_since(before), (reads, loading.files_read()))
    except InputError as error:
        return _Answer(None, InputError(str(error)))
    except RunError as error:
        return _Answer(None, RunError(f"In a look-ahead: {error}"))
    except plugins.FAILURES as error:
        if text := plugins.user_failure(error):
            return _Answer(None, RunError(f"In a look-ahead, your code {text}"))
        return _Answer(None, RunError(f"A look-ahead failed.\n{traceback.format_exc().rstrip()}"))
