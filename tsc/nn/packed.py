"""A shared scorer's dueling values for a batch, and their gradient, in compiled loops.

The real phases of all observations are packed into the rows of one matrix, so padding costs nothing. The plain version
is `Scorer.batched` under torch's autograd.
"""

from typing import NamedTuple

import numpy as np

from tsc.arrays import Array
from tsc.nn import packed_kernels as kernels
from tsc.nn.models import Parameters
from tsc.nn.ops import Tensor
from tsc.nn.scorer import Scorer
from tsc.nn.trainable import Trainable

_HEADS = ("head", "direct", "signal_head")
_Weights = dict[str, tuple[Array, Array]]  # each layer's weight [inputs, outputs] and bias [1, outputs]


class _Layer(NamedTuple):
    """What a hidden layer has read and computed, for N observations with R real phases."""

    inputs: Array  # [R, ...]
    context: Array  # [N, ...]
    sums: Array  # [R, width] before the activation
    tanh: Array  # [R, width] of half the sums, from which their sigmoid follows


def _by_layer(model: Scorer, tensors: Parameters) -> _Weights:
    """View a shared model's weights, or their gradients, as arrays by layer."""
    layers = {key.removeprefix(f"{model.name}.").rpartition(".")[0] for key in tensors}
    return {
        layer: (tensors[f"{model.name}.{layer}.weight"].numpy()[0], tensors[f"{model.name}.{layer}.bias"].numpy()[0])
        for layer in layers
    }


class PackedPass:
    """One forward pass of a scorer that has one output for the signal, and a score for each phase.

    Attributes:
        values: [N, P] the signal's output plus each phase's score. Padding has 0.
    """

    def __init__(self, model: Scorer, weights: _Weights, x: Array) -> None:
        """Run the model on observations `x` [N, inputs], which are float32."""
        from tsc.kernels.products import add_product

        assert x.shape[1:] == (model.inputs,)
        self._weights, self._add_product = weights, add_product
        self._starts, self._phase_of, hidden, context = kernels.split(x, model.phases, model.features, model.phase_at)
        self._layers = []
        for number in range(len(model.hidden)):
            phase_weight, phase_bias = weights[f"phase{number}"]
            context_weight, context_bias = weights[f"context{number}"]
            common = (phase_bias + context_bias).repeat(len(x), 0)
            add_product(context, context_weight, common)
            sums = kernels.spread(common, self._starts)
            add_product(hidden, phase_weight, sums)
            tanh = sums * np.float32(0.5)
            self._layers.append(_Layer(hidden, context, sums, np.tanh(tanh, out=tanh)))
            hidden, context = kernels.activate(sums, tanh, self._starts)
        self._hidden, self._mean = hidden, context
        heads = [weights[head] for head in _HEADS]
        self._heads = tuple(weight.ravel() for weight, _ in heads)
        bias = sum(bias.item() for _, bias in heads)
        self.values = kernels.heads(self._read_by_heads, self._starts, self._phase_of, self._heads, bias, model.phases)

    def add_gradient(self, phases: Array, slopes: Array, gradients: _Weights) -> None:
        """Add to `gradients` that of a loss which depends on one value of each observation.

        Args:
            phases: [N] the phases of those values.
            slopes: [N] the loss's derivative by each of them.
            gradients: Arrays in the shapes of the weights.
        """
        add_product, starts = self._add_product, self._starts
        heads = [gradients[head] for head in _HEADS]
        of_heads = tuple(weight.ravel() for weight, _ in heads)
        of_hidden, of_mean, of_head_bias = kernels.heads_backward(
            self._read_by_heads, starts, self._phase_of, self._heads, phases, slopes, of_heads
        )
        for _, bias in heads:
            bias += of_head_bias
        for number, layer in reversed(list(enumerate(self._layers))):
            of_sums, of_common, of_bias = kernels.activate_backward(layer.sums, layer.tanh, starts, of_hidden, of_mean)
            of_inputs = []
            for name, inputs, of_outputs in (("phase", layer.inputs, of_sums), ("context", layer.context, of_common)):
                weight, bias = gradients[f"{name}{number}"]
                add_product(inputs.T, of_outputs, weight)
                bias += of_bias
                if number > 0:
                    of_inputs.append(np.zeros_like(inputs))
                    add_product(of_outputs, self._weights[f"{name}{number}"][0].T.copy(), of_inputs[-1])
            if number > 0:
                of_hidden, of_mean = of_inputs

    @property
    def _read_by_heads(self) -> tuple[Array, Array, Array]:
        """The inputs of the `_HEADS`."""
        return self._hidden, self._layers[0].inputs, self._mean


class PackedScorer:
    """Runs and trains a scorer whose weights are one row on the CPU."""

    def __init__(self, model: Scorer, trainable: Trainable) -> None:
        assert model.per_phase and model.outputs == model.phases + 1
        self._model, self._trainable = model, trainable
        self._current = _by_layer(model, trainable.frozen)
        self._target = _by_layer(model, trainable.target)
        self._gradients = _by_layer(model, trainable.gradients)

    def current(self, x: Array) -> PackedPass:
        """Run the model on observations `x` [N, inputs]."""
        return PackedPass(self._model, self._current, x)

    def target(self, x: Array) -> PackedPass:
        """Run the target model on observations `x` [N, inputs]."""
        return PackedPass(self._model, self._target, x)

    def step(self, forward: PackedPass, phases: Array, slopes: Array, learning_rate: float, max_norm: float) -> Tensor:
        """Take one Adam step on the loss that `forward.add_gradient` describes. Returns the gradient's norm [1]."""
        self._trainable.clear_gradients()
        forward.add_gradient(phases, slopes, self._gradients)
        return self._trainable.descend(learning_rate, max_norm)
