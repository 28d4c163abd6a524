"""Paths with ~, names that are given twice, and two owners of one option."""

import json
import shutil
import tomllib
from pathlib import Path

import pytest
from helpers import QUICK, copy_of, episodes, record, site_of, task_of

import tsc

SHORT = ("--scenario", "single", "--end", 50)
OWN = """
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
    def decide(self, traffic): return traffic.phase
"""
PPO = ("train", *SHORT, "--controller", "ppo", "--reward", "own.py:Pay", "--episodes", 1, "--backend", "inline")


@pytest.fixture
def home(monkeypatch):
    folder = Path("home").resolve()
    folder.mkdir()
    monkeypatch.setenv("HOME", str(folder))
    (folder / "own.py").write_text(OWN)
    yield folder
    assert not Path("~").exists()


def test_a_tilde_is_the_home_folder(cli, home):
    copy_of("plain_cross", home / "cross")
    (home / "a.toml").write_text("routes = '~/cross/scenario.rou.xml'\nreward = 'queue,~/own.py:Pay'\nout = '~/run'")
    more = ("--scenario=~/cross/scenario.net.xml", "--end", 50, "--controller", "dqn", "--backend", "inline")
    cli("train", "--config=~/a.toml", *more, "--episodes", 1)
    cli("train", "--resume=~/run")
    cli("train", "--config=~/a.toml", *more, "--updates", 0, "--load-weights=~/run", "--load-replay=~/run", "--out=~/b")
    assert tsc.evaluate(controller=Path("~/run"), episodes=1, out="~/test", quiet=True).path == home / "test"
    cli("evaluate", *SHORT, "--controller=~/own.py:Stay", "--episodes", 1)
    assert record(home / "b")["options"]["load_replay"] == [str(home / "run")]


@pytest.mark.long
def test_a_tilde_in_entries_plots_and_animations(cli, home):
    (home / "x.toml").write_text("green = 9")
    tsc.train("single", "dqn", end=50, episodes=1, out="~/run", **QUICK)
    entries = ("--controllers", "greedy,~/own.py:Stay,uniform@~/x.toml,~/run", "--baseline=~/run")
    cli("compare", *SHORT, *entries, "--episodes", 1, "--workers", 1, "--out=~/res")
    cli("plot", "~/run", "--out=~/plots")
    cli("watch", "--controller=~/run", "--gif=~/a.gif", "--gif-seconds", 2)
    assert len(episodes(home / "res")) == 4 and (home / "a.gif").exists() and list((home / "plots").iterdir())


@pytest.mark.parametrize(("flag", "names"), [("--reward", "delay,delay,queue"), ("--observation", "counts,counts")])
def test_a_name_that_is_given_twice_is_refused(refused, flag, names):
    assert f"{flag} names '{names.split(',')[0]}' twice" in refused("train", *SHORT, "--controller", "dqn", flag, names)


def rates(run):
    return list(episodes(run, "train")["reward"] / 45)


def test_each_owner_of_a_name_keeps_its_own_value(cli, refused):
    Path("own.py").write_text(OWN)
    message = refused(*PPO, "--clip", 0.3)
    assert "--controller.clip" in message and "--reward.clip" in message
    assert "--reward.clap is not an option" in refused(*PPO, "--reward.clap", 1)
    cli(*PPO, "--controller.clip", 0.3, "--out", "a")
    assert record("a")["options"]["controller.clip"] == "0.3" and rates("a") == [7]
    Path("b.toml").write_text("reward = 'own.py:Pay'\nreward.clip = -3")
    cli(*PPO, "--config", "b.toml", "--out", "b")
    assert "--reward.clip cannot change" in refused("train", "--resume", "b", "--reward.clip=2")
    tsc.train(resume="b", episodes=2, quiet=True, **{"reward.clip": -3})
    assert record("b")["options"]["controller.clip"] == "0.2" and rates("b") == [-3, -3]


@pytest.mark.long
def test_two_rewards_are_told_apart_by_their_names(cli, refused):
    Path("own.py").write_text(OWN)
    both = (*PPO, "--reward", "own.py:Fine")
    assert "--pay.clip" in refused(*both, "--reward.clip", 1)
    cli(*both, "--Pay.clip", 4, "--out", "a")
    assert rates("a") == [3]


def test_a_run_of_format_1_keeps_one_value_for_both_owners(cli):
    Path("own.py").write_text(OWN)
    cli(*PPO, "--controller.clip", 0.5, "--reward.clip", 0.5, "--out", "a")
    stored = record("a") | {"format": 1}
    del stored["options"]["reward.clip"]
    stored["options"]["clip"] = stored["options"].pop("controller.clip")
    Path("a/run.json").write_text(json.dumps(stored))
    shutil.rmtree("a/code")
    assert task_of(site_of(stored["options"]).layout, stored["options"]).parts("reward").popitem()[1].clip == 0.5
    cli("train", "--resume", "a", "--episodes", 2)
    assert rates("a") == [0.5, 0.5]


@pytest.mark.long
def test_compare_and_tune_take_qualified_names(cli, refused):
    Path("own.py").write_text(OWN)
    both = (*SHORT, "--reward", "own.py:Pay", "--episodes", 1, "--train-episodes", 1, "--workers", 1)
    compare = ("compare", *both, "--controllers", "greedy,ppo,dqn", "--train-seeds", 1, "--out", "c")
    assert "--reward.clip" in refused(*compare, "--clip", 0.1)
    cli(*compare, "--reward.clip", 2, "--controller.clip", 0.1)
    assert [rates(run) for run in Path("c/trainings").glob("*/*/*")] == [[2], [2]]
    tune = ("tune", *both, "--controller", "ppo", "--trials", 2, "--out", "t")
    assert "--reward.clip" in refused(*tune, "--search", "clip")
    cli(*tune, "--search", "reward.clip", "--controller.clip", 0.1)
    assert rates("t/trainings/0") == [7] != rates("t/trainings/1")
    assert tomllib.loads(Path("t/best.toml").read_text())["controller.clip"] == "0.1"
    cli("train", "--config", "t/best.toml", "--episodes", 1, "--backend", "inline", "--out", "best")
    assert record("best")["options"]["controller.clip"] == "0.1"


def test_help_lists_each_owner_of_a_name(cli, capfd):
    Path("own.py").write_text(OWN)
    with pytest.raises(SystemExit):
        cli(*PPO, "--help")
    text = " ".join(capfd.readouterr().out.split())
    assert "--reward.clip VALUE the rate (default: 7)" in text and "--controller.clip VALUE" in text
