"""A model that scores every phase with the same weights, and so fits an intersection of any shape."""

import itertools
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tsc.arrays import Array, Arrays
from tsc.nn import ops, scorer_kernels
from tsc.nn.models import Model, Parameters
from tsc.nn.ops import Tensor

_STAYING = 0.02  # an untrained model keeps the current phase unless another is better by this much
_SPARSE = 0.6  # the share of real phases in a batch below which it pays to leave out the padding


class _AllPhases:
    """Values are [..., P, width], with the padding in place."""

    def __init__(self, real: Tensor) -> None:
        self._share = (real / real.sum(-1).clip(1)[..., None])[..., None]  # a trajectory's padding has no phases

    def take(self, values: Tensor) -> Tensor:
        return values

    put = take

    def spread(self, common: Tensor) -> Tensor:
        return common[..., None, :]

    def mean(self, values: Tensor) -> Tensor:
        return (values * self._share).sum(-2)


class _RealPhases:
    """Values are torch's [1, real phases, width], for a model that all signals share. Padding gets the score 0."""

    def __init__(self, real: Tensor) -> None:
        self._shape, self._rows = real.shape, real.flatten().nonzero()[:, 0]
        self._owner = self._rows // real.shape[-1]
        self._share = (1 / real.sum(-1).flatten()[self._owner])[:, None]

    def take(self, values: Tensor) -> Tensor:
        return values.flatten(0, -3)[self._owner, self._rows % self._shape[-1]][None]

    def put(self, scores: Tensor) -> Tensor:
        return scores.new_zeros(self._shape.numel()).index_copy(0, self._rows, scores[0]).view(self._shape)

    def spread(self, common: Tensor) -> Tensor:
        return common.flatten(0, -2).index_select(0, self._owner)

    def mean(self, values: Tensor) -> Tensor:
        sums = values.new_zeros(self._shape[:-1].numel(), values.shape[-1])
        return sums.index_add(0, self._owner, values[0] * self._share).view(*self._shape[:-1], -1)


@dataclass(frozen=True, kw_only=True)
class Scorer(Model):
    """Each phase is read beside the signal's totals and its current phase; later layers add the mean over phases.

    An observation starts with a block of `features` for each phase, whose last is 0 only for a phase that is padding.
    If `per_phase`, the last outputs are the phases' scores. The others come from the mean alone.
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
        return shapes | ({"signal_head": (last, self._whole)} if self._whole else {})

    def initial(self, rng: np.random.Generator) -> Arrays:
        made = super().initial(rng)
        if self.per_phase:
            made[f"{self.name}.head.weight"][:] = 0
            made[f"{self.name}.direct.weight"] = self.untrained_scores
        return made

    @property
    def untrained_scores(self) -> Array:
        """[features + 1, 1] the first weights of the layer that leads straight from a phase's inputs to its score."""
        return np.array((*self.prior, _STAYING), np.float32)[:, None]

    @property
    def features(self) -> int:
        return len(self.prior)

    @property
    def _whole(self) -> int:
        return self.outputs - self.phases * self.per_phase

    def __call__(self, parameters: Parameters, x: Tensor) -> Tensor:
        if isinstance(x, np.ndarray) and x.shape[1:] == (1, self.inputs + self.extra_inputs) and x.dtype == np.float32:
            return self._one_moment(parameters, x)
        return self.batched(parameters, x)

    def batched(self, parameters: Parameters, x: Tensor) -> Tensor:
        end, at = self.phases * self.features, self.phase_at
        blocks = x[..., :end].reshape(*x.shape[:-1], self.phases, self.features)
        current, real = x[..., at : at + self.phases], blocks[..., -1] > 0
        sparse = not isinstance(x, np.ndarray) and len(x) == 1 and real.sum() < _SPARSE * real.numel()
        phases = _RealPhases(real) if sparse else _AllPhases(real)
        context = ops.concatenate([ops.row(blocks, current.argmax(-1)), x[..., end:at], x[..., at + self.phases :]])
        inputs = hidden = ops.concatenate([phases.take(blocks), phases.take(current[..., None])])
        for number in range(len(self.hidden)):
            context = phases.mean(hidden) if number else context
            common = self._layer(parameters, f"context{number}", context)
            hidden = ops.silu(self._layer(parameters, f"phase{number}", hidden) + phases.spread(common))
        outputs = [phases.mean(self._layer(parameters, "signal_head", hidden))] if self._whole else []
        if self.per_phase:
            scores = self._layer(parameters, "head", hidden) + self._layer(parameters, "direct", inputs)
            outputs.append(phases.put(scores[..., 0]))
        return ops.concatenate(outputs)

    @cached_property
    def _keys(self) -> dict[str, tuple[str, str]]:
        return {layer: (f"{self.name}.{layer}.weight", f"{self.name}.{layer}.bias") for layer in self._shapes()}

    def _one_moment(self, parameters: Parameters, x: Array) -> Array:
        """The same for one observation per signal, where NumPy would spend its time on calls and not on arithmetic."""
        layers = {layer: (parameters[weight], parameters[bias]) for layer, (weight, bias) in self._keys.items()}
        inputs, context, share = scorer_kernels.split(x, self.phases, self.features, self.phase_at)
        hidden = inputs
        for number in range(len(self.hidden)):
            hidden, context = scorer_kernels.mix(
                hidden, context, share, *layers[f"phase{number}"], *layers[f"context{number}"]
            )
        outputs = np.empty((len(x), 1, self.outputs), np.float32)
        if self._whole:
            scorer_kernels.signal_head(outputs, context, share, *layers["signal_head"])
        if self.per_phase:
            scorer_kernels.phase_heads(outputs, hidden, inputs, *layers["head"], *layers["direct"])
        return outputs
