"""Interrupt a user's code that hangs, in the process that runs it, so that the error says where."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from tsc import lifetime, plugins
from tsc.plugins.namespace import outwards

GRACE_SECONDS = 2.0  # a parent gives its worker's watchdog this long to act first
_TICK = 0.25


def _call_under_way(frame: FrameType | None, base: set[FrameType]) -> tuple[FrameType | None, bool]:
    """The outermost frame of the user's code, and whether a library is being imported, which may take long."""
    frames = [own for own in outwards(frame) if own not in base]
    users = [at for at, own in enumerate(frames) if plugins.is_users(own)]
    importing = any(own.f_code.co_name == "<module>" for own in frames[: users[0] if users else None])
    return frames[users[-1]] if users else None, importing


@contextmanager
def watchdog(seconds: float) -> Iterator[None]:
    """Raise `Hung` in a call to the user's code that lasts `seconds`. Only a POSIX main thread can be interrupted."""
    thread = threading.main_thread()
    if threading.current_thread() is not thread or not hasattr(signal, "pthread_kill"):
        yield
        return
    base, ended, ident = set(outwards(sys._getframe())), threading.Event(), threading.get_ident()

    def interrupt(number: int, frame: FrameType | None) -> None:
        if _call_under_way(frame, base)[0] is not None:
            lifetime.beat()
            raise plugins.Hung(f"--stall-timeout is {seconds:g} s")

    def watch() -> None:
        last, spent = None, 0.0  # counted in ticks, so that time in which the machine slept is left out
        while not ended.wait(_TICK):
            call, importing = _call_under_way(sys._current_frames().get(ident), base)
            if importing:
                lifetime.beat()
            elif call is not last:
                last, spent = call, 0.0
            elif call is not None and (spent := spent + _TICK) >= seconds:
                signal.pthread_kill(ident, signal.SIGVTALRM)

    before, watcher = signal.signal(signal.SIGVTALRM, interrupt), threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        ended.set()
        watcher.join(GRACE_SECONDS)
        signal.signal(signal.SIGVTALRM, before)
