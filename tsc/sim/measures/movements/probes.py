"""Observers that note where the travellers of an episode are. They only read, and leave all sums for later."""

from array import array
from collections import Counter
from collections.abc import Mapping, Sequence

from tsc.scenario.description import Scenario
from tsc.sim.episode import Episode

SAMPLE_SECONDS = 5.0
_WALKER_SECONDS = 2.0  # nobody gets over a lane in less
PATH_SECONDS = 2.0
CLOSE_LOOK_SECONDS = 300  # that a report shows second by second
_NEVER = 1e9  # seconds


def close_look_start(scenario: Scenario) -> float:
    """Find the seconds after the begin at which the close look starts, so that it lies in the middle of the demand."""
    return max((scenario.demand.last - scenario.begin - CLOSE_LOOK_SECONDS) // 2, 0)


class Numbering(dict[str, int]):
    """Gives each name the next number when it is first looked up."""

    def __missing__(self, name: str) -> int:
        return self.setdefault(name, len(self))


class VehicleProbe:
    """Samples all vehicles every few seconds, and at the episode's end.

    Attributes:
        times: The time of each look, in seconds.
        counts: How many vehicles each look found. The following five have a value for each of them.
        vehicle: Its number in `vehicles`.
        lane: That of its lane in `lanes`.
        position: Its metres along the lane.
        lost: The seconds that it has lost so far.
        stood: The seconds for which it has stood on end.
        ahead: The rest of the route of each vehicle that is on its way at the end, or waits to enter.
        outside: Those that wait to enter at the end.
    """

    def __init__(self) -> None:
        self.period = SAMPLE_SECONDS
        self.vehicles, self.lanes = Numbering(), Numbering()
        self.times: list[float] = []
        self.counts: list[int] = []
        self.vehicle, self.lane = array("i"), array("i")
        self.position, self.lost, self.stood = array("f"), array("f"), array("f")
        self.ahead: dict[str, Sequence[str]] = {}
        self.outside: Sequence[str] = ()

    def observe(self, episode: Episode) -> None:
        simulation = episode.simulation
        losses = simulation.losses()
        self.times.append(episode.time)
        self.counts.append(len(losses))
        self.vehicle.fromlist([*map(self.vehicles.__getitem__, losses)])
        self.lost.fromlist([*losses.values()])
        self.lane.fromlist([*map(self.lanes.__getitem__, simulation.of_each("lane"))])
        self.position.fromlist([*simulation.of_each("position")])
        self.stood.fromlist([*simulation.of_each("wait")])
        left = episode.site.scenario.end - episode.time
        if left > 1e-6:
            self.period = min(SAMPLE_SECONDS, left)
            return
        vehicle = simulation.api.vehicle
        self.outside = simulation.pending()
        self.ahead = {name: vehicle.getRoute(name)[max(vehicle.getRouteIndex(name), 0) :] for name in losses}
        self.ahead |= {name: vehicle.getRoute(name) for name in self.outside}


class WalkerProbe:
    """Counts the walkers of each crossing, and the time that they stand before it or on it.

    Attributes:
        crossed: How many stepped onto each crossing, by its edge.
        stood: The seconds that walkers stood for each.
        waiting: The crossing for which each walker who has not yet reached it has stood.
    """

    def __init__(self, crossings: frozenset[str]) -> None:
        self._crossings = crossings
        self.period = _WALKER_SECONDS if crossings else _NEVER
        self.crossed = Counter[str]()
        self.stood = dict.fromkeys(crossings, 0.0)
        self.waiting: dict[str, str] = {}
        self._last_crossing: dict[str, str] = {}

    def observe(self, episode: Episode) -> None:
        person = episode.simulation.api.person
        seconds = episode.site.timing.ticks(self.period) / 1000
        for name in person.getIDList():
            edge = person.getRoadID(name)
            if not edge.startswith(":"):  # on a pavement
                self._last_crossing.pop(name, None)
                continue
            if edge in self._crossings and self._last_crossing.get(name) != edge:
                self._last_crossing[name] = edge
                self.crossed[edge] += 1
                self.waiting.pop(name, None)
            if person.getWaitingTime(name):
                if edge in self._crossings:
                    self.stood[edge] += seconds
                elif (crossing := person.getNextEdge(name)) in self._crossings:
                    self.stood[crossing] += seconds
                    self.waiting[name] = crossing


class PathProbe:
    """Follows the vehicles on some lanes closely, for five minutes in the middle of the demand.

    Attributes:
        start: When that begins, in seconds.
        end: When it has ended.
        paths: For each direction and vehicle, pairs of the time and its metres along that direction.
    """

    def __init__(self, scenario: Scenario, directions: Sequence[Mapping[str, float]]) -> None:
        """Prepare to follow some `directions`, each of which has the metres at which each of its lanes starts."""
        self.start = self.end = scenario.begin + close_look_start(scenario)
        self.period = PATH_SECONDS
        self._directions = directions
        self.paths: list[dict[str, list[tuple[float, float]]]] = [{} for _ in directions]

    def observe(self, episode: Episode) -> None:
        if episode.time < self.start:
            self.period = self.start - episode.time
            return
        self.period = PATH_SECONDS if episode.time < self.start + CLOSE_LOOK_SECONDS else _NEVER
        self.end = episode.time
        columns = [episode.simulation.of_each(name) for name in ("ids", "lane", "position")]
        for starts, paths in zip(self._directions, self.paths, strict=True):
            for name, lane, position in zip(*columns, strict=True):
                if lane in starts:
                    paths.setdefault(name, []).append((episode.time, starts[lane] + position))
