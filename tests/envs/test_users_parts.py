"""An environment runs a user's observations and rewards in SUMO's process."""

import copy
import gc
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from helpers import alive, edit, until

from tsc.envs import SingleSignalEnv

PARTS = """
import os, numpy as np

def constant(traffic):
    return np.full(traffic.layout.count, 1.0)

def process(traffic):
    return np.full((traffic.layout.count, 1), os.getpid())

def failing(traffic):
    if traffic.time > 10:
        raise KeyError("too late")
    return constant(traffic)
"""
linux = pytest.mark.skipif(sys.platform != "linux", reason="only there does an episode have a process")


@pytest.fixture(autouse=True)
def parts():
    Path("mine.py").write_text(PARTS)


def rewards(env):
    env.reset(seed=1)
    steps = [env.step(number // 2 % 2) for number in range(6)]
    env.close()
    return [step[1] for step in steps]


def made(**options):
    return SingleSignalEnv("single", timing="resco", end=100, **options)


@linux
def test_an_edit_shows_in_the_next_environment_and_not_in_an_earlier_one():
    before = made(reward="mine.py:constant")
    edit("mine.py", "1.0", "25.0")
    assert rewards(made(reward="mine.py:constant")) == [250] * 6
    assert rewards(before) == [10] * 6


def test_a_copy_of_an_environment_outlives_the_original():
    env = copy.deepcopy(made(reward="mine.py:constant"))
    gc.collect()
    assert rewards(env) == [10] * 6


def test_an_error_comes_out_as_itself_with_the_users_line():
    with pytest.raises(
        KeyError, match=r"(?s)too late.*mine.py\", line 12, in failing" if sys.platform == "linux" else ""
    ):
        rewards(made(reward="mine.py:failing"))


@linux
def test_an_environment_that_is_dropped_leaves_no_process():
    env = made(observation="mine.py:process")
    process = psutil.Process(int(env.reset()[0][0]))
    assert process.pid != os.getpid()
    del env
    until(lambda: not alive([process]))


def test_it_gives_the_same_from_threads_and_without_a_fork(monkeypatch):
    expected = rewards(made())
    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(rewards, [made() for _ in range(3)])) == [expected] * 3
    monkeypatch.setattr("tsc.sim.sumo.fresh.AVAILABLE", False)
    assert rewards(made()) == expected


@linux
@pytest.mark.long
def test_a_killed_program_leaves_no_process_and_no_folder(tmp_path):
    script = """
from tsc.envs import SingleSignalEnv
env = SingleSignalEnv("single", reward="mine.py:constant")
env.reset()
print(flush=True)
input()
"""
    (temporary := tmp_path / "temporary").mkdir()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with psutil.Popen([sys.executable, "-c", script], env={**os.environ, "TMPDIR": str(temporary)}, **pipes) as program:
        program.stdout.readline()
        family = program.children(recursive=True)
        program.send_signal(signal.SIGKILL)
    until(lambda: not alive(family))
    assert len(family) == 2
    assert not list(temporary.iterdir())
