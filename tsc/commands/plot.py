"""The `plot` command."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from tsc.config.given import with_config
from tsc.console import Console
from tsc.errors import InputError
from tsc.options import build, option, refuse_unknown
from tsc.store.folder import read_record
from tsc.store.shipped import is_shipped
from tsc.store.tables import read_frame

_ELSEWHERE = {"compare": "report.html and figures/", "tune": "trials.csv"}
_REQUIRED = {
    "episodes": ("kind", "seed", "delay"),
    "progress": ("seconds", "signal", "updates", "replay_size", "transitions"),
    "trace": ("seed", "time", "signal", "phase", "queue", "reward"),
    "series": ("seed", "time", "signal", "queue"),
}


@dataclass(frozen=True)
class PlotOptions:
    positional: ClassVar[str] = "runs"
    runs: tuple[str, ...] = option((), "run folders, finished or in progress", paths=True)
    out: str | None = option(None, "the folder for the plots (default: plots/ in the first run)")
    quiet: bool = option(False, "print nothing but errors")


def owners(values: Mapping[str, Any]) -> list[type]:
    return [PlotOptions]


def plot(**options: Any) -> list[Path]:
    """Draw what the runs hold. Returns the files."""
    from tsc.analysis import curves
    from tsc.analysis.style import save

    given = with_config(options)
    refuse_unknown(given, owners(given), "plot")
    chosen = build(PlotOptions, given)
    if not chosen.runs:
        raise InputError("plot needs a run folder, as in: plot runs/dqn")
    if any(map(is_shipped, chosen.runs)):
        raise InputError("pretrained comes without its episodes. Run evaluate with it, and plot that folder.")
    paths = [Path(name) for name in chosen.runs]
    names = [path.resolve().name for path in paths]
    tables: dict[str, dict[str, Any]] = {name: {} for name in _REQUIRED}
    for path, label in zip(paths, names if len(set(names)) == len(names) else chosen.runs, strict=True):
        record = read_record(path) if (path / "run.json").exists() or not (path / "episodes.csv").exists() else {}
        command, finished = record.get("command", ""), record.get("status") == "done"
        if command in _ELSEWHERE:
            raise InputError(
                f"{path} was written by {command}, which plot does not draw. See {_ELSEWHERE[command]} in it."
            )
        for name, required in _REQUIRED.items():
            if (file := path / f"{name}.csv").is_file() and len(frame := read_frame(file, required, finished)):
                tables[name][label] = frame
    figures = curves.run_figures(**tables)
    folder, suffix = Path(chosen.out or paths[0] / "plots"), "-combined" * (len(paths) > 1 and not chosen.out)
    files = [save(figure, folder / f"{name}{suffix}.png") for name, figure in figures]
    console = Console(chosen.quiet)
    for label, frame in tables["episodes"].items():
        for kind, rows in frame.groupby("kind"):
            console.say(f"{label}: {len(rows)} {kind} episodes, mean delay {rows['delay'].mean():.2f} s")
    console.say("\n".join(f"Wrote {file}" for file in files) or "There is nothing to draw yet: no episode has ended.")
    return files
