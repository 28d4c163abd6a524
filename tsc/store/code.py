"""The snapshot of a user's code in a run folder."""

import json
import math
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from tsc import plugins
from tsc.plugins.snapshot import MANIFEST, digest
from tsc.store.files import write_atomically

CODE = "code"


def save_code(values: Mapping[str, Any], folder: Path) -> None:
    """Call it before storing any result, since the code may have read more files by then."""
    if snapshot := plugins.snapshot_of(values):
        for name, content in snapshot.contents().items():
            file = folder / name
            if isinstance(content, Path) and digest(file) == digest(content):
                continue
            file.parent.mkdir(parents=True, exist_ok=True)
            text = content.read_bytes() if isinstance(content, Path) else content
            if not file.is_file() or file.read_bytes() != text:
                write_atomically(file, text)


def with_stored_code(values: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """`values`, pinned to the snapshot in `folder`. A run of format 1 has none, and uses the originals."""
    if not (folder / MANIFEST).is_file():
        return dict(values)
    return plugins.pin_stored(values, lambda name: (folder / name).read_bytes(), folder)


def stored_copies(values: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """`values`, with each file that is gone replaced by the copy of that name in `folder`."""
    if all(path.is_file() for path in plugins.files_named(values)) or not (folder / MANIFEST).is_file():
        return dict(values)
    copies = {
        Path(name).name: folder / name for name in json.loads((folder / MANIFEST).read_bytes())["copies"].values()
    }

    def replaced(spec: str) -> str:
        file, _, name = spec.rpartition(":")
        return spec if Path(file).is_file() else f"{copies.get(Path(file).name, file)}:{name}"

    return plugins.map_specs(values, replaced)


def edited_since(values: Mapping[str, Any], results: Iterable[Path]) -> list[str]:
    """For results of format 1, which know only the digests of the named files: the others that are newer than they."""
    snapshot, named = plugins.snapshot_of(values), plugins.files_named(plugins.unpinned(values))
    first = min((path.stat().st_mtime for path in results), default=math.inf)
    others = {*map(Path, snapshot.inputs("modules", "data", "elsewhere") if snapshot else ())} - {*named}
    return sorted(str(path) for path in others if path.exists() and path.stat().st_mtime > first)


def code_warnings(values: Mapping[str, Any]) -> list[str]:
    """Of files that the code reads in place, and so could not be held at one version."""
    snapshot = plugins.snapshot_of(values)
    return [
        f"Warning: {path} has changed since your code first read it, so these results may mix its versions."
        for path in (snapshot.table("unsteady") if snapshot else ())
    ]
