"""The lookup tables by which SUMO's lanes and signals become the numbers of a layout."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from tsc.sim.conditions.coverage import Spot
from tsc.sim.layout import Layout

EVERY_SIGNAL = -1  # as a set of signals, which is a number with the bit `1 << row` for each


def signal_set(rows: Iterable[int]) -> int:
    """Make the set of the signals in these `rows`, which must differ."""
    return sum([1 << row for row in rows])


class WatchedLane(NamedTuple):
    """What a lane is to the signals. -1 stands for no such number."""

    leads_to: int  # the set of the signals for which a vehicle on it may count; none outside the sensors' zones
    range_from: float  # the position before which it counts for none
    leads_from: int  # the signals of whose exits it is a part
    blocks: int  # the signals that a slow vehicle on it is in the way of: those, and one within which it lies
    exit_lane: int  # its number as such
    inside_link: int  # its flat link, if it lies within a junction
    inner_link: int  # its flat link, if it ends at a second stop line


def _road(lane: str) -> str:
    """Name the road that a lane belongs to."""
    return lane.rpartition("_")[0]


class Wiring:
    """The lookup tables from SUMO's names to a layout's numbers. Episodes share them.

    Attributes:
        reach: The metres before a stop line within which travellers are read.
        spots: The lanes that roadside sensors cover.
        approach: Each flat link's flat approach.
        approaches: The description of each flat approach.
        stop_lines: By flat link, the stop lines that are set back for some class of vehicle.
        largest_offset: The most metres by which one is set back.
        zone: The lanes within `reach` before some signal.
        signal_of_link: Each flat link's signal, as a set.
        links: By signal and position, the flat link. Where links share a position, that is the first.
        shared: For each such first link, by lane, the one among them that the lane leads to.
        kerbs: By walking area and crossing, the flat link.
        turns: By the roads before and after a junction, and then by lane, the flat link.
        lanes: Every lane that is watched, by its id.
    """

    def __init__(self, layout: Layout, spots: Mapping[str, Spot]) -> None:
        self.reach = layout.sensor_range
        self.spots = spots
        self.approach: list[int] = layout.flat_approach.tolist()
        self.approaches = {
            flat: approach
            for row, signal in enumerate(layout.signals)
            for flat, approach in enumerate(signal.approaches, row * layout.approaches)
        }
        by_link = enumerate(map(self.approaches.get, self.approach))
        self.stop_lines = {
            flat: approach.stop_line for flat, approach in by_link if approach and approach.stop_line.offset
        }
        self.largest_offset = max((line.offset for line in self.stop_lines.values()), default=0.0)
        self.zone = frozenset(lane for approach in self.approaches.values() for lane in approach.zone)
        self.signal_of_link = [signal for row in range(layout.count) for signal in [1 << row] * layout.links]
        self.links: dict[tuple[str, int], int] = {}
        self.shared: dict[int, dict[str, int]] = {}
        self.kerbs: dict[str, dict[str, int]] = {}
        self.turns: dict[tuple[str, str], dict[str, int]] = {}
        inside: dict[str, int] = {}  # the flat link of each lane within a junction
        inner: dict[str, int] = {}  # the flat link of each lane that ends at a second stop line
        leads_to: dict[str, int] = defaultdict(int)
        range_from: dict[str, float] = defaultdict(lambda: math.inf)
        leads_from: dict[str, int] = defaultdict(int)
        for row, signal in enumerate(layout.signals):
            for lane in signal.catchment.keys() & self.zone:
                leads_to[lane] |= 1 << row
                range_from[lane] = min(range_from[lane], signal.catchment[lane])
            for lane in {lane for link in signal.links for lane, _ in link.exit}:
                leads_from[lane] |= 1 << row
            sharing: dict[int, list[int]] = {}  # the flat links at each position
            for flat, link in enumerate(signal.links, row * layout.links):
                sharing.setdefault(link.position, []).append(flat)
                inside |= dict.fromkeys(link.inside, flat)
                approach = signal.approaches[link.approach]
                if approach.inner:
                    inner[approach.lane] = flat
                elif link.exit:
                    roads = (_road(approach.lane), _road(link.exit[0][0]))
                    self.turns.setdefault(roads, {}).setdefault(approach.lane, flat)
                for area, crossing in link.kerbs:
                    self.kerbs.setdefault(area, {})[crossing] = flat
            for position, links in sharing.items():
                self.links[signal.id, position] = links[0]
                if len(links) > 1:
                    self.shared[links[0]] = self._by_lane(links)
        self.lanes: dict[str, WatchedLane] = {}
        for lane in {*self.zone, *layout.exit_lanes, *inside}:
            blocks = leads_from[lane]
            if lane in inside:
                blocks |= self.signal_of_link[inside[lane]]
            first = 0.0 if lane in inner else max(range_from[lane], 0.0)
            numbers = (layout.exit_lanes.get(lane, -1), inside.get(lane, -1), inner.get(lane, -1))
            self.lanes[lane] = WatchedLane(leads_to[lane], first, leads_from[lane], blocks, *numbers)

    def _by_lane(self, links: list[int]) -> dict[str, int]:
        """Choose among flat `links` that share a position: for each lane, the first link that it leads to."""
        approaches = {link: self.approaches[self.approach[link]] for link in reversed(links)}
        upstream = {lane: link for link, approach in approaches.items() for lane in approach.zone}
        return {**upstream, **{approach.lane: link for link, approach in approaches.items()}}
