"""Output whose reader may leave, as in `tsc-run train ... | head -1`, and output that another process prints."""

import errno
import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TextIO, cast

_READER_GONE = (errno.EPIPE, errno.EIO, errno.EINVAL)  # a pipe, a terminal, and a pipe on Windows


class _Tolerant:
    """A stream that drops what is written once its reader has left."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        with self._until_closed():
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        with self._until_closed():
            self._stream.flush()

    @contextmanager
    def _until_closed(self) -> Iterator[None]:
        """Point the stream at nothing if the block cannot write. Any cause but a reader's leaving is raised."""
        try:
            yield
        except OSError as error:
            with open(os.devnull, "wb") as nowhere:  # also for what is still buffered, and for new child processes
                os.dup2(nowhere.fileno(), self._stream.fileno())
            if error.errno not in _READER_GONE:
                raise OSError(error.errno, error.strerror, self._stream.name) from None


def tolerant(stream: TextIO | None) -> TextIO:
    """Wrap a stream so that what nobody reads any more is dropped. None is one that was closed when Python began."""
    return cast(TextIO, _Tolerant(stream or open(os.devnull, "w", encoding="utf-8")))


class _Forwarded(io.TextIOBase):
    """A `sys.stdout` or `sys.stderr` whose text another process prints, as a notebook needs."""

    encoding = "utf-8"
    send: Callable[[str, str], None]  # for all instances, since a logger may hold one from before a fork

    def __init__(self, name: str, number: int, is_terminal: bool) -> None:
        self._name = name
        self._number = number
        self._is_terminal = is_terminal

    def write(self, text: str) -> int:
        _Forwarded.send(self._name, text)
        return len(text)

    def fileno(self) -> int:
        """Give the stream that this process inherited, for a program that the user's code starts."""
        return self._number

    def isatty(self) -> bool:
        return self._is_terminal


def forward(send: Callable[[str, str], None], is_terminal: bool) -> None:
    """From now on, give what this process prints to `send`, after "stdout" or "stderr"."""
    _Forwarded.send = send
    sys.stdout, sys.stderr = _Forwarded("stdout", 1, is_terminal), _Forwarded("stderr", 2, is_terminal)
