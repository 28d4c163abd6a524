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
from typing import Any

import psutil

from tsc.backends.shipping import Shipment, Shipper
from tsc.backends.spawning import WORKER_ENVIRONMENT
from tsc.backends.sweeper import sweeping
from tsc.backends.team import HUB, START_SECONDS, Fault, RemoteHub, Team, TeamLost, within, work
from tsc.errors import InputError
from tsc.plugins.loading import enter
from tsc.runtime.hub.hub import Hub
from tsc.runtime.job import Job
from tsc.runtime.messages import TrainingState

_TICK = 0.05


class _Host:
    """A Ray actor that holds the hub, or lives as one worker."""

    def _unpack(self, shipment: Shipment) -> Job:
        self._folder = tempfile.TemporaryDirectory(prefix="tsc-")
        job: Job = shipment.unpack(Path(self._folder.name), partial(get, seconds=START_SECONDS))
        enter(job.policy.code)
        return job

    def hold(self, shipment: Shipment, start: TrainingState) -> None:
        """Become the hub."""
        self._hub = Hub(self._unpack(shipment), start)

    def call(self, method: str, *arguments: Any) -> Any:
        """Call a method of the hub."""
        return getattr(self._hub, method)(*arguments)

    def place(self) -> str:
        """Say where this actor runs, for the log."""
        import ray

        return f"process {os.getpid()} on node {ray.get_runtime_context().get_node_id()[:8]}"

    def work(self, shipment: Shipment, name: str, hub: Any) -> Fault:
        """Live as the worker `name`. Ray repeats a call that the network lost, and the hub ignores the repeat."""
        job = self._unpack(shipment)
        with self._folder:
            return work(name, job, RemoteHub(lambda *call: get(hub.call.remote(*call), job.runtime.stall_timeout)))


def lost(worker: str, error: Exception) -> Fault:
    """Describe a worker that Ray has lost."""
    return Fault(worker, f"Ray lost it: {' '.join(str(error).split())[:400]}")


def get(reference: Any, seconds: float) -> Any:
    """Fetch an object from Ray's store, with a deadline."""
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
    """A team of Ray actors."""

    def __init__(self) -> None:
        import ray

        self._ray = ray
        self._hosts: dict[str, Any] = {}
        self._lives: dict[Any, str] = {}  # the worker behind each running call

    def _start(self, name: str, **placement: Any) -> Any:
        """Start the actor for the hub or a worker, after ending any predecessor."""
        if name in self._hosts:
            self._ray.kill(self._hosts[name])
        self._lives = {life: worker for life, worker in self._lives.items() if worker != name}
        self._hosts[name] = (
            self._ray.remote(_Host).options(runtime_env={"env_vars": WORKER_ENVIRONMENT}, **placement).remote()
        )
        return self._hosts[name]

    def start_hub(self, job: Job, start: TrainingState) -> str:
        from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

        shipper, self._job = Shipper(self._ray.put), replace(job, folder=None)
        self._for_actors = self._ray.put(shipper.pack(self._job))
        self._for_others = self._ray.put(shipper.pack(self._job, with_rotation=False))
        # Beside the supervisor, which writes the replay to disk and without which the run ends anyway.
        here = NodeAffinitySchedulingStrategy(self._ray.get_runtime_context().get_node_id(), soft=True)
        host = self._start(HUB, num_cpus=0, scheduling_strategy=here, max_task_retries=3)
        self._answer(host.hold.remote(self._for_others, start), START_SECONDS)
        return str(self._answer(host.place.remote(), START_SECONDS))

    def start_worker(self, name: str) -> str:
        """Start it with a whole CPU only if half the cluster holds all workers, so that they fit after losing nodes."""
        job, resources = self._job, self._ray.cluster_resources()
        cpus = min(1.0, 0.5 * resources.get("CPU", 0) // ((job.actors + len(job.shares)) / 100) / 100)
        gpus = 0.0
        if name.startswith("learner") and job.runtime.device != "cpu" and resources.get("GPU"):
            gpus = 1 / -(-len(job.shares) // int(resources["GPU"])) // 0.01 / 100
        host = self._start(name, num_cpus=cpus, num_gpus=gpus, scheduling_strategy="SPREAD")
        place = host.place.remote()
        shipment = self._for_actors if name.startswith("actor") else self._for_others
        self._lives[host.work.remote(shipment, name, self._hosts[HUB])] = name
        try:
            return str(get(place, START_SECONDS))
        except (TimeoutError, self._ray.exceptions.RayError):
            return "no node yet"

    def _answer(self, reference: Any, seconds: float) -> Any:
        """Fetch the hub's answer to a call. Raises `TeamLost`."""
        try:
            return get(reference, seconds)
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
