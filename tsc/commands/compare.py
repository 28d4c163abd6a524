"""The `compare` command."""

import json
import shlex
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import tomli_w

from tsc import seeds
from tsc.backends.pool import failure
from tsc.commands.results import Comparison
from tsc.config.given import SCENARIO, CommonOptions, Given, naming_config, value_lists, with_config
from tsc.config.names import option_names, shortest_name
from tsc.config.policy import components_of, policy_owners
from tsc.config.run import SITE_OPTIONS
from tsc.console import Console
from tsc.errors import InputError, RunError, unknown
from tsc.options import build, fields, flag, late_option, not_taken, option, plain, refuse_unknown
from tsc.sim.metrics import DELAY, Metric
from tsc.store.folder import RUN_FORMAT, fresh_path, occupy, versions
from tsc.studies.cases import Cases
from tsc.studies.comparison import ComparisonPlan, Terms, require_size
from tsc.studies.comparison_record import records, release_notes
from tsc.studies.comparison_work import ComparisonWork
from tsc.studies.continuing import EARLIER, is_earlier, set_aside
from tsc.studies.entries import Entry, TrainingBudget, ignored_options, make_entries
from tsc.studies.limits import MAX_EPISODES, MAX_TRAININGS
from tsc.studies.listing import Listed, list_entries, sections_of
from tsc.studies.workers import BackendOptions, WorkerOption, running_user_code


@dataclass(frozen=True)
class CompareOptions:
    scenario: tuple[str, ...] = option((), "one or more scenarios (default: that of the first trained run)", paths=True)
    controllers: tuple[str, ...] = option(
        (),
        "names, trained runs, file.py:Class, options.toml or name@options.toml; Name=entry names one, and run+run "
        "joins the trainings of one",
        paths=True,
    )
    baseline: str | None = option(None, "the entry that differences are taken from (default: the first)")
    episodes: int = option(10, "test episodes of each entry", low=1, high=MAX_EPISODES)
    seed: int = option(1, "SUMO seed of the first test episode", low=0, high=seeds.TRAINING)
    train_seeds: int = option(3, "trainings of each algorithm, with seeds from 0", low=1, high=MAX_TRAININGS)


@dataclass(frozen=True)
class StudyOptions:
    metric: tuple[str, ...] = late_option(
        ("delay",), "the column of the score that is ranked, and that validation picks by; further ones get tables too"
    )
    vary: tuple[str, ...] = late_option(
        (), "test every entry under each value of an option, as in scale=0.8,1,1.2; repeatable", whole=True
    )
    sweep: tuple[str, ...] = late_option(
        (), "make an entry of each value of a controller's option, as in lr=0.001,0.0003; repeatable", whole=True
    )
    dry_run: bool = late_option(False, "list the work and what is already done, and run nothing")
    resume_trainings: bool = late_option(
        False, "go on with trainings that were cut off; they then end otherwise than undisturbed ones"
    )


def _listed(given: Given) -> list[Listed]:
    chosen = build(CompareOptions, given)
    return list_entries(chosen.controllers, given, chosen.scenario)


def _owners(given: Given, listed: Sequence[Listed]) -> list[type]:
    general = [CommonOptions, CompareOptions, StudyOptions, TrainingBudget, WorkerOption, BackendOptions, *SITE_OPTIONS]
    return list(dict.fromkeys([*general, *(owner for own in listed for owner in _blamed_owners(own, given))]))


def _blamed_owners(entry: Listed, given: Given) -> list[type]:
    with entry.blamed():
        return policy_owners({**given, **entry.options})


def owners(given: Mapping[str, Any]) -> list[type]:
    """For the flags. A sweep is checked later, once the flags have said which entries there are."""
    given = {name: value for name, value in given.items() if name != "sweep"}
    return _owners(given, _listed(given))


def compare(
    scenario: str | Path | Sequence[str | Path] | None = None,
    controllers: str | Sequence[Any] | None = None,
    **options: Any,
) -> Comparison:
    """Test controllers on the same seeds, training those that learn. `options` are the flags of `compare`."""
    flags = {"scenario": scenario, "controllers": controllers, **options}
    given = with_config(flags)
    common = build(CommonOptions, given)
    with running_user_code(given), closing(Console(common.quiet)) as console:
        with naming_config(flags):
            chosen, workers, listed = build(CompareOptions, given), build(WorkerOption, given), _listed(given)
            ours = not_taken(given, (part.owner for own in listed for part in components_of({**given, **own.options})))
            study = build(StudyOptions, {name: value for name, value in ours.items() if name not in ("vary", "sweep")})
            backend, metrics = build(BackendOptions, given), list(dict.fromkeys(map(Metric.named, study.metric)))
            if study.resume_trainings and backend.backend == "ray":
                raise InputError(
                    "--resume-trainings does not fit --backend ray, where they start again. Leave one out."
                )
            metrics = metrics or [DELAY]
            entries = _entries(listed, given, metrics[0])
            labels = list(dict.fromkeys(entry.label for entry in entries))
            if (baseline := chosen.baseline or labels[0]) not in labels:
                raise unknown("--baseline", baseline, labels)
            vary = value_lists(ours.get("vary"), "vary")
            require_size(chosen.scenario, vary, entries, chosen.train_seeds, chosen.episodes)
            cases = Cases(chosen.scenario, entries, given, vary)
            tests, budget = range(chosen.seed, chosen.seed + chosen.episodes), build(TrainingBudget, given)
            plan = ComparisonPlan(
                cases, entries, Terms(tests, chosen.train_seeds, budget, metrics, workers.stall_timeout)
            )
        settings = plain(*next(iter(cases.sites.values())).all_options, chosen, budget)
        path = Path(common.out) if common.out else Path("runs", "not-begun") if study.dry_run else fresh_path("compare")
        record, stored = records(plan, settings, path, given, listed, fields(CompareOptions))
        if study.dry_run:
            _list_work(plan, path, stored, console)
            return Comparison(path)
        earlier = stored if stored and is_earlier(stored) else None
        with occupy(path, earlier or record, existing=stored is not None) as folder:
            console.say(f"Comparing (controllers: {len(labels)}, test seeds: {chosen.episodes}) in {path}")
            notes = plan.notes() + ignored_options(listed, entries, settings)
            plan.load(path)
            if earlier and len(plan.results) < plan.total:
                set_aside(path, earlier)
                plan.results.clear()
                folder.update(**record, format=RUN_FORMAT, versions=versions())
            notes += release_notes(folder.record, path)
            for note in notes + plan.damaged:
                console.say(note)
            if plan.results:
                console.say(f"{len(plan.results)} of {plan.total} test episodes were done before and are kept.")
            for cell in {cell.version: cell for cell in plan.cells}.values():
                plan.save_code(cell)
            if len(plan.results) < plan.total:
                with backend.pool(workers, plan.total) as pool:
                    ComparisonWork(plan, pool, folder, console).run(study.resume_trainings or (path / EARLIER).exists())
            console.close()
            demand = [] if is_earlier(folder.record) else plan.check_demand()
            for warning in demand + plan.warnings():
                console.say(warning)
                notes.append(warning)
            if plan.rows():
                from tsc.studies.comparison_report import write_comparison

                write_comparison(plan, folder, baseline, _command_line(given), notes, console)
            _raise_failures(plan)
    return Comparison(path)


def _entries(listed: list[Listed], given: Given, metric: Metric) -> list[Entry]:
    named = [option_names(components_of({**given, **own.options})) for own in listed]
    general = [key for key in given if not any(shortest_name(key, names) in names for names in named)]
    general = [key for key in general if key != "entries" or not sections_of(given)]
    refuse_unknown(general, _owners(given, listed), "compare with these controllers")
    sections = sections_of(given)
    special = SCENARIO in str([given.get("controllers"), sections]) or any("on" in own for own in sections.values())
    if special and not given.get("scenario"):
        raise InputError("An entry differs between scenarios, so compare needs --scenario.")
    if not listed:
        raise InputError("compare needs --controllers, as in: --controllers program,greedy,dqn")
    entries = make_entries(listed, given, metric)
    if "guard" in general and not any(entry.policy.picks_phases for entry in entries):
        raise InputError("None of these controllers scores phases, which the guard needs. Leave that option out.")
    return entries


def _list_work(plan: ComparisonPlan, path: Path, stored: Given | None, console: Console) -> None:
    plan.load(path)
    if stored and is_earlier(stored) and len(plan.results) < plan.total:
        plan.results.clear()
    console.table(["scenario", "controller", "trainings done", "test episodes done"], plan.work(), left=2)
    open_cells = [cell for at, cell in enumerate(plan.cells) if cell.entry.training and plan.missing(at)]
    distinct = {(cell.home, cell.entry.key, cell.train_seed): cell for cell in open_cells}
    trainings = [cell for cell in distinct.values() if not plan.is_trained(cell)]
    for note in plan.notes() + plan.damaged:
        console.say(note)
    console.say(f"Still to run: {len(trainings)} trainings and {plan.total - len(plan.results)} test episodes.")


def _command_line(given: Given) -> str:
    """With the text of a study file, for what flags cannot say."""
    tables = {name: value for name, value in given.items() if isinstance(value, Mapping)}
    words = ["tsc-run", "compare", *["--config", "study.toml"] * bool(tables)]
    for name, value in given.items():
        if isinstance(value, bool):
            words += [flag(name if value else f"no_{name}")] * (name != "quiet")
        elif name in ("vary", "sweep") and isinstance(value, list | tuple):
            words += [flag(name), *map(str, value)]
        elif name != "out" and name not in tables:
            words += [flag(name), ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)]
    filled = partial(json.loads, object_hook=lambda table: {k: v for k, v in table.items() if v is not None})
    text = tomli_w.dumps(filled(json.dumps(tables, default=str)))
    return shlex.join(words) + f"\n\n# study.toml\n{text}" * bool(tables)


def _raise_failures(plan: ComparisonPlan) -> None:
    if not plan.failures:
        return
    if not plan.rows():
        raise failure(next(iter(plan.failures.values())))
    lines = [f"{label} on {case}: {fault.cause}" for (case, label), fault in plan.failures.items()]
    raise RunError("\n".join(["These entries failed. The others are in the report; the same command retries.", *lines]))
