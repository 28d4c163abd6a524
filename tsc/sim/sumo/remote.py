"""A simulation in a fresh process, for a controller that stays in this one."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from tsc.errors import InputError
from tsc.sim.reader import TruthReader, Wiring
from tsc.sim.sumo import fresh


class _Calls:
    """Calls to the episode's process. Those without a result wait, and travel with the next that has one."""

    def __init__(self, line: fresh.Line, explain: Callable[[str], Exception]) -> None:
        self.line, self._explain, self._queued = line, explain, list[tuple[str, str, tuple[Any, ...]]]()
        self.seconds = {"simulation": 0.0, "reader": 0.0}

    def call(self, part: str, method: str, *arguments: Any) -> Any:
        self._queued.append((part, method, arguments))
        if method in ("step", "show"):
            return None
        calls, self._queued = self._queued, []
        self.line.send(calls)
        return self.answer()

    def answer(self) -> Any:
        value, self.seconds = self.line.receive()
        if isinstance(value, Exception):
            raise self._explain(str(value)) if isinstance(value, _Refusal) else value
        return value

    def close(self) -> None:
        """SUMO finishes its files before it answers."""
        if not self.line.closed:
            try:
                self.call("simulation", "close")
            finally:
                self.line.close()


class _Remote:
    """Stands for the `Simulation` or the `TruthReader` in the episode's process."""

    def __init__(self, calls: _Calls, part: str) -> None:
        self._calls, self._part, self.close, self.abandon = calls, part, calls.close, calls.line.close

    @property
    def seconds(self) -> float:
        return self._calls.seconds[self._part]

    def __getattr__(self, method: str) -> Any:
        return vars(self).setdefault(method, partial(self._calls.call, self._part, method))


class _Refusal(Exception):
    """SUMO's own words for what is wrong with its input."""


def start(arguments: list[str], folder: Path, wiring: Wiring, explain: Callable[[str], Exception]) -> tuple[Any, Any]:
    """A `Simulation` without its `api`, and its `TruthReader`."""
    calls = _Calls(fresh.Line.to_new_process(_serve, arguments, folder, wiring), explain)
    try:
        calls.answer()
    except Exception:
        calls.line.close()
        raise
    return _Remote(calls, "simulation"), _Remote(calls, "reader")


def _serve(line: fresh.Line, arguments: list[str], folder: Path, wiring: Wiring) -> None:
    parts: dict[str, Any] = {}
    calls: list[tuple[str, str, tuple[Any, ...]]] = []
    while True:
        value = None
        try:
            if not parts:
                simulation = fresh.start_here(arguments, folder, _Refusal)
                parts = {"simulation": simulation, "reader": TruthReader(wiring, simulation)}
            for part, method, given in calls:
                value = getattr(parts[part], method)(*given)
        except Exception as error:
            value = error if isinstance(error, InputError | _Refusal) else RuntimeError(f"In SUMO's process: {error!r}")
        line.send((value, {name: part.seconds for name, part in parts.items()}))
        calls = line.receive()
