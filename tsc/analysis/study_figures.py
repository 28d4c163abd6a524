"""The figures of a comparison that span conditions or scenarios."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from tsc.analysis.comparison_figures import Drawn, Pens
from tsc.analysis.export import by_condition, metric_of
from tsc.analysis.style import COLUMN, axis_for_scores, error_bars, legend, new_figure, shorten, styled


@styled()
def draw_condition(summary: pd.DataFrame, name: str, held: str, pens: Pens) -> Drawn:
    """The metric against the option `name`, on one scenario. `held` says at what the other options are."""
    metric, values = metric_of(summary), list(summary[name].unique())
    numeric = pd.api.types.is_numeric_dtype(summary[name]) and summary[name].notna().all()
    places = dict(zip(values, values if numeric else range(len(values)), strict=True))
    gap = np.diff(sorted(places.values())).min() if len(values) > 1 else 1
    entries, lines = summary.groupby("controller", sort=False), {}
    figure, (axes,) = new_figure(2.3, width=COLUMN)
    for at, (controller, rows) in enumerate(entries):
        rows = rows.assign(place=rows[name].map(places)).sort_values("place")
        aside = gap * min(0.03, 0.3 / len(entries)) * (at - (len(entries) - 1) / 2)
        bars, _ = error_bars(rows, metric.name)
        look = {**pens[controller], "markevery": None, **({} if numeric else {"linestyle": "none"})}
        lines[controller] = axes.errorbar(rows["place"] + aside, rows[metric.name], bars, elinewidth=0.6, **look)[0]
    axis_for_scores(axes, summary[metric.name], ends=error_bars(summary, metric.name)[1])
    axes.set_xticks(list(places.values()), [f"{own:g}" if numeric else shorten(str(own), 14) for own in values])
    axes.set(xlabel=name.replace("_", " "), ylabel=metric.label)
    legend(figure, lines)
    text = f"Means with their intervals, cut at zero and set a little apart sideways.{f' At {held}.' * bool(held)}"
    return Drawn(f"by-{name.replace('_', '-')}", f"By {name.replace('_', ' ')}", text, figure)


@styled()
def draw_overall(overall: pd.DataFrame, varied: Sequence[str], pens: Pens) -> list[Drawn]:
    metric, baseline, drawn = metric_of(overall), overall["baseline"].iloc[0], []
    parts = list(by_condition(overall, varied))
    labels = list(overall["controller"].unique())
    for column, level, name, title, axis in (
        ("change_percent", 0, "change", "Relative change", f"change in {metric.words} (%)"),
        ("improvement_probability", 0.5, "probability", "Probability of improvement", "probability of improvement"),
    ):
        if overall[column].isna().all():
            continue
        figure, panels = new_figure(
            0.4 + len(parts) * (0.35 + 0.14 * len(labels)), len(parts), width=COLUMN, sharex=True
        )
        for axes, (words, part) in zip(panels, parts, strict=True):
            axes.axvline(level, color="black", linewidth=0.6)
            for row in part.to_dict("records"):
                place, pen = labels.index(row["controller"]), pens[row["controller"]]
                axes.plot([row[f"{column}_low"], row[f"{column}_high"]], [place] * 2, color="black", linewidth=0.8)
                axes.plot(row[column], place, color=pen["color"], marker=pen["marker"])
            axes.set_yticks(range(len(labels)), [shorten(label, 22) for label in labels])
            axes.set(ylim=(len(labels) - 0.5, -0.5), title=shorten(words, 34))
        panels[-1].set_xlabel(axis)
        text = f"Against {baseline}, over all scenarios, with bootstrap intervals."
        drawn.append(Drawn(name, title, text, figure))
    return drawn
