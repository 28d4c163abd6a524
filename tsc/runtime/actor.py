"""An actor: runs SUMO with one agent per signal, and trades experience for weights with the hub."""

import time
from collections import defaultdict
from dataclasses import replace
from typing import Any

from tsc.algorithms._torch_algorithm import TorchAlgorithm
from tsc.residents.resident import Resident, settle
from tsc.runtime.acting import ActorEpisode, Memory, Stretch
from tsc.runtime.carrying import Carried
from tsc.runtime.job import Job
from tsc.runtime.messages import ActorReply, ActorReport, Assignment, EpisodeRecord, Experience, Step, Weights
from tsc.sim.sumo import fresh


class Actor:
    """A worker that simulates the episodes that the hub assigns. A backend calls `setup`, `step` and `close`.

    An inline actor gives each episode a process, so that a seed repeats exactly. Any other runs them in its own.
    """

    def __init__(self, job: Job, hub: Any, number: int) -> None:
        self._job, self._hub, self._number = job, hub, number
        self.seconds: dict[str, float] = defaultdict(float)  # of wall time, by activity
        self._weights = Weights(-1, 0, 0.0, {})
        self._sequence = 0
        self._experience: Experience | None = None
        self._result: EpisodeRecord | None = None
        self._episode: Resident | None = None

    def setup(self) -> None:
        """Build the algorithm and join the hub, in the worker's process."""
        job = self._job
        self._in_place = job.runtime.backend != "inline" or job.site.options.sumo != "libsumo" or not fresh.AVAILABLE
        algorithm = job.algorithm()
        kept = None if job.rotation else Carried(algorithm)  # each scenario of a rotation needs a new one
        if kept and not self._in_place:
            if type(algorithm).__module__.startswith("tsc.") and not isinstance(algorithm, TorchAlgorithm):
                kept = None  # it remembers nothing
            elif not kept.can_leave():  # then SUMO must leave, to repeat exactly
                self._in_place = True
                self._job = replace(job, site=replace(job.site, options=replace(job.site.options, sumo="traci")))
        self._life = self._hub.join_actor(self._number)
        self._memory = Memory(job.rng(1, self._number, self._life), kept)

    def step(self) -> Step:
        """Report to the hub and then, if it allows, simulate a few decisions."""
        started = time.perf_counter()
        self._sequence += 1
        report = ActorReport(
            self._life, self._sequence, self._weights.version, dict(self.seconds), self._experience, self._result
        )
        reply: ActorReply = self._hub.exchange(self._number, report)
        self._experience = self._result = None
        self.seconds["hub" if reply.go else "waiting"] += time.perf_counter() - started
        self._weights = reply.weights or self._weights
        if not reply.busy:
            self._leave_episode()
        if not reply.go:
            return Step.DONE if reply.done else Step.WAITING

        self._work(reply)
        return Step.WORKED

    def close(self) -> None:
        """End the current episode, if there is one, without a result."""
        episode, self._episode = self._episode, None
        if episode is not None:
            episode.close()

    def _leave_episode(self) -> None:
        """End the current episode, if there is one, and keep what the next goes on from."""
        if self._episode is not None:
            self._memory = self._episode.call("memory", self._memory.algorithm is not None)
            self.close()

    def _begin(self, assignment: Assignment) -> None:
        """Start the episode of an assignment."""
        self._leave_episode()
        job = self._job
        arguments = (job, self._number, assignment, self._weights, self._memory)
        self._episode = settle(
            ActorEpisode,
            *arguments,
            seed=assignment.seed,
            code=job.policy.code,
            components=job.policy.components,
            in_place=self._in_place,
        )
        self._weights_there = self._weights
        self._stretch = Stretch(None, None, 0.0, 0.0)

    def _work(self, reply: ActorReply) -> None:
        """Begin or continue the episode that the hub has assigned, and note where the time went."""
        started = time.perf_counter()
        if reply.assignment is not None:
            self._begin(reply.assignment)
        assert self._episode is not None
        new_weights = None if self._weights is self._weights_there else self._weights
        self._weights_there = self._weights
        before, stretch = self._stretch, self._episode.call("simulate", new_weights, reply.warm)
        self._stretch, self._experience, self._result = stretch, stretch.experience, stretch.result
        if stretch.result is not None:
            self._leave_episode()
        sumo = stretch.sumo_seconds - before.sumo_seconds
        sensing = stretch.sensing_seconds - before.sensing_seconds
        self.seconds["SUMO"] += sumo
        self.seconds["sensing"] += sensing
        self.seconds["acting"] += time.perf_counter() - started - sumo - sensing
