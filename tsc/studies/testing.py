"""The policy that `evaluate` or `watch` is to run, and its site. A trained run brings the site as a default."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tsc.config.policy import ControllerOption, GuardOption, check_guard, is_run, policy_owners, resolve_policy
from tsc.config.run import SITE_OPTIONS, resolve_site
from tsc.config.stored import site_defaults
from tsc.errors import InputError
from tsc.options import build, flag, option
from tsc.policies.config import Method, PolicyConfig
from tsc.scenario import catalog
from tsc.scenario.description import ScenarioOptions
from tsc.sim.site import Site, load_site
from tsc.studies.saved_run import SavedRun, changed_inputs, site_of_run


@dataclass(frozen=True)
class CheckpointOption:
    checkpoint: str = option(
        "best", "a trained run's weights: best on validation, if any, or last", choices=("best", "last")
    )


def owners_for_testing(given: Mapping[str, Any], recorded: bool = False) -> list[type]:
    return [ControllerOption, CheckpointOption, *SITE_OPTIONS, *policy_owners(given, recorded)]


def load_for_testing(
    given: Mapping[str, Any], command: str, say: Callable[[str], None], recorded: bool = False
) -> tuple[Site, PolicyConfig, str | None]:
    """The last says which of a trained run's weights the policy has."""
    spec = build(ControllerOption, given).controller
    if not spec:
        raise InputError(f"{command} needs --controller: a name such as greedy, or a trained run's folder.")
    if spec.endswith(".toml"):
        raise InputError(f"{spec} holds options. Give it as --config {spec}.")
    if is_run(spec):
        return _load_run(SavedRun.open(spec), given, say)
    if Method("controller", spec).learns:
        raise InputError(
            f"{spec} must be trained first. Give the folder that train wrote, as in ./{spec} or runs/{spec}."
        )
    policy = resolve_policy(given, recorded)
    return load_site(*resolve_site(given, policy.components)), policy, None


def _load_run(run: SavedRun, given: Mapping[str, Any], say: Callable[[str], None]) -> tuple[Site, PolicyConfig, str]:
    policy = run.policy()
    if (guard := build(GuardOption, given).guard) is not None:
        policy = check_guard(replace(policy, guard=guard))
    defaults = site_defaults(run.record["options"], given, run.portable)
    scenario, timing, conditions = resolve_site({**defaults, **given}, policy.components)
    if scenario.scenario and not given.get("scenario") and not catalog.locate(str(scenario.scenario)).exists():
        raise InputError(
            f"{run.path} was trained on {scenario.scenario}, which is gone. Give --scenario where it is now."
        )
    site = site_of_run(run.record, (scenario, timing, conditions), given)
    weights, which = run.weights(site, policy, build(CheckpointOption, given).checkpoint)
    changed = changed_inputs(before := run.record["inputs"], site, policy)
    if "sumo_args" in given:  # they may add files or drop some, and so change the names of all
        then, now = (
            {Path(name).name: own for name, own in inputs.items()} for inputs in (before, site.scenario.hashes())
        )
        changed = [name for name in now if then.get(name, now[name]) != now[name] and now[name] not in before.values()]
    if changed and "rotation" not in run.record and not given.get("scenario") and not given.get("routes"):
        say(f"Warning: {', '.join(changed)} changed since {run.path} was trained.")
    for name in ("scale", "sumo_args") if given.get("scenario") else ():
        if name not in given and getattr(scenario, name) != getattr(ScenarioOptions, name):
            say(f"Keeping {flag(name)} {getattr(scenario, name)} from the training.")
    return site, replace(policy, weights=weights), which
