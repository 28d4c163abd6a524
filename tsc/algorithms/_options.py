"""The options that the runtime reads from an algorithm. Their class says what kind of experience it learns from."""

from dataclasses import dataclass
from typing import Any

from tsc.errors import InputError
from tsc.options import option
from tsc.schedule import Schedule


@dataclass(frozen=True)
class AlgorithmOptions:
    """The options that every algorithm has.

    Attributes:
        model: The kind of model that `Algorithm.model` makes, or a torch module as `file.py:Net`.
        hidden: The widths of the hidden layers.
        lr: The learning rate, over the course of the training.
        max_grad_norm: The norm to which a gradient is clipped.
    """

    model: str = option(
        "mlp",
        "the model: dense layers, convolutions over cells, a phase scorer, or a torch module as file.py:Net",
        choices=("mlp", "conv", "scorer"),
        or_file=True,
    )
    hidden: tuple[int, ...] = option((64, 64), "widths of the hidden layers", low=1, high=8192)
    lr: Schedule = option("0.001", "learning rate, or its schedule", low=0, search=(1e-4, 3e-3))
    max_grad_norm: float = option(10.0, "limit on the gradient's norm, for each signal that has its own model", above=0)

    def __post_init__(self) -> None:
        if not self.hidden:
            raise InputError("--hidden needs at least one width, as in --hidden 64,64.")


@dataclass(frozen=True)
class ReplayOptions(AlgorithmOptions):
    """The options of an algorithm that learns from a replay of each signal's transitions. Batches are [S, B, ...].

    It also has the fields `model`, `hidden`, `lr` and `max_grad_norm` of every algorithm.

    Attributes:
        batch_size: B, the transitions of each model in an update.
        n_step: How many decisions a transition's reward covers.
        replay_size: The transitions that are kept for each signal. None is 50,000, or what fits in 1 GiB.
        warmup: The transitions that each signal gathers before learning starts. None is one episode's, at most 1,000.
        warmup_rule: The rule that picks phases during warm-up, or "none".
        update_ratio: Updates for each new transition of a signal.
        prioritised: Whether transitions with large errors are replayed more often (Schaul et al., 2016).
        priority_alpha: The exponent that turns an error into a priority.
        priority_beta: The exponent of the importance weights, from 0 for no correction to 1 for a full one.
        actor_priorities: Whether actors compute each transition's first priority, with `Algorithm.errors`.
    """

    batch_size: int = option(32, "transitions per model in an update", low=1, high=65536, search=(32, 256))
    n_step: int = option(3, "decisions that a return covers", low=1, high=100, search=(1, 8))
    replay_size: int | None = option(
        None, "transitions that are kept per signal (default: 50000, or what fits in 1 GiB)", low=1
    )
    warmup: int | None = option(
        None, "transitions per signal before learning (default: one episode's, at most 1000)", low=1
    )
    warmup_rule: str = option(
        "greedy",
        "rule that picks phases during warm-up, unless weights are loaded",
        choices=("greedy", "max-pressure", "rollout", "none"),
    )
    update_ratio: float = option(
        1.0,
        "updates per new transition of a signal; with --share, multiplied by the root of the number of signals",
        above=0,
        high=1000,
        search=(0.25, 2),
    )
    prioritised: bool = option(False, "replay transitions with large errors more often")
    priority_alpha: float = option(0.6, "how strongly priorities count", above=0, high=1)
    priority_beta: Schedule = option(
        "linear:0.4:1", "how fully importance weights correct for priorities", low=0, high=1
    )
    actor_priorities: bool = option(False, "have actors compute first priorities; needs --prioritised")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.actor_priorities and not self.prioritised:
            raise InputError("--actor-priorities needs --prioritised. Add that, or give --no-actor-priorities.")


@dataclass(frozen=True)
class TrajectoryOptions(AlgorithmOptions):
    """The options of an algorithm that learns from each signal's fresh trajectories. Batches are [S, B, T, ...].

    It also has the fields `model`, `hidden`, `lr` and `max_grad_norm` of every algorithm.

    Attributes:
        rollout: T, the decisions in a trajectory.
        trajectories: How many trajectories an actor gathers before it sends them to the learners.
        asynchronous: Whether actors go on with older weights instead of waiting for the learners.
        backlog: How many of the actors' deliveries may wait when asynchronous. Older ones are dropped.
    """

    rollout: int = option(32, "decisions per signal in a trajectory", low=1, high=65536)
    trajectories: int = option(1, "trajectories that an actor gathers; an episode's end sends fewer", low=1, high=1024)
    asynchronous: bool = option(False, "let actors go on with older weights; only a2c and ppo correct for that")
    backlog: int = option(
        8, "actors' deliveries that may wait when asynchronous (at least one per actor); older ones are dropped", low=1
    )


@dataclass(frozen=True)
class TaughtOptions(TrajectoryOptions):
    """The options of an algorithm that learns from large batches of fresh trajectories, after rules have taught it.

    Its batches also have `taught` [S, B, T], which marks the decisions that a rule made.
    """

    backlog: int = option(1, "not used: one batch may wait, and none is dropped", is_flag=False)
    asynchronous: bool = option(False, "let actors gather the next batch during an update")
    batch_size: int = option(2048, "decisions of all signals that an update waits for", low=1, high=1_000_000)
    warmup: int = option(6, "updates that imitate the rules of --warmup-rule, unless weights are loaded", low=0)
    warmup_rule: tuple[str, ...] = option(
        ("greedy", "schedule"),
        "rules that pick phases during warm-up; each episode draws one",
        choices=("greedy", "schedule", "self-control", "max-pressure"),
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.warmup_rule:
            raise InputError("--warmup-rule needs a rule, such as greedy. To learn without one, give --warmup 0.")


@dataclass(frozen=True)
class JointReplayOptions(ReplayOptions):
    """The options of an algorithm that learns from a replay of the whole network's steps. Batches are [B, S, ...].

    A step starts whenever any signal decides. The other fields are those of `ReplayOptions`.

    Attributes:
        batch_size: B, the steps in an update.
        n_step: How many steps a transition's reward covers.
        replay_size: The steps that are kept. None is 50,000, or what fits in 1 GiB.
        warmup: The steps before learning starts. None is one episode's, at most 1,000.
    """

    batch_size: int = option(32, "steps of the whole network in an update", low=1, high=65536, search=(16, 128))
    n_step: int = option(1, "steps that a return covers", low=1, high=100, search=(1, 8))
    replay_size: int | None = option(None, "steps that are kept (default: 50000, or what fits in 1 GiB)", low=1)
    warmup: int | None = option(None, "steps before learning (default: one episode's, at most 1000)", low=1)
    update_ratio: float = option(1.0, "updates per new decision of a signal", above=0, high=1000, search=(0.25, 4))

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.actor_priorities:
            raise InputError("Actors compute no priorities for steps of the whole network. Give --no-actor-priorities.")


@dataclass(frozen=True)
class JointTrajectoryOptions(TrajectoryOptions):
    """The options of an algorithm that learns from the whole network's fresh trajectories.

    Batches are [B, T, S, ...]. A step starts whenever any signal decides. The other fields are those of
    `TrajectoryOptions`.

    Attributes:
        rollout: T, the steps in a trajectory.
    """

    rollout: int = option(32, "steps of the whole network in a trajectory", low=1, high=65536)


def is_joint(options: Any) -> bool:
    """Say whether these are the options of an algorithm that learns from steps of the whole network."""
    return isinstance(options, JointReplayOptions | JointTrajectoryOptions)
