"""The copies of a user's code that one command works with, and a process for each.

The command's process never imports a user's file. Whatever needs their classes is called in that code's host.
"""

import multiprocessing
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import cached_property, partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, TypeVar

from tsc import interrupts, plugins
from tsc.backends.ray.connection import follow_caller, joined_cluster
from tsc.backends.spawning import Child, end
from tsc.backends.team import START_SECONDS, AwakeClock
from tsc.errors import InputError, RunError
from tsc.plugins.code import Code
from tsc.plugins.failures import with_original_paths
from tsc.plugins.loading import enter
from tsc.residents.watchdog import GRACE_SECONDS, watchdog
from tsc.store.code import StoredCode
from tsc.streams import forward, tolerant

T = TypeVar("T")
_MOST_HOSTS = 4  # each may hold torch; the one that was used longest ago makes room
_POLL_SECONDS, _REMINDER_SECONDS = 0.1, 0.5


class Hosts:
    """The copies and hosts of one command. Use it as a context manager, after which they are gone."""

    def __init__(self, stall_seconds: float) -> None:
        self._stall_seconds = stall_seconds
        self._copies: dict[object, Code] = {}
        self._hosts: dict[Code, Child] = {}
        self._stack = ExitStack()

    def __enter__(self) -> "Hosts":
        # The code of an entry point is installed, and so runs in this process.
        self._stack.enter_context(plugins.user_errors())
        self._stack.enter_context(watchdog(self._stall_seconds))
        return self

    def __exit__(self, *error: Any) -> None:
        self.end_processes()
        self._stack.__exit__(*error)

    def close(self) -> None:
        """End the hosts and remove the copies, as the end of a `with` block does."""
        self.__exit__(None, None, None)

    def copy(self, files: Sequence[Path]) -> Code | None:
        """Give this command's version of the user's `files` and of what they read. Returns None for no files."""
        return self._made_once(tuple(files), partial(Code.of_files, files)) if files else None

    def restore(self, stored: StoredCode, files: Sequence[Path]) -> Code:
        """Give the version that a run has stored, for a policy that names `files`."""
        return self._made_once(stored.folder.resolve(), partial(stored.restore, files))

    def _made_once(self, key: object, make: Callable[[Path], Code]) -> Code:
        """Give the copy known by `key`. If there is none yet, `make` it in a new temporary folder."""
        if key not in self._copies:
            self._copies[key] = make(Path(tempfile.mkdtemp(dir=self._scratch)))
        return self._copies[key]

    @cached_property
    def _scratch(self) -> Path:
        """The temporary folder, which a command without a user's code never needs."""
        scratch = tempfile.TemporaryDirectory(prefix="tsc-", ignore_cleanup_errors=True)
        return Path(self._stack.enter_context(scratch)).resolve()

    def call(self, code: Code | None, function: Callable[..., T], *arguments: Any) -> T:
        """Call a top-level function in the host of `code`, or here if that is None.

        What it prints, returns and raises comes out here, and Ctrl-C reaches it.
        """
        if code is None:
            return function(*arguments)
        host = self._hosts.pop(code, None) or self._start(code)
        try:
            host.pipe.send((function, arguments, joined_cluster()))
            kind, value = self._await_answer(host)
        except BaseException:
            end([host])
            raise
        self._hosts[code] = host
        if kind == "error":
            raise value
        result: T = value
        return result

    def end_processes(self) -> None:
        """Free the hosts' memory. A later call starts a new one."""
        end(self._hosts.values())
        self._hosts.clear()

    def _start(self, code: Code) -> Child:
        """Start the host of a version of the code."""
        if len(self._hosts) == _MOST_HOSTS:
            end([self._hosts.pop(next(iter(self._hosts)))])
        return Child("host", str(self._scratch), _serve, code, self._stall_seconds, tolerant(sys.stdout).isatty())

    def _await_answer(self, host: Child) -> tuple[str, Any]:
        """Print what the host prints, until it sends a "value" or an "error"."""
        clock = AwakeClock()
        deadline = max(START_SECONDS, self._stall_seconds)
        remind_at = 0.0
        with interrupts.postponed() as is_interrupted:  # the host may have a training to save
            while True:
                if is_interrupted() and clock() > remind_at:  # it is deaf until the call has begun
                    host.interrupt()
                    remind_at = clock() + _REMINDER_SECONDS
                if not host.pipe.poll(_POLL_SECONDS):
                    if clock() > deadline:
                        cause = f"no progress for {self._stall_seconds:g} s (--stall-timeout).{host.whereabouts()}"
                        raise RunError(f"The process of your code made {cause}")
                    continue
                try:
                    kind, value = host.pipe.recv()
                except (EOFError, OSError):
                    if is_interrupted():
                        raise KeyboardInterrupt from None
                    raise RunError(f"The process of your code failed: {host.how_it_died()}") from None
                deadline = clock() + self._stall_seconds + GRACE_SECONDS
                if kind in ("stdout", "stderr"):
                    print(value, end="", file=tolerant(getattr(sys, kind)), flush=True)
                elif kind != "alive":
                    return kind, value


def _serve(pipe: Connection, code: Code, stall_seconds: float, is_terminal: bool) -> None:
    """Live as the host of `code`: answer calls until the pipe closes."""
    lock = threading.RLock()

    def send(kind: str, value: Any = None) -> None:
        with lock, interrupts.postponed():  # half a message would garble all that follow
            pipe.send((kind, value))

    multiprocessing.current_process().daemon = False  # a training starts its workers from here
    forward(send, is_terminal)
    with suppress(OSError):
        sys.stdin = open(0, closefd=False)  # noqa: SIM115  (for a breakpoint in the user's code)
    enter(code)
    while True:
        function, arguments, cluster = pipe.recv()
        follow_caller(cluster)
        try:
            with interrupts.enforced(), plugins.user_errors(), watchdog(stall_seconds, partial(send, "alive")):
                answer = ("value", function(*arguments))
        except (Exception, KeyboardInterrupt) as error:
            answer = ("error", _sendable(error))
        send(*answer)


def _sendable(error: BaseException) -> BaseException:
    """Turn an exception into one that the command's process can unpickle and report."""
    if isinstance(error, KeyboardInterrupt):
        return KeyboardInterrupt()
    if isinstance(error, InputError | RunError):
        # A subclass of the user's does not exist in the command's process.
        kind = next(kind for kind in type(error).__mro__ if kind.__module__.startswith("tsc."))
        return kind(with_original_paths(str(error)))
    if isinstance(error, OSError) and type(error).__module__ == "builtins":
        return error
    return RuntimeError("In the process of your code:\n" + "".join(traceback.format_exception(error)))
