"""Runs of every stored format open whole. Comparisons and searches are in tests/study."""

import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from audited import findings
from helpers import (
    DATA,
    QUICK,
    InThisProcess,
    checkpoint,
    episodes,
    log,
    long,
    progress,
    record,
    replay,
    run_of,
    scenario,
    site_of,
)
from lamp_check import recorded_states, spells

import tsc
from tsc.config.run import parse_run
from tsc.config.settings import Settings
from tsc.config.sources import gather
from tsc.store.folder import read_record
from tsc.store.migrate import CHECKPOINT_FORMAT, RUN_FORMAT, upgrade_record

FORMATS = DATA / "formats"
ON_OTHER_SCENARIOS = ("other-greens", "illegal-green")
SAMPLES = sorted(
    file.parent
    for file in FORMATS.glob("*/*/run.json")
    if record(file.parent)["command"] in ("train", "evaluate") and file.parent.name not in ON_OTHER_SCENARIOS
)
BARE_NETWORK = scenario("plain_cross").with_name("scenario.net.xml")


def name_of(sample):
    return f"{sample.parent.name}/{sample.name}"


def resumed(folder):
    return parse_run(Settings.of({"resume": folder}), InThisProcess())


@pytest.mark.parametrize("sample", SAMPLES, ids=name_of)
@pytest.mark.usefixtures("no_pictures")
def test_every_released_format_opens_whole(cli, sample):
    """tests/data/formats/README.md says how a sample is made."""
    shutil.copytree(sample, "run")
    stored = json.loads(Path("run/run.json").read_text())
    cli("plot", "run")
    if Path("run/code").exists():  # the original is gone
        stored["options"]["observation"] = "run/code/obs.py:see"
    if any(checkpoint("run").replay()):
        algorithm = "ddpg" if stored["signature"]["action"] == "duration" else "dqn"
        algorithm = "qmix" if "due" in replay("run") else algorithm
        options = stored.get("replays", [stored])[0]["options"]
        task = {name: options[name] for name in ("observation", "reward", "gamma")}
        run = tsc.train("single", algorithm, actors=0, updates=2, load_replay="run", **task, **QUICK)
        assert run.progress["replay_size"].iloc[-1] == len(replay("run")["signal"]) > 0
    if stored["command"] == "train":
        checks, before = episodes("run", "validation"), len(episodes("run"))
        test = tsc.evaluate(controller="run", checkpoint="last", seed=1_000_000, episodes=1, quiet=True)
        assert test.episodes["delay"][0] == checks["delay"].iloc[-1]
        updates = checkpoint("run").facts["updates"]
        tsc.train(resume="run", episodes=3, quiet=True)
        assert len(episodes("run")) > before and progress("run")["updates"].iloc[-1] > updates


@pytest.mark.usefixtures("no_workers", "no_pictures")
def test_a_run_of_format_1_keeps_its_greens_under_the_corrected_clearances(cli):
    """Format 1 took this program's two clearances of 2 s for greens, and left 3 s between crossing ones."""
    shutil.copytree(FORMATS / "1" / "other-greens", "run")
    place = DATA / "awkward" / "clearance_read_as_green"
    greens = record("run")["signature"]["signals"]["C"]["greens"]
    assert len(greens) == 4 and len(site_of({"scenario": place}).signals[0].plan.greens) == 2
    shown = recorded_states(place, "run", end=600)["C"]
    assert len(spells(shown, str)) > 20
    assert findings(ElementTree.parse(place / "lamps.add.xml").find("tlLogic"), shown) == []
    assert "keeps the greens" in log("recorded")

    tsc.train(resume="run", scenario=place, episodes=3, quiet=True)
    again = tsc.train(place, "dqn", hidden=4, end=100, load_weights="run", load_replay="run", episodes=1, **QUICK)
    assert [record(run)["signature"]["signals"]["C"]["greens"] for run in ("run", again)] == [greens, greens]
    words = ("--scenario", place, "--end", 60, "--episodes", 1, "--workers", 1)
    assert cli("compare", *words, "--controllers", f"run,{again}").out.count("keeps the greens") == 2


def test_a_run_that_knew_an_illegal_green_opens_with_that_green_masked():
    """Format 2 paired two phases that both rings list."""
    shutil.copytree(FORMATS / "2" / "illegal-green", "run")
    place, illegal = DATA / "lamps" / "nema_shared_phases", "GGGrrrGGGrrr"
    greens = record("run")["signature"]["signals"]["C"]["greens"]
    for order in ("free", "cyclic"):
        shown = recorded_states(place, "run", out=order, end=400, trace=True, phase_order=order)["C"]
        assert illegal not in {state for _, state, _ in shown}
        assert episodes(order)["lamp_faults"][0] == episodes(order)["refused"][0] == 0
    assert f"phases [{greens.index(illegal)}] are masked" in log("free")

    before = len(replay("run")["signal"])
    tsc.train(resume="run", scenario=place, episodes=4, quiet=True)
    masks = replay("run")["mask"][:, greens.index(illegal)]
    assert masks[:before].any() and len(masks) > before and not masks[before:].any()


def test_a_stored_maximum_that_the_programs_minimums_do_not_fit_gives_way(refused):
    shutil.copytree(FORMATS / "2" / "illegal-green", "run")
    stored, place = record("run"), DATA / "lamps" / "nema_shared_phases"
    stored["options"] |= {"max_green": 5, "max_wait": 30}
    Path("run/run.json").write_text(json.dumps(stored))
    assert tsc.evaluate(place, "run", episodes=1, out="test", quiet=True).episodes["lamp_faults"][0] == 0
    assert "The maximum wait is longer" in log("test")
    assert len(tsc.train(resume="run", scenario=place, episodes=3, quiet=True).episodes) > 3
    assert "Signal 'C'" in refused("evaluate", "--scenario", place, "--controller", "run", "--max-wait", 30)


@pytest.mark.parametrize(
    "sample",
    [path for path in SAMPLES if record(path)["command"] == "train" and not (path / "code").exists()],
    ids=name_of,
)
def test_no_option_of_a_stored_run_is_left_to_todays_default(sample):
    assert resumed(sample).stored_options().keys() <= read_record(sample)["options"].keys()


@pytest.mark.parametrize("source", ["load_weights", "load_replay"])
@pytest.mark.parametrize("version", [1, 2])
def test_a_run_that_starts_from_another_takes_its_forecast(source, version):
    run = run_of({"scenario": "single", source: str(FORMATS / str(version) / "phase-dqn")})
    assert run.stored_options()["forecast_version"] == version


def test_weights_and_a_replay_of_the_first_forecast_start_a_run_that_keeps_it():
    source = FORMATS / "1" / "phase-dqn"
    run = tsc.train("single", hidden=4, end=100, episodes=1, load_weights=source, load_replay=source, **QUICK)
    assert resumed(run.path).stored_options()["forecast_version"] == 1


@pytest.mark.parametrize(
    ("changes", "is_even"),
    [
        ({"scenario": "/maps/town.net.xml.gz"}, True),
        ({"scenario": ["grid", "town.net.xml"]}, True),
        ({"scenario": "/maps/town.net.xml", "demand_version": 1}, True),
        ({"scenario": "/maps/town.net.xml", "demand_version": 2}, False),
        ({"scenario": "/maps/town.net.xml", "demand_rate": 900}, False),
        ({"scenario": "/maps/town.net.xml", "routes": ["town.rou.xml"]}, False),
        ({"scenario": ["grid", "town.sumocfg"]}, False),
    ],
)
def test_the_even_demand_is_kept_only_where_it_counted(changes, is_even):
    stored = record(FORMATS / "2" / "apex")
    stored["options"] |= changes
    assert upgrade_record(stored)["options"]["even_demand"] is is_even


def placed(sample):
    """A copy of a sample that names files in /mine, which is now the working directory."""
    shutil.copytree(FORMATS / "records" / "mine", ".", dirs_exist_ok=True)
    shutil.copy(BARE_NETWORK, "bare.net.xml")
    Path("run").mkdir()
    text = (FORMATS / "records" / f"{sample}.json").read_text()
    Path("run/run.json").write_text(text.replace('"/mine/', f'"{Path.cwd().as_posix()}/'))
    return "run"


@pytest.mark.parametrize(("sample", "is_even"), [("bare-1", True), ("bare-1-resumed", True), long("bare-2", False)])
def test_a_run_on_a_bare_network_keeps_its_demand(sample, is_even):
    run = tsc.train(resume=placed(sample), updates=0, quiet=True)
    assert ("generated: 800 vehicles" in log(run)) is is_even
    assert resumed("run").site.scenario.even_demand is is_even


@pytest.mark.parametrize("release", ["1", "1-resumed", "2"])
@pytest.mark.parametrize("algorithm", ["dqn", "phase-dqn"])
def test_a_users_option_and_a_later_one_of_its_name_keep_their_values(algorithm, release):
    run, is_default_learner = resumed(placed(f"{algorithm}-{release}")), algorithm == "phase-dqn"
    reward = run.policy.task.parts[-1].options
    assert (reward.sensors, reward.metric, reward.share, reward.action_gap) == (4, "mine", 0.25, 0.7)
    assert (run.site.conditions.sensors, run.training.metric) == ("ideal", "delay")
    assert run.policy.controller.options.action_gap == 0
    assert bool(run.policy.guard) is is_default_learner
    assert run.policy.shared is run.resumed.is_shared is False


def test_a_searchs_best_setting_may_hold_options_that_have_no_flag():
    Path("best.toml").write_text("scenario = 'single'\ndemand-version = 1\nforecast-version = 1")
    stored = parse_run(gather({"config": "best.toml"}), InThisProcess()).stored_options()
    assert (stored["even_demand"], stored["forecast_version"]) == (True, 1)


@pytest.mark.parametrize("file", sorted(FORMATS.glob("*/*/best.toml")), ids=lambda file: name_of(file.parent))
def test_the_best_setting_of_every_stored_search_loads(cli, file):
    budget = ("train", "--updates", 0, "--backend", "inline") if "learner" in file.parent.name else ("evaluate",)
    cli(*budget, "--config", file, "--episodes", 1, "--out", "run")
    assert record("run")["options"]["end"] == "100"


@pytest.mark.parametrize(
    "words",
    [
        "train --demand-version 1",
        "train --forecast-version 1",
        "train --even-demand",
        "compare --controllers dqn --resume-trainings",
    ],
)
def test_what_only_stored_runs_need_is_no_flag(refused, words):
    assert "is not an option" in refused(*words.split(), "--scenario", "single")


def test_there_is_a_sample_of_the_current_format():
    assert RUN_FORMAT in {json.loads((path / "run.json").read_text())["format"] for path in SAMPLES}
    assert CHECKPOINT_FORMAT in {
        json.loads(path.read_text())["format"] for path in DATA.glob("formats/**/manifest.json")
    }


def test_a_newer_or_damaged_run_is_refused(refused, trained):
    shutil.copytree(trained, "run")
    for text, expected in (('{"format": 99, "command": "train", "options": {}}', "newer tsc"), ("{", "is damaged")):
        Path("run/run.json").write_text(text)
        assert expected in refused("evaluate", "--controller", "run")


def test_a_checkpoint_holds_no_pickle(trained):
    assert {path.suffix for path in checkpoint(trained).path.iterdir()} == {".safetensors", ".json"}
