"""A study that is killed, or loses a Ray node, gives the tables of an undisturbed one."""

import json
import signal
import sys
from pathlib import Path

import pytest
from helpers import COMMAND, QUICK, ROOT, copy_of, namespace, output, record, started, until

import tsc

pytestmark = [pytest.mark.long, pytest.mark.timeout(900)]
WORDS = ("compare", "--config", "study.toml", "--out")
REWARD = """
from pathlib import Path

def Mine(traffic):
    return -traffic.queue.sum(1) * float(Path(__file__).with_name("weight.txt").read_text())
"""


@pytest.fixture
def undisturbed(cli):
    """The scenario, the reward and the first weights are all in this folder, which the second node cannot see."""
    Path("mine.py").write_text(REWARD)
    Path("weight.txt").write_text("0.5")
    copy_of("plain_cross")
    tsc.train("single", "dqn", share=True, reward="mine.py:Mine", end=60, episodes=1, out="first", **QUICK)
    Path("study.toml").write_text(
        "scenario = ['double', './copy/scenario.sumocfg']\nend = 400\nepisodes = 4\ntrain-seeds = 2\n"
        "train-episodes = 6\nsave-interval = 0.2\nvary.scale = [0.8, 1]\n[entries.greedy]\n[entries.Ours]\n"
        "controller = 'dqn'\nshare = true\nreward = 'mine.py:Mine'\nload-weights = './first'\n"
    )
    cli(*WORDS, "calm")
    return tables("calm")


def tables(folder):
    return [Path(folder, name).read_text() for name in ("episodes.csv", "summary.csv", "table.tex", "overall.csv")]


def test_killed_and_restarted(cli, undisturbed):
    with started(*WORDS, "run") as process:
        until(lambda: list(Path("run").glob("episodes/**/*.json")) and list(Path("run").glob("**/checkpoints/0*")))
        process.kill()
    assert "running" in [
        json.loads(file.read_text())["status"] for file in Path("run").glob("trainings/*/*/*/run.json")
    ]
    assert "test episodes were done before" in cli(*WORDS, "run").out and tables("run") == undisturbed


def test_on_two_ray_nodes_with_one_killed(cli, undisturbed, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "tests"), prepend=":")
    script = [*namespace(), sys.executable, ROOT / "tests" / "support" / "two_nodes.py"]
    with started(*WORDS, "run", prefix=script) as process:
        assert process.wait(800) == 0, output()
    assert tables("run") == undisturbed
    training = next(Path("run").glob("trainings/double/*/seed-0-*"))
    assert record(training)["options"] == record(Path("calm", *training.parts[1:]))["options"]
    assert "0 trainings and 0 test episodes" in cli(*WORDS, "run", "--dry-run").out
    cli("evaluate", "--controller", training, "--episodes", 1)


def test_a_search_on_ray_scores_a_setting_as_this_machine_does(cli):
    Path("mine.py").write_text(REWARD)
    Path("weight.txt").write_text("0.5")
    words = (
        "tune",
        "--scenario",
        copy_of("plain_cross"),
        "--end",
        200,
        "--controller",
        "dqn",
        "--reward",
        "mine.py:Mine",
    )
    words += ("--search", "lr", "--trials", 3, "--train-episodes", 2, "--episodes", 1, "--workers", 1, "--out")
    cli(*words, "here")
    with started(*words, "there", "--backend", "ray", prefix=[*namespace(), *COMMAND]) as process:
        assert process.wait(400) == 0, output()
    assert Path("there/trials.csv").read_text() == Path("here/trials.csv").read_text()
    assert record(next(Path("there").glob("trainings/trial-2-*")))["status"] == "done"


@pytest.mark.parametrize("workers", [1, 2])
def test_a_search_that_is_killed_and_interrupted_ends_as_an_undisturbed_one(cli, workers):
    words = ("tune", "--scenario", "single", "--end", 900, "--controller", "uniform", "--trials", 18, "--episodes", 2)
    words += ("--workers", workers, "--out")
    cli(*words, "calm")
    for trials, stop in ((3, signal.SIGKILL), (7, signal.SIGINT), (12, signal.SIGKILL)):  # the first ten are random
        with started(*words, "run") as process:
            until(lambda trials=trials: len(list(Path("run").glob("trials/*.json"))) >= trials)
            process.send_signal(stop)
            assert process.wait(60) != 0
    cli(*words, "run")
    for name in ("trials.csv", "best.toml"):
        assert Path("run", name).read_text() == Path("calm", name).read_text()
    assert len(list(Path("run").glob("trials/*.json"))) == 18
