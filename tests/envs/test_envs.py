"""The PettingZoo and Gymnasium environments."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from gymnasium.utils.env_checker import check_env
from helpers import long, scenario
from pettingzoo.test import parallel_api_test, parallel_seed_test

import tsc
from tsc.envs import ParallelEnv, SingleSignalEnv


@pytest.mark.parametrize("timing", ["network", "resco"])
def test_pettingzoos_own_checks(timing):
    env = ParallelEnv("double", end=200, timing=timing)
    parallel_api_test(env, num_cycles=300)
    env.close()
    parallel_seed_test(lambda: ParallelEnv("double", end=100, timing=timing))


def test_gymnasiums_own_checks():
    with SingleSignalEnv("double", signal="B1", end=200) as env:
        check_env(env, skip_render_check=True)
    with pytest.raises(tsc.InputError, match="signal='A1'"):
        SingleSignalEnv("double")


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
