"""Carry out one training in its folder."""

import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from tsc import plugins
from tsc.backends.supervisor import Origin, Supervisor
from tsc.backends.watchdog import watchdog
from tsc.config.run import RunConfig
from tsc.config.stored import BUDGETS, read_run, resolve_resumed
from tsc.config.training import prepare
from tsc.console import Console
from tsc.errors import InputError
from tsc.mdp.signature import require_versions, signature
from tsc.options import flag
from tsc.runtime.experience import experience_of
from tsc.runtime.job import Job
from tsc.schedule import Schedule
from tsc.sim.site import Site, load_site
from tsc.store.code import CODE, code_warnings, save_code
from tsc.store.folder import fresh_path, occupy, versions
from tsc.studies.saved_run import (
    SavedRun,
    as_trained,
    changed_inputs,
    input_hashes,
    merged_replay,
    replay_sizes,
    site_of_run,
)
from tsc.studies.training_display import TrainingDisplay


def checked(config: RunConfig, site: Site, say: Callable[[str], None]) -> tuple[Job, Origin]:
    """All that can be refused before a new training starts."""
    for source in (*config.training.load_replay, *filter(None, [config.training.load_weights])):
        site = as_trained(read_run(Path(source)), site)
    job = prepare(config, site)
    return job, _origin(job, say)


def start(config: RunConfig, path: Path | None, console: Console, site: Site | None = None) -> Path:
    job, origin = checked(config, site or load_site(*config.site_options), console.say)
    path = path or fresh_path(
        "several" if config.scenarios else job.site.scenario.name, plugins.short(job.policy.controller.name)
    )
    _run(config, job, path, {"command": "train", "created": time.strftime("%Y-%m-%dT%H:%M:%S%z")}, origin, console)
    return path


def resume(path: Path, record: Mapping[str, Any], given: Mapping[str, Any], console: Console) -> None:
    """`record` is from `read_run`, and `given` are the options that change."""
    config = resolve_resumed(record["options"], given)
    job = prepare(config, site_of_run(record, config.site_options))
    if record.get("rotation") != _scenario_names(job):
        raise InputError(
            f"The scenarios of {path} cannot change when it is resumed. Leave out --scenario and --validate-on, or "
            "start a new run with --load-weights."
        )
    if changed := changed_inputs(record["inputs"], job.site, job.policy, job.rotation):
        raise InputError(
            f"{', '.join(changed)} changed since {path} started. Restore the old contents, or start a new run with "
            "--load-weights."
        )
    require_versions(record["signature"], signature(job.task, job.durations), str(path))
    for file in job.policy.code.changed("modules") if job.policy.code else ():
        console.say(f"{file} has changed or is gone. The run goes on with its own copy, in {path / CODE}.")
    raised = any(getattr(job.training, name) != record["options"][name] for name in BUDGETS)
    if record["status"] == "done" and raised and (ends := ", ".join(_schedule_ends(job))):
        console.say(
            f"Warning: this run had spent its budget, so its schedules stay at their ends: {ends}. "
            "To go through them again, start a new run with --load-weights."
        )
    _run(config, job, path, {**record, "versions": versions()}, None, console)


def _scenario_names(job: Job) -> dict[str, list[str]] | None:
    if not (own := job.rotation):
        return None
    return {"training": [m.name for m in own.training], "held_out": [m.name for m in own.held_out]}


def _schedule_ends(job: Job) -> Iterator[str]:
    for name, value in {**vars(job.options), **vars(job.training)}.items():
        if isinstance(value, Schedule) and value.start != value.end:
            yield f"{flag(name)} {value.end:g}"


def _origin(job: Job, say: Callable[[str], None]) -> Origin:
    """The weights and the replays that the run starts from, checked against it."""
    weights, sources = None, [SavedRun.open(name) for name in job.training.load_replay]
    if job.training.load_weights:
        run = SavedRun.open(job.training.load_weights)
        weights, which = run.weights(job.site, job.policy)
        run.warn_of_changed_code(job, say)
        say(f"Starting from the weights of {run.path}: {which}.")
    if not sources:
        return Origin(weights, tuple)
    for source in sources:
        source.check_replay(job, say)
        source.warn_of_changed_code(job, say)
    sizes, capacity = replay_sizes(sources, len(job.site.signals)), experience_of(job).capacity
    if not sizes.any():
        raise InputError("The runs in --load-replay hold no transitions. Name runs that gathered some.")
    if sizes.max() > capacity:
        say(
            f"The loaded replays are thinned from up to {sizes.max()} transitions per signal to --replay-size "
            f"{capacity}."
        )
    return Origin(weights, partial(merged_replay, sources, sizes, capacity))


def _run(
    config: RunConfig, job: Job, path: Path, record: dict[str, Any], origin: Origin | None, console: Console
) -> None:
    """A run that is resumed has no `origin`, and finds it again if it has no checkpoint either."""
    site = job.site
    record |= {
        "options": RunConfig(*site.all_options, job.policy, job.training, job.runtime, config.scenarios).plain(),
        "inputs": input_hashes(site, job.policy, job.rotation),
        "signature": signature(job.task, job.durations),
        "uncontrolled": site.uncontrolled,
        "as_trained": site.as_trained,
    }
    if names := _scenario_names(job):
        record["rotation"] = names
    with occupy(path, record, existing=origin is None) as folder, watchdog(job.runtime.stall_timeout):
        save_code(job.policy.code, path / CODE)
        job, display = replace(job, folder=path.resolve()), TrainingDisplay(job, folder, console)
        try:
            status = Supervisor(job, folder, lambda: origin or _origin(job, display.note), display).run()
        except KeyboardInterrupt:
            console.close()
            display.note(f"Stopped. Continue with: train --resume {path}")
            raise
        display.conclude(status, code_warnings(job.policy.code))
