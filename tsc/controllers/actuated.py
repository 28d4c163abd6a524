from dataclasses import dataclass

from tsc.controllers._sumo_logic import adaptive_programs
from tsc.controllers.base import Controller
from tsc.options import option

__all__ = ["Actuated"]


class Actuated(Controller):
    """SUMO's gap-based actuation: a green lasts while vehicles keep coming. The defaults are SUMO's."""

    @dataclass(frozen=True)
    class Options:
        max_gap: float = option(3.0, "seconds between vehicles that end a green", above=0, search=(1, 6))
        detector_gap: float = option(2.0, "seconds of driving from detector to stop line", above=0, search=(0.5, 4))

    def programs(self) -> str:
        parameters = {"max-gap": self.options.max_gap, "detector-gap": self.options.detector_gap}
        return adaptive_programs(self.layout, "actuated", parameters)
