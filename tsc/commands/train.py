"""The `train` command."""

import math
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from tsc import plugins
from tsc.algorithms import DEFAULT_LEARNER
from tsc.backends.supervisor import Origin, Supervisor
from tsc.backends.watchdog import watchdog
from tsc.commands.results import Training
from tsc.config.given import (
    CommonOptions,
    Values,
    controller_owners,
    implied_defaults,
    named_owners,
    resolved,
    with_config,
)
from tsc.config.training import JOB_OPTIONS, prepare
from tsc.console import Console, clock, shares
from tsc.errors import InputError
from tsc.mdp.owners import kept_apart, resolve_names
from tsc.mdp.signature import signature
from tsc.options import build, fields, flag, option, refuse_unknown
from tsc.runtime.job import Job, RuntimeOptions, TrainOptions
from tsc.runtime.messages import Episode, Status
from tsc.schedule import Schedule
from tsc.sim.site import Site
from tsc.store.code import CODE, code_warnings, save_code, stored_copies
from tsc.store.folder import RunFolder, fresh_path, occupy, versions
from tsc.studies.saved_run import (
    SavedRun,
    Say,
    as_trained,
    changed_inputs,
    input_hashes,
    merged_replay,
    read_run,
    replay_sizes,
)
from tsc.studies.workers import running_user_code

_BUDGETS = ("episodes", "updates", "minutes")
# Besides the runtime options. A scenario may have moved; its files are checked by their contents.
_MAY_CHANGE = (*_BUDGETS, "sumo", "scenario", "routes")
_SILENT_SECONDS = 15.0
_DEFAULTS: Values = {"controller": DEFAULT_LEARNER}


@dataclass(frozen=True)
class ResumeOption:
    resume: str | None = option(None, "a run to continue, with its own options; budgets and processes may change")


def owners(values: Mapping[str, Any]) -> list[type]:
    stored = read_run(Path(str(values["resume"])), values)["options"] if values.get("resume") else _DEFAULTS
    return [CommonOptions, ResumeOption, *JOB_OPTIONS, *controller_owners(stored | _with_runs_code(values))]


def _with_runs_code(given: Mapping[str, Any]) -> Values:
    """A resumed run keeps its code. A new one takes a file that is gone from the run that it starts from."""
    if not plugins.files_named(given) or plugins.snapshot_of(given):
        return dict(given)
    if given.get("resume"):
        stored = read_run(Path(str(given["resume"])))["options"]
        own = {plugins.short(spec): spec for key in plugins.NAMING for spec in plugins.specs_in(stored, key)}
        return plugins.map_specs(given, lambda spec: own.get(plugins.short(spec), spec))
    sources = build(TrainOptions, given)
    for run in filter(None, (sources.load_weights, *sources.load_replay)):
        given = stored_copies(given, Path(run) / CODE)
    return dict(given)


def defaults(values: Mapping[str, Any]) -> Values:
    return {} if values.get("resume") else implied_defaults(_DEFAULTS | _with_runs_code(values))


def train(scenario: str | Path | None = None, controller: str | None = None, **options: Any) -> Training:
    """Train an algorithm, or without one the default learner. `options` are the flags of `train`, as in `seed=1`."""
    given = with_config({"scenario": scenario, "controller": controller, **options})
    common = build(CommonOptions, given)
    with running_user_code(given), closing(Console(common.quiet)) as console:
        given = _with_runs_code(given)
        if given.get("resume"):
            path = Path(str(given["resume"]))
            before = read_run(path, given)
            job, record = _resumed(path, before, given)
        else:
            before = {}
            given = _DEFAULTS | given
            given = resolve_names(given, named_owners(given))
            refuse_unknown(given, owners(given), f"train with {given['controller']}")
            job = prepare(given)
            for source in (*job.training.load_replay, *filter(None, [job.training.load_weights])):
                job = _on(job, as_trained(read_run(Path(source)), job.site))
            record = {"command": "train", "created": time.strftime("%Y-%m-%dT%H:%M:%S%z"), **_describe(job)}
        origin = None if given.get("resume") else _origin(job, console.say)
        if origin is not None:
            path = (
                Path(common.out)
                if common.out
                else fresh_path(job.site.scenario.name, plugins.short(job.values["controller"]))
            )
        with occupy(path, record, existing=origin is None) as folder:
            for warning in _warnings(job, given, before):
                console.say(f"Warning: {warning}")
            save_code(job.values, path / CODE)
            with watchdog(job.runtime.stall_timeout):
                _run(replace(job, folder=path.resolve()), folder, origin, console)
    return Training(path)


def _on(job: Job, site: Site) -> Job:
    return job if site is job.site else prepare(job.values, site)


def _describe(job: Job) -> Values:
    return {
        "options": plugins.unpinned(job.values),
        "inputs": input_hashes(job.site, job.values),
        "signature": signature(job.task, job.durations),
        "uncontrolled": job.site.uncontrolled,
        "as_trained": job.site.as_trained,
    }


def _warnings(job: Job, given: Values, before: Values) -> Iterator[str]:
    """Of options that will not do what they seem to. `before` is the record of a run that is resumed."""
    if "validation_episodes" in given and not job.training.validate_every:
        yield "--validation-episodes has no effect, since nothing is validated. Give --validate-every too."
    if before.get("status") == "done" and any(job.values[name] != before["options"][name] for name in _BUDGETS):
        own = {**vars(job.options), **vars(job.training)}
        if ends := [f"{flag(k)} {v.end:g}" for k, v in own.items() if isinstance(v, Schedule) and v.start != v.end]:
            yield (
                f"this run had spent its budget, so its schedules stay at their ends: {', '.join(ends)}. "
                "To go through them again, start a new run with --load-weights."
            )


def _resumed(path: Path, record: Values, given: Values) -> tuple[Job, Values]:
    if record["command"] != "train":
        raise InputError(
            f"{path} was written by {record['command']}, not by train. Repeat that command to continue it."
        )
    named = named_owners(record["options"])
    given = resolve_names(given, named)
    refuse_unknown(given, owners(given), "train --resume")
    if given.get("out") and Path(str(given["out"])).resolve() != path.resolve():
        raise InputError("A resumed run stays in its folder. Leave out --out, or use --load-weights for a new run.")
    stored = kept_apart(record["options"], named, stored=True)
    stored = resolved(stored, *controller_owners(stored)) | stored  # an older run lacks newer options
    if given.get("backend", stored["backend"]) != stored["backend"]:
        stored |= {"ray_address": None, "actors": None if stored["actors"] else 0, "learners": None}
    merged = {**stored, **given}
    values = resolved(merged, *JOB_OPTIONS, *controller_owners(merged))
    for name in given.keys() & stored.keys() - {*_MAY_CHANGE, *fields(RuntimeOptions)}:
        if values[name] != stored[name]:
            raise InputError(
                f"{flag(name)} cannot change when a run is resumed; it is {plugins.unpinned(stored)[name]}. "
                "Leave it out, or start a new run with --load-weights."
            )
    job = prepare(values)
    job = _on(job, as_trained(record, job.site))
    if changed := changed_inputs(record["inputs"], job.site, job.values):
        raise InputError(
            f"{', '.join(changed)} changed since {path} started. Restore the old contents, or start a new run with "
            "--load-weights."
        )
    return job, record | _describe(job) | {"versions": versions()}


def _origin(job: Job, say: Say) -> Origin:
    """The weights and the replays that the run starts from, checked against it."""
    weights, sources = None, [SavedRun.open(name, say) for name in job.training.load_replay]
    if job.training.load_weights:
        run = SavedRun.open(job.training.load_weights, say)
        weights, which = run.weights(job)
        run.warn_of_changed_code(job, say)
        say(f"Starting from the weights of {run.path}: {which}.")
    if not sources:
        return Origin(weights, tuple)
    for source in sources:
        source.check_replay(job, say)
        source.warn_of_changed_code(job, say)
    sizes = replay_sizes(sources, len(job.site.signals))
    if not sizes.any():
        raise InputError("The runs in --load-replay hold no transitions. Name runs that gathered some.")
    if sizes.max() > job.replay_size:
        say(
            f"The loaded replays are thinned from up to {sizes.max()} transitions per signal to --replay-size "
            f"{job.replay_size}."
        )
    return Origin(weights, partial(merged_replay, sources, sizes, job.replay_size))


def _run(job: Job, folder: RunFolder, origin: Origin | None, console: Console) -> None:
    def say(text: str) -> None:
        console.say(text)
        folder.log(text)

    say(
        f"Training {plugins.short(job.values['controller'])} on {job.site.scenario.name} "
        f"(signals: {len(job.site.signals)}, actors: {job.actors}, learners: {len(job.shares)}, "
        f"backend: {job.runtime.backend}) in {folder.path}"
    )
    for note in job.site.notes():
        say(note)
    display = _Display(job, console)
    try:
        status = Supervisor(job, folder, lambda: origin or _origin(job, say), display).run()
    except KeyboardInterrupt:
        console.close()
        say(f"Stopped. Continue with: train --resume {folder.path}")
        raise
    console.close()
    reached = {
        "--episodes": status.episodes >= (job.training.episodes or math.inf),
        "--updates": status.updates == job.training.updates,
    }
    budget = next((name for name, spent in reached.items() if spent), "--minutes")
    took = clock(time.monotonic() - display.began)
    say(f"Done in {took}: {status.episodes} episodes and {status.updates} updates. The {budget} budget is spent.")
    for warning in code_warnings(job.values):
        say(warning)
    if not status.updates and job.training.updates != 0:
        say(
            "Warning: the budget ended before learning began, so the weights are untrained. Raise it, or "
            "lower --warmup."
        )
    spent = {role: Counter[str]() for role in ("actor", "learner")}
    for worker, seconds in status.seconds.items():
        spent[worker.split()[0]].update(seconds)
    folder.update(seconds={role: {name: round(value, 2) for name, value in own.items()} for role, own in spent.items()})
    for line in _time_report(spent, job):
        say(line)


def _time_report(spent: Mapping[str, Mapping[str, float]], job: Job) -> list[str]:
    lines = [f"Time in {role}s: {shares(seconds)}." for role, seconds in spent.items() if seconds]
    idle = {role: seconds.get("waiting", 0) / (sum(seconds.values()) or 1) for role, seconds in spent.items()}
    uneven = all(spent.values()) and min(idle.values()) < 0.4 < max(idle.values())
    if job.runtime.backend != "inline" and job.actors and uneven:
        busy = min(idle, key=idle.__getitem__)
        if busy == "learner" and job.shared:
            lines.append("The learner sets the pace, and a shared model has only one: more actors will not help.")
        else:
            lines.append(f"The {busy}s set the pace: with cores to spare, raise --{busy}s.")
    return lines


class _Display:
    def __init__(self, job: Job, console: Console) -> None:
        self._budget, self._console, self.say = job.training.episodes, console, console.say
        self.began = self._printed = time.monotonic()
        self._first: tuple[float, float] | None = None  # the time and progress when work started
        self._delay: float | None = None

    def show(self, status: Status) -> None:
        now, rows = time.monotonic(), [event.row for event in status.events if isinstance(event, Episode)]
        if checks := [row["delay"] for row in rows if row["kind"] == "validation"]:
            self.say(f"Validation: delay {sum(checks) / len(checks):.1f} s")
        trained = [row["delay"] for row in rows if row["kind"] == "train"]
        self._delay = trained[-1] if trained else self._delay
        if status.started and self._first is None:
            self._first = (now, status.progress)
        parts = [f"episode {status.episodes}{f'/{self._budget}' if self._budget else ''}", f"{status.updates} updates"]
        if self._delay is not None:
            parts.append(f"delay {self._delay:.1f} s")
        if self._first and status.progress > self._first[1]:
            pace = (now - self._first[0]) / (status.progress - self._first[1])
            parts.append(f"{clock(pace * (1 - status.progress))} left")
        news = bool(trained) or now > self._printed + _SILENT_SECONDS
        self._printed = now if news else self._printed
        self._console.progress(status.progress, ", ".join(parts), news)
