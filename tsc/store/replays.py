"""The replays that a run folder holds: that of a training, or one for each algorithm that a recording was made for."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from tsc import plugins
from tsc.arrays import Arrays
from tsc.errors import InputError
from tsc.store.checkpoints import REPLAY
from tsc.store.runs import SavedRun


@dataclass(frozen=True)
class StoredReplay:
    """The transitions that a run holds for one algorithm."""

    run: SavedRun
    stem: str  # of its files in the checkpoint
    options: dict[str, Any]  # the algorithm's, with its task's
    signature: dict[str, Any]

    @property
    def algorithm(self) -> str:
        """The name of the algorithm, without any folder."""
        return plugins.short(self.options["controller"])

    def parts(self) -> Iterator[Arrays]:
        """Load the transitions, a file at a time. A recording has a file for each episode."""
        return self.run.checkpoint.replay(self.stem)


def stem_of(number: int) -> str:
    """Name the files of a recording's replay, by its place among the `replays` in run.json."""
    return f"{REPLAY}{number + 1}" if number else REPLAY


def replays_in(run: SavedRun) -> list[StoredReplay]:
    """List the replays of a run. One that has none is refused."""
    if not any(name.startswith(REPLAY) for name in run.checkpoint.files):
        raise InputError(f"{run} holds no replay. Use a run of a replay algorithm, or evaluate --save-replay.")
    described = [run.record] if run.is_training else run.record["replays"]
    return [StoredReplay(run, stem_of(at), each["options"], each["signature"]) for at, each in enumerate(described)]
