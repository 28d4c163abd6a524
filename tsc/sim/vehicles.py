"""Every vehicle on the road, with what it emits and how it drives, for rewards."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tsc.arrays import Array, lazy
from tsc.sim.layout import Layout

_HARD_BRAKING = 3.4  # m/s²
_MILLIGRAMS = 1000  # in a gram


class AllVehicles:
    """The v vehicles on the road, in or out of any sensor's range. SUMO is asked for each array when it is first used.

    The rates are those of the step that has just ended, so they suit a reward that is called after every step.
    """

    def __init__(self, layout: Layout, read: Callable[[str], Sequence[Any]]) -> None:
        self._layout, self._read = layout, read

    @lazy
    def ids(self) -> Sequence[str]:
        """[v] each vehicle's id in SUMO."""
        return self._read("ids")

    @lazy
    def signal(self) -> Array:
        """[v] the row of the signal that answers for each vehicle, or -1 if its route passes no controlled signal.

        That is the next one on its route, however far. A vehicle stays with the one that it has passed for 100 m, or
        half of the way to the next if that is less. After its last signal it stays with that.
        """
        return np.array(self._read("signal"), np.intp)

    @lazy
    def speed(self) -> Array:
        """[v] each vehicle's speed, in m/s."""
        return np.array(self._read("speed"), float)

    @lazy
    def acceleration(self) -> Array:
        """[v] each vehicle's acceleration, in m/s². It is negative while the vehicle slows down."""
        return np.array(self._read("acceleration"), float)

    @lazy
    def mass(self) -> Array:
        """[v] each vehicle's mass, in kilograms."""
        return np.array(self._read("mass"), float)

    @lazy
    def co2(self) -> Array:
        """[v] the grams of CO2 that each vehicle emits per second, by its type's `emissionClass`."""
        return np.array(self._read("co2"), float) / _MILLIGRAMS

    @lazy
    def fuel(self) -> Array:
        """[v] the grams of fuel that each burns per second, or litres under SUMO's `emissions.volumetric-fuel`."""
        return np.array(self._read("fuel"), float) / _MILLIGRAMS

    @lazy
    def stops(self) -> Array:
        """[v] the stops per second: 1 / step for one that has just come to a stand, so that each adds up to 1.

        As in the score, a planned stop does not count.
        """
        step = self._layout.timing.step
        return (np.rint(np.array(self._read("wait"), float) / step) == 1) / step

    @lazy
    def hard_braking(self) -> Array:
        """[v] 1 for a vehicle that slows by more than 3.4 m/s², or else 0. It adds up to seconds of hard braking."""
        return (self.acceleration < -_HARD_BRAKING).astype(float)

    @lazy
    def outside(self) -> Array:
        """[S] the number of further vehicles that wait to enter the network, by the first signal on their routes."""
        return np.bincount(np.array(self._read("outside"), np.intp) + 1, minlength=self._layout.count + 1)[1:]

    def per_signal(self, values: Array | None = None) -> Array:
        """Add up a value over the vehicles that each signal answers for.

        Args:
            values: [v] a number for each vehicle. Without it, vehicles are counted.

        Returns:
            [S] the sums.
        """
        return np.bincount(self.signal + 1, values, self._layout.count + 1)[1:].astype(float)
