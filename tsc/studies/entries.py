"""The entries of a comparison or a search: what each one is, and how it is trained and tested."""

import hashlib
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from tsc import plugins
from tsc.algorithms.phase_dqn import GuardOption
from tsc.commands.train import train
from tsc.config.given import (
    ControllerOption,
    Values,
    controller_owners,
    is_run,
    named_owners,
    read_config,
    resolved,
)
from tsc.errors import InputError
from tsc.mdp.owners import kept_apart, resolve_names, spell_out
from tsc.options import at_home, option, pick, refuse_unknown
from tsc.runtime.job import DEFAULT_EPISODES, RuntimeOptions, TrainOptions
from tsc.runtime.registry import find, learns
from tsc.sim.site import SITE_OPTIONS
from tsc.store.code import CODE
from tsc.store.files import slug
from tsc.store.folder import read_record
from tsc.studies.saved_run import read_run
from tsc.studies.subject import has_guard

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

    def values(self) -> Values:
        budget = {"episodes": self.train_episodes, "updates": self.updates, "minutes": self.minutes}
        return {**budget, "save_interval": self.save_interval, "backend": "inline"}


@dataclass(frozen=True)
class Entry:
    label: str
    kind: str  # classical, algorithm or run
    values: Values  # its own options; for a run, only `controller` and perhaps `guard`

    @cached_property
    def folder_name(self) -> str:
        code = b"".join(path.read_bytes() for path in plugins.files_named(self.values))
        return slug(self.label) + (f"-{hashlib.sha256(code).hexdigest()[:8]}" if code else "")


def split_entry(spec: str) -> Values:
    """The options in `name`, `options.toml` or `name@options.toml`."""
    if not spec.lower().endswith(".toml"):
        return {"controller": spec}
    name, _, file = ("", "", spec) if Path(spec).exists() else spec.rpartition("@")
    values = read_config(file) | ({"controller": at_home(name)} if name else {})
    if "controller" not in values:
        raise InputError(f"{file} names no controller. Add controller = 'name' to it, or write name@{file}.")
    return values


def make_entry(label: str, own: Values, shared: Mapping[str, Any]) -> Entry:
    """An entry's file wins over the `shared` flags. Its scenario and timing are ignored: all face the same."""
    spec = str(own["controller"])
    if is_run(spec):
        record = read_run(Path(spec))
        asked = "guard" in own or ("guard" in shared and has_guard(record))
        guard = resolved({**shared, **own}, GuardOption) if asked else {}
        return Entry(label, "run", {"controller": str(Path(spec).resolve()), **guard})
    named = named_owners({**shared, **own})
    shared, own = resolve_names(shared, named), resolve_names(own, named)
    owners = [ControllerOption, *controller_owners(kept_apart({**shared, **own}, named))]
    refuse_unknown(own, [*owners, *SITE_OPTIONS, TrainOptions, RuntimeOptions], label)
    given = pick({**shared, **own}, *owners)
    values = {name: value for name, value in resolved(given, *owners).items() if name in given}
    if not learns(find(spec)):
        return Entry(label, "classical", plugins.pin(resolved(given, *owners)))
    training = {
        name: value for name, value in resolved(own, TrainOptions).items() if name in own and name in _OWN_TRAINING
    }
    return Entry(label, "algorithm", plugins.pin(values | training))


def train_once(values: Values, path: Path) -> Path:
    """Train into `path`, going on from whatever an earlier attempt left there."""
    snapshot = plugins.snapshot_of(values)
    stale = snapshot and (path / CODE).exists() and not snapshot.adopt(path / CODE, whole=False)
    if stale or not (path / "run.json").exists():
        shutil.rmtree(path, ignore_errors=True)
        train(**spell_out(values, named_owners(values)), out=path, quiet=True)
    elif read_record(path)["status"] != "done":
        kept = {name: values[name] for name in (*plugins.NAMING, "stall_timeout") if name in values}
        train(resume=path, quiet=True, **kept)
    return path
