"""One episode of an actor: the simulation, the agent and the writer of its experience."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from tsc.algorithms.base import Algorithm, Exploration
from tsc.errors import InputError
from tsc.policies.agent import Agent
from tsc.policies.build import add_wrappers
from tsc.runtime.carrying import Carried
from tsc.runtime.episodes import ControlLoop
from tsc.runtime.experience import experience_of
from tsc.runtime.experience.base import DECISIONS_PER_REPORT, Writer
from tsc.runtime.job import Job
from tsc.runtime.messages import Assignment, EpisodeRecord, Experience, Weights
from tsc.sim.episode import Episode, Setup
from tsc.sim.measures.user_metrics import measure
from tsc.store.folder import episode_outputs

_LONGER_REPORTS = 3  # under `network` timing, about a third of the signals decide at each moment
_LONE_RANKS = 4  # the exploration ranks that a lone actor takes in turn, one per episode


class Memory(NamedTuple):
    """What an actor keeps from one episode to the next."""

    rng: np.random.Generator
    algorithm: Carried[Algorithm] | None  # None to build a new one


class Stretch(NamedTuple):
    """What came of the decisions between two reports."""

    experience: Experience | None
    result: EpisodeRecord | None  # if the episode is over
    sumo_seconds: float  # since the episode began, as are those of sensing
    sensing_seconds: float


class ActorEpisode:
    """An assignment under way. In validation, the agent is wrapped as it is in tests."""

    def __init__(self, job: Job, actor: int, assignment: Assignment, weights: Weights, memory: Memory) -> None:
        """Start SUMO and an agent for the actor with this number."""
        self._assignment, self._weights, self._rng = assignment, weights, memory.rng
        self._pool = experience_of(job) if job.rotation else None
        self._labels: dict[str, str] = {}  # of an episode in a rotation
        job = self._job = self._rotate(job)
        training = assignment.weights is None
        self._rank = actor / (job.actors - 1) if job.actors > 1 else assignment.number % _LONE_RANKS / (_LONE_RANKS - 1)
        self._scale = job.training.scale_schedule(weights.progress) if training else 1.0
        algorithm = self._algorithm = memory.algorithm.value if memory.algorithm else job.algorithm()
        self._agent = Agent(job.task, algorithm, (assignment.weights or weights).arrays, training, training)
        # A report to another process is costly, so it may wait until the signals have decided that often on average.
        self._moments_per_report = DECISIONS_PER_REPORT * (1 if job.runtime.backend == "inline" else _LONGER_REPORTS)
        self._advised = False  # whether the warm-up rule has driven in this episode
        self._writer: Writer | None = None
        if training:
            kind = experience_of(job)
            self._writer = kind.writer(algorithm, actor)
            self._agent.log = self._writer.add
            self._warm_up_rule = kind.warm_up_rule(self._rng)
        policy = self._agent if training else add_wrappers(self._agent, job.policy, job.site.layout)
        setup = Setup(
            assignment.seed,
            skip=assignment.skip,
            scale=self._scale,
            junction_collisions=not training,
            audited=not training,
            settings=job.metric.sumo_options,
        )
        self._episode = Episode(job.site, setup)
        self._loop = ControlLoop(self._episode, policy)

    def _rotate(self, job: Job) -> Job:
        """Give the job at the scenario and conditions of this episode, if it has a rotation."""
        rotation, assignment = job.rotation, self._assignment
        if not rotation:
            return job
        member, conditions = rotation.turn(assignment.turn, validating=assignment.weights is not None)
        self._labels = {"scenario": member.name, "mix": rotation.conditions[conditions][0]}
        moved = replace(job, site=rotation.site(member, conditions), rotation=None)
        if moved.task.spaces.inputs != job.task.spaces.inputs:
            raise InputError(
                f"The observation has another width on {member.name}, so one replay cannot hold all the scenarios. "
                "Size it by the layout's phases, movements, approaches and links, which are padded to the largest."
            )
        return moved

    def simulate(self, weights: Weights | None, warm: bool) -> Stretch:
        """Make the decisions of one report, with these `weights` if they are new.

        Until the hub's buffer is `warm`, the warm-up rule picks the phases of a training episode.
        """
        agent, writer, episode = self._agent, self._writer, self._episode
        weights = self._weights = weights or self._weights
        if writer:
            agent.weights = weights.arrays
            agent.adviser = None if warm else self._warm_up_rule
            agent.explore = Exploration(self._rng, weights.progress, self._rank)
            self._advised |= agent.adviser is not None
        enough = agent.decisions.made + DECISIONS_PER_REPORT * self._job.site.layout.count
        for _ in range(self._moments_per_report):
            over = not self._loop.step()
            if over or agent.decisions.made >= enough or (writer and writer.full()):
                break
        experience = writer.take(over, weights) if writer else None
        if experience and self._pool:
            experience = self._pool.pool(experience, self._job)
        result = self._finish() if over else None
        return Stretch(experience, result, episode.sumo_seconds, episode.reader.seconds)

    def memory(self, with_algorithm: bool) -> Memory:
        """Give what the actor's next episode goes on from."""
        return Memory(self._rng, Carried(self._algorithm) if with_algorithm else None)

    def close(self) -> None:
        self._episode.close()

    def _finish(self) -> EpisodeRecord:
        """Score the episode, which is over."""
        job, assignment = self._job, self._assignment
        if assignment.kind == "stagger":
            return EpisodeRecord({}, None, "", {})
        validated = assignment.weights
        outputs = None
        if job.folder:
            updates = validated.updates if validated else None
            outputs = episode_outputs(job.folder, assignment.kind, assignment.seed, updates)
        outcome = self._episode.finish(outputs, pack=outputs is None, with_trips=bool(job.metric.source))
        metrics: dict[str, Any] = {**self._labels, **outcome.metrics, "version": (validated or self._weights).version}
        if outcome.trips:  # a mistake shows in the first episode, and a rare NaN does not end a long training
            is_first = validated is None and assignment.number == 0 and not job.launch
            metrics[job.metric.name] = measure(job.metric, outcome.trips, assignment.seed, must_be_finite=is_first)
        if validated is not None or assignment.number == 0:
            job.metric.of(metrics)  # a metric that the scenario lacks is refused early, and not in the hub
        rewards = None
        if validated is None:
            rewards = self._agent.decisions.total @ job.task.options.weights(self._weights.progress)
            metrics["reward"] = round(float(rewards.sum()), 2)
            metrics["scale"] = round(self._scale, 4)
            metrics["warm_up"] = int(self._advised)
            if self._pool:
                rewards = rewards.sum(keepdims=True)
        return EpisodeRecord(metrics, rewards, outcome.messages, outcome.files)
