"""The `delay-based` rule."""

import itertools
import math
from dataclasses import dataclass
from xml.etree.ElementTree import Element, SubElement, tostring

from tsc import Controller, Signal, option
from tsc.controllers.sumo._logic import (
    DETECTOR,
    Phase,
    add_program,
    green_phase,
    least_greens,
    longest_green,
    needed_greens,
    recall_seconds,
    stage_phases,
)

__all__ = ["DelayBased"]


class DelayBased(Controller):
    """Extends a green while vehicles that have lost time approach it.

    Paper: delay-based actuation (Oertel and Wagner, 2011), as SUMO's program type `delay_based` runs it.

    Departures: that logic cannot skip a green, so those that no link depends on are left out of most cycles. A green
    that a dead detector leaves unwatched lasts at least its time in the signal's program.
    """

    @dataclass(frozen=True)
    class Options:
        detector_range: float = option(100.0, "metres that the detectors cover", above=0, search=(20, 200))
        min_time_loss: float = option(0.5, "seconds lost by a vehicle that extend a green", low=0, search=(0.2, 10))
        full_cycle_every: int = option(
            3,
            "cycles from one with all greens to the next; others have the needed ones",
            low=1,
            high=100,
            search=(1, 6),
        )
        shared_lane_factor: float = option(
            0.5, "longest green for a part of a lane, over its length in the program", above=0, search=(0.25, 2)
        )

    def programs(self) -> str:
        root = Element("additional")
        for row, signal in enumerate(map(self.layout.describe, self.layout.rows)):
            detectors = self._add_detectors(root, signal, f"tsc-{row}")
            logic = add_program(root, signal, "delay_based", self._phases(signal))
            for lane, name in detectors.items():
                SubElement(logic, "param", key=lane, value=name)
            SubElement(logic, "param", key="detectorRange", value=str(self.options.detector_range))
            # SUMO's manual has minTimeLoss, which SUMO ignores.
            SubElement(logic, "param", key="minTimeloss", value=str(self.options.min_time_loss))
        return tostring(root, encoding="unicode")

    def _add_detectors(self, root: Element, signal: Signal, prefix: str) -> dict[str, str]:
        """Add the detectors that differ from those that SUMO lays out by itself. Returns their ids by lane."""
        detectors = {}
        for number, lane in enumerate(signal.lanes):
            name = f"{prefix}-zone{number}"
            if lane in signal.dead_lanes:
                extent = {"pos": "0", "vTypes": name}  # no vehicle has this type, so it sees none
            elif signal.setbacks[lane]:
                extent = {"length": str(self.options.detector_range + signal.setbacks[lane])}
            else:
                continue
            SubElement(root, "laneAreaDetector", DETECTOR | extent, id=name, lane=lane, endPos="-0.01")
            detectors[lane] = name
        return detectors

    def _order(self, signal: Signal, needed: list[int]) -> list[int]:
        """List the greens of one full cycle and of the short ones after it, which have only the `needed` greens."""
        greens = signal.round_from(0)
        if not signal.timing.cyclic and len(needed) > 1:
            greens = greens + needed * (self.options.full_cycle_every - 1)
        order = [phase for phase, _ in itertools.groupby(greens)]
        if order[-1] == order[0]:
            order.pop()
        return order

    def _phases(self, signal: Signal) -> list[Phase]:
        """Write a signal's greens and changes. Their extensions are cut so that no red outlasts the maximum wait."""
        timing = signal.timing
        needed = sorted(needed_greens(signal))
        order = self._order(signal, needed)
        steps = list(zip(order, order[1:] + order[:1], strict=True))
        minimums = least_greens(signal, steps, self.layout.timing.min_green)
        # Before a green comes again, each other green is shown at most once, and each is left once.
        leaving, least = dict.fromkeys(order, 0.0), dict.fromkeys(order, 0.0)
        for (start, target), minimum in zip(steps, minimums, strict=True):
            leaving[start] = max(leaving[start], signal.change(start, target).milliseconds / 1000)
            least[start] = max(least[start], minimum)
        spare = max(timing.max_wait - sum(leaving.values()) - sum(least.values()) + min(least.values()), 0)
        extensions = {phase: max(self._longest(signal, phase) - least[phase], 0) for phase in least}
        extended_wait = sum(extensions.values()) - min(extensions[phase] for phase in needed if phase in least)
        share = spare / extended_wait if extended_wait > spare else 1
        phases = []
        for (start, target), minimum in zip(steps, minimums, strict=True):
            longest = least[start] + math.floor(share * extensions[start] / timing.step) * timing.step
            shortest = min(max(minimum, recall_seconds(signal, start)), longest)
            change = signal.change(start, target)
            phases += [green_phase(signal, start, shortest, longest), *stage_phases(change.clearing + change.starting)]
        return phases

    def _longest(self, signal: Signal, phase: int) -> float:
        """Find a green's most seconds. One that serves only part of a lane gets fewer.

        The logic counts vehicles that stand at a red in a shared lane, and would hold a turning phase for them.
        """
        served = signal.right_of_way[phase] > 0
        longest = longest_green(signal, phase)
        if any(served[positions].any() and not served[positions].all() for positions in signal.lanes.values()):
            return min(self.options.shared_lane_factor * signal.durations[phase], longest)
        return longest
