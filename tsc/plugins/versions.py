"""Pin option values to one version of the user's code.

A pinned name points into a snapshot, so it means the same code in every process until the command ends.
"""

import atexit
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from tsc.errors import InputError, RunError
from tsc.plugins.failures import FAILURES, user_failure
from tsc.plugins.namespace import Namespace
from tsc.plugins.snapshot import Snapshot, home_of, original
from tsc.plugins.specs import NAMING, files_named, map_specs

_OURS = (*NAMING, "controllers", "scenario", "routes", "config", "out", "gif")  # their files are not the code's
_snapshots: dict[Path, Snapshot] = {}  # by their folders
_made: list[Path] = []  # those that this process must remove
_namespaces: dict[tuple[Path, Path], Namespace] = {}  # by the folders of the snapshot and of the user's file
_shared: dict[Path, Snapshot] = {}  # by the file that is named without being pinned, or by the stored snapshot


def _new_snapshot() -> Snapshot:
    _made.append(home := Path(tempfile.mkdtemp(prefix="tsc-")).resolve())
    return _snapshots.setdefault(home, Snapshot(home))


def _release(keep: int = 0) -> None:
    while len(_made) > keep:
        home = _made.pop()
        for key in [key for key in _namespaces if key[0] == home]:
            _namespaces.pop(key).close()
        for path in [path for path, snapshot in _shared.items() if snapshot.home == home]:
            del _shared[path]
        _snapshots.pop(home).return_outputs()
        shutil.rmtree(home, ignore_errors=True)


atexit.register(_release)


def _holding(path: Path) -> Snapshot | None:
    if (home := home_of(path)) is not None and home not in _snapshots:
        _snapshots[home] = Snapshot(home)
    return None if home is None else _snapshots[home]


def snapshot_of(values: Mapping[str, Any]) -> Snapshot | None:
    """None if `values` name no file of the user's, or are not pinned."""
    return next(filter(None, map(_holding, files_named(values))), None)


def _namespace(snapshot: Snapshot, path: Path, pinned: bool = True) -> Namespace:
    key = (snapshot.home, path.parent)
    known = _namespaces.get(key)
    if known is None or not known.moved:
        moved = pinned and (not path.parent.is_dir() or bool(snapshot.changed("data")))
        if known is None or moved:
            if known is not None:
                known.close()
            _namespaces[key] = Namespace(snapshot, path.parent, moved)
    return _namespaces[key]


def _existing(file: Path) -> Path:
    if not file.is_file():
        raise InputError(f"The file {file} does not exist. Check its path.")
    return file.resolve()


def load_file(file: Path) -> ModuleType:
    """The module of a pinned file, or else of its newest text."""
    if (snapshot := _holding(file)) is not None:
        return _namespace(snapshot, original(file)).load(original(file))
    path = _existing(file)
    if path not in _shared or _shared[path].changed("modules"):
        _shared[path] = _new_snapshot()
    with user_errors():
        return _namespace(_shared[path], path, pinned=False).load(path)


def _into(snapshot: Snapshot, values: Mapping[str, Any], locate: Callable[[Path], Path]) -> dict[str, Any]:
    def pinned(spec: str) -> str:
        file, _, name = spec.rpartition(":")
        return f"{snapshot.copy_of(locate(Path(file)))}:{name}"

    return map_specs(values, pinned)


def pin(values: Mapping[str, Any]) -> dict[str, Any]:
    """`values` with a new snapshot of the files that they name, unless they have one."""
    if not files_named(values) or snapshot_of(values):
        return dict(values)
    paths, snapshot = [_existing(file) for file in files_named(values)], _new_snapshot()
    items = (
        v for key, value in values.items() if key not in _OURS for v in (value if type(value) is list else [value])
    )
    texts = [str(item) for item in items if isinstance(item, str | Path) and str(item)]
    for path in paths:
        _namespace(snapshot, path).load(path)
        _namespace(snapshot, path).keep_all(path, texts)
    return _into(snapshot, values, Path.resolve)


def pin_stored(values: Mapping[str, Any], read: Callable[[str], bytes], source: Path) -> dict[str, Any]:
    """`values` with the stored snapshot whose files `read` gives."""
    if (key := source.resolve()) not in _shared:
        snapshot = _new_snapshot()
        snapshot.restore(read, source)
        _shared[key] = snapshot
    return pin_to(_shared[key], values)


def pin_to(snapshot: Snapshot, values: Mapping[str, Any]) -> dict[str, Any]:
    return _into(snapshot, values, original)


def unpinned(values: Mapping[str, Any]) -> dict[str, Any]:
    """`values` with the paths of the originals, as they are stored and shown."""

    def named(spec: str) -> str:
        file, _, name = spec.rpartition(":")
        return f"{original(Path(file))}:{name}"

    return map_specs(values, named)


@contextmanager
def user_errors() -> Iterator[None]:
    """Turn an error in a user's file into a `RunError` that shows their traceback and none of ours."""
    try:
        yield
    except (InputError, RunError):
        raise
    except FAILURES as error:
        if text := user_failure(error):
            raise RunError(f"Your code {text}") from error
        raise


@contextmanager
def user_code() -> Iterator[None]:
    """Around a command. Afterwards its snapshots are gone, and `sys.modules` and `sys.path` are as they were."""
    before = len(_made)
    _shared.clear()
    if Namespace.active is not None:
        Namespace.active.deactivate()
    try:
        with user_errors():
            yield
    finally:
        _release(before)
