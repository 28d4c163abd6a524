"""The hub: a run's only shared state. Calls return at once; a worker that must wait is told so and asks again."""

from collections import Counter
from enum import Enum, auto
from typing import Any

import numpy as np

from tsc.arrays import Arrays
from tsc.runtime.experience import experience_of
from tsc.runtime.hub.assignments import Assignments
from tsc.runtime.hub.budget import Budget
from tsc.runtime.hub.progress import ProgressLog
from tsc.runtime.job import Job
from tsc.runtime.messages import (
    ActorReply,
    ActorReport,
    Event,
    Round,
    RoundResult,
    Status,
    Step,
    TrainingState,
    Weights,
)


class Stage(Enum):
    """TRAINING > VALIDATING > FINISHED > CLOSED. Asking for the last checkpoint any earlier leads to INTERRUPTED."""

    TRAINING = auto()  # until a budget is spent
    VALIDATING = auto()  # the last weights are published, and validated if that is due
    FINISHED = auto()  # until the supervisor asks for the last checkpoint
    CLOSED = auto()
    INTERRUPTED = auto()

    @property
    def finished(self) -> bool:
        return self in (Stage.FINISHED, Stage.CLOSED)

    @property
    def stopped(self) -> bool:
        """Whether no work is given out any more, but for the last checkpoint."""
        return self in (Stage.CLOSED, Stage.INTERRUPTED)


def _join(parts: list[Arrays]) -> Arrays:
    """The learners' signals, in order."""
    return parts[0] if len(parts) == 1 else {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}


class Hub:
    """Learners work in rounds. A round is their barrier: the next opens when all have finished it.

    Round 0 only publishes the first weights, and no actor gets an episode until it has closed and all have joined.
    The backend lets in one call at a time.
    """

    def __init__(self, job: Job, start: TrainingState) -> None:
        self._job, self._start = job, start
        self._budget = Budget(job.training, start.counters)
        self._assignments = Assignments(job, start)
        self._log = ProgressLog(job.signals, start.counters)
        self._buffer = experience_of(job).buffer(start.counters)
        self._updates: int = start.counters.get("updates", 0)
        self._weights = Weights(start.counters.get("version", 0), self._updates, 0.0, {})
        self._round: Round | None = Round(progress=self._progress(), publish=True)
        self._queued: Round | None = None  # it opens before any other
        self._rounds = 1
        self._results: dict[int, RoundResult] = {}
        self._lives: Counter[int] = Counter()
        self._answered: dict[int, tuple[int, ActorReply]] = {}
        self._calls: Counter[str] = Counter()
        self._seconds: dict[str, dict[str, float]] = {}
        self._events: list[Event] = []
        self._stage = Stage.TRAINING

    # For actors.

    def join_actor(self, actor: int) -> int:
        """Returns the number of this life of the actor. Its predecessor's episode goes back to the budget."""
        self._assignments.release(actor)
        self._assignments.present.add(actor)
        self._answered.pop(actor, None)
        self._lives[actor] += 1
        return self._lives[actor]

    def exchange(self, actor: int, report: ActorReport) -> ActorReply:
        if report.life != self._lives[actor]:
            return ActorReply(done=True)
        if actor in self._answered and self._answered[actor][0] >= report.sequence:
            return self._answered[actor][1]
        self._hear(f"actor {actor}", report.seconds)
        assignments = self._assignments
        if actor in assignments.leases:  # otherwise the episode was called off
            if report.experience is not None:
                self._buffer.add(actor, report.experience)
                self._log.note_experience(report.experience)
            if report.result is not None:
                if assignments.leases[actor].kind == "train":
                    self._log.rewards = report.result.rewards
                facts = {"seconds": round(self._budget.seconds, 2), "updates": self._updates}
                self._events += assignments.complete(actor, report.result, facts)
        self._advance()

        in_round = self._round is not None and self._round.updates > 0
        training = self._started and self._stage is Stage.TRAINING
        gather = training and self._buffer.may_gather(actor, self._updates, in_round)
        assignment = None if actor in assignments.leases or self._stage.stopped else assignments.assign(actor, gather)
        lease = assignments.leases.get(actor)
        go = lease is not None and (gather or lease.kind == "validation")
        news = self._weights if go and self._weights.version != report.version else None
        reply = ActorReply(False, go, lease is not None, self._buffer.warm, assignment, news)
        self._answered[actor] = (report.sequence, reply)
        return reply

    # For learners.

    def join_learner(self, learner: int) -> TrainingState:
        """The weights and state that its signals start from, if any."""
        own = self._job.shares[learner]
        weights, state = (
            arrays and {key: value[own.start : own.stop] for key, value in arrays.items()}
            for arrays in (self._start.weights, self._start.state)
        )
        return TrainingState({"updates": self._updates}, weights, state)

    def next_round(self, learner: int, result: RoundResult | None) -> Round | Step:
        """Hand in the last round, if there is one to hand in, and get the next."""
        self._hear(f"learner {learner}", result.seconds if result else None)
        if result is not None and self._round is not None and result.number == self._round.number:
            self._results[learner] = result
        self._advance()
        if self._round is None or learner in self._results:
            return Step.WAITING
        if not self._round.updates:
            return self._round
        return self._round._replace(batch=self._buffer.batch(learner, self._round.updates, self._round.progress))

    # For the supervisor.

    def poll(self) -> Status:
        self._advance()
        events, self._events = self._events, []
        episodes = self._assignments.episodes
        counts = (episodes, self._updates, self._budget.spent(episodes, self._updates))
        return Status(events, dict(self._calls), dict(self._seconds), self._started, self._stage.finished, *counts)

    def request_checkpoint(self, last: bool) -> None:
        """A `TrainingState` will come among the events. The `last` also stops all work and writes the final rows."""
        self._queued = Round(save=True)
        if last:
            self._stage = Stage.CLOSED if self._stage.finished else Stage.INTERRUPTED
            for actor in list(self._assignments.leases):
                self._assignments.release(actor)

    def retire_actor(self, actor: int) -> None:
        """Nobody waits for a dead actor."""
        self._assignments.present.discard(actor)
        self._assignments.release(actor)

    def load_experience(self, columns: Arrays) -> None:
        self._buffer.load(columns)

    def export_experience(self, signals: range) -> Arrays:
        return self._buffer.export(signals)

    @property
    def _started(self) -> bool:
        return bool(self._weights.arrays) and len(self._lives) == self._job.actors

    def _progress(self) -> float:
        return self._budget.progress(self._assignments.episodes, self._updates)

    def _hear(self, worker: str, seconds: dict[str, float] | None) -> None:
        self._calls[worker] += 1
        if seconds is not None:
            self._seconds[worker] = seconds

    def _advance(self) -> None:
        if self._round is not None and len(self._results) == len(self._job.shares):
            self._close_round(self._round)
        if self._round is None:
            if not self._stage.stopped and self._log.due(self._assignments.episodes, self._updates):
                self._write_rows()
            if opening := self._queued or self._plan_round():
                self._round, self._queued = opening._replace(number=self._rounds, progress=self._progress()), None
                self._rounds += 1
        if self._weights.arrays and self._stage is Stage.TRAINING and not self._assignments.exhausted:
            self._assignments.consider_validation(self._weights, final=False)

    def _plan_round(self) -> Round | None:
        assignments, buffer = self._assignments, self._buffer
        if self._stage is Stage.TRAINING:
            limit, gatherers = self._job.training.updates, assignments.gatherers()
            left = 0 if self._budget.out_of_time() else 2**62 if limit is None else limit - self._updates
            updates = min(left, buffer.plan(self._updates, assignments.episodes, gatherers, assignments.exhausted))
            if left <= 0 or assignments.exhausted:
                for actor in gatherers:
                    assignments.release(actor)
                if updates <= 0:
                    self._stage = Stage.VALIDATING
            if updates > 0:
                buffer.open_round(self._weights.version)
                due = (self._updates + updates) % buffer.publish_interval == 0
                return Round(updates=updates, publish=due or not self._updates)
        if self._stage is Stage.VALIDATING:
            if self._weights.updates != self._updates:
                return Round(publish=True)
            assignments.consider_validation(self._weights, final=True)
            if not assignments.validating:
                self._stage = Stage.FINISHED
        return None

    def _close_round(self, closing: Round) -> None:
        results = [self._results[learner] for learner in range(len(self._job.shares))]
        self._round, self._results = None, {}
        self._updates += closing.updates
        for signals, result in zip(self._job.shares, results, strict=True):
            self._log.note_metrics(signals, result.metrics, closing.updates)
            if result.priorities is not None:
                self._buffer.reprioritise(signals, *result.priorities)
        weights = _join([result.weights or {} for result in results])
        if closing.publish:
            self._weights = Weights(self._weights.version + 1, self._updates, closing.progress, weights)
        if closing.save:
            if self._stage.stopped and self._log.behind(self._assignments.episodes, self._updates):
                self._write_rows()
            state = _join([result.state or {} for result in results])
            self._events.append(TrainingState(self._counters(), weights, state, self._assignments.best_weights))

    def _write_rows(self) -> None:
        counts = (self._budget.seconds, self._assignments.episodes, self._updates)
        sizes, metrics = self._buffer.metrics()
        self._events.append(self._log.rows(*counts, sizes, {"version": self._weights.version, **metrics}))

    def _counters(self) -> dict[str, Any]:
        return {
            "updates": self._updates,
            "version": self._weights.version,
            "seconds": self._budget.seconds,
            "progress": self._progress(),
            "transitions": self._log.transitions.tolist(),
            "final": self._stage.stopped,
            **self._assignments.counters(),
            **self._buffer.checkpoint(),
        }
