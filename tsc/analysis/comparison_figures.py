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

from tsc.analysis.curves import after_warm_up
from tsc.analysis.export import metric_of
from tsc.analysis.maps import draw_delays
from tsc.analysis.style import COLUMN, axis_for_scores, error_bars, legend, new_figure, shorten, styled
from tsc.scenario.junctions import list_movements
from tsc.scenario.roads import Roads
from tsc.scenario.signals.programs import YIELDING, going
from tsc.scenario.streets import LinkName, served_in_words
from tsc.sim.metrics import DELAY, Metric

Pens = Mapping[str, Mapping[str, Any]]  # matplotlib's options for each controller's lines


@dataclass
class Scene:
    """What was measured on one scenario. Mappings are by controller."""

    episodes: pd.DataFrame
    roads: Roads
    condition: str  # in words, if any option is varied
    queues: dict[str, list[pd.Series]] = field(default_factory=dict)
    lamps: dict[str, dict[str, Any]] = field(default_factory=dict)
    lost: dict[str, dict[str, float]] = field(default_factory=dict)  # seconds per vehicle, by road
    trainings: dict[str, list[pd.DataFrame]] = field(default_factory=dict)
    has_other_metrics: bool = False  # whether some training may not have measured a user's metric as the tests did

    def add_episode(self, controller: str, result: Mapping[str, Any], detailed: bool) -> None:
        """Take the queues from a test episode's result and, if it is `detailed`, its lamps and lost times."""
        self.queues.setdefault(controller, []).append(pd.Series(dict(result["queues"])))
        if detailed and result.get("lamps", {}).get("states"):
            self.lamps[controller] = result["lamps"]
        if detailed and result.get("roads"):
            self.lost[controller] = result["roads"]


class Drawn(NamedTuple):
    """A figure with its title and caption. Its `name` becomes a part of its file's name."""

    name: str
    title: str
    caption: str
    figure: Figure


@styled()
def draw_scene(scene: Scene, summary: pd.DataFrame, pens: Pens) -> list[Drawn]:
    """Draw each figure of one case for which there is data."""
    metric = metric_of(summary)
    training = ", first training" if summary["trainings"].max() > 1 else ""
    first = f"Test seed {scene.episodes['seed'].min()}{training}."
    cut = ", cut at zero" if metric.is_built_in else ""
    text = f"A dot is a test episode, and a cross one in gridlock. In black are the mean and its interval{cut}."
    figure = _draw_distribution(scene, summary, metric, pens)
    drawn = [Drawn(metric.name.replace("_", "-"), f"Distribution of {metric.words}", text, figure)]
    trainings = [rows[rows["kind"] == "train"] for runs in scene.trainings.values() for rows in runs]
    # Training episodes look for neither collisions nor lamp faults, and a run may not have measured this metric.
    measured = metric.name not in ("collisions", "lamp_faults", "lamp_cuts") and all(
        metric.name in rows for rows in trainings
    )
    if scene.has_other_metrics and not metric.is_built_in:  # a column of its name may be of another function
        measured = False
    if any(after_warm_up(rows).notna().any() for rows in trainings):
        text = (
            "Training episodes after the warm-up, exploration included: the mean over trainings, in a band from the "
            "lowest to the highest. Level lines are the test means of the other controllers."
        )
        figure = _draw_learning(scene, summary, metric if measured else DELAY, pens)
        drawn.append(Drawn("learning", "Learning curves", text, figure))
    text = "Vehicles that stand or wait to enter the network: the mean over test episodes and two minutes."
    drawn.append(Drawn("queues", "Queues over time", text, _draw_queues(scene, pens)))
    if scene.lost:
        drawn.append(Drawn("map", "Where time is lost", first, draw_delays(scene.roads, scene.lost)))
    if scene.lamps:
        record = next(iter(scene.lamps.values()))
        text = f"The greens of signal {record['signal']}, which has the most approaches. {first}"
        text += " They are numbered as in tsc-run inspect, and not as NEMA phases."
        text += _phases_in_words(scene.roads, record["signal"], record["greens"])
        drawn.append(Drawn("phases", "Phase timeline", text, _draw_timeline(scene, pens)))
    if scene.condition:
        return [item._replace(caption=f"{item.caption} Tests are at {scene.condition}.") for item in drawn]
    return drawn


def _draw_distribution(scene: Scene, summary: pd.DataFrame, metric: Metric, pens: Pens) -> Figure:
    """Draw each test episode as a dot, with each controller's mean and interval."""
    figure, (axes,) = new_figure(0.6 + 0.24 * len(summary), width=COLUMN)
    for place, row in enumerate(summary.to_dict("records")):
        episodes = scene.episodes[scene.episodes["controller"] == row["controller"]]
        heights = place + np.linspace(-0.25, 0.25, len(episodes))
        jammed = episodes["gridlock"].to_numpy() > 0
        look = {"s": 8, "color": pens[row["controller"]]["color"], "alpha": 0.8, "linewidths": 0.8}
        for chosen, marker in ((~jammed, "o"), (jammed, "x")):
            axes.scatter(episodes[metric.name][chosen], heights[chosen], marker=marker, **look)
    bars, ends = error_bars(summary, metric)
    axes.errorbar(summary[metric.name], range(len(summary)), xerr=bars, fmt="k|", markersize=10, linewidth=0.8)
    axis_for_scores(axes, scene.episodes[metric.name], "x", ends)
    axes.set_yticks(range(len(summary)), [shorten(name, 22) for name in summary["controller"]])
    axes.set(xlabel=metric.label, ylim=(len(summary) - 0.5, -0.5))
    return figure


def _draw_learning(scene: Scene, summary: pd.DataFrame, metric: Metric, pens: Pens) -> Figure:
    """Draw the learning curves, and a level line for each controller that has none."""
    figure, (axes,) = new_figure(2.3, width=COLUMN)
    tables = {
        controller: pd.concat(
            [after_warm_up(rows[rows["kind"] == "train"], metric.name).reset_index(drop=True) for rows in runs], axis=1
        ).dropna()  # so that every point is of all trainings
        for controller, runs in scene.trainings.items()
    }
    span = np.linspace(1, max([2, *(table.index.max() + 1 for table in tables.values() if len(table))]), 50)
    lines = {}
    shown = [*summary[metric.name]]
    for controller, level in zip(summary["controller"], summary[metric.name], strict=True):
        table = tables.get(controller, pd.DataFrame())
        pen = dict(pens[controller])
        if not len(table):
            (lines[controller],) = axes.plot(span, np.full(len(span), level), linewidth=0.6, markersize=3, **pen)
            continue
        low, high = table.min(axis=1), table.max(axis=1)
        axes.fill_between(table.index + 1, low, high, color=pen["color"], alpha=0.25, linewidth=0)
        pen |= {"markevery": max(len(table) // 6, 1), "linewidth": 1.6}
        (lines[controller],) = axes.plot(table.index + 1, table.mean(axis=1), **pen)
        shown += [*low, *high]
    axis_for_scores(axes, shown)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    axes.set(xlabel="training episode", ylabel=metric.label)
    legend(figure, lines)
    return figure


def _draw_queues(scene: Scene, pens: Pens) -> Figure:
    """Draw each controller's mean queue over the time of an episode."""
    figure, (axes,) = new_figure(2.3, width=COLUMN)
    lines: dict[str, Any] = {}
    for controller, series in scene.queues.items():
        queues = pd.concat(series, axis=1).sort_index().fillna(0)
        mean = queues.mean(axis=1).rolling(4, min_periods=1, center=True).mean()
        first_marker = len(lines) * len(mean) // 70 % len(mean)  # so that the controllers' markers do not overlap
        pen = {**pens[controller], "markevery": (first_marker, max(len(mean) // 5, 1))}
        (lines[controller],) = axes.plot(mean.index / 60, mean, linewidth=0.9, **pen)
    axes.set(xlabel="time in the episode (min)", ylabel="queue (vehicles)", ylim=(0, None))
    legend(figure, lines)
    return figure


def _phases_in_words(roads: Roads, signal: str, greens: list[str]) -> str:
    """Say which movements each green of a signal serves, in a sentence for each."""
    movements = [each for each in list_movements(roads) if each.signal == signal and each.turn != "back"]
    links = [(at, LinkName(each.approach, each.way, "")) for each in movements for at in each.positions]
    served = ("; ".join(served_in_words(links, state)) or "no road" for state in greens)
    return "".join(f" Phase {phase}: {words}." for phase, words in enumerate(served))


def _phase_of(state: str, greens: list[str]) -> int | None:
    """Find the number of the green that a state shows, or None during a change."""
    if state in greens:
        return greens.index(state)
    shown = going(state, YIELDING)
    return next((at for at, green in enumerate(greens) if shown == going(green, YIELDING) and "y" not in state), None)


def _draw_timeline(scene: Scene, pens: Pens) -> Figure:
    """Draw when each green of one signal was shown, in a panel for each controller."""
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
