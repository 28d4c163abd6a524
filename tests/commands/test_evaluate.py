"""What `evaluate` tests of a stored run, and what it records."""

import re
from pathlib import Path

import numpy as np
import pytest
from helpers import (
    checkpoint,
    episodes,
    job_of,
)

from tsc.store.tables import read_frame


def test_validation_keeps_the_best_and_evaluate_says_which_it_used(cli, trained):
    checks = episodes(trained, "validation")
    assert set(checks["seed"]) == {1_000_000, 1_000_001} and checks["updates"].nunique() >= 2
    means = checks.groupby("updates")["delay"].mean()
    for flags, word, expected in (((), "best", means.min()), (("--checkpoint", "last"), "last", means.iloc[-1])):
        text = cli(
            "evaluate",
            "--controller",
            trained,
            "--seed",
            1_000_000,
            "--episodes",
            2,
            "--workers",
            1,
            "--out",
            word,
            *flags,
        ).out
        assert f"Checkpoint: {word}" in text and episodes(word)["delay"].mean() == pytest.approx(expected)
        assert re.search(rf"mean +{expected:.2f}", text)


@pytest.mark.usefixtures("no_pictures")
def test_a_trace_holds_what_the_policy_saw_and_did(cli, trained):
    cli(
        "evaluate",
        "--controller",
        trained,
        "--checkpoint",
        "last",
        "--episodes",
        1,
        "--trace",
        "--time-series",
        "--out",
        "test",
    )
    trace, options = read_frame(Path("test/trace.csv"), ("seed", "time")), {"scenario": "double", "controller": "dqn"}
    own = trace[trace["signal"] == "A1"]
    seen = np.stack([own.filter(like="obs_").to_numpy(np.float32)] * 2)
    values = job_of(options).algorithm().values(checkpoint(trained).load("weights"), seen)[0]
    assert (values.argmax(1) == own["action"]).mean() > 0.95 and (own["reward"] <= 0).all() and own["reward"].min() < -1
    cli("plot", "test")
    assert {path.name for path in Path("test/plots").iterdir()} == {"delay.png", "trace.png", "queues.png"}


def test_the_log_has_no_warning_about_a_phase_that_is_never_shown(cli):
    cli("evaluate", "--scenario", "single", "--controller", "greedy", "--end", 50, "--episodes", 1, "--out", "run")
    assert "tlLogic" not in Path("run/log.txt").read_text()
