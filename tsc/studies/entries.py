"""The entries of a comparison or a search: what each one is, and how it is trained."""

import hashlib
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from tsc import plugins
from tsc.config.given import Given, read_config, split_label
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
from tsc.config.run import RUN_OPTIONS, RunConfig, resolve_training
from tsc.config.stored import read_run
from tsc.console import Console
from tsc.errors import InputError
from tsc.options import at_home, build, flag, option, plain
from tsc.runtime.job import DEFAULT_EPISODES, RuntimeOptions, TrainOptions
from tsc.runtime.policy import Policy
from tsc.sim.site import Site
from tsc.store.code import CODE
from tsc.store.files import slug
from tsc.studies import training
from tsc.studies.saved_run import SavedRun

# What an entry's own training may differ in. Its budget and seed are the comparison's.
_OWN_TRAINING = (
    "load_weights",
    "load_replay",
    "publish_interval",
    "validate_every",
    "validation_episodes",
    "scale_schedule",
)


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
    policy: Policy
    run: SavedRun | None = None
    training: TrainOptions | None = None
    number: int | None = None  # among the runs that are joined under its label

    @property
    def folder_name(self) -> str:
        code = b"".join(path.read_bytes() for path in plugins.files_named(() if self.run else self.policy.names))
        name = self.label if self.number is None else f"{self.label} run {self.number}"
        return slug(name) + (f"-{hashlib.sha256(code).hexdigest()[:8]}" if code else "")

    def record(self) -> dict[str, Any]:
        """All that its results depend on. A run's weights change with more training."""
        if self.run is None:
            own = plain(self.training) if self.training else {}
            return plain_policy(self.policy) | {name: own[name] for name in _OWN_TRAINING if name in own}
        files = {name: own for name, own in self.run.checkpoint.files.items() if name.startswith(("weights", "best"))}
        return {"controller": str(self.run.path), "guard": bool(self.policy.guard), **files}

    def config(self, site: Site, budget: TrainingBudget, seed: int, stall_timeout: float) -> RunConfig:
        assert self.training is not None
        own = replace(self.training, episodes=budget.train_episodes, updates=budget.updates, minutes=budget.minutes)
        runtime = RuntimeOptions(backend="inline", save_interval=budget.save_interval, stall_timeout=stall_timeout)
        return RunConfig(*site.all_options, self.policy, replace(own, seed=seed), runtime)


class Listed(NamedTuple):
    """An entry as it was typed, or one of the runs that it joins."""

    label: str
    spec: str
    number: int | None


def list_entries(specs: Sequence[str]) -> list[Listed]:
    listed: list[Listed] = []
    for at, spec in enumerate(specs):
        name, parts = split_label(spec)
        if not all(parts) or (len(parts) > 1 and not all(is_run(str(split_entry(own)["controller"])) for own in parts)):
            raise InputError(f"'{spec}' is not an entry. Write Name=entry, and join only the folders of runs with +.")
        if len({Path(part).resolve() for part in parts}) < len(parts):
            raise InputError(f"'{spec}' joins a run with itself. Name each training once.")
        repeats = specs[:at].count(spec)
        label = name or (f"{spec} ({repeats + 1})" if repeats else spec)
        if any(own.label == label for own in listed):
            raise InputError(f"Two entries are named '{label}'. Give each its own name.")
        listed += [Listed(label, part, number if len(parts) > 1 else None) for number, part in enumerate(parts)]
    return listed


def make_entries(listed: Sequence[Listed], shared: Mapping[str, Any], console: Console) -> list[Entry]:
    entries = []
    for label, spec, number in listed:
        own = split_entry(spec)
        try:
            entries.append(replace(make_entry(label, own, shared, console), number=number))
        except InputError as error:
            blamed = spec.lower().endswith(".toml") and any(flag(name) in str(error) for name in own)
            raise InputError(f"{spec}: {error}") if blamed and spec not in str(error) else error from None
    return entries


def entry_records(entries: Sequence[Entry]) -> dict[str, dict[str, Any]]:
    """By label."""
    records: dict[str, dict[str, Any]] = {}
    for entry in entries:
        prefix = "" if entry.number is None else f"run {entry.number}: "
        records.setdefault(entry.label, {}).update({prefix + name: value for name, value in entry.record().items()})
    return records


def split_entry(spec: str) -> Given:
    """The options in `name`, `options.toml` or `name@options.toml`."""
    if not spec.lower().endswith(".toml"):
        return {"controller": spec}
    name, _, file = ("", "", spec) if Path(spec).exists() else spec.rpartition("@")
    values = read_config(file) | ({"controller": at_home(name)} if name else {})
    if "controller" not in values:
        raise InputError(f"{file} names no controller. Add controller = 'name' to it, or write name@{file}.")
    return values


def make_entry(label: str, own: Given, shared: Mapping[str, Any], console: Console) -> Entry:
    """An entry's file wins over the `shared` flags. Its scenario and timing are ignored: all face the same."""
    spec, both = str(own["controller"]), {**shared, **own}
    if is_run(spec):
        run = SavedRun.open(str(Path(spec).resolve()), console.say)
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
        chosen = {name: value for name, value in (preset(both) | own).items() if name in _OWN_TRAINING}
        entry = Entry(label, policy, None, resolve_training(chosen) if policy.learns else None)
    if guard is None or not ("guard" in own or entry.policy.picks_phases):  # the flag is for those that it suits
        return entry
    return replace(entry, policy=check_guard(replace(entry.policy, guard=guard)))


def train_once(config: RunConfig, site: Site, path: Path) -> Path:
    """Train into `path`, going on from whatever an earlier attempt left there."""
    code, console = config.policy.code, Console(quiet=True)
    stale = code and (path / CODE).exists() and not code.adopt(path / CODE, whole=False)
    with plugins.user_code():
        if stale or not (path / "run.json").exists():
            shutil.rmtree(path, ignore_errors=True)
            training.start(config, path, console, site)
        elif (record := read_run(path, code))["status"] != "done":
            training.resume(path, record, {"stall_timeout": config.runtime.stall_timeout}, console)
    return path
