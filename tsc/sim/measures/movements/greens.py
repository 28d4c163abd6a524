"""When each movement had its greens, from SUMO's record of the lamps."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from tsc.arrays import Array
from tsc.sim.sumo.launch import recorded_seconds

RED, YELLOW, GREEN = range(3)
_COLOURS = np.full(256, RED)  # by a lamp's letter; a right turn on red counts as red
_COLOURS[list(b"yY")] = YELLOW
_COLOURS[list(b"GgOo")] = GREEN  # a signal that is off holds nobody


class Aspects(NamedTuple):
    """The `times` at which a movement's lamps changed, and the best of their `colours` from each on."""

    times: Array
    colours: Array

    def is_green(self, times: Array) -> Array:
        """Say for each of these times whether the movement had a green."""
        return np.asarray(self.colours[(np.searchsorted(self.times, times, "right") - 1).clip(0)] == GREEN)

    def greens(self) -> tuple[Array, Array]:
        """List when each green that has ended began, and when its red did. A yellow between two greens joins them."""
        times, colours = self.times[self.colours != YELLOW], self.colours[self.colours != YELLOW]
        change = np.diff(colours, prepend=RED)
        reds = times[change < 0]
        return times[change > 0][: len(reds)], reds


class LampRecord:
    """What all signals showed in one episode."""

    def __init__(self, shown: Iterable[tuple[str, str, str, str]]) -> None:
        """Sort the changes of the lamps, each a time, signal, program and state, by their signals."""
        changes = defaultdict(list)
        for time, signal, _, state in shown:
            changes[signal].append((recorded_seconds(time), state))
        self._signals = {}
        for signal, its_changes in changes.items():
            times, states = zip(*its_changes, strict=True)
            letters = np.array(states, bytes).view(np.uint8).reshape(len(states), -1)
            self._signals[signal] = (np.array(times), _COLOURS[letters])

    def aspects(self, signal: str, positions: Sequence[int]) -> Aspects:
        """Give the colours of the links at these `positions` of a signal's state. One without a record is off."""
        if signal not in self._signals:
            return Aspects(np.zeros(1), np.array([GREEN]))
        times, colours = self._signals[signal]
        best = colours[:, list(positions)].max(1)
        changed = np.diff(best, prepend=-1) != 0
        return Aspects(times[changed], best[changed])
