"""The replays that a run folder holds: that of a training, or one for each algorithm that a recording was made for."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from tsc import plugins
from tsc.arrays import Array, Arrays
from tsc.errors import InputError
from tsc.store.checkpoints import REPLAY
from tsc.store.runs import SavedRun
from tsc.store.tables import read_frame


@dataclass(frozen=True)
class StoredReplay:
    """The transitions that a run holds for one algorithm."""

    run: SavedRun
    name: str  # the algorithm's, without any folder
    stem: str  # of its files in the checkpoint
    options: dict[str, Any]  # the algorithm's, with its task's
    signature: dict[str, Any]

    def parts(self) -> Iterator[Arrays]:
        """Load the transitions, a file at a time. A recording has a file for each episode."""
        return self.run.checkpoint.replay(self.stem)

    def structure(self) -> Arrays:
        """Load the junctions' structure and the entities' columns. Only a recording of this release has them."""
        name = structure_of(self.stem)
        return self.run.checkpoint.load(name) if self.run.checkpoint.has(name) else {}


def structure_of(stem: str) -> str:
    """Name the file with the structure that goes with a recording's replay."""
    return f"structure{stem.removeprefix(REPLAY)}"


def stem_of(number: int) -> str:
    """Name the files of a recording's replay, by its place among the `replays` in run.json."""
    return f"{REPLAY}{number + 1}" if number else REPLAY


def replays_in(run: SavedRun) -> list[StoredReplay]:
    """List the replays of a run. One that has none is refused."""
    if not any(name.startswith(REPLAY) for name in run.checkpoint.files):
        raise InputError(f"{run} holds no replay. Use a run of a replay algorithm, or evaluate --save-replay.")
    if run.is_training:
        name = plugins.short(run.option("controller"))
        return [StoredReplay(run, name, REPLAY, run.record["options"], run.record["signature"])]
    return [
        StoredReplay(run, each["name"], stem_of(at), each["options"], each["signature"])
        for at, each in enumerate(run.record["replays"])
    ]


def scores_of(run: SavedRun) -> tuple[Array, Array]:
    """Read the seed and the delay, in seconds, of each episode in which a run gathered experience."""
    table = read_frame(run.path / "episodes.csv", ("kind", "seed", "delay"))
    table = table[table["kind"] != "validation"]
    return table["seed"].to_numpy(int), table["delay"].to_numpy(float)
