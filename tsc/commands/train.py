"""The `train` command."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tsc import plugins
from tsc.algorithms import DEFAULT_LEARNER
from tsc.commands.results import Training
from tsc.config.given import CommonOptions, Given, with_config
from tsc.config.names import checked_names
from tsc.config.policy import components_of, is_run, policy_owners, preset
from tsc.config.rotation import with_validation
from tsc.config.run import RUN_OPTIONS, ScenariosOption, resolve_run
from tsc.config.stored import read_run, with_runs_code
from tsc.console import Console
from tsc.errors import InputError
from tsc.options import build, option
from tsc.policies.config import Method
from tsc.store.shipped import is_shipped
from tsc.studies import training
from tsc.studies.workers import running_user_code


@dataclass(frozen=True)
class ResumeOption:
    resume: str | None = option(None, "a run to continue, with its own options; budgets and processes may change")


def _in_full(given: Mapping[str, Any]) -> Given:
    """Over the options of the run that is resumed, or over the default learner."""
    stored = read_run(Path(str(given["resume"])))["options"] if given.get("resume") else {"controller": DEFAULT_LEARNER}
    return stored | with_runs_code(given)


def owners(given: Mapping[str, Any]) -> list[type]:
    return [CommonOptions, ResumeOption, ScenariosOption, *RUN_OPTIONS, *policy_owners(_in_full(given))]


def defaults(given: Mapping[str, Any]) -> Given:
    return {} if given.get("resume") else preset(_in_full(given))


def train(
    scenario: str | Path | Sequence[str | Path] | None = None, controller: str | None = None, **options: Any
) -> Training:
    """Train an algorithm, or without one the default learner. `options` are the flags of `train`, as in `seed=1`."""
    given = with_config({"scenario": scenario, "controller": controller, **options})
    with running_user_code(given), closing(Console(build(CommonOptions, given).quiet)) as console:
        return Training((_resume if given.get("resume") else _start)(given, console))


def _start(given: Given, console: Console) -> Path:
    given = _in_full(given)
    spec, out = str(given["controller"]), build(CommonOptions, given).out
    given = checked_names(given, owners(given), components_of(given), f"train with {spec}")
    if is_run(spec) and is_shipped(spec):
        raise InputError(f"{spec} is trained already. Fine-tune it with --load-weights {spec}, and no --controller.")
    if is_run(spec):
        raise InputError(f"{spec} is a folder. Continue it with --resume {spec}, or start from it with --load-weights.")
    if not Method("controller", spec).learns:
        names = ", ".join(plugins.built_in("tsc.algorithms"))
        raise InputError(f"{spec} does not learn; use evaluate to score it. train takes one of {names}.")
    config = with_validation(resolve_run(preset(given) | given), given)
    if "validation_episodes" in given and not config.training.validate_every:
        console.say(
            "Warning: --validation-episodes has no effect, since nothing is validated. Give --validate-every too."
        )
    return training.start(config, Path(out) if out else None, console)


def _resume(given: Given, console: Console) -> Path:
    path = Path(str(given["resume"]))
    if is_shipped(path):
        raise InputError(f"{path} is part of tsc, and stays as it is. Fine-tune a copy with --load-weights {path}.")
    record = read_run(path)
    if record["command"] != "train":
        raise InputError(
            f"{path} was written by {record['command']}, not by train. Repeat that command to continue it."
        )
    given = checked_names(with_runs_code(given), owners(given), components_of(record["options"]), "train --resume")
    if given.get("out") and Path(str(given["out"])).resolve() != path.resolve():
        raise InputError("A resumed run stays in its folder. Leave out --out, or use --load-weights for a new run.")
    training.resume(path, record, given, console)
    return path
