"""An object in the process of one episode, as its owner holds it. Each call of a method is one message each way."""

import os
import pickle
import shutil
import socket
import sys
import tempfile
import threading
import weakref
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NoReturn, Protocol

import psutil

from tsc import lifetime
from tsc.errors import ProcessLost
from tsc.plugins import loading
from tsc.plugins.code import Code
from tsc.plugins.component import Component
from tsc.residents import launcher, serving, watchdog
from tsc.residents.line import ALIVE, ENDED, ERROR, READS, STARTED, VALUE, Line, Start
from tsc.residents.warmth import Warmth
from tsc.sim.sumo import connection, fresh
from tsc.sim.sumo.launch import Launch
from tsc.streams import tolerant

_POLL_SECONDS = 0.25
_EXIT_SECONDS = 10
_gains: deque[Warmth] = deque()  # of the episodes that have ended, until whoever forks the next has loaded them


class Resident(Protocol):
    """Holds an object that runs one episode, and that has a method `close`."""

    def call(self, method: str, *arguments: Any) -> Any:
        """Call a method of the object. What it prints, returns and raises comes out here."""

    def close(self) -> None:
        """Close the object, and end any process of it. It is safe to call this again."""


def settle(
    make: Callable[..., Any],
    *arguments: Any,
    seed: int,
    code: Code | None = None,
    components: Sequence[Component] = (),
    in_place: bool = False,
    compiles: bool = True,
) -> Resident:
    """Build `make(*arguments)` in a new process, in which a seed gives SUMO one result.

    Args:
        make: A class or function at the top level of a module.
        arguments: Its arguments. They are pickled, as are those of each call, and paths among them must be absolute.
        seed: Seeds the global random generators of that process.
        code: The version of the user's files that it runs.
        components: What it will import by name.
        in_place: Whether to build it in this process instead. So it is wherever there is no fork.
        compiles: Whether it will call kernels.
    """
    if in_place or not fresh.AVAILABLE:
        return _InPlace(make(*arguments))
    modules = [getattr(component.kind, "__module__", "") for component in components]
    built_in = [name for name in modules if name.startswith("tsc.")]
    has_users_code = code is not None or built_in != modules
    needed = [make.__module__, *built_in]
    if compiles:
        needed.append("tsc.kernels.compiler")
    resident = _Forked()
    try:
        resident.start(Warmth(tuple(needed)), seed, code, tuple(components), has_users_code)
        resident.ask(pickle.dumps((make, arguments), pickle.HIGHEST_PROTOCOL))
    except BaseException:
        resident.close()
        raise
    return resident


class _InPlace:
    """An object in this process."""

    def __init__(self, resident: Any) -> None:
        self._resident = resident

    def call(self, method: str, *arguments: Any) -> Any:
        return getattr(self._resident, method)(*arguments)

    def close(self) -> None:
        self._resident.close()


def _can_fork(code: Code | None) -> bool:
    """Say whether this process can fork an episode of `code`. A fork lacks its threads, and the libraries of those."""
    is_main = threading.current_thread() is threading.main_thread()
    return fresh.can_be_forked_here() and is_main and code == loading.entered() and not lifetime.has_other_threads()


def _let_go(owner: int, line: socket.socket, scratch: str) -> None:
    """Hang up, which ends an idle process, and remove its folder. A fork of the `owner` leaves both alone."""
    if os.getpid() == owner:
        Line(line).close()
        shutil.rmtree(scratch, ignore_errors=True)


class _Forked:
    """An object in a fork of this process or of the launcher."""

    def __init__(self) -> None:
        self._scratch = os.path.abspath(tempfile.mkdtemp(prefix="tsc-", dir=Launch.scratch))
        near_end, self._far_end = socket.socketpair()
        near_end.settimeout(_POLL_SECONDS)
        self._line = Line(near_end, _weakly(self._on_silence))
        self._owner = os.getpid()
        self._let_go = weakref.finalize(self, _let_go, self._owner, near_end, self._scratch)
        self._process: psutil.Process | None = None
        self._is_child = False
        self._is_idle = False
        self._stall_seconds = watchdog.limit.get()
        self._silent_seconds = 0.0  # counted in polls, so that time in which the machine slept is left out

    def start(
        self, needed: Warmth, seed: int, code: Code | None, components: tuple[Component, ...], has_users_code: bool
    ) -> None:
        """Have the process forked, from one that has loaded what is `needed` and what earlier episodes gained."""
        parts = [needed]
        with suppress(IndexError):
            while True:
                parts.append(_gains.popleft())
        warmth = Warmth.of_all(parts)
        with self._far_end:
            if _can_fork(code):
                connection.import_libsumo()
                warmth.load()
            self._is_child = _can_fork(code)
            if self._is_child:
                self._process = psutil.Process(serving.fork(self._far_end, self._line.socket.close))
            else:
                launcher.ask_for_fork(self._far_end)
        if not self._is_child:
            self._send(launcher.Surroundings.here(self._scratch, warmth))
        self._process = psutil.Process(self._receive())
        kernel_folder = None
        if has_users_code and code is None:
            kernel_folder = os.path.join(Launch.scratch or launcher.lasting_folder(), "kernels")
        start = Start(
            seed=seed,
            code=code,
            components=components,
            has_users_code=has_users_code,
            scratch=self._scratch,
            kernel_folder=kernel_folder,
            stall_seconds=self._stall_seconds,
            is_terminal=tolerant(sys.stdout).isatty(),
        )
        self._send(start)

    def call(self, method: str, *arguments: Any) -> Any:
        return self.ask((method, arguments))

    def ask(self, request: object) -> Any:
        """Send a request, and wait for its answer. Anything that comes in between, such as Ctrl-C, ends the process."""
        if not self._let_go.alive:
            raise ProcessLost(
                "it was closed, or ended by Ctrl-C or an earlier failure. Start a new episode.", died=True
            )
        self._is_idle = False
        try:
            self._send(request)
            return self._receive()
        finally:
            if not self._is_idle:
                self._end()

    def close(self) -> None:
        if os.getpid() != self._owner:
            return
        try:
            if self._is_idle:
                with suppress(ProcessLost):
                    _gains.append(self.ask(None))
        finally:
            self._end()

    def _send(self, message: object) -> None:
        self._silent_seconds = 0.0
        with suppress(EOFError):  # receiving will tell why
            self._line.send(message)

    def _receive(self) -> Any:
        """Pass on what the process prints and reads, until it answers."""
        while True:
            try:
                kind, value = self._line.receive()
            except EOFError:
                self._died(self._exit_code(_EXIT_SECONDS))
            self._silent_seconds = 0.0
            if kind == STARTED:
                return value
            if kind in (VALUE, ERROR):
                self._is_idle = True
                if kind == ERROR:
                    raise value
                return value
            if kind == ENDED:
                self._died(value)
            elif kind == READS:
                loading.adopt_reads(*value)
            elif kind != ALIVE:
                stream = tolerant(getattr(sys, kind))
                print(value, end="", file=stream, flush=value.endswith("\n") or stream.isatty())
            lifetime.beat()

    def _on_silence(self) -> None:
        """Fail if the process has died or has stalled. Until then this one counts as alive."""
        lifetime.beat()
        if (code := self._exit_code(0)) is not None:  # a process that it has started may hold the line open
            self._died(code)
        self._silent_seconds += _POLL_SECONDS
        if self._process is None or self._stall_seconds is None:
            if self._silent_seconds > connection.REPLY_SECONDS:
                raise ProcessLost(f"it gave no answer for {connection.REPLY_SECONDS} s.", died=False)
        elif self._silent_seconds > self._stall_seconds + watchdog.GRACE_SECONDS:
            where = watchdog.whereabouts(self._scratch, self._process.pid)
            raise ProcessLost(f"it made no progress for {self._stall_seconds:g} s (--stall-timeout).{where}", False)

    def _exit_code(self, seconds: float) -> int | None:
        """Wait so long for a child of this process to end, and collect it. Returns None for any other."""
        if self._is_child and self._process is not None:
            with suppress(psutil.TimeoutExpired):
                return self._process.wait(seconds)
        return None

    def _died(self, code: int | None) -> NoReturn:
        raise ProcessLost("its launcher has ended." if code is None else lifetime.manner_of_death(code), died=True)

    def _end(self) -> None:
        """Kill the process, and remove its folder."""
        self._is_idle = False
        if self._process is not None:
            with suppress(psutil.NoSuchProcess):
                self._process.kill()
            self._exit_code(_EXIT_SECONDS)
            self._process = None
        self._let_go()


def _weakly(method: Callable[[], None]) -> Callable[[], None]:
    """Wrap a method without keeping its object alive, so that an owner that is dropped hangs up at once."""
    reference = weakref.WeakMethod(method)
    return lambda: reference()()  # type: ignore[misc]
