"""report.html: one file, with its figures inside it."""

import base64
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import pandas as pd

from tsc.analysis import export
from tsc.analysis.comparison_figures import Scene, draw_scene
from tsc.analysis.style import pens, save
from tsc.store.files import slug, write_atomically


class Context(NamedTuple):
    command: str
    record: dict[str, Any]  # run.json
    failures: Sequence[tuple[str, str, str]]  # controller, scenario, cause
    notes: Sequence[str]


def _headline(summary: pd.DataFrame) -> str:
    best = summary.loc[summary["delay"].idxmin()]
    text = f"{best.controller} has the lowest mean delay, {best.delay:.1f} s"
    if best.verdict == "better":
        return f"{text}: {-best.difference_percent:.0f}% below {best.baseline}."
    if best.verdict == "within noise":
        return f"{text}, but its difference from {best.baseline} is within noise."
    return f"{text}."


def write_report(
    folder: Path, summary: pd.DataFrame, scenes: Sequence[Scene], labels: Sequence[str], context: Context
) -> None:
    """Also writes each figure to figures/, as PNG and PDF."""
    pen, sections = pens(labels), []
    for scene in scenes:
        own = summary[summary["scenario"] == scene.label]
        figures = []
        for drawn in draw_scene(scene, own, pen):
            stem = f"{slug(scene.label)}-{drawn.name}"
            picture, _ = (save(drawn.figure, folder / "figures" / f"{stem}.{kind}") for kind in ("png", "pdf"))
            figures.append((drawn, base64.b64encode(picture.read_bytes()).decode()))
        sections.append(
            {"label": scene.label, "headline": _headline(own), "table": export.cells(own), "figures": figures}
        )
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=jinja2.StrictUndefined
    )
    page = environment.get_template("report.html.jinja").render(
        sections=sections, caption=export.caption(summary), pens=pen, **context._asdict()
    )
    write_atomically(folder / "report.html", page.encode())
