"""Where the episodes and trainings of a command run."""

from dataclasses import dataclass

from tsc.backends.hosts import Hosts
from tsc.backends.pool import Pool
from tsc.backends.ray.pool import RayPool
from tsc.config.settings import Settings
from tsc.errors import InputError, require_extra
from tsc.options import option
from tsc.runtime.job import STALL_SECONDS, cores


@dataclass(frozen=True)
class WorkerOptions:
    """The processes that run independent tasks."""

    workers: int | None = option(None, "simulations at once (default: one per core)", low=1)
    stall_timeout: float = option(
        2 * STALL_SECONDS, "seconds without progress after which an episode or a training fails", low=1
    )

    def pool(self, tasks: int, isolated: bool = True) -> Pool:
        """Make a pool on this machine for so many tasks. Unless it is `isolated`, one worker is this process."""
        return Pool(max(min(self.workers or cores(), tasks), 1), self.stall_timeout, isolated)


@dataclass(frozen=True)
class BackendOptions:
    """The machines of a comparison or a search."""

    backend: str = option("processes", "where trainings and episodes run", choices=("processes", "ray"))
    ray_address: str | None = option(None, "the Ray cluster to join (default: start one on this machine)")

    def __post_init__(self) -> None:
        check_backend(self.backend, self.ray_address)

    def pool(self, workers: WorkerOptions, tasks: int) -> Pool:
        """Make a pool on these machines for so many tasks."""
        if self.backend == "ray":
            return RayPool(self.ray_address, workers.workers, workers.stall_timeout)
        return workers.pool(tasks)


def check_backend(backend: str, ray_address: str | None) -> None:
    """Refuse an address without Ray, and Ray if it is not installed."""
    if ray_address and backend != "ray":
        raise InputError("--ray-address needs --backend ray. Add that, or leave the address out.")
    if backend == "ray":
        require_extra("ray", "ray", "--backend ray")


def hosts_for(settings: Settings) -> Hosts:
    """Make a command's hosts. Their time limit is read first, since a user's file may hang when it is imported."""
    return Hosts(settings.only(["stall_timeout"]).build(WorkerOptions).stall_timeout)
