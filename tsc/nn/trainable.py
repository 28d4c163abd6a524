"""A model's parameters in a learner: one row of numbers per signal, with its own Adam state, clipping and target."""

from collections.abc import Mapping

import numpy as np

from tsc.arrays import Array, Arrays
from tsc.nn.lazy import torch
from tsc.nn.ops import Tensor

_BETAS, _EPSILON = (0.9, 0.999), 1e-8
# In a dead unit Adam's moments decay into denormal numbers, which are many times slower to compute with.
_FLOOR, _FLOOR_EVERY = 1e-20, 64


def _shapes(name: str, weights: Mapping[str, Array]) -> dict[str, tuple[int, ...]]:
    """A model's parameters, in the order that they have in a row."""
    return {key: weights[key].shape[1:] for key in sorted(weights) if key.startswith(name + ".")}


def mean_square_gradients(name: str, weights: Mapping[str, Array], state: Mapping[str, Array]) -> Arrays:
    """From a saved state: Adam's running mean for each weight of the model `name`."""
    shapes = _shapes(name, weights)
    parts = np.split(state[f"{name}.square"], np.cumsum([np.prod(shape) for shape in shapes.values()])[:-1], 1)
    return {key: part.reshape(-1, *shape) for (key, shape), part in zip(shapes.items(), parts, strict=True)}


class Trainable:
    def __init__(self, name: str, weights: Mapping[str, Array], device: str, with_target: bool) -> None:
        self.name = name
        self._shapes = _shapes(name, weights)
        self._rows = torch.cat([torch.tensor(weights[key]).flatten(1) for key in self._shapes], 1).to(device)
        self._state = {"mean": torch.zeros_like(self._rows), "square": torch.zeros_like(self._rows)}
        if with_target:
            self._state["target"] = self._rows.clone()
        self._steps = 0
        self._gradient = torch.zeros_like(self._rows)
        # Views of the rows, so that one operation on the rows updates every layer.
        self.parameters = {key: view.requires_grad_() for key, view in self._views(self._rows).items()}
        self.frozen = self._views(self._rows)  # the same numbers, with no gradient
        self.target = self._views(self._state["target"]) if with_target else self.frozen

    def _views(self, rows: Tensor) -> dict[str, Tensor]:
        parts = rows.split([shape[0] * shape[1] for shape in self._shapes.values()], 1)
        return {
            key: part.unflatten(1, shape).detach()
            for (key, shape), part in zip(self._shapes.items(), parts, strict=True)
        }

    def step(self, loss: Tensor, learning_rate: float, max_norm: float) -> Tensor:
        """One Adam step on each signal's `loss` [S]. Returns each signal's gradient norm before clipping."""
        assert loss.shape == self._rows.shape[:1], f"one loss per signal, not {tuple(loss.shape)}"
        parts = torch.autograd.grad(loss.sum(), list(self.parameters.values()))
        gradient = torch.cat([part.flatten(1) for part in parts], 1, out=self._gradient)
        norm = torch.linalg.vector_norm(gradient, dim=1)
        gradient *= (max_norm / (norm + 1e-6)).clamp_(max=1)[:, None]
        self._steps += 1
        mean, square = self._state["mean"], self._state["square"]
        # The kernel behind torch.optim.Adam(fused=True), without the second that torch.optim takes to start.
        torch._fused_adam_(
            [self._rows], [gradient], [mean], [square], [], [gradient.new_full((), self._steps)],
            lr=learning_rate, beta1=_BETAS[0], beta2=_BETAS[1], weight_decay=0.0, eps=_EPSILON,
            amsgrad=False, maximize=False,
        )  # fmt: skip
        if self._steps % _FLOOR_EVERY == 0:
            mean.masked_fill_(mean.abs() < _FLOOR, 0)
            square.clamp_(min=_FLOOR)
        return norm

    def follow(self, share: float = 1.0) -> None:
        """Move the target this share of the way to the parameters."""
        self._state["target"].lerp_(self._rows, share)

    def weights(self) -> Arrays:
        return {key: view.cpu().numpy().copy() for key, view in self.frozen.items()}

    def get_state(self) -> Arrays:
        state = {**self._state, "steps": torch.full((len(self._rows),), self._steps)}
        return {f"{self.name}.{key}": value.cpu().numpy().copy() for key, value in state.items()}

    def set_state(self, state: Mapping[str, Array]) -> None:
        for key, value in self._state.items():
            value.copy_(torch.tensor(state[f"{self.name}.{key}"]))
        self._steps = int(state[f"{self.name}.steps"][0])
