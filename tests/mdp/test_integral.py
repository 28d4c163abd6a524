"""The integral of a reward, against the records that SUMO itself has written."""

import math
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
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


def driven(config, reward, **options):
    """Run an episode in which each green lasts some 20 s. Returns its totals, its moments, its lamps and its trips."""
    site = site_of({"scenario": config, "end": 300, "sensor_range": 500, **options})
    decisions = Decisions(task_of(site.layout, {"reward": reward, "gamma": 0.9}), durations=False)
    moments = {}
    with Episode(site, Setup(1)) as episode:
        decisions.follow(episode)
        for traffic in decisions_of(episode):
            decisions.accrue(episode.look())
            moments[traffic.time] = decisions.at(traffic)
            episode.request(np.where(traffic.elapsed > 17, traffic.next_in_cycle(), traffic.phase))
        decisions.accrue(episode.look())
        episode.simulation.close()
        trips = ElementTree.parse(episode.launch.trips).findall("tripinfo")
        return decisions.total, moments, episode.launch.lamps_shown(), trips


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
