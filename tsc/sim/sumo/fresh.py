"""Run each episode's libsumo in a process that has run no other.

SUMO's result at some junctions depends on the order of addresses of the objects that it builds while loading. In a
used process malloc hands out scattered gaps, and one seed then gives several results (on cologne1, 43.0 s or 44.1 s).
So a launcher, which has imported libsumo and does nothing else, forks a process for each episode. Linux only.
"""

import atexit
import os
import pickle
import signal
import socket
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

from tsc import lifetime
from tsc.errors import InputError
from tsc.sim.reader import TruthReader, Wiring
from tsc.sim.sumo import connection

AVAILABLE = sys.platform == "linux"


@cache
def _launcher() -> socket.socket:
    """It ends when this end of the socket closes, however we end, and takes its children with it."""
    ours, theirs = socket.socketpair()
    environment = {**os.environ, **lifetime.ONE_THREAD, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    with theirs:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=theirs.fileno(),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=environment,
            start_new_session=True,  # Ctrl-C is ours to handle
        )
    atexit.register(_dismiss, ours, process)
    return ours


def _dismiss(line: socket.socket, process: "subprocess.Popen[bytes]") -> None:
    line.close()
    with suppress(subprocess.TimeoutExpired):
        process.wait(1)


class _Line:
    """Calls to the episode's process. Those without a result wait, and travel with the next that has one."""

    def __init__(self, explain: Callable[[str], Exception]) -> None:
        self._explain, self._queued = explain, list[tuple[str, str, tuple[Any, ...]]]()
        self.seconds = {"simulation": 0.0, "reader": 0.0}
        self._socket, theirs = socket.socketpair()
        with theirs:
            try:
                socket.send_fds(_launcher(), [b"!"], [theirs.fileno()])
            except BrokenPipeError:  # somebody killed it
                _launcher.cache_clear()
                socket.send_fds(_launcher(), [b"!"], [theirs.fileno()])
        self._socket.settimeout(connection.REPLY_SECONDS)
        self._answers = self._socket.makefile("rb")

    def call(self, part: str, method: str, *arguments: Any) -> Any:
        self._queued.append((part, method, arguments))
        if method in ("step", "show"):
            return None
        calls, self._queued = self._queued, []
        return self.ask(calls)

    def ask(self, message: object) -> Any:
        try:
            self._socket.sendall(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
            value, self.seconds = pickle.load(self._answers)
        except BaseException as error:
            self.hang_up()  # an answer may still be on its way
            if isinstance(error, OSError | EOFError | pickle.UnpicklingError):
                raise ConnectionError(f"SUMO's process ended or stopped answering ({error}).") from None
            raise
        if isinstance(value, Exception):
            raise self._explain(str(value)) if isinstance(value, _Refusal) else value
        return value

    def close(self) -> None:
        """SUMO finishes its files before it answers."""
        if not self._answers.closed:
            try:
                self.call("simulation", "close")
            finally:
                self.hang_up()

    def hang_up(self) -> None:
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)  # a forked copy of us may hold the socket too
        self._answers.close()
        self._socket.close()


class _Remote:
    """Stands for the `Simulation` or the `TruthReader` in the episode's process."""

    def __init__(self, line: _Line, part: str) -> None:
        self._line, self._part, self.close, self.abandon = line, part, line.close, line.hang_up

    @property
    def seconds(self) -> float:
        return self._line.seconds[self._part]

    def __getattr__(self, method: str) -> Any:
        return vars(self).setdefault(method, partial(self._line.call, self._part, method))


class _Refusal(Exception):
    """SUMO's own words for what is wrong with its input."""


def start(arguments: list[str], folder: Path, wiring: Wiring, explain: Callable[[str], Exception]) -> tuple[Any, Any]:
    """A `Simulation` without its `api`, and its `TruthReader`."""
    line = _Line(explain)
    try:
        line.ask((arguments, folder, dict(os.environ), pickle.dumps(wiring)))
    except Exception:
        line.hang_up()
        raise
    return _Remote(line, "simulation"), _Remote(line, "reader")


def _serve(line: socket.socket) -> None:
    messages = line.makefile("rb")
    arguments, folder, environment, wiring = pickle.load(messages)
    os.chdir(folder)  # the launcher's own may be gone
    os.environ.clear()
    os.environ.update(environment)
    parts: dict[str, Any] = {}
    calls: list[tuple[str, str, tuple[Any, ...]]] = []
    while True:
        value = None
        try:
            if not parts:
                # glibc gives a new thread a heap of its own, which has none of the gaps that Python has left.
                simulation = ThreadPoolExecutor(1).submit(connection.InProcess, arguments, folder, _Refusal).result()
                parts = {"simulation": simulation, "reader": TruthReader(pickle.loads(wiring), simulation)}
            for part, method, given in calls:
                value = getattr(parts[part], method)(*given)
        except Exception as error:
            value = error if isinstance(error, InputError | _Refusal) else RuntimeError(f"In SUMO's process: {error!r}")
        seconds = {name: part.seconds for name, part in parts.items()}
        line.sendall(pickle.dumps((value, seconds), pickle.HIGHEST_PROTOCOL))
        calls = pickle.load(messages)


def _launch_episodes() -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # Slurm signals every process of a job; our owner must save first
    signal.signal(signal.SIGCHLD, lambda *_: _reap())
    with suppress(InputError):  # the first episode reports it
        connection.import_libsumo()
    owner = socket.socket(fileno=0)
    while lines := socket.recv_fds(owner, 1, 1)[1]:
        if not os.fork():
            try:
                lifetime.kill_with_parent()
                owner.close()
                _serve(socket.socket(fileno=lines[0]))
            finally:
                os._exit(0)
        os.close(lines[0])
    os._exit(0)


def _reap() -> None:
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


if __name__ == "__main__":
    from tsc.sim.sumo import fresh  # under its own name, so that what it pickles can be read

    fresh._launch_episodes()
