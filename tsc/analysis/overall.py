"""How each entry does against the baseline over all scenarios, with bootstrap intervals (Agarwal et al., 2021)."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from tsc.analysis.statistics import CONFIDENCE, scores_of
from tsc.arrays import Array
from tsc.sim.metrics import Metric

_RESAMPLES = 4000


def overall(
    episodes: pd.DataFrame,
    baseline: str,
    metric: Metric,
    varied: Sequence[str] = (),
    trained_once: Collection[str] = (),
) -> pd.DataFrame:
    """A row per condition and entry that has results on every scenario, as the baseline must.

    The entries that are `trained_once` take the same trainings to all scenarios.
    """
    rows, scenarios = [], list(episodes["scenario"].unique())
    for condition, everyone in episodes.groupby(list(varied), sort=False, dropna=False) if varied else [((), episodes)]:
        tables = {
            controller: [scores_of(own[own["scenario"] == scenario], metric.name) for scenario in scenarios]
            for controller, own in everyone.groupby("controller", sort=False)
            if own["scenario"].nunique() == len(scenarios)
        }
        for controller in [own for own in tables if own != baseline] if baseline in tables else ():
            shared = (controller in trained_once, baseline in trained_once)
            figures = _against(tables[controller], tables[baseline], shared, metric)
            names = {"controller": controller, **dict(zip(varied, condition, strict=True))}
            rows.append(names | figures | {"baseline": baseline, "metric": metric.name, "scenarios": len(scenarios)})
    return pd.DataFrame(rows).round(6)


def _weights(count: int, rng: np.random.Generator) -> Array:
    """[resamples, count], after a row for the sample itself. One draw fewer gives a small sample its true spread."""
    draws, even = max(count - 1, 1), np.full(count, 1 / count)
    return np.vstack([even, rng.multinomial(draws, even, _RESAMPLES) / draws])


def _against(ours: list[Array], theirs: list[Array], shared: tuple[bool, bool], metric: Metric) -> dict[str, float]:
    rng, logarithms, chances = np.random.default_rng(0), [], []
    kept: list[Array | None] = [None, None]
    for own, base in zip(ours, theirs, strict=True):
        seeds = _weights(own.shape[1], rng)
        for side, table in enumerate((own, base)):
            if not shared[side] or (last := kept[side]) is None or last.shape[1] != len(table):
                kept[side] = _weights(len(table), rng)
        mine, others = (np.asarray(weights) for weights in kept)
        means = [((weights @ table) * seeds).sum(1) for weights, table in ((mine, own), (others, base))]
        with np.errstate(divide="ignore", invalid="ignore"):
            logarithms.append(np.log(means[0] / means[1]))
        wins = 0.5 - 0.5 * np.sign(metric.sign * (own[:, None] - base[None]))
        chances.append(np.einsum("ri,rj,ijs,rs->r", mine, others, wins, seeds, optimize=True))
    ratios = np.where(np.isfinite(logarithms), logarithms, np.nan).mean(0)
    resampled = ours[0].shape[1] > 1
    return {
        **_interval("change_percent", 100 * np.expm1(ratios), resampled),
        **_interval("improvement_probability", np.mean(chances, 0), resampled),
    }


def _interval(name: str, values: Array, resampled: bool) -> dict[str, float]:
    low, high = np.quantile(values[1:], [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]) if resampled else [np.nan] * 2
    return {name: values[0], f"{name}_low": low, f"{name}_high": high}
