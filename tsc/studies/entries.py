"""The entries of a comparison or a search: what each one is, and how it is trained."""

import hashlib
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from tsc import plugins
from tsc.config.given import Given
from tsc.config.names import checked_names, shortened
from tsc.config.policy import (
    GuardOption,
    check_guard,
    components_of,
    is_run,
    plain_policy,
    policy_owners,
    preset,
    resolve_policy,
)
from tsc.config.run import RUN_OPTIONS, SITE_OPTIONS, RunConfig, resolve_site, resolve_training
from tsc.config.stored import read_run
from tsc.console import Console
from tsc.errors import InputError
from tsc.options import build, flag, not_taken, option, pick, plain
from tsc.policies.config import PolicyConfig
from tsc.runtime.job import DEFAULT_EPISODES, RuntimeOptions, TrainOptions
from tsc.scenario.catalog import short_name
from tsc.sim.metrics import DELAY, Metric
from tsc.sim.site import Site
from tsc.store.code import CODE
from tsc.store.files import slug
from tsc.store.shipped import absolute_run
from tsc.studies import training
from tsc.studies.listing import OWN_TRAINING, Listed, OwnTerms, split_entry
from tsc.studies.saved_run import SavedRun


@dataclass(frozen=True)
class TrainingBudget:
    train_episodes: int | None = option(
        None, f"episodes of each training (default with no budget: {DEFAULT_EPISODES})", low=1
    )
    updates: int | None = option(None, "updates of each training", low=0)
    minutes: float | None = option(None, "wall time of each training, which has one core", above=0)
    save_interval: float = option(20.0, "seconds between each training's checkpoints", above=0)


@dataclass(frozen=True)
class Entry:
    """A named policy. It is a rule, a trained `run`, or an algorithm that still needs its `training`."""

    label: str
    policy: PolicyConfig
    run: SavedRun | None = None
    training: TrainOptions | None = None
    number: int | None = None  # among the runs that are joined under its label
    scenario: str | None = None  # the only one that it is for, if its label has another entry on each
    terms: OwnTerms = field(default_factory=OwnTerms)

    @property
    def key(self) -> str:
        """It differs between all entries."""
        return self._name + f" on {self.scenario}" * bool(self.scenario)

    @property
    def _name(self) -> str:
        return self.label if self.number is None else f"{self.label} run {self.number}"

    @property
    def stem(self) -> str:
        """How the names of its folders begin."""
        return slug(self._name + f"-on-{short_name(self.scenario)}" if self.scenario else self._name)

    @property
    def folder_name(self) -> str:
        code = b"".join(path.read_bytes() for path in plugins.files_named(() if self.run else self.policy.names))
        return self.stem + (f"-{hashlib.sha256(code).hexdigest()[:8]}" if code else "")

    def record(self) -> dict[str, Any]:
        """All that its results depend on. A run's weights change with more training."""
        if self.run is None:
            own = plain(self.training) if self.training else {}
            own = {name: own[name] for name in OWN_TRAINING if name in own and own[name] != DELAY.name}
            terms = {name: v for name, v in self.terms.given.items() if name != "train_seeds"}
            sources = [*filter(None, [own.get("load_weights")]), *own.get("load_replay", ())]
            loaded = [_digests(SavedRun.open(run), "replay") for run in sources]
            return own | terms | ({"loaded files": loaded} if loaded else {}) | plain_policy(self.policy)
        weight = self.policy.controller.kind.greedy_weight(self.policy.controller.options)
        blend = {"greedy_weight": weight} if weight else {}
        return {"controller": str(self.run.path), "guard": bool(self.policy.guard), **blend, **_digests(self.run)}

    def config(self, site: Site, budget: TrainingBudget, seed: int, stall_timeout: float) -> RunConfig:
        assert self.training is not None
        limits = self.terms if self.terms.has_budget else budget
        own = replace(self.training, episodes=limits.train_episodes, updates=limits.updates, minutes=limits.minutes)
        runtime = RuntimeOptions(backend="inline", save_interval=budget.save_interval, stall_timeout=stall_timeout)
        return RunConfig(*site.all_options, self.policy, replace(own, seed=seed), runtime)


def _digests(run: SavedRun, *more: str) -> dict[str, Any]:
    return {name: own for name, own in run.checkpoint.files.items() if name.startswith(("weights", "best", *more))}


def make_entries(listed: Sequence[Listed], shared: Mapping[str, Any], metric: Metric) -> list[Entry]:
    entries = []
    for own in listed:
        with own.blamed():
            entry = make_entry(own.label, own.options, shared, metric)
            if not entry.training and (extra := [*own.terms.given]):
                raise InputError(f"{flag(extra[0])} is for an algorithm that is still to be trained. Leave it out.")
            entries.append(replace(entry, number=own.number, scenario=own.scenario, terms=own.terms))
    return entries


def ignored_options(listed: list[Listed], entries: list[Entry], shared: Mapping[str, Any]) -> list[str]:
    """Notes on what the entries' files set in vain."""
    notes = []
    for spec, entry in zip((own.spec for own in listed), entries, strict=True):
        written = split_entry(spec)
        site = pick(written, *SITE_OPTIONS)
        if entry.run and (fixed := [flag(name) for name in written if name not in (*site, "controller", "guard")]):
            notes.append(
                f"{spec} sets {', '.join(fixed)}. That is ignored: of a run's options, only 'guard' can change."
            )
        own = {name: value for name, value in site.items() if name != "scenario"}
        checked = plain(*resolve_site(own, entry.policy.components))
        ours = not_taken(own, (component.owner for component in entry.policy.components))
        if other := [flag(name) for name in ours if checked[name] != shared[name]]:
            notes.append(f"{spec} sets its own {', '.join(other)}. That is ignored, so that all entries face the same.")
    return list(dict.fromkeys(notes))


def make_entry(label: str, own: Given, shared: Mapping[str, Any], metric: Metric) -> Entry:
    """An entry's file wins over the `shared` flags. Its scenario and timing are ignored: all face the same."""
    spec, both = str(own["controller"]), {**shared, **own}
    if is_run(spec):
        run = SavedRun.open(absolute_run(spec))
        if run.record["command"] == "train":
            trained = run.record["options"]
            checked_names(own, [*policy_owners(trained), *RUN_OPTIONS, GuardOption], components_of(trained), spec)
        entry, guard = Entry(label, run.policy(), run), build(GuardOption, both).guard
    else:
        components, owners = components_of(both), policy_owners(both)
        own = checked_names(own, [*owners, *RUN_OPTIONS], components, label)
        guard = build(GuardOption, both).guard if GuardOption in owners else None
        values = preset(both) | shortened(shared, components) | own
        policy = resolve_policy(values if guard is None else values | {"guard": None})
        wanted = preset(both) | {"metric": metric.name} | own
        chosen = {name: value for name, value in wanted.items() if name in OWN_TRAINING}
        entry = Entry(label, policy, None, resolve_training(chosen, components) if policy.learns else None)
    if guard is None or not ("guard" in own or entry.policy.picks_phases):  # the flag is for those that it suits
        return entry
    return replace(entry, policy=check_guard(replace(entry.policy, guard=guard)))


def stored_training(policy: PolicyConfig, path: Path) -> dict[str, Any] | None:
    """The record of the training in `path`, if it is one of this version of the user's code."""
    stale = policy.code and (path / CODE).exists() and not policy.code.adopt(path / CODE, whole=False)
    return None if stale or not (path / "run.json").exists() else read_run(path, policy.code)


def train_once(config: RunConfig, site: Site, path: Path, resume: bool = True) -> None:
    """Train into `path`. One that was cut off may `resume`, but then ends otherwise than an undisturbed one."""
    console = Console(quiet=True)
    with plugins.user_code():
        record = stored_training(config.policy, path)
        if record and record["status"] == "done":
            return
        if record and resume and any(path.glob("checkpoints/*")):
            training.resume(path, record, {"stall_timeout": config.runtime.stall_timeout}, console)
        else:
            (path / "run.json").unlink(missing_ok=True)
            shutil.rmtree(path, ignore_errors=True)
            training.start(config, path, console, site)
