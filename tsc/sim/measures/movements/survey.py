"""The survey of one test episode: its observers, and the plain values that a comparison stores of what they saw."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from tsc.scenario.corridor import Corridor, Direction
from tsc.scenario.description import Scenario
from tsc.scenario.junctions import CROSSING
from tsc.scenario.road_graph import RoadGraph, graph_of
from tsc.sim.episode import Observer
from tsc.sim.measures.movements.greens import LampRecord
from tsc.sim.measures.movements.passages import Passages, Queued, find_passages
from tsc.sim.measures.movements.probes import PATH_SECONDS, PathProbe, VehicleProbe, WalkerProbe
from tsc.sim.measures.movements.tallies import tally_legs, tally_movements, tally_queues
from tsc.sim.measures.movements.tracks import join_tracks
from tsc.sim.measures.scoring import Trips

LEAD_IN_METRES = 150.0  # of the road before a corridor's first stop line, in its diagram
_BEND_METRES = 2.0  # by which a point of a path must leave the line of those before it to be kept


class Survey:
    """Measures the movements and the corridor in one episode. Pass its `observers` to that, and then call `result`."""

    def __init__(self, scenario: Scenario, corridor: Corridor, with_paths: bool) -> None:
        """Prepare the observers. `with_paths` adds what a time-space diagram needs."""
        self._scenario, self._corridor = scenario, corridor
        self._graph = graph = graph_of(scenario)
        crossings = (movement.roads[0] for movement in graph.movements if movement.turn == CROSSING)
        self._vehicles = VehicleProbe()
        self._walkers = WalkerProbe(frozenset(crossings if scenario.demand.persons else ()))
        self._paths = None
        self.observers: list[Observer] = [self._vehicles, self._walkers]
        if with_paths and corridor:
            lanes = [_lane_starts(graph, direction) for direction in corridor]
            self._paths = PathProbe(scenario, lanes)
            self.observers.append(self._paths)

    def result(self, trips: Trips, shown: Sequence[tuple[str, str, str, str]]) -> dict[str, Any]:
        """Give the sums by movement, the legs of each direction of the corridor, and perhaps their diagrams.

        The `trips` and the lamps that were `shown` are those of the finished episode.
        """
        graph, probe = self._graph, self._vehicles
        tracks = join_tracks(probe, trips, graph, self._scenario.step)
        if len(tracks.stop_lines.movement):
            passages, queued = find_passages(tracks, graph)
        else:
            nothing = np.zeros(0, int)
            passages, queued = Passages(*[nothing] * len(Passages._fields)), Queued(nothing, nothing, nothing)
        lamps = LampRecord(shown)
        end = float(tracks.points.time.max(initial=probe.times[-1]))  # an open-ended episode ends between two looks
        result = {
            "seconds": end - probe.times[0],
            "sums": tally_movements(graph.movements, passages, lamps, self._walkers, end),
            "queues": tally_queues(len(graph.movements), queued, probe.times),
            "legs": [tally_legs(direction, passages) for direction in self._corridor],
        }
        return result | {"diagrams": self._diagrams(self._paths, lamps)} if self._paths else result

    def _diagrams(self, probe: PathProbe, lamps: LampRecord) -> list[dict[str, Any]]:
        """Describe each direction's window of time: each stop line's changes of colour, and the vehicles' paths."""
        diagrams = []
        for direction, paths in zip(self._corridor, probe.paths, strict=True):
            colours = []
            for line in direction.stop_lines:
                times, shown = lamps.aspects(line.signal, self._graph.movements[line.movement].positions)
                first = max(int(np.searchsorted(times, probe.start, "right")) - 1, 0)
                changes = zip(times[first:].clip(probe.start).tolist(), shown[first:].tolist(), strict=True)
                colours.append([(time - probe.start, colour) for time, colour in changes if time < probe.end])
            pieces = [piece for path in paths.values() for piece in _unbroken(path)]
            lines = [" ".join(f"{time - probe.start:g},{metres:.0f}" for time, metres in piece) for piece in pieces]
            diagrams.append({"start": probe.start, "end": probe.end, "colours": colours, "paths": lines})
        return diagrams


def _lane_starts(graph: RoadGraph, direction: Direction) -> dict[str, float]:
    """Find where each lane of a direction starts, in metres from its first stop line. The roads at its ends count."""
    first, last = (graph.movements[direction.stop_lines[at].movement].roads for at in (0, -1))
    way, metres = [first[0], *direction.roads, last[1]], -graph.length[first[0]]
    straight_into = {after: before for before, after in sorted(graph.straight)}
    while metres > -LEAD_IN_METRES and (before := straight_into.get(way[0], way[0])) not in way:
        metres -= graph.length[before] + graph.onward[before][way[0]]
        way.insert(0, before)
    starts: dict[str, float] = {}
    stop_lines = {}
    for before, after in pairwise(way):
        starts |= dict.fromkeys(graph.roads.edges[before], metres)
        stop_lines[before, after] = metres + graph.length[before]
        metres += graph.length[before] + graph.onward[before][after]
    starts = dict.fromkeys(graph.roads.edges[way[-1]], metres) | starts
    return starts | {lane: stop_lines[turn] + at for lane, (turn, at) in graph.inner.items() if turn in stop_lines}


def _unbroken(path: Sequence[tuple[float, float]]) -> list[list[tuple[float, float]]]:
    """Split a path where the vehicle left the corridor, and drop the points that lie on a straight line."""
    pieces: list[list[tuple[float, float]]] = []
    speed = None  # with which the last piece left its last bend
    for time, metres in path:
        if not pieces or time - pieces[-1][-1][0] > 2 * PATH_SECONDS or metres < pieces[-1][-1][1] - _BEND_METRES:
            pieces.append([(time, metres)])
            speed = None
            continue
        piece = pieces[-1]
        if speed is not None and abs(piece[-2][1] + speed * (time - piece[-2][0]) - metres) < _BEND_METRES:
            piece[-1] = (time, metres)
        else:
            speed = (metres - piece[-1][1]) / (time - piece[-1][0])
            piece.append((time, metres))
    return [piece for piece in pieces if len(piece) > 1]
