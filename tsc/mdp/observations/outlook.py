"""The `outlook` observation: the forecast, with what one model needs to serve any timing and any sensors."""

import itertools
import math
from typing import NamedTuple

import numpy as np

from tsc import Array, Features, Layout, Traffic, compiled
from tsc.mdp._congestion import CRAWLING, SPACING, link_shares
from tsc.mdp._ramp import ramp
from tsc.mdp.observations._crossing import crossings
from tsc.mdp.observations._forecast_features import NAMES, PRIOR, TOTALS
from tsc.mdp.observations.forecast import Forecast

__all__ = ["Outlook"]

# What a phase's block has before the forecast's.
_GROUPS = {
    "cross by the next decision, and by the one after": 2,
    "must yield to someone who comes, and behind such a one": 2,
    "longest lane": 1,
    "lanes that are full: from outside, and from a signal": 2,
    "road to the next signal: its queue, and nearly full": 2,
    "usual flow times the seconds of red, and the longest red": 2,
    "seconds of the change, and allowed": 2,
}
_EXTRA_NAMES = [f"{group}/{at}" for group, count in _GROUPS.items() for at in range(count)]
_IN_TIME, _HELD, _LONGEST, _FULL, _AHEAD, _RED, _CHANGE = (_EXTRA_NAMES.index(f"{group}/0") for group in _GROUPS)
_WIDTH, _FORECAST_WIDTH = len(_EXTRA_NAMES), len(NAMES)
_SENSORS = ("camera", "loops", "connected")
_SETTING = ("interval", "lockstep", "minimum green", "maximum wait", *_SENSORS, "share unseen", "range", "speed limit")
PHASE_NAMES, TOTAL_NAMES, PHASE_PRIOR = [*_EXTRA_NAMES, *NAMES], [*TOTALS, *_SETTING], (0,) * _WIDTH + PRIOR

_SOON = 12.0  # seconds within which a vehicle counts as coming
_BEFORE, _AFTER = 4.0, 2.0  # seconds around a vehicle's crossing in which one who must yield cannot go


class _Travellers(NamedTuple):
    """Those in sight. Each array is [n], and means what it does in `Traffic` unless it says otherwise."""

    order: Array  # their indices by lane, the nearest to its stop line first
    link: Array
    approach: Array
    speed: Array
    times: Array  # seconds until each would cross
    passes: Array  # [n, P]


class _Signals(NamedTuple):
    """The signals and their links at this moment."""

    time: float
    needed: Array  # [S] whether to compute a signal's row
    current: Array  # [S] the phases that are shown
    mask: Array  # [S, P]
    flows: Array  # [S, K] each link's usual flow
    green_at: Array  # [S, K] when each link last had green


class _Junctions(NamedTuple):
    """What does not change during an episode."""

    service: Array  # [S * K, P]
    foes: Array  # [S, K, K]
    changes: Array  # [S, P, P] the seconds from one phase to another
    first_decision: Array  # [S, P, P] the seconds of green that such a change leaves before the next decision
    interval: float  # seconds between decisions
    room: Array  # [S * A] the vehicles that each approach holds
    lane: Array  # [S * K] each link's flat approach
    share: Array  # [S * K] its share of that lane
    road: Array  # [S * K] its flat road
    next_road: Array  # [S * K] the one on which it leads to the next signal
    fed: Array  # [S * K] 1 if its road comes from another signal, or else 0
    road_lanes: Array  # the lanes of each flat road
    setting: Array  # [S, settings]


@compiled
def _queues(travellers: _Travellers, junctions: _Junctions) -> tuple[Array, Array]:
    """Find the share of each flat approach, and of each flat road, that those who stand or crawl take up."""
    lanes, roads = np.zeros(len(junctions.room)), np.zeros(len(junctions.road_lanes))
    for at, lane in enumerate(travellers.approach):
        if travellers.speed[at] < CRAWLING:
            lanes[lane] += 1 / junctions.room[lane]
            roads[junctions.road[travellers.link[at]]] += 1 / junctions.room[lane]
    for road in range(len(roads)):
        roads[road] = min(roads[road] / junctions.road_lanes[road], 1.0)
    return lanes, roads


@compiled
def _add_travellers(
    blocks: Array, travellers: _Travellers, signals: _Signals, junctions: _Junctions, road_queues: Array
) -> None:
    """Add to `blocks` [S, P, features] what the travellers whom each phase lets cross would meet."""
    order, link, approach, _, times, passes = travellers
    service, foes, interval = junctions.service, junctions.foes, junctions.interval
    links, phases = foes.shape[1], passes.shape[1]
    end = 0
    for signal in range(len(foes)):
        start = end  # the signal's travellers are `order[start:end]`
        while end < len(order) and link[order[end]] // links == signal:
            end += 1
        if start == end or not signals.needed[signal]:
            continue
        present, current = order[start:end], signals.current[signal]
        for phase in range(phases):
            block = blocks[signal, phase]
            lane = -1
            count = 0  # of those who cross from this lane
            held = False  # whether one of them must wait for a gap
            for at in present:
                if approach[at] != lane:
                    lane = approach[at]
                    count = 0
                    held = False
                if not passes[at, phase]:
                    continue
                count += 1
                block[_LONGEST] = max(block[_LONGEST], count)
                has_green = service[link[at], current] > 0
                green = interval if has_green else junctions.first_decision[signal, current, phase]
                for later in range(2):
                    block[_IN_TIME + later] += 1 - ramp(times[at] - green - later * interval, (-1.0, 1.0))
                soon = 1 - ramp(times[at], (_SOON, 2 * _SOON))
                ahead = road_queues[junctions.next_road[link[at]]]
                block[_AHEAD] += soon * ahead
                block[_AHEAD + 1] += soon * ramp(ahead, (0.5, 0.9))
                if held:
                    block[_HELD + 1] += soon
                elif soon and service[link[at], phase] < 1:
                    for foe in present:
                        crosses = passes[foe, phase] and foes[signal, link[at] % links, link[foe] % links]
                        if crosses and service[link[foe], phase] == 1 and -_AFTER < times[foe] - times[at] < _BEFORE:
                            held = True
                    if held:
                        block[_HELD] += soon


@compiled
def _add_links(blocks: Array, signals: _Signals, junctions: _Junctions, lane_queues: Array) -> None:
    """Bring `green_at` up to date. Add to each phase's block the full lanes that it serves, and its links' reds."""
    count, links = signals.flows.shape
    for signal in range(count):
        for number in range(links):
            flat = signal * links + number
            if junctions.service[flat, signals.current[signal]] > 0:
                signals.green_at[signal, number] = signals.time
            if not signals.needed[signal]:
                continue
            red = signals.time - signals.green_at[signal, number]
            full = min(max(lane_queues[junctions.lane[flat]] * 2.5 - 1, 0.0), 1.0)
            for phase in range(blocks.shape[1]):
                if junctions.service[flat, phase] > 0:
                    blocks[signal, phase, _FULL + junctions.fed[flat]] += 4 * full * junctions.share[flat]
                    blocks[signal, phase, _RED] += signals.flows[signal, number] * min(red, 120.0) / 10
                    blocks[signal, phase, _RED + 1] = max(blocks[signal, phase, _RED + 1], min(red, 240.0) / 30)


@compiled
def _outlook_rows(forecast: Array, travellers: _Travellers, signals: _Signals, junctions: _Junctions) -> Array:
    """Compute each needed signal's row, around its row of the `forecast`."""
    count, phases = signals.mask.shape
    blocks = np.zeros((count, phases, _WIDTH))
    lane_queues, road_queues = _queues(travellers, junctions)
    _add_travellers(blocks, travellers, signals, junctions, road_queues)
    _add_links(blocks, signals, junctions, lane_queues)
    settings_at = forecast.shape[1] + phases * _WIDTH
    rows = np.zeros((count, settings_at + junctions.setting.shape[1]))
    for signal in range(count):
        if not signals.needed[signal]:
            continue
        for phase in range(phases):
            blocks[signal, phase, _CHANGE] = junctions.changes[signal, signals.current[signal], phase] / 2
            blocks[signal, phase, _CHANGE + 1] = signals.mask[signal, phase]
            for at in range(_WIDTH):
                value = blocks[signal, phase, at]
                if value:
                    rows[signal, phase * (_WIDTH + _FORECAST_WIDTH) + at] = 2 * math.log1p(value / 4)
        for at in range(forecast.shape[1]):
            blocks_before = min(at // _FORECAST_WIDTH + 1, phases)
            rows[signal, at + blocks_before * _WIDTH] = forecast[signal, at]
        for at in range(junctions.setting.shape[1]):
            rows[signal, settings_at + at] = junctions.setting[signal, at]
    return rows


def _junctions_of(layout: Layout) -> _Junctions:
    """Work out what does not change during an episode."""
    timing, movements = layout.timing, layout.movements
    changes = np.zeros((layout.count, layout.phases, layout.phases))
    for row, signal in enumerate(map(layout.describe, range(layout.count))):
        for start, target in itertools.permutations(range(len(signal.greens)), 2):
            changes[row, start, target] = signal.change(start, target).milliseconds / 1000
    lane = (layout.link_approach + layout.rows[:, None] * layout.approaches).ravel()
    movement = (layout.rows[:, None], movements.of_link)  # picks each link's entry from an array [S, M]
    return _Junctions(
        service=layout.flat_service,
        foes=layout.foes,
        changes=changes,
        first_decision=timing.interval - changes if timing.lockstep else np.full_like(changes, timing.min_green),
        interval=float(timing.interval),
        room=np.clip(layout.reach, 2 * SPACING, layout.sensors.metres).ravel() / SPACING,
        lane=lane,
        share=link_shares(layout, lane),
        road=movements.flat_road,
        next_road=movements.next_road[movement].ravel(),
        fed=movements.from_signal[movement].ravel().astype(np.intp),
        road_lanes=movements.road_lanes,
        setting=_setting(layout),
    )


def _setting(layout: Layout) -> Array:
    """Describe each signal's timing, sensors and speed limit, as [S, settings]."""
    timing, sensors = layout.timing, layout.sensors
    times = (timing.interval / 10, timing.lockstep, timing.min_green / 10, min(120 / timing.max_wait, 2))
    shared = (*times, *(sensors.kind == kind for kind in _SENSORS), 1 - sensors.share, min(sensors.metres / 200, 1.5))
    return np.column_stack([np.tile(shared, (layout.count, 1)), layout.link_speed.max(1).clip(max=25) / 14])


@Features({"served": ["phase", PHASE_NAMES], "total": [TOTAL_NAMES]}, prior=PHASE_PRIOR)
class Outlook:
    """The forecast, with what one model needs to serve any timing and any sensors.

    Each phase's block starts with the further features of `_GROUPS`, and the timing and the sensors follow the totals.
    """

    def __init__(self) -> None:
        self._forecast = Forecast(Forecast.Options())
        self._green_at = np.zeros(0)  # [S, K] when each link last had green

    def __call__(self, traffic: Traffic, needed: Array | None = None) -> Array:
        if needed is None:
            needed = np.ones(traffic.layout.count, bool)
        return self.rows(traffic, *crossings(traffic), needed)

    @property
    def flows(self) -> Array:
        """[S, K] each link's usual flow at the last call, in vehicles per 10 s."""
        return self._forecast.flows

    def rows(self, traffic: Traffic, order: Array, times: Array, needed: Array) -> Array:
        """Compute the `needed` [S] rows from the `order` and the `times` that `crossings` gives."""
        layout, time = traffic.layout, float(traffic.time)
        if not len(self._green_at):
            self._junctions = _junctions_of(layout)
            self._green_at = np.full((layout.count, layout.links), time)
        forecast = self._forecast.rows(traffic, times, needed)
        travellers = _Travellers(order, traffic.link, traffic.approach, traffic.speed, times, traffic.passes)
        signals = _Signals(time, needed, traffic.phase, traffic.mask, self._forecast.flows, self._green_at)
        return _outlook_rows(forecast, travellers, signals, self._junctions)
