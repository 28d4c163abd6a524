"""Sensors keep true time at any length of a simulation step."""

import numpy as np
import pytest
from helpers import edit, long, site_of
from test_real_sensors import trip, watch, world

from tsc.runtime.recorder import LampSeries
from tsc.sim.episode import Episode, Setup

STEPS = [(0.4, 1.2), (0.75, 1.5), (2, 2)]  # each with the seconds between readings


def watch_at(step, *trips, **options):
    config = world(*trips)
    edit(config.parent / "scenario.rou.xml", 'sigma="0"', 'sigma="0" tau="2"')  # no driver reacts within a step
    return watch(config, sumo_args=f"--step-length {step}", **options)


@pytest.mark.parametrize("sensors", ["camera", "loops"])
@pytest.mark.parametrize(("step", "period"), STEPS)
def test_the_estimated_wait_is_the_true_one(sensors, step, period):
    traffic, truth = watch_at(step, trip("a", 0), sensors=sensors, end=120)[-1]
    assert truth.wait[0] > 90
    assert traffic.wait.tolist() == pytest.approx(truth.wait.tolist(), abs=period + 0.01)


@pytest.mark.parametrize(("step", "period"), [STEPS[0], *(long(*case) for case in STEPS[1:])])
def test_readings_come_late_by_the_delay_in_seconds(step, period):
    traffic, truth = watch_at(step, trip("a", 0), sensor_delay=30, end=90)[-1]
    assert truth.wait[0] - traffic.wait[0] == pytest.approx(30, abs=period)


@pytest.mark.parametrize("options", [{"sensors": "camera", "sensor_failures": 1}, {"sensors": "connected"}])
def test_assumed_queues_grow_at_the_same_rate(options):
    passing = trip("a", 0, "N_C", "C_S")
    usual, other = (watch_at(step, passing, end=100, **options)[-1][0].per_approach()[0, 1] for step in (1, 2))
    assert usual >= 2
    assert other == usual


@pytest.mark.parametrize("step", [long(0.4), long(0.75), 2])
def test_the_queues_of_loops_come_and_go_with_the_true_ones(step):
    trips = [trip(number, 7 * number) for number in range(30)]
    pairs = watch_at(step, *trips, rule=lambda traffic: np.array([traffic.time // 40 % 2]), sensors="loops", end=300)
    estimated, true = (np.array([traffic.queued.sum() for traffic in side]) for side in zip(*pairs, strict=True))
    assert np.abs(estimated - true).sum() < 0.33 * true.sum()
    assert not len(pairs[-1][0].ids)


def test_a_link_without_a_call_is_served_after_a_quarter_of_an_hour():
    pairs = watch_at(2, trip("a", 0, "N_C", "C_S"), sensors="loops", max_green=20, max_wait=40, end=1000)
    assert 900 <= next(traffic.time for traffic, _ in pairs if not traffic.mask[0, 0]) <= 940


def test_the_recorded_lamps_have_one_state_for_each_second():
    site = site_of({"scenario": world(trip("a", 0)), "sumo_args": "--step-length 0.75", "end": 90})
    lamps = LampSeries(site)
    with Episode(site, Setup(1, programs=""), lamps) as episode:
        episode.advance()
    assert next(at for at, state in enumerate(lamps.record()["states"]) if "y" in state) == pytest.approx(42, abs=1)
