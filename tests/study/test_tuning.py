"""The search for options behind `tune`."""

import tomllib
from pathlib import Path

import pytest
from helpers import damaged, edit, episodes, record

import tsc
from tsc.store.tables import read_frame

SHORT = ("tune", "--scenario", "single", "--end", 60, "--episodes", 1)


def trials_of(folder):
    return read_frame(Path(folder, "trials.csv"), ("trial", "delay"))


@pytest.mark.usefixtures("no_workers", "no_figures")
def test_tune_continues_and_its_file_is_read_by_evaluate_and_compare(cli):
    words = (
        "tune",
        "--scenario",
        "single",
        "--end",
        300,
        "--controller",
        "sotl",
        "--mu",
        4,
        "--episodes",
        1,
        "--out",
        "tuned",
    )
    cli(*words, "--trials", 4)
    first = Path("tuned/trials.csv").read_text()
    cli(*words, "--trials", 8)
    trials, best = (
        read_frame(Path("tuned/trials.csv"), ("trial", "delay")),
        tomllib.loads(Path("tuned/best.toml").read_text()),
    )
    assert (
        Path("tuned/trials.csv").read_text().startswith(first) and len(trials) == 8 and trials["theta"].nunique() == 8
    )
    assert best["mu"] == 4 and best["theta"] == trials.loc[trials["delay"].idxmin(), "theta"]
    cli("evaluate", "--config", "tuned/best.toml", "--seed", 1_001_000, "--episodes", 1, "--out", "again")
    assert episodes("again")["delay"][0] == trials["delay"].min()
    result = tsc.compare("single", "sotl,sotl@tuned/best.toml", end=300, episodes=2, quiet=True)
    assert (
        record(result)["entries"]["sotl@tuned/best.toml"]["theta"] == best["theta"]
        and result.summary["delay"].is_unique
    )


@pytest.mark.usefixtures("no_workers")
def test_tune_trains_an_algorithm(cli):
    words = (
        "--train-episodes",
        2,
        "--trials",
        3,
        "--episodes",
        1,
        "--workers",
        1,
        "--search",
        "lr",
        "hidden=8|16",
        "dueling",
    )
    cli("tune", "--scenario", "single", "--end", 100, "--controller", "dqn", *words, "--out", "tuned")
    trials = read_frame(Path("tuned/trials.csv"), ("trial", "delay"))
    assert trials["delay"].notna().all()
    (training,) = Path("tuned").glob("trainings/trial-2-*")
    assert float(record(training)["options"]["lr"]) == trials["lr"][2]


@pytest.mark.long
@pytest.mark.timeout(900)
def test_tune_improves_sotl_on_test_seeds(cli):
    cli("tune", "--scenario", "double", "--controller", "sotl", "--trials", 40, "--out", "tuned")
    assert tsc.compare("double", "sotl,tuned/best.toml", quiet=True).summary["verdict"][1] == "better"


@pytest.mark.usefixtures("no_workers")
def test_tune_tries_no_setting_twice_and_searches_in_the_metrics_direction(cli):
    words = ("tune", "--scenario", "single", "--end", 200, "--controller", "uniform", "--episodes", 1, "--out", "t")
    usual = record(tsc.evaluate("single", "uniform", end=30, episodes=1, quiet=True))["options"]["green"]
    words += ("--search", f"green=6|{usual:g}|90|150")
    said = cli(*words, "--metric", "throughput").out
    trials = read_frame(Path("t/trials.csv"), ("trial", "throughput"))
    assert list(trials.trial) == [0, 1, 2, 3] and "ends after 4 trials" in said
    assert trials.green[0] == usual and set(trials.green) == {6, usual, 90, 150}
    assert f"throughput: {trials.throughput.max():.2f}" in said and trials.throughput.min() < trials.throughput.max()


@pytest.mark.usefixtures("no_workers")
def test_a_search_that_lost_some_trials_ends_as_it_did(cli):
    words = (*SHORT, "--controller", "uniform", "--trials", 13, "--out", "t")  # the first ten are random
    cli(*words)
    before = trials_of("t")
    next(Path("t/trials").glob("trial-11-*")).unlink()
    file = next(Path("t/trials").glob("trial-3-*"))
    damaged(file, "cut")
    said = cli(*words).out
    assert f"{file} is damaged" in said
    assert said.count("] trial ") == 2
    assert trials_of("t").equals(before)


@pytest.mark.usefixtures("no_workers")
def test_a_trial_that_is_refused_or_makes_no_update_fails_with_its_cause(cli):
    words = (*SHORT, "--controller", "dqn", "--train-episodes", 1)
    assert (
        "Trial 1 failed: Its training made no update" in cli(*words, "--search", "warmup=1000|1000", "--out", "t").out
    )
    assert list(trials_of("t").delay.isna()) == [False, True]
    assert "warmup" not in tomllib.loads(Path("t/best.toml").read_text())
    assert "Trial 1 failed: " in cli(*words, "--search", "actor-priorities", "--out", "t").out
    assert "made no update" in cli(*words, "--warmup", 1000, status=1).err


@pytest.mark.long
def test_a_trial_whose_setting_names_a_file_runs_again_when_that_changes(cli):
    Path("paper").mkdir()
    Path("paper/mine.py").write_text("def reward(traffic):\n    return -traffic.queue.sum(1)\n")
    Path("paper/search.toml").write_text("controller = 'dqn'\nsearch = 'reward=delay|mine.py:reward'")
    words = (*SHORT, "--config", "paper/search.toml", "--train-episodes", 2, "--workers", 1, "--out")
    cli(*words, "t")
    assert "] trial " not in cli(*words, "t").out
    edit("paper/mine.py", "-traffic", "traffic")
    assert cli(*words, "t").out.count("] trial ") == 1
    cli(*words, "fresh")
    assert trials_of("t").equals(trials_of("fresh"))
    assert len(list(Path("t/code").glob("*/mine.py"))) == 2


@pytest.mark.usefixtures("no_workers")
def test_the_best_options_of_another_controller_are_not_replaced(cli, refused):
    words = (
        "tune",
        "--scenario",
        "single",
        "--end",
        30,
        "--episodes",
        1,
        "--trials",
        1,
        "--out",
        "out",
        "--controller",
    )
    cli(*words, "uniform")
    assert "holds a search of uniform" in refused(*words, "sotl")
    assert "uniform" in Path("out/best.toml").read_text()
