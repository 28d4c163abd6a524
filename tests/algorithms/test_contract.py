"""A user's algorithm: what it must return, and what the runtime does for it."""

from pathlib import Path

import pytest
from helpers import QUICK, ROOT, long

import tsc

pytestmark = pytest.mark.usefixtures("no_hosts")
EXAMPLE = ROOT / "examples" / "own_algorithm.py"
ACT = "def act(self, weights, observation, mask, state, explore): return "
UPDATE = "def update(self, batch): return "
TRAIN = "train --scenario single --controller mine.py:Mine --end 100 --episodes 1 --backend inline --prioritised"


def write(method, base="SoftQ"):
    Path("mine.py").write_text(f"{EXAMPLE.read_text()}\n\nclass Mine({base}):\n    {method}\n")


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        (UPDATE + "None", 'Mine.update must return a dict of metrics, such as {"loss": loss}, but returned None'),
        (UPDATE + "{'loss': batch['reward']}", "Mine.update must return as 'loss' a number, or a tensor with one"),
        long(UPDATE + "{'note': 'fine'}", "Mine.update must return as 'note' a number"),
        (UPDATE + "{'errors': batch['reward'][:, :3]}", "Mine.update must return as 'errors'"),
        (ACT + "tsc.Act(np.full(len(mask), np.nan))", "Mine.act must return as each signal's action a phase"),
        (ACT + "tsc.Act(np.full(len(mask), 99))", "a whole number from 0 to 1, but returned 99"),
        (ACT + "tsc.Act(np.zeros((5, 2), int))", "of shape [1], a number per signal, but returned ndarray of int64"),
        (ACT + "mask.argmax(1)", "Mine.act must return tsc.Act(action)"),
        ("state_size = 2\n    " + ACT + "tsc.Act(mask.argmax(1), np.zeros((1, 3)))", "a state of shape [1, 2]"),
        (
            "picks_durations = staticmethod(lambda options: True)\n    " + ACT + "tsc.Act(np.full(1, np.nan))",
            "a number from -1 to 1, but returned nan",
        ),
        ("def build(self): super().build()", "Mine.build must return a list of models"),
        ("def build(self): return super().build()[0]", "but returned Model"),
        long("def build(self): return {'q': super().build()[0]}", "but returned a dict with a str in it"),
    ],
)
@pytest.mark.parametrize("rule", ["greedy", long("none")])
def test_a_wrong_return_is_named(cli, method, expected, rule):
    write(method)
    message = cli(*TRAIN.split(), "--warmup-rule", rule, status=1).err
    assert expected in message and message.count("\n") == 1


def test_a_missing_method_is_named(refused):
    write("Options = SoftQ.Options", base="tsc.Algorithm")
    assert "Mine has no method build(self)" in refused(*TRAIN.split())


def test_phases_as_floats_and_plain_numbers_as_figures_are_accepted():
    write(f"{ACT}tsc.Act(mask.argmax(1) * 1.0)\n    {UPDATE}{{'one': 1, 'two': np.full(1, 2.0)}}")
    rows = tsc.train("single", "mine.py:Mine", end=100, episodes=1, **QUICK).progress
    assert (rows["one"].iloc[-1], rows["two"].iloc[-1]) == (1, 2)


def test_the_warm_up_rule_acts_for_an_algorithm_that_knows_nothing_of_it():
    def first(rule):
        run = tsc.train("single", f"{EXAMPLE}:SoftQ", end=300, episodes=1, warmup=5000, warmup_rule=rule, **QUICK)
        return run.episodes.iloc[0]

    guided = first("max-pressure")
    alone = tsc.evaluate("single", "max-pressure", end=300, seed=int(guided["seed"]), episodes=1, quiet=True)
    assert guided["delay"] == alone.episodes["delay"][0] != first("none")["delay"]
