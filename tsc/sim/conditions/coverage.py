"""Which stretch of road belongs to each approach's sensor."""

from collections import defaultdict
from typing import NamedTuple

from tsc import seeds
from tsc.scenario.roads import Connection, Roads
from tsc.scenario.topology import EXIT_METRES
from tsc.sim.layout import Layout


class Spot(NamedTuple):
    """A lane in a sensor's view."""

    approach: int  # flat
    metres: float  # from the lane's start to the stop line; 0 or less within the junction
    link: int = -1  # the flat link of a lane within the junction


class Exit(NamedTuple):
    """A lane before one signal that is also among the exits of another."""

    number: int  # as in `Layout.exit_lanes`
    metres: float  # from the lane's start to the stop line
    nearest: float  # the distances from the stop line between which a vehicle is on that exit
    farthest: float


def dead_approaches(layout: Layout, chance: float, seed: int) -> frozenset[int]:
    """Draw the flat approaches whose sensors are dead in the episode of this `seed`."""
    return frozenset(
        flat
        for row, signal in enumerate(layout.signals)
        for flat, approach in enumerate(signal.approaches, row * layout.approaches)
        if chance and seeds.uniform(seed, "dead", approach.lane) < chance
    )


class Coverage:
    """An approach has its own lane, the straightest way upstream within `reach`, and its lanes in the junction.

    Where one lane leads to several approaches, it belongs to the one that goes straight on. Distances count from
    the stop line, which may be set back from the lane's end.
    """

    def __init__(self, roads: Roads, layout: Layout, reach: float) -> None:
        self.reach = reach
        self.spots: dict[str, Spot] = {}
        self.links: dict[int, list[int]] = defaultdict(list)  # each flat approach's flat links that some green serves
        self.directions: dict[int, str] = {}  # by flat link
        self.length: dict[int, float] = {}  # the metres that each approach of vehicles covers
        self.feeder: dict[int, int] = {}  # for a turning lane that starts within reach: the approach that leads to it
        self.beside: dict[int, list[int]] = {}  # the other approaches on the same road
        self.onward: dict[int, tuple[int, float]] = {}  # by flat link: the next approach, and the metres between
        self.exits: dict[int, Exit] = {}  # by flat approach
        lanes = self._claim_junctions(roads, layout)
        self._claim_upstream(roads, layout, lanes)
        on_road = defaultdict(list)
        for approach, lane in lanes.items():
            on_road[roads.lanes[lane].edge].append(approach)
        self.beside = {one: [other for other in own if other != one] for own in on_road.values() for one in own}
        self._join_signals(roads, layout)

    def _claim_junctions(self, roads: Roads, layout: Layout) -> dict[int, str]:
        """Returns the lane of each approach of vehicles."""
        lanes = {}
        for row, signal in enumerate(layout.signals):
            for flat, link in enumerate(signal.links, row * layout.links):
                approach, passed = row * layout.approaches + link.approach, signal.approaches[link.approach].setback
                if layout.flat_service[flat].any():
                    self.links[approach].append(flat)
                    self.directions[flat] = link.direction
                if link.kerbs or not layout.flat_service[flat].any():
                    continue
                lane = lanes[approach] = signal.approaches[link.approach].lane
                self.spots[lane] = Spot(approach, roads.lanes[lane].length - passed)
                for lane in link.inside:
                    self.spots[lane] = Spot(approach, -passed, flat)
                    passed += roads.lanes[lane].length
        self.links = dict(self.links)
        return lanes

    def _claim_upstream(self, roads: Roads, layout: Layout, lanes: dict[int, str]) -> None:
        entering: dict[str, list[Connection]] = defaultdict(list)
        for connection in roads.connections():
            if roads.lanes[connection.source].function == "normal" and connection.direction not in "tT":
                entering[connection.target].append(connection)
        controlled = set(layout.ids)
        for approach in sorted(lanes, key=lambda own: all(self.directions[link] != "s" for link in self.links[own])):
            frontier, longest = [lanes[approach]], 0.0
            while frontier:
                metres = self.spots[lane := frontier.pop()].metres
                longest = max(longest, metres)
                ways = [way for way in entering[lane] if way.direction == "s"] or entering[lane]
                if metres >= self.reach or len({roads.lanes[way.source].edge for way in ways}) > 1:
                    continue
                for way in (way for way in ways if way.signal not in controlled):
                    if way.source in self.spots:
                        if (other := self.spots[way.source].approach) != approach:
                            self.feeder[approach] = other
                        continue
                    further = metres
                    for before in (*reversed(roads.inside(way)), way.source):
                        further += roads.lanes[before].length
                        self.spots[before] = Spot(approach, further)
                    frontier.append(way.source)
            self.length[approach] = min(longest, self.reach)

    def _join_signals(self, roads: Roads, layout: Layout) -> None:
        for row, signal in enumerate(layout.signals):
            for flat, link in enumerate(signal.links, row * layout.links):
                setback = signal.approaches[link.approach].setback
                across = setback + sum(roads.lanes[lane].length for lane in link.inside)
                for lane, before in link.exit:
                    if (spot := self.spots.get(lane)) is None or spot.link >= 0:
                        continue
                    if (gap := across + before + spot.metres) <= layout.sensor_range:
                        self.onward.setdefault(flat, (spot.approach, gap))
                    nearest = spot.metres - min(roads.lanes[lane].length, EXIT_METRES)
                    found = Exit(layout.exit_lanes[lane], spot.metres, nearest, spot.metres + before)
                    self.exits[spot.approach] = min(self.exits.get(spot.approach, found), found, key=lambda e: e.metres)
