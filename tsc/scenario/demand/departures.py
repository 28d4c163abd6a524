"""When SUMO sends the travellers of one element of a route file. Times are whole milliseconds, as they are in SUMO."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tsc.scenario.xmlfiles import seconds

VEHICLES = ("vehicle", "trip", "flow", "flowState")
PERSONS = ("person", "personFlow")
TRAVELLERS = (*VEHICLES, *PERSONS, "container", "containerFlow")
HOURLY = ("vehsPerHour", "personsPerHour", "containersPerHour", "perHour")
RATES = ("period", "probability", *HOURLY)
_DAY = 86_400_000  # how long SUMO runs a flow if neither it nor the scenario states an end


class Window(NamedTuple):
    """A span of simulation time."""

    begin: int
    end: int  # the first moment that lies outside


def milliseconds(time: float) -> int:
    """Round seconds to whole milliseconds, as SUMO does."""
    return math.floor(time * 1000 + 0.5)


def _periods(time: int, period: int) -> int:
    """Count the periods that begin within this `time`."""
    return -(-time // period)


@dataclass(frozen=True)
class Regular:
    """A single traveller, or a flow at even intervals."""

    first: int
    end: int
    period: int = 0
    number: int = 1

    def numbers(self, window: Window) -> range:
        """Find which of the departures lie in the `window`."""
        if not self.period:
            return range(self.number) if window.begin <= self.first < window.end else range(0)
        start, stop = (_periods(time - self.first, self.period) for time in window)
        return range(max(start, 0), min(stop, self.number))

    def expected(self, window: Window) -> float:
        """Count the departures in the `window`."""
        return len(self.numbers(window))

    def times(self, window: Window, count: int | None = None) -> Sequence[int]:
        """List the departures in the `window`, or spread another `count` evenly over the time that they cover."""
        times = [self.first + number * self.period for number in self.numbers(window)]
        if count is None or count == len(times):
            return times
        span = min(times[-1] + self.period, self.end, window.end) - times[0]
        return [times[0] + span * number // count for number in range(count)]


@dataclass(frozen=True)
class Random:
    """A flow that SUMO draws: a Poisson process, or a `stepwise` chance of one departure in each step."""

    first: int
    end: int  # for one that stops after a `number`, when it does so on average
    rate: float  # per second
    stepwise: bool
    number: float
    cutoff: int  # after which nobody departs, whatever the `number`

    def expected(self, window: Window) -> float:
        """Find the mean number of departures in the `window`."""
        return self.rate * max(min(self.end, window.end) - max(self.first, window.begin), 0) / 1000

    def draw(self, window: Window, step: int, rng: np.random.Generator) -> list[int]:
        """Draw the departures in the `window`."""
        time, stop, left = max(self.first, window.begin), min(self.cutoff, window.end), self.number
        if self.stepwise:
            time += (window.begin - time) % step - step
        elif time > self.first:  # SUMO counts those before the window against the number, and one more
            left -= rng.poisson(self.rate * (time - self.first) / 1000) + 1
        times: list[int] = []
        while len(times) < left:
            if self.stepwise:
                time += step * int(rng.geometric(min(self.rate * step / 1000, 1)))
            else:
                time += milliseconds(rng.exponential(1 / self.rate))
            if time >= stop:
                break
            times.append(time)
        return times


def is_triggered(values: Mapping[str, str]) -> bool:
    """Say whether a traveller with these attributes departs when another makes it, and not at a time."""
    return values.get("depart", values.get("begin")) in ("triggered", "containerTriggered", "split")


def departures_of(tag: str, values: Mapping[str, str], begin: float, end: float) -> Regular | Random:
    """Read an element's times, in a scenario from `begin` to `end`, which may be infinite. Raises ValueError.

    One that is triggered is given the scenario's begin.
    """

    def time(name: str, default: int) -> int:
        text = values.get(name, "")
        return default if not text or text[0].isalpha() else milliseconds(seconds(text))

    if "flow" not in tag.lower():
        depart = time("depart", milliseconds(begin))
        return Regular(depart, depart)
    first = time("begin", milliseconds(begin))
    rate, period = _rate(values)
    # SUMO ignores the number of persons that it draws second by second.
    limited = "number" in values and (tag in VEHICLES or "probability" not in values)
    number = int(values["number"]) if limited else math.inf
    if number < 0 or (rate is None and not limited):
        raise ValueError(values)
    unbounded = _DAY if rate is None or not limited else 100 * 365 * _DAY
    last = time("end", max(milliseconds(end), first) if end < math.inf else first + unbounded)
    # Of a flow that began before the scenario, SUMO sends the later vehicles, but no later persons or containers.
    if number == 0 or rate == 0 or (tag not in VEHICLES and first < milliseconds(begin)):
        return Regular(first, first, number=0)
    if rate is None:
        period = max(last - first, 0) // int(number)
        return Regular(first, last, period, int(number))
    if not period:
        mean_end = min(last, first + milliseconds(number / rate)) if limited else last
        return Random(first, mean_end, rate, "probability" in values, number, last)
    if limited:
        number = min(number, (last - first) // period + 1)
        return Regular(first, min(last, first + int(number) * period), period, int(number))
    return Regular(first, last, period, _periods(last - first, period))


def _rate(values: Mapping[str, str]) -> tuple[float | None, int]:
    """Read a flow's departures per second if it states them, and its period if they are regular."""
    name = next((name for name in RATES if name in values), None)
    if name is None:
        return None, 0
    text = values[name]
    if name == "probability" or text.startswith("exp("):
        rate, period = float(text.removeprefix("exp(").removesuffix(")")), 0
    elif name == "period":
        period = max(milliseconds(seconds(text)), 1)
        rate = 1000 / period if seconds(text) > 0 else -1
    else:
        rate = float(text) / 3600
        period = max(milliseconds(1 / rate), 1) if rate > 0 else 0
    if not 0 <= rate < math.inf:
        raise ValueError(text)
    return rate, period
