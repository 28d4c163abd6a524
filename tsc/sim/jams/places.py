"""Say to which junction and road a lane belongs, and which ways lead on from it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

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

    def link_over(self, crossing: str, walking_area: str) -> Connection | None:
        """Find the link whose lamp a walker on a `walking_area` obeys at a `crossing`. None if it has no signal."""
        links = [link for link in self._crossing_links.get(crossing, ()) if link.signal]
        from_this_side = [link for link in links if walking_area in (link.source, link.target)]
        return next(iter(from_this_side or links), None)
