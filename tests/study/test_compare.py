"""A comparison and its report."""

import csv
import shutil
from pathlib import Path

import pytest
from helpers import copy_of, edit, episodes, record, started, until
from PIL import Image

import tsc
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
                end=100,
                workers=1,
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
    alone = tsc.evaluate("double", "uniform", green=15, end=100, episodes=3, workers=1, quiet=True).episodes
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
        page = playwright.chromium.launch(
            executable_path=chromium, args=["--disable-quic", "--disable-background-networking"]
        ).new_page()
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", errors.append)
        page.goto(Path("alone.html").resolve().as_uri())
        assert page.locator("h2").first.inner_text() == "Summary" and page.locator("table.summary").count() == 2
        assert (
            set(ODD) <= set(page.locator("table.summary tbody th").all_inner_texts()) and page.locator("b").count() == 0
        )
        assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 12
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert all(
            text in page.inner_text("body")
            for text in ("failed on", "tsc-run compare", "sumo 1.28", "sets its own --yellow", "$\\frac$_%")
        )
    assert errors == [] and [url for url in requests if not url.startswith("data:")] == [
        Path("alone.html").resolve().as_uri()
    ]


@pytest.mark.long
@pytest.mark.parametrize(("budget", "launches"), [(("--train-episodes", 60), 1), (("--minutes", 0.2), 2)])
def test_a_killed_comparison_keeps_what_had_finished_and_resumes_a_budget_of_minutes(cli, budget, launches):
    words = ("compare", "--scenario", "single", "--controllers", "program,greedy,dqn", "--episodes", 3, "--end", 300)
    words += ("--train-seeds", 1, *budget, "--save-interval", 0.2, "--workers", 1, "--out", "out")
    with started(*words) as process:
        until(lambda: list(Path("out").glob("trainings/*/*/*/checkpoints/0*")))
        process.kill()
    done = {path: path.stat().st_mtime_ns for path in Path("out").glob("episodes/**/*.json")}
    assert "6 of 9 test episodes were done" in cli(*words).out
    assert all(path.stat().st_mtime_ns == time for path, time in done.items())
    assert len(episodes("out")) == 9
    (training,) = Path("out").glob("trainings/*/*/*")
    assert record(training)["launches"] == launches


@pytest.mark.usefixtures("no_workers", "no_figures")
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


@pytest.mark.usefixtures("no_workers", "no_figures")
@pytest.mark.parametrize("seeds", [2, 5])
def test_few_seeds_are_named_as_a_reason_for_no_verdict(cli, seeds):
    words = ("compare", "--scenario", "single", "--controllers", "Uniform=uniform", "--episodes", seeds)
    words += ("--sweep", "green=8,12", "--end", 60)
    text = cli(*words).out
    assert "within noise" in text
    assert ("More --episodes" in text) == (seeds == 2)
