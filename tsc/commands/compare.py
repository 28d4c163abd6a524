"""The `compare` command."""

import shlex
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tsc import seeds
from tsc.backends.pool import failure
from tsc.commands.results import Comparison
from tsc.config.given import CommonOptions, Given, with_config
from tsc.config.names import option_names, shortest_name
from tsc.config.policy import components_of, policy_owners
from tsc.config.run import SITE_OPTIONS, resolve_site
from tsc.config.stored import site_defaults
from tsc.console import Console
from tsc.errors import InputError, RunError, unknown
from tsc.options import build, fields, flag, option, pick, plain, refuse_unknown
from tsc.sim.conditions.options import ROADSIDE, ConditionOptions
from tsc.sim.site import Site, load_site
from tsc.store.folder import RUN_FORMAT, fresh_path, is_vacant, occupy, versions
from tsc.studies.comparison import ComparisonPlan
from tsc.studies.continuing import EARLIER, is_earlier, require_same, set_aside
from tsc.studies.entries import Entry, Listed, TrainingBudget, entry_records, list_entries, make_entries, split_entry
from tsc.studies.workers import WorkerOption, running_user_code

_NOT_PART_OF_IT = ("baseline", "save_interval")  # these may change when a comparison continues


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
    episodes: int = option(10, "test episodes of each entry", low=1, high=100_000)
    seed: int = option(1, "SUMO seed of the first test episode", low=0, high=seeds.TRAINING)
    train_seeds: int = option(3, "trainings of each algorithm, with seeds from 0", low=1, high=1000)


def _listed(given: Mapping[str, Any]) -> list[Listed]:
    return list_entries(build(CompareOptions, given).controllers)


def _written(given: Mapping[str, Any]) -> list[Given]:
    """Each entry's options, over those of the command."""
    return [{**given, **split_entry(own.spec)} for own in _listed(given)]


def owners(given: Mapping[str, Any]) -> list[type]:
    own = [owner for entry in _written(given) for owner in policy_owners(entry)]
    return list(dict.fromkeys([CommonOptions, CompareOptions, TrainingBudget, WorkerOption, *SITE_OPTIONS, *own]))


def compare(
    scenario: str | Path | Sequence[str | Path] | None = None,
    controllers: str | Sequence[Any] | None = None,
    **options: Any,
) -> Comparison:
    """Test controllers on the same seeds, training those that learn. `options` are the flags of `compare`."""
    given = with_config({"scenario": scenario, "controllers": controllers, **options})
    common = build(CommonOptions, given)
    with running_user_code(given), closing(Console(common.quiet)) as console:
        chosen, budget = build(CompareOptions, given), build(TrainingBudget, given)
        entries = _entries(chosen, given, console)
        baseline = chosen.baseline or entries[0].label
        if baseline not in [entry.label for entry in entries]:
            raise unknown("--baseline", baseline, [entry.label for entry in entries])
        sites, tests = _sites(chosen, entries, given), range(chosen.seed, chosen.seed + chosen.episodes)
        plan = ComparisonPlan(sites, entries, tests, chosen.train_seeds, budget, build(WorkerOption, given), console)
        first = next(iter(sites.values()))
        settings = plain(*first.all_options, chosen, budget)
        record: dict[str, Any] = {
            "command": "compare",
            "options": {name: value for name, value in settings.items() if name not in _NOT_PART_OF_IT},
            "entries": entry_records(entries),
            "inputs": {
                f"{s}: {name}": own for s, site in sites.items() for name, own in site.scenario.hashes().items()
            },
        }
        path = Path(common.out) if common.out else fresh_path("compare")
        written = {entry.label: own for entry, own in zip(entries, _written(given), strict=True)}
        stored = None if is_vacant(path) else require_same(path, record, sites.values(), given, written)
        earlier = stored if stored and is_earlier(stored) else None
        with occupy(path, earlier or record, existing=stored is not None) as folder:
            console.say(f"Comparing (controllers: {len(record['entries'])}, test seeds: {chosen.episodes}) in {path}")
            notes = plan.notes() + _ignored_options(_listed(given), entries, settings)
            plan.load(path)
            if earlier and len(plan.results) < plan.total:
                set_aside(path)
                plan.results.clear()
                folder.update(**record, format=RUN_FORMAT, versions=versions())
            notes += _release_notes(folder.record, path)
            for note in notes:
                console.say(note)
            plan.run(folder)
            console.close()
            for warning in plan.warnings():
                console.say(warning)
                notes.append(warning)
            if plan.rows():
                from tsc.studies.comparison_report import write_comparison

                write_comparison(plan, folder, baseline, _command_line(given), notes, console)
            _raise_failures(plan)
    return Comparison(path)


def _entries(chosen: CompareOptions, given: Given, console: Console) -> list[Entry]:
    named = [option_names(components_of(entry)) for entry in _written(given)]
    general = [key for key in given if not any(shortest_name(key, names) in names for names in named)]
    refuse_unknown(general, owners(given), "compare with these controllers")
    if not chosen.controllers:
        raise InputError("compare needs --controllers, as in: --controllers program,greedy,dqn")
    entries = make_entries(_listed(given), given, console)
    if "guard" in general and not any(entry.policy.picks_phases for entry in entries):
        raise InputError("None of these controllers scores phases, which the guard needs. Leave that option out.")
    return entries


def _sites(chosen: CompareOptions, entries: list[Entry], given: Given) -> dict[str, Site]:
    shared = {name: value for name, value in pick(given, *SITE_OPTIONS).items() if name != "scenario"}
    components = [component for entry in entries for component in entry.policy.components]
    trained, usual = _trained_conditions(entries, shared), plain(ConditionOptions())
    for name in (name for component in components for name in fields(component.owner)):
        if name in usual and trained.get(name, usual[name]) != usual[name]:
            raise InputError(f"A run was trained under {flag(name)}, and your code has such an option too. Rename it.")
    shared = trained | shared
    if not chosen.scenario:
        if not (run := next((entry.run for entry in entries if entry.run), None)):
            raise InputError("compare needs --scenario: one or more names, .sumocfg files or .net.xml files.")
        shared = site_defaults(run.record["options"], shared, run.portable) | shared
    names = dict.fromkeys(chosen.scenario or [shared["scenario"]])
    return {name: load_site(*resolve_site({**shared, "scenario": name}, components)) for name in names}


def _trained_conditions(entries: list[Entry], given: Given) -> Given:
    """The conditions that the trained runs had, and that no flag replaces. All entries are to face the same."""
    found: Given = {}
    for entry in entries:
        if entry.run:
            stored = plain(*resolve_site(entry.run.record["options"] | {"scenario": None}, entry.policy.components))
            own = site_defaults(stored, pick(given, ConditionOptions), entry.run.portable)
            roadside = given.get("sensors", stored["sensors"]) in ROADSIDE
            for name in (own.keys() & {*fields(ConditionOptions), *["sensor_range"] * roadside}) - given.keys():
                found.setdefault(name, {})[entry.run.path] = own[name]
    for name in [*fields(ConditionOptions), "sensor_range"]:
        if len({str(value) for value in found.get(name, {}).values()}) > 1:
            values = ", ".join(f"{label}: {value}" for label, value in found[name].items())
            raise InputError(f"These runs were trained under different {flag(name)} ({values}). Give the one to test.")
    return {name: next(iter(values.values())) for name, values in found.items()}


def _release_notes(record: Mapping[str, Any], path: Path) -> list[str]:
    if is_earlier(record):
        return [
            "An earlier release of tsc measured these episodes, under other clearances and defaults. "
            "Give another --out to measure them again."
        ]
    note = (
        "An earlier release of tsc began this comparison, under other clearances and defaults. Its trainings are "
        f"kept, its test episodes are in {EARLIER}/, and all those shown here were measured again."
    )
    return [note] * (path / EARLIER).exists()


def _ignored_options(listed: list[Listed], entries: list[Entry], shared: Mapping[str, Any]) -> list[str]:
    notes = []
    for (_, spec, _), entry in zip(listed, entries, strict=True):
        written = split_entry(spec)
        site = pick(written, *SITE_OPTIONS)
        if entry.run and (fixed := [flag(name) for name in written if name not in (*site, "controller", "guard")]):
            notes.append(
                f"{spec} sets {', '.join(fixed)}. That is ignored: of a run's options, only 'guard' can change."
            )
        own = {name: value for name, value in site.items() if name != "scenario"}
        checked = plain(*resolve_site(own, entry.policy.components))
        taken = {name for component in entry.policy.components for name in fields(component.owner)}
        if other := [flag(name) for name in own if name not in taken and checked[name] != shared[name]]:
            notes.append(f"{spec} sets its own {', '.join(other)}. That is ignored, so that all entries face the same.")
    return notes


def _command_line(given: Given) -> str:
    words = ["tsc-run", "compare"]
    for name, value in given.items():
        if isinstance(value, bool):
            words += [flag(name if value else f"no_{name}")] * (name != "quiet")
        elif name != "out":
            words += [flag(name), ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)]
    return shlex.join(words)


def _raise_failures(plan: ComparisonPlan) -> None:
    if not plan.failures:
        return
    if not plan.rows():
        raise failure(next(iter(plan.failures.values())))
    lines = [f"{label} on {scenario}: {fault.cause}" for (scenario, label), fault in plan.failures.items()]
    raise RunError("\n".join(["These entries failed. The others are in the report; the same command retries.", *lines]))
