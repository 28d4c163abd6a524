"""Fresh trajectories in large batches, of which rules drive the first."""

from typing import Any

import numpy as np

from tsc.algorithms.base import Algorithm
from tsc.arrays import Array, Arrays
from tsc.controllers.base import Controller
from tsc.policies.config import Method
from tsc.runtime.experience.base import Buffer, Writer
from tsc.runtime.experience.trajectories import TrajectoryBuffer, TrajectoryKind, TrajectoryWriter
from tsc.runtime.job import Job
from tsc.runtime.messages import Experience


def _warm_up_updates(job: Job) -> int:
    """Count the updates that learn from the rules. Weights that were loaded need none."""
    return 0 if job.training.load_weights else int(job.options.warmup)


class TaughtKind(TrajectoryKind):
    """Trajectories for each signal, with a mark on the decisions that a rule made."""

    def writer(self, algorithm: Algorithm, actor: int) -> Writer:
        return TaughtWriter(self.job, algorithm)

    def buffer(self, counters: dict[str, Any]) -> Buffer:
        return TaughtBuffer(self.job, counters)

    def warm_up_rule(self, rng: np.random.Generator) -> Controller | None:
        job = self.job
        if not _warm_up_updates(job):
            return None
        rule = Method("controller", str(rng.choice(job.options.warmup_rule)))
        return rule.kind(job.site.layout, rule.options, rng)


class TaughtWriter(TrajectoryWriter):
    """Marks the decisions that have no log-probability, since a rule made them."""

    def _marks(self, signals: int, log_probability: Array | None) -> Arrays:
        return {"taught": np.full(signals, log_probability is None)}


class TaughtBuffer(TrajectoryBuffer):
    """Gathers `--batch-size` decisions for each update, so that one update can cover many episodes and scenarios."""

    def __init__(self, job: Job, counters: dict[str, Any]) -> None:
        super().__init__(job, counters)
        self._decisions = 0  # of those that wait
        self.warm = counters.get("updates", 0) >= _warm_up_updates(job)

    @property
    def _is_full(self) -> bool:
        return bool(self._decisions >= self._job.options.batch_size)

    def add(self, actor: int, experience: Experience) -> None:
        self._waiting.append((actor, experience))
        self._decisions += int(experience.transitions.sum())

    def may_gather(self, actor: int, updates: int, in_round: bool) -> bool:
        self.warm = updates >= _warm_up_updates(self._job)
        return not self._is_full and (self._job.options.asynchronous or not in_round)

    def plan(self, updates: int, episodes: int, gatherers: set[int], exhausted: bool) -> int:
        return int(self._is_full or (exhausted and self._decisions > 0))

    def _deliveries_of_round(self) -> int:
        return len(self._waiting)

    def open_round(self, version: int) -> None:
        super().open_round(version)
        self._decisions = 0
