"""Entries that have a name, or several trainings."""

import shutil
from pathlib import Path

import pytest
from helpers import QUICK, episodes

import tsc
from tsc.analysis.curves import run_figures

pytestmark = pytest.mark.usefixtures("no_workers", "no_figures")
SHORT = ("--scenario", "double", "--end", 100, "--episodes", 2)


def test_named_runs_that_are_joined_are_one_entry_with_several_trainings(cli, trained):
    other = tsc.train("double", "dqn", end=60, episodes=1, seed=1, out="study/lr=1+2", **QUICK).path
    shutil.copytree(other, "study/b")
    Path("study/s.toml").write_text(f"controllers = ['Rule = greedy', 'Ours={trained}+./b', './lr=1+2']")
    said = cli("compare", *SHORT, "--config", "study/s.toml", "--baseline", "Rule", "--out", "c").out
    rows = episodes("c")
    assert list(rows.controller.unique()) == ["Rule", "Ours", "./lr=1+2"]
    assert "controllers: 3" in said
    for number, run in enumerate((trained, other)):
        alone = tsc.evaluate(controller=run, end=100, episodes=2, quiet=True).episodes
        assert list(rows[(rows.controller == "Ours") & (rows.train_seed == number)].delay) == list(alone.delay)
    assert "over test seeds and trainings" in said
    assert "8 of 8" in cli("compare", *SHORT, "--config", "study/s.toml", "--out", "c").out


def test_a_learning_curve_does_not_pass_off_the_warm_up_rule_as_the_learner(trained):
    rows = episodes(trained, "train")
    assert list(rows.warm_up) == [1, 0, 0, 0]
    (axes,) = run_figures({"run": rows}, {}, {}, {})[0][1].axes
    assert list(axes.lines[0].get_ydata()) == pytest.approx([float("nan"), *rows.delay[1:]], nan_ok=True)
    assert axes.collections[0].get_offsets().tolist() == [[1, rows.delay.iloc[0]]]


def test_a_file_added_through_sumo_args_is_no_change_of_the_runs_files(cli, trained):
    Path("more.add.xml").write_text("<additional/>")
    words = ("--controller", trained, "--end", 60, "--episodes", 1, "--sumo-args", "-a more.add.xml")
    assert "changed" not in cli("evaluate", *words).out


def test_a_finished_run_that_goes_on_shows_the_share_of_its_new_budget(cli):
    run = tsc.train("single", "dqn", end=60, episodes=2, **QUICK)
    assert "[ 75%] episode 3/4" in cli("train", "--resume", run.path, "--episodes", 4).out
