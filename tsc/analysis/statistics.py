"""Means, intervals and paired differences.

Two things vary: the test seeds, which all entries share, and each entry's trainings. An interval covers both.
"""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from tsc.analysis.marks import LOOKED_AHEAD, entries_that_looked_ahead
from tsc.arrays import Array
from tsc.sim.metrics import DELAY, INTERVAL_ENDS, Metric

CONFIDENCE = 0.95
_EQUAL = 1e-9
_MEANS = (
    "travel_time",
    "undeparted",
    "stops",
    "queue",
    "throughput",
    "wait_p95",
    "emergency_brakings",
    "collisions",
    "person_wait",
    "person_delay",
)


def student(count: int, comparisons: int = 1) -> float:
    """Find how many standard errors make half an interval of the mean of `count` values.

    So many `comparisons` share the chance of an error (Bonferroni).
    """
    return float(stdtrit(count - 1, 1 - (1 - CONFIDENCE) / 2 / comparisons))


def half_width(samples: Iterable[Array], comparisons: int = 1) -> float:
    """Find half the interval of a sum of the samples' means, or NaN if a sample has a single value.

    Each sample has a Student's t for its size (Banerjee, 1961): Welch's pooled one claims too much from two or three
    trainings.
    """
    halves = []
    for sample in samples:
        error = sample.std(ddof=1) / len(sample) ** 0.5 if len(sample) > 1 else math.nan
        halves.append(student(len(sample), comparisons) * error)
    return math.hypot(*halves)


def scores_of(rows: pd.DataFrame, name: str) -> Array:
    """Arrange the column `name` of one entry's episodes in one case as [trainings, test seeds]."""
    ordered = rows.sort_values(["train_seed", "seed"])
    return np.array(ordered[name], float).reshape(-1, rows["seed"].nunique())


def _training_samples(scores: Array) -> list[Array]:
    """List the sample of the trainings' means, or nothing if there are not several trainings."""
    return [scores.mean(1)] if len(scores) > 1 else []


def _tolerance(*scores: Array) -> float:
    """Find the difference below which two means of such scores are equal. A user's metric may be tiny."""
    return _EQUAL * min(max(float(np.abs(values).max()) for values in scores), 1.0)


def _interval(scores: Array, name: str) -> dict[str, float]:
    """Give the mean of [trainings, test seeds] and the ends of its interval, as columns called `name`."""
    mean, half = scores.mean(), half_width([scores.mean(0), *_training_samples(scores)])
    return {name: mean, f"{name}_low": mean - half, f"{name}_high": mean + half}


def paired_difference(scores: Array, baseline: Array, metric: Metric, comparisons: int) -> dict[str, Any]:
    """Compare an entry with the baseline seed by seed, and give the columns of the difference and its verdict."""
    paired = scores - baseline.mean(0)
    mean = paired.mean()
    half = half_width([paired.mean(0), *_training_samples(paired), *_training_samples(baseline)], comparisons)
    tolerance = _tolerance(scores, baseline)
    has_ratio = baseline.mean() > 0 and scores.mean() >= 0
    if abs(mean) <= tolerance and not half > tolerance:
        verdict = "no difference"
    elif math.isnan(half):
        verdict = "too few runs"
    elif abs(mean) <= half:
        verdict = "within noise"
    else:
        verdict = "better" if metric.sign * mean < 0 else "worse"
    return {
        "difference": mean,
        "difference_low": mean - half,
        "difference_high": mean + half,
        "difference_percent": 100 * mean / baseline.mean() if has_ratio else math.nan,
        "verdict": verdict,
    }


def _other_columns(episodes: pd.DataFrame, metric: Metric, of_user: Sequence[Metric]) -> dict[str, Any]:
    """Count one entry's episodes in one case, and average what was measured in them besides the `metric`."""
    columns: dict[str, Any] = {
        "episodes": len(episodes),
        "trainings": int(episodes["train_seed"].nunique()),
        "gridlocks": int(episodes["gridlock"].sum()),
    }
    for name in ("delay", "approach_time", *(other.name for other in of_user)):
        if name != metric.name and name in episodes and episodes[name].notna().all():
            columns |= _interval(scores_of(episodes, name), name)
    columns["wait_max"] = episodes["wait_max"].max()
    columns |= {name: episodes[name].mean() for name in _MEANS if name in episodes}
    columns.pop(metric.name, None)
    return columns


def summarise(
    episodes: pd.DataFrame,
    baseline: str,
    metric: Metric = DELAY,
    varied: Sequence[str] = (),
    of_user: Sequence[Metric] = (),
) -> pd.DataFrame:
    """Summarise test episodes in a row per scenario, condition and controller, in the order that they come.

    Args:
        episodes: A row per test episode.
        baseline: The controller from which differences are taken.
        metric: What the differences, the verdicts and the column `best` are about.
        varied: The columns of the options that make up a condition.
        of_user: A user's metrics, each of which gets a mean and an interval.

    Returns:
        The rows of summary.csv. `best` is 1 for the best mean of a case, whether or not its lead is beyond noise.
        An entry that looked ahead is never the best, has no verdict, and changes no figure of the others.
    """
    keys = ["scenario", *varied]
    unranked = entries_that_looked_ahead(episodes)
    compared = episodes[~episodes["controller"].isin([baseline, *unranked])]
    comparisons = max(len(compared.drop_duplicates([*keys, "controller"])), 1)
    summary = []
    for (scenario, *condition), case in episodes.groupby(keys, sort=False, dropna=False):
        entries = dict(iter(case.groupby("controller", sort=False)))
        scores = {controller: scores_of(rows, metric.name) for controller, rows in entries.items()}
        costs = {name: math.nan if name in unranked else metric.sign * scores[name].mean() for name in scores}
        best_cost = np.fmin.reduce(list(costs.values())) + _tolerance(*scores.values())
        for controller, rows in entries.items():
            row = {"scenario": scenario, "controller": controller, **dict(zip(varied, condition, strict=True))}
            row |= _interval(scores[controller], metric.name)
            row |= dict.fromkeys(("difference", "difference_low", "difference_high", "difference_percent"), math.nan)
            if controller == baseline:
                row["verdict"] = "baseline"
            elif baseline not in scores:
                row["verdict"] = "baseline failed"
            else:
                row |= paired_difference(scores[controller], scores[baseline], metric, comparisons)
                if unranked & {controller, baseline}:
                    row["verdict"] = "not ranked"
            row |= {"baseline": baseline, **metric.description, "best": int(costs[controller] <= best_cost)}
            summary.append(row | _other_columns(rows, metric, of_user) | {LOOKED_AHEAD: int(controller in unranked)})
    table = pd.DataFrame(summary)
    unrounded = [other.name for other in of_user] + ([] if metric.is_built_in else [metric.name, "difference"])
    exact = {name + end for name in unrounded for end in ("", *INTERVAL_ENDS)}
    return table.round({name: 6 for name in table if name not in exact})
