"""Give a process over to one version of a user's code, and import their files with Python's own machinery."""

import importlib.util
import os
import sys
import zlib
from collections.abc import Mapping
from functools import partial
from importlib import machinery
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from tsc.errors import InputError
from tsc.plugins.code import BESIDE_CODE, Code
from tsc.plugins.failures import plugin_files
from tsc.plugins.files import FOLDER, digest, is_installed, kind_of, unwatched
from tsc.plugins.reads import Reads

_LOADERS = (
    (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES),
    (machinery.SourceFileLoader, machinery.SOURCE_SUFFIXES),
    (machinery.SourcelessFileLoader, machinery.BYTECODE_SUFFIXES),
)


class _Loaded(NamedTuple):
    """A user's file that has been imported."""

    module: ModuleType
    place: Path
    sha256: str


_code: Code | None = None
_reads: Reads | None = None
_path_before: list[str] | None = None
_loaded: dict[Path, _Loaded] = {}  # by the original's path


def enter(code: Code | None) -> None:
    """Make this process run from the copy `code` for the rest of its life. None changes nothing."""
    global _code, _reads, _path_before
    if code is None or code == _code:
        return
    assert _code is None, "two versions of a user's code never share a process"
    _code, _reads, _path_before = code, Reads(code), sys.path[:]
    libraries = [entry for entry in sys.path if _is_library(Path(os.path.abspath(entry)))]
    others = [os.path.abspath(entry) for entry in sys.path if entry not in libraries]
    folders = dict.fromkeys([*code.folders, *map(Path, [*code.ledger().import_folders, *others])])
    # An installed module wins over a user's file of its name.
    sys.path[:] = [*libraries, *(str(code.copy_of(folder)) for folder in folders)]
    sys.path_hooks.insert(0, partial(_finder_in_copy, code))
    sys.path_importer_cache.clear()
    _reads.watch()


def _is_library(entry: Path) -> bool:
    """Say whether an entry of `sys.path` holds installed packages, or is an archive or an importer's token."""
    if is_installed(entry) or entry.suffix == ".zip" or "__editable__" in entry.name:
        return True
    with unwatched():
        return entry.is_file() or any(entry.glob("*.dist-info"))


def _finder_in_copy(code: Code, entry: str) -> machinery.FileFinder:
    """Give Python's usual finder for the copy of a user's folder, however that folder got onto an import path."""
    path = Path(os.path.abspath(entry))
    folder = code.original_of(path) or path
    if _is_library(folder):
        raise ImportError("not a user's folder")
    if FOLDER not in (kind_of(code.copy_of(folder)), kind_of(folder)):
        if _reads and str(folder) not in map(os.path.abspath, path_before_entering()):
            _reads.misses(folder)
        raise ImportError("not a folder")
    _note_import_folders(code)
    return machinery.FileFinder(str(code.open_for_imports(folder)), *_LOADERS)


def _note_import_folders(code: Code) -> None:
    """Write the user's folders on `sys.path` into the ledger, so that a stored run or another machine has them."""
    paths = [Path(os.path.abspath(entry)) for entry in sys.path]
    folders = [code.original_of(path) or path for path in paths]
    with code.changing() as ledger:
        ledger.import_folders += [
            str(folder)
            for folder in dict.fromkeys(folders)
            if str(folder) not in ledger.import_folders and not _is_library(folder)
        ]


def entered() -> Code | None:
    """Give the version of the code that this process runs, if it has one."""
    return _code


def path_before_entering() -> list[str]:
    """Give `sys.path` without the copy, as a new process needs it."""
    return sys.path if _path_before is None else _path_before


def files_read() -> dict[str, str]:
    """Give what the user's code has read in this process, as `Code.agrees_with` takes it."""
    return dict(_reads.digests) if _reads else {}


def adopt_reads(before: Mapping[str, str], after: Mapping[str, str]) -> None:
    """Count as read here what an episode's process has read, from its `files_read` before and after."""
    if _reads:
        for key in before.keys() - after.keys():
            _reads.digests.pop(key, None)
        _reads.digests.update(after)


def may_have_open_files() -> bool:
    """Say whether a user's code may hold a file open for writing in this process."""
    return bool(plugin_files) or (_reads is not None and _reads.has_written)


def with_lasting_paths(value: Any) -> Any:
    """Rewrite an option's paths into this temporary copy as ways from the code. A default from `__file__` is one."""
    if type(value) is list:
        return [with_lasting_paths(item) for item in value]
    if _code and isinstance(value, str) and (original := _code.original_of(Path(value))):
        return BESIDE_CODE + _code.way_to(original)
    return value


def with_paths_in_copy(value: Any) -> Any:
    """Undo `with_lasting_paths`, for the copy that this process runs from."""
    if type(value) is list:
        return [with_paths_in_copy(item) for item in value]
    if _code and isinstance(value, str) and value.startswith(BESIDE_CODE):
        return str(_code.copy_of(_code.path_of(value)))
    return value


def load_file(file: Path) -> ModuleType:
    """Import a user's file: from the copy if this process has entered one, and else from where it is."""
    original = file if _code and file.is_absolute() else file.resolve()
    if original not in _loaded:
        if _code:
            _code.hold(original)
        place = _code.copy_of(original) if _code else original
        if not place.is_file():
            raise InputError(f"The file {file} does not exist. Check its path.")
        if str(place.parent) not in sys.path:
            sys.path.append(str(place.parent))
        loaded = _Loaded(_import(place), place, digest(place))
        _refuse_namesakes([*(other.place for other in _loaded.values()), place])
        _loaded[original] = loaded
        if _code:
            _note_import_folders(_code)
    return _loaded[original].module


def forget_edited_files() -> None:
    """Have the next `load_file` of a file import it again, if it was imported in place and has been edited since."""
    for original, loaded in list(_loaded.items()):
        if digest(loaded.place) != loaded.sha256:
            del _loaded[original], sys.modules[loaded.module.__name__]


def _import(place: Path) -> ModuleType:
    """Import a file under its usual name, or under a spare one if that name means another module."""
    importlib.invalidate_caches()
    name = place.stem
    usual = importlib.util.find_spec(name) if name.isidentifier() and name != "__main__" else None
    if usual and usual.origin == str(place):
        return importlib.import_module(name)
    spec = importlib.util.spec_from_file_location(f"tsc_user_{zlib.crc32(os.fsencode(place)):08x}", place)
    assert spec is not None
    assert spec.loader is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@unwatched()
def _refuse_namesakes(places: list[Path]) -> None:
    """Refuse an imported module that lies beside two of these files, since one of them has got the other's."""
    folders = list(dict.fromkeys(place.parent for place in places))
    if len(folders) == 1:
        return
    for name, module in list(sys.modules.items()):
        candidates = [folder / file for folder in folders for file in (f"{name}.py", f"{name}/__init__.py")]
        if getattr(module, "__file__", None) not in [*map(str, candidates)]:
            continue
        found = [path for path in candidates if path.is_file() and path not in places]
        if len(set(map(digest, found))) > 1:
            raise InputError(f"Your code imports '{name}', which may be {found[0]} or {found[1]}. Rename one of them.")
