"""Ape-X: DQN for many actors."""

from dataclasses import dataclass

from tsc.algorithms.dqn import DQN, DQNOptions
from tsc.schedule import Schedule

__all__ = ["ApeX"]


@dataclass(frozen=True)
class ApeXOptions(DQNOptions):
    """DQN's options, with the defaults of Ape-X."""

    dueling: bool = True
    prioritised: bool = True
    actor_priorities: bool = True
    epsilon: Schedule = Schedule("0.4")
    epsilon_ladder: float = 7.0


class ApeX(DQN):
    """Ape-X (Horgan et al., 2018): DQN with dueling heads, prioritised replay, and an exploration rate for each actor.

    The actors compute the first priority of each transition.

    It departs from the paper in that importance weights are annealed, `--update-ratio` ties the learners' pace to the
    actors', and a lone actor takes another of the exploration rates in each episode.
    """

    Options = ApeXOptions
