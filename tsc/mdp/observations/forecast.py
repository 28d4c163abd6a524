"""The `forecast` observation: what each phase would do to the traffic, in terms that fit any intersection."""

from dataclasses import dataclass

import numpy as np

from tsc import Array, Features, Traffic, compiled, option
from tsc.mdp._flow import Flow
from tsc.mdp._register import Register, ones
from tsc.mdp.observations._crossing import crossing_times
from tsc.mdp.observations._forecast_features import (
    NAMES,
    PRIOR,
    TOTALS,
    Signals,
    Travellers,
    forecast_rows,
    junctions_of,
)

__all__ = ["Forecast", "PersonForecast"]


@compiled
def _count_arrivals(
    seen_at: Array, rows: Array, link: Array, before: tuple[Array, Array], shape: tuple[int, int], version: int
) -> Array:
    """Count the travellers [S, K] who have come to each signal since the last call.

    Args:
        seen_at: For each registered traveller, its signal at the last call or -1, and then room for its signal now.
        rows: [n] the rows in `seen_at` of those who are in sight.
        link: [n] their flat links.
        before: The rows and the onward links of those who were in sight at the last call.
        shape: S and K.
        version: Of the forecast. In version 1, a traveller counts only at the signal where it came into view.
    """
    count = np.zeros(shape)
    links = shape[1]
    for at in range(len(rows)):
        last, signal = seen_at[rows[at], 0], link[at] // links
        seen_at[rows[at], 1] = signal
        if last < 0 or (version > 1 and last != signal):
            count[signal, link[at] % links] += 1
    for at in range(len(before[0])):
        row, onward = before[0][at], before[1][at]
        last, now = seen_at[row, 0], seen_at[row, 1]
        second = onward // links
        if version > 1 and onward >= 0 and last != second and now != second and now != last:
            count[second, onward % links] += 1  # a short approach may be crossed between two calls
        seen_at[row, 0] = -1
    for row in rows:
        seen_at[row, 0], seen_at[row, 1] = seen_at[row, 1], -1
    return count


@Features({"served": ["phase", NAMES], "total": [TOTALS]}, version="forecast_version", prior=PRIOR)
class Forecast:
    """What each phase would do to the traffic: a block of features for each, and then totals for the signal.

    No width depends on the network, so one model can score the phases of any signal.
    """

    @dataclass(frozen=True)
    class Options:
        forecast_version: int = option(
            2, "1 counts a vehicle's flow only where it came into view", low=1, high=2, is_flag=False
        )

    def __init__(self, options: Options) -> None:
        self._version = options.forecast_version
        self._time: float | None = None
        self._register = Register(-1.0, -1.0)
        self._before: tuple[Array, Array] = (np.zeros(0, np.intp), np.zeros(0, np.intp))

    def _arrivals(self, traffic: Traffic) -> Array:
        """Count the travellers [S, K] who have come to each signal since the last call."""
        rows = self._register.rows(traffic.ids)
        before = self._before
        self._before = (rows, traffic.onward_link)
        shape = (traffic.layout.count, traffic.layout.links)
        return _count_arrivals(self._register.table, rows, traffic.link, before, shape, self._version)

    def _flows(self, traffic: Traffic) -> Array:
        """Update the usual flows [S, K], in vehicles per 10 s, and return them."""
        self._flow.add(self._arrivals(traffic), 0.0 if self._time is None else traffic.time - self._time)
        self._time = traffic.time
        return self._flow.expected(10)

    def _people(self, traffic: Traffic) -> Array:
        """Return how much each traveller [n] counts."""
        return ones(len(traffic.link))

    def __call__(self, traffic: Traffic, needed: Array | None = None) -> Array:
        return self.rows(traffic, crossing_times(traffic), needed)

    def rows(self, traffic: Traffic, times: Array, needed: Array | None) -> Array:
        """Compute the `needed` [S] rows from the `crossing_times`. It leaves the usual flows [S, K] in `flows`."""
        layout = traffic.layout
        if self._time is None:
            self._junctions = junctions_of(layout)
            self._flow = Flow((layout.count, layout.links))
        self.flows = self._flows(traffic)
        if needed is None:
            needed = np.ones(layout.count, bool)
        travellers = Travellers(
            traffic.link,
            traffic.speed,
            traffic.wait,
            self._people(traffic),
            times,
            traffic.onward_link,
            traffic.distance,
            traffic.onward_distance,
            traffic.passes,
        )
        signals = Signals(needed, traffic.phase, traffic.elapsed, traffic.room, traffic.inside, self.flows)
        return forecast_rows(travellers, signals, self._junctions)


class PersonForecast(Forecast):
    """The forecast, with each vehicle counted once for each person in it."""

    def _people(self, traffic: Traffic) -> Array:
        return traffic.occupancy
