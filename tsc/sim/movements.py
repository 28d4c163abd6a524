"""A junction as traffic engineers describe it: movements from one road to another, whatever their lanes."""

from collections.abc import Sequence

import numpy as np

from tsc.arrays import Array
from tsc.scenario.topology import Intersection

_TURNS = {"l": "left", "L": "left", "r": "right", "R": "right", "t": "back", "T": "back"}


class Movements:
    """Arrays over S signals, P phases, K links and M movements. Movements are in the order of their first links."""

    def __init__(self, signals: Sequence[Intersection], service: Array, foes: Array) -> None:
        pairs = [list(dict.fromkeys(link.roads for link in signal.links)) for signal in signals]
        self.count = max(map(len, pairs))
        shape = (len(signals), self.count)
        self.of_link = np.zeros(foes.shape[:2], int)  # [S, K]
        self.turn = np.full(shape, "", "U8")
        self.road = np.zeros(shape, int)  # the incoming road, numbered within the signal
        self.lanes = np.zeros(shape)  # the approaches that it starts from; one that several share counts in parts
        self.next_road = np.zeros(shape, int)  # the flat road before the next signal
        members = np.zeros((*foes.shape[:2], self.count))  # [S, K, M]
        # Flat roads are numbered over all signals from 1; 0 stands for none.
        numbers = {road: n for n, road in enumerate(dict.fromkeys(pair[0] for own in pairs for pair in own), 1)}
        link_road, self.road_lanes = np.zeros_like(self.of_link), np.ones(len(numbers) + 1)
        for row, (signal, own) in enumerate(zip(signals, pairs, strict=True)):
            roads = list(dict.fromkeys(before for before, _ in own))
            for number, link in enumerate(signal.links):
                at = self.of_link[row, number] = own.index(link.roads)
                members[row, number, at], link_road[row, number] = 1, numbers[link.roads[0]]
                self.turn[row, at] = "crossing" if link.kerbs else _TURNS.get(link.direction, "straight")
                self.road[row, at], self.next_road[row, at] = roads.index(link.roads[0]), numbers.get(link.next_stop, 0)
            starts = np.eye(len(signal.approaches))[[link.approach for link in signal.links]].T
            used = starts @ members[row, : len(signal.links)] > 0  # [A, M]
            self.lanes[row] = (used / used.sum(1, keepdims=True)).sum(0)
            for road in roads:
                self.road_lanes[numbers[road]] = self.lanes[row, self.road[row] == roads.index(road)].sum()
        self.valid = self.lanes > 0
        fed = {link.next_stop for signal in signals for link in signal.links}
        self.from_signal = np.zeros(shape, bool)
        for row, own in enumerate(pairs):
            self.from_signal[row, : len(own)] = [before in fed for before, _ in own]
        self.service = (service[..., None] * members[:, None]).max(2)  # [S, P, M], that of its best link
        self.foes = (members.swapaxes(1, 2) @ foes @ members > 0) & ~np.eye(self.count, dtype=bool)  # [S, M, M]
        # By flat link: signal * M + movement, and the flat road.
        self.flat_movement = (self.of_link + np.arange(len(signals))[:, None] * self.count).ravel()
        self.flat_road = link_road.ravel()
