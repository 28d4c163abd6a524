"""The `evaluate` command."""

import time
from collections import Counter
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from tsc import plugins
from tsc.arrays import Arrays
from tsc.backends.pool import Pool, failure
from tsc.backends.team import Fault
from tsc.commands.results import Run
from tsc.config.given import CommonOptions, is_run, named_owners, with_config
from tsc.console import Console, shares
from tsc.errors import InputError
from tsc.mdp.owners import resolve_names
from tsc.mdp.signature import signature
from tsc.mdp.task import Task, task_owners
from tsc.options import build, option, plain, refuse_unknown
from tsc.replay.buffer import pack, record_type, unpack
from tsc.runtime.episodes import EpisodeResult, Recording, play
from tsc.runtime.job import Job
from tsc.runtime.registry import find
from tsc.sim import seeds
from tsc.sim.seeds import MAX_SEED
from tsc.store.checkpoints import write_checkpoint
from tsc.store.code import CODE, code_warnings, save_code
from tsc.store.folder import EPISODE_COLUMNS, RunFolder, episode_outputs, fresh_path, occupy
from tsc.store.tables import Table
from tsc.studies.saved_run import input_hashes
from tsc.studies.subject import Subject, load_subject, subject_owners
from tsc.studies.workers import WorkerOption, running_user_code

_SHOWN = {
    "delay": "delay s",
    "travel_time": "travel s",
    "wait_max": "worst wait s",
    "person_wait": "person wait s",
    "co2_kg": "CO2 kg",
    "vehicles": "vehicles",
    "arrived": "arrived",
    "undeparted": "undeparted",
    "gridlock": "gridlock",
    "emergency_brakings": "brakings",
    "collisions": "collisions",
}


@dataclass(frozen=True)
class EvaluateOptions:
    episodes: int = option(5, "test episodes", low=1, high=100_000)
    seed: int | None = option(
        None,
        f"SUMO seed of the first episode (default: 1; with --save-replay: {seeds.RECORDING})",
        low=0,
        high=MAX_SEED,
    )
    co2: bool = option(False, "also report CO2, which slows SUMO")
    time_series: bool = option(False, "write series.csv: each approach's vehicles, queue and longest wait over time")
    series_period: float = option(10.0, "seconds between its rows", above=0)
    trace: bool = option(False, "write trace.csv: each decision's observation, action and reward")
    save_replay: bool = option(False, "store the experience, for train --load-replay")


def owners(values: Mapping[str, Any]) -> list[type]:
    classical = values.get("controller") and not is_run(str(values["controller"]))
    recording = task_owners(values) if classical and (values.get("trace") or values.get("save_replay")) else []
    return [CommonOptions, EvaluateOptions, WorkerOption, *subject_owners(values), *recording]


def evaluate(scenario: str | Path | None = None, controller: str | Path | Run | None = None, **options: Any) -> Run:
    """Score a controller or a trained run on test seeds. `options` are the flags of `evaluate`."""
    given = with_config({"scenario": scenario, "controller": controller, **options})
    with running_user_code(given), closing(Console(build(CommonOptions, given).quiet)) as console:
        given = resolve_names(given, named_owners(given, bool(given.get("trace") or given.get("save_replay"))))
        refuse_unknown(given, owners(given), f"evaluate with {given.get('controller', 'no --controller')}")
        chosen, out = build(EvaluateOptions, given), build(CommonOptions, given).out
        first = chosen.seed if chosen.seed is not None else seeds.RECORDING if chosen.save_replay else 1
        if first + chosen.episodes - 1 > MAX_SEED:
            raise InputError(f"SUMO's seeds end at {MAX_SEED}. Lower --seed.")
        subject = load_subject(given, "evaluate", console.say, recording=chosen.trace or chosen.save_replay)
        site, player = subject.site, subject.player
        record = {
            "command": "evaluate",
            "created": time.strftime("%Y-%m-%dT%H:%M:%S%z"),
            "options": {**plugins.unpinned(player.values), **plain(chosen), "seed": first},
            "subject": subject.label,
            "checkpoint": subject.checkpoint,
            "inputs": input_hashes(site, player.values),
            "uncontrolled": site.uncontrolled,
            "as_trained": site.as_trained,
        }
        if chosen.trace or chosen.save_replay:
            record["signature"] = _signature(subject)
        path = Path(out) if out else fresh_path(site.scenario.name, Path(subject.label).name, "test")
        with occupy(path, record) as folder:
            lines = [f"Evaluating {subject.label} on {site.scenario.name} in {path}", *site.notes()]
            lines += [f"Checkpoint: {subject.checkpoint}."] * bool(subject.checkpoint)
            lines += [f"Guard: {'on' if subject.guard else 'off'}."] * (subject.guard is not None)
            for line in lines:
                console.say(line)
                folder.log(line)
            save_code(player.values, path / CODE)
            # Only a process of its own can be ended wherever it hangs.
            pool = build(WorkerOption, given).pool(chosen.episodes, isolated="stall_timeout" in given)
            _run(subject, chosen, range(first, first + chosen.episodes), pool, folder, console)
    return Run(path)


def _signature(subject: Subject) -> dict[str, Any]:
    site, values = subject.site, subject.player.values
    if subject.player.weights is not None:
        return signature(Task(site.layout, values), Job(site, values).durations)
    kind = find(values["controller"])
    if kind(site.layout, build(kind.Options, values), np.random.default_rng(0)).programs() is not None:
        raise InputError(
            f"SUMO runs {subject.label} itself, so it has no decisions for --trace or --save-replay. "
            "Use another controller, or --time-series."
        )
    return signature(Task(site.layout, values), durations=False)


def _run(
    subject: Subject, chosen: EvaluateOptions, numbers: range, pool: Pool, folder: RunFolder, console: Console
) -> None:
    episodes = Table(folder.path / "episodes.csv", EPISODE_COLUMNS)
    trace = Table(folder.path / "trace.csv", ("seed", "time")) if chosen.trace else None
    series = Table(folder.path / "series.csv", ("seed", "time")) if chosen.time_series else None
    rows: list[dict[str, Any]] = []
    replays, spent = [], Counter[str]()
    early: dict[int, EpisodeResult] = {}  # results that came before their turn
    warnings: list[str] = []
    with pool:
        for seed in numbers:
            wishes = Recording(
                outputs=episode_outputs(folder.path.resolve(), "test", seed),
                trace=chosen.trace,
                replay=chosen.save_replay,
                series_period=chosen.series_period if chosen.time_series else None,
                settings={"device.emissions.probability": 1} if chosen.co2 else {},
            )
            pool.add(seed, play, subject.site, subject.player, seed, wishes)
        for seed, result in pool:
            if isinstance(result, Fault):
                raise failure(result)
            early[seed] = result
            while played := early.pop(seed := numbers.start + len(rows), None):
                rows.append({"kind": "test", "seed": seed, **played.metrics})
                episodes.append(rows[-1:])
                folder.log_sumo(seed, played.messages)
                spent.update(played.seconds)
                warnings += played.warnings
                for table, new in ((trace, played.trace), (series, played.series)):
                    if table:
                        table.append([{"seed": seed, **row} for row in new])
                replays += [played.transitions] if played.transitions else []
                console.progress(
                    len(rows) / len(numbers), f"episode {len(rows)}/{len(numbers)}", news=len(numbers) > 20
                )
    console.close()
    save_code(subject.player.values, folder.path / CODE)
    if chosen.save_replay:
        task = Task(subject.site.layout, subject.player.values)
        write_checkpoint(folder.path, ((f"replay-{n:05d}", _stored(task, part)) for n, part in enumerate(replays)), {})
    _print(rows, console)
    for warning in dict.fromkeys([*warnings, *code_warnings(subject.player.values)]):
        console.say(warning)
        folder.log(warning)
    if refused := sum(row["refused"] for row in rows):
        console.say(f"{refused} requests were out of range or against the timing limits, and were not followed.")
    console.say(f"Time: {shares(spent)}.")


def _stored(task: Task, transitions: Arrays) -> Arrays:
    record = record_type(task.spaces.inputs, task.spaces.phases, len(task.options.reward))
    return {"signal": transitions["signal"], **unpack(pack(record, {**transitions, "source": np.array(-1)}))}


def _print(rows: list[dict[str, Any]], console: Console) -> None:
    names = [name for name in _SHOWN if all(name in row for row in rows)]
    body = [[row["seed"], *(row[n] if isinstance(row[n], int) else f"{row[n]:.2f}" for n in names)] for row in rows]
    means = ["mean", *(f"{np.mean([row[name] for row in rows]):.2f}" for name in names)]
    console.table(["seed", *(_SHOWN[name] for name in names)], [*body, means])
