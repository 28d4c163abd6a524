"""Names that are given twice, and two owners of one option."""

import tomllib
from pathlib import Path

import pytest
from helpers import InThisProcess, episodes, policy_of, record, run_of

import tsc
from tsc.config.environment import parse_environment
from tsc.config.evaluation import parse_evaluation
from tsc.config.run import parse_run
from tsc.config.settings import STORED, Settings
from tsc.config.study.comparison import parse_study
from tsc.config.study.search import parse_search

SHORT = ("--scenario", "single", "--end", 50)
MINE = """
from dataclasses import dataclass
import numpy as np
import tsc
class Pay:
    @dataclass(frozen=True)
    class Options:
        clip: float = tsc.option(7.0, "the rate", search=(5, 9))
    def __init__(self, options): self.clip = options.clip
    def __call__(self, traffic): return np.full(traffic.layout.count, self.clip)
class Fine(Pay):
    @dataclass(frozen=True)
    class Options:
        clip: float = -1.0
class Stay(tsc.Controller):
    @dataclass(frozen=True)
    class Options:
        sensor_delay: float = tsc.option(0.0, "what it makes up for", search=(0, 9))
        episodes: int = 7
    def decide(self, traffic): return traffic.phase
class Late(Pay):
    @dataclass(frozen=True)
    class Options(Pay.Options):
        sensor_delay: float = 1.0
        guard: float = 2.0
        share: float = 3.0
        metric: float = 4.0
        scenario: float = 5.0
        config: float = 6.0
        lr: float = 8.0
"""
PPO = ("train", *SHORT, "--controller", "ppo", "--reward", "mine.py:Pay", "--episodes", 1, "--backend", "inline")


@pytest.mark.parametrize(("flag", "names"), [("--reward", "delay,delay,queue"), ("--observation", "counts,counts")])
def test_a_name_that_is_given_twice_is_refused(refused, flag, names):
    assert f"{flag} names '{names.split(',')[0]}' twice" in refused("train", *SHORT, "--controller", "dqn", flag, names)


def rates(run):
    return list(episodes(run, "train")["reward"] / 50)


@pytest.mark.long
def test_each_owner_of_a_name_keeps_its_own_value(cli, refused):
    Path("mine.py").write_text(MINE)
    message = refused(*PPO, "--clip", 0.3)
    assert "--controller.clip" in message and "--reward.clip" in message
    assert "--reward.clap is not an option" in refused(*PPO, "--reward.clap", 1)
    cli(*PPO, "--controller.clip", 0.3, "--out", "a")
    assert record("a")["options"]["controller.clip"] == "0.3" and rates("a") == [7]
    Path("b.toml").write_text("reward = 'mine.py:Pay'\n'reward.clip' = -3")
    cli(*PPO, "--config", "b.toml", "--out", "b")
    assert "--reward.clip cannot change" in refused("train", "--resume", "b", "--reward.clip=2")
    tsc.train(resume="b", episodes=2, quiet=True, **{"reward.clip": -3})
    assert record("b")["options"]["controller.clip"] == "0.2" and rates("b") == [-3, -3]


@pytest.mark.long
def test_two_rewards_are_told_apart_by_their_names(cli, refused):
    Path("mine.py").write_text(MINE)
    both = (*PPO, "--reward", "mine.py:Fine")
    assert "--pay.clip" in refused(*both, "--reward.clip", 1)
    cli(*both, "--Pay.clip", 4, "--out", "a")
    assert rates("a") == [3]


@pytest.fixture
def mine():
    Path("mine.py").write_text(MINE)


def test_two_components_each_get_their_value_of_one_name(mine):
    given = {"controller": "ppo", "reward": "mine.py:Pay"}
    policy = policy_of(given | {"reward.clip": 3})
    assert (str(policy.controller.options.clip), policy.task.parts[-1].options.clip) == ("0.2", 3)
    with pytest.raises(tsc.InputError, match=r"--controller\.clip .* --reward\.clip"):
        policy_of(given | {"clip": 3})


@pytest.mark.parametrize(
    ("parse", "given"),
    [
        (parse_evaluation, {"controller": "mine.py:Stay"}),
        (parse_search, {"controller": "mine.py:Stay"}),
        (parse_study, {"controllers": "greedy,mine.py:Stay"}),
        (parse_run, {"reward": "mine.py:Late"}),
        (lambda settings, hosts: parse_environment(settings), {"reward": "mine.py:Late"}),
    ],
    ids=["evaluate", "tune", "compare", "train", "environment"],
)
def test_a_name_that_tsc_has_too_is_refused_with_both_meanings(mine, parse, given):
    with pytest.raises(tsc.InputError, match=r"--(controller|reward)\.sensor-delay .* --tsc\.sensor-delay"):
        parse(Settings.of({"tsc.scenario": "single", "sensor_delay": 20, **given}), InThisProcess())


def test_an_algorithms_defaults_do_not_reach_a_users_options_of_their_names(mine):
    policy = run_of({"tsc.scenario": "single", "reward": "mine.py:Late", "load_weights": "pretrained"}).policy
    reward = policy.task.parts[-1].options
    assert (reward.guard, reward.share, reward.lr) == (2, 3, 8)
    assert (policy.guard, policy.shared) == (True, True)


def test_prefixes_settle_it_and_are_stored(mine):
    of_tsc = {"sensor_delay": 20, "guard": False, "share": True, "metric": "wait_max", "scenario": "single"}
    of_reward = {"sensor_delay": 11, "guard": 12, "share": 13, "metric": 14, "scenario": 15, "config": 16}
    given = {f"tsc.{name}": value for name, value in of_tsc.items()}
    given |= {f"reward.{name}": value for name, value in of_reward.items()}
    stored = run_of({"reward": "mine.py:Late", **given}).stored_options()
    again = parse_run(Settings.of(stored, STORED), InThisProcess())
    assert dict(again.policy.task.parts[-1].settings) == {"clip": 7, "lr": 8, **of_reward}
    assert (again.site.conditions.sensor_delay, again.policy.guard, again.training.metric) == (20, False, "wait_max")
    assert (again.policy.shared, again.scenarios) == (True, ("single",))


@pytest.mark.long
def test_prefixed_values_survive_a_resume_and_a_test(cli, refused, mine):
    Path("a.toml").write_text("tsc.scenario = 'single'\nend = 50\nreward = 'mine.py:Late'")
    words = ("--tsc.sensor-delay", 20, "--reward.sensor-delay", 3, "--no-tsc.guard", "--backend", "inline")
    cli("train", "--tsc.config", "a.toml", *words, "--episodes", 1, "--out", "run")
    assert "more than one meaning" in refused("train", "--resume", "run", "--sensor-delay", 20)
    assert "--tsc.sensor-delay cannot change" in refused("train", "--resume", "run", "--tsc.sensor-delay", 2)
    cli("train", "--resume", "run", "--episodes", 2, *words)
    assert "Guard: off" in cli("evaluate", "--controller", "run", "--episodes", 1, "--out", "test").out
    for options in (record("run")["options"], record("test")["options"]):
        assert (options["tsc.sensor_delay"], options["reward.sensor_delay"]) == (20, 3)


@pytest.mark.long
def test_prefixed_values_survive_best_toml(cli, mine):
    words = ("--controller", "mine.py:Stay", "--tsc.sensor-delay", 20, "--controller.episodes", 3, "--tsc.episodes", 1)
    cli("tune", *SHORT, *words, "--trials", 2, "--workers", 1, "--out", "search")
    cli("evaluate", "--config", "search/best.toml", "--tsc.episodes", 1, "--out", "test")
    options = record("test")["options"]
    assert (options["tsc.sensor_delay"], options["controller.episodes"], options["tsc.episodes"]) == (20, 3, 1)
    assert options["controller.sensor_delay"] <= 9


@pytest.mark.long
def test_compare_and_tune_take_qualified_names(cli, refused):
    Path("mine.py").write_text(MINE)
    both = (*SHORT, "--reward", "mine.py:Pay", "--episodes", 1, "--train-episodes", 1, "--workers", 1)
    compare = ("compare", *both, "--controllers", "greedy,ppo,dqn", "--train-seeds", 1, "--out", "c")
    assert "--reward.clip" in refused(*compare, "--clip", 0.1)
    cli(*compare, "--reward.clip", 2, "--controller.clip", 0.1)
    assert [rates(run) for run in Path("c/trainings").glob("*/*/*")] == [[2], [2]]
    tune = ("tune", *both, "--controller", "ppo", "--trials", 2, "--out", "t")
    assert "--reward.clip" in refused(*tune, "--search", "clip")
    cli(*tune, "--search", "reward.clip", "--controller.clip", 0.1)
    assert sorted(rates(run.parent) == [7] for run in Path("t").glob("*/**/run.json")) == [False, True]
    assert tomllib.loads(Path("t/best.toml").read_text())["controller.clip"] == "0.1"
    cli("train", "--config", "t/best.toml", "--episodes", 1, "--backend", "inline", "--out", "best")
    assert record("best")["options"]["controller.clip"] == "0.1"


def test_help_lists_each_owner_of_a_name(cli, capfd):
    Path("mine.py").write_text(MINE)
    with pytest.raises(SystemExit):
        cli(*PPO, "--help")
    text = " ".join(capfd.readouterr().out.split())
    assert "--reward.clip X the rate (default: 7)" in text and "--controller.clip VALUE" in text
