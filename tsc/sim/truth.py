"""What is really so at one moment. Rewards and the score use it; a signal knows only what its sensors see of it."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from tsc.arrays import Array, lazy
from tsc.sim.layout import Layout

CAR, PEDESTRIAN = "passenger", "pedestrian"  # SUMO's names for these classes

# The flat approach, metres to the stop line, speed, the flat link if it is within the junction or else -1, class, id.
Spotted = tuple[int, float, float, int, str, str]


class Traveller(NamedTuple):
    """`Traffic` says what each field means. Links are flat ones, and -1 stands for none."""

    id: str
    link: int
    distance: float
    speed: float
    wait: float
    onward_link: int = -1
    onward_distance: float = 0.0
    vehicle_class: str = CAR


class Reading(NamedTuple):
    """The vehicles and pedestrians near the signals, as a column for each field of a `Traveller`."""

    ids: Sequence[str] = ()
    link: Sequence[int] = ()
    distance: Sequence[float] = ()
    speed: Sequence[float] = ()
    wait: Sequence[float] = ()
    onward_link: Sequence[int] = ()
    onward_distance: Sequence[float] = ()
    vehicle_class: Sequence[str] = ()
    exits: Sequence[float] = ()  # for each crawling vehicle on an exit: the lane's number, then its position
    inside: Sequence[int] = ()  # the flat link of each crawling vehicle within a junction
    on_road: int = 0  # so many come first, before pedestrians and the vehicles that wait to enter the network
    spotted: Sequence[Spotted] = ()  # all vehicles on the lanes that roadside sensors cover, if there are such

    @staticmethod
    def of(travellers: Sequence[tuple[Any, ...]], *others: Any) -> "Reading":
        """The `others` are the fields from `exits` on."""
        columns: Iterable[Any] = zip(*travellers, strict=True) if travellers else [()] * len(Traveller._fields)
        return Reading(*columns, *others)

    def travellers(self) -> list[tuple[Any, ...]]:
        columns: Sequence[Any] = self[: len(Traveller._fields)]
        return list(zip(*columns, strict=True))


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
        return SignalStates(np.zeros(layout.count, int), np.zeros(layout.count), layout.legal, free, free, ~free)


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

    @lazy
    def signals(self) -> SignalStates:
        """The state machines set this, unless SUMO runs the signals itself."""
        return SignalStates.first(self.layout)

    @lazy
    def reading(self) -> Reading:
        return self._read()

    @lazy
    def time_lost(self) -> dict[str, float]:
        return self._losses()
