"""The geometry of the map of junctions and of the time-space diagrams, in the pixels of the report's SVG."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from tsc.scenario.corridor import Corridor, Direction
from tsc.scenario.road_graph import RoadGraph
from tsc.scenario.streets import Point
from tsc.sim.measures.movements.survey import LEAD_IN_METRES

_MAP_PIXELS = 480.0  # along the longer side
_MARGIN_METRES = 150.0
_LEAD_OUT_METRES = 80.0
_PLOT_WIDTH = 380
_LINE_PIXELS = 12  # that a label needs


class Marker(NamedTuple):
    """A junction's `place` on the map, and the `centre` of its disc, which makes way for those of others."""

    place: Point
    centre: Point


class Map(NamedTuple):
    """The roads around the signals as SVG paths, and a marker for each signal."""

    width: float
    height: float
    roads: str
    corridor: str
    radius: float
    markers: dict[str, Marker]
    scale: tuple[int, float]  # the metres of the scale bar, and its pixels


class Diagram(NamedTuple):
    """The plot of one direction of a corridor. Time runs to the right, and the vehicles drive upwards."""

    width: float
    height: float
    transform: str  # from seconds and metres to pixels
    paths: str  # in seconds and metres
    bars: list[tuple[int, float, float, float]]  # a colour of the lamps, and its y and first and last x
    signals: list[tuple[str, float, float]]  # those with room for a label: the id, its metres and its y
    ticks: list[tuple[int, float]]  # seconds into the episode, and their x


def signal_places(graph: RoadGraph) -> dict[str, Point]:
    """Find the middle of each signal's stop lines."""
    lanes, edges = graph.roads.lanes, graph.roads.edges
    return {
        signal: tuple(np.mean([lanes[edges[before][0]].points()[-1] for before, _ in turns], 0))
        for signal, turns in graph.turns_by_signal().items()
    }


def draw_map(graph: RoadGraph, corridor: Corridor) -> Map:
    """Lay out the part of a network that has the signals."""
    signals = signal_places(graph)
    places = np.array(list(signals.values()))
    margin = max(_MARGIN_METRES, 0.07 * np.ptp(places, axis=0).max())
    middle, size = (places.max(0) + places.min(0)) / 2, np.ptp(places, axis=0) + 2 * margin
    size = np.maximum(size, (size[1] * 0.8, size[0] * 0.4))
    zoom = _MAP_PIXELS / size.max()

    def pixels(points: Any) -> Any:
        return ((np.array(points) - middle) * (1, -1) + size / 2) * zoom

    def path(roads: Sequence[str]) -> str:
        """Write one line along these roads, or nothing if it lies off the map."""
        points = pixels([place for road in roads for place in graph.roads.lanes[graph.roads.edges[road][0]].points()])
        if (points.max(0) < 0).any() or (points.min(0) > size * zoom).any():
            return ""
        return "M" + " ".join(dict.fromkeys(f"{x:.0f},{y:.0f}" for x, y in points.tolist()))

    radius = 11.0 if len(signals) <= 40 else 8.0
    on_map = pixels(places)
    centres = _spread(on_map, 2.3 * radius, size * zoom)
    markers = {
        signal: Marker(tuple(place), tuple(centre))
        for signal, place, centre in zip(signals, on_map.round(1).tolist(), centres.round(1).tolist(), strict=True)
    }
    bar = int(10 ** math.floor(math.log10(size[0] / 3)))
    roads = "".join(dict.fromkeys(path([road]) for road in graph.length))
    along = "".join(path(direction.roads) for direction in corridor)
    width, height = (size * zoom).round().tolist()
    return Map(width, height, roads, along, radius, markers, (bar, round(bar * zoom, 1)))


def _spread(places: Any, distance: float, size: Any) -> Any:
    """Push places [N, 2] apart until they have this `distance`, as far as a map of this `size` allows."""
    places = places + 1e-3 * np.arange(len(places))[:, None]  # two at one spot would not know which way to go
    for _ in range(40):
        away = places[:, None] - places[None]
        gaps = np.linalg.norm(away, axis=2, keepdims=True).clip(1e-6)
        push = (away / gaps * (distance - gaps).clip(0)).sum(1)
        places = (places + push / 2).clip(distance / 2, size - distance / 2)
    return places


def draw_diagram(direction: Direction, seen: Mapping[str, Any], begin: float) -> Diagram:
    """Lay out what a survey has `seen` of one direction, in an episode from `begin`."""
    lines, duration = direction.stop_lines, max(seen["end"] - seen["start"], 1.0)
    top, span = lines[-1].metres + _LEAD_OUT_METRES, lines[-1].metres + _LEAD_OUT_METRES + LEAD_IN_METRES
    height = min(max(70 * len(lines), 260), 620)
    per_second, per_metre = _PLOT_WIDTH / duration, height / span
    bars, signals = [], []
    last_label = math.inf
    for line, changes in zip(lines, seen["colours"], strict=True):
        y = round((top - line.metres) * per_metre, 1)
        edges = [round(time * per_second, 1) for time, _ in changes] + [_PLOT_WIDTH]
        bars += [(colour, y, edges[at], edges[at + 1]) for at, (_, colour) in enumerate(changes)]
        if last_label - y >= _LINE_PIXELS:
            signals.append((line.signal, line.metres, y))
            last_label = y
    start, interval = seen["start"] - begin, 60 if duration > 150 else 20
    times = range(math.ceil(start / interval) * interval, math.floor(start + duration) + 1, interval)
    ticks = [(time, round((time - start) * per_second, 1)) for time in times]
    transform = f"matrix({per_second:.6f} 0 0 {-per_metre:.6f} 0 {top * per_metre:.2f})"
    return Diagram(_PLOT_WIDTH, height, transform, "".join(f"M{path}" for path in seen["paths"]), bars, signals, ticks)
