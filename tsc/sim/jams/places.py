"""Say to which junction and road a lane belongs, and which ways lead on from it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tsc.arrays import Array
from tsc.scenario.roads import Connection, Roads


class Place(NamedTuple):
    """A junction, and a road that leads to it."""

    junction: str
    road: str


class Places:
    """The look-ups that a diagnosis needs in a road network."""

    def __init__(self, roads: Roads) -> None:
        self.roads = roads
        self._entries: dict[str, str] = {}  # for each lane inside a junction, the lane that leads into that junction
        self.signals: dict[str, str] = {}  # by junction
        self._crossing_links: dict[str, list[Connection]] = {}  # onto each crossing's lane, and off it
        for link in roads.connections():
            source = roads.lanes[link.source]
            if source.function == "normal":
                self._entries |= dict.fromkeys(roads.inside(link), link.source)
            for lane in (link.source, link.target):
                if roads.lanes[lane].function == "crossing":
                    self._crossing_links.setdefault(lane, []).append(link)
        for link in roads.connections():
            if link.signal:
                self.signals[self.of_lane(link.source).junction] = link.signal
        self.lanes_at: dict[str, list[str]] = defaultdict(list)  # that lead to each junction, or lie in it
        for lane in roads.lanes:
            self.lanes_at[self.of_lane(lane).junction].append(lane)

    def of_lane(self, lane: str) -> Place:
        """Find the junction that a lane leads to or lies in. A crossing's road is the one that it leads over."""
        edge = self.roads.lanes[self._entries.get(lane, lane)].edge
        if edge in self.roads.ends:
            return Place(self.roads.ends[edge][1], edge)
        junction = edge[1:].rpartition("_")[0]  # SUMO calls an edge in a junction :JUNCTION_NUMBER
        return Place(junction, self.roads.crossed.get(edge, [edge])[0])

    def links_to(self, lane: str, road: str) -> list[Connection]:
        """List the links from a lane to a `road`."""
        return [link for link in self.roads.outgoing.get(lane, ()) if self.roads.lanes[link.target].edge == road]

    def way(self, lane: str, roads_ahead: Sequence[str], preferred: Sequence[str]) -> Iterator[Connection]:
        """Yield the links from a lane along `roads_ahead`, as far as they go without a change of lanes.

        Each link starts on the lane that the one before leads onto, lanes inside junctions included. Where the way
        forks, it takes the `preferred` lanes.
        """
        for road in roads_ahead:
            while True:
                links = self.links_to(lane, road)
                if not links:
                    return
                link = next((link for link in links if link.target in preferred), links[0])
                yield link
                lane = link.via or link.target
                if not link.via:
                    break

    def link_over(self, crossing: str, walking_area: str) -> Connection:
        """Make a link that starts on a `crossing`, with the lamp that a walker on a `walking_area` obeys, if any."""
        links = [link for link in self._crossing_links.get(crossing, ()) if link.signal]
        from_this_side = [link for link in links if walking_area in (link.source, link.target)]
        signal, position = next(((link.signal, link.position) for link in from_this_side or links), ("", -1))
        return Connection(crossing, crossing, "", signal, position, "")

    def points(self, lane: str, start: float = 0.0) -> Array:
        """List points [P, 2] about a metre apart along a lane, from `start` metres to its end."""
        corners, length = np.array(self.roads.lanes[lane].points()), self.roads.lanes[lane].length
        along = np.append(0.0, np.linalg.norm(np.diff(corners, axis=0), axis=1).cumsum())
        share = start / length if length else 0.0  # a lane's length need not be that of its shape
        wanted = np.linspace(share * along[-1], along[-1], int(along[-1]) + 2)
        return np.column_stack([np.interp(wanted, along, axis) for axis in corners.T])
