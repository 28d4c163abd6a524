"""All that a training run's workers need to know. It travels to every process."""

import os
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from tsc.algorithms.base import Algorithm
from tsc.mdp.task import Task
from tsc.options import option
from tsc.policies.config import PolicyConfig
from tsc.runtime.rotation import Rotation
from tsc.schedule import Schedule
from tsc.sim.metrics import DELAY, Metric, mean_over_scenarios
from tsc.sim.site import Site

DEFAULT_EPISODES = 30
DEFAULT_UPDATES = 4000  # of a training without actors
STALL_SECONDS = 300.0
ALL_SIGNALS = "all"


def cores() -> int:
    """Count the cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class TrainOptions:
    """What a training does: its budget, where it starts from, and how it is validated."""

    episodes: int | None = option(None, f"episodes over all actors (default with no budget: {DEFAULT_EPISODES})", low=1)
    updates: int | None = option(None, f"updates per signal (default with --actors 0: {DEFAULT_UPDATES})", low=0)
    minutes: float | None = option(None, "wall time; the first budget reached ends the run", above=0)
    seed: int = option(0, "fixes initial weights, exploration and episode seeds", low=0)
    load_weights: str | None = option(None, "a run whose weights to start from, or pretrained", paths=True)
    load_replay: tuple[str, ...] = option(
        (), "runs whose experience to start with; they bring their scenarios as a default", paths=True
    )
    publish_interval: int = option(40, "updates between new weights for the actors (replay algorithms)", low=1)
    validate_every: int = option(20, "training episodes between validations; 0 for none", low=0)
    validation_episodes: int = option(2, "episodes in each validation", low=1, high=1000)
    metric: str = option("delay", "the column of the score, or file.py:function, by which validation picks the weights")
    scale_schedule: Schedule = option("1", "a further factor on the demand of training episodes", above=0, high=100)
    validate_on: tuple[str, ...] = option(
        (), "scenarios to validate on, and never train on (default: every tenth of --scenario, at most 20)", paths=True
    )
    mix: tuple[str, ...] = option(
        (), "timings and conditions that episodes take in turn, as in '' 'timing=resco sensors=camera'", whole=True
    )


@dataclass(frozen=True)
class RuntimeOptions:
    """How a run is carried out. These may change when it is resumed."""

    actors: int | None = option(None, "simulation processes (default: one per core, at most 8)", low=0, high=10000)
    learners: int | None = option(None, "learner processes (default: one per four actors)", low=1)
    backend: str = option("processes", "where the workers run", choices=("processes", "inline", "ray"))
    ray_address: str | None = option(None, "the Ray cluster to join (default: start one on this machine)")
    device: str = option("cpu", "where learners compute", choices=("cpu", "cuda", "auto"))
    save_interval: float = option(60.0, "seconds between checkpoints", above=0)
    max_restarts: int = option(3, "faults of one worker that the run recovers from", low=0)
    stall_timeout: float = option(STALL_SECONDS, "seconds of silence after which a worker is restarted", low=1)
    tensorboard: bool = option(False, "also write TensorBoard events, to tensorboard/ in the run folder")


@dataclass(frozen=True)
class Job:
    """A training that has passed all checks, with every default filled in."""

    site: Site
    policy: PolicyConfig
    training: TrainOptions
    runtime: RuntimeOptions
    folder: Path | None = None  # where actors leave a scenario's outputs; None if they cannot reach it
    launch: int = 0  # how often the run's workers were started before
    rotation: Rotation | None = None  # with one, `site` only gives the model its shape
    metric: Metric = DELAY  # the one that `training` names

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        """Leave the cached parts behind: they may be of classes from a user's file."""
        return Job, tuple(getattr(self, field.name) for field in fields(self))

    @cached_property
    def task(self) -> Task:
        return self.policy.task_at(self.site.layout)

    @cached_property
    def options(self) -> Any:
        """The algorithm's options."""
        return self.policy.controller.options

    def algorithm(self) -> Algorithm:
        """Build a new instance of the algorithm."""
        algorithm = self.policy.algorithm(self.task, many_networks=self.rotation is not None)
        algorithm.offline = not self.actors
        return algorithm

    @cached_property
    def durations(self) -> bool:
        return self.policy.durations

    @property
    def actors(self) -> int:
        return self.runtime.actors or 0

    @property
    def signals(self) -> list[str]:
        """The ids of the signals that the hub and the learners keep apart."""
        return [ALL_SIGNALS] if self.rotation else self.site.layout.ids

    @property
    def most_signals(self) -> int:
        """How many signals a step of the whole network has room for."""
        return self.rotation.most_signals if self.rotation else self.site.layout.count

    def mean_score(self, scores: list[float]) -> float:
        """Average the scores of a validation's episodes."""
        return mean_over_scenarios(scores) if self.rotation else sum(scores) / len(scores)

    @cached_property
    def shares(self) -> list[range]:
        """The signals of each learner."""
        parts = np.array_split(np.arange(len(self.signals)), self.runtime.learners or 1)
        return [range(part[0], part[-1] + 1) for part in parts]

    def rng(self, *purpose: int) -> np.random.Generator:
        """Make the random generator for one `purpose`, which follows from the seed and the launch."""
        return np.random.default_rng([self.training.seed, self.launch, *purpose])
