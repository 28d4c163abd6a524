"""The integral of a reward, against the records that SUMO itself has written."""

import math
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from helpers import QUICK, copy_of, decisions_of, edit, episodes, long, replay, site_of, task_of

import tsc
from tsc.envs import ParallelEnv
from tsc.mdp.decisions import Decisions
from tsc.sim.episode import Episode, Setup
from tsc.store.tables import read_frame

REWARDS = """
def switching(traffic):
    return -1.0 * traffic.changing

class Clock:
    since_last_call = True
    last = 0.0

    def __call__(self, traffic):
        mean, self.last = (self.last + traffic.time) / 2, traffic.time
        return mean + 0 * traffic.phase

def clock(traffic):
    return traffic.time + 0 * traffic.phase

def outside(traffic):
    return traffic.vehicles.outside

def of_vehicles(name):
    return lambda traffic: traffic.vehicles.per_signal(getattr(traffic.vehicles, name))

co2, fuel, stops, braking = map(of_vehicles, ("co2", "fuel", "stops", "hard_braking"))
"""
# Nobody turns, so nobody stands inside the junction, where `queue` does not count.
STRAIGHT_ON = "".join(
    f'<flow id="{start}" from="{start}_C" to="C_{end}" end="300" vehsPerHour="400" departLane="best"/>'
    for start, end in ("NS", "EW", "SN", "WE")
)
TIMINGS = [("network", 1), ("resco", 1), ("cityflow", 1), ("resco", 0.5), long("network", 0.1), long("cityflow", 0.2)]


@pytest.fixture(autouse=True)
def rewards():
    Path("mine.py").write_text(REWARDS)


def driven(config, reward, settings=None, records=False, **options):
    """Run an episode in which each green lasts some 20 s. Returns its totals, its moments, its lamps and its trips.

    The `settings` are the reward's options. With `records`, SUMO writes down each vehicle at each step.
    """
    site = site_of({"scenario": config, "end": 300, "sensor_range": 500, **options})
    decisions = Decisions(task_of(site.layout, {"reward": reward, "gamma": 0.9, **(settings or {})}), durations=False)
    moments = {}
    outputs = {"emission-output": Path("emitted.xml").absolute(), "fcd-output": Path("moved.xml").absolute()}
    outputs |= {"fcd-output.attributes": "speed,acceleration", "precision": 6}
    with Episode(site, Setup(1, settings=outputs if records else {})) as episode:
        decisions.follow(episode)
        for traffic in decisions_of(episode):
            decisions.accrue(episode.look())
            moments[traffic.time] = decisions.at(traffic)
            episode.request(np.where(traffic.elapsed > 17, traffic.next_in_cycle(), traffic.phase))
        decisions.accrue(episode.look())
        episode.simulation.close()
        trips = ElementTree.parse(episode.launch.trips).findall("tripinfo")
        return decisions.total, moments, episode.launch.lamps_shown(), trips


def recorded(file):
    """The vehicles in one of SUMO's outputs of each step, each with its `time`, and without the obstacles."""
    steps = ElementTree.parse(file).iter("timestep")
    rows = pd.DataFrame([step.attrib | vehicle.attrib for step in steps for vehicle in step])
    numbers = {"time", "CO2", "fuel", "acceleration"} & set(rows)
    return rows[~rows["id"].str.startswith("tsc-")].astype(dict.fromkeys(numbers, float))


def crossing(step=1):
    config = copy_of("plain_cross")
    edit(config, "</time>", f'<step-length value="{step}"/></time>')
    (config.parent / "scenario.rou.xml").write_text(f"<routes>{STRAIGHT_ON}</routes>")
    return config


@pytest.mark.parametrize(("timing", "step"), TIMINGS)
def test_the_integrals_are_those_of_sumos_records(timing, step):
    config = crossing(step)
    total, _, lamps, trips = driven(config, "queue,mine.py:switching", timing=timing)
    stood = sum(float(trip.get("waitingTime")) for trip in trips)
    greens = site_of({"scenario": config}).signals[0].plan.greens
    shown = [(float(time), state) for time, _, _, state in lamps] + [(300, "")]
    changing = sum(end - start for (start, state), (end, _) in pairwise(shown) if state not in greens)
    assert min(stood, changing) > 20
    assert total[0] == pytest.approx([-stood, -changing])


@pytest.mark.parametrize(
    ("step", "options"),
    [
        (1, {"timing": "network", "incidents": 3}),
        (0.5, {"timing": "resco"}),
        long(1, {"timing": "cityflow"}),
        long(1, {"timing": "resco", "sumo": "traci"}),
    ],
)
def test_what_vehicles_emit_and_how_they_drive_adds_up_to_sumos_records(step, options):
    rewards = "mine.py:co2,mine.py:fuel,mine.py:stops,mine.py:braking"
    total, _, _, trips = driven(crossing(step), rewards, records=True, **options)
    grams = recorded("emitted.xml")[["CO2", "fuel"]].sum() * step / 1000
    stops = sum(int(trip.get("waitingCount")) for trip in trips if not trip.get("id").startswith("tsc-"))
    braking = (recorded("moved.xml")["acceleration"] < -3.4).sum() * step
    assert min(stops, braking) > 10
    # An incident that begins slows down those just behind it, after SUMO has written its record.
    assert total[0] == pytest.approx([*grams, stops, braking], rel=1e-3 if "incidents" in options else 1e-6)


def test_the_co2_reward_charges_a_vehicle_until_it_has_pulled_away():
    plain = ("cooperation", "spill_weight", "overdue_weight", "entry_bonus", "distance_credit", "energy_credit")
    total, _, _, trips = driven(crossing(), "co2", dict.fromkeys(plain, 0), records=True, timing="resco")
    outside = sum(float(trip.get("departDelay")) for trip in trips)
    emitted = recorded("emitted.xml")
    last_seen = emitted[emitted["lane"].str.contains("_C_")].groupby("id")["time"].max()
    charged = emitted[emitted["time"] <= emitted["id"].map(last_seen) + 11]
    assert charged["lane"].str.startswith("C_").any()
    assert -total[0, 0] == pytest.approx(charged["CO2"].sum() / 1000 + 1.5 * outside)


def test_the_credits_of_the_co2_reward_are_for_metres_and_kinetic_energy():
    config, plain = crossing(), {"cooperation": 0, "spill_weight": 0, "overdue_weight": 0, "entry_bonus": 0}
    flow = '<flow id="a" type="van" from="W_C" to="C_E" period="11" end="100" departSpeed="3" arrivalPos="30"/>'
    (config.parent / "scenario.rou.xml").write_text(f"<routes><vType id='van' mass='3000'/>{flow}</routes>")
    total, _, _, _ = driven(config, "co2", plain, records=True, timing="resco")
    speeds = recorded("moved.xml").astype({"speed": float}).groupby("id")["speed"]
    credits = 0.22 * speeds.sum().sum() + 0.27 * (speeds.last() ** 2).sum() / 2
    credits *= 3000 / 1500
    assert -total[0, 0] == pytest.approx(recorded("emitted.xml")["CO2"].sum() / 1000 - credits)


def test_the_co2_reward_counts_those_who_wait_to_enter_as_idling():
    config, plain = crossing(), {"cooperation": 0, "spill_weight": 0, "overdue_weight": 0, "entry_bonus": 0}
    kind = '<vType id="clean" emissionClass="Zero"/>'
    flow = '<flow id="a" type="clean" from="W_C" to="C_E" number="20" period="1"/>'
    (config.parent / "scenario.rou.xml").write_text(f"<routes>{kind}{flow}</routes>")
    total, _, _, trips = driven(config, "co2,mine.py:outside", plain | {"distance_credit": 0, "energy_credit": 0})
    seconds = sum(float(trip.get("departDelay")) for trip in trips)
    assert seconds > 20
    assert total[0] == pytest.approx([-1.5 * seconds, seconds])


def test_each_step_is_discounted_to_the_signals_last_decision():
    _, moments, _, _ = driven("double", "mine.py:clock")
    for row in range(2):
        times = [time for time, moment in moments.items() if moment.deciding[row]]
        assert len({end - start for start, end in pairwise(times)}) > 1
        for start, end in pairwise(times):
            instants = np.arange(start + 0.0005, end, 0.001)
            integral = (np.ceil(instants) * 0.9 ** (instants - start)).sum() * 0.001
            found = moments[end].reward[row, 0], moments[end].discount[row]
            assert found == pytest.approx((integral, 0.9 ** (end - start)))


def test_a_reward_that_gives_its_mean_keeps_its_column_beside_a_rate():
    total, moments, _, _ = driven(crossing(), "mine.py:Clock,mine.py:clock")
    assert total[0] == pytest.approx([(300**2 - min(moments) ** 2) / 2, sum(range(301))])


def test_an_environment_charges_twenty_changes_of_three_seconds():
    env = ParallelEnv("corridor", timing="resco", reward="mine.py:switching")
    env.reset(seed=1)
    earned = 0.0
    for step in range(1, 21):
        actions = dict.fromkeys(env.agents, 0) | {env.agents[0]: step % 2}
        earned += sum(env.step(actions)[1].values())
    env.close()
    assert earned == -60


def test_a_trace_and_a_training_charge_each_change():
    task = {"timing": "resco", "reward": "mine.py:switching", "gamma": 0.9, "end": 300, "episodes": 1}
    tsc.evaluate("single", "uniform", trace=True, out="trace", quiet=True, **task)
    trace = read_frame(Path("trace/trace.csv"), ("reward",))
    three_seconds = (1 - 0.9**3) / math.log(0.9)
    assert list(trace.reward) == pytest.approx(list((trace.action != trace.phase) * three_seconds), abs=1e-4)

    run = tsc.train("single", "dqn", n_step=1, validate_every=0, out="run", **task, **QUICK)
    changes = np.isclose(replay(run.path)["reward"], three_seconds).sum()
    assert changes > 0
    assert list(episodes(run.path, "train").reward) == [-3 * changes]
