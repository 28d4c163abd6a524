"""Whole trainings of every algorithm that picks phases, on toy tasks."""

import shutil

import pytest
import toy_city
from helpers import checkpoint, long, same_arrays, weights

import tsc
from tsc import plugins
from tsc.policies.config import find

NAMES = [name for name in plugins.built_in("tsc.algorithms") if name != "ddpg"]
IN_TORCH = [name for name in NAMES if issubclass(find(name), tsc.TorchAlgorithm)]


def every_algorithm(*quick):
    return pytest.mark.parametrize("name", [name if name in quick else long(name) for name in NAMES])


@every_algorithm("presslight")
def test_learns_a_toy_task_and_acts_on_it_after_reloading(name, monkeypatch):
    toy_city.install(monkeypatch)
    assert toy_city.mistakes(toy_city.train(name, {"ma2c": 14}.get(name, 5) if name in IN_TORCH else 20).path) < 0.03


@every_algorithm("frap", "advanced-colight", "ma2c")
def test_repeats_with_a_seed_and_resumes(name, monkeypatch):
    toy_city.install(monkeypatch)
    few = {"update_ratio": 0.1} if issubclass(find(name).Options, tsc.ReplayOptions) else {"rollout": 40}
    one, same, other = (toy_city.train(name, 1, seed=seed, **few).path for seed in (0, 0, 1))
    assert same_arrays(weights(one), weights(same)) and not same_arrays(weights(one), weights(other))

    before = checkpoint(one)
    shutil.copytree(one, "idle")
    tsc.train(resume="idle", quiet=True)  # its budget is spent, so it only loads and saves
    assert checkpoint("idle").path.name > before.path.name
    assert all(same_arrays(before.load(part), checkpoint("idle").load(part)) for part in ("weights", "learner"))
    tsc.train(resume=one, episodes=2, quiet=True)
    assert checkpoint(one).facts["updates"] > checkpoint(same).facts["updates"] > 0
    assert not same_arrays(weights(one), weights(same))


@pytest.mark.long
@pytest.mark.parametrize(
    ("task", "name", "solves"),
    [
        ("other's cue", "colight", True),
        ("other's cue", "advanced-colight", True),
        ("other's cue", "frap", False),
        ("other's reward", "mappo", True),
        ("other's reward", "qmix", True),
        ("other's reward", "ppo", False),
        ("other's reward", "colight", False),
    ],
)
def test_only_working_together_solves_a_task_that_needs_it(task, name, solves, monkeypatch):
    toy_city.install(monkeypatch, task)
    seeds = range(1 if solves else 3)  # one that cannot learn it guesses, and may guess well once
    options = {"slots": True} if task == "other's cue" and solves else {}
    share = sum(toy_city.mistakes(toy_city.train(name, 8, seed=seed, **options).path) for seed in seeds) / len(seeds)
    assert share < 0.03 if solves else share > 0.2


@pytest.mark.long
@pytest.mark.parametrize(("name", "hears"), [("colight", True), ("frap", False)])
def test_weights_that_fit_any_network_hear_how_much_traffic_a_neighbour_has(name, hears, monkeypatch):
    toy_city.install(monkeypatch, "other's load")
    share = sum(toy_city.mistakes(toy_city.train(name, 20, seed=seed).path) for seed in range(3)) / 3
    assert share < 0.25 if hears else share > 0.4  # one that does not hear is wrong half of the time
