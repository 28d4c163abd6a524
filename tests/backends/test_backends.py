"""One contract for all three backends."""

import os
import re
import sys
from pathlib import Path

import pytest
from helpers import (
    COMMAND,
    ROOT,
    alive,
    checkpoint,
    copy_of,
    episodes,
    log,
    namespace,
    output,
    progress,
    record,
    replay,
    started,
    until,
)

REWARD = """
from dataclasses import dataclass
import numpy as np
class Constant:
    @dataclass(frozen=True)
    class Options:
        rate: float = -1.0
    def __init__(self, options):
        self.rate = options.rate
    def __call__(self, traffic):
        return np.full(traffic.layout.count, self.rate)
"""


def training(count):
    """On a scenario with outputs of its own, with a reward from the user's file that has a flag of its own."""
    Path("mine.py").write_text(REWARD)
    return (
        *("train", "--scenario", copy_of("own_outputs"), "--end", 100, "--controller", "dqn", "--episodes", count),
        *("--reward", "mine.py:Constant", "--rate", -2, "--validate-every", count // 2, "--out", "run"),
    )


def assert_contract(count):
    rows, last = episodes("run", "train"), progress("run").iloc[-1]
    assert (
        record("run")["status"] == "done"
        and list(rows["episode"]) == list(range(1, count + 1))
        and rows["seed"].is_unique
    )
    assert last.updates == last.transitions == len(replay("run")["signal"]) == checkpoint("run").facts["updates"]
    assert set(rows["reward"]) == {-2 * (100 - 5)} and checkpoint("run").has("best")
    assert all(Path(f"run/sumo/train-{seed}/run1_loop.xml").exists() for seed in rows["seed"])


def test_the_contract_inline(cli):
    cli(*training(6), "--backend", "inline", "--actors", 2)
    assert_contract(6)
    assert set(re.findall(r"process (\d+)", log("run"))) == {str(os.getpid())}


@pytest.mark.parametrize("backend", ["processes", "ray"])
def test_the_contract(backend):
    prefix = [*namespace(), *COMMAND] if backend == "ray" else COMMAND
    with started(*training(6), "--backend", backend, "--actors", 2, prefix=prefix) as process:
        until(lambda: "start barrier" in log("run") or process.poll() is not None, 200)
        family = process.children(recursive=True)
        assert process.wait(200) == 0, output()
        until(lambda: not alive(family), 10)
    assert_contract(6)
    assert len(set(re.findall(r"process (\d+)", log("run")))) == 4


@pytest.mark.long
def test_no_ray_process_outlives_a_killed_run():
    with started(*training(5000), "--backend", "ray", prefix=[*namespace(), *COMMAND]) as process:
        until(lambda: "start barrier" in log("run"), 200)
        family = process.children(recursive=True)
        process.kill()
        until(lambda: not alive(family), 10)


@pytest.mark.long
@pytest.mark.timeout(900)
def test_two_ray_nodes_without_a_shared_folder_survive_the_loss_of_one(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "tests"), prepend=":")
    script = [*namespace(), sys.executable, ROOT / "tests" / "support" / "two_nodes.py"]
    with started(*training(150), "--actors", 3, "--save-interval", 1, prefix=script) as process:
        assert process.wait(800) == 0, output()
    assert "Ray lost it" in log("run") and len(set(re.findall(r"on node (\w+)", log("run")))) == 2
    assert_contract(150)
