"""A mistake in a study is refused, with the place where it was written."""

from pathlib import Path

import pytest

CLASHING = """
from dataclasses import dataclass
import tsc

class Rule(tsc.Controller):
    @dataclass(frozen=True)
    class Options:
        sensor_delay: float = 0.0

    def decide(self, traffic):
        return traffic.phase
"""


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("epsiodes = 3\n[entries.greedy]", "--epsiodes is not an option"),
        ("episodes = 'many'\n[entries.greedy]", "--episodes needs a whole number"),
        ("[[entries]]\ncontroller = 'greedy'", "headed [entries.NAME]"),
        ("metric = 'travel-tme'\n[entries.greedy]", "Did you mean 'travel_time'"),
        ("metric = 'person_wait'\n[entries.greedy]", "nobody walks there"),
        ("metric = 'approach_time'\n[entries.greedy]", "--timing cityflow"),
        ("[entries.gredy]", "[entries.gredy]: Unknown controller 'gredy'"),
        ("[entries.sotl]\nthetaa = 3", "[entries.sotl]: --thetaa is not an option of sotl"),
        ("[entries.sotl]\ntheta = 'x'", "[entries.sotl]: --theta needs a finite number"),
        ("[entries.sotl]\nscale = 2", "[entries.sotl]: --scale is the same for all entries"),
        ("[entries.sotl]\nminutes = 2", "[entries.sotl]: --minutes is for an algorithm"),
        ("[entries.dqn]\nepisodes = 2", "[entries.dqn]: --episodes is not an option of dqn"),
        ("[entries.dqn]\nsweep.lr = [0.1, -1]", "[entries.dqn]: --lr must be at least 0"),
        ("[entries.v1.2]\ncontroller = 'dqn'", "Put a name with a dot in quotes"),
        ("[entries.dqn]\non.singel.lr = 1", "[entries.dqn]: Unknown scenario after 'on': 'singel'"),
        ("[entries.dqn]\ntrain-on = 'double'", "[entries.dqn]: dqn trains on double, and its model would not"),
        ("metric = 'delay_bus'\n[entries.greedy]", "no vehicle type there has that class"),
        ("[entries.dqn]\nsweep.lr = [1]\nsweep.reward.powr = [1]", "--reward.powr is not an option"),
        ("[entries.dqn]\non.single.reward.powr = 1", "--reward.powr is not an option"),
        ("[entries.dqn]\nload-weights = 'gone'", "[entries.dqn]: gone is not a folder"),
        ("[entry.greedy]", "Only compare has sections"),
        ("[entries.greedy]\n[vary]\nscal = [1]", "Unknown option in --vary: 'scal'. Did you mean 'scale'"),
        ("[entries.greedy]\n[vary]\nscale = [1, -1]", "--vary scale=-1: --scale must be above 0"),
        ("[entries.greedy]\n[vary]\nscale = [1, 1.0]", "twice"),
        ("[entries.greedy]\n[vary]\nscale = []", "--vary 'scale' needs an option and its values"),
        ("[entries.greedy]\n[sweep]\nlr = [1]", "--sweep lr: no rule or untrained algorithm"),
        ("[entries.dqn]\n[sweep]\nscale = [1]", "use --vary"),
    ],
)
def test_a_mistake_in_a_study_file_is_refused_with_its_key_before_anything_runs(refused, text, named):
    Path("study.toml").write_text(text)
    message = refused("compare", "--scenario", "single", "--config", "study.toml", "--out", "c")
    assert named in message
    assert message.count("study.toml") == 1
    assert not Path("c").exists()


@pytest.mark.parametrize(
    ("entries", "named"),
    [
        ("A=greedy,A=sotl", "Two entries are named 'A'"),
        ("A=", "is not an entry"),
        ("greedy+sotl", "join only the folders of runs"),
        ("{0}+{0}", "joins a run with itself"),
        ("{0}+runs/gone", "gone is not a folder"),
        ("{0}@misspelt.toml", "misspelt.toml: --gaurd is not an option"),
        ("Ours=sotl@bad.toml", "bad.toml: --theta needs a finite number"),
    ],
)
def test_a_mistake_in_an_entry_is_refused_before_anything_runs(refused, trained, entries, named):
    Path("misspelt.toml").write_text("gaurd = true")
    Path("bad.toml").write_text("theta = 'high'")
    assert named in refused("compare", "--scenario", "double", "--controllers", entries.format(trained), "--out", "c")
    assert not Path("c").exists()


def test_an_option_that_an_entry_shares_with_the_site_is_refused_with_both_meanings(refused):
    Path("mine.py").write_text(CLASHING)
    message = refused("compare", "--scenario", "single", "--sensor-delay", 20, "--controllers", "greedy,mine.py:Rule")
    assert "--controller.sensor-delay" in message
    assert "--tsc.sensor-delay" in message
