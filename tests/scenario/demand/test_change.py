"""What --scale and --vary-demand do to particular kinds of demand."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from helpers import DATA, ROOT, long, plain_sumo, scenario
from hypothesis import given
from hypothesis import strategies as st
from variants import first_episode, variant

from tsc.errors import InputError
from tsc.scenario.demand.change import changed_demand
from tsc.scenario.description import ScenarioOptions, load_scenario

FILES = DATA / "demand"
SINGLE, CROSS = ROOT / "networks" / "single.net.xml", FILES / "cross.net.xml"
PLAIN = scenario("plain_cross").with_name("scenario.net.xml")
WEST, NORTH = 'from="W_C" to="C_E"', 'from="N_C" to="C_S"'


def loaded(network, routes, end):
    return load_scenario(ScenarioOptions(scenario=str(network), routes=(str(routes),), end=str(end)))[0]


def written(text, end=3600, folder=Path()):
    (folder / "mine.rou.xml").write_text(f"<routes>{text}</routes>")
    return loaded(PLAIN, folder / "mine.rou.xml", end)


def mean_count(demand, scale=1, spread=0, seeds=20):
    return np.mean([len(changed_demand(demand, scale, spread, seed)) for seed in range(seeds)])


def departures(root):
    return {traveller.get("id"): float(traveller.get("depart")) for traveller in root}


@pytest.mark.parametrize("scale", [0.5, 2])
def test_small_poisson_flows_are_scaled(scale):
    assert mean_count(loaded(SINGLE, FILES / "tiny.rou.xml", 300), scale) == pytest.approx(60 * scale, rel=0.1)


@pytest.mark.parametrize(
    "times",
    [
        'begin="0" number="2" period="exp(0.1)"',  # it began before the scenario
        long('begin="0" number="2" probability="0.02"'),
        long('begin="20" number="2" period="exp(0.02)"'),
        long('begin="20" end="23" probability="0.3"'),
    ],
)
def test_random_flows_that_are_cut_short_send_as_many_as_in_sumo(times):
    config = variant(routes="".join(f'<flow id="f{number}" {times} {WEST}/>' for number in range(1500)))
    words = "--begin 10 --end 70 --step-length 0.5"
    demand, _ = load_scenario(ScenarioOptions(scenario=str(config), sumo_args=words))
    by_sumo = len(plain_sumo(config, 1, *words.split()))
    assert mean_count(demand, 1.5, seeds=3) / 1.5 == pytest.approx(by_sumo, abs=4 * by_sumo**0.5)


@pytest.mark.parametrize(
    ("network", "routes", "end", "vehicles"),
    [(SINGLE, "quarter", 900, 26), (SINGLE, "short_flows", 300, 60), (CROSS, "od", 3600, 452), (CROSS, "off", 600, 10)],
)
def test_regular_flows_keep_their_count_when_varied(network, routes, end, vehicles):
    demand = loaded(network, FILES / f"{routes}.rou.xml", end)
    assert demand.demand.vehicles == vehicles
    assert mean_count(demand, spread=0.001) == pytest.approx(vehicles, abs=0.3)


@pytest.mark.parametrize("options", [{"vary_demand": 0.001}, {"scale": 3}, long({"vary_demand": 0.2})])
def test_an_empty_road_has_no_delay(options):
    green = f"--additional-files {FILES / 'green.add.xml'}"
    assert first_episode(CROSS, routes=FILES / "cars.rou.xml", end=3600, sumo_args=green, **options).delay == 0


def test_a_regular_flow_stays_on_whole_steps():
    changed = changed_demand(written(f'<flow id="f" begin="0" end="600" period="10" {WEST}/>'), 1.3, 0, 1)
    assert np.diff(list(departures(changed).values())) == pytest.approx([10 / 1.3] * 77, abs=1)
    assert all(time.is_integer() for time in departures(changed).values())


def test_riders_and_their_cars_keep_their_times_when_varied():
    row = first_episode(PLAIN, routes=FILES / "riders.rou.xml", end=900, vary_demand=0.2)
    assert (row.vehicles, round(row.delay, 2)) == (30, 14.46)


@pytest.mark.parametrize(("scale", "spread"), [(1, 0.001), (1, 1), (0.1, 0), (3, 0)])
def test_a_bus_whose_stop_is_in_a_distribution_keeps_its_timetable(scale, spread):
    times = departures(changed_demand(loaded(CROSS, FILES / "bus.rou.xml", 600), scale, spread, 1))
    assert {name: time for name, time in times.items() if name.startswith("bus")} == {"bus": 100}


def test_cars_that_share_a_line_are_dropped_with_their_drivers():
    cars = f'<flow id="car" begin="triggered" number="20" line="pool" {WEST}/>'
    drivers = f'<personFlow id="driver" begin="0" number="20"><ride {WEST} lines="pool"/></personFlow>'
    changed = changed_demand(written(cars + drivers), 0.25, 0, 1)
    assert Counter(traveller.tag for traveller in changed) == {"trip": 5, "person": 5}


@pytest.mark.parametrize("way", [long(WEST + ">{}"), '><route edges="W_C C_E">{}</route>'])
def test_the_later_vehicles_of_a_flow_park_until_later_as_in_sumo(way):
    stop = '<stop lane="C_E_0" endPos="80" parking="true" until="200"/>'
    config = variant(routes=f'<flow id="f" begin="0" number="3" period="100" {way.format(stop)}</flow>')
    assert first_episode(config, vary_demand=0.2).travel_time == pytest.approx(first_episode(config).travel_time, abs=1)


@pytest.fixture(scope="module")
def two_ways(tmp_path_factory):
    trips = "".join(f'<trip id="{n}" depart="{n * 18}" {(WEST, NORTH)[n % 2]}/>' for n in range(200))
    return written(trips, folder=tmp_path_factory.mktemp("demand"))


@given(seed=st.integers(0, 2**31 - 1), spread=st.floats(0.01, 1))
def test_varied_trips_stay_within_the_spread_and_near_their_times_in_order(two_ways, seed, spread):
    changed = changed_demand(two_ways, 1, spread, seed)
    times = departures(changed)
    assert len(times) == len(changed)
    assert list(times.values()) == sorted(times.values())
    assert all(0 <= time < 3600 and time.is_integer() for time in times.values())
    assert all(abs(time - 18 * int(name)) <= min(150, 750 * spread) for name, time in times.items() if "~" not in name)
    starts = Counter(trip.get("from") for trip in changed)
    assert all(abs(starts[place] - 100) <= 100 * spread + 1 for place in ("W_C", "N_C"))


def test_the_factors_fill_the_spread_and_differ_between_places_and_seeds():
    text = '<route id="r" edges="W_C C_E"/>'
    text += "".join(
        f'<vehicle id="v{n}" depart="{n}" route="r"/><trip id="t{n}" depart="{n}" {NORTH}/>' for n in range(60)
    )
    demand = written(f'{text}<interval begin="60" end="660"><flow id="f" {WEST} number="60"/></interval>')
    counts = [Counter(name[0] for name in departures(changed_demand(demand, 1, 0.2, seed))) for seed in range(100)]
    routed, tripped, flows = (np.array([count[kind] for count in counts]) / 60 for kind in "vtf")
    assert routed.mean() == pytest.approx(1, abs=0.04)
    assert routed.std() == pytest.approx(0.4 / 12**0.5, rel=0.2)
    assert flows == pytest.approx(routed, abs=1.01 / 60)
    assert abs(np.corrcoef(routed, tripped)[0, 1]) < 0.3


def test_a_seed_gives_one_list(two_ways):
    first, again, other = (ElementTree.tostring(changed_demand(two_ways, 1.5, 0.2, seed)) for seed in (1, 1, 2))
    assert first == again != other


def test_inspect_leaves_services_out_of_the_scale(cli, no_pictures):
    bus = f'<flow id="bus" line="7" begin="0" end="600" number="10" {WEST}/>'
    cars = f'<flow id="car" begin="0" end="600" number="20" {WEST}/>'
    assert "about 70 vehicles" in cli("inspect", "--scenario", variant(routes=bus + cars), "--scale", 3).out


@pytest.mark.parametrize(
    ("times", "words", "expected"),
    [
        ('begin="0" end="999999999" period="10"', (), "100,000,000 travellers in one episode, and the limit is 2,000"),
        ('begin="0" end="3600" period="1"', ("--scale", 1000), "3,600,000 travellers"),
        ('begin="0" end="999999999" number="2"', (), "past the limit of 30 days"),
    ],
)
def test_too_much_demand_is_refused(refused, times, words, expected):
    Path("huge.rou.xml").write_text(f'<routes><flow id="f" {times} {WEST}/></routes>')
    assert expected in refused("inspect", "--scenario", PLAIN, "--routes", "huge.rou.xml", *words)


def test_a_schedule_cannot_scale_past_the_limit_or_a_saved_state(two_ways):
    with pytest.raises(InputError, match="the limit is 2,000,000"):
        changed_demand(two_ways, 20_000, 0, 1)
    with pytest.raises(InputError, match="saved state holds a part"):
        changed_demand(replace(two_ways, state=True), 2, 0, 1)


def test_a_schedule_that_cannot_be_followed_is_refused_before_the_run(refused):
    words = ("--scenario", variant(routes=f'<flow id="f" begin="0" period="0.01" {WEST}/>'), "--out", "run")
    assert "travellers in one episode" in refused("train", *words, "--scale-schedule", "linear:1:100")
    assert not Path("run").exists()


BUS = f'<flow id="bus" line="1" begin="0" period="600" {WEST}/>'


def rider(name, lines, time=0):
    return f'<person id="{name}" depart="{time}"><ride {WEST} lines="{lines}"/></person>'


@pytest.mark.parametrize("scale", [0.5, 1.5, 2])
def test_riders_of_a_line_keep_it_though_a_person_and_a_car_have_its_name(scale):
    demand = written(BUS + f'<trip id="1" depart="0" {WEST}/>' + "".join(rider(n, 1, n) for n in range(10)))
    assert [ride.get("lines") for ride in changed_demand(demand, scale, 0, 1).iter("ride")] == ["1"] * int(10 * scale)


def test_cars_are_copied_with_riders_who_take_any_vehicle_or_whom_a_stop_expects():
    stop = '<stop lane="N_C_0" endPos="50" triggered="person" expected="friend"/>'
    text = f'<trip id="parked" depart="triggered" {WEST}/>{rider("driver", "ANY")}'
    text += f'<trip id="lift" depart="0" {NORTH}>{stop}</trip>'
    text += f'<person id="friend" depart="0"><ride {NORTH} lines="ANY"/></person>'
    changed = changed_demand(written(text), 2, 0, 1)
    names = {"parked", "driver", "lift", "friend"}
    assert {traveller.get("id") for traveller in changed} == names | {f"{name}~1" for name in names}
    assert {stop.get("expected") for stop in changed.iter("stop")} == {"friend", "friend~1"}


def test_a_fleet_of_taxis_is_not_scaled():
    fleet = '<vType id="cab"><param key="has.taxi.device" value="true"/></vType>'
    fleet += f'<trip id="taxi" type="cab" depart="0" {WEST}/>'
    changed = changed_demand(written(fleet + rider("fare", "taxi")), 3, 0, 1)
    assert Counter(traveller.tag for traveller in changed) == {"trip": 1, "person": 3}


def test_new_travellers_take_no_id_that_the_scenario_has():
    trips = "".join(f'<trip id="{name}" depart="0" {WEST}/>' for name in ("1.2", "car", "car~1"))
    changed = changed_demand(written(f'<flow id="1" begin="0" number="2" {WEST}/>{trips}'), 2, 0, 1)
    assert len(departures(changed)) == 10


def test_an_episode_that_starts_later_has_the_later_walkers_and_no_rider_without_a_vehicle():
    text = f'<personFlow id="w" begin="0" end="500" period="10"><walk {WEST}/></personFlow>'
    text += f'<trip id="car" depart="0" {WEST}/>{rider("early", "car", "triggered")}'
    text += f'<flow id="cars" begin="0" end="100" period="50" {WEST}/>{rider("also", "cars", "triggered")}'
    text += f'<trip id="bus" line="7" depart="0" {WEST}/>{rider("conductor", "bus", "triggered")}'
    changed = changed_demand(written(text), 1, 0, 1, skip=150)
    assert list(departures(changed.iter("person")).values()) == list(range(150, 500, 10))


@pytest.mark.parametrize("options", [{}, {"vary_demand": 0.001}])
def test_a_triggered_flow_is_charged_from_its_boarding(options):
    def delay(cars, **options):
        drivers = (
            f'<personFlow id="p" begin="0" number="3" period="90" departPos="1"><ride {WEST} lines="c"/></personFlow>'
        )
        return first_episode(variant(routes=cars + drivers), **options).delay

    singles = "".join(f'<trip id="f.{number}" depart="triggered" line="c" {WEST}/>' for number in range(3))
    assert delay(f'<flow id="f" begin="triggered" number="3" line="c" {WEST}/>', **options) == delay(singles) < 60
