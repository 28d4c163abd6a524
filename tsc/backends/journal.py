"""Write what the hub reports into the run folder."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from tsc.arrays import Arrays
from tsc.runtime.experience import experience_of
from tsc.runtime.job import Job
from tsc.runtime.messages import EpisodeRecord, ProgressRows, TrainingState
from tsc.store.board import Board
from tsc.store.checkpoints import write_checkpoint
from tsc.store.code import CODE, save_code
from tsc.store.folder import EPISODE_COLUMNS, PROGRESS_COLUMNS, RunFolder, episode_outputs
from tsc.store.tables import Table


class Journal:
    """The tables, SUMO outputs and checkpoints of one launch of a training."""

    def __init__(self, folder: RunFolder, job: Job, counters: dict[str, Any]) -> None:
        """Open the tables, and drop the rows from after the checkpoint that `counters` come from."""
        self._folder = folder
        self._job = job
        self._episodes = Table(
            folder.path / "episodes.csv", (*EPISODE_COLUMNS, "episode"), counters.get("episode_rows", 0)
        )
        self._progress = Table(folder.path / "progress.csv", PROGRESS_COLUMNS, counters.get("progress_rows", 0))
        self._board = Board(folder.path / "tensorboard") if job.runtime.tensorboard else None

    def episode(self, event: EpisodeRecord) -> None:
        """Write an episode's row, SUMO's messages and its output files."""
        row = event.row
        self._episodes.append([row])
        self._folder.log_sumo(row["seed"], event.messages)
        outputs = episode_outputs(
            self._folder.path, row["kind"], row["seed"], row["updates"] if row["kind"] == "validation" else None
        )
        for name, content in event.files.items():
            (outputs / name).parent.mkdir(parents=True, exist_ok=True)
            (outputs / name).write_bytes(content)
        if self._board:
            self._board.add(
                row["kind"], row["episode"], {name: row.get(name) for name in ("delay", "reward", "gridlock")}
            )

    def progress(self, event: ProgressRows) -> None:
        """Write the learners' rows of progress."""
        self._progress.append(event.rows)
        if self._board:
            for row in event.rows:
                self._board.add(row["signal"], row["updates"], row)

    def checkpoint(self, state: TrainingState, export: Callable[[range], Arrays]) -> Path:
        """Write a checkpoint, and return its folder. `export` fetches the experience of a range of signals."""

        def parts() -> Iterator[tuple[str, Arrays]]:
            for name, arrays in (("weights", state.weights), ("best", state.best), ("learner", state.state)):
                if arrays:
                    yield name, arrays
            for name, signals in experience_of(self._job).checkpoint_files().items():
                yield name, export(signals)

        save_code(self._job.policy.code, self._folder.path / CODE)
        self._episodes.sync()
        self._progress.sync()
        rows = {"episode_rows": self._episodes.count, "progress_rows": self._progress.count}
        return write_checkpoint(self._folder.path, parts(), {**state.counters, **rows})

    def close(self) -> None:
        """Finish the TensorBoard files, if there are any."""
        if self._board:
            self._board.close()
