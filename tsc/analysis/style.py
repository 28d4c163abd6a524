"""How every figure looks."""

import io
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from unicodedata import east_asian_width

import matplotlib
import matplotlib.ticker
import numpy as np
from matplotlib.figure import Figure

from tsc import disks
from tsc.analysis.fonts import give_fonts
from tsc.errors import InputError
from tsc.sim.metrics import Metric
from tsc.store.files import write_atomically

# Both sets are made for colour-blind readers.
_OKABE_ITO = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00")
_TOL = ("#332288", "#999933", "#882255", "#555555", "#DDCC77", "#AA4499", "#117733", "#BBBBBB", "#44AA99", "#CC6677")
COLOURS = _OKABE_ITO + _TOL
_LINES = ("-", "--", ":", "-.")
_MARKERS = "os^Dv<>PXph*d"
WIDTH, COLUMN = 7.0, 3.4  # inches: a paper's page and its column
_PIXELS = 1200  # across a picture

_SETTINGS: Any = {
    "text.parse_math": False,  # an id may hold dollar signs
    "font.size": 8,
    "legend.fontsize": 7,
    "axes.titlesize": 9,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.grid": True,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
    "lines.linewidth": 1.2,
    "lines.markersize": 4,
    "pdf.fonttype": 42,
}


def styled() -> Any:
    """Make a decorator that draws in this style, and leaves the user's matplotlib settings as they were."""
    return matplotlib.rc_context(_SETTINGS)


def pens(labels: Iterable[str]) -> dict[str, dict[str, Any]]:
    """Choose a colour for each label, and a new kind of line once the colours run out."""
    return {
        label: {"color": COLOURS[at % len(COLOURS)], "linestyle": _LINES[at // len(COLOURS) % len(_LINES)]}
        for at, label in enumerate(labels)
    }


def marked_pens(labels: Iterable[str]) -> dict[str, dict[str, Any]]:
    """Choose a colour, a marker and a kind of line for each label, so that they also differ in grey."""
    return {
        label: {
            "color": COLOURS[at % len(COLOURS)],
            "linestyle": _LINES[at % len(_LINES)],
            "marker": _MARKERS[at % len(_MARKERS)],
            "markeredgecolor": "black",
            "markeredgewidth": 0.3,
            "markevery": (0.03 * (at % 7), 0.21),
        }
        for at, label in enumerate(labels)
    }


def shorten(text: str, most: int = 28) -> str:
    """Cut the middle out of a text that has more than `most` characters."""
    return text if len(text) <= most else f"{text[: most // 2 - 1]}\u2026{text[-(most // 2) :]}"


def new_figure(
    height: float, rows: int = 1, columns: int = 1, width: float = WIDTH, **options: Any
) -> tuple[Figure, list[Any]]:
    """Make a figure of this size in inches, and list its panels row by row."""
    figure = Figure(figsize=(width, height), layout="constrained")
    return figure, list(figure.subplots(rows, columns, squeeze=False, **options).ravel())


def legend(figure: Figure, lines: dict[str, Any]) -> None:
    """Add a legend of `lines`, given by their labels, below the axes, which keep their size."""
    if lines:
        labels = [shorten(label, 40) for label in lines]
        letters = max(sum(2 if east_asian_width(letter) == "W" else 1 for letter in label) for label in labels)
        columns = max(1, min(6, int(17 * figure.get_figwidth()) // (letters + 7)))
        figure.set_figheight(figure.get_figheight() + 0.15 * -(-len(labels) // columns))
        look = {"ncols": columns, "handlelength": 2.6, "handletextpad": 0.4, "columnspacing": 1}
        # The handles are passed, or a label that starts with _ would be hidden.
        figure.legend(list(lines.values()), labels, loc="outside lower center", **look)


def axis_for_scores(axes: Any, values: Any, axis: str = "y", ends: Any = ()) -> None:
    """Fit an axis to the `values` and the `ends` of their intervals.

    It starts at zero, or is logarithmic where jams would flatten all else.
    """
    least = np.nanmin([*values])
    low, high = np.nanmin([*values, *ends]), np.nanmax([*values, *ends])
    set_scale = getattr(axes, f"set_{axis}scale")
    set_limits = getattr(axes, f"set_{axis}lim")
    ticks = getattr(axes, f"{axis}axis")
    if not 0 < 6 * least < high:
        set_limits(min(low * 1.08, 0), max(high * 1.08, 0) if low < 0 else high * 1.08 or 1)
        return
    if high < 40 * least:
        per_decade = [1, 2, 5]
    elif high < 400 * least:
        per_decade = [1, 3]
    else:
        per_decade = [1]
    steps = matplotlib.ticker.LogLocator(subs=per_decade)
    if low < least / 3:
        set_scale("symlog", linthresh=least, linscale=0.3)
        ticks.set_ticks([0, *(tick for tick in steps.tick_values(least, high) if tick > least / 1.5)])
        set_limits(-0.1 * least, high * 1.15)
    else:
        set_scale("log")
        ticks.set_major_locator(steps)
        set_limits(max(tick for tick in steps.tick_values(low / 10, high) if tick < low), high * 1.15)
    ticks.set_major_formatter("{x:g}")
    ticks.set_minor_formatter(matplotlib.ticker.NullFormatter())


def error_bars(rows: Any, metric: Metric) -> tuple[Any, list[float]]:
    """Find the lengths of the bars below and above a metric's means, and their ends. A built-in one's are cut at 0."""
    name, floor = metric.name, 0 if metric.is_built_in else None
    mean = rows[name]
    low, high = rows[f"{name}_low"].clip(lower=floor).fillna(mean), rows[f"{name}_high"].fillna(mean)
    return np.array([mean - low, high - mean]).clip(0), [*low, *high]


@styled()
def render(figure: Figure, kind: str = "png") -> bytes:
    """Turn a figure into the bytes of a file of this `kind`, such as png or pdf."""
    buffer = io.BytesIO()
    outlines: Any = {"pdf.fonttype": 3} if give_fonts(figure) else {}  # many CJK fonts are no TrueType
    with matplotlib.rc_context(outlines), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(buffer, format=kind, dpi=_PIXELS / figure.get_figwidth())
    return buffer.getvalue()


def keep_layout(figure: Figure) -> None:
    """Keep the panels of a figure that has been rendered where they are. Placing them takes half of a rendering."""
    with matplotlib.rc_context({"figure.autolayout": False, "figure.constrained_layout.use": False}):
        figure.set_layout_engine(None)


def save(figure: Figure, path: Path) -> Path:
    """Write a figure in the format that the path's suffix names, and return the path."""
    try:
        with disks.writing_to(path.parent):
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, render(figure, path.suffix[1:]))
    except (PermissionError, NotADirectoryError, FileExistsError) as error:
        raise InputError(f"{path} cannot be written ({error.strerror}). Give another --out.") from None
    return path
