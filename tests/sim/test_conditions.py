"""Varied demand, cyclic order and people, in SUMO."""

import itertools
import random
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np
import pytest
from helpers import copy_of, episodes, long, plain_sumo, scenario, site_of, task_of
from hypothesis import given
from hypothesis import strategies as st
from lamp_check import greens, recorded_states, spells, violations
from variants import trips_of

import tsc
from tsc.sensing.traffic import TrueTraffic
from tsc.sim.signals.state_machine import Signal
from tsc.sim.truth import Reading, Traveller, Truth


def with_routes(text, name="plain_cross"):
    config = copy_of(name)
    (config.parent / "scenario.rou.xml").write_text(f"<routes>{text}</routes>")
    return config


FLOWS = (
    '<flow id="a" from="N_C" to="C_S" begin="0" end="600" period="6"/>'
    '<flow id="b" from="E_C" to="C_W" begin="0" end="600" period="18"/>'
)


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
