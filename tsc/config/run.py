"""From the input of `train` to a `Run`."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from tsc import plugins
from tsc.algorithms import DEFAULT_LEARNER
from tsc.backends.hosts import Hosts
from tsc.config.files import files_named, with_absolute_files, with_files_replaced
from tsc.config.metrics import lasting_name, with_metric
from tsc.config.names import refuse_unknown
from tsc.config.policy import (
    ControllerOption,
    ParsedPolicy,
    locate_run,
    parse_policy,
    parse_trained_policy,
    require_scores,
    run_named,
)
from tsc.config.records import stored_options
from tsc.config.settings import STORED, TSC, Settings
from tsc.config.site import (
    SITE_OPTIONS,
    parse_mixed_site,
    parse_site,
    scenario_place,
    site_of_replays,
    with_absolute_inputs,
)
from tsc.config.sources import CommonOptions
from tsc.config.workers import check_backend
from tsc.errors import InputError
from tsc.options import fields, flag, flags_of, option
from tsc.plugins.registry import ALGORITHMS
from tsc.policies.config import PolicyConfig
from tsc.runtime.job import RuntimeOptions, TrainOptions
from tsc.runtime.rotation import SiteOptions
from tsc.scenario import catalog
from tsc.store.folder import read_record
from tsc.store.replays import replays_in
from tsc.store.runs import SavedRun
from tsc.store.shipped import FOLDER, PRETRAINED, name_of_run

BUDGETS = ("episodes", "updates", "minutes")
# A scenario may have moved; its files are checked by their contents.
_MAY_CHANGE = (*BUDGETS, "sumo", "scenario", "validate_on", "routes", *fields(RuntimeOptions))
_INHERITED = ("forecast_version",)  # options without a flag, which a run takes over with weights or a replay
_HOLD_OUT_EVERY, _MOST_HELD_OUT = 10, 20
# A training from loaded weights is validated at least so much, so that it can fall back on them.
FINE_TUNING = {"validation_episodes": 8, "validate_every": 80}


@dataclass(frozen=True)
class StartOptions:
    """What a training runs on, or goes on with."""

    scenario: tuple[str, ...] = option(
        (), "bundled or RESCO names, .sumocfg or .net.xml files, or folders of scenarios", paths=True
    )
    resume: str | None = option(
        None, "a run to continue, with its own options; budgets and processes may change", paths=True
    )


OPTIONS = (StartOptions, ControllerOption, CommonOptions, *SITE_OPTIONS, TrainOptions, RuntimeOptions)
FLAGS = flags_of(*OPTIONS)


class Sources(NamedTuple):
    """The runs that a training starts from."""

    weights: SavedRun | None = None
    replays: tuple[SavedRun, ...] = ()

    @property
    def runs(self) -> list[SavedRun]:
        """All of them."""
        return [*self.replays, *([self.weights] if self.weights else [])]


@dataclass(frozen=True)
class Run:
    """One training, with all its options checked. Its paths mean the same from any working directory."""

    scenarios: tuple[str, ...]
    site: SiteOptions  # with the first of the scenarios
    policy: PolicyConfig
    training: TrainOptions
    runtime: RuntimeOptions
    sources: Sources = Sources()
    mix: tuple[tuple[str, SiteOptions], ...] = ()  # each value of --mix, with the site options that it gives
    resumed: SavedRun | None = None
    notes: tuple[str, ...] = ()

    @property
    def held_out(self) -> tuple[str, ...]:
        """The scenarios to validate on: those that were named, or else every tenth unless data are loaded."""
        every_tenth = self.scenarios[_HOLD_OUT_EVERY - 1 :: _HOLD_OUT_EVERY][:_MOST_HELD_OUT]
        return self.training.validate_on or (() if self.training.load_replay else every_tenth)

    def stored_options(self) -> dict[str, Any]:
        """Write its options down, as run.json has them."""
        options = stored_options(self.policy, *self.site, self.training, self.runtime)
        if len(self.scenarios) > 1:
            options[TSC + "scenario" if TSC + "scenario" in options else "scenario"] = list(self.scenarios)
        return options


def parse_run(settings: Settings, hosts: Hosts) -> Run:
    """Check the input of `train`, for a new run or one that is resumed."""
    if settings.get("resume"):
        return _parse_resumed(settings, hosts)
    parsed = parse_learner(settings, hosts)
    spec = settings.get("controller") or _default_learner(settings)
    refuse_unknown(settings, FLAGS | parsed.general, f"train with {spec}", [parsed.claims])
    if not parsed.policy.learns:
        names = ", ".join(plugins.built_in(ALGORITHMS))
        raise InputError(f"{spec} does not learn; use evaluate to score it. train takes one of {names}.")
    sources, defaults = open_sources(settings), parsed.defaults
    if sources.replays and not settings.get("scenario"):
        defaults |= site_of_replays(sources.replays, settings)
    run = _assemble(defaults | settings, parsed.policy)
    with settings.origin("metric").blamed():
        policy = with_metric(run.policy, run.training.metric, hosts)
    run = _with_validation(replace(run, policy=policy, sources=sources), given=settings)
    if "validation_episodes" in settings and not run.training.validate_every:
        note = "Warning: --validation-episodes has no effect, since nothing is validated. Give --validate-every too."
        run = replace(run, notes=(note,))
    return run


def _default_learner(settings: Settings) -> str:
    """Name the algorithm of a training that names none. The shipped model is fine-tuned by the one that made it."""
    is_shipped = _source_folders(settings)[0] == FOLDER
    return str(read_record(FOLDER)["options"]["controller"]) if is_shipped else DEFAULT_LEARNER


def parse_learner(settings: Settings, hosts: Hosts) -> ParsedPolicy:
    """Parse the policy of a new training: the one that is named, or else the default."""
    settings = Settings.of({"controller": _default_learner(settings)}, STORED) | settings
    folder, spec = run_named(settings), settings.get("controller")
    if str(spec).endswith(".toml"):
        raise InputError(f"{spec} holds options. Give it as --config {spec}.")
    if folder == FOLDER:
        raise InputError(f"{spec} is trained already. Fine-tune it with --load-weights {spec}, and no --controller.")
    if folder:
        raise InputError(f"{spec} is a folder. Continue it with --resume {spec}, or start from it with --load-weights.")
    return parse_policy(with_sources_options(settings), FLAGS, hosts)


def _source_folders(settings: Settings) -> tuple[Path | None, list[Path]]:
    """Find the runs that `--load-weights` and `--load-replay` name."""
    options = settings.only(["load_weights", "load_replay"]).build(TrainOptions)
    weights = locate_run(options.load_weights, settings.origin("load_weights")) if options.load_weights else None
    return weights, [locate_run(name, settings.origin("load_replay")) for name in options.load_replay]


def open_sources(settings: Settings) -> Sources:
    """Open the runs that `--load-weights` and `--load-replay` name."""
    weights, replays = _source_folders(settings)
    with settings.origin("load_weights").blamed():
        first = SavedRun.open(weights.resolve()) if weights else None
    with settings.origin("load_replay").blamed():
        runs = tuple(SavedRun.open(folder.resolve()) for folder in replays)
        if pooled := next((run for run in runs if replays_in(run) and run.has_rotation), None):
            raise InputError(
                f"The replay of {pooled} mixes several scenarios or conditions, and cannot be loaded. Continue that "
                "run with --resume, or start from it with --load-weights."
            )
    return Sources(first, runs)


def with_sources_options(settings: Settings) -> Settings:
    """Add what a new run takes from those that it starts from: options without a flag, and code that is gone."""
    weights, replays = _source_folders(settings)
    settings = with_absolute_files(settings)
    for folder in [*replays, weights] if weights else replays:
        source = SavedRun.without_checkpoint(folder)
        for stored in source.record.get("replays", [source.record]):
            settings = Settings.of(stored["options"], STORED).only(_INHERITED) | settings
        gone = [file for file in files_named(settings) if not file.is_file()]
        if source.code:
            copies = {file: copy.resolve() for file in gone if (copy := source.code.copy_named(file.name))}
            settings = with_files_replaced(settings, copies)
    return settings


def parse_training(settings: Settings) -> TrainOptions:
    """Check the options of a training, and make its paths mean the same from any working directory."""
    training = settings.build(TrainOptions)
    weights, replays = _source_folders(settings)
    return replace(
        training,
        load_weights=name_of_run(weights.resolve()) if weights else None,
        load_replay=tuple(name_of_run(folder.resolve()) for folder in replays),
        validate_on=_scenarios(training.validate_on, settings, "validate_on"),
        metric=lasting_name(training.metric, settings.origin("metric")),
        mix=tuple(with_absolute_inputs(words, settings.origin("mix")) for words in training.mix),
    )


def _scenarios(names: Collection[str], settings: Settings, key: str) -> tuple[str, ...]:
    """Find the scenarios behind the `names` that the option `key` has. A folder may hold many."""
    origin = settings.origin(key)
    with origin.blamed():
        return catalog.scenarios_in(scenario_place(name, origin) for name in names)


def _assemble(settings: Settings, policy: PolicyConfig) -> Run:
    """Parse all that a run has besides its policy."""
    named = settings.only(["scenario"]).build(StartOptions).scenario if settings.get("scenario") else ()
    scenarios = _scenarios(named, settings, "scenario")
    on_first = settings | Settings.of({TSC + "scenario": next(iter(scenarios), None)}, STORED)
    training, runtime = parse_training(settings), settings.build(RuntimeOptions)
    check_backend(runtime.backend, runtime.ray_address)
    site = parse_site(on_first)
    mix = tuple((words, parse_mixed_site(words, settings.origin("mix"), on_first)) for words in training.mix)
    return Run(scenarios, site, require_scores(policy), training, runtime, mix=mix)


def _with_validation(run: Run, given: Settings) -> Run:
    """Unless `given` says otherwise, let a validation cover its scenarios and the mix, in a tenth of the time."""
    training = run.training
    count = max(len(run.held_out) or min(len(run.scenarios), _MOST_HELD_OUT), len(training.mix))
    fine_tunes = training.load_weights is not None and run.runtime.actors != 0
    if fine_tunes:
        count = max(count, FINE_TUNING["validation_episodes"])
    if (run.held_out or count > 1) and "validation_episodes" not in given:
        training = replace(training, validation_episodes=count)
    if (run.held_out or fine_tunes) and "validate_every" not in given:
        training = replace(training, validate_every=max(10 * count, TrainOptions.validate_every))
    return replace(run, training=training)


def open_resumed(settings: Settings) -> SavedRun:
    """Read the record of the training that `--resume` names."""
    name = str(settings.only(["resume"]).build(StartOptions).resume)
    folder = locate_run(name, settings.origin("resume"))
    if folder == FOLDER:
        raise InputError(
            f"{name} is part of tsc, and stays as it is. Fine-tune a copy with --load-weights {PRETRAINED}."
        )
    saved = SavedRun.without_checkpoint(folder)
    if not saved.is_training:
        command = saved.record["command"]
        raise InputError(f"{folder} was written by {command}, not by train. Repeat that command to continue it.")
    return saved


def _parse_resumed(given: Settings, hosts: Hosts) -> Run:
    """Parse a stored run's options with the `given` ones over them, and refuse a change to what it learns."""
    saved = open_resumed(given)
    stored = Settings.of(saved.record["options"], STORED)
    before = parse_trained_policy(saved, Settings(), FLAGS, hosts)
    refuse_unknown(given, FLAGS | before.general, "train --resume", [before.claims])
    if (out := given.build(CommonOptions).out) and Path(out).resolve() != saved.path.resolve():
        raise InputError("A resumed run stays in its folder. Leave out --out, or use --load-weights for a new run.")

    by_name = {file.name: file for file in before.policy.files}  # the command that began it may name them again
    given = with_absolute_files(given)
    given = with_files_replaced(given, {file: by_name.get(file.name, file) for file in files_named(given)})
    if plugins.short(str(given.get("metric"))) == plugins.short(str(stored.get("metric"))):
        given = given.without("metric")
    if given.get("backend", stored.get("backend")) != stored.get("backend"):
        actors = None if stored.get("actors") else 0
        stored |= Settings.of({TSC + "ray_address": None, TSC + "actors": actors, TSC + "learners": None}, STORED)
    if str(given.get("controller", before.policy.controller.name)) != before.policy.controller.name:
        raise _cannot_change("controller", before.policy.controller.name)
    run = _assemble(stored | given, parse_trained_policy(saved, given, FLAGS, hosts).policy)

    # The scenario's old place may be gone, and need not be found.
    unchanged = _assemble(stored.without("scenario", "validate_on"), before.policy)
    old, new = ({"guard": False} | each.stored_options() for each in (unchanged, run))
    changed = [name for name in new if name.removeprefix(TSC) not in _MAY_CHANGE and old.get(name) != new[name]]
    if changed:
        name = next((name for name in changed if name in given), changed[0])
        raise _cannot_change(name, old.get(name))
    return replace(run, policy=with_metric(run.policy, run.training.metric, hosts, saved), resumed=saved)


def _cannot_change(name: str, value: object) -> InputError:
    return InputError(
        f"{flag(name)} cannot change when a run is resumed; it is {value}. "
        "Leave it out, or start a new run with --load-weights."
    )


def sources_of_resumed(run: Run) -> Sources:
    """Open the runs that a resumed one began from. It needs them only if it has no checkpoint."""
    named = {"load_weights": run.training.load_weights, "load_replay": run.training.load_replay}
    return open_sources(Settings.of(named, STORED))
