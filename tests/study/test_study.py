"""A whole study: conditions, sweeps, metrics, the study file, and adding to it."""

import json
import shutil
from functools import partial
from pathlib import Path

import pandas as pd
import pytest
from helpers import QUICK, checkpoint, copy_of, episodes, record, scenario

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


@pytest.fixture
def no_figures(monkeypatch):
    for name in ("draw_scene", "draw_overall"):
        monkeypatch.setattr(f"tsc.study.report.{name}", lambda *_: [])
    monkeypatch.setattr("tsc.analysis.style.render", lambda figure, kind: b"")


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
    Path("study.toml").write_text(STUDY.replace("40", "41"))
    assert "other entries (Long greens: green)" in refused(*words)
    assert "other options (train_episodes)" in refused(*words, "--train-episodes", 2)


def test_an_entry_may_have_its_own_runs_on_each_scenario_and_its_own_budget(cli, trained):
    shutil.copytree(trained, "paper/runs/double")
    tsc.train("single", "dqn", end=60, episodes=1, out="paper/runs/single", **QUICK)
    text = "[entries]\nOurs = 'runs/{scenario}'\n[entries.dqn]\nupdates = 0\ntrain-seeds = 1\nsweep.dueling = [true]"
    text += "\non.double.updates = 1\non.double.warmup = 1\non.cologne8.updates = 2"
    Path("paper/study.toml").write_text(text)
    said = cli(*WORDS, "--config", "paper/study.toml", "--scenario", "single", "double", "--episodes", 1).out
    rows = episodes("c").set_index(["controller", "scenario"])
    assert rows.delay["Ours", "double"] == tsc.evaluate(controller=trained, **SHORT).episodes.delay[0]
    assert len(rows) == 4 and "dqn dueling=true has a training budget of its own" in said
    assert [checkpoint(run).facts["updates"] for run in sorted(Path("c").glob("trainings/*/*/*"))] == [1, 0]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("epsiodes = 3\n[entries.greedy]", "--epsiodes is not an option"),
        ("episodes = 'many'\n[entries.greedy]", "--episodes needs a whole number"),
        ("metric = 'travel-tme'\n[entries.greedy]", "Did you mean 'travel_time'"),
        ("metric = 'person_wait'\n[entries.greedy]", "nobody walks there"),
        ("metric = 'approach_time'\n[entries.greedy]", "--timing cityflow"),
        ("[entries.gredy]", "[entries.gredy]: Unknown controller 'gredy'"),
        ("[entries.sotl]\nthetaa = 3", "[entries.sotl]: --thetaa is not an option of sotl"),
        ("[entries.sotl]\ntheta = 'x'", "[entries.sotl]: --theta needs a finite number"),
        ("[entries.sotl]\nscale = 2", "[entries.sotl]: --scale is the same for all entries"),
        ("[entries.sotl]\nminutes = 2", "[entries.sotl]: --minutes is for an algorithm"),
        ("[entries.dqn]\nepisodes = 2", "[entries.dqn]: --episodes is not an option of dqn"),
        ("[entries.dqn]\nsweep.lr = [0.1, -1]", "[entries.dqn]: --lr must be at least 0"),
        ("[entries.v1.2]\ncontroller = 'dqn'", "Put a name with a dot in quotes"),
        ("[entries.dqn]\non.singel.lr = 1", "[entries.dqn]: Unknown scenario after 'on': 'singel'"),
        ("[entries.dqn]\ntrain-on = 'double'", "its model would not fit single"),
        ("metric = 'delay_bus'\n[entries.greedy]", "no vehicle type there has that class"),
        ("[entries.dqn]\nsweep.lr = [1]\nsweep.reward.powr = [1]", "--reward.powr is not an option"),
        ("[entries.dqn]\non.single.reward.powr = 1", "--reward.powr is not an option"),
        ("[entry.greedy]", "Only compare has sections"),
        ("[entries.greedy]\n[vary]\nscal = [1]", "Unknown option in --vary: 'scal'. Did you mean 'scale'"),
        ("[entries.greedy]\n[vary]\nscale = [1, -1]", "--vary scale=-1: --scale must be above 0"),
        ("[entries.greedy]\n[vary]\nscale = [1, 1.0]", "twice"),
        ("[entries.greedy]\n[vary]\nscale = []", "--vary 'scale' needs an option and its values"),
        ("[entries.greedy]\n[sweep]\nlr = [1]", "--sweep lr: no rule or untrained algorithm"),
        ("[entries.dqn]\n[sweep]\nscale = [1]", "use --vary"),
    ],
)
def test_a_mistake_in_a_study_file_is_refused_with_its_key_before_anything_runs(refused, text, named):
    Path("study.toml").write_text(text)
    message = refused("compare", "--scenario", "single", "--config", "study.toml", "--out", "c")
    assert named in message and message.count("study.toml") == 1 and not Path("c").exists()


def test_no_result_outlives_what_it_was_measured_with():
    routes = copy_of("plain_cross").parent / "scenario.rou.xml"
    Path("b.rou.xml").write_text(routes.read_text() + "<!-- other trips -->")
    short = {"end": 40, "episodes": 1, "quiet": True}
    first = tsc.train(routes.parent, "dqn", backend="inline", out="first", **short)
    entries = {"Ours": {"controller": "dqn", "load-weights": first, "train-seeds": 1}}
    study = partial(tsc.compare, routes.parent, entries=entries, train_episodes=1, out="c", **short)
    summary = study(vary={"routes": [routes, "b.rou.xml"]}).summary
    assert list(summary.transfer) == [0, 1] and summary.routes[1] == "b.rou.xml"

    shutil.rmtree("c/trainings")
    with pytest.raises(tsc.InputError, match="train_episodes"):
        study(train_episodes=2)
    Path("b.rou.xml").write_text(routes.read_text())
    with pytest.raises(tsc.InputError, match=r"other inputs .*b\.rou\.xml"):
        study(vary={"routes": ["b.rou.xml"], "scale": [1]})
    tsc.train(resume=first, episodes=2, quiet=True)
    with pytest.raises(tsc.InputError, match="Ours: loaded files"):
        study()
    with pytest.raises(tsc.InputError, match="gone is not a folder"):
        study(entries={"Other": {"controller": "dqn", "load_weights": "gone"}}, dry_run=True)


def test_each_metric_is_ranked_in_its_own_direction(cli):
    words = (*WORDS, "--scenario", "single", "--controllers", "uniform,greedy", "--green", 90, "--end", 300)
    cli(*words, "--metric", "throughput")
    summary, first = pd.read_csv("c/summary.csv").iloc[1], episodes("c")
    assert summary.difference > 0 and summary.verdict != "worse" and summary.best
    assert "greedy has the highest mean throughput" in Path("c/report.html").read_text()
    cli(*words, "--metric", "co2_kg,stops")
    rows, summary = episodes("c"), pd.read_csv("c/summary.csv").iloc[1]
    alone = tsc.evaluate("single", "greedy", co2=True, **SHORT | {"end": 300}).episodes
    assert summary.co2_kg == pytest.approx(alone.co2_kg.mean()) and list(rows.delay) == list(first.delay)
    assert summary.difference < 0 and summary.best and "CO2 (kg)" in Path("c/table.tex").read_text()
    assert pd.read_csv("c/table-stops.csv").single[1] == pytest.approx(alone.stops.mean()) == summary.stops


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


def test_a_users_options_keep_the_names_that_a_study_has_too(cli):
    fields = "".join(f"        {name}: int = 0\n" for name in ("metric", "vary", "sweep", "entries"))
    Path("mine.py").write_text(
        "import tsc\nfrom dataclasses import dataclass\nclass Mine(tsc.Controller):\n"
        f"    @dataclass(frozen=True)\n    class Options:\n{fields}"
        "    def decide(self, traffic): return traffic.phase * 0 + self.options.metric\n"
    )
    own = ("--scenario", "single", "--metric", 1, "--vary", 2, "--sweep", 3, "--entries", 4)
    cli(*WORDS, "--controllers", "mine.py:Mine", *own)
    assert list(record("c")["entries"]["mine.py:Mine"].values())[1:] == [1, 2, 3, 4]
    cli("tune", "--controller", "mine.py:Mine", *own[:4], "--end", 60, "--search", "vary=0|1", "--out", "t")
    assert json.loads(Path("t/run.json").read_text())["options"]["metric"] == 1 and "delay" in pd.read_csv(
        "t/trials.csv"
    )
