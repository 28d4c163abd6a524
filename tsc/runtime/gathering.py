"""An actor's experience, made ready for the hub."""

import numpy as np

from tsc.algorithms._contract import describe, wrong_return
from tsc.algorithms.base import Algorithm
from tsc.arrays import Array, Arrays
from tsc.replay.buffer import pack
from tsc.replay.collector import Collector
from tsc.runtime.job import Job
from tsc.runtime.messages import Experience

_DURATION_BINS = 8


class Gathering:
    """The experience of one episode."""

    def __init__(self, job: Job, algorithm: Algorithm, actor: int) -> None:
        self._job, self._algorithm, self._actor = job, algorithm, actor
        self._signals, self._replays, self._durations = len(job.site.signals), job.replays, job.durations
        self.log = Collector(self._signals)
        self._trajectories: list[Arrays] = []
        self._version: int | None = None

    def full(self, version: int) -> bool:
        """Call after each decision. True when there are trajectories enough to hand in."""
        if self._replays:
            return False
        self._version = version if self._version is None else self._version
        if self.log.counts.max() > self._job.options.rollout:
            self._trajectories.append(self.log.trajectories(self._job.options.rollout, final=False))
        return len(self._trajectories) >= self._job.options.trajectories

    def take(self, final: bool, version: int, judge: tuple[Arrays, float] | None) -> Experience | None:
        """What is ready. `judge` are weights and their progress, if first priorities are wanted."""
        if not self.log.counts.any():
            return None
        if self._replays:
            return self._transitions(final, version, judge)
        if final and self.log.counts.max() > 1:
            self._trajectories.append(self.log.trajectories(self._job.options.rollout, final=True))
        if not self._trajectories or (not final and len(self._trajectories) < self._job.options.trajectories):
            return None
        arrays = {name: np.stack([part[name] for part in self._trajectories], 1) for name in self._trajectories[0]}
        oldest = version if self._version is None else self._version
        self._trajectories, self._version = [], None
        return self._experience(arrays, arrays["valid"].nonzero()[0], arrays["action"][arrays["valid"]], oldest)

    def _transitions(self, final: bool, version: int, judge: tuple[Arrays, float] | None) -> Experience | None:
        columns = self.log.transitions(self._job.options.n_step, final)
        signal = columns["signal"]
        if not len(signal):
            return None
        records = pack(self._job.record, {**columns, "source": np.array(self._actor)})
        arrays = {"signal": signal, "bytes": records.view(np.uint8).reshape(len(signal), -1)}
        if judge is not None:
            arrays["error"] = self._errors(columns, *judge)
        return self._experience(arrays, signal, columns["action"], version)

    def _errors(self, columns: Arrays, weights: Arrays, progress: float) -> Array:
        signal = columns["signal"]
        counts = np.bincount(signal, minlength=self._signals)
        starts = counts.cumsum() - counts
        padded = np.minimum(starts[:, None] + np.arange(counts.max()), len(signal) - 1)  # [S, B]; the excess is unused
        batch = {name: column[padded] for name, column in columns.items()}
        batch["reward"] = batch["reward"] @ self._job.task.options.weights(progress) * weights["reward_scale"][:, None]
        errors = self._algorithm.errors(weights, batch)
        if getattr(errors, "shape", None) != padded.shape:
            expected = f"a NumPy array of shape {list(padded.shape)}, [signals, batch]"
            raise wrong_return(self._algorithm, "errors", expected, describe(errors))
        return errors[signal, np.arange(len(signal)) - starts[signal]]

    def _experience(self, arrays: Arrays, signal: Array, actions: Array, version: int) -> Experience:
        bins = _DURATION_BINS if self._durations else self._job.task.spaces.phases
        chosen = ((actions + 1) / 2 * bins if self._durations else actions).clip(0, bins - 1).astype(np.intp)
        histogram = np.bincount(signal * bins + chosen, minlength=self._signals * bins).reshape(-1, bins)
        return Experience(arrays, histogram.sum(1), histogram, version)
