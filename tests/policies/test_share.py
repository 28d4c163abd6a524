"""One model for all signals, its transfer to other networks, and the default learner."""

import re
from pathlib import Path

import numpy as np
import pytest
from helpers import QUICK, episodes, long, progress, record, same_arrays, scenario, sumo_tool, weights

import tsc

SMALL = {"end": 300, "hidden": "16,16", "batch_size": 32}


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """The default learner, trained on `double`."""
    return tsc.train("double", end=900, episodes=3, timing="resco", out=tmp_path_factory.mktemp("s") / "run", **QUICK)


def delay(run, place=None, **options):
    return tsc.evaluate(place, run, seed=1_001_000, episodes=1, quiet=True, **options).episodes["delay"].mean()


def test_train_without_a_controller_uses_the_default_learner_and_flags_win(cli):
    cli(
        "train",
        "--scenario",
        "single",
        "--end",
        100,
        "--episodes",
        1,
        "--backend",
        "inline",
        "--gamma",
        0.9,
        "--out",
        "a",
    )
    options = record("a")["options"]
    assert [options[name] for name in ("controller", "share", "model", "reward", "gamma")] == [
        *("phase-dqn", True, "scorer", ["time-loss"], 0.9)
    ]


def test_the_plain_algorithms_keep_a_model_for_each_signal(trained):
    assert {len(array) for array in weights(trained).values()} == {2}
    assert record(trained)["options"]["model"] == "mlp"


@pytest.mark.parametrize(
    ("name", "options"),
    [long("apex", {}), ("ddpg", {}), long("ppo", {}), long("a2c", {"action": "duration"}), ("a2c", {"model": "gru"})],
)
def test_any_algorithm_can_share(name, options):
    small = SMALL | {"update_ratio": 0.2} if name in ("apex", "ddpg") else {"end": 150, "rollout": 8, "trajectories": 2}
    run = tsc.train(
        "double",
        name,
        share=True,
        episodes=2,
        learners=2,
        validate_every=2,
        validation_episodes=1,
        **small,
        **options,
        **QUICK,
    )
    assert {len(array) for array in weights(run).values()} == {1} and record(run)["options"]["learners"] == 1
    last = progress(run).groupby("signal").last()
    assert len(last) == 2 and last["updates"].min() > 0 and last["loss"].nunique() == 1
    again = tsc.evaluate(controller=run, checkpoint="last", seed=1_000_000, episodes=1, quiet=True)
    assert again.episodes["delay"][0] == episodes(run, "validation")["delay"].iloc[-1]


@pytest.mark.long
def test_a_shared_model_learns_in_processes_and_resumes():
    run = tsc.train("double", episodes=2, actors=2, quiet=True, **SMALL)
    before, last = weights(run), progress(run).tail(2)
    assert last["updates"].iloc[0] == int(0.35 * 2**0.5 * last["transitions"].mean())
    tsc.train(resume=run, episodes=3, **QUICK)
    assert len(episodes(run, "train")) == 3 and not same_arrays(before, weights(run))


def test_the_untrained_default_learner_is_a_sensible_rule_whatever_the_seed():
    one, other = (delay(tsc.train("double", end=300, updates=0, seed=seed, **QUICK)) for seed in (0, 1))
    assert one == other < delay("program", "double", end=300)


@pytest.mark.long
def test_the_default_learner_improves_on_its_start_and_on_greedy():
    learned, untrained = (
        tsc.train("cologne8", timing="resco", **budget, **QUICK) for budget in ({"episodes": 10}, {"updates": 0})
    )
    assert delay(learned) < 0.95 * min(delay(untrained), delay("greedy", "cologne8", timing="resco"))


@pytest.mark.parametrize("other", ["corridor", scenario("grouped_indices"), scenario("pedestrian_crossings")])
def test_a_shared_model_controls_a_network_that_it_never_saw(shared, other):
    assert delay(shared, other, end=600) < delay("random", other, end=600, timing="resco")


@pytest.mark.parametrize("share", [True, False])
def test_shared_weights_start_a_training_elsewhere(shared, share):
    options = {"load_weights": shared, "share": share, "timing": "resco", "end": 300, "batch_size": 8, **QUICK}
    start, tuned = tsc.train("corridor", updates=0, **options), tsc.train("corridor", episodes=2, **options)
    models = 1 if share else len(record(start)["signature"]["signals"])
    faded = {"q.phase0.weight", "q.context0.weight", "q.direct.weight"}
    assert {key for key, own in weights(shared).items() if (weights(start)[key] != own).any()} == faded
    kept = weights(start)["q.phase0.weight"] / weights(shared)["q.phase0.weight"]  # one share for each input
    assert np.allclose(kept, kept[:1, :, :1], atol=1e-6) and 0 <= kept.min() < 0.1 and 0.9 < kept.max() <= 1
    assert len(weights(start)["reward_scale"]) == models
    assert not same_arrays(weights(start), weights(tuned))


def test_at_home_a_shared_model_keeps_all_its_weights(shared):
    assert same_arrays(weights(tsc.train("double", load_weights=shared, updates=0, **QUICK)), weights(shared))


def test_a_transfer_is_told_by_the_network_and_not_by_its_ids(cli):
    for metres in (200, 40):
        shape = ("--grid.x-number", 2, "--grid.y-number", 1, "--grid.length", metres, "--grid.attach-length", 200)
        sumo_tool("netgenerate", "--grid", *shape, "--tls.set", "A0,B0", "-o", f"{metres}.net.xml")
    run = tsc.train("200.net.xml", episodes=2, scale=0.5, **SMALL, **QUICK)
    test = ("evaluate", "--controller", run, "--end", 30, "--episodes", 1)
    assert "other signals" not in cli(*test).out
    said = cli(*test, "--scenario", "40.net.xml").out
    assert "trained on other signals" in said and "Keeping --scale 0.5 from the training." in said


@pytest.mark.usefixtures("no_workers", "no_pictures")
def test_a_report_names_a_transfer_and_draws_learning_only_where_it_happened(shared):
    both = tsc.compare(["double", "single"], [shared], timing="resco", end=60, episodes=1, workers=1, quiet=True)
    page = both.report.read_text()
    assert re.findall(r"(\w+): \S+ was trained on other signals", page) == ["single"]
    assert [path.name for path in (both.path / "figures").rglob("*learning*.png")] == ["double-learning.png"]


def test_weights_that_never_learned_leave_the_reward_scale_to_be_measured():
    untrained = tsc.train("double", updates=0, **SMALL, **QUICK)
    scales = [weights(tsc.train("double", load_weights=untrained, episodes=2, **SMALL, **QUICK)), weights(untrained)]
    assert scales[0]["reward_scale"] < scales[1]["reward_scale"] / 2


def test_train_warns_of_options_that_will_not_do_what_they_seem_to(cli):
    said = cli(
        "train",
        "--scenario",
        "single",
        "--end",
        30,
        "--episodes",
        1,
        "--validation-episodes",
        3,
        "--backend",
        "inline",
        "--out",
        "a",
    ).out
    assert "--validation-episodes has no effect" in said and "schedules" not in said
    assert "schedules" not in cli("train", "--resume", "a").out
    assert "stay at their ends: --lr 2e-05, " in cli("train", "--resume", "a", "--episodes", 2).out


def test_a_replay_for_another_task_is_refused_with_the_flags_that_record_a_fitting_one(cli, refused):
    ground = ("--scenario", "single", "--end", 300)
    record = ("evaluate", *ground, "--controller", "greedy", "--save-replay", "--episodes", 1, "--out")
    learn = ("train", *ground, "--actors", 0, "--updates", 2, "--batch-size", 8, "--backend", "inline", "--load-replay")
    cli(*record, "plain", "--record-for", "dqn")
    flags = refused(*learn, "plain").split("record it again with ")[1].partition(",")[0]
    cli(*record, "fitting", *flags.split())
    assert "and 2 updates" in cli(*learn, "fitting").out


def test_what_cannot_transfer_is_refused(refused, trained):
    assert "Give --share" in refused("evaluate", "--controller", trained, "--scenario", "corridor")
    assert "with --controller dqn" in refused("train", "--scenario", "double", "--load-weights", trained)
    own = tsc.train("double", share=False, updates=0, **QUICK)
    assert "Give --no-share" in refused("train", "--scenario", "double", "--load-weights", own)
    wide = tsc.train("double", observation="forecast,counts", updates=0, **QUICK)
    assert "outlook or prospect alone" in refused(
        "evaluate", "--controller", wide, "--scenario", scenario("plain_cross")
    )
    assert "--share cannot change" in refused("train", "--resume", own, "--share")


@pytest.mark.long
def test_a_users_options_may_have_names_that_the_default_learner_has_too(cli):
    Path("mine.py").write_text(
        "from dataclasses import dataclass\n"
        "class Reward:\n"
        "    @dataclass(frozen=True)\n"
        "    class Options:\n"
        "        entry_bonus: bool = False\n"
        "        share: float = 0.5\n"
        "    def __init__(self, options): self.options = options\n"
        "    def __call__(self, traffic): return -self.options.share * traffic.per_signal()\n"
    )
    flags = ("--controller", "dqn", "--reward", "mine.py:Reward", "--entry-bonus", "--reward.share", 1)
    cli("train", "--scenario", "double", *flags, "--updates", 0, "--backend", "inline", "--out", "a")
    assert record("a")["options"]["reward.share"] == 1
    assert len(weights("a")["reward_scale"]) == 2
    test = tsc.evaluate(controller="a", end=100, episodes=1, trace=True, quiet=True)
    assert [record(test)["options"][name] for name in ("reward.share", "entry_bonus")] == [1, True]


@pytest.mark.long
@pytest.mark.usefixtures("no_workers", "no_pictures")
def test_a_users_option_named_guard_can_be_compared_with_a_rule_that_has_ours():
    Path("mine.py").write_text(
        "import tsc\nfrom dataclasses import dataclass\n"
        "class Mine(tsc.Controller):\n"
        "    @dataclass(frozen=True)\n"
        "    class Options:\n"
        "        guard: int = 1\n"
        "    def decide(self, traffic): return traffic.phase * 0 + self.options.guard\n"
    )
    short = {"end": 100, "episodes": 1, "quiet": True}
    tests = [tsc.evaluate("single", "mine.py:Mine", **{"controller.guard": phase}, **short) for phase in (0, 1)]
    alone = [test.episodes["delay"][0] for test in tests]
    assert tsc.compare("single", ["greedy", "mine.py:Mine"], **short).episodes["delay"][1] == alone[1] != alone[0]


def test_a_flag_completes_an_algorithms_options_from_a_file(cli):
    Path("c.toml").write_text("controller = 'dqn'\nactor-priorities = true\nupdates = 0\nbackend = 'inline'")
    cli("train", "--scenario", "single", "--config", "c.toml", "--prioritised", "--out", "a")
    assert record("a")["options"]["prioritised"]
