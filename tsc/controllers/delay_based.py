from dataclasses import dataclass

from tsc.controllers._sumo_logic import adaptive_programs
from tsc.controllers.base import Controller
from tsc.options import option

__all__ = ["DelayBased"]


class DelayBased(Controller):
    """SUMO's delay-based actuation (Oertel and Wagner, 2011): a green lasts while delayed vehicles approach."""

    @dataclass(frozen=True)
    class Options:
        detector_range: float = option(100.0, "metres that the detectors cover", above=0, search=(20, 200))
        min_time_loss: float = option(1.0, "seconds lost by a vehicle that extend a green", low=0, search=(0.2, 10))

    def programs(self) -> str:
        parameters = {"detectorRange": self.options.detector_range, "minTimeLoss": self.options.min_time_loss}
        # This logic counts vehicles that stand at a red in a shared lane, and would hold a turning phase for them.
        return adaptive_programs(self.layout, "delay_based", parameters, stretch=2)
