"""A rule, that is a `Controller`, as a policy."""

import math

import numpy as np

from tsc.arrays import Array
from tsc.controllers.base import Controller
from tsc.policies.base import Choice, Policy
from tsc.sensing.traffic import Traffic

_NAN_FAULTS = (  # for the first fields of a choice, in their order
    "returned NaN as a phase, which was not followed",
    "returned NaN as a length of green, which was ignored",
    "gave NaN scores to traffic.best, which takes NaN for the highest",
)


class _ScoreKeeper(Traffic):
    """The traffic that is lent to a rule for one call. It keeps in a list the scores last given to `best`.

    Scores cannot travel with the phases that `best` returns, since a rule may build its answer from those in any way.
    """

    __slots__ = ("_scores",)  # outside the shared `__dict__`, so they never reach the original

    def __init__(self, traffic: Traffic, scores: list[Array]) -> None:
        self.__dict__ = traffic.__dict__  # so each sensor is read only once, by whichever of the two needs it first
        self._scores = scores

    def only(self, signals: Array, unless_read: bool = False) -> Traffic:
        return _ScoreKeeper(super().only(signals, unless_read), self._scores)

    def best(self, scores: Array) -> Array:
        phases, masked = self.choose_by(scores)
        self._scores[:] = [masked]
        return phases


class Rule(Policy):
    """Chooses what a controller returns. If that called `traffic.best`, the choice has its scores."""

    how_to_score = "Give them to traffic.best"

    def __init__(self, controller: Controller) -> None:
        self._controller = controller
        self.name = type(controller).__name__
        self._built_in = type(controller).__module__.startswith("tsc.")
        self._warnings: set[str] = set()

    def decide(self, traffic: Traffic) -> Choice:
        scores: list[Array] = []
        answer = self._controller.decide(_ScoreKeeper(traffic, scores))
        phases, durations = (*answer, None)[:2] if isinstance(answer, tuple) else (answer, None)
        choice = Choice(phases, durations, scores[0] if scores else None)
        if not self._built_in:
            self._warn_of_nan(choice, traffic.due)
        return choice

    def programs(self) -> str | None:
        return self._controller.programs()

    def warnings(self) -> list[str]:
        return sorted(self._warnings)

    def _warn_of_nan(self, choice: Choice, due: Array) -> None:
        """Note any NaN for a signal that is due. An answer of the wrong shape is left for the episode to refuse."""
        for given, fault in zip(choice, _NAN_FAULTS, strict=False):
            if given is None:
                continue
            values = np.asarray(given)
            if values.dtype.kind != "f" or not any(map(math.isnan, values.ravel().tolist())):
                continue
            if values.shape[:1] == due.shape and np.isnan(values[due]).any():
                self._warnings.add(f"Warning: {self.name}.decide {fault}. Look for a 0 / 0.")
