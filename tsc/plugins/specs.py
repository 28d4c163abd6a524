"""Names of the form `file.py:Name`."""

from collections.abc import Iterable
from pathlib import Path


def in_file(spec: str) -> tuple[Path, str] | None:
    """Split `file.py:Name` into its file and its name. Returns None for any other kind of name."""
    file, _, name = spec.rpartition(":")
    return (Path(file), name) if file.endswith(".py") else None


def absolute(spec: str) -> str:
    """Write a name so that it means the same from any working directory."""
    parts = in_file(spec)
    return f"{parts[0].resolve()}:{parts[1]}" if parts else spec


def short(spec: str) -> str:
    """Write a name without the folder of its file."""
    parts = in_file(spec)
    return f"{parts[0].name}:{parts[1]}" if parts else spec


def files_named(specs: Iterable[str]) -> list[Path]:
    """List the files that the names point to, each once."""
    return list(dict.fromkeys(parts[0] for parts in map(in_file, specs) if parts))
