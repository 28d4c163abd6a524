"""Open what earlier runs have stored."""

import hashlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from tsc import plugins
from tsc.arrays import Arrays
from tsc.errors import InputError
from tsc.mdp.signature import require_match, signature
from tsc.runtime.job import Job
from tsc.sim import seeds
from tsc.sim.site import Site
from tsc.store.checkpoints import Checkpoint, latest_checkpoint
from tsc.store.folder import read_record

Say = Callable[[str], None]


def input_hashes(site: Site, values: Mapping[str, Any]) -> dict[str, str]:
    code = {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in plugins.files_named(values)}
    return site.scenario.hashes() | code


def changed_inputs(before: Mapping[str, str], now: Mapping[str, str]) -> list[str]:
    return [name for name in {**before, **now} if before.get(name) != now.get(name)]


@dataclass(frozen=True)
class SavedRun:
    path: Path
    record: dict[str, Any]
    checkpoint: Checkpoint

    @staticmethod
    def open(name: str, say: Say) -> "SavedRun":
        path = Path(name).expanduser()
        record, checkpoint = read_record(path), latest_checkpoint(path, say)
        if checkpoint is None:
            fix = (
                "Let it train, or resume it." if record["command"] == "train" else "Name the folder of a training run."
            )
            raise InputError(f"{path} has no checkpoint. {fix}")
        return SavedRun(path, record, checkpoint)

    def weights(self, job: Job, which: str = "best") -> tuple[Arrays, str]:
        """Weights that fit `job`, and a description of which they are."""
        if not self.checkpoint.has("weights"):
            raise InputError(f"{self.path} holds no weights. Name the folder of a training run.")
        require_match(self.record["signature"], signature(job.task, job.durations), str(self.path), experience=False)
        facts, best = self.checkpoint.facts, which == "best" and self.checkpoint.has("best")
        weights = self.checkpoint.load("best" if best else "weights")
        wanted = {key: value.shape[1:] for key, value in job.algorithm().initial_weights(0, range(1)).items()}
        if wanted != {key: value.shape[1:] for key, value in weights.items() if key != "reward_scale"}:
            theirs = self.record["options"]
            names = [
                name
                for name in ("controller", "model", "hidden", "dueling")
                if theirs.get(name) != job.values.get(name)
            ]
            raise InputError(
                f"The model of {self.path} has another shape, for signal '{job.site.signals[0].id}' and all others. It "
                f"was trained with {', '.join(f'{name} {theirs.get(name)}' for name in names)}. Give the same options."
            )
        if best:
            chosen = facts["best"]
            return weights, f"best (validation delay {chosen['delay']:.1f} s, after {chosen['updates']} updates)"
        return weights, f"last (after {facts['updates']} updates)"

    def check_replay(self, job: Job, say: Say) -> None:
        if not any(name.startswith("replay-") for name in self.checkpoint.files):
            raise InputError(
                f"{self.path} holds no replay. Use a run of a replay algorithm, or evaluate --save-replay."
            )
        require_match(self.record["signature"], signature(job.task, job.durations), str(self.path), experience=True)
        if self.record["command"] == "evaluate" and self.record["options"]["seed"] < seeds.VALIDATION:
            say(f"Warning: {self.path} was recorded on test seeds. Test what learns from it on other seeds.")

    def replay(self) -> Iterator[Arrays]:
        """Its transitions for another run, to which their priorities mean nothing."""
        for columns in self.checkpoint.replay():
            columns.pop("error", None)
            yield columns | {"source": np.full_like(columns["source"], -1)}
