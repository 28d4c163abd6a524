"""The interface of a learning algorithm, and the options that the runtime reads from it."""

import sys
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from tsc import plugins
from tsc.algorithms._contract import describe, wrong_return
from tsc.algorithms._unsaved import refuse_unsaved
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
    max_grad_norm: float = option(10.0, "limit on each signal's gradient norm", above=0)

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
    trajectories: int = option(1, "trajectories that an actor gathers before it sends them", low=1, high=1024)
    asynchronous: bool = option(False, "let actors go on with older weights; learners correct for that with V-trace")
    backlog: int = option(
        8, "actors' deliveries that may wait when asynchronous (at least one per actor); older ones are dropped", low=1
    )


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


class Exploration(NamedTuple):
    """What an algorithm needs to explore while it trains.

    Attributes:
        rng: The actor's random numbers, which follow from the run's seed.
        progress: The share of the training's budget that is spent, from 0 to 1.
        rank: The actor's place among all actors, from 0 to 1, so that each may explore at another rate.
        advice: The warm-up rule's phases [S] during warm-up, and otherwise None.
    """

    rng: np.random.Generator
    progress: float
    rank: float
    advice: Array | None = None


class Act(NamedTuple):
    """An algorithm's decision for all S signals.

    Attributes:
        action: [S] a phase, or a length of green from -1 for the shortest to 1 for the longest.
        state: [S, state_size] what to pass to the next decision, if the algorithm has a state.
        log_probability: [S] the log probability of each action, which learning from trajectories needs.
        scores: [S, P] each phase's worth, which `--guard` needs.
    """

    action: Tensor
    state: Tensor = None
    log_probability: Tensor = None
    scores: Tensor = None


class Algorithm:
    """A learning algorithm with one policy per signal, all computed at once. It does no I/O.

    A subclass writes `build`, `act` and `update`. `act` runs in actors, on NumPy arrays. `update` runs in learners, on
    torch tensors. With `--share` the weights have one row, and `update` gets the experience of all signals as that of
    one. In shapes, S counts signals, P phases, B a batch's entries and T a trajectory's steps.

    Attributes:
        Options: The dataclass of its options. The class that this derives from decides what a batch holds.
        uses_targets: Whether each model has a target copy.
        run_defaults: Defaults of a new run, for any of `train`'s options.
        options: The values of its options.
        spaces: The sizes of observations and actions, and the layout of the signals.
        models: What `build` returned.
        trainables: Each model's `parameters`, `frozen` and `target` weights, by the model's name. Only in learners.
        updates: How many updates have been made.
        progress: The share of the training's budget that is spent, from 0 to 1.
        offline: Whether it learns from saved experience alone.
    """

    Options: ClassVar[Any] = ReplayOptions
    uses_targets: ClassVar[bool] = True
    run_defaults: ClassVar[Mapping[str, Any]] = {}

    def __init__(self, options: Any, spaces: Spaces) -> None:
        self.options, self.spaces = options, spaces
        self.models = self.build()
        self.trainables: dict[str, Trainable] = {}
        self.updates, self.progress = 0, 0.0
        self.offline = False
        self._refuse_unsaved()

    @staticmethod
    def picks_durations(options: Any) -> bool:
        """Say whether an action is a length of green and not a phase.

        Args:
            options: The values of the algorithm's options.

        Returns:
            False, unless a subclass overrides it.
        """
        return False

    @staticmethod
    def greedy_weight(options: Any) -> float:
        """Return the share of `greedy`'s scores that is added to those of `act` outside training, at long queues.

        Args:
            options: The values of the algorithm's options.

        Returns:
            0, unless a subclass overrides it.
        """
        return 0.0

    def build(self) -> Any:
        """Make the models, with `self.model`. Every process calls it.

        Returns:
            A list of the models to train.
        """
        raise self._missing("build(self)")

    @property
    def state_size(self) -> int:
        """How many numbers `act` carries between a signal's decisions. They are 0 at the start of an episode."""
        return 0

    def act(self, weights: Arrays, observation: Array, mask: Array, state: Array, explore: Exploration | None) -> Act:
        """Choose an action for every signal.

        Args:
            weights: The published weights, to call the models with.
            observation: What each signal sees, [S, inputs].
            mask: The phases that each signal may choose, [S, P].
            state: The state that the signal's last decision returned, [S, state_size].
            explore: How to explore, or None in validation and tests.

        Returns:
            The actions. Only those of the signals that are due to decide are used.
        """
        raise self._missing("act(self, weights, observation, mask, state, explore)")

    def warm_up_phases(self, advice: Array, mask: Array, explore: Exploration) -> Array:
        """Choose the phases that replace those of `act` during warm-up. By default they are the rule's.

        Args:
            advice: The warm-up rule's phases, [S].
            mask: The phases that each signal may choose, [S, P].
            explore: How to explore.

        Returns:
            A phase for each signal, [S].
        """
        return advice

    def update(self, batch: Mapping[str, Tensor]) -> dict[str, Tensor]:
        """Learn from one batch.

        Args:
            batch: Tensors by name, such as `observation`, `action` and `reward`. `Options` decides their shapes.

        Returns:
            Metrics for progress.csv, each [S] or a number. An entry `errors`, in the shape of `batch["weight"]`, sets
            the priorities of a prioritised replay.
        """
        raise self._missing("update(self, batch)")

    def errors(self, weights: Arrays, batch: Arrays) -> Array:
        """Compute the errors of new transitions in an actor, as their first priorities under `--actor-priorities`.

        Args:
            weights: The published weights.
            batch: The transitions, as NumPy arrays [S, B, ...].

        Returns:
            Each transition's error, [S, B].
        """
        raise InputError("This algorithm cannot compute priorities in actors. Give --no-actor-priorities.")

    def model(self, name: str, outputs: int, extra_inputs: int = 0, head_gain: float = 1.0) -> Model:
        """Make a model of the kind that `--model` asks for.

        Args:
            name: The prefix of its weights, and its key in `trainables`.
            outputs: The width of its output.
            extra_inputs: How many numbers follow the observation in its input, such as an action.
            head_gain: A factor on the first weights of a built-in model's last layer.

        Returns:
            A function `model(weights, x)` from [S, ..., inputs] to [S, ..., outputs], for arrays and tensors alike.
        """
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
                name,
                spaces.inputs,
                outputs,
                self.options.hidden,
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
        """Draw the first weights. A signal's depend on the seed and on its number, not on which learner has it.

        Args:
            seed: The run's seed.
            signals: The numbers of the signals to draw for.

        Returns:
            Arrays by name, with a row for each of the signals.
        """
        rows = []
        for signal in signals:
            rng = np.random.default_rng([seed, signal])
            rows.append({key: value for model in self._built() for key, value in model.initial(rng).items()})
        return {key: np.stack([row[key] for row in rows]) for key in rows[0]}

    def start(self, weights: Arrays, device: str = "cpu") -> None:
        """Prepare to learn, by making `trainables`. A learner calls it before the first update.

        Args:
            weights: The weights to start from.
            device: The torch device to learn on.
        """
        self.trainables = {
            model.name: Trainable(model.name, weights, device, self.uses_targets, getattr(model, "untrained", ()))
            for model in self._built()
        }

    def step(self, name: str, loss: Tensor, lr_factor: float = 1.0) -> Tensor:
        """Lower a loss by one Adam step of a model, at the rate `--lr`, with gradients clipped to `--max-grad-norm`.

        Args:
            name: The model's name.
            loss: Each signal's loss, [S].
            lr_factor: A factor on the learning rate.

        Returns:
            The norm of each signal's gradient before clipping, [S].
        """
        rate = self.options.lr(self.progress) * lr_factor
        return self.trainables[name].step(loss, rate, self.options.max_grad_norm)

    def reported_lr(self) -> float:
        """Return the current learning rate, for progress.csv."""
        return float(self.options.lr(self.progress))

    def weights(self) -> Arrays:
        """Copy the current weights, to publish or save them. Every array has a row for each signal."""
        return {key: value for part in self.trainables.values() for key, value in part.weights().items()}

    def get_state(self) -> Arrays:
        """Copy the optimisers' state and the targets, for a checkpoint. Every array has a row for each signal."""
        self._refuse_unsaved()
        return {key: value for part in self.trainables.values() for key, value in part.get_state().items()}

    def set_state(self, state: Arrays) -> None:
        """Restore what `get_state` returned."""
        for part in self.trainables.values():
            part.set_state(state)

    def _refuse_unsaved(self) -> None:
        """Refuse torch modules and optimisers beside the models, unless the subclass saves its state itself."""
        saves_itself = type(self).weights is not Algorithm.weights or type(self).get_state is not Algorithm.get_state
        if "torch" in sys.modules and not saves_itself:
            saved = {id(tensor) for part in self.trainables.values() for tensor in part.parameters.values()}
            refuse_unsaved(self, saved, "Make its models with self.model, or derive it from tsc.TorchAlgorithm.")

    def _built(self) -> list[Model]:
        """Return the models, after checking that `build` gave a list of them.

        The check waits until here, since a subclass that keeps its weights itself needs no models.
        """
        models: Any = self.models
        if not isinstance(models, Collection):
            got = describe(models)
        elif strays := [model for model in models if not hasattr(model, "initial")]:
            got = f"a {describe(models)} with a {describe(strays[0])} in it"
        else:
            return self.models
        raise wrong_return(self, "build", "a list of models made with self.model(name, outputs)", got)

    def _missing(self, method: str) -> InputError:
        """Word the error for a method that the subclass should have written."""
        return InputError(f"{type(self).__name__} has no method {method}. Add one, or check its spelling.")
