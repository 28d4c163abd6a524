"""Means, intervals and paired differences.

What is replicated depends on the entry. For an algorithm with several trainings it is the training: each gives one
mean over the test seeds. For any other entry it is the test seed.
"""

import math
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
)


def interval(values: pd.Series) -> tuple[float, float, float]:
    """The mean and the ends of its Student's t interval, which one value does not have."""
    mean, count = float(values.mean()), len(values)
    half = stdtrit(count - 1, (1 + CONFIDENCE) / 2) * values.std(ddof=1) / math.sqrt(count) if count > 1 else math.nan
    return mean, mean - half, mean + half


def _trainings(rows: pd.DataFrame) -> int:
    return int(rows["train_seed"].nunique())


def _units(rows: pd.DataFrame, by_training: bool, name: str = "delay") -> pd.Series | float:
    """One value per unit. An entry without several trainings is the same for each training of the other."""
    if by_training and _trainings(rows) < 2:
        return float(rows[name].mean())
    return rows.groupby("train_seed" if by_training else "seed")[name].mean()


def _against(rows: pd.DataFrame, base: pd.DataFrame) -> dict[str, Any]:
    by_training = max(_trainings(rows), _trainings(base)) > 1
    mean, low, high = interval(_units(rows, by_training) - _units(base, by_training))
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
    for (scenario, controller), rows in episodes.groupby(["scenario", "controller"], sort=False):
        base = episodes[(episodes["scenario"] == scenario) & (episodes["controller"] == baseline)]
        by_training = _trainings(rows) > 1
        row = {"scenario": scenario, "controller": controller}
        row |= zip(("delay", "delay_low", "delay_high"), interval(_units(rows, by_training)), strict=True)
        row |= dict.fromkeys(("difference", "difference_low", "difference_high", "difference_percent"), math.nan)
        if controller == baseline or base.empty:
            row["verdict"] = "baseline" if controller == baseline else "baseline failed"
        else:
            row |= _against(rows, base)
        row |= {"baseline": baseline, "episodes": len(rows), "trainings": _trainings(rows)}
        row |= {"gridlocks": int(rows["gridlock"].sum()), "wait_max": rows["wait_max"].max()}
        if "approach_time" in rows and rows["approach_time"].notna().all():
            names = ("approach_time", "approach_time_low", "approach_time_high")
            row |= zip(names, interval(_units(rows, by_training, "approach_time")), strict=True)
        summary.append(row | {name: rows[name].mean() for name in _MEANS if name in rows})
    return pd.DataFrame(summary).round(6)
