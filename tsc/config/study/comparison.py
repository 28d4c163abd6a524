"""From the input of `compare` to a `Study`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tsc import seeds
from tsc.backends.hosts import Hosts
from tsc.backends.measuring import Metrics
from tsc.config.limits import MAX_CASES, MAX_EPISODES, MAX_TRAININGS, grid_size, require_at_most
from tsc.config.metrics import parse_metrics
from tsc.config.names import meaning_of, refuse_unknown
from tsc.config.policy import GuardOption, ParsedPolicy
from tsc.config.settings import Origin, Settings
from tsc.config.site import SITE_NAMES, SITE_OPTIONS, locate_scenario, parse_site, scenario_place
from tsc.config.sources import CommonOptions, Grid, read_grid
from tsc.config.study.cases import Case, CaseParser
from tsc.config.study.command_line import command_line
from tsc.config.study.entries import Entry, EntryParser, TrainingBudget
from tsc.config.study.listing import Draft, list_entries
from tsc.config.workers import BackendOptions, WorkerOptions
from tsc.errors import InputError, unknown
from tsc.options import flag, flags_of, option, plain
from tsc.runtime.rotation import SiteOptions
from tsc.scenario.catalog import short_name
from tsc.sim.metrics import DELAY


@dataclass(frozen=True)
class StudyOptions:
    """The options of `compare` itself. A new field here is a new flag, and its value is `Study.options.NAME`."""

    scenario: tuple[str, ...] = option((), "one or more scenarios (default: that of the first trained run)", paths=True)
    controllers: tuple[str, ...] = option(
        (),
        "names, trained runs, file.py:Class, options.toml or name@options.toml; Name=entry names one, and run+run "
        "joins the trainings of one",
        paths=True,
    )
    baseline: str | None = option(
        None, "the entry that differences are taken from (default: the first that does not look ahead)", paths=True
    )
    episodes: int = option(10, "test episodes of each entry, each with its own seed", low=1, high=MAX_EPISODES)
    seed: int = option(1, "SUMO seed of the first test episode", low=0, high=seeds.TRAINING)
    train_seeds: int = option(3, "trainings of each algorithm, with seeds from 0", low=1, high=MAX_TRAININGS)
    metric: tuple[str, ...] = option(
        ("delay",),
        "the column of the score, or file.py:function, that is ranked and that validation picks by; further ones get "
        "tables too",
        paths=True,
    )
    corridor: tuple[str, ...] = option(
        (),
        "the road whose travel times and time-space diagram the report shows: signal ids in order, just its two ends, "
        "or a street name (default: the row of signals that most traffic follows)",
    )
    dry_run: bool = option(False, "list the work and what is already done, and run nothing")


@dataclass(frozen=True)
class GridOptions:
    """The flags that `read_grid` reads. In a study file and in Python they may be tables."""

    vary: tuple[str, ...] = option(
        (), "test every entry under each value of an option, as in scale=0.8,1,1.2; repeatable", whole=True
    )
    sweep: tuple[str, ...] = option(
        (), "make an entry of each value of a controller's option, as in lr=0.001,0.0003; repeatable", whole=True
    )


OPTIONS = (StudyOptions, GridOptions, CommonOptions, TrainingBudget, *SITE_OPTIONS, WorkerOptions, BackendOptions)
FLAGS = flags_of(*OPTIONS)


@dataclass(frozen=True)
class Study:
    """The input of `compare`, checked. No scenario has been loaded yet."""

    options: StudyOptions
    entries: tuple[Entry, ...]
    cases: tuple[Case, ...]
    sites: Mapping[str, SiteOptions]  # each scenario with nothing varied, as algorithms train on it
    varied: tuple[str, ...]  # the names of the options that the cases differ in
    metrics: Metrics  # the first is ranked
    metric_origin: Origin  # to blame if a scenario lacks one
    budget: TrainingBudget
    workers: WorkerOptions
    backend: BackendOptions
    folder: Path  # of its study file
    command: str  # that repeats it
    notes: tuple[str, ...]

    @property
    def seeds(self) -> range:
        """The SUMO seeds of the test episodes."""
        return range(self.options.seed, self.options.seed + self.options.episodes)

    @property
    def labels(self) -> list[str]:
        """The names of the rows of its tables."""
        return list(dict.fromkeys(entry.label for entry in self.entries))

    @property
    def scenarios(self) -> list[str]:
        """The scenarios that are tested, as the user named them."""
        return list(dict.fromkeys(case.scenario for case in self.cases))

    def stored_options(self) -> dict[str, Any]:
        """Write down the options that all entries share, for run.json."""
        return plain(*next(iter(self.sites.values())), self.options, self.budget)


def entries_on(scenario: str, entries: Sequence[Entry]) -> list[Entry]:
    """List the entries that are tested on a scenario. One that is for it alone replaces the others of its label."""
    special = {entry.label for entry in entries if entry.scenario == scenario}
    return [entry for entry in entries if entry.scenario == (scenario if entry.label in special else None)]


def train_seeds(entry: Entry, options: StudyOptions) -> Sequence[int | None]:
    """List the seeds of an entry's trainings. A trained run has its number there, and a rule has None."""
    return range(entry.terms.train_seeds or options.train_seeds) if entry.recipe else [entry.number]


def parse_study(settings: Settings, hosts: Hosts) -> Study:
    """Check the input of `compare`."""
    options, budget = settings.build(StudyOptions), settings.build(TrainingBudget)
    workers, backend = settings.build(WorkerOptions), settings.build(BackendOptions)
    vary = read_grid(settings, "vary")
    metrics = parse_metrics(options.metric or [DELAY.name], settings.origin("metric"), hosts, columns=vary)
    scenarios = list(dict.fromkeys(options.scenario))
    fix = "Give fewer scenarios, or fewer values to --vary."
    require_at_most(MAX_CASES, max(len(scenarios), 1) * grid_size(vary), "cases (scenarios times conditions)", fix)

    parser = EntryParser(settings, FLAGS, hosts)
    drafts = _list_drafts(options, settings, parser, read_grid(settings, "sweep"))
    entries = [parser.parse(draft, metrics.listed[0], budget, workers.stall_timeout) for draft in drafts]
    _check_shared(settings, vary, parser.parsed)
    labels = list(dict.fromkeys(entry.label for entry in entries))
    if options.baseline and options.baseline not in labels:
        with settings.origin("baseline").blamed():
            raise unknown("--baseline", options.baseline, labels)
    _require_size(scenarios, vary, entries, options)

    cases = CaseParser(settings, entries, vary, has_scenarios=bool(scenarios))
    tested = {name: locate_scenario(name, settings.origin("scenario")) for name in scenarios}
    if not tested:
        tested = {cases.scenario_of_first_run(): cases.scenario_of_first_run()}
    places = dict(tested)
    entries = [_with_home(entry, draft, places) for entry, draft in zip(entries, drafts, strict=True)]
    sites = {name: cases.site(place) for name, place in places.items()}
    notes = [_ignored(draft, entry, next(iter(sites.values()))) for draft, entry in zip(drafts, entries, strict=True)]
    listed = cases.cases(tested)
    return Study(
        options=options,
        entries=tuple(entries),
        cases=tuple(listed),
        sites=sites,
        varied=tuple(listed[0].condition),
        metrics=metrics,
        metric_origin=settings.origin("metric"),
        budget=budget,
        workers=workers,
        backend=backend,
        folder=Path(settings.build(CommonOptions).config or "").parent,
        command=command_line(settings),
        notes=tuple(dict.fromkeys(note for lines in notes for note in lines)),
    )


def parse_policies(settings: Settings, hosts: Hosts) -> list[ParsedPolicy]:
    """Parse just the policies of the entries, whose options `--help` shows."""
    parser = EntryParser(settings, FLAGS, hosts)
    return [parser.parse_policy(draft)[0] for draft in _list_drafts(settings.build(StudyOptions), settings, parser, {})]


def _list_drafts(options: StudyOptions, settings: Settings, parser: EntryParser, sweep: Grid) -> list[Draft]:
    """List the drafts of all entries, with the sweeps spelt out."""
    names = {name: short_name(scenario_place(name, settings.origin("scenario"))) for name in options.scenario}
    entries = parser.sweep(list_entries(options.controllers, settings, names), sweep)
    labels = [drafts[0].label for drafts in entries]
    for label in labels:
        if labels.count(label) > 1:
            raise InputError(f"Two entries are named '{label}'. Give each its own name.")
    return [draft for drafts in entries for draft in drafts]


def _check_shared(settings: Settings, vary: Grid, policies: Sequence[ParsedPolicy]) -> None:
    """Refuse an option of the whole study that no entry has, or that has two meanings."""
    general = FLAGS | {name: field for parsed in policies for name, field in parsed.general.items()}
    shared = settings.without("entries") if isinstance(settings.get("entries"), Mapping) else settings
    refuse_unknown(shared, general, "compare with these controllers", [parsed.claims for parsed in policies])
    if not policies:
        raise InputError("compare needs --controllers, as in: --controllers program,greedy,dqn")
    for key, values in vary.items():
        for parsed in policies:
            with values[0].origin.blamed():
                meaning_of(key, parsed.claims, SITE_NAMES)
    if settings.build(GuardOption).guard is not None and not any(parsed.policy.picks_phases for parsed in policies):
        raise InputError("None of these controllers scores phases, which the guard needs. Leave that option out.")


def _require_size(scenarios: Sequence[str], vary: Grid, entries: Sequence[Entry], options: StudyOptions) -> None:
    """Refuse more trainings or test episodes than the limits."""
    policies, trainings = 0, {}
    for scenario in scenarios or [""]:
        for entry in entries_on(scenario, entries):
            count = len(train_seeds(entry, options))
            policies += count
            if entry.recipe:
                trainings[entry.terms.train_on or scenario, entry.key] = count
    fix = "Lower --train-seeds, or give fewer algorithms or scenarios."
    require_at_most(MAX_TRAININGS, sum(trainings.values()), "trainings", fix)
    fix = "Lower --episodes or --train-seeds, or give fewer entries, scenarios or values to --vary."
    require_at_most(MAX_EPISODES, policies * grid_size(vary) * options.episodes, "test episodes", fix)


def _with_home(entry: Entry, draft: Draft, places: dict[str, str]) -> Entry:
    """Let an entry's `train_on` be the name of one of the `places`, which gains that scenario if it lacks it."""
    if not (wanted := entry.terms.train_on):
        return entry
    home = next((name for name, place in places.items() if wanted in (name, short_name(place))), None)
    if home is None:
        found = locate_scenario(wanted, draft.section.origin("train_on"))
        home = next((name for name, place in places.items() if place == found), wanted)
        places[home] = found
    return replace(entry, terms=replace(entry.terms, train_on=home))


def _ignored(draft: Draft, entry: Entry, shared: SiteOptions) -> list[str]:
    """Write notes on what an entry's options file sets in vain."""
    notes = []
    fixed = draft.named.without("controller", "guard", *SITE_NAMES).typed()
    if entry.run and fixed:
        flags = ", ".join(map(flag, fixed))
        notes.append(f"{draft.spec} sets {flags}. That is ignored: of a run's options, only 'guard' can change.")
    written = draft.named.only(SITE_NAMES).without("scenario")
    values, usual = plain(*parse_site(written)), plain(*shared)
    if flags := ", ".join(flag(name) for name in values if name in written and values[name] != usual[name]):
        notes.append(f"{draft.spec} sets its own {flags}. That is ignored, so that all entries face the same.")
    return notes
