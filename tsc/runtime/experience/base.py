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

    def add(self, moment: Moment, action: Array, state: Array, log_probability: Array | None) -> None:
        """Log a moment, with the action, the state before it and its log-probability, each with a row per signal."""

    def full(self) -> bool:
        """Say, after a decision, whether to report now, before `DECISIONS_PER_REPORT` are made."""
        return False

    def take(self, final: bool, weights: Weights) -> Experience | None:
        """Hand over the experience that is ready, or all if `final`. `weights` have acted since the last call."""


class Buffer(Protocol):
    """Keeps experience in the hub, and so sets the pace of actors and learners."""

    warm: bool = True  # whether learning may begin
    publish_interval: int = 1  # in updates

    def add(self, actor: int, experience: Experience) -> None:
        """Take in what an actor has handed in."""

    def may_gather(self, actor: int, updates: int, in_round: bool) -> bool:
        """Say whether an actor may go on, after so many `updates`. `in_round` is whether learners are at work."""

    def plan(self, updates: int, episodes: int, gatherers: set[int], exhausted: bool) -> int:
        """Decide how many updates the next round makes, or 0 if there is none yet.

        Args:
            updates: Those made so far.
            episodes: The training episodes that are finished.
            gatherers: The actors that may still hand in experience.
            exhausted: Whether the budget of episodes is spent.
        """

    def open_round(self, version: int) -> None:
        """Set aside the experience of a round that starts from this version of the weights."""
        return

    def batch(self, learner: int, updates: int, progress: float) -> Arrays:
        """Give a learner its batches [updates, S, B, ...]. A `ticket` among them comes back to `reprioritise`."""

    def reprioritise(self, signals: range, tickets: Array, errors: Array) -> None:
        """Set the priorities of the transitions with these tickets from their errors."""
        return

    def metrics(self) -> tuple[Array, dict[str, float]]:
        """Report for progress.csv the transitions [S] that it holds, and figures for all signals."""

    def checkpoint(self) -> dict[str, Any]:
        """Return the counters to resume from, and mark this moment as the one that `export` gives."""

    def export(self, part: range) -> Arrays:
        """Return a part, from `checkpoint_files`, of the experience that it held at the last checkpoint."""
        return {}

    def load(self, columns: Arrays) -> None:
        """Take in saved experience."""
        return


class ExperienceKind(Protocol):
    """Makes the writers and the buffer for one kind of experience. It has no state, so each process has one."""

    job: Job
    capacity: int = 0  # stored transitions per signal that a run can start with

    def check(self, free_bytes: int) -> None:
        """Raise `InputError` if the job cannot run, before anything starts."""

    def writer(self, algorithm: Algorithm, actor: int) -> Writer:
        """Make an actor's writer for one episode."""

    def buffer(self, counters: dict[str, Any]) -> Buffer:
        """Make the hub's buffer, which goes on from the `counters` of a checkpoint."""

    def pool(self, experience: Experience, source: Job) -> Experience:
        """Prepare for the hub of a rotation what a writer made at one of its scenarios, as the job `source`."""

    def warm_up_rule(self, rng: np.random.Generator) -> Controller | None:
        """Make the rule that picks phases until the buffer is warm, if there is one."""
        return None

    def unpack(self, batches: Arrays) -> tuple[Arrays, Array]:
        """Put a buffer's batches as the algorithm takes them. Also returns which steps are not padding."""

    def checkpoint_files(self) -> dict[str, range]:
        """Name a checkpoint's files, each with the part to `export`: some signals, or some steps of the network."""
        return {}


def with_counts(job: Job, arrays: Arrays, signal: Array, actions: Array, version: int) -> Experience:
    """Add to `arrays` the counts that progress.csv shows. `signal` and `actions` have an entry per transition."""
    if job.durations:
        bins = _DURATION_BINS
        actions = (actions + 1) / 2 * bins
    else:
        bins = job.task.spaces.phases
    chosen = actions.clip(0, bins - 1).astype(np.intp)
    histogram = np.bincount(signal * bins + chosen, minlength=len(job.site.signals) * bins).reshape(-1, bins)
    return Experience(arrays, histogram.sum(1), histogram, version)
