"""Fresh trajectories, queued in the hub and learned from once."""

from collections import deque
from typing import Any

import numpy as np

from tsc import plugins
from tsc.algorithms._contract import acting_method, describe, wrong_return
from tsc.algorithms.base import Algorithm
from tsc.arrays import Array, Arrays
from tsc.errors import InputError
from tsc.mdp.decisions import Moment
from tsc.replay.collector import Collector
from tsc.runtime.experience.base import Buffer, ExperienceKind, Writer, with_counts
from tsc.runtime.experience.pooled import pool_trajectories, pooled
from tsc.runtime.job import Job
from tsc.runtime.messages import Experience, Weights


class TrajectoryKind(ExperienceKind):
    """Trajectories for each signal, which are never saved."""

    def __init__(self, job: Job) -> None:
        self.job = job

    def check(self, free_bytes: int) -> None:
        if self.job.training.load_replay or not self.job.actors:
            raise InputError(
                f"{plugins.short(self.job.policy.controller.name)} learns from fresh experience only, so it takes "
                "neither --load-replay nor --actors 0. Use a replay algorithm for those."
            )

    def writer(self, algorithm: Algorithm, actor: int) -> Writer:
        return TrajectoryWriter(self.job, algorithm)

    def buffer(self, counters: dict[str, Any]) -> Buffer:
        return TrajectoryBuffer(self.job, counters)

    def pool(self, experience: Experience, source: Job) -> Experience:
        return pooled(experience, pool_trajectories(experience.arrays, source, self.job.most_signals))

    def unpack(self, batches: Arrays) -> tuple[Arrays, Array]:
        return batches, batches["valid"]


class TrajectoryWriter(Writer):
    """Cuts an actor's decisions into trajectories of `--rollout` steps."""

    def __init__(self, job: Job, algorithm: Algorithm) -> None:
        self._job, self._algorithm = job, algorithm
        self._options = job.options
        self._log = Collector(1 if job.policy.joint else len(job.site.signals))
        self._ready: list[Arrays] = []
        self._version: int | None = None  # of the oldest weights that acted since the last hand-in

    def add(self, moment: Moment, action: Array, state: Array, log_probability: Array | None) -> None:
        marks = self._marks(len(action), log_probability)
        if log_probability is None:
            log_probability = np.zeros(len(action))
        if not isinstance(log_probability, np.ndarray) or log_probability.shape[:1] != action.shape:
            expected = f"as its log_probability a NumPy array of shape [{len(action)}]"
            raise wrong_return(self._algorithm, acting_method(self._algorithm), expected, describe(log_probability))
        self._log_moment(moment, action=action, state=state, log_probability=log_probability, **marks)
        if self._log.counts.max() > self._options.rollout:
            self._ready.append(self._log.trajectories(self._options.rollout, final=False))

    def _marks(self, signals: int, log_probability: Array | None) -> Arrays:
        """Give the further columns [S] of a decision."""
        return {}

    def _log_moment(self, moment: Moment, **columns: Array) -> None:
        self._log.add(**moment._asdict(), **columns)

    def _signals_and_actions(self, arrays: Arrays) -> tuple[Array, Array]:
        """List the signal and the action of each decision."""
        return arrays["valid"].nonzero()[0], arrays["action"][arrays["valid"]]

    def full(self) -> bool:
        return bool(len(self._ready) >= self._options.trajectories)

    def take(self, final: bool, weights: Weights) -> Experience | None:
        if self._version is None:
            self._version = weights.version
        oldest = self._version
        if final and self._log.counts.max() > 1:
            self._ready.append(self._log.trajectories(self._options.rollout, final=True))
        if len(self._ready) < (1 if final else self._options.trajectories):
            return None
        arrays = {name: np.stack([part[name] for part in self._ready], 1) for name in self._ready[0]}
        self._ready = []
        self._version = None
        return with_counts(self._job, arrays, *self._signals_and_actions(arrays), oldest)


class TrajectoryBuffer(Buffer):
    """Queues the trajectories that actors hand in, for one update each round.

    A round waits for every gathering actor, and they wait for its weights. With `--asynchronous` nobody waits.
    """

    def __init__(self, job: Job, counters: dict[str, Any]) -> None:
        self._job = job
        self._waiting: deque[tuple[int, Experience]] = deque()
        self._batch: Arrays = {}
        self._dropped: int = counters.get("dropped", 0)
        self._lags: list[int] = []

    def add(self, actor: int, experience: Experience) -> None:
        self._waiting.append((actor, experience))
        if self._job.options.asynchronous and len(self._waiting) > max(self._job.options.backlog, self._job.actors):
            _, oldest = self._waiting.popleft()
            self._dropped += oldest.arrays["valid"].shape[1]

    def may_gather(self, actor: int, updates: int, in_round: bool) -> bool:
        if self._job.options.asynchronous:
            return True
        return not in_round and all(sender != actor for sender, _ in self._waiting)

    def plan(self, updates: int, episodes: int, gatherers: set[int], exhausted: bool) -> int:
        arrived = {actor for actor, _ in self._waiting}
        if arrived and (self._job.options.asynchronous or gatherers <= arrived):
            return 1
        return 0

    def open_round(self, version: int) -> None:
        taken = [self._waiting.popleft()[1] for _ in range(self._deliveries_of_round())]
        self._lags += [version - experience.version for experience in taken]
        self._batch = {name: np.concatenate([part.arrays[name] for part in taken], 1) for name in taken[0].arrays}

    def _deliveries_of_round(self) -> int:
        """Count the waiting deliveries that the next update learns from."""
        return min(len(self._waiting), self._job.actors)

    def batch(self, learner: int, updates: int, progress: float) -> Arrays:
        signals = self._job.shares[learner]
        return {name: array[None, signals.start : signals.stop] for name, array in self._batch.items()}

    def metrics(self) -> tuple[Array, dict[str, float]]:
        """Report what waits, the mean `lag` in versions since the last call, and all trajectories `dropped`."""
        sizes = sum((part.transitions for _, part in self._waiting), np.zeros(len(self._job.signals), int))
        figures: dict[str, float] = {}
        if self._lags:
            figures["lag"] = round(sum(self._lags) / len(self._lags), 3)
        figures["dropped"] = self._dropped
        self._lags = []
        return sizes, figures

    def checkpoint(self) -> dict[str, Any]:
        return {"dropped": self._dropped}
