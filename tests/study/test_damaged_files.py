"""A damaged file of a run or a study is named, or its work is done again."""

import json
import shutil
from pathlib import Path

import pytest
from helpers import DAMAGES, QUICK, checkpoint, damaged, episodes

import tsc
from tsc.errors import InputError
from tsc.store.checkpoints import write_checkpoint
from tsc.store.tables import Table

pytestmark = pytest.mark.usefixtures("no_workers", "no_pictures")
SHORT = ("--scenario", "single", "--end", 60, "--out", "out")


def test_a_comparison_runs_a_damaged_episode_again(cli):
    words = ("compare", *SHORT, "--controllers", "greedy", "--episodes", 4)
    cli(*words)
    before = episodes("out")
    for seed, damage in enumerate(DAMAGES, 1):
        damaged(f"out/episodes/single/greedy/{seed}.json", damage)
    said = cli(*words, "--dry-run").out
    assert "1.json is damaged" in said
    assert "0 trainings and 3 test episodes" in said
    cli(*words)
    assert episodes("out").equals(before)


def test_delays_of_different_vehicles_are_not_compared(cli, monkeypatch):
    monkeypatch.setattr("tsc.study.report.write_comparison", lambda *_: None)
    words = ("compare", *SHORT, "--controllers", "greedy,program", "--episodes", 1)
    cli(*words)
    file = Path("out/episodes/single/greedy/1.json")
    result = json.loads(file.read_text())
    due = result["figures"]["vehicles"]
    result["figures"]["vehicles"] = 1.005 * due
    file.write_text(json.dumps(result))
    assert "vehicles were due, depending on the controller" in cli(*words).out
    result["figures"]["vehicles"] = round(0.9 * due)
    file.write_text(json.dumps(result))
    assert "the delays do not compare" in cli(*words, status=1).err


@pytest.mark.parametrize("damage", DAMAGES)
def test_older_weights_never_stand_in_for_damaged_ones(refused, trained, damage):
    shutil.copytree(trained, "run")
    last = checkpoint("run")
    newest = write_checkpoint(Path("run"), [("weights", last.load("weights"))], last.facts)
    damaged(newest / "weights.safetensors", damage)
    assert f"{newest} is damaged (weights.safetensors" in refused("evaluate", "--controller", "run")


@pytest.mark.parametrize("damage", DAMAGES)
def test_plot_and_resume_name_a_damaged_table(refused, trained, damage):
    shutil.copytree(trained, "run")
    file = Path("run/progress.csv")
    file.write_text("seconds,signal,updates,replay_size,transitions\n" + "1.5,A1,100,2000,9\n" * 7)
    damaged(file, damage)
    assert str(file) in refused("plot", "run")
    with pytest.raises(InputError, match=r"progress\.csv"):
        Table(file, ("seconds", "signal"), keep=7)


def test_zeros_after_the_saved_rows_do_not_keep_a_run_from_resuming():
    Path("rows.csv").write_bytes(b"seed,delay\n1,2.5\n" + bytes(100))
    Table(Path("rows.csv"), ("seed", "delay"), keep=1)
    assert Path("rows.csv").read_text() == "seed,delay\n1,2.5\n"


def test_a_damaged_search_is_named_and_its_results_stay(cli, refused):
    words = ("tune", *SHORT, "--controller", "sotl", "--episodes", 1, "--trials", 1)
    cli(*words)
    whole, trials = Path("out/study.db").read_bytes(), Path("out/trials.csv").read_text()
    for damage in DAMAGES:
        Path("out/study.db").write_bytes(whole)
        damaged("out/study.db", damage)
        assert "study.db" in refused(*words)
        assert Path("out/trials.csv").read_text() == trials


def test_a_damaged_list_of_a_runs_code_is_named():
    Path("run/code").mkdir(parents=True)
    Path("run/code/snapshot.json").touch()
    with pytest.raises(InputError, match=r"snapshot\.json is damaged"):
        tsc.train("single", "dqn", reward="gone.py:reward", load_weights="run", **QUICK)
