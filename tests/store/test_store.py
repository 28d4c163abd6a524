"""Stored formats."""

import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest
from audited import findings
from helpers import DATA, QUICK, checkpoint, episodes, log, progress, record, replay, site_of
from lamp_check import recorded_states, spells
from tsc.config.stored import read_run

import tsc
from tsc.store.tables import read_rows

STUDIES = {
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
SAMPLES = sorted(
    path for path in (DATA / "formats").glob("*/*") if path.name not in (*STUDIES, "other-greens", "illegal-green")
)


@pytest.mark.parametrize("sample", SAMPLES, ids=[f"{path.parent.name}-{path.name}" for path in SAMPLES])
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
        task = {name: stored["options"][name] for name in ("observation", "reward", "gamma")}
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
    shutil.copytree(DATA / "formats" / "1" / "other-greens", "run")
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
    shutil.copytree(DATA / "formats" / "2" / "illegal-green", "run")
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
    shutil.copytree(DATA / "formats" / "2" / "illegal-green", "run")
    stored, place = record("run"), DATA / "lamps" / "nema_shared_phases"
    stored["options"] |= {"max_green": 5, "max_wait": 30}
    Path("run/run.json").write_text(json.dumps(stored))
    assert tsc.evaluate(place, "run", episodes=1, out="test", quiet=True).episodes["lamp_faults"][0] == 0
    assert "The maximum wait is longer" in log("test")
    assert len(tsc.train(resume="run", scenario=place, episodes=3, quiet=True).episodes) > 3
    assert "Signal 'C'" in refused("evaluate", "--scenario", place, "--controller", "run", "--max-wait", 30)


@pytest.mark.usefixtures("no_workers", "no_pictures")
def test_a_comparison_of_format_2_is_not_mixed_with_new_episodes(cli):
    shutil.copytree(DATA / "formats" / "2" / "study", "study")
    words = STUDIES["study"].split()
    assert "were not audited" in cli(*words).out
    assert "measured again" in cli(*words, "--episodes", 2).out
    assert episodes("study")["lamp_faults"].tolist() == [0] * 8
    assert len(list(Path("study/earlier-release/episodes").rglob("*.json"))) == 4


@pytest.mark.parametrize(("sample", "version"), [("1", 1), ("2", 2)])
def test_a_stored_run_keeps_its_count_of_the_usual_flow(sample, version):
    assert read_run(DATA / "formats" / sample / "phase-dqn")["options"]["forecast_version"] == version


@pytest.mark.long
@pytest.mark.parametrize(
    ("name", "said"), [("comparison", "6 of 6 test"), ("study", "4 of 4 test"), ("search", "Best")]
)
def test_a_study_of_format_2_opens_with_all_its_results(cli, name, said):
    shutil.copytree(DATA / "formats" / "2" / name, name)
    tables = {path: pd.read_csv(path) for path in Path(name).glob("*.csv")}
    assert said in cli(*STUDIES[name].split()).out and tables
    for path, before in tables.items():  # intervals are worked out again, and columns and blanks may be filled in
        before = before.drop(columns=before.filter(regex="_low|_high|verdict").columns)
        pd.testing.assert_frame_equal(pd.read_csv(path)[before.columns].where(before.notna()), before)


def earlier(name):
    """A copy of a study of format 1, and the command that made it."""
    shutil.copytree(DATA / "formats" / "1" / name, name)
    return STUDIES[name].split()


@pytest.mark.usefixtures("no_workers", "no_pictures")
def test_a_finished_comparison_of_format_1_is_reported_again(cli, refused):
    words = earlier("comparison")
    before = episodes("comparison")
    assert "other entries (actuated: max_gap)" in refused(*words, "--max-gap", 9)
    assert "other options (end)" in refused(*words, "--end", 90)
    text = cli(*words).out
    assert "6 of 6 test episodes were done" in text and episodes("comparison")[before.columns].equals(before)
    assert "An earlier release" in text and "An earlier release" in Path("comparison/report.html").read_text()
    assert record("comparison")["format"] == 1


@pytest.mark.long
def test_an_unfinished_comparison_of_format_1_keeps_its_trainings_and_measures_all_again(cli):
    words, old = earlier("comparison"), Path("comparison/episodes/single/actuated/1.json")
    Path("comparison/episodes/single/dqn/seed-0/2.json").unlink()
    marked = json.loads(old.read_text())
    old.write_text(json.dumps(marked | {"figures": marked["figures"] | {"delay": 999.0}}))
    assert "measured again" in cli(*words).out and episodes("comparison")["delay"].lt(999).sum() == 6
    assert len(list(Path("comparison/earlier-release/episodes").rglob("*.json"))) == 5
    assert record("comparison/trainings/single/dqn/seed-0")["format"] == 1 < record("comparison")["format"]
    assert "6 of 6 test episodes were done" in cli(*words).out


@pytest.mark.usefixtures("no_workers")
def test_a_search_of_format_1_goes_on_and_picks_among_the_new_trials(cli):
    words = earlier("search")
    before = read_rows(Path("search/trials.csv"), ("trial",))
    text = cli(*words).out
    assert "8.07 s" in text and "earlier release of tsc measured trials 0 to 2" in text and "do not compare" not in text
    text = cli(*words, "--trials", 4).out
    rows = read_rows(Path("search/trials.csv"), ("trial",))
    assert "do not compare" in text and "do not compare" in Path("search/best.toml").read_text()
    assert f"Best validation delay: {rows[3]['delay']:.2f} s (the defaults: {rows[3]['delay']:.2f} s)." in text
    assert rows[3]["max_gap"] == 2 and "best of 1 trials" in Path("search/best.toml").read_text()
    before[0] |= {"max_gap": 3, "detector_gap": 2, "call_range": None}  # the defaults of that release
    assert len(rows) == 4 and all(old.items() <= new.items() for old, new in zip(before, rows, strict=False))


@pytest.mark.usefixtures("no_workers", "no_pictures")
def test_format_1_opens_with_an_entrys_own_options_and_with_a_search_over_an_algorithm(cli, refused):
    words = earlier("variants")
    Path("low.toml").write_text("theta = 10")
    assert "other entries (sotl@low.toml: theta)" in refused(*words)
    Path("low.toml").write_text("theta = 9")
    assert "2 of 2 test episodes were done" in cli(*words, "--no-guard").out
    assert "15.89 s" in cli(*earlier("learner-search")).out


def test_there_is_a_sample_of_the_current_format():
    from tsc.store.checkpoints import CHECKPOINT_FORMAT
    from tsc.store.folder import RUN_FORMAT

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
