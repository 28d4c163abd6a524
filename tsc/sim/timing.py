"""The times that every controller must keep, and the lamp sequence of each change of green."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from tsc.errors import InputError
from tsc.options import option
from tsc.sim.programs import DEFAULT_YELLOW, gains, green_positions
from tsc.sim.topology import Intersection

MIN_GREEN, MAX_GREEN, MAX_WAIT, MAX_HOLD, DECISION_INTERVAL = 5.0, 60.0, 120.0, 10.0, 2.0
# The published protocol of the RESCO benchmark: seconds between decisions, and seconds of yellow.
_RESCO = (10.0, 3.0)
_RESCO_EXCEPTIONS = {"arterial4x4": (5.0, 2.0)}
_DAY = 86400


@dataclass(frozen=True)
class TimingOptions:
    timing: str = option(
        "network", "each signal's own clearance times, or the RESCO benchmark's protocol", choices=("network", "resco")
    )
    yellow: float | None = option(None, "seconds of yellow (default: the program's; resco: 3)", above=0, high=_DAY)
    all_red: float | None = option(None, "seconds of all-red (default: the program's; resco: 0)", low=0, high=_DAY)
    min_green: float | None = option(None, f"shortest green in seconds (default: {MIN_GREEN:g})", above=0, high=_DAY)
    max_green: float | None = option(
        None, f"longest green while someone waits at a red (default: {MAX_GREEN:g}; resco: none)", above=0, high=_DAY
    )
    max_wait: float | None = option(
        None, f"longest red shown to someone who waits (default: {MAX_WAIT:g}; resco: none)", above=0, high=_DAY
    )
    max_hold: float | None = option(
        None, f"longest wait for the junction to clear (default: {MAX_HOLD:g}; resco: 0)", low=0, high=_DAY
    )
    decision_interval: float | None = option(
        None, f"seconds between decisions (default: {DECISION_INTERVAL:g}; resco: 10)", above=0, high=_DAY
    )


class Stage(NamedTuple):
    state: str
    milliseconds: int


class Change(NamedTuple):
    """The way from one green to another: `clearing`, then a hold on `cleared` if needed, then `starting`."""

    clearing: tuple[Stage, ...]
    cleared: str
    starting: tuple[Stage, ...]
    conflicts: tuple[str, ...]  # lanes inside the junction on which a vehicle would block the new green
    milliseconds: int


@dataclass(frozen=True)
class Timing:
    """In seconds. `yellow` and `all_red` are None where each signal's program decides."""

    lockstep: bool  # all signals decide together, at multiples of the interval
    step: float
    interval: float
    min_green: float
    max_green: float
    max_wait: float
    max_hold: float
    yellow: float | None
    all_red: float | None

    @property
    def longest_green(self) -> float:
        """The top of the range that lengths of green are chosen from, which must be finite."""
        return self.max_green if self.max_green < math.inf else max(MAX_GREEN, self.min_green)

    def ticks(self, time: float) -> int:
        """Milliseconds, rounded up to whole simulation steps so that no clearance is cut."""
        step = round(self.step * 1000)
        return max(-(-round(time * 1000) // step), int(time > 0)) * step

    def yellow_of(self, signal: Intersection, positions: set[int] | None = None) -> float:
        if self.yellow is not None:
            return self.yellow
        own = signal.plan.yellow
        longest = max(own) or DEFAULT_YELLOW
        return max(own[at] or longest for at in positions) if positions else longest

    def all_red_of(self, signal: Intersection) -> float:
        return signal.plan.all_red if self.all_red is None else self.all_red

    def change(self, signal: Intersection, start: int, target: int) -> Change:
        plan = signal.plan
        old, new = plan.greens[start], plan.greens[target]
        losing = gains(new, old)
        driving = {link.position for link in signal.links if not link.kerbs}
        walking = losing & {link.position for link in signal.links} - driving

        def lamps(state: str, positions: set[int], letter: str) -> str:
            return "".join(letter if at in positions else shown for at, shown in enumerate(state))

        closed = lamps(old, walking, "r")
        stopping = {at for at, pair in enumerate(zip(old, new, strict=True)) if pair == ("s", "r")}
        yellow = lamps(lamps(closed, stopping, "r"), losing - walking, "y")
        cleared = lamps(yellow, losing, "r")
        opening = {at for at in green_positions(new) & driving if cleared[at] == "r"}
        clearing = [(closed, plan.walk_clearance if walking else 0)]
        if losing or self.lockstep:
            clearing += [(yellow, self.yellow_of(signal, losing - walking)), (cleared, self.all_red_of(signal))]
        starting = [(lamps(cleared, opening, "u"), plan.red_yellow if opening and not self.lockstep else 0)]
        before, after = (
            tuple(Stage(state, self.ticks(time)) for state, time in stages if time) for stages in (clearing, starting)
        )

        gaining = gains(cleared, new)
        crossed = {foe for link in signal.links if link.position in gaining for foe in link.foes}
        leaving = [
            signal.links[foe] for foe in sorted(crossed) if signal.links[foe].position not in green_positions(new)
        ]
        conflicts = tuple(lane for link in leaving if not link.kerbs for lane in link.inside)
        return Change(before, cleared, after, conflicts, sum(stage.milliseconds for stage in before + after))


def resolve_timing(options: TimingOptions, scenario: str, step: float) -> Timing:
    def given(value: float | None, default: float) -> float:
        return default if value is None else value

    resco = options.timing == "resco"
    interval, yellow = _RESCO_EXCEPTIONS.get(scenario, _RESCO)
    interval = given(options.decision_interval, interval if resco else DECISION_INTERVAL)
    yellow, all_red = given(options.yellow, yellow), given(options.all_red, 0)
    if resco and yellow + all_red >= interval:
        raise InputError(
            f"Yellow and all-red ({yellow + all_red:g} s) leave no green in a decision interval of {interval:g} s. "
            "Raise --decision-interval, or lower --yellow or --all-red."
        )
    timing = Timing(
        lockstep=resco,
        step=step,
        interval=interval,
        min_green=given(options.min_green, min(MIN_GREEN, interval - yellow - all_red) if resco else MIN_GREEN),
        max_green=given(options.max_green, math.inf if resco else MAX_GREEN),
        max_wait=given(options.max_wait, math.inf if resco else MAX_WAIT),
        max_hold=given(options.max_hold, 0 if resco else MAX_HOLD),
        yellow=yellow if resco else options.yellow,
        all_red=all_red if resco else options.all_red,
    )
    for name, limit in (("--max-green", timing.max_green), ("--max-wait", timing.max_wait)):
        for other, value in (("--min-green", timing.min_green), ("--decision-interval", timing.interval)):
            if value > limit:
                raise InputError(f"{other} ({value:g} s) exceeds {name} ({limit:g} s). Lower one or raise the other.")
    return timing
