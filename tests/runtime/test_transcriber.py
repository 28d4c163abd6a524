"""Data sets: what `--save-replay` records of any controller, for any algorithm."""

from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from helpers import (
    DATA,
    QUICK,
    copy_of,
    edit,
    job_of,
    logic_of,
    long,
    policy_of,
    record,
    replay,
    same_arrays,
    with_program,
)

import tsc
from tsc.runtime.job import DEFAULT_UPDATES
from tsc.scenario.xmlfiles import seconds

NORTH, EAST = "GGgrrrGGgrrr", "rrrGGgrrrGGg"
NORTH_ENDS, EAST_ENDS = "yyyrrryyyrrr", "rrryyyrrryyy"
ONE_ARM, ONE_ARM_ENDS = "GGGrrrrrrrrr", "yyyrrrrrrrrr"
RECORDER = '<additional><timedEvent type="SaveTLSStates" dest="states.xml"/></additional>'
BRIEF = {"episodes": 1, "end": 200, "quiet": True}


def recorded(config, controller, algorithm="dqn", **options):
    return tsc.evaluate(config, controller, record_for=algorithm, **(BRIEF | options))


def seconds_of(data):
    return (np.log(data.arrays["discount"]) / np.log(data.task["gamma"])).round()


def phases_of(data):
    shown = [at for at, name in enumerate(data.features) if name.startswith("current green/shown")]
    return data.arrays["observation"][..., shown].argmax(-1)


def switches_of(data):
    changes = data.arrays["action"] != phases_of(data)
    return list(zip(data.arrays["time"][changes].tolist(), data.arrays["action"][changes].tolist(), strict=True))


@pytest.mark.parametrize(
    ("name", "controller", "timing"),
    [
        ("plain_cross", "actuated", "resco"),
        ("nema", "program", "network"),
        long("nema", "actuated", "resco"),
        long("actuated", "program", "cityflow"),
        long("pedestrian_crossings", "program", "network"),
        long("half_second_step", "delay-based", "network"),
        long("clock_begin", "actuated", "network"),
        long("plain_cross", "max-pressure", "network"),
    ],
)
def test_each_switch_is_where_sumo_saw_the_lamps_leave_a_green_and_names_the_next(name, controller, timing):
    config = copy_of(name)
    (config.parent / "states.add.xml").write_text(RECORDER)
    more = f"-a {config.parent / 'states.add.xml'}"
    end = 27300 if name == "clock_begin" else 300
    run = recorded(config, controller, timing=timing, sumo_args=more, n_step=1, end=end)
    data = tsc.load_replay(run)
    (greens,) = data.signals.values()
    states = ElementTree.parse(next(run.path.rglob("*states.xml"))).getroot()
    shown = [(seconds(state.get("time")), state.get("state")) for state in states]
    in_green = [(at, greens.index(state)) for at, (_, state) in enumerate(shown) if state in greens]
    expected = [(shown[at + 1][0], new) for (at, old), (_, new) in pairwise(in_green) if new != old]
    assert len(expected) > 4
    assert switches_of(data)[: len(expected)] == expected
    assert data.arrays["mask"][np.arange(len(data.arrays["mask"])), data.arrays["action"]].all()


@pytest.mark.parametrize(
    ("algorithm", "more"), [("phase-dqn", {}), long("qmix", {}), long("dqn", {"sensors": "camera", "frame_stack": 2})]
)
def test_a_program_gives_the_same_data_as_a_rule_that_shows_the_same_lamps(algorithm, more):
    config = with_program(logic_of((NORTH, 30), (NORTH_ENDS, 3), (EAST, 17), (EAST_ENDS, 3), (NORTH, 7)))
    Path("mine.py").write_text(
        "import numpy, tsc\nclass Plan(tsc.Controller):\n    def decide(self, traffic):\n"
        "        return numpy.array([int(30 <= traffic.time % 60 < 50)])\n"
    )
    # At the very end SUMO's program has begun a change, and nothing tells to where.
    runs = [recorded(config, name, algorithm, timing="resco", end=190, **more) for name in ("program", "mine.py:Plan")]
    assert len(replay(runs[0])["action"]) == 19
    assert same_arrays(*map(replay, runs))


def test_a_program_decides_on_the_learners_clock_from_each_switch_and_a_stay_that_it_cuts_short_is_left_out():
    config = with_program(logic_of((NORTH, 26), (NORTH_ENDS, 3), (EAST, 19), (EAST_ENDS, 3)))
    data = tsc.load_replay(recorded(config, "program", timing="resco", n_step=2, end=70))
    assert data.arrays["time"].tolist() == [0, 10, 26, 36, 48, 58]
    assert data.arrays["action"].tolist() == [0, 0, 1, 1, 0, 0]
    assert seconds_of(data).tolist() == [20, 10, 20, 10, 20, 10]
    age = data.arrays["observation"][:, data.features.index("current green/age")]
    assert (np.expm1(2 * age) * 10).round().tolist()[3:] == [7, 19, 7]


def test_steps_of_the_whole_network_stay_on_the_common_clock():
    config = with_program(logic_of((NORTH, 26), (NORTH_ENDS, 3), (EAST, 13), (EAST_ENDS, 3)))
    data = tsc.load_replay(recorded(config, "program", "qmix", timing="resco", end=70))
    assert data.arrays["time"].tolist() == list(range(0, 70, 10))
    assert data.arrays["action"][:, 0].tolist() == [0, 0, 0, 1, 0, 0, 0]


def test_what_no_action_explains_is_left_out():
    """The second program serves one arm alone, which is none of the phases that the first has."""
    config = with_program(logic_of((NORTH, 20), (NORTH_ENDS, 3), (EAST, 20), (EAST_ENDS, 3)))
    other = logic_of((ONE_ARM, 500), (ONE_ARM_ENDS, 3))
    other.set("programID", "other")
    times = "".join(f'<wautSwitch time="{time}" to="{to}"/>' for time, to in ((56, "other"), (138, "own")))
    switching = f'<WAUT id="w" refTime="0" startProg="own">{times}</WAUT><wautJunction wautID="w" junctionID="C"/>'
    more = ElementTree.tostring(other, encoding="unicode") + switching
    edit(config.parent / "own.add.xml", "</additional>", f"{more}</additional>")
    data = tsc.load_replay(recorded(config, "program"))
    starts = data.arrays["time"]
    ends = starts + seconds_of(data)
    assert (ends[starts < 138].max(), starts[starts >= 56].min()) == (56, 143)


def test_a_green_beyond_the_limits_is_allowed_in_the_mask_only_where_it_was_taken():
    config = with_program(logic_of((NORTH, 90), (NORTH_ENDS, 3), (EAST, 20), (EAST_ENDS, 3)))
    data = tsc.load_replay(recorded(config, "program", max_green=30, n_step=1, end=100))
    staying = dict(zip(data.arrays["time"].tolist(), data.arrays["mask"][:, 0].tolist(), strict=True))
    assert [time for time, allowed in staying.items() if not allowed and time <= 90] == [90]


@pytest.mark.parametrize(("controller", "more"), [("program", {}), long("uniform", {"phase_order": "cyclic"})])
def test_lengths_of_green_are_those_that_were_shown(controller, more):
    config = with_program(logic_of((NORTH, 20), (NORTH_ENDS, 3), (EAST, 20), (EAST_ENDS, 3)))
    if controller == "uniform":
        more = {**more, "green": 20}
    data = tsc.load_replay(recorded(config, controller, "ddpg", end=135, **more))
    assert 5 * 12 ** ((data.arrays["action"][:5] + 1) / 2) == pytest.approx([20] * 5)


@pytest.mark.parametrize("controller", ["actuated", long("program"), long("pretrained"), long("random")])
def test_recording_changes_no_score(controller):
    options = {"seed": 1_500_000, "sensors": "camera", "incidents": 1, **BRIEF}
    plain = tsc.evaluate("double", controller, **options).episodes
    pd.testing.assert_frame_equal(tsc.evaluate("double", controller, save_replay=True, **options).episodes, plain)


@pytest.mark.long
def test_an_observation_with_noise_does_not_change_what_a_rule_draws():
    Path("mine.py").write_text(
        "import numpy, tsc\ndef noise(traffic):\n    return numpy.random.random((1, 1))\n"
        "class Dice(tsc.Controller):\n    def decide(self, traffic):\n"
        "        return traffic.best(numpy.random.random((1, 2)))\n"
    )
    plain = tsc.evaluate("single", "mine.py:Dice", seed=1_500_000, **BRIEF).episodes
    pd.testing.assert_frame_equal(recorded("single", "mine.py:Dice", observation="mine.py:noise").episodes, plain)


@pytest.mark.parametrize("algorithm", ["qmix", long("dqn"), long("colight")])
def test_a_recording_of_greedy_is_what_a_training_gathers_while_greedy_warms_it_up(algorithm):
    options = {"episodes": 1, "end": 120, "epsilon": 0, "warmup": 10_000}
    training = tsc.train("double", algorithm, **options, **QUICK)
    run = recorded("double", "greedy", algorithm, end=120, seed=int(training.episodes["seed"][0]))
    gathered, kept = tsc.load_replay(training).arrays, tsc.load_replay(run).arrays
    assert same_arrays(gathered, {name: kept[name] for name in gathered})


def test_a_plain_recording_trains_the_default_learner_and_dqn_with_no_further_options(cli):
    cli(
        "evaluate",
        "--scenario",
        "double",
        "--timing",
        "resco",
        "--end",
        200,
        "--controller",
        "program",
        "--save-replay",
        "--episodes",
        1,
        "--out",
        "log",
    )
    said = cli("train", "--actors", 0, "--load-replay", "log", "--updates", 2, "--backend", "inline", "--out", "a").out
    assert f"program, whose mean delay was {tsc.load_replay('log').delays[0]:.2f} s" in said
    assert record("a")["options"]["timing"] == "resco"
    assert np.array_equal(replay("a")["observation"], tsc.load_replay("log", "phase-dqn").arrays["observation"])
    plain = tsc.train(controller="dqn", actors=0, load_replay="log", updates=2, **QUICK)
    assert np.array_equal(replay(plain)["reward"], tsc.load_replay("log", "dqn").arrays["reward"])
    assert tsc.load_replay("log").seeds.tolist() == [1_500_000]


MINE = """
import dataclasses, numpy, tsc
from tsc.algorithms.dqn import DQN
def clock(traffic):
    return numpy.full((traffic.layout.count, 1), traffic.time)
class Mine(DQN):
    run_defaults = {"observation": clock, "reward": "queue", "gamma": 0.9, "timing": "resco", "n_step": 2}
"""


@pytest.mark.parametrize("trains", [False, long(True)])
def test_a_users_algorithm_brings_its_task_and_timing_and_then_trains(trains):
    Path("mine.py").write_text(MINE)
    run = recorded("single", "greedy", "mine.py:Mine")
    data = tsc.load_replay(run)
    assert data.arrays["observation"][:, 0].tolist() == list(range(0, 200, 10))
    assert data.arrays["discount"][0] == pytest.approx(0.9**20)
    if trains:
        trained = tsc.train("single", "mine.py:Mine", actors=0, load_replay=run, updates=2, **QUICK)
        assert trained.progress["replay_size"].iloc[-1] == 20


@pytest.mark.long
def test_a_run_with_its_own_code_is_recorded_for_an_algorithm_in_another_file(refused):
    Path("mine.py").write_text(MINE)
    Path("other.py").write_text(MINE.replace("traffic.time", "-traffic.time"))
    trained = tsc.train("single", "mine.py:Mine", updates=0, **QUICK)
    edit("mine.py", "traffic.time", "0")
    data = tsc.load_replay(recorded(None, trained, "other.py:Mine"))
    assert data.arrays["observation"][:3, 0].tolist() == [0, -10, -20]
    assert "mine.py has changed" in refused("evaluate", "--controller", trained, "--record-for", "mine.py:Mine")


@pytest.mark.parametrize(
    ("algorithm", "names"),
    [
        long("ppo", ["dqn", "phase-dqn"]),
        long("ddpg", ["ddpg", "phase-dqn"]),
        long(None, ["dqn", "phase-dqn"]),
        ("phase-dqn", ["trained", "phase-dqn"]),
    ],
)
def test_a_trained_run_is_recorded_for_the_default_learner_and_with_its_own_task(algorithm, names):
    trained = tsc.train("single", algorithm, updates=0, reward="queue", **QUICK) if algorithm else "pretrained"
    run = tsc.evaluate("single", trained, save_replay=True, **BRIEF)
    assert [each["name"] for each in record(run)["replays"]] == names
    assert (
        tsc.load_replay(run, names[0]).task["reward"]
        == record(trained if algorithm else Path(tsc.__file__).parent / "pretrained")["options"]["reward"]
    )
    assert tsc.train(actors=0, load_replay=run, updates=1, **QUICK).progress["replay_size"].iloc[-1] > 0


@pytest.mark.long
def test_an_option_that_the_rule_has_too_goes_to_the_rule_and_a_prefix_reaches_the_algorithm():
    Path("mine.py").write_text(
        "import dataclasses, tsc\nclass Ask(tsc.Controller):\n    @dataclasses.dataclass(frozen=True)\n"
        "    class Options:\n        model: str = 'a'\n        n_step: int = 1\n"
        "    def decide(self, traffic):\n        return traffic.phase\n"
    )
    data = tsc.load_replay(recorded("single", "mine.py:Ask", model="llama", n_step=9, **{"dqn.n_step": 2}))
    assert (data.options["model"], data.options["n_step"], data.task["n_step"]) == ("llama", 9, 2)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("--controller greedy --record-for ppo", "ppo learns only from its own fresh trajectories"),
        ("--controller greedy --record-for program", "program is a rule"),
        ("--controller greedy --record-for dqn dqn", "names 'dqn' twice"),
        ("--controller greedy --record-for dqm", "dqn"),
        ("--controller greedy --record-for ddpg", "Give --phase-order cyclic"),
        ("--controller greedy --record-for dqn --heads 2", "--heads is not an option"),
        ("--controller pretrained --save-replay --gamma 0.9", "with --record-for"),
    ],
)
def test_what_cannot_be_recorded_is_refused_before_any_episode(refused, words, expected):
    assert expected in refused("evaluate", "--scenario", "single", *words.split())
    assert not Path("runs").exists()


def test_the_default_learner_takes_its_defaults_for_logs_only_without_actors():
    offline, online = (policy_of({"controller": "phase-dqn", "actors": actors}) for actors in ("0", 1))
    assert (offline.controller.options.action_gap, online.controller.options.action_gap) == (0.8, 0)


def test_a_training_without_actors_has_a_default_budget():
    job = job_of({"actors": 0, "load_replay": str(DATA / "formats" / "4" / "replay")})
    assert (job.training.updates, job.training.episodes) == (DEFAULT_UPDATES, None)
