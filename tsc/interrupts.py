"""Make Ctrl-C and SIGTERM stop a command, wherever they land.

Python raises KeyboardInterrupt once, in whatever code is running. Fork hooks, finalisers and callbacks from C drop it,
and other code catches it. So the request is remembered here, and raised again until it has reached the top.
"""

import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType
from typing import Any

MESSAGE, STATUS = "Interrupted.", 130
_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_REPEAT_SECONDS = 0.02
_SECOND_PRESS_SECONDS = 1.0  # any sooner is the same press, which a wrapper such as `make` has passed on
_MOST_REPEATS = 100
# An exception inside these can abort the process or leave files behind, so they get a few seconds to return.
_DELICATE = ("importlib", "llvmlite", "shutil", "tempfile", "weakref")
_DELICATE_SECONDS = 5.0


class _Interrupt(KeyboardInterrupt):
    """Our KeyboardInterrupt. After a plain one inside `exec`, Python would kill itself at its exit."""


class _Request:
    """The first Ctrl-C or SIGTERM, if one has come."""

    def __init__(self) -> None:
        self.since: float | None = None

    def is_made(self) -> bool:
        """Say whether a signal has come."""
        return self.since is not None

    def is_older_than(self, seconds: float) -> bool:
        """Say whether the first signal came more than `seconds` ago."""
        return self.since is not None and time.monotonic() > self.since + seconds

    def note(self, number: int) -> bool:
        """Remember a signal. Returns whether it is a second Ctrl-C, which waits for nothing."""
        if self.since is None:
            self.since = time.monotonic()
        return number == signal.SIGINT and self.is_older_than(_SECOND_PRESS_SECONDS)


_request = _Request()


def requested() -> bool:
    """Say whether the command has been told to stop."""
    return _request.is_made()


def check() -> None:
    """Raise an interrupt that got lost. Call it before a result is declared whole."""
    if requested() and _in_main_thread() and not _is_cleaning_up():
        raise _Interrupt


def _in_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


def _is_cleaning_up() -> bool:
    """Say whether the running code is an `except`, `finally` or `__exit__` that an interrupt has reached."""
    error = sys.exception()
    while error is not None and not isinstance(error, KeyboardInterrupt):
        error = error.__context__
    return error is not None


def _is_delicate(frame: FrameType | None) -> bool:
    """Say whether a frame is inside a call that an exception would leave in a bad state."""
    callers = [caller for caller, _ in traceback.walk_stack(frame)]
    packages = {str(caller.f_globals.get("__name__")).partition(".")[0] for caller in callers}
    starts_a_program = any(caller.f_code.co_qualname == "Popen.__init__" for caller in callers)  # nobody would end it
    return starts_a_program or not packages.isdisjoint(_DELICATE)


@contextmanager
def _handling(handler: Callable[[int, FrameType | None], None], *numbers: int) -> Iterator[None]:
    """Give the signals with these numbers to `handler` during the block. Outside the main thread it does nothing."""
    before = {number: signal.signal(number, handler) for number in numbers if _in_main_thread()}
    try:
        yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier)


def ignore() -> None:
    """Let this process go on through Ctrl-C and SIGTERM."""
    for number in _SIGNALS:
        signal.signal(number, signal.SIG_IGN)


@contextmanager
def enforced() -> Iterator[None]:
    """End the block in KeyboardInterrupt after Ctrl-C or SIGTERM, even if its code returns or raises something else."""
    repeats = 0
    running = True
    report = sys.unraisablehook

    def on_signal(number: int, frame: FrameType | None) -> None:
        is_first = not requested()
        is_second = _request.note(number)
        if not running:
            return
        if is_first and hasattr(signal, "setitimer"):
            timer.enter_context(_handling(repeat, signal.SIGALRM))
            timer.callback(signal.setitimer, signal.ITIMER_REAL, 0)
            signal.setitimer(signal.ITIMER_REAL, _REPEAT_SECONDS, _REPEAT_SECONDS)
        if is_second:
            raise _Interrupt
        repeat(number, frame)

    def repeat(number: int, frame: FrameType | None) -> None:
        nonlocal repeats
        if not running or _is_cleaning_up():
            return
        if _is_delicate(frame) and not _request.is_older_than(_DELICATE_SECONDS):
            return
        repeats += 1
        if repeats > _MOST_REPEATS:  # a loop catches them all; our files and processes are made to bear a kill
            if multiprocessing.parent_process() is None:  # otherwise the parent says it
                os.write(2, f"{MESSAGE}\n".encode())
            os._exit(STATUS)
        raise _Interrupt

    def report_others(dropped: Any) -> None:
        if not requested():
            report(dropped)

    with _handling(on_signal, *_SIGNALS), ExitStack() as timer:
        sys.unraisablehook = report_others
        try:
            yield
        finally:
            running = False
            sys.unraisablehook = report
            was_requested = requested()
            _request.since = None
            if was_requested:
                raise _Interrupt


@contextmanager
def postponed() -> Iterator[Callable[[], bool]]:
    """Hold Ctrl-C and SIGTERM back until the block ends, or until a second Ctrl-C.

    Yields a function that says whether one has come, so that the block can finish early.
    """
    request = _Request()
    usual = signal.getsignal(signal.SIGINT)

    def stop(frame: FrameType | None) -> None:
        if not callable(usual):
            raise _Interrupt
        usual(signal.SIGINT, frame)

    def on_signal(number: int, frame: FrameType | None) -> None:
        if request.note(number):
            stop(frame)

    with _handling(on_signal, *_SIGNALS):
        yield request.is_made
    if request.is_made():
        stop(sys._getframe())
