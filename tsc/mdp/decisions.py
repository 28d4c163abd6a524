"""Follow one episode as agents see it: when each decides, on what, and what its last decision earned."""

from typing import NamedTuple

import numpy as np

from tsc.arrays import Array
from tsc.mdp.actions import ChooseDuration, ChoosePhase
from tsc.mdp.integral import RewardIntegral
from tsc.mdp.task import Task
from tsc.sensing.traffic import Traffic
from tsc.sim.episode import Episode
from tsc.sim.truth import Truth


class Moment(NamedTuple):
    """What the agents see when some of them decide. Rows are signals, and only those that are `deciding` count."""

    deciding: Array  # [S]
    observation: Array  # [S, inputs]
    mask: Array  # [S, P]
    reward: Array  # [S, rewards] since the signal's last decision, discounted to that decision
    discount: Array  # [S] over the same time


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
        self._integral = RewardIntegral(task) if rewards else None
        self._frames = np.zeros((count, task.spaces.inputs), np.float32)
        self._reward = np.zeros((count, len(task.options.reward)))
        self._discount = np.ones(count)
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
        if self._integral is not None:
            restarting = deciding | self._joint
            self._reward = np.where(restarting[:, None], 0.0, self._reward)
            self._discount = np.where(restarting, 1.0, self._discount)
        return moment

    def follow(self, episode: Episode) -> None:
        """Have the rewards see each step of an `episode`. Call it before that advances."""
        if self._integral is not None:
            self._integral.follow(episode)

    def accrue(self, truth: Truth, ideal: Traffic | None = None) -> None:
        """Add the rewards since the last call. `ideal` is what the signals see now, if that is the truth."""
        if self._integral is not None:
            self._integral.settle(truth, ideal, self._reward, self._discount, self.total)
