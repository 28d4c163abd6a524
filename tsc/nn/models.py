"""Models as functions of their parameters. Every parameter has the signal as its first dimension."""

import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tsc.arrays import Arrays
from tsc.nn import ops
from tsc.nn.ops import Tensor

Parameters = Mapping[str, Tensor]
_FILTERS, _KERNELS = 8, (4, 2)  # each convolution's stride is its kernel


class Convolution(NamedTuple):
    """Where the grids are in an observation: each of `frames` frames starts with [approaches, cells, 2]."""

    frames: int
    approaches: int
    cells: int


@dataclass(frozen=True)
class Model:
    """Optional convolutions along each approach, then dense layers, an optional recurrent cell, and a linear head.

    It holds no weights: every call is given them.
    """

    name: str  # the prefix of its parameters
    inputs: int
    outputs: int
    hidden: tuple[int, ...] = (64, 64)
    cell: str | None = None  # gru or lstm, in place of the last dense layer
    convolution: Convolution | None = None
    head_gain: float = 1.0
    extra_inputs: int = 0  # numbers after the observation, such as an action

    @property
    def state_size(self) -> int:
        """How many numbers the recurrent cell carries from step to step, or 0 without a cell."""
        return {None: 0, "gru": 1, "lstm": 2}[self.cell] * self.hidden[-1]

    @property
    def _dense(self) -> tuple[int, ...]:
        """The widths of the dense layers."""
        return self.hidden[:-1] if self.cell else self.hidden

    def _shapes(self) -> dict[str, tuple[int, int]]:
        """List the layers by name, each with its numbers of inputs and outputs."""
        shapes = {}
        width = self.inputs + self.extra_inputs
        if self.convolution:
            frames, approaches, cells = self.convolution
            shapes["conv0"] = (_KERNELS[0] * 2 * frames, _FILTERS)
            shapes["conv1"] = (_KERNELS[1] * _FILTERS, _FILTERS)
            width += approaches * (cells // math.prod(_KERNELS) * _FILTERS - cells * 2 * frames)
        widths = (width, *self._dense)
        shapes |= {f"dense{number}": pair for number, pair in enumerate(itertools.pairwise(widths))}
        if self.cell:
            gates = (3 if self.cell == "gru" else 4) * self.hidden[-1]
            shapes |= {"cell_input": (widths[-1], gates), "cell_state": (self.hidden[-1], gates)}
        return shapes | {"head": (self.hidden[-1], self.outputs)}

    def initial(self, rng: np.random.Generator) -> Arrays:
        """Draw one signal's first parameters, without the signal's dimension."""
        made = {}
        for layer, (inputs, outputs) in self._shapes().items():
            bound = (self.head_gain if layer.endswith("head") else 1) / math.sqrt(inputs)
            made[f"{self.name}.{layer}.weight"] = rng.uniform(-bound, bound, (inputs, outputs)).astype(np.float32)
            made[f"{self.name}.{layer}.bias"] = np.zeros((1, outputs), np.float32)
        return made

    def __call__(self, parameters: Parameters, x: Tensor) -> Tensor:
        """Map `x` [S, ..., inputs] to [S, ..., outputs]. A model with a recurrent cell needs `unroll` instead."""
        return self._layer(parameters, "head", self._features(parameters, x))

    def unroll(self, parameters: Parameters, x: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        """Run `x` [S, B, T, inputs] from `state` [S, B, state_size]. Returns all outputs, and the last state."""
        if not self.cell:
            return self(parameters, x), state
        size = self.hidden[-1]
        outputs = []
        inputs = self._layer(parameters, "cell_input", self._features(parameters, x))
        for driven in inputs.swapaxes(0, 2).swapaxes(1, 2):
            recalled = self._layer(parameters, "cell_state", state[..., :size])
            if self.cell == "gru":
                gates = ops.sigmoid(driven[..., : 2 * size] + recalled[..., : 2 * size])
                fresh = ops.tanh(driven[..., 2 * size :] + gates[..., :size] * recalled[..., 2 * size :])
                state = fresh + gates[..., size:] * (state - fresh)
            else:
                both = driven + recalled
                gates = ops.sigmoid(both[..., : 3 * size])  # input, forget, output
                kept = gates[..., size : 2 * size] * state[..., size:]
                memory = kept + gates[..., :size] * ops.tanh(both[..., 3 * size :])
                state = ops.concatenate([gates[..., 2 * size :] * ops.tanh(memory), memory])
            outputs.append(state[..., :size])
        return self._layer(parameters, "head", ops.stack(outputs, 2)), state

    def _layer(self, parameters: Parameters, layer: str, x: Tensor) -> Tensor:
        """Apply the linear layer of this name."""
        return ops.affine(x, parameters[f"{self.name}.{layer}.weight"], parameters[f"{self.name}.{layer}.bias"])

    def _features(self, parameters: Parameters, x: Tensor) -> Tensor:
        """Apply the convolutions and the dense layers."""
        if self.convolution:
            x = self._convolve(parameters, x, self.convolution)
        for number in range(len(self._dense)):
            x = ops.relu(self._layer(parameters, f"dense{number}", x))
        return x

    def _convolve(self, parameters: Parameters, x: Tensor, shape: Convolution) -> Tensor:
        """Slide the same filters along every approach, with the frames as channels. Other inputs pass through."""
        lead = x.shape[:-1]
        size = shape.approaches * shape.cells * 2
        frames = x[..., : self.inputs].reshape(*lead, shape.frames, -1)
        grid = frames[..., :size].swapaxes(-1, -2)
        windows = shape.approaches * shape.cells
        for number, kernel in enumerate(_KERNELS):
            windows //= kernel
            grid = ops.relu(self._layer(parameters, f"conv{number}", grid.reshape(*lead, windows, -1)))
        return ops.concatenate([grid.reshape(*lead, -1), frames[..., size:].reshape(*lead, -1), x[..., self.inputs :]])
