"""Open what earlier runs have stored."""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from tsc import plugins
from tsc.arrays import Array, Arrays
from tsc.errors import InputError
from tsc.mdp.signature import recording_flags, require_match, signal_signature, signature
from tsc.nn.scorer import Scorer
from tsc.nn.transfer import without_faint_inputs
from tsc.runtime.job import Job, shares_model
from tsc.scenario.topology import NOT_CHOSEN
from tsc.sim import seeds
from tsc.sim.site import Site
from tsc.store.checkpoints import Checkpoint, latest_checkpoint
from tsc.store.code import CODE, with_stored_code
from tsc.store.folder import read_record

Say = Callable[[str], None]


def input_hashes(site: Site, values: Mapping[str, Any]) -> dict[str, str]:
    code = {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in plugins.files_named(values)}
    return site.scenario.hashes() | code


def read_run(path: Path, pinned: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """A run's record, with options that point to its own copy of the user's code, or to the same code in `pinned`."""
    record = read_record(path)
    if record["format"] == 1 and "forecast" in record["options"].get("observation", ()):
        record["options"].setdefault("forecast_version", 1)
    if snapshot := plugins.snapshot_of(pinned or {}):
        return record | {"options": plugins.pin_to(snapshot, record["options"])}
    return record | {"options": with_stored_code(record["options"], path / CODE)}


def as_trained(record: Mapping[str, Any], site: Site) -> Site:
    """Format 1 found other greens in some programs. Its runs keep them, and so do the runs that start from those."""
    if not (record["format"] == 1 or record.get("as_trained")) or "signature" not in record:
        return site
    if _is_portable(record) and not _has_network(record, site):
        return site
    alone = {signal: () for signal, reason in record["uncontrolled"].items() if reason != NOT_CHOSEN}
    return site.with_greens(alone | {signal: own["greens"] for signal, own in record["signature"]["signals"].items()})


def _is_portable(record: Mapping[str, Any]) -> bool:
    return record["command"] == "train" and shares_model(record["options"]) and record["options"]["model"] == "scorer"


def _has_network(record: Mapping[str, Any], site: Site) -> bool:
    scenario = site.scenario
    return scenario.hashes()[scenario.relative_names()[scenario.inputs["net-file"][0]]] in record["inputs"].values()


def changed_inputs(before: Mapping[str, str], site: Site, values: Mapping[str, Any]) -> list[str]:
    """The files that a stored run reads in place, and that are not as they were."""
    now, snapshot = input_hashes(site, values), plugins.snapshot_of(values)
    changed = [name for name in {**before, **now} if before.get(name) != now.get(name)]
    return changed + (snapshot.changed("elsewhere") if snapshot else [])


@dataclass(frozen=True)
class SavedRun:
    path: Path
    record: dict[str, Any]
    checkpoint: Checkpoint

    @staticmethod
    def open(name: str, say: Say, pinned: Mapping[str, Any] | None = None) -> "SavedRun":
        path = Path(name)
        record, checkpoint = read_run(path, pinned), latest_checkpoint(path, say)
        if checkpoint is None:
            fix = (
                "Let it train, or resume it." if record["command"] == "train" else "Name the folder of a training run."
            )
            raise InputError(f"{path} has no checkpoint. {fix}")
        return SavedRun(path, record, checkpoint)

    @property
    def shared(self) -> bool:
        return self.record["command"] == "train" and shares_model(self.record["options"])

    @property
    def portable(self) -> bool:
        """Whether its weights fit other networks."""
        return _is_portable(self.record)

    def learned_on(self, site: Site) -> bool:
        """Whether its training had the same files and controlled the same signals."""
        files = set(site.scenario.hashes().values()) <= set(self.record["inputs"].values())
        return files and not self.is_transfer(site)

    def is_transfer(self, site: Site) -> bool:
        """Whether its weights fit `site`, though they never controlled all its signals. Ids recur between networks."""
        if not self.portable:
            return False
        known = self.record["signature"]["signals"]
        others = any(known.get(signal.id) != signal_signature(signal) for signal in site.signals)
        return others or not _has_network(self.record, site)

    def weights(self, job: Job, which: str = "best") -> tuple[Arrays, str]:
        """Weights that fit `job`, and a description of which they are."""
        if not self.checkpoint.has("weights"):
            raise InputError(f"{self.path} holds no weights. Name the folder of a training run.")
        theirs, ours = plugins.unpinned(self.record["options"]), plugins.unpinned(job.values)
        self._require_match(job, experience=False)
        if job.shared and not self.shared:
            raise InputError(
                f"{self.path} has a model for each signal, so it cannot start a shared one. Give --no-share."
            )
        facts, best = self.checkpoint.facts, which == "best" and self.checkpoint.has("best")
        weights = self.checkpoint.load("best" if best else "weights")
        algorithm = job.algorithm()
        wanted = {key: value.shape[1:] for key, value in algorithm.initial_weights(0, range(1)).items()}
        if wanted != {key: value.shape[1:] for key, value in weights.items() if key != "reward_scale"}:
            names = [
                name for name in ("controller", "model", "hidden", "dueling") if theirs.get(name) != ours.get(name)
            ]
            raise InputError(
                f"The model of {self.path} has another shape, for signal '{job.site.signals[0].id}' and all others. It "
                f"was trained with {', '.join(f'{name} {theirs.get(name)}' for name in names)}. Give the same options."
                if names
                else f"The model of {self.path} does not fit this network, since the width of its observation depends "
                "on the network. Train it with --observation forecast alone, no --neighbours and no --frame-stack."
            )
        elsewhere = self.is_transfer(job.site)
        if elsewhere and self.checkpoint.has("learner"):
            state = self.checkpoint.load("learner")
            for model in (model for model in algorithm.models if isinstance(model, Scorer)):
                weights = without_faint_inputs(model, weights, state)
        if self.shared and not job.shared:
            weights = {key: value.repeat(len(job.site.signals), 0) for key, value in weights.items()}
        description = (
            f"best (validation delay {facts['best']['delay']:.1f} s, after {facts['best']['updates']} updates)"
            if best
            else f"last (after {facts['updates']} updates)"
        )
        return weights, description + ", trained on other signals" * elsewhere

    def _require_match(self, job: Job, experience: bool) -> None:
        here = signature(job.task, job.durations)
        trained, wanted = (plugins.unpinned(values)["controller"] for values in (self.record["options"], job.values))
        try:
            require_match(self.record["signature"], here, str(self.path), experience, self.portable and not experience)
        except InputError as error:
            if self.record["command"] == "train" and trained != wanted:
                raise InputError(f"{error} It was trained with --controller {trained}.") from None
            if self.record["command"] != "train" and (flags := recording_flags(self.record["signature"], here)):
                raise InputError(f"{error} Or record it again with {flags}.") from None
            raise

    def check_replay(self, job: Job, say: Say) -> None:
        if not any(name.startswith("replay-") for name in self.checkpoint.files):
            raise InputError(
                f"{self.path} holds no replay. Use a run of a replay algorithm, or evaluate --save-replay."
            )
        self._require_match(job, experience=True)
        if self.record["command"] == "evaluate" and self.record["options"]["seed"] < seeds.VALIDATION:
            say(f"Warning: {self.path} was recorded on test seeds. Test what learns from it on other seeds.")

    def warn_of_changed_code(self, job: Job, say: Say) -> None:
        """A reward or observation from a user's file may have kept its name and changed its meaning."""
        now, names = input_hashes(job.site, job.values), [path.name for path in plugins.files_named(job.values)]
        changed = [name for name in names if self.record["inputs"].get(name, now[name]) != now[name]]
        ours, theirs = plugins.snapshot_of(job.values), plugins.snapshot_of(self.record["options"])
        if ours and theirs:
            old, new = ({Path(p).name: v for p, v in own.inputs("modules", "data").items()} for own in (theirs, ours))
            changed += [name for name in new if old.get(name, new[name]) != new[name]]
        for name in dict.fromkeys(changed):
            say(
                f"Warning: {name} has changed since {self.path} was made. Check that it still means the same"
                + (f", or name the copy in {self.path / CODE}." if theirs else ".")
            )


def replay_sizes(sources: Sequence[SavedRun], signals: int) -> Array:
    """The transitions that the runs hold together, for each signal."""
    parts = (columns["signal"] for source in sources for columns in source.checkpoint.replay())
    return sum((np.bincount(part, minlength=signals) for part in parts), np.zeros(signals, int))


def merged_replay(sources: Sequence[SavedRun], sizes: Array, capacity: int) -> Iterator[Arrays]:
    """Their transitions for a new run, thinned evenly if they would not fit, so that no run displaces another."""
    seen = np.zeros_like(sizes)
    for columns in (columns for source in sources for columns in source.checkpoint.replay()):
        signal = columns["signal"]
        number = seen[signal] + np.arange(len(signal)) - signal.searchsorted(signal)
        kept = (number + 1) * capacity // sizes[signal] > number * capacity // sizes[signal]
        seen += np.bincount(signal, minlength=len(seen))
        columns.pop("error", None)  # priorities belong to the model that set them
        columns["source"] = np.full_like(columns["source"], -1)
        yield {name: column[kept] for name, column in columns.items()}
