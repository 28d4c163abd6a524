"""Turn a `Study` into its cells: which policy is tested in which case, and which training that needs first."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from tsc.backends.hosts import Hosts
from tsc.backends.measuring import Metrics
from tsc.config.retiming import PlanOptions, RetimeOptions, Retiming
from tsc.config.run import Run
from tsc.config.study.cases import Case
from tsc.config.study.comparison import Study, entries_on, train_seeds
from tsc.config.study.entries import Entry
from tsc.errors import InputError
from tsc.mdp.signature import require_match, signature
from tsc.plugins.files import digest
from tsc.policies.config import PolicyConfig
from tsc.policies.portability import tie_between, tie_to_network
from tsc.policies.trained import is_transfer, learned_on, note_on_network, plan_hash, with_trained_greens
from tsc.runtime.rotation import SiteOptions
from tsc.scenario.corridor import Corridor, settle_corridors
from tsc.scenario.signals.program_file import ProgramFile
from tsc.sim.conditions.options import ConditionOptions
from tsc.sim.site import Site, load_site
from tsc.sim.timing import TimingOptions
from tsc.store.files import slug
from tsc.store.results import fingerprint
from tsc.store.runs import SavedRun
from tsc.study import fingerprints
from tsc.study.retiming import Retimer
from tsc.training.lifecycle import check


@dataclass(frozen=True, eq=False)
class Training:
    """One training that a study needs. Cells that need the same one share it."""

    run: Run
    site: Site
    site_fingerprint: str
    scenario: str  # as the user named it
    fingerprint: str
    label: Path  # of its folder
    warnings: tuple[str, ...]  # on the runs that it starts from


@dataclass(frozen=True, eq=False)
class Cell:
    """One policy in one case, which is tested on every seed. An algorithm has a cell for each of its trainings."""

    case: Case
    site: Site
    site_fingerprint: str
    entry: Entry
    train_seed: int | None
    training: Training | None
    is_shown: bool  # whether its first episode gets the detailed figures
    corridor: Corridor
    retimer: Retimer | None = None  # that makes the signal programs which it runs

    @property
    def words(self) -> str:
        """Its name in messages."""
        return self.entry.label if self.train_seed is None else f"{self.entry.label} (training {self.train_seed})"

    @property
    def label(self) -> Path:
        """The folder of its episodes, below episodes/."""
        path = Path(slug(self.case.scenario), slug(self.entry.label))
        if self.train_seed is not None:
            path /= f"seed-{self.train_seed}"
        return path / slug(self.case.changes) if self.case.changes else path

    @cached_property
    def is_transfer(self) -> bool:
        """Whether it learned on another scenario's network, signals or trips."""
        run = self.entry.run
        if self.training and self.training.run.training.updates == 0:
            run = self.training.run.sources.weights
        if run:
            return not learned_on(run, with_trained_greens(self.site, run))
        if not self.training:
            return False
        here, home = self.site, self.training.site
        has_files = set(here.scenario.hashes().values()) <= set(home.scenario.hashes().values())
        return not (has_files and set(here.layout.ids) <= set(home.layout.ids))


@dataclass(frozen=True, eq=False)
class Test:
    """What the episodes of a cell run, once any training is done."""

    site: Site
    policy: PolicyConfig
    run: SavedRun | None  # that has the weights
    sumo_options: Mapping[str, object]  # that the metrics need
    needs_trips: bool  # for a user's metrics
    corridor: Corridor
    fingerprint: str  # of all but the seed

    @staticmethod
    def of(cell: Cell, run: SavedRun | None, metrics: Metrics, programs: ProgramFile | None = None) -> "Test":
        """Settle the test of a cell, with the weights of its `run` or the `programs` of its retimer if it has one."""
        policy = replace(cell.entry.policy, plan=programs) if programs else cell.entry.policy
        site = with_trained_greens(cell.site, run) if run else cell.site
        parts = [
            fingerprints.of_software(),
            cell.site_fingerprint if site is cell.site else fingerprints.of_site(site),
            fingerprints.of_policy(policy),
            fingerprints.of_weights(run, site) if run else None,
            metrics.sumo_options,
            cell.corridor,
            *sorted(fingerprints.of_metric(metric.source, metrics.code) for metric in metrics.of_user),
        ]
        run = run.without_replay() if run else None
        needs_trips = bool(metrics.of_user)
        return Test(site, policy, run, metrics.sumo_options, needs_trips, cell.corridor, fingerprint(*parts))

    def key(self, seed: int) -> str:
        """Give the fingerprint of one episode."""
        return fingerprint(self.fingerprint, seed)


@dataclass(frozen=True)
class Plan:
    """A study with its sites loaded and its cells listed. It knows nothing of what has been done."""

    study: Study
    sites: Mapping[str, Site]  # each scenario with nothing varied
    cells: tuple[Cell, ...]

    @property
    def episodes(self) -> int:
        """The number of test episodes."""
        return len(self.cells) * len(self.study.seeds)

    def is_detailed(self, cell: Cell, seed: int) -> bool:
        """Say whether an episode also records lamps and roads, for the figures."""
        return cell.is_shown and seed == self.study.seeds[0]

    def inputs(self) -> dict[str, str]:
        """Give the SHA-256 of every scenario file that is read."""
        found: dict[str, str] = {}
        for scenario, site in self.sites.items():
            found |= {f"{scenario}: {name}": sha256 for name, sha256 in site.scenario.hashes().items()}
        for entry in self.study.entries:
            found |= {f"{entry.key}: {name}": sha256 for name, sha256 in plan_hash(entry.policy).items()}
        for case, site in {cell.case: cell.site for cell in self.cells}.items():
            usual = self.sites[case.scenario].scenario.files
            found |= {f"{file}: varied": digest(file) for file in site.scenario.files if file not in usual}
        return found

    def notes(self) -> list[str]:
        """List what a reader should know before trusting the results."""
        study = self.study
        notes = next(iter(self.sites.values())).conditions_in_words()
        if study.varied:
            notes.append(f"Tests vary {', '.join(study.varied)}, and trainings do not.".replace("_", "-"))
            if any(entry.retiming for entry in study.entries):
                notes.append("Each scenario has one retimed plan, made with nothing varied.")
        run_by_sumo = [entry.label for entry in study.entries if entry.policy.run_by_sumo]
        for site in {cell.case: cell.site for cell in self.cells}.values():
            notes += site.conditions_in_words(run_by_sumo)[1:]
        notes += [f"{scenario}: {note}" for scenario, site in self.sites.items() for note in site.notes()]
        for scenario in study.scenarios:
            for entry in entries_on(scenario, study.entries):
                notes += _notes_on_entry(entry, scenario, self.sites[scenario])
        for cell in self.cells:
            if cell.training:
                notes += [f"{cell.entry.label}: {warning}" for warning in cell.training.warnings]
        return list(dict.fromkeys([*notes, *study.notes]))


def _notes_on_entry(entry: Entry, scenario: str, site: Site) -> list[str]:
    """Say where an entry is not on the same footing as the others."""
    notes = []
    if entry.run:
        site = with_trained_greens(site, entry.run)
        if is_transfer(entry.run, site):
            notes.append(f"{scenario}: {entry.label} was trained on other signals.")
        if known := note_on_network(entry.run, site):
            notes.append(f"{scenario}: {entry.label} {known}")
        if site.as_trained:
            notes.append(f"{scenario}: {entry.label} keeps the greens that it was trained on, unlike the others.")
    if entry.retiming:
        options = entry.retiming[0]
        budget = f"{options.minutes:g} min" if options.minutes else f"{options.episodes} episodes"
        notes.append(f"{scenario}: {entry.label} is a plan from {budget} of retiming on validation seeds. See plans/.")
    elif entry.terms.has_budget:
        notes.append(f"{scenario}: {entry.label} has a training budget of its own.")
    return notes


def make_plan(study: Study, hosts: Hosts) -> Plan:
    """Load a study's sites, refuse what cannot work on them, and list its cells."""
    sites = {scenario: load_site(*options) for scenario, options in study.sites.items()}
    corridors = settle_corridors({name: sites[name].scenario for name in study.scenarios}, study.options.corridor)
    trainings = _Trainings(study, sites, hosts)
    retimers: dict[tuple[str, object], Retimer] = {}
    cells = []
    for case in study.cases:
        site = load_site(*case.site) if case.changes else sites[case.scenario]
        with study.metric_origin.blamed():
            for metric in study.metrics.listed:
                metric.check(site)
        has_same_roads = site.scenario.inputs["net-file"] == sites[case.scenario].scenario.inputs["net-file"]
        corridor = corridors[case.scenario] if has_same_roads else ()
        site_fingerprint, is_shown = fingerprints.of_site(site), case is shown_case(study, case.scenario)
        for entry in entries_on(case.scenario, study.entries):
            for seed in train_seeds(entry, study.options):
                with entry.origin.blamed():
                    entry.policy.check_site(site)
                    training = trainings.for_test(entry, case.scenario, site, seed or 0) if entry.recipe else None
                    if entry.retiming and (case.scenario, entry.retiming) not in retimers:
                        retimers[case.scenario, entry.retiming] = _retimer(study, case.scenario, *entry.retiming)
                retimer = retimers.get((case.scenario, entry.retiming))
                shown = is_shown and not seed
                cells.append(Cell(case, site, site_fingerprint, entry, seed, training, shown, corridor, retimer))
    return Plan(study, sites, tuple(cells))


def _retimer(study: Study, scenario: str, options: RetimeOptions, limits: PlanOptions) -> Retimer:
    """Prepare the retiming of a scenario. Of the study's timing and conditions, it takes those that a plan meets."""
    scenario_options, timing, conditions = study.sites[scenario]
    traffic = ConditionOptions(incidents=conditions.incidents, vary_demand=conditions.vary_demand)
    site = SiteOptions(scenario_options, TimingOptions(), traffic)
    return Retimer(Retiming(site, replace(options, min_green=timing.min_green), limits, study.workers, study.backend))


def shown_case(study: Study, scenario: str) -> Case:
    """Pick the case of a scenario that gets the detailed figures: that of training if it is tested, else the first."""
    return min((case for case in study.cases if case.scenario == scenario), key=lambda case: bool(case.changes))


class _Trainings:
    """Makes each of a study's trainings once, and checks it in the process of its code."""

    def __init__(self, study: Study, sites: Mapping[str, Site], hosts: Hosts) -> None:
        self._study, self._sites, self._hosts = study, sites, hosts
        self._site_fingerprints = {scenario: fingerprints.of_site(site) for scenario, site in sites.items()}
        self._made: dict[tuple[str, object], Training] = {}

    def for_test(self, entry: Entry, scenario: str, site: Site, seed: int) -> Training:
        """Give the training whose weights are tested at `site`, which is a case of `scenario`."""
        assert entry.recipe is not None
        home, code = entry.terms.train_on or scenario, entry.policy.code
        run = entry.recipe.run(entry.policy, self._study.sites[home], seed)
        site_fingerprint = self._site_fingerprints[home]
        key = fingerprints.of_training(run, site_fingerprint)
        if (key, code) not in self._made:
            warnings = self._hosts.call(code, check_training, run, self._sites[home]) if seed == 0 else ()
            label = Path(slug(home), slug(entry.label), f"seed-{seed}")
            self._made[key, code] = Training(run, self._sites[home], site_fingerprint, home, key, label, warnings)
        if (
            home != scenario
            and seed == 0
            and (tie := self._hosts.call(code, _misfit, entry.policy, self._sites[home], site))
        ):
            raise InputError(f"{entry.label} trains on {home}, and its model would not fit {scenario}. {tie}")
        return self._made[key, code]


def check_training(run: Run, site: Site) -> tuple[str, ...]:
    """Refuse a training that could not start. Returns the warnings that it would print."""
    said: list[str] = []
    check(run, site, said.append)
    return tuple(line for line in said if line.startswith("Warning"))


def _misfit(policy: PolicyConfig, home: Site, site: Site) -> str | None:
    """Say why weights that are trained at `home` cannot act at `site`. Returns None if they can."""
    there, here = (signature(policy.task_at(place.layout), policy.durations) for place in (home, site))
    tie = tie_to_network(policy, home)
    try:
        require_match(json.loads(json.dumps(there)), here, "It", experience=False, portable=not tie)
    except InputError as error:
        return f"{tie or error} Or leave train-on out."
    if not tie and (tie := tie_between(policy, home, site, site.scenario.name)):
        return f"{tie} Or leave train-on out."
    return None
