"""The `spillback` reward."""

from dataclasses import dataclass

import numpy as np

from tsc import Array, TrueTraffic, option
from tsc.mdp._congestion import RoadMap, queues, road_map

__all__ = ["Spillback"]

_LONG_QUEUE = 10  # vehicles beyond which a queue costs, however many its lane holds


def _payers(roads: RoadMap, signals: int) -> Array:
    """Find the share [S, S * A] that each signal bears of a vehicle in each lane."""
    links = len(roads.lane) // signals
    feeding = np.zeros((signals, len(roads.fed)))
    np.maximum.at(feeding, (roads.feed_link // links, roads.feed_road), roads.feed_share)
    shares = np.zeros((signals, len(roads.storage)))
    for link in np.flatnonzero(roads.lane_share):
        shares[:, roads.lane[link]] = feeding[:, roads.road[link]]
        shares[link // links, roads.lane[link]] += 1
    return shares * roads.in_the_way


class Spillback:
    """Charges for each vehicle in the far part of a queue that could block the junction before it.

    The queue's own signal pays. So does each signal that feeds the road, by the share of its traffic that goes there.
    """

    since_last_call = True  # queues change slowly, so a look at each decision is enough

    @dataclass(frozen=True)
    class Options:
        spillback_cost: float = option(1.0, "cost of each second that a vehicle stands far back in a queue", low=0)
        spillback_from: float = option(0.7, "share of a lane's storage from which a queue costs", low=0)

    def __init__(self, options: Options) -> None:
        self.options = options
        self._roads: RoadMap | None = None

    def __call__(self, traffic: TrueTraffic) -> Array:
        layout = traffic.layout
        if self._roads is None:
            self._roads = road_map(layout, layout.sensor_range)
            self._payers = self.options.spillback_cost * _payers(self._roads, layout.count)
            self._harmless = np.minimum(self.options.spillback_from * self._roads.storage, _LONG_QUEUE)
        standing = queues(traffic.approach, traffic.speed, self._roads) * self._roads.storage
        return -self._payers @ np.maximum(standing - self._harmless, 0)
