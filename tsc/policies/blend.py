"""Add the scores of the `greedy` rule to a learner's values, where queues are long."""

import numpy as np

from tsc.algorithms.base import Act
from tsc.arrays import Array
from tsc.controllers.greedy import Greedy
from tsc.sensing.traffic import Traffic
from tsc.sim.layout import Layout

_QUEUES = (0.5, 2.0)  # waiting vehicles and pedestrians per lane, between which the rule comes to count fully


class Blend:
    """A learner ends greens too soon in heavy traffic that it has seldom met. The rule lets a queue run out."""

    def __init__(self, layout: Layout, weight: float) -> None:
        self._rule, self._weight = Greedy(layout, Greedy.Options(), np.random.default_rng(0)), weight
        self._lanes = np.maximum((layout.reach > 0).sum(1), 1)

    def act(self, traffic: Traffic, values: Array) -> Act:
        weights = np.interp(traffic.per_signal(traffic.queued) / self._lanes, _QUEUES, (0, self._weight))
        self._rule.decide(traffic)
        assert traffic.scores is not None
        scores = values + weights[:, None] * np.where(traffic.mask, traffic.scores, 0)
        return Act(traffic.best(scores), scores=scores)
