"""A soft threshold, for observations and rewards."""

from tsc import compiled


@compiled
def ramp(value: float, ends: tuple[float, float]) -> float:
    """Map a value to a share that rises linearly from 0 at the first end to 1 at the second."""
    return min(max((value - ends[0]) / (ends[1] - ends[0]), 0.0), 1.0)
