import re
import shutil
import signal
from pathlib import Path
from xml.etree import ElementTree

import pytest
from helpers import (
    COMMAND,
    DATA,
    copy_of,
    edit,
    logic_of,
    mean_delay,
    namespace,
    output,
    plain_sumo,
    read_rows,
    record,
    scenario,
    started,
    until,
    with_program,
)
from retimed import schemes_of

import tsc
from tsc.retiming.scheme import SignalTiming
from tsc.retiming.signals import plan_text

STARVING = [("GGgrrrGGgrrr", 90), ("yyyrrryyyrrr", 3), ("rrrGGgrrrGGg", 6), ("rrryyyrrryyy", 3)]
SHORT = ("--scenario", "double", "--end", 200, "--episodes", 40, "--workers", 2, "--out")
STREET = '=Main <b>& "1st"'


def logics(folder):
    return ElementTree.parse(Path(folder, "plan.add.xml")).findall("tlLogic")


def trials(folder):
    return len(list(Path(folder).glob("trials/*.json")))


def test_a_starving_program_gets_a_plan_that_plain_sumo_runs_and_its_timing_sheets(cli, no_workers):
    config = with_program(logic_of(*STARVING))
    edit(
        config.parent / "scenario.net.xml",
        '<edge id="E_C" ',
        '<edge id="E_C" name="=Main &lt;b>&amp; &quot;1st&quot;" ',
    )
    result = tsc.retime(config, end=500, episodes=30, out="plan")

    (logic,) = logics("plan")
    assert logic.get("type") == "static"
    assert [phase.get("state") for phase in logic] == [state for state, _ in STARVING]
    added = ("--end", 500, "-a")
    before = plain_sumo(config, 1, *added, config.parent / "own.add.xml")
    after = plain_sumo(config, 1, *added, f"{config.parent / 'own.add.xml'},{result.plan}")
    assert mean_delay(after) < mean_delay(before) / 4
    for entry in (result, result.plan):
        row = tsc.evaluate(config, entry, end=500, episodes=1, quiet=True).episodes.iloc[0]
        assert row["delay"] == pytest.approx(mean_delay(after), abs=1e-3)
        assert row["lamp_faults"] == 0

    table = result.timing.set_index(["plan", "phase"])
    assert table.loc["before", "green"].tolist() == [90, 6]
    assert table.loc["after", "green"].tolist() == [float(phase.get("duration")) for phase in logic[::2]]
    assert set(table["streets"]) == {STREET}
    assert "'=Main" in Path("plan/timing.csv").read_text()
    page = result.sheets.read_text()
    assert "=Main &lt;b&gt;&amp;" in page
    assert "<b>" not in page
    assert "Warning" not in " ".join(record("plan")["summary"])


@pytest.mark.long
def test_nema_stays_nema_and_is_coordinated(no_workers):
    config = copy_of("nema")
    schemes = schemes_of(config)[1]
    (config.parent / "slow.add.xml").write_text(plan_text(schemes, {"C": schemes["C"].fit(SignalTiming(150, 0, {}))}))
    edit(config, "</configuration>", '<additional-files value="slow.add.xml"/></configuration>')
    tsc.retime(config, end=400, episodes=40, min_cycle=60, max_cycle=60, out="plan", quiet=True)
    (logic,) = logics("plan")
    parameters = {parameter.get("key"): parameter.get("value") for parameter in logic.iter("param")}
    assert (logic.get("type"), parameters["coordinate-mode"], parameters["total-cycle-length"]) == (
        "NEMA",
        "true",
        "60",
    )
    assert tsc.evaluate(config, "plan", end=400, episodes=2, quiet=True).episodes["lamp_faults"].sum() == 0


@pytest.mark.long
@pytest.mark.parametrize(
    "config",
    [
        *sorted(DATA.glob("scenarios/*/*.sumocfg")),
        *sorted(DATA.glob("lamps/*/*.sumocfg")),
        DATA / "awkward/saved_state",
    ],
    ids=lambda config: (config.parent if config.suffix else config).name,
)
def test_any_scenario_gets_a_safe_plan_or_a_reason(config):
    try:
        result = tsc.retime(config, episodes=40, out="plan", quiet=True)
    except tsc.InputError as error:
        assert re.search("nothing to retime|has no vehicles", str(error))
        return
    delay = record("plan")["validation_delay"]
    assert delay["plan"] <= delay["program"]
    assert tsc.evaluate(config, result, episodes=2, quiet=True).episodes["lamp_faults"].sum() == 0


@pytest.mark.parametrize("reason", ["no signals", "only one green"])
def test_a_scenario_with_nothing_to_retime_is_refused(refused, reason):
    config = scenario("no_signals") if reason == "no signals" else with_program(logic_of(*STARVING[:2]))
    assert re.search(f"has nothing to retime.*{reason}", refused("retime", "--scenario", config, "--out", "plan"))
    assert not Path("plan").exists()


def test_signals_that_no_vehicle_passes_are_nothing_to_retime(refused, no_workers):
    config = with_program(logic_of(*STARVING), '<flow id="f" from="C_N" to="C_N" end="50" number="5"/>')
    assert "no vehicle's route passes" in refused("retime", "--scenario", config, "--end", 60)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("retime --scenario single --min-cycle 90 --max-cycle 60", "is above --max-cycle"),
        ("retime --scenario single --episodes 3", "--episodes"),
        ("retime --scenario single --sensors loops", "--sensors"),
        ("retime", "Give --scenario"),
        ("evaluate --scenario single --controller retimed", "run tsc-run retime first"),
    ],
)
def test_bad_input(refused, words, message):
    assert message in refused(*words.split())


def test_it_goes_on_from_its_stored_episodes_and_replaces_no_other_plan(cli, refused, no_workers):
    words = ("retime", "--scenario", "single", "--out", "plan", "--episodes", 20, "--end")
    cli(*words, 100)
    plan, stored = Path("plan/plan.add.xml").read_text(), sorted(Path("plan/trials").iterdir())
    Path("plan/plan.add.xml").unlink()
    stored[0].write_text("{")
    assert "is not finished" in refused("evaluate", "--scenario", "single", "--controller", "plan")
    cli(*words, 100)
    assert Path("plan/plan.add.xml").read_text() == plan
    assert trials("plan") == len(stored) + 1

    assert "with another --end" in refused(*words, 120)
    assert "with another --min-cycle" in refused(*words, 100, "--min-cycle", 50)
    assert "for another scenario" in refused(*words, 100, "--scenario", "double")
    Path("plan/plan.add.xml").write_text(plan + "<!-- mine -->")
    assert "has been edited" in refused(*words, 100)


@pytest.mark.long
def test_a_retiming_that_is_killed_and_interrupted_ends_as_an_undisturbed_one(cli):
    cli("retime", *SHORT, "calm")
    for count, stop in ((5, signal.SIGKILL), (20, signal.SIGINT)):
        with started("retime", *SHORT, "run") as process:
            until(lambda count=count: trials("run") >= count)
            process.send_signal(stop)
            assert process.wait(60) != 0
    cli("retime", *SHORT, "run", "--workers", 1)
    assert Path("run/plan.add.xml").read_text() == Path("calm/plan.add.xml").read_text()
    assert trials("run") == trials("calm")


@pytest.mark.long
def test_more_minutes_go_on_from_the_time_that_was_spent(cli, refused):
    words = ("retime", "--scenario", "double", "--end", 300, "--out", "plan", "--minutes")
    cli(*words, 0.2)
    first = trials("plan")
    cli(*words, 0.2)
    assert trials("plan") == first
    cli(*words, 0.4)
    assert "with another --minutes" in refused(*words, 0.2)
    assert trials("plan") > first
    assert record("plan")["episodes"] > trials("plan") - first


@pytest.mark.long
def test_ray_gives_the_plan_of_this_machine(cli):
    cli("retime", *SHORT, "here")
    with started("retime", *SHORT, "there", "--backend", "ray", prefix=[*namespace(), *COMMAND]) as process:
        assert process.wait(400) == 0, output()
    assert Path("there/plan.add.xml").read_text() == Path("here/plan.add.xml").read_text()


def test_a_study_retimes_each_scenario_once(cli, no_workers, no_figures):
    config = with_program(logic_of(*STARVING))
    entries = "[entries.program]\n[entries.retimed]\ntrain-episodes = 20\nmin-cycle = 50\nmax-cycle = 50"
    Path("study.toml").write_text(f'scenario = ["{config}"]\nend = 200\nepisodes = 2\n{entries}')
    words = ("compare", "--config", "study.toml", "--vary", "scale=1,1.2", "--out", "study")
    assert "Still to run: 1 retimings, 0 trainings and 8 test episodes" in cli(*words, "--dry-run").out
    said = cli(*words).out
    assert "No retimed plan was tested" not in said and re.search(r"\S: retimed is a plan from 20 episodes", said)

    (folder,) = Path("study/plans").iterdir()
    assert sum(float(phase.get("duration")) for phase in logics(folder)[0]) == 50
    tested = [
        row for row in read_rows(Path("study/episodes.csv"), ()) if (row["controller"], row["scale"]) == ("retimed", 1)
    ]
    alone = tsc.evaluate(config, folder, end=200, episodes=2, quiet=True)
    assert [row["delay"] for row in tested] == alone.episodes["delay"].tolist()
    assert "Still to run: 0 trainings and 0 test episodes" in cli(*words, "--dry-run").out


def test_a_study_goes_on_without_a_plan_that_cannot_be_made(no_workers, no_figures):
    config = with_program(logic_of(*STARVING), '<flow id="f" from="C_N" to="C_N" end="50" number="5"/>')
    with pytest.raises(tsc.RunError, match=r"(?s)The others are in the report.*no vehicle's route passes"):
        tsc.compare(config, "retimed,program", end=60, episodes=1, vary={"scale": [1, 2]}, out="study", quiet=True)
    assert [row["controller"] for row in read_rows(Path("study/episodes.csv"), ())] == ["program"] * 2


def test_a_stored_retiming_is_still_an_entry(no_workers):
    shutil.copytree(DATA / "formats" / "4" / "retiming", "plan")
    delays = [
        tsc.evaluate("single", entry, end=100, episodes=1, quiet=True).episodes["delay"][0]
        for entry in ("plan", "program")
    ]
    assert delays[0] != delays[1]
