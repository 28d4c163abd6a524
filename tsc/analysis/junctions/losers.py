"""Find the movements, crossings and vehicle classes that are worse off under an entry than under the baseline."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from tsc.analysis.junctions.figures import Measured, ratio
from tsc.analysis.statistics import paired_difference
from tsc.arrays import Array
from tsc.scenario.junctions import CROSSING
from tsc.sim.metrics import DELAY, is_delay_of_class

LEAST_SECONDS = 1.0  # of a difference that is worth a row
_RANKS = {"worse": 0, "likely worse": 1}


class Loser(NamedTuple):
    """Some travellers who have more delay than under the baseline. Times are seconds for each of them."""

    signal: str  # empty for a class
    who: str
    volume: float  # per hour, under the baseline; NaN for a class
    before: float
    after: float
    difference: float
    margin: float  # half its own interval, or NaN
    verdict: str  # worse, likely worse, within noise or too few runs


class Balance(NamedTuple):
    """How the travellers fare under one entry. The counts are of differences beyond noise."""

    compared: dict[str, int]  # how many `movements`, `crossings` and `classes` there are
    better: int
    worse: int
    losers: list[Loser]  # first those beyond noise; then classes, and the most time lost in all


class _Group(NamedTuple):
    """Some travellers, and their mean delays as [trainings, test seeds]: NaN in an episode without any of them."""

    kind: str
    signal: str
    who: str
    volume: float
    before: Array
    after: Array


def balances(entries: Mapping[str, Measured], baseline: str) -> dict[str, Balance]:
    """Compare each other entry with the `baseline`, seed by seed."""
    others = {label: entry for label, entry in entries.items() if label != baseline and baseline in entries}
    return {label: _balance(entry, entries[baseline]) for label, entry in others.items()}


def _balance(entry: Measured, baseline: Measured) -> Balance:
    """Compare one entry with the baseline.

    Among many comparisons, some intervals exclude zero by chance. So a difference is only `likely` unless it also
    holds when they all share the chance of an error (Bonferroni).
    """
    groups = [group for group in map(_on_common_seeds, _groups(entry, baseline)) if group.before.size]
    losers, better = [], 0
    for _, signal, who, volume, before, after in groups:
        if abs(after.mean() - before.mean()) < LEAST_SECONDS:
            continue
        alone = paired_difference(after, before, DELAY, 1)
        difference, verdict = alone["difference"], alone["verdict"]
        if (
            verdict in ("better", "worse")
            and paired_difference(after, before, DELAY, len(groups))["verdict"] != verdict
        ):
            verdict = f"likely {verdict}"
        better += verdict == "better"
        if difference > 0:
            margin = alone["difference_high"] - difference
            losers.append(Loser(signal, who, volume, before.mean(), after.mean(), difference, margin, verdict))
    losers.sort(key=lambda each: (_RANKS.get(each.verdict, 2), -each.difference * np.nan_to_num(each.volume, nan=1e9)))
    worse = sum(loser.verdict == "worse" for loser in losers)
    return Balance(Counter(group.kind for group in groups), better, worse, losers)


def _groups(entry: Measured, baseline: Measured) -> Iterator[_Group]:
    """Yield every movement, crossing and class."""
    both = (baseline, entry)
    before, after = (each.by_seed(ratio(each.sums["delay"], each.travellers)) for each in both)
    for number, movement in enumerate(entry.movements):
        kind, volume = "crossings" if movement.turn == CROSSING else "movements", baseline.volume([number])
        yield _Group(kind, movement.signal, movement.words, volume, before[..., number], after[..., number])
    for column in sorted({name for result in entry.results for name in result["figures"] if is_delay_of_class(name)}):
        before, after = (each.by_seed([one["figures"].get(column, np.nan) for one in each.results]) for each in both)
        yield _Group("classes", "", f"class {column.removeprefix('delay_')}, whole trips", np.nan, before, after)


def _on_common_seeds(group: _Group) -> _Group:
    """Keep the seeds on which the group had travellers under both entries."""
    seeds = ~(np.isnan(group.before).any(0) | np.isnan(group.after).any(0))
    return group._replace(before=group.before[:, seeds], after=group.after[:, seeds])
