"""Sensor models. All that a controller, its guard and its observation know has passed through one."""

from tsc.sensing.traffic import Traffic
from tsc.sim.truth import Truth


def ideal(truth: Truth) -> Traffic:
    """Sees every traveller within range, and knows its link at the next two signals."""
    return Traffic(truth.layout, truth.time, truth.signals, lambda: truth.reading)
