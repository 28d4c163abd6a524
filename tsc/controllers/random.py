from tsc import Array, Controller, Traffic

__all__ = ["Random"]


class Random(Controller):
    """Any allowed phase, with equal chance."""

    def decide(self, traffic: Traffic) -> Array:
        return traffic.best(self.rng.random(traffic.mask.shape))
