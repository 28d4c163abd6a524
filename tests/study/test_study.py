"""A whole study: conditions, sweeps, metrics, the study file, and adding to it."""

import json
import shutil
from functools import partial
from pathlib import Path

import pandas as pd
import pytest
from helpers import DAMAGES, QUICK, checkpoint, copy_of, damaged, episodes, record, scenario

import tsc

pytestmark = pytest.mark.usefixtures("no_workers", "no_figures")
SHORT = {"end": 100, "episodes": 2, "quiet": True}
WORDS = ("compare", "--end", 100, "--episodes", 2, "--out", "c")
STUDY = """
scenario = ["single", "double"]
end = 100
episodes = 2
train-seeds = 2
train-episodes = 1
out = "c"

[vary]
scale = [0.5, 1]

[entries.greedy]

[entries."Long greens"]
controller = "uniform"
green = 40
"""


def stamps():
    return {path: path.stat().st_mtime_ns for path in Path("c").glob("*/**/*.json")}


def test_each_condition_is_tested_as_its_flags_would_be_and_nothing_trains_again(cli):
    budget = ("--train-seeds", 1, "--train-episodes", 1, "--episodes", 1)
    vary = ("--vary", "scale=0.5,1", "--vary", "sensors=ideal,connected", "--connected-share", 0.5)
    cli(*WORDS, "--scenario", "single", "--controllers", "greedy,dqn", *budget, *vary)
    (training,) = Path("c").glob("trainings/*/*/*")
    assert record(training)["options"]["scale"] == 1 and record(training)["options"]["sensors"] == "ideal"
    rows, summary = episodes("c").set_index(["controller", "scale", "sensors"]), pd.read_csv("c/summary.csv")
    assert len(rows) == len(summary.drop_duplicates(["controller", "scale", "sensors"])) == 8
    flags = {**SHORT, "episodes": 1, "scale": 0.5, "sensors": "connected", "connected_share": 0.5}
    for name, controller in (("greedy", "greedy"), ("dqn", training)):
        assert rows.delay[name, 0.5, "connected"] == tsc.evaluate("single", controller, **flags).episodes.delay[0]
    assert rows.delay["greedy"].is_unique and Path("c/figures/single-by-scale.pdf").exists()
    assert "| controller | scale 0.5, sensors ideal | scale 0.5, sensors connected |" in Path("c/table.md").read_text()


def test_a_sweep_trains_each_value_as_an_entry_of_its_own(cli):
    budget = ("--train-seeds", 1, "--train-episodes", 1, "--episodes", 1)
    sweeps = ("--sweep", "hidden=8,8|4", "--sweep", "green=10,30")
    cli(*WORDS, "--scenario", "single", "--controllers", "program,uniform,Ours=dqn", *budget, *sweeps)
    rows = episodes("c").set_index("controller")
    assert list(rows.index) == ["program", "uniform green=10", "uniform green=30", "Ours hidden=8,8", "Ours hidden=4"]
    assert sorted(record(run)["options"]["hidden"] for run in Path("c").glob("trainings/*/*/*")) == [[4], [8, 8]]
    assert rows.delay["uniform green=30"] == tsc.evaluate("single", "uniform", green=30, **SHORT).episodes.delay[0]


def test_a_study_file_runs_only_what_is_new_and_its_dry_run_says_so(cli, refused):
    Path("study.toml").write_text(STUDY)
    words = ("compare", "--config", "study.toml")
    assert "Still to run: 0 trainings and 16 test episodes" in cli(*words, "--dry-run").out and not Path("c").exists()
    cli(*words, "--scenario", "single", "--episodes", 1)
    before = stamps()
    Path("study.toml").write_text(STUDY + "[entries.Ours]\ntrain-on = 'single'\ncontroller = 'phase-dqn'\nwarmup = 1")
    listed = " ".join(cli(*words, "--dry-run").out.split())
    assert "single greedy 2 of 4" in listed and "double Ours 0 of 2 on single 0 of 8" in listed
    assert "Still to run: 2 trainings and 28 test episodes" in listed and stamps() == before
    assert "4 of 32 test episodes were done" in cli(*words).out and before.items() <= stamps().items()
    assert len(list(Path("c").glob("trainings/*/*/*"))) == 2 and "0 trainings and 0" in cli(*words, "--dry-run").out

    rows = episodes("c").query("scenario == 'double' and controller == 'Long greens' and scale == 1")
    assert list(rows.delay) == list(tsc.evaluate("double", "uniform", green=40, **SHORT).episodes.delay)
    table = pd.read_csv("c/table.csv").fillna("").set_index(["controller", "scale"])
    assert table.loc[("Long greens", 1), "double"] == pytest.approx(rows.delay.mean())
    assert [("transfer" in table.loc[("Ours", 1), f"{name} marks"]) for name in ("single", "double")] == [False, True]
    assert len(pd.read_csv("c/overall.csv")) == 4

    cli(*words, "--scenario", "single")
    assert not Path("c/overall.csv").exists() and set(episodes("c").scenario) == {"single"}


def test_an_entry_may_have_its_own_runs_on_each_scenario_and_its_own_budget(cli, trained):
    shutil.copytree(trained, "paper/runs/double")
    tsc.train("single", "dqn", end=60, episodes=1, out="paper/runs/single", **QUICK)
    text = "[entries]\nOurs = 'runs/{scenario}'\n[entries.dqn]\nupdates = 0\ntrain-seeds = 1\nsweep.dueling = [true]"
    text += "\non.double.updates = 1\non.double.warmup = 1\non.cologne8.updates = 2"
    Path("paper/study.toml").write_text(text)
    said = cli(*WORDS, "--config", "paper/study.toml", "--scenario", "single", "double", "--episodes", 1).out
    rows = episodes("c").set_index(["controller", "scenario"])
    assert rows.delay["Ours", "double"] == tsc.evaluate(controller=trained, **SHORT).episodes.delay[0]
    assert len(rows) == 4 and "double: dqn dueling=true has a training budget of its own" in said
    assert [checkpoint(run).facts["updates"] for run in sorted(Path("c").glob("trainings/*/*/*"))] == [1, 0]


def test_varied_routes_are_a_transfer_and_a_training_follows_the_weights_that_it_starts_from():
    routes = copy_of("plain_cross").parent / "scenario.rou.xml"
    Path("b.rou.xml").write_text(routes.read_text() + "<!-- other trips -->")
    short = {"end": 40, "episodes": 1, "quiet": True}
    first = tsc.train(routes.parent, "dqn", backend="inline", out="first", **short)
    entries = {"Ours": {"controller": "dqn", "load-weights": first, "train-seeds": 1, "warmup": 1}}
    study = partial(tsc.compare, routes.parent, entries=entries, train_episodes=1, out="c", **short)
    summary = study(vary={"routes": [routes, "b.rou.xml"]}).summary
    assert list(summary.transfer) == [0, 1]
    assert summary.routes[1] == "b.rou.xml"
    (tuned,) = Path("c").glob("trainings/*/*/*")
    assert len(checkpoint(tuned).facts["loaded"]["scores"]) == 8  # it is validated against where it began

    tsc.train(resume=first, episodes=2, quiet=True)
    study()
    assert len(list(Path("c").glob("trainings/*/*/*"))) == 2


def test_each_metric_is_ranked_in_its_own_direction(cli):
    words = (*WORDS, "--scenario", "single", "--controllers", "uniform,greedy", "--green", 90, "--end", 300)
    cli(*words, "--metric", "throughput")
    summary, first = pd.read_csv("c/summary.csv").iloc[1], episodes("c")
    assert summary.difference > 0 and summary.verdict != "worse" and summary.best
    assert "greedy has a mean throughput of" in Path("c/report.html").read_text()
    cli(*words, "--metric", "co2_kg,stops")
    rows, summary = episodes("c"), pd.read_csv("c/summary.csv").iloc[1]
    alone = tsc.evaluate("single", "greedy", co2=True, **SHORT | {"end": 300}).episodes
    assert summary.co2_kg == pytest.approx(alone.co2_kg.mean()) and list(rows.delay) == list(first.delay)
    assert summary.difference < 0 and summary.best and "CO2 (kg)" in Path("c/table.tex").read_text()
    assert pd.read_csv("c/table-stops.csv").single[1] == pytest.approx(alone.stops.mean()) == summary.stops
    cli(*words, "--metric", "throughput")
    assert episodes("c").equals(first)


def test_a_class_that_the_scenario_lacks_is_refused_at_the_first_episode(refused):
    words = ("--scenario", scenario("bus_and_bike_lanes"), "--end", 200, "--metric", "delay_taxi", "--quiet")
    assert "or delay_bus" in refused("compare", *words, "--controllers", "greedy")
    assert "or delay_bus" in refused("train", *words, "--controller", "dqn", "--backend", "inline")


@pytest.mark.parametrize(("metric", "pick"), [("throughput", "max"), ("co2_kg", "min")])
def test_validation_picks_by_the_metric(cli, metric, pick):
    options = {"end": 150, "episodes": 4, "validate_every": 1, "validation_episodes": 1, "warmup": 1}
    run = tsc.train("single", "dqn", metric=metric, lr=0.01, **options, **QUICK)
    checks = episodes(run, "validation")[metric]
    assert checks.nunique() > 1 and checkpoint(run).facts["best"][metric] == checks.agg(pick)
    said = cli("evaluate", "--controller", run.path, "--episodes", 1).out
    assert f"{checks.agg(pick):.1f}" in said.partition("best (validation")[2].partition(")")[0]


@pytest.mark.long
def test_a_users_options_may_have_the_names_that_a_study_has_too(cli):
    names = ("metric", "vary", "sweep", "entries")
    fields = "".join(f"        {name}: int = 0\n" for name in names)
    Path("mine.py").write_text(
        "import tsc\nfrom dataclasses import dataclass\nclass Mine(tsc.Controller):\n"
        f"    @dataclass(frozen=True)\n    class Options:\n{fields}"
        "    def decide(self, traffic): return traffic.phase * 0 + self.options.metric\n"
    )
    flags = [f"--controller.{name}={number}" for number, name in enumerate(names, 1)]
    cli(*WORDS, "--scenario", "single", "--controllers", "mine.py:Mine", *flags)
    assert [record("c")["entries"]["mine.py:Mine"][name] for name in names] == [1, 2, 3, 4]
    words = ("tune", "--scenario", "single", "--end", 60, "--controller", "mine.py:Mine", flags[0], "--out", "t")
    cli(*words, "--search", "vary=0|1")
    assert record("t")["options"]["controller.metric"] == 1
    assert "delay" in pd.read_csv("t/trials.csv")


def test_paths_start_from_the_study_file_and_a_scenarios_name_stays_text(cli):
    copy_of("plain_cross", "paper/=1+1")
    copy_of("pedestrian_crossings", "=1+1")
    Path("paper/study.toml").write_text("scenario = '=1+1'\ncontrollers = ['program']")
    cli(*WORDS, "--config", "paper/study.toml")
    assert list(episodes("c").delay) == list(tsc.evaluate("paper/=1+1", "program", **SHORT).episodes.delay)
    assert Path("c/table.csv").read_text().startswith("controller,'=1+1,'=1+1 interval,")


def test_a_training_without_an_update_is_a_failed_entry(cli):
    words = (*WORDS, "--scenario", "single", "--controllers", "greedy,dqn", "--train-seeds", 1, "--train-episodes", 1)
    said = cli(*words, "--warmup", 1000, status=1)
    assert "dqn on single: Its training made no update" in said.err
    assert "Its training made no update" in Path("c/report.html").read_text()
    assert set(episodes("c").controller) == {"greedy"}


def test_a_warning_on_what_a_training_starts_from_is_shown(cli):
    tsc.evaluate("single", "greedy", end=100, episodes=1, seed=1, save_replay=True, out="seen", quiet=True)
    Path("study.toml").write_text("[entries.dqn]\nload-replay = 'seen'")
    said = cli(*WORDS, "--scenario", "single", "--config", "study.toml", "--dry-run").out
    assert "was recorded on test seeds" in said


def test_a_training_that_the_user_has_taken_further_is_refused(cli, refused):
    words = (*WORDS, "--scenario", "single", "--controllers", "dqn", "--train-seeds", 1, "--train-episodes", 1)
    cli(*words, "--episodes", 1)
    (training,) = Path("c").glob("trainings/*/*/*")
    tsc.train(resume=training, episodes=2, quiet=True)
    assert "has been trained further" in refused(*words)
    training.rename("further")
    cli(*words)  # it trains again, to the weights whose first test is stored
    assert len(list(Path("c").glob("episodes/**/*.json"))) == 2


def test_two_names_for_one_entry_share_its_work(cli):
    words = (*WORDS, "--scenario", "single", "--train-seeds", 1, "--train-episodes", 1)
    cli(*words, "--controllers", "a=dqn,b=dqn,c=greedy,d=greedy")
    assert len(episodes("c")) == 8
    assert len(list(Path("c").glob("trainings/*/*/*"))) == 1
    assert len(list(Path("c").glob("episodes/**/*.json"))) == 4


def test_a_damaged_result_is_named_and_runs_again(cli):
    words = (*WORDS, "--scenario", "single", "--controllers", "greedy", "--episodes", 4)
    cli(*words)
    before, files = episodes("c"), sorted(Path("c").glob("episodes/**/*.json"))
    for file, damage in zip(files, DAMAGES, strict=False):
        damaged(file, damage)
    said = cli(*words, "--dry-run").out
    assert f"{files[0]} is damaged" in said
    assert "0 trainings and 3 test episodes" in said
    cli(*words)
    assert episodes("c").equals(before)
    assert "damaged" not in cli(*words, "--dry-run").out


def test_delays_of_different_vehicles_are_not_compared(cli, monkeypatch):
    monkeypatch.setattr("tsc.study.report.write_comparison", lambda *_: None)
    words = (*WORDS, "--scenario", "single", "--controllers", "greedy,program", "--episodes", 1)
    cli(*words)
    (file,) = Path("c/episodes/single/greedy").glob("*.json")
    result = json.loads(file.read_text())
    due = result["figures"]["vehicles"]
    result["figures"]["vehicles"] = 1.005 * due
    file.write_text(json.dumps(result))
    assert "vehicles were due, depending on the controller" in cli(*words).out
    result["figures"]["vehicles"] = round(0.9 * due)
    file.write_text(json.dumps(result))
    assert "the delays do not compare" in cli(*words, status=1).err
