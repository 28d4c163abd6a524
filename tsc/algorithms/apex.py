from dataclasses import dataclass

from tsc.algorithms.dqn import DQN, DQNOptions
from tsc.schedule import Schedule

__all__ = ["ApeX"]


@dataclass(frozen=True)
class ApeXOptions(DQNOptions):
    dueling: bool = True
    prioritised: bool = True
    actor_priorities: bool = True
    epsilon: Schedule = Schedule("0.4")
    epsilon_ladder: float = 7.0


class ApeX(DQN):
    """Ape-X (Horgan et al., 2018): DQN with a dueling head, priorities from the actors and a ladder of epsilons.

    Departures: importance weights are annealed, the update ratio ties learners to actors, and a lone actor takes
    another rung of the ladder in each episode.
    """

    Options = ApeXOptions
