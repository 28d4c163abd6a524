"""What a comparison's folder holds of its plan. A result counts if it is stored under today's fingerprint."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from tsc.backends.team import Fault
from tsc.config.run import BUDGETS, Run
from tsc.errors import InputError
from tsc.policies.trained import input_hashes
from tsc.scenario.signals.program_file import PLAN, read_program_file
from tsc.store.files import slug
from tsc.store.results import Results
from tsc.store.runs import SavedRun
from tsc.study.jobs import Result
from tsc.study.plan import Cell, Plan, Test, Training


class Episode(NamedTuple):
    """One test episode that is done."""

    cell: Cell
    seed: int
    result: Result

    @property
    def names(self) -> dict[str, Any]:
        """The cells that say which policy in which case a row of a table is of."""
        cell = self.cell
        names = {"scenario": cell.case.scenario, "controller": cell.entry.label, **cell.case.condition}
        return names | {"train_seed": cell.train_seed}

    @property
    def row(self) -> dict[str, Any]:
        """Its row of episodes.csv."""
        return self.names | {"kind": "test", "seed": self.seed} | dict(self.result["figures"])


class Progress:
    """The trainings and test episodes of a plan that are done, and the entries that have failed.

    Attributes:
        trained: The run of each training that is done.
        tests: The test of each cell that waits for no training.
        results: Each episode's result, by its cell and seed.
        failures: The first fault of each entry that has one, by the case's title and the entry's label.
    """

    def __init__(self, plan: Plan, path: Path) -> None:
        self.plan = plan
        self.stored_trainings = Results(path.resolve() / "trainings", "*/*/*")
        self.stored_episodes = Results(path.resolve() / "episodes", "**/*.json")
        self._plans = path / "plans"
        self.trained: dict[Training, SavedRun] = {}
        self.tests: dict[Cell, Test] = {}
        self.results: dict[tuple[Cell, int], Result] = {}
        self.failures: dict[tuple[str, str], Fault] = {}
        for training in self.trainings:
            if stored := self.stored_trainings.find(training.fingerprint, training.run.policy.code):
                self.trained[training] = _open_unchanged(stored.place, stored.content)
        for cell in plan.cells:
            self.look_up(cell)

    @property
    def trainings(self) -> list[Training]:
        """Those of the plan."""
        return list(dict.fromkeys(cell.training for cell in self.plan.cells if cell.training))

    def run_of(self, cell: Cell) -> SavedRun | None:
        """Give the run that has a cell's weights, or None for a rule and for a training that is not done."""
        return self.trained.get(cell.training) if cell.training else cell.entry.run

    def plan_folder(self, cell: Cell) -> Path:
        """Name the folder in which a cell's retimer works."""
        assert cell.retimer is not None
        return self._plans / f"{slug(cell.case.scenario)}-{cell.retimer.fingerprint}"

    def unplanned(self) -> list[Cell]:
        """List the cells that wait for a retimed plan."""
        return [cell for cell in self.plan.cells if cell.retimer and cell not in self.tests]

    def look_up(self, cell: Cell) -> None:
        """Settle a cell's test and take its stored episodes, unless it still waits for its training or its plan."""
        if cell.training and cell.training not in self.trained:
            return
        programs = None
        if cell.retimer:
            if not (file := self.plan_folder(cell) / PLAN).is_file():
                return
            programs = read_program_file(file)
        test = self.tests[cell] = Test.of(cell, self.run_of(cell), self.plan.study.metrics, programs)
        for seed in self.plan.study.seeds:
            stored = self.stored_episodes.find(test.key(seed), test.policy.code, partial(self._is_enough, cell, seed))
            if stored:
                self.results[cell, seed] = stored.content

    def _is_enough(self, cell: Cell, seed: int, result: Result) -> bool:
        """Say whether an episode has the details that the figures need, and a user's metrics as they are now."""
        code = self.plan.study.metrics.code
        if code and not code.agrees_with(result["metric_reads"]):
            return False
        return "lamps" in result or not self.plan.is_detailed(cell, seed)

    def missing(self, cell: Cell) -> list[int]:
        """List the seeds on which a cell is still to be tested."""
        return [seed for seed in self.plan.study.seeds if (cell, seed) not in self.results]

    def has_failed(self, cell: Cell) -> bool:
        """Say whether any training or episode of a cell's entry has failed in its case."""
        return (cell.case.title, cell.entry.label) in self.failures

    def finished(self) -> list[Episode]:
        """List the episodes of the entries that have them all, so that no mean leaves out those that failed."""
        whole = [cell for cell in self.plan.cells if not self.has_failed(cell)]
        return [Episode(cell, seed, self.results[cell, seed]) for cell in whole for seed in self.plan.study.seeds]

    def notes_on_damage(self) -> list[str]:
        """Name the stored results that cannot be read."""
        return [
            *(f"{file} is damaged, so that training runs again." for file in sorted(self.stored_trainings.damaged)),
            *(f"{file} is damaged, so that episode runs again." for file in sorted(self.stored_episodes.damaged)),
        ]

    def begin(self, training: Training) -> tuple[Run, Path]:
        """Choose the folder for a training, and give the run to carry out there.

        One that was cut off starts again in its folder, so that it ends as an undisturbed one would. A budget of
        minutes never repeats exactly, so such a training goes on from its checkpoint.
        """
        run, stored = training.run, self.stored_trainings
        folder = stored.take_unfinished(training.fingerprint, partial(_was_cut_off, training))
        if folder is None:
            return run, stored.new_place(training.label, training.fingerprint)
        has_checkpoint = (folder / "run.json").exists() and any(folder.glob("checkpoints/[0-9]*"))
        if run.training.minutes is not None and has_checkpoint and self.plan.study.backend.backend != "ray":
            saved = SavedRun.without_checkpoint(folder)
            if _has_same_files(saved, training):
                run = replace(run, resumed=saved)
        return run, folder

    def table(self) -> list[list[str]]:
        """Count the trainings and test episodes that are done, in a row for each scenario and entry."""
        groups: dict[tuple[str, str], list[Cell]] = {}
        for cell in self.plan.cells:
            groups.setdefault((cell.case.scenario, cell.entry.label), []).append(cell)
        rows = []
        for (scenario, label), cells in groups.items():
            trainings = list(dict.fromkeys(cell.training for cell in cells if cell.training))
            trained = (
                f"{sum(training in self.trained for training in trainings)} of {len(trainings)}" if trainings else ""
            )
            if trainings and trainings[0].scenario != scenario:
                trained += f" on {trainings[0].scenario}"
            total = len(cells) * len(self.plan.study.seeds)
            rows.append(
                [scenario, label, trained, f"{total - sum(len(self.missing(cell)) for cell in cells)} of {total}"]
            )
        return rows


def _was_cut_off(training: Training, folder: Path) -> bool:
    """Say whether a folder without a result holds an unfinished `training`, and not work that the user has added."""
    if not (folder / "run.json").exists():
        return True
    saved, options = SavedRun.without_checkpoint(folder), training.run.training
    has_budget = all(saved.option(name) == getattr(options, name) for name in BUDGETS)
    return has_budget and saved.record["status"] != "done"


def _has_same_files(saved: SavedRun, training: Training) -> bool:
    """Say whether all files are as a cut-off training had them, so that it can go on."""
    if saved.code and (saved.code.changed_originals() or saved.code.changed_in_place()):
        return False
    return bool(saved.record["inputs"] == input_hashes(training.site, training.run.policy))


def _open_unchanged(folder: Path, result: Result) -> SavedRun:
    """Open a study's training, and refuse it if its weights are no longer those that the study gave it."""
    run = SavedRun.open(folder)
    if run.checksums("weights", "best") != result["weights"]:
        raise InputError(
            f"{folder} has been trained further since this study made it. Move it out of the study's folder, which "
            "then trains it again; to test it too, name it in --controllers."
        )
    return run
