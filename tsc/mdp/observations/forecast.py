"""The `forecast` observation: what each phase would do to the traffic, in terms that fit any intersection."""

import math
from dataclasses import dataclass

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
    """[ticks, knots]: a time's share in each band. Shares fall linearly from one knot to the next."""
    seconds = np.arange(_HORIZON * _TICKS + 1) / _TICKS
    return np.stack([np.interp(seconds, knots, row) for row in np.eye(len(knots))], 1)


_FINE, _MOVING = _bands(0, 3, 6, 9, 12, 17, 35), _bands(0, 4, 9, 14, 20)
_COARSE, _ARRIVING = _bands(0, 5, 11, 25), _bands(4, 12, 24)
_SOON = _bands(8, 16)


@compiled
def _tick(seconds: float) -> int:
    return int(min(max(seconds, 0.0), _HORIZON) * _TICKS + 0.5)


@compiled
def _crossing_times(order: Array, link: Array, approach: Array, distance: Array, speed: Array, limit: Array) -> Array:
    times, ahead = np.empty(len(order)), -1
    for at in order:
        metres, now = max(distance[at], 0.0), speed[at]
        top = max(min(limit[link[at] // limit.shape[1], link[at] % limit.shape[1]], _CRUISE), now)
        gaining = min(metres, (top * top - now * now) / (2 * _ACCELERATION))
        times[at] = (math.sqrt(now * now + 2 * _ACCELERATION * gaining) - now) / _ACCELERATION + (
            metres - gaining
        ) / top
        if ahead >= 0 and approach[ahead] == approach[at]:
            times[at] = max(times[at], times[ahead] + _HEADWAY)
        ahead = at
    return times


def lane_order(traffic: Traffic) -> Array:
    """[n] the travellers by approach, the nearest to its stop line first."""
    return np.lexsort((np.maximum(traffic.distance, 0), traffic.approach))


def crossing_times(traffic: Traffic, order: Array | None = None) -> Array:
    """[n] seconds until each would cross the stop line if its lane had green from now on."""
    approach, distance, order = traffic.approach, traffic.distance, lane_order(traffic) if order is None else order
    return _crossing_times(order, traffic.link, approach, distance, traffic.speed, traffic.layout.link_speed)


def onward_times(traffic: Traffic, times: Array) -> Array:
    """[n] the same for the second signal, where there is one, from the `times` for the first."""
    return times + (traffic.onward_distance - traffic.distance) / _ONWARD_SPEED


@compiled
def _describe(own: Array, rough: Array, tick: int, speed: float, wait: float, shown: float, free: bool) -> None:
    """What one traveller adds to a phase that lets it cross: its `own` features, and the same in `rough` bands.

    Its green has been `shown` for so many seconds, or -1 if it cannot cross now. It may be `free` to turn on red.
    """
    soon, first, pace = _SOON[tick, 0], _FINE[tick, 0], min(speed / _BRISK, 1.0)
    for band in range(3):
        rough[band] = _COARSE[tick, band]
    rough[3], rough[4] = soon * pace, 1 - soon
    for band in range(_BY_SPEED):
        own[_CROSSING + band] = 0.0 if free else _FINE[tick, band]
    for band in range(4):
        own[_BY_SPEED + band] = 0.0 if free else _MOVING[tick, band] * pace
        own[_ON_RED + band] = rough[band] if free else 0.0
    if free:
        rough[:] = 0.0
    own[_STOOD], own[_STOOD + 1] = min(wait / 60, 2.0), first * min(wait / 45, 5.0)
    own[_AT_GREEN] = min(min(wait, shown) / 10, 1.0) if shown >= 0 else 0.0
    own[_AT_GREEN + 1] = first if shown >= 0 and speed < _CRAWLING else 0.0


@compiled
def _travellers(
    link: Array,
    speed: Array,
    wait: Array,
    people: Array,
    times: Array,
    onward_link: Array,
    gap: Array,
    passes: Array,
    room: Array,
    current: Array,
    elapsed: Array,
    service: Array,
    link_approach: Array,
    coupled: Array,
    free: Array,
) -> tuple[Array, Array]:
    """The sums over travellers: blocks [S, P, features], and totals [S, totals]."""
    (count, links), phases = room.shape, service.shape[1]
    blocks, totals = np.zeros((count, phases, _WIDTH)), np.zeros((count, _TOTAL_WIDTH))
    left = np.zeros((count, phases, phases))  # those whom one phase leaves behind and another serves
    own, rough, crawling = np.empty(_MUST_YIELD), np.empty(5), np.zeros((count, link_approach.max() + 1))
    for at in range(len(link)):
        if speed[at] < _CRAWLING:
            crawling[link[at] // links, link_approach[link[at] // links, link[at] % links]] += 1
    for at in range(len(link)):
        signal, number, onward, tick = link[at] // links, link[at] % links, onward_link[at], _tick(times[at])
        now, soon = passes[at, current[signal]], _SOON[tick, 0]
        shown = max(elapsed[signal], 0.0) if now else -1.0
        _describe(own, rough, tick, speed[at], wait[at], shown, free[signal, number])
        own[_EXIT] = soon * max(1 - room[signal, number] / 30, 0.0)
        own[_EXIT + 1] = soon * max(1 - room[signal, number] / 100, 0.0)
        own[_LAMP_AHEAD:_COUPLED] = 0.0
        own[_COUPLED] = 1.0 if coupled[signal, number] else 0.0
        if onward >= 0:
            second, arrival = onward // links, _tick(times[at] + gap[at] / _ONWARD_SPEED)
            lamp, queue = service[onward, current[second]], crawling[second, link_approach[second, onward % links]]
            own[_LAMP_AHEAD + int(lamp / _YIELDING)] = soon * min(max((150 - gap[at]) / 120, 0.0), 1.0)
            own[_QUEUE_AHEAD] = soon * min(queue * _SPACING / max(gap[at], 10.0), 1.0)
            for phase in range(phases):
                for band in range(2 if service[onward, phase] > 0 else 0):
                    blocks[second, phase, _COMING + band + (0 if now else 2)] += _ARRIVING[arrival, band] * people[at]
        if people[at] != 1:
            own *= people[at]
            rough *= people[at]
        for column in range(_MUST_YIELD):
            totals[signal, column] += own[column]
        for phase in range(phases):
            if passes[at, phase]:
                for column in range(_MUST_YIELD):
                    blocks[signal, phase, column] += own[column]
                for band in range(4 if service[link[at], phase] == _YIELDING else 0):
                    blocks[signal, phase, _MUST_YIELD + band] += rough[band]
                for band in range(5 if now else 0):
                    blocks[signal, phase, _KEEPING + band] += rough[band]
                continue
            for band in range(2 if service[link[at], phase] > 0 else 0):
                blocks[signal, phase, _BEHIND + band] += rough[band]
            for other in range(phases):
                if passes[at, other]:
                    left[signal, phase, other] += service[link[at], other] * (rough[0] + rough[1] + rough[2])
                    blocks[signal, phase, _LEFT] = max(blocks[signal, phase, _LEFT], left[signal, phase, other])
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
    """The sums over links: who stands in the junction, and the usual flow."""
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
    """One row for each signal, with the columns that are `fixed` for it."""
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
    """[S, K] those who have come to each signal since the last call, which had the rows and onward links `before`.

    `seen_at` has each traveller's signal at that call, or -1, and then room for its signal now.
    """
    count, links = np.zeros(shape), shape[1]
    for at in range(len(rows)):
        last, signal = seen_at[rows[at], 0], link[at] // links
        seen_at[rows[at], 1] = signal
        if last < 0 or (version > 1 and last != signal):
            count[signal, link[at] % links] += 1
    for at in range(len(before[0])):
        row, onward = before[0][at], before[1][at]
        last, second, now = seen_at[row, 0], onward // links, seen_at[row, 1]
        if version > 1 and onward >= 0 and last != second and now != second and now != last:
            count[second, onward % links] += 1  # a short approach may be crossed between two calls
        seen_at[row, 0] = -1
    for row in rows:
        seen_at[row, 0], seen_at[row, 1] = seen_at[row, 1], -1
    return count


@Features({"served": ["phase", NAMES], "total": [TOTALS]}, version="forecast_version", prior=PRIOR)
class Forecast:
    """A block of `FEATURES` for each phase, and then totals for the signal. No width depends on the network."""

    @dataclass(frozen=True)
    class Options:
        forecast_version: int = option(
            2, "1 counts a vehicle's flow only where it came into view, as runs of format 1 did", low=1, high=2
        )

    def __init__(self, options: Options) -> None:
        self._version = options.forecast_version
        self._time: float | None = None
        self._register = Register(-1.0, -1.0)
        self._before: tuple[Array, Array] = (np.zeros(0, np.intp), np.zeros(0, np.intp))

    def _start(self, layout: Layout) -> None:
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
        rows, shape = self._register.rows(traffic.ids), (traffic.layout.count, traffic.layout.links)
        before, self._before = self._before, (rows, traffic.onward_link)
        return _count_arrivals(self._register.table, rows, traffic.link, before, shape, self._version)

    def _flows(self, traffic: Traffic) -> Array:
        """[S, K] vehicles per 10 s, from those that have come lately."""
        self._flow.add(self._arrivals(traffic), 0.0 if self._time is None else traffic.time - self._time)
        self._time = traffic.time
        return self._flow.expected(10)

    def _people(self, traffic: Traffic) -> Array:
        return np.ones(len(traffic.link))

    def __call__(self, traffic: Traffic) -> Array:
        return self.rows(traffic, crossing_times(traffic))

    def rows(self, traffic: Traffic, times: Array) -> Array:
        """The observation, from the `crossing_times`. It leaves the usual flows [S, K] in `flows`."""
        layout = traffic.layout
        if self._time is None:
            self._start(layout)
        blocks, totals = _travellers(
            *(traffic.link, traffic.speed, traffic.wait, self._people(traffic), times),
            *(traffic.onward_link, traffic.onward_distance - traffic.distance),
            *(traffic.passes, traffic.room, traffic.phase, traffic.elapsed),
            *(layout.flat_service, layout.link_approach, layout.link_coupled, self._free),
        )
        flows = self.flows = self._flows(traffic)
        _add_links(blocks, totals, traffic.inside, flows, traffic.phase, layout.service, self._blocked_by, self._unseen)
        return _squashed(blocks, totals, self._fixed)


class PersonForecast(Forecast):
    """The same, with each vehicle counted once for each person in it."""

    def _people(self, traffic: Traffic) -> Array:
        return traffic.occupancy
