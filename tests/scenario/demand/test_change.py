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
    theirs = len(plain_sumo(config, 1, *words.split()))
    assert mean_count(demand, 1.5, seeds=3) / 1.5 == pytest.approx(theirs, abs=4 * theirs**0.5)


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


def test_the_later_vehicles_of_a_flow_park_until_later_as_in_sumo():
    stop = '<stop lane="C_E_0" endPos="80" parking="true" until="200"/>'
    config = variant(routes=f'<flow id="f" begin="0" number="3" period="100" {WEST}>{stop}</flow>')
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
