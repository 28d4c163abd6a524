"""report.html: one file, with its figures inside it."""

import base64
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import pandas as pd

from tsc.analysis.comparison_figures import Drawn, Pens
from tsc.analysis.export import metric_of
from tsc.analysis.junctions.chapter import Chapter
from tsc.analysis.marks import LOOKED_AHEAD
from tsc.analysis.style import COLUMN, keep_layout, save
from tsc.analysis.typesetting import Bold, TextTable
from tsc.store.files import write_atomically


class Picture(NamedTuple):
    """A figure of the report, saved as files."""

    title: str
    caption: str
    narrow: bool  # whether it fits one column of a paper
    files: list[Path]  # the PNG, then the PDF

    @staticmethod
    def of(drawn: Drawn, stem: Path) -> "Picture":
        """Save a figure as PNG and PDF, under names that begin with `stem`."""
        files = [save(drawn.figure, Path(f"{stem}-{drawn.name}.png"))]
        keep_layout(drawn.figure)
        files.append(save(drawn.figure, Path(f"{stem}-{drawn.name}.pdf")))
        return Picture(drawn.title, drawn.caption, drawn.figure.get_figwidth() <= COLUMN, files)

    @property
    def encoded(self) -> str:
        """The PNG in Base64, for the page to embed."""
        return base64.b64encode(self.files[0].read_bytes()).decode()


class Section(NamedTuple):
    """The part of the report about one scenario. Each table comes with its headline."""

    label: str
    tables: Sequence[tuple[str, TextTable]]
    pictures: Sequence[Picture]
    chapter: Chapter | None = None  # on who gains and who loses


class Lamps(NamedTuple):
    """What the audit found, in sentences."""

    verdict: str
    faults: list[str]
    cuts: list[str]


class Context(NamedTuple):
    """What the report tells besides the results: how to repeat them, what failed, and what the audit found."""

    opening: Sequence[str]  # the paragraphs that stand first
    command: str
    record: dict[str, Any]  # run.json
    failures: Sequence[tuple[str, str, str]]  # controller, case, cause
    notes: Sequence[str]
    varied: Sequence[str]
    lamps: Lamps
    jams: Sequence[str]  # a line for each entry and case that has any


def headline(summary: pd.DataFrame) -> str:
    """Say in a sentence which controller has the best mean in one case, and whether it beats the baseline."""
    metric = metric_of(summary)
    ranked = summary[summary[LOOKED_AHEAD] == 0]
    if ranked.empty:
        return "Every controller looked ahead, so none is ranked."
    best = ranked.loc[(metric.sign * ranked[metric.name]).idxmin()]
    end, side = ("lowest", "below") if metric.sign > 0 else ("highest", "above")
    text = f"{best.controller} has the {end} mean {metric.words}, {metric.amount(best[metric.name])}"
    if len(ranked) < len(summary):
        text = f"Of those that do not look ahead, {text}"
    if best.verdict == "better" and pd.notna(best.difference_percent):
        return f"{text}: {abs(best.difference_percent):.0f}% {side} {best.baseline}."
    if best.verdict == "within noise":
        return f"{text}, but its difference from {best.baseline} is within noise."
    return f"{text}."


def write_report(
    folder: Path,
    tables: Sequence[TextTable],
    pictures: Sequence[Picture],
    sections: Sequence[Section],
    pens: Pens,
    context: Context,
) -> None:
    """Write report.html in the `folder`. `tables` and `pictures` are those that span the `sections`."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=jinja2.StrictUndefined
    )
    environment.tests["bold"] = lambda cell: isinstance(cell, Bold)
    page = environment.get_template("report.html.jinja").render(
        tables=tables, pictures=pictures, sections=sections, pens=pens, **context._asdict()
    )
    write_atomically(folder / "report.html", page.encode())
