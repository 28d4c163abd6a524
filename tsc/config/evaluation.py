"""From the input of `evaluate` or `watch` to the policy to test and its site."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from tsc import seeds
from tsc.algorithms import DEFAULT_LEARNER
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
    plan_named,
    require_scores,
    run_named,
)
from tsc.config.recording import parse_learners, require_order, site_defaults
from tsc.config.settings import STORED, Settings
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

_RECORDED_EPISODES = 20  # a learner needs more than a score does


@dataclass(frozen=True)
class CheckpointOption:
    """Which weights of a trained run are tested."""

    checkpoint: str = option(
        "best", "a trained run's weights: best on validation, if any, or last", choices=("best", "last")
    )


@dataclass(frozen=True)
class EvaluateOptions:
    """The episodes of an evaluation, and what is kept of them."""

    episodes: int = option(
        5, f"test episodes; with --save-replay the default is {_RECORDED_EPISODES}", low=1, high=MAX_EPISODES
    )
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
    save_replay: bool = option(False, "store the experience as a data set, for train --load-replay")
    record_for: tuple[str, ...] = option(
        (),
        "replay algorithms to store it for, whose options it then takes; implies --save-replay "
        f"(default: dqn or a trained run's, and {DEFAULT_LEARNER})",
        paths=True,
    )

    @property
    def learners(self) -> Sequence[str] | None:
        """The names of the algorithms to record for. Empty for the default ones, and None if nothing is stored."""
        return self.record_for if self.save_replay or self.record_for else None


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
    learners: Mapping[str, PolicyConfig] = field(default_factory=dict)  # what it is recorded for, by name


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
    if options.learners is not None and "episodes" not in settings:
        options = replace(options, episodes=_RECORDED_EPISODES)
    options = replace(options, save_replay=options.learners is not None)
    first = options.seed
    if first is None:
        first = seeds.RECORDING if options.save_replay else 1
    if first + options.episodes - 1 > seeds.MAX_SEED:
        raise InputError(f"SUMO's seeds end at {seeds.MAX_SEED}. Lower --seed.")
    subject = parse_subject(settings, FLAGS, "evaluate", hosts, options.trace, options.learners)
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
    if plan := plan_named(settings):
        parsed = parse_policy(settings | Settings.of({"controller": "program"}, STORED), general, hosts, recorded)
        return parsed._replace(policy=replace(parsed.policy, plan=plan)), None
    if not (folder := run_named(settings)):
        return parse_policy(settings, general, hosts, recorded), None
    with settings.origin("controller").blamed():
        run = SavedRun.open(folder)
        policy = parse_trained_policy(run, Settings(), general, hosts).policy
    if (guard := settings.build(GuardOption).guard) is not None:
        policy = replace(policy, guard=guard)
    return ParsedPolicy(policy, {}, flags_of(GuardOption), Settings()), run


def parse_subject(
    settings: Settings,
    general: Mapping[str, Field],
    command: str,
    hosts: Hosts,
    traced: bool = False,
    record_for: Sequence[str] | None = None,
) -> Subject:
    """Check what a `command` with the options `general` is to run. A trained run brings its site as a default.

    A rule has a task only if it is `traced`. `record_for` is as `EvaluateOptions.learners`.
    """
    spec = settings.build(ControllerOption).controller
    if not spec:
        refuse_unknown(settings, general, f"{command} with no --controller")
        raise InputError(f"{command} needs --controller: a name such as greedy, or a trained run's folder.")
    if spec.endswith(".toml"):
        raise InputError(f"{spec} holds options. Give it as --config {spec}.")
    parsed, run = parse_tested_policy(settings, general, hosts, traced)
    policy, learners = parsed.policy, dict[str, ParsedPolicy]()
    if record_for is not None:
        learners, code = parse_learners(record_for, settings, general, hosts, parsed, run)
        policy = replace(policy, code=code)
    label = str(run) if run else policy.label
    owners = [parsed, *learners.values()]
    known = {name: flag_field for each in owners for name, flag_field in each.general.items()}
    refuse_unknown(settings, {**general, **known}, f"{command} with {label}", [each.claims for each in owners])
    require_scores(policy)
    if run is None and policy.learns:
        raise InputError(
            f"{spec} must be trained first. Give the folder that train wrote, as in ./{spec} or runs/{spec}."
        )

    settings = site_defaults(learners.values(), settings) | settings
    subject = _trained_subject(settings, policy, run) if run else Subject(label, policy, parse_site(settings))
    subject = replace(subject, learners={name: learner.policy for name, learner in learners.items()})
    require_order(policy, subject.learners.values(), subject.site.conditions.phase_order == "cyclic")
    return subject


def _trained_subject(settings: Settings, policy: PolicyConfig, run: SavedRun) -> Subject:
    """Place a trained run at its site, or at the one that the `settings` make of that."""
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
    return Subject(str(run), policy, site, run, settings.build(CheckpointOption).checkpoint, chosen, tuple(notes))
