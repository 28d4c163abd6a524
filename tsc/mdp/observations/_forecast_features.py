"""The features of the `forecast` observation, and the compiled loops that sum them for each phase."""

import math
from typing import NamedTuple

import numpy as np

from tsc import Array, Layout, compiled
from tsc.mdp.observations._crossing import ONWARD_SPEED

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

_CRAWLING, _BRISK = 2.0, 8.0  # m/s; below the first one is in a queue, and from the second a stop costs its full price
_SPACING = 7.0  # metres between those in a queue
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


class Travellers(NamedTuple):
    """Those in sight. Each array is [n], and means what it does in `Traffic` unless it says otherwise."""

    link: Array
    speed: Array
    wait: Array
    people: Array  # how much each counts
    times: Array  # seconds until each would cross
    onward_link: Array
    distance: Array
    onward_distance: Array
    passes: Array  # [n, P]


class Signals(NamedTuple):
    """The signals and their links at this moment."""

    needed: Array  # [S] whether to compute a signal's row
    current: Array  # [S] the phases that are shown
    elapsed: Array  # [S] seconds
    room: Array  # [S, K] free metres on the exit
    inside: Array  # [S, K] the vehicles that stand on each link within the junction
    flows: Array  # [S, K] each link's usual flow


class Junctions(NamedTuple):
    """What does not change during an episode."""

    service: Array  # [S * K, P]
    link_approach: Array  # [S, K]
    coupled: Array  # [S, K] whether the approach starts at a close signal
    free: Array  # [S, K] whether a link may be taken on red
    blocked_by: Array  # [S, P, K] whether a link crosses one of a phase's greens
    unseen: Array  # [S, K] the share of sensor range that a link's road lacks
    fixed: Array  # [S, width] the rows of an empty network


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
def _count_crawling(travellers: Travellers, link_approach: Array) -> Array:
    """Count those [S, A] who stand or crawl on each approach."""
    count, links = link_approach.shape
    crawling = np.zeros((count, link_approach.max() + 1))
    for at, link in enumerate(travellers.link):
        if travellers.speed[at] < _CRAWLING:
            crawling[link // links, link_approach[link // links, link % links]] += 1
    return crawling


@compiled
def _sum_travellers(travellers: Travellers, signals: Signals, junctions: Junctions) -> tuple[Array, Array]:
    """Sum the features of all travellers into blocks [S, P, features] and totals [S, totals]."""
    passes, service, current = travellers.passes, junctions.service, signals.current
    count, links = signals.room.shape
    phases = service.shape[1]
    blocks, totals = np.zeros((count, phases, _WIDTH)), np.zeros((count, _TOTAL_WIDTH))
    left = np.zeros((count, phases, phases))  # those whom one phase leaves behind and another serves
    features, rough = np.empty(_MUST_YIELD), np.empty(5)  # of one traveller
    crawling = _count_crawling(travellers, junctions.link_approach)
    for at, link in enumerate(travellers.link):
        signal, number = link // links, link % links
        people, tick = travellers.people[at], _tick(travellers.times[at])
        has_green = passes[at, current[signal]]
        onward, gap = travellers.onward_link[at], travellers.onward_distance[at] - travellers.distance[at]
        second = onward // links

        # What it adds to the phases of the signal after this one.
        if onward >= 0 and signals.needed[second]:
            arrival = _tick(travellers.times[at] + gap / ONWARD_SPEED)
            coming = _COMING if has_green else _COMING + 2
            for phase in range(phases):
                if service[onward, phase] > 0:
                    for band in range(2):
                        blocks[second, phase, coming + band] += _ARRIVING[arrival, band] * people
        if not signals.needed[signal]:
            continue

        soon = _SOON[tick, 0]
        shown = max(signals.elapsed[signal], 0.0) if has_green else -1.0
        _describe(
            features, rough, tick, travellers.speed[at], travellers.wait[at], shown, junctions.free[signal, number]
        )

        # What awaits it beyond the junction.
        features[_EXIT] = soon * max(1 - signals.room[signal, number] / 30, 0.0)
        features[_EXIT + 1] = soon * max(1 - signals.room[signal, number] / 100, 0.0)
        features[_LAMP_AHEAD:_COUPLED] = 0.0
        features[_COUPLED] = 1.0 if junctions.coupled[signal, number] else 0.0
        if onward >= 0:
            lamp = service[onward, current[second]]
            queue = crawling[second, junctions.link_approach[second, onward % links]]
            features[_LAMP_AHEAD + int(lamp / _YIELDING)] = soon * min(max((150 - gap) / 120, 0.0), 1.0)
            features[_QUEUE_AHEAD] = soon * min(queue * _SPACING / max(gap, 10.0), 1.0)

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
def _add_links(blocks: Array, totals: Array, signals: Signals, junctions: Junctions) -> None:
    """Add to `blocks` and `totals` the sums over links: who stands in the junction, and the usual flow."""
    count, links = signals.flows.shape
    service = junctions.service
    for signal in range(count):
        if not signals.needed[signal]:
            continue
        for number in range(links):
            link = signal * links + number
            flow, standing = signals.flows[signal, number], 2 * signals.inside[signal, number]
            if not flow and not standing:
                continue
            totals[signal, _MUST_YIELD] += flow
            totals[signal, _MUST_YIELD + 1] += standing
            for phase in range(service.shape[1]):
                if service[link, phase] > 0:
                    blocks[signal, phase, _INSIDE + 1] += standing
                    blocks[signal, phase, _FLOW] += flow
                    blocks[signal, phase, _FLOW + 1] += flow * junctions.unseen[signal, number]
                    if service[link, phase] == _YIELDING:
                        blocks[signal, phase, _FLOW + 2] += flow
                    if service[link, signals.current[signal]] == 0:
                        blocks[signal, phase, _FLOW + 3] += flow
                elif junctions.blocked_by[signal, phase, number]:
                    blocks[signal, phase, _INSIDE] += standing


@compiled
def _squashed(blocks: Array, totals: Array, fixed: Array, needed: Array) -> Array:
    """Join blocks and totals into the `needed` rows, on a logarithmic scale. A zero leaves the value in `fixed`."""
    rows, flat = np.zeros(fixed.shape), blocks.reshape(len(blocks), -1)
    end = blocks.shape[1] * blocks.shape[2]
    for signal in range(len(rows)):
        if not needed[signal]:
            continue
        for column in range(fixed.shape[1]):
            value = flat[signal, column] if column < end else totals[signal, column - end]
            rows[signal, column] = 2 * math.log1p(value / 4) if value else fixed[signal, column]
    return rows


@compiled
def forecast_rows(travellers: Travellers, signals: Signals, junctions: Junctions) -> Array:
    """Compute each needed signal's row: a block of `FEATURES` for each phase, and then the `TOTALS`."""
    blocks, totals = _sum_travellers(travellers, signals, junctions)
    _add_links(blocks, totals, signals, junctions)
    return _squashed(blocks, totals, junctions.fixed, signals.needed)


def junctions_of(layout: Layout) -> Junctions:
    """Work out what does not change during an episode."""
    green = layout.service > 0
    lanes = green @ np.eye(layout.approaches)[layout.link_approach]
    blocks, totals = np.zeros((layout.count, layout.phases, _WIDTH)), np.zeros((layout.count, _TOTAL_WIDTH))
    blocks[..., _SHAPE:] = np.dstack([(lanes > 0).sum(2), (layout.service == _YIELDING).sum(2), green.sum(2)])
    totals[:, -2:] = np.column_stack([layout.yellow + layout.all_red, layout.valid.sum(1)])
    empty = np.zeros((layout.count, blocks[0].size + _TOTAL_WIDTH))
    return Junctions(
        service=layout.flat_service,
        link_approach=layout.link_approach,
        coupled=layout.link_coupled,
        free=layout.on_red.any(1),
        blocked_by=green @ layout.foes.swapaxes(1, 2),
        unseen=1 - np.take_along_axis(layout.reach, layout.link_approach, 1) / layout.sensor_range,
        fixed=_squashed(blocks / 4, totals / 4, empty, np.ones(layout.count, bool)),
    )
