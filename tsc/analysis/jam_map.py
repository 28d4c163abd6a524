"""The map of where each entry of a comparison jammed, and why."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from tsc.analysis.maps import ROAD, aspect, draw_lanes, driven_lanes
from tsc.analysis.style import COLOURS, WIDTH, legend, new_figure, shorten, styled
from tsc.scenario.roads import Roads
from tsc.sim.jams import records
from tsc.sim.jams.records import Jam

_MARKS = {  # each cause's words, shape and colour
    records.NO_GREEN: ("never given a green", "s", COLOURS[5]),
    records.FULL_EXIT: ("full exit", "D", COLOURS[0]),
    records.NO_GAP: ("no gap to cross", "^", COLOURS[1]),
    records.RING: ("ring of vehicles", "o", COLOURS[3]),
    records.LANE_CHANGE: ("lane change", "v", COLOURS[2]),
    records.STOP: ("planned stop", "P", COLOURS[4]),
    records.INCIDENT: ("incident", "X", COLOURS[6]),
    records.OTHER: ("cause not found", "h", COLOURS[13]),
}
_SMALLEST, _LARGEST = 22.0, 220.0  # a mark's area, in square points
MOST_NAMED = 4  # places in one panel
_LINE_INCHES = 0.125  # of the list below a panel


class _Spot(NamedTuple):
    """The jams of one entry that share their junction and their cause."""

    largest: Jam
    episodes: int  # that had one


def _spots(episodes: Sequence[Sequence[Jam]]) -> list[_Spot]:
    """Group the jams of an entry's episodes. Those that held the most travellers in all come first."""
    groups: dict[tuple[str, str], list[Jam]] = defaultdict(list)
    counts = Counter[tuple[str, str]]()
    for jams in episodes:
        for jam in jams:
            groups[jam.junction, jam.cause].append(jam)
        counts.update({(jam.junction, jam.cause) for jam in jams})
    keys = sorted(groups, key=lambda key: -sum(jam.held for jam in groups[key]))
    return [_Spot(max(groups[key], key=lambda jam: jam.held), counts[key]) for key in keys]


@styled()
def draw_jams(roads: Roads, jams: Mapping[str, Sequence[Sequence[Jam]]]) -> Figure:
    """Draw a map for each entry, on one scale. `jams` has the jams of each of an entry's episodes, by its label."""
    spots = {label: _spots(episodes) for label, episodes in jams.items()}
    columns = min(len(jams), 2)
    rows = -(-len(jams) // columns)
    listed = min(max(map(len, spots.values())), MOST_NAMED)
    height = min(WIDTH / columns * aspect(roads), 3.4) + 0.5 + listed * _LINE_INCHES
    figure, panels = new_figure(rows * height, rows, columns)
    figure.set_layout_engine("constrained", h_pad=0.1)
    most = max(spot.largest.held for its_spots in spots.values() for spot in its_spots)
    for axes in panels[len(jams) :]:
        axes.set_axis_off()
    for axes, (label, episodes) in zip(panels, jams.items(), strict=False):
        draw_lanes(axes, roads, driven_lanes(roads), color=ROAD, linewidth=0.5)
        draw_lanes(axes, roads, _ring_lanes(roads, spots[label]), color=_MARKS[records.RING][2], linewidth=1.4)
        _mark(axes, spots[label], most)
        jammed = sum(1 for its_jams in episodes if its_jams)
        axes.set_title(f"{shorten(label)}: {jammed} of {len(episodes)} episodes jammed", fontsize=8)
        axes.set(xticks=[], yticks=[])
        axes.margins(0.08)
        axes.spines[:].set_visible(False)
        lines = [_in_words(number, spot) for number, spot in enumerate(spots[label][:MOST_NAMED], 1)]
        axes.set_xlabel("\n".join(lines), loc="left", multialignment="left", fontsize=6.5, linespacing=1.3)
    shown = {spot.largest.cause for its_spots in spots.values() for spot in its_spots}
    look: dict[str, Any] = {"linestyle": "none", "markersize": 6, "markeredgecolor": "black", "markeredgewidth": 0.4}
    marks = [mark for cause, mark in _MARKS.items() if cause in shown]
    legend(figure, {words: Line2D([], [], marker=shape, color=colour, **look) for words, shape, colour in marks})
    return figure


def _ring_lanes(roads: Roads, spots: Sequence[_Spot]) -> list[str]:
    """List the lanes of the roads that join one junction of a ring to the next."""
    rings = [spot.largest.ring.split() for spot in spots]
    pairs = {pair for ring in rings for pair in pairwise(ring + ring[:1])}
    return [lane for road, ends in roads.ends.items() if ends in pairs for lane in roads.edges[road]]


def _mark(axes: Any, spots: Sequence[_Spot], most: int) -> None:
    """Mark each spot, small ones on top, and number the first few. The largest mark is for the `most` travellers."""
    for jam in sorted((spot.largest for spot in spots), key=lambda jam: -jam.held):
        _, shape, colour = _MARKS[jam.cause]
        area = _SMALLEST + (_LARGEST - _SMALLEST) * jam.held / most
        axes.scatter(jam.x, jam.y, s=area, marker=shape, color=colour, edgecolors="black", linewidths=0.4, zorder=3)
    for number, (jam, _) in enumerate(spots[:MOST_NAMED]):
        angle = np.radians(45 + 360 * number / MOST_NAMED)  # each to its own side, since jams are often neighbours
        axes.annotate(
            str(number + 1),
            (jam.x, jam.y),
            xytext=(17 * np.cos(angle), 17 * np.sin(angle)),
            textcoords="offset points",
            ha="center",
            va="center",
            fontweight="bold",
            arrowprops={"arrowstyle": "-", "linewidth": 0.5, "shrinkA": 0, "shrinkB": 0},
            zorder=2.5,
        )


def _in_words(number: int, spot: _Spot) -> str:
    """Write a spot's line of the list below its map."""
    jam = spot.largest
    place = shorten(jam.street, 20) or f"junction {shorten(jam.junction, 14)}"
    control = "signal" if jam.has_signal else "no signal"
    episodes = "1 episode" if spot.episodes == 1 else f"{spot.episodes} episodes"
    return f"{number}: {place} ({control}): {jam.cause}, held {jam.held}, in {episodes}"
