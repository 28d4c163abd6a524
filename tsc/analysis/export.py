"""The results of a comparison as tables of text: for the terminal, the report, Markdown and LaTeX."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from tsc.analysis.statistics import CONFIDENCE, TIE_MARGIN
from tsc.analysis.typesetting import Bold, TextTable
from tsc.sim.metrics import DELAY, Metric

_TRANSFER, _GRIDLOCK = "†", "‡"


def metric_of(summary: pd.DataFrame) -> Metric:
    return Metric.named(summary["metric"].iloc[0])


def _with_interval(mean: float, high: float, sign: str = "", digits: int = 1) -> str:
    """A narrow interval gets the digits that it needs, and one that seeds leave empty is not shown."""
    if math.isnan(mean):
        return ""
    if not (half := high - mean) > 1e-5:
        return f"{mean:{sign}.{digits}f}"
    digits = max(digits, math.ceil(-math.log10(2 * half) + 1e-9))
    return f"{mean:{sign}.{digits}f} ± {half:.{digits}f}"


def _cell(row: Mapping[str, Any], name: str, metric: Metric, sign: str = "") -> str:
    return _with_interval(row[name], row[f"{name}_high"], sign, 2 if metric.name in ("stops", "gridlock") else 1)


def condition_in_words(row: Mapping[str, Any], varied: Sequence[str]) -> str:
    values = (f"{row[name]:.10g}" if isinstance(row[name], float) else row[name] for name in varied)
    return ", ".join(f"{name.replace('_', '-')} {value}" for name, value in zip(varied, values, strict=True))


def by_condition(table: pd.DataFrame, varied: Sequence[str]) -> Iterator[tuple[str, pd.DataFrame]]:
    words = pd.Series([condition_in_words(row, varied) for row in table.to_dict("records")], table.index)
    return iter(table.groupby(words, sort=False))


def cells(summary: pd.DataFrame) -> tuple[list[str], list[list[str]]]:
    """The header and the rows of one case's table."""
    metric, rows = metric_of(summary), summary.to_dict("records")
    columns = {
        "controller": [row["controller"] for row in rows],
        metric.label: [_cell(row, metric.name, metric) for row in rows],
        metric.with_unit("difference"): [_cell(row, "difference", metric, "+") for row in rows],
        "verdict": [row["verdict"] for row in rows],
        DELAY.label: [_cell(row, "delay", DELAY) for row in rows],
        "gridlocks": [f"{row['gridlocks']}/{row['episodes']}" for row in rows],
    }
    walkers = "person_wait" in summary and summary["person_wait"].notna().all()
    people = "person_delay" in summary and ((summary["person_delay"] - summary["delay"]).abs() > 1e-3).any()
    means = {"undeparted": "outside", "wait_max": "worst wait (s)", "emergency_brakings": "brakings"}
    means |= {"collisions": "collisions"} | ({"person_wait": "person wait (s)"} if walkers else {})
    means |= {"person_delay": "person delay (s)"} if people else {}
    for name in (name for name in means if name != metric.name):
        columns[means[name]] = [f"{row[name]:.{int(name != 'wait_max')}f}" for row in rows]
    if "approach_time" in summary and summary["approach_time"].notna().any():
        columns["approach time (s)"] = [_cell(row, "approach_time", DELAY) for row in rows]
    return list(columns), [list(row) for row in zip(*columns.values(), strict=True)]


def _intervals(summary: pd.DataFrame) -> str:
    return f"{CONFIDENCE:.0%} intervals over test seeds" + " and trainings" * bool(summary["trainings"].max() > 1)


def _trained_once(summary: pd.DataFrame) -> str:
    text = " An algorithm was trained once, so its interval leaves out how trainings vary."
    return text * bool((summary["trainings"] == 1).any())


def caption(summary: pd.DataFrame) -> str:
    metric = metric_of(summary)
    together = " Those of all the differences hold together." * bool(summary["difference"].count() > 1)
    approach = f" Approach time is the average travel time of the CityFlow papers; verdicts are by {metric.words}."
    return (
        f"Mean {metric.words}{' per vehicle' * (metric == DELAY)} and paired difference from "
        f"{summary['baseline'].iloc[0]}, with {_intervals(summary)}.{together}{_trained_once(summary)} Vehicles left "
        "outside, emergency brakings and collisions are per episode." + approach * ("approach_time" in summary)
    )


def case_tables(summary: pd.DataFrame, varied: Sequence[str]) -> list[TextTable]:
    text = caption(summary)
    return [
        TextTable(", ".join(filter(None, [scenario, words])), *cells(part), text)
        for scenario, own in summary.groupby("scenario", sort=False)
        for words, part in by_condition(own, varied)
    ]


def paper_tables(
    summary: pd.DataFrame, varied: Sequence[str], labels: Sequence[str], names: Mapping[str, str]
) -> list[TextTable]:
    """Entries by scenarios, once for each condition. With one scenario, the conditions are the columns."""
    metric, tables = metric_of(summary), []
    if len(names) == 1 and varied:
        parts = {next(iter(names.values())): dict(by_condition(summary, varied))}
    else:
        parts = {
            words: {name: part[part["scenario"] == scenario] for scenario, name in names.items()}
            for words, part in by_condition(summary, varied)
        }
    for words, columns in parts.items():
        found = [{row["controller"]: row for row in own.to_dict("records")} for own in columns.values()]
        rows = [[label, *(_marked(own.get(label), metric) for own in found)] for label in labels]
        title = ", ".join(filter(None, [metric.label[0].upper() + metric.label[1:], words]))
        tables.append(TextTable(title, ["controller", *columns], rows, _paper_caption(summary)))
    return tables


def _marked(row: Mapping[str, Any] | None, metric: Metric) -> str:
    if row is None:
        return "failed"
    text = _cell(row, metric.name, metric) + _TRANSFER * row["transfer"] + _GRIDLOCK * bool(row["gridlocks"])
    return Bold(text) if row["best"] else text


def _paper_caption(summary: pd.DataFrame) -> str:
    return (
        f"Means with {_intervals(summary)}; {'lower' if metric_of(summary).sign > 0 else 'higher'} is better. "
        f"Bold: the best of a column, and those within its interval or {TIE_MARGIN:.0%} of it that no other beats "
        "beyond noise."
        + f" {_TRANSFER} Trained on another scenario." * bool(summary["transfer"].any())
        + f" {_GRIDLOCK} Gridlock in some episodes, which stay in the mean." * bool(summary["gridlocks"].any())
        + _trained_once(summary)
    )


def paper_rows(summary: pd.DataFrame, varied: Sequence[str], names: Mapping[str, str]) -> list[dict[str, Any]]:
    """The same for a spreadsheet: each scenario has a mean, half its interval, and its marks in words."""
    metric = metric_of(summary).name
    rows: dict[tuple[str, str], dict[str, Any]] = {}
    for words, part in by_condition(summary, varied):
        for own in part.to_dict("records"):
            name, jams = names[own["scenario"]], f"gridlock {own['gridlocks']}/{own['episodes']}"
            marks = ["best"] * own["best"] + ["transfer"] * own["transfer"] + [jams] * bool(own["gridlocks"])
            row = rows.setdefault((words, own["controller"]), {key: own[key] for key in ("controller", *varied)})
            half = round(own[f"{metric}_high"] - own[metric], 6)
            row |= {name: own[metric], f"{name} interval": half, f"{name} marks": "; ".join(marks)}
    return list(rows.values())


def overall_tables(overall: pd.DataFrame, varied: Sequence[str]) -> list[TextTable]:
    metric, first = metric_of(overall), overall.iloc[0]

    def ranged(row: Mapping[str, Any], name: str, form: str) -> str:
        mean, low, high = (row[name + end] for end in ("", "_low", "_high"))
        return "" if math.isnan(mean) else f"{mean:{form}}" + f" ({low:{form}} to {high:{form}})" * (high > low)

    text = (
        f"The change is the geometric mean over scenarios of the ratio to {first.baseline}. The probability is that of "
        f"a better {metric.words} on the same scenario and seed. In brackets are {CONFIDENCE:.0%} bootstrap intervals "
        "over trainings and test seeds, each for itself."
    )
    return [
        TextTable(
            ", ".join(filter(None, [f"Against {first.baseline} on {first.scenarios} scenarios", words])),
            ["controller", f"change in {metric.words} (%)", "probability of improvement"],
            [
                [
                    row["controller"],
                    ranged(row, "change_percent", "+.1f"),
                    ranged(row, "improvement_probability", ".2f"),
                ]
                for row in part.to_dict("records")
            ],
            text,
        )
        for words, part in by_condition(overall, varied)
    ]
