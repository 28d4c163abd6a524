"""Add the scores of the `greedy` rule to those of another policy, where queues are long."""

import numpy as np

from tsc.arrays import Array
from tsc.controllers.greedy import Greedy
from tsc.kernels import compiled
from tsc.policies.base import Choice, Policy, Wrapper
from tsc.sensing.traffic import Traffic
from tsc.sim.layout import Layout

_QUEUES = (0.5, 2.0)  # waiting vehicles and pedestrians per lane


@compiled
def _has_long_queue(link: Array, wait: Array, ready: Array, lanes: Array, links: int) -> bool:
    """Say whether so many stand at any `ready` signal that the rule gets a share there."""
    standing = np.zeros(len(lanes))
    for at in range(len(link)):
        signal = link[at] // links
        standing[signal] += wait[at] > 0
        if ready[signal] and standing[signal] / lanes[signal] > _QUEUES[0]:
            return True
    return False


class Blend(Wrapper):
    """Chooses by a policy's scores plus a share of `greedy`'s.

    A value learner ends greens too soon in heavy traffic that it has seldom met, whereas the rule lets a queue run out.
    The rule's share grows with the queue: it is 0 at half a vehicle per lane, and `weight` from two.
    """

    def __init__(self, inner: Policy, layout: Layout, weight: float) -> None:
        super().__init__(inner)
        self._greedy = Greedy(layout, Greedy.Options(), np.random.default_rng(0))
        self._weight = weight
        self._lanes = np.maximum((layout.reach > 0).sum(1), 1)

    def decide(self, traffic: Traffic) -> Choice:
        choice = self.inner.decide(traffic)
        if choice.scores is None:
            return choice
        scores = choice.scores
        if _has_long_queue(traffic.link, traffic.wait, traffic.ready, self._lanes, traffic.layout.links):
            shares = np.interp(traffic.per_signal(traffic.queued) / self._lanes, _QUEUES, (0, self._weight))
            scores = scores + shares[:, None] * np.where(traffic.mask, self._greedy.scores(traffic), 0)
        return choice.overruled(traffic.best(scores), scores)
