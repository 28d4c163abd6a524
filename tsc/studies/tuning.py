"""Run the trials of a search, and keep its tables and its best options up to date."""

import shutil
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tsc import disks, seeds
from tsc.backends.pool import Pool, failure
from tsc.backends.team import Fault
from tsc.config.given import Given, write_config
from tsc.console import Console
from tsc.errors import InputError
from tsc.options import late_option, option
from tsc.plugins.snapshot import Snapshot
from tsc.runtime.episodes import RecordingOptions, run_episode
from tsc.sim.metrics import Metric
from tsc.sim.site import Site
from tsc.store.code import CODE, code_warnings, save_code
from tsc.store.folder import RunFolder
from tsc.store.tables import write_rows
from tsc.studies.entries import TrainingBudget, make_entry, train_once
from tsc.studies.limits import MAX_EPISODES, MAX_TRIALS, require_at_most
from tsc.studies.saved_run import SavedRun
from tsc.studies.search import Search
from tsc.studies.workers import WorkerOption

# Apart from the seeds on which a training picks its own checkpoint.
_FIRST_SEED = seeds.VALIDATION + 1000
_MOST_DEATHS = 3  # a trial whose worker dies this often is taken to be the cause


@dataclass(frozen=True)
class TuneOptions:
    trials: int = option(40, "settings to try, the defaults first; raise it to go on", low=1, high=MAX_TRIALS)
    episodes: int = option(3, "validation episodes for each", low=1, high=MAX_EPISODES)
    seed: int = option(0, "fixes the search and each training", low=0, high=2**31)
    search: tuple[str, ...] = option(
        (), "what to search, as name, name=LOW:HIGH or name=a|b (default: the options with a range that are not given)"
    )

    def __post_init__(self) -> None:
        episodes = self.trials * self.episodes
        require_at_most(MAX_EPISODES, episodes, "validation episodes", "Lower --trials or --episodes.")


@dataclass(frozen=True)
class MetricOption:
    metric: str = late_option("delay", "the column of the score to search for, and that validation picks by")


@dataclass(frozen=True)
class Tuning:
    """What all trials of a search share."""

    site: Site
    given: Given  # the controller and those of its options that the user fixed
    code: Snapshot | None
    options: TuneOptions
    budget: TrainingBudget
    workers: WorkerOption
    metric: Metric


def run_trial(tuning: Tuning, setting: Given, folder: Path) -> tuple[float, list[str]]:
    """The mean of the metric on validation seeds, and any warnings. An algorithm first trains in `folder`."""
    site, options, metric = tuning.site, tuning.options, tuning.metric
    entry = make_entry("the trial", tuning.given | setting, {}, metric)
    policy = entry.policy
    if entry.training:
        train_once(entry.config(site, tuning.budget, options.seed, tuning.workers.stall_timeout), site, folder)
        policy = replace(policy, weights=SavedRun.open(str(folder), policy.code).weights(site, policy)[0])
    recording = RecordingOptions(sumo_options=metric.sumo_options)
    results = [run_episode(site, policy, _FIRST_SEED + n, recording) for n in range(options.episodes)]
    return sum(metric.of(own.metrics) for own in results) / len(results), [w for own in results for w in own.warnings]


def require_all_trials(search: Search, path: Path) -> None:
    """Refuse a database that lacks trials. SQLite takes an empty file for a new one."""
    if (path / "trials.csv").exists() and not search.rows():
        raise InputError(f"{path / 'study.db'} has lost its trials. Restore it, or give another --out.")


def run_trials(tuning: Tuning, search: Search, kept: Given, pool: Pool, folder: RunFolder, console: Console) -> None:
    """`kept` are the options that best.toml has besides those that are searched."""
    started, fault, trials = len(search.rows()), None, tuning.options.trials
    settings: dict[int, Given] = {}
    deaths, warnings, trainings = Counter[int](), [], folder.path.resolve() / "trainings"
    metric, running = tuning.metric, set[int]()
    with pool:

        def run(number: int) -> None:
            pool.add(number, run_trial, tuning, settings[number], trainings / str(number))

        def start() -> None:
            nonlocal started
            while started < trials and len(running) < pool.size and (asked := search.ask()):
                started += 1
                number, settings[number] = asked
                running.add(number)
                run(number)

        start()
        for number, result in pool:
            if isinstance(result, Fault):
                _require_room(result, folder)
                deaths[number] += result.died
                if result.died and deaths[number] < _MOST_DEATHS:
                    console.say(f"Trial {number} runs again, since its worker died: {result.cause}")
                    run(number)
                    continue
                if search.is_default(number):
                    raise failure(result)  # a fault of the controller, not of a setting
                fault, value, outcome = result, None, f"failed: {result.cause.splitlines()[0]}"
                folder.log(f"Trial {number} failed: {result.cause}")
            else:
                value, outcome = result[0], f"{metric.words} {metric.amount(result[0], 2)}"
                warnings += result[1]
            save_code(tuning.code, folder.path / CODE)
            search.tell(number, value)
            running.remove(number)
            shutil.rmtree(trainings / str(number) / "checkpoints", ignore_errors=True)
            best = _write(search, kept, folder)
            console.progress(
                len(search.rows()) / trials,
                f"trial {number}: {outcome}" + (f", best {metric.amount(best[metric.name], 2)}" if best else ""),
            )
            start()
    console.close()
    for warning in dict.fromkeys([*warnings, *code_warnings(tuning.code), *_release_notes(search)]):
        console.say(warning)
    if not (best := _write(search, kept, folder)):
        raise failure(fault) if fault else InputError(f"Every trial failed; see {folder.path / 'log.txt'}.")
    if len(search.rows()) < trials:
        console.say(f"The search ends after {len(search.rows())} trials: it found no setting that it had not tried.")
    usual = [metric.amount(row[metric.name], 2) for row in _comparable(search) if search.is_default(row["trial"])]
    score = metric.amount(best[metric.name], 2) + "".join(f" (the defaults: {own})" for own in usual[:1])
    console.say(f"Best validation {metric.words}: {score}. Use it with: --config {folder.path / 'best.toml'}")


def _require_room(fault: Fault, folder: RunFolder) -> None:
    """End the search on a full disk, which says nothing about a setting."""
    if full := disks.full_disk_behind(failure(fault), folder.path):
        raise full


def _comparable(search: Search) -> list[dict[str, Any]]:
    """List this release's trials or, until one of them has a score, the earlier release's."""
    rows = search.rows()
    current = [row for row in rows if row["trial"] not in search.outdated]
    return current if any(row[search.metric.name] is not None for row in current) else rows


def _release_notes(search: Search) -> list[str]:
    old, new = search.outdated, len(search.rows())
    note = f"An earlier release of tsc measured trials 0 to {max(old, default=0)}, under other limits on the lamps."
    if new > len(old):
        note += " Their delays do not compare with this release's, so the best is one of the later trials."
    return [f"{note} Give another --out to search anew."] * bool(old)


def _write(search: Search, kept: Given, folder: RunFolder) -> dict[str, Any] | None:
    rows, metric = search.rows(), search.metric
    write_rows(folder.path / "trials.csv", rows, ("trial", metric.name))
    rows = _comparable(search)
    scored = [row for row in rows if row[metric.name] is not None]
    best = min(scored, key=lambda row: metric.sign * row[metric.name], default=None)
    if best is not None:
        values = kept | search.setting(best["trial"])
        if best["trial"] in (earlier := folder.record.get("earlier", {})).get("trials", ()):
            now = folder.record["options"]
            values = {name: old for name, old in earlier["options"].items() if now.get(name, old) != old} | values
        heading = (
            f"The best of {len(rows)} trials: {metric.words} {metric.amount(best[metric.name], 2)} on validation seeds."
        )
        write_config(folder.path / "best.toml", values, [heading, *_release_notes(search)])
    return best
