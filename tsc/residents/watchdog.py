"""Interrupt a user's code that hangs, in the process that runs it, so that the error says where."""

import faulthandler
import os
import re
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from pathlib import Path
from types import FrameType

from tsc import lifetime, plugins
from tsc.plugins.failures import with_original_paths
from tsc.plugins.files import is_installed

GRACE_SECONDS = 2.0  # a parent gives its worker's watchdog this long to act first
_TICK, _DUMP_SECONDS = 0.25, 0.3

limit: ContextVar[float | None] = ContextVar("limit", default=None)  # the seconds of the innermost `watchdog`


def _callers(frame: FrameType | None) -> list[FrameType]:
    """List a frame and those that called it, from the inside out."""
    return [caller for caller, _ in traceback.walk_stack(frame)] if frame else []


def _call_under_way(frame: FrameType | None, base: set[FrameType]) -> tuple[FrameType | None, bool]:
    """Find the outermost frame of the user's code, and whether a library is being imported, which may take long."""
    frames = [caller for caller in _callers(frame) if caller not in base]
    users = [at for at, caller in enumerate(frames) if plugins.is_users(caller)]
    inner = frames[: users[0]] if users else frames
    is_importing = any(caller.f_code.co_name == "<module>" for caller in inner)
    return frames[users[-1]] if users else None, is_importing


@contextmanager
def watchdog(seconds: float, on_tick: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Raise `Hung` in a call to the user's code that lasts `seconds`. Only a POSIX main thread can be interrupted.

    `on_tick` is called a few times a second, for as long as no call is overdue.
    """
    token = limit.set(seconds)
    try:
        with _watching(seconds, on_tick) if threading.current_thread() is threading.main_thread() else nullcontext():
            yield
    finally:
        limit.reset(token)


@contextmanager
def _watching(seconds: float, on_tick: Callable[[], None]) -> Iterator[None]:
    """Watch the main thread from another during the block."""
    base = set(_callers(sys._getframe()))
    ended = threading.Event()
    main_thread = threading.get_ident()
    can_interrupt = hasattr(signal, "pthread_kill")

    def interrupt(number: int, frame: FrameType | None) -> None:
        if _call_under_way(frame, base)[0] is not None:
            lifetime.beat()
            raise plugins.Hung(f"--stall-timeout is {seconds:g} s")

    def watch() -> None:
        last, spent = None, 0.0  # counted in ticks, so that time in which the machine slept is left out
        progress = lifetime.progress
        while not ended.wait(_TICK):
            call, is_importing = _call_under_way(sys._current_frames().get(main_thread), base)
            if is_importing:
                lifetime.beat()
            elif call is None or call is not last or progress != lifetime.progress:
                last, spent, progress = call, 0.0, lifetime.progress
            else:
                spent += _TICK
            if is_importing or spent < seconds:
                on_tick()
            elif can_interrupt:
                signal.pthread_kill(main_thread, signal.SIGVTALRM)

    before = signal.signal(signal.SIGVTALRM, interrupt) if can_interrupt else None
    watcher = lifetime.start_helper_thread(watch)
    try:
        yield
    finally:
        ended.set()
        watcher.join(GRACE_SECONDS)
        if can_interrupt:
            signal.signal(signal.SIGVTALRM, before)


def dump_stack_on_request(scratch: str) -> None:
    """Let another process ask for the `whereabouts` of this one, by way of a file in the folder `scratch`."""
    if os.name == "posix":
        stack = os.open(Path(scratch, f"stack-{os.getpid()}"), os.O_WRONLY | os.O_CREAT | os.O_TRUNC)
        faulthandler.register(signal.SIGPROF, stack, all_threads=False)


def whereabouts(scratch: str, process: int) -> str:
    """Say where a living process is in a user's code, even inside a library that Python cannot interrupt."""
    file = Path(scratch, f"stack-{process}")
    if not file.exists():
        return ""
    os.kill(process, signal.SIGPROF)
    time.sleep(_DUMP_SECONDS)
    for path, line, function in re.findall(r'File "(.*)", line (\d+) in (.*)', file.read_text()):
        if not path.startswith("<") and not is_installed(path):
            return f" Your code hung in {function}, at {with_original_paths(path)}, line {line}."
    return ""
