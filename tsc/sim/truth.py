"""What is really so at one moment. Rewards and the score use it; a signal knows only what its sensors see of it."""

from collections.abc import Callable, Iterable, Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from tsc.arrays import Array, lazy
from tsc.sim.layout import Layout
from tsc.sim.vehicles import AllVehicles

CAR, PEDESTRIAN = "passenger", "pedestrian"  # SUMO's names for these classes

# The flat approach, metres to the stop line, speed, the flat link if it is within the junction or else -1, class, id.
Spotted = tuple[int, float, float, int, str, str]


class Traveller(NamedTuple):
    """One vehicle or pedestrian near a signal. `Traffic` explains the fields. Links are flat, or -1 for none."""

    id: str
    link: int
    distance: float
    speed: float
    wait: float
    onward_link: int = -1
    onward_distance: float = 0.0
    vehicle_class: str = CAR


# The fields of a `Traveller` as a plain tuple, which is faster to make, and the places of the first four.
Row = tuple[Any, ...]
ID, LINK, DISTANCE, SPEED = range(4)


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
    on_road: int = 0  # the number of vehicles on the road; they come before those who wait to enter, and pedestrians
    spotted: Sequence[Spotted] = ()  # all vehicles on the lanes that roadside sensors cover, if there are such

    @staticmethod
    def of(travellers: Sequence[Row], *rest: Any) -> "Reading":
        """Make a reading from rows with the fields of a `Traveller`. The `rest` are the fields from `exits` on."""
        columns: Iterable[Any] = zip(*travellers, strict=True) if travellers else [()] * len(Traveller._fields)
        return Reading(*columns, *rest)

    def travellers(self) -> list[Row]:
        """List the travellers as rows with the fields of a `Traveller`."""
        columns: Sequence[Any] = self[: len(Traveller._fields)]
        return list(zip(*columns, strict=True))

    def at(self, layout: Layout, signals: Sequence[int]) -> "Reading":
        """Keep what is at the `signals` in these rows: who is coming to them, within them or on their exits."""
        chosen, links = set(signals), layout.links
        is_kept = [link // links in chosen for link in self.link]
        columns: Sequence[Any] = self[: len(Traveller._fields)]
        exits: list[float] = []
        if self.exits:
            lanes = set(layout.exit_lane[:, signals].ravel().tolist())
            for lane, position in zip(self.exits[::2], self.exits[1::2], strict=True):
                if lane in lanes:
                    exits += (lane, position)
        inside = [link for link in self.inside if link // links in chosen]
        kept: list[Any] = [tuple(compress(column, is_kept)) for column in columns]
        return Reading(*kept, exits, inside, sum(is_kept[: self.on_road]))  # type: ignore[call-arg]


class SignalStates(NamedTuple):
    """The state of every signal at a decision. `Traffic` explains the arrays."""

    phase: Array
    elapsed: Array
    mask: Array
    ready: Array
    due: Array
    changing: Array

    @staticmethod
    def first(layout: Layout) -> "SignalStates":
        """Make the states of signals that have just begun their first green, and are free to change."""
        free = np.ones(layout.count, bool)
        return SignalStates(np.zeros(layout.count, int), np.zeros(layout.count), layout.legal, free, free, ~free)


class Truth:
    """The signals and the traffic at one moment. SUMO is asked for the traffic on first use.

    With no more than a layout and a time, the roads are empty.
    """

    def __init__(
        self,
        layout: Layout,
        time: float,
        read: Callable[[], Reading] = Reading,
        losses: Callable[[], dict[str, float]] = dict,
        read_at: Callable[[list[int]], Reading] | None = None,
        of_each: Callable[[str], Sequence[Any]] = lambda name: (),
    ) -> None:
        """Keep the functions that ask SUMO.

        `read_at` is a faster way to what `Reading.at` gives for some signals, and `of_each` serves `AllVehicles`.
        """
        self.layout, self.time, self._read, self._losses = layout, time, read, losses
        self.read_at, self._of_each = read_at, of_each

    @lazy
    def signals(self) -> SignalStates:
        """The state of every signal. The state machines set it, unless SUMO runs the signals itself."""
        return SignalStates.first(self.layout)

    @lazy
    def reading(self) -> Reading:
        """The vehicles and pedestrians near the signals."""
        return self._read()

    @lazy
    def time_lost(self) -> dict[str, float]:
        """The seconds that each vehicle on the road has lost so far, by id."""
        return self._losses()

    @lazy
    def vehicles(self) -> AllVehicles:
        """Every vehicle on the road."""
        return AllVehicles(self.layout, self._of_each)
