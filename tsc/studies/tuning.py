"""Run the trials of a search, and keep its tables and its best options up to date."""

import errno
import os
import shutil
import tempfile
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tsc import seeds
from tsc.backends.pool import failure
from tsc.backends.team import Fault
from tsc.config.given import Given, write_config
from tsc.console import Console
from tsc.errors import InputError
from tsc.options import option
from tsc.plugins.snapshot import Snapshot
from tsc.runtime.episodes import RecordingOptions, run_episode
from tsc.sim.site import Site
from tsc.store.code import CODE, code_warnings, save_code
from tsc.store.folder import DiskError, RunFolder
from tsc.store.tables import write_rows
from tsc.studies.entries import TrainingBudget, make_entry, train_once
from tsc.studies.saved_run import SavedRun
from tsc.studies.search import Search
from tsc.studies.workers import WorkerOption

# Apart from the seeds on which a training picks its own checkpoint.
_FIRST_SEED = seeds.VALIDATION + 1000
_MOST_DEATHS = 3  # a trial whose worker dies this often is taken to be the cause
_LEAST_FREE_BYTES = 2**20


@dataclass(frozen=True)
class TuneOptions:
    trials: int = option(40, "settings to try, the defaults first; raise it to go on", low=1)
    episodes: int = option(3, "validation episodes for each", low=1, high=100_000)
    seed: int = option(0, "fixes the search and each training", low=0, high=2**31)
    search: tuple[str, ...] = option(
        (), "what to search, as name, name=LOW:HIGH or name=a|b (default: the options with a range that are not given)"
    )


@dataclass(frozen=True)
class Tuning:
    """What all trials of a search share."""

    site: Site
    given: Given  # the controller and those of its options that the user fixed
    code: Snapshot | None
    options: TuneOptions
    budget: TrainingBudget
    workers: WorkerOption


def run_trial(tuning: Tuning, setting: Given, folder: Path) -> tuple[float, list[str]]:
    """The mean delay on validation seeds, and any warnings. An algorithm first trains in `folder`."""
    site, options = tuning.site, tuning.options
    entry = make_entry("the trial", tuning.given | setting, {}, Console(quiet=True))
    policy = entry.policy
    if entry.training:
        train_once(entry.config(site, tuning.budget, options.seed, tuning.workers.stall_timeout), site, folder)
        policy = replace(policy, weights=SavedRun.open(str(folder), print, policy.code).weights(site, policy)[0])
    results = [run_episode(site, policy, _FIRST_SEED + n, RecordingOptions()) for n in range(options.episodes)]
    return sum(own.metrics["delay"] for own in results) / len(results), [w for own in results for w in own.warnings]


def run_trials(tuning: Tuning, search: Search, kept: Given, folder: RunFolder, console: Console) -> None:
    """`kept` are the options that best.toml has besides those that are searched."""
    started, fault, trials = len(search.rows()), None, tuning.options.trials
    settings: dict[int, Given] = {}
    deaths, warnings, trainings = Counter[int](), [], folder.path.resolve() / "trainings"
    with tuning.workers.pool(trials) as pool:

        def run(number: int) -> None:
            pool.add(number, run_trial, tuning, settings[number], trainings / str(number))

        def start() -> None:
            nonlocal started
            if started < trials:
                started += 1
                number, values = search.ask()
                settings[number] = values
                run(number)

        for _ in range(tuning.workers.count(trials)):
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
                fault, delay, outcome = result, None, f"failed: {result.cause.splitlines()[0]}"
                folder.log(f"Trial {number} failed: {result.cause}")
            else:
                delay, outcome = result[0], f"delay {result[0]:.2f} s"
                warnings += result[1]
            save_code(tuning.code, folder.path / CODE)
            search.tell(number, delay)
            shutil.rmtree(trainings / str(number) / "checkpoints", ignore_errors=True)
            best = _write(search, kept, folder)
            console.progress(
                len(search.rows()) / trials,
                f"trial {number}: {outcome}" + (f", best {best['delay']:.2f} s" if best else ""),
            )
            start()
    console.close()
    for warning in dict.fromkeys([*warnings, *code_warnings(tuning.code), *_release_notes(search, folder)]):
        console.say(warning)
    if not (best := _write(search, kept, folder)):
        raise failure(fault) if fault else InputError(f"Every trial failed; see {folder.path / 'log.txt'}.")
    default = next(
        (f" (the defaults: {row['delay']:.2f} s)" for row in search.rows() if search.is_default(row["trial"])), ""
    )
    console.say(
        f"Best validation delay: {best['delay']:.2f} s{default}. Use it with: --config {folder.path / 'best.toml'}"
    )


def _require_room(fault: Fault, folder: RunFolder) -> None:
    """A full disk says nothing about a setting. SUMO shows it in many ways, so the disks are asked."""
    if fault.fatal is DiskError:
        raise failure(fault)
    for place in (folder.path, tempfile.gettempdir()):
        if shutil.disk_usage(place).free < _LEAST_FREE_BYTES:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(place))


def _release_notes(search: Search, folder: RunFolder) -> list[str]:
    old, new = folder.record.get("earlier", {}).get("trials", []), len(search.rows())
    note = f"An earlier release of tsc measured trials 0 to {max(old, default=0)}, under other clearances and defaults."
    if new > len(old):
        note += " Their delays are mixed with this release's, and do not compare with them."
    return [f"{note} Give another --out to search anew."] * bool(old)


def _write(search: Search, kept: Given, folder: RunFolder) -> dict[str, Any] | None:
    rows = search.rows()
    write_rows(folder.path / "trials.csv", rows, ("trial", "delay"))
    best = min((row for row in rows if row["delay"] is not None), key=lambda row: row["delay"], default=None)
    if best is not None:
        values = kept | {name: value for name, value in best.items() if name not in ("trial", "delay")}
        if best["trial"] in (earlier := folder.record.get("earlier", {})).get("trials", ()):
            now = folder.record["options"]
            values = {name: old for name, old in earlier["options"].items() if now.get(name, old) != old} | values
        heading = f"The best of {len(rows)} trials: a delay of {best['delay']:.2f} s on validation seeds."
        write_config(folder.path / "best.toml", values, [heading, *_release_notes(search, folder)])
    return best
