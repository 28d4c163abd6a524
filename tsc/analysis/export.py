"""The summary of a comparison as text: for the terminal, the report, Markdown and LaTeX."""

import math
import re
from pathlib import Path

import pandas as pd

from tsc.analysis.statistics import CONFIDENCE
from tsc.store.files import write_atomically

_LATEX = {
    **{letter: f"\\{letter}" for letter in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # after a line break it would start an argument
    "*": "{*}",
    "±": r"$\pm$",
}


def _with_interval(mean: float, high: float, sign: str = "") -> str:
    """A narrow interval gets the digits that it needs, and one that seeds leave empty is not shown."""
    if math.isnan(mean):
        return ""
    if not (half := high - mean) > 1e-5:
        return f"{mean:{sign}.1f}"
    digits = max(1, math.ceil(-math.log10(2 * half) + 1e-9))
    return f"{mean:{sign}.{digits}f} ± {half:.{digits}f}"


def cells(summary: pd.DataFrame) -> tuple[list[str], list[list[str]]]:
    """The header and the rows of one scenario's table."""
    header = [
        "controller",
        "delay (s)",
        "difference (s)",
        "verdict",
        "gridlocks",
        "outside",
        "worst wait (s)",
        "brakings",
        "collisions",
    ]
    walkers = "person_wait" in summary and summary["person_wait"].notna().all()
    people = "person_delay" in summary and ((summary["person_delay"] - summary["delay"]).abs() > 1e-3).any()
    approach = "approach_time" in summary and summary["approach_time"].notna().any()
    rows = [
        [
            row.controller,
            _with_interval(row.delay, row.delay_high),
            _with_interval(row.difference, row.difference_high, "+"),
            row.verdict,
            f"{row.gridlocks}/{row.episodes}",
            f"{row.undeparted:.1f}",
            f"{row.wait_max:.0f}",
            f"{row.emergency_brakings:.1f}",
            f"{row.collisions:.1f}",
            *([f"{row.person_wait:.1f}"] if walkers else []),
            *([f"{row.person_delay:.1f}"] if people else []),
            *([_with_interval(row.approach_time, row.approach_time_high)] if approach else []),
        ]
        for row in summary.itertuples()
    ]
    others = {"person wait (s)": walkers, "person delay (s)": people, "approach time (s)": approach}
    return header + [name for name, shown in others.items() if shown], rows


def caption(summary: pd.DataFrame) -> str:
    trainings = summary["trainings"].max()
    unit = "over test seeds" + " and trainings" * bool(trainings > 1)
    together = " Those of all the differences hold together." * bool(summary["difference"].count() > 1)
    single = " An algorithm was trained once, so its interval leaves out how trainings vary." if trainings == 1 else ""
    approach = " Approach time is the average travel time of the CityFlow papers; verdicts are by delay."
    return (
        f"Mean delay per vehicle and paired difference from {summary['baseline'].iloc[0]}, with {CONFIDENCE:.0%} "
        f"intervals {unit}.{together}{single} Vehicles left outside, emergency brakings and collisions are per "
        "episode." + approach * ("approach_time" in summary)
    )


def _markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]|#$~&])", r"\\\1", text).replace("<", "&lt;").replace(">", "&gt;")


def _latex(text: str) -> str:
    return "".join(_LATEX.get(letter, letter) for letter in text)


def write_tables(summary: pd.DataFrame, folder: Path) -> None:
    markdown, latex = [], [r"% Needs \usepackage{booktabs}."]
    for scenario, part in summary.groupby("scenario", sort=False):
        header, rows = cells(part)
        lines = [map(_markdown, header), [":--", *["--:"] * (len(header) - 1)], *(map(_markdown, row) for row in rows)]
        markdown += [f"### {_markdown(scenario)}", "", *(f"| {' | '.join(line)} |" for line in lines), ""]
        first, *rest = (" & ".join(map(_latex, row)) + r" \\" for row in (header, *rows))
        latex += [
            r"\begin{table*}",
            r"\centering\footnotesize\setlength{\tabcolsep}{4pt}",
            rf"\caption{{{_latex(f'{scenario}. {caption(summary)}')}}}",
            rf"\begin{{tabular}}{{l{'r' * (len(header) - 1)}}}",
            *(r"\toprule", first, r"\midrule", *rest, r"\bottomrule"),
            r"\end{tabular}",
            r"\end{table*}",
        ]
    write_atomically(folder / "summary.md", "\n".join([*markdown, _markdown(caption(summary)), ""]).encode())
    write_atomically(folder / "summary.tex", "\n".join([*latex, ""]).encode())
