"""Means, intervals and paired differences.

Two things vary: the test seeds, which all entries share, and each entry's own trainings. An interval covers both.
"""

import math
from collections.abc import Iterable
from typing import Any

import pandas as pd
from scipy.special import stdtrit

CONFIDENCE = 0.95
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


def half_width(samples: Iterable[pd.Series], comparisons: int = 1) -> float:
    """Of the interval of a sum of the samples' means. It is NaN if one of them has a single value.

    Each sample keeps its own Student's t (Banerjee, 1961): Welch's pooled one claims too much from two or three
    trainings. So many `comparisons` share the chance of an error (Bonferroni).
    """
    level = 1 - (1 - CONFIDENCE) / 2 / comparisons
    return math.hypot(*(stdtrit(len(own) - 1, level) * own.sem() for own in samples))


def _trainings(rows: pd.DataFrame) -> int:
    return int(rows["train_seed"].nunique())


def _by_seed(rows: pd.DataFrame, name: str) -> pd.Series:
    return rows.groupby("seed")[name].mean()


def _by_training(rows: pd.DataFrame, name: str) -> list[pd.Series]:
    return [rows.groupby("train_seed")[name].mean()] * (_trainings(rows) > 1)


def _with_interval(rows: pd.DataFrame, name: str) -> dict[str, float]:
    mean, half = rows[name].mean(), half_width([_by_seed(rows, name), *_by_training(rows, name)])
    return {name: mean, f"{name}_low": mean - half, f"{name}_high": mean + half}


def _against(rows: pd.DataFrame, base: pd.DataFrame, comparisons: int) -> dict[str, Any]:
    paired = _by_seed(rows, "delay") - _by_seed(base, "delay")
    half = half_width([paired, *_by_training(rows, "delay"), *_by_training(base, "delay")], comparisons)
    mean = paired.mean()
    low, high = mean - half, mean + half
    if mean == 0 and not high > low:
        verdict = "no difference"
    elif math.isnan(low):
        verdict = "too few runs"
    else:
        verdict = "better" if high < 0 else "worse" if low > 0 else "within noise"
    percent = 100 * mean / base["delay"].mean() if base["delay"].mean() else math.nan
    return {
        "difference": mean,
        "difference_low": low,
        "difference_high": high,
        "difference_percent": percent,
        "verdict": verdict,
    }


def summarise(episodes: pd.DataFrame, baseline: str) -> pd.DataFrame:
    """A row per scenario and controller, in the order of `episodes`."""
    summary = []
    comparisons = len(episodes[episodes["controller"] != baseline].drop_duplicates(["scenario", "controller"]))
    for (scenario, controller), rows in episodes.groupby(["scenario", "controller"], sort=False):
        base = episodes[(episodes["scenario"] == scenario) & (episodes["controller"] == baseline)]
        row = {"scenario": scenario, "controller": controller}
        row |= _with_interval(rows, "delay")
        row |= dict.fromkeys(("difference", "difference_low", "difference_high", "difference_percent"), math.nan)
        if controller == baseline or base.empty:
            row["verdict"] = "baseline" if controller == baseline else "baseline failed"
        else:
            row |= _against(rows, base, comparisons)
        row |= {"baseline": baseline, "episodes": len(rows), "trainings": _trainings(rows)}
        row |= {"gridlocks": int(rows["gridlock"].sum()), "wait_max": rows["wait_max"].max()}
        if "approach_time" in rows and rows["approach_time"].notna().all():
            row |= _with_interval(rows, "approach_time")
        summary.append(row | {name: rows[name].mean() for name in _MEANS if name in rows})
    return pd.DataFrame(summary).round(6)
