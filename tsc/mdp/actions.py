"""What an agent's action means: the next phase, or the length of the current green."""

import math

import numpy as np

from tsc.arrays import Array
from tsc.sensing.traffic import Traffic
from tsc.sim.layout import Layout

_CALLING_METRES = 50.0  # before the stop line, within which a moving vehicle calls for a green


class ChoosePhase:
    """An action is the next phase. A signal decides whenever it could change."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout

    def deciding(self, traffic: Traffic) -> Array:
        """Say which signals [S] need an action now."""
        return traffic.ready

    def requests(self, traffic: Traffic, deciding: Array, actions: Array) -> tuple[Array, Array | None]:
        """Turn actions into the phases to ask for. There are no durations."""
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
        self._asked = np.zeros(layout.count, bool)  # whether the current green has been given its length

    def seconds(self, actions: Array) -> Array:
        """Convert actions from -1 to 1 into seconds of green."""
        return self.shortest * (self.longest / self.shortest) ** ((np.clip(actions, -1, 1) + 1) / 2)

    def action_for(self, seconds: float) -> float:
        """Find the action that asks for a green of so many `seconds`, or for the nearest length that one can."""
        if seconds <= self.shortest or seconds >= self.longest:
            return -1.0 if seconds <= self.shortest else 1.0
        return 2 * math.log(seconds / self.shortest, self.longest / self.shortest) - 1

    def deciding(self, traffic: Traffic) -> Array:
        """Say which signals [S] need an action now: those whose green has no length yet."""
        return traffic.ready & ~self._asked

    def note(self, deciding: Array, change: Array) -> None:
        """Note that the signals [S] that are `deciding` have a length for their green, unless they now `change`."""
        self._asked = (self._asked | deciding) & ~change

    def requests(self, traffic: Traffic, deciding: Array, actions: Array) -> tuple[Array, Array | None]:
        """Turn actions into the phases [S] to ask for, and their seconds [S], which are NaN where none are set now.

        An action gives the length of the green that is shown. A signal asks for the next green once that has passed,
        or when it may not stay.
        """
        layout = self.layout
        seconds = self.seconds(actions)
        forced = ~traffic.mask[layout.rows, traffic.phase]
        over = ~deciding | (seconds < traffic.elapsed + layout.timing.step / 2)
        wanted = self._called_phases(traffic)
        change = traffic.due & (forced | (over & wanted.any(1)))
        self.note(deciding, change)
        phases = np.where(change, traffic.next_in_cycle(wanted), traffic.phase)
        return phases, np.where(deciding & ~change, seconds, np.nan)

    def _called_phases(self, traffic: Traffic) -> Array:
        """Say which allowed phases [S, P] would serve someone near or waiting better than the current one does."""
        service = self.layout.service
        current = service[self.layout.rows, traffic.phase]
        calls = traffic.per_link(traffic.queued | (traffic.distance < _CALLING_METRES)) > 0
        # A link that already has a yielding green calls for a protected one only once someone stands there.
        calls &= (current == 0) | (traffic.queue > 0)
        return ((service > current[:, None]) & calls[:, None]).any(2) & traffic.mask
