"""What the entries of a study face: each scenario under each condition."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tsc.config.settings import STORED, TSC, Setting, Settings
from tsc.config.site import SITE_NAMES, SITE_OPTIONS, parse_site, trained_site
from tsc.config.sources import Grid, combinations
from tsc.config.study.entries import Entry
from tsc.errors import InputError, unknown
from tsc.options import as_typed, fields, flag, flags_of, plain
from tsc.runtime.rotation import SiteOptions
from tsc.sim.conditions.options import ROADSIDE, ConditionOptions
from tsc.store.runs import SavedRun


@dataclass(frozen=True, eq=False)
class Case:
    """One scenario under one condition."""

    scenario: str  # as the user named it
    condition: dict[str, Any]  # the value of each option that is varied, as the tables show it
    site: SiteOptions
    changes: str  # how that differs from the site that is trained on, in words; empty if in nothing

    @property
    def title(self) -> str:
        """Its name in messages."""
        values = [f"{flag(name)[2:]}={as_typed(value)}" for name, value in self.condition.items()]
        return ", ".join([self.scenario, *values])


def _marked(name: str, setting: Setting) -> Setting:
    """Have a mistake in a varied value name that value."""
    return setting._replace(origin=setting.origin.section(f"--vary {flag(name)[2:]}={as_typed(setting.value)}"))


class CaseParser:
    """Works out the site options of a study, so that all its entries face the same."""

    def __init__(self, settings: Settings, entries: Sequence[Entry], vary: Grid, has_scenarios: bool) -> None:
        """Without scenarios, the first trained run among the `entries` brings its site."""
        self._given = settings.only(SITE_NAMES).without("scenario")
        self._vary = {key.removeprefix(TSC): values for key, values in vary.items()}
        # The shipped model serves under any conditions.
        self._runs = [entry.run for entry in entries if entry.run and not entry.run.is_shipped]
        if not (has_scenarios or self._runs):
            raise InputError("compare needs --scenario: one or more names, .sumocfg files or .net.xml files.")
        self._first_run: SavedRun | None = None if has_scenarios else self._runs[0]
        known = [name for name in flags_of(*SITE_OPTIONS) if name not in ("scenario", "sumo")]
        for name, values in self._vary.items():
            if name not in known:
                with values[0].origin.blamed():
                    also = "; an algorithm's own options are for --sweep"
                    raise unknown("option in --vary:", flag(name)[2:], [flag(other)[2:] for other in known], also)

    def scenario_of_first_run(self) -> str:
        """Give the scenario of a study that names none."""
        return str(self._shared(Settings()).get("scenario") or "")

    def site(self, place: str, condition: Settings | None = None) -> SiteOptions:
        """Parse the site options for the scenario at `place`, with nothing varied but for the `condition`."""
        condition = condition or Settings()
        shared = self._shared(condition)
        if "sensors" in self._vary and shared.get("sensors") != "connected" and "connected_share" not in condition:
            shared = shared.without("connected_share")  # it is meant for those cases that have connected vehicles
        return parse_site(shared | Settings.of({TSC + "scenario": place}, STORED))

    def cases(self, places: Mapping[str, str]) -> list[Case]:
        """List the cases of the scenarios, whose `places` are given by the names that the user gave them."""
        cases = [
            self._case(name, place, values) for name, place in places.items() for values in combinations(self._vary)
        ]
        seen = set()
        for case in cases:
            if (case.scenario, case.changes) in seen:
                with next(iter(self._vary.values()))[0].origin.blamed():
                    raise InputError(f"--vary gives '{case.title}' twice. List each value once.")
            seen.add((case.scenario, case.changes))
        return cases

    def _case(self, scenario: str, place: str, condition: Settings) -> Case:
        """Parse the site of one scenario under one condition, and note how it differs from the usual one."""
        usual = plain(*self.site(place))
        site = self.site(place, Settings({name: _marked(name, setting) for name, setting in condition.items()}))
        values = plain(*site)
        changes = sorted(f"{name}={as_typed(value)}" for name, value in values.items() if value != usual[name])
        shown = {
            name: values[name] if type(values[name]) in (int, float) else as_typed(setting.value)
            for name, setting in condition.items()
        }
        return Case(scenario, shown, site, ",".join(changes))

    def _shared(self, condition: Settings) -> Settings:
        """Lay the flags and the `condition` over what the trained runs bring."""
        given = self._given | condition
        shared = self._trained_conditions(given) | given
        return trained_site(self._first_run, shared) | shared if self._first_run else shared

    def _trained_conditions(self, given: Settings) -> Settings:
        """Find the conditions that the trained runs had and that no flag replaces. They must agree."""
        by_name: dict[str, dict[str, Any]] = {}
        for run in self._runs:
            kept = trained_site(run, given.only(fields(ConditionOptions))).without("scenario")
            values = plain(*parse_site(kept))
            names = [name for name in fields(ConditionOptions) if name in kept]
            if given.get("sensors", values["sensors"]) in ROADSIDE and "sensor_range" in kept:
                names.append("sensor_range")
            for name in names:
                if name not in given:
                    by_name.setdefault(name, {})[str(run)] = values[name]
        for name, by_run in by_name.items():
            if len(set(map(str, by_run.values()))) == 1:
                continue
            if name in self._vary:  # every test has a value of its own, so the default serves for training
                default = Settings.of({name: plain(*parse_site(Settings()))[name]}, STORED)
                return self._trained_conditions(given | default) | default
            listed = ", ".join(f"{run}: {value}" for run, value in by_run.items())
            raise InputError(f"These runs were trained under different {flag(name)} ({listed}). Give the one to test.")
        return Settings.of({name: next(iter(by_run.values())) for name, by_run in by_name.items()}, STORED)
