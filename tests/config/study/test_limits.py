"""A study beyond the stated size is refused before anything is loaded, and one at the limit is counted."""

from pathlib import Path

import pytest

TEN = "1,2,3,4,5,6,7,8,9,10"
COMPARE = ("compare", "--scenario", "single", "--dry-run", "--controllers")


def grid(flag, *names):
    return [word for name in names for word in (flag, f"{name}={TEN}")]


@pytest.mark.parametrize(
    ("words", "size"),
    [
        (("greedy", *grid("--vary", "scale", "min-green", "sensor-delay", "decision-interval")), "10,000 cases"),
        (("dqn", "--episodes", 100_000, "--train-seeds", 1000), "100,000,000 test episodes"),
        (("dqn,greedy", "--episodes", 100, "--train-seeds", 1000), "100,100 test episodes"),
        (("dqn,ppo", "--train-seeds", 501), "1,002 trainings"),
        (("dqn,greedy", *grid("--sweep", "lr", "batch-size")), "101 entries"),
        (("greedy", "--config", "study.toml"), "1,000,000,000,000 entries"),
    ],
)
def test_a_comparison_that_is_too_large_loads_nothing(refused, monkeypatch, words, size):
    sweeps = "".join(f"sweep.{name} = {list(range(1, 1001))}\n" for name in ("lr", "batch-size", "warmup", "updates"))
    Path("study.toml").write_text(f"[entries.dqn]\n{sweeps}")
    monkeypatch.delattr("tsc.study.plan.load_site")
    assert size in refused(*COMPARE, *words)


def test_a_comparison_at_the_limits_is_counted(cli):
    said = cli(*COMPARE, "dqn", "--episodes", 50, "--train-seeds", 1000, "--vary", "scale=1,2").out
    assert "1000 trainings and 100000 test episodes" in said


@pytest.mark.parametrize(
    ("words", "limit"),
    [
        (("tune", "--controller", "sotl", "--trials", 10_001), "at most 10000"),
        (("tune", "--controller", "sotl", "--trials", 1001, "--episodes", 100), "100,100 validation episodes"),
        (("evaluate", "--controller", "sotl", "--episodes", 100_001), "at most 100000"),
        (("generate", "--count", 100_001), "at most 100000"),
    ],
)
def test_the_other_commands_have_limits_too(refused, words, limit):
    assert limit in refused(*words)
