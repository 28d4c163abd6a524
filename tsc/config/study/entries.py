"""From what the user wrote for the entries of a study to checked `Entry` values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from tsc.backends.hosts import Hosts
from tsc.config import run as train_config
from tsc.config.evaluation import parse_tested_policy
from tsc.config.limits import MAX_TRAININGS, grid_size
from tsc.config.metrics import with_metric
from tsc.config.names import meaning_of, refuse_unknown
from tsc.config.policy import GuardOption, ParsedPolicy, parse_policy, require_scores, run_named
from tsc.config.records import stored_options
from tsc.config.retiming import FEWEST_EPISODES, RETIMED, PlanOptions, RetimeOptions, with_budget
from tsc.config.run import FINE_TUNING, Run, Sources, open_sources, parse_training, with_sources_options
from tsc.config.settings import STORED, TSC, Origin, Settings
from tsc.config.site import SITE_NAMES, trained_timings
from tsc.config.sources import Grid
from tsc.config.study.listing import Draft, Drafts, require_few, swept
from tsc.errors import InputError, suggestion
from tsc.options import Field, fields, flag, flags_of, option, plain
from tsc.policies.config import PolicyConfig
from tsc.runtime.job import DEFAULT_EPISODES, RuntimeOptions, TrainOptions
from tsc.runtime.rotation import SiteOptions
from tsc.sim.metrics import Metric
from tsc.store.runs import SavedRun

# The options of `train` that an entry may set. Its seed is the study's.
_TRAINING_NAMES = (
    *("load_weights", "load_replay", "publish_interval", "validate_every", "validation_episodes"),
    *("metric", "scale_schedule"),
)
_TRAINING_FLAGS = {name: fields(TrainOptions)[name] for name in _TRAINING_NAMES}


@dataclass(frozen=True)
class TrainingBudget:
    """How long each training of a comparison or a search runs."""

    train_episodes: int | None = option(
        None, f"episodes of each training (default with no budget: {DEFAULT_EPISODES})", low=1
    )
    updates: int | None = option(None, "updates of each training", low=0)
    minutes: float | None = option(None, "wall time of each training, which has one core", above=0)
    save_interval: float = option(20.0, "seconds between each training's checkpoints", above=0)


@dataclass(frozen=True)
class EntryTerms:
    """Where an entry's section or sweep departs from the way in which the study trains."""

    train_on: str | None = option(None, "the one scenario to train on", paths=True)
    train_seeds: int | None = option(None, "trainings", low=1, high=MAX_TRAININGS)
    train_episodes: int | None = option(None, "episodes of each training", low=1)
    updates: int | None = option(None, "updates of each training", low=0)
    minutes: float | None = option(None, "wall time of each training", above=0)

    @property
    def has_budget(self) -> bool:
        """Whether its trainings have a budget in place of the study's."""
        return (self.train_episodes, self.updates, self.minutes) != (None, None, None)


@dataclass(frozen=True)
class Recipe:
    """How an algorithm is trained, on whatever site and with whatever seed."""

    training: TrainOptions
    runtime: RuntimeOptions
    sources: Sources

    def run(self, policy: PolicyConfig, site: SiteOptions, seed: int) -> Run:
        """Make the run that trains `policy` at one site."""
        scenarios = (str(site.scenario.scenario),)
        return Run(scenarios, site, policy, replace(self.training, seed=seed), self.runtime, self.sources)


@dataclass(frozen=True)
class Entry:
    """A named policy of a study: a rule, a trained `run`, or an algorithm with the `recipe` for its trainings."""

    label: str
    policy: PolicyConfig
    run: SavedRun | None = None
    recipe: Recipe | None = None
    terms: EntryTerms = EntryTerms()
    number: int | None = None  # among the runs that are joined under its label
    scenario: str | None = None  # the only one that it is for, if its label has another entry on each
    chosen: frozenset[str] = frozenset()  # the options of its policy that the user gave
    origin: Origin = STORED  # where it was written
    retiming: tuple[RetimeOptions, PlanOptions] | None = None  # if its plan is still to be made for each scenario

    @property
    def key(self) -> str:
        """A name that no other entry has."""
        name = self.label if self.number is None else f"{self.label} run {self.number}"
        return f"{name} on {self.scenario}" if self.scenario else name

    @property
    def timings(self) -> list[str]:
        """The timings that its run was trained under."""
        return trained_timings(self.run) if self.run else []

    def stored_options(self) -> dict[str, Any]:
        """Write its options down, for run.json and the report."""
        if self.retiming:
            options = {name: value for name, value in plain(*self.retiming).items() if value is not None}
            return {"controller": RETIMED, **options}
        if self.run:
            controller = str(self.run) if self.run.is_shipped else str(self.run.path.resolve())
            return {"controller": controller, "guard": bool(self.policy.guard), **self.run.checksums("weights", "best")}
        terms = {name: value for name, value in plain(self.terms).items() if value is not None}
        training = plain(self.recipe.training) if self.recipe else {}
        return {name: training[name] for name in _TRAINING_NAMES if training} | terms | stored_options(self.policy)


def make_recipe(settings: Settings, budget: TrainingBudget, stall_timeout: float) -> Recipe:
    """Parse how an algorithm is trained: inline, so that a seed repeats, with those of `settings` that it may have."""
    settings = settings.only(_TRAINING_NAMES)
    limits = {"episodes": budget.train_episodes, "updates": budget.updates, "minutes": budget.minutes}
    if all(limit is None for limit in limits.values()):
        limits["episodes"] = DEFAULT_EPISODES
    training = parse_training(settings | Settings.of(limits, STORED))
    runtime = RuntimeOptions(backend="inline", save_interval=budget.save_interval, stall_timeout=stall_timeout)
    return Recipe(training, runtime, open_sources(settings))


class EntryParser:
    """Checks entries against the options that a study gives to all of them.

    Attributes:
        parsed: The policy of each entry so far, which tells what options it has.
    """

    def __init__(self, shared: Settings, general: Mapping[str, Field], hosts: Hosts) -> None:
        """`shared` are the study's settings, and `general` the options of its command."""
        self._shared, self._hosts = shared, hosts
        self._general = {**general, **_TRAINING_FLAGS, **flags_of(EntryTerms)}
        self.parsed: list[ParsedPolicy] = []

    def parse_policy(self, draft: Draft) -> tuple[ParsedPolicy, SavedRun | None]:
        """Parse a draft's policy, and open its run if it has one. What is written for it wins over the study."""
        with draft.named.origin("controller").blamed():
            settings = self._shared.without("controller") | with_sources_options(draft.settings)
        if not _is_retimed(draft):
            return parse_tested_policy(settings, self._general, self._hosts)
        parsed = parse_policy(settings | Settings.of({"controller": "program"}, STORED), self._general, self._hosts)
        return parsed._replace(general=parsed.general | flags_of(PlanOptions)), None

    def sweep(self, entries: Sequence[Drafts], grid: Grid) -> list[Drafts]:
        """Sweep each entry over those options of the `grid` that it has."""
        if not grid:
            return list(entries)
        grids, known = [], []
        for drafts in entries:
            parsed, run = self.parse_policy(drafts[0])
            names = [*parsed.general, *_TRAINING_NAMES, *fields(EntryTerms)] if parsed.policy.learns and not run else []
            fitting = [key for key in grid if meaning_of(key, parsed.claims) or key.removeprefix(TSC) in names]
            grids.append({key: grid[key] for key in fitting})
            known += [*parsed.claims, *names]
        for key, values in grid.items():
            if entries and not any(key in fitting for fitting in grids):
                with values[0].origin.blamed():
                    raise _nothing_to_sweep(key, known)
        require_few(sum(map(grid_size, grids)))
        return [entry for drafts, fitting in zip(entries, grids, strict=True) for entry in swept(drafts, fitting)]

    def parse(self, draft: Draft, metric: Metric, budget: TrainingBudget, stall_timeout: float) -> Entry:
        """Check one draft. An algorithm trains within `budget`, and picks its weights by `metric`."""
        parsed, run = self.parse_policy(draft)
        self.parsed.append(parsed)
        policy, needs_training = parsed.policy, parsed.policy.learns and run is None
        self._check_names(draft, parsed, run)
        if not policy.picks_phases and draft.settings.lookup(fields(GuardOption)["guard"]) is None:
            policy = replace(policy, guard=None)  # the study's flag is for those that it suits
        with draft.settings.origin("guard").blamed():
            require_scores(policy)

        terms, recipe, retiming = draft.section.build(EntryTerms), None, None
        of_training = draft.section.only(fields(EntryTerms))
        if _is_retimed(draft):
            retiming = _retiming_budget(draft, terms, budget), (self._shared | draft.settings).build(PlanOptions)
            of_training = of_training.without("minutes", "train_episodes")
        if needs_training:
            if terms.has_budget:
                budget = TrainingBudget(terms.train_episodes, terms.updates, terms.minutes, budget.save_interval)
            usual = parsed.defaults | Settings.of({TSC + "metric": metric.source or metric.name}, STORED)
            if draft.settings.get("load_weights"):
                usual |= Settings.of({TSC + name: value for name, value in FINE_TUNING.items()}, STORED)
            recipe = make_recipe(usual | draft.settings, budget, stall_timeout)
            with draft.settings.origin("metric").blamed():
                policy = with_metric(policy, recipe.training.metric, self._hosts)
        elif extra := of_training.typed():
            with draft.section.origin(extra[0]).blamed():
                raise InputError(f"{flag(extra[0])} is for an algorithm that is still to be trained. Leave it out.")
        typed = (self._shared | draft.settings).typed()
        chosen = {meaning_of(key, parsed.claims) or key for key in typed}
        origin = draft.named.origin("controller")
        return Entry(
            draft.label, policy, run, recipe, terms, draft.number, draft.scenario, frozenset(chosen), origin, retiming
        )

    def _check_names(self, draft: Draft, parsed: ParsedPolicy, run: SavedRun | None) -> None:
        """Refuse unknown options. A file may be that of a training, but a section holds nothing that is ignored."""
        subject = str(run) if run else parsed.policy.label
        of_training = Settings.of(run.record["options"] if run else {}).typed()
        in_file = Settings({key: item for key, item in draft.named.items() if key not in of_training})
        refuse_unknown(in_file, train_config.FLAGS | parsed.general, subject, [parsed.claims])
        for key in draft.section.only(SITE_NAMES).typed():
            with draft.section.origin(key).blamed():
                raise InputError(f"{flag(key)} is the same for all entries. Give it at the top level, or to vary.")
        general = parsed.general | flags_of(EntryTerms)
        if parsed.policy.learns and run is None:
            general |= _TRAINING_FLAGS
        refuse_unknown(draft.section, general, subject, [parsed.claims])


def _is_retimed(draft: Draft) -> bool:
    """Say whether a draft asks for a plan to be made. A run or a plan in a folder of that name wins."""
    if draft.settings.get("controller") != RETIMED:
        return False
    folder = run_named(draft.settings)
    return folder is None or not (folder / "run.json").is_file()


def _retiming_budget(draft: Draft, terms: EntryTerms, budget: TrainingBudget) -> RetimeOptions:
    """Give a retiming its entry's budget, or else the study's minutes. A learner's few episodes would not do for it."""
    if terms.train_episodes is not None and terms.train_episodes < FEWEST_EPISODES:
        with draft.section.origin("train_episodes").blamed():
            raise InputError(f"A retiming needs at least {FEWEST_EPISODES} episodes. Raise --train-episodes.")
    return with_budget(RetimeOptions(terms.minutes if terms.has_budget else budget.minutes, terms.train_episodes))


def _nothing_to_sweep(key: str, known: Sequence[str]) -> InputError:
    if key in SITE_NAMES:
        hint = " All entries face that: use --vary."
    else:
        hint = suggestion(key, [flag(name)[2:] for name in known]) or " See --help with these controllers for theirs."
    return InputError(f"--sweep {flag(key)[2:]}: no rule or untrained algorithm here has that option.{hint}")
