"""Give a process over to one version of a user's code, and import their files with Python's own machinery."""

import importlib.util
import os
import sys
import zlib
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from tsc.errors import InputError
from tsc.plugins.code import Code
from tsc.plugins.files import digest, is_installed
from tsc.plugins.reads import Reads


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
    entries = [Path(os.path.abspath(entry)) for entry in sys.path]
    libraries = [
        entry for entry in entries if is_installed(entry) or not entry.is_dir() or any(entry.glob("*.dist-info"))
    ]
    others = [entry for entry in entries if entry not in libraries]
    folders = list(dict.fromkeys([*code.folders, *map(Path, code.ledger().import_folders), *others]))
    for folder in folders:
        code.open_up(folder)
    # An installed module wins over a user's file of its name. The originals serve a stored run's missing packages.
    sys.path[:] = map(str, [*libraries, *map(code.copy_of, folders), *others])
    sys.addaudithook(_reads)


def entered() -> Code | None:
    """Give the version of the code that this process runs, if it has one."""
    return _code


def path_before_entering() -> list[str]:
    """Give `sys.path` without the copy, as a new process needs it."""
    return sys.path if _path_before is None else _path_before


def files_read() -> dict[str, str]:
    """Give the SHA-256 of each file that the user's code has read in this process."""
    return dict(_reads.digests) if _reads else {}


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


def _refuse_namesakes(places: list[Path]) -> None:
    """Refuse an imported module that lies beside two of these files, since one of them has got the other's."""
    folders = list(dict.fromkeys(place.parent for place in places))
    for name, module in list(sys.modules.items()) if len(folders) > 1 else ():
        candidates = [folder / file for folder in folders for file in (f"{name}.py", f"{name}/__init__.py")]
        if getattr(module, "__file__", None) not in [*map(str, candidates)]:
            continue
        found = [path for path in candidates if path.is_file() and path not in places]
        if len(set(map(digest, found))) > 1:
            raise InputError(f"Your code imports '{name}', which may be {found[0]} or {found[1]}. Rename one of them.")
