"""Who is said to be worse off, from sums that are made up."""

import pytest
from scipy.stats import ttest_rel

from tsc.analysis.junctions.figures import Measured
from tsc.analysis.junctions.losers import balances
from tsc.scenario.junctions import Movement

BEFORE = [10, 30, 50, 20]  # by seed
AFTER = {
    "surely": [15, 35.1, 55, 24.9],
    "likely": [13, 36, 54, 27],
    "noise": [20, 25, 60, 18],
    "gains": [5, 25.1, 45, 15],
    "idle": [None] * 4,
}


def entry(delays, bus):
    """Ten vehicles make each movement in each episode, unless its delay is None."""
    movements = [Movement("A", (name, name), "left", (0,), ("", ""), name, "") for name in delays]
    results = []
    for means, bus_delay in zip(zip(*delays.values(), strict=True), bus, strict=True):
        sums = {"passed": [10 if mean else 0 for mean in means], "delay": [10 * (mean or 0) for mean in means]}
        survey = {"seconds": 3600, "sums": sums | {"unserved": [0] * len(means)}}
        results.append({"movements": survey, "figures": {"delay_bus": bus_delay, "delay_p95": bus_delay}})
    return Measured(movements, results, len(results))


@pytest.fixture
def balance():
    entries = {"old": entry(dict.fromkeys(AFTER, BEFORE), BEFORE), "new": entry(AFTER, AFTER["surely"])}
    return balances(entries, "old")["new"]


def test_a_loss_is_beyond_noise_only_if_it_holds_among_all_comparisons(balance):
    assert [(loser.who, loser.verdict) for loser in balance.losers] == [
        ("class bus, whole trips", "worse"),
        ("surely", "worse"),
        ("likely", "likely worse"),
        ("noise", "within noise"),
    ]
    assert (balance.better, balance.worse) == (1, 2)


def test_the_interval_is_that_of_a_paired_t_test(balance):
    loser = balance.losers[2]
    ends = ttest_rel(AFTER["likely"], BEFORE).confidence_interval()
    assert (loser.difference - loser.margin, loser.difference + loser.margin) == pytest.approx(tuple(ends))
