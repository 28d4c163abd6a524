"""What the commands return in Python."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from tsc.scenario.signals.program_file import PLAN
from tsc.store.tables import read_frame

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Result:
    """The folder that a command wrote. It can stand wherever a path can, and reads its tables when they are asked for.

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
        """The table with a row for each episode."""
        return read_frame(self.path / "episodes.csv", ("kind", "seed", "delay"))


class TrainingResult(Result):
    """The folder of a training."""

    @property
    def progress(self) -> "pd.DataFrame":
        """The table of the learners' figures, with a row for each signal and report."""
        return read_frame(self.path / "progress.csv", ("seconds", "signal", "updates"))


class ComparisonResult(Result):
    """The folder of a comparison."""

    @property
    def summary(self) -> "pd.DataFrame":
        """The table of means, intervals and verdicts, with a row for each scenario and controller."""
        return read_frame(self.path / "summary.csv", ("scenario", "controller", "delay"))

    @property
    def movements(self) -> "pd.DataFrame":
        """The table of volumes, delays and queues, with a row for each scenario, controller, signal and movement."""
        names = ("movement", "turn", "from_street", "to_street", "from_edge", "to_edge", "los")
        return read_frame(self.path / "movements.csv", ("scenario", "controller", "signal", "volume"), text=names)

    @property
    def report(self) -> Path:
        """The path of report.html."""
        return self.path / "report.html"


class RetimingResult(Result):
    """The folder of a retiming."""

    @property
    def plan(self) -> Path:
        """The path of plan.add.xml, which has the programs for SUMO."""
        return self.path / PLAN

    @property
    def sheets(self) -> Path:
        """The path of timing.html, which has a timing sheet for each signal."""
        return self.path / "timing.html"

    @property
    def timing(self) -> "pd.DataFrame":
        """The table of cycles, offsets and splits, with a row for each signal, plan and phase."""
        return read_frame(self.path / "timing.csv", ("signal", "split"), text=("streets", "plan", "serves", "recall"))
