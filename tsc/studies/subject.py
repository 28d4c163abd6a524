"""The controller under test: a classical one, or a trained run with its scenario and timing as defaults."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from tsc import plugins
from tsc.algorithms.phase_dqn import GuardOption, PhaseDQN
from tsc.config.given import ControllerOption, Values, controller_owners, is_run, named_owners, resolved
from tsc.errors import InputError
from tsc.mdp.owners import kept_apart
from tsc.mdp.task import task_owners
from tsc.options import build, flag, option, pick
from tsc.runtime.episodes import Player
from tsc.runtime.job import Job
from tsc.runtime.registry import find, learns
from tsc.scenario import catalog
from tsc.scenario.description import ScenarioOptions
from tsc.sim.site import SITE_OPTIONS, Site, load_site
from tsc.sim.timing import TimingOptions
from tsc.studies.saved_run import SavedRun, Say, as_trained, changed_inputs


@dataclass(frozen=True)
class CheckpointOption:
    checkpoint: str = option(
        "best", "a trained run's weights: best on validation, if any, or last", choices=("best", "last")
    )


class Subject(NamedTuple):
    site: Site
    player: Player
    label: str
    checkpoint: str | None  # which weights, for a trained run
    guard: bool | None = None  # for a run that has one


def subject_owners(values: Mapping[str, Any]) -> list[type]:
    spec = str(values.get("controller") or "")
    own = [GuardOption] if spec and is_run(spec) else controller_owners(values)
    return [ControllerOption, CheckpointOption, *SITE_OPTIONS, *own]


def site_defaults(run: SavedRun, given: Mapping[str, Any]) -> Values:
    """The run's site options, less those that only made sense with a scenario or timing that is now replaced."""
    stored = pick(run.record["options"], *SITE_OPTIONS)
    if given.get("timing", stored["timing"]) != stored["timing"]:
        stored = {name: value for name, value in stored.items() if name not in pick(stored, TimingOptions)}
    if given.get("scenario") and resolved(given, *SITE_OPTIONS)["scenario"] != stored["scenario"]:
        local = ("routes", "demand_rate", "end", *(["signals"] if run.portable else []))
        stored = {name: value for name, value in stored.items() if name not in local}
    return stored


def has_guard(record: Mapping[str, Any]) -> bool:
    return record["command"] == "train" and issubclass(find(record["options"]["controller"]), PhaseDQN)


def trained_player(run: SavedRun, site: Site, which: str, guard: bool | None = None) -> tuple[Player, str]:
    if run.record["command"] != "train":
        raise InputError(f"{run.path} holds no weights. Name the folder of a training run.")
    values = plugins.pin(run.record["options"])
    if guard is not None:
        if not has_guard(run.record):
            name = plugins.short(values["controller"])
            raise InputError(f"{run.path} is a run of {name}, which has no guard. Leave that option out.")
        values = values | {"guard": guard}
    weights, description = run.weights(Job(site, values), which)
    return Player(values, weights), description


def load_subject(given: Mapping[str, Any], command: str, say: Say, recording: bool = False) -> Subject:
    spec = build(ControllerOption, given).controller
    if not spec:
        raise InputError(f"{command} needs --controller: a name such as greedy, or a trained run's folder.")
    if spec.endswith(".toml"):
        raise InputError(f"{spec} holds options. Give it as --config {spec}.")
    if is_run(spec):
        run = SavedRun.open(spec, say)
        values = resolved({**site_defaults(run, given), **given}, *SITE_OPTIONS)
        if not given.get("scenario") and not catalog.locate(values["scenario"]).exists():
            raise InputError(
                f"{spec} was trained on {values['scenario']}, which is gone. Give --scenario where it is now."
            )
        site = as_trained(run.record, load_site(values))
        player, which = trained_player(
            run, site, build(CheckpointOption, given).checkpoint, build(GuardOption, given).guard
        )
        changed = changed_inputs(run.record["inputs"], site, player.values)
        if changed and not given.get("scenario") and not given.get("routes"):
            say(f"Warning: {', '.join(changed)} changed since {spec} was trained.")
        for name in ("scale", "sumo_args") if given.get("scenario") else ():
            if name not in given and values[name] != getattr(ScenarioOptions, name):
                say(f"Keeping {flag(name)} {values[name]} from the training.")
        guard = bool(player.values.get("guard")) if has_guard(run.record) else None
        return Subject(site, Player(player.values | values, player.weights), spec, which, guard)
    if learns(find(spec)):
        raise InputError(
            f"{spec} must be trained first. Give the folder that train wrote, as in ./{spec} or runs/{spec}."
        )
    given = kept_apart(given, named_owners(given, recording))
    values = plugins.pin(resolved(given, *subject_owners(given), *(task_owners(given) if recording else ())))
    return Subject(load_site(values), Player(values), plugins.short(spec), None)
