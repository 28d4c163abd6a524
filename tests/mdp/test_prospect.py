"""What the shipped model sees of the peak, and what it pays for a queue that reaches back."""

import math
import re

import numpy as np
import pytest
from helpers import logic_of, scene, site_of, task_of, with_program
from sights import counts, interpreted, link_of, seeing  # noqa: F401


@pytest.fixture(scope="module")
def layout():
    return site_of({"scenario": "double"}).layout


@pytest.fixture(scope="module")
def between(layout):
    """The second signal's link straight on from the first, and the first's link that leads there."""
    movements = layout.movements
    turns = movements.turn[layout.rows[:, None], movements.of_link].ravel()
    fed = (turns == "straight") & np.isin(movements.flat_road, movements.feed_road)
    onward = layout.links + int(fed[layout.links :].argmax())
    feeders = movements.feed_link[movements.feed_road == movements.flat_road[onward]]
    return onward, int(feeders[turns[feeders] == "straight"][0])


def queue(link, count):
    return {(link, at): (link, 0, 0, 9) for at in range(count)}


def phase_of(layout, link):
    return int(layout.flat_service[link].argmax())


def storage(layout, link):
    return min(layout.reach.flat[layout.flat_approach[link]], layout.fork.flat[layout.flat_approach[link]]) / 7


def test_it_holds_the_whole_outlook(layout):
    rng, links = np.random.default_rng(0), layout.flat_service.any(1).nonzero()[0]
    traffic = scene(layout, 0, {at: (rng.choice(links), *rng.uniform(0, (150, 13)), 0) for at in range(40)})
    prospect, outlook = seeing(layout, "prospect")(traffic), seeing(layout, "outlook")(traffic)
    assert all(np.array_equal(prospect[name], values) for name, values in outlook.items())


def test_a_queue_at_a_red_crosses_later_by_the_change_and_the_start_up(layout):
    green, red = (link_of(layout, phase, 1, "straight")[0] for phase in (0, 1))
    found = seeing(layout, "prospect")(scene(layout, 0, queue(green, 10) | queue(red, 10)))
    change = layout.describe(0).change(0, 1).milliseconds / 1000
    for phase, first in ((0, 0), (1, change + 1.5)):
        times = first + 2 * np.arange(10)
        within = [float(np.interp(times, (0.8 * limit, limit), (1, 0)).sum()) for limit in (6, 12, 24, 48)]
        assert counts(found, "cross within", phase) == within
        assert counts(found, "lanes with a long queue", phase) == [2]
    assert counts(found, "best rate", 1) == [10 * 10 / math.ceil(change + 1.5 + 18)]
    assert counts(found, "minimum green", 1) == [5 / 3, change / 3] and counts(found, "minimum green", 0) == [0, 0]


def test_in_cyclic_order_the_next_green_is_credited_with_the_queues_that_it_leads_to():
    greens = ("GGGrrrrrrrrr", "rrrrrrGGGrrr", "rrrGGgrrrGGg")
    program = logic_of(*(phase for green in greens for phase in ((green, 20), (re.sub("[Gg]", "y", green), 3))))
    layout = site_of({"scenario": with_program(program), "phase_order": "cyclic"}).layout
    second, third = (link_of(layout, phase, 1, "straight")[0] for phase in (1, 2))
    traffic = scene(layout, 0, queue(second, 1) | {(third, at): (third, 0, 0, 40) for at in range(5)})
    traffic.mask[0] = np.arange(layout.phases) < 2
    found = seeing(layout, "prospect")(traffic)
    setup = 3 + 5 + 3  # through the second green, at which someone waits
    assert counts(found, "minimum green", 2).expected[1] == pytest.approx(setup / 3)
    assert counts(found, "greens to which it leads", 1) == [10 * 5 / math.ceil(setup + 1.5 + 8), 40 / 20]
    assert counts(found, "greens to which it leads", 2) == [0, 0]


def test_a_full_road_is_heard_of_at_the_signal_before(layout, between):
    onward, feeder = between
    lanes = np.flatnonzero(layout.movements.flat_road == layout.movements.flat_road[onward])
    full = {key: row for link in lanes for key, row in queue(link, math.ceil(storage(layout, link))).items()}
    see = seeing(layout, "prospect")
    empty, jammed = (see(scene(layout, 0, others | queue(feeder, 1))) for others in ({}, full))
    assert counts(empty, "cross soon towards", phase_of(layout, feeder)) == [0, 0, 0, 0]
    assert counts(jammed, "cross soon towards", phase_of(layout, feeder)) == [1, 1, 0, 0]
    blocking, _, after_a_signal, _ = counts(jammed, "cross soon from", phase_of(layout, onward), 1).expected
    assert blocking > 5 and after_a_signal == pytest.approx(blocking)


def test_a_lane_that_stays_full_is_remembered(layout):
    link = next(
        link for link in link_of(layout, 0, 1, "straight") if layout.fork[0, layout.link_approach[0, link]] > 1e9
    )
    see = seeing(layout, "prospect")
    for time in range(0, 241, 60):
        found = see(scene(layout, time, queue(link, 30)))
    assert counts(found, "lanes that have long", 0) == [4 * (1 - 1 / math.e), 0]


def test_spillback_is_charged_to_both_ends_of_a_road_and_never_at_the_edge(layout, between):
    onward, _ = between
    outside = next(
        link for link in link_of(layout, 0, 1, "straight") if layout.fork[0, layout.link_approach[0, link]] > 1e9
    )

    def costs(link, count):
        task = task_of(layout, {"reward": "spillback"})
        return (-task.rates(task.parts("reward"), scene(layout, 0, queue(link, count)))[:, 0]).tolist()

    assert costs(outside, 25) == costs(onward, 10) == [0, 0]
    assert costs(onward, 20) == pytest.approx([20 - 10] * 2)
