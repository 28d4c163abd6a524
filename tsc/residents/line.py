"""The connection between an episode's process and its owner, and what they say to each other."""

import pickle
import socket
import struct
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from tsc.plugins.code import Code
from tsc.plugins.component import Component

# Each message to the owner is one of these kinds, and a value. A stream's name, with text for it, is a kind too.
STARTED = "started"  # with the id of the process
ALIVE = "alive"
VALUE, ERROR = "value", "error"  # the answer to a call
READS = "reads"  # before an answer, if a user's code has read more files
ENDED = "ended"  # from the launcher, with the exit code
_LENGTH = struct.Struct("Q")
_CHUNK_BYTES = 2**16


class Start(NamedTuple):
    """The first message to an episode's process. It holds nothing of a user's classes."""

    seed: int
    code: Code | None
    components: tuple[Component, ...]
    has_users_code: bool
    scratch: str  # a folder that the owner removes afterwards
    kernel_folder: str | None  # for the machine code of a user's kernels, if they have no `code`
    stall_seconds: float | None
    is_terminal: bool  # whether the owner prints to one


def framed(message: object) -> bytes:
    """Turn a message into its bytes on a line."""
    content = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return _LENGTH.pack(len(content)) + content


class Line:
    """One end of the connection. If its socket has a timeout, `on_silence` is called at each, and may raise.

    A connection that has ended raises `EOFError`.
    """

    def __init__(self, end: socket.socket, on_silence: Callable[[], None] = lambda: None) -> None:
        self.socket = end
        self._on_silence = on_silence
        self._received = bytearray()

    def send(self, message: object) -> None:
        self.send_framed(framed(message))

    def send_framed(self, content: bytes) -> None:
        rest = memoryview(content)
        while rest:
            try:
                rest = rest[self.socket.send(rest, socket.MSG_NOSIGNAL) :]
            except TimeoutError:
                self._on_silence()
            except ConnectionError:
                raise EOFError from None

    def receive(self) -> Any:
        self._await(_LENGTH.size)
        end = _LENGTH.size + _LENGTH.unpack_from(self._received)[0]
        self._await(end)
        content = self._received[_LENGTH.size : end]
        del self._received[:end]
        return pickle.loads(content)

    def _await(self, count: int) -> None:
        """Read until so many bytes are at hand."""
        while len(self._received) < count:
            try:
                chunk = self.socket.recv(_CHUNK_BYTES)
            except TimeoutError:
                self._on_silence()
                continue
            except ConnectionError:
                chunk = b""
            if not chunk:
                raise EOFError
            self._received += chunk

    def close(self) -> None:
        with suppress(OSError):
            self.socket.shutdown(socket.SHUT_RDWR)  # a fork of this process may hold the socket too
        self.socket.close()
