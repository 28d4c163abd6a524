"""The workers of a study, and what surrounds any command that may run a user's code."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from tsc import plugins
from tsc.backends.pool import Pool
from tsc.backends.ray_pool import RayPool
from tsc.backends.watchdog import watchdog
from tsc.config.training import check_backend
from tsc.options import build, option
from tsc.runtime.job import STALL_SECONDS, cores


@dataclass(frozen=True)
class WorkerOption:
    workers: int | None = option(None, "simulations at once (default: one per core)", low=1)
    stall_timeout: float = option(
        2 * STALL_SECONDS, "seconds without progress after which an episode or a training fails", low=1
    )

    def count(self, tasks: int) -> int:
        return max(min(self.workers or cores(), tasks), 1)

    def pool(self, tasks: int, isolated: bool = True) -> Pool:
        return Pool(self.count(tasks), self.stall_timeout, isolated)


@dataclass(frozen=True)
class BackendOptions:
    backend: str = option("processes", "where trainings and episodes run", choices=("processes", "ray"))
    ray_address: str | None = option(None, "the Ray cluster to join (default: start one on this machine)")

    def __post_init__(self) -> None:
        check_backend(self.backend, self.ray_address)

    def pool(self, workers: WorkerOption, tasks: int) -> Pool:
        if self.backend == "ray":
            return RayPool(self.ray_address, workers.workers, workers.stall_timeout)
        return workers.pool(tasks)


@contextmanager
def running_user_code(given: Mapping[str, Any]) -> Iterator[None]:
    """Its errors, exits and hangs become a `RunError`, and nothing of it stays in this process."""
    with plugins.user_code(), watchdog(build(WorkerOption, given).stall_timeout):
        yield
