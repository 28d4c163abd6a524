"""What a comparison must train and test, and what its folder already holds of that."""

import itertools
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from tsc.backends.team import Fault
from tsc.config.run import RunConfig
from tsc.errors import InputError, RunError
from tsc.mdp.signature import require_match, signature
from tsc.sim.metrics import Metric
from tsc.sim.site import Site
from tsc.store.code import CODE, code_warnings, edited_since, save_code
from tsc.store.files import json_bytes, slug, write_atomically
from tsc.studies.cases import Case, Cases
from tsc.studies.entries import Entry, TrainingBudget, stored_training
from tsc.studies.limits import MAX_CASES, MAX_EPISODES, MAX_TRAININGS, grid_size, require_at_most
from tsc.studies.saved_run import SavedRun, as_trained
from tsc.studies.training import checked

_TRIGGERED_SHARE = 0.01  # by which the vehicles that were due may differ between controllers


@dataclass(frozen=True)
class Terms:
    """What holds for all entries."""

    seeds: range
    train_seeds: int
    budget: TrainingBudget
    metrics: Sequence[Metric]
    stall_timeout: float


class Cell(NamedTuple):
    """One controller in one case. An algorithm has a cell for each training seed."""

    case: Case
    entry: Entry
    train_seed: int | None
    version: str = ""  # the entry's folder name, which tells the versions of a user's code apart

    @property
    def home(self) -> str:
        """The scenario that it trains on."""
        return self.entry.terms.train_on or self.case.scenario

    def name_on(self, scenario: str) -> Path:
        return Path(slug(scenario), self.version, "" if self.train_seed is None else f"seed-{self.train_seed}")

    @property
    def words(self) -> str:
        return self.entry.label + ("" if self.train_seed is None else f" (training {self.train_seed})")


def _require_fit(cell: Cell, home: Site) -> None:
    policy = cell.entry.policy
    there, here = (signature(policy.task_at(site.layout), policy.durations) for site in (home, cell.case.site))
    try:
        require_match(json.loads(json.dumps(there)), here, "It", False, policy.portable)
    except InputError:
        raise InputError(
            f"[entries.{cell.entry.label}]: trained on {cell.home}, its model would not fit {cell.case.scenario}. "
            "Give it share = true, or leave train-on out."
        ) from None


def _entries_on(scenario: str, entries: Sequence[Entry]) -> list[Entry]:
    """List those that are tested on a scenario. One that is for it alone replaces the others of its label."""
    special = {entry.label for entry in entries if entry.scenario == scenario}
    return [entry for entry in entries if entry.scenario == (scenario if entry.label in special else None)]


def _train_seeds(entry: Entry, usual_count: int) -> Sequence[int | None]:
    return range(entry.terms.train_seeds or usual_count) if entry.training else [entry.number]


def require_size(
    scenarios: Sequence[str], vary: Mapping[str, list[Any]], entries: Sequence[Entry], train_seeds: int, episodes: int
) -> None:
    """Refuse a comparison that is beyond the limits, without loading a scenario."""
    tested, conditions = set(scenarios or [""]), grid_size(vary)
    fix = "Give fewer scenarios, or fewer values to --vary."
    require_at_most(MAX_CASES, len(tested) * conditions, "cases (scenarios times conditions)", fix)
    policies, trainings = 0, {}
    for scenario in tested:
        for entry in _entries_on(scenario, entries):
            policies += (count := len(_train_seeds(entry, train_seeds)))
            if entry.training:
                trainings[entry.terms.train_on or scenario, entry.key] = count
    fix = "Lower --train-seeds, or give fewer algorithms or scenarios."
    require_at_most(MAX_TRAININGS, sum(trainings.values()), "trainings", fix)
    fix = "Lower --episodes or --train-seeds, or give fewer entries, scenarios or values to --vary."
    require_at_most(MAX_EPISODES, policies * conditions * episodes, "test episodes", fix)


class ComparisonPlan:
    def __init__(self, cases: Cases, entries: list[Entry], terms: Terms) -> None:
        self.cases, self.entries, self.terms, self.seeds = cases, entries, terms, terms.seeds
        tested_on = {scenario: _entries_on(scenario, entries) for scenario in cases.tested}
        self.cells = [
            Cell(case, entry, train_seed)
            for case in cases.all
            for entry in tested_on[case.scenario]
            for train_seed in _train_seeds(entry, terms.train_seeds)
        ]
        self.results: dict[tuple[int, int], dict[str, Any]] = {}  # by cell number and seed
        self.damaged: list[str] = []  # a note on each stored result that cannot be read
        self.failures: dict[tuple[str, str], Fault] = {}  # by the case's title and the entry's label
        for case, metric in itertools.product(cases.all, terms.metrics):
            metric.check(case.site)
        for cell in {(c.home, c.entry.key): c for c in self.cells if c.entry.training}.values():
            checked(*self.training(cell), lambda _: None)
        for cell in (cell for cell in self.cells if cell.home != cell.case.scenario and not cell.train_seed):
            _require_fit(cell, cases.sites[cell.home])
        self._transfers: dict[tuple[Case, str], bool] = {}

    def training(self, cell: Cell) -> tuple[RunConfig, Site]:
        site = self.cases.sites[cell.home]
        return cell.entry.config(site, self.terms.budget, cell.train_seed or 0, self.terms.stall_timeout), site

    def training_folder(self, cell: Cell) -> Path:
        return cell.entry.run.path if cell.entry.run else self._path / "trainings" / cell.name_on(cell.home)

    def is_trained(self, cell: Cell) -> bool:
        record = stored_training(cell.entry.policy, self.training_folder(cell))
        return record is not None and record["status"] == "done"

    def episodes_folder(self, cell: Cell) -> Path:
        return self._path / "episodes" / cell.name_on(cell.case.scenario) / cell.case.folder

    def is_transfer(self, cell: Cell) -> bool:
        """Whether it learned on another scenario's network, signals or trips."""
        if (key := (cell.case, cell.entry.key)) not in self._transfers:
            self._transfers[key] = cell.entry.policy.learns and not self._learned_on_its_case(cell)
        return self._transfers[key]

    def _learned_on_its_case(self, cell: Cell) -> bool:
        run, site = cell.entry.run, cell.case.site
        if not run and (own := self.training(cell)[0].training).load_weights and own.updates == 0:
            run = SavedRun.open(own.load_weights)
        if run:
            return run.learned_on(as_trained(run.record, site))
        home = self.cases.sites[cell.home]
        files, known = ({*own.scenario.hashes().values()} for own in (site, home))
        return files <= known and {own.id for own in site.signals} <= {own.id for own in home.signals}

    def learned_here(self, cell: Cell) -> bool:
        """Whether it has a training whose curve belongs beside these tests."""
        return cell.entry.policy.learns and not self.is_transfer(cell)

    def is_detailed(self, cell: Cell, seed: int) -> bool:
        return seed == self.seeds[0] and not cell.train_seed and cell.case is self.cases.shown(cell.case.scenario)

    def notes(self) -> list[str]:
        sites, run_by_sumo = self.cases.sites, [entry.label for entry in self.entries if entry.policy.run_by_sumo]
        notes = next(iter(sites.values())).conditions_in_words()
        if self.cases.varied:
            notes.append(f"Tests vary {', '.join(self.cases.varied)}, and trainings do not.".replace("_", "-"))
        notes += [note for case in self.cases.all for note in case.site.conditions_in_words(run_by_sumo)[1:]]
        notes += [f"{scenario}: {note}" for scenario, site in sites.items() for note in site.notes()]
        for cell in {(cell.case.scenario, cell.entry.key): cell for cell in self.cells}.values():
            name, entry = f"{cell.case.scenario}: {cell.entry.label}", cell.entry
            if entry.run:
                site = as_trained(entry.run.record, sites[cell.case.scenario])
                notes += [f"{name} was trained on other signals."] * entry.run.is_transfer(site)
                notes += [f"{name} keeps the greens that it was trained on, unlike the others."] * site.as_trained
            notes += [f"{entry.label} has a training budget of its own."] * entry.terms.has_budget
        return list(dict.fromkeys(notes))

    def check_demand(self) -> list[str]:
        """Refuse to compare delays of other vehicles. Returns a note where just a few differ.

        A vehicle that somebody must board is due only once they have got to it, which can be after the end.
        """
        due: dict[tuple[str, int], set[int]] = {}
        for cell, seed, result in self.finished():
            due.setdefault((cell.case.title, seed), set()).add(result["figures"]["vehicles"])
        (title, seed), counts = max(due.items(), key=lambda pair: max(pair[1]) / min(pair[1]), default=(("", 0), {1}))
        if len(counts) == 1:
            return []
        fewest, most = min(counts), max(counts)
        fact = f"On {title} with seed {seed}, {fewest} to {most} vehicles were due, depending on the controller"
        if fewest < (1 - _TRIGGERED_SHARE) * most:
            raise RunError(
                f"{fact}, so the delays do not compare. Give a later --end, so that all triggered vehicles are "
                "boarded, or give them fixed departures."
            )
        return [f"{fact}. No case or seed differs by more."]

    def warnings(self) -> list[str]:
        """List the warnings about the users' code, once the episodes have run."""
        lines = [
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

    def save_code(self, cell: Cell) -> None:
        save_code(cell.entry.policy.code, self._path / CODE / cell.version)

    def load(self, path: Path) -> None:
        """Take the episodes that the folder holds of the entries as they are now."""
        self._path = path.resolve()
        versions = {id(entry): self._version(entry) for entry in self.entries}
        self.cells = [cell._replace(version=versions[id(cell.entry)]) for cell in self.cells]
        extras = {metric.name for metric in self.terms.metrics if metric.sumo_options}
        begun = (self._path / "episodes").exists()
        for number, cell in enumerate(self.cells if begun else ()):
            folder = self.episodes_folder(cell)
            stored = {file.name for file in folder.glob("*.json")}
            for seed in (seed for seed in self.seeds if f"{seed}.json" in stored):
                result = self._read_episode(folder / f"{seed}.json")
                if result is None or not extras <= result["figures"].keys():
                    continue
                if "lamps" in result or not self.is_detailed(cell, seed):
                    self.results[number, seed] = result

    def _read_episode(self, file: Path) -> dict[str, Any] | None:
        """Read a stored result. A damaged one is noted and counts as missing, since its seed gives it again."""
        with suppress(ValueError, KeyError, TypeError):
            if "delay" in (result := json.loads(file.read_bytes()))["figures"]:
                return dict(result)
        self.damaged.append(f"{file} is damaged, so that episode runs again.")
        return None

    def keep(self, number: int, seed: int, result: dict[str, Any]) -> None:
        folder = self.episodes_folder(self.cells[number])
        folder.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / f"{seed}.json", json_bytes(result))
        self.results[number, seed] = result

    @property
    def total(self) -> int:
        return len(self.cells) * len(self.seeds)

    def missing(self, number: int) -> list[int]:
        return [seed for seed in self.seeds if (number, seed) not in self.results]

    def has_failed(self, cell: Cell) -> bool:
        return (cell.case.title, cell.entry.label) in self.failures

    def work(self) -> list[list[str]]:
        """For each scenario and entry, how many of its trainings and test episodes are done."""
        groups: dict[tuple[str, str], list[int]] = {}
        for number, cell in enumerate(self.cells):
            groups.setdefault((cell.case.scenario, cell.entry.label), []).append(number)
        rows = []
        for names, numbers in groups.items():
            cells = [self.cells[number] for number in numbers if self.cells[number].entry.training]
            trained = [self.is_trained(cell) for cell in {cell.train_seed: cell for cell in cells}.values()]
            home = f" on {cells[0].home}" if cells and cells[0].home != names[0] else ""
            tests = [(number, seed) in self.results for number in numbers for seed in self.seeds]
            trainings = f"{sum(trained)} of {len(trained)}{home}" if cells else ""
            rows.append([*names, trainings, f"{sum(tests)} of {len(tests)}"])
        return rows

    def finished(self) -> list[tuple[Cell, int, dict[str, Any]]]:
        """The results of entries that have them all, so that no mean leaves out the episodes that failed."""
        return [
            (cell, seed, self.results[number, seed])
            for number, cell in enumerate(self.cells)
            if not self.has_failed(cell)
            for seed in self.seeds
        ]

    def rows(self) -> list[dict[str, Any]]:
        return [
            {"scenario": cell.case.scenario, "controller": cell.entry.label, **cell.case.condition}
            | {"train_seed": cell.train_seed, "kind": "test", "seed": seed}
            | result["figures"]
            for cell, seed, result in self.finished()
        ]
