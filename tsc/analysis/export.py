"""The results of a comparison as tables of text: for the terminal, the report, Markdown and LaTeX."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from tsc.analysis.marks import LOOKED_AHEAD
from tsc.analysis.statistics import CONFIDENCE
from tsc.analysis.typesetting import Bold, TextTable
from tsc.sim.metrics import DELAY, Metric

_TRANSFER, _GRIDLOCK = "†", "‡"
_TRAINED_ONCE = "An algorithm was trained once, so its interval leaves out how trainings vary."


def metric_of(summary: pd.DataFrame) -> Metric:
    """Find the metric that a summary is about."""
    return Metric.described(summary.iloc[0].to_dict())


def _with_interval(mean: float, high: float, sign: str = "", digits: int = 1, least: float = 1e-5) -> str:
    """Format a mean ± half its interval. A narrow interval gets more digits, and one below `least` is left out."""
    if math.isnan(mean):
        return ""
    half = high - mean
    if math.isnan(half) or half <= least:
        return f"{mean:{sign}.{digits}f}"
    digits = max(digits, math.ceil(-math.log10(2 * half) + 1e-9))
    return f"{mean:{sign}.{digits}f} ± {half:.{digits}f}"


def _cell(row: Mapping[str, Any], name: str, metric: Metric, sign: str = "") -> str:
    """Format the column `name` of a summary's row with its interval, in the digits that suit the `metric`."""
    digits = metric.decimals(row[metric.name], 2 if metric.name in ("stops", "gridlock") else 1)
    least = 1e-5 if metric.is_built_in else 10.0 ** -(digits + 4)
    return _with_interval(row[name], row[f"{name}_high"], sign, digits, least)


def _title(*parts: str) -> str:
    """Join the parts that are not empty with commas."""
    return ", ".join(filter(None, parts))


def condition_in_words(row: Mapping[str, Any], varied: Sequence[str]) -> str:
    """Describe the `varied` options of a row, as in "scale 1.5, min-green 10"."""
    values = (f"{row[name]:.10g}" if isinstance(row[name], float) else row[name] for name in varied)
    return ", ".join(f"{name.replace('_', '-')} {value}" for name, value in zip(varied, values, strict=True))


def by_condition(table: pd.DataFrame, varied: Sequence[str]) -> Iterator[tuple[str, pd.DataFrame]]:
    """Split a table by condition, and give each part with its condition in words."""
    words = pd.Series([condition_in_words(row, varied) for row in table.to_dict("records")], table.index)
    return iter(table.groupby(words, sort=False))


def cells(summary: pd.DataFrame, of_user: Sequence[Metric] = ()) -> tuple[list[str], list[list[str]]]:
    """Format the summary of one case as a header and rows of text. Each metric `of_user` has a column."""
    metric = metric_of(summary)
    rows = summary.to_dict("records")
    columns = {
        "controller": [row["controller"] for row in rows],
        metric.label: [_cell(row, metric.name, metric) for row in rows],
        metric.with_unit("difference"): [_cell(row, "difference", metric, "+") for row in rows],
        "verdict": [row["verdict"] for row in rows],
        DELAY.label: [_cell(row, "delay", DELAY) for row in rows],
        **{other.label: [_cell(row, other.name, other) for row in rows] for other in of_user},
        "gridlocks": [f"{row['gridlocks']}/{row['episodes']}" for row in rows],
    }
    headings = {
        "undeparted": "outside",
        "wait_max": "worst wait (s)",
        "emergency_brakings": "brakings",
        "collisions": "collisions",
    }
    if "person_wait" in summary and summary["person_wait"].notna().all():
        headings["person_wait"] = "person wait (s)"
    if "person_delay" in summary and ((summary["person_delay"] - summary["delay"]).abs() > 1e-3).any():
        headings["person_delay"] = "person delay (s)"
    for name, heading in headings.items():
        if name != metric.name:
            digits = 0 if name == "wait_max" else 1
            columns[heading] = [f"{row[name]:.{digits}f}" for row in rows]
    if "approach_time" in summary and summary["approach_time"].notna().any():
        columns["approach time (s)"] = [_cell(row, "approach_time", DELAY) for row in rows]
    return list(columns), [list(row) for row in zip(*columns.values(), strict=True)]


def _intervals_in_words(summary: pd.DataFrame) -> str:
    """Say what the intervals cover."""
    sources = "test seeds and trainings" if summary["trainings"].max() > 1 else "test seeds"
    return f"{CONFIDENCE:.0%} intervals over {sources}"


def caption(summary: pd.DataFrame) -> str:
    """Write the caption of the `case_tables`."""
    metric = metric_of(summary)
    subject = f"{metric.words} per vehicle" if metric == DELAY else metric.words
    baseline = summary["baseline"].iloc[0]
    sentences = [f"Mean {subject} and paired difference from {baseline}, with {_intervals_in_words(summary)}."]
    if summary["difference"].count() > 1:
        sentences.append("The intervals of the differences are widened for their number (Bonferroni).")
    if (summary["trainings"] == 1).any():
        sentences.append(_TRAINED_ONCE)
    sentences.append("Vehicles left outside, emergency brakings and collisions are per episode.")
    if "approach_time" in summary:
        sentences.append(
            f"Approach time is the average travel time of the CityFlow papers; verdicts are by {metric.words}."
        )
    return " ".join(sentences)


def case_tables(summary: pd.DataFrame, varied: Sequence[str], of_user: Sequence[Metric] = ()) -> list[TextTable]:
    """Make a table for each scenario and condition, with every controller's means and verdict."""
    text = caption(summary)
    return [
        TextTable(_title(scenario, words), *cells(part, of_user), text)
        for scenario, rows in summary.groupby("scenario", sort=False)
        for words, part in by_condition(rows, varied)
    ]


def paper_tables(
    summary: pd.DataFrame, varied: Sequence[str], labels: Sequence[str], names: Mapping[str, str]
) -> list[TextTable]:
    """Make a table of entries by scenarios for each condition. With one scenario, the conditions are the columns.

    Args:
        summary: What `summarise` returned, with a column `transfer`.
        varied: The options that make up a condition.
        labels: The entries in the order of their rows, failed ones included.
        names: The heading of each scenario.
    """
    metric = metric_of(summary)
    if len(names) == 1 and varied:
        columns_by_title = {next(iter(names.values())): dict(by_condition(summary, varied))}
    else:
        columns_by_title = {
            words: {name: part[part["scenario"] == scenario] for scenario, name in names.items()}
            for words, part in by_condition(summary, varied)
        }
    tables = []
    for words, columns in columns_by_title.items():
        cases = [{row["controller"]: row for row in case.to_dict("records")} for case in columns.values()]
        rows = [[label, *(_marked_cell(case.get(label), metric) for case in cases)] for label in labels]
        title = _title(metric.label[0].upper() + metric.label[1:], words)
        tables.append(TextTable(title, ["controller", *columns], rows, _paper_caption(summary)))
    return tables


def _marked_cell(row: Mapping[str, Any] | None, metric: Metric) -> str:
    """Format a mean with its marks for transfer and gridlock, in bold if it is the best. A failed entry has no row."""
    if row is None:
        return "failed"
    text = _cell(row, metric.name, metric)
    if row["transfer"]:
        text += _TRANSFER
    if row["gridlocks"]:
        text += _GRIDLOCK
    return Bold(text) if row["best"] else text


def _paper_caption(summary: pd.DataFrame) -> str:
    """Write the caption of the `paper_tables`."""
    direction = "lower" if metric_of(summary).sign > 0 else "higher"
    sentences = [
        f"Means with {_intervals_in_words(summary)}; {direction} is better.",
        "Bold: the best mean of a column, whether or not its lead is beyond noise.",
    ]
    if summary["transfer"].any():
        sentences.append(f"{_TRANSFER} Trained on another scenario.")
    if summary["gridlocks"].any():
        sentences.append(f"{_GRIDLOCK} Gridlock in some episodes, which stay in the mean.")
    if (summary["trainings"] == 1).any():
        sentences.append(_TRAINED_ONCE)
    return " ".join(sentences)


def paper_rows(summary: pd.DataFrame, varied: Sequence[str], names: Mapping[str, str]) -> list[dict[str, Any]]:
    """Lay out the `paper_tables` for a spreadsheet: each scenario has a mean, half its interval, and its marks."""
    metric = metric_of(summary)
    keys = ("controller", *varied)
    headings = _distinct_headings(names, keys)
    rows: dict[tuple[str, str], dict[str, Any]] = {}
    for words, part in by_condition(summary, varied):
        for result in part.to_dict("records"):
            marks = [mark.replace("_", " ") for mark in ("best", "transfer", LOOKED_AHEAD) if result[mark]]
            if result["gridlocks"]:
                marks.append(f"gridlock {result['gridlocks']}/{result['episodes']}")
            mean = result[metric.name]
            half = round(result[f"{metric.name}_high"] - mean, metric.decimals(mean, 2) + 4)
            row = rows.setdefault((words, result["controller"]), {key: result[key] for key in keys})
            row.update(zip(headings[result["scenario"]], (mean, half, "; ".join(marks)), strict=True))
    return list(rows.values())


def _distinct_headings(names: Mapping[str, str], keys: Sequence[str]) -> dict[str, list[str]]:
    """Name the three columns of each scenario, so that none takes the place of another or of one of the `keys`."""
    taken = set(keys)
    headings = {}
    for scenario, name in names.items():
        columns = [name, f"{name} interval", f"{name} marks"]
        while not taken.isdisjoint(columns):
            columns = [f"scenario {column}" for column in columns]
        taken.update(columns)
        headings[scenario] = columns
    return headings


def _with_range(row: Mapping[str, Any], name: str, form: str) -> str:
    """Format the column `name` by the specification `form`, with the ends of its interval in brackets."""
    mean, low, high = row[name], row[f"{name}_low"], row[f"{name}_high"]
    if math.isnan(mean):
        return ""
    return f"{mean:{form}} ({low:{form}} to {high:{form}})" if high > low else f"{mean:{form}}"


def overall_tables(overall: pd.DataFrame, varied: Sequence[str]) -> list[TextTable]:
    """Make a table for each condition of how the entries do against the baseline over all scenarios."""
    metric = metric_of(overall)
    first = overall.iloc[0]
    header = ["controller", f"change in {metric.words} (%)", "probability of improvement"]
    text = (
        f"The change is the geometric mean over scenarios of the ratio to {first.baseline}. The probability is that of "
        f"a better {metric.words} on the same scenario and seed. In brackets are {CONFIDENCE:.0%} bootstrap intervals "
        "over trainings and test seeds, each for itself."
    )
    if overall["change_percent"].isna().any():
        text += " There is no ratio where a mean is not above zero."
    tables = []
    for words, part in by_condition(overall, varied):
        rows = [
            [
                row["controller"],
                _with_range(row, "change_percent", "+.1f"),
                _with_range(row, "improvement_probability", ".2f"),
            ]
            for row in part.to_dict("records")
        ]
        title = _title(f"Against {first.baseline} on {first.scenarios} scenarios", words)
        tables.append(TextTable(title, header, rows, text))
    return tables
