"""Stored formats, and CSV files that a spreadsheet has saved again."""

import csv
import io
import json
import shutil
from pathlib import Path

import pytest
from helpers import DATA, QUICK, checkpoint, episodes, progress, replay
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import tsc
from tsc.store.tables import read_rows, write_rows

SAMPLES = sorted((DATA / "formats").glob("*/*"))
REQUIRED = ("kind", "seed", "delay")


@pytest.mark.parametrize("sample", SAMPLES, ids=[f"{path.parent.name}-{path.name}" for path in SAMPLES])
def test_every_released_format_opens_whole(cli, sample):
    """tests/data/formats/README.md says how a sample is made."""
    shutil.copytree(sample, "run")
    stored = json.loads(Path("run/run.json").read_text())
    cli("plot", "run")
    if any(checkpoint("run").replay()):
        algorithm = "ddpg" if stored["signature"]["action"] == "duration" else "dqn"
        task = {name: stored["options"][name] for name in ("observation", "reward", "gamma")}
        run = tsc.train("single", algorithm, actors=0, updates=2, load_replay="run", **task, **QUICK)
        assert run.progress["replay_size"].iloc[-1] == len(replay("run")["signal"]) > 0
    if stored["command"] == "train":
        checks, before = episodes("run", "validation"), len(episodes("run"))
        test = tsc.evaluate(controller="run", checkpoint="last", seed=1_000_000, episodes=1, quiet=True)
        assert test.episodes["delay"][0] == checks["delay"].iloc[-1]
        updates = checkpoint("run").facts["updates"]
        tsc.train(resume="run", episodes=3, quiet=True)
        assert len(episodes("run")) > before and progress("run")["updates"].iloc[-1] > updates


def test_there_is_a_sample_of_the_current_format():
    from tsc.store.checkpoints import CHECKPOINT_FORMAT
    from tsc.store.folder import RUN_FORMAT

    assert RUN_FORMAT in {json.loads((path / "run.json").read_text())["format"] for path in SAMPLES}
    assert CHECKPOINT_FORMAT in {
        json.loads(path.read_text())["format"] for path in DATA.glob("formats/**/manifest.json")
    }


def test_a_newer_or_damaged_run_is_refused(refused, trained):
    shutil.copytree(trained, "run")
    for text, expected in (('{"format": 99, "command": "train", "options": {}}', "newer tsc"), ("{", "is damaged")):
        Path("run/run.json").write_text(text)
        assert expected in refused("evaluate", "--controller", "run")


def test_a_checkpoint_holds_no_pickle(trained):
    assert {path.suffix for path in checkpoint(trained).path.iterdir()} == {".safetensors", ".json"}


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.fixed_dictionaries(
            {
                "signal": st.text("=+-@'\",;01e.aé<b", min_size=1),
                "updates": st.integers(0, 10**9),
                "loss": st.floats(allow_nan=False, allow_infinity=False) | st.none(),
            }
        ),
        max_size=6,
    )
)
def test_rows_come_back_as_written_and_no_id_is_a_formula(rows):
    write_rows(Path("table.csv"), rows, ("signal", "updates", "loss"))
    assert read_rows(Path("table.csv"), ("signal", "updates")) == rows
    assert not any(
        cells[0][0] in "=+-@" for cells in csv.reader(io.StringIO(Path("table.csv").read_text(encoding="utf-8")))
    )


CLEAN = "kind,seed,delay,vehicles\ntrain,1000001,20.125,2046\ntest,2,1234.5,218\n"
RESAVED = {
    "windows": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "german": CLEAN.replace(",", ";").replace(".", ",").encode("cp1252"),
    "thousands marks": b'kind,seed,delay,vehicles\ntrain,"1,000,001",20.125,"2,046"\ntest,2,"1,234.5",218',
    "german thousands": b"sep=;\nkind;seed;delay;vehicles\ntrain;1.000.001;20,125;2.046\ntest;2;1.234,5;218\n",
    "title and padding": b"My results,,,,\n\nKind, Seed "
    b",Delay,Vehicles,\ntrain,1000001.0,20.125,2046,\n,,,,\ntest,2,1.2345E+03,218,\n",
}


@pytest.mark.parametrize("kind", RESAVED)
def test_a_csv_saved_by_a_spreadsheet_reads_as_the_clean_one(kind):
    Path("clean.csv").write_text(CLEAN)
    Path("resaved.csv").write_bytes(RESAVED[kind])
    assert read_rows(Path("resaved.csv"), REQUIRED) == read_rows(Path("clean.csv"), REQUIRED)
    assert read_rows(Path("clean.csv"), REQUIRED)[0] == {
        "kind": "train",
        "seed": 1000001,
        "delay": 20.125,
        "vehicles": 2046,
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "kind;seed;delay\ntest;1;1,234\n",
            "line 2: '1,234' in column 'delay' may have a decimal mark or a thousands mark",
        ),
        ("kind,seed,delay\ntest,1,20,5\n", "more values than the header"),
        ("kind,seed,delay\ntest,1,May-20\n", "'May-20' in column 'delay' is not a number"),
        ("kind,seed,delay\nTest,1,2\nTotal,1,2\n", "line 3: 'total' is not one of"),
        ("a,b\n1,2\n", "no header line"),
    ],
)
def test_an_ambiguous_csv_says_why(refused, text, expected):
    Path("run").mkdir()
    Path("run/episodes.csv").write_text(text)
    assert expected in refused("plot", "run")
