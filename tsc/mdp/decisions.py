"""Follow one episode as agents see it: when each decides, on what, and what its last decision earned."""

import math
from typing import NamedTuple

import numpy as np

from tsc.arrays import Array
from tsc.kernels import compiled
from tsc.mdp.actions import ChooseDuration, ChoosePhase
from tsc.mdp.task import REWARDS, Task
from tsc.sensing.traffic import Traffic, TrueTraffic
from tsc.sim.truth import Truth


class Moment(NamedTuple):
    """What the agents see when some of them decide. Rows are signals, and only those that are `deciding` count."""

    deciding: Array  # [S]
    observation: Array  # [S, inputs]
    mask: Array  # [S, P]
    reward: Array  # [S, rewards] since the signal's last decision, discounted to that decision
    discount: Array  # [S] over the same time

    def with_others_staying(self, phases: Array) -> "Moment":
        """Allow each signal that is not deciding only its entry of `phases` [S], as in a step of the whole network."""
        staying = np.arange(self.mask.shape[1]) == phases[:, None]
        return self._replace(mask=np.where(self.deciding[:, None], self.mask, staying))


@compiled
def _accrue(
    reward: Array,
    discount: Array,
    total: Array,
    before: Array,
    rate: Array,
    sampled: Array,
    seconds: float,
    gamma: float,
) -> None:
    """Add the rewards of an interval to `reward` and `total`, and lower `discount` by its length, all in place.

    Args:
        reward: [S, rewards] discounted to each signal's last decision.
        discount: [S] from that decision to the start of the interval.
        total: [S, rewards] undiscounted.
        before: [S, rewards] the rates at the start of the interval.
        rate: [S, rewards] the rates at its end.
        sampled: [rewards] whether a rate is that of a moment, and not already the interval's mean.
        seconds: The interval's length.
        gamma: The discount per second.
    """
    decay = math.pow(gamma, seconds)
    worth = (decay - 1) / math.log(gamma)  # of a rate of 1 over these seconds, at their start
    for signal in range(len(reward)):
        for part in range(len(sampled)):
            mean = (before[signal, part] + rate[signal, part]) / 2 if sampled[part] else rate[signal, part]
            total[signal, part] += mean * seconds
            reward[signal, part] += mean * (discount[signal] * worth)
        discount[signal] *= decay


class Decisions:
    """The observations and rewards of one episode, kept from each signal's decision to its next.

    Attributes:
        actions: Says when signals decide, and turns their actions into requests.
        made: The number of decisions so far, by all signals.
        total: [S, rewards] the undiscounted rewards so far.
    """

    def __init__(
        self, task: Task, durations: bool, rewards: bool = True, joint: bool = False, separate: bool = False
    ) -> None:
        """Start an episode.

        Args:
            task: What agents observe and are rewarded for.
            durations: Whether actions are lengths of green, and not phases.
            rewards: Whether to compute rewards at all.
            joint: Whether every signal's reward and discount run from the last moment, whoever decided then.
            separate: Whether each signal acts on its row alone, so that only the deciding signals need be observed.
        """
        count = task.layout.count
        self.task, self._joint = task, joint
        self._separate = separate
        self.actions = ChooseDuration(task.layout) if durations else ChoosePhase(task.layout)
        self._observations = task.parts("observation")
        self._rewards = task.parts("reward") if rewards else None
        self._sampled = np.array(
            [not getattr(part, "since_last_call", False) for part in (self._rewards or {}).values()]
        )
        self._shares_arrays = set(task.options.reward) <= REWARDS.keys()  # a user's reward might write into them
        self._frames = np.zeros((count, task.spaces.inputs), np.float32)
        self._reward = np.zeros((count, len(task.options.reward)))
        self._discount = np.ones(count)
        self._rate: Array | None = None
        self._time = 0.0
        self.made = 0
        self.total = np.zeros_like(self._reward)

    def at(self, traffic: Traffic, final: bool = False, settled: Array | None = None) -> Moment | None:
        """Observe the traffic, and hand the deciding signals their rewards. Returns None if no signal decides now.

        Call it after `accrue`. At the episode's end, `final` makes every signal decide. Separate signals that are
        `settled` [S] decide unobserved.
        """
        deciding = np.ones(len(self._frames), bool) if final else self.actions.deciding(traffic)
        count = int(np.count_nonzero(deciding))
        if not count:
            return None
        self.made += count
        needed = None
        if self._separate:
            needed = deciding if settled is None else deciding & ~settled
        observation = self.task.observe(self._observations, traffic, needed)
        if self.task.spaces.frames > 1:  # the newest frame first
            observation = np.concatenate([observation, self._frames[:, : -observation.shape[1]]], 1)
            self._frames[deciding] = observation[deciding]
        moment = Moment(deciding, observation, traffic.mask, self._reward, self._discount)
        if self._rewards is not None:
            restarting = deciding | self._joint
            self._reward = np.where(restarting[:, None], 0.0, self._reward)
            self._discount = np.where(restarting, 1.0, self._discount)
        return moment

    def accrue(self, truth: Truth, ideal: Traffic | None = None) -> None:
        """Add the rewards since the last call.

        The rate in between is the mean of those at both calls, unless a reward has measured that mean itself.
        `ideal` is what the signals see now, if that is the truth.
        """
        if self._rewards is None:
            return
        rate = self.task.rates(self._rewards, TrueTraffic(truth, ideal if self._shares_arrays else None))
        if self._rate is not None:
            seconds, gamma = float(truth.time - self._time), self.task.options.gamma
            _accrue(self._reward, self._discount, self.total, self._rate, rate, self._sampled, seconds, gamma)
        self._rate, self._time = rate, truth.time
