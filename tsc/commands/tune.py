"""The `tune` command."""

import errno
import json
import os
import shutil
import tempfile
from collections import Counter
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tsc import plugins
from tsc.backends.pool import failure
from tsc.backends.team import Fault
from tsc.config.given import (
    CommonOptions,
    ControllerOption,
    Values,
    controller_owners,
    is_run,
    named_owners,
    resolved,
    with_config,
)
from tsc.config.training import prepare
from tsc.console import Console
from tsc.errors import InputError, require_extra
from tsc.mdp.owners import kept_apart, resolve_name, resolve_names, spell_out
from tsc.options import build, option, pick, plain, refuse_unknown
from tsc.runtime.episodes import Player, Recording, play
from tsc.sim import seeds
from tsc.sim.site import SITE_OPTIONS, Site, load_site
from tsc.store.code import CODE, code_warnings, edited_since, save_code
from tsc.store.files import write_atomically
from tsc.store.folder import RUN_FORMAT, DiskError, RunFolder, fresh_path, is_vacant, occupy, versions
from tsc.store.tables import write_rows
from tsc.studies.continuing import is_earlier, require_same
from tsc.studies.entries import Entry, TrainingBudget, make_entry, train_once
from tsc.studies.saved_run import SavedRun, input_hashes
from tsc.studies.search import Search, search_space
from tsc.studies.subject import trained_player
from tsc.studies.workers import WorkerOption, running_user_code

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


def owners(values: Mapping[str, Any]) -> list[type]:
    return [
        CommonOptions,
        ControllerOption,
        TuneOptions,
        TrainingBudget,
        WorkerOption,
        *SITE_OPTIONS,
        *controller_owners(values),
    ]


def run_trial(site: Site, values: Values, training: Path | None, episodes: int) -> tuple[float, list[str]]:
    """The mean delay on validation seeds and any warnings, after training in the folder `training` if there is one."""
    player = Player(values)
    if training is not None:
        player, _ = trained_player(SavedRun.open(str(train_once(values, training)), print, values), site, "best")
    played = [play(site, player, _FIRST_SEED + n, Recording()) for n in range(episodes)]
    return sum(own.metrics["delay"] for own in played) / episodes, [line for own in played for line in own.warnings]


def tune(**options: Any) -> Path:
    """Search a controller's options on validation seeds. Returns the TOML file with the best."""
    given = with_config(options)
    common = build(CommonOptions, given)
    with running_user_code(given), closing(Console(common.quiet)) as console:
        written, named = given, named_owners(given)
        given = resolve_names(written, named)
        refuse_unknown(given, owners(given), f"tune with {given.get('controller', 'no --controller')}")
        require_extra("optuna", "tune", "tune")
        spec = build(ControllerOption, given).controller
        if not spec or is_run(spec):
            raise InputError("tune needs --controller: the name of a controller or an algorithm, or file.py:Class.")
        chosen, budget = build(TuneOptions, given), build(TrainingBudget, given)
        entry = make_entry(plugins.short(spec), {"controller": spec}, written)
        own = controller_owners(kept_apart(given, named))
        space = search_space(own, chosen.search, given, entry.label, lambda name: resolve_name(name, named))
        ground = resolved(given, *SITE_OPTIONS)
        site, fixed = load_site(ground), ground | entry.values
        if entry.kind == "algorithm":
            fixed |= {**budget.values(), "seed": chosen.seed}
            prepare(fixed, site)
        settings = {
            name: value for name, value in {**plain(budget), **fixed, **plain(chosen)}.items() if name != "trials"
        }
        record = {
            "command": "tune",
            "options": plugins.unpinned(settings) | {"train_episodes": budget.train_episodes},
            "inputs": input_hashes(site, fixed),
        }
        path = Path(common.out) if common.out else fresh_path(site.scenario.name, entry.label, "tune")
        stored = {} if is_vacant(path) else require_same(path, record, given)
        _require_same_code(path, fixed)
        with occupy(path, stored or record, existing=bool(stored)) as folder:
            console.say(f"Tuning {', '.join(space)} of {entry.label} on {site.scenario.name} in {path}")
            save_code(fixed, path / CODE)
            kept = {name: fixed[name] for name in pick(given, ControllerOption, *SITE_OPTIONS, *own)}
            with closing(Search(path / "study.db", space, chosen.seed)) as search:
                if is_earlier(folder.record):
                    earlier = {"trials": [row["trial"] for row in search.rows()], "options": stored["options"]}
                    folder.update(**record, earlier=earlier, format=RUN_FORMAT, versions=versions())
                _run(search, site, entry, fixed, kept, chosen, build(WorkerOption, given), folder, console)
    return path / "best.toml"


def _require_same_code(path: Path, values: Values) -> None:
    snapshot, stored = plugins.snapshot_of(values), path / CODE
    if snapshot is None or not (path / "trials.csv").exists():
        return
    if not snapshot.adopt(stored) if stored.exists() else edited_since(values, [path / "trials.csv"]):
        old = f" from {stored}" * stored.exists()
        raise InputError(
            f"Your code, or a file that it reads, has changed since the trials in {path} ran. "
            f"Restore it{old} to continue, or give another --out."
        )


def _run(
    search: Search,
    site: Site,
    entry: Entry,
    fixed: Values,
    kept: Values,
    chosen: TuneOptions,
    workers: WorkerOption,
    folder: RunFolder,
    console: Console,
) -> None:
    started, fault = len(search.rows()), None
    settings: dict[int, Values] = {}
    deaths, warnings = Counter[int](), []
    trainings = folder.path.resolve() / "trainings" if entry.kind == "algorithm" else None
    with workers.pool(chosen.trials) as pool:

        def run(number: int) -> None:
            values = fixed | settings[number] | ({"stall_timeout": workers.stall_timeout} if trainings else {})
            pool.add(number, run_trial, site, values, trainings and trainings / str(number), chosen.episodes)

        def start() -> None:
            nonlocal started
            if started < chosen.trials:
                started += 1
                number, values = search.ask()
                settings[number] = values
                run(number)

        for _ in range(workers.count(chosen.trials)):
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
            save_code(fixed, folder.path / CODE)
            search.tell(number, delay)
            if trainings:
                shutil.rmtree(trainings / str(number) / "checkpoints", ignore_errors=True)
            best = _write(search, kept, folder)
            console.progress(
                len(search.rows()) / chosen.trials,
                f"trial {number}: {outcome}" + (f", best {best['delay']:.2f} s" if best else ""),
            )
            start()
    console.close()
    for warning in dict.fromkeys([*warnings, *code_warnings(fixed), *_release_notes(search, folder)]):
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


def _write(search: Search, kept: Values, folder: RunFolder) -> Values | None:
    rows = search.rows()
    write_rows(folder.path / "trials.csv", rows, ("trial", "delay"))
    best = min((row for row in rows if row["delay"] is not None), key=lambda row: row["delay"], default=None)
    if best is not None:
        values = kept | {name: value for name, value in best.items() if name not in ("trial", "delay")}
        if best["trial"] in (earlier := folder.record.get("earlier", {})).get("trials", ()):
            now = folder.record["options"]
            values = {name: old for name, old in earlier["options"].items() if now.get(name, old) != old} | values
        lines = [
            f"# The best of {len(rows)} trials: a delay of {best['delay']:.2f} s on validation seeds.",
            *(f"# {note}" for note in _release_notes(search, folder)),
        ]
        for name, value in plugins.unpinned(spell_out(values, named_owners(values))).items():
            key = name.replace("_", "-")
            lines.append(f"{json.dumps(key) if '.' in key else key} = {json.dumps(value, ensure_ascii=False)}")
        write_atomically(folder.path / "best.toml", "\n".join([*lines, ""]).encode())
    return best
