"""`tsc.load_replay`."""

import shutil

import numpy as np
import pytest
from helpers import DATA, checkpoint, episodes, python, record

import tsc

FORMATS = DATA / "formats"
SAMPLES = sorted({file.parents[2] for file in FORMATS.glob("*/*/checkpoints/*/replay-*")})


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: f"{sample.parent.name}-{sample.name}")
def test_a_replay_of_every_format_opens_with_a_name_for_each_column(sample):
    data = tsc.load_replay(sample)
    assert len(data.arrays["action"]) == sum(len(part["action"]) for part in checkpoint(sample).replay()) > 0
    assert data.arrays["observation"].shape[-1] == len(set(data.features))
    assert data.arrays["reward"].shape[-1] == len(data.rewards)
    assert data.arrays["mask"].shape[-1] == max(map(len, data.signals.values()))


def test_a_data_set_says_who_made_it_on_what_and_with_what_delay():
    options = {"timing": "resco", "scale": 0.5, "end": 100, "max_gap": 4, "neighbours": 1, "frame_stack": 2}
    run = tsc.evaluate("double", "actuated", record_for="dqn", episodes=2, workers=1, n_step=1, quiet=True, **options)
    data = tsc.load_replay(run)
    assert (data.controller, data.scenario, data.algorithm) == ("actuated", "double", "dqn")
    assert (data.options["max_gap"], data.options["timing"], data.options["scale"]) == (4, "resco", 0.5)
    assert data.versions == record(run)["versions"]
    assert data.delays.tolist() == episodes(run)["delay"].tolist()
    assert np.unique(data.arrays["seed"]).tolist() == data.seeds.tolist() == [1_500_000, 1_500_001]
    first = (data.arrays["seed"] == 1_500_000) & (data.arrays["signal"] == 0)
    newest, older = (data.features.index(f"{frame}neighbour 1/current green/age") for frame in ("", "frame -1/"))
    assert np.array_equal(data.arrays["next_observation"][first, older], data.arrays["observation"][first, newest])


def test_a_recording_has_the_structure_of_its_junctions_and_the_columns_of_each_movement():
    options = {"timing": "resco", "end": 100, "episodes": 1, "quiet": True}
    data = tsc.load_replay(tsc.evaluate("double", "uniform", record_for="dqn,mplight", **options), "mplight")
    observation, structure = data.arrays["observation"], data.structure
    phase = observation[:, structure["phase_columns"]][..., -1].argmax(1)
    light = observation[:, structure["movement_columns"]][..., 1]
    assert len(set(phase)) > 1
    assert np.array_equal(light, structure["service"][data.arrays["signal"], phase])
    assert structure["adjacent"].tolist() == [[False, True], [True, False]]


def test_it_opens_without_torch_and_sumo():
    blocked = "torch", "libsumo", "traci", "sumolib", "sumo", "numba"
    code = f"import sys; sys.modules.update(dict.fromkeys({blocked})); import tsc; print(tsc.load_replay(sys.argv[1]))"
    assert "controller='greedy'" in python("-c", code, FORMATS / "3" / "replay")


@pytest.mark.parametrize(
    ("sample", "algorithm", "expected"),
    [("2/ppo", None, "holds no replay"), ("3/replay", "qmix", "not recorded for qmix. Give one of dqn")],
)
def test_what_is_not_there_is_refused(sample, algorithm, expected):
    shutil.copytree(FORMATS / sample, "run")
    with pytest.raises(tsc.InputError, match=expected):
        tsc.load_replay("run", algorithm)
