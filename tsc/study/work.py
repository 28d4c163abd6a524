"""Run what a comparison still lacks. Each result is stored when it comes, so a repeat does only the rest."""

from dataclasses import dataclass, field
from pathlib import Path

from tsc import seeds
from tsc.backends.hosts import Hosts
from tsc.backends.pool import Pool
from tsc.backends.team import Fault
from tsc.config.policy import parse_here
from tsc.config.settings import STORED, Settings
from tsc.console import Console
from tsc.errors import DiskError, InputError, RunError
from tsc.store.code import keep_version
from tsc.store.folder import RunFolder
from tsc.store.runs import SavedRun
from tsc.study.jobs import Result, require_as_planned, run_test, run_training, sample_trips
from tsc.study.plan import Cell, Training
from tsc.study.progress import Progress


@dataclass(eq=False)
class _Job:
    """A training, a retiming or a test episode that is under way, and the cells that wait for it."""

    fingerprint: str
    place: Path  # of its result
    training: Training | None = None
    seed: int = 0  # of an episode
    cells: list[Cell] = field(default_factory=list)


class Work:
    """Hands a plan's missing jobs to a pool, and files their results."""

    def __init__(self, progress: Progress, pool: Pool, hosts: Hosts, folder: RunFolder, console: Console) -> None:
        self._progress, self._pool, self._folder, self._console = progress, pool, folder, console
        self._plan, self._hosts = progress.plan, hosts
        self._metrics = progress.plan.study.metrics
        self._under_way: dict[object, _Job] = {}

    def run(self) -> None:
        """Work until every cell has all its episodes or has failed."""
        if self._metrics.of_user and len(self._progress.trained) < len(self._progress.trainings):
            self._try_metrics()
        self._retime()
        for cell in self._plan.cells:
            if cell in self._progress.tests:
                self._add_episodes(cell)
            elif cell.training:
                self._add_training(cell, cell.training)
        for identity, result in self._pool:
            job = self._under_way.pop(identity)
            if isinstance(result, Fault):
                self._fail(job, result)
            elif job.training:
                self._file_training(job, job.training, result)
            else:
                self._file_episode(job, result)

    def _try_metrics(self) -> None:
        """Measure an episode of each scenario's own program, so that a mistake in a metric costs no training."""
        program = parse_here(Settings.of({"controller": "program"}, STORED), ()).policy
        for scenario in self._plan.study.scenarios:
            self._pool.add(scenario, sample_trips, self._plan.sites[scenario], program, self._metrics.sumo_options)
        for _, trips in self._pool:
            if isinstance(trips, Fault):
                raise trips.as_error()
            self._metrics.measure(trips, seeds.VALIDATION, self._hosts)

    def _retime(self) -> None:
        """Make the plans that are missing. Each has the whole pool for its minutes."""
        progress = self._progress
        for cell in progress.unplanned():
            progress.look_up(cell)  # an earlier cell may have had the same plan
            if not cell.retimer or cell in progress.tests or progress.has_failed(cell):
                continue
            folder = progress.plan_folder(cell)
            try:
                cell.retimer.run(folder, self._console, self._pool)
            except (InputError, RunError) as error:
                self._pool.drop(lambda _: True)
                list(self._pool)  # the retiming's episodes that are under way
                waiting = [other for other in progress.unplanned() if progress.plan_folder(other) == folder]
                self._fail(_Job(cell.retimer.fingerprint, folder, cells=waiting), Fault.of("The retiming", error))
            progress.look_up(cell)

    def _add_training(self, cell: Cell, training: Training) -> None:
        """Let a cell wait for its training, and start that unless another cell has."""
        if training not in self._under_way:
            run, folder = self._progress.begin(training)
            self._under_way[training] = _Job(training.fingerprint, folder, training)
            arguments = (run, training.site, folder)
            self._pool.add(training, run_training, *arguments, code=run.policy.code, group=cell.entry.key)
        self._under_way[training].cells.append(cell)

    def _add_episodes(self, cell: Cell) -> None:
        """Start the episodes that a cell lacks."""
        test = self._progress.tests[cell]
        for seed in self._progress.missing(cell):
            key, is_detailed = test.key(seed), self._plan.is_detailed(cell, seed)
            identity = (key, test.policy.code, is_detailed)  # two entries may be the same but for their names
            if identity not in self._under_way:
                place = self._progress.stored_episodes.new_place(cell.label / str(seed), key, ".json")
                self._under_way[identity] = _Job(key, place, seed=seed)
                arguments = (test, seed, place.parent / "sumo" / f"test-{place.stem}", is_detailed)
                self._pool.add(identity, run_test, *arguments, code=test.policy.code, group=cell.entry.key)
            self._under_way[identity].cells.append(cell)

    def _file_training(self, job: _Job, training: Training, result: Result) -> None:
        """Mark a training as done, and add the episodes that waited for it."""
        require_as_planned(result, training.site, training.site_fingerprint)
        progress = self._progress
        progress.stored_trainings.keep(job.place, job.fingerprint, result)
        progress.trained[training] = SavedRun.open(job.place)
        for cell in job.cells:
            progress.look_up(cell)
            if not progress.has_failed(cell):
                self._add_episodes(cell)
        self._show(f"trained {job.cells[0].words} on {training.scenario}", news=True)

    def _file_episode(self, job: _Job, result: Result) -> None:
        """Store an episode, with the version of the user's code that it ran."""
        first = job.cells[0]
        require_as_planned(result, first.site, first.site_fingerprint)
        self._folder.log_sumo(job.seed, result.pop("messages"))
        if trips := result.pop("trips", None):
            try:
                values, result["metric_reads"] = self._metrics.measure(trips, job.seed, self._hosts)
            except (InputError, RunError) as error:
                self._fail(job, Fault.of("The metric", error))
                return
            result["figures"] |= values
            keep_version(self._metrics.code, result["metric_reads"], self._folder.path, "metric")
        keep_version(first.entry.policy.code, result["reads"], self._folder.path, first.entry.label)
        self._progress.stored_episodes.keep(job.place, job.fingerprint, result)
        for cell in job.cells:
            self._progress.results[cell, job.seed] = result
        for metric in self._metrics.listed:
            metric.of(result["figures"])  # one that the scenario lacks is refused at once
        self._show(f"tested {first.words} on {first.case.title}", news=not self._progress.missing(first))

    def _show(self, text: str, news: bool) -> None:
        self._console.progress(len(self._progress.results) / self._plan.episodes, text, news)

    def _fail(self, job: _Job, fault: Fault) -> None:
        """Mark the entries that needed a job as failed, and drop the jobs that only failed entries wait for."""
        if fault.fatal is DiskError:  # no entry is to blame, and the others would fail too
            raise fault.as_error()
        progress, first = self._progress, job.cells[0]
        place = job.training.scenario if job.training else first.case.title
        if not all(map(progress.has_failed, job.cells)):
            self._console.say(f"{first.entry.label} failed on {place}: {fault.cause.splitlines()[0]}")
        self._folder.log(f"{first.words} on {place} failed: {fault.cause}")
        for cell in job.cells:
            progress.failures.setdefault((cell.case.title, cell.entry.label), fault)
        for identity in self._pool.drop(lambda key: all(map(progress.has_failed, self._under_way[key].cells))):
            del self._under_way[identity]
