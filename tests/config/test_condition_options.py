"""How the conditions are given, refused, stored and carried from a training to its tests."""

from pathlib import Path

import pytest
from helpers import QUICK, record, scenario

import tsc

OWN = {"sensors": "connected", "connected_share": 0.5, "vary_demand": 0.2, "occupancy": ["bus=40"], "sensor_miss": 0.1}
SHORT = {"end": 120, "episodes": 1}
pytestmark = pytest.mark.usefixtures("no_workers", "no_pictures")


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return tsc.train("single", "dqn", out=tmp_path_factory.mktemp("conditions") / "run", **OWN, **SHORT, **QUICK).path


def conditions(folder, *names):
    return {name: record(folder)["options"][name] for name in names or OWN}


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("--sensors radar", "ideal, camera, loops, connected"),
        ("--sensors connected --connected-share 0", "--connected-share must be above 0"),
        ("--sensors connected --connected-share 20", "--connected-share must be at most 1"),
        ("--sensors camera --connected-share 0.5", "--connected-share does not fit --sensors camera"),
        ("--sensors connected --sensor-failures 0.1", "--sensor-failures does not fit --sensors connected"),
        ("--sensor-miss 1.5", "--sensor-miss"),
        ("--sensor-delay -1", "--sensor-delay"),
        ("--sensor-failures 2", "--sensor-failures"),
        ("--incidents 1.5", "--incidents"),
        ("--vary-demand 20", "--vary-demand"),
        ("--phase-order fixed", "--phase-order"),
        ("--occupancy 40", "bus=40"),
        ("--occupancy bus=nan", "bus=40"),
        ("--occupancy buss=40", "'bus'"),
        ("--occupancy bus=40 bus=30", "two values"),
    ],
)
def test_a_value_out_of_range_or_a_flag_that_does_not_fit_is_refused_by_name(refused, words, named):
    assert named in refused("evaluate", "--scenario", "single", "--controller", "greedy", *words.split())
    assert not Path("runs").exists()


def test_a_trained_run_is_tested_under_its_own_conditions_unless_told_otherwise(cli, run):
    said = cli("evaluate", "--controller", run, "--episodes", 1, "--out", "own").out
    assert conditions(run) == conditions("own") == OWN and "Conditions: only 50% of vehicles report; 10% of" in said
    cli("evaluate", "--controller", run, "--episodes", 1, "--sensors", "loops", "--vary-demand", 0, "--out", "other")
    changed = {"sensors": "loops", "connected_share": None, "vary_demand": 0, "sensor_range": 100}
    assert conditions("other", *OWN, "sensor_range") == OWN | changed


def test_a_comparison_takes_its_runs_conditions_and_names_them(cli, refused, run):
    words = ("compare", "--scenario", "single", "--end", 120, "--episodes", 1, "--controllers")
    cli(*words, f"actuated,{run}", "--out", "c")
    page = Path("c/report.html").read_text(encoding="utf-8")
    assert conditions("c") == OWN and "only 50% of vehicles report" in page and "SUMO runs actuated itself" in page
    plain = tsc.train("single", "dqn", **(OWN | {"vary_demand": 0}), **SHORT, **QUICK).path
    assert "different --vary-demand" in refused(*words, f"{plain},{run}")


def test_conditions_cannot_change_when_a_run_is_resumed(refused, run):
    assert "--sensor-miss cannot change" in refused("train", "--resume", run, "--sensor-miss", 0.2)


def test_cyclic_order_that_cannot_keep_the_maximum_wait_is_refused(cli, refused):
    words = ("evaluate", "--scenario", scenario("actuated"), "--controller", "greedy", "--max-wait", 25)
    words += ("--max-green", 20, "--episodes", 1, "--end", 30)
    cli(*words)
    assert "under --phase-order cyclic" in refused(*words, "--phase-order", "cyclic")


def test_training_for_person_delay_observes_people_too():
    run = tsc.train("single", reward="person-delay", occupancy="bus=40", **SHORT, **QUICK)
    assert conditions(run.path, "observation") == {"observation": ["person-forecast"]}
