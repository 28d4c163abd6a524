"""Transitions, kept in a replay for each signal and drawn from it at random."""

from typing import Any

import numpy as np

from tsc.algorithms._contract import describe, wrong_return
from tsc.algorithms.base import Algorithm
from tsc.arrays import Array, Arrays
from tsc.controllers.base import Controller
from tsc.errors import InputError
from tsc.mdp.decisions import Moment
from tsc.policies.config import Method
from tsc.replay.buffer import Replay, pack, record_type, unpack
from tsc.replay.collector import Collector
from tsc.runtime.experience.base import DECISIONS_PER_REPORT, Buffer, ExperienceKind, Writer, counted
from tsc.runtime.job import Job
from tsc.runtime.messages import Experience, Weights

_DEFAULT_CAPACITY, _DEFAULT_BYTES = 50_000, 2**30
_ROUND_UPDATES, _ROUND_BYTES = 40, 16 * 2**20
_FILE_BYTES = 32 * 2**20
_WARM_ENOUGH = 1000  # transitions per signal, if an episode has more than that


class ReplayKind(ExperienceKind):
    def __init__(self, job: Job) -> None:
        self.job, self._signals, task = job, len(job.signals), job.task
        self.replays, together = (1, [self._signals]) if job.policy.joint else (self._signals, [])
        self.record = record_type(task.spaces.inputs, task.spaces.phases, len(task.options.reward), *together)
        self._slot_bytes = Replay.bytes_needed(self.replays, 1, self.record, job.options.prioritised)
        usual = int(_DEFAULT_CAPACITY * (job.rotation.signals if job.rotation else 1))
        self.capacity = job.options.replay_size or max(min(usual, _DEFAULT_BYTES // self._slot_bytes), 1)
        self.single = bool(job.policy.joint or job.rotation)  # one long replay, which is saved a stretch at a time

    def check(self, free_bytes: int) -> None:
        training, needed = self.job.training, self.capacity * self._slot_bytes
        if not self.job.actors and (
            not training.load_replay or training.episodes or (training.updates is None and not training.minutes)
        ):
            raise InputError(
                "--actors 0 learns from saved experience: give --load-replay and --updates, and no --episodes."
            )
        if (self.job.options.warmup or 0) > self.capacity:
            raise InputError(f"--warmup exceeds the replay's size ({self.capacity}). Lower it, or raise --replay-size.")
        if needed > free_bytes:
            raise InputError(
                f"A replay of {self.capacity} transitions for each of {self._signals} signals needs "
                f"{needed / 2**30:.1f} GiB of memory, and {free_bytes / 2**30:.1f} GiB are free. Lower --replay-size."
            )

    def writer(self, algorithm: Algorithm, actor: int) -> Writer:
        return ReplayWriter(self, algorithm, actor)

    def buffer(self, counters: dict[str, Any]) -> Buffer:
        return ReplayBuffer(self, counters)

    def warm_up_rule(self, rng: np.random.Generator) -> Controller | None:
        job = self.job
        if job.durations or job.options.warmup_rule == "none" or job.training.load_weights:
            return None
        rule = Method("controller", job.options.warmup_rule)
        return rule.kind(job.site.layout, rule.options, rng)

    def unpack(self, batches: Arrays) -> tuple[Arrays, Array]:
        columns = unpack(batches["bytes"].view(self.record)[..., 0])
        del columns["source"]
        return {"weight": batches["weight"], **columns}, batches["weight"] > 0

    def checkpoint_files(self) -> dict[str, range]:
        parts, rows = (range(self.capacity), 1) if self.single else (range(self._signals), self.capacity)
        each = max(1, _FILE_BYTES // (rows * self.record.itemsize))
        return {f"replay-{first:05d}": parts[first : first + each] for first in parts[::each]}


class ReplayWriter(Writer):
    def __init__(self, kind: ReplayKind, algorithm: Algorithm, actor: int) -> None:
        self._job, self._record, self._algorithm, self._actor = kind.job, kind.record, algorithm, actor
        self._log = Collector(kind.replays)

    def add(self, moment: Moment, action: Array, state: Array, log_probability: Array | None) -> None:
        self._log.add(**moment._asdict(), action=action)

    def take(self, final: bool, weights: Weights) -> Experience | None:
        if not self._log.counts.any():
            return None
        columns = self._log.transitions(self._job.options.n_step, final)
        if not len(signal := columns["signal"]):
            return None
        records = pack(self._record, {**columns, "source": np.array(self._actor)})
        arrays = {"signal": signal, "bytes": records.view(np.uint8).reshape(len(signal), -1)}
        if self._job.options.actor_priorities and weights.updates > 0:
            arrays["error"] = self._errors(columns, weights)
        return counted(self._job, arrays, *self._decisions(columns), weights.version)

    def _decisions(self, columns: Arrays) -> tuple[Array, Array]:
        """The signal and the action of each."""
        return columns["signal"], columns["action"]

    def _errors(self, columns: Arrays, weights: Weights) -> Array:
        signal = columns["signal"]
        counts = np.bincount(signal, minlength=len(self._job.site.signals))
        starts = counts.cumsum() - counts
        padded = np.minimum(starts[:, None] + np.arange(counts.max()), len(signal) - 1)  # [S, B]; the excess is unused
        batch = {name: column[padded] for name, column in columns.items()}
        rewards = batch["reward"] @ self._job.task.options.weights(weights.progress)
        batch["reward"] = rewards * weights.arrays["reward_scale"][:, None]
        errors = self._algorithm.errors(weights.arrays, batch)
        if getattr(errors, "shape", None) != padded.shape:
            expected = f"a NumPy array of shape {list(padded.shape)}, [signals, batch]"
            raise wrong_return(self._algorithm, "errors", expected, describe(errors))
        return errors[signal, np.arange(len(signal)) - starts[signal]]


class ReplayBuffer(Buffer):
    """Ties updates to experience: learners may not pass the ratio, and actors wait when learners lag it."""

    def __init__(self, kind: ReplayKind, counters: dict[str, Any]) -> None:
        job = self._job = kind.job
        options, signals = job.options, kind.replays
        self._signals, self._replays, self._single = len(job.signals), range(signals), kind.single
        self._replay = Replay(signals, kind.capacity, kind.record, options.priority_alpha * options.prioritised)
        # A shared model takes an equal part of its batch from each signal, and has more to learn from with each.
        sharing = signals if job.policy.shared else 1
        self._batch_size, self._ratio = -(-options.batch_size // sharing), options.update_ratio * sharing**0.5
        self._ratio /= job.rotation.signals**0.5 if job.rotation else 1  # its one replay counts for so many
        self._rngs = [job.rng(0, learner) for learner in range(len(job.shares))]
        self.warm, self.publish_interval = counters.get("warm", False), job.training.publish_interval
        self._earned: int = counters.get("earned", 0)  # transitions that count towards the ratio, over all signals
        self._fresh, self._loaded = "earned" not in counters, False
        self._saved_until: Array | None = None  # how far the replay had come at the last checkpoint
        update_bytes = len(self._of(job.shares[0])) * self._batch_size * kind.record.itemsize
        self._round: int = max(1, min(_ROUND_UPDATES, _ROUND_BYTES // update_bytes))
        self._slack: float = 3 * self._round + self._ratio * DECISIONS_PER_REPORT * job.actors

    def add(self, actor: int, experience: Experience) -> None:
        arrays = experience.arrays
        self._replay.add(arrays["signal"], arrays["bytes"].view(self._replay.record)[:, 0], arrays.get("error"))
        self._earned += int(experience.transitions.sum())

    def _of(self, signals: range) -> range:
        """Their replays. Steps of the whole network have one, and one learner."""
        return self._replays[signals.start : signals.stop]

    def _owed(self, updates: int) -> int:
        if not self._job.actors:
            return self._round
        return int(self._ratio * self._earned / self._signals) - updates

    def may_gather(self, actor: int, updates: int, in_round: bool) -> bool:
        if self._loaded and self.warm and not updates:
            return self._owed(updates) <= 0
        return not self.warm or self._owed(updates) <= self._slack

    def plan(self, updates: int, episodes: int, gatherers: set[int], exhausted: bool) -> int:
        stored, warmup = self._replay.sizes.mean(), self._job.options.warmup
        if not self.warm:
            default = stored >= _WARM_ENOUGH or (stored > 0 and (episodes > 0 or self._loaded))
            self.warm = bool(stored >= warmup if warmup and self._job.actors else default)
        owed, size = self._owed(updates), min(self._round, self.publish_interval - updates % self.publish_interval)
        if not self.warm or owed <= 0 or (owed < size and updates and not exhausted):
            return 0
        return min(size, owed)

    def batch(self, learner: int, updates: int, progress: float) -> Arrays:
        shape, beta = (updates, self._batch_size), self._job.options.priority_beta(progress)
        return self._replay.sample(self._of(self._job.shares[learner]), shape, self._rngs[learner], beta)

    def reprioritise(self, signals: range, tickets: Array, errors: Array) -> None:
        self._replay.reprioritise(self._of(signals), tickets, errors)

    def metrics(self) -> tuple[Array, dict[str, float]]:
        return np.broadcast_to(self._replay.sizes, self._signals), {}

    def checkpoint(self) -> dict[str, Any]:
        self._saved_until = self._replay.added.copy()
        return {"warm": self.warm, "earned": self._earned}

    def export(self, part: range) -> Arrays:
        if self._single:
            return self._replay.export(range(1), self._saved_until, part)
        return self._replay.export(part, self._saved_until)

    def load(self, columns: Arrays) -> None:
        """Transitions from another run earn some updates at once, before any actor starts."""
        self._replay.add(columns["signal"], pack(self._replay.record, columns), columns.get("error"))
        if self._fresh:
            self._loaded = True
            self._earned = int(np.minimum(self.metrics()[0], _WARM_ENOUGH).sum())
