"""Comparisons and searches that other releases of tsc have stored."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from helpers import DATA, ROOT, edit, episodes, every, record

import tsc

pytestmark = pytest.mark.usefixtures("no_workers", "no_figures")
STUDIES = {  # that made the samples of these names
    "comparison": "compare --scenario single --end 100 --controllers actuated,delay-based,dqn --hidden 4 --episodes 2 "
    "--train-seeds 1 --train-episodes 1 --workers 1 --out comparison",
    "search": "tune --scenario single --end 100 --controller actuated --episodes 1 --trials 3 --workers 1 --out search",
    "variants": "compare --scenario single --end 100 --controllers sotl,sotl@low.toml --episodes 1 --workers 1 "
    "--out variants",
    "study": "compare --scenario single --end 40 --controllers Rule=uniform --sweep green=10,20 --vary scale=1,2 "
    "--metric throughput --episodes 1 --workers 1 --out study",
    "learner-search": "tune --scenario single --end 100 --controller dqn --hidden 4 --train-episodes 1 --episodes 1 "
    "--trials 1 --workers 1 --out learner-search",
}
STORED = [f"{path.parent.name}/{path.name}" for path in sorted(DATA.glob("formats/*/*")) if path.name in STUDIES]
CLOSED = [sample for sample in STORED if not sample.startswith("4/")]


def copied(sample):
    """Copy a sample here. Returns its folder and the command that made it."""
    name = Path(sample).name
    shutil.copytree(DATA / "formats" / sample, name)
    Path("low.toml").write_text("theta = 9")
    return Path(name), STUDIES[name].split()


def contents(folder):
    return {file.relative_to(folder): file.read_bytes() for file in Path(folder).rglob("*") if file.is_file()}


def change_record(folder, **changes):
    (folder / "run.json").write_text(json.dumps(record(folder) | changes))


@pytest.mark.parametrize("sample", CLOSED)
def test_it_shows_its_stored_numbers_and_stays_as_it_was(cli, sample):
    folder, words = copied(sample)
    said = " ".join(cli(*words).out.split())
    assert contents(folder) == contents(DATA / "formats" / sample)
    assert "An earlier release" in said
    if words[0] == "tune":
        assert f"{pd.read_csv(folder / 'trials.csv').delay.min():.2f} s" in said
        return
    metric = "throughput" if "--metric" in words else "delay"
    for row in pd.read_csv(folder / "summary.csv").to_dict("records"):
        condition = f" {row['scale']}" if "scale" in row else ""
        assert f"single {row['controller']}{condition} {row[metric]:.2f}" in said


@pytest.mark.parametrize("sample", every(2, [name for name in STORED if name.endswith(("comparison", "search"))]))
def test_its_trainings_and_its_best_options_can_be_used(sample):
    folder, _ = copied(sample)
    short = {"end": 40, "episodes": 1, "quiet": True}
    if folder.name == "comparison":
        (training,) = folder.glob("trainings/*/*/*")
        assert tsc.evaluate(controller=training, **short).episodes.delay[0] > 0
    else:
        best = folder / "best.toml"
        assert tsc.compare("single", [best], train_seeds=1, train_episodes=1, **short).summary.delay[0] > 0


@pytest.mark.parametrize(
    ("sample", "more", "named"),
    [
        ("1/comparison", "--episodes 3", "all the results"),
        ("1/comparison", "--train-seeds 2", "all the results"),
        ("1/comparison", "--controllers greedy", "entry, greedy"),
        ("1/comparison", "--max-gap 9", "max_gap of actuated"),
        ("1/comparison", "--end 90", "another end"),
        ("2/comparison", "--scenario double", "all the results"),
        ("2/comparison", "--sensors camera", "sensors"),
        ("2/comparison", "--all-red 0", "all_red"),
        ("2/comparison", "--updates 0", "updates"),
        ("2/comparison", "--guard", "guard of dqn"),
        ("2/comparison", "--metric stops", "metric of dqn"),
        ("2/comparison", "--vary scale=1", "--vary"),
        ("2/study", "--metric co2_kg", "all the results"),
        ("1/search", "--trials 4", "all the results"),
        ("2/search", "--seed 1", "seed"),
        ("2/search", "--metric stops", "metric"),
        ("2/search", "--scenario double", "scenario"),
        ("1/learner-search", "--gamma 0.5", "gamma"),
    ],
)
def test_what_it_does_not_hold_is_refused(refused, sample, more, named):
    folder, words = copied(sample)
    assert named in refused(*words, *more.split())
    assert contents(folder) == contents(DATA / "formats" / sample)


def test_leaving_out_what_it_was_made_with_is_refused_too(refused):
    _, words = copied("2/study")
    assert "--vary" in refused(*(word for word in words if word not in ("--vary", "scale=1,2")))
    folder, words = copied("1/variants")
    edit("low.toml", "9", "10")
    assert "theta of sotl@low.toml" in refused(*words)
    entries = record(folder)["entries"]
    change_record(folder, entries=entries | {"sotl": entries["sotl"] | {"guard": True}})
    assert "guard of sotl" in refused(*words)


def test_a_search_that_ran_out_of_settings_holds_all_that_is_asked_for(cli):
    folder, words = copied("2/search")
    change_record(folder, options=record(folder)["options"] | {"search": ["max_gap=1|2|3"]})
    assert "8.07 s" in cli(*words, "--trials", 40, "--search", "max_gap=1|2|3").out


def test_a_search_that_lists_just_its_given_options_had_its_algorithms_defaults(cli, refused):
    folder, words = copied("1/learner-search")
    edit(folder / "run.json", '"dqn"', '"phase-dqn"')
    assert "15.89 s" in cli(*words, "--controller", "phase-dqn").out
    assert "action_gap" in refused(*words, "--controller", "phase-dqn", "--action-gap", 0.123)


def test_a_file_that_has_moved_is_known_by_its_name(cli, refused):
    folder, words = copied("2/search")
    routes = shutil.copy(ROOT / "networks" / "single.rou.xml", ".")
    change_record(folder, options=record(folder)["options"] | {"routes": [str(Path("gone", routes).resolve())]})
    assert "8.07 s" in cli(*words, "--routes", routes).out
    assert "routes" in refused(*words, "--routes", shutil.copy(routes, "other.rou.xml"))


def test_names_that_were_written_from_the_working_directory_are_found(cli):
    folder, _ = copied("1/variants")
    for name in ("run.json", "episodes.csv"):
        edit(folder / name, "sotl@low.toml", "sotl@paper/low.toml")
    Path("paper").mkdir()
    Path("low.toml").rename("paper/low.toml")
    Path("paper/study.toml").write_text("scenario = 'single'\nend = 100\nepisodes = 1\ncontrollers = 'sotl@low.toml'")
    assert "1 of 1 test episodes" in cli("compare", "--config", "paper/study.toml", "--out", folder).out


@pytest.mark.parametrize("sample", ["4/comparison", "4/search"])
def test_after_an_upgrade_the_work_runs_again_and_nothing_is_lost(cli, sample):
    folder, words = copied(sample)
    change_record(folder, software="of an earlier day")
    (folder / "notes.txt").write_text("the user's")
    before, stored = contents(folder), record(folder)
    said = cli(*words).out
    (earlier,) = (folder / "earlier").iterdir()
    assert f"kept in {earlier}" in said
    assert record(earlier) == stored
    for name, content in before.items():
        if name.name not in ("run.json", "log.txt"):
            assert ((earlier if name.as_posix() in stored["outputs"] else folder) / name).read_bytes() == content
    if words[0] == "compare":
        assert len(episodes(folder)) == len(episodes(earlier)) == 6
    else:
        assert len(pd.read_csv(folder / "trials.csv")) == len(pd.read_csv(earlier / "trials.csv")) == 3
    cli(*words)
    assert list((folder / "earlier").iterdir()) == [earlier]


def test_a_dry_run_says_that_the_software_has_changed_and_writes_nothing(cli):
    folder, words = copied("4/comparison")
    change_record(folder, software="of an earlier day")
    before = contents(folder)
    assert "has changed since this folder's tables were made" in cli(*words, "--dry-run").out
    assert contents(folder) == before
