"""From the input of `evaluate` or `watch` to the policy to test and its site."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from tsc import seeds
from tsc.backends.hosts import Hosts
from tsc.backends.measuring import Metrics
from tsc.config.limits import MAX_EPISODES
from tsc.config.metrics import metrics_of_run, parse_metrics
from tsc.config.names import refuse_unknown
from tsc.config.policy import (
    ControllerOption,
    GuardOption,
    ParsedPolicy,
    parse_policy,
    parse_trained_policy,
    require_scores,
    run_named,
)
from tsc.config.settings import Settings
from tsc.config.site import SITE_OPTIONS, parse_site, trained_site
from tsc.config.sources import CommonOptions
from tsc.config.workers import WorkerOptions
from tsc.errors import InputError
from tsc.options import Field, flag, flags_of, option
from tsc.policies.config import PolicyConfig
from tsc.runtime.rotation import SiteOptions
from tsc.scenario import catalog
from tsc.scenario.description import ScenarioOptions
from tsc.store.runs import SavedRun


@dataclass(frozen=True)
class CheckpointOption:
    """Which weights of a trained run are tested."""

    checkpoint: str = option(
        "best", "a trained run's weights: best on validation, if any, or last", choices=("best", "last")
    )


@dataclass(frozen=True)
class EvaluateOptions:
    """The episodes of an evaluation, and what is kept of them."""

    episodes: int = option(5, "test episodes", low=1, high=MAX_EPISODES)
    seed: int | None = option(
        None,
        f"SUMO seed of the first episode (default: 1; with --save-replay: {seeds.RECORDING})",
        low=0,
        high=seeds.MAX_SEED,
    )
    metric: tuple[str, ...] = option(
        (), "more columns to show: of the score, or file.py:function (default: a run's function)", paths=True
    )
    co2: bool = option(False, "also report CO2, which slows SUMO")
    time_series: bool = option(False, "write series.csv: each approach's vehicles, queue and longest wait over time")
    series_period: float = option(10.0, "seconds between its rows", above=0)
    trace: bool = option(False, "write trace.csv: each decision's observation, action and reward")
    save_replay: bool = option(False, "store the experience, for train --load-replay")

    @property
    def records_decisions(self) -> bool:
        """Whether a rule needs an observation and a reward too."""
        return self.trace or self.save_replay


SUBJECT_OPTIONS = (ControllerOption, CheckpointOption, *SITE_OPTIONS)
OPTIONS = (EvaluateOptions, CommonOptions, *SUBJECT_OPTIONS, WorkerOptions)
FLAGS = flags_of(*OPTIONS)


@dataclass(frozen=True)
class Subject:
    """What `evaluate` or `watch` runs: a rule or a trained run, at one site."""

    label: str
    policy: PolicyConfig  # as yet without weights
    site: SiteOptions
    run: SavedRun | None = None  # that has the weights
    checkpoint: str = "best"
    chosen: frozenset[str] = frozenset()  # the site options that the user gave, and the run did not bring
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Evaluation:
    """The input of `evaluate`, checked."""

    subject: Subject
    options: EvaluateOptions  # with the first seed filled in
    workers: WorkerOptions
    metrics: Metrics

    @property
    def seeds(self) -> range:
        """The SUMO seeds of its episodes."""
        first = self.options.seed or 0
        return range(first, first + self.options.episodes)


def parse_evaluation(settings: Settings, hosts: Hosts) -> Evaluation:
    """Check the input of `evaluate`."""
    options = settings.build(EvaluateOptions)
    first = options.seed
    if first is None:
        first = seeds.RECORDING if options.save_replay else 1
    if first + options.episodes - 1 > seeds.MAX_SEED:
        raise InputError(f"SUMO's seeds end at {seeds.MAX_SEED}. Lower --seed.")
    subject = parse_subject(settings, FLAGS, "evaluate", hosts, options.records_decisions)
    if subject.run and "metric" not in settings:
        metrics = metrics_of_run(subject.run, hosts)
    else:
        metrics = parse_metrics(options.metric, settings.origin("metric"), hosts)
    options = replace(options, seed=first, metric=tuple(metric.source or metric.name for metric in metrics.listed))
    return Evaluation(subject, options, settings.build(WorkerOptions), metrics)


def parse_tested_policy(
    settings: Settings, general: Mapping[str, Field], hosts: Hosts, recorded: bool = False
) -> tuple[ParsedPolicy, SavedRun | None]:
    """Parse the policy that `--controller` names. Also returns its run, if it is a trained one.

    Of a run's options, only `--guard` can be given.
    """
    if not (folder := run_named(settings)):
        return parse_policy(settings, general, hosts, recorded), None
    with settings.origin("controller").blamed():
        run = SavedRun.open(folder)
        policy = parse_trained_policy(run, Settings(), general, hosts).policy
    if (guard := settings.build(GuardOption).guard) is not None:
        policy = replace(policy, guard=guard)
    return ParsedPolicy(policy, {}, flags_of(GuardOption), Settings()), run


def parse_subject(
    settings: Settings, general: Mapping[str, Field], command: str, hosts: Hosts, recorded: bool = False
) -> Subject:
    """Check what a `command` with the options `general` is to run. A trained run brings its site as a default."""
    spec = settings.build(ControllerOption).controller
    if not spec:
        refuse_unknown(settings, general, f"{command} with no --controller")
        raise InputError(f"{command} needs --controller: a name such as greedy, or a trained run's folder.")
    if spec.endswith(".toml"):
        raise InputError(f"{spec} holds options. Give it as --config {spec}.")
    parsed, run = parse_tested_policy(settings, general, hosts, recorded)
    label = str(run) if run else parsed.policy.label
    refuse_unknown(settings, {**general, **parsed.general}, f"{command} with {label}", [parsed.claims])
    policy = require_scores(parsed.policy)
    if run is None:
        if policy.learns:
            raise InputError(
                f"{spec} must be trained first. Give the folder that train wrote, as in ./{spec} or runs/{spec}."
            )
        return Subject(label, policy, parse_site(settings))

    site = parse_site(trained_site(run, settings) | settings)
    chosen = frozenset(name for name in flags_of(*SITE_OPTIONS) if name in settings)
    scenario = site.scenario
    if scenario.scenario and "scenario" not in chosen and not catalog.locate(scenario.scenario).exists():
        raise InputError(f"{run} was trained on {scenario.scenario}, which is gone. Give --scenario where it is now.")
    notes = [
        f"Keeping {flag(name)} {getattr(scenario, name)} from the training."
        for name in ("scale", "sumo_args")
        if "scenario" in chosen and name not in chosen and getattr(scenario, name) != getattr(ScenarioOptions, name)
    ]
    return Subject(label, policy, site, run, settings.build(CheckpointOption).checkpoint, chosen, tuple(notes))
