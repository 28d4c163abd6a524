"""Options are frozen dataclasses. Flags, help, config files and search spaces all come from their fields."""

import dataclasses
import math
import os
import types
import typing
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from tsc.errors import InputError, suggestion, unknown
from tsc.schedule import Schedule

T = TypeVar("T")
# Options that belong to one entry of a comparison, so that another entry may use their names.
_PER_ENTRY = ("tsc.controllers.", "tsc.algorithms.", "tsc.config.policy")

_WANTED = {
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
) -> Any:
    """A dataclass field that becomes a flag.

    `low` and `high` are inclusive limits and `above` an exclusive one. `search` is the range that `tune` tries.
    `paths` marks file names: `~` is the home folder, and they are never split at a comma if the file exists.
    `or_file` allows file.py:Name besides the `choices`.
    """
    facts = {"help": help, "choices": choices, "low": low, "above": above, "high": high, "search": search}
    return dataclasses.field(default=default, metadata={**facts, "paths": paths, "or_file": or_file, "whole": whole})


def late_option(default: Any, help: str, *, whole: bool = False, **facts: Any) -> Any:
    """An `option` of ours that came after the first release. It yields to a user's option of the same name.

    Values that are `whole` are not split at commas.
    """
    field = option(default, help, **facts)
    return dataclasses.field(default=default, metadata={**field.metadata, "late": True, "whole": whole})


def at_home(value: Any) -> Any:
    """A path with its `~` replaced. A shell leaves that to us in --out=~/a, after a comma, and in a file."""
    return os.path.expanduser(value) if isinstance(value, str | os.PathLike) else value


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


@dataclass(frozen=True)
class Field:
    """One option, as the command line, the docs and the search see it."""

    name: str
    kind: type
    many: bool
    optional: bool
    default: Any
    help: str = ""
    choices: Sequence[str] = ()
    low: float | None = None
    above: float | None = None
    high: float | None = None
    search: tuple[float, float] | None = None
    paths: bool = False
    or_file: bool = False
    late: bool = False
    whole: bool = False

    def parse(self, value: Any) -> Any:
        """Convert and check a value from a flag, a config file or Python."""
        if value is None and self.optional:
            return None
        if not self.many:
            return self._one(value)
        parts: list[Any] = []
        for item in value if isinstance(value, list | tuple) else [value]:
            whole = self.whole or not isinstance(item, str) or (self.paths and os.path.exists(at_home(item)))
            parts += [item] if whole else [part.strip() for part in item.split(",") if part.strip()]
        return tuple(self._one(part) for part in parts)

    def _one(self, raw: Any) -> Any:
        try:
            value = _convert(self.kind, at_home(raw) if self.paths else raw)
        except (ValueError, TypeError, OverflowError):
            wanted = _WANTED.get(self.kind, self.kind.__name__)
            raise InputError(f"{flag(self.name)} needs {wanted}, not {raw!r}.") from None
        if self.choices and value not in self.choices and not (self.or_file and ".py:" in value):
            raise unknown(flag(self.name), value, self.choices, ", or write file.py:Name" * self.or_file)
        for number in (value.start, value.end) if isinstance(value, Schedule) else (value,):
            if self.low is not None and number < self.low:
                raise InputError(f"{flag(self.name)} must be at least {self.low:.10g}, not {raw}.")
            if self.above is not None and number <= self.above:
                raise InputError(f"{flag(self.name)} must be above {self.above:.10g}, not {raw}.")
            if self.high is not None and number > self.high:
                raise InputError(f"{flag(self.name)} must be at most {self.high:.10g}, not {raw}.")
        return value


# Weak, since a user's classes go when their command ends.
_FIELDS: WeakKeyDictionary[type, dict[str, Field]] = WeakKeyDictionary()


def _convert(kind: type, raw: Any) -> Any:
    if raw is None or isinstance(raw, list | tuple | dict):
        raise TypeError(raw)
    if kind is bool:
        if str(raw).lower() not in ("true", "false"):
            raise ValueError(raw)
        return str(raw).lower() == "true"
    value = kind(str(raw))
    if kind is float and not math.isfinite(value):
        raise ValueError(raw)
    return value


def fields(owner: type) -> dict[str, Field]:
    """The options of a dataclass. A subclass that only changes a default keeps its parent's help and limits."""
    if isinstance(owner, type) and owner in _FIELDS:
        return _FIELDS[owner]
    if not (isinstance(owner, type) and dataclasses.is_dataclass(owner)):
        raise InputError(f"{getattr(owner, '__qualname__', owner)} is not a dataclass. Put @dataclass above it.")
    hints = typing.get_type_hints(owner)
    found = {}
    for field in dataclasses.fields(owner):
        kind, optional = hints[field.name], False
        if typing.get_origin(kind) in (types.UnionType, typing.Union):
            kind, optional = next(part for part in typing.get_args(kind) if part is not type(None)), True
        many = typing.get_origin(kind) is tuple
        versions = [getattr(base, "__dataclass_fields__", {}).get(field.name) for base in owner.__mro__]
        facts: Mapping[str, Any] = next((v.metadata for v in versions if v is not None and v.metadata), {})
        if field.default is dataclasses.MISSING:
            raise InputError(f"The option '{field.name}' of {owner.__qualname__} has no default. Give it one.")
        found[field.name] = Field(
            field.name, typing.get_args(kind)[0] if many else kind, many, optional, field.default, **facts
        )
    return _FIELDS.setdefault(owner, found)


def build(owner: type[T], values: Mapping[str, Any]) -> T:
    """An instance of `owner` from those of `values` that it has a field for."""
    known = fields(owner)
    return owner(**{name: field.parse(values.get(name, field.default)) for name, field in known.items()})


def pick(values: Mapping[str, Any], *owners: type) -> dict[str, Any]:
    """Those of `values` that belong to one of `owners`."""
    return {name: value for name, value in values.items() if any(name in fields(owner) for owner in owners)}


def not_taken(values: Mapping[str, Any], owners: Iterable[type]) -> dict[str, Any]:
    """Those of `values` that can be late options of ours, since none of `owners` has their names."""
    taken = {name for owner in owners for name in fields(owner)}
    return {name: value for name, value in values.items() if name not in taken}


def _refuse_clashes(owners: Sequence[type]) -> None:
    """Options share one set of names, so a user's own `scale` would silently scale the demand."""
    ours = [owner for owner in owners if owner.__module__.startswith("tsc.")]
    shared = [owner for owner in ours if not owner.__module__.startswith(_PER_ENTRY)]
    general = {name for owner in shared for name, field in fields(owner).items() if not field.late}
    for owner in owners:
        if owner not in ours and (taken := general & fields(owner).keys()):
            raise InputError(f"{owner.__qualname__} has the option '{min(taken)}', which is one of tsc's. Rename it.")


def refuse_unknown(values: Iterable[str], owners: Iterable[type], subject: str) -> None:
    classes = list(owners)
    _refuse_clashes(classes)
    known = [name for owner in classes for name in fields(owner)]
    for name in values:
        if name not in known:
            hint = suggestion(flag(name), map(flag, known)) or " See --help for those that it has."
            raise InputError(f"{flag(name)} is not an option of {subject}.{hint}")


def plain(*instances: Any) -> dict[str, Any]:
    """The values of option instances, ready for JSON, TOML or `build`."""

    def simple(value: Any) -> Any:
        if isinstance(value, tuple):
            return [simple(item) for item in value]
        return value if value is None or isinstance(value, bool | int | float) else str(value)

    return {name: simple(getattr(instance, name)) for instance in instances for name in fields(type(instance))}


@dataclass(frozen=True)
class NoOptions:
    """For an owner without options."""
