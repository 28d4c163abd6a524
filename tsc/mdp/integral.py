"""Integrate the rewards' rates over the steps of an episode."""

import math

import numpy as np

from tsc.arrays import Array
from tsc.kernels import compiled
from tsc.mdp.task import REWARDS, Sense, Task
from tsc.sensing.traffic import Traffic, TrueTraffic
from tsc.sim.episode import Episode
from tsc.sim.truth import Truth

_PLAIN, _DISCOUNTED = 0, 1  # the two sums that are kept of each reward


@compiled
def _integrate(sums: Array, rates: Array, columns: Array, start: float, end: float, gamma: float) -> None:
    """Add to `sums` what constant `rates` earn between two times.

    Args:
        sums: [2, S, rewards] undiscounted, and discounted to the time 0.
        rates: [S, C] the rates of some of the rewards.
        columns: [C] the places of those among all rewards.
        start: Seconds after the time 0.
        end: The same, for the end.
        gamma: The discount per second.
    """
    worth = (math.pow(gamma, end) - math.pow(gamma, start)) / math.log(gamma)  # of a rate of 1
    for signal in range(len(rates)):
        for at, column in enumerate(columns):
            sums[_PLAIN, signal, column] += rates[signal, at] * (end - start)
            sums[_DISCOUNTED, signal, column] += rates[signal, at] * worth


@compiled
def _hand_over(sums: Array, reward: Array, discount: Array, total: Array, decay: float) -> None:
    """Move an interval's `sums` into `reward` and `total`, and lower `discount` by the interval's `decay`."""
    for signal in range(len(reward)):
        for column in range(reward.shape[1]):
            total[signal, column] += sums[_PLAIN, signal, column]
            reward[signal, column] += sums[_DISCOUNTED, signal, column] * discount[signal]
        discount[signal] *= decay
    sums[:] = 0.0


class RewardIntegral:
    """What the rewards of one episode have earned since the last moment at which some signal decided.

    A rate is read after each step, before any lamp changes, and counts for that step. It thus has the speeds at which
    SUMO moved the vehicles and the lamps that they saw, as SUMO's records do. A reward with `since_last_call` keeps
    count itself, so it is asked only when a signal decides, and SUMO may take all steps until then at once.
    """

    def __init__(self, task: Task) -> None:
        self._task, self._gamma = task, task.options.gamma
        parts = task.parts("reward")
        is_mean = np.array([getattr(part, "since_last_call", False) for part in parts.values()], bool)
        self._rates: dict[str, Sense] = {}
        self._means: dict[str, Sense] = {}
        for (name, part), mean in zip(parts.items(), is_mean, strict=True):
            (self._means if mean else self._rates)[name] = part
        self._rate_columns, self._mean_columns = np.flatnonzero(~is_mean), np.flatnonzero(is_mean)
        self._shares_arrays = self._means.keys() <= REWARDS.keys()  # a user's reward might write into them
        self._sums = np.zeros((2, task.layout.count, len(parts)))
        self._settled_at = self._stepped_at = math.nan
        self._has_asked_means = False
        self.period = math.inf

    def follow(self, episode: Episode) -> None:
        """Start at the `episode`'s present time, and observe each of its steps if some reward is a rate."""
        self._settled_at = self._stepped_at = episode.time
        if self._rates:
            self.period = episode.site.scenario.step
            episode.add(self)

    def observe(self, episode: Episode) -> None:
        """Add the step that has just ended."""
        truth = episode.look()
        rates = self._task.rates(self._rates, TrueTraffic(truth))
        start, end = self._stepped_at - self._settled_at, truth.time - self._settled_at
        _integrate(self._sums, rates, self._rate_columns, start, end, self._gamma)
        self._stepped_at = truth.time

    def settle(self, truth: Truth, ideal: Traffic | None, reward: Array, discount: Array, total: Array) -> None:
        """Hand over what was earned since the last call, by changing the last three arguments in place.

        Args:
            truth: The present moment.
            ideal: What the signals see now, if that is the truth.
            reward: [S, rewards] discounted to each signal's last decision.
            discount: [S] from that decision to the last call.
            total: [S, rewards] undiscounted.
        """
        seconds = truth.time - self._settled_at
        if self._means:
            means = self._task.rates(self._means, TrueTraffic(truth, ideal if self._shares_arrays else None))
            if self._has_asked_means:  # the first answer has no last call to count from
                _integrate(self._sums, means, self._mean_columns, 0.0, seconds, self._gamma)
            self._has_asked_means = True
        _hand_over(self._sums, reward, discount, total, self._gamma**seconds)
        self._settled_at = truth.time
