import math
from dataclasses import dataclass
from xml.etree.ElementTree import Element, SubElement, tostring

from tsc import Controller, Signal, option
from tsc.controllers._sumo_logic import Phase, add_program, green_phase, longest_green, needed_greens, stage_phases

__all__ = ["DelayBased"]


class DelayBased(Controller):
    """SUMO's delay-based actuation (Oertel and Wagner, 2011): a green lasts while delayed vehicles approach.

    Departure: this logic cannot skip a green, so those that no link depends on are left out of most cycles.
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
        for signal in map(self.layout.describe, self.layout.rows):
            logic = add_program(root, signal, "delay_based", self._phases(signal))
            SubElement(logic, "param", key="detectorRange", value=str(self.options.detector_range))
            # SUMO's manual has minTimeLoss, which SUMO ignores.
            SubElement(logic, "param", key="minTimeloss", value=str(self.options.min_time_loss))
        return tostring(root, encoding="unicode")

    def _phases(self, signal: Signal) -> list[Phase]:
        timing, greens, needed = signal.timing, signal.greens, sorted(needed_greens(signal))
        short_cycles = 0 if timing.cyclic or len(needed) < 2 else self.options.full_cycle_every - 1
        order = list(range(len(greens))) + needed * short_cycles
        steps = list(zip(order, order[1:] + order[:1], strict=True))
        # Before a green comes again, each other green is shown at most once, and each is left once.
        leaving = [
            max(signal.change(*step).milliseconds / 1000 for step in steps if step[0] == phase)
            for phase in range(len(greens))
        ]
        spare = timing.max_wait - sum(leaving) - (len(greens) - 1) * timing.min_green
        extensions = [max(self._longest(signal, phase) - timing.min_green, 0) for phase in range(len(greens))]
        others = sum(extensions) - min(extensions[phase] for phase in needed)
        share = max(spare, 0) / others if others > max(spare, 0) else 1
        phases = []
        for start, target in steps:
            longest = timing.min_green + math.floor(share * extensions[start] / timing.step) * timing.step
            change = signal.change(start, target)
            phases += [green_phase(signal, start, longest), *stage_phases(change.clearing + change.starting)]
        return phases

    def _longest(self, signal: Signal, phase: int) -> float:
        """The logic counts vehicles that stand at a red in a shared lane, and would hold a turning phase for them."""
        served, longest = signal.right_of_way[phase] > 0, longest_green(signal, phase)
        if any(served[positions].any() and not served[positions].all() for positions in signal.lanes.values()):
            return min(self.options.shared_lane_factor * signal.durations[phase], longest)
        return longest
