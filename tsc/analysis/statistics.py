"""Means, intervals and paired differences.

Two things vary: the test seeds, which all entries share, and each entry's own trainings. An interval covers both.
"""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd
from scipy.special import stdtrit

from tsc.sim.metrics import DELAY, Metric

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


class Scores:
    """One entry's values of one column, in one case."""

    def __init__(self, rows: pd.DataFrame, name: str) -> None:
        self.mean, self.by_seed = rows[name].mean(), rows.groupby("seed")[name].mean()
        several = rows["train_seed"].nunique() > 1
        self.by_training = [rows.groupby("train_seed")[name].mean()] if several else []

    def interval(self, name: str) -> dict[str, float]:
        half = half_width([self.by_seed, *self.by_training])
        return {name: self.mean, f"{name}_low": self.mean - half, f"{name}_high": self.mean + half}

    def minus(self, other: "Scores", comparisons: int) -> tuple[float, float]:
        """The paired difference, and half its interval."""
        paired = self.by_seed - other.by_seed
        return paired.mean(), half_width([paired, *self.by_training, *other.by_training], comparisons)


def _against(own: Scores, base: Scores, metric: Metric, comparisons: int) -> dict[str, Any]:
    mean, half = own.minus(base, comparisons)
    if mean == 0 and not half > 0:
        verdict = "no difference"
    elif math.isnan(half):
        verdict = "too few runs"
    else:
        verdict = "within noise" if abs(mean) <= half else "better" if metric.sign * mean < 0 else "worse"
    return {
        "difference": mean,
        "difference_low": mean - half,
        "difference_high": mean + half,
        "difference_percent": 100 * mean / base.mean if base.mean else math.nan,
        "verdict": verdict,
    }


def _is_best(own: Scores, rivals: Sequence[Scores], metric: Metric) -> bool:
    """Or tied with the best: the truly best entry is then among those marked in 95% of cases."""
    mean, half = own.minus(min(rivals, key=lambda rival: metric.sign * rival.mean), max(len(rivals) - 1, 1))
    return bool(abs(mean) < 1e-9 or abs(mean) <= half)


def summarise(
    episodes: pd.DataFrame, baseline: str, metric: Metric = DELAY, varied: Sequence[str] = ()
) -> pd.DataFrame:
    """A row per scenario, condition and controller, in the order of `episodes`."""
    summary, keys = [], ["scenario", *varied]
    comparisons = len(episodes[episodes["controller"] != baseline].drop_duplicates([*keys, "controller"]))
    for case, everyone in episodes.groupby(keys, sort=False, dropna=False):
        entries = dict(iter(everyone.groupby("controller", sort=False)))
        scores = {controller: Scores(rows, metric.name) for controller, rows in entries.items()}
        for controller, rows in entries.items():
            own = scores[controller]
            row = {"scenario": case[0], "controller": controller, **dict(zip(varied, case[1:], strict=True))}
            row |= own.interval(metric.name)
            row |= dict.fromkeys(("difference", "difference_low", "difference_high", "difference_percent"), math.nan)
            if controller == baseline or baseline not in scores:
                row["verdict"] = "baseline" if controller == baseline else "baseline failed"
            else:
                row |= _against(own, scores[baseline], metric, comparisons)
            row |= {"baseline": baseline, "metric": metric.name, "best": int(_is_best(own, [*scores.values()], metric))}
            row |= {"episodes": len(rows), "trainings": int(rows["train_seed"].nunique())}
            row["gridlocks"] = int(rows["gridlock"].sum())
            for name in ("delay", "approach_time"):
                if name != metric.name and name in rows and rows[name].notna().all():
                    row |= Scores(rows, name).interval(name)
            means = {"wait_max": rows["wait_max"].max()} | {name: rows[name].mean() for name in _MEANS if name in rows}
            summary.append(row | {name: value for name, value in means.items() if name not in row})
    return pd.DataFrame(summary).round(6)
