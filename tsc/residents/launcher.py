"""The launcher forks episodes for a process that cannot: a notebook, a script, or one in which threads are running.

It imports only installed modules, so one launcher serves every version of a user's code.
"""

import atexit
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from functools import cache, partial
from typing import NamedTuple

from tsc import lifetime
from tsc.errors import InputError
from tsc.plugins.loading import path_before_entering
from tsc.residents import serving
from tsc.residents.line import ENDED, Line, framed
from tsc.residents.warmth import Warmth
from tsc.sim.sumo import connection, heap

_STANDARD = (0, 1, 2)
_LAST_SECONDS = 0.5
_starting = threading.Lock()


class Surroundings(NamedTuple):
    """What a fork of the launcher takes on from its owner, and what the launcher loads before that."""

    environment: dict[str, str]
    path: list[str]
    temporary_folder: str
    working_folder: str
    scratch: str
    warmth: Warmth

    @staticmethod
    def here(scratch: str, warmth: Warmth) -> "Surroundings":
        """Describe this process."""
        working_folder = scratch
        with suppress(FileNotFoundError):
            working_folder = os.getcwd()
        path = [os.path.join(working_folder, entry) for entry in path_before_entering()]
        return Surroundings(dict(os.environ), path, tempfile.gettempdir(), working_folder, scratch, warmth)


class _Launcher(NamedTuple):
    """The owner's hold on a launcher, which ends when `line` closes, however the owner ends."""

    line: socket.socket
    folder: str  # it removes this as it ends


@cache
def _launcher() -> _Launcher:
    """Start the launcher, once."""
    folder = os.path.join(tempfile.gettempdir(), f"tsc-{secrets.token_hex(8)}")
    path = os.pathsep.join(filter(None, path_before_entering()))
    near_end, far_end = socket.socketpair()
    with far_end:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, folder],
            stdin=far_end.fileno(),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={**os.environ, **lifetime.ONE_THREAD, "PYTHONPATH": path},
            start_new_session=True,  # Ctrl-C is for tsc to handle
        )
    atexit.register(_dismiss, near_end, process)
    return _Launcher(near_end, folder)


def _dismiss(line: socket.socket, process: "subprocess.Popen[bytes]") -> None:
    """Hang up on the launcher, and give it a second to end."""
    line.close()
    with suppress(subprocess.TimeoutExpired):
        process.wait(1)


def lasting_folder() -> str:
    """Name a temporary folder that is removed when this process has ended, in whatever way. It may not exist yet."""
    with _starting:
        return _launcher().folder


def ask_for_fork(end: socket.socket) -> None:
    """Hand the launcher the far `end` of a line, on which it then awaits the `Surroundings`."""
    streams = (sys.__stdin__, sys.__stdout__, sys.__stderr__)
    with _starting, open(os.devnull, "r+b") as nowhere:
        standard = [
            number if stream and not stream.closed else nowhere.fileno()
            for number, stream in zip(_STANDARD, streams, strict=True)
        ]
        try:
            socket.send_fds(_launcher().line, [b"."], [end.fileno(), *standard])
        except BrokenPipeError:  # somebody killed it
            _launcher.cache_clear()
            socket.send_fds(_launcher().line, [b"."], [end.fileno(), *standard])


class _Forks:
    """The launcher's children, each with its line and its folder."""

    def __init__(self, owner: socket.socket) -> None:
        self._owner = owner
        self._running: dict[int, tuple[socket.socket, str]] = {}

    def add(self, end: socket.socket, standard: list[int]) -> None:
        """Fork a process for the line at `end`, with these `standard` streams."""
        end.settimeout(connection.REPLY_SECONDS)
        surroundings: Surroundings = Line(end, _give_up).receive()
        end.settimeout(None)
        sys.path[:] = surroundings.path
        surroundings.warmth.load()
        blocked = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGCHLD})
        process = serving.fork(end, partial(self._settle_in, surroundings, standard))
        self._running[process] = end, surroundings.scratch
        signal.pthread_sigmask(signal.SIG_SETMASK, blocked)

    def _settle_in(self, surroundings: Surroundings, standard: list[int]) -> None:
        """Let go of what is the launcher's in a new fork, and take on what is the owner's."""
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGCHLD})
        for line in (self._owner, *(line for line, _ in self._running.values())):
            line.close()
        for descriptor, number in zip(standard, _STANDARD, strict=True):
            os.dup2(descriptor, number)
            os.close(descriptor)
        sys.stdin = open(0, closefd=False)  # noqa: SIM115  (for a breakpoint in the user's code)
        os.environ.clear()
        os.environ.update(lifetime.ONE_THREAD | surroundings.environment)
        tempfile.tempdir = surroundings.temporary_folder
        os.chdir(surroundings.working_folder)

    def reap(self) -> None:
        """Collect the children that have ended, tell their owners how, and remove the folders that nobody may."""
        for process in list(self._running):
            with suppress(ChildProcessError):  # another call of this handler has come in between
                ended, status = os.waitpid(process, os.WNOHANG)
                if ended:
                    end, scratch = self._running.pop(process)
                    with end, suppress(OSError):
                        end.send(framed((ENDED, os.waitstatus_to_exitcode(status))), socket.MSG_DONTWAIT)
                    shutil.rmtree(scratch, ignore_errors=True)

    def end_all(self) -> None:
        """Give the children a moment to save a user's files. Then kill them, and remove their folders."""
        deadline = time.monotonic() + _LAST_SECONDS
        while self._running and time.monotonic() < deadline:
            time.sleep(_LAST_SECONDS / 100)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        for process, (_, scratch) in self._running.items():
            os.kill(process, signal.SIGKILL)
            os.waitpid(process, 0)
            shutil.rmtree(scratch, ignore_errors=True)


def _give_up() -> None:
    raise EOFError


def _launch_episodes(folder: str) -> None:
    """Be the launcher: fork a process for each line that the owner sends, until the owner hangs up."""
    heap.reserve_heap()
    owner = socket.socket(fileno=os.dup(0))
    forks = _Forks(owner)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # Slurm signals every process of a job; our owner must save first
    signal.signal(signal.SIGCHLD, lambda *_: forks.reap())
    with suppress(InputError):  # the first episode reports it
        connection.import_libsumo()
    while descriptors := socket.recv_fds(owner, 1, 1 + len(_STANDARD))[1]:
        end, *standard = descriptors
        with suppress(EOFError):  # the owner has given this episode up
            forks.add(socket.socket(fileno=end), standard)
        for descriptor in standard:
            os.close(descriptor)
    forks.end_all()
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(0)


if __name__ == "__main__":
    _launch_episodes(sys.argv[1])
