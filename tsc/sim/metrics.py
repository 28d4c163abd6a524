"""The columns of the score that controllers can be ranked by, and which way is better."""

import math
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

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


class Metric(NamedTuple):
    """A column of the score, with the words and the unit under which it is shown."""

    name: str
    words: str
    unit: str

    @staticmethod
    def named(text: str) -> "Metric":
        """Look up the metric that a user typed, or raise `InputError`."""
        name = text.strip().lower().replace("-", "_")
        if name in _KNOWN:
            return Metric(name, *_KNOWN[name])
        from sumolib.net.lane import SUMO_VEHICLE_CLASSES

        if name.startswith("delay_") and (kind := name.removeprefix("delay_")) in SUMO_VEHICLE_CLASSES:
            return Metric(name, f"{kind} delay", "s")
        if name in _SAME_FOR_ALL:
            raise InputError(f"--metric {name} is the same under every controller. Choose another, such as delay.")
        raise unknown("--metric", text, _KNOWN, ", or delay_CLASS, as in delay_bus")

    @property
    def sign(self) -> int:
        """The factor that turns a value into a cost: -1 if higher is better, or else 1."""
        return -1 if self.name in _HIGHER_IS_BETTER else 1

    @property
    def label(self) -> str:
        """The words with the unit, as in "travel time (s)"."""
        return self.with_unit(self.words)

    @property
    def sumo_options(self) -> Mapping[str, object]:
        """The options without which SUMO does not record this metric."""
        return EMISSIONS if self.name == "co2_kg" else {}

    def with_unit(self, heading: str) -> str:
        """Add the unit to a `heading`, in brackets."""
        return f"{heading} ({self.unit})" if self.unit else heading

    def amount(self, value: float, digits: int = 1) -> str:
        """Write a `value` with its unit, as in "41.3 s". A metric without a unit always gets two decimals."""
        return f"{value:.{digits if self.unit else 2}f} {self.unit}".strip()

    def of(self, score: Mapping[str, Any]) -> float:
        """Take this metric from an episode's `score`, or raise `InputError` if that lacks it."""
        if self.name not in score:
            classes = "".join(f" or {name}" for name in score if name.startswith("delay_") and name not in _KNOWN)
            raise InputError(f"An episode of this scenario has no {self.name}. Give --metric delay{classes}.")
        return float(score[self.name])

    def check(self, site: Site) -> None:
        """Raise `InputError` if the site's episodes are known to lack this metric."""
        if self.name == "approach_time" and not site.signal_of_road:
            cause = f"there is none because {site.unmeasured}" if site.unmeasured else "it needs --timing cityflow"
        elif self.name in _ON_FOOT and not site.scenario.demand.persons:
            cause = "nobody walks there"
        elif self.name not in (*_KNOWN, *_ON_FOOT) and self.name.removeprefix("delay_") not in _classes(site):
            cause = "no vehicle type there has that class"
        else:
            return
        raise InputError(f"--metric {self.name} does not fit {site.scenario.name}: {cause}. Choose another metric.")


def mean_over_scenarios(scores: Collection[float]) -> float:
    """Take the geometric mean of 1 + score, less 1, so that one jammed scenario does not outweigh all the others."""
    return math.expm1(sum(map(math.log1p, scores)) / len(scores))


def _classes(site: Site) -> set[str]:
    """Collect the classes that a site's vehicles may have, those of SUMO's built-in types included."""
    scenario = site.scenario
    files = [file for file in scenario.files if ".xml" in file.suffixes and file not in scenario.inputs["net-file"]]
    found = {values.get("vClass", "") for file in files for tag, values, _, _ in elements(file) if tag == "vType"}
    return found | {"passenger", "bicycle", "taxi", "rail"}


DELAY = Metric.named("delay")
