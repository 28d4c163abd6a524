"""What the hub, the workers and the supervisor say to each other."""

from enum import Enum, auto
from typing import Any, NamedTuple, Protocol

import numpy as np

from tsc.arrays import Array, Arrays


class Step(Enum):
    """How a worker's `step` went."""

    WORKED = auto()
    WAITING = auto()
    DONE = auto()


class Worker(Protocol):
    seconds: dict[str, float]  # by activity

    def setup(self) -> None: ...
    def step(self) -> Step: ...
    def close(self) -> None: ...


class Weights(NamedTuple):
    version: int
    updates: int
    progress: float  # the share of the budget spent, which sets every schedule
    parts: tuple[Arrays, ...]  # one per learner

    def joined(self) -> Arrays:
        return join(self.parts)


def join(parts: tuple[Arrays, ...]) -> Arrays:
    return parts[0] if len(parts) == 1 else {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}


class Assignment(NamedTuple):
    kind: str  # train, validation, or stagger: a shortened episode that is neither scored nor counted
    seed: int
    number: int = 0
    skip: float = 0.0
    weights: Weights | None = None  # those to validate


class Experience(NamedTuple):
    arrays: Arrays  # transitions or trajectories
    transitions: Array  # [S]
    actions: Array  # [S, bins]
    version: int  # of the oldest weights that acted


class Result(NamedTuple):
    """The end of an assignment."""

    metrics: dict[str, float]
    rewards: Array | None  # [S]
    messages: str
    files: dict[str, bytes]  # the scenario's outputs, from an actor that cannot reach the run folder


class Report(NamedTuple):
    """From an actor. `life` and `sequence` let the hub ignore a call that is stale or repeated."""

    life: int
    sequence: int
    version: int
    seconds: dict[str, float]
    experience: Experience | None = None
    result: Result | None = None


class Orders(NamedTuple):
    """To an actor."""

    done: bool = False  # a successor has taken its place
    go: bool = False
    busy: bool = False  # its current assignment stands
    warm: bool = False
    assignment: Assignment | None = None
    weights: Weights | None = None


class Round(NamedTuple):
    """To every learner. The next round opens only when all have finished this one."""

    number: int
    updates: int  # to make
    progress: float
    publish: bool = False
    save: bool = False
    batch: Arrays | None = None


class Outcome(NamedTuple):
    """From a learner."""

    number: int
    seconds: dict[str, float]
    metrics: Arrays
    priorities: tuple[Array, Array] | None  # tickets and errors
    weights: Arrays | None
    state: Arrays | None


class Snapshot(NamedTuple):
    """One consistent moment of a run, less its replay."""

    counters: dict[str, Any]
    weights: Arrays | None = None
    state: Arrays | None = None
    best: Arrays | None = None


class Episode(NamedTuple):
    row: dict[str, Any]
    messages: str
    files: dict[str, bytes]


class Progress(NamedTuple):
    rows: list[dict[str, Any]]


Event = Episode | Progress | Snapshot


class Status(NamedTuple):
    """To the supervisor."""

    events: list[Event]  # in order, since the last call
    calls: dict[str, int]  # by worker, as a sign of life
    seconds: dict[str, dict[str, float]]  # by worker and activity
    started: bool
    finished: bool
    episodes: int
    updates: int
    progress: float
