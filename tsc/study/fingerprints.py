"""All that decides a training, a test episode or a trial, as the fingerprint under which its result is stored.

No path, label or name of an entry is part of one: files count by their contents.
"""

import importlib.util
import os
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

from tsc import plugins
from tsc.config.run import Run
from tsc.config.study.search import Search
from tsc.options import plain
from tsc.plugins.code import Code
from tsc.plugins.component import Component
from tsc.plugins.files import digest
from tsc.policies.config import PolicyConfig
from tsc.policies.trained import is_transfer
from tsc.schedule import Schedule
from tsc.sim.site import Site
from tsc.store import folder
from tsc.store.results import fingerprint
from tsc.store.runs import SavedRun
from tsc.version import source_digest

_RESOLVED_BY_SCENARIO = ("scenario", "routes", "end", "sumo_args")  # these count by what the scenario makes of them
_COUNTED_APART = ("controller", "task", "model", "plan", "code", "weights")  # other fields count by their values


def of_software() -> str:
    """Fingerprint tsc's sources, and the versions of SUMO, NumPy and torch."""
    return fingerprint(source_digest(), _library_versions())


@cache
def _library_versions() -> dict[str, str]:
    return {name: version for name, version in folder.versions().items() if name in ("sumo", "numpy", "torch")}


def of_site(site: Site) -> str:
    """Fingerprint a site: its files, SUMO's options with their variables filled in, its timing and its conditions."""
    scenario = site.scenario
    return fingerprint(
        {name: [_contents(path) for path in paths] for name, paths in scenario.inputs.items()},
        [digest(file) for file in scenario.files[1:]],  # the first is the .sumocfg, or else among the inputs
        [scenario.settings, scenario.outputs, scenario.prefix, scenario.suffix, scenario.generated],
        [float(scenario.begin), float(scenario.end), scenario.open_ended],
        {name: value for name, value in plain(*site.all_options).items() if name not in _RESOLVED_BY_SCENARIO},
        asdict(site.timing),
        {signal.id: signal.plan.greens for signal in site.signals},
    )


def _contents(path: Path) -> list[str]:
    """Give the SHA-256 of a file, or of a folder's names and all that is in it."""
    return [digest(path), *map(digest, sorted(path.rglob("*")))]


def of_policy(policy: PolicyConfig) -> str:
    """Fingerprint a policy's options and the files that it names. What its code reads is stored with each result."""
    task = plain(policy.task.options) if policy.task else {}
    return fingerprint(
        [_describe(component, policy) for component in policy.components],
        {name: value for name, value in task.items() if name not in ("observation", "reward")},
        {name: value or False for name, value in vars(policy).items() if name not in _COUNTED_APART},
        policy.plan and policy.plan.text,
    )


def files_in_options(policy: PolicyConfig) -> list[str]:
    """List the files, as they are written, that the options of a user's components name. `of_policy` covers them."""
    values = [value for component in policy.components if _is_users(component) for _, value in component.settings]
    items = [item for value in values for item in (value if isinstance(value, list) else [value])]
    return [item for item in items if isinstance(item, str) and os.path.isfile(item)]


def _is_users(component: Component) -> bool:
    """Say whether a component comes from a file or an entry point, and not from tsc."""
    return bool(plugins.in_file(component.name) or _installed_source(component))


def _describe(component: Component, policy: PolicyConfig) -> Any:
    """Describe a component by its source and the values of its options, however those are written."""
    is_users = _is_users(component)

    def meaning(value: Any) -> Any:
        if isinstance(value, list):
            return [meaning(item) for item in value]
        if not isinstance(value, str):
            return value
        if policy.code and (parts := plugins.in_file(value)) and parts[0] in policy.files:
            return policy.code.hold(parts[0]), parts[1]
        if not is_users:  # in a user's option, 01 and 1 may be the ids of two signals
            return _schedule_or_text(value)
        if os.path.isfile(value):
            return Path(value).name, policy.code.look_up(value) if policy.code else digest(value)
        return value

    settings = {name: meaning(value) for name, value in component.settings}
    return component.role, meaning(component.name), _installed_source(component), settings


def _schedule_or_text(text: str) -> Any:
    """Give the numbers of a schedule, so that 1e-3 equals 0.001. Other text stays as it is."""
    try:
        schedule = Schedule(text)
    except ValueError:
        return text
    return schedule.shape, schedule.start, schedule.end, schedule.span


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


def of_metric(name: str, code: Code | None) -> Any:
    """Describe a metric by its name or, for `file.py:function`, by the function's name and its file in `code`."""
    parts = plugins.in_file(name)
    return (code.hold(parts[0]), parts[1]) if parts and code else name


def of_weights(run: SavedRun, site: Site) -> str:
    """Fingerprint what a trained run brings to a test at `site`, besides its policy."""
    code = sorted(run.code.ledger.copies.values()) if run.code else []
    return fingerprint(run.checksums("weights", "best", "learner"), code, is_transfer(run, site))


def of_training(run: Run, site: str) -> str:
    """Fingerprint a training at the site whose fingerprint is `site`."""
    options = {name: value for name, value in plain(run.training).items() if not name.startswith("load_")}
    options["scale_schedule"] = _schedule_or_text(options["scale_schedule"])
    options["metric"] = of_metric(run.training.metric, run.policy.code)
    weights = run.sources.weights and run.sources.weights.checksums("weights", "best", "learner")
    replays = [source.checksums("replay") for source in run.sources.replays]
    return fingerprint(of_software(), site, of_policy(run.policy), options, weights, replays)


def of_trial(search: Search, policy: PolicyConfig, site: str) -> str:
    """Fingerprint the trial of a policy at the site whose fingerprint is `site`."""
    run = search.run_of(policy)
    training = of_training(run, site) if run else None
    metric = of_metric(search.metric.source or search.metric.name, policy.code)
    return fingerprint(of_software(), site, of_policy(policy), training, search.options.episodes, metric)
