"""The Python API, users' own code, the environments, the examples and the package."""

import os
import runpy
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from gymnasium.utils.env_checker import check_env
from helpers import QUICK, ROOT, episodes, long, progress, record, scenario
from pettingzoo.test import parallel_api_test, parallel_seed_test

import tsc
from tsc.cli.reference import reference
from tsc.envs import ParallelEnv, SingleSignalEnv

EXAMPLES = ROOT / "examples"


def python(*words, **options):
    done = subprocess.run([sys.executable, *map(str, words)], capture_output=True, text=True, timeout=250, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("kind", ["script", long("notebook")])
def test_the_api_needs_no_main_guard(kind):
    """A notebook's code has no file, as with `python -c`."""
    code = (
        "import tsc\nprint('once')\n"
        "run = tsc.train('single', 'dqn', end=100, episodes=2, quiet=True)\n"
        "print(type(run.progress).__name__, len(tsc.evaluate(controller=run, episodes=2, quiet=True).episodes))"
    )
    Path("script.py").write_text(code)
    assert python(*(["script.py"] if kind == "script" else ["-c", code])).split() == ["once", "DataFrame", "2"]


def test_the_api_raises_input_errors():
    with pytest.raises(tsc.InputError, match="Did you mean '--episodes'"):
        tsc.evaluate("single", "greedy", episode=1)


def test_the_examples_are_short():
    assert [len(path.read_text().splitlines()) < 40 for path in EXAMPLES.glob("*.py")] == [True] * 4


def test_the_rule_example_and_its_flag(cli):
    assert "LongestQueue" in python(EXAMPLES / "own_rule.py")
    for bonus in (0, 50):
        cli(
            "evaluate",
            "--scenario",
            "single",
            "--controller",
            f"{EXAMPLES}/own_rule.py:LongestQueue",
            "--bonus",
            bonus,
            "--end",
            300,
            "--episodes",
            1,
            "--out",
            bonus,
        )
    assert episodes("50")["delay"][0] > episodes("0")["delay"][0]


@pytest.mark.long
def test_the_reward_example():
    assert "delay" in python(EXAMPLES / "own_reward.py")
    assert record(next(Path("runs").glob("*dqn")))["options"]["power"] == 1.5


@pytest.mark.long
def test_the_algorithm_example_learns(cli):
    words = (
        "train",
        "--scenario",
        "single",
        "--end",
        900,
        "--controller",
        f"{EXAMPLES}/own_algorithm.py:SoftQ",
        "--temperature",
        0.02,
    )
    cli(*words, "--episodes", 6, "--out", "run")
    cli(*words, "--updates", 0, "--backend", "inline", "--out", "untrained")
    after, before = (
        tsc.evaluate(controller=run, episodes=1, quiet=True).episodes["delay"][0] for run in ("run", "untrained")
    )
    assert after < before and progress("run")["loss"].notna().any()


@pytest.mark.long
def test_the_stable_baselines_example(monkeypatch, capfd):
    monkeypatch.setattr(sys, "argv", ["example", "600"])
    runpy.run_path(str(EXAMPLES / "stable_baselines.py"))
    assert "Delay on test seed 1" in capfd.readouterr().out


def test_an_own_observation():
    Path("mine.py").write_text(
        "import numpy as np\ndef clock(traffic):\n    return np.full((traffic.layout.count, 2), traffic.time / 100)\n"
    )
    run = tsc.train("single", "a2c", observation="mine.py:clock", end=100, episodes=1, **QUICK)
    trace = pd.read_csv(tsc.evaluate(controller=run, episodes=1, trace=True, quiet=True).path / "trace.csv")
    assert np.allclose(trace["obs_1"], trace["time"] / 100) and record(run)["signature"]["inputs"] == 5


def test_an_entry_point():
    Path("plugin-1.dist-info").mkdir()
    Path("plugin-1.dist-info/METADATA").write_text("Metadata-Version: 2.1\nName: plugin\nVersion: 1\n")
    Path("plugin-1.dist-info/entry_points.txt").write_text("[tsc.controllers]\nlongest = own_rule:LongestQueue\n")
    words = ("evaluate", "--scenario", "single", "--controller", "longest", "--bonus", 1, "--end", 100, "--episodes", 2)
    python("-m", "tsc", *words, "--out", "run", env={**os.environ, "PYTHONPATH": f"{Path.cwd()}{os.pathsep}{EXAMPLES}"})
    assert record("run")["options"]["bonus"] == 1 and len(episodes("run")) == 2


@pytest.mark.parametrize(
    ("body", "expected"),
    [("return 1 / 0", "ZeroDivisionError"), ("return (", "SyntaxError"), ("return [0, 0, 0]", "one number for each")],
)
@pytest.mark.parametrize("workers", [1, 2])
def test_an_error_in_the_users_file_shows_their_traceback(cli, body, expected, workers):
    Path("mine.py").write_text(
        f"import tsc\nclass Mine(tsc.Controller):\n    def decide(self, traffic):\n        {body}\n"
    )
    message = cli(
        "evaluate", "--scenario", "single", "--controller", "mine.py:Mine", "--workers", workers, status=1
    ).err
    assert expected in message and "tsc/" not in message and ('mine.py", line 4' in message or "each" in expected)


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


def test_the_flag_reference_is_current():
    assert (ROOT / "docs" / "flags.md").read_text(encoding="utf-8") == reference(), "run `make docs`"


@pytest.mark.long
@pytest.mark.timeout(900)
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_demo_works_when_installed_outside_the_checkout(source):
    subprocess.run(["git", "clone", "--quiet", ROOT, "clone"], check=True, timeout=120)
    target = f"git+{Path('clone').resolve().as_uri()}"
    if source == "wheel":
        python("-m", "build", "--wheel", "--outdir", "dist", "clone")
        target = next(Path("dist").glob("*.whl"))
    python("-m", "venv", "env")
    subprocess.run(
        ["env/bin/pip", "install", "--quiet", "-c", ROOT / "constraints.txt", target], check=True, timeout=600
    )
    done = subprocess.run(["env/bin/tsc-run", "demo"], capture_output=True, text=True, timeout=180, check=True)
    assert "less delay than the program" in done.stdout
    subprocess.run(
        ["env/bin/tsc-run", "compare", "--scenario", "grid", "--controllers", "program", "--end", "60"],
        check=True,
        timeout=120,
    )


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("@dataclass\n    class Options:\n        scale: float = 0.2", "'scale', which is one of tsc's"),
        ("class Options:\n        a = 1", "not a dataclass"),
    ],
)
def test_options_that_cannot_become_flags_are_refused(refused, options, expected):
    Path("mine.py").write_text(
        f"import tsc\nfrom dataclasses import dataclass\nclass Mine(tsc.Controller):\n    {options}\n"
    )
    assert expected in refused("evaluate", "--scenario", "single", "--controller", "mine.py:Mine")


def test_an_environment_outlives_the_thread_that_reset_it():
    with SingleSignalEnv("single", end=60, sumo="traci") as env:
        with ThreadPoolExecutor(1) as thread:
            thread.submit(env.reset).result(60)
        assert [env.step(0)[4]["time"] for _ in range(3)] == [7, 9, 11]
