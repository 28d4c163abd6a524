"""The figures of a comparison on one scenario."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from tsc.analysis.curves import learned_delay
from tsc.analysis.maps import draw_delays
from tsc.analysis.style import axis_for_delays, legend, new_figure, shorten, styled
from tsc.scenario.programs import YIELDING, going
from tsc.scenario.roads import Roads

Pens = Mapping[str, Mapping[str, Any]]


@dataclass
class Scene:
    """What was measured on one scenario. Mappings are by controller."""

    label: str
    episodes: pd.DataFrame
    roads: Roads
    queues: dict[str, list[pd.Series]] = field(default_factory=dict)
    lamps: dict[str, dict[str, Any]] = field(default_factory=dict)
    lost: dict[str, dict[str, float]] = field(default_factory=dict)
    trainings: dict[str, list[pd.DataFrame]] = field(default_factory=dict)

    def add_episode(self, controller: str, result: Mapping[str, Any]) -> None:
        self.queues.setdefault(controller, []).append(pd.Series(dict(result["queues"])))
        if result.get("lamps", {}).get("states"):
            self.lamps[controller] = result["lamps"]
        if result.get("roads"):
            self.lost[controller] = result["roads"]


class Drawn(NamedTuple):
    name: str
    title: str
    caption: str
    figure: Figure


@styled()
def draw_scene(scene: Scene, summary: pd.DataFrame, pens: Pens) -> list[Drawn]:
    first = f"Test seed {scene.episodes['seed'].min()}{', first training' if summary['trainings'].max() > 1 else ''}."
    text = "A dot is one test episode and a cross one in gridlock. The black mark is the mean with its interval."
    drawn = [Drawn("delay", "Distribution of delay", text, _distribution(scene, summary, pens))]
    if any(len(curve) for curves in scene.trainings.values() for curve in curves):
        text = (
            "Delay in training episodes after the warm-up, exploration included: a thin line per training, and their "
            "mean. Dashed lines are the test means of the other controllers."
        )
        drawn.append(Drawn("learning", "Learning curves", text, _learning(scene, summary, pens)))
    text = "Vehicles that stand or wait to enter the network: the mean over test episodes and two minutes."
    drawn.append(Drawn("queues", "Queues over time", text, _queues(scene, pens)))
    if scene.lost:
        drawn.append(Drawn("map", "Where time is lost", first, draw_delays(scene.roads, scene.lost)))
    if scene.lamps:
        signal = next(iter(scene.lamps.values()))["signal"]
        text = f"The greens of signal {signal}, which has the most approaches. {first}"
        drawn.append(Drawn("phases", "Phase timeline", text, _timeline(scene, pens)))
    return drawn


def _distribution(scene: Scene, summary: pd.DataFrame, pens: Pens) -> Figure:
    figure, (axes,) = new_figure(0.7 + 0.42 * len(summary))
    for place, row in enumerate(summary.itertuples()):
        own = scene.episodes[scene.episodes["controller"] == row.controller]
        heights, jammed = place + np.linspace(-0.22, 0.22, len(own)), own["gridlock"].to_numpy() > 0
        for chosen, marker in ((~jammed, "o"), (jammed, "x")):
            axes.scatter(
                own["delay"][chosen],
                heights[chosen],
                s=18,
                marker=marker,
                color=pens[row.controller]["color"],
                alpha=0.8,
            )
        half = np.nan_to_num(row.delay_high - row.delay)
        axes.errorbar(row.delay, place, xerr=half, color="black", marker="|", markersize=15, linewidth=1)
    axis_for_delays(axes, pd.concat([scene.episodes["delay"], summary["delay_low"], summary["delay_high"]]), "x")
    axes.set_yticks(range(len(summary)), [shorten(name) for name in summary["controller"]])
    axes.set(xlabel="delay (s per vehicle)", ylim=(len(summary) - 0.5, -0.5))
    return figure


def _learning(scene: Scene, summary: pd.DataFrame, pens: Pens) -> Figure:
    figure, (axes,) = new_figure(3.6)
    lines, shown = {}, [summary["delay"]]
    for row in summary.itertuples():
        curves = [
            learned_delay(rows[rows["kind"] == "train"]).reset_index(drop=True)
            for rows in scene.trainings.get(row.controller, ())
        ]
        colour = pens[row.controller]["color"]
        if not any(map(len, curves)):
            lines[row.controller] = axes.axhline(row.delay, color=colour, linestyle="--", linewidth=1)
            continue
        table = pd.concat(curves, axis=1)
        axes.plot(table.index + 1, table, color=colour, alpha=0.35, linewidth=0.7)
        (lines[row.controller],) = axes.plot(
            table.index + 1,
            table.mean(axis=1),
            linewidth=2,
            marker="." if len(table) < 4 else None,
            **pens[row.controller],
        )
        shown += curves
    axis_for_delays(axes, pd.concat(shown))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(xlabel="training episode", ylabel="delay (s per vehicle)")
    legend(figure, lines)
    return figure


def _queues(scene: Scene, pens: Pens) -> Figure:
    figure, (axes,) = new_figure(3.4)
    lines = {}
    for controller, series in scene.queues.items():
        mean = (
            pd.concat(series, axis=1).sort_index().fillna(0).mean(axis=1).rolling(4, min_periods=1, center=True).mean()
        )
        (lines[controller],) = axes.plot(mean.index / 60, mean, **pens[controller])
    axes.set(xlabel="time in the episode (min)", ylabel="queue (vehicles)", ylim=(0, None))
    legend(figure, lines)
    return figure


def _phase_of(state: str, greens: list[str]) -> int | None:
    """None between greens."""
    if state in greens:
        return greens.index(state)
    shown = going(state, YIELDING)
    return next((at for at, green in enumerate(greens) if shown == going(green, YIELDING) and "y" not in state), None)


def _timeline(scene: Scene, pens: Pens) -> Figure:
    phases = len(next(iter(scene.lamps.values()))["greens"])
    figure, panels = new_figure(0.8 + len(scene.lamps) * (0.32 + 0.12 * phases), len(scene.lamps), sharex=True)
    for axes, (controller, record) in zip(panels, scene.lamps.items(), strict=True):
        time = record["start"]
        for phase, run in itertools.groupby(_phase_of(state, record["greens"]) for state in record["states"]):
            length = len(list(run))
            if phase is None:
                axes.axvspan(time, time + length, color="#dddddd", linewidth=0)
            else:
                axes.broken_barh([(time, length)], (phase - 0.4, 0.8), color=pens[controller]["color"], linewidth=0)
            time += length
        axes.set(ylim=(phases - 0.5, -0.5), xlim=(record["start"], time), yticks=range(phases))
        axes.set_ylabel("phase", fontsize=8)
        axes.set_title(shorten(controller, 60), fontsize=9, pad=2)
        axes.tick_params(axis="y", labelsize=7)
        axes.grid(False)
    panels[-1].set_xlabel("time in the episode (s)")
    legend(figure, {"yellow, all-red or other clearance": Patch(color="#dddddd")})
    return figure
