"""Tell a user's files from installed ones, and take their checksums."""

import hashlib
import os
import site
import sysconfig
import time
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

_SYSTEM = ("/dev", "/proc", "/sys", "/etc", "/usr/share", "/usr/lib")
_SETTLED_SECONDS = 2  # the coarsest clock of a file system
_NOT_SOURCES = ("run.json", "pyvenv.cfg")  # mark a folder of results, and a virtual environment
_DEEPEST, _MOST_FOLDERS = 3, 500


@cache
def _installed_folders() -> tuple[str, ...]:
    package = str(Path(__file__).parent.parent)
    folders = (sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages(), package, *_SYSTEM)
    return tuple(os.path.join(form(folder), "") for folder in folders for form in (os.path.abspath, os.path.realpath))


def is_installed(path: str | Path) -> bool:
    """Say whether an absolute path belongs to Python, an installed package, tsc or the system."""
    return os.path.join(path, "").startswith(_installed_folders()) or "site-packages" in Path(path).parts


@lru_cache(4096)
def _sha256(path: str, state: object) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest(path: str | Path) -> str:
    """Compute the SHA-256 of a file, or of the names in a folder. Returns "" if there is nothing to read."""
    try:
        if os.path.isdir(path):
            names = sorted(os.fsencode(name) for name in os.listdir(path) if name != "__pycache__")
            return hashlib.sha256(b"\0".join(names)).hexdigest()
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
        if not os.access(current, os.R_OK | os.X_OK):
            continue
        for path in sorted(current.iterdir()):
            if path.name.startswith(".") or path.name == "__pycache__" or is_installed(path):
                continue
            if os.path.isfile(path):
                yield path
            elif os.path.isdir(path) and len(waiting) < _MOST_FOLDERS:
                is_near = len(path.relative_to(folder).parts) <= _DEEPEST
                if is_near and not any(os.path.exists(path / name) for name in _NOT_SOURCES):
                    waiting.append(path)
