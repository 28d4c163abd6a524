"""What a look-ahead gives."""

from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from tsc.arrays import Array
from tsc.sensing.traffic import Traffic
from tsc.sim.layout import Layout
from tsc.sim.truth import Reading, SignalStates


@dataclass(frozen=True, eq=False)
class Future:
    """What happened in a copy of the simulation, from the moment of a `look_ahead` to the end of its window.

    Attributes:
        time_lost: The seconds lost by all vehicles in the window, in the network or waiting to enter it. It is what the
            window adds to the sum behind the score's `delay`, so it includes vehicles that arrive or become due.
        signal_time_lost: [S] the part of `time_lost` at each signal. A vehicle counts for a signal from when it comes
            within sensor range until it comes to another. What it loses before its first signal counts for none.
        pedestrian_wait: The seconds for which all pedestrians stood. As in the score, they are no part of `time_lost`.
        traffic: The signals and the traffic at the end. It stays valid, and its `time` tells when the window ended.
    """

    time_lost: float
    signal_time_lost: Array
    pedestrian_wait: float
    traffic: Traffic


class Ending(NamedTuple):
    """A `Future` as plain values, which can be sent between processes."""

    time_lost: float
    signal_time_lost: Array
    pedestrian_wait: float
    time: float
    signals: SignalStates
    reading: Reading


def as_futures(endings: Ending | list[Ending], layout: Layout) -> Any:
    """Make the future of one ending, or a list of those of several."""
    if isinstance(endings, list):
        return [as_futures(ending, layout) for ending in endings]
    read = partial(getattr, endings, "reading")  # unlike a lambda it can be pickled, as vector environments need
    traffic = Traffic(layout, endings.time, endings.signals, read)
    return Future(endings.time_lost, endings.signal_time_lost, endings.pedestrian_wait, traffic)
