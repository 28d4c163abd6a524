"""One contract for all three backends."""

import re
import sys
import tempfile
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
    assert set(rows["reward"]) == {-2 * 100} and checkpoint("run").has("best")
    assert all(Path(f"run/sumo/train-{seed}/run1_loop.xml").exists() for seed in rows["seed"])


def test_the_contract_inline(cli):
    cli(*training(6), "--backend", "inline", "--actors", 2)
    assert_contract(6)
    assert len(set(re.findall(r"process (\d+)", log("run")))) == 1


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


LATE_READER = """
import sys
from pathlib import Path
import numpy as np
HERE = Path(__file__).parent
def reward(traffic):
    if traffic.time < 30:
        return np.zeros(traffic.layout.count)
    sys.path.append(str(HERE.parent / "lib"))
    import near, far
    (HERE / "note.txt").write_text("from a node")
    bonus = sum(int(path.read_text()) for path in (HERE.parent / "data").glob("*.txt"))
    return np.full(traffic.layout.count, -(near.K + far.K + bonus + int((HERE / "k.txt").read_text())))
"""
ON_A_BLIND_NODE = """
import os, subprocess, sys, tempfile, time
import ray, tsc
from pathlib import Path
START = [str(Path(sys.executable).parent / "ray"), "start", "--block", "--num-cpus=2", "--object-store-memory=99000000"]
HIDDEN = ["unshare", "--mount", "sh", "-c", 'mount -t tmpfs none "$PWD" && cd / && exec "$@"', "sh"]
head = subprocess.Popen(
    [*HIDDEN, *START, "--head", "--port=6399", "--include-dashboard=false", f"--temp-dir={sys.argv[1]}"],
    stdout=open("head.txt", "w"),
)
try:
    while head.poll() is None and "--block" not in Path("head.txt").read_text():
        time.sleep(0.1)
    ray.init("127.0.0.1:6399")
    task = {"scenario": "single", "end": 100, "reward": "code/mine.py:reward", "warmup": 1, "backend": "ray"}
    tsc.train(controller="dqn", episodes=2, actors=1, max_restarts=0, out="run", **task)
    assert ray.nodes()[0]["NodeID"][:8] in Path("run/log.txt").read_text()
    for k in "112":
        Path("lib/far.py").write_text(f"K = {k}0")
        tsc.compare(controllers="dqn", train_episodes=1, train_seeds=1, episodes=1, out="study", **task)
finally:
    ray.shutdown()
    head.terminate()
    head.wait(60)
"""


@pytest.mark.long
@pytest.mark.timeout(900)
def test_a_scripts_cluster_gets_the_files_that_are_first_read_on_its_node():
    files = {"code/mine.py": LATE_READER, "code/near.py": "K = 1", "lib/far.py": "K = 10", "code/k.txt": "100"}
    for name, text in {**files, "data/a.txt": "1000", "code/unread.txt": "0"}.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
    prefix = [*namespace(), sys.executable, "-c", ON_A_BLIND_NODE]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, started(folder, prefix=prefix) as process:
        assert process.wait(800) == 0, output()
    assert [2 * reward % 1111 for reward in episodes("run", "train")["reward"]] == [0, 0]  # half seconds count
    assert episodes("run", "train")["reward"].max() < 0
    kept = {path.relative_to("run/code").as_posix() for path in Path("run/code").rglob("*.*")}
    assert kept == {*files, "data/a.txt", "snapshot.json"}
    assert {path.read_text() for path in Path("run").glob("code-output*/note.txt")} == {"from a node"}
    assert output().count("were done before") == 1
    assert len(list(Path("study").rglob("result.json"))) == 2
