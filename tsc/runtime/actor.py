"""An actor: runs SUMO with one agent per signal, and trades experience for weights with the hub."""

import time
from collections import defaultdict
from dataclasses import replace
from typing import Any

from tsc.algorithms.base import Exploration
from tsc.errors import InputError
from tsc.policies.agent import Agent
from tsc.runtime.episodes import ControlLoop
from tsc.runtime.experience import experience_of
from tsc.runtime.experience.base import DECISIONS_PER_REPORT
from tsc.runtime.experience.pooled import pooled
from tsc.runtime.job import Job
from tsc.runtime.messages import ActorReply, ActorReport, Assignment, EpisodeRecord, Experience, Step, Weights
from tsc.sim.episode import Episode, Setup
from tsc.store.folder import episode_outputs

_LONE_RUNGS = 4


class Actor:
    def __init__(self, job: Job, hub: Any, number: int) -> None:
        self._job, self._hub, self._number = job, hub, number
        self.seconds: dict[str, float] = defaultdict(float)
        self._weights = Weights(-1, 0, 0.0, {})
        self._sequence = 0
        self._experience: Experience | None = None
        self._result: EpisodeRecord | None = None
        self._episode: Episode | None = None
        self._labels: dict[str, str] = {}  # of an episode in a rotation

    def setup(self) -> None:
        self._algorithm, self._kind = self._job.algorithm(), experience_of(self._job)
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

        started, before = time.perf_counter(), (0.0, 0.0)
        if reply.assignment is not None:
            self._begin(reply.assignment)
        elif self._episode is not None:
            before = (self._episode.sumo_seconds, self._episode.reader.seconds)
        episode = self._episode
        assert episode is not None
        self._simulate(episode, reply.warm)
        sumo, sensing = episode.sumo_seconds - before[0], episode.reader.seconds - before[1]
        self.seconds["SUMO"] += sumo
        self.seconds["sensing"] += sensing
        self.seconds["acting"] += time.perf_counter() - started - sumo - sensing
        return Step.WORKED

    def close(self) -> None:
        if self._episode is not None:
            self._episode.close()
            self._episode = None

    def _rotate(self, assignment: Assignment) -> Job:
        """The job at this episode's site."""
        if not (rotation := self._job.rotation):
            return self._job
        member, conditions = rotation.turn(assignment.turn, validating=assignment.weights is not None)
        self._labels = {"scenario": member.name, "mix": rotation.conditions[conditions][0]}
        job = replace(self._job, site=rotation.site(member, conditions), rotation=None)
        if job.task.spaces.inputs != self._job.task.spaces.inputs:
            raise InputError(
                f"The observation has another width on {member.name}, so one model cannot serve all the scenarios. "
                "Give --observation forecast or outlook."
            )
        self._algorithm, self._kind = job.algorithm(), experience_of(job)
        return job

    def _begin(self, assignment: Assignment) -> None:
        training, self._assignment = assignment.weights is None, assignment
        job = self._here = self._rotate(assignment)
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
        self._writer = self._kind.writer(self._algorithm, self._number) if training else None
        if self._writer:
            self._agent.log, self._rule = self._writer.add, self._kind.warm_up_rule(self._rng)
        self._rank = (
            self._number / (job.actors - 1) if job.actors > 1 else assignment.number % _LONE_RUNGS / (_LONE_RUNGS - 1)
        )
        self._loop = ControlLoop(self._episode, self._agent, guard=bool(job.policy.guard) and not training)

    def _simulate(self, episode: Episode, warm: bool) -> None:
        agent, writer, weights = self._agent, self._writer, self._weights
        if writer:
            agent.weights, agent.adviser = weights.arrays, None if warm else self._rule
            self._advised |= agent.adviser is not None
            agent.explore = Exploration(self._rng, weights.progress, self._rank)
        for _ in range(DECISIONS_PER_REPORT):
            over = not self._loop.step()
            if over or (writer and writer.full()):
                break
        if writer:
            taken = writer.take(over, weights)
            self._experience = pooled(taken) if taken and self._job.rotation else taken
        if over:
            self._result = self._finish(episode)
            self.close()

    def _finish(self, episode: Episode) -> EpisodeRecord:
        job, assignment = self._here, self._assignment
        if assignment.kind == "stagger":
            return EpisodeRecord({}, None, "", {})
        validated = assignment.weights
        outputs = job.folder and episode_outputs(
            job.folder, assignment.kind, assignment.seed, validated and validated.updates
        )
        outcome = episode.finish(outputs, pack=outputs is None)
        metrics: dict[str, Any] = {**self._labels, **outcome.metrics, "version": (validated or self._weights).version}
        rewards = None
        if validated is not None or assignment.number == 0:
            job.metric.of(metrics)  # one that the scenario lacks is refused early, and not in the hub
        if validated is None:
            rewards = self._agent.decisions.total @ job.task.options.weights(self._weights.progress)
            metrics |= {"reward": round(float(rewards.sum()), 2), "scale": round(self._scale, 4)}
            metrics["warm_up"] = int(self._advised)
            rewards = rewards.sum(keepdims=True) if self._job.rotation else rewards
        return EpisodeRecord(metrics, rewards, outcome.messages, outcome.files)
