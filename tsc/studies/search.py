"""An Optuna study over options, kept in a file."""

import sqlite3
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from tsc.config.given import as_typed
from tsc.config.names import shortest_name
from tsc.errors import InputError, unknown
from tsc.options import Field, fields
from tsc.plugins.component import Component
from tsc.schedule import Schedule
from tsc.sim.metrics import Metric

# For each option: a list of choices, or a tuple of its lowest and highest value.
Space = dict[str, list[Any] | tuple[Any, Any]]
_TRIES = (5, 2000)  # for a new setting: guided by the results, and then at random


def search_space(
    owners: Sequence[type],
    names: Mapping[str, tuple[Component, Field]],
    wanted: Sequence[str],
    given: Collection[str],
    label: str,
) -> Space:
    """`names` are the options of the policy's components, some of which may need their owner's name."""
    qualified = {key: field for key, (_, field) in names.items() if key != field.name}
    known = {
        name: field for owner in owners for name, field in fields(owner).items() if field not in qualified.values()
    }
    known |= qualified
    space: Space = {}
    if not wanted:
        space = {name: _range(field, "") for name, field in known.items() if field.search and name not in given}
    for item in wanted:
        name, _, text = item.partition("=")
        name = shortest_name(name.lstrip("-").replace("-", "_"), names)
        if name not in known:
            raise unknown(f"option of {label} in --search:", name, known)
        space[name] = _range(known[name], text)
    if not space:
        hint = f"Name some with --search, from: {', '.join(known)}." if known else "Choose another controller."
        raise InputError(f"{label} has no options left to search. {hint}")
    return space


def _range(field: Field, text: str) -> list[Any] | tuple[Any, Any]:
    number = int if field.kind is int else float
    if text and ("|" in text or field.kind not in (int, float, Schedule) or field.many):
        for choice in text.split("|"):
            field.parse(choice)
        return list(text.split("|"))
    if text:
        ends = [number(str(field.parse(end))) for end in text.split(":")]
        if len(ends) == 2 and ends[0] < ends[1]:
            return ends[0], ends[1]
    elif field.search:
        return number(field.search[0]), number(field.search[1])
    elif field.choices or field.kind is bool:
        return list(field.choices or (False, True))
    raise InputError(f"--search needs a range for {field.name}, as in {field.name}=1:10 or {field.name}='a|b'.")


class Search:
    """The first trial changes nothing, so the best is never worse than the defaults on validation seeds."""

    def __init__(self, file: Path, space: Space, seed: int, metric: Metric, defaults: Mapping[str, Any]) -> None:
        """`defaults` are the values that the options of `space` have in that trial."""
        import optuna

        self.metric, self._usual = metric, {name: defaults[name] for name in space if name in defaults}
        self.outdated: set[int] = set()  # the trials of an earlier release
        self._usual_now = self._usual
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        self._file, self._space, self._states = file.resolve(), space, optuna.trial.TrialState
        # A URL would give a meaning to ? and % in the path.
        connect = partial(sqlite3.connect, self._file, check_same_thread=False)
        with self._storing():
            with closing(connect()) as database:  # a damaged page would otherwise show only when it is read
                if database.execute("PRAGMA integrity_check").fetchone() != ("ok",):
                    raise sqlite3.DatabaseError("it fails SQLite's check")
            self._storage = optuna.storages.RDBStorage("sqlite://", engine_kwargs={"creator": connect})
            self._study = optuna.create_study(storage=self._storage, study_name="tsc", load_if_exists=True)
            earlier = self._study.trials
            # A new sampler with the old seed would repeat the first trials.
            self._samplers = [
                kind(seed=seed + len(earlier)) for kind in (optuna.samplers.TPESampler, optuna.samplers.RandomSampler)
            ]
            self._defaults = {t.number for t in earlier if t.state == self._states.COMPLETE and not t.params}
            self._again = [t.params for t in earlier if t.state == self._states.RUNNING and t.params]
            for trial in earlier:
                if trial.state == self._states.RUNNING:  # cut off, so it does not count
                    self._study.tell(trial.number, state=self._states.FAIL)

    @contextmanager
    def _storing(self) -> Iterator[None]:
        """Optuna and SQLAlchemy each wrap the database's errors in their own."""
        try:
            yield
        except Exception as error:
            cause: BaseException | None = error
            while cause is not None and not isinstance(cause, sqlite3.DatabaseError):
                cause = cause.__cause__ or cause.__context__
            if isinstance(cause, sqlite3.OperationalError):
                raise OSError(None, str(cause), str(self._file)) from error
            if cause is not None:
                raise InputError(f"{self._file} is damaged ({cause}). Restore it, or give another --out.") from None
            raise

    def close(self) -> None:
        self._storage.remove_session()
        self._storage.engine.dispose()

    def outdate(self, trials: Collection[int], defaults: Mapping[str, Any]) -> None:
        """Mark `trials` that do not compare with new ones. The next then measures today's `defaults`."""
        self.outdated, self._usual_now = set(trials), {name: defaults[name] for name in self._space if name in defaults}

    def ask(self) -> tuple[int, dict[str, Any]] | None:
        """A new trial's number and setting. None if no setting is left."""
        with self._storing():
            if self._defaults <= self.outdated:
                self._defaults.add(number := self._study.ask().number)
                return number, {}
            if not self._study.get_trials(deepcopy=False, states=(self._states.WAITING,)):
                if not (values := self._again.pop(0) if self._again else self._untried()):
                    return None
                self._study.enqueue_trial(values)
            trial = self._study.ask()
            return trial.number, self._suggest(trial)

    def _untried(self) -> dict[str, Any] | None:
        """Proposals are drawn from a copy of the study, so that a repeat uses up no trial."""
        import optuna

        begun = [trial for trial in self._study.get_trials(deepcopy=False) if trial.state != self._states.FAIL]
        tried = {_spelling(self._usual | _rounded(trial.params)) for trial in begun}
        copy = optuna.create_study()
        copy.add_trials(trial for trial in begun if trial.state.is_finished())
        for copy.sampler, tries in zip(self._samplers, _TRIES, strict=True):
            for _ in range(tries):
                if _spelling(values := self._suggest(copy.ask())) not in tried:
                    return values
        return None

    def _suggest(self, trial: Any) -> dict[str, Any]:
        for name, span in self._space.items():
            if isinstance(span, list):
                trial.suggest_categorical(name, span)
            else:
                suggest = trial.suggest_int if isinstance(span[0], int) else trial.suggest_float
                suggest(name, *span, log=span[0] > 0 and span[1] >= 8 * span[0])
        return {name: _within(value, self._space[name]) for name, value in _rounded(trial.params).items()}

    def is_default(self, number: int) -> bool:
        return number in self._defaults

    def tell(self, number: int, value: float | None) -> None:
        """None for a setting that failed. It counts as a trial, and the search learns to avoid it."""
        with self._storing():
            if value is None:
                self._study.tell(number, state=self._states.PRUNED)
            else:
                self._study.tell(number, self.metric.sign * value)

    def setting(self, number: int) -> dict[str, Any]:
        """The options that a trial changed."""
        return _rounded(self._study.get_trials(deepcopy=False)[number].params)

    def rows(self) -> list[dict[str, Any]]:
        def usual(number: int) -> dict[str, Any]:
            values = self._usual if number in self.outdated else self._usual_now
            return {name: _shown(value) for name, value in values.items()}

        return [
            {"trial": trial.number, self.metric.name: trial.value and self.metric.sign * trial.value}
            | (_rounded(trial.params) or usual(trial.number))
            for trial in self._study.get_trials(deepcopy=False, states=(self._states.COMPLETE, self._states.PRUNED))
        ]


def _rounded(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: float(f"{value:.4g}") if isinstance(value, float) else value for name, value in values.items()}


def _within(value: Any, span: list[Any] | tuple[Any, Any]) -> Any:
    """Rounding may cross an end of the range."""
    return value if isinstance(span, list) else min(max(value, span[0]), span[1])


def _shown(value: Any) -> Any:
    """A default of None is one that tsc works out for each run."""
    return "automatic" if value is None else as_typed(value) if isinstance(value, list) else value


def _spelling(values: Mapping[str, Any]) -> tuple[str, ...]:
    """The same for a number, a list or a switch, and for the text that means it."""

    def spelt(text: str) -> str:
        with suppress(ValueError):
            return as_typed(float(text))
        return text.lower()

    return tuple(spelt(as_typed(values[name])) for name in sorted(values))
