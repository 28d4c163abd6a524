"""Propose the settings that a search tries, with Optuna."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from tsc.config.study.search import Point, Span
from tsc.options import as_typed

_GUIDED_TRIES, _RANDOM_TRIES = 5, 2000  # to find a setting that has not been tried
_LOG_RATIO = 8  # a range whose ends differ by this factor is searched on a log scale


class Sampler:
    """The same seed and the same answers give the same proposals. It keeps nothing on disk.

    The first trial changes nothing, so the best is never worse than the defaults on validation seeds.
    """

    def __init__(self, space: Mapping[str, Span], defaults: Point, seed: int) -> None:
        """`defaults` are the values that the options of the `space` have in the first trial."""
        import optuna

        optuna.logging.set_verbosity(optuna.logging.ERROR)
        self._optuna, self._space, self._defaults = optuna, space, defaults
        self._study = optuna.create_study()
        self._attempts = [
            (optuna.samplers.TPESampler(seed=seed), _GUIDED_TRIES),
            (optuna.samplers.RandomSampler(seed=seed), _RANDOM_TRIES),
        ]
        self._tried: set[tuple[str, ...]] = set()

    def ask(self) -> Point | None:
        """Propose the next trial's setting. Returns None if every one that it finds has been tried."""
        point = self._untried() if self._tried else {}
        if point is not None:
            self._tried.add(_spelling(self._defaults | point))
            self._study.enqueue_trial(point)
            trial = self._study.ask()
            if point:
                self._suggest(trial)
        return point

    def tell(self, number: int, cost: float | None) -> None:
        """Take a trial's result, of which lower is better. None is for a setting that failed, and is then avoided."""
        if cost is None:
            self._study.tell(number, state=self._optuna.trial.TrialState.PRUNED)
        else:
            self._study.tell(number, cost)

    def _untried(self) -> Point | None:
        """Draw a new setting from a copy of the study, so that a repeat uses up no trial."""
        copy = self._optuna.create_study()
        copy.add_trials(trial for trial in self._study.get_trials(deepcopy=False) if trial.state.is_finished())
        for sampler, tries in self._attempts:
            copy.sampler = sampler
            for _ in range(tries):
                point = self._suggest(copy.ask())
                if _spelling(point) not in self._tried:
                    return point
        return None

    def _suggest(self, trial: Any) -> Point:
        """Have an Optuna trial choose a value for each option. Numbers keep four digits."""
        point = {}
        for name, span in self._space.items():
            if isinstance(span, list):
                point[name] = trial.suggest_categorical(name, span)
                continue
            low, high = span
            is_log = low > 0 and high >= _LOG_RATIO * low
            if isinstance(low, int):
                point[name] = trial.suggest_int(name, low, high, log=is_log)
            else:
                rounded = float(f"{trial.suggest_float(name, low, high, log=is_log):.4g}")
                point[name] = min(max(rounded, low), high)
        return point


def _spelling(point: Point) -> tuple[str, ...]:
    """Write a setting so that a number, a list or a switch equals the text that means it."""

    def spelt(text: str) -> str:
        with suppress(ValueError):
            return as_typed(float(text))
        return text.lower()

    return tuple(spelt(as_typed(point[name])) for name in sorted(point))
