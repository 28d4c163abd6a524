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
from tsc.sim.signals.logged import LampLog, LoggedSignal
from tsc.sim.signals.rules import Rules
from tsc.sim.signals.state_machine import Signal
from tsc.sim.sumo.connection import Simulation
from tsc.sim.truth import SignalStates

_LONGEST_CHANGE = 300_000  # milliseconds within which a saved state's program must come to a green


class Cabinet(Protocol):
    """All that the state machines know of the traffic."""

    def calls(self, signals: list[int]) -> tuple[Sequence[int], Sequence[float]]:
        """List the flat links that someone may want, and the seconds for which each such one has stood.

        Those of other `signals` than in these rows may be left out.
        """

    def blocked(self, lanes: Sequence[str]) -> bool:
        """Tell whether a slow vehicle is known to be on these lanes inside a junction."""


class Lamps:
    """The state machines of all controlled signals. Times are in milliseconds.

    Call `wake` at `next_wake`. When it returns True, call `states` and then `request`.
    """

    def __init__(
        self,
        layout: Layout,
        rules: Sequence[Rules],
        now: int,
        simulation: Simulation,
        reader: TruthReader,
        cabinet: Cabinet,
        saved: SavedState | None,
        log: LampLog | None = None,
    ) -> None:
        """Take the signals over from their programs. An episode from a `saved` state goes on from its lamps.

        With a `log` of what the programs will show, the signals stay on them, and the state machines follow that.
        """
        self.layout, self._simulation, self._reader = layout, simulation, reader
        self.cabinet = cabinet  # real sensors take its place
        self.signals = [
            LoggedSignal(signal_rules, now, log.greens[row])
            if log
            else Signal(signal_rules, now, partial(simulation.show, signal_rules.signal.id), self._blocked)
            for row, signal_rules in enumerate(rules)
        ]
        self._begin = now
        timing = layout.timing
        self._needs_calls = min(timing.max_green, timing.max_wait) < math.inf or timing.cyclic
        self._ready: list[int] = []  # the rows of the signals that await a request
        self._waiting: list[dict[int, float]] = [{} for _ in rules]  # since when someone has waited, by red link
        self._lost_green: list[dict[int, int]] = [{} for _ in rules]  # when each link's last green ended
        self._servable = [frozenset().union(*signal_rules.serves) for signal_rules in rules]
        self._phase = np.array([signal.phase for signal in self.signals])
        self._green_since = np.array([signal.green_since for signal in self.signals], float)
        self._changing = np.array([signal.changing for signal in self.signals])
        self._due: set[int] = set()  # the rows of the ready signals that take a request
        self._on_program: set[int] = set()  # the rows of the signals that are not yet taken over
        if log:
            return
        for row, signal_rules in enumerate(rules):
            if saved:
                self._on_program.add(row)
                self._take_over(row, now, saved.signals.get(layout.ids[row]))
            else:
                signal = signal_rules.signal
                simulation.take_over(signal.id, signal_rules.greens[signal_rules.legal[0]], signal.plan.protected)

    def _blocked(self, lanes: Sequence[str]) -> bool:
        """Ask whichever cabinet is installed by now."""
        return self.cabinet.blocked(lanes)

    def next_wake(self) -> int:
        """Find the next time at which some signal needs `wake`."""
        return min([signal.wake_at for signal in self.signals])

    def wake(self, now: int) -> bool:
        """Move changes along, and say whether some signal is ready for a decision."""
        if self._on_program:
            for row in sorted(self._on_program):
                self._take_over(row, now)
        ready = self._ready = []
        for row, signal in enumerate(self.signals):
            if signal.wake_at > now:
                continue
            if signal.wake(now):
                ready.append(row)
            elif not signal.changing:
                self._note_state(row)
        return bool(ready)

    def _note_state(self, row: int) -> None:
        """Copy a signal's state into the arrays, after a green or a change has begun."""
        signal = self.signals[row]
        self._phase[row] = signal.phase
        self._green_since[row] = signal.green_since
        self._changing[row] = signal.changing

    def _take_over(self, row: int, now: int, saved: SignalStart | None = None) -> None:
        """Take a signal over from a saved state's program if that shows a green, or else try again after one step."""
        signal = self.signals[row]
        rules = signal.rules
        state = self._reader.lamps(rules.signal.id)
        # A link that never has a green may show a yellow beside every green of the others.
        green = "".join(
            "r" if letter == "y" and not best else letter
            for letter, best in zip(state, rules.signal.plan.best, strict=True)
        )
        if green in rules.greens and rules.greens.index(green) in rules.legal:
            self._simulation.take_over(rules.signal.id, green, rules.signal.plan.protected)
            shown = saved.spent if saved and saved.state == state else 0
            signal.continue_green(now, rules.greens.index(green), round(shown * 1000))
            self._note_state(row)
            self._on_program.remove(row)
        elif now - self._begin > _LONGEST_CHANGE:
            raise InputError(
                f"Signal '{rules.signal.id}' shows none of its greens after the saved state. Leave it out of --signals."
            )
        else:
            signal.wake_at = now + rules.step

    def states(self, now: int) -> SignalStates:
        """Describe all signals for a controller, with the greens that the ready ones may be asked for.

        It also notes who has begun to wait, and which signals are due for a decision.
        """
        layout = self.layout
        standing: dict[int, list[int]] = {}  # the links on which someone stands, by signal
        if self._needs_calls and self._ready:
            links, waits = self.cabinet.calls(self._ready)
            self._note_waiting(now, links, waits)
            if layout.timing.cyclic:
                for flat in compress(links, waits):
                    standing.setdefault(flat // layout.links, []).append(flat % layout.links)
        mask = layout.legal.copy()
        ready, due = np.zeros(layout.count, bool), np.zeros(layout.count, bool)
        self._due = set()
        for row in self._ready:
            signal = self.signals[row]
            allowed = signal.allowed(now, self._waiting[row], standing.get(row, ()))
            if False in allowed:
                mask[row, : len(allowed)] = allowed
            ready[row] = True
            if now >= signal.committed_until or not allowed[signal.phase]:
                due[row] = True
                self._due.add(row)
        elapsed = (float(now) - self._green_since) / 1000.0
        return SignalStates(self._phase.copy(), elapsed, mask, ready, due, self._changing.copy())

    def _note_waiting(self, now: int, called: Sequence[int], waits: Sequence[float]) -> None:
        """Update since when someone has waited at each red link of the ready signals, from the cabinet's calls.

        A wait lasts while anyone is there for that link, even if the queue creeps forward.
        """
        if not any(waits) and not any(map(self._waiting.__getitem__, self._ready)):
            return
        updated: dict[int, dict[int, float]] = {row: {} for row in self._ready}
        links = self.layout.links
        for flat, wait in zip(called, waits, strict=True):
            row = flat // links
            if row not in updated or not (wait or self._waiting[row]):
                continue
            link, signal = flat % links, self.signals[row]
            if link in signal.rules.serves[signal.phase] or link not in self._servable[row]:
                continue
            since = updated[row].get(link, self._waiting[row].get(link, math.inf))
            if wait:
                since = min(since, max(now - wait * 1000, self._lost_green[row].get(link, 0)))
            if since < math.inf:
                updated[row][link] = since
        for row, waiting in updated.items():
            self._waiting[row] = waiting

    def request(self, now: int, phases: Array, durations: Array | None) -> None:
        """Ask each signal that is due for its entry of `phases` [S], and of `durations` [S] in seconds."""
        wanted = phases.tolist()
        times = None if durations is None else durations.tolist()
        for row in self._ready:
            signal = self.signals[row]
            before = signal.phase
            if row not in self._due:
                signal.request(now, before)
            elif times is None:
                signal.request(now, wanted[row])
            else:
                signal.request(now, wanted[row], times[row])
            if signal.phase != before:
                self._note_state(row)
                self._lost_green[row].update(dict.fromkeys(signal.rules.serves[before], now))
        self._ready = []

    def phases(self) -> Array:
        """List the green [S] that each signal shows, or that its change leads to."""
        return self._phase.copy()
