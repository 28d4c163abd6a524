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

import numpy as np

from tsc.errors import InputError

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
    """Have `open` lead nowhere when a controller opens a file for writing, as for a line of its log.

    Code that holds the real `open` under another name cannot be redirected, so it is stopped before it writes.
    """
    real_open, real_savetxt = io.open, np.savetxt

    def open_nowhere(file: Any, mode: str = "r", *arguments: Any, **named: Any) -> Any:
        if _is_unwanted_write(file, mode):
            file, mode = os.devnull, mode.replace("x", "w")
        return real_open(file, mode, *arguments, **named)

    def savetxt_nowhere(fname: Any, *arguments: Any, **named: Any) -> None:  # NumPy holds the real `open`
        real_savetxt(os.devnull if isinstance(fname, str | os.PathLike) else fname, *arguments, **named)

    def refuse_write(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and _is_unwanted_write(arguments[0], arguments[1] or ""):  # `os.open` has no mode
            raise InputError(
                f"A look-ahead would have written to '{arguments[0]}'. "
                "Write that file under 'if not self.in_look_ahead:'."
            )

    builtins.open = io.open = open_nowhere
    np.savetxt = savetxt_nowhere
    sys.addaudithook(refuse_write)


def _is_unwanted_write(file: Any, mode: str) -> bool:
    """Say whether opening a file in this mode would let a controller change the disk."""
    if isinstance(file, int) or file == os.devnull or set(mode).isdisjoint("wax+"):
        return False
    return not _innermost_caller().startswith(_KEEP_WRITING)


def _innermost_caller() -> str:
    """Name the last module of tsc, other than this one, that has led to the present call. A user's thread has none."""
    modules = (str(frame.f_globals.get("__name__")) for frame, _ in traceback.walk_stack(sys._getframe()))
    return next((name for name in modules if name.startswith("tsc.") and name != __name__), "")
