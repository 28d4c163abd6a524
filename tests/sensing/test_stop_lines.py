"""Sensors lie at the line where vehicles stop, which may be set back from the lane's end."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from helpers import edit, long, site_of
from lamp_check import recorded_states
from test_real_sensors import named, trip, watch, world

import tsc
from tsc.controllers.sumo.delay_based import DelayBased

BIKE_BOX = '<stopOffset value="5" exceptions="bicycle"/>'
DEEP = '<stopOffset value="30"/>'
TYPES = '<vType id="bike" vClass="bicycle"/><vType id="shy" sigma="0" jmStoplineGap="8"/>'


def set_back(*trips, of_edge="", of_lane=""):
    """A crossing whose four approaches have these stop offsets."""
    config = world(TYPES, *trips)
    network = config.parent / "scenario.net.xml"
    lanes = r'(<lane id="[NESW]_C_0"[^>]*)/>'
    network.write_text(re.sub(lanes, rf"{of_edge}\1>{of_lane}</lane>", network.read_text()))
    return config


@pytest.mark.parametrize(
    ("of_edge", "of_lane", "kind"),
    [
        (BIKE_BOX, "", "DEFAULT_VEHTYPE"),
        (BIKE_BOX, "", "bike"),
        ("", DEEP, "DEFAULT_VEHTYPE"),
        (DEEP, '<stopOffset value="12" vClasses="taxi"/>', "taxi"),
        (DEEP, '<stopOffset value="12" vClasses="taxi"/>', "DEFAULT_VEHTYPE"),
        ("", "", "shy"),
        long(BIKE_BOX, "", "shy"),
        long('<stopOffset value="12" vClasses="all"/>', "", "bike"),
    ],
)
def test_whoever_waits_first_covers_the_loop(of_edge, of_lane, kind):
    config = set_back(trip("a", 0, more=f'type="{kind}"'), of_edge=of_edge, of_lane=of_lane)
    traffic, truth = watch(config, sensors="loops")[-1]
    assert traffic.raw["presence"].tolist() == [[0, 1, 0, 0]]
    assert traffic.queued.tolist() == [True]
    if kind != "shy":  # who does stand far from the line
        assert truth.distance == pytest.approx([1], abs=0.1)


@pytest.mark.parametrize("sensors", ["ideal", "camera"])
def test_a_car_that_stands_in_a_bike_box_is_in_the_queue(sensors):
    trips = trip("b", 0, more='type="bike" departPos="-1"'), trip("a", 0, more='departPos="-10"')
    config = set_back(*trips, of_lane='<stopOffset value="30" exceptions="bicycle"/>')
    traffic, _ = watch(config, sensors=sensors, end=20)[-1]
    assert sorted(traffic.distance[traffic.queued]) == pytest.approx([0, 1], abs=0.1)


@pytest.mark.parametrize("sensors", ["ideal", "camera", long("loops")])
def test_the_range_counts_from_the_stop_line(sensors):
    trips = [trip(number, 3 * number) for number in range(9)]
    usual, moved = (
        watch(set_back(*trips, of_edge=offset), sensors=sensors, sensor_range=50)[-1][0] for offset in ("", DEEP)
    )
    assert len(usual.ids) >= 7
    assert np.sort(moved.distance) == pytest.approx(np.sort(usual.distance), abs=0.5)


def test_a_connected_vehicle_shows_the_length_of_a_queue_that_is_set_back():
    pairs = watch(set_back(trip(next(named(True)), 0), of_edge=DEEP), sensors="connected", end=25)
    assert next(traffic for traffic, truth in pairs if truth.queued.any()).per_approach()[0, 1] == 1


def test_one_who_has_passed_the_line_no_longer_asks_for_its_green():
    pairs = watch(set_back(trip("a", 0, "N_C", "C_S"), of_edge=DEEP), end=20)
    distances = np.concatenate([truth.distance for _, truth in pairs])
    assert (np.diff(distances) < 0).all()
    assert 0 < distances[-1] < 14


def test_a_vehicle_at_the_line_calls_the_green_of_actuated_and_extends_it():
    trips = [trip(number, 2 * number) for number in range(12)]
    passing = '<flow id="north" from="N_C" to="C_S" end="100" period="3"/>'
    options = {"call_range": 20, "end": 80}
    usual, moved = (
        recorded_states(set_back(passing, *trips, of_edge=offset), "actuated", out=out, **options)["C"]
        for out, offset in (("usual", ""), ("moved", DEEP))
    )
    greens = [sum(state[4] == "G" for _, state, _ in states) for states in (usual, moved)]
    assert greens[0] > 20
    assert greens[1] == pytest.approx(greens[0], abs=4)


def test_the_detectors_of_delay_based_cover_their_range_before_the_line():
    config = set_back(trip("a", 0), of_edge=DEEP)
    layout = site_of({"scenario": config}).layout
    root = ElementTree.fromstring(DelayBased(layout, DelayBased.Options(detector_range=20), None).programs())
    zone = root.find("laneAreaDetector[@lane='E_C_0']")
    assert float(zone.get("length")) == 20 + 29
    assert root.find("tlLogic/param[@key='E_C_0']").get("value") == zone.get("id")


@pytest.mark.long
@pytest.mark.parametrize(
    ("controller", "sensors"),
    [("greedy", "ideal"), ("greedy", "loops"), ("actuated", "ideal"), ("delay-based", "ideal")],
)
def test_a_bike_box_costs_no_delay(controller, sensors):
    flows = [
        f'<flow id="{start}" from="{start}_C" to="C_{end}" end="600" vehsPerHour="{rate}" departSpeed="max"/>'
        for start, end, rate in (("E", "W", 700), ("W", "E", 700), ("N", "S", 200), ("S", "N", 200))
    ]
    delays = []
    for offset in ("", BIKE_BOX):
        config = set_back(*flows, of_edge=offset)
        edit(config.parent / "scenario.rou.xml", 'sigma="0" speedDev="0"', "")
        delays.append(tsc.evaluate(config, controller, sensors=sensors, episodes=5, quiet=True).episodes.delay.mean())
    assert delays[1] == pytest.approx(delays[0], rel=0.1)
