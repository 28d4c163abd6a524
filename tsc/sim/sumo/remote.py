"""A simulation in a fresh process, for a controller that stays in this one."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from tsc.errors import InputError
from tsc.sim.reader import TruthReader
from tsc.sim.sumo import fresh
from tsc.sim.wiring import Wiring

_Call = tuple[str, str, tuple[Any, ...]]  # the part ("simulation" or "reader"), its method, and the arguments


class _Calls:
    """Calls to the episode's process. Those without a result wait, and travel with the next that has one."""

    def __init__(self, line: fresh.Line, explain: Callable[[str], Exception]) -> None:
        self.line = line
        self._explain = explain
        self._queued: list[_Call] = []
        self.seconds = {"simulation": 0.0, "reader": 0.0}

    def call(self, part: str, method: str, *arguments: Any) -> Any:
        """Call a `method` of the "simulation" or the "reader" there, or queue the call if it has no result."""
        self._queued.append((part, method, arguments))
        if method in ("step", "show"):
            return None
        calls, self._queued = self._queued, []
        self.line.send(calls)
        return self.answer()

    def answer(self) -> Any:
        """Wait for the next answer, and return its value or raise its error."""
        value, self.seconds = self.line.receive()
        if isinstance(value, Exception):
            raise self._explain(str(value)) if isinstance(value, _Refusal) else value
        return value

    def close(self) -> None:
        """Close the simulation, wait until SUMO has finished its files, and hang up."""
        if not self.line.closed:
            try:
                self.call("simulation", "close")
            finally:
                self.line.close()


class _Remote:
    """Stands for the `Simulation` or the `TruthReader` in the episode's process."""

    def __init__(self, calls: _Calls, part: str) -> None:
        self._calls, self._part = calls, part
        self.close = calls.close
        self.abandon = calls.line.close

    @property
    def seconds(self) -> float:
        return self._calls.seconds[self._part]

    def __getattr__(self, method: str) -> Any:
        return vars(self).setdefault(method, partial(self._calls.call, self._part, method))


class _Refusal(Exception):
    """SUMO's words for what is wrong with its input."""


def start(arguments: list[str], folder: Path, wiring: Wiring, explain: Callable[[str], Exception]) -> tuple[Any, Any]:
    """Start SUMO in a fresh process. Return stand-ins for its `Simulation`, without `api`, and its `TruthReader`."""
    calls = _Calls(fresh.Line.to_new_process(_serve, arguments, folder, wiring), explain)
    try:
        calls.answer()
    except Exception:
        calls.line.close()
        raise
    return _Remote(calls, "simulation"), _Remote(calls, "reader")


def _serve(line: fresh.Line, arguments: list[str], folder: Path, wiring: Wiring) -> None:
    """Start SUMO in this fresh process, and answer each batch of calls with the result of its last."""
    parts: dict[str, Any] = {}
    calls: list[_Call] = []
    while True:
        value = None
        try:
            if not parts:
                simulation = fresh.start_here(arguments, folder, _Refusal)
                parts = {"simulation": simulation, "reader": TruthReader(wiring, simulation)}
            for part, method, method_arguments in calls:
                value = getattr(parts[part], method)(*method_arguments)
        except Exception as error:
            value = error if isinstance(error, InputError | _Refusal) else RuntimeError(f"In SUMO's process: {error!r}")
        line.send((value, {name: part.seconds for name, part in parts.items()}))
        calls = line.receive()
