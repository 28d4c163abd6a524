"""The `compare` command."""

import shlex
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tsc import plugins
from tsc.algorithms.phase_dqn import GuardOption
from tsc.backends.pool import failure
from tsc.commands.results import Comparison
from tsc.config.given import (
    CommonOptions,
    Values,
    controller_owners,
    is_run,
    named_owners,
    resolved,
    with_config,
)
from tsc.console import Console
from tsc.errors import InputError, RunError, unknown
from tsc.mdp.owners import is_known
from tsc.options import build, flag, option, pick, plain, refuse_unknown
from tsc.sim import seeds
from tsc.sim.site import SITE_OPTIONS, load_site
from tsc.store.folder import RUN_FORMAT, fresh_path, is_vacant, occupy, versions
from tsc.studies.comparison import ComparisonPlan, StudyScenario
from tsc.studies.continuing import EARLIER, is_earlier, require_same, set_aside
from tsc.studies.entries import Entry, TrainingBudget, make_entry, split_entry
from tsc.studies.saved_run import SavedRun
from tsc.studies.subject import site_defaults
from tsc.studies.workers import WorkerOption, running_user_code

_NOT_PART_OF_IT = ("baseline", "save_interval")  # these may change when a comparison continues


@dataclass(frozen=True)
class CompareOptions:
    scenario: tuple[str, ...] = option((), "one or more scenarios (default: that of the first trained run)", paths=True)
    controllers: tuple[str, ...] = option(
        (), "names, trained runs, file.py:Class, options.toml or name@options.toml", paths=True
    )
    baseline: str | None = option(None, "the entry that differences are taken from (default: the first)")
    episodes: int = option(10, "test episodes of each entry", low=1, high=100_000)
    seed: int = option(1, "SUMO seed of the first test episode", low=0, high=seeds.TRAINING)
    train_seeds: int = option(3, "trainings of each algorithm, with seeds from 0", low=1, high=1000)


def owners(values: Mapping[str, Any]) -> list[type]:
    entries = [{**values, **split_entry(spec)} for spec in build(CompareOptions, values).controllers]
    own = [owner for entry in entries for owner in controller_owners(entry)]
    own += [GuardOption] * any(is_run(str(entry["controller"])) for entry in entries)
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
        written = [{**given, **split_entry(spec)} for spec in chosen.controllers]
        named = [owner for values in written for owner in named_owners(values)]
        others = [name for name in given if not any(is_known(name, [owner]) for owner in named)]
        refuse_unknown(others, owners(given), "compare with these controllers")
        entries = _entries(chosen, given)
        baseline = chosen.baseline or entries[0].label
        if baseline not in [entry.label for entry in entries]:
            raise unknown("--baseline", baseline, [entry.label for entry in entries])
        grounds = _grounds(chosen, entries, given, console)
        contest = ComparisonPlan(
            grounds, entries, range(chosen.seed, chosen.seed + chosen.episodes), chosen.train_seeds, budget, console
        )
        settings = {**grounds[0].values, **plain(chosen, budget)}
        record: Values = {
            "command": "compare",
            "options": {name: value for name, value in settings.items() if name not in _NOT_PART_OF_IT},
            "entries": {entry.label: plugins.unpinned(entry.values) | contest.fingerprint(entry) for entry in entries},
            "inputs": {
                f"{ground.label}: {name}": digest
                for ground in grounds
                for name, digest in ground.site.scenario.hashes().items()
            },
        }
        path = Path(common.out) if common.out else fresh_path("compare")
        stored = None if is_vacant(path) else require_same(path, record, {name for own in written for name in own})
        earlier = stored if stored and is_earlier(stored) else None
        with occupy(path, earlier or record, existing=stored is not None) as folder:
            console.say(f"Comparing (controllers: {len(entries)}, test seeds: {chosen.episodes}) in {path}")
            notes = [f"{ground.label}: {note}" for ground in grounds for note in ground.site.notes()]
            notes += contest.notes() + _ignored_options(chosen, entries, grounds[0].values)
            contest.load(path)
            if earlier and len(contest.results) < contest.total:
                set_aside(path)
                contest.results.clear()
                folder.update(**record, format=RUN_FORMAT, versions=versions())
            notes += _release_notes(folder.record, path)
            for note in notes:
                console.say(note)
            contest.run(folder, build(WorkerOption, given))
            console.close()
            for warning in contest.warnings():
                console.say(warning)
                notes.append(warning)
            if contest.rows():
                from tsc.studies.publish import publish

                publish(contest, folder, baseline, _command_line(given), notes, console)
            _raise_failures(contest)
    return Comparison(path)


def _entries(chosen: CompareOptions, given: Values) -> list[Entry]:
    if not chosen.controllers:
        raise InputError("compare needs --controllers, as in: --controllers program,greedy,dqn")
    entries = []
    for at, spec in enumerate(chosen.controllers):
        repeats = chosen.controllers[:at].count(spec)
        entries.append(make_entry(f"{spec} ({repeats + 1})" if repeats else spec, split_entry(spec), given))
    if "guard" in given and not any("guard" in entry.values for entry in entries):
        raise InputError("None of these controllers has a guard; only phase-dqn does. Leave that option out.")
    return entries


def _grounds(chosen: CompareOptions, entries: list[Entry], given: Values, console: Console) -> list[StudyScenario]:
    shared = {name: value for name, value in pick(given, *SITE_OPTIONS).items() if name != "scenario"}
    names = tuple(dict.fromkeys(chosen.scenario))
    if not names:
        runs = [entry for entry in entries if entry.kind == "run"]
        if not runs:
            raise InputError("compare needs --scenario: one or more names, .sumocfg files or .net.xml files.")
        shared = site_defaults(SavedRun.open(runs[0].values["controller"], console.say), shared) | shared
        names = (shared["scenario"],)
    values = [resolved({**shared, "scenario": name}, *SITE_OPTIONS) for name in names]
    return [StudyScenario(name, own, load_site(own)) for name, own in zip(names, values, strict=True)]


def _release_notes(record: Values, path: Path) -> list[str]:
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


def _ignored_options(chosen: CompareOptions, entries: list[Entry], shared: Values) -> list[str]:
    notes = []
    for spec, entry in zip(chosen.controllers, entries, strict=True):
        written = split_entry(spec)
        ground = pick(written, *SITE_OPTIONS)
        if entry.kind == "run" and (fixed := [flag(name) for name in written if name not in ground | entry.values]):
            notes.append(
                f"{spec} sets {', '.join(fixed)}. That is ignored: of a run's options, only 'guard' can change."
            )
        own = {name: value for name, value in ground.items() if name != "scenario"}
        checked = resolved(own, *SITE_OPTIONS)
        if other := [flag(name) for name in own if checked[name] != shared[name]]:
            notes.append(f"{spec} sets its own {', '.join(other)}. That is ignored, so that all entries face the same.")
    return notes


def _command_line(given: Values) -> str:
    words = ["tsc-run", "compare"]
    for name, value in given.items():
        if isinstance(value, bool):
            words += [flag(name if value else f"no_{name}")] * (name != "quiet")
        elif name != "out":
            words += [flag(name), ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)]
    return shlex.join(words)


def _raise_failures(contest: ComparisonPlan) -> None:
    if not contest.failures:
        return
    if not contest.rows():
        raise failure(next(iter(contest.failures.values())))
    lines = [f"{label} on {scenario}: {fault.cause}" for (scenario, label), fault in contest.failures.items()]
    raise RunError("\n".join(["These entries failed. The others are in the report; the same command retries.", *lines]))
