"""From `--controller`, and the options that it brings with it, to a `PolicyConfig` and back."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tsc import plugins
from tsc.algorithms import DEFAULT_LEARNER
from tsc.algorithms._torch_algorithm import TorchAlgorithm
from tsc.algorithms.base import Algorithm
from tsc.config.code import MODEL, map_specs, pin
from tsc.config.names import option_names, with_settings
from tsc.errors import InputError
from tsc.mdp.task import Part, TaskConfig, TaskOptions
from tsc.options import build, fields, option, plain
from tsc.plugins.component import Component
from tsc.policies.config import Method, PolicyConfig, UserModel
from tsc.store.folder import read_record
from tsc.store.shipped import FOLDER, PRETRAINED, is_shipped

_RULES, _ALGORITHMS = plugins.built_in("tsc.controllers"), plugins.built_in("tsc.algorithms")
_OBSERVATIONS = {"conv": "cells,counts", "scorer": "forecast"}  # that a model needs


@dataclass(frozen=True)
class ControllerOption:
    controller: str | None = option(
        None,
        f"a rule ({', '.join(_RULES)}), an algorithm ({', '.join(_ALGORITHMS)}), {PRETRAINED}, a run's folder, or "
        f"file.py:Class; train defaults to {DEFAULT_LEARNER}, which presets the task too",
    )


@dataclass(frozen=True)
class SharingOption:
    share: bool = option(False, "one model for all signals; it makes scorer the default --model")


@dataclass(frozen=True)
class GuardOption:
    guard: bool | None = option(
        None, "outside training, rule out phases that risk gridlock (default: as the algorithm or run has it, else off)"
    )


def is_run(spec: str) -> bool:
    """Whether `--controller` names a folder. A built-in name wins over a folder of the same name."""
    if is_shipped(spec):
        return not any(spec in plugins.entry_points(group) for group in ("tsc.controllers", "tsc.algorithms"))
    if plugins.yields_to_users(spec) and Path(spec, "run.json").is_file():
        return bool(read_record(Path(spec))["format"] == 1)  # it had the name first
    return (
        spec not in (*_RULES, *_ALGORITHMS)
        and not plugins.in_file(spec)
        and (os.path.isdir(spec) or (Path(spec).name != spec and not spec.endswith(".py")))
    )


def _method(given: Mapping[str, Any]) -> Method | None:
    """None if `--controller` names a run or a file of settings."""
    spec = str(given.get("controller") or "")
    return None if not spec or is_run(spec) or spec.endswith(".toml") else Method("controller", spec)


def parts_of(given: Mapping[str, Any]) -> list[Part]:
    options = build(TaskOptions, given)
    return [Part(role, name) for role in ("observation", "reward") for name in getattr(options, role)]


def _own_models(method: Method, values: Mapping[str, Any]) -> list[UserModel]:
    """One if an algorithm's `--model` names a file, or else none."""
    spec = next((str(values[name]) for name in MODEL if name in values), "")
    return [UserModel("model", spec)] if plugins.in_file(spec) and method.learns else []


def _wrappers(components: Sequence[Component]) -> list[type]:
    """The controller comes first. A user's own option named `share` or `guard` keeps its meaning."""
    taken = {name for component in components for name in fields(component.owner)}
    kind = components[0].kind
    stacked = issubclass(kind, Algorithm) and not issubclass(kind, TorchAlgorithm)
    return [owner for owner in (*[SharingOption] * stacked, GuardOption) if taken.isdisjoint(fields(owner))]


def _run_defaults(method: Method) -> dict[str, Any]:
    """An algorithm may give its observations and rewards themselves, in place of their names."""
    defaults = dict(method.kind.run_defaults)
    for role in defaults.keys() & {"observation", "reward"}:
        parts = defaults[role] if isinstance(defaults[role], list | tuple) else [defaults[role]]
        names = [plugins.brought_by(method.name, method.kind, part) for part in parts]
        defaults[role] = (
            tuple(names) if any(map(plugins.in_file, names)) else ",".join(names)
        )  # a path may hold a comma
    return defaults


def preset(given: Mapping[str, Any]) -> dict[str, Any]:
    """The defaults that follow from `given`: an algorithm's task, and the input that its model needs."""
    if (method := _method(given)) is None or not method.learns:
        return {}
    defaults = _run_defaults(method)
    values = {**defaults, **given}
    wrappers = _wrappers([method, *_own_models(method, values), *parts_of(values)])
    shared = SharingOption in wrappers and build(SharingOption, values).share
    model = values.get("model", "scorer" if shared else fields(method.owner)["model"].default)
    observation = {"observation": _OBSERVATIONS[model]} if str(model) in _OBSERVATIONS else {}
    if (
        model == "scorer" and "person-delay" in build(TaskOptions, values).reward
    ):  # or it could not tell a bus from a car
        observation = {"observation": "person-forecast"}
    own = {name: v for name, v in defaults.items() if name != "guard" or GuardOption in wrappers}
    return {"model": model, **observation, **own, **_fine_tuning(method, given)}


def _fine_tuning(method: Method, given: Mapping[str, Any]) -> dict[str, Any]:
    """The shipped model brings its shape, and a gentler learning, to the algorithm that made it."""
    record = read_record(FOLDER) if is_shipped(given.get("load_weights")) else None
    return dict(record["fine_tuning"]) if record and record["options"]["controller"] == method.name else {}


def components_of(given: Mapping[str, Any], recorded: bool = False) -> list[Component]:
    """The controller and, if it learns or its decisions are `recorded`, its own model, observations and rewards."""
    if (method := _method(given)) is None:
        return []
    values = {**preset(given), **given}
    return [method, *_own_models(method, values), *(parts_of(values) if method.learns or recorded else ())]


def policy_owners(given: Mapping[str, Any], recorded: bool = False) -> list[type]:
    """The option classes that come with the chosen controller."""
    if (method := _method(given)) is None:
        return [GuardOption] * bool(given.get("controller"))
    _, *parts = components = components_of(given, recorded)
    task = [TaskOptions, *(part.owner for part in parts)] if parts else []
    return [method.owner, *_wrappers(components), *task]


def resolve_task(values: Mapping[str, Any], *others: Component) -> TaskConfig:
    parts = parts_of(values)
    return TaskConfig(build(TaskOptions, values), tuple(with_settings(p, [*others, *parts], values) for p in parts))


def resolve_policy(values: Mapping[str, Any], recorded: bool = False) -> PolicyConfig:
    """`values` have the shortest names and, unless they are a stored run's, lie over their `preset`."""
    values = map_specs(values, plugins.absolute)
    method = Method("controller", str(values["controller"]))
    models = _own_models(method, values)
    task = resolve_task(values, method, *models) if method.learns or recorded else None
    components = [method, *models, *(task.parts if task else ())]
    wrappers = _wrappers(components)
    usual_guard = method.kind.run_defaults.get("guard") if method.learns else None
    policy = PolicyConfig(
        with_settings(method, components, values),
        task,
        shared=SharingOption in wrappers and build(SharingOption, values).share,
        guard=build(GuardOption, values).guard if GuardOption in wrappers else usual_guard,
        model=with_settings(models[0], components, values) if models else None,
    )
    return pin(check_guard(policy))


def check_guard(policy: PolicyConfig) -> PolicyConfig:
    if policy.guard and not policy.picks_phases:
        name = plugins.short(policy.controller.name)
        raise InputError(f"{name} does not score phases, so --guard has nothing to choose by. Leave that option out.")
    return policy


def plain_policy(policy: PolicyConfig) -> dict[str, Any]:
    """As it is stored. `resolve_policy` makes the same policy of it."""
    values = {
        "controller": policy.controller.name,
        **({"share": policy.shared} if SharingOption in _wrappers(policy.components) else {}),
        **({} if policy.guard is None else {"guard": policy.guard}),
        **(plain(policy.task.options) if policy.task else {}),
        **{key: dict(own.settings)[field.name] for key, (own, field) in option_names(policy.components).items()},
    }
    return map_specs(values, plugins.unpinned)
