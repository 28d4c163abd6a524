"""Transitions, kept in a replay for each signal and drawn from it at random."""

import math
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
from tsc.runtime.experience.base import DECISIONS_PER_REPORT, Buffer, ExperienceKind, Writer, with_counts
from tsc.runtime.experience.pooled import junctions, pool_transitions, pooled
from tsc.runtime.job import Job
from tsc.runtime.messages import Experience, Weights
from tsc.runtime.scaling import unscaled

_DEFAULT_CAPACITY, _DEFAULT_BYTES = 50_000, 2**30
_ROUND_UPDATES, _ROUND_BYTES = 40, 16 * 2**20
_FILE_BYTES = 32 * 2**20
_WARM_ENOUGH = 1000  # transitions per signal, if an episode has more than that


def _signals_pooled(job: Job) -> float:
    """Count the signals whose replays one stands for, on average over the scenarios."""
    return job.rotation.signals if job.rotation and not job.policy.joint else 1


class ReplayKind(ExperienceKind):
    """Transitions in a replay for each signal, each kept as the bytes of one `record`."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self._signals = len(job.signals)
        widths = (job.task.spaces.inputs, job.task.spaces.phases, len(job.task.options.reward))
        junction = junctions(job, job.most_signals) if job.rotation else {}
        if job.policy.joint:
            self.replays = 1
            self.record = record_type(*widths, job.most_signals, like=junction)
        else:
            self.replays = self._signals
            self.record = record_type(*widths, like={name: part[0] for name, part in junction.items()})
        self._slot_bytes = Replay.bytes_needed(self.replays, 1, self.record, job.options.prioritised)
        usual = int(_DEFAULT_CAPACITY * _signals_pooled(job))
        self.capacity = job.options.replay_size or max(min(usual, _DEFAULT_BYTES // self._slot_bytes), 1)
        self.single = bool(job.policy.joint or job.rotation)  # one long replay, which is saved a stretch at a time

    def check(self, free_bytes: int) -> None:
        training = self.job.training
        needed = self.capacity * self._slot_bytes
        if not self.job.actors and (not training.load_replay or training.episodes):
            raise InputError("--actors 0 learns from saved experience: give --load-replay, and no --episodes.")
        if (self.job.options.warmup or 0) > self.capacity:
            raise InputError(f"--warmup exceeds the replay's size ({self.capacity}). Lower it, or raise --replay-size.")
        if needed > free_bytes:
            raise InputError(
                f"A replay of {self.capacity} transitions for each of {self._signals} signals needs "
                f"{needed / 2**30:.1f} GiB of memory, and {free_bytes / 2**30:.1f} GiB are free. Lower --replay-size."
            )

    def writer(self, algorithm: Algorithm | None, actor: int) -> "ReplayWriter":
        return ReplayWriter(self, algorithm, actor)

    def buffer(self, counters: dict[str, Any]) -> Buffer:
        return ReplayBuffer(self, counters)

    def pool(self, experience: Experience, source: Job) -> Experience:
        arrays = experience.arrays
        columns = unpack(arrays["bytes"].view(ReplayKind(source).record)[:, 0]) | {"signal": arrays["signal"]}
        columns = pool_transitions(columns, source, self.job.most_signals)
        rows = pack(self.record, columns).view(np.uint8).reshape(len(arrays["signal"]), -1)
        return pooled(experience, arrays | {"signal": columns["signal"], "bytes": rows})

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
        if self.single:
            parts, part_bytes = range(self.capacity), self.record.itemsize
        else:
            parts, part_bytes = range(self._signals), self.capacity * self.record.itemsize
        each = max(1, _FILE_BYTES // part_bytes)
        return {f"replay-{first:05d}": parts[first : first + each] for first in parts[::each]}


class ReplayWriter(Writer):
    """Turns an actor's decisions into transitions with n-step returns. A recording has no `algorithm`."""

    def __init__(self, kind: ReplayKind, algorithm: Algorithm | None, actor: int) -> None:
        self._job, self._record = kind.job, kind.record
        self._algorithm, self._actor = algorithm, actor
        self._log = Collector(kind.replays)

    def add(self, moment: Moment, action: Array, state: Array, log_probability: Array | None) -> None:
        self._log.add(**moment._asdict(), action=action)

    def transitions(self, final: bool) -> tuple[Arrays, Array]:
        """Take the transitions that are ready, or all if `final`: as columns, and as the records that are stored."""
        columns = self._log.transitions(self._job.options.n_step, final)
        return columns, pack(self._record, {**columns, "source": np.array(self._actor)})

    def take(self, final: bool, weights: Weights) -> Experience | None:
        if not self._log.counts.any():
            return None
        columns, records = self.transitions(final)
        signal = columns["signal"]
        if not len(signal):
            return None
        arrays = {"signal": signal, "bytes": records.view(np.uint8).reshape(len(signal), -1)}
        if self._job.options.actor_priorities and weights.updates > 0:
            arrays["error"] = self._errors(columns, weights)
        return with_counts(self._job, arrays, *self._signals_and_actions(columns), weights.version)

    def _signals_and_actions(self, columns: Arrays) -> tuple[Array, Array]:
        """List the signal and the action of each decision."""
        return columns["signal"], columns["action"]

    def _errors(self, columns: Arrays, weights: Weights) -> Array:
        """Have the algorithm compute each transition's error, which is its first priority."""
        assert self._algorithm is not None
        signal = columns["signal"]
        counts = np.bincount(signal, minlength=len(self._job.site.signals))
        starts = counts.cumsum() - counts
        padded = np.minimum(starts[:, None] + np.arange(counts.max()), len(signal) - 1)  # [S, B]; the excess is unused
        batch = {name: column[padded] for name, column in columns.items()}
        batch |= unscaled(batch, self._job.task.options.gamma)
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
        options = job.options
        self._signals = len(job.signals)
        self._replays = range(kind.replays)
        self._single = kind.single
        alpha = options.priority_alpha if options.prioritised else 0.0
        self._replay = Replay(kind.replays, kind.capacity, kind.record, alpha)
        # A shared model takes an equal part of its batch from each signal, and has more to learn from with each.
        sharing = kind.replays if job.policy.shared else 1
        self._batch_size = math.ceil(options.batch_size / sharing)
        self._ratio = options.update_ratio * sharing**0.5
        if job.rotation:  # it learns as it would on one network of the mean size
            self._ratio /= job.rotation.signals ** (0.5 if job.policy.shared else 1)
            if not job.policy.shared:
                self._batch_size *= round(_signals_pooled(job))
        self._rngs = [job.rng(0, learner) for learner in range(len(job.shares))]
        self.warm = counters.get("warm", False)
        self.publish_interval = job.training.publish_interval
        self._earned: int = counters.get("earned", 0)  # transitions that count towards the ratio, over all signals
        self._fresh = "earned" not in counters  # the run is not being resumed
        self._loaded = False  # it has started with another run's transitions
        self._saved_until: Array | None = None  # how far the replay had come at the last checkpoint
        update_bytes = len(self._replays_of(job.shares[0])) * self._batch_size * kind.record.itemsize
        self._round_updates: int = max(1, min(_ROUND_UPDATES, _ROUND_BYTES // update_bytes))
        # The updates by which learners may lag before actors wait.
        self._slack: float = 3 * self._round_updates + self._ratio * DECISIONS_PER_REPORT * job.actors

    def add(self, actor: int, experience: Experience) -> None:
        arrays = experience.arrays
        self._replay.add(arrays["signal"], arrays["bytes"].view(self._replay.record)[:, 0], arrays.get("error"))
        self._earned += int(experience.transitions.sum())

    def _replays_of(self, signals: range) -> range:
        """Find the replays of some signals. Steps of the whole network have one, and one learner."""
        return self._replays[signals.start : signals.stop]

    def _owed(self, updates: int) -> int:
        """Count the updates that the experience so far has earned beyond those that are made."""
        if not self._job.actors:
            return self._round_updates
        return int(self._ratio * self._earned / self._signals) - updates

    def may_gather(self, actor: int, updates: int, in_round: bool) -> bool:
        if self._loaded and self.warm and not updates:
            return self._owed(updates) <= 0
        return not self.warm or self._owed(updates) <= self._slack

    def plan(self, updates: int, episodes: int, gatherers: set[int], exhausted: bool) -> int:
        self.warm = self.warm or self._has_enough(episodes)
        owed = self._owed(updates)
        if not self.warm or owed <= 0:
            return 0
        size = min(self._round_updates, self.publish_interval - updates % self.publish_interval)
        if owed < size and updates and not exhausted:  # only the first round and the last may be short
            return 0
        return min(size, owed)

    def _has_enough(self, episodes: int) -> bool:
        """Say whether the replay holds enough for learning to begin."""
        stored = self._replay.sizes.mean()
        if self._job.options.warmup and self._job.actors:
            return bool(stored >= self._job.options.warmup)
        return bool(stored >= _WARM_ENOUGH or (stored > 0 and (episodes > 0 or self._loaded)))

    def batch(self, learner: int, updates: int, progress: float) -> Arrays:
        shape = (updates, self._batch_size)
        beta = self._job.options.priority_beta(progress)
        return self._replay.sample(self._replays_of(self._job.shares[learner]), shape, self._rngs[learner], beta)

    def reprioritise(self, signals: range, tickets: Array, errors: Array) -> None:
        self._replay.reprioritise(self._replays_of(signals), tickets, errors)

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
        """Take in saved transitions. Those of another run earn some updates at once, before any actor starts."""
        self._replay.add(columns["signal"], pack(self._replay.record, columns), columns.get("error"))
        if self._fresh:
            self._loaded = True
            self._earned = int(np.minimum(self.metrics()[0], _WARM_ENOUGH).sum())
