"""The trainings and test episodes of a comparison. Each is stored when it ends, so a repeat does only the rest."""

import itertools
import json
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from tsc import plugins
from tsc.backends.pool import Pool
from tsc.backends.team import Fault
from tsc.config.given import Values
from tsc.config.training import prepare
from tsc.console import Console
from tsc.errors import InputError
from tsc.runtime.episodes import Player, Recording, play
from tsc.runtime.recorder import LampSeries, QueueSeries
from tsc.scenario.xmlfiles import elements, seconds
from tsc.sim.site import Site
from tsc.store.code import CODE, code_warnings, edited_since, save_code
from tsc.store.files import json_bytes, slug, write_atomically
from tsc.store.folder import RunFolder, episode_outputs
from tsc.studies.entries import Entry, TrainingBudget, train_once
from tsc.studies.saved_run import SavedRun, as_trained
from tsc.studies.subject import trained_player
from tsc.studies.workers import WorkerOption


class StudyScenario(NamedTuple):
    """A scenario as every entry faces it."""

    label: str
    values: Values
    site: Site


class Cell(NamedTuple):
    """One controller on one scenario. An algorithm has a cell for each training seed."""

    ground: StudyScenario
    entry: Entry
    train_seed: int | None
    version: str = ""  # the entry's folder name, which tells the versions of a user's code apart

    @property
    def name(self) -> Path:
        return Path(
            slug(self.ground.label),
            self.version,
            "" if self.train_seed is None else f"seed-{self.train_seed}",
        )


def test_episode(site: Site, player: Player, seed: int, outputs: Path, detailed: bool) -> dict[str, Any]:
    """The score and the queues. A `detailed` episode adds one signal's lamps and the time lost on each road."""
    queues, lamps = QueueSeries(), LampSeries(site)
    with tempfile.TemporaryDirectory(prefix="tsc-") as folder:
        roads = Path(folder) / "roads.xml"
        mapped = detailed and "edgedata-output" not in site.scenario.outputs
        wishes = Recording(outputs, settings={"edgedata-output": roads} if mapped else {})
        played = play(site, player, seed, wishes, queues, *([lamps] if detailed else []))
        found = [values for tag, values, _, _ in elements(roads) if tag == "edge"] if mapped else []
    users = {edge["id"]: float(edge.get("entered", 0)) + float(edge.get("departed", 0)) for edge in found}
    lost = {
        edge["id"]: seconds(edge["timeLoss"]) / users[edge["id"]]
        for edge in found
        if users[edge["id"]] and "timeLoss" in edge
    }
    details: Values = {"lamps": lamps.record(), "roads": lost} if detailed else {}
    details |= {"warnings": played.warnings} if played.warnings else {}
    return {"figures": played.metrics, "queues": queues.values, "messages": played.messages, **details}


class ComparisonPlan:
    def __init__(
        self,
        grounds: list[StudyScenario],
        entries: list[Entry],
        seeds: range,
        train_seeds: int,
        budget: TrainingBudget,
        console: Console,
    ) -> None:
        self.grounds, self.entries, self.seeds, self._budget, self._console = grounds, entries, seeds, budget, console
        self.cells = [
            Cell(ground, entry, train_seed)
            for ground in grounds
            for entry in entries
            for train_seed in (range(train_seeds) if entry.kind == "algorithm" else [None])
        ]
        self.results: dict[tuple[int, int], dict[str, Any]] = {}  # by cell number and seed
        self.failures: dict[tuple[str, str], Fault] = {}
        self._runs = {e.label: SavedRun.open(e.values["controller"], console.say) for e in entries if e.kind == "run"}
        for run in self._runs.values():
            if run.record["command"] == "train":
                run.record["options"] = plugins.pin(run.record["options"])
        self._code = {e.label: self._runs[e.label].record["options"] if e.kind == "run" else e.values for e in entries}
        for cell in self.cells:
            if cell.train_seed == 0:
                prepare(self._training(cell), cell.ground.site)

    def fingerprint(self, entry: Entry) -> Values:
        """What tells a trained run's weights from those it has after more training."""
        files = self._runs[entry.label].checkpoint.files if entry.kind == "run" else {}
        return {name: digest for name, digest in files.items() if name.startswith(("weights", "best"))}

    def _training(self, cell: Cell) -> Values:
        return {**cell.ground.values, **cell.entry.values, **self._budget.values(), "seed": cell.train_seed}

    def training_folder(self, cell: Cell) -> Path | None:
        if cell.entry.kind == "classical":
            return None
        return (
            Path(cell.entry.values["controller"]) if cell.entry.kind == "run" else self._path / "trainings" / cell.name
        )

    def learned_here(self, cell: Cell) -> bool:
        """Whether its training's delays belong beside these tests."""
        return cell.entry.kind != "run" or self._runs[cell.entry.label].learned_on(self._site(cell))

    def _site(self, cell: Cell) -> Site:
        return as_trained(self._runs[cell.entry.label].record, cell.ground.site)

    def notes(self) -> list[str]:
        notes = []
        for cell in (cell for cell in self.cells if cell.entry.kind == "run"):
            site, name = self._site(cell), f"{cell.ground.label}: {cell.entry.label}"
            notes += [f"{name} was trained on other signals."] * self._runs[cell.entry.label].is_transfer(site)
            notes += [
                f"{name} keeps the greens that it was trained on, which differ from the others'."
            ] * site.as_trained
        return notes

    def warnings(self) -> list[str]:
        """About the users' code and the demand, once the episodes have run."""
        due: dict[tuple[str, int], set[int]] = {}
        for cell, seed, result in self.finished():
            due.setdefault((cell.ground.label, seed), set()).add(result["figures"]["vehicles"])
        lines = [
            *(
                f"Warning: on {label} with seed {seed}, {min(counts)} to {max(counts)} vehicles were due, depending on "
                "the controller, so the delays are not of the same demand. See SUMO's messages in log.txt."
                for (label, seed), counts in due.items()
                if len(counts) > 1
            ),
            *(f"{c.entry.label}: {line}" for c, _, result in self.finished() for line in result.get("warnings", ())),
            *(f"{label}: {line}" for label, values in self._code.items() for line in code_warnings(values)),
        ]
        return list(dict.fromkeys(lines))

    def _version(self, entry: Entry) -> str:
        """The name under which the entry's code, as it is now, has its results. An edit that is undone finds them."""
        snapshot, name = plugins.snapshot_of(self._code[entry.label]), entry.folder_name
        for number in itertools.count(2):
            if snapshot is None or snapshot.adopt(self._path / CODE / name):
                break
            if not (self._path / CODE / name).exists():
                results = [
                    *self._path.glob(f"episodes/*/{name}/**/*.json"),
                    *self._path.glob(f"trainings/*/{name}/*/*"),
                ]
                if not edited_since(self._code[entry.label], results):
                    break
            name = f"{entry.folder_name}-{number}"
        return name

    def _save_code(self, cell: Cell) -> None:
        save_code(self._code[cell.entry.label], self._path / CODE / cell.version)

    def _file(self, number: int, seed: int) -> Path:
        return self._path / "episodes" / self.cells[number].name / f"{seed}.json"

    def load(self, path: Path) -> None:
        """Take the episodes that the folder holds of the entries as they are now."""
        self._path = path.resolve()
        versions = {entry.label: self._version(entry) for entry in self.entries}
        self.cells = [cell._replace(version=versions[cell.entry.label]) for cell in self.cells]
        keys = ((number, seed) for number in range(len(self.cells)) for seed in self.seeds)
        self.results = {key: json.loads(self._file(*key).read_bytes()) for key in keys if self._file(*key).is_file()}

    @property
    def total(self) -> int:
        return len(self.cells) * len(self.seeds)

    def run(self, folder: RunFolder, workers: WorkerOption) -> None:
        total = self.total
        if self.results:
            self._console.say(f"{len(self.results)} of {total} test episodes were done before and are kept.")
        for cell in self.cells:
            self._save_code(cell)
        with workers.pool(total) as pool:
            for number, cell in enumerate(self.cells):
                if not self._missing(number):
                    continue
                if cell.entry.kind != "algorithm":
                    self._add_tests(pool, number)
                else:
                    values = self._training(cell) | {"stall_timeout": workers.stall_timeout}
                    pool.add((number, None), train_once, values, self.training_folder(cell))
            for (number, seed), result in pool:
                cell = self.cells[number]
                what = (
                    f"{cell.entry.label}{'' if cell.train_seed is None else f' (training {cell.train_seed})'} on "
                    f"{cell.ground.label}"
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
        return (cell.ground.label, cell.entry.label) in self.failures

    def _fail(self, cell: Cell, fault: Fault) -> None:
        key = (cell.ground.label, cell.entry.label)
        if key not in self.failures:
            self._console.say(f"{key[1]} failed on {key[0]}: {fault.cause.splitlines()[0]}")
        self.failures.setdefault(key, fault)

    def _add_tests(self, pool: Pool, number: int) -> None:
        cell = self.cells[number]
        site, player = cell.ground.site, Player(cell.entry.values)
        if folder := self.training_folder(cell):
            try:
                run = self._runs.get(cell.entry.label) or SavedRun.open(str(folder), self._console.say, player.values)
                guard = cell.entry.values.get("guard") if cell.entry.kind == "run" else None
                site = as_trained(run.record, site)
                player, _ = trained_player(run, site, "best", guard)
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
                (number, seed), test_episode, site, player, seed, outputs, seed == self.seeds[0] and not cell.train_seed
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
                "scenario": cell.ground.label,
                "controller": cell.entry.label,
                "train_seed": cell.train_seed,
                "kind": "test",
                "seed": seed,
            }
            | result["figures"]
            for cell, seed, result in self.finished()
        ]
