"""The sentence that opens a report: what is gained over conventional control, and on which terms."""

import math
from collections.abc import Collection
from typing import Any, NamedTuple

import pandas as pd

from tsc.analysis.marks import entries_that_looked_ahead
from tsc.analysis.statistics import CONFIDENCE, paired_difference, scores_of
from tsc.sim.conditions.options import ConditionOptions
from tsc.sim.metrics import Metric


class Terms(NamedTuple):
    """The terms of one case of a study."""

    conventional: Collection[str]  # the entries that a city could run without new methods
    keep_order: Collection[str]  # those of them that run the scenario's programs or a plan
    conditions: ConditionOptions
    sensor_range: float


def opening(episodes: pd.DataFrame, metric: Metric, terms: Terms) -> str:
    """Sum up the test `episodes` of one case. Entries that looked ahead are left out."""
    ranked = episodes[~episodes["controller"].isin(entries_that_looked_ahead(episodes))]
    if ranked.empty:
        return "Every controller looked ahead, so none is ranked."
    entries = {str(label): rows for label, rows in ranked.groupby("controller", sort=False)}
    order = sorted(entries, key=lambda label: metric.sign * entries[label][metric.name].mean())
    conventional = [label for label in order if label in terms.conventional]
    safe = [label for label in conventional if not entries[label]["lamp_faults"].any()]
    others = [label for label in order if label not in terms.conventional]

    def mean(label: str) -> str:
        return metric.amount(entries[label][metric.name].mean())

    if conventional and len(order) > 1:
        subject, rival = (others[0], (safe or conventional)[0]) if others else conventional[:2]
        # Either could have been another, so the interval is wide enough for all such pairs.
        pairs = len(others) * len(conventional) or math.comb(len(conventional), 2)
        scores = [scores_of(entries[label], metric.name) for label in (subject, rival)]
        gain = _gain(paired_difference(scores[0], scores[1], metric, pairs), float(scores[1].mean()), metric)
        which = "the best conventional entry" if others else "the next best of these conventional entries"
        if others and rival != conventional[0]:
            which += " without lamp faults"
        text = f"{subject} is {gain} {rival}, {which}, with a mean {metric.words} of {mean(subject)}"
        text += f" against {mean(rival)}"
        compared = [subject, rival]
    else:
        text = f"{order[0]} has a mean {metric.words} of {mean(order[0])}"
        if not conventional:
            text += f"{', the best here' if len(order) > 1 else ''}, but no conventional entry was tested"
        compared = order[:1]
    if compared[0] in terms.keep_order:
        text += "; it ran with its programs' phase order and no sensors but their detectors"
    else:
        sensors = "SUMO's own detectors" if compared[0] in terms.conventional else _sensors(terms)
        text += f"; it ran with {_phase_order(terms)} and {sensors}"
    return f"{text}, and {_audit(ranked, compared)}."


def _gain(difference: dict[str, Any], base: float, metric: Metric) -> str:
    """Put a paired difference from the mean `base` into words, with its interval, up to the rival's name."""
    if difference["verdict"] == "no difference":
        return "no different from"
    mean, ends = difference["difference"], (difference["difference_low"], difference["difference_high"])
    has_ratio = not math.isnan(difference["difference_percent"]) and not ends[0] < -base  # nothing falls by over 100%

    def amount(value: float) -> str:
        """Write a difference so that it is positive on the side of the mean."""
        value *= math.copysign(1, mean)
        return f"{100 * value / base:.1f}%" if has_ratio else metric.amount(value)

    text = f"{amount(mean)} {'better' if metric.sign * mean < 0 else 'worse'}"
    if difference["verdict"] == "too few runs":
        return f"{text} (too few runs for an interval) than"
    low, high = ends if mean > 0 else ends[::-1]
    noise = ", so within noise" if difference["verdict"] == "within noise" else ""
    return f"{text} ({CONFIDENCE:.0%} interval {amount(low)} to {amount(high)}{noise}) than"


def _sensors(terms: Terms) -> str:
    """Say what the controllers saw."""
    limits = terms.conditions.describe_sensors(terms.sensor_range)
    return f"real sensors ({'; '.join(limits)})" if limits else "ideal sensors, which see every vehicle"


def _phase_order(terms: Terms) -> str:
    return "the phase order kept" if terms.conditions.phase_order == "cyclic" else "a free phase order"


def _audit(episodes: pd.DataFrame, compared: list[str]) -> str:
    """Give the audit's verdict on the entries that the sentence compares."""
    totals = episodes[episodes["controller"].isin(compared)].groupby("controller", sort=False).sum(numeric_only=True)
    faults = [f"{count} under {label}" for label, count in totals["lamp_faults"].items() if count]
    text = f"the audit of the lamps found {'faults: ' + ' and '.join(faults) if faults else 'no fault'}"
    if cutting := [str(label) for label, count in totals["lamp_cuts"].items() if count]:
        text += f", though the chosen timing let {' and '.join(cutting)} cut the programs' own limits"
    return text
