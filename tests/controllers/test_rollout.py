"""The rule `rollout`."""

import pytest
from helpers import QUICK, episodes, long, scenario

import tsc


def score(*arguments, **options):
    return tsc.evaluate(*arguments, episodes=1, quiet=True, **options).episodes.iloc[0]


@pytest.mark.parametrize(
    ("name", "base", "timing"),
    [("double", "random", "resco"), long("single", "greedy", "network"), long("single", "uniform", "network")],
)
def test_it_improves_on_its_base(name, base, timing):
    options = {"timing": timing, "end": 100 if base == "random" else 600}
    assert score(name, "rollout", base=base, **options)["delay"] < 0.95 * score(name, base, **options)["delay"]


def test_the_guard_chooses_by_its_scores(cli):
    words = ("--scenario", "single", "--timing", "resco", "--end", 30, "--window", 20, "--episodes", 1, "--guard")
    said = cli("evaluate", "--controller", "rollout", *words).out
    assert "looked ahead" in said
    assert "no effect" not in said


def test_it_makes_no_copy_while_nobody_is_in_range():
    assert "look_aheads" not in score("single", "rollout", end=11, sensor_range=10, timing="resco")


@pytest.mark.long
def test_it_does_not_starve_pedestrians():
    options = {"scenario": scenario("pedestrian_crossings"), "end": 400}
    assert score(controller="rollout", **options)["person_wait"] < score(controller="program", **options)["person_wait"]


@pytest.mark.parametrize("backend", ["inline", long("processes")])
def test_it_can_teach_a_learner_whose_tests_are_then_not_marked(backend):
    options = {**QUICK, "backend": backend, "timing": "resco", "end": 30}
    run = tsc.train("single", "dqn", warmup_rule="rollout", episodes=1, **options)
    assert episodes(run, "train")["look_aheads"][0] > 0
    assert "look_aheads" not in score(controller=run)
