"""The ways in which flags can be typed. Those of a controller behave like the command's."""

import pytest
from helpers import run_of

from tsc.cli.arguments import parse
from tsc.commands import plot, train


@pytest.mark.parametrize(
    ("words", "name", "value"),
    [
        ("--min_green=7", "min_green", 7),
        ("--seed 1 --seed 2", "seed", 2),
        ("--batch-size 8 --batch-size=16", "batch_size", 16),
        ("--model conv --model gru --controller ppo", "model", "gru"),
        ("--hidden 8,4", "hidden", [8, 4]),
        ("--hidden 8 4", "hidden", [8, 4]),
        ("--hidden 8 --hidden 4", "hidden", [8, 4]),
        ("--reward queue --reward delay", "reward", ["queue", "delay"]),
        ("--reward queue delay --reward-weights -1 2", "reward_weights", ["-1", "2"]),
        ("--no-guard", "guard", False),
        ("--guard --no-guard --guard", "guard", True),
        ("--prioritised --seed 1", "prioritised", True),
        ("--sumo-args --step-length=0.5", "sumo_args", "--step-length=0.5"),
        ("--tsc.sumo-args --step-length=0.5", "sumo_args", "--step-length=0.5"),
    ],
)
def test_a_spelling_gives_its_value(words, name, value):
    keywords = parse("train", "", train, ["--scenario", "single", *words.split()])
    assert run_of(keywords).stored_options()[name] == value


def test_values_without_a_flag_may_stand_on_both_sides_of_one():
    assert parse("plot", "", plot, ["a", "--out", "plots", "b"]) == {"runs": ["a", "b"], "out": "plots"}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("train --episods 3", "Did you mean '--episodes'"),
        ("train --bach-size 3", "Did you mean '--batch-size'"),
        ("evaluate --controler greedy", "Did you mean '--controller'"),
        ("tune --controler sotl", "Did you mean '--controller'"),
        ("generate --cont 3", "Did you mean '--count'"),
        ("generate --config a.toml", "--config is not an option of generate"),
        ("train --episodes", "--episodes needs a value"),
        ("train --lr --seed 1", "--lr needs a value"),
        ("train --reward", "--reward needs a value"),
        ("train --sumo-args", "--sumo-args needs a value"),
        ("train --seed 1 2", "'2' follows no option"),
        ("train --lr 0.1 fast", "'fast' follows no option"),
        ("train --no-guard please", "takes no value"),
        ("train --controller a.toml", "Give it as --config a.toml"),
        ("evaluate --controller pretrained --reward.sensors 2", "See --help"),
        ("train single", "'single' follows no option"),
    ],
)
def test_a_slip_is_named(refused, words, message):
    assert message in refused(*words.split())
