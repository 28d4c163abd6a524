"""Read flags or keywords, and the TOML file that they name, into one `Settings`."""

import inspect
import itertools
import sys
import tomllib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomli_w

from tsc.config.names import SECTIONS_HINT, refuse_unknown
from tsc.config.settings import STORED, Origin, Setting, Settings
from tsc.errors import InputError
from tsc.options import at_home, flag, flags_of, option
from tsc.store.files import decode, write_atomically
from tsc.store.migrate import take_stored_options

MAX_CONFIG_BYTES = 2**20


@dataclass(frozen=True)
class CommonOptions:
    """The options of every command that writes a run folder."""

    out: str | None = option(None, "the folder to write (default: a new one under runs/)", paths=True)
    config: str | None = option(None, "a TOML file of options, named as the flags are; flags win", paths=True)
    quiet: bool = option(False, "print nothing but errors")

    @property
    def folder(self) -> Path | None:
        """The path that `out` gives."""
        return Path(self.out) if self.out else None


def gather(given: Mapping[str, Any]) -> Settings:
    """Lay the flags or keywords that are not None over the options in their `config` file."""
    flags = Settings.of({name: _with_functions_named(value) for name, value in given.items() if value is not None})
    file = flags.only(["config"]).build(CommonOptions).config
    return flags if file is None else read_config(file) | flags


def _with_functions_named(value: Any) -> Any:
    """Write each function in a value from Python as `file.py:name`, by which other processes find it."""
    if type(value) is dict:
        return {key: _with_functions_named(item) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(map(_with_functions_named, value))
    if not inspect.isfunction(value):
        return value
    namespace = vars(sys.modules[value.__module__]) if value.__module__ in sys.modules else value.__globals__
    file = Path(namespace.get("__file__") or "")
    name = value.__name__
    if namespace.get(name) is not value or file.suffix != ".py":
        raise InputError(f"Other processes cannot import the function {name}. Put it at the top level of a .py file.")
    return f"{file.resolve()}:{name}"


def gather_for(command: str, options_classes: Iterable[type], given: Mapping[str, Any]) -> Settings:
    """Gather the settings of a command whose options are all in `options_classes`, and refuse any other."""
    known = flags_of(*options_classes)
    refuse_unknown(Settings.of({name: value for name, value in given.items() if value is not None}), known, command)
    settings = gather(given)
    refuse_unknown(settings, known, command)
    return settings


def read_config(file: str) -> Settings:
    """Read a TOML file of options. Its paths start from its folder."""
    path = Path(at_home(file))
    if not path.is_file():
        raise InputError(f"The config file {path} does not exist. Check the path.")
    if path.stat().st_size > MAX_CONFIG_BYTES:
        raise InputError(
            f"{path} is larger than the limit of 1 MiB for a config file. Check that it is the right file."
        )
    try:
        table = tomllib.loads(decode(path.read_bytes()))
    except (ValueError, RecursionError, OSError) as error:
        raise InputError(
            f"{path} is not valid TOML ({error}). Write each line as name = 2.5 or name = 'text', with plain quotes. "
            'A Windows path needs single quotes, and a name with a dot double ones: "reward.clip" = 2.'
        ) from None
    if not table:
        raise InputError(f"{path} holds no options. Add some, or leave out --config.")
    origin = Origin(str(path), path.parent)
    settings = from_table(table, origin, sections=("entries", "vary", "sweep"))
    if "config" in settings:
        raise InputError(f"{path}: 'config' is not allowed here. Remove it.")
    values = {name: setting.value for name, setting in settings.items()}
    stored = take_stored_options(values)
    return Settings.of(stored, STORED) | Settings.of(values, origin)


def option_name(key: object) -> str:
    """Turn a key or a flag, such as `Min-Green`, into the name of an option."""
    return str(key).strip().lstrip("-").replace("-", "_").lower()


def from_table(table: Mapping[str, Any], origin: Origin, sections: Collection[str] = ()) -> Settings:
    """Turn a table of TOML into settings. The tables named in `sections` stay whole; any other gives dotted names."""
    items: dict[str, Setting] = {}
    with origin.blamed():
        for key, value in _flattened(table, sections):
            if option_name(key) in items:
                raise InputError(f"'{key}' is given twice. Remove one.")
            items[option_name(key)] = Setting(value, origin)
    return Settings(items)


def _flattened(table: Mapping[str, Any], sections: Collection[str]) -> Iterable[tuple[str, Any]]:
    for key, value in table.items():
        if not isinstance(value, Mapping):
            _require_no_escape(key, value)
            yield key, value
        elif option_name(key) in sections:
            yield key, value
        elif value:
            yield from ((f"{key}.{inner}", item) for inner, item in _flattened(value, ()))
        else:
            raise InputError(f"'{key}' is an empty section. {SECTIONS_HINT}")


def _require_no_escape(key: str, value: Any) -> None:
    """Refuse text with a control character, which is what TOML makes of "runs\\new"."""
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, str) and any(letter < " " for letter in item):
            raise InputError(f"a backslash in '{key}' was read as an escape. Put the value in single quotes.")


Grid = dict[str, list[Setting]]  # the values of each option that is varied or swept


def read_grid(settings: Settings, name: str) -> Grid:
    """Read what `vary` or `sweep` was given: a table, or words such as scale=1,2 and hidden=64,64|128."""
    setting = settings.find(name)
    if setting is None:
        return {}
    if isinstance(setting.value, Mapping):
        pairs = [(key, item.value) for key, item in from_table(setting.value, setting.origin).items()]
    else:
        words = setting.value if isinstance(setting.value, list | tuple) else [setting.value]
        pairs = [(option_name(key), values) for key, _, values in (str(word).partition("=") for word in words)]
    grid: Grid = {}
    with setting.origin.blamed():
        for key, values in pairs:
            if key in grid:
                raise InputError(f"{flag(name)} has '{flag(key)[2:]}' twice. List all its values at once.")
            grid[key] = [Setting(value, setting.origin) for value in _listed(values)]
            if not key or not grid[key]:
                example = "scale=0.8,1,1.2" if name == "vary" else "lr=0.001,0.0003"
                raise InputError(f"{flag(name)} '{key}' needs an option and its values, as in {flag(name)} {example}.")
    return grid


def _listed(values: Any) -> list[Any]:
    if isinstance(values, str):
        return [part.strip() for part in values.split("|" if "|" in values else ",") if part.strip()]
    return list(values) if isinstance(values, Iterable) else [values]


def combinations(grid: Grid) -> list[Settings]:
    """List every way of taking one value of each option."""
    return [Settings(dict(zip(grid, values, strict=True))) for values in itertools.product(*grid.values())]


def write_config(path: Path, values: Mapping[str, Any], comment: str) -> None:
    """Write options as a TOML file that `--config` takes."""
    table = tomli_w.dumps({name.replace("_", "-"): value for name, value in values.items() if value is not None})
    write_atomically(path, f"# {comment}\n{table}".encode())
