"""What the entries of a comparison face: each scenario under each condition."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tsc.config.given import Given, as_typed, combinations
from tsc.config.run import SITE_OPTIONS, resolve_site
from tsc.config.stored import site_defaults
from tsc.errors import InputError, unknown
from tsc.options import fields, flag, not_taken, pick, plain
from tsc.plugins.snapshot import digest
from tsc.sim.conditions.options import ROADSIDE, ConditionOptions
from tsc.sim.site import Site, load_site
from tsc.store.files import slug
from tsc.store.shipped import is_shipped
from tsc.studies.entries import Entry


@dataclass(frozen=True, eq=False)
class Case:
    scenario: str  # as the user gave it
    condition: dict[str, Any]  # the value of each option that is varied
    site: Site
    folder: str  # what it differs in from the site that is trained on, as a name; empty if in nothing

    @property
    def title(self) -> str:
        return ", ".join([self.scenario, *(f"{flag(name)[2:]}={as_typed(v)}" for name, v in self.condition.items())])


class Cases:
    """`sites` are the scenarios with nothing varied, on which algorithms train."""

    def __init__(
        self, scenarios: Sequence[str], entries: Sequence[Entry], given: Given, vary: Mapping[str, list[Any]]
    ) -> None:
        self._entries, self._scenarios, self.varied = entries, scenarios, list(vary)
        self._components = [component for entry in entries for component in entry.policy.components]
        self._given = {name: value for name, value in pick(given, *SITE_OPTIONS).items() if name != "scenario"}
        known = [name for owner in SITE_OPTIONS for name in fields(owner) if name not in ("scenario", "sumo")]
        for name in vary:
            if name not in known:
                also = "; an algorithm's own options are for --sweep"
                raise unknown("option in --vary:", flag(name)[2:], [flag(own)[2:] for own in known], also)
            if not not_taken({name: 0}, (own.owner for own in self._components)):
                raise InputError(f"--vary {flag(name)[2:]} is ambiguous: your code has such an option too. Rename it.")
        self.tested = list(dict.fromkeys(scenarios or [self._shared({}).get("scenario", "")]))
        homes = [entry.terms.train_on for entry in entries if entry.terms.train_on]
        self.sites = {name: load_site(*self._options(name, {})) for name in dict.fromkeys([*self.tested, *homes])}
        self.all = [self._case(name, condition) for name in self.tested for condition in combinations(vary)]
        places = [(case.scenario, case.folder) for case in self.all]
        if twice := next((case for case in self.all if places.count((case.scenario, case.folder)) > 1), None):
            raise InputError(f"--vary gives '{twice.title}' twice. List each value once.")

    def shown(self, scenario: str) -> Case:
        """The one that gets the detailed figures: that of training, if it is tested."""
        return min((case for case in self.all if case.scenario == scenario), key=lambda case: bool(case.folder))

    def inputs(self) -> dict[str, str]:
        """The digest of every file that is read."""
        found = {f"{s}: {name}": own for s, site in self.sites.items() for name, own in site.scenario.hashes().items()}
        for case in self.all:
            others = [file for file in case.site.scenario.files if file not in self.sites[case.scenario].scenario.files]
            found |= {f"{file}: varied": digest(file) for file in others}
        return found

    def _case(self, scenario: str, condition: Given) -> Case:
        site = self.sites[scenario]
        try:
            options = self._options(scenario, condition)
            usual, values = plain(*site.all_options), plain(*options)
            changes = [f"{name}={as_typed(value)}" for name, value in values.items() if value != usual[name]]
            site = load_site(*options) if changes else site
        except InputError as error:
            words = " ".join(f"{flag(name)[2:]}={as_typed(value)}" for name, value in condition.items())
            raise InputError(f"--vary {words}: {error}") from None
        numbers = {name: values[name] for name in condition if type(values[name]) in (int, float)}
        columns = {name: as_typed(value) for name, value in condition.items()} | numbers
        return Case(scenario, columns, site, slug(",".join(sorted(changes))) if changes else "")

    def _options(self, scenario: str, condition: Given) -> tuple[Any, ...]:
        shared = self._shared(condition)
        if "sensors" in self.varied and shared.get("sensors") != "connected" and "connected_share" not in condition:
            shared.pop("connected_share", None)  # it is meant for those cases that have connected vehicles
        return resolve_site({**shared, "scenario": scenario}, self._components)

    def _shared(self, condition: Given) -> Given:
        shared = self._given | condition
        trained, usual = self._trained_conditions(shared), plain(ConditionOptions())
        for name in (name for component in self._components for name in fields(component.owner)):
            if name in usual and trained.get(name, usual[name]) != usual[name]:
                raise InputError(f"A run was trained under {flag(name)}, and your code has that option too. Rename it.")
        shared = trained | shared
        if self._scenarios:
            return shared
        runs = (entry.run for entry in self._entries if entry.run and not is_shipped(entry.run.path))
        if not (run := next(runs, None)):
            raise InputError("compare needs --scenario: one or more names, .sumocfg files or .net.xml files.")
        return site_defaults(run.record["options"], shared, run.portable) | shared

    def _trained_conditions(self, given: Given) -> Given:
        """The conditions that the trained runs had, and that no flag replaces. All entries are to face the same."""
        found: Given = {}
        for entry in self._entries:
            if (run := entry.run) and not is_shipped(run.path):  # that one serves under any
                stored = plain(*resolve_site(run.record["options"] | {"scenario": None}, entry.policy.components))
                own = site_defaults(stored, pick(given, ConditionOptions), run.portable)
                roadside = given.get("sensors", stored["sensors"]) in ROADSIDE
                for name in (own.keys() & {*fields(ConditionOptions), *["sensor_range"] * roadside}) - given.keys():
                    found.setdefault(name, {})[run.path] = own[name]
        for name in [*fields(ConditionOptions), "sensor_range"]:
            if len({str(value) for value in found.get(name, {}).values()}) > 1:
                if name in self.varied:  # every test has a value of its own, so the default serves for training
                    usual = {name: plain(*resolve_site({}))[name]}
                    return self._trained_conditions(given | usual) | usual
                values = ", ".join(f"{label}: {value}" for label, value in found[name].items())
                raise InputError(
                    f"These runs were trained under different {flag(name)} ({values}). Give the one to test."
                )
        return {name: next(iter(values.values())) for name, values in found.items()}
