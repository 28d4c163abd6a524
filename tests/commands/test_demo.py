"""The `demo` command."""

from pathlib import Path

from helpers import (
    episodes,
)


def test_demo(cli):
    text = cli("demo", "--scenario", "single", "--episodes", 2, "--out", "run").out
    assert (
        f"{episodes('run/program')['delay'].mean():.2f}" in text
        and f"{episodes('run/learned')['delay'].mean():.2f}" in text
    )
    assert Path("run/plots/delay.png").exists()
