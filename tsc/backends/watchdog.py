"""Interrupt a user's code that hangs, in the process that runs it, so that the error says where."""

import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

from tsc import lifetime, plugins

GRACE_SECONDS = 2.0  # a parent gives its worker's watchdog this long to act first
_TICK = 0.25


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
    if threading.current_thread() is not threading.main_thread():
        yield
        return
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
    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        ended.set()
        watcher.join(GRACE_SECONDS)
        if can_interrupt:
            signal.signal(signal.SIGVTALRM, before)
