"""The `actuated` rule."""

from dataclasses import dataclass
from xml.etree.ElementTree import Element, tostring

from tsc import Controller, option
from tsc.controllers.sumo._actuated_detectors import Detectors
from tsc.controllers.sumo._actuated_program import CyclicProgram, FreeProgram

__all__ = ["Actuated"]


class Actuated(Controller):
    """Extends a green while vehicles keep coming, and skips the greens that nobody calls.

    Source: SUMO's gap-based actuation, its program type `actuated`.

    Departures: the program has switching rules, since SUMO's default rule may skip for ever a link whose travellers
    its loops cannot see. Under these, every link gets a green within the maximum wait, called or not, and a change
    holds while the junction is blocked, as for any other controller. An approach with dead detectors is on recall.
    A NEMA signal keeps its rings' order even where it need not, since that lets each ring gap out by itself.
    """

    @dataclass(frozen=True)
    class Options:
        max_gap: float = option(2.0, "seconds between vehicles that end a green", above=0, search=(1, 6))
        detector_gap: float = option(1.5, "seconds of driving from detector to stop line", above=0, search=(0.5, 4))
        jam_threshold: float = option(
            10.0, "seconds on a detector after which a vehicle no longer holds the green", above=0, search=(2, 30)
        )
        call_range: float = option(
            40.0, "metres before a red within which a vehicle calls for a green", low=5, search=(10, 100)
        )
        yield_wait: float = option(
            5.0, "seconds of standing at a yielding green that call for a protected one", above=0, search=(2, 60)
        )

    def programs(self) -> str:
        root, timing = Element("additional"), self.layout.timing
        for row in self.layout.rows:
            signal = self.layout.describe(row)
            detectors = Detectors(signal, f"tsc-{row}", self.options, timing.min_green)
            cyclic = CyclicProgram(signal, detectors, timing.min_green)
            if timing.cyclic or (cyclic.has_rings and cyclic.keeps_max_wait):
                cyclic.add_to(root)
            else:
                FreeProgram(signal, detectors, timing.min_green).add_to(root)
        return tostring(root, encoding="unicode")
