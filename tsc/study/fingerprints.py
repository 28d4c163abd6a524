"""All that decides a training, a test episode or a trial, as the fingerprint under which its result is stored.

No path, label or name of an entry is part of one: files count by their contents.
"""

import importlib.util
import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

from tsc import plugins
from tsc.config.run import Run
from tsc.options import plain
from tsc.plugins.component import Component
from tsc.plugins.files import digest
from tsc.policies.config import PolicyConfig
from tsc.policies.trained import is_transfer
from tsc.sim.site import Site
from tsc.store import folder
from tsc.store.results import fingerprint
from tsc.store.runs import SavedRun
from tsc.version import source_digest

_RESOLVED_BY_SCENARIO = ("scenario", "routes", "end", "sumo_args")  # these count by what the scenario makes of them


def of_software() -> str:
    """Fingerprint tsc's sources, and the versions of SUMO, NumPy and torch."""
    return fingerprint(source_digest(), {name: folder.versions()[name] for name in ("sumo", "numpy", "torch")})


def of_site(site: Site) -> str:
    """Fingerprint a site: its files, SUMO's options with their variables filled in, its timing and its conditions."""
    scenario = site.scenario
    return fingerprint(
        [digest(file) for file in scenario.files],
        {name: [digest(file) for file in files] for name, files in scenario.inputs.items()},
        [scenario.settings, scenario.outputs, scenario.prefix, scenario.suffix, scenario.generated],
        [scenario.begin, scenario.end, scenario.open_ended],
        {name: value for name, value in plain(*site.all_options).items() if name not in _RESOLVED_BY_SCENARIO},
        asdict(site.timing),
        {signal.id: signal.plan.greens for signal in site.signals},
    )


def of_policy(policy: PolicyConfig) -> str:
    """Fingerprint a policy's options and the files that it names. What its code reads is stored with each result."""
    task = plain(policy.task.options) if policy.task else {}
    return fingerprint(
        [_describe(component, policy) for component in policy.components],
        {name: value for name, value in task.items() if name not in ("observation", "reward")},
        [policy.shared, bool(policy.guard)],
    )


def _describe(component: Component, policy: PolicyConfig) -> Any:
    """Describe a component by its source and the values of its options."""
    settings = {name: _describe_value(value, policy) for name, value in component.settings}
    return component.role, _describe_value(component.name, policy), _installed_source(component), settings


def _describe_value(value: Any, policy: PolicyConfig) -> Any:
    """Put a file's contents in the place of its path, in `file.py:Name` and in an option of the user's code."""
    if isinstance(value, list):
        return [_describe_value(item, policy) for item in value]
    if not isinstance(value, str) or policy.code is None:
        return value
    if (parts := plugins.in_file(value)) and parts[0] in policy.files:
        return policy.code.hold(parts[0]), parts[1]
    return (Path(value).name, policy.code.look_up(value)) if os.path.isfile(value) else value


def _installed_source(component: Component) -> list[str]:
    """Give the SHA-256 of each source file in the package of an entry point. Nothing for any other component."""
    groups = ("tsc.controllers", "tsc.algorithms") if component.role == "controller" else (f"tsc.{component.role}s",)
    for group in groups:
        if entry := plugins.entry_points(group).get(component.name):
            package = importlib.util.find_spec(entry.module.partition(".")[0])
            assert package is not None
            folders = map(Path, package.submodule_search_locations or ())
            files = sorted(file for place in folders for file in place.rglob("*.py")) or [Path(str(package.origin))]
            return [digest(file) for file in files]
    return []


def of_weights(run: SavedRun, site: Site) -> str:
    """Fingerprint what a trained run brings to a test at `site`, besides its policy."""
    code = sorted(run.code.ledger.copies.values()) if run.code else []
    return fingerprint(run.checksums("weights", "best", "learner"), code, is_transfer(run, site))


def of_training(run: Run, site: str) -> str:
    """Fingerprint a training at the site whose fingerprint is `site`."""
    options = {name: value for name, value in plain(run.training).items() if not name.startswith("load_")}
    weights = run.sources.weights and run.sources.weights.checksums("weights", "best", "learner")
    replays = [source.checksums("replay") for source in run.sources.replays]
    return fingerprint(of_software(), site, of_policy(run.policy), options, weights, replays)
