"""The hub's two ways from experience to batches: a replay, or a queue of fresh trajectories."""

from collections import deque
from typing import Any

import numpy as np

from tsc.arrays import Array, Arrays
from tsc.replay.buffer import Replay, pack
from tsc.runtime.job import Job
from tsc.runtime.messages import Experience

DECISIONS_PER_REPORT = 36
_ROUND_UPDATES, _ROUND_BYTES = 40, 16 * 2**20
_WARM_ENOUGH = 1000  # transitions per signal, if an episode has more than that


class ReplayFeed:
    """Ties updates to experience: learners may not pass the ratio, and actors wait when learners lag it."""

    def __init__(self, job: Job, counters: dict[str, Any]) -> None:
        self._job, options = job, job.options
        signals, alpha = len(job.site.signals), options.priority_alpha * options.prioritised
        self.replay = Replay(signals, job.replay_size, job.record, alpha)
        self._rngs = [job.rng(0, learner) for learner in range(len(job.shares))]
        self.warm: bool = counters.get("warm", False)
        self._earned: int = counters.get("earned", 0)  # transitions that count towards the ratio, over all signals
        self._fresh = "earned" not in counters
        self._loaded = False
        update_bytes = len(job.shares[0]) * job.batch_size * job.record.itemsize
        self._round = max(1, min(_ROUND_UPDATES, _ROUND_BYTES // update_bytes))
        self._slack = 3 * self._round + job.update_ratio * DECISIONS_PER_REPORT * job.actors

    def load(self, columns: Arrays) -> None:
        """Stored transitions. Those from another run earn some updates at once, before any actor starts."""
        self.replay.add(columns["signal"], pack(self.replay.record, columns), columns.get("error"))
        if self._fresh:
            self._loaded = True
            self._earned = int(np.minimum(self.replay.sizes, _WARM_ENOUGH).sum())

    def add(self, actor: int, experience: Experience) -> None:
        arrays = experience.arrays
        self.replay.add(arrays["signal"], arrays["bytes"].view(self.replay.record)[:, 0], arrays.get("error"))
        self._earned += len(arrays["signal"])

    def _owed(self, updates: int) -> int:
        if not self._job.actors:
            return self._round
        return int(self._job.update_ratio * self._earned / len(self.replay.added)) - updates

    def may_gather(self, actor: int, updates: int, in_round: bool) -> bool:
        if self._loaded and self.warm and not updates:
            return self._owed(updates) <= 0
        return not self.warm or self._owed(updates) <= self._slack

    def plan(self, updates: int, episodes: int, gatherers: set[int], exhausted: bool) -> int:
        """The updates of the next round, or 0 if there is none yet."""
        stored, warmup = self.replay.sizes.mean(), self._job.options.warmup
        if not self.warm:
            default = stored >= _WARM_ENOUGH or (stored > 0 and (episodes > 0 or self._loaded))
            self.warm = bool(stored >= warmup if warmup and self._job.actors else default)
        interval, owed = self._job.training.publish_interval, self._owed(updates)
        size = min(self._round, interval - updates % interval)
        if not self.warm or owed <= 0 or (owed < size and updates and not exhausted):
            return 0
        return min(size, owed)

    def open(self, version: int) -> None:
        """Batches are drawn when each learner asks."""

    def batch(self, learner: int, updates: int, progress: float) -> Arrays:
        shape, beta = (updates, self._job.batch_size), self._job.options.priority_beta(progress)
        return self.replay.sample(self._job.shares[learner], shape, self._rngs[learner], beta)

    def sizes(self) -> Array:
        return self.replay.sizes

    def metrics(self) -> dict[str, float]:
        return {}

    def counters(self) -> dict[str, Any]:
        return {"warm": self.warm, "earned": self._earned}


class TrajectoryFeed:
    """Synchronous: a round waits for every gathering actor, and they for its weights. Asynchronous: nobody waits."""

    warm = True

    def __init__(self, job: Job, counters: dict[str, Any]) -> None:
        self._job = job
        self._waiting: deque[tuple[int, Experience]] = deque()
        self._batch: Arrays = {}
        self._dropped: int = counters.get("dropped", 0)
        self._lags: list[int] = []

    def add(self, actor: int, experience: Experience) -> None:
        self._waiting.append((actor, experience))
        if self._job.options.asynchronous and len(self._waiting) > max(self._job.options.backlog, self._job.actors):
            self._dropped += self._waiting.popleft()[1].arrays["valid"].shape[1]

    def may_gather(self, actor: int, updates: int, in_round: bool) -> bool:
        return self._job.options.asynchronous or not (in_round or any(actor == other for other, _ in self._waiting))

    def plan(self, updates: int, episodes: int, gatherers: set[int], exhausted: bool) -> int:
        arrived = {actor for actor, _ in self._waiting}
        return int(bool(arrived) and (self._job.options.asynchronous or gatherers <= arrived))

    def open(self, version: int) -> None:
        taken = [self._waiting.popleft()[1] for _ in range(min(len(self._waiting), self._job.actors))]
        self._lags += [version - experience.version for experience in taken]
        self._batch = {name: np.concatenate([part.arrays[name] for part in taken], 1) for name in taken[0].arrays}

    def batch(self, learner: int, updates: int, progress: float) -> Arrays:
        signals = self._job.shares[learner]
        return {name: array[None, signals.start : signals.stop] for name, array in self._batch.items()}

    def sizes(self) -> Array:
        return sum(
            (experience.transitions for _, experience in self._waiting), np.zeros(len(self._job.site.signals), int)
        )

    def metrics(self) -> dict[str, float]:
        """The mean lag in versions since the last call, and the trajectories dropped so far."""
        lags, self._lags = self._lags, []
        return {**({"lag": round(sum(lags) / len(lags), 3)} if lags else {}), "dropped": self._dropped}

    def counters(self) -> dict[str, Any]:
        return {"dropped": self._dropped}
