"""A result runs again if anything that decides it has changed, and only then."""

import os
import shutil
from pathlib import Path

import pytest
from helpers import QUICK, ROOT, edit, episodes, long, policy_of, python, site_of

import tsc
from tsc.study import fingerprints, jobs

pytestmark = pytest.mark.usefixtures("no_workers", "no_figures")
STUDY = """
scenario = ["town", "single"]
end = 60
episodes = 1
train-seeds = 1
train-episodes = 1
entries.rule = {controller = "uniform", green = 10}
entries.run = "./trained"
entries.coded = "mine.py:Fixed"
entries.learner = {controller = "dqn", hidden = [4]}
"""
FIXED = """
from dataclasses import dataclass
from pathlib import Path
import tsc

PHASE = int(Path(__file__).with_name("phase.txt").read_text())

class Fixed(tsc.Controller):
    @dataclass(frozen=True)
    class Options:
        table: str = ""

    def decide(self, traffic):
        return traffic.phase * 0 + (int(Path(self.options.table).read_text()) if self.options.table else PHASE)
"""
ENTRIES = ("rule", "run", "coded", "learner")


@pytest.fixture
def project(monkeypatch):
    """A study with an entry of each kind. Its scenario `town` is `single`, with the scale in the variable LOAD."""
    Path("project/town").mkdir(parents=True)
    for file in (ROOT / "networks").glob("single.*"):
        shutil.copy(file, "project/town")
    edit("project/town/single.sumocfg", "</configuration>", '<scale value="${LOAD}"/></configuration>')
    monkeypatch.setenv("LOAD", "1")
    Path("project/study.toml").write_text(STUDY)
    Path("project/mine.py").write_text(FIXED)
    Path("project/phase.txt").write_text("0")
    train(seed=0)


def train(seed):
    shutil.rmtree("project/trained", ignore_errors=True)
    tsc.train("single", "dqn", hidden=4, end=60, updates=0, seed=seed, out="project/trained", **QUICK)


def results(folder="project/c"):
    """Give the inode and the time of each stored result, by its path in the folder."""
    files = [*Path(folder).glob("episodes/**/*.json"), *Path(folder).glob("trainings/*/*/*/result.json")]
    return {file.relative_to(folder): (file.stat().st_ino, file.stat().st_mtime_ns) for file in files}


def work(scenarios=("town", "single"), entries=ENTRIES):
    tests = {("episodes", scenario, entry) for scenario in scenarios for entry in entries}
    return tests | {("trainings", scenario, entry) for _, scenario, entry in tests if entry == "learner"}


def tables(folder):
    return [Path(folder, name).read_text() for name in ("episodes.csv", "summary.csv", "table.tex", "overall.csv")]


@pytest.mark.parametrize("is_thorough", [False, long(True)])
@pytest.mark.timeout(900)
def test_just_the_affected_results_run_again(project, cli, monkeypatch, is_thorough):
    """The thorough one runs and edits a real copy of tsc, and has a fresh folder after every change."""
    if is_thorough:
        for name in ("tsc", "networks"):
            shutil.copytree(ROOT / name, Path("package", name))

    def compare(out):
        words = ("compare", "--config", "project/study.toml", "--workers", 1, "--out", out)
        if is_thorough:
            python("-m", "tsc", *words, env=os.environ | {"PYTHONPATH": os.path.abspath("package")})
        else:
            cli(*words)

    def runs_again(against_fresh=is_thorough):
        before = results()
        compare("project/c")
        assert before.items() <= results().items()
        if against_fresh:
            shutil.rmtree("fresh", ignore_errors=True)
            compare("fresh")
            assert tables("project/c") == tables("fresh")
        return {file.parts[:3] for file in results().keys() - before.keys()}

    assert runs_again(against_fresh=False) == work()
    edit("project/town/single.rou.xml", "</routes>", '<trip id="x" depart="0" from="A0-A1" to="A0-A1"/></routes>')
    assert runs_again() == work(scenarios=["town"])
    monkeypatch.setenv("LOAD", "2")
    assert runs_again() == work(scenarios=["town"])
    edit("project/study.toml", "green = 10", "green = 11")
    assert runs_again() == work(entries=["rule"])
    train(seed=1)
    assert runs_again() == work(entries=["run"])
    edit("project/mine.py", "else PHASE", "else 1 - PHASE")
    assert runs_again() == work(entries=["coded"])
    Path("project/phase.txt").write_text("1")
    assert runs_again(against_fresh=True) == work(entries=["coded"])

    before = tables("project/c")
    if is_thorough:
        edit("package/tsc/controllers/uniform.py", "self.options.green", "(3 * self.options.green)")
    else:
        monkeypatch.setattr(fingerprints, "source_digest", lambda: "edited")
    assert runs_again() == work()
    assert (tables("project/c") != before) == is_thorough
    assert tables(next(Path("project/c/earlier").iterdir())) == before


def test_other_names_and_places_and_undone_edits_run_nothing(project, cli, monkeypatch):
    def left(config, out, *more):
        return cli("compare", "--config", config, "--out", out, "--dry-run", *more).out.splitlines()[-1]

    words = ("compare", "--config", "project/study.toml", "--out", "project/c", "--scenario")
    cli(*words, "project/town")
    monkeypatch.setenv("LOAD", "2")
    assert left("project/study.toml", "project/c", "--scenario", "project/town").startswith("Still to run: 1 train")
    monkeypatch.setenv("LOAD", "1")

    Path("project").rename("moved")
    Path("link").symlink_to("moved")
    study = STUDY.replace('"town", "single"', '"../link/town"').replace("entries.", "entries.new-")
    study = study.replace("green = 10", 'green = "10.0"').replace("[4]", '"4", lr = "1e-3"').replace("60", '"0:1:0"')
    Path("moved/study.toml").write_text(study.replace("./trained", os.path.abspath("link/trained")))
    edit("moved/town/single.sumocfg", '"single.net.xml"', '"../town/single.net.xml"')
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    config = os.path.abspath("../moved/town/single.sumocfg")
    nothing = "Still to run: 0 trainings and 0 test episodes."
    assert left("../moved/study.toml", "../link/c", "--workers", 2, "--save-interval", 1) == nothing
    assert left("../link/study.toml", "../moved/c", "--scenario", config) == nothing


@pytest.mark.long
def test_a_file_that_an_option_names_counts_by_its_contents(project, cli):
    words = ("compare", "--scenario", "single", "--end", 60, "--episodes", 1, "--out", "c", "--controllers")
    Path("project/table.txt").write_text("0")
    cli(*words, "project/mine.py:Fixed", "--table", os.path.abspath("project/table.txt"))
    first = episodes("c").delay[0]
    Path("project").rename("moved")
    words += ("moved/mine.py:Fixed", "--table", "moved/table.txt")
    assert "1 of 1 test episodes were done" in cli(*words).out
    Path("moved/table.txt").write_text("1")
    cli(*words)
    assert episodes("c").delay[0] != first
    Path("moved/table.txt").write_text("0")
    assert "1 of 1 test episodes were done" in cli(*words).out
    assert episodes("c").delay[0] == first


def test_a_changed_variable_leaves_no_old_seed_in_the_table(project, cli, monkeypatch):
    words = ("compare", "--scenario", "project/town", "--end", 120, "--controllers", "program", "--out", "c")
    cli(*words, "--episodes", 1)
    light = episodes("c")
    monkeypatch.setenv("LOAD", "2")
    cli(*words, "--episodes", 2)
    heavy = tsc.evaluate("project/town", "program", end=120, episodes=2, workers=1, quiet=True).episodes
    assert list(episodes("c").delay) == list(heavy.delay)
    assert heavy.vehicles[0] > 1.5 * light.vehicles[0]
    monkeypatch.setenv("LOAD", "1")
    assert "1 of 1 test episodes were done" in cli(*words, "--episodes", 1).out


def test_a_site_counts_by_what_its_variables_includes_and_folders_hold(monkeypatch):
    Path("models").mkdir()
    Path("models/car.csv").write_text("1")
    Path("inner.xml").write_text("<additional/>")
    Path("a.xml").write_text('<additional><include href="inner.xml"/></additional>')
    Path("b.xml").write_text("<additional/>")
    monkeypatch.setenv("FILE", "b.xml")
    monkeypatch.setenv("IMPATIENCE", "100")
    options = {
        "scenario": "single",
        "sumo_args": "-a ${FILE} --time-to-impatience ${IMPATIENCE} --phemlight-path models",
    }
    seen = [fingerprints.of_site(site_of(options))]
    for change in (
        lambda: monkeypatch.setenv("IMPATIENCE", "10"),
        lambda: monkeypatch.setenv("FILE", "a.xml"),
        lambda: Path("inner.xml").write_text('<additional><vType id="van"/></additional>'),
        lambda: Path("models/car.csv").write_text("2"),
    ):
        change()
        seen.append(fingerprints.of_site(site_of(options)))
    assert len(set(seen)) == len(seen)


def test_a_policy_counts_by_its_options_with_their_defaults():
    def of(**options):
        return fingerprints.of_policy(policy_of({"controller": "dqn", **options}))

    assert of() == of(lr="1e-3") == of(guard=False) == of(update_ratio="1")
    others = [of(), of(lr=0.002), of(lr="linear:0.001:0"), of(guard=True), of(gamma=0.5), of(reward="time-loss")]
    assert len(set(others)) == len(others)


@pytest.mark.parametrize("edited", ["scenario", "tsc"])
def test_nothing_is_stored_of_an_episode_whose_inputs_were_edited_meanwhile(project, cli, monkeypatch, edited):
    def run_test(*arguments):
        if edited == "tsc":
            return jobs.run_test(*arguments) | {"sources": "of a worker that began after an edit"}
        edit("project/town/single.rou.xml", "</routes>", '<vType id="van"/></routes>')
        return jobs.run_test(*arguments)

    monkeypatch.setattr("tsc.study.work.run_test", run_test)
    words = ("compare", "--scenario", "project/town", "--end", 30, "--controllers", "greedy", "--out", "c")
    assert "epeat the command" in cli(*words, status=1).err
    assert not results("c")
