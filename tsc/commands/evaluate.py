"""The `evaluate` command."""

import time
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np

from tsc import plugins, seeds
from tsc.commands.results import Run
from tsc.config.given import CommonOptions, with_config
from tsc.config.names import checked_names
from tsc.config.policy import components_of
from tsc.config.run import plain_options
from tsc.console import Console
from tsc.errors import InputError
from tsc.mdp.signature import signature
from tsc.options import build
from tsc.policies.config import PolicyConfig
from tsc.sim.site import Site
from tsc.store.folder import fresh_path, occupy
from tsc.studies.evaluation import EvaluateOptions, run_evaluation
from tsc.studies.saved_run import input_hashes
from tsc.studies.testing import load_for_testing, owners_for_testing
from tsc.studies.workers import WorkerOption, running_user_code


def owners(given: Mapping[str, Any]) -> list[type]:
    recorded = bool(given.get("trace") or given.get("save_replay"))
    return [CommonOptions, EvaluateOptions, WorkerOption, *owners_for_testing(given, recorded)]


def evaluate(scenario: str | Path | None = None, controller: str | Path | Run | None = None, **options: Any) -> Run:
    """Score a controller or a trained run on test seeds. `options` are the flags of `evaluate`."""
    given = with_config({"scenario": scenario, "controller": controller, **options})
    common, chosen = build(CommonOptions, given), build(EvaluateOptions, given)
    recorded, label = chosen.trace or chosen.save_replay, plugins.short(str(given.get("controller", "no --controller")))
    with running_user_code(given), closing(Console(common.quiet)) as console:
        given = checked_names(given, owners(given), components_of(given, recorded), f"evaluate with {label}")
        first = chosen.seed if chosen.seed is not None else seeds.RECORDING if chosen.save_replay else 1
        if first + chosen.episodes - 1 > seeds.MAX_SEED:
            raise InputError(f"SUMO's seeds end at {seeds.MAX_SEED}. Lower --seed.")
        site, policy, checkpoint = load_for_testing(given, "evaluate", console.say, recorded)
        record = {
            "command": "evaluate",
            "created": time.strftime("%Y-%m-%dT%H:%M:%S%z"),
            "options": plain_options(policy, *site.all_options, chosen) | {"seed": first},
            "subject": label,
            "checkpoint": checkpoint,
            "inputs": input_hashes(site, policy),
            "uncontrolled": site.uncontrolled,
            "as_trained": site.as_trained,
            **({"signature": _signature(site, policy, label)} if recorded else {}),
        }
        path = Path(common.out) if common.out else fresh_path(site.scenario.name, Path(label).name, "test")
        with occupy(path, record) as folder:
            lines = [f"Evaluating {label} on {site.scenario.name} in {path}"]
            lines += [*site.conditions_in_words([label] * policy.run_by_sumo), *site.notes()]
            lines += [f"Checkpoint: {checkpoint}."] * bool(checkpoint)
            lines += [f"Guard: {'on' if policy.guard else 'off'}."] * (policy.guard is not None)
            for line in lines:
                console.say(line)
                folder.log(line)
            # Only a process of its own can be ended wherever it hangs.
            pool = build(WorkerOption, given).pool(chosen.episodes, isolated="stall_timeout" in given)
            run_evaluation(site, policy, chosen, range(first, first + chosen.episodes), pool, folder, console)
    return Run(path)


def _signature(site: Site, policy: PolicyConfig, label: str) -> dict[str, Any]:
    rule = policy.controller
    if not policy.learns and rule.kind(site.layout, rule.options, np.random.default_rng(0)).programs() is not None:
        raise InputError(
            f"SUMO runs {label} itself, so it has no decisions for --trace or --save-replay. "
            "Use another controller, or --time-series."
        )
    return signature(policy.task_at(site.layout), policy.durations)
