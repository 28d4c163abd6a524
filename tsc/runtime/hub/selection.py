"""Which of a run's weights have validated best."""

import math
import statistics
from typing import Any

from tsc.arrays import Arrays
from tsc.runtime.job import Job
from tsc.runtime.messages import TrainingState, Weights
from tsc.sim.metrics import DELAY, on_log_scale


def is_clear_gain(gains: list[float]) -> bool:
    """Say whether the mean of the gains, episode by episode, is more than its standard error."""
    error = statistics.stdev(gains) / math.sqrt(len(gains)) if len(gains) > 1 else 0.0
    return statistics.fmean(gains) > error


class Selection:
    """Keeps the best weights of a run's validations.

    Loaded weights are the best until others do clearly better on the same seeds, without more gridlock. Many
    validations would otherwise give worse weights many chances to win by luck.

    Attributes:
        validated: The facts of the last validation.
        best: Those of the best. None before the first.
        best_weights: The weights of the best, or else the loaded ones.
    """

    def __init__(self, job: Job, start: TrainingState) -> None:
        self._job = job
        self.validated: dict[str, Any] | None = start.counters.get("validated")
        self.best: dict[str, Any] | None = start.counters.get("best")
        self.best_weights: Arrays | None = start.best
        self._loaded: dict[str, Any] | None = start.counters.get("loaded")  # how the loaded weights validated
        if not start.counters and job.actors and job.training.validate_every:
            self.best_weights = start.weights

    @property
    def unvalidated(self) -> Weights | None:
        """The loaded weights, until they have had their validation."""
        return Weights(0, 0, 0.0, self.best_weights) if self.best_weights and not self.validated else None

    def take_in(self, weights: Weights, episodes: int, rows: list[dict[str, Any]]) -> None:
        """Score the `rows` of a validation, in the order of their seeds, and keep its weights if they are the best."""
        metric = self._job.metric
        delay, mean = (each.rounded(self._job.mean_score([row[each.name] for row in rows])) for each in (DELAY, metric))
        self.validated = {"episodes": episodes, "updates": weights.updates, "delay": delay}
        scores = [None if math.isnan(row[metric.name]) else row[metric.name] for row in rows]
        outcome = {"scores": scores, "gridlocks": sum(row["gridlock"] for row in rows)}
        if not weights.updates:
            self._loaded = outcome
        if math.isnan(mean):  # as a user's metric may be
            return
        self.validated[metric.name] = mean
        if weights.updates and not self._beats_loaded(outcome):
            return
        if self.best is None or metric.sign * mean < metric.sign * self.best[metric.name]:
            self.best = self.validated
            self.best_weights = weights.arrays

    def _beats_loaded(self, outcome: dict[str, Any]) -> bool:
        """Say whether a validation was clearly better than that of the loaded weights, if they have had one."""
        if self._loaded is None:
            return True
        pairs = zip(self._loaded["scores"], outcome["scores"], strict=True)
        falls = [self._on_scale(before) - self._on_scale(now) for before, now in pairs if before is not None]
        gains = [self._job.metric.sign * fall for fall in falls]
        return outcome["gridlocks"] <= self._loaded["gridlocks"] and (not gains or is_clear_gain(gains))

    def _on_scale(self, score: float) -> float:
        """Put a score on the scale on which `Job.mean_score` averages."""
        return on_log_scale(score) if self._job.rotation else score

    def counters(self) -> dict[str, Any]:
        """Return what a checkpoint needs to resume from."""
        return {"validated": self.validated, "best": self.best, "loaded": self._loaded}
