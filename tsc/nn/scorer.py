"""A model that scores every phase with the same weights, and so fits an intersection of any shape."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter

import numpy as np

from tsc.arrays import Array, Arrays
from tsc.nn import ops, scorer_kernels
from tsc.nn.models import Model, Parameters
from tsc.nn.ops import Tensor

_STAYING = 0.02  # an untrained model keeps the current phase unless another is better by this much
_SPARSE = 0.6  # the share of real phases in a batch below which it pays to leave out the padding

_Picker = Callable[[Parameters], tuple[Array, ...]]


class _AllPhases:
    """Arranges a batch's values by phase as [..., P, width], with the padding in place."""

    def __init__(self, real: Tensor) -> None:
        self._share = (real / real.sum(-1).clip(1)[..., None])[..., None]  # a trajectory's padding has no phases

    def take(self, values: Tensor) -> Tensor:
        """Arrange values [..., P, width] in this class's way. `put` is the way back."""
        return values

    put = take

    def spread(self, common: Tensor) -> Tensor:
        """Give each phase its signal's `common` values [..., width]."""
        return common[..., None, :]

    def mean(self, values: Tensor) -> Tensor:
        """Average over each signal's real phases, to [..., width]."""
        return (values * self._share).sum(-2)


class _RealPhases:
    """Does the work of `_AllPhases` without the padding, as torch's [1, real phases, width].

    It serves a model that all signals share. Padding gets the score 0.
    """

    def __init__(self, real: Tensor) -> None:
        self._shape = real.shape
        self._rows = real.flatten().nonzero()[:, 0]
        self._observation = self._rows // real.shape[-1]  # the observation that each real phase belongs to
        self._share = (1 / real.sum(-1).flatten()[self._observation])[:, None]

    def take(self, values: Tensor) -> Tensor:
        return values.flatten(0, -3)[self._observation, self._rows % self._shape[-1]][None]

    def put(self, scores: Tensor) -> Tensor:
        return scores.new_zeros(self._shape.numel()).index_copy(0, self._rows, scores[0]).view(self._shape)

    def spread(self, common: Tensor) -> Tensor:
        return common.flatten(0, -2).index_select(0, self._observation)

    def mean(self, values: Tensor) -> Tensor:
        sums = values.new_zeros(self._shape[:-1].numel(), values.shape[-1])
        return sums.index_add(0, self._observation, values[0] * self._share).view(*self._shape[:-1], -1)


@dataclass(frozen=True, kw_only=True)
class Scorer(Model):
    """A model that scores every phase with the same weights.

    The first layer reads each phase beside the signal's totals and its current phase. Later layers add the mean over
    the phases. An observation starts with a block of `features` for each phase, whose last is 0 only for a phase that
    is padding. If `per_phase`, the last outputs are the phases' scores. The others come from the mean alone.
    """

    phases: int
    prior: tuple[float, ...]  # a weight for each of a phase's features: the scores before any learning
    phase_at: int  # where the current phase, one-hot, starts
    per_phase: bool

    def _shapes(self) -> dict[str, tuple[int, int]]:
        totals = self.inputs + self.extra_inputs - self.phases * (self.features + 1)
        first, last = self.hidden[0], self.hidden[-1]
        shapes = {"phase0": (self.features + 1, first), "context0": (self.features + totals, first)}
        for number, pair in enumerate(itertools.pairwise(self.hidden), 1):
            shapes |= {f"phase{number}": pair, f"context{number}": pair}
        if self.per_phase:
            shapes |= {"head": (last, 1), "direct": (self.features + 1, 1)}
        if self._signal_outputs:
            shapes["signal_head"] = (last, self._signal_outputs)
        return shapes

    def initial(self, rng: np.random.Generator) -> Arrays:
        """Draw first parameters under which the phases' scores are exactly those of the prior."""
        made = super().initial(rng)
        if self.per_phase:
            made[f"{self.name}.head.weight"][:] = 0
            made[f"{self.name}.direct.weight"] = self.untrained_scores
        return made

    @property
    def untrained_scores(self) -> Array:
        """The first weights [features + 1, 1] of the layer that leads straight from a phase's inputs to its score."""
        return np.array((*self.prior, _STAYING), np.float32)[:, None]

    @property
    def features(self) -> int:
        """How many inputs each phase has."""
        return len(self.prior)

    @property
    def _signal_outputs(self) -> int:
        """How many outputs belong to the whole signal, and not to a phase."""
        return self.outputs - self.phases if self.per_phase else self.outputs

    def __call__(self, parameters: Parameters, x: Tensor) -> Tensor:
        if isinstance(x, np.ndarray) and x.shape[1:] == (1, self.inputs + self.extra_inputs) and x.dtype == np.float32:
            return self._unbatched(parameters, x)
        return self.batched(parameters, x)

    def batched(self, parameters: Parameters, x: Tensor) -> Tensor:
        """Map `x` [S, ..., inputs] to [S, ..., outputs] with array operations, in NumPy or torch."""
        end = self.phases * self.features  # of the phases' blocks
        at = self.phase_at
        blocks = x[..., :end].reshape(*x.shape[:-1], self.phases, self.features)
        current = x[..., at : at + self.phases]
        real = blocks[..., -1] > 0
        sparse = not isinstance(x, np.ndarray) and len(x) == 1 and real.sum() < _SPARSE * real.numel()
        phases = _RealPhases(real) if sparse else _AllPhases(real)
        context = ops.concatenate([ops.row(blocks, current.argmax(-1)), x[..., end:at], x[..., at + self.phases :]])
        inputs = hidden = ops.concatenate([phases.take(blocks), phases.take(current[..., None])])
        for number in range(len(self.hidden)):
            if number > 0:
                context = phases.mean(hidden)
            common = self._layer(parameters, f"context{number}", context)
            hidden = ops.silu(self._layer(parameters, f"phase{number}", hidden) + phases.spread(common))
        outputs = []
        if self._signal_outputs:
            outputs.append(phases.mean(self._layer(parameters, "signal_head", hidden)))
        if self.per_phase:
            scores = self._layer(parameters, "head", hidden) + self._layer(parameters, "direct", inputs)
            outputs.append(phases.put(scores[..., 0]))
        return ops.concatenate(outputs)

    @cached_property
    def _pickers(self) -> tuple[list[_Picker], _Picker, _Picker]:
        """For each hidden layer, the signal's head and the phases' heads, what picks their weights and biases."""

        def picker(*layers: str) -> _Picker:
            return itemgetter(*(f"{self.name}.{layer}.{part}" for layer in layers for part in ("weight", "bias")))

        hidden = [picker(f"phase{number}", f"context{number}") for number in range(len(self.hidden))]
        return hidden, picker("signal_head"), picker("head", "direct")

    def _unbatched(self, parameters: Parameters, x: Array) -> Array:
        """Compute what `batched` does for one observation per signal, in kernels. NumPy's calls would take longer."""
        hidden_layers, signal_head, phase_heads = self._pickers
        inputs, context, share = scorer_kernels.split(x, self.phases, self.features, self.phase_at)
        hidden = inputs
        for layer in hidden_layers:
            hidden, context = scorer_kernels.mix(hidden, context, share, *layer(parameters))
        outputs = np.empty((len(x), 1, self.outputs), np.float32)
        if self._signal_outputs:
            scorer_kernels.signal_head(outputs, context, share, *signal_head(parameters))
        if self.per_phase:
            scorer_kernels.phase_heads(outputs, hidden, inputs, share, *phase_heads(parameters))
        return outputs
