"""An actor: runs SUMO with one agent per signal, and trades experience for weights with the hub."""

import time
from collections import defaultdict
from dataclasses import replace
from typing import Any

from tsc.algorithms.base import Exploration
from tsc.errors import InputError
from tsc.policies.agent import Agent
from tsc.policies.build import add_wrappers
from tsc.runtime.episodes import ControlLoop
from tsc.runtime.experience import experience_of
from tsc.runtime.experience.base import DECISIONS_PER_REPORT, Writer
from tsc.runtime.experience.pooled import pooled
from tsc.runtime.job import Job
from tsc.runtime.messages import ActorReply, ActorReport, Assignment, EpisodeRecord, Experience, Step, Weights
from tsc.sim.episode import Episode, Setup
from tsc.store.folder import episode_outputs

_LONE_RANKS = 4  # the exploration ranks that a lone actor takes in turn, one per episode


class Actor:
    """A worker that simulates the episodes that the hub assigns. A backend calls `setup`, `step` and `close`."""

    def __init__(self, job: Job, hub: Any, number: int) -> None:
        self._job, self._hub, self._number = job, hub, number
        self.seconds: dict[str, float] = defaultdict(float)  # of wall time, by activity
        self._weights = Weights(-1, 0, 0.0, {})
        self._sequence = 0
        self._experience: Experience | None = None
        self._result: EpisodeRecord | None = None
        self._episode: Episode | None = None
        self._labels: dict[str, str] = {}  # of an episode in a rotation

    def setup(self) -> None:
        """Build the algorithm and join the hub, in the worker's process."""
        self._algorithm = self._job.algorithm()
        self._kind = experience_of(self._job)
        self._life = self._hub.join_actor(self._number)
        self._rng = self._job.rng(1, self._number, self._life)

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
            self.close()
        if not reply.go:
            return Step.DONE if reply.done else Step.WAITING

        self._work(reply)
        return Step.WORKED

    def close(self) -> None:
        """End the current episode, if there is one, without a result."""
        if self._episode is not None:
            self._episode.close()
            self._episode = None

    def _work(self, reply: ActorReply) -> None:
        """Begin or continue the episode that the hub has assigned, and note where the time went."""
        started = time.perf_counter()
        sumo_before = sensing_before = 0.0
        if reply.assignment is not None:
            self._begin(reply.assignment)
        elif self._episode is not None:
            sumo_before, sensing_before = self._episode.sumo_seconds, self._episode.reader.seconds
        episode = self._episode
        assert episode is not None
        self._simulate(episode, reply.warm)
        sumo = episode.sumo_seconds - sumo_before
        sensing = episode.reader.seconds - sensing_before
        self.seconds["SUMO"] += sumo
        self.seconds["sensing"] += sensing
        self.seconds["acting"] += time.perf_counter() - started - sumo - sensing

    def _rotate(self, assignment: Assignment) -> Job:
        """Move to the scenario and conditions of an episode in a rotation. Returns the job at that site."""
        rotation = self._job.rotation
        if not rotation:
            return self._job
        member, conditions = rotation.turn(assignment.turn, validating=assignment.weights is not None)
        self._labels = {"scenario": member.name, "mix": rotation.conditions[conditions][0]}
        job = replace(self._job, site=rotation.site(member, conditions), rotation=None)
        if job.task.spaces.inputs != self._job.task.spaces.inputs:
            raise InputError(
                f"The observation has another width on {member.name}, so one model cannot serve all the scenarios. "
                "Give --observation forecast or outlook."
            )
        self._algorithm = job.algorithm()
        self._kind = experience_of(job)
        return job

    def _begin(self, assignment: Assignment) -> None:
        """Start SUMO and an agent for an assignment. In validation, the agent is wrapped as it is in tests."""
        self._assignment = assignment
        training = assignment.weights is None
        job = self._episode_job = self._rotate(assignment)
        self._scale = job.training.scale_schedule(self._weights.progress) if training else 1.0
        self._episode = Episode(
            job.site,
            Setup(
                assignment.seed,
                skip=assignment.skip,
                scale=self._scale,
                junction_collisions=not training,
                audited=not training,
                exact=job.runtime.backend == "inline",
                settings=job.metric.sumo_options,
            ),
        )
        weights = (assignment.weights or self._weights).arrays
        self._agent = Agent(job.task, self._algorithm, weights, rewards=training, training=training)
        self._advised = False  # whether the warm-up rule has driven in this episode
        if training:
            self._writer: Writer | None = self._kind.writer(self._algorithm, self._number)
            self._agent.log = self._writer.add
            self._warm_up_rule = self._kind.warm_up_rule(self._rng)
            self._loop = ControlLoop(self._episode, self._agent)
        else:
            self._writer = None
            self._loop = ControlLoop(self._episode, add_wrappers(self._agent, job.policy, job.site.layout))

    def _exploration_rank(self) -> float:
        """Find this actor's place among all actors, from 0 to 1."""
        if self._job.actors > 1:
            return self._number / (self._job.actors - 1)
        return self._assignment.number % _LONE_RANKS / (_LONE_RANKS - 1)

    def _simulate(self, episode: Episode, warm: bool) -> None:
        """Make the decisions of one report, and keep their experience and any result for it.

        Until the hub's buffer is `warm`, the warm-up rule picks the phases of a training episode.
        """
        agent, writer, weights = self._agent, self._writer, self._weights
        if writer:
            agent.weights = weights.arrays
            agent.adviser = None if warm else self._warm_up_rule
            agent.explore = Exploration(self._rng, weights.progress, self._exploration_rank())
            self._advised |= agent.adviser is not None
        for _ in range(DECISIONS_PER_REPORT):
            over = not self._loop.step()
            if over or (writer and writer.full()):
                break
        if writer:
            experience = writer.take(over, weights)
            self._experience = pooled(experience) if experience and self._job.rotation else experience
        if over:
            self._result = self._finish(episode)
            self.close()

    def _finish(self, episode: Episode) -> EpisodeRecord:
        """Score an episode that is over."""
        job, assignment = self._episode_job, self._assignment
        if assignment.kind == "stagger":
            return EpisodeRecord({}, None, "", {})
        validated = assignment.weights
        outputs = None
        if job.folder:
            updates = validated.updates if validated else None
            outputs = episode_outputs(job.folder, assignment.kind, assignment.seed, updates)
        outcome = episode.finish(outputs, pack=outputs is None)
        metrics: dict[str, Any] = {**self._labels, **outcome.metrics, "version": (validated or self._weights).version}
        if validated is not None or assignment.number == 0:
            job.metric.of(metrics)  # a metric that the scenario lacks is refused early, and not in the hub
        rewards = None
        if validated is None:
            rewards = self._agent.decisions.total @ job.task.options.weights(self._weights.progress)
            metrics["reward"] = round(float(rewards.sum()), 2)
            metrics["scale"] = round(self._scale, 4)
            metrics["warm_up"] = int(self._advised)
            if self._job.rotation:
                rewards = rewards.sum(keepdims=True)
        return EpisodeRecord(metrics, rewards, outcome.messages, outcome.files)
