"""The columns of the score that controllers can be ranked by, and which way is better."""

import math
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from tsc import plugins
from tsc.errors import InputError, unknown
from tsc.scenario.xmlfiles import elements
from tsc.sim.site import Site

EMISSIONS = {"device.emissions.probability": 1}  # the SUMO options without which there is no co2_kg
LOOK_AHEADS = "look_aheads"  # the column that counts them; an episode without any lacks it
_KNOWN = {  # each column's words and unit
    "delay": ("delay", "s"),
    "travel_time": ("travel time", "s"),
    "approach_time": ("approach time", "s"),
    "delay_p95": ("95th percentile of delay", "s"),
    "wait_p95": ("95th percentile of waits", "s"),
    "wait_max": ("longest wait", "s"),
    "person_delay": ("person delay", "s"),
    "person_wait": ("person wait", "s"),
    "person_wait_max": ("longest person wait", "s"),
    "co2_kg": ("CO2", "kg"),
    "stops": ("stops per vehicle", ""),
    "queue": ("queue", "vehicles"),
    "throughput": ("throughput", "vehicles/h"),
    "arrived": ("arrivals", ""),
    "undeparted": ("vehicles left outside", ""),
    "gridlock": ("share of episodes in gridlock", ""),
    "emergency_brakings": ("emergency brakings", ""),
    "collisions": ("collisions", ""),
    "lamp_faults": ("lamp faults", ""),
    "lamp_cuts": ("cuts of a program's times", ""),
    "refused": ("refused requests", ""),
}
_HIGHER_IS_BETTER = ("throughput", "arrived")
_ON_FOOT = ("person_wait", "person_wait_max", "delay_pedestrian")
_SAME_FOR_ALL = ("vehicles", "persons", "teleports")
INTERVAL_ENDS = ("_low", "_high")  # after a column's name in a summary
# What a user's metric cannot be called: the other columns of tsc's tables, and the names of a report's figures.
_TAKEN = (
    *("kind", "seed", "scenario", "controller", "train_seed", "mix", "trial", "signal", "approach", "checkpoint"),
    *("episode", "updates", "seconds", "actor", "version", "reward", "scale", "warm_up", "loss", LOOK_AHEADS),
    *("difference", "difference_percent", "verdict", "baseline", "metric", "best", "episodes", "trainings"),
    *("gridlocks", "transfer", "looked_ahead", "metric_unit", "higher_is_better"),
    *("learning", "queues", "map", "phases", "place"),
)


class Metric(NamedTuple):
    """A column of the score, with the words and the unit under which it is shown."""

    name: str
    words: str
    unit: str
    higher_is_better: bool = False
    needs_co2: bool = False
    source: str = ""  # file.py:function, if it is a user's

    @staticmethod
    def named(text: str) -> "Metric":
        """Look up the metric that a user typed, or raise `InputError`. `load_metric` completes one in a file."""
        if text.endswith(".py"):
            raise InputError(f"--metric {text} names a file but nothing in it. Write {text}:function.")
        if parts := plugins.in_file(text):
            name = parts[1].lower()
            if any(_is_taken(name.removesuffix(end)) for end in INTERVAL_ENDS):
                raise InputError(f"--metric {plugins.short(text)}: tsc's tables use '{name}'. Rename the function.")
            return Metric.of_user(name, source=text)
        name = text.strip().lower().replace("-", "_")
        if name in _KNOWN:
            return Metric(name, *_KNOWN[name], name in _HIGHER_IS_BETTER, needs_co2=name == "co2_kg")
        if is_delay_of_class(name):
            return Metric(name, f"{name.removeprefix('delay_')} delay", "s")
        if name in _SAME_FOR_ALL:
            raise InputError(f"--metric {name} is the same under every controller. Choose another, such as delay.")
        raise unknown("--metric", text, _KNOWN, ", or delay_CLASS, as in delay_bus, or file.py:function")

    @staticmethod
    def of_user(name: str, unit: str = "", higher_is_better: bool = False, source: str = "") -> "Metric":
        """Make the metric of a user's function with this `name`."""
        return Metric(name, name.replace("_", " ").strip() or name, unit, higher_is_better, source=source)

    @staticmethod
    def described(facts: Mapping[str, Any]) -> "Metric":
        """Read a `description`. No code of a user's is needed for that."""
        if "higher_is_better" not in facts:
            return Metric.named(facts["metric"])
        return Metric.of_user(facts["metric"], facts["metric_unit"], bool(facts["higher_is_better"]))

    @property
    def description(self) -> dict[str, Any]:
        """What a stored table or run says of it: its name and, for a user's, its unit and direction."""
        if self.is_built_in:
            return {"metric": self.name}
        return {"metric": self.name, "metric_unit": self.unit, "higher_is_better": int(self.higher_is_better)}

    @property
    def is_built_in(self) -> bool:
        """Whether it is one of tsc's. Those are never negative, and four decimals are enough for them."""
        return self.name in _KNOWN or is_delay_of_class(self.name)

    @property
    def sign(self) -> int:
        """The factor that turns a value into a cost: -1 if higher is better, or else 1."""
        return -1 if self.higher_is_better else 1

    @property
    def label(self) -> str:
        """The words with the unit, as in "travel time (s)"."""
        return self.with_unit(self.words)

    @property
    def sumo_options(self) -> Mapping[str, object]:
        """The options without which SUMO does not record this metric."""
        return EMISSIONS if self.needs_co2 else {}

    def with_unit(self, heading: str) -> str:
        """Add the unit to a `heading`, in brackets."""
        return f"{heading} ({self.unit})" if self.unit else heading

    def amount(self, value: float, digits: int = 1) -> str:
        """Write a `value` with its unit, as in "41.3 s". A metric without a unit gets at least two decimals."""
        return f"{value:.{self.decimals(value, digits if self.unit else 2)}f} {self.unit}".strip()

    def decimals(self, value: float, least: int) -> int:
        """Count the decimals to show of a `value`. A user's metric may be tiny, and keeps three significant digits."""
        if self.is_built_in or not value or not math.isfinite(value):
            return least
        return max(least, 2 - math.floor(math.log10(abs(value))))

    def rounded(self, value: float) -> float:
        """Round a mean for storing, if this metric's size is known."""
        return round(value, 4) if self.is_built_in else value

    def of(self, score: Mapping[str, Any]) -> float:
        """Take this metric from an episode's `score`, or raise `InputError` if that lacks it."""
        if self.name not in score:
            classes = "".join(f" or {name}" for name in score if name.startswith("delay_") and name not in _KNOWN)
            raise InputError(f"An episode of this scenario has no {self.name}. Give --metric delay{classes}.")
        return float(score[self.name])

    def check(self, site: Site) -> None:
        """Raise `InputError` if the site's episodes are known to lack this metric."""
        if not self.is_built_in:
            return
        if self.name == "approach_time" and not site.signal_of_road:
            cause = f"there is none because {site.unmeasured}" if site.unmeasured else "it needs --timing cityflow"
        elif self.name in _ON_FOOT and not site.scenario.demand.persons:
            cause = "nobody walks there"
        elif self.name not in (*_KNOWN, *_ON_FOOT) and self.name.removeprefix("delay_") not in _classes(site):
            cause = "no vehicle type there has that class"
        else:
            return
        raise InputError(f"--metric {self.name} does not fit {site.scenario.name}: {cause}. Choose another metric.")


def on_log_scale(score: float) -> float:
    """Take the logarithm of 1 + score, mirrored for a negative score."""
    return math.copysign(math.log1p(abs(score)), score)


def mean_over_scenarios(scores: Collection[float]) -> float:
    """Take the geometric mean of 1 + score, less 1, so that one jammed scenario does not outweigh all the others.

    A negative score counts as the mirror image of a positive one, so a higher score always gives a higher mean.
    """
    mean = sum(map(on_log_scale, scores)) / len(scores)
    return math.copysign(math.expm1(abs(mean)), mean)


def is_delay_of_class(name: str) -> bool:
    """Say whether a name is that of one vehicle class's delay, such as delay_bus."""
    if not name.startswith("delay_"):
        return False
    from sumolib.net.lane import SUMO_VEHICLE_CLASSES

    return name.removeprefix("delay_") in SUMO_VEHICLE_CLASSES


def _is_taken(name: str) -> bool:
    """Say whether tsc's tables or figures use a name."""
    return name in (*_KNOWN, *_SAME_FOR_ALL, *_TAKEN) or is_delay_of_class(name)


def _classes(site: Site) -> set[str]:
    """Collect the classes that a site's vehicles may have, those of SUMO's built-in types included."""
    scenario = site.scenario
    files = [file for file in scenario.files if ".xml" in file.suffixes and file not in scenario.inputs["net-file"]]
    found = {values.get("vClass", "") for file in files for tag, values, _, _ in elements(file) if tag == "vType"}
    return found | {"passenger", "bicycle", "taxi", "rail"}


DELAY = Metric.named("delay")
