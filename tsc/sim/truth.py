"""What is really so at one moment. The state machine's limits, rewards and the score use it; controllers never do."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tsc.arrays import Array
from tsc.sim.layout import Layout

# `Traffic` says what each column means. Links are flat ones, and -1 stands for none.
TRAVELLER = np.dtype(
    [(name, float) for name in ("link", "distance", "speed", "wait", "onward_link", "onward_distance")]
)


class Reading(NamedTuple):
    """The vehicles and pedestrians near the signals."""

    ids: Sequence[str] = ()
    travellers: Array = np.zeros(0, TRAVELLER)
    exits: Sequence[float] = ()  # for each crawling vehicle on an exit: the lane's number, then its position
    inside: Sequence[int] = ()  # the flat link of each crawling vehicle within a junction


class SignalStates(NamedTuple):
    """`Traffic` says what each array means."""

    phase: Array
    elapsed: Array
    mask: Array
    ready: Array
    due: Array
    changing: Array

    @staticmethod
    def first(layout: Layout) -> "SignalStates":
        """At the start of the first green, and free to change."""
        free = np.ones(layout.count, bool)
        return SignalStates(np.zeros(layout.count, int), np.zeros(layout.count), layout.valid, free, free, ~free)


class Truth:
    """SUMO is asked on first use. With no more than a layout and a time, the roads are empty."""

    def __init__(
        self,
        layout: Layout,
        time: float,
        read: Callable[[], Reading] = Reading,
        losses: Callable[[], dict[str, float]] = dict,
    ) -> None:
        self.layout, self.time, self._read, self._losses = layout, time, read, losses

    @cached_property
    def signals(self) -> SignalStates:
        """The state machines set this, unless SUMO runs the signals itself."""
        return SignalStates.first(self.layout)

    @cached_property
    def reading(self) -> Reading:
        return self._read()

    @cached_property
    def time_lost(self) -> dict[str, float]:
        return self._losses()
