"""Training runs with real SUMO, from the command line and from Python."""

import re
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from helpers import (
    QUICK,
    checkpoint,
    episodes,
    log,
    long,
    output,
    progress,
    record,
    replay,
    same_arrays,
    started,
    until,
)

import tsc
from tsc.store.tables import read_frame
from tsc.training.display import time_report

SHORT = {"scenario": "double", "end": 200}
WORDS = ("--scenario", "double", "--end", 200)
LAST = ("--checkpoint", "last", "--seed", 1_000_000, "--episodes", 1)  # repeats the last validation


def test_the_shape_with_two_actors_and_two_learners():
    words = ("--controller", "dqn", "--actors", 2, "--learners", 2, "--episodes", 12, "--save-interval", 0.3)
    with started("train", *WORDS, *words, "--out", "run") as process:
        until(lambda: Path("run/episodes.csv").exists() and len(episodes("run")) and len(progress("run")))
        assert record("run")["status"] == "running"
        assert process.wait(120) == 0, output()
    assert len({process.pid, *map(int, re.findall(r"process (\d+)", log("run")))}) == 6
    assert (
        log("run").index("Started learner 1") < log("run").index("passed the start barrier") < log("run").index("Saved")
    )
    stored, rows = replay("run"), episodes("run")
    assert all(set(stored["source"][stored["signal"] == signal]) == {0, 1} for signal in range(2))
    assert (
        list(rows["episode"]) == list(range(1, 13)) and rows["seed"].nunique() == 12 and rows["seed"].min() >= 1_000_000
    )
    assert all(1 <= own["version"].iloc[0] < own["version"].iloc[-1] for _, own in rows.groupby("actor"))
    assert rows["actor"].nunique() == 2 and rows["vehicles"].min() > 50
    assert log("run").count("Saved") > 2 and len(list(Path("run/checkpoints").iterdir())) == 2
    assert "\x1b" not in output() and re.search(r"episode 12/12, \d+ updates, delay [\d.]+ s", output())
    assert all(
        word in output().split("Time in actors")[1] for word in ("SUMO", "sensing", "acting", "learning", "waiting")
    )


@pytest.mark.parametrize("name", ["dqn", long("apex"), long("ddpg"), long("a2c"), long("ppo")])
def test_an_inline_run_repeats_whenever_it_saves(name):
    short = {"end": 100, "episodes": 3, "validate_every": 2, "validation_episodes": 1, **QUICK}
    runs = [
        tsc.train("double", name, seed=seed, save_interval=interval, **short)
        for seed, interval in ((3, 60), (3, 0.001), (4, 60))
    ]
    weights = [checkpoint(run).load("weights") for run in runs]
    assert same_arrays(weights[0], weights[1]) and not same_arrays(weights[0], weights[2])
    for table in ("episodes", "progress"):
        one, same = (
            getattr(run, table).drop(columns=["seconds", "transitions_per_second"], errors="ignore") for run in runs[:2]
        )
        assert one.equals(same)
    assert set(episodes(runs[0], "train")["seed"]).isdisjoint(runs[2].episodes["seed"])
    figures = {"loss", "grad_norm", "lr", "episode_reward", "action_0", "transitions_per_second"}
    if name in ("a2c", "ppo"):
        figures |= {"entropy", "kl", "clip_fraction", "explained_variance", "lag", "dropped"}
    assert figures <= set(runs[0].progress) and runs[0].progress.iloc[:, :5].notna().all().all()


@pytest.mark.parametrize(
    "flags",
    [
        "dqn --model conv --frame-stack 2 --dueling --prioritised --actor-priorities",
        "dqn --observation pressure,waiting --reward queue,pressure --neighbours 1 --neighbour-reward 0.5 "
        "--timing resco",
        "ddpg --noise ou --prioritised --actor-priorities --model conv --timing resco",
        "ppo --action duration --model gru --frame-stack 2 --asynchronous",
        "a2c --model lstm --gae-lambda 1 --device auto --sumo traci",
    ],
)
def test_variants_train_and_reload(cli, flags):
    short = ("--end", 150, "--episodes", 2, "--validate-every", 2, "--validation-episodes", 1, "--backend", "inline")
    cli("train", *WORDS, *short, "--out", "run", "--controller", *flags.split())
    cli("evaluate", "--controller", "run", *LAST, "--trace", "--out", "test")
    trace = read_frame(Path("test/trace.csv"), ("seed", "time"))
    assert progress("run")["updates"].max() > 0
    assert episodes("test")["delay"][0] == episodes("run", "validation")["delay"].iloc[-1]
    assert sum(name.startswith("obs_") for name in trace) == record("run")["signature"]["inputs"]


@pytest.mark.parametrize("name", ["dqn", "a2c"])
def test_an_update_budget_is_exact(name):
    run = tsc.train(controller=name, updates=13, **SHORT, **QUICK)
    assert set(run.progress.groupby("signal")["updates"].last()) == {13}
    assert all((steps == 13).all() for key, steps in checkpoint(run).load("learner").items() if key.endswith(".steps"))


def test_a_time_budget_ends_the_run():
    began = time.monotonic()
    run = tsc.train(controller="dqn", minutes=0.01, episodes=10_000, **SHORT, **QUICK)
    assert 0.6 <= checkpoint(run).facts["seconds"] <= time.monotonic() - began and len(run.episodes) < 10_000


def test_ratio_publish_interval_replay_size_and_warm_up():
    run = tsc.train(
        controller="dqn", episodes=4, update_ratio=0.5, publish_interval=10, replay_size=70, warmup=65, **SHORT, **QUICK
    )
    rows = run.progress.groupby("signal").last()
    updates = rows["updates"].iloc[0]
    assert updates == int(0.5 * rows["transitions"].mean()) and set(rows["replay_size"]) == {70}
    assert rows["version"].iloc[0] == 2 + -(-updates // 10) - 1 and run.episodes["updates"][0] == 0


def test_the_rule_acts_during_warm_up_and_never_in_evaluation():
    def delays(rule):
        run = tsc.train("single", "dqn", end=400, episodes=1, warmup=5000, epsilon=0, warmup_rule=rule, **QUICK)
        seed = int(run.episodes["seed"][0])
        return (
            run.episodes["delay"][0],
            tsc.evaluate(controller=run, seed=seed, episodes=1, quiet=True).episodes["delay"][0],
            seed,
        )

    guided, tested, seed = delays("greedy")
    assert guided == tsc.evaluate("single", "greedy", end=400, seed=seed, episodes=1, quiet=True).episodes["delay"][0]
    assert delays("none")[:2] == (tested, tested) and tested != guided


def test_schedules_reach_learners_and_actors():
    run = tsc.train(
        controller="ppo",
        episodes=4,
        lr="exp:0.01:0.0001",
        entropy="linear:0.4:0",
        clip="linear:0.3:0.1",
        scale_schedule="linear:0.3:2",
        **SHORT,
        **QUICK,
    )
    rows = run.progress.dropna(subset="lr").groupby("updates").first()
    assert all(
        rows[name].is_monotonic_decreasing and rows[name].iloc[-1] < rows[name].iloc[0] / 2
        for name in ("lr", "entropy_weight", "clip")
    )
    assert (
        run.episodes["scale"].is_monotonic_increasing
        and run.episodes["vehicles"].iloc[-1] > 2 * run.episodes["vehicles"][0]
    )


def test_the_reward_scale_stays_as_it_was_first_set(trained):
    scales = trained.progress.dropna(subset="reward_scale").groupby("signal")["reward_scale"]
    assert (scales.nunique() == 1).all()
    assert checkpoint(trained).load("weights")["reward_scale"] == pytest.approx(scales.first(), rel=1e-4)


def test_loaded_weights_take_the_same_actions(trained):
    again = tsc.train("double", "dqn", end=400, updates=0, load_weights=trained, seed=9, **QUICK)
    traces = [
        tsc.evaluate(controller=run, episodes=1, trace=True, quiet=True).path / "trace.csv" for run in (trained, again)
    ]
    assert traces[0].read_text() == traces[1].read_text() and len(traces[0].read_text().splitlines()) > 100


def test_a_loaded_replay_is_learned_from_before_any_experience(trained):
    run = tsc.train("double", "dqn", end=400, episodes=1, load_replay=trained, **QUICK)
    first = run.progress.iloc[0]
    assert first.updates > 0 and first.transitions == 0 and first.replay_size == (replay(trained)["signal"] == 0).sum()


def test_replays_merge_and_train_without_actors(cli, trained):
    cli(
        "evaluate",
        *WORDS,
        "--controller",
        "max-pressure",
        "--episodes",
        2,
        "--workers",
        1,
        "--save-replay",
        "--out",
        "rule",
    )
    assert episodes("rule")["seed"].min() >= 1_000_000
    cli(
        "train",
        *WORDS,
        "--controller",
        "apex",
        "--actors",
        0,
        "--updates",
        30,
        "--backend",
        "inline",
        "--load-replay",
        "rule",
        trained,
        "--out",
        "run",
    )
    last = progress("run").groupby("signal").last()
    assert last["replay_size"].sum() == len(replay("rule")["signal"]) + len(replay(trained)["signal"])
    assert set(last["updates"]) == {30} and set(last["transitions"]) == {0} and episodes("run").empty


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--scenario corridor --load-weights", "nothing for signal 'C1'"),
        ("--scenario single --load-replay", "signal 'B1', which is not controlled here"),
        (
            "--scenario double --observation counts --load-weights",
            "observation was counts,phases,waiting and here is counts",
        ),
        ("--scenario double --reward queue --load-replay", "reward was delay and here is queue"),
        ("--scenario double --gamma 0.9 --load-replay", "Give --gamma 0.97"),
        ("--scenario double --hidden 8 --load-weights", "hidden [64, 64]"),
    ],
)
def test_a_mismatch_is_refused_with_the_signal_or_tensor_and_the_difference(refused, trained, flags, expected):
    message = refused("train", "--controller", "dqn", *flags.split(), trained)
    assert ("'q." if "--hidden" in flags else "signal '") in message and not Path("runs").exists()
    assert expected in message


@pytest.mark.skipif(torch.cuda.is_available(), reason="this machine has a GPU")
def test_cuda_without_a_gpu_is_refused(refused):
    assert "no CUDA device" in refused("train", *WORDS, "--controller", "dqn", "--device", "cuda")


def test_tensorboard_gets_the_rows():
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    run = tsc.train(controller="a2c", episodes=2, tensorboard=True, **SHORT, **QUICK)
    events = EventAccumulator(str(run.path / "tensorboard")).Reload()
    assert [event.value for event in events.Scalars("delay/train")] == pytest.approx(list(run.episodes["delay"]))
    assert {"loss/A1", "kl/B1", "entropy/A1"} <= set(events.Tags()["scalars"]) and "actions/A1" in events.Tags()[
        "histograms"
    ]


def mean_test_delay(scenario=None, controller=None):
    return tsc.evaluate(scenario, controller, episodes=10, workers=1, quiet=True).episodes["delay"].mean()


@pytest.mark.long
@pytest.mark.timeout(1800)
@pytest.mark.parametrize(("name", "most"), [("dqn", 24), ("ddpg", 30)])
def test_learning_on_cologne8(name, most):
    assert (
        mean_test_delay(controller=tsc.train("cologne8", name, episodes=30, actors=2, learners=2, quiet=True)) <= most
    )


@pytest.mark.long
def test_dqn_from_saved_replays_alone_beats_the_program():
    runs = [
        tsc.evaluate("double", name, episodes=5, save_replay=True, quiet=True) for name in ("max-pressure", "greedy")
    ]
    run = tsc.train("double", "dqn", actors=0, updates=5000, load_replay=runs, quiet=True)
    assert mean_test_delay(controller=run) < mean_test_delay("double", "program")


def test_replays_that_overfill_are_thinned_and_an_empty_one_is_refused(trained):
    recorded = tsc.evaluate(controller="random", episodes=1, save_replay=True, quiet=True, **SHORT)
    merged = replay(
        tsc.train("double", "dqn", actors=0, updates=0, replay_size=30, load_replay=[recorded, trained], **QUICK)
    )
    assert np.bincount(merged["signal"]).tolist() == [30, 30]
    assert all(
        np.isin(merged["reward"][merged["reward"] < 0], replay(run)["reward"]).any() for run in (recorded, trained)
    )
    with pytest.raises(tsc.InputError, match="hold no transitions"):
        tsc.train(
            "double", "dqn", actors=0, updates=5, load_replay=tsc.train("double", "dqn", updates=0, **QUICK), **QUICK
        )


@pytest.mark.parametrize(
    ("actor", "learner", "advice"),
    [(0.7, 0.1, ["--learners."]), (0.1, 0.7, ["--actors."]), (0.1, 0.2, []), (0.99, 0.9, []), (None, 0.9, [])],
)
def test_more_processes_are_advised_only_for_a_role_that_works_while_the_other_waits(actor, learner, advice):
    waits = {"actor": actor, "learner": learner}
    spent = {role: {"waiting": share, "hub": 1 - share} if share else {} for role, share in waits.items()}
    policy = SimpleNamespace(shared=False, central=False)
    job = SimpleNamespace(runtime=SimpleNamespace(backend="processes"), actors=1, policy=policy)
    assert [line.split()[-1] for line in time_report(spent, job) if "the pace" in line] == advice


@pytest.mark.parametrize(
    ("options", "ratio"),
    [
        ({"episodes": 16}, 0.35),
        ({"episodes": 20}, 0.28),
        ({"episodes": 500}, 0.175),
        ({"minutes": 5}, 0.35),
        ({"episodes": 500, "timing": "resco"}, 0.35),
        ({"episodes": 500, "update_ratio": 2}, 2),
    ],
)
def test_the_default_learner_updates_less_often_over_many_episodes_of_frequent_decisions(options, ratio):
    run = tsc.train("single", **{"updates": 0, "backend": "inline", "end": 60, "quiet": True} | options)
    assert record(run)["options"]["update_ratio"] == ratio
