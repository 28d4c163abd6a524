"""From `--controller`, and the options that it brings with it, to a `PolicyConfig`."""

import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from tsc import plugins
from tsc.algorithms import DEFAULT_LEARNER
from tsc.algorithms._torch_algorithm import TorchAlgorithm
from tsc.algorithms.base import Algorithm
from tsc.backends.hosts import Hosts
from tsc.config.files import PARTS, files_named, with_absolute_files
from tsc.config.names import Claim, claims_of, owners_of, refuse_ambiguous
from tsc.config.retiming import RETIMED
from tsc.config.settings import STORED, TSC, Origin, Settings
from tsc.config.site import SITE_OPTIONS
from tsc.controllers.base import Controller
from tsc.errors import InputError
from tsc.mdp.task import OBSERVATIONS, REWARDS, Part, TaskConfig, TaskOptions
from tsc.options import Field, fields, flags_of, option, plain
from tsc.plugins.code import Code
from tsc.plugins.component import Component
from tsc.plugins.loading import with_lasting_paths, with_paths_in_copy
from tsc.plugins.registry import ALGORITHMS, RULES, name_of_part, refuse_second_meaning
from tsc.policies.config import Method, PolicyConfig, UserModel
from tsc.runtime.job import RuntimeOptions, TrainOptions
from tsc.scenario.signals import program_file
from tsc.scenario.signals.program_file import PLAN, ProgramFile, read_program_file
from tsc.store.folder import read_record
from tsc.store.results import with_fingerprint
from tsc.store.runs import SavedRun
from tsc.store.shipped import FOLDER, PRETRAINED

C = TypeVar("C", bound=Component)
_RULES, _ALGORITHMS = plugins.built_in(RULES), plugins.built_in(ALGORITHMS)
_OBSERVATION_FOR = {"conv": "cells,counts", "scorer": "forecast"}  # by the model that needs it
_OBSERVATION_BY_ENTITY = "movements,phases,counts,changing"  # some features for every kind of row


@dataclass(frozen=True)
class ControllerOption:
    """What controls the lights."""

    controller: str | None = option(
        None,
        f"a rule ({', '.join(_RULES)}), an algorithm ({', '.join(_ALGORITHMS)}), {PRETRAINED}, a run's folder, "
        f"a file of signal programs, or file.py:Class; train defaults to {DEFAULT_LEARNER}, which presets the task "
        f"too, or with --load-weights {PRETRAINED} to the algorithm that made it",
    )


@dataclass(frozen=True)
class SharingOption:
    """An option of every algorithm whose signals each have a copy of one model."""

    share: bool = option(False, "one model for all signals; it makes scorer the default --model")


@dataclass(frozen=True)
class GuardOption:
    """An option of every controller that scores phases."""

    guard: bool | None = option(
        None, "outside training, rule out phases that risk gridlock (default: as the algorithm or run has it, else off)"
    )


class ParsedPolicy(NamedTuple):
    """A policy, and what the rest of the parsing needs to know of it without importing its code."""

    policy: PolicyConfig
    claims: dict[str, Claim]  # the options of its components, by their shortest names
    general: dict[str, Field]  # those of tsc's options that come with it: the task's, --share and --guard
    defaults: Settings  # an algorithm's defaults for a new run

    @property
    def general_values(self) -> dict[str, Any]:
        """The value that the policy has for each of the `general` options."""
        policy = self.policy
        return {"share": policy.shared, "guard": policy.guard, **(plain(policy.task.options) if policy.task else {})}


def locate_run(name: str, origin: Origin) -> Path:
    """Find the folder of a run. A run of the user's that is named `pretrained` wins over the one that tsc ships."""
    if name == PRETRAINED and (origin.is_stored or not (origin.folder / name / "run.json").is_file()):
        return FOLDER
    beside = with_fingerprint(origin.folder / name)  # a study's training may go by its label
    return beside if os.path.exists(beside) else with_fingerprint(Path(origin.locate(name)))


def _names_programs(spec: str) -> bool:
    return spec.lower().endswith(program_file.SUFFIXES)


def plan_named(settings: Settings) -> ProgramFile | None:
    """Read the file of signal programs that `--controller` names, itself or by the folder that `retime` wrote."""
    spec, origin = settings.build(ControllerOption).controller or "", settings.origin("controller")
    with origin.blamed():
        if _names_programs(spec):
            return read_program_file(Path(origin.locate(spec)).absolute())
        folder = run_named(settings)
        if folder and (folder / "run.json").is_file() and read_record(folder)["command"] == "retime":
            if not (folder / PLAN).is_file():
                raise InputError(f"The retiming in {spec} is not finished. Repeat its command.")
            return read_program_file((folder / PLAN).absolute())
    return None


def run_named(settings: Settings) -> Path | None:
    """Find the run folder that `--controller` names, if it names one. A rule or algorithm wins over a folder."""
    spec, origin = settings.build(ControllerOption).controller, settings.origin("controller")
    if not spec or spec in (*_RULES, *_ALGORITHMS) or plugins.in_file(spec) or spec.endswith((".py", ".toml")):
        return None
    if _names_programs(spec):
        return None
    if spec == PRETRAINED:
        refuse_second_meaning(spec, RULES, ALGORITHMS)
    path = locate_run(spec, origin)
    return path if os.path.isdir(path) or Path(spec).name != spec else None


def parse_policy(settings: Settings, general: Collection[str], hosts: Hosts, recorded: bool = False) -> ParsedPolicy:
    """Parse a rule, or an algorithm that is still to be trained.

    Args:
        settings: They name a controller, and may hold other options too.
        general: The names of the command's options.
        hosts: Where a user's code is imported.
        recorded: Whether a rule needs a task too, since its decisions are recorded.
    """
    if plan := plan_named(settings):
        raise InputError(
            f"{plan.path} holds signal programs, which neither learn nor have options. Give it to evaluate, compare or "
            "watch, or search for better times with tsc-run retime."
        )
    if settings.get("controller") == RETIMED:
        raise InputError(f"{RETIMED} is an entry of compare. Here, run tsc-run retime first and give its {PLAN}.")
    settings = with_absolute_files(settings)
    is_plain_rule = settings.get("controller") in _RULES and not recorded
    with settings.origin("controller").blamed():
        code = None if is_plain_rule else hosts.copy(files_named(settings))
    return hosts.call(code, parse_here, settings, [*general], code, recorded)


def parse_trained_policy(run: SavedRun, changes: Settings, general: Collection[str], hosts: Hosts) -> ParsedPolicy:
    """Parse the policy of a training run, with its own copy of the user's code and as yet without weights."""
    if not run.is_training:
        raise InputError(f"{run} holds no weights. Name the folder of a training run.")
    stored = Settings.of(run.record["options"], STORED)
    files = files_named(stored)
    code = hosts.restore(run.code, files) if run.code and files else hosts.copy(files)
    return hosts.call(code, parse_here, stored | changes, [*general], code, False, False)


def parse_here(
    settings: Settings, general: Collection[str], code: Code | None = None, recorded: bool = False, is_new: bool = True
) -> ParsedPolicy:
    """Parse a policy in the process that has its `code`. One that `is_new` takes its algorithm's defaults."""
    method = Method("controller", str(settings.get("controller")))
    with settings.origin("controller").blamed():
        if method.name in (*_RULES, *_ALGORITHMS):
            refuse_second_meaning(method.name, RULES, ALGORITHMS)
        kind = method.kind
    learns = issubclass(kind, Algorithm)
    may_share = learns and not issubclass(kind, TorchAlgorithm)
    defaults = _algorithms_defaults(method, settings, may_share) if learns and is_new else Settings()
    settings = defaults | settings

    options_classes: list[type] = [GuardOption]
    if may_share:
        options_classes.append(SharingOption)
    if learns or recorded:
        options_classes.append(TaskOptions)
    brought = flags_of(*options_classes)
    general = {*general, *brought}

    model_name = str(_model_setting(settings, ""))
    components: list[Component] = [method]
    if learns and plugins.in_file(model_name):
        components.append(UserModel("model", model_name))
    if learns or recorded:
        components += parts_named(settings)
    components, claims = settle(components, settings, general)

    method = next(component for component in components if isinstance(component, Method))
    parts = tuple(component for component in components if isinstance(component, Part))
    policy = PolicyConfig(
        method,
        learns,
        picks_phases=not kind.picks_durations(method.options) if learns else kind.programs is Controller.programs,
        task=TaskConfig(settings.build(TaskOptions), parts) if parts else None,
        model=next((component for component in components if isinstance(component, UserModel)), None),
        shared=may_share and settings.build(SharingOption).share,
        guard=settings.build(GuardOption).guard,
        needs_look_ahead=not learns and kind.needs_look_ahead,
    )
    return ParsedPolicy(replace(policy, code=code if policy.files else None), claims, brought, defaults)


def parts_named(settings: Settings) -> list[Part]:
    """Find the observations and rewards that the settings name, as yet without their options."""
    options, parts = settings.build(TaskOptions), []
    for role, built_in in (("observation", OBSERVATIONS), ("reward", REWARDS)):
        with settings.origin(role).blamed():
            for name in getattr(options, role):
                if name in built_in:
                    refuse_second_meaning(name, f"tsc.{role}s")
                parts.append(Part(role, name))
                fields(parts[-1].options_class)
    return parts


def settle(components: list[C], settings: Settings, general: Collection[str]) -> tuple[list[C], dict[str, Claim]]:
    """Give each component the values of its options. Returns them, and the claims of those options."""
    named = []
    for component in components:
        options_class = component.options_class
        defaults = tuple((name, field.default) for name, field in fields(options_class).items())
        options_id = f"{options_class.__module__}.{options_class.__qualname__}"
        named.append(replace(component, settings=defaults, options_id=options_id))
    refuse_ambiguous(settings, claims_of(named, general), general)
    settings = Settings({key: item._replace(value=with_paths_in_copy(item.value)) for key, item in settings.items()})
    settled = []
    for component in named:
        owners = [owner for other in named if other.options_id == component.options_id for owner in owners_of(other)]
        options: object = settings.build(component.options_class, owners)
        values = tuple((name, with_lasting_paths(value)) for name, value in plain(options).items())
        settled.append(replace(component, settings=values))
    return settled, claims_of(settled, general)


def _model_setting(settings: Settings, default: object) -> object:
    setting = settings.find("model", ["controller."])
    return default if setting is None else setting.value


def _algorithms_defaults(method: Method, settings: Settings, may_share: bool) -> Settings:
    """Work out the defaults that follow from an algorithm: its task, its model, and the input which that needs."""
    preset: dict[str, Any] = dict(method.kind.run_defaults)
    if settings.only(["actors"]).build(RuntimeOptions).actors == 0:
        preset |= method.kind.offline_defaults
    for role in preset.keys() & PARTS:
        parts = preset[role] if isinstance(preset[role], list | tuple) else [preset[role]]
        preset[role] = [name_of_part(part, method.name, method.kind) for part in parts]
    stated = with_absolute_files(Settings.of(_with_owners(preset, method)))
    stated = Settings.of({key: setting.value for key, setting in stated.items()}, STORED)
    chosen = stated | settings
    is_shared = may_share and chosen.build(SharingOption).share
    model = _model_setting(chosen, "scorer" if is_shared else fields(method.options_class)["model"].default)
    implied = {"controller.model": model}
    if str(model) in _OBSERVATION_FOR:
        implied["tsc.observation"] = _OBSERVATION_FOR[str(model)]
    if str(model) == "scorer" and "person-delay" in chosen.build(TaskOptions).reward:
        implied["tsc.observation"] = "person-forecast"  # or it could not tell a bus from a car
    if not may_share and method.kind.by_entity:
        implied["tsc.observation"] = _OBSERVATION_BY_ENTITY
    return Settings.of(implied, STORED) | stated | _fine_tuning(method, settings)


def _fine_tuning(method: Method, settings: Settings) -> Settings:
    """Give the shape and the gentler learning that the shipped model brings to the algorithm that made it."""
    source = settings.find("load_weights")
    if source is None or locate_run(str(source.value), source.origin) != FOLDER:
        return Settings()
    record = read_record(FOLDER)
    if record["options"]["controller"] != method.name:
        return Settings()
    return Settings.of(_with_owners(record["fine_tuning"], method), STORED)


def _with_owners(defaults: Mapping[str, Any], method: Method) -> dict[str, Any]:
    """Mark the defaults that are meant for tsc or for the algorithm, so that no option of a user's takes them too."""
    of_tsc = flags_of(GuardOption, SharingOption, TaskOptions, TrainOptions, RuntimeOptions, *SITE_OPTIONS)
    prefixes = dict.fromkeys(fields(method.options_class), "controller.") | dict.fromkeys(of_tsc, TSC)
    return {prefixes.get(name, "") + name: value for name, value in defaults.items()}


def require_scores(policy: PolicyConfig) -> PolicyConfig:
    """Refuse a guard on a policy that gives it nothing to choose by. Returns the policy."""
    if policy.guard and not policy.picks_phases:
        raise InputError(
            f"{policy.label} does not score phases, so --guard has nothing to choose by. Leave that option out."
        )
    return policy
