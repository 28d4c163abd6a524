"""How full the roads between signals are, and what each signal hears of that from its neighbours."""

from typing import NamedTuple

import numpy as np

from tsc import Array, Layout, compiled

SPACING = 7.0  # metres that a vehicle takes in a queue
CRAWLING = 2.0  # m/s
_SHORT_QUEUE = 60.0  # metres that a queue may have in any case, if its road is that long
_NEAR_FORK = 300.0  # metres within which the queue of a lane that looks full is taken to reach a junction


class RoadMap(NamedTuple):
    """The roads that end at signals, and the links that feed them. L is S * K, and R the number of flat roads."""

    storage: Array  # [S * A] the vehicles that each lane holds, within sensor range and short of its fork
    in_the_way: Array  # [S * A] how surely a full lane holds up other traffic, from 0 to 1
    lane: Array  # [L] each link's flat approach
    road: Array  # [L] its flat road
    lane_share: Array  # [L] its share of that lane's links, or 0 if it is not for vehicles
    road_share: Array  # [L] the same of its road's links
    fed: Array  # [R] how surely a road's traffic comes from another signal, from 0 to 1
    feed_link: Array  # these three as in `layout.movements`
    feed_road: Array
    feed_share: Array


def link_shares(layout: Layout, groups: Array) -> Array:
    """Give each link [L] its share of the links in its entry of `groups` [L], or 0 if it is not for vehicles."""
    is_real = ((layout.service > 0).any(1) & ~layout.link_crossing).ravel()
    return is_real / np.bincount(groups, is_real)[groups].clip(1)


def road_map(layout: Layout, metres: float) -> RoadMap:
    """Map the roads of a layout, for sensors that see so many `metres`."""
    movements, lane = layout.movements, layout.flat_approach
    road, roads = movements.flat_road, len(movements.road_lanes)
    length = np.minimum(layout.reach, layout.fork.clip(_SHORT_QUEUE))
    return RoadMap(
        storage=length.clip(2 * SPACING, max(metres, 2 * SPACING)).ravel() / SPACING,
        in_the_way=np.minimum(_NEAR_FORK / layout.fork.ravel().clip(1), 1),
        lane=lane,
        road=road,
        lane_share=link_shares(layout, lane),
        road_share=link_shares(layout, road),
        fed=np.minimum(np.bincount(movements.feed_road, movements.feed_share, roads), 1.0),
        feed_link=movements.feed_link,
        feed_road=movements.feed_road,
        feed_share=movements.feed_share,
    )


@compiled
def queues(approach: Array, speed: Array, roads: RoadMap) -> Array:
    """Count those who stand or crawl in each lane [S * A], in units of its storage."""
    shares = np.zeros(len(roads.storage))
    for at, lane in enumerate(approach):
        if speed[at] < CRAWLING:
            shares[lane] += 1 / roads.storage[lane]
    return shares


@compiled
def one_signal_on(values: Array, roads: RoadMap) -> Array:
    """Give each link [L] the mean of the `values` [L] of the links that its traffic comes to next, or 0 for none."""
    by_road, ahead = np.zeros(len(roads.fed)), np.zeros(len(values))
    for link, value in enumerate(values):
        by_road[roads.road[link]] += roads.road_share[link] * value
    for feed, link in enumerate(roads.feed_link):
        ahead[link] += roads.feed_share[feed] * by_road[roads.feed_road[feed]]
    return ahead
