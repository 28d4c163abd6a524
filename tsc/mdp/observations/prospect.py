"""The `prospect` observation: the outlook, with what matters at the peak."""

import math
from typing import NamedTuple

import numpy as np

from tsc import Array, Features, Layout, Traffic, compiled
from tsc.mdp._congestion import CRAWLING, SPACING, RoadMap, one_signal_on, queues, road_map
from tsc.mdp._ramp import ramp
from tsc.mdp.observations._crossing import crossings
from tsc.mdp.observations.outlook import PHASE_NAMES, PHASE_PRIOR, TOTAL_NAMES, Outlook

__all__ = ["Prospect"]

# What a phase's block has before the outlook's.
_GROUPS = {
    "cross within 6, 12, 24 and 48 s, after the change": 4,
    "best rate of crossing": 1,
    "lanes with a long queue": 1,
    "cross soon from a lane that fills: after a fork, past it, after a signal, and after its queue": 4,
    "lanes that have long been full: from outside, and after a fork": 2,
    "cross soon towards a queue: at the next signal, a nearly full one, further on, and that from outside": 4,
    "cross soon and do not fit on the exit": 1,
    "flow per second of green in lanes with a queue": 1,
    "minimum green, and seconds until it begins": 2,
    "greens to which it leads in cyclic order: best rate, and longest wait": 2,
}
_EXTRA_NAMES = [f"{group}/{at}" for group, count in _GROUPS.items() for at in range(count)]
_WITHIN, _RATE, _LONG, _BLOCKING, _BACKLOG, _TOWARDS, _OVERFLOW, _SATURATION, _TIMES, _LEADS = (
    _EXTRA_NAMES.index(f"{group}/0") for group in _GROUPS
)
_EXTRA_TOTALS = ("cyclic", "shortest round", "backlog", "queue further on", "longest wait")
_CYCLIC, _ROUND, _TOTAL_BACKLOG, _FURTHER, _LONGEST_WAIT = range(len(_EXTRA_TOTALS))
_WIDTH, _OUTLOOK_WIDTH, _TOTAL_WIDTH = len(_EXTRA_NAMES), len(PHASE_NAMES), len(_EXTRA_TOTALS)

_HEADWAY, _START_UP = 2.0, 1.5  # seconds
_HORIZON = 48  # seconds
_SOON = (16.0, 32.0)  # seconds over which a crossing ceases to count as soon
_MEMORY = 240.0  # seconds over which a lane's past fades to 1 / e
_HOPS = 3  # signals beyond the next one whose queues are passed back
_FREE_EXIT = 100.0  # `traffic.room` where nobody stands on the exit


class _Travellers(NamedTuple):
    """Those in sight. Each array is [n], and means what it does in `Traffic` unless it says otherwise."""

    order: Array  # their indices by lane, the nearest to its stop line first
    link: Array
    approach: Array
    speed: Array
    wait: Array
    times: Array  # seconds until each would cross
    passes: Array  # [n, P]


class _Signals(NamedTuple):
    """The signals at this moment. The last three are those of `traffic.ways`."""

    seconds: float  # since the last call
    needed: Array  # [S] whether to compute a signal's row
    current: Array  # [S] the phases that are shown
    room: Array  # [S, K]
    flows: Array  # [S, K] each link's usual flow
    first: Array
    setup: Array
    min_green: Array


class _Past(NamedTuple):
    """Running means over the last minutes."""

    full: Array  # [S * A] of how full each lane was; one that stays full hides a backlog
    green: Array  # [S * K] of whether each link had green


class _Messages(NamedTuple):
    """What a signal knows of its lanes and hears from its neighbours."""

    queues: Array  # [S * A] each lane's queue, in units of its storage
    filled: Array  # [S * A] the same, up to 1
    ahead: Array  # [S * K] the same for the road on which a link's traffic reaches the next signal
    further: Array  # [S * K] the sum of that over the signals after it
    behind: Array  # [flat roads] the same for the fullest lane that feeds each road


@compiled
def _exchange(travellers: _Travellers, signals: _Signals, service: Array, roads: RoadMap, past: _Past) -> _Messages:
    """Pass word of the queues between neighbours, and bring the `past` up to date."""
    lengths = queues(travellers.approach, travellers.speed, roads)
    lanes = np.minimum(lengths, 1.0)
    share, links = 1 - math.exp(-signals.seconds / _MEMORY), signals.room.shape[1]
    for lane, fill in enumerate(lanes):
        past.full[lane] += share * (ramp(fill, (0.4, 0.8)) - past.full[lane])
    for link in range(len(service)):
        past.green[link] += share * ((service[link, signals.current[link // links]] > 0) - past.green[link])
    passed_back = ahead = one_signal_on(lanes[roads.lane], roads)
    further, behind = np.zeros(len(ahead)), np.zeros(len(roads.fed))
    for _ in range(_HOPS):
        passed_back = one_signal_on(passed_back, roads)
        further += passed_back
    for feed, road in enumerate(roads.feed_road):
        behind[road] = max(behind[road], roads.feed_share[feed] * lanes[roads.lane[roads.feed_link[feed]]])
    return _Messages(lengths, lanes, ahead, further, behind)


@compiled
def _add_travellers(
    block: Array,
    present: Array,
    place: tuple[int, int],
    travellers: _Travellers,
    signals: _Signals,
    heard: _Messages,
    roads: RoadMap,
) -> float:
    """Add to the `block` of a signal and phase (`place`) what those `present` would do. Returns their longest wait."""
    signal, phase = place
    current, links = signals.current[signal], signals.room.shape[1]
    setup = min(signals.setup[signal, phase], _HORIZON) if phase != current else 0.0
    crossed, sent = np.zeros(_HORIZON + 1), np.zeros(links)
    lane, queued, time, longest_wait = -1, 0, 0.0, 0.0
    for at in present:
        if not travellers.passes[at, phase]:
            continue
        if travellers.approach[at] != lane:
            lane, queued, time = travellers.approach[at], 0, -math.inf
        link = travellers.link[at]
        time = max(time + _HEADWAY, travellers.times[at], 0.0 if travellers.passes[at, current] else setup + _START_UP)
        longest_wait = max(longest_wait, travellers.wait[at])
        queued += travellers.speed[at] < CRAWLING
        block[_LONG] += 0.5 * (travellers.speed[at] < CRAWLING and 4 < queued <= 8)
        if time > _HORIZON:
            continue
        crossed[math.ceil(time)] += 1
        for band in range(4):
            block[_WITHIN + band] += 1 - ramp(time / (6 << band), (0.8, 1.0))
        soon, in_the_way = 1 - ramp(time, _SOON), roads.in_the_way[lane]
        filling = soon * ramp(heard.filled[lane], (0.2, 0.8))
        block[_BLOCKING] += filling * in_the_way
        block[_BLOCKING + 1] += soon * ramp(heard.queues[lane], (0.8, 1.6)) * in_the_way
        block[_BLOCKING + 2] += filling * roads.fed[roads.road[link]]
        block[_BLOCKING + 3] += filling * heard.behind[roads.road[link]]
        block[_TOWARDS] += soon * heard.ahead[link]
        block[_TOWARDS + 1] += soon * ramp(heard.ahead[link], (0.35, 0.75))
        block[_TOWARDS + 2] += soon * heard.further[link]
        block[_TOWARDS + 3] += soon * heard.further[link] * (1 - in_the_way)
        sent[link % links] += SPACING
        room = signals.room[signal, link % links]
        block[_OVERFLOW] += soon * (room < _FREE_EXIT and sent[link % links] > room)
    shortest, total = (4.0 if phase == current else setup + signals.min_green[signal, phase]), 0.0
    for second, count in enumerate(crossed):
        total += count
        block[_RATE] = max(block[_RATE], 10 * total / max(second, shortest))
    block[_TIMES] = 0.0 if phase == current else signals.min_green[signal, phase] / 3
    block[_TIMES + 1] = setup / 3
    return longest_wait


@compiled
def _add_links(
    blocks: Array,
    totals: Array,
    signal: int,
    signals: _Signals,
    service: Array,
    heard: _Messages,
    roads: RoadMap,
    past: _Past,
) -> None:
    """Add to one signal's `blocks` [P, features] and `totals` what its links' past says."""
    links = signals.room.shape[1]
    for link in range(signal * links, (signal + 1) * links):
        lane = roads.lane[link]
        backlog = 4 * roads.lane_share[link] * past.full[lane]
        totals[_TOTAL_BACKLOG] += backlog
        totals[_FURTHER] += 4 * roads.road_share[link] * heard.further[link]
        per_green = signals.flows[signal, link % links] / max(past.green[link], 0.05)
        for phase in range(len(blocks)):
            if service[link, phase] > 0:
                blocks[phase, _BACKLOG] += backlog * (1 - roads.in_the_way[lane])
                blocks[phase, _BACKLOG + 1] += backlog * roads.in_the_way[lane]
                blocks[phase, _SATURATION] += per_green * ramp(heard.filled[lane], (0.0, 0.2))


@compiled
def _prospect_rows(
    outlook: Array,
    travellers: _Travellers,
    signals: _Signals,
    service: Array,
    roads: RoadMap,
    past: _Past,
    fixed: Array,
) -> Array:
    """Compute each needed signal's row, around its row of the `outlook`. `fixed` [S, totals] starts its totals."""
    (count, phases), links = signals.setup.shape, signals.room.shape[1]
    heard = _exchange(travellers, signals, service, roads, past)
    rows = np.zeros((count, outlook.shape[1] + phases * _WIDTH + _TOTAL_WIDTH))
    starts = np.searchsorted(travellers.link[travellers.order] // links, np.arange(count + 1))
    for signal in range(count):
        if not signals.needed[signal]:
            continue
        present = travellers.order[starts[signal] : starts[signal + 1]]
        blocks, totals, waits = np.zeros((phases, _WIDTH)), fixed[signal].copy(), np.zeros(phases)
        for phase in range(phases):
            if signals.min_green[signal, phase]:
                waits[phase] = _add_travellers(
                    blocks[phase], present, (signal, phase), travellers, signals, heard, roads
                )
        _add_links(blocks, totals, signal, signals, service, heard, roads, past)
        totals[_LONGEST_WAIT] = waits.max() / 20
        for phase, first in enumerate(signals.first[signal]):
            if first != phase:
                blocks[first, _LEADS] = max(blocks[first, _LEADS], blocks[phase, _RATE])
                blocks[first, _LEADS + 1] = max(blocks[first, _LEADS + 1], waits[phase] / 20)
        for phase in range(phases):
            for at in range(_WIDTH):
                if blocks[phase, at]:
                    rows[signal, phase * (_WIDTH + _OUTLOOK_WIDTH) + at] = 2 * math.log1p(blocks[phase, at] / 4)
        for at in range(outlook.shape[1]):
            rows[signal, at + min(at // _OUTLOOK_WIDTH + 1, phases) * _WIDTH] = outlook[signal, at]
        for at in range(_TOTAL_WIDTH):
            rows[signal, at - _TOTAL_WIDTH] = 2 * math.log1p(totals[at] / 4)
    return rows


def _fixed_totals(layout: Layout, min_green: Array) -> Array:
    """Give the totals [S, totals] that do not change during an episode, and 0 for the others."""
    totals = np.zeros((layout.count, _TOTAL_WIDTH))
    totals[:, _CYCLIC] = 2 * layout.timing.cyclic
    totals[:, _ROUND] = (min_green.sum(1) + layout.valid.sum(1) * (layout.yellow + layout.all_red)) / 15
    return totals


@Features(
    {"served": ["phase", [*_EXTRA_NAMES, *PHASE_NAMES]], "total": [[*TOTAL_NAMES, *_EXTRA_TOTALS]]},
    prior=(0,) * _WIDTH + PHASE_PRIOR,
)
class Prospect:
    """The outlook, with what matters at the peak: lost time, the neighbours' queues, and the last few minutes."""

    def __init__(self) -> None:
        self._outlook = Outlook()
        self._time: float | None = None

    def __call__(self, traffic: Traffic, needed: Array | None = None) -> Array:
        layout, ways = traffic.layout, traffic.ways
        if self._time is None:
            self._roads = road_map(layout, layout.sensors.metres)
            self._past = _Past(
                np.zeros(layout.reach.size), (layout.flat_service > 0).sum(1) / layout.valid.sum(1).repeat(layout.links)
            )
            self._fixed = _fixed_totals(layout, ways.min_green)
            self._time = traffic.time
        seconds, self._time = float(traffic.time - self._time), traffic.time
        if needed is None:
            needed = np.ones(layout.count, bool)
        order, times = crossings(traffic)
        outlook = self._outlook.rows(traffic, order, times, needed)
        travellers = _Travellers(
            order, traffic.link, traffic.approach, traffic.speed, traffic.wait, times, traffic.passes
        )
        signals = _Signals(
            seconds, needed, traffic.phase, traffic.room, self._outlook.flows, ways.first, ways.setup, ways.min_green
        )
        return _prospect_rows(outlook, travellers, signals, layout.flat_service, self._roads, self._past, self._fixed)
