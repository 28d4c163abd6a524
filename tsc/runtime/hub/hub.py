"""The hub: a run's only shared state. Calls return at once; a worker that must wait is told so and asks again."""

import functools
import threading
from collections import Counter
from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec, TypeVar

from tsc.arrays import Array, Arrays
from tsc.runtime.feeds import ReplayFeed, TrajectoryFeed
from tsc.runtime.hub.assignments import Assignments
from tsc.runtime.hub.budget import Budget
from tsc.runtime.hub.progress import ProgressLog
from tsc.runtime.job import Job
from tsc.runtime.messages import Event, Orders, Outcome, Report, Round, Snapshot, Status, Step, Weights, join

P = ParamSpec("P")
T = TypeVar("T")


def _locked(method: Callable[Concatenate["Hub", P], T]) -> Callable[Concatenate["Hub", P], T]:
    """A Manager serves each client from a thread of its own."""

    @functools.wraps(method)
    def call(self: "Hub", /, *args: P.args, **kwargs: P.kwargs) -> T:
        with self.lock:
            return method(self, *args, **kwargs)

    return call


class Hub:
    """Learners work in rounds. A round is their barrier: the next opens when all have finished it.

    Round 0 only publishes the first weights, and no actor gets an episode until it has closed and all have joined.
    """

    def __init__(self, job: Job, start: Snapshot) -> None:
        self.lock = threading.Lock()
        self._job, self._start = job, start
        self._budget = Budget(job.training, start.counters)
        self._assignments = Assignments(job, start)
        self._log = ProgressLog(job.site.layout.ids, start.counters)
        self._feed = (ReplayFeed if job.replays else TrajectoryFeed)(job, start.counters)
        self._updates: int = start.counters.get("updates", 0)
        self._weights = Weights(start.counters.get("version", 0), self._updates, 0.0, ())
        self._round: Round | None = Round(0, 0, self._progress(), publish=True)
        self._rounds = 1
        self._outcomes: dict[int, Outcome] = {}
        self._lives: Counter[int] = Counter()
        self._answered: dict[int, tuple[int, Orders]] = {}
        self._calls: Counter[str] = Counter()
        self._seconds: dict[str, dict[str, float]] = {}
        self._events: list[Event] = []
        self._saved_until: Array | None = None  # how far the replay had come at the last snapshot
        self._save_wanted = self._stopped = self._over = self._finished = False

    # For actors.

    @_locked
    def join_actor(self, actor: int) -> int:
        """Returns the number of this life of the actor. Its predecessor's episode goes back to the budget."""
        self._assignments.release(actor)
        self._assignments.present.add(actor)
        self._answered.pop(actor, None)
        self._lives[actor] += 1
        return self._lives[actor]

    @_locked
    def exchange(self, actor: int, report: Report) -> Orders:
        if report.life != self._lives[actor]:
            return Orders(done=True)
        if actor in self._answered and self._answered[actor][0] >= report.sequence:
            return self._answered[actor][1]
        self._hear(f"actor {actor}", report.seconds)
        assignments = self._assignments
        if actor in assignments.leases:  # otherwise the episode was called off
            if report.experience is not None:
                self._feed.add(actor, report.experience)
                self._log.note_experience(report.experience)
            if report.result is not None:
                if assignments.leases[actor].kind == "train":
                    self._log.rewards = report.result.rewards
                facts = {"seconds": round(self._budget.seconds, 2), "updates": self._updates}
                self._events += assignments.complete(actor, report.result, facts)
        self._advance()

        in_round = self._round is not None and self._round.updates > 0
        gather = (
            self._started
            and not (self._over or self._stopped)
            and self._feed.may_gather(actor, self._updates, in_round)
        )
        assignment = None if actor in assignments.leases or self._stopped else assignments.assign(actor, gather)
        lease = assignments.leases.get(actor)
        go = lease is not None and (gather or lease.kind == "validation")
        news = self._weights if go and self._weights.version != report.version else None
        orders = Orders(False, go, lease is not None, self._feed.warm, assignment, news)
        self._answered[actor] = (report.sequence, orders)
        return orders

    # For learners.

    @_locked
    def join_learner(self, learner: int) -> Snapshot:
        """The weights and state that its signals start from, if any."""
        own = self._job.shares[learner]
        weights, state = (
            arrays and {key: value[own.start : own.stop] for key, value in arrays.items()}
            for arrays in (self._start.weights, self._start.state)
        )
        return Snapshot({"updates": self._updates}, weights, state)

    @_locked
    def next_round(self, learner: int, outcome: Outcome | None) -> Round | Step:
        """Hand in the last round, if there is one to hand in, and get the next."""
        self._hear(f"learner {learner}", outcome.seconds if outcome else None)
        if outcome is not None and self._round is not None and outcome.number == self._round.number:
            self._outcomes[learner] = outcome
        self._advance()
        if self._round is None or learner in self._outcomes:
            return Step.WAITING
        if not self._round.updates:
            return self._round
        return self._round._replace(batch=self._feed.batch(learner, self._round.updates, self._round.progress))

    # For the supervisor.

    @_locked
    def poll(self) -> Status:
        self._advance()
        events, self._events = self._events, []
        counts = (self._assignments.episodes, self._updates, self._progress())
        return Status(events, dict(self._calls), dict(self._seconds), self._started, self._finished, *counts)

    @_locked
    def request_snapshot(self, last: bool) -> None:
        """One will come among the events. The `last` also stops all work and writes the final rows."""
        self._save_wanted = True
        if last:
            self._stopped = True
            for actor in list(self._assignments.leases):
                self._assignments.release(actor)

    @_locked
    def retire_actor(self, actor: int) -> None:
        """Nobody waits for a dead actor."""
        self._assignments.present.discard(actor)
        self._assignments.release(actor)

    @_locked
    def load_replay(self, columns: Arrays) -> None:
        assert isinstance(self._feed, ReplayFeed)
        self._feed.load(columns)

    @_locked
    def export_replay(self, signals: range) -> Arrays:
        assert isinstance(self._feed, ReplayFeed)
        return self._feed.replay.export(signals, self._saved_until)

    # Inside the lock.

    @property
    def _started(self) -> bool:
        return bool(self._weights.parts) and len(self._lives) == self._job.actors

    def _progress(self) -> float:
        return self._budget.progress(self._assignments.episodes, self._updates)

    def _hear(self, worker: str, seconds: dict[str, float] | None) -> None:
        self._calls[worker] += 1
        if seconds is not None:
            self._seconds[worker] = seconds

    def _advance(self) -> None:
        if self._round is not None and len(self._outcomes) == len(self._job.shares):
            self._close_round(self._round)
        if self._round is None:
            if not self._stopped and self._log.due(self._assignments.episodes, self._updates):
                self._write_rows()
            self._round = self._next_round()
            self._rounds += self._round is not None
        if self._weights.parts and not (self._over or self._stopped or self._assignments.exhausted):
            self._assignments.consider_validation(self._weights, final=False)

    def _next_round(self) -> Round | None:
        assignments, plain = self._assignments, Round(self._rounds, 0, self._progress())
        if self._save_wanted:
            self._save_wanted = False
            return plain._replace(save=True)
        if self._stopped:
            return None
        if not self._over:
            limit = self._job.training.updates
            left = 0 if self._budget.out_of_time() else 2**62 if limit is None else limit - self._updates
            updates = min(
                left,
                self._feed.plan(self._updates, assignments.episodes, assignments.gatherers(), assignments.exhausted),
            )
            self._over = left <= 0 or (assignments.exhausted and not updates)
            if self._over or assignments.exhausted:
                for actor in assignments.gatherers():
                    assignments.release(actor)
            if updates > 0:
                self._feed.open(self._weights.version)
                due = (self._updates + updates) % self._job.training.publish_interval == 0
                return plain._replace(updates=updates, publish=due or not self._updates or not self._job.replays)
        if self._over:
            if self._weights.updates != self._updates:
                return plain._replace(publish=True)
            assignments.consider_validation(self._weights, final=True)
            self._finished = not assignments.validating
        return None

    def _close_round(self, closing: Round) -> None:
        outcomes = [self._outcomes[learner] for learner in range(len(self._job.shares))]
        self._round, self._outcomes = None, {}
        self._updates += closing.updates
        for signals, outcome in zip(self._job.shares, outcomes, strict=True):
            self._log.note_metrics(signals, outcome.metrics, closing.updates)
            if outcome.priorities is not None and isinstance(self._feed, ReplayFeed):
                self._feed.replay.reprioritise(signals, *outcome.priorities)
        weights = tuple(outcome.weights or {} for outcome in outcomes)
        if closing.publish:
            self._weights = Weights(self._weights.version + 1, self._updates, closing.progress, weights)
        if closing.save:
            if self._stopped and self._log.behind(self._assignments.episodes, self._updates):
                self._write_rows()
            if isinstance(self._feed, ReplayFeed):
                self._saved_until = self._feed.replay.added.copy()
            state = join(tuple(outcome.state or {} for outcome in outcomes))
            self._events.append(Snapshot(self._counters(), join(weights), state, self._assignments.best_weights))

    def _write_rows(self) -> None:
        counts = (self._budget.seconds, self._assignments.episodes, self._updates)
        shared = {"version": self._weights.version, **self._feed.metrics()}
        self._events.append(self._log.rows(*counts, self._feed.sizes(), shared))

    def _counters(self) -> dict[str, Any]:
        return {
            "updates": self._updates,
            "version": self._weights.version,
            "seconds": self._budget.seconds,
            "progress": self._progress(),
            "transitions": self._log.transitions.tolist(),
            "final": self._stopped,
            **self._assignments.counters(),
            **self._feed.counters(),
        }
