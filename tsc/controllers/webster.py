from dataclasses import dataclass

import numpy as np

from tsc import Array, Controller, InputError, Traffic, option

__all__ = ["Webster"]

START_UP = 2.0  # seconds of each green that are lost while the queue gets moving


def webster_greens(ratios: Array, lost: float, shortest: float, longest: float) -> Array:
    """Seconds of green per phase, from each phase's critical flow ratio and the seconds lost per cycle."""
    total = ratios.sum()
    cycle = np.clip((1.5 * lost + 5) / (1 - total) if total < 1 else longest, shortest, longest)
    return (cycle - lost) * (ratios / total if total > 0 else np.full(len(ratios), 1 / len(ratios)))


class Webster(Controller):
    """Webster's method (1958), worked out again from the flows of each period. It starts on the program's greens.

    Each approach counts for the phase that gives most of its traffic green, and among equals the best protected.
    The defaults are those that sumolights publishes.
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
        self.passed = np.zeros(layout.count * layout.links)
        self.since: float | None = None

    def decide(self, traffic: Traffic) -> tuple[Array, Array]:
        sensed = dict(zip(zip(traffic.ids, traffic.signal.tolist(), strict=True), traffic.link.tolist(), strict=True))
        np.add.at(self.passed, [self.sensed[gone] for gone in self.sensed.keys() - sensed.keys()], 1)
        self.sensed = sensed
        if self.since is None:
            self.since = traffic.time
        elif traffic.time - self.since >= self.options.period:
            self.retime(self.passed.reshape(self.layout.count, -1) * 3600 / (traffic.time - self.since))
            self.passed[:], self.since = 0, traffic.time
        rows = self.layout.rows
        over = (traffic.elapsed >= self.greens[rows, traffic.phase]) | ~traffic.mask[rows, traffic.phase]
        phases = np.where(over, traffic.next_in_cycle(), traffic.phase)
        return phases, self.greens[rows, phases]

    def retime(self, flows: Array) -> None:
        """`flows` [S, K] are vehicles per hour."""
        layout, options = self.layout, self.options
        for row, signal in enumerate(self.signals):
            phases = len(signal.greens)
            ratios = np.zeros(phases)
            for approach in range(layout.approaches):
                own = flows[row] * (layout.link_approach[row] == approach) * ~layout.link_crossing[row]
                service = layout.service[row, :phases]
                phase = ((service > 0) @ own * 1000 + service @ own).argmax()
                ratios[phase] = max(ratios[phase], own.sum() / options.saturation_flow)
            lost = sum(signal.change(phase, (phase + 1) % phases).milliseconds for phase in range(phases)) / 1000
            # A phase that is no approach's main one still takes its minimum green.
            lost += np.where(ratios > 0, START_UP, signal.min_greens).sum()
            greens = webster_greens(ratios, lost, options.min_cycle, options.max_cycle) + START_UP
            self.greens[row, :phases] = greens.clip(layout.timing.min_green, signal.timing.max_green)
