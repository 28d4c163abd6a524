"""The hub and the workers of a training as Ray actors."""

import math
import os
import tempfile
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from tsc.backends.ray.code import FilesLacking, Report, report_on, take_report
from tsc.backends.ray.connection import get, lost
from tsc.backends.ray.shipping import Shipment, Shipper, discard_code
from tsc.backends.spawning import WORKER_ENVIRONMENT
from tsc.backends.team import HUB, START_SECONDS, Fault, RemoteHub, Team, TeamLost, work
from tsc.errors import RunError
from tsc.plugins.loading import enter, files_read
from tsc.runtime.hub.hub import Hub
from tsc.runtime.job import Job
from tsc.runtime.messages import TrainingState

_TICK = 0.05
_LEAVING_SECONDS = 10  # for the workers to hand in what a user's code wrote


class _RayActor:
    """A process on a node that holds the hub, or lives as one worker."""

    def _unpack(self, shipment: Shipment) -> Job:
        """Write the job's files on this node, and give this process over to its version of the user's code."""
        self._folder = tempfile.TemporaryDirectory(prefix="tsc-")
        job: Job = shipment.unpack(Path(self._folder.name), partial(get, seconds=START_SECONDS))
        self._code = job.policy.code
        self._reported: dict[str, str] = {}
        enter(self._code)
        return job

    def _news(self) -> Report | None:
        """Report on the user's code, if it has read anything since the last report."""
        reads = files_read()
        if self._code is None or reads == self._reported:
            return None
        self._reported = reads
        return report_on(self._code, reads, with_outputs=False)

    def _leave(self) -> Report | None:
        """Remove this process's files, after a last report on the user's code."""
        report = report_on(self._code, files_read()) if self._code else None
        self._folder.cleanup()
        discard_code()
        return report

    def hold(self, shipment: Shipment, start: TrainingState) -> None:
        """Become the hub."""
        self._hub = Hub(self._unpack(shipment), start)
        self._reports: list[Report] = []
        self._is_dismissed = False

    def call(self, report: Report | None, method: str, *arguments: Any) -> Any:
        """Call a method of the hub for a worker, and keep its `report` for the supervisor."""
        if self._is_dismissed:
            raise RunError("The training has ended.")
        if report:
            self._reports.append(report)
        return getattr(self._hub, method)(*arguments)

    def call_for_supervisor(self, method: str, *arguments: Any) -> tuple[Any, list[Report]]:
        """Call a method of the hub. Also returns the reports on all the work that its answer may rest on."""
        answer = self.call(self._news(), method, *arguments)
        reports, self._reports = self._reports, []
        return answer, reports

    def dismiss(self) -> tuple[None, Report | None]:
        """End the hub's work, and each worker's at its next call. Returns as `work` does."""
        self._is_dismissed = True
        return None, self._leave()

    def place(self) -> str:
        """Say where this actor runs, for the log."""
        import ray

        return f"process {os.getpid()} on node {ray.get_runtime_context().get_node_id()[:8]}"

    def work(self, shipment: Shipment, name: str, hub: Any) -> tuple[Fault, Report | None]:
        """Live as the worker `name`. Ray repeats a call that the network lost, and the hub ignores the repeat."""
        job = self._unpack(shipment)

        def call_hub(method: str, *arguments: Any) -> Any:
            return get(hub.call.remote(self._news(), method, *arguments), job.runtime.stall_timeout)

        return work(name, job, RemoteHub(call_hub)), self._leave()


class RayTeam(Team):
    """A team of Ray actors."""

    def __init__(self) -> None:
        import ray

        self._ray = ray
        self._actors: dict[str, Any] = {}
        self._lives: dict[Any, str] = {}  # the worker behind each running call

    def _start(self, name: str, **placement: Any) -> Any:
        """Start the actor for the hub or a worker, after ending any predecessor."""
        if name in self._actors:
            self._ray.kill(self._actors[name])
        self._lives = {life: worker for life, worker in self._lives.items() if worker != name}
        self._actors[name] = (
            self._ray.remote(_RayActor).options(runtime_env={"env_vars": WORKER_ENVIRONMENT}, **placement).remote()
        )
        return self._actors[name]

    def start_hub(self, job: Job, start: TrainingState) -> str:
        from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

        shipper = Shipper(self._ray.put)
        self._job = replace(job, folder=None)
        self._for_actors = self._ray.put(shipper.pack(self._job))
        self._for_others = self._ray.put(shipper.pack(self._job, with_rotation=False))
        # Beside the supervisor, which writes the replay to disk and without which the run ends anyway.
        here = NodeAffinitySchedulingStrategy(self._ray.get_runtime_context().get_node_id(), soft=True)
        actor = self._start(HUB, num_cpus=0, scheduling_strategy=here, max_task_retries=3)
        self._answer(actor.hold.remote(self._for_others, start), START_SECONDS)
        return str(self._answer(actor.place.remote(), START_SECONDS))

    def start_worker(self, name: str) -> str:
        """Start a worker. All of them reserve at most half the cluster's CPUs, so that they fit after losing nodes."""
        job, resources = self._job, self._ray.cluster_resources()
        cpus = min(1.0, _in_hundredths(0.5 * resources.get("CPU", 0) / (job.actors + len(job.shares))))
        gpus = 0.0
        if name.startswith("learner") and job.runtime.device != "cpu" and resources.get("GPU"):
            learners_per_gpu = math.ceil(len(job.shares) / int(resources["GPU"]))
            gpus = _in_hundredths(1 / learners_per_gpu)
        actor = self._start(name, num_cpus=cpus, num_gpus=gpus, scheduling_strategy="SPREAD")
        place = actor.place.remote()
        shipment = self._for_actors if name.startswith("actor") else self._for_others
        self._lives[actor.work.remote(shipment, name, self._actors[HUB])] = name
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

    def _take(self, report: Report | None) -> None:
        """Take in a node's report on the user's code. Raises `FilesLacking`."""
        if report and self._job.policy.code:
            take_report(self._job.policy.code, report)

    def call(self, method: str, *arguments: Any) -> Any:
        reference = self._actors[HUB].call_for_supervisor.remote(method, *arguments)
        answer, reports = self._answer(reference, self._job.runtime.stall_timeout)
        for report in reports:
            self._take(report)
        return answer

    def wait(self) -> list[Fault]:
        faults = []
        for life in self._ray.wait(list(self._lives), timeout=_TICK)[0]:
            name = self._lives.pop(life)
            try:
                fault, report = self._ray.get(life)
            except self._ray.exceptions.RayError as error:
                fault, report = lost(name, error), None
            self._take(report)
            faults.append(fault)
        return faults

    def close(self) -> None:
        try:
            if HUB in self._actors and self._job.policy.code:
                self._collect_outputs()
        finally:
            for actor in self._actors.values():
                self._ray.kill(actor)

    def _collect_outputs(self) -> None:
        """End the hub and the workers in good order, so that what a user's code wrote on the nodes comes back."""
        endings = [self._actors[HUB].dismiss.remote(), *self._lives]
        for ending in self._ray.wait(endings, num_returns=len(endings), timeout=_LEAVING_SECONDS)[0]:
            with suppress(self._ray.exceptions.RayError, FilesLacking, RunError):  # that work is not used
                self._take(self._ray.get(ending)[1])


def _in_hundredths(share: float) -> float:
    """Round a share of a CPU or GPU down, so that the shares never add up to more than the whole."""
    return math.floor(share * 100) / 100
