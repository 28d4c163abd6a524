"""Each episode's SUMO has a fresh process, so nothing piles up and a seed keeps its result."""

import psutil
import pytest
from helpers import alive, long, until

from tsc.envs import ParallelEnv, SingleSignalEnv


def launchers():
    return [child for child in psutil.Process().children() if "tsc.residents.launcher" in " ".join(child.cmdline())]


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
