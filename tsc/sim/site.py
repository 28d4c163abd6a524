"""A site: a scenario with its signals surveyed and its timing settled. It is built once and sent to workers."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from tsc.errors import InputError
from tsc.scenario.demand.change import check_changeable
from tsc.scenario.description import Scenario, ScenarioOptions, load_scenario
from tsc.scenario.roads import Roads
from tsc.scenario.signals.programs import read_programs
from tsc.scenario.topology import Intersection, Surveyor, choose_signals
from tsc.sim.conditions.coverage import Coverage, dead_approaches
from tsc.sim.conditions.incidents import Road, busy_roads
from tsc.sim.conditions.options import ROADSIDE, ConditionOptions
from tsc.sim.layout import NO_PADDING, Layout, SensorFacts, Sizes
from tsc.sim.measures.approach_time import signal_of_road, why_unmeasurable
from tsc.sim.signals.rules import Rules
from tsc.sim.sumo.launch import active_programs
from tsc.sim.timing import Timing, TimingOptions, resolve_timing
from tsc.sim.wiring import Wiring

_SPARE_SECONDS = 30.0  # in a maximum wait that gives way; without them every green would have just its minimum


@dataclass(frozen=True)
class Site:
    """A scenario with its controlled signals, their timing and the conditions: all that its episodes have in common."""

    options: ScenarioOptions
    timing_options: TimingOptions
    conditions: ConditionOptions
    scenario: Scenario
    timing: Timing
    signals: tuple[Intersection, ...]
    uncontrolled: dict[str, str]  # the other signals, each with the reason
    signal_of_road: dict[str, str]  # for `approach_time`; empty where that is not measured
    unmeasured: str  # why not, if the timing asks for it
    programs: frozenset[tuple[str, str]]  # the signal and id of each program in the scenario
    limits_give_way: bool  # whether a --max-green or --max-wait yields to the programs' times, as a default does
    as_trained: bool = False  # whether its signals have a stored run's greens, which differ from their programs'
    coverage: Coverage | None = None  # unless controllers see the truth
    busy_roads: tuple[Road, ...] = ()  # if there are incidents
    padding: Sizes = NO_PADDING  # where one model also serves other sites; `coverage` is numbered by it

    @property
    def all_options(self) -> tuple[ScenarioOptions, TimingOptions, ConditionOptions]:
        """The options that the site was made from, in the order in which `load_site` takes them."""
        return self.options, self.timing_options, self.conditions

    @cached_property
    def layout(self) -> Layout:
        """The controlled signals as arrays, with no sensor dead."""
        conditions = self.conditions
        metres = _true_range(self.options, conditions)
        share = (conditions.connected_share or 1) * (1 - conditions.sensor_miss)
        sensors = SensorFacts(conditions.sensors, self.options.sensor_range, share)
        return Layout(self.signals, self.timing, metres, conditions.people(), sensors, self.padding)

    @cached_property
    def wiring(self) -> Wiring:
        """The tables from SUMO's names to the layout's numbers."""
        return Wiring(self.layout, self.coverage.spots if self.coverage and self.conditions.sensors in ROADSIDE else {})

    @cached_property
    def rules(self) -> list[Rules]:
        """The changes and limits of each controlled signal."""
        return [Rules(signal, self.timing) for signal in self.signals]

    def layout_for(self, seed: int) -> Layout:
        """Give the layout with the sensors that are dead in the episode of this `seed`."""
        return self.layout.with_dead(dead_approaches(self.layout, self.conditions.sensor_failures, seed))

    def notes(self) -> list[str]:
        """List what a user should know before trusting a result."""
        by_reason: dict[str, list[str]] = {}
        for name, reason in self.uncontrolled.items():
            by_reason.setdefault(reason, []).append(f"'{name}'")
        notes = list(self.scenario.notes)
        notes += [f"Not controlled, because {why}: {', '.join(signals)}." for why, signals in by_reason.items()]
        if self.unmeasured:
            notes.append(f"There is no approach_time, because {self.unmeasured}.")
        if waits := [f"'{name}' {time:g} s" for name, time in self.timing.longer_waits.items()]:
            notes.append(f"The maximum wait is longer where a program's own times need that: {', '.join(waits)}.")
        if self.as_trained:
            notes += self._notes_on_stored_greens()
        return notes

    def _notes_on_stored_greens(self) -> list[str]:
        """List where a stored run's greens do not fit the signals' programs."""
        notes = ["The run keeps the greens that it was trained on, which are not those that tsc finds in the programs."]
        notes += [f"Warning: signal '{signal}': {reason}." for signal, reason in self.too_slow().items()]
        for signal in self.signals:
            plan, name = signal.plan, f"signal '{signal.id}'"
            if masked := [phase for phase in range(len(plan.greens)) if phase not in plan.legal]:
                notes.append(f"At {name}, phases {masked} are masked: its program never shows their links together.")
            if never := sorted({link.position for link in signal.links if not plan.best[link.position]}):
                notes.append(f"Warning: {name}: none of these greens serves links {never}. Train anew.")
        return notes

    def conditions_in_words(self, run_by_sumo: Sequence[str] = ()) -> list[str]:
        """Describe the conditions that are not the defaults, and how they reach the controllers `run_by_sumo`."""
        text = self.conditions.describe(self.options.sensor_range)
        lines = [f"Conditions: {text}."] if text else []
        if run_by_sumo and not self.conditions.is_ideal:
            lines.append(
                f"SUMO runs {', '.join(run_by_sumo)} itself, with its own detectors. Only --sensor-failures reaches "
                "those, and only under actuated and delay-based."
            )
        return lines

    def problems(self) -> list[str]:
        """List the reasons why nothing can be run here, each with its fix."""
        scenario = self.scenario
        found = []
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
        if self.timing_options.max_green and self.timing.keeps_minimums and not self.limits_give_way:
            for rules in self.rules:
                if (needed := max(rules.min_greens) / 1000) > self.timing.max_green:
                    found.append(
                        f"Signal '{rules.signal.id}': its program has a minimum green of {needed:g} s, more than "
                        f"--max-green ({self.timing.max_green:g} s). Raise --max-green, or give a --min-green."
                    )
        return found

    def with_greens(self, greens: Mapping[str, Sequence[str]]) -> "Site":
        """Survey the site again with a stored run's `greens`, by signal. A signal with none keeps its program."""
        current = {signal.id: signal.plan.greens for signal in self.signals}
        if all(current.get(signal, ()) == tuple(stored) for signal, stored in greens.items()):
            return self
        site, _ = survey(*self.all_options, greens, self.limits_give_way, self.padding)
        return replace(site, as_trained={signal.id: signal.plan.greens for signal in site.signals} != current)

    def too_slow(self) -> dict[str, str]:
        """Find the signals that cannot keep the maximum wait, each with the reason."""
        order = " under --phase-order cyclic" if self.timing.cyclic else ""
        reasons = {}
        for rules in self.rules:
            if (limit := rules.timing.max_wait) < math.inf and not rules.keeps_max_wait:
                minimum, change = max(rules.min_greens) / 1000, rules.longest_change / 1000
                reasons[rules.signal.id] = (
                    f"with minimum greens of up to {minimum:g} s and changes of up to {change:g} s, "
                    f"it needs {rules.shortest_round:g} s to serve every link{order}, "
                    f"more than --max-wait ({limit:g} s)"
                )
        return reasons


def _true_range(options: ScenarioOptions, conditions: ConditionOptions) -> float:
    """Find the metres within which the truth is read. Short-sighted sensors do not narrow what the rewards know."""
    return max(options.sensor_range, ScenarioOptions.sensor_range if conditions.sensors in ROADSIDE else 0)


def survey(
    options: ScenarioOptions,
    timing_options: TimingOptions,
    conditions: ConditionOptions,
    greens: Mapping[str, Sequence[str]],
    limits_give_way: bool = False,
    padding: Sizes = NO_PADDING,
) -> tuple[Site, Roads]:
    """Load and check all files, and find the signals to control.

    Args:
        options: The scenario.
        timing_options: The times of greens and changes.
        conditions: The sensors, incidents and other conditions.
        greens: The greens that a stored run was trained on, by signal. Empty if there is no such run.
        limits_give_way: Whether `--max-green` and `--max-wait` yield where a program's times need more.
        padding: The least lengths of the layout's axes.

    Returns:
        The site, which may still have `problems`, and its roads.
    """
    scenario, roads = load_scenario(options)
    if conditions.vary_demand or scenario.scale != 1:
        check_changeable(scenario, scenario.scale)
    timing = resolve_timing(timing_options, scenario.name, scenario.step)
    active = active_programs(scenario)
    programs = read_programs(roads.logic)
    plans, uncontrolled = choose_signals(roads, programs, active, options.signals, greens)
    unmeasured = why_unmeasurable(scenario, roads) if timing.name == "cityflow" else ""
    measured = signal_of_road(roads) if timing.name == "cityflow" and not unmeasured else {}
    signals = Surveyor(roads, plans, _true_range(options, conditions)).intersections()
    timing = replace(timing, cyclic=conditions.phase_order == "cyclic")
    if (timing_options.max_wait is None or limits_give_way) and timing.max_wait < math.inf:
        timing = replace(timing, longer_waits=_longer_waits(signals, timing))
    site = Site(
        options,
        timing_options,
        conditions,
        scenario,
        timing,
        signals,
        uncontrolled,
        measured,
        unmeasured,
        frozenset(programs),
        limits_give_way,
        padding=padding,
    )
    return _with_conditions(site, roads), roads


def _longer_waits(signals: Sequence[Intersection], timing: Timing) -> dict[str, float]:
    """Find a longer maximum wait for each signal whose program, and not a flag, is too slow for the `timing`'s."""
    unflagged = replace(
        resolve_timing(TimingOptions(), "", timing.step), cyclic=timing.cyclic, max_wait=timing.max_wait
    )
    slow = (signal for signal in signals if not Rules(signal, unflagged).keeps_max_wait)
    return {
        rules.signal.id: rules.shortest_round + _SPARE_SECONDS
        for rules in (Rules(signal, timing) for signal in slow)
        if not rules.keeps_max_wait
    }


def _with_conditions(site: Site, roads: Roads) -> Site:
    """Add what real sensors cover and where incidents can happen, if the conditions call for those."""
    conditions = site.conditions
    if site.signals and not conditions.is_ideal:
        site = replace(site, coverage=Coverage(roads, site.layout, site.options.sensor_range))
    if conditions.incidents and not site.problems():
        site = replace(site, busy_roads=busy_roads(site.scenario, roads))
    return site


def load_site(
    options: ScenarioOptions,
    timing_options: TimingOptions,
    conditions: ConditionOptions,
    limits_give_way: bool = False,
    padding: Sizes = NO_PADDING,
) -> Site:
    """Make a site as `survey` does, and raise `InputError` if nothing can be run there."""
    site, _ = survey(options, timing_options, conditions, {}, limits_give_way, padding)
    if problems := site.problems():
        raise InputError(problems[0])
    return site
