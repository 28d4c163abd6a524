"""The `plot` command."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from tsc.config.policy import locate_run
from tsc.config.settings import Origin
from tsc.config.sources import gather_for
from tsc.console import Console
from tsc.errors import InputError
from tsc.options import option
from tsc.store.folder import read_record
from tsc.store.shipped import FOLDER
from tsc.store.tables import read_frame

if TYPE_CHECKING:
    import pandas as pd

_ELSEWHERE = {"compare": "report.html and figures/", "tune": "trials.csv", "retime": "timing.html"}
_REQUIRED = {
    "episodes": ("kind", "seed", "delay"),
    "progress": ("seconds", "signal", "updates", "replay_size", "transitions"),
    "trace": ("seed", "time", "signal", "phase", "queue", "reward"),
    "series": ("seed", "time", "signal", "queue"),
}


@dataclass(frozen=True)
class PlotOptions:
    """The options of `plot`."""

    positional: ClassVar[str] = "runs"
    runs: tuple[str, ...] = option((), "run folders, finished or in progress", paths=True)
    out: str | None = option(None, "the folder for the plots (default: plots/ in the first run)", paths=True)
    quiet: bool = option(False, "print nothing but errors")


OPTIONS = (PlotOptions,)
EVERYDAY = ("runs", "out")


def plot(**options: Any) -> list[Path]:
    """Draw the tables of one or more runs, finished or not. Returns the pictures."""
    chosen = gather_for("plot", OPTIONS, options).build(PlotOptions)
    if not chosen.runs:
        raise InputError("plot needs a run folder, as in: plot runs/dqn")
    paths = [locate_run(name, Origin()) for name in chosen.runs]
    if FOLDER in paths:
        raise InputError("pretrained comes without its episodes. Run evaluate with it, and plot that folder.")
    names = [path.resolve().name for path in paths]
    labels = names if len(set(names)) == len(names) else chosen.runs
    runs = [_read_tables(path) for path in paths]

    from tsc.analysis import curves, marks  # matplotlib is slow to load, so a typo is refused first
    from tsc.analysis.style import save

    unranked = ["episodes" in run and marks.looked_ahead(run["episodes"]).any() for run in runs]
    tables: dict[str, dict[str, pd.DataFrame]] = {name: {} for name in _REQUIRED}
    for run, label, is_unranked in zip(runs, labels, unranked, strict=True):
        for name, table in run.items():
            tables[name][marks.marked(label) if is_unranked else label] = table
    figures = curves.run_figures(**tables)
    if any(unranked):
        marks.add_footnote(dict(figures)["delay"])

    folder = Path(chosen.out or paths[0] / "plots")
    suffix = "-combined" if len(paths) > 1 and not chosen.out else ""
    files = [save(figure, folder / f"{name}{suffix}.png") for name, figure in figures]
    console = Console(chosen.quiet)
    for label, episodes in tables["episodes"].items():
        for kind, rows in episodes.groupby("kind"):
            console.say(f"{label}: {len(rows)} {kind} episodes, mean delay {rows['delay'].mean():.2f} s")
    if any(unranked):
        console.say(marks.FOOTNOTE)
    console.say("\n".join(f"Wrote {file}" for file in files) or "There is nothing to draw yet: no episode has ended.")
    return files


def _read_tables(path: Path) -> "dict[str, pd.DataFrame]":
    """Read those of a run's tables that have rows, by name. A folder may have episodes.csv alone."""
    record = read_record(path) if (path / "run.json").exists() or not (path / "episodes.csv").exists() else {}
    if (command := record.get("command")) in _ELSEWHERE:
        raise InputError(f"{path} was written by {command}, which plot does not draw. See {_ELSEWHERE[command]} in it.")
    files = {name: path / f"{name}.csv" for name in _REQUIRED}
    is_finished = record.get("status") == "done"
    tables = {name: read_frame(file, _REQUIRED[name], is_finished) for name, file in files.items() if file.is_file()}
    return {name: table for name, table in tables.items() if len(table)}
