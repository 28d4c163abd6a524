"""Run a policy on test seeds, and write and print what came of it."""

import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from tsc.arrays import Arrays
from tsc.audit.findings import Finding, in_words, shortened
from tsc.backends.hosts import Hosts
from tsc.backends.team import Fault
from tsc.config.evaluation import EvaluateOptions, Evaluation
from tsc.config.records import stored_options
from tsc.config.workers import WorkerOptions
from tsc.console import Console, shares
from tsc.evaluation.subject import Loaded, load_subject
from tsc.mdp.entities import structure
from tsc.mdp.signature import signature
from tsc.policies.config import PolicyConfig
from tsc.policies.trained import code_hashes, input_hashes
from tsc.runtime.episodes import EpisodeResult, RecordingOptions, run_episode
from tsc.sim.jams.records import Jam, in_a_line
from tsc.sim.layout import Layout
from tsc.sim.metrics import DELAY, EMISSIONS, LOOK_AHEADS, Metric
from tsc.store.checkpoints import write_checkpoint
from tsc.store.code import CODE, METRIC_CODE, keeping_outputs, save_code
from tsc.store.folder import EPISODE_COLUMNS, RunFolder, episode_outputs, fresh_path, writing_run
from tsc.store.replays import stem_of, structure_of
from tsc.store.tables import Table

_HEADINGS = {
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
_MOST_SILENT_EPISODES = 20  # with more, progress is printed even without a terminal


def run_evaluation(evaluation: Evaluation, out: Path | None, console: Console) -> Path:
    """Test a policy, in a process of its code. Returns its folder, which is `out` or a new one under runs/."""
    label = evaluation.subject.label
    site, policy, checkpoint = loaded = load_subject(evaluation.subject, console.say)
    for metric in evaluation.metrics.listed:
        metric.check(site)
    record = _record(evaluation, loaded)
    path = out or fresh_path(site.scenario.name, Path(label).name, "test")
    codes = [policy.code, evaluation.metrics.code]
    with writing_run(path, record) as folder, keeping_outputs(codes, path, console.say), closing(console):
        lines = [f"Evaluating {label} on {site.scenario.name} in {path}"]
        lines += site.conditions_in_words([label] if policy.run_by_sumo else []) + site.notes()
        if checkpoint:
            lines.append(f"Checkpoint: {checkpoint}.")
        if policy.guard is not None:
            lines.append(f"Guard: {'on' if policy.guard else 'off'}.")
        for line in lines:
            console.say(line)
            folder.log(line)

        save_code(policy.code, path / CODE)
        episodes, count = _Episodes(folder, evaluation.options), len(evaluation.seeds)
        for done, (seed, result) in enumerate(_measured_results(evaluation, loaded, path), 1):
            save_code(policy.code, path / CODE)
            episodes.add(seed, result)
            console.progress(done / count, f"episode {done}/{count}", news=count > _MOST_SILENT_EPISODES)
        console.close()
        if evaluation.options.save_replay:
            episodes.save_replays(evaluation.subject.learners, site.layout, console)
        episodes.show(console, evaluation.metrics.listed)
    return path


def _record(evaluation: Evaluation, loaded: Loaded) -> dict[str, Any]:
    """Describe an evaluation for its run.json."""
    site, policy, checkpoint = loaded
    record: dict[str, Any] = {
        "command": "evaluate",
        "created": time.strftime("%Y-%m-%dT%H:%M:%S%z"),
        "options": stored_options(policy, *site.all_options, evaluation.options),
        "subject": evaluation.subject.label,
        "checkpoint": checkpoint,
        "inputs": input_hashes(site, policy),
        "uncontrolled": site.uncontrolled,
        "as_trained": site.as_trained,
    }
    if evaluation.options.trace:
        record["signature"] = signature(policy.task_at(site.layout), policy.durations)
    for name, learner in evaluation.subject.learners.items():
        meaning = signature(learner.task_at(site.layout), learner.durations)
        record.setdefault("signature", meaning)
        record.setdefault("replays", []).append(
            {"name": name, "options": stored_options(learner), "signature": meaning}
        )
        record["inputs"] |= code_hashes(learner)
    return record


def _measured_results(evaluation: Evaluation, loaded: Loaded, path: Path) -> Iterator[tuple[int, EpisodeResult]]:
    """Yield each episode with its seed, and with a user's metrics in its score."""
    metrics = evaluation.metrics
    with closing(Hosts(evaluation.workers.stall_timeout)) as hosts:
        for seed, result in _results_in_order(evaluation, loaded, path):
            score = result.metrics
            if result.trips:
                score = score | metrics.measure(result.trips, seed, hosts)[0]
                save_code(metrics.code, path / METRIC_CODE)
            for metric in metrics.listed:
                metric.of(score)  # refuses one that the episode lacks
            yield seed, replace(result, metrics=score)


def _results_in_order(evaluation: Evaluation, loaded: Loaded, path: Path) -> Iterator[tuple[int, EpisodeResult]]:
    """Run the episodes side by side, and yield each with its seed, in the order of the seeds."""
    options, workers, seeds = evaluation.options, evaluation.workers, evaluation.seeds
    # Only a process of its own can be ended wherever it hangs. A user's code has one already.
    is_watched = loaded.policy.code is None and workers.stall_timeout != WorkerOptions.stall_timeout
    with workers.pool(len(seeds), isolated=is_watched) as pool:
        for seed in seeds:
            recording = RecordingOptions(
                outputs=episode_outputs(path.resolve(), "test", seed),
                trace=options.trace,
                learners=evaluation.subject.learners,
                series_period=options.series_period if options.time_series else None,
                sumo_options=EMISSIONS if options.co2 else evaluation.metrics.sumo_options,
                trips=bool(evaluation.metrics.of_user),
            )
            pool.add(seed, run_episode, loaded.site, loaded.policy, seed, recording, code=loaded.policy.code)
        early: dict[int, EpisodeResult] = {}
        due = seeds.start
        for seed, result in pool:
            if isinstance(result, Fault):
                raise result.as_error()
            early[seed] = result
            while due in early:
                yield due, early.pop(due)
                due += 1


class _Episodes:
    """Writes each episode to the run's tables, and keeps what is printed at the end."""

    def __init__(self, folder: RunFolder, options: EvaluateOptions) -> None:
        self._folder = folder
        self._table = Table(folder.path / "episodes.csv", EPISODE_COLUMNS)
        self._jam_table = Table(folder.path / "jams.csv", ("seed", *Jam._fields))
        self._trace = Table(folder.path / "trace.csv", ("seed", "time")) if options.trace else None
        self._series = Table(folder.path / "series.csv", ("seed", "time")) if options.time_series else None
        self._rows: list[dict[str, Any]] = []
        self._transitions: list[dict[str, Arrays]] = []  # of each episode, by the learner's name
        self._warnings: list[str] = []
        self._lamps: list[tuple[int, list[Finding]]] = []
        self._jams: list[tuple[int, list[Jam]]] = []
        self._seconds = Counter[str]()

    def add(self, seed: int, result: EpisodeResult) -> None:
        """Write one episode."""
        self._rows.append({"kind": "test", "seed": seed, **result.metrics})
        self._table.append(self._rows[-1:])
        self._jam_table.append([{"seed": seed, **jam._asdict()} for jam in result.jams])
        self._folder.log_sumo(seed, result.messages)
        if self._trace:
            self._trace.append([{"seed": seed, **row} for row in result.trace])
        if self._series:
            self._series.append([{"seed": seed, **row} for row in result.series])
        self._transitions.append(result.transitions)
        self._warnings += result.warnings
        self._lamps.append((seed, result.lamps))
        self._jams.append((seed, result.jams))
        self._seconds.update(result.seconds)

    def save_replays(self, learners: Mapping[str, PolicyConfig], layout: Layout, console: Console) -> None:
        """Write the transitions for the `learners` as a checkpoint, and say how many there are."""
        parts, junctions = [], structure(layout, graph=True)
        for at, (name, learner) in enumerate(learners.items()):
            columns = learner.task_at(layout).spaces.entity_columns
            assert columns is not None
            of_entities = {f"{kind}_columns": places for kind, places in columns._asdict().items()}
            parts.append((structure_of(stem_of(at)), junctions | of_entities))
            parts += [(f"{stem_of(at)}-{number:05d}", each[name]) for number, each in enumerate(self._transitions)]
        write_checkpoint(self._folder.path, parts, {})
        counts = [f"{sum(len(each[name]['signal']) for each in self._transitions)} for {name}" for name in learners]
        console.say(f"Transitions recorded: {', '.join(counts)}.")

    def show(self, console: Console, metrics: Sequence[Metric]) -> None:
        """Print the table of scores with a column for each of the `metrics`, and then findings, jams and warnings."""
        rows, asked_for = self._rows, {metric.name: metric for metric in metrics}
        headings = {name: heading for name, heading in _HEADINGS.items() if all(name in row for row in rows)}
        columns = [["seed", *(row["seed"] for row in rows), "mean"]]
        for name in dict.fromkeys([DELAY.name, *asked_for, *headings]):
            metric, values = asked_for.get(name, DELAY), [row[name] for row in rows]
            decimals = metric.decimals(max(map(abs, values)), 2)
            cells = [_shown(value, decimals) for value in [*values, float(np.mean(values))]]
            columns.append([headings.get(name) or f"{metric.words} {metric.unit}".strip(), *cells])
        header, *body = map(list, zip(*columns, strict=True))
        console.table(header, body)

        faults, cuts = in_words(self._lamps)
        warnings = list(dict.fromkeys(self._warnings))
        if jams := in_a_line(self._jams):
            warnings.insert(0, f"Gridlock: {jams} See jams.csv.")
        if copies := sum(row.get(LOOK_AHEADS, 0) for row in rows):
            warnings.append(
                f"The controller looked ahead in {copies} copies of the simulation. It knew the future, so do not rank "
                "these scores with those of others."
            )
        for line in shortened(faults + cuts) + warnings:
            console.say(line)
        self._folder.log("\n".join(faults + cuts + warnings))
        if refused := sum(row["refused"] for row in rows):
            console.say(
                f"{refused} requests were unreadable, out of range or against the timing limits, and were not followed."
            )
        console.say(f"Time: {shares(self._seconds)}.")


def _shown(value: float, decimals: int) -> str:
    return str(value) if isinstance(value, int) else f"{value:.{decimals}f}"
