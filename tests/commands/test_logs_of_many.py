"""Learning from the data sets of several networks."""

from pathlib import Path

import numpy as np
import pytest
from helpers import QUICK, ROOT, checkpoint, long, record, replay, same_arrays, scenario

import tsc

PLACES = [scenario("joined_signal"), "double"]
SHORT = {"timing": "resco", "end": 80}
OFFLINE = {"actors": 0, "updates": 2, **QUICK}


def logs(algorithm, controller="greedy", seeds=(None, None), **options):
    options |= {"record_for": algorithm, "episodes": 1, "quiet": True, **SHORT}
    return [tsc.evaluate(at, controller, seed=seed, **options).path for at, seed in zip(PLACES, seeds, strict=True)]


@pytest.mark.parametrize(
    ("algorithm", "options"),
    [("colight", {"frame_stack": 2}), long("mplight", {}), long("phase-dqn", {})],
)
def test_pooled_logs_are_what_a_training_on_both_networks_gathers(algorithm, options):
    """That training observes at padded sites, while `greedy` warms it up."""
    warming = {"episodes": 2, "epsilon": 0, "warmup": 10_000, "validate_every": 0, "guard": False}
    online = tsc.train(PLACES, algorithm, **warming, **options, **SHORT, **QUICK)
    runs = logs(algorithm, seeds=online.episodes["seed"].tolist(), **options)
    offline = tsc.train(controller=algorithm, load_replay=runs, **options, **OFFLINE)
    gathered, loaded = replay(online), replay(offline)
    large, small = map(tsc.load_replay, runs)
    is_padding = ~np.isin(large.features, small.features)
    assert is_padding.any()
    for name in ("observation", "next_observation"):  # padding may hold anything
        gathered[name][len(large.arrays[name]) :, ..., is_padding] = 0
    assert same_arrays(loaded, gathered | {"source": np.full_like(loaded["source"], -1)})
    assert checkpoint(offline).facts["updates"] == 2


@pytest.mark.long
@pytest.mark.parametrize(
    ("algorithm", "count"),
    [("phase-dqn", 2), ("mplight", 1), ("colight", 1), (f"{ROOT}/examples/any_network.py:Anywhere", 2)],
)
def test_weights_from_logs_of_programs_resume_and_run_on_another_network(algorithm, count):
    run = tsc.train(controller=algorithm, load_replay=logs(algorithm, "program")[:count], **OFFLINE).path
    before = replay(run)
    tsc.train(resume=run, updates=4, quiet=True)
    assert same_arrays(replay(run), before)
    assert tsc.evaluate("grid", run, end=60, episodes=1, quiet=True).episodes["refused"][0] == 0


@pytest.mark.long
def test_logs_that_overfill_the_one_replay_are_thinned_evenly():
    runs = logs("mplight")
    whole, half = (
        replay(tsc.train(controller="mplight", load_replay=runs, replay_size=size, **OFFLINE))["observation"]
        for size in (None, sum(len(tsc.load_replay(run).arrays["action"]) for run in runs) // 2)
    )
    assert np.array_equal(half, whole[1::2])


@pytest.mark.long
def test_actors_go_on_from_logs_on_more_scenarios_and_under_a_mix():
    runs = logs("mplight")
    mix = ["timing=cityflow", "timing=resco"]
    run = tsc.train([*PLACES, "grid"], "mplight", load_replay=runs, mix=mix, episodes=1, end=60, **QUICK)
    sources = replay(run)["source"]
    assert (sources == -1).sum() == sum(len(tsc.load_replay(each).arrays["action"]) for each in runs) < len(sources)


@pytest.mark.long
def test_what_cannot_be_pooled_is_refused(refused):
    runs = logs("dqn,phase-dqn")
    words = ("train", "--actors", 0, "--load-replay", *runs)
    assert "Data sets of several networks need weights that fit any network" in refused(*words, "--controller", "dqn")
    assert "Give --gamma 0.975" in refused(*words, "--gamma", 0.9)
    for places in (("--scenario", "double", "grid"), ("--validate-on", PLACES[0])):
        assert "no scenario to train on has that road network" in refused(*words, *places)
    pooled = tsc.train(load_replay=runs, out=Path("pooled"), **OFFLINE).path
    assert record(pooled)["rotation"]["training"] == ["joined_signal", "double"]
    assert "mixes several scenarios" in refused("train", "--scenario", PLACES[0], "--load-replay", pooled)
