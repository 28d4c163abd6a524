"""With real sensors, the state machine and SUMO's own logics know only what their detectors show."""

import itertools

import numpy as np
import pytest
from helpers import copy_of, edit, episodes, long, scenario, site_of
from lamp_check import recorded_states, spells
from test_real_sensors import SENSORS, hidden_changes, named, trip, world

from tsc.sensing.sensors import install_sensors
from tsc.sim.conditions.coverage import dead_approaches
from tsc.sim.episode import Episode, Setup

SHORT_LIMITS = {"max_green": 20, "max_wait": 40, "end": 120}


def lamps_and_masks(config, rule=lambda traffic: traffic.phase, **options):
    """At each decision. By default the controller never gives up a green."""
    site, found = site_of({"scenario": config, **SHORT_LIMITS, **options}), []
    with Episode(site, Setup(1)) as episode:
        sense = install_sensors(episode)
        for truth in iter(episode.advance, None):
            traffic = sense(truth)
            found.append((traffic.time, traffic.mask.tolist(), episode.reader.lamps("C")))
            episode.request(rule(traffic))
    return found


def unseen(sensors):
    """Someone whom ideal sensors would show waiting for the red from the east."""
    if sensors == "connected":
        return trip(next(named(False)), 0)
    return trip("outside", 0, more='departPos="-3" departSpeed="13"')  # too fast to stop, so it cannot enter


@pytest.mark.parametrize("order", ["free", long("cyclic")])
@pytest.mark.parametrize("sensors", SENSORS)
def test_changing_only_what_a_sensor_cannot_see_changes_neither_mask_nor_lamps(sensors, order):
    base, hidden, _ = hidden_changes(sensors)
    passing = [trip(next(named(True)), 0, "N_C", "C_S")]
    for one, other in ((base, hidden), (passing, [*passing, unseen(sensors)])):
        configs = [world(*one), world(*other)]
        without, besides = (lamps_and_masks(config, sensors=sensors, phase_order=order) for config in configs)
        assert without == besides
    assert lamps_and_masks(configs[0], phase_order=order) != lamps_and_masks(configs[1], phase_order=order)


@pytest.mark.parametrize(
    ("options", "changes"),
    [
        ({"sensors": "camera"}, False),
        ({"sensors": "loops"}, False),
        ({"sensors": "connected"}, True),
        ({"sensors": "loops", "sensor_failures": 1}, True),
        ({"sensors": "camera", "sensor_miss": 1}, True),
    ],
)
def test_an_empty_red_counts_as_waiting_only_where_the_sensors_cannot_tell(options, changes):
    found = lamps_and_masks(world(trip("a", 0, "N_C", "C_S")), **options)
    assert (len({state for _, _, state in found}) > 1) == changes


@pytest.mark.parametrize("options", [{}, {"sensor_miss": 0.8}, {"sensor_delay": 10}], ids=["", "missed", "late"])
@pytest.mark.parametrize("sensors", ["camera", long("loops")])
def test_one_who_is_seen_at_a_red_is_served_within_the_maximum_wait(sensors, options):
    """It stops 16 s after it sets out."""
    found = lamps_and_masks(world(trip("a", 0)), sensors=sensors, max_green=40, max_wait=60, **options)
    assert 40 < next(time for time, _, state in found if state[4] == "G") <= 16 + 60


def test_a_link_that_has_had_no_call_for_a_quarter_of_an_hour_is_served_in_any_case():
    found = lamps_and_masks(world(unseen("loops")), sensors="loops", end=1000)
    assert 900 < next(time for time, _, state in found if state[4] == "G") <= 940


@pytest.mark.parametrize(("sensors", "held"), [("camera", 10), ("loops", 0), long("connected", 0)])
def test_a_change_holds_only_for_a_vehicle_that_a_sensor_sees_in_the_junction(sensors, held):
    config = copy_of("plain_cross")
    slow = '<vType id="slow" maxSpeed="0.3"/><trip id="c" type="slow" depart="0" departPos="-1" from="N_C" to="C_S"/>'
    edit(config.parent / "scenario.rou.xml", "<routes>", "<routes>" + slow)
    states = recorded_states(config, "uniform", green=10, end=60, sensors=sensors)["C"]
    assert max((length for state, _, length in spells(states, str) if set(state) == {"r"}), default=0) == held


def test_cyclic_order_skips_nothing_where_vehicles_may_be_unseen():
    def skippable(**options):
        options |= {"phase_order": "cyclic", "max_wait": 120, "end": 100}
        found = lamps_and_masks(scenario("actuated"), lambda traffic: traffic.next_in_cycle(), **options)
        return max(np.sum(mask) for _, mask, _ in found) - 2

    assert skippable(sensors="connected") == 0 < skippable(sensors="camera")


@pytest.mark.parametrize("name", ["actuated", "delay-based"])
def test_sumos_logics_lose_the_same_detectors_and_put_them_on_recall(name):
    layout = site_of({"scenario": scenario("plain_cross")}).layout
    seed = next(seed for seed in itertools.count(1) if dead_approaches(layout, 0.3, seed) == {1})  # the east
    north = '<flow id="north" from="N_C" to="C_S" end="200" period="9"/>'
    queue = [trip(number, 2 * number) for number in range(5)]

    def lamps(label, *trips, **options):
        return recorded_states(world(*trips), name, out=label, seed=seed, end=200, **options)["C"]

    empty, busy = lamps("empty", north, sensor_failures=0.3), lamps("busy", north, *queue, sensor_failures=0.3)
    assert empty == busy != lamps("working", north, *queue)
    assert {length for green, _, length in spells(empty, lambda state: state[4] == "G") if green} == {42}
    assert episodes("busy")["lamp_faults"][0] == 0
