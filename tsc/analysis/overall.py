"""How each entry does against the baseline over all scenarios, with bootstrap intervals (Agarwal et al., 2021)."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from tsc.analysis.statistics import scores_of, student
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
    """[resamples, count]. One draw fewer than there are values gives a small sample its true spread."""
    draws = max(count - 1, 1)
    return rng.multinomial(draws, np.full(count, 1 / count), _RESAMPLES) / draws


def _figures(own: Array, base: Array, sign: int, weights: Sequence[Array]) -> Array:
    """[2, resamples]: the logarithm of the ratio, and the chance of a win, under `weights` for both sides and seeds."""
    mine, theirs, seeds = weights
    means = [((chosen @ table) * seeds).sum(1) for chosen, table in ((mine, own), (theirs, base))]
    with np.errstate(divide="ignore", invalid="ignore"):
        logarithm = np.log(means[0] / means[1])
    wins = 0.5 - 0.5 * np.sign(sign * (own[:, None] - base[None]))
    chance = np.einsum("ri,rj,ijs,rs->r", mine, theirs, wins, seeds, optimize=True)
    return np.array([np.where(np.isfinite(logarithm), logarithm, np.nan), chance])


def _against(ours: list[Array], theirs: list[Array], shared: tuple[bool, bool], metric: Metric) -> dict[str, float]:
    """Each side's trainings and the seeds are resampled in turn.

    The percentiles of three trainings are far too narrow, so each spread is widened by Student's t for its few values.
    """
    sizes = np.array([(len(own), len(base), own.shape[1]) for own, base in zip(ours, theirs, strict=True)])

    def over_scenarios(resampled: int | None) -> Array:
        found = []
        for at, (own, base) in enumerate(zip(ours, theirs, strict=True)):
            weights = [np.full((1, count), 1 / count) for count in sizes[at]]
            if resampled is not None:
                rng = np.random.default_rng(0 if (*shared, False)[resampled] else at)
                weights[resampled] = _weights(sizes[at, resampled], rng)
            found.append(_figures(own, base, metric.sign, weights))
        return np.array(np.broadcast_arrays(*found)).mean(0)

    fewest = [min(counts[counts > 1], default=1) for counts in sizes.T]
    parts = [student(count) * over_scenarios(at).std(1) for at, count in enumerate(fewest) if count > 1 or at == 2]
    mean, half = over_scenarios(None)[:, 0], np.linalg.norm(parts, axis=0)
    ends = {"": mean, "_low": mean - half, "_high": mean + half}
    with np.errstate(over="ignore"):
        changes = {f"change_percent{end}": 100 * np.expm1(own[0]) for end, own in ends.items()}
    return changes | {f"improvement_probability{end}": own[1].clip(0, 1) for end, own in ends.items()}
