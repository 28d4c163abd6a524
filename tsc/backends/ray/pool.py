"""A pool whose tasks run on a Ray cluster."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from tsc.backends.pool import WORKER, Pool, PoolTask, attempt
from tsc.backends.ray.code import FilesLacking, Report, report_on, take_report
from tsc.backends.ray.connection import connected, get, lost
from tsc.backends.ray.shipping import Files, Shipment, Shipper, read_files, write_files
from tsc.backends.spawning import WORKER_ENVIRONMENT
from tsc.backends.team import START_SECONDS, AwakeClock, Fault
from tsc.errors import RunError
from tsc.plugins.loading import files_read

_RETRIES = 10  # of a task whose node is lost; a fault of the task itself is never tried again


class _Outcome(NamedTuple):
    """What comes back of a task."""

    result: Any
    folders: list[Files]  # those that it filled
    report: Report | None  # on its user's code


@cache
def _local_pool(stall_seconds: float) -> Pool:
    """Give the one process that a Ray worker keeps, so that crashes and hangs are found just as on one machine."""
    return Pool(1, stall_seconds, isolated=True)


def _attempt_with_reads(task: PoolTask) -> tuple[Any, dict[str, str]]:
    """Run a task in this process. Returns its value or a `Fault`, and what the user's code has read either way."""
    return attempt(task), files_read()


def _work(shipment: Shipment, stall_seconds: float) -> _Outcome:
    """Run a task on a node, with folders of that node in place of those that it is to fill."""
    with tempfile.TemporaryDirectory(prefix="tsc-") as scratch:
        task: PoolTask = shipment.unpack(Path(scratch), partial(get, seconds=START_SECONDS))
        arguments = [
            Path(scratch, f"out-{at}") if isinstance(argument, Path) else argument
            for at, argument in enumerate(task.arguments)
        ]
        pool = _local_pool(stall_seconds)
        pool.add(None, _attempt_with_reads, task._replace(arguments=tuple(arguments)), code=task.code, group=task.group)
        answer = dict(pool)[None]
        result, reads = (answer, {}) if isinstance(answer, Fault) else answer
        folders = [read_files(argument) for argument in arguments if isinstance(argument, Path)]
        return _Outcome(result, folders, report_on(task.code, reads) if task.code else None)


class RayPool(Pool):
    """A `Pool` on a Ray cluster."""

    def __init__(self, address: str | None, workers: int | None, stall_seconds: float) -> None:
        """Without a number of `workers`, it has one for each CPU that the cluster has at the time."""
        super().__init__(workers or 0, stall_seconds)
        self._address, self._stack = address, ExitStack()
        self._running: dict[Any, PoolTask] = {}  # by the reference to its outcome

    def __enter__(self) -> "RayPool":
        self._stack.enter_context(connected(self._address))
        import ray

        self._ray, self._shipper = ray, Shipper(ray.put)
        self._task = ray.remote(max_retries=_RETRIES, runtime_env={"env_vars": WORKER_ENVIRONMENT})(_work)
        return self

    def __exit__(self, *_: object) -> None:
        with self._stack:
            for reference in self._running:
                self._ray.cancel(reference, force=True)
        super().__exit__()

    @property
    def size(self) -> int:
        return self._workers or max(self._cpus(), 1)

    def _cpus(self) -> int:
        """Count the CPUs that the cluster has now."""
        return int(self._ray.cluster_resources().get("CPU", 0))

    def __iter__(self) -> Iterator[tuple[Any, Any]]:
        clock = AwakeClock()
        possible = clock()  # the last time at which any work could be done
        while self._waiting or self._running:
            for _ in range(min(self.size - len(self._running), len(self._waiting))):
                task = self._waiting.popleft()
                shipment = self._shipper.pack(task._replace(key=None))
                self._running[self._task.remote(shipment, self._patience)] = task
            for reference in self._ray.wait(list(self._running), timeout=0.5)[0]:
                task = self._running.pop(reference)
                try:
                    result = self._result(reference, task)
                except FilesLacking:
                    assert task.code is not None
                    self._shipper.forget(task.code)
                    self._waiting.appendleft(task)
                else:
                    yield task.key, result
            if self._cpus():
                possible = clock()
            elif clock() - possible > max(self._patience, START_SECONDS):
                raise RunError("The Ray cluster has no CPU to work on. Add a node, and repeat the command.")

    def _result(self, reference: Any, task: PoolTask) -> Any:
        """Fetch a task's result, and write the folders that it filled. Raises `FilesLacking`."""
        try:
            outcome = self._ray.get(reference, timeout=self._patience)
        except self._ray.exceptions.RayError as error:
            return lost(WORKER, error)._replace(died=True)
        if task.code and outcome.report:
            try:
                take_report(task.code, outcome.report)
            except RunError as error:
                return Fault.of(WORKER, error)
        folders = [argument for argument in task.arguments if isinstance(argument, Path)]
        for folder, files in zip(folders, outcome.folders, strict=True):
            shutil.rmtree(folder, ignore_errors=True)
            write_files(files, folder)
        return outcome.result
