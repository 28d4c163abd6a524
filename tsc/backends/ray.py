"""The hub and the workers as Ray actors. Nodes need the package installed, and no shared file system."""

import logging
import os
import signal
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from tsc import plugins
from tsc.backends.parcel import Files, code_files, scenario_files, write_files
from tsc.backends.spawning import WORKER_ENVIRONMENT
from tsc.backends.sweeper import sweeping
from tsc.backends.team import HUB, START_SECONDS, Fault, RemoteHub, Team, TeamLost, within, work
from tsc.errors import InputError
from tsc.runtime.hub.hub import Hub
from tsc.runtime.job import Job
from tsc.runtime.messages import TrainingState

_TICK = 0.05


class PackedJob(NamedTuple):
    """A job with the contents of its scenario and of the snapshot of the user's code."""

    job: Job
    scenario: Files
    code: Files
    members: tuple[Any, ...]  # for each scenario of a rotation, its files in Ray's store, which spills to disk

    @staticmethod
    def of(job: Job) -> "PackedJob":
        import ray

        code, members = code_files(job.policy.code) if job.policy.code else {}, job.rotation and job.rotation.members
        stored = (ray.put({name: path.read_bytes() for path, name in own.files.items()}) for own in members or ())
        return PackedJob(job, scenario_files(job.site.scenario), code, tuple(stored))

    def with_members(self, job: Job, folder: Path) -> Job:
        """Only actors need them."""
        if not job.rotation:
            return job
        places = [
            write_files(_get(own, job.runtime.stall_timeout), folder / str(n)) for n, own in enumerate(self.members)
        ]
        return replace(job, rotation=job.rotation.moved_to(places))

    def unpack(self, folder: Path) -> Job:
        write_files(self.scenario, folder)
        job, policy = self.job, self.job.policy
        if not all(path.is_file() for path in plugins.files_named(policy.names)):  # on another machine
            policy = policy.renamed(partial(plugins.pinned, plugins.stored_snapshot(self.code.__getitem__, folder)))
        return replace(
            job, site=replace(job.site, scenario=job.site.scenario.moved_to(folder)), policy=policy, folder=None
        )


class _Host:
    """A Ray actor that holds the hub, or lives as one worker."""

    def hold(self, packed: PackedJob, start: TrainingState) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="tsc-")
        self._hub = Hub(packed.unpack(Path(self._folder.name)), start)

    def call(self, method: str, *arguments: Any) -> Any:
        return getattr(self._hub, method)(*arguments)

    def place(self) -> str:
        import ray

        return f"process {os.getpid()} on node {ray.get_runtime_context().get_node_id()[:8]}"

    def work(self, packed: PackedJob, name: str, hub: Any) -> Fault:
        """Ray repeats a call that the network lost, and the hub ignores the repeat."""
        remote = RemoteHub(lambda *call: _get(hub.call.remote(*call), packed.job.runtime.stall_timeout))
        with tempfile.TemporaryDirectory(prefix="tsc-") as folder:
            job = packed.unpack(Path(folder, "site"))
            return work(name, packed.with_members(job, Path(folder)) if name.startswith("actor") else job, remote)


def lost(worker: str, error: Exception) -> Fault:
    return Fault(worker, f"Ray lost it: {' '.join(str(error).split())[:400]}")


def _get(reference: Any, seconds: float) -> Any:
    import ray

    return within(seconds, partial(ray.get, reference))


@contextmanager
def connected(address: str | None) -> Iterator[None]:
    """Join a cluster or start one, unless the caller already has."""
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    import ray

    if ray.is_initialized():
        yield
        return
    on_terminate = signal.getsignal(signal.SIGTERM)
    local = {} if address else {"include_dashboard": False, "_node_ip_address": "127.0.0.1"}
    before = psutil.Process().children()
    try:
        ray.init(address or "local", logging_level=logging.ERROR, log_to_driver=False, **local)
    except (ConnectionError, ValueError) as error:
        raise InputError(f"No Ray cluster answers at --ray-address {address} ({error}). Check `ray status`.") from None
    with sweeping(child.pid for child in psutil.Process().children() if child not in before):
        try:
            if signal.getsignal(signal.SIGTERM) is not on_terminate:
                signal.signal(signal.SIGTERM, on_terminate)
            yield
        finally:
            ray.shutdown()


class RayTeam(Team):
    def __init__(self) -> None:
        import ray

        self._ray = ray
        self._hosts: dict[str, Any] = {}
        self._lives: dict[Any, str] = {}  # the worker behind each running call

    def _start(self, name: str, **placement: Any) -> Any:
        if name in self._hosts:
            self._ray.kill(self._hosts[name])
        self._lives = {life: worker for life, worker in self._lives.items() if worker != name}
        self._hosts[name] = (
            self._ray.remote(_Host).options(runtime_env={"env_vars": WORKER_ENVIRONMENT}, **placement).remote()
        )
        return self._hosts[name]

    def start_hub(self, job: Job, start: TrainingState) -> str:
        from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

        self._job, self._packed = job, self._ray.put(PackedJob.of(job))
        # Beside the supervisor, which writes the replay to disk and without which the run ends anyway.
        here = NodeAffinitySchedulingStrategy(self._ray.get_runtime_context().get_node_id(), soft=True)
        host = self._start(HUB, num_cpus=0, scheduling_strategy=here, max_task_retries=3)
        self._answer(host.hold.remote(self._packed, start), START_SECONDS)
        return str(self._answer(host.place.remote(), START_SECONDS))

    def start_worker(self, name: str) -> str:
        """A worker asks for a whole CPU only if half the cluster holds them all, so they fit after losing nodes."""
        job, resources = self._job, self._ray.cluster_resources()
        cpus = min(1.0, 0.5 * resources.get("CPU", 0) // ((job.actors + len(job.shares)) / 100) / 100)
        gpus = 0.0
        if name.startswith("learner") and job.runtime.device != "cpu" and resources.get("GPU"):
            gpus = 1 / -(-len(job.shares) // int(resources["GPU"])) // 0.01 / 100
        host = self._start(name, num_cpus=cpus, num_gpus=gpus, scheduling_strategy="SPREAD")
        place = host.place.remote()
        self._lives[host.work.remote(self._packed, name, self._hosts[HUB])] = name
        try:
            return str(_get(place, START_SECONDS))
        except (TimeoutError, self._ray.exceptions.RayError):
            return "no node yet"

    def _answer(self, reference: Any, seconds: float) -> Any:
        try:
            return _get(reference, seconds)
        except (TimeoutError, self._ray.exceptions.RayError) as error:
            raise TeamLost(Fault(HUB, f"Ray lost it: {error}")) from None

    def call(self, method: str, *arguments: Any) -> Any:
        return self._answer(self._hosts[HUB].call.remote(method, *arguments), self._job.runtime.stall_timeout)

    def wait(self) -> list[Fault]:
        faults = []
        for life in self._ray.wait(list(self._lives), timeout=_TICK)[0]:
            name = self._lives.pop(life)
            try:
                faults.append(self._ray.get(life))
            except self._ray.exceptions.RayError as error:
                faults.append(lost(name, error))
        return faults

    def close(self) -> None:
        for host in self._hosts.values():
            self._ray.kill(host)
