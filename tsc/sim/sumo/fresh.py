"""Run each episode's libsumo in a process that has run no other.

SUMO's result at some junctions depends on the order of addresses of the objects that it builds while loading. In a
used process malloc hands out scattered gaps, and one seed then gives several results (on cologne1, 43.0 s or 44.1 s).
So a launcher, which imports modules and does nothing else, forks a process for each episode. Linux only.
"""

import atexit
import importlib
import os
import pickle
import signal
import socket
import subprocess
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from typing import Any

from tsc import lifetime
from tsc.errors import InputError
from tsc.sim.sumo import connection
from tsc.sim.sumo.launch import Launch

AVAILABLE = sys.platform == "linux"
_BEAT_SECONDS = 0.1

unused = False  # whether this process came from the launcher, and has not yet started SUMO
_needed: set[str] = set()  # our modules that episodes have imported; the launcher then does so once for all


@cache
def _launcher() -> socket.socket:
    """Start the launcher, once, and give the socket to it.

    It ends when this end of the socket closes, however we end, and takes its children with it.
    """
    near_end, far_end = socket.socketpair()
    environment = {**os.environ, **lifetime.ONE_THREAD, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    with far_end:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=far_end.fileno(),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=environment,
            start_new_session=True,  # Ctrl-C is for tsc to handle
        )
    atexit.register(_dismiss, near_end, process)
    return near_end


def _dismiss(line: socket.socket, process: "subprocess.Popen[bytes]") -> None:
    """Hang up on the launcher, and give it a second to end."""
    line.close()
    with suppress(subprocess.TimeoutExpired):
        process.wait(1)


class Line:
    """One end of the connection between an episode's process and its owner."""

    def __init__(self, end: socket.socket) -> None:
        self._socket = end
        self._messages = end.makefile("rb")

    @classmethod
    def to_new_process(cls, serve: Callable[..., None], *arguments: Any) -> "Line":
        """Fork a fresh process that runs `serve(line, *arguments)` with the other end of the returned line."""
        modules = " ".join({serve.__module__, *_needed}).encode()
        near_end, far_end = socket.socketpair()
        with far_end:
            try:
                socket.send_fds(_launcher(), [modules], [far_end.fileno()])
            except BrokenPipeError:  # somebody killed it
                _launcher.cache_clear()
                socket.send_fds(_launcher(), [modules], [far_end.fileno()])
        near_end.settimeout(connection.REPLY_SECONDS)
        line = cls(near_end)
        line.send((serve, arguments, dict(os.environ), tempfile.gettempdir()))
        return line

    @property
    def closed(self) -> bool:
        return self._messages.closed

    def send(self, message: object) -> None:
        self._attempt(self._socket.sendall, pickle.dumps(message, pickle.HIGHEST_PROTOCOL))

    def receive(self) -> Any:
        return self._attempt(pickle.load, self._messages)

    def _attempt(self, action: Callable[[Any], Any], argument: Any) -> Any:
        """Send or receive. Any failure closes the line, and one of the connection raises `ConnectionError`."""
        try:
            return action(argument)
        except BaseException as error:
            self.close()  # an answer may still be on its way
            if isinstance(error, OSError | EOFError | pickle.UnpicklingError):
                raise ConnectionError(f"SUMO's process ended or stopped answering ({error}).") from None
            raise

    def close(self) -> None:
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)  # a forked copy of us may hold the socket too
        self._messages.close()
        self._socket.close()


def start_here(arguments: list[str], folder: Path, explain: Callable[[str], Exception]) -> connection.InProcess:
    """Start SUMO in this `unused` process, which then stays in `folder`.

    It loads in a new thread, to which glibc gives a new heap, with none of the gaps that Python has left.
    """
    global unused
    unused = False
    os.chdir(folder)
    return ThreadPoolExecutor(1).submit(connection.InProcess, arguments, None, explain).result()


def call(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call a `function` in an `unused` process, and return its result or raise its error.

    Paths must be absolute, and nothing that it prints is shown.
    """
    _needed.add(function.__module__)
    with (
        tempfile.TemporaryDirectory(prefix="tsc-", dir=Launch.scratch, ignore_cleanup_errors=True) as scratch,
        closing(Line.to_new_process(_answer, os.path.abspath(scratch), function, arguments)) as line,
    ):
        while (answer := line.receive()) is None:
            lifetime.beat()
    value, modules = answer
    _needed.update(modules)
    if isinstance(value, Exception):
        raise value
    return value


def _answer(line: Line, scratch: str, function: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
    """Serve a `call` in the fresh process: send None as a sign of life, and then the result.

    Once the owner has hung up, the next sign of life ends the work.
    """
    due = 0.0

    def beat() -> None:
        nonlocal due
        if time.monotonic() > due:
            due = time.monotonic() + _BEAT_SECONDS
            line.send(None)

    lifetime.listeners.append(beat)
    os.chdir(scratch)  # the launcher's folder may be gone
    Launch.scratch = scratch
    try:
        value = function(*arguments)
    except Exception as error:
        plain = type(error).__module__ in ("builtins", InputError.__module__)  # libsumo's errors cannot be pickled
        value = error if plain else RuntimeError(repr(error))
        value.add_note(f"In SUMO's process:\n{traceback.format_exc()}")
    line.send((value, [name for name in sys.modules if name.startswith("tsc.")]))


def _run(line: Line) -> None:
    """Take on the owner's environment in a process just forked, and run the function that the owner sends."""
    global unused
    serve, arguments, environment, tempfile.tempdir = line.receive()
    os.environ.clear()
    os.environ.update(environment)
    unused = True
    serve(line, *arguments)


def _launch_episodes() -> None:
    """Be the launcher: fork a process for each socket that the owner sends, until the owner hangs up."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # Slurm signals every process of a job; our owner must save first
    signal.signal(signal.SIGCHLD, lambda *_: _reap())
    with suppress(InputError):  # the first episode reports it
        connection.import_libsumo()
    owner = socket.socket(fileno=0)
    while True:
        modules, descriptors, _, _ = socket.recv_fds(owner, 2**16, 1)
        if not descriptors:  # the owner has hung up
            break
        end = descriptors[0]
        for module in modules.decode().split():
            importlib.import_module(module)
        if not os.fork():
            try:
                lifetime.kill_with_parent()
                owner.close()
                _run(Line(socket.socket(fileno=end)))
            finally:
                os._exit(0)
        os.close(end)
    os._exit(0)


def _reap() -> None:
    """Collect the children that have ended."""
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


if __name__ == "__main__":
    from tsc.sim.sumo import fresh  # under its real name, so that what it pickles can be read

    fresh._launch_episodes()
