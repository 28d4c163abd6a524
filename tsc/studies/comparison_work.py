"""Run what a comparison still lacks. Each result is stored when it comes, so a repeat does only the rest."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from tsc.backends.pool import Pool, failure
from tsc.backends.team import Fault
from tsc.console import Console
from tsc.errors import DiskError, InputError
from tsc.store.folder import RunFolder, episode_outputs
from tsc.studies.comparison import Cell, ComparisonPlan
from tsc.studies.comparison_episode import test_episode
from tsc.studies.entries import train_once
from tsc.studies.saved_run import SavedRun, as_trained


class ComparisonWork:
    """A task's key is a cell's number with a test seed, or the folder of a training, which several cells may share."""

    def __init__(self, plan: ComparisonPlan, pool: Pool, folder: RunFolder, console: Console) -> None:
        self._plan, self._pool, self._folder, self._console = plan, pool, folder, console
        self._waiting: dict[Path, list[int]] = {}  # the cells that wait for each training
        self._said: set[str] = set()

    def run(self, resume: bool) -> None:
        """Trainings that were cut off start again unless they may `resume`, or could never be repeated exactly."""
        plan = self._plan
        for number, cell in enumerate(plan.cells):
            if not plan.missing(number):
                continue
            if not cell.entry.training or plan.is_trained(cell):
                self._add_tests(number)
                continue
            if (path := plan.training_folder(cell)) not in self._waiting:
                config, site = plan.training(cell)
                self._pool.add(path, train_once, config, site, path, resume or config.training.minutes is not None)
            self._waiting.setdefault(path, []).append(number)
        for key, result in self._pool:
            if isinstance(key, Path):
                self._trained(self._waiting[key], result)
            else:
                self._tested(key[0], key[1], result)

    def _trained(self, numbers: list[int], result: Fault | None) -> None:
        cell = self._plan.cells[numbers[0]]
        if isinstance(result, Fault):
            self._fail(numbers, result, cell.home)
            return
        self._plan.save_code(cell)
        for number in numbers:
            self._add_tests(number)
        self._show(f"trained {cell.words} on {cell.home}", news=True)

    def _tested(self, number: int, seed: int, result: Fault | dict[str, Any]) -> None:
        plan, cell = self._plan, self._plan.cells[number]
        if isinstance(result, Fault):
            self._fail([number], result, cell.case.title)
            return
        plan.save_code(cell)
        self._folder.log_sumo(seed, result.pop("messages"))
        plan.keep(number, seed, result)
        for metric in plan.terms.metrics:
            metric.of(result["figures"])
        self._show(f"tested {cell.words} on {cell.case.title}", news=not plan.missing(number))

    def _show(self, text: str, news: bool) -> None:
        self._console.progress(len(self._plan.results) / self._plan.total, text, news)

    def _say_once(self, line: str) -> None:
        if line not in self._said:
            self._said.add(line)
            self._console.say(line)

    def _fail(self, numbers: list[int], fault: Fault, place: str) -> None:
        if fault.fatal is DiskError:  # no entry is to blame, and the others would fail too
            raise failure(fault)
        plan, cells = self._plan, [self._plan.cells[number] for number in numbers]
        if not all(map(plan.has_failed, cells)):
            self._console.say(f"{cells[0].entry.label} failed on {place}: {fault.cause.splitlines()[0]}")
        self._folder.log(f"{cells[0].words} on {place} failed: {fault.cause}")
        for cell in cells:
            plan.failures.setdefault((cell.case.title, cell.entry.label), fault)
        self._pool.drop(lambda key: all(map(plan.has_failed, self._cells_of(key))))

    def _cells_of(self, key: Any) -> list[Cell]:
        return [self._plan.cells[number] for number in (self._waiting[key] if isinstance(key, Path) else key[:1])]

    def _add_tests(self, number: int) -> None:
        plan, cell = self._plan, self._plan.cells[number]
        entry, site, policy = cell.entry, cell.case.site, cell.entry.policy
        if plan.has_failed(cell):
            return
        if policy.learns:
            try:
                run = entry.run or SavedRun.open(str(plan.training_folder(cell)), policy.code)
                site, policy = as_trained(run.record, site), policy if entry.run else run.policy()
                policy = replace(policy, weights=run.weights(site, policy)[0])
            except InputError as error:
                self._fail([number], Fault.of("", error), cell.case.title)
                return
            if site.timing_options.timing not in run.timings:
                timing = " and ".join(run.timings)
                self._say_once(f"Warning: {entry.label} was trained under {timing} timing and is tested under another.")
        options = {name: value for metric in plan.terms.metrics for name, value in metric.sumo_options.items()}
        for seed in plan.missing(number):
            outputs = episode_outputs(plan.episodes_folder(cell), "test", seed)
            detailed = plan.is_detailed(cell, seed)
            self._pool.add((number, seed), test_episode, site, policy, seed, outputs, detailed, options)
