"""The `uniform` rule."""

from dataclasses import dataclass

import numpy as np

from tsc import Array, Controller, Traffic, option

__all__ = ["Uniform"]


class Uniform(Controller):
    """Shows every green in turn, each for the same time. It is a fixed-time baseline, and follows no paper."""

    @dataclass(frozen=True)
    class Options:
        green: float = option(12.0, "seconds of each green", above=0, search=(5, 45))

    def decide(self, traffic: Traffic) -> tuple[Array, Array]:
        over = (traffic.elapsed >= self.options.green) | ~traffic.mask[self.layout.rows, traffic.phase]
        phases = np.where(over, traffic.next_in_cycle(), traffic.phase)
        return phases, np.full(self.layout.count, self.options.green)
