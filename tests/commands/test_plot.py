"""The `plot` command."""

from pathlib import Path

import pytest
from helpers import (
    progress,
    scenario,
)


@pytest.mark.usefixtures("no_pictures")
def test_plot_takes_several_runs_and_one_in_progress(cli, trained):
    Path("live").mkdir()
    for name in ("episodes.csv", "progress.csv"):
        Path("live", name).write_bytes((trained.path / name).read_bytes()[:-90])
    assert "live: " in cli("plot", trained, "live", "--out", "plots").out
    assert {path.stem for path in Path("plots").iterdir()} == {"delay", "updates", "replay_size", "experience", "loss"}


def test_ids_stay_text_in_a_run(cli):
    cli(
        "train",
        "--scenario",
        scenario("odd_ids"),
        "--controller",
        "dqn",
        "--episodes",
        1,
        "--end",
        100,
        "--backend",
        "inline",
        "--out",
        "run",
    )
    cli("plot", "run")
    assert set(progress("run")["signal"]) == {"a/b", "../up", "n#1", "x:y", "Straße_é", "Main", "main"}
    assert [path.name for path in Path().iterdir()] == ["run"]
