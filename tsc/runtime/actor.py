"""An actor: runs SUMO with one agent per signal, and trades experience for weights with the hub."""

import time
from collections import defaultdict
from typing import Any

from tsc.algorithms.base import Exploration
from tsc.arrays import Arrays
from tsc.runtime.agent import Agent
from tsc.runtime.episodes import ControlLoop
from tsc.runtime.feeds import DECISIONS_PER_REPORT
from tsc.runtime.gathering import Gathering
from tsc.runtime.job import Job
from tsc.runtime.messages import Assignment, Experience, Orders, Report, Result, Step, Weights
from tsc.runtime.policy import Method
from tsc.sim.episode import Episode, Setup
from tsc.store.folder import episode_outputs

_LONE_RUNGS = 4


class Actor:
    def __init__(self, job: Job, hub: Any, number: int) -> None:
        self._job, self._hub, self._number = job, hub, number
        self.seconds: dict[str, float] = defaultdict(float)
        self._published = Weights(-1, 0, 0.0, ())
        self._weights: Arrays = {}
        self._sequence = 0
        self._experience: Experience | None = None
        self._result: Result | None = None
        self._episode: Episode | None = None

    def setup(self) -> None:
        self._algorithm = self._job.algorithm()
        self._life = self._hub.join_actor(self._number)
        self._rng = self._job.rng(1, self._number, self._life)

    def step(self) -> Step:
        """Report to the hub and then, if it allows, simulate a few decisions."""
        started = time.perf_counter()
        self._sequence += 1
        report = Report(
            self._life, self._sequence, self._published.version, dict(self.seconds), self._experience, self._result
        )
        orders: Orders = self._hub.exchange(self._number, report)
        self._experience = self._result = None
        self.seconds["hub" if orders.go else "waiting"] += time.perf_counter() - started
        if orders.weights is not None:
            self._published, self._weights = orders.weights, orders.weights.joined()
        if not orders.busy:
            self.close()
        if not orders.go:
            return Step.DONE if orders.done else Step.WAITING

        started, before = time.perf_counter(), (0.0, 0.0)
        if orders.assignment is not None:
            self._begin(orders.assignment)
        elif self._episode is not None:
            before = (self._episode.sumo_seconds, self._episode.reader.seconds)
        episode = self._episode
        assert episode is not None
        self._simulate(episode, orders.warm)
        sumo, sensing = episode.sumo_seconds - before[0], episode.reader.seconds - before[1]
        self.seconds["SUMO"] += sumo
        self.seconds["sensing"] += sensing
        self.seconds["acting"] += time.perf_counter() - started - sumo - sensing
        return Step.WORKED

    def close(self) -> None:
        if self._episode is not None:
            self._episode.close()
            self._episode = None

    def _begin(self, assignment: Assignment) -> None:
        job, self._assignment = self._job, assignment
        training = assignment.weights is None
        self._scale = job.training.scale_schedule(self._published.progress) if training else 1.0
        self._episode = Episode(
            job.site,
            Setup(
                assignment.seed,
                skip=assignment.skip,
                scale=self._scale,
                junction_collisions=not training,
                exact=job.runtime.backend == "inline",
            ),
        )
        weights = self._weights if assignment.weights is None else assignment.weights.joined()
        self._agent = Agent(job.task, self._algorithm, weights, rewards=training)
        self._gathering = Gathering(job, self._algorithm, self._number) if training else None
        self._rank = (
            self._number / (job.actors - 1) if job.actors > 1 else assignment.number % _LONE_RUNGS / (_LONE_RUNGS - 1)
        )
        if self._gathering:
            self._agent.log = self._gathering.log
        self._loop = ControlLoop(self._episode, self._agent, guard=bool(job.policy.guard) and not training)
        self._rule = None
        if job.replays and not job.durations and job.options.warmup_rule != "none" and not job.training.load_weights:
            rule = Method("controller", job.options.warmup_rule)
            self._rule = rule.kind(job.site.layout, rule.options, self._rng)

    def _simulate(self, episode: Episode, warm: bool) -> None:
        agent, gathering, published = self._agent, self._gathering, self._published
        if gathering is not None:
            agent.weights, agent.adviser = self._weights, None if warm else self._rule
            agent.explore = Exploration(self._rng, published.progress, self._rank)
        for _ in range(DECISIONS_PER_REPORT):
            over = not self._loop.step()
            if over or (gathering and gathering.full(published.version)):
                break
        if gathering is not None:
            judges = self._job.replays and self._job.options.actor_priorities and published.updates > 0
            judge = (self._weights, published.progress) if judges else None
            self._experience = gathering.take(over, published.version, judge)
        if over:
            self._result = self._finish(episode)
            self.close()

    def _finish(self, episode: Episode) -> Result:
        job, assignment = self._job, self._assignment
        if assignment.kind == "stagger":
            return Result({}, None, "", {})
        validated = assignment.weights
        if job.folder is None:
            outcome = episode.finish(pack=True)
        else:
            outcome = episode.finish(
                episode_outputs(job.folder, assignment.kind, assignment.seed, validated and validated.updates)
            )
        metrics = {**outcome.metrics, "version": (validated or self._published).version}
        rewards = None
        if validated is None:
            rewards = self._agent.decisions.total @ job.task.options.weights(self._published.progress)
            metrics |= {"reward": round(float(rewards.sum()), 2), "scale": round(self._scale, 4)}
        return Result(metrics, rewards, outcome.messages, outcome.files)
