"""CSV files, also after a spreadsheet has saved them again."""

import csv
import io
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tsc.store.files import decode, json_bytes
from tsc.store.tables import read_rows, write_rows

REQUIRED = ("kind", "seed", "delay")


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
    "quoted decimal commas": b'"kind","seed","delay","vehicles"\ntrain,1000001,"20,125",2046\ntest,2,"1234,5",218\n',
    "semicolons and points": CLEAN.replace(",", ";").encode(),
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
        ("kind,seed,delay\nTest,1,2\nTotal,1,2\n", "line 3: 'Total' in column 'kind' is not one of"),
        ("kind,seed,delay,vehicles\ntest,1,20,2.046\n", "'2.046' in column 'vehicles' may have a decimal mark"),
        ("kind,seed,delay\ntest,1,1.2.3\n", "'1.2.3' in column 'delay' is not a number"),
        ("kind,seed,delay,Delay\ntest,1,2,3\n", "two columns named 'delay'"),
        ("a,b\n1,2\n", "no header line"),
    ],
)
def test_an_ambiguous_csv_says_why(refused, text, expected):
    Path("run").mkdir()
    Path("run/episodes.csv").write_text(text)
    assert expected in refused("plot", "run")


def test_signs_missing_values_and_notes_are_read_and_a_cut_last_line_is_not():
    text = "kind;seed;delay;reward;notes\ntest;1;NA;\u22121 234,5;good\ntest;2;1,234;(0,5);2026-01-02\ntest;3;4"
    Path("table.csv").write_bytes(text.encode())
    assert [list(row.values()) for row in read_rows(Path("table.csv"), REQUIRED)] == [
        ["test", 1, None, -1234.5, "good"],
        ["test", 2, 1.234, -0.5, "2026-01-02"],
    ]


@given(st.text() | st.sampled_from(["Ã©", "→★½", "ÀÉÎÕÜàéîõü", "coding: cp1252 é"]), st.integers(1, 50))
def test_no_id_makes_our_own_files_read_as_another_encoding(name, times):
    headers = ("kind,seed,delay", "seconds,signal", "seed,time,signal", "trial,delay,green", "scenario,controller")
    tables = [(f"{header}\n" + f"1,{name}\n" * times).encode() for header in headers]
    for content in (*tables, json_bytes({"format": 2, name: [name] * times})):
        assert decode(content) == content.decode()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_a_short_text_with_one_accent_is_decoded(encoding):
    for text in ('out = "café"', "# Straße\nend = 100", "kind;seed;delay;Köln", "#" * 40 + "\n# 5 €\nend = 1"):
        for ending in ("", "\n"):  # only an even number of bytes can pass for UTF-16
            assert decode((text + ending).encode(encoding)) == text + ending


def test_symbols_at_the_start_do_not_count_against_utf_8():
    for start in ("88 ℃, 9 µm", "🚦", "→★☃½"):
        assert decode(f"# {start}\nout = 'Köln'".encode()) == f"# {start}\nout = 'Köln'"


def test_a_comment_in_another_encoding_leaves_the_rest_readable():
    assert decode("end = 100 # 交差点、東京\n".encode("shift_jis")).startswith("end = 100 # ")
