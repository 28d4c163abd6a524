"""Names of the form `file.py:Name`."""

from collections.abc import Callable, Iterable
from pathlib import Path


def in_file(spec: str) -> tuple[Path, str] | None:
    """The two parts of `file.py:Name`, or None for any other kind of name."""
    file, _, name = spec.rpartition(":")
    return (Path(file), name) if file.endswith(".py") else None


def relocated(spec: str, change: Callable[[Path], object]) -> str:
    parts = in_file(spec)
    return f"{change(parts[0])}:{parts[1]}" if parts else spec


def absolute(spec: str) -> str:
    """`spec`, written so that it means the same from any working directory."""
    return relocated(spec, Path.resolve)


def short(spec: str) -> str:
    """`spec` without the folder of its file."""
    return relocated(spec, lambda file: file.name)


def files_named(specs: Iterable[str]) -> list[Path]:
    return list(dict.fromkeys(parts[0] for parts in map(in_file, specs) if parts))
