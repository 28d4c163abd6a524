"""Where the paths in flags and config files lead."""

import shutil
from pathlib import Path

import pytest
from helpers import QUICK, ROOT, InThisProcess, copy_of, episodes, record

import tsc
from tsc.config.evaluation import parse_evaluation
from tsc.config.run import parse_run
from tsc.config.site import parse_site
from tsc.config.sources import gather
from tsc.config.study.search import parse_search

SHORT = ("--scenario", "single", "--end", 50)
MINE = """
import numpy as np
import tsc
def pay(traffic): return np.ones(traffic.layout.count)
def see(traffic): return np.ones((traffic.layout.count, 1))
class Stay(tsc.Controller):
    def decide(self, traffic): return traffic.phase
"""


def parsed(parse, **flags):
    return parse(gather(flags), InThisProcess())


@pytest.fixture
def study(trained):
    """A folder for a config file. The working directory has other files of the same names."""
    for folder in (Path(), Path("study")):
        copy_of("plain_cross", folder / "town")
        copy_of("plain_cross", folder / "other")
        shutil.copytree(trained, folder / "run")
        (folder / "beside.py").write_text(MINE)
        for name in ("more.xml", "trips"):
            (folder / name).write_text("<routes/>")
    return Path("study").resolve()


@pytest.mark.parametrize(
    ("parse", "site_of"),
    [
        (parse_run, lambda run: run.site),
        (parse_evaluation, lambda test: test.subject.site),
        (parse_search, lambda search: search.site),
    ],
    ids=["train", "evaluate", "tune"],
)
def test_the_files_of_a_site_are_taken_from_the_config_files_folder(study, parse, site_of):
    controller = "dqn" if parse is parse_run else "sotl"
    (study / "a.toml").write_text("scenario = 'town'\nroutes = 'trips'\nsumo-args = '-a more.xml,trips'")
    scenario = site_of(parsed(parse, config="study/a.toml", controller=controller)).scenario
    assert scenario.scenario == str(study / "town" / "scenario.sumocfg")
    assert scenario.routes == (str(study / "trips"),)
    assert scenario.sumo_args == f"--additional-files={study / 'more.xml'},{study / 'trips'}"


def test_the_runs_and_code_of_a_training_are_taken_from_the_config_files_folder(study):
    lines = ["scenario = 'town'", "validate-on = 'other'", "load-weights = 'run'", "load-replay = ['run']"]
    lines += ["reward = 'queue,beside.py:pay'", "observation = ['beside.py:see']", "mix = ['sumo-args=-a=trips']"]
    (study / "a.toml").write_text("\n".join(lines))
    run = parsed(parse_run, config="study/a.toml")
    assert run.training.validate_on == (str(study / "other" / "scenario.sumocfg"),)
    assert [source.path for source in run.sources.runs] == [study / "run"] * 2
    assert run.policy.files == [study / "beside.py"]
    assert str(study / "trips") in run.mix[0][1].scenario.sumo_args
    assert str(study / "trips") in run.stored_options()["mix"][0]


def test_a_run_to_test_or_to_resume_is_taken_from_the_config_files_folder(study):
    (study / "test.toml").write_text("controller = 'run'")
    (study / "resume.toml").write_text("resume = 'run'")
    assert parsed(parse_evaluation, config="study/test.toml").subject.run.path.resolve() == study / "run"
    assert parsed(parse_run, config="study/resume.toml").resumed.path.resolve() == study / "run"


def test_a_flag_beside_a_config_file_is_taken_from_the_working_directory(study):
    (study / "a.toml").write_text("scenario = 'town'")
    scenario = parse_site(gather({"config": "study/a.toml", "scenario": "other"})).scenario
    assert scenario.scenario == str(Path("other/scenario.sumocfg").resolve())


def test_a_users_scenario_wins_over_a_bundled_one_of_its_name():
    config = copy_of("plain_cross", "grid")
    assert parse_site(gather({"scenario": "grid"})).scenario.scenario == str(config)
    assert parsed(parse_run, scenario="grid").scenarios == (str(config),)


def test_a_users_folder_of_scenarios_wins_too():
    configs = tuple(str(copy_of("plain_cross", f"grid/{name}")) for name in "ab")
    assert parsed(parse_run, scenario="grid").scenarios == configs


def test_a_run_keeps_the_bundled_scenario_that_it_was_trained_on(trained):
    copy_of("plain_cross", "double")
    assert parsed(parse_evaluation, controller=trained).subject.site.scenario.scenario == "double"
    assert parsed(parse_run, resume=trained).scenarios == ("double",)


def test_a_run_folder_that_is_named_like_a_bundled_scenario_is_no_scenario(trained):
    shutil.copytree(trained, "double")
    shutil.copytree(ROOT / "networks", "double/sumo")
    assert parsed(parse_evaluation, scenario="double", controller="double").subject.site.scenario.scenario == "double"


@pytest.fixture
def home(monkeypatch):
    folder = Path("home").resolve()
    folder.mkdir()
    monkeypatch.setenv("HOME", str(folder))
    (folder / "mine.py").write_text(MINE)
    yield folder
    assert not Path("~").exists()


def test_a_tilde_in_a_flag_or_a_file_is_the_home_folder(home, trained):
    copy_of("plain_cross", home / "cross")
    shutil.copytree(trained, home / "run")
    (home / "a.toml").write_text("routes = '~/cross/scenario.rou.xml'\nreward = 'queue,~/mine.py:pay'")
    run = parsed(parse_run, config="~/a.toml", scenario="~/cross", load_weights="~/run", load_replay="~/run")
    assert run.site.scenario.routes == (str(home / "cross" / "scenario.rou.xml"),)
    assert run.policy.files == [home / "mine.py"]
    assert [source.path for source in run.sources.runs] == [home / "run"] * 2


@pytest.mark.long
def test_a_tilde_in_trainings_and_evaluations(cli, home):
    copy_of("plain_cross", home / "cross")
    (home / "a.toml").write_text("routes = '~/cross/scenario.rou.xml'\nreward = 'queue,~/mine.py:pay'\nout = '~/run'")
    more = ("--scenario=~/cross/scenario.net.xml", "--end", 50, "--controller", "dqn", "--backend", "inline")
    cli("train", "--config=~/a.toml", *more, "--episodes", 1)
    cli("train", "--resume=~/run")
    cli("train", "--config=~/a.toml", *more, "--updates", 0, "--load-weights=~/run", "--load-replay=~/run", "--out=~/b")
    assert tsc.evaluate(controller=Path("~/run"), episodes=1, out="~/test", quiet=True).path == home / "test"
    cli("evaluate", *SHORT, "--controller=~/mine.py:Stay", "--episodes", 1)
    assert record(home / "b")["options"]["load_replay"] == [str(home / "run")]


@pytest.mark.long
def test_a_tilde_in_entries_plots_and_animations(cli, home):
    (home / "x.toml").write_text("green = 9")
    tsc.train("single", "dqn", end=50, episodes=1, out="~/run", **QUICK)
    entries = ("--controllers", "greedy,~/mine.py:Stay,uniform@~/x.toml,~/run", "--baseline=~/run")
    cli("compare", *SHORT, *entries, "--episodes", 1, "--workers", 1, "--out=~/res")
    cli("plot", "~/run", "--out=~/plots")
    cli("watch", "--controller=~/run", "--gif=~/a.gif", "--gif-seconds", 2)
    assert len(episodes(home / "res")) == 4 and (home / "a.gif").exists() and list((home / "plots").iterdir())
