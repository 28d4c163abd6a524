"""What a kind of experience provides: a writer in each actor, a buffer in the hub, and batches for the learners."""

from typing import Any, Protocol

import numpy as np

from tsc.algorithms.base import Algorithm
from tsc.arrays import Array, Arrays
from tsc.controllers.base import Controller
from tsc.mdp.decisions import Moment
from tsc.runtime.job import Job
from tsc.runtime.messages import Experience, Weights

DECISIONS_PER_REPORT = 36
_DURATION_BINS = 8


class Writer(Protocol):
    """Turns an actor's decisions in one episode into experience for the hub."""

    def add(self, moment: Moment, action: Array, state: Array, log_probability: Array | None) -> None: ...

    def full(self) -> bool:
        """Asked after each decision: whether to report now, before `DECISIONS_PER_REPORT` are made."""
        return False

    def take(self, final: bool, weights: Weights) -> Experience | None:
        """What is ready. `weights` have acted since the last call."""


class Buffer(Protocol):
    """Keeps experience in the hub, and so sets the pace of actors and learners."""

    warm: bool = True  # whether learning may begin
    publish_interval: int = 1  # in updates

    def add(self, actor: int, experience: Experience) -> None: ...

    def may_gather(self, actor: int, updates: int, in_round: bool) -> bool: ...

    def plan(self, updates: int, episodes: int, gatherers: set[int], exhausted: bool) -> int:
        """The updates of the next round, or 0 if there is none yet."""

    def open_round(self, version: int) -> None:
        return

    def batch(self, learner: int, updates: int, progress: float) -> Arrays:
        """Arrays are [updates, S, B, ...]. A `ticket` among them comes back to `reprioritise`, with the errors."""

    def reprioritise(self, signals: range, tickets: Array, errors: Array) -> None:
        return

    def metrics(self) -> tuple[Array, dict[str, float]]:
        """For progress.csv: the transitions [S] that it holds, and figures for all signals."""

    def checkpoint(self) -> dict[str, Any]:
        """The counters to resume from. `export` gives the experience of this moment."""

    def export(self, part: range) -> Arrays:
        return {}

    def load(self, columns: Arrays) -> None:
        return


class ExperienceKind(Protocol):
    """It holds no state, so each process makes its own."""

    job: Job
    capacity: int = 0  # stored transitions per signal that a run can start with

    def check(self, free_bytes: int) -> None:
        """Raise `InputError` if the job cannot run, before anything starts."""

    def writer(self, algorithm: Algorithm, actor: int) -> Writer: ...

    def buffer(self, counters: dict[str, Any]) -> Buffer: ...

    def warm_up_rule(self, rng: np.random.Generator) -> Controller | None:
        """What picks phases until the buffer is warm."""
        return None

    def unpack(self, batches: Arrays) -> tuple[Arrays, Array]:
        """A buffer's batches as the algorithm takes them, and which of their steps are not padding."""

    def checkpoint_files(self) -> dict[str, range]:
        """The part to `export` into each, by name: some signals, or some steps of the whole network."""
        return {}


def counted(job: Job, arrays: Arrays, signal: Array, actions: Array, version: int) -> Experience:
    """`arrays` with the counts that progress.csv shows. `signal` and `actions` have an entry per transition."""
    bins = _DURATION_BINS if job.durations else job.task.spaces.phases
    chosen = ((actions + 1) / 2 * bins if job.durations else actions).clip(0, bins - 1).astype(np.intp)
    histogram = np.bincount(signal * bins + chosen, minlength=len(job.site.signals) * bins).reshape(-1, bins)
    return Experience(arrays, histogram.sum(1), histogram, version)
