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
from tsc.scenario.demand.sources import Source, Tie, read_sources
from tsc.scenario.demand.travellers import Traveller, copied, members, parties, route_file, seated, unchanged
from tsc.scenario.description import Scenario, calibrators_refusal

_LONGEST_SHIFT = 150_000  # ms, short enough that the peaks of an hour stay
_SPREAD_OF_LONGEST_SHIFT = 0.2
_LONGEST_GAP = 60_000  # ms after a traveller, over which its copies are spread
_STREAM = 2  # a rule draws from the seed alone, and incidents from stream 1


def changed_demand(scenario: Scenario, scale: float, spread: float, seed: int) -> Element | None:
    """Make a route file to take the place of all the scenario's travellers, or None if they stay as they are.

    It has `scale` times as many, give or take the share `spread` between each two places.
    """
    if scale == 1 and not spread:
        return None
    if reason := why_unchangeable(scenario):
        raise InputError(reason)
    scenario.demand.check_size(scale, scenario.files[0])
    return _Change(scenario, scale, spread, seed).route_file()


def expected_travellers(scenario: Scenario) -> tuple[float, float]:
    """Estimate the vehicles and the persons of an episode, under the scenario's own scale and under --scale."""
    census, services = scenario.demand, 0.0
    if scenario.scale != 1:
        window = Window(milliseconds(scenario.begin), milliseconds(scenario.end))
        sources = read_sources(scenario)
        services = sum(source.departures.expected(window) for source in sources if source.tie is Tie.SERVICE)
    by_sumo = float(scenario.settings.get("scale", 1))
    vehicles = (census.vehicles - services) * scenario.scale + services
    return by_sumo * vehicles, by_sumo * census.persons * scenario.scale


def why_unchangeable(scenario: Scenario) -> str:
    """Say why the scenario's travellers cannot be listed, or nothing."""
    if scenario.state:
        return (
            f"The demand of {scenario.files[0]} cannot be scaled or varied, since its saved state holds a part of it. "
            "Leave out --scale, --scale-schedule and --vary-demand, or the load-state."
        )
    return calibrators_refusal(scenario) if scenario.calibrators else ""


class _Change:
    def __init__(self, scenario: Scenario, scale: float, spread: float, seed: int) -> None:
        self._scenario, self._scale, self._spread, self._seed = scenario, scale, spread, seed
        self._rng = np.random.default_rng([seed, _STREAM])
        self._step, self._end = milliseconds(scenario.step), milliseconds(scenario.end)
        # A flow sends nobody after the start of the last step.
        self._window = Window(milliseconds(scenario.begin), self._end - self._step + 1)
        self._owed = self._rng.random()  # the fraction of a traveller that rounding has carried over

    def route_file(self) -> Element:
        sources = read_sources(self._scenario)
        services = [unchanged(source) for source in sources if source.tie is Tie.SERVICE]
        served = {name for service in services for name in service.names()}
        bound: list[Traveller] = []
        free: dict[tuple[object, ...], list[Source]] = defaultdict(list)
        for source in sources:
            whole = unchanged(source)
            if source.tie is Tie.FREE:
                free[_kind(source)].append(source)
            elif whole.starts_aboard and served.intersection(whole.rides()[:1]):
                services.append(whole)
            elif source.tie is Tie.BOUND:
                bound += members(source, self._times(source, 1)) if source.is_flow else [whole]
        changed = [traveller for kind in sorted(free) for traveller in self._free(free[kind])]
        return route_file([*services, *self._bound(bound), *changed])

    def _rounded(self, count: float) -> int:
        """Round up or down, so that any run of counts adds up to within one of its exact sum."""
        whole, self._owed = divmod(self._owed + count, 1)
        return int(whole)

    def _times(self, flow: Source, factor: float) -> Sequence[int]:
        if isinstance(flow.departures, Random):
            # Several draws of the whole flow, thinned, keep its shape also where it stops after a number.
            draws = math.ceil(factor)
            times = [time for _ in range(draws) for time in flow.departures.draw(self._window, self._step, self._rng)]
            return sorted(time for time in times if self._rng.random() < factor / draws)
        count = self._rounded(flow.departures.expected(self._window) * factor)
        return flow.departures.times(self._window, count)

    def _is_due(self, traveller: Traveller) -> bool:
        return self._window.begin <= traveller.time <= self._end

    def _bound(self, travellers: list[Traveller]) -> Iterator[Traveller]:
        """Drop or repeat whole parties, at their times."""
        found = parties(seated(travellers)) if travellers else []
        for party in sorted(found, key=lambda party: (_kind(party[0].source), party[0].time)):
            timed = [member for member in party if not member.source.is_triggered]
            if not timed:  # a vehicle that waits for whoever comes
                yield from party
            elif any(map(self._is_due, timed)):
                for number in range(self._rounded(self._scale)):
                    yield from copied(party, number) if number else party

    def _free(self, sources: list[Source]) -> Iterator[Traveller]:
        """Scale and vary `sources` of one kind, which share their two places."""
        draw = seeds.uniform(self._seed, "flow", *sources[0].places)
        factor = self._scale * (1 + self._spread * (2 * draw - 1))
        singles = [unchanged(source) for source in sources if not source.is_flow]
        yield from self._shifted(self._repeated(sorted(filter(self._is_due, singles), key=_time), factor))
        for flow in (source for source in sources if source.is_flow):
            travellers = members(flow, self._on_its_steps(flow, self._times(flow, factor)))
            yield from travellers if isinstance(flow.departures, Random) else self._shifted(travellers)

    def _on_its_steps(self, flow: Source, times: Sequence[int]) -> Sequence[int]:
        """Keep a flow on whole steps if it was, since SUMO charges the wait for the next step as delay."""
        departures, begin = flow.departures, self._window.begin
        if isinstance(departures, Random) or (departures.first - begin) % self._step or departures.period % self._step:
            return times
        return [time - (time - begin) % self._step for time in times]

    def _repeated(self, travellers: list[Traveller], factor: float) -> Iterator[Traveller]:
        """Drop or repeat evenly spaced ones. Copies fill the gap to the next, so that they can all enter."""
        gaps = [after - before for before, after in pairwise(map(_time, travellers))]
        for traveller, gap in zip(travellers, gaps + (gaps[-1:] or [_LONGEST_GAP]), strict=False):
            count = self._rounded(factor)
            steps = max(min(gap, _LONGEST_GAP, self._window.end - traveller.time), 0) // self._step
            for number in range(count):
                (made,) = copied([traveller], number) if number else [traveller]
                yield made.moved_to(traveller.time + steps * number // count * self._step)

    def _shifted(self, travellers: Iterable[Traveller]) -> Iterator[Traveller]:
        """Move each by some whole steps. The ends of the demand reflect them, and so keep their density."""
        reach = int(_LONGEST_SHIFT * min(self._spread / _SPREAD_OF_LONGEST_SHIFT, 1)) // self._step
        begin = self._window.begin
        last = min(milliseconds(self._scenario.demand.last), self._window.end - 1)
        steps = (last - begin) // self._step + 1
        for traveller in travellers:
            at = (traveller.time - begin) // self._step
            if reach and at < steps:
                target = (at + int(self._rng.integers(-reach, reach + 1))) % (2 * steps)
                target = min(target, 2 * steps - 1 - target)
                yield traveller.moved_to(traveller.time + (target - at) * self._step)
            else:
                yield traveller


def _kind(source: Source) -> tuple[bool, str, tuple[str, str]]:
    """Give the key by which sources are rounded one after the other, so that each kind keeps its share."""
    return source.element.tag in VEHICLES, source.element.get("type", ""), source.places


def _time(traveller: Traveller) -> int:
    return traveller.time
