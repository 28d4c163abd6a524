"""report.html: one file, with its figures inside it."""

import base64
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import jinja2

from tsc.analysis.comparison_figures import Drawn, Pens
from tsc.analysis.junctions.chapter import Chapter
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
    """The part of the report about one scenario."""

    label: str
    tables: Sequence[TextTable]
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
