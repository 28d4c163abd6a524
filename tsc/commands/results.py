"""What `tsc.train`, `tsc.evaluate` and `tsc.compare` return."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from tsc.store.tables import read_frame

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Run:
    """A run folder. It can stand wherever a path can. Its tables are read when asked for.

    Attributes:
        path: The folder.
    """

    path: Path

    def __fspath__(self) -> str:
        return str(self.path)

    def __str__(self) -> str:
        return str(self.path)

    @property
    def episodes(self) -> "pd.DataFrame":
        """A row per episode."""
        return read_frame(self.path / "episodes.csv", ("kind", "seed", "delay"))


class Training(Run):
    """The `Run` that `tsc.train` returns."""

    @property
    def progress(self) -> "pd.DataFrame":
        """A row per signal and report."""
        return read_frame(self.path / "progress.csv", ("seconds", "signal", "updates"))


class Comparison(Run):
    """The `Run` that `tsc.compare` returns."""

    @property
    def summary(self) -> "pd.DataFrame":
        """A row per scenario and controller."""
        return read_frame(self.path / "summary.csv", ("scenario", "controller", "delay"))

    @property
    def report(self) -> Path:
        """The path of the report, which is a web page."""
        return self.path / "report.html"
