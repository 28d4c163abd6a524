"""Start or resume one training in its folder. All of this runs in a process of the policy's code."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from tsc.backends.supervisor import Origin, Supervisor
from tsc.config.run import BUDGETS, Run, sources_of_resumed
from tsc.console import Console
from tsc.errors import InputError
from tsc.mdp.signature import require_versions, signature
from tsc.options import flag
from tsc.policies.portability import tie_to_network
from tsc.policies.trained import changed_inputs, code_hashes, with_trained_greens
from tsc.residents.watchdog import watchdog
from tsc.runtime.job import Job
from tsc.schedule import Schedule
from tsc.sim.site import Site, load_site
from tsc.store.code import CODE, keeping_outputs, save_code
from tsc.store.folder import fresh_path, writing_run
from tsc.store.runs import SavedRun
from tsc.training.display import TrainingDisplay
from tsc.training.origin import Say, load_origin
from tsc.training.prepare import prepare


def check(run: Run, site: Site, say: Say) -> tuple[Job, Origin]:
    """Refuse all that can be refused before a new training starts. Returns its job, and what it starts from."""
    # With several scenarios, a replay may be of another network than the first.
    sources = run.sources if len(run.scenarios) == 1 else run.sources._replace(replays=())
    for source in sources.runs:
        site = with_trained_greens(site, source)
    job = prepare(run, site)
    return job, load_origin(job, run.sources, say)


def start(run: Run, out: Path | None, console: Console, site: Site | None = None) -> Path:
    """Carry out a new training.

    Args:
        run: What to train.
        out: Its folder, or None for a new one under runs/.
        console: Where its progress is shown.
        site: The run's first site, if that is loaded already.

    Returns:
        Its folder.
    """
    job, origin = check(run, site or load_site(*run.site), console.say)
    path = out or fresh_path("several" if len(run.scenarios) > 1 else job.site.scenario.name, job.policy.label)
    record = {"command": "train", "created": time.strftime("%Y-%m-%dT%H:%M:%S%z"), **_record(run, job)}
    record["portable"] = not tie_to_network(job.policy, job.site)
    _supervise(job, path, record, lambda: origin, console, existing=False)
    return path


def resume(run: Run, console: Console) -> Path:
    """Go on with the training that `run.resumed` has stored. Returns its folder."""
    saved = run.resumed
    assert saved is not None
    site = load_site(*run.site, limits_give_way=saved.record.get("limits_give_way", False))
    job = prepare(run, with_trained_greens(site, saved))
    record = _record(run, job)
    _require_same_inputs(saved, record)
    for file in saved.code.changed_originals() if saved.code else ():
        console.say(f"{file} has changed or is gone. The run goes on with its own copy, in {saved.path / CODE}.")
    is_raised = any(getattr(job.training, name) != saved.option(name) for name in BUDGETS)
    if saved.record["status"] == "done" and is_raised and (ends := ", ".join(_schedule_ends(job))):
        console.say(
            f"Warning: this run had spent its budget, so its schedules stay at their ends: {ends}. "
            "To go through them again, start a new run with --load-weights."
        )

    def origin() -> Origin:
        return load_origin(job, sources_of_resumed(run), console.say)

    _supervise(job, saved.path, saved.record | record, origin, console, existing=True)
    return saved.path


def _record(run: Run, job: Job) -> dict[str, Any]:
    """Describe a training for its run.json, with the defaults that its job has filled in."""
    site, rotation = job.site, job.rotation
    settled = replace(run, policy=job.policy, training=job.training, runtime=job.runtime)
    record = {
        "options": settled.stored_options(),
        "inputs": dict(rotation.hashes if rotation else site.scenario.hashes()) | code_hashes(job.policy),
        "signature": signature(job.task, job.durations),
        "shared": job.policy.shared,
        "uncontrolled": site.uncontrolled,
        "as_trained": site.as_trained,
    }
    if job.metric.source:
        record["user_metric"] = job.metric.description
    if rotation:
        groups = {"training": rotation.training, "held_out": rotation.held_out}
        record["rotation"] = {name: [member.name for member in members] for name, members in groups.items()}
    return record


def _require_same_inputs(saved: SavedRun, record: dict[str, Any]) -> None:
    """Refuse to resume a run with other scenarios, files or observations than it has had."""
    if saved.record.get("rotation") != record.get("rotation"):
        raise InputError(
            f"The scenarios of {saved} cannot change when it is resumed. Leave out --scenario and --validate-on, or "
            "start a new run with --load-weights."
        )
    changed = changed_inputs(saved.record["inputs"], record["inputs"])
    if saved.code:
        changed += saved.code.changed_in_place()
    if changed:
        raise InputError(
            f"{', '.join(changed)} changed since {saved} started. Restore the old contents, or start a new run with "
            "--load-weights."
        )
    require_versions(saved.record["signature"], record["signature"], str(saved))


def _schedule_ends(job: Job) -> Iterator[str]:
    """Name each option that changes over the training, with its last value."""
    for name, value in {**vars(job.options), **vars(job.training)}.items():
        if isinstance(value, Schedule) and value.start != value.end:
            yield f"{flag(name)} {value.end:g}"


def _supervise(
    job: Job, path: Path, record: dict[str, Any], origin: Callable[[], Origin], console: Console, existing: bool
) -> None:
    """Take the run's folder, and train until the budget is spent. `origin` is asked if there is no checkpoint."""
    with (
        writing_run(path, record, existing) as folder,
        keeping_outputs([job.policy.code], path, console.say),
        watchdog(job.runtime.stall_timeout),
        closing(console),
    ):
        save_code(job.policy.code, path / CODE)
        display = TrainingDisplay(job, folder, console)
        try:
            status = Supervisor(replace(job, folder=path.resolve()), folder, origin, display).run()
        except KeyboardInterrupt:
            console.close()
            display.note(f"Stopped. Continue with: train --resume {path}")
            raise
        display.conclude(status)
