"""How each entry does against the baseline over all scenarios, with bootstrap intervals (Agarwal et al., 2021)."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from tsc.analysis.marks import LOOKED_AHEAD, entries_that_looked_ahead
from tsc.analysis.statistics import scores_of, student
from tsc.arrays import Array
from tsc.sim.metrics import Metric

_RESAMPLES = 4000
_ENTRY, _BASELINE, _SEEDS = range(3)  # what can be resampled: either side's trainings, and the test seeds


def overall(
    episodes: pd.DataFrame,
    baseline: str,
    metric: Metric,
    varied: Sequence[str] = (),
    trained_once: Collection[str] = (),
) -> pd.DataFrame:
    """Compare each entry with the baseline over all scenarios.

    Args:
        episodes: A row per test episode.
        baseline: The controller to compare with.
        metric: What is compared.
        varied: The columns of the options that make up a condition.
        trained_once: The entries that take the same trainings to all scenarios.

    Returns:
        The rows of overall.csv: one per condition and entry, if it and the baseline have results on every scenario.
    """
    scenarios = list(episodes["scenario"].unique())
    conditions = episodes.groupby(list(varied), sort=False, dropna=False) if varied else [((), episodes)]
    unranked = entries_that_looked_ahead(episodes)
    rows = []
    for condition, tested in conditions:
        scores = {
            controller: [scores_of(entry[entry["scenario"] == scenario], metric.name) for scenario in scenarios]
            for controller, entry in tested.groupby("controller", sort=False)
            if entry["scenario"].nunique() == len(scenarios)
        }
        if baseline not in scores:
            continue
        for controller in scores:
            if controller == baseline:
                continue
            shared = [side for side, name in ((_ENTRY, controller), (_BASELINE, baseline)) if name in trained_once]
            row = {"controller": controller, **dict(zip(varied, condition, strict=True))}
            row |= _bootstrap(scores[controller], scores[baseline], shared, metric)
            row |= {"baseline": baseline, **metric.description, "scenarios": len(scenarios)}
            rows.append(row | {LOOKED_AHEAD: int(controller in unranked)})
    return pd.DataFrame(rows).round(6)


def _resample(count: int, rng: np.random.Generator) -> Array:
    """Draw [resamples, count] weights. One draw fewer than there are values gives a small sample its true spread."""
    draws = max(count - 1, 1)
    return rng.multinomial(draws, np.full(count, 1 / count), _RESAMPLES) / draws


def _ratio_and_chance(entry: Array, baseline: Array, sign: int, weights: Sequence[Array]) -> Array:
    """Find [2, resamples] on one scenario: the logarithm of the ratio of the means, and the chance that the entry wins.

    `entry` and `baseline` are [trainings, test seeds]. The `weights` are for `_ENTRY`, `_BASELINE` and `_SEEDS`.
    """
    entry_mean = ((weights[_ENTRY] @ entry) * weights[_SEEDS]).sum(1)
    baseline_mean = ((weights[_BASELINE] @ baseline) * weights[_SEEDS]).sum(1)
    with np.errstate(divide="ignore", invalid="ignore"):
        logarithm = np.log(entry_mean / baseline_mean)
    wins = 0.5 - 0.5 * np.sign(sign * (entry[:, None] - baseline[None]))
    chance = np.einsum("ri,rj,ijs,rs->r", weights[_ENTRY], weights[_BASELINE], wins, weights[_SEEDS], optimize=True)
    return np.array([np.where((entry_mean > 0) & (baseline_mean > 0), logarithm, np.nan), chance])


def _bootstrap(entry: list[Array], baseline: list[Array], shared: Collection[int], metric: Metric) -> dict[str, float]:
    """Find the change in percent and the probability of improvement, each with its interval, as columns.

    Both sides have [trainings, test seeds] for each scenario. Their trainings and the seeds are resampled in turn,
    and a side that is `shared` gets the same draws on every scenario. The percentiles of three trainings are far too
    narrow, so each spread is widened by Student's t for its few values.
    """
    pairs = list(zip(entry, baseline, strict=True))
    sizes = np.array([(len(scores), len(base), scores.shape[1]) for scores, base in pairs])

    def mean_over_scenarios(resampled: int | None) -> Array:
        found = []
        for scenario, (scores, base) in enumerate(pairs):
            weights = [np.full((1, count), 1 / count) for count in sizes[scenario]]
            if resampled is not None:
                rng = np.random.default_rng(0 if resampled in shared else scenario)
                weights[resampled] = _resample(sizes[scenario, resampled], rng)
            found.append(_ratio_and_chance(scores, base, metric.sign, weights))
        return np.array(np.broadcast_arrays(*found)).mean(0)

    halves = []
    for resampled, counts in enumerate(sizes.T):
        fewest = min(counts[counts > 1], default=1)
        if fewest > 1 or resampled == _SEEDS:
            halves.append(student(fewest) * mean_over_scenarios(resampled).std(1))
    mean = mean_over_scenarios(None)[:, 0]
    half = np.linalg.norm(halves, axis=0)
    ends = {"": mean, "_low": mean - half, "_high": mean + half}
    with np.errstate(over="ignore"):
        changes = {f"change_percent{end}": 100 * np.expm1(logarithm) for end, (logarithm, _) in ends.items()}
    return changes | {f"improvement_probability{end}": chance.clip(0, 1) for end, (_, chance) in ends.items()}
