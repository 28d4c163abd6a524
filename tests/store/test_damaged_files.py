"""A damaged file of a run is named."""

import shutil
from pathlib import Path

import pytest
from helpers import DAMAGES, QUICK, checkpoint, damaged

import tsc
from tsc.errors import InputError
from tsc.store.checkpoints import write_checkpoint
from tsc.store.tables import Table

pytestmark = pytest.mark.usefixtures("no_workers", "no_pictures")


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


def test_a_damaged_list_of_a_runs_code_is_named(trained):
    shutil.copytree(trained, "run")
    Path("run/code").mkdir()
    Path("run/code/snapshot.json").touch()
    with pytest.raises(InputError, match=r"The code in .* is damaged"):
        tsc.train("single", "dqn", reward="gone.py:reward", load_weights="run", **QUICK)
