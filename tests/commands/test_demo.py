"""The `demo` command."""

from functools import partial
from pathlib import Path

import pytest
from helpers import episodes, record, scenario

import tsc
from tsc.commands.watch import watch


@pytest.mark.usefixtures("no_workers", "no_pictures")
def test_demo(cli, monkeypatch):
    monkeypatch.setattr("tsc.commands.demo.train", partial(tsc.train, backend="inline", end=200))
    monkeypatch.setattr("tsc.commands.demo.watch", lambda **options: watch(**options | {"gif_seconds": 3}))
    text = cli("demo", "--scenario", scenario("plain_cross"), "--episodes", 2, "--out", "run").out
    delays = episodes("run/comparison").groupby("controller")["delay"].mean()
    assert set(delays.index) == {"program", "actuated", "pretrained", "phase-dqn"}
    assert all(f"{delay:.2f}" in text for delay in delays) and record("run")["options"]["episodes"] == 2
    assert all(Path("run", name).exists() for name in ("plots/delay.png", "comparison/report.html", "animation.gif"))
