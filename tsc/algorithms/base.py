"""The interface of a learning algorithm, and the options that the runtime reads from it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from tsc import plugins
from tsc.algorithms._contract import describe, wrong_return
from tsc.arrays import Array, Arrays
from tsc.errors import InputError
from tsc.mdp.task import Spaces
from tsc.nn.models import Convolution, Model
from tsc.nn.module import ModuleModel
from tsc.nn.ops import Tensor
from tsc.nn.scorer import Scorer
from tsc.nn.trainable import Trainable
from tsc.options import option
from tsc.schedule import Schedule


@dataclass(frozen=True)
class AlgorithmOptions:
    model: str = option(
        "mlp",
        "dense layers, convolutions over cells first, a phase scorer, or a torch module as file.py:Net",
        choices=("mlp", "conv", "scorer"),
        or_file=True,
    )
    hidden: tuple[int, ...] = option((64, 64), "widths of the hidden layers", low=1, high=8192)
    lr: Schedule = option("0.001", "learning rate, or its schedule", low=0, search=(1e-4, 3e-3))
    max_grad_norm: float = option(10.0, "limit on each signal's gradient norm", above=0)

    def __post_init__(self) -> None:
        if not self.hidden:
            raise InputError("--hidden needs at least one width, as in --hidden 64,64.")


@dataclass(frozen=True)
class ReplayOptions(AlgorithmOptions):
    """For an algorithm that learns from a replay. Its batches are [S, B, ...] transitions."""

    batch_size: int = option(32, "transitions per model in an update", low=1, high=65536, search=(32, 256))
    n_step: int = option(3, "decisions that a return covers", low=1, high=100, search=(1, 8))
    replay_size: int | None = option(None, "transitions per signal (default: 50000, or what fits in 1 GiB)", low=1)
    warmup: int | None = option(
        None, "transitions per signal before learning (default: one episode's, at most 1000)", low=1
    )
    warmup_rule: str = option(
        "greedy", "what picks phases until then, unless weights are loaded", choices=("greedy", "max-pressure", "none")
    )
    update_ratio: float = option(
        1.0,
        "updates per new transition of a signal; with --share, times the root of their number",
        above=0,
        high=1000,
        search=(0.25, 2),
    )
    prioritised: bool = option(False, "replay transitions with large errors more often")
    priority_alpha: float = option(0.6, "how strongly priorities count", above=0, high=1)
    priority_beta: Schedule = option("linear:0.4:1", "how fully importance weights correct for them", low=0, high=1)
    actor_priorities: bool = option(False, "have actors compute first priorities; needs --prioritised")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.actor_priorities and not self.prioritised:
            raise InputError("--actor-priorities needs --prioritised. Add that, or give --no-actor-priorities.")


@dataclass(frozen=True)
class TrajectoryOptions(AlgorithmOptions):
    """For an algorithm that learns from fresh experience. Its batches are [S, B, T, ...] trajectories."""

    rollout: int = option(32, "decisions per signal in a trajectory", low=1, high=65536)
    trajectories: int = option(1, "trajectories that an actor gathers before it hands them in", low=1, high=1024)
    asynchronous: bool = option(False, "actors never wait for learners, who correct for the lag with V-trace")
    backlog: int = option(
        8, "hand-ins that may wait when asynchronous (at least one per actor); older ones are dropped", low=1
    )


@dataclass(frozen=True)
class JointReplayOptions(ReplayOptions):
    """For an algorithm that learns from a replay of the whole network's steps. Its batches are [B, S, ...]."""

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
    """For an algorithm that learns from the whole network's fresh experience. Its batches are [B, T, S, ...]."""

    rollout: int = option(32, "steps of the whole network in a trajectory", low=1, high=65536)


def is_joint(options: Any) -> bool:
    return isinstance(options, JointReplayOptions | JointTrajectoryOptions)


class Exploration(NamedTuple):
    rng: np.random.Generator
    progress: float  # the share of the budget that is spent
    rank: float  # the actor's place among all actors, from 0 to 1
    advice: Array | None = None  # a rule's phases, during warm-up


class Act(NamedTuple):
    action: Tensor  # [S] a phase, or a duration from -1 to 1
    state: Tensor = None  # [S, state_size]
    log_probability: Tensor = None  # [S]
    scores: Tensor = None  # [S, P] each phase's worth, for the guard


class Algorithm:
    """Learns one policy per signal, for all its signals at once. It does no I/O.

    `act` runs in actors, on NumPy arrays. `update` runs in learners, on torch tensors. With `--share` the weights
    have one row, and `update` gets the experience of all signals as that of one.
    """

    Options: ClassVar[Any] = ReplayOptions
    uses_targets: ClassVar[bool] = True
    run_defaults: ClassVar[Mapping[str, Any]] = {}  # a preset's defaults for a new run, also of others' options

    def __init__(self, options: Any, spaces: Spaces) -> None:
        self.options, self.spaces = options, spaces
        self.models = self.build()
        self.trainables: dict[str, Trainable] = {}  # by model name, once a learner has called `start`
        self.updates, self.progress = 0, 0.0  # the learner keeps these current
        self.offline = False  # whether it learns from saved experience alone

    @staticmethod
    def picks_durations(options: Any) -> bool:
        """Whether an action is a length of green and not a phase."""
        return False

    @staticmethod
    def greedy_weight(options: Any) -> float:
        """Return the share of `greedy`'s scores that is added to those of `act` outside training, at long queues."""
        return 0.0

    def build(self) -> Any:
        """A list of the models to train, made with `self.model`."""
        raise self._missing("build(self)")

    @property
    def state_size(self) -> int:
        """Numbers that `act` carries between a signal's decisions. They are 0 at the start of an episode."""
        return 0

    def act(self, weights: Arrays, observation: Array, mask: Array, state: Array, explore: Exploration | None) -> Act:
        """An action for each row of `observation` [S, inputs]. `explore` is None in validation and tests."""
        raise self._missing("act(self, weights, observation, mask, state, explore)")

    def warm_up_phases(self, advice: Array, mask: Array, explore: Exploration) -> Array:
        """The phases [S] that replace those of `act` during warm-up. `advice` are the warm-up rule's."""
        return advice

    def update(self, batch: Mapping[str, Tensor]) -> dict[str, Tensor]:
        """Learn from a batch. Returns metrics, each [S] or a number, and perhaps `errors` [S, B] for priorities."""
        raise self._missing("update(self, batch)")

    def errors(self, weights: Arrays, batch: Arrays) -> Array:
        """First priorities [S, B], computed by an actor."""
        raise InputError("This algorithm cannot compute priorities in actors. Give --no-actor-priorities.")

    def model(self, name: str, outputs: int, extra_inputs: int = 0, head_gain: float = 1.0) -> Model:
        """A model of the kind that `--model` asks for."""
        kind, spaces = self.options.model, self.spaces
        if spaces.make_module:
            return ModuleModel(name, spaces.inputs + extra_inputs, outputs, spaces.make_module, plugins.short(kind))
        if kind == "scorer":
            if spaces.prior is None or spaces.phase_at is None:
                raise InputError(
                    "--model scorer needs the forecast observation, without cells. Give --observation forecast, "
                    "or choose another --model or --controller."
                )
            return Scorer(
                *(name, spaces.inputs, outputs, self.options.hidden),
                head_gain=head_gain,
                extra_inputs=extra_inputs,
                phases=spaces.phases,
                prior=spaces.prior,
                phase_at=spaces.phase_at,
                per_phase=outputs >= spaces.phases and not self.picks_durations(self.options),
            )
        convolution = None
        if kind == "conv":
            if spaces.grid is None:
                raise InputError("--model conv needs the cells observation. Add cells to --observation.")
            convolution = Convolution(spaces.frames, *spaces.grid)
        cell = kind if kind in ("gru", "lstm") else None
        return Model(name, spaces.inputs, outputs, self.options.hidden, cell, convolution, head_gain, extra_inputs)

    def initial_weights(self, seed: int, signals: range) -> Arrays:
        """A signal's first weights depend on the seed and on itself, not on which learner has it."""
        rows = []
        for signal in signals:
            rng = np.random.default_rng([seed, signal])
            rows.append({key: value for model in self._built() for key, value in model.initial(rng).items()})
        return {key: np.stack([row[key] for row in rows]) for key in rows[0]}

    def start(self, weights: Arrays, device: str = "cpu") -> None:
        self.trainables = {
            model.name: Trainable(model.name, weights, device, self.uses_targets, getattr(model, "untrained", ()))
            for model in self._built()
        }

    def step(self, name: str, loss: Tensor, lr_factor: float = 1.0) -> Tensor:
        """Lower `loss` [S] by one step of the model `name`. Returns the gradient norms."""
        rate = self.options.lr(self.progress) * lr_factor
        return self.trainables[name].step(loss, rate, self.options.max_grad_norm)

    def reported_lr(self) -> float:
        """For progress.csv."""
        return float(self.options.lr(self.progress))

    def weights(self) -> Arrays:
        return {key: value for part in self.trainables.values() for key, value in part.weights().items()}

    def get_state(self) -> Arrays:
        """Optimisers and targets. Every array has the signal as its first dimension."""
        return {key: value for part in self.trainables.values() for key, value in part.get_state().items()}

    def set_state(self, state: Arrays) -> None:
        for part in self.trainables.values():
            part.set_state(state)

    def _built(self) -> list[Model]:
        """Checked here and not when built, since a subclass that keeps its own weights needs no models."""
        models: Any = self.models
        if not isinstance(models, Collection):
            got = describe(models)
        elif others := [model for model in models if not hasattr(model, "initial")]:
            got = f"a {describe(models)} with a {describe(others[0])} in it"
        else:
            return self.models
        raise wrong_return(self, "build", "a list of models made with self.model(name, outputs)", got)

    def _missing(self, method: str) -> InputError:
        return InputError(f"{type(self).__name__} has no method {method}. Add one, or check its spelling.")
