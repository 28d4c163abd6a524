"""Incidents, varied demand, cyclic order and people, in SUMO."""

import itertools
import random
from collections import Counter
from contextlib import redirect_stdout
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from helpers import copy_of, episodes, long, plain_sumo, scenario, site_of, task_of
from hypothesis import given
from hypothesis import strategies as st
from lamp_check import greens, recorded_states, spells, violations

import tsc
from tsc.scenario.demand import Demand
from tsc.scenario.variation import Variation
from tsc.sensing.traffic import TrueTraffic
from tsc.sim.conditions.incidents import draw_incidents
from tsc.sim.episode import Episode, Setup
from tsc.sim.state_machine import Signal
from tsc.sim.truth import Reading, Traveller, Truth


def with_routes(text, name="plain_cross"):
    config = copy_of(name)
    (config.parent / "scenario.rou.xml").write_text(f"<routes>{text}</routes>")
    return config


def trips_of(config, controller, seed=1, **options):
    more = {"sumo_args": "--tripinfo-output trips.xml", "episodes": 1, "quiet": True}
    run = tsc.evaluate(config, controller, seed=seed, **more, **options)
    return run.episodes.iloc[0], [
        own.attrib for own in ElementTree.parse(next(run.path.rglob("trips.xml"))).iter("tripinfo")
    ]


# Incidents

FLOWS = (
    '<flow id="a" from="N_C" to="C_S" begin="0" end="600" period="6"/>'
    '<flow id="b" from="E_C" to="C_W" begin="0" end="600" period="18"/>'
)


def test_incidents_fall_on_roads_by_their_traffic_and_keep_clear_of_the_ends():
    site = site_of({"scenario": with_routes(FLOWS), "incidents": 1})
    drawn = draw_incidents(site.scenario, site.busy_roads, 2000, 1)
    roads, lengths = Counter(own.road for own in drawn), {road.id: road.length for road in site.busy_roads}
    assert roads.keys() == {"N_C", "C_S", "E_C", "C_W"} and roads["N_C"] / roads["E_C"] == pytest.approx(3, rel=0.2)
    assert all(15 <= own.position <= lengths[own.road] - 10 and 0 <= own.start <= 450 for own in drawn)
    assert max(own.end - own.start for own in drawn) == 241  # each of these roads has one lane
    wide = site.busy_roads[0]._replace(lanes=(1, 2, 3))
    partial = [own for own in draw_incidents(site.scenario, (wide,), 3000, 1) if len(own.lanes) < 3]
    assert {own.lanes for own in partial} == {(1,), (3,), (1, 2), (2, 3)}
    assert np.mean([own.end - own.start for own in partial]) == pytest.approx(34.5 * 60, rel=0.07)


@pytest.mark.parametrize("timing", ["network", long("cityflow")])
def test_an_incident_delays_traffic_alike_for_every_controller_and_is_no_vehicle(timing):
    config = with_routes(FLOWS)
    site = site_of({"scenario": config, "incidents": 2})
    planned = draw_incidents(site.scenario, site.busy_roads, 2, 1)
    clear, _ = trips_of(config, "program", timing=timing)
    for controller in ("program", "greedy"):
        score, trips = trips_of(config, controller, incidents=2, timing=timing)
        obstacles = [own for own in trips if own["id"].startswith("tsc-")]
        others = [float(own["timeLoss"]) + float(own["departDelay"]) for own in trips if own not in obstacles]
        assert score.vehicles == clear.vehicles == len(others) and score.delay == pytest.approx(
            np.mean(others), abs=1e-3
        )
        assert score.delay > clear.delay + 10 and not score.gridlock and score.keys().equals(clear.keys())
        for own, incident in zip(sorted(obstacles, key=lambda own: own["id"]), planned, strict=True):
            assert own["departLane"] == f"{incident.road}_0"
            assert float(own["departPos"]) == pytest.approx(incident.position, abs=0.01)
            assert float(own["depart"]) - float(own["departDelay"]) == incident.start
            assert float(own["arrival"]) == pytest.approx(incident.end, abs=2)


def test_an_obstacle_does_not_keep_an_open_ended_episode_going():
    config = with_routes('<trip id="a" depart="0" from="N_C" to="C_S"/><trip id="b" depart="4" from="N_C" to="C_S"/>')
    site = site_of({"scenario": config.parent / "scenario.net.xml", "routes": config.parent / "scenario.rou.xml"})
    with Episode(site, Setup(1, programs="", exact=False)) as episode:
        episode.simulation.block("W_C", 0, 50, 3000)
        episode.advance()
        assert episode.time < 200 and episode.finish().metrics["vehicles"] == 2


def test_incidents_leave_the_others_emissions_in_the_score():
    config = with_routes(
        '<vType id="a"><param key="has.emissions.device" value="true"/></vType>'
        + FLOWS.replace("<flow", '<flow type="a"')
    )
    run = tsc.evaluate(config, "program", incidents=3, sumo_args="--tripinfo-output trips.xml", episodes=1, quiet=True)
    emissions = ElementTree.parse(next(run.path.rglob("trips.xml"))).iter("emissions")
    assert run.episodes.co2_kg[0] == pytest.approx(sum(float(own.get("CO2_abs")) for own in emissions) / 1e6, abs=1e-3)


def test_the_search_for_busy_roads_ends_though_a_vehicle_never_arrives(monkeypatch):
    monkeypatch.setattr("tsc.scenario.install.LOAD_SECONDS", 20)
    stop = '<stop lane="N_C_0" endPos="50" duration="1e9"/>'
    routes = with_routes(f'<trip id="a" depart="0" from="N_C" to="C_S">{stop}</trip>').parent / "scenario.rou.xml"
    site = site_of({"scenario": routes.with_name("scenario.net.xml"), "routes": routes, "incidents": 1})
    assert [road.id for road in site.busy_roads] == ["N_C"]


# Varied demand


def test_included_travellers_all_depart_and_a_timetable_in_another_file_holds():
    def trips(*times):
        return "".join(f'<trip id="t{time}" depart="{time}" from="N_C" to="C_S"/>' for time in times)

    config = with_routes(
        '<include href="line.xml"/><flow id="bus" route="line" begin="0" end="600" period="100"/>'
        f'{trips(0, 50, 100)}<include href="later.xml"/>'
    )
    stop = '<stop lane="E_C_0" endPos="50" until="20"/>'
    config.with_name("line.xml").write_text(f'<routes><route id="line" edges="E_C C_W">{stop}</route></routes>')
    config.with_name("later.xml").write_text(f"<routes>{trips(450, 500, 550)}</routes>")
    score, found = trips_of(config, "program", vary_demand=1e-6)
    assert score.vehicles == 12
    assert sorted(float(own["depart"]) for own in found if own["id"][0] == "b") == list(range(0, 600, 100))


def varied(text, seed, spread=0.2):
    Variation(Demand(0, 3600, last=3599), spread, seed).apply(
        root := ElementTree.fromstring(f"<routes>{text}</routes>")
    )
    return root


@given(seed=st.integers(0, 2**31 - 1), spread=st.floats(0.01, 1))
def test_each_flow_between_places_stays_within_the_spread_and_departures_stay_sorted_in_the_hour(seed, spread):
    text = "".join(f'<trip id="{n}" depart="{n * 18}" from="{"ab"[n % 2]}" to="c"/>' for n in range(200))
    root = varied(f'{text}<vType id="late"/>', seed, spread)
    times, trips = [float(own.get("depart")) for own in root[1:]], root[1:]
    assert root[0].tag == "vType" and times == sorted(times) and all(0 <= time <= 3599 for time in times)
    assert len({own.get("id") for own in trips}) == len(trips)
    assert all(
        abs(time - 18 * int(own.get("id").split("~")[0])) <= 150.01 for time, own in zip(times, trips, strict=True)
    )
    assert all(abs(sum(own.get("from") == place for own in trips) - 100) <= 100 * spread + 1 for place in "ab")


def test_the_factors_fill_the_spread_and_differ_between_places_and_seeds():
    text = '<route id="r" edges="a x c"/>' + "".join(
        f'<vehicle id="v{n}" depart="{n}" route="r"/><trip id="t{n}" depart="{n}" from="b" to="c"/>' for n in range(60)
    )
    text += '<interval begin="60" end="660"><flow id="f" from="a" to="c" number="60"/></interval>'
    roots = [varied(text, seed) for seed in range(100)]
    routed, tripped = (np.array([len(root.findall(tag)) for root in roots]) / 60 for tag in ("vehicle", "trip"))
    flows = np.array([float(root.find("interval/flow").get("period")[4:-1]) * 10 for root in roots])
    assert routed.mean() == pytest.approx(1, abs=0.04) and routed.std() == pytest.approx(0.4 / 12**0.5, rel=0.2)
    assert flows == pytest.approx(routed, abs=1 / 60) and abs(np.corrcoef(routed, tripped)[0, 1]) < 0.3


def test_what_keeps_a_timetable_or_lies_outside_the_hour_is_left_alone():
    text = (
        '<trip id="early" depart="-5" from="a" to="b"/><trip id="bus" depart="5" line="7" from="a" to="b"/>'
        '<person id="p" depart="6"><ride from="a" to="b" lines="car"/></person>'
        '<trip id="car" depart="triggered" from="a" to="b"/>'
        '<flow id="f" begin="7" end="99" period="9" from="a" to="b"><stop busStop="s" until="30"/></flow>'
    )
    assert ElementTree.tostring(varied(text, 1, 1)) == ElementTree.tostring(
        ElementTree.fromstring(f"<routes>{text}</routes>")
    )


@pytest.mark.parametrize("name", ["pedestrian_crossings", long("bus_and_bike_lanes"), long("gzipped"), long("bare")])
def test_a_seed_draws_its_own_departures_and_they_are_the_same_for_every_controller(name):
    config = scenario("plain_cross").parent / "scenario.net.xml" if name == "bare" else scenario(name)

    def due(controller, seed, **options):
        _, trips = trips_of(config, controller, seed, end=200, **options)
        times = {
            own["id"]: (200 if float(own["depart"]) < 0 else float(own["depart"])) - float(own["departDelay"])
            for own in trips
        }
        return {name: round(time) for name, time in times.items()}

    first = due("program", 1, vary_demand=0.2)
    assert due("program", 1) != first == due("random", 1, vary_demand=0.2) != due("program", 2, vary_demand=0.2)


# Cyclic order


@pytest.fixture(scope="module")
def rules():
    return site_of({"scenario": scenario("actuated"), "phase_order": "cyclic"}).rules[0]


@given(seed=st.integers(0, 1000), busy=st.floats(0.002, 0.2), stuck=st.floats(0, 1), eager=st.floats(0, 1))
def test_no_requests_skip_a_green_that_someone_waits_for_or_break_the_limits(rules, seed, busy, stuck, eager):
    rng, shown, states, waiting = random.Random(seed), [rules.greens[0]], [], {}
    signal, count = Signal(rules, 0, shown.append, lambda lanes: rng.random() < stuck), len(rules.greens)
    for now in range(0, 600_000, 1000):
        if now >= signal.wake_at and signal.wake(now):
            before = signal.phase
            signal.allowed(now, waiting)
            signal.request(now, rng.randrange(count) if rng.random() < eager else before)
            skipped = [rules.greens[(before + step) % count] for step in range(1, (signal.phase - before) % count)]
            assert not any(rules.signal.links[link].position in greens(state) for link in waiting for state in skipped)
        states.append((now / 1000, shown[-1]))
        for number, link in enumerate(rules.signal.links):
            if link.position in greens(shown[-1]):
                waiting.pop(number, None)
            elif rng.random() < busy:
                waiting.setdefault(number, now)
        assert now - min(waiting.values(), default=now) < 120_000
    assert violations(states, rules.greens, yellow=3) == []


def steps_taken(config, controller, order, **options):
    own = site_of({"scenario": config}).signals[0].plan.greens
    states = recorded_states(config, controller, out=order, phase_order=order, **options)["C"]
    shown = [own.index(state) for state, start, _ in spells(states, str) if state in own and start > 30]
    return {(after - before) % len(own) for before, after in itertools.pairwise(shown)}


@pytest.mark.parametrize("controller", ["random", long("actuated"), long("delay-based")])
def test_in_heavy_traffic_every_green_comes_in_its_turn(controller):
    turns = [(a, b) for a in "NESW" for b in "NESW" if a != b]
    flows = "".join(
        f'<flow id="{a}{b}" from="{a}_C" to="C_{b}" begin="0" end="600" period="5" departLane="best"/>'
        for a, b in turns
    )
    config = with_routes(flows, "actuated")
    assert steps_taken(config, controller, "cyclic", end=400) == {1} != steps_taken(config, controller, "free", end=400)


@pytest.mark.parametrize("timing", ["network", long("resco")])
def test_an_empty_green_may_be_skipped(timing):
    assert 2 in steps_taken(with_routes(FLOWS, "actuated"), "greedy", "cyclic", end=300, timing=timing)
    assert episodes("cyclic")["refused"][0] == 0


# People


def test_person_delay_and_the_delay_of_each_class_follow_from_sumos_own_records():
    config = scenario("bus_and_bike_lanes")
    score = tsc.evaluate(config, "program", episodes=1, occupancy="bus=40, Passenger=1.5", quiet=True).episodes.iloc[0]
    trips = plain_sumo(config, 1)
    delays = np.array([float(own["timeLoss"]) + float(own["departDelay"]) for own in trips])
    types = np.array([own["vType"] for own in trips])
    people = np.select([types == "bus", types == "DEFAULT_VEHTYPE"], [40, 1.5], 1)
    assert score.person_delay == pytest.approx(np.average(delays, weights=people), abs=1e-3)
    for name, kind in (("bus", "bus"), ("bicycle", "bike"), ("passenger", "DEFAULT_VEHTYPE")):
        assert score[f"delay_{name}"] == pytest.approx(delays[types == kind].mean(), abs=1e-3)


def test_pedestrians_count_for_person_delay_and_one_class_has_no_column_of_its_own():
    mixed, cars = (
        tsc.evaluate(scenario(name), "program", episodes=1, end=200, quiet=True).episodes.iloc[0]
        for name in ("pedestrian_crossings", "plain_cross")
    )
    lost = mixed.delay * mixed.vehicles + mixed.person_wait * mixed.persons
    assert mixed.person_delay == pytest.approx(lost / (mixed.vehicles + mixed.persons), abs=1e-3)
    assert mixed.delay_pedestrian == mixed.person_wait > 0 and mixed.delay_passenger == mixed.delay
    assert cars.person_delay == cars.delay and "delay_passenger" not in cars


def test_traffic_has_each_travellers_class_and_occupancy():
    Path("mine.py").write_text(
        "import tsc\nclass Mine(tsc.Controller):\n    def decide(self, traffic):\n"
        "        for name, kind, people in zip(traffic.ids, traffic.vehicle_class, traffic.occupancy):\n"
        "            print(name.startswith('bus'), kind, people)\n        return traffic.phase\n"
    )
    with open("said", "w") as said, redirect_stdout(said):
        tsc.evaluate(scenario("bus_and_bike_lanes"), "mine.py:Mine", episodes=1, end=30, occupancy="bus=40", quiet=True)
    lines = set(Path("said").read_text().splitlines())
    assert {"True bus 40.0", "False passenger 1.0", "False bicycle 1.0"} <= lines and "True passenger 1.0" not in lines


def test_the_person_delay_reward_and_forecast_count_a_bus_once_for_each_rider():
    layout = site_of({"scenario": scenario("plain_cross"), "occupancy": "bus=40"}).layout

    def sensed(role, name):
        task = task_of(layout, {role: name})
        parts = task.parts(role)
        for time in (0, 2):
            bus = Reading.of([Traveller("b", 1, 20.0, 5.0, 0.0, vehicle_class="bus")])
            traffic = TrueTraffic(Truth(layout, time, lambda bus=bus: bus, lambda time=time: {"b": time / 2}))
            found = (task.rates if role == "reward" else task.observe)(parts, traffic)
        return found[0]

    assert (sensed("reward", "time-loss"), sensed("reward", "person-delay")) == (-0.5, -20)
    cars, people = (4 * np.expm1(sensed("observation", name)[:7] / 2) for name in ("forecast", "person-forecast"))
    assert cars.sum() == pytest.approx(1) and people == pytest.approx(40 * cars, rel=1e-4)


@pytest.mark.long
def test_training_for_person_delay_gives_buses_priority():
    config = with_routes(
        '<vType id="bus" vClass="bus"/><flow id="cars" from="N_C" to="C_S" begin="0" end="600" period="exp(0.25)"/>'
        '<flow id="back" from="S_C" to="C_N" begin="0" end="600" period="exp(0.25)"/>'
        '<flow id="bus" type="bus" from="E_C" to="C_W" begin="0" end="600" period="exp(0.02)"/>'
    )
    options = {"occupancy": "bus=40", "episodes": 20, "backend": "inline", "quiet": True}
    cars, people = (
        tsc.evaluate(controller=tsc.train(config, reward=reward, **options), quiet=True).episodes.mean(
            numeric_only=True
        )
        for reward in ("time-loss", "person-delay")
    )
    assert people.person_delay < cars.person_delay and people.delay_bus < cars.delay_bus
    assert people.delay_passenger > cars.delay_passenger
