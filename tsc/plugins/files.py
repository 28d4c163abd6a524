"""Tell a user's files from installed ones, and take their checksums."""

import hashlib
import os
import site
import sysconfig
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from pathlib import Path

FILE, FOLDER = "file", "folder"
_SYSTEM = ("/dev", "/proc", "/sys", "/etc", "/usr/share", "/usr/lib")
_SETTLED_SECONDS = 2  # the coarsest clock of a file system
_NOT_SOURCES = ("run.json", "pyvenv.cfg")  # mark a folder of results, and a virtual environment
_DEEPEST, _MOST_FOLDERS = 3, 500
_thread = threading.local()


@contextmanager
def unwatched() -> Iterator[None]:
    """Mark what this thread does to files in the block as tsc's work, and not that of the user's code."""
    before, _thread.is_watched = is_watched(), False
    try:
        yield
    finally:
        _thread.is_watched = before


def is_watched() -> bool:
    """Say whether this thread is outside every `unwatched` block."""
    return getattr(_thread, "is_watched", True)


@cache
def _installed_folders() -> tuple[str, ...]:
    """List the folders of Python, its packages, tsc and the system, each with a final slash."""
    package = str(Path(__file__).parent.parent)
    folders = (sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages(), package, *_SYSTEM)
    return tuple(os.path.join(form(folder), "") for folder in folders for form in (os.path.abspath, os.path.realpath))


def is_installed(path: str | Path) -> bool:
    """Say whether an absolute path belongs to Python, an installed package, tsc or the system."""
    folder = os.path.join(path, "")
    return folder.startswith(_installed_folders()) or f"{os.sep}site-packages{os.sep}" in folder


@unwatched()
def kind_of(path: Path) -> str:
    """Say what is at a path: `FILE`, `FOLDER`, or "" for nothing."""
    if os.path.isdir(path):
        return FOLDER
    return FILE if os.path.exists(path) else ""


@unwatched()
def names_in(folder: str | Path) -> list[str]:
    """List the names in a folder, without Python's cache. One that is gone or closed to us has none."""
    try:
        return sorted(name for name in os.listdir(folder) if name != "__pycache__")
    except OSError:
        return []


@lru_cache(4096)
def _sha256(path: str, state: object) -> str:
    """Hash a file, once for each `state` that it is in."""
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@unwatched()
def digest(path: str | Path) -> str:
    """Compute the SHA-256 of a file, or of the names in a folder. Returns "" if there is nothing to read."""
    try:
        if os.path.isdir(path):
            return hashlib.sha256(b"\0".join(map(os.fsencode, names_in(path)))).hexdigest()
        stat = os.stat(path)
        is_settled = time.time() - stat.st_ctime > _SETTLED_SECONDS
        state = (stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) if is_settled else object()
        return _sha256(os.path.abspath(path), state) if os.path.isfile(path) else ""
    except (OSError, ValueError):
        return ""


def files_near(folder: Path) -> Iterator[Path]:
    """List the files in a folder of code and a few levels below, nearest first, but no hidden ones and no results."""
    waiting = [folder]
    for current in waiting:
        for path in (current / name for name in names_in(current)):
            if path.name.startswith(".") or is_installed(path):
                continue
            if os.path.isfile(path):
                yield path
            elif os.path.isdir(path) and len(waiting) < _MOST_FOLDERS:
                is_near = len(path.relative_to(folder).parts) <= _DEEPEST
                if is_near and not any(os.path.exists(path / name) for name in _NOT_SOURCES):
                    waiting.append(path)
