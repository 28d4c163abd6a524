"""Cameras, loops and connected vehicles: what they measure, what they cannot, and what is estimated from it."""

import itertools
from pathlib import Path

import numpy as np
import pytest
from helpers import copy_of, long, scenario, site_of

import tsc
from tsc import plugins, seeds
from tsc.controllers.greedy import Greedy
from tsc.envs import ParallelEnv
from tsc.mdp.observations.forecast import Forecast
from tsc.sensing.detectors import Detectors
from tsc.sensing.sensors import ideal, install_sensors
from tsc.sim.episode import Episode, Setup

SENSORS = ("camera", "loops", "connected")
ARRAYS = "ids link distance speed wait onward_link onward_distance vehicle_class occupancy inside exit_queue room"
STEADY = 'sigma="0" speedDev="0" length="5" accel="2.6" decel="4.5"'
TYPES = f'<vType id="DEFAULT_VEHTYPE" {STEADY}/><vType id="taxi" vClass="taxi" {STEADY}/>'
NO_LIMITS = {"max_green": 9999, "max_wait": 9999, "decision_interval": 1, "min_green": 1}
folders = map("world{}".format, itertools.count())


def trip(name, depart, start="E_C", end="C_W", more="", stop=""):
    return f'<trip id="{name}" depart="{depart}" from="{start}" to="{end}" {more}>{stop}</trip>'


def parked(name, road, position):
    stop = f'<stop lane="{road}_0" endPos="{position + 2}" duration="999"/>'
    return trip(name, 0, road, road, f'departPos="{position}"', stop)


def world(*trips):
    config = copy_of("plain_cross", next(folders))
    (config.parent / "scenario.rou.xml").write_text(f"<routes>{TYPES}{''.join(trips)}</routes>")
    return config


def watch(config, rule=lambda traffic: traffic.phase, seed=1, **options):
    """At each decision: what the controller sees, and the truth. By default the east waits at a red throughout."""
    site, pairs = site_of({"scenario": config, "end": 70, **NO_LIMITS, **options}), []
    with Episode(site, Setup(seed)) as episode:
        sense = install_sensors(episode)
        for truth in iter(episode.advance, None):
            pairs.append((sense(truth), ideal(truth)))
            assert pairs[-1][1].ids is not None  # the truth must be read before SUMO moves on
            episode.request(rule(pairs[-1][0]))
    return pairs


def seen(pairs, side=0):
    """All that a controller and its observation could tell."""
    forecast = Forecast(Forecast.Options())
    return [
        {name: np.array(getattr(traffic, name)).tolist() for name in ARRAYS.split()}
        | {f"raw {name}": array.tolist() for name, array in traffic.raw.items()}
        | {"forecast": forecast(traffic).tolist()}
        for traffic in (pair[side] for pair in pairs)
    ]


def named(reporting, seed=1):
    return (name for name in map(str, itertools.count()) if (seeds.uniform(seed, "connected", name) < 0.2) == reporting)


def hidden_changes(sensors):
    """Two worlds that differ only in what these sensors cannot see, and a third that differs in what they can."""
    if sensors == "connected":
        (one, two), silent = itertools.islice(named(True), 2), named(False)
        base = [trip(one, 0)]
        return base, [*base, trip(next(silent), 1), trip(next(silent), 2, "N_C", "C_S")], [*base, trip(two, 9)]
    base = [trip("a", 0), trip("b", 4)]
    outside = [parked("far", "N_C", 20), parked("beyond", "C_W", 20)]
    if sensors == "camera":
        return (
            base,
            [*outside, trip("x", 0, end="C_N"), trip("y", 4, end="C_S")],
            [base[0], trip("b", 4, more='type="taxi"')],
        )
    others = [parked("between", "W_C", 90), trip("x", 0, end="C_N"), trip("y", 4, more='type="taxi"')]
    return base, outside + others, [*base, trip("c", 9)]


@pytest.mark.parametrize("faults", [{}, long({"sensor_delay": 3})], ids=["", "late"])
@pytest.mark.parametrize("sensors", SENSORS)
def test_changing_only_what_a_sensor_cannot_see_changes_no_reading(sensors, faults):
    base, hidden, visible = (watch(world(*trips), sensors=sensors, **faults) for trips in hidden_changes(sensors))
    assert seen(base) == seen(hidden) != seen(visible)
    assert seen(base, 1) != seen(hidden, 1) and len(base[-1][0].ids)


@pytest.mark.parametrize("sensors", ["ideal", "camera", long("loops")])
def test_a_dead_sensor_sees_nothing_and_its_approach_is_taken_to_be_busy(sensors):
    few, many = (
        watch(world(*trips), sensors=sensors, sensor_failures=1)
        for trips in ([trip("a", 0, "N_C", "C_S")], [trip("a", 0), trip("b", 4), trip("c", 8, "W_C", "C_E")])
    )
    last = few[-1][0]
    assert seen(few) == seen(many) and last.raw["dead"].all()
    assert ((last.per_approach(last.queued) > 0) == [[False, True, False, True]]).all()  # those at a red


def test_the_seed_alone_says_which_sensors_are_dead_and_who_reports():
    site = site_of({"scenario": "corridor", "sensors": "camera", "sensor_failures": 0.25})
    dead = [Detectors(site.layout, site.coverage, site.conditions, seed).dead for seed in [*range(200), 0]]
    approaches = sum(len(signal.approaches) for signal in site.signals)
    assert dead[0] == dead[-1] != dead[1] and np.mean([*map(len, dead)]) / approaches == pytest.approx(0.25, abs=0.03)
    trips = [trip(n, 2 * n, *roads) for n, roads in enumerate([("N_C", "C_S"), ("S_C", "C_N")] * 70)]
    for share in (0.2, 0.7):
        pairs = watch(world(*trips), sensors="connected", connected_share=share, end=300)
        assert len({name for traffic, _ in pairs for name in traffic.raw["ids"]}) / 140 == pytest.approx(share, abs=0.1)


@pytest.mark.parametrize("reach", [100, 40])
def test_a_camera_has_the_true_place_and_wait_of_each_vehicle_in_range(reach):
    flags = {} if reach == 100 else {"sensor_range": reach}
    pairs = watch(world(*(trip(n, 3 * n) for n in range(8))), sensors="camera", **flags)
    for traffic, truth in pairs:
        near = truth.distance <= reach
        order = truth.distance[near].argsort()
        for name in ("distance", "speed", "wait"):
            assert getattr(traffic, name) == pytest.approx(getattr(truth, name)[near][order])
    assert len(traffic.ids) == (8 if reach == 100 else 6) and truth.distance.max() > 50


def test_a_camera_learns_the_turn_that_most_take():
    turning = watch(world(*(trip(n, 3 * n, "N_C", "C_E") for n in range(14))), sensors="camera")
    guesses = [(traffic.link[0], truth.link[0]) for traffic, truth in turning if len(traffic.link) and len(truth.link)]
    assert guesses[0][0] != guesses[0][1] and guesses[-1][0] == guesses[-1][1]


def test_loops_count_each_vehicle_once_and_their_queue_comes_and_goes_with_the_true_one():
    config = world(*(trip(n, 4 * n) for n in range(7)))
    pairs = watch(config, lambda traffic: np.array([traffic.time >= 70]), sensors="loops", end=120)
    assert sum(traffic.raw["counts"] for traffic, _ in pairs if traffic.time < 70).tolist() == [[0, 7, 0, 0]]
    assert sum(traffic.raw["departures"] for traffic, _ in pairs).tolist()[0][1] in (6, 7)  # none is read in a change
    at_red = next(traffic for traffic, _ in pairs if traffic.time == 69)
    assert at_red.raw["presence"].tolist() == [[0, 1, 0, 0]] and at_red.queued.sum() == 7
    assert max(abs(len(traffic.ids) - (truth.distance < 100).sum()) for traffic, truth in pairs) <= 2
    assert not len(pairs[-1][0].ids)


def test_one_connected_vehicle_at_the_end_of_a_queue_shows_its_length():
    names = [*itertools.islice(named(False), 4), next(named(True))]
    pairs = watch(world(*(trip(name, 3 * at) for at, name in enumerate(names))), sensors="connected")
    traffic = next(traffic for traffic, truth in pairs if truth.queued.sum() == 5)
    assert traffic.raw["ids"].tolist() == names[-1:] and traffic.per_approach()[0, 1] == 5


def test_readings_come_late_by_the_delay():
    pairs = watch(world(trip("a", 0), trip("b", 4)), sensor_delay=5)
    late, true = ([traffic.distance.tolist() for traffic in side] for side in zip(*pairs, strict=True))
    assert late[5:] == true[:-5] and late != true


@pytest.mark.parametrize("sensors", ["camera", long("ideal"), long("loops")])
def test_detections_are_missed_with_their_chance(sensors):
    config = world(*(trip(n, 3 * n) for n in range(6)))
    pairs = [pair for pair in watch(config, sensors=sensors, sensor_miss=0.3, end=280) if pair[0].time > 60]
    share = [
        traffic.raw["presence"][0, 1] if sensors == "loops" else len(traffic.raw["ids"]) / 6 for traffic, _ in pairs
    ]
    assert np.mean(share) == pytest.approx(0.7, abs=0.07)
    if sensors == "camera":  # it bridges the gaps
        assert np.mean([traffic.queued.sum() for traffic, _ in pairs]) > 5.8


@pytest.mark.parametrize("sensors", ["loops", long("camera"), long("connected")])
def test_pedestrians_are_known_by_the_button_alone(sensors):
    pairs = watch(scenario("pedestrian_crossings"), sensors=sensors, end=300)
    for traffic, truth in pairs:
        waiting = truth.queue * truth.layout.link_crossing
        assert (traffic.per_link(traffic.vehicle_class == "pedestrian") == (waiting > 0)).all()
        assert (traffic.raw["button"] == (waiting > 0)).all()
    assert waiting.max() > 1


@pytest.mark.long
@pytest.mark.parametrize(("sensors", "error"), [("camera", 0.25), ("loops", 0.6), ("connected", 0.9)])
def test_the_estimated_queues_of_a_real_city_are_near_the_true_ones(sensors, error):
    rule = Greedy(site_of({"scenario": "cologne8"}).layout, Greedy.Options(), None)
    usual = {"max_green": 60, "max_wait": 120, "decision_interval": 2, "min_green": 5, "end": 27000}
    pairs = watch("cologne8", rule.decide, sensors=sensors, **usual)
    estimated, true = (np.array([own.per_approach(own.queued) for own in side]) for side in zip(*pairs, strict=True))
    assert np.abs(estimated - true).sum() < error * true.sum()


@pytest.mark.long
@pytest.mark.parametrize("sensors", SENSORS)
@pytest.mark.parametrize("name", [name for name in plugins.built_in("tsc.controllers") if name != "rollout"])
def test_every_rule_runs_on_every_sensor(name, sensors):
    options = {"sensors": sensors, "sensor_miss": 0.05, "sensor_delay": 1, "end": 300, "episodes": 1, "quiet": True}
    assert tsc.evaluate("corridor", name, **options).episodes.arrived[0] > 0


@pytest.mark.usefixtures("no_hosts")
def test_a_users_rule_gets_the_raw_readings_and_repeats_through_traci():
    Path("mine.py").write_text(
        "import tsc\nclass Mine(tsc.Controller):\n    def decide(self, traffic):\n"
        "        called = traffic.raw['presence'][0][self.layout.link_approach]\n"
        "        return traffic.best(traffic.per_phase(called))\n"
    )
    options = {"sensors": "loops", "sensor_miss": 0.1, "incidents": 1, "vary_demand": 0.2, "end": 200, "episodes": 1}
    one, other = (
        tsc.evaluate(scenario("plain_cross"), "mine.py:Mine", sumo=how, quiet=True, **options).episodes
        for how in ("libsumo", "traci")
    )
    assert one.equals(other) and one.arrived[0] > 0


def test_the_environment_observes_through_the_sensors_and_rewards_by_the_truth():
    config, found = world(trip("a", 0), trip("b", 4)), []
    for options in ({}, {"sensors": "camera", "sensor_miss": 1}):
        env = ParallelEnv(config, end=70, **options)
        env.reset(1)
        found.append([env.step({"C": 0})[:2] for _ in range(20)][-1])
        env.close()
    (seeing, reward), (blind, same) = found
    assert reward == same and reward["C"] < 0 and seeing["C"][:16].any() and not blind["C"][:16].any()


@pytest.mark.parametrize("fault", ["sensor_miss", "sensor_failures"])
def test_faults_hide_exits_and_the_inside_of_a_junction_from_ideal_sensors_too(fault):
    pairs = watch("corridor", end=150, scale=3, **{fault: 1})
    assert any(truth.exit_queue.any() for _, truth in pairs) and any(truth.inside.any() for _, truth in pairs)
    assert not any(traffic.exit_queue.any() or traffic.inside.any() for traffic, _ in pairs)


def test_a_dead_button_counts_as_pressed_at_a_red():
    traffic = watch(scenario("pedestrian_crossings"), sensors="camera", sensor_failures=1, end=40)[-1][0]
    layout, walkers = traffic.layout, traffic.vehicle_class == "pedestrian"
    assert (traffic.per_link(walkers) == layout.link_crossing * (layout.service[:, 0] == 0)).all()
    assert not layout.link_crossing.take(traffic.link)[~walkers].any()
