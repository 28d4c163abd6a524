"""Options are frozen dataclasses. Flags, help, config files and search spaces all come from their fields."""

import dataclasses
import math
import os
import types
import typing
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from tsc.errors import InputError, unknown
from tsc.schedule import Schedule

T = TypeVar("T")

_EXPECTED = {
    bool: "true or false",
    int: "a whole number",
    float: "a finite number with a decimal point, such as 2.5",
    str: "text",
    Schedule: "a number, or linear:START:END, or exp:START:END with both above 0",
}


def option(
    default: Any,
    help: str,
    *,
    choices: Sequence[str] = (),
    low: float | None = None,
    above: float | None = None,
    high: float | None = None,
    search: tuple[float, float] | None = None,
    paths: bool = False,
    or_file: bool = False,
    whole: bool = False,
    is_flag: bool = True,
) -> Any:
    """Declare a field of an `Options` dataclass, which then becomes a flag.

    Args:
        default: The value if none is given.
        help: What `--help` says of it.
        choices: The only values that are allowed.
        low: The lowest value that is allowed.
        above: A limit that values must exceed.
        high: The highest value that is allowed.
        search: The lowest and the highest value that `tune` tries.
        paths: Whether its values are file names. `~` is then the home folder, and the name of a file that exists is
            never split at a comma.
        or_file: Whether `file.py:Name` is allowed besides the `choices`.
        whole: Whether the values of a tuple may hold commas, and so are never split.
        is_flag: Whether users can set it. If not, only a stored run can have another value than the default.

    Returns:
        The dataclass field.
    """
    limits = {"choices": choices, "low": low, "above": above, "high": high, "search": search}
    spelling = {"paths": paths, "or_file": or_file, "whole": whole, "is_flag": is_flag}
    return dataclasses.field(default=default, metadata={"help": help, **limits, **spelling})


def at_home(value: Any) -> Any:
    """Replace the `~` of a path. A shell leaves that to us in --out=~/a, after a comma, and in a file."""
    return os.path.expanduser(value) if isinstance(value, str | os.PathLike) else value


def flag(name: str) -> str:
    """Spell an option's name as a flag: `min_green` gives `--min-green`."""
    return "--" + name.replace("_", "-")


@dataclass(frozen=True)
class Field:
    """One option, as the command line, the docs and the search see it. `option` explains most of these."""

    name: str
    kind: type  # of one value
    many: bool  # whether it is a tuple of values
    optional: bool  # whether it may be None
    default: Any
    help: str = ""
    choices: Sequence[str] = ()
    low: float | None = None
    above: float | None = None
    high: float | None = None
    search: tuple[float, float] | None = None
    paths: bool = False
    or_file: bool = False
    whole: bool = False
    is_flag: bool = True

    @property
    def is_switch(self) -> bool:
        """Whether its flag takes no value."""
        return self.kind is bool and not self.many

    def parse(self, value: Any, folder: Path = Path()) -> Any:
        """Convert and check a value from a flag, a config file or Python. Its paths start from `folder`."""
        if value is None and self.optional:
            return None
        if self.many:
            return tuple(self._parse_item(item) for item in self._split(value, folder))
        return self._parse_item(value)

    def _split(self, value: Any, folder: Path) -> list[Any]:
        """List the items of a value that is a list, text with commas, or both."""
        items = []
        for item in value if isinstance(value, list | tuple) else [value]:
            if self.whole or not isinstance(item, str) or (self.paths and _names_one_file(item, folder)):
                items.append(item)
            else:
                items += [part.strip() for part in item.split(",") if part.strip()]
        return items

    def _parse_item(self, item: Any) -> Any:
        name = flag(self.name)
        try:
            value = _convert(self.kind, at_home(item) if self.paths else item)
        except (ValueError, TypeError, OverflowError):
            raise InputError(f"{name} needs {_EXPECTED.get(self.kind, self.kind.__name__)}, not {item!r}.") from None
        if self.choices and value not in self.choices and not (self.or_file and ".py:" in value):
            raise unknown(name, value, self.choices, ", or write file.py:Name" if self.or_file else "")
        for number in (value.start, value.end) if isinstance(value, Schedule) else (value,):
            if self.low is not None and number < self.low:
                raise InputError(f"{name} must be at least {self.low:.10g}, not {item}.")
            if self.above is not None and number <= self.above:
                raise InputError(f"{name} must be above {self.above:.10g}, not {item}.")
            if self.high is not None and number > self.high:
                raise InputError(f"{name} must be at most {self.high:.10g}, not {item}.")
        return value


def _names_one_file(text: str, folder: Path) -> bool:
    """Say whether text is the path of something that exists, or one `file.py:Name` in a file that does."""
    file, _, name = text.rpartition(":")
    return os.path.exists(folder / at_home(file if file.endswith(".py") and "," not in name else text))


def _convert(kind: type, item: Any) -> Any:
    """Make one value of a type. Raises ValueError or TypeError if `item` is none."""
    if item is None or isinstance(item, list | tuple | dict):
        raise TypeError(item)
    if kind is bool:
        if str(item).lower() not in ("true", "false"):
            raise ValueError(item)
        return str(item).lower() == "true"
    value = kind(str(item))
    if kind is float and not math.isfinite(value):
        raise ValueError(item)
    return value


def fields(options_class: type) -> dict[str, Field]:
    """List the options of a dataclass by name."""
    if not (isinstance(options_class, type) and dataclasses.is_dataclass(options_class)):
        name = getattr(options_class, "__qualname__", options_class)
        raise InputError(f"{name} is not a dataclass. Put @dataclass above it.")
    return _read_fields(options_class)


@cache
def _read_fields(options_class: Any) -> dict[str, Field]:
    hints = typing.get_type_hints(options_class)
    found = {}
    for field in dataclasses.fields(options_class):
        if field.default is dataclasses.MISSING:
            raise InputError(f"The option '{field.name}' of {options_class.__qualname__} has no default. Give it one.")
        kind = hints[field.name]
        optional = typing.get_origin(kind) in (types.UnionType, typing.Union)
        if optional:
            kind = next(part for part in typing.get_args(kind) if part is not type(None))
        many = typing.get_origin(kind) is tuple
        if many:
            kind = typing.get_args(kind)[0]
        declared = _declaration(options_class, field.name)
        found[field.name] = Field(field.name, kind, many, optional, field.default, **declared)
    return found


def _declaration(options_class: type, name: str) -> Mapping[str, Any]:
    """Find a field's help and limits. A subclass that only changes the default keeps those of its parent."""
    for base in options_class.__mro__:
        field = getattr(base, "__dataclass_fields__", {}).get(name)
        if field is not None and field.metadata:
            return dict(field.metadata)
    return {}


def flags_of(*options_classes: type) -> dict[str, Field]:
    """List the options of the classes that users can set. Of two with one name, the first counts."""
    found: dict[str, Field] = {}
    for options_class in options_classes:
        for name, field in fields(options_class).items():
            if field.is_flag:
                found.setdefault(name, field)
    return found


def build(options_class: type[T], values: Mapping[str, Any]) -> T:
    """Make an instance from those of `values` that the class has a field for."""
    known = fields(options_class)
    return options_class(**{name: field.parse(values.get(name, field.default)) for name, field in known.items()})


def plain_value(value: Any) -> Any:
    """Turn an option's value into one that JSON and TOML can hold, and that `Field.parse` reads back."""
    if isinstance(value, tuple):
        return [plain_value(item) for item in value]
    return value if value is None or isinstance(value, bool | int | float) else str(value)


def plain(*instances: Any) -> dict[str, Any]:
    """Collect the values of option instances by name, for storing."""
    return {name: plain_value(getattr(instance, name)) for instance in instances for name in fields(type(instance))}


def as_typed(value: Any) -> str:
    """Write a value as one would type it after its flag."""
    if isinstance(value, list | tuple):
        return ",".join(map(as_typed, value))
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:.10g}" if isinstance(value, float) else str(value)


@dataclass(frozen=True)
class NoOptions:
    """The options of something that has none."""
