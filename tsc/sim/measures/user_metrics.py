"""A metric that is a user's function of an episode's trips. All of this belongs in a process of that code."""

import inspect
import math
import numbers
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from tsc import plugins
from tsc.errors import InputError, RunError
from tsc.sim.measures.scoring import Trips
from tsc.sim.metrics import Metric

F = TypeVar("F", bound=Callable[..., Any])
_DECLARED = "tsc_metric"  # the attribute of a function that holds what `metric` was told


def metric(*, unit: str = "", higher_is_better: bool = False, co2: bool = False) -> Callable[[F], F]:
    """Say how a function for `--metric` is shown and ranked. Without this, it has no unit and lower is better.

    The function takes an episode's [table of trips](measurement.md#the-table-of-trips) and returns a number.

    Args:
        unit: What stands after its values, such as `s` or `%`.
        higher_is_better: Whether the highest value ranks first.
        co2: Whether the table needs the column `co2_kg`, which slows SUMO.

    Returns:
        A decorator for the function.
    """
    if not isinstance(unit, str) or not isinstance(higher_is_better, bool):
        raise InputError('tsc.metric needs text and True or False, as in (unit="s", higher_is_better=True).')

    def declare(function: F) -> F:
        declared = {"unit": " ".join(unit.split()), "higher_is_better": higher_is_better, "needs_co2": bool(co2)}
        setattr(function, _DECLARED, declared)
        return function

    return declare


def load_metric(text: str) -> Metric:
    """Look up a metric by its name. For `file.py:function`, import the function and read its unit and direction."""
    found = Metric.named(text)
    if not found.source:
        return found
    function = plugins.load_external(found.source, "")
    _takes_pedestrians(function, found)
    return found._replace(**getattr(function, _DECLARED, {}))


def _takes_pedestrians(function: Any, metric: Metric) -> bool:
    """Say whether a function asks for the table of pedestrians too. Refuse one that cannot be called as a metric."""
    try:
        signature = inspect.signature(function)
        keywords = {"pedestrians": None} if "pedestrians" in signature.parameters else {}
        signature.bind(None, **keywords)
        if not isinstance(function, type):
            return bool(keywords)
    except (TypeError, ValueError):
        pass
    raise InputError(
        f"{plugins.short(metric.source)} is not a metric. Make it a function of (trips), or of (trips, pedestrians)."
    )


def measure(metric: Metric, trips: Trips, seed: int, must_be_finite: bool = True) -> float:
    """Call a user's metric on the `trips` of the episode with this `seed`.

    Unless its value `must_be_finite`, any that is not comes back as NaN.
    """
    import pandas as pd  # it is slow to import

    function: Any = plugins.load_external(metric.source, "")
    keywords = {"pedestrians": pd.DataFrame(trips.pedestrians)} if _takes_pedestrians(function, metric) else {}
    vehicles = {name: column for name, column in trips.vehicles.items() if name != "co2_kg" or metric.needs_co2}
    value = function(pd.DataFrame(vehicles), **keywords)
    name = plugins.short(metric.source)
    if value is pd.NA:
        value = math.nan
    if not isinstance(value, numbers.Real | np.bool_):
        got = "None" if value is None else f"a {type(value).__name__}"
        raise RunError(f"{name} must return one number, but returned {got}.")
    if math.isfinite(value):
        return float(value)
    if must_be_finite:
        raise RunError(
            f"{name} returned {value} on seed {seed}, which cannot be ranked. Look for a division by 0, or a mean of "
            "no trips, and return a number there too."
        )
    return math.nan
