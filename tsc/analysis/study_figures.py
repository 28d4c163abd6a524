"""The figures of a comparison that span conditions or scenarios."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from tsc.analysis.comparison_figures import Drawn, Pens
from tsc.analysis.export import by_condition, metric_of
from tsc.analysis.style import COLUMN, axis_for_scores, error_bars, legend, new_figure, shorten, styled
from tsc.store.files import slug

_LARGE_PERCENT = 400


@styled()
def draw_condition(summary: pd.DataFrame, name: str, held: str, pens: Pens) -> Drawn:
    """Draw the metric against the option `name`, on one scenario. `held` gives the other options in words."""
    metric = metric_of(summary)
    values = list(summary[name].unique())
    numeric = pd.api.types.is_numeric_dtype(summary[name]) and summary[name].notna().all()
    places = dict(zip(values, values if numeric else range(len(values)), strict=True))
    gap = np.diff(sorted(places.values())).min() if len(values) > 1 else 1
    entries = summary.groupby("controller", sort=False)
    lines = {}
    figure, (axes,) = new_figure(2.3, width=COLUMN)
    for at, (controller, rows) in enumerate(entries):
        rows = rows.assign(place=rows[name].map(places)).sort_values("place")
        aside = gap * min(0.06, (0.3 if numeric else 0.7) / len(entries)) * (at - (len(entries) - 1) / 2)
        bars, _ = error_bars(rows, metric)
        look = {**pens[controller], "markevery": None}
        if not numeric:
            look["linestyle"] = "none"
        lines[controller] = axes.errorbar(rows["place"] + aside, rows[metric.name], bars, elinewidth=0.6, **look)[0]
    axis_for_scores(axes, summary[metric.name], ends=error_bars(summary, metric)[1])
    axes.set_xticks(list(places.values()), [f"{value:g}" if numeric else shorten(str(value), 14) for value in values])
    axes.set(xlabel=name.replace("_", " "), ylabel=metric.label)
    legend(figure, lines)
    cut = " cut at zero and" if metric.is_built_in else ""
    text = f"Means with their intervals,{cut} set a little apart sideways."
    if held:
        text += f" At {held}."
    return Drawn(f"by-{name.replace('_', '-')}", f"By {name.replace('_', ' ')}", text, figure)


@styled()
def draw_overall(overall: pd.DataFrame, varied: Sequence[str], pens: Pens) -> list[Drawn]:
    """Draw each entry's change from the baseline and its probability of improvement, for each condition."""
    metric = metric_of(overall)
    drawn = []
    for words, part in by_condition(overall, varied):
        suffix = f"-{slug(words)}" if words else ""
        condition = f", at {words}" if words else ""
        text = f"Against {part['baseline'].iloc[0]} over all scenarios{condition}, with intervals."
        if part["change_percent"].notna().any():
            figure = _draw_by_entry(part, "change_percent", 0, f"change in {metric.words} (%)", pens)
            drawn.append(Drawn(f"change{suffix}", "Relative change", text, figure))
        figure = _draw_by_entry(part, "improvement_probability", 0.5, "probability of improvement", pens)
        drawn.append(Drawn(f"probability{suffix}", "Probability of improvement", text, figure))
    return drawn


def _draw_by_entry(rows: pd.DataFrame, column: str, level: float, label: str, pens: Pens) -> Figure:
    """Draw each entry's value of a `column` with its interval, and a line at the baseline's `level`."""
    figure, (axes,) = new_figure(0.7 + 0.17 * len(rows), width=COLUMN)
    axes.axvline(level, color="black", linewidth=0.6)
    for place, row in enumerate(rows.to_dict("records")):
        axes.plot([row[f"{column}_low"], row[f"{column}_high"]], [place] * 2, color="black", linewidth=0.8)
        axes.plot(row[column], place, **{**pens[row["controller"]], "markevery": None})
    if rows[f"{column}_high"].max() > _LARGE_PERCENT:
        axes.set_xscale("symlog", linthresh=100)
        axes.xaxis.set_major_formatter("{x:g}")
    axes.set_yticks(range(len(rows)), [shorten(name, 22) for name in rows["controller"]])
    axes.set(ylim=(len(rows) - 0.5, -0.5), xlabel=label)
    return figure
