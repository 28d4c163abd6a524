"""The trainings and test episodes of a comparison. Each is stored when it ends, so a repeat does only the rest."""

import itertools
import json
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from tsc.backends.pool import Pool
from tsc.backends.team import Fault
from tsc.config.run import RunConfig
from tsc.config.training import prepare
from tsc.console import Console
from tsc.errors import InputError
from tsc.runtime.episodes import RecordingOptions, run_episode
from tsc.runtime.policy import Policy
from tsc.runtime.recorder import LampSeries, QueueSeries
from tsc.scenario.xmlfiles import elements, seconds
from tsc.sim.site import Site
from tsc.store.code import CODE, code_warnings, edited_since, save_code
from tsc.store.files import json_bytes, slug, write_atomically
from tsc.store.folder import RunFolder, episode_outputs
from tsc.studies.entries import Entry, TrainingBudget, train_once
from tsc.studies.saved_run import SavedRun, as_trained
from tsc.studies.workers import WorkerOption


class Cell(NamedTuple):
    """One controller on one scenario. An algorithm has a cell for each training seed."""

    scenario: str
    entry: Entry
    train_seed: int | None
    version: str = ""  # the entry's folder name, which tells the versions of a user's code apart

    @property
    def name(self) -> Path:
        return Path(
            slug(self.scenario),
            self.version,
            "" if self.train_seed is None else f"seed-{self.train_seed}",
        )


def test_episode(site: Site, policy: Policy, seed: int, outputs: Path, detailed: bool) -> dict[str, Any]:
    """The score and the queues. A `detailed` episode adds one signal's lamps and the time lost on each road."""
    queues, lamps = QueueSeries(), LampSeries(site)
    with tempfile.TemporaryDirectory(prefix="tsc-") as folder:
        roads = Path(folder) / "roads.xml"
        mapped = detailed and "edgedata-output" not in site.scenario.outputs
        recording = RecordingOptions(outputs, sumo_options={"edgedata-output": roads} if mapped else {})
        result = run_episode(site, policy, seed, recording, queues, *([lamps] if detailed else []))
        found = [values for tag, values, _, _ in elements(roads) if tag == "edge"] if mapped else []
    users = {edge["id"]: float(edge.get("entered", 0)) + float(edge.get("departed", 0)) for edge in found}
    lost = {
        edge["id"]: seconds(edge["timeLoss"]) / users[edge["id"]]
        for edge in found
        if users[edge["id"]] and "timeLoss" in edge
    }
    details: dict[str, Any] = {"lamps": lamps.record(), "roads": lost} if detailed else {}
    details |= {"warnings": result.warnings} if result.warnings else {}
    return {"figures": result.metrics, "queues": queues.values, "messages": result.messages, **details}


class ComparisonPlan:
    def __init__(
        self,
        sites: dict[str, Site],
        entries: list[Entry],
        seeds: range,
        train_seeds: int,
        budget: TrainingBudget,
        workers: WorkerOption,
        console: Console,
    ) -> None:
        """`sites` are by the names that the user gave their scenarios."""
        self.sites, self.entries, self.seeds = sites, entries, seeds
        self._budget, self._workers, self._console = budget, workers, console
        self.cells = [
            Cell(scenario, entry, train_seed)
            for scenario in sites
            for entry in entries
            for train_seed in (range(train_seeds) if entry.training else [entry.number])
        ]
        self.results: dict[tuple[int, int], dict[str, Any]] = {}  # by cell number and seed
        self.failures: dict[tuple[str, str], Fault] = {}
        for cell in self.cells:
            if cell.entry.training and cell.train_seed == 0:
                prepare(*self._training(cell))

    def _training(self, cell: Cell) -> tuple[RunConfig, Site]:
        site = self.sites[cell.scenario]
        return cell.entry.config(site, self._budget, cell.train_seed or 0, self._workers.stall_timeout), site

    def training_folder(self, cell: Cell) -> Path:
        return cell.entry.run.path if cell.entry.run else self._path / "trainings" / cell.name

    def learned_here(self, cell: Cell) -> bool:
        """Whether it has a training whose delays belong beside these tests."""
        run, site = cell.entry.run, self.sites[cell.scenario]
        return run.learned_on(as_trained(run.record, site)) if run else cell.entry.training is not None

    def notes(self) -> list[str]:
        first = next(iter(self.sites.values()))
        notes = first.conditions_in_words([entry.label for entry in self.entries if entry.policy.run_by_sumo])
        notes += [f"{scenario}: {note}" for scenario, site in self.sites.items() for note in site.notes()]
        for cell, run in ((cell, cell.entry.run) for cell in self.cells if cell.entry.run):
            site, name = as_trained(run.record, self.sites[cell.scenario]), f"{cell.scenario}: {cell.entry.label}"
            notes += [f"{name} was trained on other signals."] * run.is_transfer(site)
            notes += [f"{name} keeps the greens that it was trained on, unlike the others."] * site.as_trained
        return list(dict.fromkeys(notes))

    def warnings(self) -> list[str]:
        """About the users' code and the demand, once the episodes have run."""
        due: dict[tuple[str, int], set[int]] = {}
        for cell, seed, result in self.finished():
            due.setdefault((cell.scenario, seed), set()).add(result["figures"]["vehicles"])
        lines = [
            *(
                f"Warning: on {label} with seed {seed}, {min(counts)} to {max(counts)} vehicles were due, depending on "
                "the controller, so the delays are not of the same demand. See SUMO's messages in log.txt."
                for (label, seed), counts in due.items()
                if len(counts) > 1
            ),
            *(f"{c.entry.label}: {line}" for c, _, result in self.finished() for line in result.get("warnings", ())),
            *(f"{entry.label}: {line}" for entry in self.entries for line in code_warnings(entry.policy.code)),
        ]
        return list(dict.fromkeys(lines))

    def _version(self, entry: Entry) -> str:
        """The name under which the entry's code, as it is now, has its results. An edit that is undone finds them."""
        snapshot, name = entry.policy.code, entry.folder_name
        for number in itertools.count(2):
            if snapshot is None or snapshot.adopt(self._path / CODE / name):
                break
            if not (self._path / CODE / name).exists():
                results = [
                    *self._path.glob(f"episodes/*/{name}/**/*.json"),
                    *self._path.glob(f"trainings/*/{name}/*/*"),
                ]
                if not edited_since(entry.policy.names, results):
                    break
            name = f"{entry.folder_name}-{number}"
        return name

    def _save_code(self, cell: Cell) -> None:
        save_code(cell.entry.policy.code, self._path / CODE / cell.version)

    def _file(self, number: int, seed: int) -> Path:
        return self._path / "episodes" / self.cells[number].name / f"{seed}.json"

    def load(self, path: Path) -> None:
        """Take the episodes that the folder holds of the entries as they are now."""
        self._path = path.resolve()
        versions = {id(entry): self._version(entry) for entry in self.entries}
        self.cells = [cell._replace(version=versions[id(cell.entry)]) for cell in self.cells]
        keys = ((number, seed) for number in range(len(self.cells)) for seed in self.seeds)
        self.results = {key: json.loads(self._file(*key).read_bytes()) for key in keys if self._file(*key).is_file()}

    @property
    def total(self) -> int:
        return len(self.cells) * len(self.seeds)

    def run(self, folder: RunFolder) -> None:
        total = self.total
        if self.results:
            self._console.say(f"{len(self.results)} of {total} test episodes were done before and are kept.")
        for cell in self.cells:
            self._save_code(cell)
        with self._workers.pool(total) as pool:
            for number, cell in enumerate(self.cells):
                if not self._missing(number):
                    continue
                if cell.entry.training:
                    pool.add((number, None), train_once, *self._training(cell), self.training_folder(cell))
                else:
                    self._add_tests(pool, number)
            for (number, seed), result in pool:
                cell = self.cells[number]
                what = (
                    f"{cell.entry.label}{'' if cell.train_seed is None else f' (training {cell.train_seed})'} on "
                    f"{cell.scenario}"
                )
                if isinstance(result, Fault):
                    self._fail(cell, result)
                    folder.log(f"{what} failed: {result.cause}")
                    pool.drop(lambda key: self._has_failed(self.cells[key[0]]))
                    continue
                self._save_code(cell)
                if seed is None:
                    self._add_tests(pool, number)
                else:
                    folder.log_sumo(seed, result.pop("messages"))
                    self._file(number, seed).parent.mkdir(parents=True, exist_ok=True)
                    write_atomically(self._file(number, seed), json_bytes(result))
                    self.results[number, seed] = result
                news = seed is None or not self._missing(number)
                self._console.progress(
                    len(self.results) / total, f"{'trained' if seed is None else 'tested'} {what}", news
                )

    def _missing(self, number: int) -> list[int]:
        return [seed for seed in self.seeds if (number, seed) not in self.results]

    def _has_failed(self, cell: Cell) -> bool:
        return (cell.scenario, cell.entry.label) in self.failures

    def _fail(self, cell: Cell, fault: Fault) -> None:
        key = (cell.scenario, cell.entry.label)
        if key not in self.failures:
            self._console.say(f"{key[1]} failed on {key[0]}: {fault.cause.splitlines()[0]}")
        self.failures.setdefault(key, fault)

    def _add_tests(self, pool: Pool, number: int) -> None:
        cell = self.cells[number]
        site, policy = self.sites[cell.scenario], cell.entry.policy
        if policy.learns:
            try:
                run = cell.entry.run or SavedRun.open(str(self.training_folder(cell)), self._console.say, policy.code)
                site, policy = as_trained(run.record, site), policy if cell.entry.run else run.policy()
                policy = replace(policy, weights=run.weights(site, policy)[0])
            except InputError as error:
                self._fail(cell, Fault.of("", error))
                return
            if (timing := run.record["options"]["timing"]) != site.timing_options.timing:
                self._console.say(
                    f"Warning: {cell.entry.label} was trained under {timing} timing and is tested under another."
                )
        for seed in self._missing(number):
            outputs = episode_outputs(self._path / "episodes" / cell.name, "test", seed)
            pool.add(
                (number, seed), test_episode, site, policy, seed, outputs, seed == self.seeds[0] and not cell.train_seed
            )

    def finished(self) -> list[tuple[Cell, int, dict[str, Any]]]:
        """The results of entries that have them all, so that no mean leaves out the episodes that failed."""
        return [
            (cell, seed, self.results[number, seed])
            for number, cell in enumerate(self.cells)
            if not self._has_failed(cell)
            for seed in self.seeds
        ]

    def rows(self) -> list[dict[str, Any]]:
        return [
            {
                "scenario": cell.scenario,
                "controller": cell.entry.label,
                "train_seed": cell.train_seed,
                "kind": "test",
                "seed": seed,
            }
            | result["figures"]
            for cell, seed, result in self.finished()
        ]
