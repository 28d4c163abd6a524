"""Run independent tasks in parallel. One that fails, crashes or stalls does not lose the others."""

import tempfile
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any, NamedTuple

from tsc import lifetime, plugins
from tsc.backends.spawning import CONTEXT, Child, end
from tsc.backends.team import START_SECONDS, AwakeClock, Fault
from tsc.backends.watchdog import GRACE_SECONDS, watchdog
from tsc.errors import RunError


class PoolTask(NamedTuple):
    key: Any
    function: Callable[..., Any]  # at the top level of a module
    arguments: tuple[Any, ...]


def failure(fault: Fault) -> Exception:
    return fault.fatal(fault.cause) if fault.fatal else RunError(f"{fault.worker} failed: {fault.cause}")


def _attempt(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    try:
        return function(*arguments)
    except plugins.FAILURES as error:
        return Fault.of("The simulation", error)


def _serve(pipe: Connection, beats: Any, stall_seconds: float) -> None:
    def beat() -> None:
        beats.value += 1

    lifetime.listeners.append(beat)
    pipe.send(None)
    with watchdog(stall_seconds):
        while True:
            pipe.send(_attempt(*pipe.recv()))


class _Worker:
    def __init__(self, scratch: str, now: float, stall_seconds: float) -> None:
        self.beats = CONTEXT.RawValue("q", 0)
        self.child = Child("worker", scratch, _serve, self.beats, stall_seconds)
        self.task: PoolTask | None = None
        self.ready = False
        self.heard = (0, now)


class Pool:
    """Add tasks, also while iterating over the results. A result is the task's value, or a `Fault`."""

    def __init__(self, workers: int, stall_seconds: float, isolated: bool = False) -> None:
        """With one worker the tasks run in this process, under its watchdog, unless they must be `isolated`."""
        self._workers, self._here, self._patience = workers, workers == 1 and not isolated, stall_seconds
        self._waiting: deque[PoolTask] = deque()
        self._started: list[_Worker] = []
        self._scratch = tempfile.TemporaryDirectory(prefix="tsc-", ignore_cleanup_errors=True)

    @property
    def size(self) -> int:
        """How many tasks run at once."""
        return self._workers

    def add(self, key: Any, function: Callable[..., Any], *arguments: Any) -> None:
        """A `Path` among the arguments is a folder that the task fills."""
        self._waiting.append(PoolTask(key, function, arguments))

    def drop(self, unwanted: Callable[[Any], bool]) -> None:
        """Forget the tasks that have not begun and whose keys are `unwanted`."""
        self._waiting = deque(task for task in self._waiting if not unwanted(task.key))

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, *_: object) -> None:
        end(worker.child for worker in self._started)
        self._scratch.cleanup()

    def __iter__(self) -> Iterator[tuple[Any, Any]]:
        while self._here and self._waiting:
            task = self._waiting.popleft()
            yield task.key, _attempt(task.function, task.arguments)
        clock = AwakeClock()
        while self._waiting or any(worker.task for worker in self._started):
            while self._waiting:
                worker = next((worker for worker in self._started if worker.task is None), None)
                if worker is None and len(self._started) < self._workers:
                    self._started.append(worker := _Worker(self._scratch.name, clock(), self._patience))
                if worker is None:
                    break
                worker.task, worker.heard = self._waiting.popleft(), (worker.beats.value, clock())
                if worker.ready:
                    self._send(worker)
            readable = wait([worker.child.pipe for worker in self._started if worker.task], 0.5)
            for worker in [worker for worker in self._started if worker.task]:
                yield from self._check(worker, worker.child.pipe in readable, clock())

    def _send(self, worker: _Worker) -> None:
        assert worker.task is not None
        with suppress(OSError):  # a dead worker shows when its pipe is read
            worker.child.pipe.send(worker.task[1:])

    def _check(self, worker: _Worker, readable: bool, now: float) -> Iterator[tuple[Any, Any]]:
        assert worker.task is not None
        key, fault = worker.task.key, None
        if readable:
            try:
                result = worker.child.pipe.recv()
            except (EOFError, OSError):
                fault = Fault("The simulation", worker.child.how_it_died(), died=True)
            else:
                if worker.ready:
                    worker.task = None
                    yield key, result
                else:
                    worker.ready, worker.heard = True, (worker.beats.value, now)
                    self._send(worker)
        elif worker.beats.value != worker.heard[0]:
            worker.heard = (worker.beats.value, now)
        elif now - worker.heard[1] > (self._patience + GRACE_SECONDS if worker.ready else START_SECONDS):
            cause = f"it made no progress for {self._patience:g} s (--stall-timeout).{worker.child.whereabouts()}"
            fault = Fault("The simulation", cause)
        if fault:
            end([worker.child])
            self._started.remove(worker)
            yield key, fault
