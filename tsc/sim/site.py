"""A site: a scenario with its signals surveyed and its timing settled. It is built once and sent to workers."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from tsc.errors import InputError
from tsc.scenario.description import Scenario, ScenarioOptions, load_scenario
from tsc.scenario.programs import read_programs
from tsc.scenario.roads import Roads
from tsc.scenario.topology import Intersection, Surveyor, choose_signals
from tsc.sim.approach_time import obstacle, signal_of_road
from tsc.sim.conditions.coverage import Coverage
from tsc.sim.conditions.incidents import Road, busy_roads
from tsc.sim.conditions.options import ROADSIDE, ConditionOptions
from tsc.sim.layout import Layout, SensorFacts
from tsc.sim.reader import Wiring
from tsc.sim.state_machine import Rules
from tsc.sim.sumo.launch import active_programs
from tsc.sim.timing import Timing, TimingOptions, resolve_timing


@dataclass(frozen=True)
class Site:
    options: ScenarioOptions
    timing_options: TimingOptions
    conditions: ConditionOptions
    scenario: Scenario
    timing: Timing
    signals: tuple[Intersection, ...]
    uncontrolled: dict[str, str]  # each with the reason
    signal_of_road: dict[str, str]  # for `approach_time`; empty where that is not measured
    unmeasured: str  # why not, if the timing asks for it
    as_trained: bool = False  # whether its signals have a stored run's greens, and not those that we read today
    coverage: Coverage | None = None  # unless controllers see the truth
    busy_roads: tuple[Road, ...] = ()  # if there are incidents
    padded_phases: int = 0  # the least that arrays have room for, where one model also serves other sites

    @property
    def all_options(self) -> tuple[ScenarioOptions, TimingOptions, ConditionOptions]:
        return self.options, self.timing_options, self.conditions

    @cached_property
    def layout(self) -> Layout:
        own, metres = self.conditions, _true_range(self.options, self.conditions)
        share = (own.connected_share or 1) * (1 - own.sensor_miss)
        sensors = SensorFacts(own.sensors, self.options.sensor_range, share)
        return Layout(self.signals, self.timing, metres, own.people(), sensors, self.padded_phases)

    @cached_property
    def wiring(self) -> Wiring:
        return Wiring(self.layout, self.coverage.spots if self.coverage and self.conditions.sensors in ROADSIDE else {})

    @cached_property
    def rules(self) -> list[Rules]:
        return [Rules(signal, self.timing) for signal in self.signals]

    def notes(self) -> list[str]:
        """What a user should know before trusting a result."""
        reasons: dict[str, list[str]] = {}
        for signal, reason in self.uncontrolled.items():
            reasons.setdefault(reason, []).append(f"'{signal}'")
        kept = [f"Not controlled, because {why}: {', '.join(signals)}." for why, signals in reasons.items()]
        if self.unmeasured:
            kept.append(f"There is no approach_time, because {self.unmeasured}.")
        if self.as_trained:
            kept.append("The run keeps the greens that it was trained on, which tsc now reads differently.")
            kept += [f"Warning: signal '{signal}': {reason}." for signal, reason in self.too_slow().items()]
            for own in self.signals:
                if never := sorted({link.position for link in own.links if not own.plan.best[link.position]}):
                    kept.append(f"Warning: signal '{own.id}': none of these greens serves links {never}. Train anew.")
        return [*self.scenario.notes, *kept]

    def conditions_in_words(self, run_by_sumo: Sequence[str] = ()) -> list[str]:
        """Nothing if all are the defaults. Sensors mean nothing to the controllers that are `run_by_sumo`."""
        text = self.conditions.describe(self.options.sensor_range)
        own = f"SUMO runs {', '.join(run_by_sumo)} itself. Any detectors there are its own, and have no faults."
        return [f"Conditions: {text}."] * bool(text) + [own] * bool(run_by_sumo and not self.conditions.is_ideal)

    def problems(self) -> list[str]:
        """Why nothing can be run here."""
        scenario, found = self.scenario, []
        if not self.signals:
            reasons = "".join(f" '{signal}': {why}." for signal, why in list(self.uncontrolled.items())[:5])
            found.append(
                f"{scenario.files[0]} has no signals to control.{reasons} "
                "Add traffic lights with netedit or with netconvert --tls.guess."
            )
        if not scenario.demand.vehicles and "load-state" not in scenario.inputs:
            found.append(
                f"{scenario.files[0]} has no vehicles between its begin and its end. "
                "Give --routes or a later --end, or name the .net.xml alone to have demand generated."
            )
        for signal, reason in self.too_slow().items():
            found.append(f"Signal '{signal}': {reason}. Raise --max-wait, or lower --min-green, --yellow or --all-red.")
        if self.conditions.vary_demand and scenario.state:
            found.append(f"--vary-demand cannot redraw the saved state of {scenario.files[0]}. Leave one of them out.")
        return found

    def with_greens(self, greens: Mapping[str, Sequence[str]]) -> "Site":
        """The same with a stored run's `greens`, under today's clearances. A signal with none keeps its program."""
        own = {signal.id: signal.plan.greens for signal in self.signals}
        if all(own.get(signal, ()) == tuple(theirs) for signal, theirs in greens.items()):
            return self
        site, _ = survey(*self.all_options, greens)
        return replace(site, as_trained={signal.id: signal.plan.greens for signal in site.signals} != own)

    def too_slow(self) -> dict[str, str]:
        """The signals that cannot keep the maximum wait."""
        limit, order = self.timing.max_wait, " under --phase-order cyclic" * self.timing.cyclic
        return {
            rules.signal.id: f"it needs {needed:g} s to serve every link{order}, more than --max-wait ({limit:g} s)"
            for rules in self.rules
            if limit < math.inf and (needed := rules.shortest_round()) > limit
        }


def _true_range(options: ScenarioOptions, conditions: ConditionOptions) -> float:
    """Short-sighted sensors do not narrow what the timing limits and the rewards know."""
    return max(options.sensor_range, ScenarioOptions.sensor_range if conditions.sensors in ROADSIDE else 0)


def survey(
    options: ScenarioOptions,
    timing_options: TimingOptions,
    conditions: ConditionOptions,
    greens: Mapping[str, Sequence[str]],
) -> tuple[Site, Roads]:
    """Load and check all files. The site may still have `problems`. `greens` are a stored run's, if there is one."""
    scenario, roads = load_scenario(options)
    timing = resolve_timing(timing_options, scenario.name, scenario.step)
    active = active_programs(scenario)
    plans, uncontrolled = choose_signals(roads, read_programs(roads.logic), active, options.signals, greens)
    unmeasured = obstacle(scenario, roads) if timing.name == "cityflow" else ""
    measured = signal_of_road(roads) if timing.name == "cityflow" and not unmeasured else {}

    def site(dropped: dict[str, str]) -> Site:
        kept = {signal: plan for signal, plan in plans.items() if signal not in dropped}
        signals = Surveyor(roads, kept, _true_range(options, conditions)).intersections()
        others = uncontrolled | dropped
        return Site(options, timing_options, conditions, scenario, timing, signals, others, measured, unmeasured)

    whole = site({})
    # If no flag is to blame, the signal's own clearances are, as on a one-lane bridge.
    slow = whole.too_slow() if timing_options == TimingOptions() and not options.signals else {}
    slow = {signal: reason for signal, reason in slow.items() if signal not in greens}
    return _with_conditions(site(slow) if slow else whole, roads), roads


def _with_conditions(site: Site, roads: Roads) -> Site:
    conditions = site.conditions
    if conditions.phase_order == "cyclic":
        site = replace(site, timing=replace(site.timing, cyclic=True))
    if site.signals and not conditions.is_ideal:
        site = replace(site, coverage=Coverage(roads, site.layout, site.options.sensor_range))
    if conditions.incidents and not site.problems():
        site = replace(site, busy_roads=busy_roads(site.scenario, roads))
    return site


def load_site(options: ScenarioOptions, timing_options: TimingOptions, conditions: ConditionOptions) -> Site:
    site, _ = survey(options, timing_options, conditions, {})
    if problems := site.problems():
        raise InputError(problems[0])
    return site
