"""Where the traffic that leaves a signal comes to stop next."""

import heapq
from collections import defaultdict
from collections.abc import Callable

from tsc.scenario.roads import Connection, Roads

_STRAIGHT_ON = 3.0  # how many times as likely as a turn
_LEAST_SHARE = 0.03  # of the traffic; a branch with less is not followed


def next_stops(
    roads: Roads, start: str, is_controlled: Callable[[Connection], bool], limit: float
) -> tuple[tuple[str, float], ...]:
    """Estimate where the traffic on the road `start` meets a controlled signal, within `limit` metres.

    No demand is known here, so it divides at each junction by the lanes of each way on, and mostly goes straight.

    Returns:
        The roads that end at those signals, each with its share of the traffic. The rest meets none.
    """
    shares: dict[str, float] = defaultdict(float)
    frontier = [(0.0, start, 1.0)]
    while frontier:
        metres, road, share = heapq.heappop(frontier)
        leaving = (link for lane in roads.edges[road] for link in roads.outgoing.get(lane, ()))
        onward = [link for link in leaving if link.direction not in "tT" and roads.lanes[link.target].cars]
        if any(map(is_controlled, onward)):
            shares[road] += share
            continue
        metres += max(roads.lanes[roads.edges[road][0]].length, 1.0)
        weights: dict[str, float] = defaultdict(float)
        for link in onward:
            weights[roads.lanes[link.target].edge] += _STRAIGHT_ON if link.direction == "s" else 1.0
        for following, weight in weights.items():
            if metres < limit and (part := share * weight / sum(weights.values())) >= _LEAST_SHARE:
                heapq.heappush(frontier, (metres, following, part))
    return tuple(shares.items())
