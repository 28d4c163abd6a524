"""Trained weights in control of one episode."""

from collections.abc import Callable

import numpy as np

from tsc.algorithms._contract import check_act
from tsc.algorithms.base import Act, Algorithm, Exploration, is_joint
from tsc.algorithms.phase_dqn import greedy_weight
from tsc.arrays import Array, Arrays
from tsc.controllers.base import Controller
from tsc.mdp.decisions import Decisions, Moment
from tsc.mdp.task import Task
from tsc.policies.blend import Blend
from tsc.policies.guard import Guard
from tsc.sensing.traffic import Traffic


class Agent:
    """A new one is made for each episode, so no memory or noise carries over."""

    def __init__(self, task: Task, algorithm: Algorithm, weights: Arrays, rewards: bool, training: bool) -> None:
        self.algorithm, self.weights = algorithm, weights
        self._joint, durations = is_joint(algorithm.options), algorithm.picks_durations(algorithm.options)
        self._held = self._joint and not durations  # whether a signal that is not deciding counts as keeping its phase
        self.decisions = Decisions(task, durations, rewards, self._joint and training)
        self.state = np.zeros((task.layout.count, algorithm.state_size), np.float32)
        self.moment: Moment | None = None  # of the last call, if any signal decided
        self.action = np.zeros(task.layout.count)
        self._guard: Guard | None = None  # of an algorithm that always wants one
        weight = 0 if training else greedy_weight(algorithm.options)
        self._blend = Blend(task.layout, weight) if weight else None
        # An actor sets these for a training episode.
        self.explore: Exploration | None = None
        self.adviser: Controller | None = None  # the rule that picks phases during warm-up
        self.log: Callable[[Moment, Array, Array, Array | None], None] | None = None  # a writer's `add`

    def decide(self, traffic: Traffic) -> tuple[Array, Array | None]:
        explore = self.explore
        if explore and self.adviser:
            explore = explore._replace(advice=np.asarray(self.adviser.decide(traffic)))
        moment = self.moment = self.decisions.at(traffic)
        if moment is None:
            return self.decisions.actions.requests(traffic, np.zeros_like(traffic.due), self.action)
        if self._held:
            staying = np.arange(traffic.layout.phases) == traffic.phase[:, None]
            moment = moment._replace(mask=np.where(moment.deciding[:, None], moment.mask, staying))
        if explore is None and (scores := self.algorithm.guarded_scores(self.weights, moment.observation)) is not None:
            self._guard = self._guard or Guard(traffic.layout)
            act = Act(self._guard.choose(traffic, scores))
        else:
            act = self.algorithm.act(self.weights, moment.observation, moment.mask, self.state, explore)
        check_act(self.algorithm, act, moment.deciding, self.state)
        if self._blend and act.scores is not None:
            act = self._blend.act(traffic, act.scores)._replace(state=act.state)
        if explore is not None and explore.advice is not None:
            act = Act(self.algorithm.warm_up_phases(explore.advice, moment.mask, explore), act.state)
        self.action, traffic.scores = act.action, getattr(act, "scores", None)
        if self._held:
            self.action = np.where(moment.deciding, self.action, traffic.phase)
        if self.log is not None:
            self.log(moment, self.action, self.state, act.log_probability)
        if act.state is not None:
            self.state = np.where((moment.deciding | self._joint)[:, None], act.state, self.state).astype(np.float32)
        return self.decisions.actions.requests(traffic, moment.deciding, act.action)

    def end(self, traffic: Traffic) -> None:
        """Log the last observation, which the episode's last decisions bootstrap from."""
        if self.log is not None and (moment := self.decisions.at(traffic, final=True)):
            self.log(moment, self.action, self.state, None)
