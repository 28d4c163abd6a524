"""Open what earlier runs have stored."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from tsc import plugins, seeds
from tsc.algorithms._torch_algorithm import TorchAlgorithm
from tsc.arrays import Array, Arrays
from tsc.config.code import map_specs
from tsc.config.names import option_names
from tsc.config.policy import plain_policy, resolve_policy
from tsc.config.rotation import mix_options
from tsc.config.stored import read_run
from tsc.errors import InputError
from tsc.mdp.signature import recording_flags, require_match, signal_signature, signature
from tsc.mdp.task import Task
from tsc.nn.scorer import Scorer
from tsc.nn.transfer import without_faint_inputs
from tsc.plugins.snapshot import Snapshot, digest
from tsc.policies.config import PolicyConfig
from tsc.runtime.job import Job
from tsc.runtime.rotation import Rotation, SiteOptions
from tsc.scenario.topology import NOT_CHOSEN
from tsc.sim.metrics import Metric
from tsc.sim.site import Site, load_site
from tsc.store.checkpoints import Checkpoint, latest_checkpoint
from tsc.store.code import CODE, stored_code
from tsc.store.shipped import run_folder

_VALIDATION_FACTS = ("episodes", "updates", "delay")  # any other is the metric that picked the weights


def input_hashes(site: Site, policy: PolicyConfig, rotation: Rotation | None = None) -> dict[str, str]:
    scenarios = rotation.hashes if rotation else site.scenario.hashes()
    return {**scenarios, **{path.name: digest(path) for path in plugins.files_named(policy.names)}}


def as_trained(record: Mapping[str, Any], site: Site) -> Site:
    """Formats 1 and 2 found other greens in some programs. Their runs keep them, as do runs that start from those."""
    if not (record["format"] <= 2 or record.get("as_trained")) or "signature" not in record or "rotation" in record:
        return site
    if _is_portable(record) and not _has_network(record, site):
        return site
    alone = {signal: () for signal, reason in record["uncontrolled"].items() if reason != NOT_CHOSEN}
    return site.with_greens(alone | {signal: own["greens"] for signal, own in record["signature"]["signals"].items()})


def site_of_run(record: Mapping[str, Any], options: SiteOptions, given: Collection[str] = ()) -> Site:
    """Load a stored run's site. Before format 3, its maximum green and wait may have left no room for the minimums."""
    give_way = record["format"] <= 2 and not {"max_green", "max_wait"}.intersection(given)
    return as_trained(record, load_site(*options, give_way))


def _is_portable(record: Mapping[str, Any]) -> bool:
    options = record["options"]
    return record["command"] == "train" and options["model"] == "scorer" and resolve_policy(options).portable


def _has_network(record: Mapping[str, Any], site: Site) -> bool:
    scenario = site.scenario
    return scenario.hashes()[scenario.relative_names()[scenario.inputs["net-file"][0]]] in record["inputs"].values()


def changed_inputs(
    before: Mapping[str, str], site: Site, policy: PolicyConfig, rotation: Rotation | None = None
) -> list[str]:
    """The files that a stored run reads in place, and that are not as they were."""
    now, snapshot = input_hashes(site, policy, rotation), policy.code
    changed = [name for name in {**before, **now} if before.get(name) != now.get(name)]
    return changed + (snapshot.changed("elsewhere") if snapshot else [])


@dataclass(frozen=True)
class SavedRun:
    path: Path
    record: dict[str, Any]
    checkpoint: Checkpoint

    @staticmethod
    def open(name: str, code: Snapshot | None = None) -> "SavedRun":
        path = Path(name)
        record, checkpoint = read_run(path, code), latest_checkpoint(run_folder(path))
        if checkpoint is None:
            fix = (
                "Let it train, or resume it." if record["command"] == "train" else "Name the folder of a training run."
            )
            raise InputError(f"{path} has no checkpoint. {fix}")
        return SavedRun(path, record, checkpoint)

    def policy(self) -> PolicyConfig:
        """As it was trained, and as yet without weights."""
        if self.record["command"] != "train":
            raise InputError(f"{self.path} holds no weights. Name the folder of a training run.")
        return resolve_policy(self.record["options"])

    @property
    def portable(self) -> bool:
        """Whether its weights fit other networks."""
        return _is_portable(self.record)

    def learned_on(self, site: Site) -> bool:
        """Whether its training had the same files and controlled the same signals."""
        files = set(site.scenario.hashes().values()) <= set(self.record["inputs"].values())
        return files and not self.is_transfer(site)

    @property
    def timings(self) -> list[str]:
        """Those that it was trained under."""
        options = self.record["options"]
        return sorted({mix_options(words).get("timing", options["timing"]) for words in options.get("mix") or [""]})

    def is_transfer(self, site: Site) -> bool:
        """Whether its weights fit `site`, though they never controlled all its signals. Ids recur between networks."""
        if not self.portable:
            return False
        if "rotation" in self.record:
            return not _has_network(self.record, site)
        known = self.record["signature"]["signals"]
        others = any(known.get(signal.id) != signal_signature(signal) for signal in site.signals)
        return others or not _has_network(self.record, site)

    def weights(self, site: Site, policy: PolicyConfig, which: str = "best") -> tuple[Arrays, str]:
        """Weights that fit `policy` at `site`, and a description of which they are."""
        trained, task = self.policy(), policy.task_at(site.layout)
        self._require_match(task, policy, experience=False)
        if policy.shared and not trained.shared:
            raise InputError(
                f"{self.path} has a model for each signal, so it cannot start a shared one. Give --no-share."
            )
        facts, best = self.checkpoint.facts, which == "best" and self.checkpoint.has("best")
        weights = self.checkpoint.load("best" if best else "weights")
        algorithm = policy.algorithm(task)
        wanted = {key: value.shape[1:] for key, value in algorithm.initial_weights(0, range(1)).items()}
        if wanted != (found := {key: value.shape[1:] for key, value in weights.items() if key != "reward_scale"}):
            if (policy.model and trained.model) or isinstance(algorithm, TorchAlgorithm):
                raise self._other_module(found, wanted, trained, policy)
            theirs, ours = plain_policy(trained), plain_policy(policy)
            names = [
                name for name in ("controller", "model", "hidden", "dueling") if theirs.get(name) != ours.get(name)
            ]
            raise InputError(
                f"The model of {self.path} has another shape, for signal '{site.signals[0].id}' and all others. It "
                f"was trained with {', '.join(f'{name} {theirs.get(name)}' for name in names)}. Give the same options."
                if names
                else f"The model of {self.path} does not fit this network, since the width of its observation depends "
                "on the network. Train it with --observation forecast alone, no --neighbours and no --frame-stack."
            )
        elsewhere = self.is_transfer(site)
        if elsewhere and self.checkpoint.has("learner"):
            state = self.checkpoint.load("learner")
            for model in (model for model in algorithm.models if isinstance(model, Scorer)):
                weights = without_faint_inputs(model, weights, state)
        if trained.shared and not policy.shared:
            weights = {key: value.repeat(len(site.signals), 0) for key, value in weights.items()}
        description = f"last (after {facts['updates']} updates)"
        if best:
            metric = Metric.named(next((name for name in facts["best"] if name not in _VALIDATION_FACTS), "delay"))
            score = f"{metric.words} {metric.amount(facts['best'][metric.name])}"
            description = f"best (validation {score}, after {facts['best']['updates']} updates)"
        return weights, description + ", trained on other signals" * elsewhere

    def _other_module(
        self, found: Mapping[str, Any], wanted: Mapping[str, Any], trained: PolicyConfig, policy: PolicyConfig
    ) -> InputError:
        key = min(key for key in (*wanted, *found) if wanted.get(key) != found.get(key))
        there, here = (f"of shape {list(own[key])}" if key in own else "missing" for own in (found, wanted))
        theirs, ours = (map_specs(plain_policy(own), plugins.short) for own in (trained, policy))
        role = "model" if trained.model else "controller"
        own = [name for name, (owner, _) in option_names(trained.components).items() if owner.role == role]
        names = [name for name in ("controller", "model", "dueling", *own) if theirs.get(name) != ours.get(name)]
        fix = (
            f"It was trained with {', '.join(f'{name} {theirs.get(name)}' for name in names)}. Give the same options."
            if names
            else f"Name the copy of the model in {self.path / CODE}."
        )
        return InputError(
            f"The model of {self.path} has another shape: '{key}' is {there} there and {here} here. {fix}"
        )

    def _require_match(self, task: Task, policy: PolicyConfig, experience: bool) -> None:
        here = signature(task, policy.durations)
        if "rotation" in self.record and "outlook" in here["observation"]:  # it is told the range
            here["sensor_range"] = self.record["signature"]["sensor_range"]
        trained, wanted = map(plugins.unpinned, (self.record["options"]["controller"], policy.controller.name))
        try:
            require_match(self.record["signature"], here, str(self.path), experience, self.portable and not experience)
        except InputError as error:
            if self.record["command"] == "train" and trained != wanted:
                raise InputError(f"{error} It was trained with --controller {trained}.") from None
            if self.record["command"] != "train" and (flags := recording_flags(self.record["signature"], here)):
                raise InputError(f"{error} Or record it again with {flags}.") from None
            raise

    def check_replay(self, job: Job, say: Callable[[str], None]) -> None:
        if not any(name.startswith("replay-") for name in self.checkpoint.files):
            raise InputError(
                f"{self.path} holds no replay. Use a run of a replay algorithm, or evaluate --save-replay."
            )
        if job.policy.joint != (self.record["command"] == "train" and self.policy().joint):
            kinds = ["each signal's own transitions", "steps of the whole network"]
            theirs, ours = kinds if job.policy.joint else kinds[::-1]
            raise InputError(
                f"{self.path} holds {theirs}, and this algorithm learns from {ours}. Use a run of the same kind."
            )
        self._require_match(job.task, job.policy, experience=True)
        if self.record["command"] == "evaluate" and self.record["options"]["seed"] < seeds.VALIDATION:
            say(f"Warning: {self.path} was recorded on test seeds. Test what learns from it on other seeds.")

    def warn_of_changed_code(self, job: Job, say: Callable[[str], None]) -> None:
        """A reward or observation from a user's file may have kept its name and changed its meaning."""
        now, names = input_hashes(job.site, job.policy), [path.name for path in plugins.files_named(job.policy.names)]
        changed = [name for name in names if self.record["inputs"].get(name, now[name]) != now[name]]
        ours, theirs = job.policy.code, stored_code(self.path / CODE)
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
