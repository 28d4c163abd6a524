"""Run independent errands in parallel. One that fails, crashes or stalls does not lose the others."""

import tempfile
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any, NamedTuple

from tsc import lifetime, plugins
from tsc.backends.spawning import CONTEXT, Child, end
from tsc.backends.team import START_SECONDS, AwakeClock, Fault
from tsc.backends.watchdog import GRACE_SECONDS, watchdog
from tsc.errors import RunError


class Errand(NamedTuple):
    key: Any
    function: Callable[..., Any]  # at the top level of a module
    arguments: tuple[Any, ...]


def failure(fault: Fault) -> Exception:
    return fault.fatal(fault.cause) if fault.fatal else RunError(f"{fault.worker} failed: {fault.cause}")


def _attempt(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    try:
        return function(*arguments)
    except plugins.FAILURES as error:
        return Fault.of("The simulation", error)


def _serve(pipe: Connection, beats: Any, stall_seconds: float) -> None:
    def beat() -> None:
        beats.value += 1

    lifetime.listeners.append(beat)
    pipe.send(None)
    with watchdog(stall_seconds):
        while True:
            pipe.send(_attempt(*pipe.recv()))


class _Hand:
    def __init__(self, scratch: str, now: float, stall_seconds: float) -> None:
        self.beats = CONTEXT.RawValue("q", 0)
        self.child = Child("worker", scratch, _serve, self.beats, stall_seconds)
        self.errand: Errand | None = None
        self.ready = False
        self.heard = (0, now)


class Pool:
    """Add errands, also while iterating over the results. A result is the errand's value, or a `Fault`."""

    def __init__(self, workers: int, stall_seconds: float, isolated: bool = False) -> None:
        """With one worker the errands run in this process, under its watchdog, unless they must be `isolated`."""
        self._workers, self._here, self._patience = workers, workers == 1 and not isolated, stall_seconds
        self._waiting: deque[Errand] = deque()
        self._hands: list[_Hand] = []
        self._scratch = tempfile.TemporaryDirectory(prefix="tsc-", ignore_cleanup_errors=True)

    def add(self, key: Any, function: Callable[..., Any], *arguments: Any) -> None:
        self._waiting.append(Errand(key, function, arguments))

    def drop(self, unwanted: Callable[[Any], bool]) -> None:
        """Forget the errands that have not begun and whose keys are `unwanted`."""
        self._waiting = deque(errand for errand in self._waiting if not unwanted(errand.key))

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, *_: object) -> None:
        end(hand.child for hand in self._hands)
        self._scratch.cleanup()

    def __iter__(self) -> Iterator[tuple[Any, Any]]:
        while self._here and self._waiting:
            errand = self._waiting.popleft()
            yield errand.key, _attempt(errand.function, errand.arguments)
        clock = AwakeClock()
        while self._waiting or any(hand.errand for hand in self._hands):
            while self._waiting:
                hand = next((hand for hand in self._hands if hand.errand is None), None)
                if hand is None and len(self._hands) < self._workers:
                    self._hands.append(hand := _Hand(self._scratch.name, clock(), self._patience))
                if hand is None:
                    break
                hand.errand, hand.heard = self._waiting.popleft(), (hand.beats.value, clock())
                if hand.ready:
                    self._send(hand)
            readable = wait([hand.child.pipe for hand in self._hands if hand.errand], 0.5)
            for hand in [hand for hand in self._hands if hand.errand]:
                yield from self._check(hand, hand.child.pipe in readable, clock())

    def _send(self, hand: _Hand) -> None:
        assert hand.errand is not None
        with suppress(OSError):  # a dead worker shows when its pipe is read
            hand.child.pipe.send(hand.errand[1:])

    def _check(self, hand: _Hand, readable: bool, now: float) -> Iterator[tuple[Any, Any]]:
        assert hand.errand is not None
        key, fault = hand.errand.key, None
        if readable:
            try:
                result = hand.child.pipe.recv()
            except (EOFError, OSError):
                fault = Fault("The simulation", hand.child.how_it_died(), died=True)
            else:
                if hand.ready:
                    hand.errand = None
                    yield key, result
                else:
                    hand.ready, hand.heard = True, (hand.beats.value, now)
                    self._send(hand)
        elif hand.beats.value != hand.heard[0]:
            hand.heard = (hand.beats.value, now)
        elif now - hand.heard[1] > (self._patience + GRACE_SECONDS if hand.ready else START_SECONDS):
            cause = f"it made no progress for {self._patience:g} s (--stall-timeout).{hand.child.whereabouts()}"
            fault = Fault("The simulation", cause)
        if fault:
            end([hand.child])
            self._hands.remove(hand)
            yield key, fault
