"""Keep a forked copy of a simulation away from the files and connections of the original. Linux only."""

import builtins
import fcntl
import io
import os
import shutil
import stat
import sys
import traceback
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

_DESCRIPTORS = Path("/proc/self/fd")
_KEEP_WRITING = ("tsc.kernels", "tsc.plugins")  # their caches are made for several processes at once


@contextmanager
def decoys(folders: Iterable[Path]) -> Iterator[None]:
    """Put empty folders in the place of these during the block, and then drop whatever was written there.

    SUMO opens some outputs by name as it runs, such as saved states, and deletes others. Open files are not affected.
    """
    with ExitStack() as stack:
        for folder in filter(Path.exists, folders):
            real = folder.rename(folder.with_suffix(".real"))
            stack.callback(real.rename, folder)
            for inner, _, _ in os.walk(real):
                (folder / Path(inner).relative_to(real)).mkdir()
            stack.callback(shutil.rmtree, folder)
        yield


def let_go_of_descriptors(kept: Collection[int], captured: Path) -> int:
    """Replace each descriptor that a fork has inherited, apart from those that are `kept`.

    A fork shares the position in each file with its parent, and SUMO reads its routes bit by bit. So a file that is
    being read is opened anew at the same place. All else leads nowhere from now on.

    Returns:
        The descriptor of a file in memory, which receives what would have been written to the file `captured`.
    """
    descriptors = {int(name) for name in os.listdir(_DESCRIPTORS)}
    # One of those was the listing's, and is closed again.
    inherited = [number for number in descriptors - {*kept} if os.path.lexists(_DESCRIPTORS / str(number))]
    nowhere, capture, wanted = os.open(os.devnull, os.O_RDWR), os.memfd_create("captured"), captured.stat()
    for number in inherited:
        status = os.fstat(number)
        access = fcntl.fcntl(number, fcntl.F_GETFL) & os.O_ACCMODE
        if os.path.samestat(status, wanted):
            os.dup2(capture, number)
        elif stat.S_ISREG(status.st_mode) and access != os.O_WRONLY:
            _reopen(number, is_written=access == os.O_RDWR)
        elif not stat.S_ISDIR(status.st_mode):
            os.dup2(nowhere, number)
    return capture


def _reopen(number: int, is_written: bool) -> None:
    """Give a file's descriptor a position of its own. If the file `is_written` too, it becomes a copy in memory."""
    private = os.open(_DESCRIPTORS / str(number), os.O_RDONLY)
    if is_written:
        original, private = private, os.memfd_create("copy")
        with open(original, "rb") as source, open(private, "wb", closefd=False) as target:
            shutil.copyfileobj(source, target)
    os.lseek(private, os.lseek(number, 0, os.SEEK_CUR), os.SEEK_SET)
    os.dup2(private, number)
    os.close(private)


def discard_later_writes() -> None:
    """Have `open` lead nowhere when a controller opens a file for writing, as for a line of its log."""
    real_open = io.open

    def open_nowhere(file: Any, mode: str = "r", *arguments: Any, **named: Any) -> Any:
        if isinstance(file, int) or set(mode).isdisjoint("wax+") or _innermost_caller().startswith(_KEEP_WRITING):
            return real_open(file, mode, *arguments, **named)
        return real_open(os.devnull, mode.replace("x", "w"), *arguments, **named)

    builtins.open = io.open = open_nowhere


def _innermost_caller() -> str:
    """Name the last module of tsc, other than this one, that has led to the present call."""
    modules = (str(frame.f_globals.get("__name__")) for frame, _ in traceback.walk_stack(sys._getframe()))
    return next(name for name in modules if name.startswith("tsc.") and name != __name__)
