"""An entry that looked ahead in a test is marked everywhere, and never ranked."""

import re
from pathlib import Path

import pandas as pd
import pytest

from tsc.analysis import marks
from tsc.store.tables import read_frame

SEER = """
from tsc.controllers.greedy import Greedy

class Seer(Greedy):
    def decide(self, traffic):
        if traffic.time == 50 and self.layout.count == 1:
            self.look_ahead(traffic.phase, 1)
        return super().decide(traffic)
"""
WORDS = ("--timing", "resco", "--end", 200, "--episodes", 2, "--out", "study")
STUDY = ("compare", "--controllers", "Seer=mine.py:Seer,random,uniform", *WORDS)

pytestmark = pytest.mark.usefixtures("no_hosts", "no_workers")


@pytest.fixture(autouse=True)
def seer():
    Path("mine.py").write_text(SEER)


def summary():
    return read_frame(Path("study/summary.csv"), ("scenario", "controller"))


def test_an_entry_that_looked_ahead_on_one_scenario_is_marked_on_all(cli, monkeypatch):
    figures = []
    monkeypatch.setattr("tsc.analysis.style.render", lambda figure, kind: figures.append(figure) or b"")
    printed = cli(*STUDY, "--scenario", "single,double").out
    rows = summary()
    seer = rows[rows["controller"] == "Seer"]
    assert rows["controller"][rows.groupby("scenario")["delay"].idxmin()["double"]] == "Seer"
    assert seer[["looked_ahead", "best", "verdict"]].values.tolist() == [[1, 0, "not ranked"]] * 2
    assert rows["best"].sum() == 2
    assert set(rows["baseline"]) == {"random"}
    assert list(pd.read_csv("study/overall.csv")["looked_ahead"]) == [1, 0]
    assert pd.read_csv("study/table.csv")["double marks"][0] == "looked ahead"

    page = Path("study/report.html").read_text("utf-8")
    texts = {"terminal": printed, "report": page.partition("To repeat this")[0].partition('id="lamps"')[0]}
    for path in [*Path("study").glob("*.md"), *Path("study").glob("*.tex")]:
        texts[path.name] = path.read_text("utf-8").replace(r"\S{}", "§")
    assert len(texts) == 8
    assert [name for name, text in texts.items() if "Seer §" not in text or marks.FOOTNOTE not in text] == []
    assert [name for name, text in texts.items() if re.search(r"Seer §.*(\*|textbf|<strong>)", text)] == []
    assert re.findall(r"Seer\W* has the", page) == []
    for figure in figures:
        words = {text.get_text() for text in figure.findobj(lambda artist: hasattr(artist, "get_text"))}
        assert {word for word in words if "Seer" in word} == {"Seer §"}
        assert "knows the future" in figure.get_suptitle()


@pytest.mark.usefixtures("no_figures")
def test_it_wins_no_verdict_as_the_chosen_baseline_and_changes_no_figure_of_the_others(cli):
    cli(*STUDY, "--scenario", "single", "--baseline", "Seer")
    assert list(summary()["verdict"]) == ["baseline", "not ranked", "not ranked"]
    cli(*STUDY, "--scenario", "single")
    beside = summary()[1:].reset_index(drop=True)
    assert "§" not in cli("compare", "--controllers", "random,uniform", "--scenario", "single", *WORDS).out
    assert summary().equals(beside)


@pytest.mark.long
@pytest.mark.usefixtures("no_figures")
def test_a_study_of_such_entries_alone_has_no_best(cli):
    cli("compare", "--controllers", "mine.py:Seer", "--scenario", "single", *WORDS)
    assert summary()["best"].sum() == 0
    assert "none is ranked" in Path("study/report.html").read_text("utf-8")


@pytest.mark.usefixtures("no_pictures")
def test_evaluate_and_plot_say_so(cli):
    assert (
        "looked ahead in 2 copies"
        in cli("evaluate", "--controller", "mine.py:Seer", "--scenario", "single", *WORDS).out
    )
    assert "study §: 2 test episodes" in cli("plot", "study").out
