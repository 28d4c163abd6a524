"""Names of the form `file.py:Name`."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

NAMING = ("controller", "observation", "reward")  # the options that may point to a user's file


def in_file(spec: str) -> tuple[Path, str] | None:
    """The two parts of `file.py:Name`, or None for any other kind of name."""
    file, _, name = spec.rpartition(":")
    return (Path(file), name) if file.endswith(".py") else None


def absolute(spec: str) -> str:
    """`spec`, written so that it means the same from any working directory."""
    parts = in_file(spec)
    return f"{parts[0].resolve()}:{parts[1]}" if parts else spec


def short(spec: str) -> str:
    """`spec` without the folder of its file."""
    parts = in_file(spec)
    return f"{parts[0].name}:{parts[1]}" if parts else spec


def specs_in(values: Mapping[str, Any], key: str) -> list[str]:
    value = values.get(key) or ()
    specs = [str(item) for item in (value if isinstance(value, list | tuple) else [value])]
    return specs if key == "controller" else [part.strip() for spec in specs for part in spec.split(",")]


def map_specs(values: Mapping[str, Any], change: Callable[[str], str]) -> dict[str, Any]:
    """Option `values`, with `change` applied to each name that points to a user's file."""
    changed = dict(values)
    for key in NAMING:
        if any(map(in_file, specs := specs_in(values, key))):
            specs = [change(spec) if in_file(spec) else spec for spec in specs]
            changed[key] = specs[0] if key == "controller" else specs
    return changed


def files_named(values: Mapping[str, Any]) -> list[Path]:
    specs = [spec for key in NAMING for spec in specs_in(values, key)]
    return list(dict.fromkeys(parts[0] for parts in map(in_file, specs) if parts))
