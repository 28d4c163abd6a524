"""The times that every controller must keep."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from tsc.errors import InputError
from tsc.options import option
from tsc.scenario.topology import Intersection
from tsc.sim.signals.changes import Clearances, ticks

# The defaults, in seconds.
MIN_GREEN = 5.0
MAX_GREEN = 60.0
MAX_WAIT = 120.0
MAX_HOLD = 10.0
DECISION_INTERVAL = 2.0
# Published protocols: the seconds between decisions, of yellow and of all-red.
_PROTOCOLS = {"resco": (10.0, 3.0, 0.0), "cityflow": (15.0, 3.0, 2.0)}
_EXCEPTIONS = {("resco", "arterial4x4"): (5.0, 2.0, 0.0)}  # by protocol and scenario
_DAY = 86400


@dataclass(frozen=True)
class TimingOptions:
    """The flags for the times of greens and changes. None leaves a time to `--timing`."""

    timing: str = option(
        "network",
        "each signal's own clearance times, or the protocol of the RESCO benchmark or of the papers that use CityFlow",
        choices=("network", *_PROTOCOLS),
    )
    yellow: float | None = option(
        None, "seconds of yellow (default: the program's; resco, cityflow: 3)", above=0, high=_DAY
    )
    all_red: float | None = option(
        None, "seconds of all-red (default: the program's; resco: 0; cityflow: 2)", low=0, high=_DAY
    )
    min_green: float | None = option(
        None,
        f"shortest green in seconds (default: each link's minDur in the program, and at least {MIN_GREEN:g})",
        above=0,
        high=_DAY,
    )
    max_green: float | None = option(
        None,
        f"longest green while someone waits at a red (default: {MAX_GREEN:g}; resco, cityflow: none)",
        above=0,
        high=_DAY,
    )
    max_wait: float | None = option(
        None,
        f"longest red shown to someone who waits (default: {MAX_WAIT:g}, or more where a program needs it; "
        "resco, cityflow: none)",
        above=0,
        high=_DAY,
    )
    max_hold: float | None = option(
        None, f"longest wait for the junction to clear (default: {MAX_HOLD:g}; resco, cityflow: 0)", low=0, high=_DAY
    )
    decision_interval: float | None = option(
        None,
        f"seconds between decisions (default: {DECISION_INTERVAL:g}; resco: 10; cityflow: 15)",
        above=0,
        high=_DAY,
    )


@dataclass(frozen=True)
class Timing:
    """The limits that the state machine holds every controller to.

    Attributes:
        name: The name that `--timing` gave.
        step: The simulation's step, in seconds.
        interval: The seconds between decisions.
        min_green: The shortest green, in seconds.
        max_green: The longest green while someone waits at a red, in seconds. Infinite if there is no limit.
        max_wait: The longest red shown to someone who waits, in seconds. Infinite if there is no limit.
        max_hold: The longest that a change waits for the junction to clear, in seconds.
        yellow: Seconds of yellow, or None where each signal's program decides.
        all_red: Seconds of all-red, or None where each signal's program decides.
        keeps_minimums: Whether each link also has the minimum green of its program.
        cyclic: Whether greens must keep the program's order.
        longer_waits: The maximum wait in seconds, by signal id, where a program needs more than `max_wait`.
    """

    name: str
    step: float
    interval: float
    min_green: float
    max_green: float
    max_wait: float
    max_hold: float
    yellow: float | None
    all_red: float | None
    keeps_minimums: bool
    cyclic: bool = False
    longer_waits: Mapping[str, float] = field(default_factory=dict)

    def for_signal(self, signal: Intersection) -> "Timing":
        """Give the limits that hold at one signal.

        Args:
            signal: An entry of `Layout.signals`.

        Returns:
            A copy whose `max_wait` is that signal's.
        """
        return replace(self, max_wait=self.longer_waits.get(signal.id, self.max_wait), longer_waits={})

    @property
    def lockstep(self) -> bool:
        """Whether all signals decide together, at multiples of the interval, as under `resco` and `cityflow` timing."""
        return self.name in _PROTOCOLS

    @property
    def longest_green(self) -> float:
        """The longest green to choose, in seconds: `max_green`, or a finite stand-in where that is infinite."""
        return self.max_green if self.max_green < math.inf else max(MAX_GREEN, self.min_green)

    def ticks(self, time: float) -> int:
        """Round a time up to whole simulation steps.

        Args:
            time: Seconds.

        Returns:
            Milliseconds.
        """
        return ticks(time, self.step)

    def yellow_of(self, signal: Intersection) -> float:
        """Find the longest yellow at an entry of `Layout.signals`, in seconds."""
        return float(signal.plan.yellow.max()) if self.yellow is None else self.yellow

    def all_red_of(self, signal: Intersection) -> float:
        """Find the longest seconds at a signal from a yellow's end to a conflicting vehicle's red-yellow or green."""
        return signal.plan.all_red if self.all_red is None else self.all_red

    @property
    def clearances(self) -> Clearances:
        """The times that decide a change between two greens."""
        return Clearances(self.yellow, self.all_red, self.min_green, self.keeps_minimums, self.step, self.lockstep)


def resolve_timing(options: TimingOptions, scenario: str, step: float) -> Timing:
    """Fill in the times that the `options` leave open, for the `scenario` of that name and a `step` in seconds.

    Raises:
        InputError: If the times contradict each other.
    """

    def or_default(value: float | None, default: float) -> float:
        return default if value is None else value

    protocol = _EXCEPTIONS.get((options.timing, scenario)) or _PROTOCOLS.get(options.timing)
    interval, yellow, all_red = protocol or (DECISION_INTERVAL, 0, 0)
    interval = or_default(options.decision_interval, interval)
    yellow, all_red = or_default(options.yellow, yellow), or_default(options.all_red, all_red)
    if protocol and yellow + all_red >= interval:
        raise InputError(
            f"Yellow and all-red ({yellow + all_red:g} s) leave no green in a decision interval of {interval:g} s. "
            "Raise --decision-interval, or lower --yellow or --all-red."
        )
    timing = Timing(
        name=options.timing,
        step=step,
        interval=interval,
        min_green=or_default(options.min_green, min(MIN_GREEN, interval - yellow - all_red) if protocol else MIN_GREEN),
        max_green=or_default(options.max_green, math.inf if protocol else MAX_GREEN),
        max_wait=or_default(options.max_wait, math.inf if protocol else MAX_WAIT),
        max_hold=or_default(options.max_hold, 0 if protocol else MAX_HOLD),
        yellow=yellow if protocol else options.yellow,
        all_red=all_red if protocol else options.all_red,
        keeps_minimums=not protocol and options.min_green is None,
    )
    for name, limit in (("--max-green", timing.max_green), ("--max-wait", timing.max_wait)):
        for flag, value in (("--min-green", timing.min_green), ("--decision-interval", timing.interval)):
            if value > limit:
                raise InputError(f"{flag} ({value:g} s) exceeds {name} ({limit:g} s). Lower one or raise the other.")
    return timing
