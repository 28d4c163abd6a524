"""The snapshot of a user's code in a run folder."""

import json
import math
from collections.abc import Collection, Iterable
from pathlib import Path

from tsc import plugins
from tsc.errors import InputError
from tsc.plugins.snapshot import MANIFEST, Snapshot, digest
from tsc.store.files import write_atomically

CODE = "code"


def save_code(snapshot: Snapshot | None, folder: Path) -> None:
    """Call it before storing any result, since the code may have read more files by then."""
    for name, content in snapshot.contents().items() if snapshot else ():
        file = folder / name
        if isinstance(content, Path) and digest(file) == digest(content):
            continue
        file.parent.mkdir(parents=True, exist_ok=True)
        text = content.read_bytes() if isinstance(content, Path) else content
        if not file.is_file() or file.read_bytes() != text:
            write_atomically(file, text)


def stored_code(folder: Path) -> Snapshot | None:
    """A run of format 1 has none, and uses the originals."""
    if not (folder / MANIFEST).is_file():
        return None
    return plugins.stored_snapshot(lambda name: (folder / name).read_bytes(), folder)


def stored_copy(folder: Path, file: Path) -> Path:
    """`file`, or if that is gone, the copy of that name in `folder`."""
    if file.is_file() or not (folder / MANIFEST).is_file():
        return file
    try:
        copies = [folder / name for name in json.loads((folder / MANIFEST).read_bytes())["copies"].values()]
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError(f"{folder / MANIFEST} is damaged. Restore it from a copy.") from None
    return next((copy for copy in copies if copy.name == file.name), file)


def edited_since(specs: Collection[str], results: Iterable[Path]) -> list[str]:
    """For results of format 1, which know only the digests of the named files: the others that are newer than they."""
    snapshot, named = plugins.snapshot_of(specs), plugins.files_named(map(plugins.unpinned, specs))
    first = min((path.stat().st_mtime for path in results), default=math.inf)
    others = {*map(Path, snapshot.inputs("modules", "data", "elsewhere") if snapshot else ())} - {*named}
    return sorted(str(path) for path in others if path.exists() and path.stat().st_mtime > first)


def code_warnings(snapshot: Snapshot | None) -> list[str]:
    """Of files that the code reads in place, and so could not be held at one version."""
    return [
        f"Warning: {path} has changed since your code first read it, so these results may mix its versions."
        for path in (snapshot.table("unsteady") if snapshot else ())
    ]
