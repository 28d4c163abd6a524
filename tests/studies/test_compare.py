"""compare, its statistics and its report; tune; watch."""

import csv
import os
import shutil
import subprocess
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import COMMAND, copy_of, edit, episodes, record, started, until
from PIL import Image
from scipy import stats

import tsc
from tsc.analysis.statistics import summarise
from tsc.store.tables import read_frame

ODD = ["<b>.toml", "=1+1.toml", "a_b%.toml"]


@pytest.fixture(scope="module")
def comparison(tmp_path_factory, trained):
    """Every kind of entry, with awkward names, on two scenarios. The trained run fits only one of them."""
    folder = tmp_path_factory.mktemp("comparison")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        for name, green in zip(ODD, (8, 15, 30), strict=True):
            Path(name).write_text(f"controller = 'uniform'\ngreen = {green}\nyellow = 1")
        config = copy_of("plain_cross")
        edit(config.parent / "scenario.net.xml", 'tl="C"', 'tl="$\\frac$_%"')
        edit(config.parent / "scenario.net.xml", '<tlLogic id="C"', '<tlLogic id="$\\frac$_%"')
        entries = ["program", "greedy", "greedy", *ODD, "dqn", trained]
        with pytest.raises(tsc.RunError, match="nothing for signal"):
            tsc.compare(
                ["double", config],
                entries,
                episodes=3,
                end=200,
                train_seeds=2,
                train_episodes=2,
                baseline="greedy",
                out="out",
                quiet=True,
            )
    return folder / "out"


def test_all_face_the_same_seeds_and_a_failed_entry_loses_no_other(comparison, trained):
    rows, summary = episodes(comparison), read_frame(comparison / "summary.csv", ("scenario", "controller"))
    names = ["program", "greedy", "greedy (2)", *ODD, "dqn"]
    assert list(summary["controller"]) == [*names, str(trained), *names] and set(rows["seed"]) == {1, 2, 3}
    assert (rows.groupby(["scenario", "seed"])["vehicles"].nunique() == 1).all()
    assert set(summary[summary["controller"] == "dqn"]["episodes"]) == {6}
    alone = tsc.evaluate("double", "uniform", green=15, end=200, episodes=3, workers=1, quiet=True).episodes
    assert list(rows[(rows["scenario"] == "double") & (rows["controller"] == ODD[1])]["delay"]) == list(alone["delay"])
    itself = summary[summary["controller"] == "greedy (2)"]
    assert (
        set(itself["verdict"]) == {"no difference"}
        and not itself[["difference", "difference_low", "difference_high"]].any().any()
    )


def test_tables_and_figures_are_written_with_ids_as_text(comparison):
    with (comparison / "summary.csv").open() as file:
        assert "'=1+1.toml" in [row["controller"] for row in csv.DictReader(file)]
    latex, markdown = (comparison / "summary.tex").read_text(), (comparison / "summary.md").read_text()
    assert r"\textless{}b\textgreater{}.toml &" in latex and r"a\_b\%.toml &" in latex and "<b>" not in markdown
    for name in ("delay", "learning", "queues", "map", "phases"):
        assert (comparison / f"figures/double-{name}.pdf").read_bytes().startswith(b"%PDF")
        assert Image.open(comparison / f"figures/double-{name}.png").width >= 1000


def test_the_report_in_a_browser(comparison):
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not on the PATH")
    shutil.copy(comparison / "report.html", "alone.html")
    requests, errors = [], []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"]).new_page()
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", errors.append)
        page.goto(Path("alone.html").resolve().as_uri())
        assert page.locator("h2").first.inner_text() == "Summary" and page.locator("table.summary").count() == 2
        assert (
            set(ODD) <= set(page.locator("table.summary tbody th").all_inner_texts()) and page.locator("b").count() == 0
        )
        assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 10
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert all(
            text in page.inner_text("body")
            for text in ("failed on", "tsc-run compare", "sumo 1.28", "sets its own --yellow", "$\\frac$_%")
        )
    assert errors == [] and [url for url in requests if not url.startswith("data:")] == [
        Path("alone.html").resolve().as_uri()
    ]


def test_intervals_equal_scipys():
    rng = np.random.default_rng(0)
    hard = rng.normal(30, 5, 6)
    delays = {
        "base": hard[None],
        "rule": hard[None] + rng.normal(0, 0.5, (1, 6)),
        "worse": hard[None] + rng.normal(2, 0.5, (1, 6)),
    }
    delays["learner"] = hard + rng.normal(-5, 1, (4, 1)) + rng.normal(0, 1, (4, 6))
    rows = [
        {
            "scenario": "s",
            "controller": name,
            "train_seed": run if len(table) > 1 else None,
            "seed": seed,
            "delay": delay,
            "gridlock": 0,
            "wait_max": 0,
        }
        for name, table in delays.items()
        for (run, seed), delay in np.ndenumerate(table)
    ]
    summary = summarise(pd.DataFrame(rows), "base").set_index("controller")
    means = delays["learner"].mean(1)
    expected = {
        ("rule", "delay"): stats.ttest_1samp(delays["rule"][0], 0),
        ("rule", "difference"): stats.ttest_rel(delays["rule"][0], hard),
        ("learner", "delay"): stats.ttest_1samp(means, 0),
        ("learner", "difference"): stats.ttest_1samp(means - hard.mean(), 0),
    }
    for (name, column), test in expected.items():
        assert tuple(summary.loc[name, [f"{column}_low", f"{column}_high"]]) == pytest.approx(
            test.confidence_interval(), abs=1e-5
        )
    assert list(summary["verdict"]) == ["baseline", "within noise", "worse", "better"]


@pytest.mark.long
def test_a_killed_comparison_keeps_what_had_finished(cli, refused):
    words = ("compare", "--scenario", "single", "--controllers", "program,greedy,dqn", "--episodes", 3, "--end", 300)
    words += ("--train-seeds", 1, "--train-episodes", 25, "--save-interval", 0.2, "--out", "out")
    with started(*words) as process:
        until(
            lambda: (
                list(Path("out").glob("trainings/**/checkpoints/0*"))
                and len(list(Path("out").glob("episodes/**/*.json"))) == 6
            )
        )
        process.kill()
    done = {path: path.stat().st_mtime_ns for path in Path("out").glob("episodes/**/*.json")}
    assert "6 of 9 test episodes were done" in cli(*words).out
    assert all(path.stat().st_mtime_ns == time for path, time in done.items()) and len(episodes("out")) == 9
    assert record("out/trainings/single/dqn/seed-0")["launches"] == 2 and Path("out/report.html").exists()
    assert "other options (episodes)" in refused(*words, "--episodes", 4)


def test_tune_continues_and_its_file_is_read_by_evaluate_and_compare(cli):
    words = (
        "tune",
        "--scenario",
        "single",
        "--end",
        300,
        "--controller",
        "sotl",
        "--mu",
        4,
        "--episodes",
        1,
        "--out",
        "tuned",
    )
    cli(*words, "--trials", 4)
    first = Path("tuned/trials.csv").read_text()
    cli(*words, "--trials", 8)
    trials, best = (
        read_frame(Path("tuned/trials.csv"), ("trial", "delay")),
        tomllib.loads(Path("tuned/best.toml").read_text()),
    )
    assert (
        Path("tuned/trials.csv").read_text().startswith(first) and len(trials) == 8 and trials["theta"].nunique() == 7
    )
    assert best["mu"] == 4 and best["theta"] == trials.loc[trials["delay"].idxmin(), "theta"]
    cli("evaluate", "--config", "tuned/best.toml", "--seed", 1_001_000, "--episodes", 1, "--out", "again")
    assert episodes("again")["delay"][0] == trials["delay"].min()
    result = tsc.compare("single", "sotl,sotl@tuned/best.toml", end=300, episodes=2, quiet=True)
    assert (
        record(result)["entries"]["sotl@tuned/best.toml"]["theta"] == best["theta"]
        and result.summary["delay"].is_unique
    )


def test_tune_trains_an_algorithm(cli):
    words = (
        "--train-episodes",
        2,
        "--trials",
        3,
        "--episodes",
        1,
        "--workers",
        1,
        "--search",
        "lr",
        "hidden=8|16",
        "dueling",
    )
    cli("tune", "--scenario", "single", "--end", 100, "--controller", "dqn", *words, "--out", "tuned")
    trials = read_frame(Path("tuned/trials.csv"), ("trial", "delay"))
    assert trials["delay"].notna().all() and float(record("tuned/trainings/2")["options"]["lr"]) == trials["lr"][2]


@pytest.mark.long
@pytest.mark.timeout(900)
def test_tune_improves_sotl_on_test_seeds(cli):
    cli("tune", "--scenario", "double", "--controller", "sotl", "--trials", 40, "--out", "tuned")
    assert tsc.compare("double", "sotl,tuned/best.toml", quiet=True).summary["verdict"][1] == "better"


def test_watch_without_a_display_says_so_and_records_a_gif(cli, refused, monkeypatch, trained):
    monkeypatch.delenv("DISPLAY", raising=False)
    assert "no display" in refused("watch", "--controller", trained)
    cli("watch", "--controller", trained, "--gif", "run.gif", "--gif-seconds", 20)
    assert Image.open("run.gif").n_frames == 21


@pytest.mark.skipif(not shutil.which("xvfb-run"), reason="needs a virtual screen")
def test_watch_runs_the_episode_in_sumo_gui():
    words = ["watch", "--scenario", "single", "--controller", "greedy", "--end", "100", "--delay", "0"]
    done = subprocess.run(
        ["xvfb-run", "-a", *COMMAND, *words], capture_output=True, text=True, timeout=120, env=os.environ
    )
    expected = tsc.evaluate("single", "greedy", end=100, episodes=1, quiet=True).episodes["delay"][0]
    assert f"Delay: {expected:.2f} s" in done.stdout, done.stdout + done.stderr


def test_a_failed_entry_runs_again_once_its_file_is_mended(cli, refused):
    words = (
        "compare",
        "--scenario",
        "single",
        "--end",
        60,
        "--episodes",
        1,
        "--controllers",
        "program,mine.py:Mine",
        "--out",
        "out",
    )
    Path("mine.py").write_text(
        "import tsc\nclass Mine(tsc.Controller):\n    def decide(self, t):\n        return t.fase\n"
    )
    assert "no attribute 'fase'" in cli(*words, status=1).err
    edit("mine.py", "fase", "phase")
    assert "1 of 2 test episodes were done" in cli(*words).out and len(episodes("out")) == 2
    assert "report.html" in refused("plot", "out")
