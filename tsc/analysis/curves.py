"""Figures of training and test runs, from their CSV files. Each mapping goes from a run's name to a table."""

import re
from collections.abc import Mapping
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from tsc.analysis.style import COLOURS, axis_for_scores, legend, new_figure, pens, shorten, styled
from tsc.sim.metrics import mean_over_scenarios

Tables = Mapping[str, pd.DataFrame]
_PER_SIGNAL = {
    "updates": ("updates", "updates"),
    "replay_size": ("replay_size", "transitions that are held"),
    "experience": ("transitions", "transitions gathered"),
    "loss": ("loss", "loss"),
}
# The columns of progress.csv that are not an algorithm's metrics, or that have a figure to themselves.
_NO_METRIC = re.compile(
    r"seconds|signal|updates|replay_size|transitions|transitions_per_second|episodes|episode_reward|action_\d+"
    r"|reward_scale|version|dropped|loss"
)
_MOST_METRICS = 16
_MOST_NAMED_SIGNALS = 20
_MOST_TRACED_SIGNALS = 4
_MOST_QUEUES = 10
_TRACE_SECONDS = 600


@styled()
def run_figures(episodes: Tables, progress: Tables, trace: Tables, series: Tables) -> list[tuple[str, Figure]]:
    """Draw every figure that the runs' tables allow, each with the name for its file."""
    figures = [("delay", _draw_delays(episodes))] if episodes else []
    for name, (column, label) in _PER_SIGNAL.items():
        if known := {run: rows for run, rows in progress.items() if column in rows and rows[column].notna().any()}:
            figures.append((name, _draw_per_signal(known, column, label)))
    columns = dict.fromkeys(column for rows in progress.values() for column in rows.select_dtypes("number"))
    if metrics := [column for column in columns if not _NO_METRIC.fullmatch(column)]:
        figures.append(("metrics", _draw_metrics(progress, metrics[:_MOST_METRICS])))
    for name, tables, draw in (("trace", trace, _draw_trace), ("queues", series, _draw_queues)):
        for number, (run, rows) in enumerate(tables.items(), 1):
            figures.append((name if number == 1 else f"{name}-{number}", draw(run, rows)))
    return figures


def after_warm_up(trained: pd.DataFrame, name: str = "delay") -> pd.Series:
    """Take the column `name` of training episodes, with NaN for those in which the warm-up rule drove."""
    return trained[name].mask(trained["warm_up"] == 1) if "warm_up" in trained else trained[name]


def _draw_delays(runs: Tables) -> Figure:
    """Draw the delay of each episode. Beside a training run, a test run is drawn as the level of its mean."""
    figure, (axes,) = new_figure(4.2)
    training = any((rows["kind"] == "train").any() for rows in runs.values())
    lines: dict[str, Any] = {}
    for (run, rows), pen in zip(runs.items(), pens(runs).values(), strict=True):
        trained, validated, tested = (rows[rows["kind"] == kind] for kind in ("train", "validation", "test"))
        if len(trained):
            numbers = (
                trained["episode"] if "episode" in trained else pd.Series(range(1, len(trained) + 1), trained.index)
            )
            delays = after_warm_up(trained)
            turns = len(trained.drop_duplicates(["scenario", "mix"])) if "mix" in trained else 1
            if turns > 1:  # a line through the episodes would only show whose turn it was
                lines[f"{run}: training"] = axes.scatter(numbers, delays, s=9, color=pen["color"], alpha=0.5)
                rounds = delays.rolling(turns).apply(mean_over_scenarios, raw=True)
                if rounds.notna().any():
                    (lines[f"{run}: geometric mean of the last {turns}"],) = axes.plot(numbers, rounds, **pen)
            else:
                (lines[f"{run}: training"],) = axes.plot(numbers, delays, marker=".", markersize=4, **pen)
            if len(warm_up := trained["delay"][delays.isna()].dropna()):
                hollow = {"facecolors": "none", "edgecolors": pen["color"]}
                lines[f"{run}: warm-up under a rule"] = axes.scatter(numbers[warm_up.index], warm_up, **hollow)
        if len(validated) and "episode" in validated:
            means = validated.groupby("episode")["delay"].agg(mean_over_scenarios if "mix" in validated else "mean")
            lines[f"{run}: validation"] = axes.scatter(
                means.index, means, marker="D", color=pen["color"], edgecolors="black", zorder=3
            )
        if len(tested) and training:
            lines[f"{run}: test mean"] = axes.axhline(tested["delay"].mean(), color=pen["color"], linestyle="--")
        elif len(tested):
            (lines[run],) = axes.plot(tested["seed"], tested["delay"], marker="o", **pen)
    axis_for_scores(axes, pd.concat([rows["delay"] for rows in runs.values()]).dropna())
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(
        xlabel="training episode" if training else "test seed",
        ylabel="delay (s per vehicle)",
        title="Delay per episode",
    )
    legend(figure, lines)
    return figure


def _draw_per_signal(runs: Tables, column: str, label: str) -> Figure:
    """Draw a column of progress.csv over time, with a panel for each run and a line for each signal."""
    signals = list(dict.fromkeys(signal for rows in runs.values() for signal in rows["signal"]))
    named = len(signals) <= _MOST_NAMED_SIGNALS
    pen = pens(signals)
    figure, panels = new_figure(1.4 + 2.6 * len(runs), len(runs), sharex=True)
    lines = {}
    for axes, (run, rows) in zip(panels, runs.items(), strict=True):
        for signal, reports in rows.dropna(subset=column).groupby("signal", sort=False):
            look = pen[signal] if named else {"color": COLOURS[0], "alpha": 0.3, "linewidth": 0.7}
            (lines[signal],) = axes.plot(
                reports["seconds"], reports[column], marker="." if len(reports) < 3 else None, **look
            )
        count = rows["signal"].nunique()
        axes.set(ylabel=label, title=f"{run}: {label}" + (f", for each of {count} signals" if count > 1 else ""))
        if rows[column].min() >= 0:
            axes.set_ylim(bottom=0)
    panels[-1].set_xlabel("time since the start of training (s)")
    legend(figure, lines if named else {})
    return figure


def _draw_metrics(runs: Tables, columns: list[str]) -> Figure:
    """Draw what the algorithms' updates report, as the mean over signals, with a panel for each column."""
    figure, panels = new_figure(1.4 + 1.4 * len(columns), len(columns), sharex=True)
    lines = {}
    for axes, column in zip(panels, columns, strict=True):
        axes.set_title(shorten(column, 60))
        for (run, rows), pen in zip(runs.items(), pens(runs).values(), strict=True):
            if column in rows:
                means = rows.groupby("updates")[column].mean().dropna()
                (lines[run],) = axes.plot(means.index, means, marker="." if len(means) < 3 else None, **pen)
    panels[-1].set_xlabel("updates")
    legend(figure, lines)
    return figure


def _draw_trace(run: str, rows: pd.DataFrame) -> Figure:
    """Draw the decisions of ten minutes in the middle of the first episode, at the most congested signals."""
    rows = rows[rows["seed"] == rows["seed"].iloc[0]]
    rows = rows[(rows["time"] - (rows["time"].min() + rows["time"].max()) / 2).abs() <= _TRACE_SECONDS / 2]
    signals = rows.groupby("signal")["queue"].mean().nlargest(_MOST_TRACED_SIGNALS).index
    figure, panels = new_figure(
        2.8 + 0.8 * len(signals), len(signals) + 2, sharex=True, height_ratios=[1] * len(signals) + [2, 2]
    )
    lines = {}
    for axes, (signal, pen) in zip(panels, pens(signals).items(), strict=False):
        decisions = rows[rows["signal"] == signal]
        axes.step(decisions["time"], decisions["phase"], where="pre", **pen)
        axes.set_ylabel("phase")
        axes.yaxis.set_major_locator(MaxNLocator(integer=True))
        (lines[signal],) = panels[-2].plot(decisions["time"], decisions["queue"], **pen)
        panels[-1].plot(decisions["time"], decisions["reward"], **pen)
    panels[0].set_title(f"{shorten(run, 60)}: decisions with seed {rows['seed'].iloc[0]}")
    panels[-2].set_ylabel("queue (vehicles)")
    panels[-1].set(ylabel="reward per decision", xlabel="simulation time (s)")
    legend(figure, lines)
    return figure


def _draw_queues(run: str, rows: pd.DataFrame) -> Figure:
    """Draw the longest queues over time, as the mean over seeds."""
    table = rows.groupby(["signal", "seed", "time"])["queue"].sum().groupby(["signal", "time"]).mean().unstack(0)
    table = table[table.mean().nlargest(_MOST_QUEUES).index]
    figure, (axes,) = new_figure(4.2)
    lines = {
        signal: axes.plot(table.index, table[signal], linewidth=1, **pen)[0] for signal, pen in pens(table).items()
    }
    axes.set(
        xlabel="simulation time (s)", ylabel="queue (vehicles)", title=f"{run}: the longest queues, mean over seeds"
    )
    legend(figure, lines)
    return figure
