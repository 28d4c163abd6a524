"""The `outlook` observation: the forecast, with what one model needs to serve any timing and any sensors."""

import itertools
from typing import NamedTuple

import numpy as np

from tsc import Array, Features, Layout, Traffic, compiled
from tsc.mdp._ramp import ramp
from tsc.mdp.observations.forecast import NAMES, PRIOR, TOTALS, Forecast, crossing_times, lane_order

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
_WIDTH = len(_EXTRA_NAMES)
_SENSORS = ("camera", "loops", "connected")
_SETTING = ("interval", "lockstep", "minimum green", "maximum wait", *_SENSORS, "share unseen", "range", "speed limit")

_SOON, _SPACING = 12.0, 7.0  # seconds within which a vehicle counts as coming, and metres that it takes in a queue
_BEFORE, _AFTER = 4.0, 2.0  # seconds around a vehicle's crossing in which one who must yield cannot go
_CRAWLING = 2.0  # m/s


class _Travellers(NamedTuple):
    """Those in sight. Each array is [n], and means what it does in `Traffic` unless it says otherwise."""

    order: Array  # their indices by lane, the nearest to its stop line first
    link: Array
    approach: Array
    times: Array  # seconds until each would cross
    passes: Array  # [n, P]


class _Junctions(NamedTuple):
    """The signals and their links."""

    current: Array  # [S] the phases that are shown
    service: Array  # [S * K, P]
    foes: Array  # [S, K, K]
    first_decision: Array  # [S, P] the seconds of green that a change to a phase leaves before the next decision
    interval: float  # seconds between decisions
    ahead: Array  # [S * K] the share of the road to the next signal that a queue fills


@compiled
def _add_travellers(blocks: Array, travellers: _Travellers, junctions: _Junctions) -> None:
    """Add to `blocks` [S, P, features] what the travellers whom each phase lets cross would meet."""
    order, link, approach, times, passes = travellers
    current, service, foes, first_decision, interval, ahead = junctions
    links, phases = foes.shape[1], passes.shape[1]
    starts = np.searchsorted(link[order] // links, np.arange(len(foes) + 1))
    for signal in range(len(foes)):
        present = order[starts[signal] : starts[signal + 1]]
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
                has_green = service[link[at], current[signal]] > 0
                green = interval if has_green else first_decision[signal, phase]
                for later in range(2):
                    block[_IN_TIME + later] += 1 - ramp(times[at] - green - later * interval, (-1.0, 1.0))
                soon = 1 - ramp(times[at], (_SOON, 2 * _SOON))
                block[_AHEAD] += soon * ahead[link[at]]
                block[_AHEAD + 1] += soon * ramp(ahead[link[at]], (0.5, 0.9))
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
def _add_links(blocks: Array, service: Array, flows: Array, red: Array, full: Array, fed: Array, share: Array) -> None:
    """Add to each phase's block the full lanes that it serves, and how long its links have had red.

    Args:
        blocks: [S, P, features], changed in place.
        service: [S, P, K] as in `Layout`.
        flows: [S, K] each link's usual flow.
        red: [S, K] the seconds since each link last had green.
        full: [S, K] how full its lane is, from 0 to 1.
        fed: [S, K] 1 if its road comes from another signal, or else 0.
        share: [S, K] its share of its lane.
    """
    for signal in range(len(blocks)):
        for phase in range(blocks.shape[1]):
            block = blocks[signal, phase]
            for link in range(flows.shape[1]):
                if service[signal, phase, link] > 0:
                    block[_FULL + fed[signal, link]] += 4 * full[signal, link] * share[signal, link]
                    block[_RED] += flows[signal, link] * min(red[signal, link], 120.0) / 10
                    block[_RED + 1] = max(block[_RED + 1], min(red[signal, link], 240.0) / 30)


def _setting(layout: Layout) -> Array:
    """Describe each signal's timing, sensors and speed limit, as [S, settings]."""
    timing, sensors = layout.timing, layout.sensors
    times = (timing.interval / 10, timing.lockstep, timing.min_green / 10, min(120 / timing.max_wait, 2))
    shared = (*times, *(sensors.kind == kind for kind in _SENSORS), 1 - sensors.share, min(sensors.metres / 200, 1.5))
    return np.column_stack([np.tile(shared, (layout.count, 1)), layout.link_speed.max(1).clip(max=25) / 14])


@Features(
    {"served": ["phase", [*_EXTRA_NAMES, *NAMES]], "total": [[*TOTALS, *_SETTING]]},
    prior=(0,) * _WIDTH + PRIOR,
)
class Outlook:
    """The forecast, with what one model needs to serve any timing and any sensors.

    Each phase's block starts with the further features of `_GROUPS`, and the timing and the sensors follow the totals.
    """

    def __init__(self) -> None:
        self._forecast = Forecast(Forecast.Options())
        self._green_at = np.zeros(0)  # [S, K] when each link last had green

    def _start(self, traffic: Traffic) -> None:
        """Work out what does not change during the episode."""
        layout, timing, movements = traffic.layout, traffic.layout.timing, traffic.layout.movements
        self._setting = _setting(layout)
        self._green_at = np.full((layout.count, layout.links), float(traffic.time))
        self._changes = np.zeros((layout.count, layout.phases, layout.phases))  # seconds from one phase to another
        for row, signal in enumerate(map(layout.describe, range(layout.count))):
            for start, target in itertools.permutations(range(len(signal.greens)), 2):
                self._changes[row, start, target] = signal.change(start, target).milliseconds / 1000
        if timing.lockstep:
            self._first_decision = timing.interval - self._changes
        else:
            self._first_decision = np.full_like(self._changes, timing.min_green)
        self._lane = layout.link_approach + layout.rows[:, None] * layout.approaches  # [S, K] flat approaches
        real = (layout.service > 0).any(1) & ~layout.link_crossing
        self._share = real / np.bincount(self._lane.ravel(), real.ravel())[self._lane].clip(1)
        self._room = np.clip(layout.reach, 2 * _SPACING, layout.sensors.metres).ravel() / _SPACING  # vehicles
        self._movement = (layout.rows[:, None], movements.of_link)
        self._fed = movements.from_signal[self._movement].astype(np.intp)

    def __call__(self, traffic: Traffic) -> Array:
        layout = traffic.layout
        shown = (layout.rows, traffic.phase)
        if not len(self._green_at):
            self._start(traffic)
        order = lane_order(traffic)
        times = crossing_times(traffic, order)
        rows = self._forecast.rows(traffic, times)
        taken = (traffic.speed < _CRAWLING) / self._room[traffic.approach]  # the share of its lane, by each who stands
        full = (traffic.per_approach(taken).ravel()[self._lane] * 2.5 - 1).clip(0, 1)
        self._green_at[layout.service[shown] > 0] = traffic.time
        blocks = np.zeros((layout.count, layout.phases, _WIDTH))
        junctions = _Junctions(
            current=traffic.phase,
            service=layout.flat_service,
            foes=layout.foes,
            first_decision=self._first_decision[shown],
            interval=float(layout.timing.interval),
            ahead=traffic.beyond(taken).clip(max=1)[self._movement].ravel(),
        )
        _add_travellers(blocks, _Travellers(order, traffic.link, traffic.approach, times, traffic.passes), junctions)
        red = traffic.time - self._green_at
        _add_links(blocks, layout.service, self._forecast.flows, red, full, self._fed, self._share)
        blocks[..., _CHANGE] = self._changes[shown] / 2
        blocks[..., _CHANGE + 1] = traffic.mask
        end = layout.phases * len(NAMES)
        served = np.concatenate([2 * np.log1p(blocks / 4), rows[:, :end].reshape(*blocks.shape[:2], -1)], 2)
        return np.concatenate([served.reshape(layout.count, -1), rows[:, end:], self._setting], 1)
