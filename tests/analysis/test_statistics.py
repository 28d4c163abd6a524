"""A comparison's intervals and verdicts."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tsc.analysis.export import cells
from tsc.analysis.overall import overall
from tsc.analysis.statistics import summarise
from tsc.analysis.style import error_bars
from tsc.sim.metrics import Metric, mean_over_scenarios


def episodes(delays):
    """Each entry's are [trainings, test seeds]."""
    rows = [
        ("s", name, run if len(table) > 1 else None, seed, delay, 0, 0)
        for name, table in delays.items()
        for (run, seed), delay in np.ndenumerate(table)
    ]
    return pd.DataFrame(rows, columns=["scenario", "controller", "train_seed", "seed", "delay", "gridlock", "wait_max"])


def test_intervals_equal_scipys_and_cover_both_trainings_and_test_seeds():
    rng = np.random.default_rng(0)
    hard = rng.normal(30, 5, 6)
    delays = {
        "base": hard[None],
        "rule": hard[None] + rng.normal(0, 0.5, (1, 6)),
        "worse": hard[None] + rng.normal(2, 0.5, (1, 6)),
        "learner": hard + rng.normal(-5, 1, (4, 1)) + rng.normal(0, 1, (4, 6)),
    }
    summary = summarise(episodes(delays), "base").set_index("controller")

    def half(values, comparisons=1):
        return np.ptp(stats.ttest_1samp(values, 0).confidence_interval(1 - 0.05 / comparisons)) / 2

    learner = delays["learner"]
    expected = {
        ("rule", "delay"): half(delays["rule"][0]),
        ("rule", "difference"): half(delays["rule"][0] - hard, 3),
        ("learner", "delay"): np.hypot(half(learner.mean(0)), half(learner.mean(1))),
        ("learner", "difference"): np.hypot(half(learner.mean(0) - hard, 3), half(learner.mean(1), 3)),
    }
    for (name, column), width in expected.items():
        mean = delays[name].mean() - hard.mean() * (column == "difference")
        found = summary.loc[name, [f"{column}_low", f"{column}_high"]]
        assert tuple(found) == pytest.approx((mean - width, mean + width), abs=1e-5)
    assert list(summary["verdict"]) == ["baseline", "within noise", "worse", "better"]


def verdicts(studies, entries, trainings, spread, gain):
    """Seeds differ for all alike and for each entry, trainings by `spread`, and each episode has its trained luck."""
    rng = np.random.default_rng(0)
    for _ in range(studies):
        hard = rng.normal(30, 3, 10)
        delays = {"base": hard + rng.normal(0, 1, (1, 10))}
        for name in range(entries):
            trained = rng.normal(-gain, spread, (trainings, 1)) + rng.normal(0, 0.7, 10)
            delays[name] = hard + trained + rng.normal(0, 0.7, (trainings, 10))
        yield set(summarise(episodes(delays), "base")["verdict"][1:])


@pytest.mark.long
@pytest.mark.parametrize(("entries", "trainings", "spread"), [(1, 2, 1), (3, 3, 1), (1, 3, 10), (6, 5, 0.1)])
def test_few_studies_find_a_difference_that_is_not_there(entries, trainings, spread):
    assert np.mean([found != {"within noise"} for found in verdicts(600, entries, trainings, spread, 0)]) <= 0.06


def test_nearly_all_studies_find_a_clear_difference():
    assert np.mean([found == {"better"} for found in verdicts(20, 2, 5, 1, 5)]) >= 0.95


def test_only_the_best_mean_is_marked_and_the_verdict_tells_of_noise():
    delays = {"near": np.array([[19.0, 24, 20.3]]), "best": np.array([[20.0, 21, 22]])}
    summary = summarise(episodes(delays), "near")
    assert list(summary["best"]) == [0, 1]
    assert summary["verdict"][1] == "within noise"


def test_the_highest_mean_is_best_where_more_is_better_and_equal_means_share_the_mark():
    rows = episodes({"low": np.array([[1.0, 2]]), "high": np.array([[3.0, 4]]), "same": np.array([[4.0, 3]])})
    summary = summarise(rows.assign(throughput=rows["delay"]), "low", Metric.named("throughput"))
    assert list(summary["best"]) == [0, 1, 1]


def test_no_interval_is_printed_as_zero():
    delays = {"narrow": np.array([[30.3, 30.301, 30.302]]), "fixed": np.full((1, 3), 20.0)}
    summary = summarise(episodes(delays).assign(undeparted=0, emergency_brakings=0, collisions=0), "narrow")
    assert [row[1] for row in cells(summary)[1]] == ["30.301 ± 0.002", "20.0"]


@pytest.mark.parametrize(("factor", "percent"), [(1e-12, 100), (-1e-12, np.nan), (-1, np.nan)])
def test_a_users_metric_may_be_tiny_or_negative(factor, percent):
    rows = episodes({"base": np.array([[10, 11, 12]]), "more": np.array([[21, 22, 23]])})
    rows["mine"] = factor * rows["delay"]
    metric = Metric.of_user("mine", higher_is_better=factor > 0)
    summary = summarise(rows, "base", metric)
    assert summary["mine"].tolist() == pytest.approx([11 * factor, 22 * factor], rel=1e-9, abs=0)
    assert summary[["verdict", "best"]].to_numpy().tolist() == [["baseline", 0], ["better", 1]]
    assert summary["difference_percent"][1] == pytest.approx(percent, nan_ok=True)
    assert overall(rows, "base", metric)["change_percent"][0] == pytest.approx(percent, nan_ok=True)
    assert error_bars(summary, metric)[0] == pytest.approx(np.full((2, 2), abs(factor) * 2.4841), rel=1e-4, abs=0)


def test_the_mean_over_scenarios_is_geometric_and_rises_with_every_score():
    assert mean_over_scenarios([1, 7]) == pytest.approx(3)
    assert mean_over_scenarios([-1, -7]) == pytest.approx(-3)
    assert (np.diff([mean_over_scenarios([score, -2, 5]) for score in range(-9, 9)]) > 0).all()
