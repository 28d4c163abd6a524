"""`--metric file.py:function` in every command."""

import json
import sys
import tomllib
from pathlib import Path

import pytest
from helpers import COMMAND, QUICK, ROOT, checkpoint, edit, episodes, long, namespace, output, record, started

import tsc
from tsc.commands.results import ComparisonResult
from tsc.commands.tune import tune
from tsc.sim.metrics import Metric

MINE = """
import itertools
import math
from pathlib import Path

import tsc

@tsc.metric(unit="pt", higher_is_better=True)
def gain(trips):
    return -1e-7 * float((Path(__file__).parent / "factor.txt").read_text()) * trips["delay"].mean()

@tsc.metric(higher_is_better=True)
def worst(trips):
    return trips["delay"].mean() - 1000

@tsc.metric(co2=True)
def carbon(trips, pedestrians):
    return trips["co2_kg"].sum() + len(pedestrians)

def queues(traffic):
    return -traffic.per_signal(traffic.queued)

def column(trips):
    return trips["delay"]

def never(trips):
    return math.nan

def broken(trips):
    return trips["dealy"].mean()

def two(trips, more):
    return 0

calls = itertools.count()

def at_first(trips):
    return math.nan if next(calls) else 1

Delay = seed = delay_bus = difference_low = gain_low = min_green = worst
"""
SHORT = ("--scenario", "single", "--end", 60)
TRAINING = {"end": 100, "episodes": 3, "validate_every": 1, "validation_episodes": 1, "warmup": 4, "batch_size": 4}


@pytest.fixture(autouse=True)
def users_files():
    Path("mine.py").write_text(MINE)
    Path("factor.txt").write_text("1")


def waiting(trips):
    return trips["wait"].max()


@pytest.mark.usefixtures("no_workers", "no_figures")
def test_a_comparison_ranks_by_the_metric_as_it_is_now(cli):
    Path("study.toml").write_text("controllers = ['program', 'uniform']\nmetric = 'mine.py:gain'\nepisodes = 1")
    words = ("compare", "--config", "study.toml", *SHORT, "--out", "study")
    assert "gain (pt)" in cli(*words).out
    summary = ComparisonResult(Path("study")).summary
    assert summary["gain"].tolist() == pytest.approx((-1e-7 * summary["delay"]).tolist(), rel=1e-4, abs=0)
    assert summary["best"].tolist() == (summary["delay"] == summary["delay"].min()).tolist()
    assert "mine" not in sys.modules
    for name in {*summary, *episodes("study")} - {"gain", "gain_low", "gain_high"}:
        with pytest.raises(tsc.InputError, match="Rename the function"):
            Metric.named(f"mine.py:{name}")

    assert "0 test episodes" in cli(*words, "--dry-run").out
    edit("factor.txt", "1", "2")
    assert "2 test episodes" in cli(*words, "--dry-run").out
    edit("factor.txt", "2", "1")
    edit("mine.py", "-1e-7", "-2e-7")
    assert "2 test episodes" in cli(*words, "--dry-run").out


@pytest.mark.usefixtures("no_hosts")
def test_validation_keeps_the_weights_that_the_metric_likes_best():
    run = tsc.train("single", "dqn", metric="mine.py:worst", validate_on="double", share=True, **TRAINING, **QUICK)
    validations = episodes(run, "validation")
    assert validations["delay"].nunique() > 1
    assert checkpoint(run).facts["best"]["worst"] == pytest.approx(validations["delay"].max() - 1000, abs=1e-3)
    for name in set(episodes(run)) - {"worst"}:
        with pytest.raises(tsc.InputError, match="Rename the function"):
            Metric.named(f"mine.py:{name}")


@pytest.mark.usefixtures("no_hosts", "no_workers")
def test_evaluate_takes_functions_names_and_the_example(capfd):
    example = ROOT / "examples" / "own_metric.py"
    metrics = [waiting, "mine.py:carbon", f"{example}:fairness", f"{example}:worst_origin"]
    (row,) = tsc.evaluate("single", "program", metric=metrics, end=60, episodes=1).episodes.itertuples()
    assert row.waiting == row.wait_max
    assert row.carbon == pytest.approx(row.co2_kg, abs=1e-4)
    assert 0.25 <= row.fairness < 1
    assert row.worst_origin > row.delay
    assert "worst origin s" in capfd.readouterr().out
    with pytest.raises(tsc.InputError, match="top level"):
        tsc.evaluate("single", "program", metric=lambda trips: 0)


@pytest.mark.usefixtures("no_hosts", "no_workers")
def test_tune_searches_for_the_metric():
    best = tune(
        scenario="single", controller="uniform", metric="mine.py:worst", end=60, trials=3, episodes=1, quiet=True
    )
    rows = [line.split(",") for line in (best.parent / "trials.csv").read_text().splitlines()]
    highest = max(rows[1:], key=lambda row: float(row[1]))
    assert tomllib.loads(best.read_text())[rows[0][2].replace("_", "-")] == pytest.approx(float(highest[2]))


@pytest.mark.usefixtures("no_hosts")
@pytest.mark.parametrize(
    ("metric", "message"),
    [
        ("mine.py", "names a file but nothing in it"),
        ("gone.py:gain", "does not exist"),
        ("mine.py:gian", "Did you mean 'gain'"),
        ("mine.py:two", "is not a metric"),
        ("mine.py:calls", "is not a metric"),
        *((f"mine.py:{name}", "Rename the function") for name in ("Delay", "seed", "delay_bus", "difference_low")),
        ("mine.py:gain,mine.py:gain_low", "another metric"),
        ("mine.py:min_green", "--min-green"),
    ],
)
def test_a_metric_that_cannot_work_is_refused_at_once(refused, metric, message):
    assert message in refused("compare", *SHORT, "--controllers", "dqn", "--vary", "min-green=5,9", "--metric", metric)


@pytest.mark.usefixtures("no_workers")
@pytest.mark.parametrize(
    ("name", "message"),
    [
        long("broken", "KeyError: 'dealy'"),
        ("column", "must return one number, but returned a Series"),
        ("never", "returned nan on seed"),
    ],
)
def test_a_mistake_in_any_metric_shows_before_a_study_trains(cli, request, name, message):
    if name != "broken":
        request.getfixturevalue("no_hosts")
    words = ("compare", *SHORT, "--controllers", "dqn", "--metric", f"delay,mine.py:{name}", "--out", "study")
    assert message in cli(*words, status=1).err
    assert not Path("study/trainings").exists()


@pytest.mark.usefixtures("no_hosts")
def test_a_mistake_ends_a_training_with_its_first_episode():
    with pytest.raises(tsc.RunError, match="returned nan"):
        tsc.train("single", "dqn", metric="mine.py:never", end=60, episodes=100, out="run", **QUICK)
    assert episodes("run").empty


@pytest.mark.long
def test_a_later_nan_does_not_end_a_training_and_is_never_the_best(capfd):
    run = tsc.train("single", "dqn", metric="mine.py:at_first", actors=1, **TRAINING | {"episodes": 6})
    assert episodes(run, "train")["at_first"].isna().tolist() == [False] + [True] * 5
    assert checkpoint(run).facts["best"] is None
    assert "cannot be the best" in capfd.readouterr().out


@pytest.mark.long
@pytest.mark.usefixtures("no_pictures")
@pytest.mark.parametrize("reward", ["queue", "mine.py:queues"])
def test_a_run_keeps_its_metric_and_can_be_tested_by_a_newer_one(cli, reward):
    tsc.train("single", "dqn", metric="mine.py:gain", reward=reward, out="run", **TRAINING, **QUICK)
    edit("mine.py", "-1e-7", "-2e-7")
    newer = tsc.evaluate(controller="run", metric="mine.py:gain", episodes=1, quiet=True).episodes
    assert (newer["gain"] / newer["delay"])[0] == pytest.approx(-2e-7, rel=1e-4)
    Path("mine.py").unlink()
    Path("factor.txt").unlink()
    cli("train", "--resume", "run", "--episodes", 4, "--metric", "mine.py:gain")
    assert "validation gain -0.000" in cli("evaluate", "--controller", "run", "--episodes", 1, "--out", "test").out
    for rows in (episodes("run"), episodes("test")):
        assert (rows["gain"] / rows["delay"]).tolist() == pytest.approx([-1e-7] * len(rows), rel=1e-4)
    cli("plot", "run", "test")


@pytest.mark.long
def test_a_study_trains_again_after_an_edit_and_opens_without_the_file(cli):
    entry = {"controller": "dqn", "validate_every": 1, "warmup": 4, "batch_size": 4}
    options = {"end": 100, "episodes": 2, "train_seeds": 1, "train_episodes": 2, "out": "study", "quiet": True}
    for factor in (1, 3):
        Path("factor.txt").write_text(str(factor))
        result = tsc.compare("single", entries={"program": {}, "dqn": entry}, metric="mine.py:gain", **options)
        assert (result.summary["gain"] / result.summary["delay"]).tolist() == pytest.approx([-1e-7 * factor] * 2, 1e-4)
    trainings = list(Path("study/trainings").glob("*/*/*"))
    assert len(trainings) == 2
    Path("mine.py").unlink()
    assert result.summary["metric_unit"].tolist() == ["pt", "pt"]
    cli("plot", trainings[0])


@pytest.mark.long
@pytest.mark.parametrize("controller", ["uniform", "dqn"])
def test_a_search_runs_again_after_an_edit(cli, controller):
    words = ["tune", *SHORT, "--controller", controller, "--metric", "mine.py:gain", "--trials", 1, "--episodes", 1]
    if controller == "dqn":
        words += ["--train-episodes", 2, "--warmup", 4, "--batch-size", 4]
    scores = []
    for factor in (1, 2):
        Path("factor.txt").write_text(str(factor))
        cli(*words, "--out", "search")
        scores += [json.loads(file.read_text())["score"] for file in Path("search/trials").glob("*.json")]
    assert min(scores) == pytest.approx(2 * max(scores), rel=1e-6, abs=0)


@pytest.mark.long
def test_the_metric_reaches_a_ray_cluster():
    learner = ("--warmup", 4, "--batch-size", 4, "--metric", "mine.py:gain", "--backend", "ray", *SHORT)
    budget = ("--train-episodes", 2, "--train-seeds", 1, "--episodes", 1)
    commands = {
        "run": ("train", "--controller", "dqn", "--episodes", 2, "--actors", 1),
        "study": ("compare", "--controllers", "program,dqn", *budget),
    }
    for folder, words in commands.items():
        with started(*words, *learner, "--out", folder, prefix=[*namespace(), *COMMAND]) as process:
            assert process.wait(250) == 0, output()
        assert episodes(folder)["gain"].notna().all()
    assert record("run")["user_metric"]["metric_unit"] == "pt"
