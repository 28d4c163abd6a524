"""A pool whose tasks run on a Ray cluster. Nodes need the package installed, and no shared file system."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import Any

from tsc.backends.parcel import Outcome, Parcel
from tsc.backends.pool import Pool
from tsc.backends.ray import connected, lost
from tsc.backends.spawning import WORKER_ENVIRONMENT
from tsc.backends.team import START_SECONDS, AwakeClock
from tsc.errors import RunError

_RETRIES = 10  # of a task whose node is lost; a fault of the task itself is never tried again


@cache
def _own_pool(stall_seconds: float) -> Pool:
    """Each Ray worker keeps one process, so that crashes and hangs are found just as on one machine."""
    return Pool(1, stall_seconds, isolated=True)


def _work(content: Any, stall_seconds: float) -> Outcome:
    def attempt(function: Callable[..., Any], arguments: Sequence[Any]) -> Any:
        pool = _own_pool(stall_seconds)
        pool.add(None, function, *arguments)
        return dict(pool)[None]

    with tempfile.TemporaryDirectory(prefix="tsc-") as scratch:
        return Parcel.run(content, Path(scratch), attempt)


class RayPool(Pool):
    def __init__(self, address: str | None, workers: int | None, stall_seconds: float) -> None:
        """Without a number of `workers`, it has one for each CPU that the cluster has at the time."""
        super().__init__(workers or 0, stall_seconds)
        self._address, self._stack = address, ExitStack()
        self._running: dict[Any, tuple[Any, Parcel]] = {}

    def __enter__(self) -> "RayPool":
        self._stack.enter_context(connected(self._address))
        import ray

        self._ray = ray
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
        return int(self._ray.cluster_resources().get("CPU", 0))

    def __iter__(self) -> Iterator[tuple[Any, Any]]:
        clock = AwakeClock()
        possible = clock()  # the last time at which any work could be done
        while self._waiting or self._running:
            for _ in range(min(self.size - len(self._running), len(self._waiting))):
                task = self._waiting.popleft()
                parcel = Parcel(task.function, task.arguments)
                self._running[self._task.remote(parcel.content, self._patience)] = (task.key, parcel)
            for reference in self._ray.wait(list(self._running), timeout=0.5)[0]:
                key, parcel = self._running.pop(reference)
                yield key, self._result(reference, parcel)
            if self._cpus():
                possible = clock()
            elif clock() - possible > max(self._patience, START_SECONDS):
                raise RunError("The Ray cluster has no CPU to work on. Add a node, and repeat the command.")

    def _result(self, reference: Any, parcel: Parcel) -> Any:
        try:
            outcome = self._ray.get(reference, timeout=self._patience)
        except self._ray.exceptions.RayError as error:
            return lost("The simulation", error)._replace(died=True)
        return parcel.deliver(outcome)
