"""Tell a full disk from other failures, and name it.

SUMO's programs ignore a write that fails, so a full disk may show only later, as an error of any kind.
"""

import errno
import math
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tsc.errors import DiskError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_LEAST_FREE_BYTES = 2**20  # with less, a write may have failed before another process freed a little


def _temporary_folder() -> Path:
    """Find the folder of temporary files, even if its disk is full."""
    try:
        return Path(tempfile.gettempdir())
    except FileNotFoundError:  # Python found no folder that it could write to
        return Path(os.environ.get("TMPDIR", "/tmp"))


def cannot_write(place: Path, reason: str = os.strerror(errno.ENOSPC)) -> DiskError:
    """Make the error for a file or folder on a full disk. Our temporary files go by the folder that they are in."""
    temporary, path = _temporary_folder(), place.resolve()
    if any(part.parent == temporary.resolve() and part.name.startswith("tsc-") for part in (path, *path.parents)):
        place = temporary
    fix = "set TMPDIR to a folder on another" if place == temporary else "write to another"
    return DiskError(f"Cannot write to {place}: {reason}. Make room on that disk, or {fix}.")


def _free_bytes(place: Path) -> float:
    """Measure the room on the disk of a path, which need not exist yet."""
    path = place.absolute()
    usage = shutil.disk_usage(next(folder for folder in (path, *path.parents) if os.path.exists(folder)))
    return usage.free if usage.total else math.inf  # some network file systems report no size


def require_room(folder: Path) -> None:
    """Raise `DiskError` if the disk of `folder` is full. Call it after SUMO wrote there, before anything is removed."""
    if _free_bytes(folder) < _LEAST_FREE_BYTES:
        raise cannot_write(folder)


def full_disk_behind(error: BaseException, *folders: Path) -> DiskError | None:
    """Find the full disk that explains `error`, among those of `folders` and of the temporary files."""
    if isinstance(error, DiskError):
        return error
    fullest = min([*folders, _temporary_folder()], key=_free_bytes)
    if isinstance(error, OSError) and error.errno in _NO_ROOM:
        named = error.filename2 or error.filename  # a copy names its source first
        return cannot_write(Path(named or fullest), os.strerror(error.errno))
    return cannot_write(fullest) if _free_bytes(fullest) < _LEAST_FREE_BYTES else None


@contextmanager
def writing_to(*folders: Path) -> Iterator[None]:
    """Turn any failure of the block into a `DiskError` if a full disk explains it."""
    try:
        yield
    except Exception as error:
        if full := full_disk_behind(error, *folders):
            raise full from None
        raise
