"""From the input of `retime` to a `Retiming`."""

from dataclasses import dataclass, replace
from typing import Any

from tsc.config.limits import MAX_EPISODES
from tsc.config.names import refuse_unknown
from tsc.config.settings import Settings
from tsc.config.site import parse_site
from tsc.config.sources import CommonOptions
from tsc.config.workers import BackendOptions, WorkerOptions
from tsc.errors import InputError
from tsc.options import flags_of, option, plain
from tsc.runtime.rotation import SiteOptions
from tsc.scenario.description import ScenarioOptions
from tsc.sim.conditions.options import ConditionOptions
from tsc.sim.timing import TimingOptions

RETIMED = "retimed"  # the entry of a study that makes a plan for each scenario
DEFAULT_MINUTES = 10.0
FEWEST_EPISODES = 20  # for the survey, a few drafts and the final check
_LONGEST_CYCLE = 600


@dataclass(frozen=True)
class PlanOptions:
    """The limits of a plan."""

    min_cycle: float = option(30.0, "seconds of the shortest cycle", low=10, high=_LONGEST_CYCLE)
    max_cycle: float = option(
        150.0, "seconds of the longest cycle, unless minimum greens need more", low=10, high=_LONGEST_CYCLE
    )

    def __post_init__(self) -> None:
        if self.min_cycle > self.max_cycle:
            raise InputError(
                f"--min-cycle ({self.min_cycle:g} s) is above --max-cycle ({self.max_cycle:g} s). Change one."
            )


@dataclass(frozen=True)
class RetimeOptions:
    """The budget of a retiming, and its shortest green."""

    minutes: float | None = option(
        None, f"wall time; raise it to go on (default with no budget: {DEFAULT_MINUTES:g})", above=0, high=10_000
    )
    episodes: int | None = option(
        None, "simulations, as a budget that gives the same plan each time", low=FEWEST_EPISODES, high=MAX_EPISODES
    )
    min_green: float | None = option(
        None, "seconds of the shortest green; a program's longer minimums hold too (default: 5)", above=0, high=120
    )
    seed: int = option(0, "fixes the search", low=0, high=2**31)


OPTIONS = (RetimeOptions, PlanOptions, CommonOptions, ScenarioOptions, WorkerOptions, BackendOptions)


@dataclass(frozen=True)
class Retiming:
    """The input of `retime`, checked."""

    site: SiteOptions
    options: RetimeOptions
    limits: PlanOptions
    workers: WorkerOptions
    backend: BackendOptions

    def stored_options(self) -> dict[str, Any]:
        """Write its options down, for run.json."""
        return plain(self.site.scenario, self.options, self.limits)


def with_budget(options: RetimeOptions) -> RetimeOptions:
    """Give options that have no budget the default one."""
    return options if options.minutes or options.episodes else replace(options, minutes=DEFAULT_MINUTES)


def parse_retiming(settings: Settings) -> Retiming:
    """Check the input of `retime`."""
    refuse_unknown(settings, flags_of(*OPTIONS), "retime")
    site = SiteOptions(parse_site(settings.without("min_green")).scenario, TimingOptions(), ConditionOptions())
    options, limits = with_budget(settings.build(RetimeOptions)), settings.build(PlanOptions)
    return Retiming(site, options, limits, settings.build(WorkerOptions), settings.build(BackendOptions))
