"""Run independent tasks in parallel. One that fails, crashes or stalls does not lose the others."""

import tempfile
from collections import deque
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any, NamedTuple

from tsc import lifetime, plugins
from tsc.backends.spawning import CONTEXT, Child, end
from tsc.backends.team import START_SECONDS, AwakeClock, Fault
from tsc.plugins.code import Code
from tsc.plugins.loading import enter, entered
from tsc.residents.watchdog import GRACE_SECONDS, watchdog

WORKER = "The simulation"  # as messages call it


class PoolTask(NamedTuple):
    """One call, as `Pool.add` describes it."""

    key: Any
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    code: Code | None
    group: Hashable

    @property
    def tenant(self) -> Hashable:
        """What a process is bound to once it has run this task. None leaves it free for any."""
        return (self.code, self.group) if self.code else None


def attempt(task: PoolTask) -> Any:
    """Run a task in this process. Returns its value, or a `Fault`."""
    try:
        enter(task.code)
        return task.function(*task.arguments)
    except plugins.FAILURES as error:
        return Fault.of(WORKER, error)


def _serve(pipe: Connection, beats: Any, stall_seconds: float) -> None:
    """Live as a worker: say that it is ready, and then run the tasks that come."""

    def beat() -> None:
        beats.value += 1

    lifetime.listeners.append(beat)
    pipe.send(None)
    with watchdog(stall_seconds):
        while True:
            pipe.send(attempt(pipe.recv()))


class _Worker:
    """A pool's view of one of its processes."""

    def __init__(self, scratch: str, stall_seconds: float) -> None:
        self.beats = CONTEXT.RawValue("q", 0)
        self.child = Child("worker", scratch, _serve, self.beats, stall_seconds)
        self.task: PoolTask | None = None
        self.tenant: Hashable = None
        self.is_ready = False
        self.last_beats = 0
        self.last_heard = 0.0

    def note_life(self, now: float) -> None:
        """Note that the process has shown itself alive at the time `now`."""
        self.last_beats = self.beats.value
        self.last_heard = now

    def send_task(self) -> None:
        """Send the process its task."""
        assert self.task is not None
        with suppress(OSError):  # a dead worker shows when its pipe is read
            self.child.pipe.send(self.task._replace(key=None, group=None))


class Pool:
    """Runs tasks side by side.

    Iterating over it yields each task's key and its result, which is its value or a `Fault`. Tasks may be added
    meanwhile.
    """

    def __init__(self, workers: int, stall_seconds: float, isolated: bool = False) -> None:
        """With one worker, the tasks that this process can run do so, unless they must be `isolated`."""
        self._workers = workers
        self._patience = stall_seconds
        self._runs_here = workers == 1 and not isolated
        self._waiting: deque[PoolTask] = deque()
        self._started: list[_Worker] = []
        self._scratch = tempfile.TemporaryDirectory(prefix="tsc-", ignore_cleanup_errors=True)

    @property
    def size(self) -> int:
        """How many tasks run at once."""
        return self._workers

    def add(
        self, key: Any, function: Callable[..., Any], *arguments: Any, code: Code | None = None, group: Hashable = None
    ) -> None:
        """Add a task.

        Args:
            key: What its result is paired with.
            function: One at the top level of a module.
            arguments: Its arguments. A `Path` among them is a folder that the task fills.
            code: The version of the user's code that it runs. No other version shares its process.
            group: Nor does a task of that code from another group.
        """
        self._waiting.append(PoolTask(key, function, arguments, code, group))

    def drop(self, is_unwanted: Callable[[Any], bool]) -> list[Any]:
        """Forget the tasks that have not begun and whose keys are unwanted. Returns those keys."""
        dropped = [task.key for task in self._waiting if is_unwanted(task.key)]
        self._waiting = deque(task for task in self._waiting if not is_unwanted(task.key))
        return dropped

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, *_: object) -> None:
        end(worker.child for worker in self._started)
        self._scratch.cleanup()

    def __iter__(self) -> Iterator[tuple[Any, Any]]:
        clock = AwakeClock()
        while self._waiting or self._busy():
            if self._runs_here and self._waiting and self._waiting[0].code == entered() and not self._busy():
                task = self._waiting.popleft()
                yield task.key, attempt(task)
                continue
            while self._waiting and len(self._busy()) < self._workers:
                self._begin_task(clock())
            readable = wait([worker.child.pipe for worker in self._busy()], 0.5)
            for worker in self._busy():
                yield from self._check(worker, worker.child.pipe in readable, clock())

    def _busy(self) -> list[_Worker]:
        """List the workers that have a task."""
        return [worker for worker in self._started if worker.task]

    def _begin_task(self, now: float) -> None:
        """Give a waiting task to an idle worker. One that needs no new process goes first."""
        idle = {worker.tenant: worker for worker in self._started if not worker.task}
        task = next((task for task in self._waiting if task.tenant in idle), self._waiting[0])
        del self._waiting[next(at for at, waiting in enumerate(self._waiting) if waiting is task)]
        worker = idle.get(task.tenant) or idle.get(None)
        if worker is None:
            if len(self._started) == self._workers:
                self._end(next(iter(idle.values())))
            worker = _Worker(self._scratch.name, self._patience)
            self._started.append(worker)
        worker.task, worker.tenant = task, task.tenant
        worker.note_life(now)
        if worker.is_ready:
            worker.send_task()

    def _end(self, worker: _Worker) -> None:
        """Kill a worker, and make room for another."""
        end([worker.child])
        self._started.remove(worker)

    def _check(self, worker: _Worker, has_message: bool, now: float) -> Iterator[tuple[Any, Any]]:
        """Yield the result of a busy worker's task, if it has one or never will."""
        assert worker.task is not None
        key = worker.task.key
        if has_message:
            try:
                result = worker.child.pipe.recv()
            except (EOFError, OSError):
                result = Fault(WORKER, worker.child.how_it_died(), died=True)
                self._end(worker)
            else:
                if not worker.is_ready:
                    worker.is_ready = True
                    worker.note_life(now)
                    worker.send_task()
                    return
            worker.task = None
            yield key, result
        elif worker.beats.value != worker.last_beats:
            worker.note_life(now)
        elif now - worker.last_heard > (self._patience + GRACE_SECONDS if worker.is_ready else START_SECONDS):
            cause = f"it made no progress for {self._patience:g} s (--stall-timeout).{worker.child.whereabouts()}"
            self._end(worker)
            yield key, Fault(WORKER, cause)
