"""A junction as traffic engineers describe it: movements from one road to another, whatever their lanes."""

from collections.abc import Sequence

import numpy as np

from tsc.arrays import Array
from tsc.scenario.topology import Intersection

_TURNS = {"l": "left", "L": "left", "r": "right", "R": "right", "t": "back", "T": "back"}


class Movements:
    """The movements of all signals, as arrays over S signals, P phases, K links and M movements.

    A movement is all the links from one road to another, such as the left turn from the north, or one pedestrian
    crossing. A signal's movements are in the order of their first links. A flat road is an incoming road, numbered
    over all signals from 1; 0 stands for none.

    Attributes:
        count: M, the most movements that any signal has.
        valid: [S, M] whether a movement exists or is padding.
        turn: [S, M] `left`, `straight`, `right`, `back` or `crossing`.
        road: [S, M] the incoming road, numbered within the signal.
        lanes: [S, M] how many lanes of that road the movement has. A shared lane counts in equal parts.
        service: [S, P, M] as `Layout.service`, for the best of the movement's links.
        foes: [S, M, M] whether two movements cross or merge.
        from_signal: [S, M] whether the incoming road is the way on from a controlled signal.
        of_link: [S, K] each link's movement.
        next_road: [S, M] the flat road on which the straightest way on reaches the next signal.
        road_lanes: The number of lanes of each flat road.
        flat_movement: [S * K] each flat link's movement, as `signal * M + movement`.
        flat_road: [S * K] each flat link's flat road.
        feed_link: Flat links, each once for every flat road on which some of its traffic meets the next signal.
        feed_road: For each entry of `feed_link`, that flat road.
        feed_share: For each, the share of the link's traffic that is likely to go there, judged by the lanes alone.
    """

    def __init__(self, signals: Sequence[Intersection], service: Array, foes: Array, least: int) -> None:
        """Group the links of the `signals` into at `least` M movements. `service` and `foes` are their layout's."""
        # For each signal, the roads before and after each of its movements.
        road_pairs = [list(dict.fromkeys(link.roads for link in signal.links)) for signal in signals]
        incoming = dict.fromkeys(before for pairs in road_pairs for before, _ in pairs)
        flat_roads = {road: number for number, road in enumerate(incoming, 1)}
        fed_by_signal = {link.next_stop for signal in signals for link in signal.links}

        self.count = max(least, *map(len, road_pairs))
        shape = (len(signals), self.count)
        self.of_link = np.zeros(foes.shape[:2], int)
        self.turn = np.full(shape, "", "U8")
        self.road = np.zeros(shape, int)
        self.lanes = np.zeros(shape)
        self.next_road = np.zeros(shape, int)
        self.from_signal = np.zeros(shape, bool)
        self.road_lanes = np.ones(len(flat_roads) + 1)
        members = np.zeros((*foes.shape[:2], self.count))  # [S, K, M] 1 where a link belongs to a movement
        link_road = np.zeros_like(self.of_link)
        for row, (signal, pairs) in enumerate(zip(signals, road_pairs, strict=True)):
            roads = list(dict.fromkeys(before for before, _ in pairs))
            for number, link in enumerate(signal.links):
                movement = pairs.index(link.roads)
                self.of_link[row, number] = movement
                members[row, number, movement] = 1
                link_road[row, number] = flat_roads[link.roads[0]]
                self.turn[row, movement] = "crossing" if link.kerbs else _TURNS.get(link.direction, "straight")
                self.road[row, movement] = roads.index(link.roads[0])
                self.next_road[row, movement] = flat_roads.get(link.next_stop, 0)
                self.from_signal[row, movement] = link.roads[0] in fed_by_signal
            starts = np.eye(len(signal.approaches))[[link.approach for link in signal.links]].T  # [A, links]
            used = starts @ members[row, : len(signal.links)] > 0  # [A, M]
            self.lanes[row] = (used / used.sum(1, keepdims=True)).sum(0)
            for number, road in enumerate(roads):
                self.road_lanes[flat_roads[road]] = self.lanes[row, self.road[row] == number].sum()
        self.valid = self.lanes > 0
        self.service = (service[..., None] * members[:, None]).max(2)
        self.foes = (members.swapaxes(1, 2) @ foes @ members > 0) & ~np.eye(self.count, dtype=bool)
        self.flat_movement = (self.of_link + np.arange(len(signals))[:, None] * self.count).ravel()
        self.flat_road = link_road.ravel()
        feeds = [
            (row * foes.shape[1] + number, flat_roads[road], share)
            for row, signal in enumerate(signals)
            for number, link in enumerate(signal.links)
            for road, share in link.next_stops
        ]
        self.feed_link, self.feed_road = np.array([feed[:2] for feed in feeds], np.intp).reshape(-1, 2).T.copy()
        self.feed_share = np.array([share for _, _, share in feeds], float)
