"""Be the process of one episode: build the resident, and answer its owner's calls."""

import gc
import io
import os
import pickle
import signal
import socket
import sys
import threading
import time
import weakref
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any, NoReturn

from tsc import interrupts, lifetime, plugins, streams
from tsc.kernels import folders
from tsc.plugins import loading
from tsc.plugins.failures import portable
from tsc.residents import watchdog
from tsc.residents.line import ALIVE, ERROR, READS, STARTED, VALUE, Line, Start, framed
from tsc.residents.seeding import seed_global_generators
from tsc.residents.warmth import Gains
from tsc.sim.sumo import fresh
from tsc.sim.sumo.launch import Launch

_BEAT_SECONDS = 0.1
_open_files: "weakref.WeakSet[io.IOBase]" = weakref.WeakSet()


def fork(end: socket.socket, settle_in: Callable[[], None]) -> int:
    """Fork the process that serves the line at `end`, and return its id. It first calls `settle_in`."""
    if loading.may_have_open_files():
        _flush_files()  # or the fork would write what is buffered once more
    _flush_streams()
    parent = os.getpid()
    blocked = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})
    try:
        if not (process := os.fork()):
            _live(end, settle_in, parent, blocked)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, blocked)
    return process


def _live(end: socket.socket, settle_in: Callable[[], None], parent: int, blocked: set[Any]) -> NoReturn:
    """Be the fork. It leaves by `os._exit`, so nothing of its parent's is finalised."""
    try:
        gc.freeze()  # a collection would copy every page, and finalise the parent's garbage
        fresh.prepare()
        lifetime.kill_with_parent()
        interrupts.ignore()
        signal.pthread_sigmask(signal.SIG_SETMASK, blocked)
        if os.getppid() == parent:
            settle_in()
            _Server(Line(end)).serve()
    finally:
        os._exit(1)


def _flush_files() -> None:
    """Flush the files that are open for writing, among them those that were found before a fork."""
    objects = gc.get_objects()
    kinds = {kind for kind in set(map(type, objects)) if issubclass(kind, io.IOBase)}
    _open_files.update(found for found in objects if type(found) in kinds)
    for file in list(_open_files):
        with suppress(OSError, ValueError):
            if file.writable():
                file.flush()


def _flush_streams() -> None:
    for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__):
        with suppress(OSError, ValueError, AttributeError):
            stream.flush()  # type: ignore[union-attr]


class _Server:
    """Answers calls. The first builds the resident, and the last has no method."""

    def __init__(self, line: Line) -> None:
        self._line = line
        self._process = os.getpid()
        self._lock = threading.RLock()
        self._beat_at = float("inf")
        self._resident: Any = None
        self._gains = Gains()
        self._reads = loading.files_read()
        lifetime.listeners[:] = [self._beat]
        self._send(STARTED, self._process)
        self._start: Start = line.receive()

    def serve(self) -> None:
        """Serve until the last call, or until the owner hangs up."""
        start = self._start
        Launch.scratch, folders.for_users = start.scratch, start.kernel_folder
        watchdog.dump_stack_on_request(start.scratch)
        streams.forward(self._print, start.is_terminal)
        with ExitStack() as stack:
            if start.has_users_code:
                fresh.share_with_user()
                if start.stall_seconds is not None:
                    stack.enter_context(watchdog.watchdog(start.stall_seconds, self._beat))
            with suppress(EOFError):
                self._answer(self._build, self._line.receive())
                while (request := self._line.receive()) is not None:
                    self._answer(self._call, *request)
            self._answer(self._end)

    def _send(self, kind: str, value: Any = None) -> None:
        with self._lock:
            self._line.send((kind, value))

    def _print(self, stream: str, text: str) -> None:
        """Have the owner print a text. A fork of this process must keep off the line, and writes it directly."""
        if os.getpid() == self._process:
            self._send(stream, text)
        else:
            os.write(1 if stream == "stdout" else 2, text.encode(errors="replace"))

    def _beat(self) -> None:
        """Show the owner that a long call is moving."""
        if time.monotonic() > self._beat_at and os.getpid() == self._process:
            self._beat_at = time.monotonic() + _BEAT_SECONDS
            self._send(ALIVE)

    def _answer(self, function: Callable[..., Any], *arguments: Any) -> None:
        """Call a function, and send its value or its error, after the news of any files that it has read."""
        self._beat_at = time.monotonic() + _BEAT_SECONDS
        try:
            answer = framed((VALUE, function(*arguments)))
        except (*plugins.FAILURES, KeyboardInterrupt) as error:
            answer = framed((ERROR, portable(error)))
        with self._lock:
            self._beat_at = float("inf")
            if (reads := loading.files_read()) != self._reads:
                self._send(READS, (self._reads, reads))
                self._reads = reads
            self._line.send_framed(answer)

    def _build(self, recipe: bytes) -> None:
        """Import the code, seed the generators that it may use, and build the resident."""
        loading.enter(self._start.code)
        for component in self._start.components:
            _ = component.kind
        seed_global_generators(self._start.seed)
        make, arguments = pickle.loads(recipe)
        self._resident = make(*arguments)

    def _call(self, method: str, arguments: tuple[Any, ...]) -> Any:
        return getattr(self._resident, method)(*arguments)

    def _end(self) -> Any:
        """Close the resident, and save what a user's code has written. Returns what this process had to load."""
        try:
            if self._resident is not None:
                self._resident.close()
        finally:
            if self._start.has_users_code:
                _flush_files()  # first, since a collection may close a file before the buffer in front of it
                self._resident = None
                gc.collect()
                _flush_streams()
        return self._gains.so_far()
