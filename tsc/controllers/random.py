"""The `random` rule."""

from tsc import Array, Controller, Traffic

__all__ = ["Random"]


class Random(Controller):
    """Picks any allowed phase, with equal chance. It is a baseline, and follows no paper."""

    def decide(self, traffic: Traffic) -> Array:
        return traffic.best(self.rng.random(traffic.mask.shape))
