"""When each traveller would cross its stop line, by a rough model of urban driving.

The model only orders an observation's inputs: what they are worth is learned.
"""

import math

import numpy as np

from tsc import Array, Traffic, compiled

ONWARD_SPEED = 11.0  # m/s from one signal to the next
_ACCELERATION, _CRUISE = 2.0, 14.0  # m/s², m/s
_HEADWAY = 2.0  # seconds between those who leave a queue


@compiled
def _lane_order(approach: Array, distance: Array, approaches: int) -> Array:
    """Sort the travellers by their flat approach, the nearest to its stop line first. Ties keep their order."""
    starts = np.zeros(approaches + 1, np.intp)
    for lane in approach:
        starts[lane + 1] += 1
    starts = starts.cumsum()
    ends = starts.copy()
    order = np.empty(len(approach), np.intp)
    for at, lane in enumerate(approach):
        place = ends[lane]
        while place > starts[lane] and distance[order[place - 1]] > max(distance[at], 0.0):
            order[place] = order[place - 1]
            place -= 1
        order[place] = at
        ends[lane] += 1
    return order


@compiled
def _crossings(
    link: Array, approach: Array, distance: Array, speed: Array, limit: Array, approaches: int
) -> tuple[Array, Array]:
    """Let each traveller speed up to the `limit` [S, K] of its link, and keep a headway to the one ahead."""
    order = _lane_order(approach, distance, approaches)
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
    return order, times


def crossings(traffic: Traffic) -> tuple[Array, Array]:
    """Give the travellers' indices [n] by lane, the nearest to its stop line first, and their `crossing_times`."""
    layout = traffic.layout
    approaches = layout.count * layout.approaches
    return _crossings(traffic.link, traffic.approach, traffic.distance, traffic.speed, layout.link_speed, approaches)


def crossing_times(traffic: Traffic) -> Array:
    """Estimate the seconds [n] until each traveller would cross the stop line if its lane had green from now on."""
    return crossings(traffic)[1]


def onward_times(traffic: Traffic, times: Array) -> Array:
    """Estimate the seconds [n] until each would cross at its second signal, from the `times` at the first."""
    return times + (traffic.onward_distance - traffic.distance) / ONWARD_SPEED
