"""A stored training or recording, opened for use."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tsc.errors import InputError
from tsc.store.checkpoints import Checkpoint, latest_checkpoint
from tsc.store.code import CODE, StoredCode
from tsc.store.folder import read_record
from tsc.store.shipped import FOLDER, name_of_run


@dataclass(frozen=True)
class SavedRun:
    """A run folder's record and its copy of the user's code, with its newest checkpoint if that was asked for."""

    path: Path
    record: dict[str, Any]  # run.json
    code: StoredCode | None
    newest: Checkpoint | None

    @staticmethod
    def without_checkpoint(path: Path) -> "SavedRun":
        """Read a run's record alone, as a training does that finds its own way to a whole checkpoint."""
        return SavedRun(path, read_record(path), StoredCode.open(path / CODE), None)

    @staticmethod
    def open(path: Path) -> "SavedRun":
        """Read a run and verify its newest checkpoint. A run that has none is refused."""
        record, checkpoint = read_record(path), latest_checkpoint(path)
        if checkpoint is None:
            is_training = record["command"] == "train"
            fix = "Let it train, or resume it." if is_training else "Name the folder of a training run."
            raise InputError(f"{path} has no checkpoint. {fix}")
        return SavedRun(path, record, StoredCode.open(path / CODE), checkpoint)

    def __str__(self) -> str:
        return name_of_run(self.path)

    @property
    def checkpoint(self) -> Checkpoint:
        """The newest checkpoint of a run that came from `open`."""
        assert self.newest is not None
        return self.newest

    @property
    def is_training(self) -> bool:
        """Whether `train` wrote it."""
        return bool(self.record["command"] == "train")

    @property
    def is_shipped(self) -> bool:
        """Whether it is the model that comes with tsc."""
        return self.path == FOLDER

    @property
    def is_shared(self) -> bool:
        """Whether it has one model for all signals."""
        return bool(self.record.get("shared"))

    @property
    def is_portable(self) -> bool:
        """Whether its weights fit other networks."""
        return bool(self.record.get("portable"))

    @property
    def has_rotation(self) -> bool:
        """Whether its episodes took several scenarios or conditions in turn."""
        return "rotation" in self.record

    def option(self, name: str, owner: str = "tsc") -> Any:
        """Give the value that an option had, or None. Its `owner` counts if two had an option of that name."""
        options = self.record["options"]
        return options.get(f"{owner}.{name}", options.get(name))

    def without_replay(self) -> "SavedRun":
        """Give the same run with only the files that a test needs, which are less to send to another machine."""
        return replace(self, newest=replace(self.checkpoint, files=self.checksums("weights", "best", "learner")))

    def checksums(self, *parts: str) -> dict[str, str]:
        """Give the SHA-256 of the checkpoint's files whose names begin with one of `parts`."""
        return {name: sha256 for name, sha256 in self.checkpoint.files.items() if name.startswith(parts)}
