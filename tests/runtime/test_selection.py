"""Fine-tuning ends with weights that are no worse than those it loaded."""

import json
from pathlib import Path

import numpy as np
import pytest
from helpers import InThisProcess, checkpoint, episodes, job_of, record, same_arrays, site_of, weights
from scipy import stats

import tsc
from tsc.config.policy import parse_trained_policy
from tsc.config.settings import Settings
from tsc.policies.trained import load_weights
from tsc.runtime.hub.selection import Selection, is_clear_gain
from tsc.runtime.messages import TrainingState, Weights
from tsc.store.runs import SavedRun
from tsc.store.shipped import FOLDER

LOADED = [20.0, 22.0, 19.0, 25.0]


def test_a_gain_is_clear_if_its_t_statistic_is_above_one():
    samples = np.random.default_rng(0).normal(0.3, 1, (200, 8))
    assert [is_clear_gain(list(gains)) for gains in samples] == list(stats.ttest_1samp(samples, 0, 1).statistic > 1)


def winner(job, *validations, loaded=LOADED):
    """The number of the validation whose weights are kept, with a checkpoint after each. The loaded ones are 0."""
    selection = Selection(job, TrainingState({}, {"number": 0}))
    for number, (delays, gridlock) in enumerate([(loaded, 0), *validations]):
        assert (selection.unvalidated is None) == (number > 0)
        rows = [{"delay": delay, "throughput": delay, "gridlock": gridlock} for delay in delays]
        selection.take_in(Weights(number, number, 0, {"number": number}), number, rows)
        counters = json.loads(json.dumps(selection.counters()))
        selection = Selection(job, TrainingState(counters, {"number": -1}, None, selection.best_weights))
    return selection.best_weights["number"]


def test_only_weights_that_are_clearly_better_replace_the_loaded_ones():
    job = job_of({"scenario": "single", "validate_every": 5})
    better, best, lucky, worse = (np.add(LOADED, by) for by in (-0.2, -1, (-3, 2, 1, -1), 0.1))
    assert winner(job, (worse, 0), (lucky, 0), (LOADED, 0), (best, 1)) == 0
    assert winner(job, (better, 0), (lucky, 0)) == 1
    assert winner(job, (better, 0), (best, 0), (better, 0)) == 2
    assert winner(job, (worse, 0), loaded=[np.nan, *LOADED[1:]]) == 0
    higher_is_better = job_of({"scenario": "single", "validate_every": 5, "metric": "throughput"})
    assert winner(higher_is_better, (best, 0), (worse, 0)) == 2


@pytest.mark.usefixtures("no_workers")
def test_a_fine_tuning_that_goes_wrong_is_tested_with_the_weights_that_it_loaded(cli):
    site = ("--scenario", "single", "--end", 200)
    wild = ("--lr", 1, "--batch-size", 20, "--episodes", 1, "--backend", "inline")
    assert "tests will use those" in cli("train", *site, "--load-weights", "pretrained", *wild, "--out", "run").out
    validated = episodes("run", "validation").groupby("updates")["seed"].apply(list)
    assert validated.index[0] == 0 and list(validated) == [list(range(1_000_000, 1_000_008))] * 2
    assert not same_arrays(checkpoint("run").load("best"), weights("run"))
    loaded, kept, last = (
        tsc.evaluate("single", name, end=200, episodes=1, quiet=True, **more).episodes["delay"].mean()
        for name, more in (("pretrained", {}), ("run", {}), ("run", {"checkpoint": "last"}))
    )
    assert kept == loaded < last
    elsewhere = site_of({"scenario": "double"})
    policy = parse_trained_policy(saved := SavedRun.open(Path("run")), Settings(), (), InThisProcess()).policy
    assert same_arrays(load_weights(saved, elsewhere, policy)[0], weights(FOLDER))


@pytest.mark.usefixtures("no_workers")
def test_the_default_learner_is_validated_only_when_it_fine_tunes():
    options = {"end": 60, "updates": 0, "backend": "inline", "quiet": True}
    first = tsc.train("single", **options)
    runs = [
        first,
        *(tsc.train("single", load_weights=first, **options, **more) for more in ({}, {"validate_every": 0})),
    ]
    assert [record(run)["options"]["validate_every"] for run in runs] == [0, 80, 0]
