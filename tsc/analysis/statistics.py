"""Means, intervals and paired differences.

Two things vary: the test seeds, which all entries share, and each entry's own trainings. An interval covers both.
"""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from tsc.arrays import Array
from tsc.sim.metrics import DELAY, Metric

CONFIDENCE = 0.95
TIE_MARGIN = 0.25
_EQUAL = 1e-9
_SEEDS_TO_CAP = 10  # fewer, once capped, look more alike than they are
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
    """Standard errors in half an interval. So many `comparisons` share the chance of an error (Bonferroni)."""
    return float(stdtrit(count - 1, 1 - (1 - CONFIDENCE) / 2 / comparisons))


def half_width(samples: Iterable[Array], comparisons: int = 1) -> float:
    """Of the interval of a sum of the samples' means. It is NaN if one of them has a single value.

    Each sample keeps its own Student's t (Banerjee, 1961): Welch's pooled one claims too much from two or three
    trainings.
    """
    errors = [(len(own), own.std(ddof=1) / len(own) ** 0.5 if len(own) > 1 else math.nan) for own in samples]
    return math.hypot(*(student(count, comparisons) * error for count, error in errors))


def scores_of(rows: pd.DataFrame, name: str) -> Array:
    """One entry's values of one column in one case, as [trainings, test seeds]."""
    ordered = rows.sort_values(["train_seed", "seed"])
    return np.array(ordered[name], float).reshape(-1, rows["seed"].nunique())


def _by_training(scores: Array) -> list[Array]:
    return [scores.mean(1)] * (len(scores) > 1)


def _interval(scores: Array, name: str) -> dict[str, float]:
    mean, half = scores.mean(), half_width([scores.mean(0), *_by_training(scores)])
    return {name: mean, f"{name}_low": mean - half, f"{name}_high": mean + half}


def _difference(own: Array, other: Array, comparisons: int, most: float = math.inf) -> tuple[float, float]:
    """Paired by seed, and half its interval. No episode counts for more than `most`."""
    paired = np.minimum(own - other.mean(0), most)
    return paired.mean(), half_width([paired.mean(0), *_by_training(paired), *_by_training(other)], comparisons)


def _is_beaten(own: Array, rivals: Sequence[Array]) -> bool:
    """Whether a rival's costs are lower beyond noise. The truly best entry is so in at most 5% of cases.

    One jam would widen an entry's interval until it tied with all. So its losses are also tested when capped at their
    median, which can only flatter it. Each of the two tests uses one side of its interval.
    """
    for other in (other for other in rivals if other.mean() < own.mean() - _EQUAL):
        caps = [float(np.median(own - other.mean(0)))] * (own.shape[1] >= _SEEDS_TO_CAP)
        for most in (math.inf, *caps):
            mean, half = _difference(own, other, len(rivals) - 1, most)
            if mean > _EQUAL and not mean <= half:
                return True
    return False


def _ties_with_best(own: Array, rivals: Sequence[Array]) -> bool:
    """Of costs. With few runs nothing is beyond noise, so a mean that is far off is no tie either."""
    best = min(rivals, key=np.mean)
    reach = np.fmax(best.mean() + TIE_MARGIN * abs(best.mean()), _interval(best, "best")["best_high"])
    return own.mean() <= reach + _EQUAL and not _is_beaten(own, rivals)


def _against(own: Array, base: Array, metric: Metric, comparisons: int) -> dict[str, Any]:
    mean, half = _difference(own, base, comparisons)
    if abs(mean) < _EQUAL and not half > _EQUAL:
        verdict = "no difference"
    elif math.isnan(half):
        verdict = "too few runs"
    else:
        verdict = "within noise" if abs(mean) <= half else "better" if metric.sign * mean < 0 else "worse"
    return {
        "difference": mean,
        "difference_low": mean - half,
        "difference_high": mean + half,
        "difference_percent": 100 * mean / base.mean() if base.mean() else math.nan,
        "verdict": verdict,
    }


def summarise(
    episodes: pd.DataFrame, baseline: str, metric: Metric = DELAY, varied: Sequence[str] = ()
) -> pd.DataFrame:
    """A row per scenario, condition and controller, in the order of `episodes`."""
    summary, keys = [], ["scenario", *varied]
    comparisons = len(episodes[episodes["controller"] != baseline].drop_duplicates([*keys, "controller"]))
    for case, everyone in episodes.groupby(keys, sort=False, dropna=False):
        entries = dict(iter(everyone.groupby("controller", sort=False)))
        scores = {controller: scores_of(rows, metric.name) for controller, rows in entries.items()}
        costs = [metric.sign * own for own in scores.values()]
        for controller, rows in entries.items():
            own = scores[controller]
            row = {"scenario": case[0], "controller": controller, **dict(zip(varied, case[1:], strict=True))}
            row |= _interval(own, metric.name)
            row |= dict.fromkeys(("difference", "difference_low", "difference_high", "difference_percent"), math.nan)
            if controller == baseline or baseline not in scores:
                row["verdict"] = "baseline" if controller == baseline else "baseline failed"
            else:
                row |= _against(own, scores[baseline], metric, comparisons)
            row |= {"baseline": baseline, "metric": metric.name, "best": int(_ties_with_best(metric.sign * own, costs))}
            row |= {"episodes": len(rows), "trainings": int(rows["train_seed"].nunique())}
            row["gridlocks"] = int(rows["gridlock"].sum())
            for name in ("delay", "approach_time"):
                if name != metric.name and name in rows and rows[name].notna().all():
                    row |= _interval(scores_of(rows, name), name)
            means = {"wait_max": rows["wait_max"].max()} | {name: rows[name].mean() for name in _MEANS if name in rows}
            summary.append(row | {name: value for name, value in means.items() if name not in row})
    return pd.DataFrame(summary).round(6)
