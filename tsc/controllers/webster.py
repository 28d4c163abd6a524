"""The `webster` rule."""

from dataclasses import dataclass

import numpy as np

from tsc import Array, Controller, InputError, Traffic, option

__all__ = ["Webster"]

START_UP = 2.0  # seconds of each green that are lost while the queue gets moving


def webster_greens(ratios: Array, lost: float, shortest: float, longest: float) -> Array:
    """Split Webster's optimal cycle among the phases.

    Args:
        ratios: Each phase's critical flow over the saturation flow.
        lost: The seconds that are lost in each cycle.
        shortest: The least seconds of a cycle.
        longest: The most, which an oversaturated signal gets.

    Returns:
        Each phase's seconds of effective green.
    """
    total = ratios.sum()
    optimal = (1.5 * lost + 5) / (1 - total) if total < 1 else longest
    shares = ratios / total if total > 0 else np.full(len(ratios), 1 / len(ratios))
    return (np.clip(optimal, shortest, longest) - lost) * shares


class Webster(Controller):
    """Runs a fixed cycle, whose length and greens it works out from the measured flows.

    Paper: Webster's method (1958). The defaults are those that sumolights publishes.

    Departures: the cycle starts with the program's greens, and is worked out again after each period. Each approach
    counts for the phase that gives most of its traffic green, and among equals for the best protected.
    """

    @dataclass(frozen=True)
    class Options:
        min_cycle: float = option(60.0, "shortest cycle in seconds", above=0, search=(20, 80))
        max_cycle: float = option(180.0, "longest cycle in seconds", above=0, search=(80, 200))
        saturation_flow: float = option(1368.0, "vehicles per hour of green and lane", above=0, search=(900, 2200))
        period: float = option(900.0, "seconds over which flows are measured", above=0, search=(120, 1200))

        def __post_init__(self) -> None:
            if self.min_cycle > self.max_cycle:
                raise InputError("--min-cycle exceeds --max-cycle. Lower one or raise the other.")

    def reset(self) -> None:
        layout = self.layout
        self.greens = np.zeros((layout.count, layout.phases))
        self.signals = [layout.describe(row) for row in layout.rows]
        self.greens[layout.valid] = [seconds for signal in self.signals for seconds in signal.durations]
        self.sensed: dict[tuple[str, int], int] = {}  # the link of each vehicle at each signal
        self.passed = np.zeros(layout.count * layout.links)  # the vehicles that have left by each link in this period
        self.since: float | None = None  # when the period began

    def decide(self, traffic: Traffic) -> tuple[Array, Array]:
        sensed = dict(zip(zip(traffic.ids, traffic.signal.tolist(), strict=True), traffic.link.tolist(), strict=True))
        np.add.at(self.passed, [self.sensed[gone] for gone in self.sensed.keys() - sensed.keys()], 1)
        self.sensed = sensed
        if self.since is None:
            self.since = traffic.time
        elif traffic.time - self.since >= self.options.period:
            self.retime(self.passed.reshape(self.layout.count, -1) * 3600 / (traffic.time - self.since))
            self.passed[:] = 0
            self.since = traffic.time
        rows = self.layout.rows
        over = (traffic.elapsed >= self.greens[rows, traffic.phase]) | ~traffic.mask[rows, traffic.phase]
        phases = np.where(over, traffic.next_in_cycle(), traffic.phase)
        return phases, self.greens[rows, phases]

    def retime(self, flows: Array) -> None:
        """Work out every signal's greens from the `flows` [S, K], in vehicles per hour."""
        layout, options = self.layout, self.options
        for row, signal in enumerate(self.signals):
            phases = len(signal.greens)
            ratios = np.zeros(phases)
            for approach in range(layout.approaches):
                arriving = flows[row] * (layout.link_approach[row] == approach) * ~layout.link_crossing[row]
                service = layout.service[row, :phases]
                phase = ((service > 0) @ arriving * 1000 + service @ arriving).argmax()
                ratios[phase] = max(ratios[phase], arriving.sum() / options.saturation_flow)
            lost = sum(signal.change(phase, (phase + 1) % phases).milliseconds for phase in range(phases)) / 1000
            # A phase that is no approach's main one still takes its minimum green.
            lost += np.where(ratios > 0, START_UP, signal.min_greens).sum()
            greens = webster_greens(ratios, lost, options.min_cycle, options.max_cycle) + START_UP
            self.greens[row, :phases] = greens.clip(layout.timing.min_green, signal.timing.max_green)
