"""The detectors of one actuated signal, and the terms of SUMO's switching rules that read them.

In those rules, `z:` is the time since a loop was left, `w:` how long someone has stood on a detector, `a:` the
vehicles in a zone, `p:` the walkers before a crossing, and `r:` and `g:` how long a link has been red or green.
"""

from collections.abc import Collection, Iterable
from typing import Any
from xml.etree.ElementTree import Element, SubElement

from tsc import Signal
from tsc.controllers.sumo._logic import DETECTOR, recall_seconds

_HEADWAY_SECONDS, _VEHICLE_METRES = 1.9, 7.5  # in a queue; SUMO places its loops by the same figures
_LOOP_METRES = 3.0  # longer than the gap between standing vehicles, so that no queue can miss a loop
_CLEARING_SPEED = 3.0  # m/s; a slower vehicle inside the junction holds a change, as under any other controller


def any_of(terms: Iterable[str]) -> str:
    """Write the term that holds if any of the `terms` does."""
    return f"({' or '.join(terms) or 0})"


class Detectors:
    """Gives each lane a loop that extends its green, and a zone before the stop line that calls one."""

    def __init__(self, signal: Signal, name: str, options: Any, min_green: float) -> None:
        self.options, self._signal, self._name, self._min_green = options, signal, name, min_green
        # A lane's id may hold signs that SUMO's rules would read as operators.
        self.loops = {lane: f"{name}-loop{number}" for number, lane in enumerate(signal.lanes)}
        self._zones = {lane: f"{name}-zone{number}" for number, lane in enumerate(signal.lanes)}
        self._inside: dict[str, str] = {}  # the detector on each lane inside the junction

    def add_to(self, root: Element) -> None:
        """Write the detectors into `root`. Call it after all rules have been made, since `stuck` adds some."""
        cleared = (self._min_green / _HEADWAY_SECONDS + 0.5) * _VEHICLE_METRES  # by the shortest green
        for lane, loop in self.loops.items():
            metres = max(min(self.options.detector_gap * self._signal.speeds[lane], cleared), 0.1)
            place = DETECTOR | {"lane": lane}
            setback = self._signal.setbacks[lane]
            # The zone goes on to the lane's end, for those who wait past the stop line, as in a bike box.
            call_range = str(self.options.call_range + setback)
            SubElement(root, "inductionLoop", place, id=loop, pos=str(-metres - setback), length=str(_LOOP_METRES))
            SubElement(root, "laneAreaDetector", place, id=self._zones[lane], endPos="-0.01", length=call_range)
        for inside, name in self._inside.items():
            slow = {"speedThreshold": str(_CLEARING_SPEED), "timeThreshold": "0"}
            SubElement(root, "laneAreaDetector", DETECTOR | slow, id=name, lane=inside, pos="0", endPos="-0.01")

    def flows(self, phase: int, lanes: Collection[str]) -> str:
        """Write the term that holds while vehicles keep coming on those of the `lanes` that a green serves."""
        signal = self._signal
        gap, jam = self.options.max_gap, self.options.jam_threshold
        flows = []
        for lane in lanes:
            served = signal.right_of_way[phase, signal.lanes[lane]]
            if not any(served):
                continue
            going = [at for at in signal.lanes[lane] if signal.greens[phase][at] in "Gg"]
            if lane not in signal.dead_lanes:
                # A queue's time at the red is no jam, unless a link that is still red may block the lane.
                fresh = f" or g:{going[0]} < {jam}" if going and all(served) else ""
                flows.append(f"(z:{self.loops[lane]} < {gap} and (w:{self.loops[lane]} < {jam}{fresh}))")
            elif going and (seconds := recall_seconds(signal, phase)):
                flows.append(f"(g:{going[0]} < {seconds})")
        return any_of(flows)

    def present(self, lane: str) -> str:
        """Write the term that holds while a vehicle is in a lane's zone."""
        return "1" if lane in self._signal.dead_lanes else f"a:{self._zones[lane]}"

    def standing(self, lane: str, seconds: float) -> str:
        """Write the term that holds once a vehicle has stood for so long in a lane's zone."""
        return "1" if lane in self._signal.dead_lanes else f"w:{self._zones[lane]} > {seconds}"

    def button(self, position: int) -> str:
        """Write the term that holds while someone waits at a crossing."""
        return "1" if position in self._signal.dead_positions else f"p:{position}"

    def stuck(self, lane: str) -> str:
        """Write the term that holds while a slow vehicle is on a lane inside the junction, and add its detector."""
        detector = self._inside.setdefault(lane, f"{self._name}-inside{len(self._inside)}")
        return f"w:{detector} > 0"
