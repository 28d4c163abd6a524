"""What the hub, the workers and the supervisor say to each other."""

from enum import Enum, auto
from typing import Any, NamedTuple

from tsc.arrays import Array, Arrays


class Step(Enum):
    """How a worker's `step` went."""

    WORKED = auto()
    WAITING = auto()
    DONE = auto()


class Weights(NamedTuple):
    """The weights of all signals, as the hub publishes them."""

    version: int
    updates: int
    progress: float  # the share of the budget spent, which sets every schedule
    arrays: Arrays


class Assignment(NamedTuple):
    """An episode that the hub gives an actor to run."""

    kind: str  # train, validation, or stagger: a shortened episode that is neither scored nor counted
    seed: int
    number: int = 0  # among the training episodes of this launch
    skip: float = 0.0  # seconds of the demand that a stagger episode leaves out at its start
    weights: Weights | None = None  # those to validate
    turn: int = 0  # among the run's training episodes, or among those of this validation


class Experience(NamedTuple):
    """What an actor hands in to be learned from, with the counts that progress.csv shows."""

    arrays: Arrays  # transitions or trajectories
    transitions: Array  # [S] how many
    actions: Array  # [S, bins] how often each was taken
    version: int  # of the oldest weights that acted


class EpisodeRecord(NamedTuple):
    """A finished episode, on its way from the actor through the hub to the run folder."""

    row: dict[str, Any]  # of episodes.csv; the actor gives the metrics, and the hub adds the rest
    rewards: Array | None  # [S]
    messages: str
    files: dict[str, bytes]  # the scenario's outputs, from an actor that cannot reach the run folder


class ActorReport(NamedTuple):
    """What an actor tells the hub. `life` and `sequence` let the hub ignore a call that is stale or repeated."""

    life: int
    sequence: int
    version: int
    seconds: dict[str, float]
    experience: Experience | None = None
    result: EpisodeRecord | None = None


class ActorReply(NamedTuple):
    """What the hub answers an actor."""

    done: bool = False  # a successor has taken its place
    go: bool = False  # it may simulate now
    busy: bool = False  # its current assignment stands
    warm: bool = False  # the warm-up is over
    assignment: Assignment | None = None  # a new one
    weights: Weights | None = None  # newer ones than it has


class Round(NamedTuple):
    """The work that the hub gives every learner. The next round opens only when all have finished this one."""

    number: int = 0
    updates: int = 0  # to make
    progress: float = 0.0
    publish: bool = False  # hand in the weights, for the actors
    save: bool = False  # hand in the weights and the state, for a checkpoint
    batch: Arrays | None = None


class RoundResult(NamedTuple):
    """What a learner hands in for a round."""

    number: int
    seconds: dict[str, float]
    metrics: Arrays
    priorities: tuple[Array, Array] | None  # tickets and errors
    weights: Arrays | None
    state: Arrays | None


class TrainingState(NamedTuple):
    """One consistent moment of a run, less its replay."""

    counters: dict[str, Any]
    weights: Arrays | None = None
    state: Arrays | None = None  # optimisers and targets
    best: Arrays | None = None  # the weights that have validated best


class ProgressRows(NamedTuple):
    """Rows for progress.csv, one for each signal."""

    rows: list[dict[str, Any]]


Event = EpisodeRecord | ProgressRows | TrainingState


class Status(NamedTuple):
    """What the hub tells the supervisor."""

    events: list[Event]  # in order, since the last call
    calls: dict[str, int]  # by worker, as a sign of life
    seconds: dict[str, dict[str, float]]  # by worker and activity
    started: bool
    finished: bool  # whether the budget is spent and the last weights are validated
    episodes: int
    updates: int
    progress: float
