"""The `demo` command."""

from functools import partial
from pathlib import Path

import pytest
from helpers import (
    episodes,
    scenario,
)

import tsc


@pytest.mark.usefixtures("no_workers", "no_pictures")
def test_demo(cli, monkeypatch):
    monkeypatch.setattr("tsc.commands.demo.train", partial(tsc.train, backend="inline", end=200))
    text = cli("demo", "--scenario", scenario("plain_cross"), "--episodes", 2, "--out", "run").out
    assert (
        f"{episodes('run/program')['delay'].mean():.2f}" in text
        and f"{episodes('run/learned')['delay'].mean():.2f}" in text
    )
    assert Path("run/plots/delay.png").exists()
