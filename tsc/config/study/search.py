"""From the input of `tune` to a `Search`."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tsc.backends.hosts import Hosts
from tsc.config.files import with_absolute_files
from tsc.config.limits import MAX_EPISODES, MAX_TRIALS, require_at_most
from tsc.config.metrics import parse_metrics, with_metric
from tsc.config.names import meaning_of, refuse_unknown
from tsc.config.policy import ControllerOption, ParsedPolicy, parse_policy, require_scores, run_named
from tsc.config.records import stored_options
from tsc.config.run import Run
from tsc.config.settings import STORED, TSC, Settings, spellings
from tsc.config.site import SITE_OPTIONS, parse_site
from tsc.config.sources import CommonOptions, option_name
from tsc.config.study.entries import Recipe, TrainingBudget, make_recipe
from tsc.config.workers import BackendOptions, WorkerOptions
from tsc.errors import InputError, require_extra, unknown
from tsc.options import Field, flags_of, option, plain
from tsc.policies.config import PolicyConfig
from tsc.runtime.rotation import SiteOptions
from tsc.schedule import Schedule
from tsc.sim.metrics import DELAY, Metric

Span = list[Any] | tuple[Any, Any]  # a list of choices, or the lowest and the highest value
Point = dict[str, Any]  # the value of each option that a trial changes


@dataclass(frozen=True)
class TuneOptions:
    """The options of `tune` itself."""

    trials: int = option(40, "settings to try, the defaults first; raise it to go on", low=1, high=MAX_TRIALS)
    episodes: int = option(3, "validation episodes for each", low=1, high=MAX_EPISODES)
    seed: int = option(0, "fixes the search and each training", low=0, high=2**31)
    search: tuple[str, ...] = option(
        (), "what to search, as name, name=LOW:HIGH or name=a|b (default: the options with a range that are not given)"
    )
    metric: str = option("delay", "the column of the score, or file.py:function, to search and to validate by")

    def __post_init__(self) -> None:
        episodes = self.trials * self.episodes
        require_at_most(MAX_EPISODES, episodes, "validation episodes", "Lower --trials or --episodes.")


OPTIONS = (ControllerOption, TuneOptions, CommonOptions, TrainingBudget, *SITE_OPTIONS, WorkerOptions, BackendOptions)
FLAGS = flags_of(*OPTIONS)


@dataclass(frozen=True)
class Search:
    """The input of `tune`, checked."""

    options: TuneOptions
    policy: PolicyConfig  # that of the first trial, which changes nothing
    recipe: Recipe | None  # if it learns
    site: SiteOptions
    metric: Metric
    space: Mapping[str, Span]
    defaults: Point  # the values that the first trial has for the options of the space
    fixed: Mapping[str, Any]  # the options that the user gave, as best.toml repeats them
    budget: TrainingBudget
    workers: WorkerOptions
    backend: BackendOptions
    _settings: Settings

    def policy_at(self, point: Point, hosts: Hosts) -> PolicyConfig:
        """Parse the policy of one trial."""
        policy = require_scores(parse_policy(self._settings | self._changes(point), FLAGS, hosts).policy)
        return with_metric(policy, self.metric.source, hosts)

    def options_at(self, point: Point) -> dict[str, Any]:
        """Collect the options that repeat a trial from any folder, for best.toml."""
        return {**self.fixed, **{name: setting.value for name, setting in self._changes(point).items()}}

    def _changes(self, point: Point) -> Settings:
        """Turn a trial's values into settings. The files that they name start from where `search` was written."""
        return with_absolute_files(Settings.of(point, self._settings.origin("search")))

    def run_of(self, policy: PolicyConfig) -> Run | None:
        """Make the training of a trial's policy, or None for a rule."""
        return self.recipe.run(policy, self.site, self.options.seed) if self.recipe else None

    @property
    def size(self) -> float:
        """The number of settings in its space, which is infinite with any range of real numbers."""
        return math.prod(map(_count, self.space.values()))

    def stored_options(self) -> dict[str, Any]:
        """Write its options down, for run.json."""
        return stored_options(self.policy, *self.site, self.budget, self.options)


def _count(span: Span) -> float:
    """Count the values that an option can take in a search."""
    if isinstance(span, list):
        return len(span)
    low, high = span
    return high - low + 1 if isinstance(low, int) else math.inf


def parse_search(settings: Settings, hosts: Hosts) -> Search:
    """Check the input of `tune`."""
    spec = settings.build(ControllerOption).controller
    if not spec:
        refuse_unknown(settings, FLAGS, "tune with no --controller")
    if not spec or run_named(settings):
        raise InputError("tune needs --controller: the name of a controller or an algorithm, or file.py:Class.")
    parsed = parse_policy(settings, FLAGS, hosts)
    refuse_unknown(settings, FLAGS | parsed.general, f"tune with {spec}", [parsed.claims])
    require_extra("optuna", "tune", "tune")
    options = settings.build(TuneOptions)
    budget = settings.build(TrainingBudget)
    workers = settings.build(WorkerOptions)
    site = parse_site(settings)
    known, values = _policys_options(parsed)
    given = [name for name, field in known.items() if _is_given(name, field, parsed, settings)]
    with settings.origin("search").blamed():
        space = _space(options.search, parsed, known, given)

    (metric,) = parse_metrics([options.metric], settings.origin("metric"), hosts, columns=space).listed
    policy = with_metric(require_scores(parsed.policy), metric.source, hosts)
    recipe = None
    if policy.learns:
        training = parsed.defaults | Settings.of({TSC + "metric": metric.source or metric.name}, STORED)
        recipe = make_recipe(training, budget, workers.stall_timeout)

    claimed = {claim.field.name for claim in parsed.claims.values()}
    fixed = {"controller": policy.controller.name} | {name: values[name] for name in given}
    fixed |= {
        TSC + name if name in claimed else name: value for name, value in plain(*site).items() if name in settings
    }
    if policy.learns and metric != DELAY:
        fixed[TSC + "metric" if "metric" in claimed else "metric"] = metric.source or metric.name
    return Search(
        options=options,
        policy=policy,
        recipe=recipe,
        site=site,
        metric=metric,
        space=space,
        defaults={name: values[name] for name in space},
        fixed=fixed,
        budget=budget,
        workers=workers,
        backend=settings.build(BackendOptions),
        _settings=with_absolute_files(settings),
    )


def _policys_options(parsed: ParsedPolicy) -> tuple[dict[str, Field], dict[str, Any]]:
    """List all options of a policy by their shortest names, in the order of the search. Returns fields and values."""
    claimed = {claim.field.name for claim in parsed.claims.values()}
    general = parsed.general_values
    options = [(name, claim.field, claim.value) for name, claim in parsed.claims.items() if claim.role == "controller"]
    options += [
        (TSC + name if name in claimed else name, field, general[name]) for name, field in parsed.general.items()
    ]
    options += [(name, claim.field, claim.value) for name, claim in parsed.claims.items() if claim.role != "controller"]
    return {name: field for name, field, _ in options}, {name: value for name, _, value in options}


def _is_given(name: str, field: Field, parsed: ParsedPolicy, settings: Settings) -> bool:
    """Say whether the user gave a value to the option with this shortest name."""
    keys = spellings(field, parsed.claims[name].owners) if name in parsed.claims else spellings(field)
    return any(key in keys for key in settings.typed())


def _space(
    wanted: Sequence[str], parsed: ParsedPolicy, known: Mapping[str, Field], given: Sequence[str]
) -> dict[str, Span]:
    """Read `--search`. Without it, every option is searched that has a range and is not `given`."""
    label, space = parsed.policy.label, {}
    if not wanted:
        space = {name: _span(field, "") for name, field in known.items() if field.search and name not in given}
    for item in wanted:
        key, _, text = item.partition("=")
        name = meaning_of(option_name(key), parsed.claims, parsed.general) or option_name(key)
        if name not in known:
            raise unknown(f"option of {label} in --search:", name, known)
        space[name] = _span(known[name], text)
    if not space:
        hint = f"Name some with --search, from: {', '.join(known)}." if known else "Choose another controller."
        raise InputError(f"{label} has no options left to search. {hint}")
    return space


def _span(field: Field, text: str) -> Span:
    """Read `LOW:HIGH` or `a|b`, or with no text take the option's own range or choices."""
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
