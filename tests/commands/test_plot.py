"""The `plot` command."""

from pathlib import Path

import pandas as pd
import pytest
from helpers import (
    progress,
    scenario,
)

from tsc.analysis import curves


@pytest.mark.usefixtures("no_pictures")
def test_plot_takes_several_runs_and_one_in_progress(cli, trained):
    Path("live").mkdir()
    for name in ("episodes.csv", "progress.csv"):
        Path("live", name).write_bytes((trained.path / name).read_bytes()[:-90])
    assert "live: " in cli("plot", trained, "live", "--out", "plots").out
    assert {path.stem for path in Path("plots").iterdir()} == {
        "delay",
        "updates",
        "replay_size",
        "experience",
        "loss",
        "metrics",
    }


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


def test_every_metric_of_an_update_gets_a_panel_and_cities_in_turn_get_a_mean_over_each_round():
    progress = pd.DataFrame(
        {"seconds": 1, "signal": ["a", "b"], "updates": 5, "replay_size": 1, "transitions": 1, "kl": [1.0, 3.0]}
    ).assign(action_0=1, entropy=0.5)
    episodes = pd.DataFrame({"kind": "train", "scenario": ["x", "y", "x"], "mix": None, "delay": [3.0, 15.0, 0.0]})
    figures = dict(curves.run_figures({"run": episodes}, {"run": progress}, {}, {}))
    panels = {axes.get_title("left") or axes.get_title(): axes.lines[0].get_ydata() for axes in figures["metrics"].axes}
    assert {name: list(values) for name, values in panels.items()} == {"kl": [2], "entropy": [0.5]}
    assert list(figures["delay"].axes[0].lines[0].get_ydata()[1:]) == pytest.approx([7, 3])
