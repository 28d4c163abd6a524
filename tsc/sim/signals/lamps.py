"""All controlled signals of one episode: their state machines, and who waits at their reds."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import compress
from typing import Protocol

import numpy as np

from tsc.arrays import Array
from tsc.errors import InputError
from tsc.scenario.saved_state import SavedState, SignalStart
from tsc.sim.layout import Layout
from tsc.sim.reader import TruthReader
from tsc.sim.signals.rules import Rules
from tsc.sim.signals.state_machine import Signal
from tsc.sim.sumo.connection import Simulation
from tsc.sim.truth import SignalStates

_LONGEST_CHANGE = 300_000


class Cabinet(Protocol):
    """All that the state machines know of the traffic."""

    def calls(self) -> tuple[Sequence[int], Sequence[float]]:
        """List the flat links that someone may want, and the seconds for which each such one has stood."""

    def blocked(self, lanes: Sequence[str]) -> bool:
        """Tell whether a slow vehicle is known to be on these lanes inside a junction."""


class Lamps:
    """Times are in milliseconds."""

    def __init__(
        self,
        layout: Layout,
        rules: Sequence[Rules],
        now: int,
        simulation: Simulation,
        reader: TruthReader,
        cabinet: Cabinet,
        saved: SavedState | None,
    ) -> None:
        """An episode that starts from a `saved` state goes on from its lamps."""
        self.layout, self._begin, self._simulation, self._reader = layout, now, simulation, reader
        self.cabinet = cabinet  # real sensors take its place
        self.signals = [Signal(one, now, partial(simulation.show, one.signal.id), self._blocked) for one in rules]
        self._changing = set(range(len(rules)) if saved else ())  # still on their own programs
        for own in () if saved else rules:
            simulation.take_over(own.signal.id, own.greens[own.legal[0]], own.signal.plan.protected)
        self._limited = min(layout.timing.max_green, layout.timing.max_wait) < math.inf or layout.timing.cyclic
        self._ready: list[int] = []
        self._waiting: list[dict[int, float]] = [{} for _ in rules]  # since when, by red link
        self._lost_green: list[dict[int, int]] = [{} for _ in rules]
        self._servable = [frozenset().union(*own.serves) for own in rules]
        for row in sorted(self._changing):
            self._take_over(row, now, saved.signals.get(layout.ids[row]) if saved else None)

    def _blocked(self, lanes: Sequence[str]) -> bool:
        return self.cabinet.blocked(lanes)

    def next_wake(self) -> int:
        return min([signal.wake_at for signal in self.signals])

    def wake(self, now: int) -> bool:
        """Move changes along. True if some signal is ready for a decision."""
        for row in sorted(self._changing) if self._changing else ():
            self._take_over(row, now)
        self._ready = [row for row, signal in enumerate(self.signals) if signal.wake_at <= now and signal.wake(now)]
        return bool(self._ready)

    def _take_over(self, row: int, now: int, saved: SignalStart | None = None) -> None:
        """A program that was saved in the middle of a change finishes it first."""
        signal = self.signals[row]
        rules, state = signal.rules, self._reader.lamps(signal.rules.signal.id)
        # A link that never has a green may show a yellow beside every green of the others.
        green = "".join(
            "r" if x == "y" and not best else x for x, best in zip(state, rules.signal.plan.best, strict=True)
        )
        if green in rules.greens and rules.greens.index(green) in rules.legal:
            self._simulation.take_over(rules.signal.id, green, rules.signal.plan.protected)
            shown = saved.spent if saved and saved.state == state else 0
            signal.continue_green(now, rules.greens.index(green), round(shown * 1000))
            self._changing.remove(row)
        elif now - self._begin > _LONGEST_CHANGE:
            raise InputError(
                f"Signal '{rules.signal.id}' shows none of its greens after the saved state. Leave it out of --signals."
            )
        else:
            signal.wake_at = now + rules.step

    def states(self, now: int) -> SignalStates:
        signals, mask = self.signals, self.layout.legal.copy()
        ready, due = [False] * len(signals), [False] * len(signals)
        standing: dict[int, list[int]] = {}  # the links, by signal
        if self._limited and self._ready:
            links, waits = self.cabinet.calls()
            self._note_waiting(now, links, waits)
            for flat in compress(links, waits) if self.layout.timing.cyclic else ():
                standing.setdefault(flat // self.layout.links, []).append(flat % self.layout.links)
        for row in self._ready:
            signal, may_stay = signals[row], True
            allowed = signal.allowed(now, self._waiting[row], standing.get(row, ()))
            if not all(allowed):
                mask[row, : len(allowed)], may_stay = allowed, allowed[signal.phase]
            ready[row], due[row] = True, now >= signal.committed_until or not may_stay
        self._due, elapsed = due, [(now - signal.green_since) / 1000 for signal in signals]
        changing = np.array([signal.changing for signal in signals])
        return SignalStates(self.phases(), np.array(elapsed), mask, np.array(ready), np.array(due), changing)

    def _note_waiting(self, now: int, called: Sequence[int], waits: Sequence[float]) -> None:
        """A wait lasts while anyone is there for that link, even if the queue creeps forward."""
        fresh: dict[int, dict[int, float]] = {row: {} for row in self._ready}
        links = self.layout.links
        for flat, wait in zip(called, waits, strict=True):
            if (row := flat // links) in fresh and (wait or self._waiting[row]):
                link, signal = flat % links, self.signals[row]
                if link not in signal.rules.serves[signal.phase] and link in self._servable[row]:
                    since = fresh[row].get(link, self._waiting[row].get(link, math.inf))
                    if wait:
                        since = min(since, max(now - wait * 1000, self._lost_green[row].get(link, 0)))
                    if since < math.inf:
                        fresh[row][link] = since
        for row, waiting in fresh.items():
            self._waiting[row] = waiting

    def request(self, now: int, phases: Array, durations: Array | None) -> None:
        wanted = phases.tolist()
        times = [math.nan] * len(wanted) if durations is None else durations.tolist()
        for row in self._ready:
            signal = self.signals[row]
            before = signal.phase
            if self._due[row]:
                signal.request(now, wanted[row], times[row])
            else:
                signal.request(now, before)
            if self._limited and signal.phase != before:
                self._lost_green[row].update(dict.fromkeys(signal.rules.serves[before], now))
        self._ready = []

    def phases(self) -> Array:
        return np.array([signal.phase for signal in self.signals])
