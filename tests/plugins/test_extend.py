"""A user's file or package supplies a part."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import QUICK, ROOT, episodes, long, python, record

import tsc

EXAMPLES = ROOT / "examples"


@pytest.mark.usefixtures("no_hosts")
def test_an_own_observation():
    Path("mine.py").write_text(
        "import numpy as np\ndef clock(traffic):\n    return np.full((traffic.layout.count, 2), traffic.time / 100)\n"
    )
    run = tsc.train("single", "a2c", observation="mine.py:clock", end=100, episodes=1, **QUICK)
    trace = pd.read_csv(tsc.evaluate(controller=run, episodes=1, trace=True, quiet=True).path / "trace.csv")
    assert np.allclose(trace["obs_1"], trace["time"] / 100) and record(run)["signature"]["inputs"] == 5


def test_an_entry_point():
    Path("plugin-1.dist-info").mkdir()
    Path("plugin-1.dist-info/METADATA").write_text("Metadata-Version: 2.1\nName: plugin\nVersion: 1\n")
    Path("plugin-1.dist-info/entry_points.txt").write_text("[tsc.controllers]\nlongest = own_rule:LongestQueue\n")
    words = ("evaluate", "--scenario", "single", "--controller", "longest", "--bonus", 1, "--end", 100, "--episodes", 2)
    python("-m", "tsc", *words, "--out", "run", env={**os.environ, "PYTHONPATH": f"{Path.cwd()}{os.pathsep}{EXAMPLES}"})
    assert record("run")["options"]["bonus"] == 1 and len(episodes("run")) == 2


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("return 1 / 0", "ZeroDivisionError"),
        ("return (", "SyntaxError"),
        long("return [0, 0, 0]", "one number for each"),
    ],
)
@pytest.mark.parametrize("workers", [1, long(2)])
def test_an_error_in_the_users_file_shows_their_traceback(cli, body, expected, workers):
    Path("mine.py").write_text(
        f"import tsc\nclass Mine(tsc.Controller):\n    def decide(self, traffic):\n        {body}\n"
    )
    message = cli(
        "evaluate", "--scenario", "single", "--controller", "mine.py:Mine", "--workers", workers, status=1
    ).err
    assert expected in message and "tsc/" not in message and ('mine.py", line 4' in message or "each" in expected)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("@dataclass\n    class Options:\n        scale: float = 0.2", "--controller.scale"),
        long("class Options:\n        a = 1", "not a dataclass"),
    ],
)
def test_options_that_cannot_become_flags_are_refused(refused, options, expected):
    Path("mine.py").write_text(
        f"import tsc\nfrom dataclasses import dataclass\nclass Mine(tsc.Controller):\n    {options}\n"
        "    def decide(self, traffic): return traffic.phase\n"
    )
    assert expected in refused("evaluate", "--scenario", "single", "--controller", "mine.py:Mine", "--scale", 2)
