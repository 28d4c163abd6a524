"""The supervisor: starts a team, watches its health, and commits its checkpoints."""

import time
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import closing, nullcontext
from dataclasses import replace
from functools import partial
from typing import NamedTuple, Protocol

from tsc import interrupts
from tsc.arrays import Arrays
from tsc.backends.inline import InlineTeam
from tsc.backends.journal import Journal
from tsc.backends.processes import ProcessTeam
from tsc.backends.ray.code import FilesLacking
from tsc.backends.ray.connection import connected
from tsc.backends.ray.team import RayTeam
from tsc.backends.team import START_SECONDS, AwakeClock, Fault, Team, TeamLost, worker_names
from tsc.errors import RunError
from tsc.residents.watchdog import GRACE_SECONDS
from tsc.runtime.job import Job
from tsc.runtime.messages import EpisodeRecord, ProgressRows, Status, TrainingState
from tsc.store.checkpoints import latest_checkpoint, set_aside_newer
from tsc.store.folder import RunFolder

_TEAMS: dict[str, Callable[[], Team]] = {"inline": InlineTeam, "processes": ProcessTeam, "ray": RayTeam}
_FORGIVEN_SECONDS = 3600.0  # a worker that ran this long since its last fault starts its count again


class Origin(NamedTuple):
    """What a run starts from while it has no checkpoint."""

    weights: Arrays | None
    replay: Callable[[], Iterable[Arrays]]


class Display(Protocol):
    """Where the supervisor reports to the user."""

    def say(self, text: str) -> None:
        """Print a line."""

    def show(self, status: Status) -> None:
        """Show how far the training is."""


class Supervisor:
    """Runs one training, and recovers from its faults.

    A lost actor is replaced alone. A lost learner or hub sends the whole team back to the last checkpoint.
    """

    def __init__(self, job: Job, folder: RunFolder, origin: Callable[[], Origin], display: Display) -> None:
        self._job = job
        self._folder = folder
        self._origin = origin
        self._display = display
        self._faults: Counter[str] = Counter()
        self._last_fault: dict[str, float] = {}
        self._clock = AwakeClock()

    def run(self) -> Status:
        """Train to the budget. After Ctrl-C or SIGTERM it saves, and raises KeyboardInterrupt."""
        backend, address = self._job.runtime.backend, self._job.runtime.ray_address
        with connected(address) if backend == "ray" else nullcontext(), interrupts.postponed() as self._interrupted:
            while True:
                try:
                    return self._launch()
                except TeamLost as lost:
                    self._count_restart(lost.fault, "Restarting all workers from the last checkpoint.")
                except FilesLacking as lacking:
                    self._say(f"Your code needs {lacking} on the nodes. Restarting all workers with that file.")
                if self._interrupted():
                    raise KeyboardInterrupt

    def _say(self, text: str) -> None:
        """Print a line, and write it to the log."""
        self._folder.log(text)
        self._display.say(text)

    def _launch(self) -> Status:
        """Start the hub and all workers, and watch them until the training ends. Raises `TeamLost`."""
        folder = self._folder
        launch = folder.record.get("launches", 0)
        job = replace(self._job, launch=launch)
        start, replay = self._starting_point(launch)
        folder.update(launches=launch + 1)
        with closing(Journal(folder, job, start.counters)) as journal, closing(_TEAMS[job.runtime.backend]()) as team:
            folder.log(f"The hub is {team.start_hub(job, start)}.")
            for columns in replay:
                team.call("load_experience", columns)
            self._heard: dict[str, tuple[int, float]] = {}  # each worker's count of calls, and its deadline
            for name in worker_names(job):
                self._start(team, name, 0)
            return self._watch(team, journal)

    def _starting_point(self, launch: int) -> tuple[TrainingState, Iterable[Arrays]]:
        """Load the state and the replay of the last checkpoint, or else those of the run's origin."""
        checkpoint = latest_checkpoint(self._folder.path, self._say)
        if checkpoint is None:
            if launch:
                self._say("No checkpoint was written yet, so the run starts over.")
            origin = self._origin()
            return TrainingState({}, origin.weights), iter(origin.replay())
        set_aside_newer(self._folder.path, checkpoint)
        arrays = [checkpoint.load(name) if checkpoint.has(name) else None for name in ("weights", "learner", "best")]
        facts = checkpoint.facts
        self._say(f"Resuming from {checkpoint.path}: {facts['episodes']} episodes, {facts['updates']} updates.")
        return TrainingState(facts, *arrays), iter(checkpoint.replay())

    def _start(self, team: Team, name: str, calls: int) -> None:
        """Start one worker, whose predecessors have made so many `calls` to the hub."""
        self._folder.log(f"Started {name} as {team.start_worker(name)}.")
        self._heard[name] = (calls, self._clock() + max(START_SECONDS, self._job.runtime.stall_timeout))

    def _watch(self, team: Team, journal: Journal) -> Status:
        """Write what the hub reports, ask for checkpoints and replace actors, until the final checkpoint is saved."""
        interval = self._job.runtime.save_interval
        save_at = time.monotonic() + interval
        started = ending = False
        while True:
            faults = team.wait()
            status: Status = team.call("poll")
            if status.started and not started:
                started = True
                self._folder.log("Every worker has passed the start barrier.")
            for event in status.events:
                if isinstance(event, EpisodeRecord):
                    journal.episode(event)
                elif isinstance(event, ProgressRows):
                    journal.progress(event)
                else:
                    self._folder.log(f"Saved {journal.checkpoint(event, partial(team.call, 'export_experience'))}.")
                    save_at = time.monotonic() + interval
                    if event.counters["final"]:
                        self._display.show(status)
                        if not status.finished:
                            raise KeyboardInterrupt
                        return status
            self._display.show(status)
            self._recover(team, status, faults + self._stalled(team, status), ending)
            if ending:
                continue
            if self._interrupted() and not (started or status.updates):
                raise KeyboardInterrupt  # there is nothing new to save
            ending = status.finished or self._interrupted()
            if ending or (started and time.monotonic() >= save_at):
                team.call("request_checkpoint", ending)
                save_at = float("inf")

    def _stalled(self, team: Team, status: Status) -> list[Fault]:
        """Find the workers that have not called the hub for too long."""
        now = self._clock()
        patience = self._job.runtime.stall_timeout
        faults = []
        for name, (calls, deadline) in self._heard.items():
            if status.calls.get(name, 0) != calls:
                self._heard[name] = (status.calls[name], now + patience + GRACE_SECONDS)
            elif now > deadline and self._job.runtime.backend != "inline":
                cause = f"it stopped responding (--stall-timeout is {patience:g} s).{team.whereabouts(name)}"
                faults.append(Fault(name, cause))
        return faults

    def _recover(self, team: Team, status: Status, faults: list[Fault], ending: bool) -> None:
        """Restart the actors that failed, unless the training is `ending`. Any other fault is raised."""
        for fault in sorted(faults, key=lambda fault: (fault.fatal is None, fault.worker.startswith("actor"))):
            if fault.fatal is not None:
                raise fault.fatal(fault.cause)
            if not fault.worker.startswith("actor"):
                raise TeamLost(fault)
            if not ending:
                self._count_restart(fault, "Restarting it.")
                team.call("retire_actor", int(fault.worker.split()[1]))
                self._start(team, fault.worker, status.calls.get(fault.worker, 0))

    def _count_restart(self, fault: Fault, remedy: str) -> None:
        """Count and announce a restart. Raises `RunError` if that worker has had too many."""
        name = fault.worker
        limit = self._job.runtime.max_restarts
        now = self._clock()
        if now - self._last_fault.get(name, now) > _FORGIVEN_SECONDS:
            self._faults[name] = 0
        self._faults[name] += 1
        self._last_fault[name] = now
        if self._faults[name] > limit:
            times = f" {self._faults[name]} times" if limit else ""
            raise RunError(f"The {name} failed{times} (--max-restarts is {limit}): {fault.cause}")
        self._folder.log(f"The {name} failed: {fault.cause}")
        self._say(
            f"The {name} failed: {fault.cause.splitlines()[0]} {remedy} (Restart {self._faults[name]} of {limit}.)"
        )
