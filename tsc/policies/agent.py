"""An algorithm with its weights, as a policy."""

from collections.abc import Callable

import numpy as np

from tsc.algorithms._contract import check_act
from tsc.algorithms._options import is_joint
from tsc.algorithms.base import Act, Algorithm, Exploration
from tsc.arrays import Array, Arrays
from tsc.controllers.base import Controller
from tsc.mdp.decisions import Decisions, Moment
from tsc.mdp.task import Task
from tsc.policies.base import Choice, Policy
from tsc.sensing.traffic import Traffic


class Agent(Policy):
    """Observes the traffic, has an algorithm act on that, and turns its actions into phases.

    An actor sets these attributes while it trains.

    Attributes:
        weights: Those that act.
        explore: How the algorithm is to explore. None in validation and tests.
        adviser: The rule that picks the phases during warm-up.
        log: Takes each moment, with the action, the state before it and its log-probability.
    """

    how_to_score = "Return them as tsc.Act(action, scores=...)"
    decisions: Decisions

    def __init__(self, task: Task, algorithm: Algorithm, weights: Arrays, rewards: bool, training: bool) -> None:
        """Prepare for an episode. Rewards are computed only with `rewards`."""
        self.name = type(algorithm).__name__
        self.weights = weights
        self.explore: Exploration | None = None
        self.adviser: Controller | None = None
        self.log: Callable[[Moment, Array, Array, Array | None], None] | None = None
        self._algorithm = algorithm
        self._joint = is_joint(algorithm.options)
        self._picks_durations = algorithm.picks_durations(algorithm.options)
        # In a step of the whole network every signal acts, so one that is not deciding counts as keeping its phase.
        self._idle_signals_stay = self._joint and not self._picks_durations
        self._built_in = type(algorithm).__module__.startswith("tsc.")
        separate = self._built_in and not self._joint  # a user's may read any signal's row, whatever it learns from
        self.decisions = Decisions(task, self._picks_durations, rewards, self._joint and training, separate)
        has_memory = algorithm.state_size > 0 or task.spaces.frames > 1
        # A signal with one legal phase may go unobserved, unless what it saw is kept, or sets the length of its green.
        self._skips_settled = not (rewards or has_memory or self._picks_durations)
        self._legal_phases = np.count_nonzero(task.layout.legal)
        self._state = np.zeros((task.layout.count, algorithm.state_size), np.float32)
        self._action = np.zeros(task.layout.count)

    def decide(self, traffic: Traffic) -> Choice:
        explore = self.explore
        if explore and self.adviser:
            explore = explore._replace(advice=np.asarray(self.adviser.decide(traffic)))
        moment = self.decisions.at(traffic, settled=self._settled(traffic.mask))
        if moment is None:
            return Choice(*self.decisions.actions.requests(traffic, np.zeros_like(traffic.due), self._action))
        seen = moment.with_others_staying(traffic.phase) if self._idle_signals_stay else moment
        act = self._act(seen, explore)
        self._remember(seen, act, traffic.phase)
        phases, durations = self.decisions.actions.requests(traffic, moment.deciding, act.action)
        duration_actions = act.action if self._picks_durations else None
        return Choice(phases, durations, getattr(act, "scores", None), moment, duration_actions)

    def end(self, traffic: Traffic) -> None:
        """Log the last observation, which the episode's last decisions bootstrap from."""
        if self.log is not None and (moment := self.decisions.at(traffic, final=True)):
            self.log(moment, self._action, self._state, None)

    def _settled(self, mask: Array) -> Array | None:
        """Find the signals [S] that have only one legal answer, and so need no observation. None if there are none."""
        if not self._skips_settled or np.count_nonzero(mask) == self._legal_phases:
            return None
        return mask.sum(1) == 1

    def _act(self, moment: Moment, explore: Exploration | None) -> Act:
        """Get the algorithm's actions. During warm-up they follow the adviser, while its state still moves on."""
        act = self._algorithm.act(self.weights, moment.observation, moment.mask, self._state, explore)
        if not self._built_in or self._picks_durations:  # a built-in one can only go wrong by giving NaN as a length
            check_act(self._algorithm, act, moment.deciding, self._state)
        if explore is not None and explore.advice is not None:
            return Act(self._algorithm.warm_up_phases(explore.advice, moment.mask, explore), act.state)
        return act

    def _remember(self, moment: Moment, act: Act, current_phases: Array) -> None:
        """Log a decision, and keep its action and state for the next."""
        self._action = act.action
        if self._idle_signals_stay:
            self._action = np.where(moment.deciding, act.action, current_phases)
        if self.log is not None:
            self.log(moment, self._action, self._state, act.log_probability)
        if act.state is not None:
            acted = moment.deciding | self._joint
            self._state = np.where(acted[:, None], act.state, self._state).astype(np.float32)
