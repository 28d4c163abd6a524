"""What a look-ahead gives."""

from dataclasses import dataclass

from tsc.arrays import Array
from tsc.sensing.traffic import Traffic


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
