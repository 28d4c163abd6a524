"""Options from flags, a config file or Python, merged into one mapping. Nothing in it is checked yet."""

import glob
import itertools
import os
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomli_w

from tsc import plugins
from tsc.config.code import MODEL
from tsc.errors import InputError
from tsc.options import at_home, flag, option
from tsc.store.files import decode, write_atomically

Given = dict[str, Any]
MAX_CONFIG_BYTES = 2**20
SCENARIO = "{scenario}"  # in an entry's path, it stands for each scenario's name
_OWNERS = ("controller", "model", "observation", "reward")  # as in reward.clip
_VALUE_LISTS = ("vary", "sweep")
_SECTIONS = "Write all options at the top level. Only compare has sections: [entries.NAME], [vary] and [sweep]."
_PATHS = (
    *("scenario", "train_on", "validate_on", "routes", "controller", "controllers"),
    *("observation", "reward", "load_weights", "load_replay"),
)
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
    if not (values := _options(path, table)):
        raise InputError(f"{path} holds no options. Add some, or leave out --config.")
    return values


def option_name(key: object) -> str:
    return str(key).strip().lstrip("-").replace("-", "_").lower()


def _options(path: Path, table: Mapping[str, Any], in_entry: bool = False) -> Given:
    """A study file has sections: one for each of its `entries`, and the values to `vary` and to `sweep`."""
    values: Given = {}
    for key, value in table.items():
        name = option_name(key)
        group, _, inner = name.partition(".")
        if (name in values and not isinstance(value, dict)) or name == "config":
            raise InputError(
                f"{path}: '{key}' is {'given twice' if name in values else 'not allowed here'}. Remove it."
            )
        if group == "entries" and not in_entry and (inner or isinstance(value, dict)):
            sections = {key.partition(".")[2]: value} if inner else value
            values.setdefault(group, {}).update({label: _entry(path, label, own) for label, own in sections.items()})
        elif name == "on" and in_entry and isinstance(value, dict):
            values[name] = {scenario: _entry(path, scenario, own) for scenario, own in value.items()}
        elif group in _VALUE_LISTS and (inner or isinstance(value, dict)):
            for own, items in _flat({inner: value} if inner else value).items():
                listed = [_value(path, own, item) for item in items] if isinstance(items, list) else items
                values.setdefault(group, {})[option_name(own)] = listed
        elif name in _OWNERS and in_entry and isinstance(value, dict):
            values |= _options(path, _flat({key: value}), in_entry)
        else:
            values[name] = _value(path, key, value, in_entry)
    return values


def _flat(table: Mapping[str, Any]) -> Given:
    """With dotted keys, such as reward.clip, in one piece again."""
    parts = [{f"{k}.{inner}": v[inner] for inner in v} if isinstance(v, dict) else {k: v} for k, v in table.items()]
    return {key: value for part in parts for key, value in part.items()}


def _entry(path: Path, label: str, section: Any) -> Given:
    if isinstance(section, str):
        return _options(path, {"controller": section}, in_entry=True)
    if not isinstance(section, dict):
        raise InputError(f"{path}: '{label}' needs options under it, as in [entries.NAME] or on.SCENARIO.minutes = 5.")
    return _options(path, section, in_entry=True)


def _value(path: Path, key: str, value: Any, in_entry: bool = False) -> Any:
    name, items = option_name(key), value if isinstance(value, list) else [value]
    if any(isinstance(item, dict | list) for item in items):
        fix = 'Put a name with a dot in quotes: [entries."v1.2"].' if in_entry else _SECTIONS
        raise InputError(f"{path}: '{key}' is a section or a nested list. {fix}")
    if any(isinstance(item, str) and any(letter < " " for letter in item) for item in items):
        raise InputError(f"{path}: a backslash in '{key}' was read as an escape. Put the value in single quotes.")
    if name in _PATHS or _is_own_model(name, value):
        beside = _entry_beside if name == "controllers" or (in_entry and name == "controller") else _beside
        items = [beside(path, item) if isinstance(item, str) else item for item in items]
    return _paths_at_home({name: items if isinstance(value, list) else items[0]})[name]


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
        return any(_exists(folder / at_home(own)) for own in files)

    label, _, rest = ("", "", spec) if exists(spec) or "=" not in spec else spec.partition("=")
    return label.strip(), [at_home(part.strip()) for part in ([rest] if exists(rest) else rest.split("+"))]


def _exists(path: Path) -> bool:
    """For some scenario, if the path has a place for one."""
    return os.path.exists(path) or (
        SCENARIO in str(path) and any(glob.iglob(glob.escape(str(path)).replace(SCENARIO, "*")))
    )


def _entry_beside(config: Path, spec: str) -> str:
    def placed(part: str) -> str:
        with_file = part.lower().endswith(".toml") and not _exists(config.parent / part)
        return "@".join(_beside(config, own) for own in (part.rsplit("@", 1) if with_file else [part]))

    label, parts = ("", [spec]) if os.path.exists(spec) else split_label(spec, config.parent)
    return f"{label}=" * bool(label) + "+".join(map(placed, parts))


def _beside(config: Path, name: str) -> str:
    """A path in a config file is taken from the file's folder, if something is there."""
    local = name.replace("\\", "/")
    file, colon, rest = local.rpartition(":") if plugins.in_file(local) else (local, "", "")
    is_path = "/" in file or "." in file
    return str(config.parent / file) + colon + rest if is_path and _exists(config.parent / file) else name


def with_config(given: Mapping[str, Any]) -> Given:
    values = _paths_at_home({name: value for name, value in given.items() if value is not None})
    config = values.pop("config", None)
    return values if config is None else {**read_config(str(config)), **values}


@contextmanager
def naming_config(flags: Mapping[str, Any]) -> Iterator[None]:
    """Have a mistake in a key or a section of the `--config` file name that file."""
    try:
        yield
    except InputError as error:
        if (file := flags.get("config")) is None or str(Path(at_home(file))) in str(error):
            raise
        marks = ["[entries.", *(flag(name) for name in read_config(str(file)) if flags.get(name) is None)]
        raise (InputError(f"{file}: {error}") if any(mark in str(error) for mark in marks) else error) from None


def value_lists(given: Any, name: str) -> dict[str, list[Any]]:
    """What --vary or --sweep was `given`: a mapping, or words such as scale=1,2 and hidden=64,64|128."""
    words = [] if given is None else given if isinstance(given, list | tuple) else [given]
    pairs = given.items() if isinstance(given, Mapping) else [str(word).partition("=")[::2] for word in words]
    found: dict[str, list[Any]] = {}
    for key, values in pairs:
        if isinstance(values, str):
            values = [part.strip() for part in values.split("|" if "|" in values else ",") if part.strip()]
        values = list(values) if isinstance(values, Iterable) else [values]
        if not option_name(key) or not values:
            example = "scale=0.8,1,1.2" if name == "vary" else "lr=0.001,0.0003"
            raise InputError(f"{flag(name)} '{key}' needs an option and its values, as in {flag(name)} {example}.")
        if option_name(key) in found:
            raise InputError(f"{flag(name)} has '{key}' twice. List all its values at once.")
        found[option_name(key)] = values
    return found


def combinations(lists: Mapping[str, list[Any]]) -> list[Given]:
    return [dict(zip(lists, values, strict=True)) for values in itertools.product(*lists.values())]


def as_typed(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ",".join(map(as_typed, value))
    return (
        str(value).lower() if isinstance(value, bool) else f"{value:.10g}" if isinstance(value, float) else str(value)
    )


def write_config(path: Path, values: Mapping[str, Any], comments: Iterable[str]) -> None:
    table = tomli_w.dumps({name.replace("_", "-"): value for name, value in values.items() if value is not None})
    write_atomically(path, "".join([*(f"# {line}\n" for line in comments), table]).encode())
