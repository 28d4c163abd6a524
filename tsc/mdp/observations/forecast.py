"""The `forecast` observation: what each phase would do to the traffic, in terms that fit any intersection."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tsc import Array, Features, Layout, Traffic, compiled, option
from tsc.mdp._flow import Flow
from tsc.mdp._register import Register

__all__ = ["Forecast", "PersonForecast"]

# A phase's features in their order, each with what it is worth before any learning.
FEATURES = {
    # Sums over those whom the phase lets cross. Bands are of the time until each would cross.
    "crossing": (0.3, 0.3, 0.25, 0.15, 0.05, 0, 0),
    "crossing, by speed": (0, 0, 0, 0),
    "free to turn on red": (0, 0, 0, 0),
    "minutes stood, by all and by the first in each lane": (0.3, 0.3),
    "standing at green: for long, and at the stop line": (-0.4, 0),
    "exit nearly full, and filling": (-0.15, 0),
    "close signal ahead is red, yielding, green": (-0.2, 0, 0),
    "close signal's queue": (0,),
    "between two coupled signals": (0.4,),
    # Parts of those, in coarser bands.
    "must yield": (-0.1, -0.1, 0, 0),
    "have green already": (0.1, 0, 0, 0.2, 0),
    # Others.
    "have green behind someone with red": (0, 0),
    "left for the best next phase": (0,),
    "coming from another signal's green, and from its red": (0, 0, 0, 0),
    "standing in the junction: in the phase's way, and on its links": (0, 0),
    "usual flow: all, out of sight, yielding, gaining green": (0, 0, 0, 0),
    "lanes, yielding links, links": (0, 0, 0),
}
PRIOR = tuple(weight for weights in FEATURES.values() for weight in weights)
NAMES = [f"{group}/{at}" for group, weights in FEATURES.items() for at in range(len(weights))]
TOTALS = (*NAMES[: NAMES.index("must yield/0")], "usual flow", "standing in the junction", "clearance", "phases")
# Where each group starts in a phase's block.
(
    _CROSSING,
    _BY_SPEED,
    _ON_RED,
    _STOOD,
    _AT_GREEN,
    _EXIT,
    _LAMP_AHEAD,
    _QUEUE_AHEAD,
    _COUPLED,
    _MUST_YIELD,
    _KEEPING,
    _BEHIND,
    _LEFT,
    _COMING,
    _INSIDE,
    _FLOW,
    _SHAPE,
) = (NAMES.index(f"{group}/0") for group in FEATURES)
_WIDTH, _TOTAL_WIDTH = len(NAMES), len(TOTALS)

# A rough model of urban driving. It only orders the inputs: what they are worth is learned.
_ACCELERATION, _CRUISE, _ONWARD_SPEED = 2.0, 14.0, 11.0  # m/s², m/s, m/s
_CRAWLING, _BRISK = 2.0, 8.0  # m/s; below the first one is in a queue, and from the second a stop costs its full price
_HEADWAY, _SPACING = 2.0, 7.0  # seconds between those who leave a queue, and metres between those in it
_TICKS, _HORIZON = 4, 40  # per second, and seconds
_YIELDING = 0.5  # in `layout.service`


def _bands(*knots: float) -> Array:
    """Tabulate each time's share in each band, as [ticks, knots]. Shares fall linearly from one knot to the next."""
    seconds = np.arange(_HORIZON * _TICKS + 1) / _TICKS
    return np.stack([np.interp(seconds, knots, row) for row in np.eye(len(knots))], 1)


_FINE, _MOVING = _bands(0, 3, 6, 9, 12, 17, 35), _bands(0, 4, 9, 14, 20)
_COARSE, _ARRIVING = _bands(0, 5, 11, 25), _bands(4, 12, 24)
_SOON = _bands(8, 16)


@compiled
def _tick(seconds: float) -> int:
    """Find a time's row in the tables of bands."""
    return int(min(max(seconds, 0.0), _HORIZON) * _TICKS + 0.5)


@compiled
def _crossing_times(order: Array, link: Array, approach: Array, distance: Array, speed: Array, limit: Array) -> Array:
    """Let each traveller speed up to the `limit` [S, K] of its link, and keep a headway to the one ahead in `order`."""
    times = np.empty(len(order))
    links = limit.shape[1]
    ahead = -1
    for at in order:
        metres, initial = max(distance[at], 0.0), speed[at]
        top = max(min(limit[link[at] // links, link[at] % links], _CRUISE), initial)
        gaining_metres = min(metres, (top * top - initial * initial) / (2 * _ACCELERATION))
        gaining_seconds = (math.sqrt(initial * initial + 2 * _ACCELERATION * gaining_metres) - initial) / _ACCELERATION
        times[at] = gaining_seconds + (metres - gaining_metres) / top
        if ahead >= 0 and approach[ahead] == approach[at]:
            times[at] = max(times[at], times[ahead] + _HEADWAY)
        ahead = at
    return times


def lane_order(traffic: Traffic) -> Array:
    """Sort the travellers by approach, the nearest to its stop line first. Returns their indices [n]."""
    return np.lexsort((np.maximum(traffic.distance, 0), traffic.approach))


def crossing_times(traffic: Traffic, order: Array | None = None) -> Array:
    """Estimate the seconds [n] until each traveller would cross the stop line if its lane had green from now on."""
    if order is None:
        order = lane_order(traffic)
    return _crossing_times(
        order, traffic.link, traffic.approach, traffic.distance, traffic.speed, traffic.layout.link_speed
    )


def onward_times(traffic: Traffic, times: Array) -> Array:
    """Estimate the seconds [n] until each would cross at its second signal, from the `times` at the first."""
    return times + (traffic.onward_distance - traffic.distance) / _ONWARD_SPEED


class _Travellers(NamedTuple):
    """Those in sight. Each array is [n], and means what it does in `Traffic` unless it says otherwise."""

    link: Array
    speed: Array
    wait: Array
    people: Array  # how much each counts
    times: Array  # seconds until each would cross
    onward_link: Array
    gap: Array  # metres from the first stop line to the second
    passes: Array  # [n, P]


class _Junctions(NamedTuple):
    """The signals and their links."""

    current: Array  # [S] the phases that are shown
    elapsed: Array  # [S] seconds
    room: Array  # [S, K] free metres on the exit
    service: Array  # [S * K, P]
    link_approach: Array  # [S, K]
    coupled: Array  # [S, K] whether the approach starts at a close signal
    free: Array  # [S, K] whether a link may be taken on red


@compiled
def _describe(features: Array, rough: Array, tick: int, speed: float, wait: float, shown: float, free: bool) -> None:
    """Write what one traveller's timing adds to a phase that lets it cross.

    Args:
        features: Gets the first groups of `FEATURES`, up to those who stand at green.
        rough: Gets the same in five coarser bands.
        tick: When the traveller would cross.
        speed: In m/s.
        wait: The seconds that it has stood.
        shown: The seconds for which it has had green, or -1 if it cannot cross now.
        free: Whether it may turn on red.
    """
    soon, first = _SOON[tick, 0], _FINE[tick, 0]
    pace = min(speed / _BRISK, 1.0)
    for band in range(3):
        rough[band] = _COARSE[tick, band]
    rough[3] = soon * pace
    rough[4] = 1 - soon
    for band in range(_BY_SPEED):
        features[_CROSSING + band] = 0.0 if free else _FINE[tick, band]
    for band in range(4):
        features[_BY_SPEED + band] = 0.0 if free else _MOVING[tick, band] * pace
        features[_ON_RED + band] = rough[band] if free else 0.0
    if free:
        rough[:] = 0.0
    features[_STOOD] = min(wait / 60, 2.0)
    features[_STOOD + 1] = first * min(wait / 45, 5.0)
    features[_AT_GREEN] = min(min(wait, shown) / 10, 1.0) if shown >= 0 else 0.0
    features[_AT_GREEN + 1] = first if shown >= 0 and speed < _CRAWLING else 0.0


@compiled
def _count_crawling(travellers: _Travellers, link_approach: Array) -> Array:
    """Count those [S, A] who stand or crawl on each approach."""
    count, links = link_approach.shape
    crawling = np.zeros((count, link_approach.max() + 1))
    for at, link in enumerate(travellers.link):
        if travellers.speed[at] < _CRAWLING:
            crawling[link // links, link_approach[link // links, link % links]] += 1
    return crawling


@compiled
def _sum_travellers(travellers: _Travellers, junctions: _Junctions) -> tuple[Array, Array]:
    """Sum the features of all travellers into blocks [S, P, features] and totals [S, totals]."""
    passes, service, current = travellers.passes, junctions.service, junctions.current
    count, links = junctions.room.shape
    phases = service.shape[1]
    blocks, totals = np.zeros((count, phases, _WIDTH)), np.zeros((count, _TOTAL_WIDTH))
    left = np.zeros((count, phases, phases))  # those whom one phase leaves behind and another serves
    features, rough = np.empty(_MUST_YIELD), np.empty(5)  # of one traveller
    crawling = _count_crawling(travellers, junctions.link_approach)
    for at, link in enumerate(travellers.link):
        signal, number = link // links, link % links
        people, tick = travellers.people[at], _tick(travellers.times[at])
        soon = _SOON[tick, 0]
        has_green = passes[at, current[signal]]
        shown = max(junctions.elapsed[signal], 0.0) if has_green else -1.0
        _describe(
            features, rough, tick, travellers.speed[at], travellers.wait[at], shown, junctions.free[signal, number]
        )

        # What awaits it beyond the junction, and what it adds to the phases of the signal there.
        features[_EXIT] = soon * max(1 - junctions.room[signal, number] / 30, 0.0)
        features[_EXIT + 1] = soon * max(1 - junctions.room[signal, number] / 100, 0.0)
        features[_LAMP_AHEAD:_COUPLED] = 0.0
        features[_COUPLED] = 1.0 if junctions.coupled[signal, number] else 0.0
        onward = travellers.onward_link[at]
        if onward >= 0:
            second, gap = onward // links, travellers.gap[at]
            lamp = service[onward, current[second]]
            queue = crawling[second, junctions.link_approach[second, onward % links]]
            features[_LAMP_AHEAD + int(lamp / _YIELDING)] = soon * min(max((150 - gap) / 120, 0.0), 1.0)
            features[_QUEUE_AHEAD] = soon * min(queue * _SPACING / max(gap, 10.0), 1.0)
            arrival = _tick(travellers.times[at] + gap / _ONWARD_SPEED)
            coming = _COMING if has_green else _COMING + 2
            for phase in range(phases):
                if service[onward, phase] > 0:
                    for band in range(2):
                        blocks[second, phase, coming + band] += _ARRIVING[arrival, band] * people

        # What it adds to the totals and to each phase of its signal.
        if people != 1:
            features *= people
            rough *= people
        for column in range(_MUST_YIELD):
            totals[signal, column] += features[column]
        for phase in range(phases):
            if passes[at, phase]:
                for column in range(_MUST_YIELD):
                    blocks[signal, phase, column] += features[column]
                if service[link, phase] == _YIELDING:
                    for band in range(4):
                        blocks[signal, phase, _MUST_YIELD + band] += rough[band]
                if has_green:
                    for band in range(5):
                        blocks[signal, phase, _KEEPING + band] += rough[band]
                continue
            if service[link, phase] > 0:
                for band in range(2):
                    blocks[signal, phase, _BEHIND + band] += rough[band]
            for later in range(phases):
                if passes[at, later]:
                    left[signal, phase, later] += service[link, later] * (rough[0] + rough[1] + rough[2])
                    blocks[signal, phase, _LEFT] = max(blocks[signal, phase, _LEFT], left[signal, phase, later])
    return blocks, totals


@compiled
def _add_links(
    blocks: Array,
    totals: Array,
    inside: Array,
    flows: Array,
    current: Array,
    service: Array,
    blocked_by: Array,
    unseen: Array,
) -> None:
    """Add to `blocks` and `totals` the sums over links: who stands in the junction, and the usual flow.

    Args:
        blocks: [S, P, features], changed in place.
        totals: [S, totals], changed in place.
        inside: [S, K] the vehicles that stand on each link within the junction.
        flows: [S, K] each link's usual flow.
        current: [S] the phases that are shown.
        service: [S, P, K] as in `Layout`.
        blocked_by: [S, P, K] whether a link crosses one of a phase's greens.
        unseen: [S, K] the share of sensor range that a link's road lacks.
    """
    for signal in range(len(flows)):
        for link in range(flows.shape[1]):
            flow, standing = flows[signal, link], 2 * inside[signal, link]
            if not flow and not standing:
                continue
            totals[signal, _MUST_YIELD] += flow
            totals[signal, _MUST_YIELD + 1] += standing
            for phase in range(service.shape[1]):
                if service[signal, phase, link] > 0:
                    blocks[signal, phase, _INSIDE + 1] += standing
                    blocks[signal, phase, _FLOW] += flow
                    blocks[signal, phase, _FLOW + 1] += flow * unseen[signal, link]
                    if service[signal, phase, link] == _YIELDING:
                        blocks[signal, phase, _FLOW + 2] += flow
                    if service[signal, current[signal], link] == 0:
                        blocks[signal, phase, _FLOW + 3] += flow
                elif blocked_by[signal, phase, link]:
                    blocks[signal, phase, _INSIDE] += standing


@compiled
def _squashed(blocks: Array, totals: Array, fixed: Array) -> Array:
    """Join blocks and totals into a row per signal, on a logarithmic scale. A zero leaves the value in `fixed`."""
    rows, flat = fixed.copy(), blocks.reshape(len(blocks), -1)
    for signal in range(len(rows)):
        for column in range(rows.shape[1]):
            value = flat[signal, column] if column < flat.shape[1] else totals[signal, column - flat.shape[1]]
            if value:
                rows[signal, column] = 2 * math.log1p(value / 4)
    return rows


@compiled
def _count_arrivals(
    seen_at: Array, rows: Array, link: Array, before: tuple[Array, Array], shape: tuple[int, int], version: int
) -> Array:
    """Count the travellers [S, K] who have come to each signal since the last call.

    Args:
        seen_at: For each registered traveller, its signal at the last call or -1, and then room for its signal now.
        rows: [n] the rows in `seen_at` of those who are in sight.
        link: [n] their flat links.
        before: The rows and the onward links of those who were in sight at the last call.
        shape: S and K.
        version: Of the forecast. In version 1, a traveller counts only at the signal where it came into view.
    """
    count = np.zeros(shape)
    links = shape[1]
    for at in range(len(rows)):
        last, signal = seen_at[rows[at], 0], link[at] // links
        seen_at[rows[at], 1] = signal
        if last < 0 or (version > 1 and last != signal):
            count[signal, link[at] % links] += 1
    for at in range(len(before[0])):
        row, onward = before[0][at], before[1][at]
        last, now = seen_at[row, 0], seen_at[row, 1]
        second = onward // links
        if version > 1 and onward >= 0 and last != second and now != second and now != last:
            count[second, onward % links] += 1  # a short approach may be crossed between two calls
        seen_at[row, 0] = -1
    for row in rows:
        seen_at[row, 0], seen_at[row, 1] = seen_at[row, 1], -1
    return count


@Features({"served": ["phase", NAMES], "total": [TOTALS]}, version="forecast_version", prior=PRIOR)
class Forecast:
    """What each phase would do to the traffic: a block of `FEATURES` for each, and then totals for the signal.

    No width depends on the network, so one model can score the phases of any signal.
    """

    @dataclass(frozen=True)
    class Options:
        forecast_version: int = option(
            2, "1 counts a vehicle's flow only where it came into view", low=1, high=2, is_flag=False
        )

    def __init__(self, options: Options) -> None:
        self._version = options.forecast_version
        self._time: float | None = None
        self._register = Register(-1.0, -1.0)
        self._before: tuple[Array, Array] = (np.zeros(0, np.intp), np.zeros(0, np.intp))

    def _start(self, layout: Layout) -> None:
        """Work out what does not change during the episode."""
        green = layout.service > 0
        self._blocked_by = green @ layout.foes.swapaxes(1, 2)  # the links that cross one of a phase's greens
        # The share of sensor range that the road lacks.
        self._unseen = 1 - np.take_along_axis(layout.reach, layout.link_approach, 1) / layout.sensor_range
        self._free = layout.on_red.any(1)
        self._flow = Flow(self._unseen.shape)
        lanes = green @ np.eye(layout.approaches)[layout.link_approach]
        blocks, totals = np.zeros((layout.count, layout.phases, _WIDTH)), np.zeros((layout.count, _TOTAL_WIDTH))
        blocks[..., _SHAPE:] = np.dstack([(lanes > 0).sum(2), (layout.service == _YIELDING).sum(2), green.sum(2)])
        totals[:, -2:] = np.column_stack([layout.yellow + layout.all_red, layout.valid.sum(1)])
        self._fixed = _squashed(blocks / 4, totals / 4, np.zeros((layout.count, blocks[0].size + _TOTAL_WIDTH)))

    def _arrivals(self, traffic: Traffic) -> Array:
        """Count the travellers [S, K] who have come to each signal since the last call."""
        rows = self._register.rows(traffic.ids)
        before = self._before
        self._before = (rows, traffic.onward_link)
        shape = (traffic.layout.count, traffic.layout.links)
        return _count_arrivals(self._register.table, rows, traffic.link, before, shape, self._version)

    def _flows(self, traffic: Traffic) -> Array:
        """Update the usual flows [S, K], in vehicles per 10 s, and return them."""
        self._flow.add(self._arrivals(traffic), 0.0 if self._time is None else traffic.time - self._time)
        self._time = traffic.time
        return self._flow.expected(10)

    def _people(self, traffic: Traffic) -> Array:
        """Return how much each traveller [n] counts."""
        return np.ones(len(traffic.link))

    def __call__(self, traffic: Traffic) -> Array:
        return self.rows(traffic, crossing_times(traffic))

    def rows(self, traffic: Traffic, times: Array) -> Array:
        """Compute the observation from the `crossing_times`. It leaves the usual flows [S, K] in `flows`."""
        layout = traffic.layout
        if self._time is None:
            self._start(layout)
        travellers = _Travellers(
            link=traffic.link,
            speed=traffic.speed,
            wait=traffic.wait,
            people=self._people(traffic),
            times=times,
            onward_link=traffic.onward_link,
            gap=traffic.onward_distance - traffic.distance,
            passes=traffic.passes,
        )
        junctions = _Junctions(
            current=traffic.phase,
            elapsed=traffic.elapsed,
            room=traffic.room,
            service=layout.flat_service,
            link_approach=layout.link_approach,
            coupled=layout.link_coupled,
            free=self._free,
        )
        blocks, totals = _sum_travellers(travellers, junctions)
        flows = self.flows = self._flows(traffic)
        _add_links(blocks, totals, traffic.inside, flows, traffic.phase, layout.service, self._blocked_by, self._unseen)
        return _squashed(blocks, totals, self._fixed)


class PersonForecast(Forecast):
    """The forecast, with each vehicle counted once for each person in it."""

    def _people(self, traffic: Traffic) -> Array:
        return traffic.occupancy
