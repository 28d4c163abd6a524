"""One model, trained on several scenarios and under several conditions."""

import gc
import math
import shutil
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from helpers import (
    COMMAND,
    QUICK,
    ROOT,
    checkpoint,
    copy_of,
    edit,
    episodes,
    log,
    long,
    namespace,
    output,
    progress,
    record,
    replay,
    run_of,
    same_arrays,
    scenario,
    started,
    weights,
)
from hypothesis import given
from hypothesis import strategies as st

import tsc
from tsc.analysis.curves import run_figures
from tsc.runtime.rotation import Rotation
from tsc.sim.layout import Sizes
from tsc.sim.site import load_site
from tsc.training.rotation import plan_rotation

SHORT = ("--end", 120, "--warmup", 20, "--hidden", 16, "--out", "run")
INLINE = (*SHORT, "--backend", "inline")


def cities(count):
    for number in range(count):
        copy_of("plain_cross", f"cities/c{number:02d}")
    return "cities"


def rotation_of(**given):
    run = run_of(given)
    return plan_rotation(run, load_site(*run.site)), run.training


@given(st.integers(1, 12), st.integers(1, 12))
def test_every_scenario_meets_every_condition_equally_often(scenarios, conditions):
    rotation = Rotation(tuple(range(scenarios)), (), ("",) * conditions, Sizes(), 1, 1, {})
    turns = [rotation.turn(number, validating=False) for number in range(scenarios * conditions)]
    assert len(set(turns)) == len(turns) and [member for member, _ in turns[:scenarios]] == [*range(scenarios)]


@pytest.mark.long
def test_episodes_take_turns_and_a_resumed_run_goes_on_in_turn(cli, refused):
    own, mix = copy_of("plain_cross", "own"), ("--mix", "", "timing=resco sensors=camera")
    text = cli(
        "train", "--scenario", "double", own, "corridor", "--validate-on", "single", *mix, *INLINE, "--episodes", 4
    )
    assert "on 3 scenarios" in text.out and "Held out for validation: single." in text.out
    before, stored = weights("run"), len(replay("run")["signal"])
    cli("train", "--resume", "run", "--episodes", 6)
    rows, checks = episodes("run", "train"), episodes("run", "validation")
    assert list(rows["scenario"]) == ["double", "own", "corridor"] * 2 and list(rows["mix"]) == [*mix[1:]] * 3
    assert (
        list(checks["scenario"]) == ["single"] * 4
        and {*checks["mix"]} == {*mix[1:]}
        and not same_arrays(before, weights("run"))
    )
    assert stored < len(replay("run")["signal"]) == progress("run")["transitions"].iloc[-1]
    seconds = np.log(replay("run")["discount"]) / math.log(0.975)
    assert {2, 10} <= set(seconds.round())  # both timings really ran
    assert {*progress("run")["signal"]} == {"all"} and {len(own) for own in weights("run").values()} == {1}

    assert "Give --scenario" in refused("evaluate", "--controller", "run")
    tests = [cli("evaluate", "--controller", "run", "--scenario", name, "--episodes", 1).out for name in (own, "grid")]
    assert ["trained on other signals" in text for text in tests] == [False, True]
    assert ["trained on this road network" in text for text in tests] == [True, False]
    for other in (("--validate-on", "grid"), ("--scenario", "double", own)):
        assert "The scenarios of run cannot change" in refused("train", "--resume", "run", *other)
    edit(own.with_name("scenario.rou.xml"), "</routes>", " </routes>")
    assert "own: scenario.rou.xml changed" in refused("train", "--resume", "run", "--episodes", 8)


def test_a_folder_holds_out_every_tenth():
    rotation, training = rotation_of(scenario=cities(11))
    assert [own.name for own in rotation.held_out] == ["c09"] and len(rotation.training) == 10
    assert "c09" not in [own.name for own in rotation.training]
    assert (training.validate_every, training.validation_episodes) == (20, 1)


def test_a_scenario_is_held_out_by_whatever_name():
    rotation, _ = rotation_of(scenario=["single", "double"], validate_on=[str(ROOT / "networks" / "single.sumocfg")])
    assert [own.name for own in rotation.training] == ["double"]


def test_scenarios_that_link_to_one_configuration_are_held_out_apart():
    first, second = copy_of("plain_cross", "first"), copy_of("plain_cross", "second")
    second.unlink()
    second.symlink_to(first)
    rotation, _ = rotation_of(scenario=["single", str(first)], validate_on=[str(second)])
    assert [own.name for own in rotation.training] == ["single", "first"]


@pytest.mark.long
def test_a_budget_that_leaves_scenarios_out_is_pointed_out(cli):
    assert "only the first 1 of the 2" in cli("train", "--scenario", cities(2), *INLINE, "--episodes", 1).out
    assert "only the first" not in cli("train", "--resume", "run", "--episodes", 2).out


def test_a_mix_keeps_what_the_user_gave_and_drops_what_only_followed_from_the_sensors():
    def mixed(words, **given):
        return rotation_of(scenario="single", mix=[words], **given)[0].conditions[0][1]

    scenario, timing, _ = mixed("timing=resco sensors=camera", yellow=5, sensor_range=80)
    assert (scenario.sensor_range, timing.yellow, timing.timing) == (80, 5, "resco")
    assert mixed("sensors=camera", sensors="connected")[0].sensor_range == 100
    assert mixed("sensors=ideal", sensors="loops")[0].sensor_range == 200


def test_with_none_held_out_a_validation_covers_all_and_other_commands_ask_for_one(refused):
    assert rotation_of(scenario=cities(3), validate_every=5)[1].validation_episodes == 3
    assert "Name one, such as cities/c00" in refused("evaluate", "--scenario", "cities", "--controller", "greedy")


def test_validation_takes_the_geometric_mean():
    tsc.train(["single", "double"], validate_on=["corridor", "grid"], end=100, episodes=2, warmup=9, out="run", **QUICK)
    one, other = episodes("run", "validation")["delay"]
    expected = pytest.approx(math.sqrt((1 + one) * (1 + other)) - 1, abs=1e-3)
    assert checkpoint("run").facts["best"]["delay"] == expected
    ((_, figure),) = run_figures({"run": episodes("run")}, {}, {}, {})
    assert figure.axes[0].collections[-1].get_offsets()[0, 1] == expected


@pytest.mark.parametrize("algorithm", ["ppo", long("apex"), long("ddpg")])
def test_other_algorithms_learn_from_them_too(algorithm):
    more = {"rollout": 8} if algorithm == "ppo" else {"warmup": 5}
    run = tsc.train(["single", "corridor"], algorithm, share=True, end=200, episodes=3, **more, **QUICK)
    assert checkpoint(run).facts["updates"] > 0 and np.isfinite(run.progress["grad_norm"].dropna()).all()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("--controller", "dqn"), "dqn has a model for each signal. Give --share"),
        (("--signals", "A1"), "--signals belongs to one network"),
        (("--validate-on", "single", "double"), "holds out every scenario"),
        (("--validate-on", "corridor", "grid", "--validation-episodes", 1), "Give at least 2"),
        (("--mix", "resco"), "needs options with their values"),
        (("--mix", "timming=resco"), "Did you mean 'timing'"),
        (("--mix", "timing=resco yellow=20"), "single under --mix 'timing=resco yellow=20': Yellow"),
        (
            ("--scenario", scenario("clock_begin"), "--mix", "end=27100", "end=50"),
            "clock_begin under --mix 'end=50': The end",
        ),
        (("--mix", "scale=x"), "--mix 'scale=x': --scale needs"),
        (("--scenario", "missing.sumocfg"), "missing.sumocfg"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(refused, words, message):
    assert message in refused("train", "--scenario", "single", "double", *words, *INLINE, "--episodes", 1)
    assert not Path("run").exists()


def test_an_observation_whose_width_depends_on_the_network_is_refused(refused):
    words = (
        "--scenario",
        scenario("plain_cross"),
        "corridor",
        "--observation",
        "forecast,counts",
        *INLINE,
        "--episodes",
        2,
    )
    assert "The tensor 'q.context0.weight' of phase-dqn" in refused("train", *words)


@pytest.mark.long
@pytest.mark.parametrize("backend", ["processes", "ray"])
def test_it_runs_on_every_backend(backend):
    prefix = [*namespace(), *COMMAND] if backend == "ray" else COMMAND
    words = ("train", "--scenario", cities(2), "double", "--validate-on", copy_of("short_approach"), *SHORT)
    with started(*words, "--episodes", 6, "--backend", backend, "--actors", 2, prefix=prefix) as process:
        assert process.wait(250) == 0, output()
    assert sorted(episodes("run")["scenario"]) == ["c00", "c00", "c01", "c01", "copy", "double", "double"]


@pytest.mark.long
@pytest.mark.timeout(900)
def test_a_ray_node_needs_no_shared_folder(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "tests"), prepend=":")
    script = [*namespace(), sys.executable, ROOT / "tests" / "support" / "two_nodes.py"]
    words = ("train", "--scenario", cities(3), *SHORT, "--episodes", 90, "--actors", 3, "--save-interval", 1)
    with started(*words, prefix=script) as process:
        assert process.wait(800) == 0, output()
    assert record("run")["status"] == "done" and "does not exist" not in log("run")


@pytest.mark.long
def test_memory_does_not_grow_with_the_number_of_scenarios(monkeypatch):
    """Garbage is collected before each site loads, or the peak would tell only when the collector happened to run."""

    def load_after_collecting(*options, **keywords):
        gc.collect()
        return load_site(*options, **keywords)

    monkeypatch.setattr("tsc.runtime.rotation.load_site", load_after_collecting)
    monkeypatch.setattr("tsc.sim.sumo.fresh.AVAILABLE", False)  # as an actor in a lasting process runs its episodes

    def peak(count):
        for number in range(count):
            for file in (ROOT / "networks").glob("grid.*"):
                (folder := Path(f"{count}/c{number}")).mkdir(parents=True, exist_ok=True)
                shutil.copy(file, folder)
        tracemalloc.start()
        tsc.train(str(count), end=30, episodes=24, replay_size=500, warmup=400, validate_every=0, **QUICK)
        return tracemalloc.get_traced_memory()[1], tracemalloc.stop()

    peak(2)  # the libraries load
    assert peak(24)[0] < 1.2 * peak(3)[0]
