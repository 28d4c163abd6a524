"""A model that scores every phase with the same weights, and so fits an intersection of any shape."""

from dataclasses import dataclass

from tsc.nn import ops
from tsc.nn.models import Model, Parameters
from tsc.nn.ops import Tensor


@dataclass(frozen=True, kw_only=True)
class Scorer(Model):
    """Each phase is read beside the signal's totals and its current phase; later layers add the mean over phases.

    An observation starts with a block of `features` for each phase, whose last is 0 only for a phase that is padding.
    If `per_phase`, the last outputs are the phases' scores. The others come from the mean alone.
    """

    phases: int
    features: int
    phase_at: int  # where the current phase, one-hot, starts
    per_phase: bool

    def _shapes(self) -> dict[str, tuple[int, int]]:
        totals = self.inputs + self.extra_inputs - self.phases * (self.features + 1)
        first, last = self.hidden[0], self.hidden[-1]
        shapes = {"phase0": (self.features + 1, first), "context0": (self.features + totals, first)}
        for number in range(1, len(self.hidden)):
            shapes |= dict.fromkeys((f"phase{number}", f"context{number}"), self.hidden[number - 1 : number + 1])
        if self.per_phase:
            shapes |= {"head": (last, 1), "direct_head": (self.features + 1, 1)}
        return shapes | ({"signal_head": (last, self._whole)} if self._whole else {})

    @property
    def _whole(self) -> int:
        return self.outputs - self.phases * self.per_phase

    def __call__(self, parameters: Parameters, x: Tensor) -> Tensor:
        end, at = self.phases * self.features, self.phase_at
        blocks = x[..., :end].reshape(*x.shape[:-1], self.phases, self.features)
        current, real = x[..., at : at + self.phases, None], blocks[..., -1:] > 0
        share = real / real.sum(-2)[..., None]
        context = ops.concatenate([(blocks * current).sum(-2), x[..., end:at], x[..., at + self.phases :]])
        inputs = hidden = ops.concatenate([blocks, current])
        for number in range(len(self.hidden)):
            common = self._layer(parameters, f"context{number}", context)[..., None, :]
            hidden = ops.silu(self._layer(parameters, f"phase{number}", hidden) + common)
            context = (hidden * share).sum(-2)
        outputs = [self._layer(parameters, "signal_head", context)] if self._whole else []
        if self.per_phase:
            scores = self._layer(parameters, "head", hidden) + self._layer(parameters, "direct_head", inputs)
            outputs.append(scores[..., 0])
        return ops.concatenate(outputs)
