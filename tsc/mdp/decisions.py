"""Follow one episode as agents see it: when each decides, on what, and what its last decision earned."""

import math
from typing import NamedTuple

import numpy as np

from tsc.arrays import Array
from tsc.kernels import compiled
from tsc.mdp.actions import ChooseDuration, ChoosePhase
from tsc.mdp.task import Task
from tsc.sensing.traffic import Traffic, TrueTraffic
from tsc.sim.truth import Truth


class Moment(NamedTuple):
    """Rows are signals. Only those that are `deciding` count."""

    deciding: Array  # [S]
    observation: Array  # [S, inputs]
    mask: Array  # [S, P]
    reward: Array  # [S, rewards] since the signal's last decision, discounted to that decision
    discount: Array  # [S] over the same time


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
    decay = math.pow(gamma, seconds)
    worth = (decay - 1) / math.log(gamma)  # of a rate of 1 over these seconds, at their start
    for signal in range(len(reward)):
        for part in range(len(sampled)):
            mean = (before[signal, part] + rate[signal, part]) / 2 if sampled[part] else rate[signal, part]
            total[signal, part] += mean * seconds
            reward[signal, part] += mean * (discount[signal] * worth)
        discount[signal] *= decay


class Decisions:
    def __init__(self, task: Task, durations: bool, rewards: bool = True, joint: bool = False) -> None:
        """`durations` makes actions lengths of green. Without `rewards` none are sensed.

        With `joint`, every signal's reward and discount run from the last moment, whoever decided then.
        """
        count = task.layout.count
        self.task, self._joint = task, joint
        self.actions = (ChooseDuration if durations else ChoosePhase)(task.layout)
        self._observations, self._rewards = task.parts("observation"), task.parts("reward") if rewards else None
        self._sampled = np.array(
            [not getattr(part, "since_last_call", False) for part in (self._rewards or {}).values()]
        )
        self._frames = np.zeros((count, task.spaces.inputs), np.float32)
        self._reward = np.zeros((count, len(task.options.reward)))
        self._discount = np.ones(count)
        self._rate: Array | None = None
        self._time = 0.0
        self.total = np.zeros_like(self._reward)  # the episode's undiscounted reward

    def at(self, traffic: Traffic, final: bool = False) -> Moment | None:
        """Call after `accrue`, and at the episode's end with `final`. None if no agent decides now."""
        deciding = np.ones(len(self._frames), bool) if final else self.actions.deciding(traffic)
        if not deciding.any():
            return None
        observation = self.task.observe(self._observations, traffic)
        if self.task.spaces.frames > 1:  # the newest frame first
            observation = np.concatenate([observation, self._frames[:, : -observation.shape[1]]], 1)
            self._frames[deciding] = observation[deciding]
        moment = Moment(deciding, observation, traffic.mask, self._reward, self._discount)
        if self._rewards is not None:
            restarting = deciding | self._joint
            self._reward = np.where(restarting[:, None], 0.0, self._reward)
            self._discount = np.where(restarting, 1.0, self._discount)
        return moment

    def accrue(self, truth: Truth) -> None:
        """Between two calls the rate is taken as their mean, unless a reward has measured that mean itself."""
        if self._rewards is None:
            return
        rate, time = self.task.rates(self._rewards, TrueTraffic(truth)), truth.time
        if self._rate is not None:
            seconds, gamma = float(time - self._time), self.task.options.gamma
            _accrue(self._reward, self._discount, self.total, self._rate, rate, self._sampled, seconds, gamma)
        self._rate, self._time = rate, time
