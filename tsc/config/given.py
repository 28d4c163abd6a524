"""Options from flags, a config file or Python, merged into one mapping. Nothing in it is checked yet."""

import os
import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomli_w

from tsc import plugins
from tsc.config.code import MODEL
from tsc.errors import InputError
from tsc.options import at_home, option
from tsc.store.files import decode, write_atomically

Given = dict[str, Any]
MAX_CONFIG_BYTES = 2**20
_PATHS = ("scenario", "routes", "controller", "controllers", "observation", "reward", "load_weights", "load_replay")
_SINGLE_PATHS = ("scenario", "controller", "baseline", "config", "out", "resume", "load_weights", "gif")
_DOTTED_KEY = re.compile(r"^\s*([\w-]+\.[\w-]+)(?=\s*=)")  # TOML would take reward.clip for a part of reward


@dataclass(frozen=True)
class CommonOptions:
    out: str | None = option(None, "the folder to write (default: a new one under runs/)")
    config: str | None = option(None, "a TOML file of options, named as the flags are; flags win")
    quiet: bool = option(False, "print nothing but errors")


def read_config(file: str) -> Given:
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
    values: Given = {}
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
        if name in _PATHS or _is_own_model(name, value):
            beside = _entry_beside if name == "controllers" else _beside
            items = [beside(path, item) if isinstance(item, str) else item for item in items]
        values[name] = items if isinstance(value, list) else items[0]
    if not values:
        raise InputError(f"{path} holds no options. Add some, or leave out --config.")
    return _paths_at_home(values)


def _is_own_model(name: str, value: Any) -> bool:
    """A user's rule may have an option `model` that means something else."""
    return name in MODEL and bool(plugins.in_file(str(value)))


def _paths_at_home(values: Mapping[str, Any]) -> Given:
    """These are used before their options are built. Lists of paths get the same when they are split."""
    return {name: at_home(v) if name in _SINGLE_PATHS or _is_own_model(name, v) else v for name, v in values.items()}


def split_label(spec: str, folder: Path = Path()) -> tuple[str, list[str]]:
    """The name, or "", and the parts of `Name=a+b`. A file that exists in `folder` may have = and + in its path."""

    def exists(text: str) -> bool:
        file = text.rpartition(":")[0] if plugins.in_file(text) else text
        files = (file, file.rpartition("@")[2]) if "=" not in text.partition("@")[0] else (file,)
        return any(os.path.exists(folder / at_home(own)) for own in files)

    label, _, rest = ("", "", spec) if exists(spec) or "=" not in spec else spec.partition("=")
    return label.strip(), [at_home(part.strip()) for part in ([rest] if exists(rest) else rest.split("+"))]


def _entry_beside(config: Path, spec: str) -> str:
    label, parts = ("", [spec]) if os.path.exists(spec) else split_label(spec, config.parent)
    return f"{label}=" * bool(label) + "+".join(_beside(config, part) for part in parts)


def _beside(config: Path, name: str) -> str:
    """A path in a config file is taken from the file's folder, if something is there."""
    local = name.replace("\\", "/")
    file, colon, rest = local.rpartition(":") if plugins.in_file(local) else (local, "", "")
    is_path = "/" in file or "." in file
    return str(config.parent / file) + colon + rest if is_path and os.path.exists(config.parent / file) else name


def with_config(given: Mapping[str, Any]) -> Given:
    values = _paths_at_home({name: value for name, value in given.items() if value is not None})
    config = values.pop("config", None)
    return values if config is None else {**read_config(str(config)), **values}


def write_config(path: Path, values: Mapping[str, Any], comments: Iterable[str]) -> None:
    table = tomli_w.dumps({name.replace("_", "-"): value for name, value in values.items() if value is not None})
    write_atomically(path, "".join([*(f"# {line}\n" for line in comments), table]).encode())
