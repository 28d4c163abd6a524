"""Pin names to one version of the user's code.

A pinned name points into a snapshot, so it means the same code in every process until the command ends.
"""

import atexit
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from tsc.errors import InputError, RunError
from tsc.plugins.failures import FAILURES, user_failure
from tsc.plugins.namespace import Namespace
from tsc.plugins.snapshot import Snapshot, home_of, original
from tsc.plugins.specs import files_named, relocated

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


def snapshot_of(specs: Iterable[str]) -> Snapshot | None:
    """None if `specs` name no file of the user's, or are not pinned."""
    return next(filter(None, map(_holding, files_named(specs))), None)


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


def take_snapshot(specs: Iterable[str], texts: Sequence[str]) -> Snapshot:
    """Of the files that `specs` name. `texts` are the values of their options, which may name more."""
    paths, snapshot = [_existing(file) for file in files_named(specs)], _new_snapshot()
    for path in paths:
        _namespace(snapshot, path).load(path)
        _namespace(snapshot, path).keep_all(path, texts)
    return snapshot


def stored_snapshot(read: Callable[[str], bytes], source: Path) -> Snapshot:
    """The one whose files `read` gives."""
    if (key := source.resolve()) not in _shared:
        snapshot = _new_snapshot()
        snapshot.restore(read, source)
        _shared[key] = snapshot
    return _shared[key]


def pinned(snapshot: Snapshot, spec: str) -> str:
    return relocated(spec, lambda file: snapshot.copy_of(original(file)))


def unpinned(spec: str) -> str:
    """With the path of the original, as it is stored and shown."""
    return relocated(spec, original)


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
