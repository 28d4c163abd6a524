"""The compiled loops behind the arrays of `Traffic`."""

import numpy as np

from tsc.arrays import Array
from tsc.kernels import compiled
from tsc.scenario.topology import EXIT_METRES


@compiled
def passes_of(link: Array, approach_of: Array, distance: Array, service: Array, approaches: int) -> Array:
    """Say [n, P] whether each traveller is nearer to the stop line than everyone on its approach who has a red.

    Args:
        link: [n] flat links.
        approach_of: [S * K] `Layout.flat_approach`.
        distance: [n] metres to the stop line.
        service: [S * K, P] `Layout.flat_service`.
        approaches: S * A.
    """
    phases, approach = service.shape[1], approach_of[link]
    first_red = np.full((approaches, phases), np.inf)
    passes = np.empty((len(link), phases), np.bool_)
    for at in range(len(link)):
        for phase in range(phases):
            if service[link[at], phase] == 0:
                first_red[approach[at], phase] = min(first_red[approach[at], phase], distance[at])
    for at in range(len(link)):
        for phase in range(phases):
            passes[at, phase] = distance[at] < first_red[approach[at], phase]
    return passes


@compiled
def room_after(exits: Array, lanes: int, lane: Array, offset: Array) -> Array:
    """Find the free metres [S, K] after each link.

    Args:
        exits: `Reading.exits`: a lane's number and a position in turn, for each slow vehicle on an exit.
        lanes: The number of exit lanes.
        lane: `Layout.exit_lane`.
        offset: `Layout.exit_offset`.
    """
    tail = np.full(lanes + 1, EXIT_METRES)  # the metres to the first slow vehicle on each lane
    room = np.full((lane.shape[1], lane.shape[2]), np.inf)
    for at in range(0, len(exits), 2):
        tail[int(exits[at])] = min(tail[int(exits[at])], exits[at + 1])
    for place in range(len(lane)):
        for row in range(room.shape[0]):
            for link in range(room.shape[1]):
                room[row, link] = min(room[row, link], tail[lane[place, row, link]] + offset[place, row, link])
    return room


@compiled
def highest(scores: Array, mask: Array, current: Array) -> Array:
    """Find each signal's best phase, and set the masked `scores` to minus infinity. NaN is highest, as in `argmax`."""
    best = current.copy()
    for row in range(len(scores)):
        for phase in range(scores.shape[1]):
            if not mask[row, phase]:
                scores[row, phase] = -np.inf
        top = scores[row, current[row]]
        for phase in range(scores.shape[1]):
            if scores[row, phase] != scores[row, phase]:
                best[row] = phase
                break
            if scores[row, phase] > top:
                best[row], top = phase, scores[row, phase]
    return best
