"""tsc's CSV files, also after a spreadsheet has saved them again."""

import csv
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import read_rows
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from tsc.errors import InputError
from tsc.store.tables import Table, read_frame, write_rows

REQUIRED = ("kind", "seed", "delay")
CLEAN = "kind,seed,delay,vehicles\ntrain,1000001,20.125,2046\ntest,2,1234.5,218\n"
IDS = st.text("=+-@'\",;01e.aé<b \n", min_size=1) | st.sampled_from(["NA", "007", "1e3", "nan", "True"])
ROWS = st.fixed_dictionaries(
    {"signal": IDS, "updates": st.integers(0, 10**9), "=loss": st.floats(allow_nan=False) | st.none()}
)


def saved(content):
    Path("table.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path("table.csv")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=40, deadline=None)
@given(st.lists(ROWS, max_size=6))
@example([{"signal": name, "updates": 1, "=loss": 0.1 + 0.2} for name in ("NA", "007", "1e3", "'=", "-1", "\r=a")])
def test_rows_come_back_as_written_and_no_id_or_heading_is_a_formula(rows):
    path = Path("table.csv")
    write_rows(path, rows, ("signal", "updates", "=loss"))
    assert read_rows(path, ("signal", "updates")) == rows
    with path.open(encoding="utf-8", newline="") as file:
        header, *lines = csv.reader(file)
    assert header == ["signal", "updates", "'=loss"]
    assert not any(cells[0][0] in "=+-@" for cells in lines)


def test_a_resumed_table_keeps_its_saved_rows_byte_for_byte():
    path = Path("table.csv")
    table = Table(path, ("signal", "updates"))
    table.append([{"signal": "007", "updates": 5.0}, {"signal": '=é,"\r\n', "updates": None}])
    table.append([{"signal": "NA", "updates": 10**20, "-Q Value": 1e-07}])
    kept = path.read_bytes()
    table.append([{"signal": "after the checkpoint", "updates": 1}])
    Table(path, ("signal", "updates"), keep=3).append([{"signal": "A", "-Q Value": 2}])
    assert kept == 'signal,updates,\'-Q Value\n007,5.0,\n"\'=é,""\r\n",,\nNA,100000000000000000000,1e-07\n'.encode()
    assert path.read_bytes() == kept + b"A,,2\n"


def test_a_table_grows_and_resumes_without_pandas():
    code = (
        "import sys, pathlib; from tsc.store.tables import Table; path = pathlib.Path('table.csv');"
        "Table(path, 'ab').append([{'a': 1, 'c': 2}]); Table(path, 'ab', keep=1); sys.exit('pandas' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, timeout=60)


RESAVED = {
    "windows": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "quoted": '"kind","seed","delay","vehicles"\n"train","1000001","20.125","2046"\n"test","2","1234.5","218"\n',
    "empty rows": CLEAN.replace("\ntest", "\n,,,\n\ntest") + "\n",
    "scientific": CLEAN.replace("1234.5", "1.2345E+03"),
}


@pytest.mark.parametrize("form", RESAVED)
def test_a_csv_saved_by_a_spreadsheet_reads_as_the_clean_one(form):
    assert read_rows(saved(RESAVED[form]), REQUIRED, finished=True) == [
        {"kind": "train", "seed": 1000001, "delay": 20.125, "vehicles": 2046},
        {"kind": "test", "seed": 2, "delay": 1234.5, "vehicles": 218},
    ]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (CLEAN.encode("utf-16"), "is not in UTF-8. Save it as CSV in UTF-8"),
        (CLEAN.replace(",", ";").replace(".", ","), "no column 'kind' in its first line, which begins 'kind;seed"),
        ("My results\n" + CLEAN, "no column 'kind' in its first line, which begins 'My results'"),
        ("kind,seed,delay\ntest,1,20,5\n", "Expected 3 fields in line 2, saw 4"),
        ("kind,seed,delay,note\ntest,1,20,\ntest,1,20,5,\n", "Expected 4 fields in line 3, saw 5"),
        ('kind,seed,delay\ntest,1,2\n\ntest,1,"1,234"\n', "line 4: '1,234' in column 'delay' is not a plain number"),
        ("kind,seed,delay\ntest,1,May-20\n", "'May-20' in column 'delay' is not a plain number"),
        ('kind,seed,delay,vehicles\ntest,1,2,"2,046"\n', "'2,046' in column 'vehicles' is not a plain number"),
        ("kind,seed,delay\ntest,1,2\nTotal,1,2\n", "line 3: 'Total' in column 'kind' is not one of"),
        ("kind,seed,delay,delay\ntest,1,2,3\n", "two columns named 'delay'"),
        ("kind,seed,delay,Warm Up\ntrain,1,2,1\n", "'Warm Up', where tsc wrote 'warm_up'"),
        ("kind,seed,delay,vehi", "cut off within its header"),
        (CLEAN[:-2], "its last line has no line break"),
    ],
)
def test_any_other_form_is_refused_with_its_cause(content, expected):
    with pytest.raises(InputError, match=r"table\.csv") as refusal:
        read_frame(saved(content), REQUIRED)
    assert expected in str(refusal.value)


def test_a_line_that_is_being_written_is_left_out_until_the_run_has_finished():
    path = saved(CLEAN + "test,3,4")
    assert list(read_frame(path, REQUIRED)["seed"]) == [1000001, 2]
    with pytest.raises(InputError, match="cut off"):
        read_frame(path, REQUIRED, finished=True)


def test_a_column_of_notes_stays_text():
    frame = read_frame(saved("kind,seed,delay,notes\ntest,1,,good\ntest,2,3.5,2026-01-02\n"), REQUIRED)
    assert list(frame["notes"]) == ["good", "2026-01-02"]
    assert frame["delay"].mean() == 3.5
