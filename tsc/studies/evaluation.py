"""Run a policy on test seeds, and write and print what came of it."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from tsc import seeds
from tsc.arrays import Arrays
from tsc.audit.findings import Finding, in_words, shortened
from tsc.backends.pool import Pool, failure
from tsc.backends.team import Fault
from tsc.console import Console, shares
from tsc.mdp.task import Task
from tsc.options import option
from tsc.policies.config import PolicyConfig
from tsc.replay.buffer import pack, record_type, unpack
from tsc.runtime.episodes import EpisodeResult, RecordingOptions, run_episode
from tsc.seeds import MAX_SEED
from tsc.sim.metrics import EMISSIONS
from tsc.sim.site import Site
from tsc.store.checkpoints import write_checkpoint
from tsc.store.code import CODE, code_warnings, save_code
from tsc.store.folder import EPISODE_COLUMNS, RunFolder, episode_outputs
from tsc.store.tables import Table
from tsc.studies.limits import MAX_EPISODES

_SHOWN = {
    "delay": "delay s",
    "travel_time": "travel s",
    "approach_time": "approach s",
    "wait_max": "worst wait s",
    "person_wait": "person wait s",
    "co2_kg": "CO2 kg",
    "vehicles": "vehicles",
    "arrived": "arrived",
    "undeparted": "undeparted",
    "gridlock": "gridlock",
    "emergency_brakings": "brakings",
    "collisions": "collisions",
    "lamp_faults": "lamp faults",
}


@dataclass(frozen=True)
class EvaluateOptions:
    episodes: int = option(5, "test episodes", low=1, high=MAX_EPISODES)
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


def run_evaluation(
    site: Site,
    policy: PolicyConfig,
    chosen: EvaluateOptions,
    numbers: range,
    pool: Pool,
    folder: RunFolder,
    console: Console,
) -> None:
    save_code(policy.code, folder.path / CODE)
    episodes = Table(folder.path / "episodes.csv", EPISODE_COLUMNS)
    trace = Table(folder.path / "trace.csv", ("seed", "time")) if chosen.trace else None
    series = Table(folder.path / "series.csv", ("seed", "time")) if chosen.time_series else None
    rows: list[dict[str, Any]] = []
    replays, spent = [], Counter[str]()
    early: dict[int, EpisodeResult] = {}  # results that came before their turn
    warnings: list[str] = []
    lamps: list[tuple[int, list[Finding]]] = []
    with pool:
        for seed in numbers:
            recording = RecordingOptions(
                outputs=episode_outputs(folder.path.resolve(), "test", seed),
                trace=chosen.trace,
                replay=chosen.save_replay,
                series_period=chosen.series_period if chosen.time_series else None,
                sumo_options=EMISSIONS if chosen.co2 else {},
            )
            pool.add(seed, run_episode, site, policy, seed, recording)
        for seed, result in pool:
            if isinstance(result, Fault):
                raise failure(result)
            early[seed] = result
            while done := early.pop(seed := numbers.start + len(rows), None):
                rows.append({"kind": "test", "seed": seed, **done.metrics})
                episodes.append(rows[-1:])
                folder.log_sumo(seed, done.messages)
                spent.update(done.seconds)
                warnings += done.warnings
                lamps.append((seed, done.lamps))
                for table, new in ((trace, done.trace), (series, done.series)):
                    if table:
                        table.append([{"seed": seed, **row} for row in new])
                replays += [done.transitions] if done.transitions else []
                console.progress(
                    len(rows) / len(numbers), f"episode {len(rows)}/{len(numbers)}", news=len(numbers) > 20
                )
    console.close()
    save_code(policy.code, folder.path / CODE)
    if chosen.save_replay:
        task = policy.task_at(site.layout)
        write_checkpoint(folder.path, ((f"replay-{n:05d}", _stored(task, part)) for n, part in enumerate(replays)), {})
    _print(rows, console)
    faults, cuts = in_words(lamps)
    for line in shortened(faults + cuts):
        console.say(line)
    folder.log("\n".join(faults + cuts))
    for warning in dict.fromkeys([*warnings, *code_warnings(policy.code)]):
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
