"""The PettingZoo and Gymnasium environments."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import sumolib
from gymnasium.utils.env_checker import check_env
from helpers import ROOT, long, scenario
from pettingzoo.test import parallel_api_test, parallel_seed_test

import tsc
from tsc.envs import ParallelEnv, SingleSignalEnv


@pytest.mark.parametrize("timing", ["network", "resco"])
def test_pettingzoos_own_checks(timing):
    env = ParallelEnv("double", end=200, timing=timing)
    parallel_api_test(env, num_cycles=300)
    env.close()
    parallel_seed_test(lambda: ParallelEnv("double", end=100, timing=timing))


@pytest.mark.filterwarnings("ignore:.*not having a spec")
def test_gymnasiums_own_checks():
    with SingleSignalEnv("double", signal="B1", end=200, render_mode="rgb_array") as env:
        check_env(env)
    with pytest.raises(tsc.InputError, match="signal='A1'"):
        SingleSignalEnv("double")


def test_the_state_joins_the_observations_up_to_the_last():
    env = ParallelEnv("corridor", end=40, frame_stack=2)
    with pytest.raises(tsc.RunError, match="reset"):
        env.state()
    observations, states = env.reset(seed=1)[0], set()
    while True:
        assert env.state().tolist() == [x for agent in env.possible_agents for x in observations[agent]]
        assert env.state() in env.state_space
        states.add(env.state().tobytes())
        if not env.agents:
            break
        observations = env.step(dict.fromkeys(env.agents, 1))[0]
    assert len(states) > 3


def test_the_graph_of_a_corridor_is_a_chain_in_the_order_of_the_agents():
    env = ParallelEnv("corridor")
    network = sumolib.net.readNet(str(ROOT / "networks" / "corridor.net.xml"))
    places = np.array([network.getNode(agent).getCoord() for agent in env.possible_agents])
    apart, place = np.abs(places[:, :1] - places[:, 0]), places[:, 0].argsort().argsort()
    adjacent, metres, position = env.graph
    assert np.array_equal(adjacent, np.abs(place[:, None] - place) == 1) and np.isinf(metres[~adjacent]).all()
    assert metres[adjacent] == pytest.approx(apart[adjacent], abs=30) and position == pytest.approx(places, abs=5)


def test_frames_show_each_moment_up_to_the_last_and_change_nothing():
    frames, scores = [], []
    for mode in (None, "rgb_array"):
        with SingleSignalEnv("single", end=20, render_mode=mode) as env:
            info = env.reset(seed=1)[1]
            while "score" not in info:
                info = env.step(1)[4]
                frames.append(env.render())
            scores.append(info["score"])
    plain, drawn = frames[: len(frames) // 2], np.array(frames[len(frames) // 2 :])
    assert scores[0] == scores[1] and set(plain) == {None}
    assert drawn.dtype == np.uint8 and drawn.shape[3] == 3 and len({frame.tobytes() for frame in drawn}) == len(drawn)
    assert all((drawn[-1] == colour).all(2).any() for colour in [(0x00, 0x9E, 0x73), (0xC0, 0x20, 0x00)])  # lamps
    with pytest.raises(tsc.InputError, match="Choose from: rgb_array"):
        ParallelEnv("single", render_mode="human")


def test_two_open_environments_both_score_as_evaluate_does():
    """Both ask for phase 0 for ever, so only the safety limits change their lamps."""
    Path("mine.py").write_text(
        "import tsc\nclass Mine(tsc.Controller):\n    def decide(self, traffic):\n        return 0 * traffic.phase\n"
    )
    places = ["single", scenario("actuated")]
    envs = [SingleSignalEnv(place, end=300) for place in places]
    infos, forbidden = [env.reset(seed=4)[1] for env in envs], 0
    while not all("score" in info for info in infos):
        for at, env in enumerate(envs):
            if "score" not in infos[at]:
                forbidden += not env.action_masks()[0]
                _, reward, terminated, truncated, infos[at] = env.step(0)
                assert reward <= 0 and not terminated and truncated == ("score" in infos[at])
    assert forbidden > 0
    for place, info in zip(places, infos, strict=True):
        row = tsc.evaluate(place, "mine.py:Mine", end=300, seed=4, episodes=1, quiet=True).episodes.iloc[0]
        assert info["score"] == row.drop(["kind", "seed"]).to_dict()


def test_an_environment_outlives_the_thread_that_reset_it():
    with SingleSignalEnv("single", end=60, sumo="traci") as env:
        with ThreadPoolExecutor(1) as thread:
            thread.submit(env.reset).result(60)
        assert [env.step(0)[4]["time"] for _ in range(3)] == [7, 9, 11]


@pytest.mark.parametrize("sumo", ["libsumo", long("traci")])
def test_vector_environments_work_after_one_was_opened(sumo):
    code = f"""
import gymnasium
from tsc.envs import SingleSignalEnv
make = lambda: SingleSignalEnv("single", end=60, sumo={sumo!r})
first = make()
first.reset(seed=1)
many = gymnasium.vector.AsyncVectorEnv([make, make])
many.reset(seed=1)
for _ in range(8):
    together, alone = many.step([1, 1])[0], first.step(1)[0]
print((together[0] == alone).all(), (together[1] == alone).all())
many.close()
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=100)
    assert done.stdout.split() == ["True", "False"], done.stderr


@pytest.mark.parametrize("actions", [1, [0], {"A1": "north"}, {"A1": [0, 1], "B1": [0, 1]}])
def test_a_step_with_the_wrong_kind_of_actions_says_what_it_needs(actions):
    env = ParallelEnv("double", end=30)
    env.reset()
    with pytest.raises(tsc.InputError, match=r"as in step\(\{'A1': 0\}\)"):
        env.step(actions)
    env.close()
