"""The interface of a policy: whatever chooses the phases in one episode. Policies do no I/O."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from tsc.arrays import Array
from tsc.mdp.decisions import Decisions, Moment
from tsc.sensing.traffic import Traffic


class Choice(NamedTuple):
    """What a policy asks of the signals at one moment, and on what grounds."""

    phases: Array  # [S]
    durations: Array | None = None  # [S] seconds of green
    scores: Array | None = None  # [S, P] each phase's worth, if the policy chose by that
    moment: Moment | None = None  # what an agent saw, if any of its signals decided
    duration_actions: Array | None = None  # [S] an agent's actions, from -1 to 1, that gave the `durations`

    def overruled(self, phases: Array, scores: Array) -> "Choice":
        """Give this choice with other `phases` and `scores`."""
        return Choice(phases, self.durations, scores, self.moment, self.duration_actions)


class Policy(ABC):
    """Turns what the sensors saw into a choice. It serves one episode, so no memory or noise carries over.

    Attributes:
        name: The class of the rule or the algorithm, for messages.
        how_to_score: What its author must do for its choices to have scores.
        decisions: An agent's view of the episode, whose rewards the control loop keeps up to date. None for a rule.
    """

    name: str
    how_to_score: str
    decisions: Decisions | None = None

    @abstractmethod
    def decide(self, traffic: Traffic) -> Choice:
        """Choose for all signals. Only those that are `traffic.due` obey."""

    def programs(self) -> str | None:
        """Return the programs by which SUMO runs the signals itself, or None if `decide` runs them."""
        return None

    def end(self, traffic: Traffic) -> None:
        """Take note of the traffic at the end of the episode."""
        return

    def warnings(self) -> list[str]:
        """List what the user should know about how it has chosen so far."""
        return []


class Wrapper(Policy):
    """A policy that changes the choices of another, and is otherwise the same."""

    def __init__(self, inner: Policy) -> None:
        self.inner = inner
        self.name = inner.name
        self.how_to_score = inner.how_to_score
        self.decisions = inner.decisions

    def programs(self) -> str | None:
        return self.inner.programs()

    def end(self, traffic: Traffic) -> None:
        self.inner.end(traffic)

    def warnings(self) -> list[str]:
        return self.inner.warnings()
