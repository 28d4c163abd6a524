"""The `time-loss` reward: the score's own measure, charged to the signals that cause it."""

import math
from dataclasses import dataclass

import numpy as np

from tsc.arrays import Array
from tsc.options import option
from tsc.sim.traffic import Traffic

_SPEEDING_UP = 10.0  # seconds after a signal in which a vehicle still loses time to it
_SPACING, _SHORTEST = 7.5, 60.0  # metres per vehicle in a queue, and the least that an approach counts as
_FILLING = (0.4, 0.8)  # shares of an approach between which it comes to count as full
_FLOW_MEMORY = 600.0  # seconds


class TimeLoss:
    """Minus the seconds that a signal's vehicles have lost since the last call, per second. Nothing is sampled.

    A full approach hides those who wait behind it: each one served lets another in, and serving would look useless.
    So there a vehicle that enters earns `entry_bonus`, less the usual flow's, so that staying full earns nothing.
    """

    since_last_call = True

    @dataclass(frozen=True)
    class Options:
        entry_bonus: float = option(40.0, "seconds earned for each vehicle let into a full approach", low=0)
        downstream_share: float = option(0.0, "x", low=0)
        upstream_share: float = option(0.0, "x", low=0)

    def __init__(self, options: Options) -> None:
        self.options = options
        self._time: float | None = None
        self._lost: dict[str, float] = {}
        self._sensed: dict[str, int] = {}  # each one's signal at the last call
        self._charged: dict[str, tuple[int, float]] = {}  # each one's signal, and when it was last sensed there
        self._prev: dict[str, int] = {}

    def _start(self, traffic: Traffic) -> None:
        layout = traffic.layout
        self._room = np.full((layout.count, layout.approaches), _SHORTEST / _SPACING)
        for row, signal in enumerate(layout.signals):
            self._room[row, : len(signal.approaches)] = [max(a.reach, _SHORTEST) / _SPACING for a in signal.approaches]
        self._full, self._entered, self._watched = np.zeros(self._room.shape), np.zeros(self._room.shape), 30.0

    def __call__(self, traffic: Traffic) -> Array:
        if self._time is None:
            self._start(traffic)
        seconds = 0.0 if self._time is None else traffic.time - self._time
        sensed = dict(zip(traffic.ids, traffic.signal.tolist(), strict=True))
        earned = self.options.entry_bonus * self._extra_entries(traffic, sensed, seconds) - self._losses(traffic, sensed)
        self._time, self._sensed = traffic.time, sensed
        return earned / seconds if seconds else np.zeros_like(earned)

    def _losses(self, traffic: Traffic, sensed: dict[str, int]) -> Array:
        """A vehicle's loss goes to the signal that it was approaching, or has just reached or left."""
        lost, before, now = traffic.time_lost, self._lost, traffic.time
        sums = [0.0] * traffic.layout.count
        for name, row in ({name: row for name, (row, _) in self._charged.items()} | sensed | self._sensed).items():
            if name in lost:
                sums[row] += lost[name] - before.get(name, 0.0)
        o = self.options
        if o.downstream_share or o.upstream_share:
            second = (traffic.onward_link // traffic.layout.links).tolist()
            for (name, row), nxt in zip(sensed.items(), second):
                d = lost[name] - before.get(name, 0.0)
                if nxt >= 0:
                    sums[nxt] += o.upstream_share * d
                if name in self._prev and self._sensed.get(name) == row:
                    sums[self._prev[name]] += o.downstream_share * d
                if self._sensed.get(name, row) != row:
                    self._prev[name] = self._sensed[name]
        recent = {name: pair for name, pair in self._charged.items() if now - pair[1] <= _SPEEDING_UP}
        self._lost, self._charged = lost, recent | {name: (row, now) for name, row in sensed.items()}
        walking = np.array([name not in lost for name in traffic.ids], bool) & traffic.queued
        return sums + traffic.per_signal(walking) * (0.0 if self._time is None else now - self._time)

    def _extra_entries(self, traffic: Traffic, sensed: dict[str, int], seconds: float) -> Array:
        entered = traffic.per_approach(np.array([self._sensed.get(name) != row for name, row in sensed.items()]))
        extra = (self._full * (entered - self._entered * (seconds / self._watched))).sum(1)
        kept = math.exp(-seconds / _FLOW_MEMORY)
        self._entered, self._watched = self._entered * kept + entered, self._watched * kept + seconds
        self._full = np.interp(traffic.per_approach() / self._room, _FILLING, (0, 1))
        return extra
