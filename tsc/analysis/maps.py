"""Drawings of a road network."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure

from tsc.analysis.style import COLOURS, WIDTH, legend, new_figure, shorten, styled
from tsc.scenario.roads import Roads
from tsc.sim.site import Site

ROAD = "#c8c8c8"
_MOST_NAMED_SIGNALS = 40
_MARGIN_METRES = 200.0


def draw_lanes(axes: Any, roads: Roads, lanes: Iterable[str], **look: Any) -> LineCollection:
    """Draw lanes as lines to scale. `look` holds matplotlib's options for them."""
    shapes = [roads.lanes[lane].points() for lane in lanes]
    collection = LineCollection(shapes, **look)
    axes.add_collection(collection)
    axes.set_aspect("equal")
    axes.autoscale_view()
    return collection


def driven_lanes(roads: Roads) -> list[str]:
    """List the lanes to draw: all but walking areas."""
    return [name for name, lane in roads.lanes.items() if lane.function != "walkingarea"]


def _points(roads: Roads) -> np.ndarray:
    """List the points along all roads, as [points, 2] in metres."""
    return np.array([point for edge in roads.ends for point in roads.lanes[roads.edges[edge][0]].points()])


def aspect(roads: Roads) -> float:
    """Find the network's height over its width, within what fits a page."""
    width, height = np.ptp(_points(roads), axis=0) + 1
    return float(np.clip(height / width, 0.25, 1.1))


def _close_up(roads: Roads, signals: list[tuple[float, float]]) -> np.ndarray | None:
    """Find the corners of the area with the signals, or None if a map of all roads has room for their names."""
    if len(signals) < 2:
        return None
    places = np.array(signals)
    corners = np.array([places.min(0) - _MARGIN_METRES, places.max(0) + _MARGIN_METRES])
    return corners if np.ptp(corners, axis=0).max() < np.ptp(_points(roads), axis=0).max() / 3 else None


@styled()
def draw_site(roads: Roads, site: Site) -> Figure:
    """Draw a map of the roads, the signals and the lanes with sensors."""
    uncontrolled = {
        connection.signal: roads.lanes[connection.source].points()[-1]
        for connection in roads.connections()
        if connection.signal in site.uncontrolled
    }
    corners = _close_up(roads, [*(signal.position for signal in site.signals), *uncontrolled.values()])
    height = WIDTH * aspect(roads) * 0.9 + 1.1
    if corners is None:
        figure, panels = new_figure(height)
    else:
        figure, panels = new_figure(height + WIDTH * 0.8, 2, height_ratios=(height, WIDTH * 0.8))
    sensed = sorted(lane for lane in site.wiring.zone if lane in roads.lanes) if site.signals else []
    kinds = {
        "controlled signal": ({signal.id: signal.position for signal in site.signals}, COLOURS[0], "o"),
        "signal on its own program": (uncontrolled, COLOURS[1], "s"),
    }
    for axes in panels:
        lines: dict[str, Any] = {"road": draw_lanes(axes, roads, driven_lanes(roads), color=ROAD, linewidth=1)}
        lines["lane with sensors"] = draw_lanes(axes, roads, sensed, color=COLOURS[4], linewidth=1)
        for label, (places, colour, marker) in kinds.items():
            if places:
                lines[label] = axes.scatter(
                    *zip(*places.values(), strict=True), color=colour, marker=marker, s=28, zorder=3
                )
            if axes is panels[-1] and len(places) <= _MOST_NAMED_SIGNALS:
                for name, place in places.items():
                    axes.annotate(shorten(name, 18), place, xytext=(5, 5), textcoords="offset points", fontsize=7)
        axes.set(xlabel="x (m)", ylabel="y (m)", title=site.scenario.name)
        axes.grid(False)
    if corners is not None:
        panels[-1].set(xlim=corners[:, 0], ylim=corners[:, 1], title="Around the signals")
    legend(figure, lines)
    return figure


@styled()
def draw_delays(roads: Roads, lost: Mapping[str, Mapping[str, float]]) -> Figure:
    """Draw a map for each controller, on one scale. `lost` has the seconds lost per vehicle on each road."""
    columns = min(len(lost), 2 if len(lost) == 4 or aspect(roads) < 0.5 else 3)
    rows = -(-len(lost) // columns)
    figure, panels = new_figure(
        rows * min((WIDTH - 1) / columns * aspect(roads), 3.4) + 0.35 * rows + 0.2, rows, columns
    )
    all_times = [time for times in lost.values() for time in times.values()]
    top = max(float(np.percentile(all_times or [1], 98)), 1)
    for axes in panels:
        axes.set_axis_off()
    for axes, (label, times) in zip(panels, lost.items(), strict=False):
        draw_lanes(axes, roads, (roads.edges[edge][0] for edge in roads.ends), color="#e4e4e4", linewidth=0.6)
        edges = sorted((edge for edge in times if edge in roads.ends), key=times.__getitem__)
        values = np.array([times[edge] for edge in edges])
        look = {
            "cmap": "viridis_r",
            "norm": PowerNorm(0.6, 0, top),
            "linewidths": 0.8 + 2.2 * np.minimum(values / top, 1),
        }
        coloured = draw_lanes(axes, roads, (roads.edges[edge][0] for edge in edges), array=values, **look)
        axes.set_title(shorten(label))
    figure.colorbar(
        coloured,
        ax=panels,
        label="time lost on the road\n(s per vehicle)",
        extend="max",
        shrink=min(0.9, 1.6 / rows),
        aspect=30,
    )
    return figure
