import itertools
from typing import NamedTuple

import numpy as np

from tsc import Array, Traffic
from tsc.mdp.observations._crossing import crossing_times
from tsc.mdp.observations._forecast_features import NAMES
from tsc.mdp.observations.forecast import Forecast
from tsc.mdp.observations.outlook import (
    _AFTER,
    _AHEAD,
    _BEFORE,
    _CHANGE,
    _FULL,
    _HELD,
    _IN_TIME,
    _LONGEST,
    _RED,
    _SOON,
    _WIDTH,
    CRAWLING,
    SPACING,
    _setting,
)


def ramp(value, ends):
    return float(np.interp(value, ends, (0, 1)))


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
        self._room = np.clip(layout.reach, 2 * SPACING, layout.sensors.metres).ravel() / SPACING  # vehicles
        self._movement = (layout.rows[:, None], movements.of_link)
        self._fed = movements.from_signal[self._movement].astype(np.intp)

    def __call__(self, traffic: Traffic) -> Array:
        layout = traffic.layout
        shown = (layout.rows, traffic.phase)
        if not len(self._green_at):
            self._start(traffic)
        order = np.lexsort((np.maximum(traffic.distance, 0), traffic.approach))
        times = crossing_times(traffic)
        rows = self._forecast(traffic)
        taken = (traffic.speed < CRAWLING) / self._room[traffic.approach]  # the share of its lane, by each who stands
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
