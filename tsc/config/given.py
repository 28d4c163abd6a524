"""Options from flags, a config file or Python, merged into one plain mapping."""

import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tsc import plugins
from tsc.algorithms import DEFAULT_LEARNER
from tsc.errors import InputError
from tsc.mdp.owners import CONTROLLER, Owner
from tsc.mdp.task import part_owners, task_owners
from tsc.options import at_home, build, fields, option, plain
from tsc.runtime.job import shares_model, sharing_owners
from tsc.runtime.registry import find, learns
from tsc.scenario import catalog, sumo_options
from tsc.store.files import decode

Values = dict[str, Any]
MAX_CONFIG_BYTES = 2**20
_PATHS = ("scenario", "routes", "controller", "controllers", "observation", "reward", "load_weights", "load_replay")
_SINGLE_PATHS = ("scenario", "controller", "baseline", "config", "out", "resume", "load_weights", "gif")
_DOTTED_KEY = re.compile(r"^\s*([\w-]+\.[\w-]+)(?=\s*=)")  # TOML would take reward.clip for a part of reward
_OBSERVATIONS = {"conv": "cells,counts", "scorer": "forecast"}


@dataclass(frozen=True)
class CommonOptions:
    out: str | None = option(None, "the folder to write (default: a new one under runs/)")
    config: str | None = option(None, "a TOML file of options, named as the flags are; flags win")
    quiet: bool = option(False, "print nothing but errors")


@dataclass(frozen=True)
class ControllerOption:
    controller: str | None = option(
        None,
        f"a controller's or algorithm's name, a trained run's folder, or file.py:Class; "
        f"train defaults to {DEFAULT_LEARNER}, which presets the task too",
    )


def read_config(file: str) -> Values:
    path = Path(at_home(file))
    if not path.is_file():
        raise InputError(f"The config file {path} does not exist. Check the path.")
    if path.stat().st_size > MAX_CONFIG_BYTES:
        raise InputError(
            f"{path} is larger than the limit of 1 MiB for a config file. Check that it is the right file."
        )
    try:
        lines = decode(path.read_bytes()).rstrip("\x1a").splitlines()
        table = tomllib.loads("\n".join(_DOTTED_KEY.sub(r'"\1"', line) for line in lines))
    except (ValueError, RecursionError, OSError) as error:
        raise InputError(
            f"{path} is not valid TOML ({error}). Write each line as name = 2.5 or name = 'text', with plain quotes; "
            "a Windows path needs single quotes."
        ) from None
    values: Values = {}
    for key, value in table.items():
        name = key.strip().lstrip("-").replace("-", "_").lower()
        items = value if isinstance(value, list) else [value]
        if any(isinstance(item, dict | list) for item in items):
            raise InputError(f"{path}: '{key}' is a section or a nested list. Write all options at the top level.")
        if any(isinstance(item, str) and any(letter < " " for letter in item) for item in items):
            raise InputError(f"{path}: a backslash in '{key}' was read as an escape. Put the value in single quotes.")
        if name in values or name == "config":
            raise InputError(
                f"{path}: '{key}' is {'given twice' if name in values else 'not allowed here'}. Remove it."
            )
        if name in _PATHS:
            items = [_beside(path, item) if isinstance(item, str) else item for item in items]
        values[name] = items if isinstance(value, list) else items[0]
    if not values:
        raise InputError(f"{path} holds no options. Add some, or leave out --config.")
    return _paths_at_home(values)


def _paths_at_home(values: Mapping[str, Any]) -> Values:
    """These are used before their options are built. Lists of paths get the same when they are split."""
    return {name: at_home(value) if name in _SINGLE_PATHS else value for name, value in values.items()}


def _beside(config: Path, name: str) -> str:
    """A path in a config file is taken from the file's folder, if something is there."""
    local = name.replace("\\", "/")
    file, colon, rest = local.rpartition(":") if plugins.in_file(local) else (local, "", "")
    is_path = "/" in file or "." in file
    return str(config.parent / file) + colon + rest if is_path and os.path.exists(config.parent / file) else name


def with_config(given: Mapping[str, Any]) -> Values:
    values = _paths_at_home({name: value for name, value in given.items() if value is not None})
    config = values.pop("config", None)
    return values if config is None else {**read_config(str(config)), **values}


def is_run(spec: str) -> bool:
    """Whether `--controller` names a folder. A built-in name wins over a folder of the same name."""
    built_in = (*plugins.built_in("tsc.controllers"), *plugins.built_in("tsc.algorithms"))
    return (
        spec not in built_in
        and not plugins.in_file(spec)
        and (os.path.isdir(spec) or (Path(spec).name != spec and not spec.endswith(".py")))
    )


def with_implied(values: Mapping[str, Any]) -> Values:
    """`values` over the defaults that follow from them: an algorithm's task, and the input that its model needs."""
    kind = find(str(values["controller"]))
    values = {**kind.run_defaults, **values}
    model = values.get("model", "scorer" if shares_model(values) else fields(kind.Options)["model"].default)
    observation = {"observation": _OBSERVATIONS[model]} if str(model) in _OBSERVATIONS else {}
    return {"model": model, **observation, **values}


def _named(values: Mapping[str, Any]) -> Any:
    """The class that `--controller` names, or None if it names a run or a file of settings."""
    spec = str(values.get("controller") or "")
    return None if not spec or is_run(spec) or spec.endswith(".toml") else find(spec)


def implied_defaults(values: Mapping[str, Any]) -> Values:
    """The defaults that hold in place of the options' own, for help to show."""
    if (kind := _named(values)) is None or not learns(kind):
        return {}
    return {name: value for name, value in with_implied(values).items() if name not in values} | dict(kind.run_defaults)


def controller_owners(values: Mapping[str, Any]) -> list[type]:
    """The option classes that come with the chosen controller or algorithm."""
    if (kind := _named(values)) is None:
        return []
    if not learns(kind):
        return [kind.Options]
    values = with_implied(values)
    return [kind.Options, *sharing_owners(values), *task_owners(values)]


def named_owners(values: Mapping[str, Any], recording: bool = False) -> list[Owner]:
    """The controller and, if it learns or is recorded, its observations and rewards."""
    if (kind := _named(values)) is None:
        return []
    parts = part_owners(with_implied(values)) if learns(kind) else part_owners(values) if recording else []
    return [Owner(CONTROLLER, CONTROLLER, kind.Options), *parts]


def resolved(values: Mapping[str, Any], *owners: type) -> Values:
    """Every option of `owners`, checked, and with paths that mean the same from any working directory."""
    full = plugins.map_specs(plain(*(build(owner, values) for owner in owners)), plugins.absolute)

    def absolute(name: str) -> str:
        return str(Path(name).resolve())

    if full.get("scenario") and not catalog.is_named(full["scenario"]):
        full["scenario"] = str(catalog.locate(full["scenario"]))
    if full.get("load_weights"):
        full["load_weights"] = absolute(full["load_weights"])
    if full.get("sumo_args"):
        full["sumo_args"] = sumo_options.absolute_arguments(full["sumo_args"])
    return full | {name: [absolute(item) for item in full[name]] for name in ("routes", "load_replay") if name in full}
