"""The `watch` command."""

import os
import shutil
import subprocess

import pytest
from helpers import COMMAND
from PIL import Image

import tsc


def test_watch_without_a_display_says_so_and_records_a_gif(cli, refused, monkeypatch, trained):
    monkeypatch.delenv("DISPLAY", raising=False)
    assert "no display" in refused("watch", "--controller", trained)
    cli("watch", "--controller", trained, "--gif", "run.gif", "--gif-seconds", 20)
    assert Image.open("run.gif").n_frames == 21


@pytest.mark.skipif(not shutil.which("xvfb-run"), reason="needs a virtual screen")
def test_watch_runs_the_episode_in_sumo_gui():
    words = ["watch", "--scenario", "single", "--controller", "greedy", "--end", "100", "--delay", "0"]
    done = subprocess.run(
        ["xvfb-run", "-a", *COMMAND, *words], capture_output=True, text=True, timeout=120, env=os.environ
    )
    expected = tsc.evaluate("single", "greedy", end=100, episodes=1, quiet=True).episodes["delay"][0]
    assert f"Delay: {expected:.2f} s" in done.stdout, done.stdout + done.stderr
