"""The scripts in examples/."""

import runpy
import sys
from pathlib import Path

import pandas as pd
import pytest
from helpers import QUICK, ROOT, episodes, progress, python, record, weights

import tsc

EXAMPLES = ROOT / "examples"


@pytest.mark.long
@pytest.mark.usefixtures("no_pictures")
def test_the_rule_example_and_its_flag(cli, capfd):
    runpy.run_path(str(EXAMPLES / "own_rule.py"), run_name="__main__")
    assert "LongestQueue" in capfd.readouterr().out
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
def test_the_model_example_learns():
    options = {
        "model": f"{EXAMPLES}/own_model.py:Residual",
        "width": 32,
        "end": 900,
        "backend": "inline",
        "quiet": True,
    }
    after, before = (
        tsc.evaluate(controller=tsc.train("single", "dqn", **options, **budget), episodes=1, quiet=True).episodes[
            "delay"
        ]
        for budget in ({"episodes": 6}, {"updates": 0})
    )
    assert after[0] < before[0] / 2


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
def test_the_graph_attention_example_trains_resumes_and_is_compared(cli):
    words = ("--scenario", "double", "--end", 900, "--backend", "inline")
    cli("train", *words, "--controller", f"{EXAMPLES}/graph_attention.py:GraphQ", "--episodes", 3, "--out", "run")
    cli("train", "--resume", "run", "--episodes", 8)
    assert len(episodes("run", "train")) == 8 and progress("run")["prediction_loss"].notna().any()
    tests = tsc.compare("double", ["program", "run"], end=900, episodes=2, quiet=True).episodes
    delays = tests.groupby("controller")["delay"].mean()
    assert delays["run"] < delays["program"]


@pytest.mark.long
def test_the_method_in_the_guide_learns_on_two_networks_to_beat_the_program_of_a_third():
    Path("mine.py").write_text(
        (ROOT / "docs/guides/any-network.md").read_text("utf-8").split("```")[3][len("python") :]
    )
    run = tsc.train(["single", "double"], "mine.py:Mine", timing="resco", end=900, episodes=12, **QUICK)
    mine, program = (
        tsc.evaluate("corridor", name, timing="resco", end=900, episodes=1, quiet=True).episodes["delay"][0]
        for name in (run, "program")
    )
    assert mine < program


@pytest.mark.usefixtures("no_hosts")
@pytest.mark.parametrize(("limit", "binds"), [(20, True), (1000, False)])
def test_the_multiplier_of_the_constrained_example_rises_only_if_waits_come_near_the_limit(limit, binds):
    options = {"timing": "resco", "end": 300, "episodes": 1, "warmup": 10, **QUICK}
    run = tsc.train("single", f"{EXAMPLES}/wait_limit.py:WaitLimit", limit=limit, **options)
    assert (weights(run.path)["multiplier"].item() > 0) == binds


@pytest.mark.long
@pytest.mark.timeout(600)
@pytest.mark.parametrize(("options", "keeps"), [({}, True), ({"multiplier_lr": 0}, False)])
def test_the_constrained_example_keeps_its_limit_by_its_multiplier(options, keeps):
    method = f"{EXAMPLES}/wait_limit.py:WaitLimit"
    run = tsc.train("cologne8", method, timing="resco", episodes=30, **options, **QUICK)
    tests = tsc.evaluate(controller=run, episodes=10, time_series=True, series_period=1, quiet=True)
    assert (pd.read_csv(tests.path / "series.csv")["longest_wait"].max() <= 70) == keeps


@pytest.mark.long
def test_the_torchrl_example_learns_to_beat_the_program():
    program = tsc.evaluate("double", "program", end=900, episodes=1, quiet=True).episodes["delay"][0]
    assert float(python(EXAMPLES / "torchrl_mappo.py").split()[-2]) < program


@pytest.mark.long
def test_the_stable_baselines_example(monkeypatch, capfd):
    monkeypatch.setattr(sys, "argv", ["example", "600"])
    runpy.run_path(str(EXAMPLES / "stable_baselines.py"))
    assert "Delay on test seed 1" in capfd.readouterr().out


@pytest.mark.usefixtures("no_hosts")
def test_the_planner_example_is_short_and_beats_the_program():
    example = EXAMPLES / "own_planner.py"
    planner, program = (
        tsc.evaluate("single", name, end=150, episodes=1, quiet=True).episodes["delay"][0]
        for name in (f"{example}:Planner", "program")
    )
    assert planner < program
    assert example.read_text("utf-8").count("\n") < 40


@pytest.mark.long
@pytest.mark.usefixtures("no_pictures")
def test_the_planner_example_as_a_script(capfd):
    runpy.run_path(str(EXAMPLES / "own_planner.py"), run_name="__main__")
    assert "not ranked" in capfd.readouterr().out


@pytest.mark.long
def test_the_metric_example_as_a_script():
    assert "worst_origin" in python(EXAMPLES / "own_metric.py")
