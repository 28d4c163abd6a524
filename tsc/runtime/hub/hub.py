"""The hub: a run's only shared state. Calls return at once; a worker that must wait is told so and asks again."""

import sys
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
    """Where a run stands. It passes the first four in order, unless its last checkpoint is asked for early."""

    TRAINING = auto()  # until a budget is spent
    VALIDATING = auto()  # the last weights are published, and validated if that is due
    FINISHED = auto()  # until the supervisor asks for the last checkpoint
    CLOSED = auto()
    INTERRUPTED = auto()  # the last checkpoint was asked for before the run had finished

    @property
    def finished(self) -> bool:
        """Whether the budget is spent and the last weights are validated."""
        return self in (Stage.FINISHED, Stage.CLOSED)

    @property
    def stopped(self) -> bool:
        """Whether no work is given out any more, but for the last checkpoint."""
        return self in (Stage.CLOSED, Stage.INTERRUPTED)


def _join(parts: list[Arrays]) -> Arrays:
    """Join the learners' arrays, so that their signals follow in order."""
    return parts[0] if len(parts) == 1 else {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}


def _rows_of(arrays: Arrays | None, signals: range) -> Arrays | None:
    """Cut out the rows of some signals from each array."""
    if arrays is None:
        return None
    return {key: value[signals.start : signals.stop] for key, value in arrays.items()}


class Hub:
    """Passes experience from actors to learners, and weights back, until the budget is spent.

    Learners work in rounds. A round is their barrier: the next opens when all have finished it.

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
        self._lives: Counter[int] = Counter()  # how often each actor has joined
        self._answered: dict[int, tuple[int, ActorReply]] = {}  # each actor's last sequence and its reply
        self._calls: Counter[str] = Counter()
        self._seconds: dict[str, dict[str, float]] = {}
        self._events: list[Event] = []
        self._stage = Stage.TRAINING

    # For actors.

    def join_actor(self, actor: int) -> int:
        """Admit an actor, and return the number of this life of it. Its predecessor's episode is given back."""
        self._assignments.release(actor)
        self._assignments.present.add(actor)
        self._answered.pop(actor, None)
        self._lives[actor] += 1
        return self._lives[actor]

    def exchange(self, actor: int, report: ActorReport) -> ActorReply:
        """Take in an actor's report, and tell it what to do next. A repeated report gets the same reply."""
        if report.life != self._lives[actor]:
            return ActorReply(done=True)
        if actor in self._answered:
            sequence, reply = self._answered[actor]
            if sequence >= report.sequence:
                return reply
        self._note_call(f"actor {actor}", report.seconds)
        if actor in self._assignments.leases:  # otherwise the episode was called off
            self._take_in(actor, report)
        self._advance()
        reply = self._reply_to(actor, report.version)
        self._answered[actor] = (report.sequence, reply)
        return reply

    def _take_in(self, actor: int, report: ActorReport) -> None:
        """Store a report's experience, and record its episode if that is finished."""
        if report.experience is not None:
            self._buffer.add(actor, report.experience)
            self._log.note_experience(report.experience)
        if report.result is not None:
            if self._assignments.leases[actor].kind == "train":
                self._log.rewards = report.result.rewards
            facts = {"seconds": round(self._budget.seconds, 2), "updates": self._updates}
            self._events += self._assignments.complete(actor, report.result, facts)

    def _reply_to(self, actor: int, version: int) -> ActorReply:
        """Decide whether an actor goes on, with which episode, and whether its `version` of the weights is replaced."""
        assignments = self._assignments
        in_round = self._round is not None and self._round.updates > 0
        training = self._started and self._stage is Stage.TRAINING
        gather = training and self._buffer.may_gather(actor, self._updates, in_round)
        assignment = None
        if actor not in assignments.leases and not self._stage.stopped:
            assignment = assignments.assign(actor, gather)
        lease = assignments.leases.get(actor)
        go = lease is not None and (gather or lease.kind == "validation")
        weights = self._weights if go and self._weights.version != version else None
        return ActorReply(go=go, busy=lease is not None, warm=self._buffer.warm, assignment=assignment, weights=weights)

    # For learners.

    def join_learner(self, learner: int) -> TrainingState:
        """Admit a learner, and return the weights and state that its signals start from, if any."""
        signals = self._job.shares[learner]
        weights, state = _rows_of(self._start.weights, signals), _rows_of(self._start.state, signals)
        return TrainingState({"updates": self._updates}, weights, state)

    def next_round(self, learner: int, result: RoundResult | None) -> Round | Step:
        """Hand in the last round, if there is one to hand in, and get the next."""
        self._note_call(f"learner {learner}", result.seconds if result else None)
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
        """Report where the run stands, and hand over the events since the last call."""
        self._advance()
        events, self._events = self._events, []
        episodes = self._assignments.episodes
        return Status(
            events=events,
            calls=dict(self._calls),
            seconds=dict(self._seconds),
            started=self._started,
            finished=self._stage.finished,
            episodes=episodes,
            updates=self._updates,
            progress=self._budget.spent(episodes, self._updates),
        )

    def request_checkpoint(self, last: bool) -> None:
        """Have a `TrainingState` come among the events. The `last` also stops all work and writes the final rows."""
        self._queued = Round(save=True)
        if last:
            self._stage = Stage.CLOSED if self._stage.finished else Stage.INTERRUPTED
            for actor in list(self._assignments.leases):
                self._assignments.release(actor)

    def retire_actor(self, actor: int) -> None:
        """Forget a dead actor and take back its episode, so that nobody waits for it."""
        self._assignments.present.discard(actor)
        self._assignments.release(actor)

    def load_experience(self, columns: Arrays) -> None:
        """Put saved experience into the buffer."""
        self._buffer.load(columns)

    def export_experience(self, signals: range) -> Arrays:
        """Return a part of the experience that the buffer held at the last checkpoint."""
        return self._buffer.export(signals)

    @property
    def _started(self) -> bool:
        """Whether the first weights are published and every actor has joined."""
        return bool(self._weights.arrays) and len(self._lives) == self._job.actors

    def _progress(self) -> float:
        """Find where schedules stand, from 0 to 1."""
        return self._budget.progress(self._assignments.episodes, self._updates)

    def _note_call(self, worker: str, seconds: dict[str, float] | None) -> None:
        """Count a worker's call as a sign of life, and keep its account of where its time went."""
        self._calls[worker] += 1
        if seconds is not None:
            self._seconds[worker] = seconds

    def _advance(self) -> None:
        """Close a round that all learners have finished, open the next, and start a validation that is due."""
        if self._round is not None and len(self._results) == len(self._job.shares):
            self._close_round(self._round)
        if self._round is None:
            if not self._stage.stopped and self._log.due(self._assignments.episodes, self._updates):
                self._write_rows()
            if opening := self._queued or self._plan_round():
                self._round = opening._replace(number=self._rounds, progress=self._progress())
                self._queued = None
                self._rounds += 1
        if self._weights.arrays and self._stage is Stage.TRAINING and not self._assignments.exhausted:
            self._assignments.consider_validation(self._weights, final=False)

    def _plan_round(self) -> Round | None:
        """Decide on the next round, if there is one yet, and move to the next stage when the budget is spent."""
        assignments, buffer = self._assignments, self._buffer
        if self._stage is Stage.TRAINING:
            gatherers = assignments.gatherers()
            left = self._updates_left()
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

    def _updates_left(self) -> int:
        """Count the updates that the budget still allows."""
        if self._budget.out_of_time():
            return 0
        limit = self._job.training.updates
        return sys.maxsize if limit is None else limit - self._updates

    def _close_round(self, closing: Round) -> None:
        """Take in the learners' results: note their metrics, and publish or save their weights."""
        results = [self._results[learner] for learner in range(len(self._job.shares))]
        self._round = None
        self._results = {}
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
            best = self._assignments.selection.best_weights
            self._events.append(TrainingState(self._counters(), weights, state, best))

    def _write_rows(self) -> None:
        """Add rows for progress.csv to the events."""
        counts = (self._budget.seconds, self._assignments.episodes, self._updates)
        sizes, metrics = self._buffer.metrics()
        self._events.append(self._log.rows(*counts, sizes, {"version": self._weights.version, **metrics}))

    def _counters(self) -> dict[str, Any]:
        """Gather the counters that a checkpoint needs to resume from."""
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
