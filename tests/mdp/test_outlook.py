"""What the outlook adds to the forecast."""

import numpy as np
import pytest
from helpers import scene, site_of
from sights import counts, interpreted, link_of, seeing  # noqa: F401


@pytest.fixture(scope="module")
def layout():
    return site_of({"scenario": "double", "timing": "resco"}).layout


def test_it_holds_the_whole_forecast(layout):
    rng, links = np.random.default_rng(0), layout.flat_service.any(1).nonzero()[0]
    traffic = scene(layout, 0, {at: (rng.choice(links), *rng.uniform(0, (150, 13)), 0) for at in range(40)})
    outlook, forecast = seeing(layout)(traffic), seeing(layout, "forecast")(traffic)
    assert all(np.array_equal(outlook[name], values) for name, values in forecast.items())


def test_a_queue_at_a_red_has_less_of_the_interval_than_one_at_a_green(layout):
    """Six who stand 2 s apart cross at 0, 2, ... 10 s. Of 10 s, a change leaves 7."""
    green, red = (link_of(layout, phase, 1, "straight")[0] for phase in (0, 1))
    found = seeing(layout)(scene(layout, 0, {(k, at): (k, 0, 0, 5) for k in (green, red) for at in range(6)}))
    assert counts(found, "cross by", 0) == [5.5, 6] and counts(found, "cross by", 1) == [4, 6]
    assert counts(found, "longest lane", 1) == [6]
    assert counts(found, "seconds of the change", 0) == [0, 1] and counts(found, "seconds of the change", 1) == [1.5, 1]


def test_one_who_must_yield_is_held_only_by_a_foe_who_comes_at_that_time(layout):
    left = link_of(layout, 0, 0.5, "left")[0]
    foe = next(link for link in link_of(layout, 0, 1, "straight") if layout.foes[0, left, link])
    waiting = {"left": (left, 0, 0, 5), "behind": (left, 7, 0, 5)}
    for metres, expected in ((20, [1, 1]), (190, [0, 0])):
        found = seeing(layout)(scene(layout, 0, waiting | {"foe": (foe, metres, 13, 0)}))
        assert counts(found, "must yield to", 0) == expected


def test_a_full_lane_counts_where_it_is_and_at_the_signal_before(layout):
    movements, lane = layout.movements, layout.link_approach[1]
    onward = int(movements.from_signal[1, movements.of_link[1]].argmax())
    room = int(layout.reach[1, lane[onward]] / 7) + 1
    beside = int(np.flatnonzero(lane == lane[onward] + 1)[0])
    queue = {(link, at): (layout.links + link, 7 * at, 0, 9) for link in (onward, beside) for at in range(room)}
    straight = link_of(layout, 0, 1, "straight") + link_of(layout, 1, 1, "straight")
    found = seeing(layout)(scene(layout, 0, queue | {f"{link}": (link, 5, 5, 0) for link in straight}))
    served, through = layout.service[1, :, onward].argmax(), layout.service[0, :, straight[0]].argmax()
    assert counts(found, "lanes that are full", served, signal=1) == [0, 2 * 4]
    ahead = [counts(found, "road to the next", phase).expected for phase in (through, 1 - through)]
    assert sum(ahead) == pytest.approx([1, 1], abs=1e-4)  # only one of the four drives that way


def test_it_remembers_how_long_each_red_has_been(layout):
    see = seeing(layout)
    for time in (100, 130, 160):
        found = see(scene(layout, time, {}))
    assert counts(found, "usual flow times", 0) == [0, 0] and counts(found, "usual flow times", 1) == [0, 2]


@pytest.mark.parametrize(
    ("options", "told"),
    [
        ({}, {"interval": 0.2, "lockstep": 0, "maximum wait": 1, "camera": 0, "share unseen": 0, "range": 1}),
        ({"timing": "cityflow"}, {"interval": 1.5, "lockstep": 1, "maximum wait": 0}),
        ({"sensors": "camera", "sensor_miss": 0.1}, {"camera": 1, "loops": 0, "range": 0.5, "share unseen": 0.1}),
        ({"sensors": "connected", "connected_share": 0.3}, {"connected": 1, "share unseen": 0.7}),
    ],
)
def test_it_is_told_the_timing_and_the_sensors(options, told):
    layout = site_of({"scenario": "double", **options}).layout
    found = seeing(layout)(scene(layout, 0, {}))
    assert {name: found[f"total/{name}"][0] for name in told} == pytest.approx(told)
