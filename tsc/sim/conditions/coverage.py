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
    """The lanes that each approach's sensor sees. Approaches and links are flat ones.

    An approach has its lane, the straightest way upstream within `reach` metres, and its lanes in the junction.
    Where one lane leads to several approaches, it belongs to the one that goes straight on. Distances count from
    the stop line, which may be set back from the lane's end.
    """

    def __init__(self, roads: Roads, layout: Layout, reach: float) -> None:
        self.reach = reach
        self.spots: dict[str, Spot] = {}  # by lane
        self.links: dict[int, list[int]] = defaultdict(list)  # each flat approach's flat links that some green serves
        self.directions: dict[int, str] = {}  # SUMO's letter for each flat link's turn
        self.length: dict[int, float] = {}  # the metres that each approach of vehicles covers
        self.feeder: dict[int, int] = {}  # for a turning lane that starts within reach: the approach that leads to it
        self.beside: dict[int, list[int]] = {}  # for each approach: the others on the same road
        self.onward: dict[int, tuple[int, float]] = {}  # by flat link: the next approach, and the metres between
        self.exits: dict[int, Exit] = {}  # by flat approach
        lanes = self._claim_junctions(roads, layout)
        self._claim_upstream(roads, layout, lanes)
        on_road = defaultdict(list)
        for approach, lane in lanes.items():
            on_road[roads.lanes[lane].edge].append(approach)
        for approaches in on_road.values():
            for approach in approaches:
                self.beside[approach] = [neighbour for neighbour in approaches if neighbour != approach]
        self._join_signals(roads, layout)

    def _claim_junctions(self, roads: Roads, layout: Layout) -> dict[int, str]:
        """Give each approach its lane and its lanes in the junction. Return the lane of each approach of vehicles."""
        lanes = {}
        for row, signal in enumerate(layout.signals):
            for flat, link in enumerate(signal.links, row * layout.links):
                if not layout.flat_service[flat].any():
                    continue
                approach = row * layout.approaches + link.approach
                self.links[approach].append(flat)
                self.directions[flat] = link.direction
                if link.kerbs:
                    continue
                lane = lanes[approach] = signal.approaches[link.approach].lane
                passed = signal.approaches[link.approach].setback  # metres beyond the stop line
                self.spots[lane] = Spot(approach, roads.lanes[lane].length - passed)
                for lane in link.inside:
                    self.spots[lane] = Spot(approach, -passed, flat)
                    passed += roads.lanes[lane].length
        self.links = dict(self.links)
        return lanes

    def _claim_upstream(self, roads: Roads, layout: Layout, lanes: dict[int, str]) -> None:
        """Extend each approach from its lane upstream, as far as `reach`, a controlled signal, or a merge of roads."""
        entering: dict[str, list[Connection]] = defaultdict(list)
        for connection in roads.connections():
            if roads.lanes[connection.source].function == "normal" and connection.direction not in "tT":
                entering[connection.target].append(connection)
        controlled = set(layout.ids)
        for approach in sorted(lanes, key=self._only_turns):
            frontier = [lanes[approach]]
            longest = 0.0
            while frontier:
                lane = frontier.pop()
                metres = self.spots[lane].metres
                longest = max(longest, metres)
                ways = [way for way in entering[lane] if way.direction == "s"] or entering[lane]
                if metres >= self.reach or len({roads.lanes[way.source].edge for way in ways}) > 1:
                    continue
                for way in (way for way in ways if way.signal not in controlled):
                    if way.source in self.spots:
                        if (claimant := self.spots[way.source].approach) != approach:
                            self.feeder[approach] = claimant
                        continue
                    further = metres
                    for before in (*reversed(roads.inside(way)), way.source):
                        further += roads.lanes[before].length
                        self.spots[before] = Spot(approach, further)
                    frontier.append(way.source)
            self.length[approach] = min(longest, self.reach)

    def _only_turns(self, approach: int) -> bool:
        """Say whether no link of an approach goes straight on."""
        return all(self.directions[link] != "s" for link in self.links[approach])

    def _join_signals(self, roads: Roads, layout: Layout) -> None:
        """Find where the exit of one signal's link is in view of the next signal, and fill `onward` and `exits`."""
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
                    if spot.approach not in self.exits or found.metres < self.exits[spot.approach].metres:
                        self.exits[spot.approach] = found
