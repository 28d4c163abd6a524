"""The interface of a learning algorithm."""

import sys
from collections.abc import Collection, Mapping
from typing import Any, ClassVar, NamedTuple

import numpy as np

from tsc import plugins
from tsc.algorithms._contract import describe, wrong_return
from tsc.algorithms._options import ReplayOptions
from tsc.algorithms._unsaved import refuse_unsaved
from tsc.arrays import Array, Arrays
from tsc.errors import InputError
from tsc.mdp.spaces import Spaces
from tsc.nn.models import Convolution, Model
from tsc.nn.module import ModuleModel
from tsc.nn.ops import Tensor
from tsc.nn.scorer import Scorer
from tsc.nn.trainable import Trainable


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
        offline_defaults: Further such defaults, which count with `--actors 0`.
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
    offline_defaults: ClassVar[Mapping[str, Any]] = {}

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
