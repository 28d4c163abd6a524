"""Each episode's SUMO has a fresh process, so nothing piles up and a seed keeps its result."""

import subprocess
import sys

import psutil
import pytest
from helpers import alive, long, until

import tsc
from tsc.envs import ParallelEnv, SingleSignalEnv


def launchers():
    return [child for child in psutil.Process().children() if "tsc.sim.sumo.fresh" in " ".join(child.cmdline())]


def delay(env, seed):
    env.reset(seed=seed)
    steps = 0
    while env.agents:
        steps += 1
        infos = env.step(dict.fromkeys(env.agents, steps // 2 % 4))[4]
    return next(iter(infos.values()))["score"]["delay"]


@pytest.mark.timeout(1500)
@pytest.mark.parametrize("resets", [6, long(2000)])
def test_memory_and_a_seeds_result_stay_level(resets):
    """On this junction SUMO's result depends on where in memory it loaded the network."""
    env, plain = (ParallelEnv("cologne1", timing="resco", end=26000, sumo=how) for how in ("libsumo", "traci"))
    expected = delay(plain, 1)

    def usage():
        until(lambda: not launchers()[0].children())
        return [
            sum(part)
            for part in zip(
                *((p.memory_info().rss, p.num_fds()) for p in [psutil.Process(), *launchers()]), strict=True
            )
        ]

    assert delay(env, 1) == expected
    memory, files = usage()
    for _ in range(2):
        for _ in range(resets // 2):
            env.reset()
        assert delay(env, 1) == expected
    assert usage()[0] - memory < 5 * 2**20 and usage()[1] <= files


def test_a_killed_simulation_is_an_error_and_the_next_episode_runs():
    with SingleSignalEnv("single", end=60) as env:
        for victim in (lambda: launchers()[0].children()[-1], lambda: launchers()[0]):
            env.reset()
            doomed = victim()
            family = [doomed, *doomed.children()]
            doomed.kill()
            until(lambda: not alive(family))  # noqa: B023
            with pytest.raises(ConnectionError, match="SUMO's process ended"):
                env.step(0)
        assert env.reset()[1]["time"] == 5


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
