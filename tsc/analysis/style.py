"""How every figure looks."""

import io
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import matplotlib
import matplotlib.ticker
from matplotlib.figure import Figure

from tsc.errors import InputError
from tsc.store.files import write_atomically

# Both sets are made for colour-blind readers.
_OKABE_ITO = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00")
_TOL = ("#332288", "#999933", "#882255", "#555555", "#DDCC77", "#AA4499", "#117733", "#BBBBBB", "#44AA99", "#CC6677")
COLOURS = _OKABE_ITO + _TOL
_LINES = ("-", "--", ":", "-.")
WIDTH = 8.0  # inches

_SETTINGS: Any = {
    "text.parse_math": False,  # an id may hold dollar signs
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.grid": True,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
    "lines.linewidth": 1.4,
    "pdf.fonttype": 42,
}


def styled() -> Any:
    """A decorator for functions that draw. It leaves the user's own matplotlib settings as they were."""
    return matplotlib.rc_context(_SETTINGS)


def pens(labels: Iterable[str]) -> dict[str, dict[str, Any]]:
    """A colour for each label, and a new kind of line once the colours run out."""
    return {
        label: {"color": COLOURS[at % len(COLOURS)], "linestyle": _LINES[at // len(COLOURS) % len(_LINES)]}
        for at, label in enumerate(labels)
    }


def shorten(text: str, most: int = 28) -> str:
    return text if len(text) <= most else f"{text[: most // 2 - 1]}\u2026{text[-(most // 2) :]}"


def new_figure(height: float, rows: int = 1, columns: int = 1, **options: Any) -> tuple[Figure, list[Any]]:
    figure = Figure(figsize=(WIDTH, height), layout="constrained")
    return figure, list(figure.subplots(rows, columns, squeeze=False, **options).ravel())


def legend(figure: Figure, lines: dict[str, Any]) -> None:
    """Below the axes. Handles are passed, because matplotlib would hide a label that starts with an underscore."""
    if lines:
        labels = [shorten(label, 40) for label in lines]
        columns = max(1, min(6, 110 // (max(map(len, labels)) + 8)))
        figure.legend(list(lines.values()), labels, loc="outside lower center", ncols=columns)


def axis_for_delays(axes: Any, values: Any, axis: str = "y") -> None:
    """From zero, or logarithmic when jams would flatten all else."""
    if values.min() > 0 and values.max() > 6 * values.min():
        getattr(axes, f"set_{axis}scale")("log")
        ticks = getattr(axes, f"{axis}axis")
        ticks.set_major_locator(matplotlib.ticker.LogLocator(subs=(1, 2, 5)))
        ticks.set_major_formatter("{x:g}")
        ticks.set_minor_formatter(matplotlib.ticker.NullFormatter())
    else:
        getattr(axes, f"set_{axis}lim")(min(values.min() * 1.08, 0), values.max() * 1.08 or 1)


@styled()
def render(figure: Figure, kind: str = "png") -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format=kind, dpi=150)
    return buffer.getvalue()


def save(figure: Figure, path: Path) -> Path:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, render(figure, path.suffix[1:]))
    except (PermissionError, NotADirectoryError, FileExistsError) as error:
        raise InputError(f"{path} cannot be written ({error.strerror}). Give another --out.") from None
    return path
