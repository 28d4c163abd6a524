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
        share = (real / real.sum(-1).clip(1)[..., None])[..., None]  # a trajectory's padding has no phases
        context = ops.concatenate([ops.row(blocks, current.argmax(-1)), x[..., end:at], x[..., at + self.phases :]])
        inputs = hidden = ops.concatenate([blocks, current[..., None]])
        for number in range(len(self.hidden)):
            context = (hidden * share).sum(-2) if number else context
            common = self._layer(parameters, f"context{number}", context)
            hidden = ops.silu(self._layer(parameters, f"phase{number}", hidden) + common[..., None, :])
        outputs = [(self._layer(parameters, "signal_head", hidden) * share).sum(-2)] if self._whole else []
        if self.per_phase:
            scores = self._layer(parameters, "head", hidden) + self._layer(parameters, "direct", inputs)
            outputs.append(scores[..., 0])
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
