"""What an agent's action means: the next phase, or the length of the current green."""

import numpy as np

from tsc.arrays import Array
from tsc.sensing.traffic import Traffic
from tsc.sim.layout import Layout

_CALLING_METRES = 50.0


class ChoosePhase:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout

    def deciding(self, traffic: Traffic) -> Array:
        return traffic.ready

    def requests(self, traffic: Traffic, deciding: Array, actions: Array) -> tuple[Array, Array | None]:
        return actions, None


class ChooseDuration:
    """When a green has had its minimum, the agent sets its whole length: -1 is the minimum and 1 the maximum green.

    The scale is logarithmic, since a second matters more to a short green. Greens follow in the program's order,
    skipping those that nobody needs; if nobody needs another, the current one stays.
    """

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.shortest = layout.timing.min_green
        self.longest = layout.timing.longest_green
        self._asked = np.zeros(layout.count, bool)

    def seconds(self, actions: Array) -> Array:
        return self.shortest * (self.longest / self.shortest) ** ((np.clip(actions, -1, 1) + 1) / 2)

    def deciding(self, traffic: Traffic) -> Array:
        return traffic.due & ~self._asked

    def requests(self, traffic: Traffic, deciding: Array, actions: Array) -> tuple[Array, Array | None]:
        layout, seconds = self.layout, self.seconds(actions)
        forced = ~traffic.mask[layout.rows, traffic.phase]
        over = ~deciding | (seconds < traffic.elapsed + layout.timing.step / 2)
        calls = traffic.per_link(traffic.queued | (traffic.distance < _CALLING_METRES)) > 0
        better = layout.service > layout.service[layout.rows, traffic.phase][:, None]
        # A link that already has a yielding green calls for a protected one only once someone stands there.
        calls &= (layout.service[layout.rows, traffic.phase] == 0) | (traffic.queue > 0)
        wanted = (better & calls[:, None]).any(2) & traffic.mask
        change = traffic.due & (forced | (over & wanted.any(1)))
        self._asked = (self._asked | deciding) & ~change
        phases = np.where(change, traffic.next_in_cycle(wanted), traffic.phase)
        return phases, np.where(deciding & ~change, seconds, np.nan)
