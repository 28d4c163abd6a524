"""A comparison's intervals and verdicts."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tsc.analysis.statistics import summarise


def test_intervals_equal_scipys():
    rng = np.random.default_rng(0)
    hard = rng.normal(30, 5, 6)
    delays = {
        "base": hard[None],
        "rule": hard[None] + rng.normal(0, 0.5, (1, 6)),
        "worse": hard[None] + rng.normal(2, 0.5, (1, 6)),
    }
    delays["learner"] = hard + rng.normal(-5, 1, (4, 1)) + rng.normal(0, 1, (4, 6))
    rows = [
        {
            "scenario": "s",
            "controller": name,
            "train_seed": run if len(table) > 1 else None,
            "seed": seed,
            "delay": delay,
            "gridlock": 0,
            "wait_max": 0,
        }
        for name, table in delays.items()
        for (run, seed), delay in np.ndenumerate(table)
    ]
    summary = summarise(pd.DataFrame(rows), "base").set_index("controller")
    means = delays["learner"].mean(1)
    expected = {
        ("rule", "delay"): stats.ttest_1samp(delays["rule"][0], 0),
        ("rule", "difference"): stats.ttest_rel(delays["rule"][0], hard),
        ("learner", "delay"): stats.ttest_1samp(means, 0),
        ("learner", "difference"): stats.ttest_1samp(means - hard.mean(), 0),
    }
    for (name, column), test in expected.items():
        assert tuple(summary.loc[name, [f"{column}_low", f"{column}_high"]]) == pytest.approx(
            test.confidence_interval(), abs=1e-5
        )
    assert list(summary["verdict"]) == ["baseline", "within noise", "worse", "better"]
