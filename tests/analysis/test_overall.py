"""The figures across scenarios, and the table of methods by scenarios."""

import itertools
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tsc.analysis import export, fonts, report
from tsc.analysis.overall import overall
from tsc.analysis.statistics import summarise
from tsc.analysis.style import marked_pens, new_figure, render
from tsc.analysis.typesetting import Bold, TextTable, latex, markdown
from tsc.sim.metrics import DELAY, Metric
from tsc.store.tables import write_rows


def episodes(scores):
    """Each entry's are [scenarios, trainings, test seeds]."""
    rows = [
        (f"s{scenario}", name, run if table.shape[1] > 1 else None, seed, value, value, 0, 0)
        for name, table in scores.items()
        for (scenario, run, seed), value in np.ndenumerate(table)
    ]
    names = ["scenario", "controller", "train_seed", "seed", "delay", "throughput", "gridlock", "wait_max"]
    return pd.DataFrame(rows, columns=names)


def simulated(rng, scenarios, trainings, ratio):
    hard = rng.uniform(10, 100, (scenarios, 1, 1)) * rng.normal(1, 0.1, (scenarios, 1, 10))
    luck = rng.normal(1, 0.05, (scenarios, trainings, 1)) * rng.normal(1, 0.05, (scenarios, trainings, 10))
    return {"base": hard * rng.normal(1, 0.05, hard.shape), "entry": hard * ratio * luck}


def test_the_change_and_the_probability_equal_a_plain_calculation():
    scores = simulated(np.random.default_rng(0), 3, 4, 0.95)
    base, entry = scores["base"], scores["entry"]
    entry[0, 0, 0] = base[0, 0, 0]
    pairs = [(entry[s, t, n], base[s, 0, n]) for s, t, n in itertools.product(range(3), range(4), range(10))]
    wins = sum(1 if a < b else 0.5 if a == b else 0 for a, b in pairs) / len(pairs)
    change = 100 * (stats.gmean(entry.mean((1, 2)) / base.mean((1, 2))) - 1)
    for metric, chance in ((DELAY, wins), (Metric.named("throughput"), 1 - wins)):
        (row,) = overall(episodes(scores), "base", metric).itertuples()
        assert (row.change_percent, row.improvement_probability) == pytest.approx((change, chance), abs=1e-5)
        assert row.change_percent_low < change < row.change_percent_high
        assert row.improvement_probability_low < chance < row.improvement_probability_high


def test_trainings_that_serve_all_scenarios_do_not_count_once_for_each():
    scores = {"base": np.full((9, 1, 4), 10.0), "entry": np.tile(np.array([8.0, 9, 10, 11, 12])[:, None], (9, 1, 4))}
    apart, once = (overall(episodes(scores), "base", DELAY, (), shared).iloc[0] for shared in ((), ["entry"]))
    assert np.log1p(once.change_percent_high / 100) / np.log1p(apart.change_percent_high / 100) == pytest.approx(
        3, rel=0.2
    )


def test_an_entry_that_failed_on_a_scenario_has_no_overall_figure():
    rows = episodes(simulated(np.random.default_rng(0), 2, 1, 1))
    assert overall(rows[(rows.scenario == "s0") | (rows.controller == "base")], "base", DELAY).empty


@pytest.mark.long
@pytest.mark.parametrize(
    ("scenarios", "trainings", "shared"), [(2, 2, False), (2, 3, False), (8, 3, True), (2, 1, False)]
)
def test_the_intervals_across_scenarios_seldom_show_a_difference_that_is_not_there(scenarios, trainings, shared):
    rng = np.random.default_rng(0)

    def study():
        hard, training_luck = (
            rng.normal(50, 2, (scenarios, 1, 10)),
            rng.normal(0, 3, (1 if shared else scenarios, trainings, 1)),
        )
        entry = hard + training_luck * (trainings > 1) + rng.normal(0, 1, (scenarios, trainings, 10))
        scores = {"base": hard + rng.normal(0, 1, hard.shape), "entry": entry}
        return overall(episodes(scores), "base", DELAY, (), ["entry"] * shared)

    rows = pd.concat(study() for _ in range(400))
    assert ((rows.change_percent_low > 0) | (rows.change_percent_high < 0)).mean() <= 0.07


def paper_table(names):
    hard, noise = np.arange(10.0, 16).reshape(1, 1, 6), np.array([1, -1, 1, -1, 1, -1.0])
    rows = episodes(dict(zip(names, (hard, hard + 0.1 + noise, hard + 5 + noise / 9), strict=True)))
    rows.loc[rows.controller == names[2], "gridlock"] = 1
    summary = summarise(rows, names[0]).assign(transfer=[0, 1, 0])
    return export.paper_tables(summary, [], [*names, "gone"], {"s0": "city_1"})


def test_the_best_mean_is_bold_and_transfers_are_marked():
    assert markdown(paper_table("abc")).splitlines()[4:8] == [
        "| a | **12.5 ± 2.0** |",
        "| b | 12.6 ± 2.0† |",
        "| c | 17.5 ± 1.9‡ |",
        "| gone | failed |",
    ]
    assert r"a & \textbf{12.5 $\pm$ 2.0} \\" in latex(paper_table("abc"))
    assert r"b & 12.6 $\pm$ 2.0$^\dagger$ \\" in latex(paper_table("abc"))


def test_a_scenario_named_like_a_formula_or_a_column_keeps_its_numbers_under_a_heading_of_text():
    rows = episodes({"a": np.array([1.0, 2, 3]).reshape(3, 1, 1)})
    names = {"s0": "=1+1", "s1": "controller", "s2": "=1+1 marks"}
    write_rows(Path("table.csv"), export.paper_rows(summarise(rows, "a").assign(transfer=0), [], names))
    header, cells = (line.split(",") for line in Path("table.csv").read_text().splitlines())
    assert header[:4] == ["controller", "'=1+1", "'=1+1 interval", "'=1+1 marks"]
    assert header[4::3] == ["scenario controller", "scenario =1+1 marks"]
    assert [cells[0], *cells[1::3]] == ["a", "1.0", "2.0", "3.0"]


def everywhere(text):
    return [TextTable(text, [text, text], [[text, Bold(text)]], text)]


@pytest.mark.parametrize(
    ("typeset", "text", "escaped"),
    [
        (markdown, "a|b\n\n# <i>[c](d)", r"a\|b  \# &lt;i&gt;\[c\](d)"),
        (latex, "a--1\n\n\\b%?`", r"a-{}-1  \textbackslash{}b\%?\textasciigrave{}"),
    ],
)
def test_a_name_stays_text_in_the_title_the_header_the_cells_and_the_caption(typeset, text, escaped):
    assert typeset(everywhere(text)).count(escaped) == 6


def test_a_name_stays_text_in_the_report():
    name = '"><script>'
    (table,) = everywhere(name)
    record = {
        "options": {"seed": 1, "episodes": 1, "timing": name},
        "versions": {name: name},
        "entries": {name: {name: name}},
        "inputs": {name: name},
    }
    context = report.Context(
        [name], name, record, [(name,) * 3], [name], [], report.Lamps(name, [name], [name]), [name]
    )
    sections = [report.Section(name, [table], [])]
    report.write_report(Path(), [table], [], sections, marked_pens([name]), context)
    page = Path("report.html").read_text(encoding="utf-8")
    assert "<script>" not in page
    assert '<th scope="col">&#34;&gt;&lt;script&gt;</th>' in page


@pytest.mark.long
def test_the_latex_compiles_and_a_wide_table_fits_the_page():
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not on the PATH")
    text = latex(paper_table([r"a_b%&#$\x{~^}", "[*<é>|\n\n\"'`--", "long " * 40]))
    assert "xelatex" not in text and "xelatex" in latex(paper_table(["a", "b", "我们"]))
    Path("t.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{booktabs,graphicx}}\begin{{document}}{text}\end{{document}}"
    )
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "t.tex"], capture_output=True, timeout=60, stdin=subprocess.DEVNULL
    )
    assert done.returncode == 0 and b"Overfull" not in done.stdout, done.stdout


def test_entries_differ_in_more_than_colour():
    pens = marked_pens(map(str, range(16))).values()
    assert len({pen["color"] for pen in pens}) == len({(pen["marker"], pen["linestyle"]) for pen in pens}) == 16


def test_chinese_names_are_not_drawn_as_boxes():
    if fonts.lacking_letters("我们你他"):
        pytest.skip("no Chinese font is installed")

    def picture(name):
        figure, _ = new_figure(0.2)
        figure.clear()
        figure.text(0, 0, name)
        return render(figure)

    assert picture("我们") != picture("你他") and fonts.lacking_letters("a\U00030000") == "\U00030000"
