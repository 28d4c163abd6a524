"""More traffic, less, or another day's: the one place where a scenario's travellers are changed.

SUMO's own `--scale` hardly changes small Poisson flows, doubles buses, and parts riders from their vehicles. Its
duarouter lists the travellers of flows too, but it also routes them, which SUMO does only when they depart.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from xml.etree.ElementTree import Element

import numpy as np

from tsc import seeds
from tsc.errors import InputError
from tsc.scenario.demand.departures import VEHICLES, Random, Window, milliseconds
from tsc.scenario.demand.parties import copied, parties, seated
from tsc.scenario.demand.sources import Source, Tie, read_sources
from tsc.scenario.demand.travellers import Traveller, members, route_file, unchanged
from tsc.scenario.description import Scenario, calibrators_refusal

_LONGEST_SHIFT = 150_000  # ms, short enough that the peaks of an hour stay
_SPREAD_OF_LONGEST_SHIFT = 0.2
_LONGEST_GAP = 60_000  # ms after a traveller, over which its copies are spread
_STREAM = 2  # a rule draws from the seed alone, and incidents from stream 1


def changed_demand(scenario: Scenario, scale: float, spread: float, seed: int, skip: float = 0) -> Element | None:
    """Make a route file to take the place of all the scenario's travellers, or None if they stay as they are.

    It has `scale` times as many, give or take the share `spread` between each two places, but none of the first
    `skip` seconds.
    """
    # By itself, SUMO would skip the whole of each flow of persons that has begun.
    skips_persons = skip and scenario.demand.persons and not _why_unchangeable(scenario)
    if scale == 1 and not spread and not skips_persons:
        return None
    check_changeable(scenario, scale)
    return _Change(scenario, scale, spread, seed, skip).route_file()


def check_changeable(scenario: Scenario, scale: float) -> None:
    """Refuse a scenario whose travellers cannot be listed, or would be too many at this `scale`."""
    if reason := _why_unchangeable(scenario):
        raise InputError(reason)
    scenario.demand.check_size(scale, scenario.files[0])


def expected_travellers(scenario: Scenario) -> tuple[float, float]:
    """Estimate the vehicles and the persons of an episode, under the scenario's scale and --scale."""
    census = scenario.demand
    services = 0.0
    if scenario.scale != 1:
        window = Window(milliseconds(scenario.begin), milliseconds(scenario.end))
        sources = read_sources(scenario)
        services = sum(source.departures.expected(window) for source in sources if source.tie is Tie.SERVICE)
    by_sumo = float(scenario.settings.get("scale", 1))
    vehicles = (census.vehicles - services) * scenario.scale + services
    return by_sumo * vehicles, by_sumo * census.persons * scenario.scale


def _why_unchangeable(scenario: Scenario) -> str:
    """Say why the scenario's travellers cannot be listed, or nothing."""
    if scenario.state:
        return (
            f"The demand of {scenario.files[0]} cannot be scaled or varied, since its saved state holds a part of it. "
            "Leave out --scale, --scale-schedule and --vary-demand, or the load-state."
        )
    return calibrators_refusal(scenario) if scenario.calibrators else ""


class _Change:
    """The draw of one episode's travellers. It carries rounding over from one to the next, so it serves once."""

    def __init__(self, scenario: Scenario, scale: float, spread: float, seed: int, skip: float) -> None:
        self._scenario, self._scale, self._spread, self._seed = scenario, scale, spread, seed
        self._rng = np.random.default_rng([seed, _STREAM])
        self._step, self._end = milliseconds(scenario.step), milliseconds(scenario.end)
        # A flow sends nobody after the start of the last step.
        self._window = Window(milliseconds(scenario.begin + skip), self._end - self._step + 1)
        self._owed = self._rng.random()  # the fraction of a traveller that rounding has carried over
        self._sources = read_sources(scenario)
        self._ids = {source.element.get("id", "") for source in self._sources if not source.is_flow}
        self._copy_mark = "~"  # stands between an id and the number of its copy
        while any(self._copy_mark in source.element.get("id", "") for source in self._sources):
            self._copy_mark += "~"

    def route_file(self) -> Element:
        """Keep the services and those who start aboard them, scale those who are bound, and change all others."""
        kept = [unchanged(source) for source in self._sources if source.tie is Tie.SERVICE]
        services = {name for service in kept for name in service.names()}
        aboard: list[Traveller] = []
        bound: list[Traveller] = []
        free: dict[tuple[object, ...], list[Source]] = defaultdict(list)
        for source in self._sources:
            if source.tie is Tie.FREE:
                free[_kind_of(source)].append(source)
            elif unchanged(source).starts_in in services:
                aboard.append(unchanged(source))
            elif source.tie is Tie.BOUND:
                bound += self._draw_flow(source, 1) if source.is_flow else [unchanged(source)]
        changed = [traveller for kind in sorted(free) for traveller in self._change_free(free[kind])]
        return route_file([*self._present([*kept, *aboard]), *self._scale_parties(bound, services), *changed])

    def _round(self, count: float) -> int:
        """Round up or down, so that any run of counts adds up to within one of its exact sum."""
        whole, self._owed = divmod(self._owed + count, 1)
        return int(whole)

    def _is_due(self, traveller: Traveller) -> bool:
        """Say whether a traveller departs within the episode."""
        return self._window.begin <= traveller.time <= self._end

    def _present(self, travellers: list[Traveller]) -> list[Traveller]:
        """Leave out those who would start aboard a vehicle that departed before the episode. SUMO refuses them."""
        timed = (vehicle for vehicle in travellers if vehicle.is_vehicle and not vehicle.source.is_triggered)
        gone = {vehicle.id for vehicle in timed if vehicle.time < self._window.begin}
        return [traveller for traveller in travellers if traveller.starts_in not in gone]

    def _draw_flow(self, flow: Source, factor: float) -> list[Traveller]:
        """Make `factor` times the travellers that SUMO would."""
        departures, begin = flow.departures, self._window.begin
        times: Sequence[int]
        if isinstance(departures, Random):
            # Several draws of the whole flow, thinned, keep its shape also where it stops after a number.
            draws = math.ceil(factor)
            drawn = [time for _ in range(draws) for time in departures.draw(self._window, self._step, self._rng)]
            times = sorted(time for time in drawn if self._rng.random() < factor / draws)
        elif flow.is_triggered:  # its times only say who sits in which vehicle
            times = departures.times(Window(departures.first, self._window.end))
        else:
            times = departures.times(self._window, self._round(departures.expected(self._window) * factor))
            # One that was on whole steps stays so, since SUMO charges the wait for the next step as delay.
            if not (departures.first - begin) % self._step and not departures.period % self._step:
                times = [time - (time - begin) % self._step for time in times]
        return members(flow, times, self._ids)

    def _scale_parties(self, travellers: list[Traveller], services: set[str]) -> Iterator[Traveller]:
        """Drop or repeat whole parties, at their times."""
        found = parties(seated(travellers), services)
        for party in sorted(found, key=lambda party: (_kind_of(party[0].source), party[0].time)):
            timed = [member for member in party if not member.source.is_triggered]
            if not timed:  # a vehicle that waits for whoever comes, or a rider whose vehicle is not due
                if any(member.is_vehicle for member in party):
                    yield from party
            elif any(map(self._is_due, timed)):
                present = self._present(party)
                for number in range(self._round(self._scale)):
                    yield from copied(present, f"{self._copy_mark}{number}", services) if number else present

    def _change_free(self, sources: list[Source]) -> Iterator[Traveller]:
        """Scale and vary `sources` of one kind, which share their two places."""
        draw = seeds.uniform(self._seed, "flow", *sources[0].places)
        factor = self._scale * (1 + self._spread * (2 * draw - 1))
        singles = [unchanged(source) for source in sources if not source.is_flow]
        due = sorted(filter(self._is_due, singles), key=lambda traveller: traveller.time)
        yield from self._shift(self._repeat(due, factor))
        for flow in (source for source in sources if source.is_flow):
            travellers = self._draw_flow(flow, factor)
            yield from travellers if isinstance(flow.departures, Random) else self._shift(travellers)

    def _repeat(self, travellers: list[Traveller], factor: float) -> Iterator[Traveller]:
        """Drop or repeat travellers at even spacing. Copies fill the gap to the next, so that they can all enter."""
        gaps = [after.time - before.time for before, after in pairwise(travellers)]
        for traveller, gap in zip(travellers, gaps + (gaps[-1:] or [_LONGEST_GAP]), strict=False):
            count = self._round(factor)
            steps = max(min(gap, _LONGEST_GAP, self._window.end - traveller.time), 0) // self._step
            for number in range(count):
                (made,) = copied([traveller], f"{self._copy_mark}{number}") if number else [traveller]
                yield made.moved_to(traveller.time + steps * number // count * self._step)

    def _shift(self, travellers: Iterable[Traveller]) -> Iterator[Traveller]:
        """Move each departure by some whole steps."""
        most_steps = int(_LONGEST_SHIFT * min(self._spread / _SPREAD_OF_LONGEST_SHIFT, 1)) // self._step
        begin = self._window.begin
        last = min(milliseconds(self._scenario.demand.last), self._window.end - 1)
        step_count = (last - begin) // self._step + 1
        for traveller in travellers:
            old_step = (traveller.time - begin) // self._step
            if most_steps and old_step < step_count:
                new_step = _reflected(old_step + int(self._rng.integers(-most_steps, most_steps + 1)), step_count)
                yield traveller.moved_to(traveller.time + (new_step - old_step) * self._step)
            else:
                yield traveller


def _reflected(step: int, count: int) -> int:
    """Mirror a step back into the range from 0 to `count`, so that its ends keep their density."""
    step %= 2 * count
    return min(step, 2 * count - 1 - step)


def _kind_of(source: Source) -> tuple[bool, str, tuple[str, str]]:
    """Give the key by which sources are rounded one after the other, so that each kind keeps its share."""
    return source.element.tag in VEHICLES, source.element.get("type", ""), source.places
