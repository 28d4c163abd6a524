"""A model's parameters in a learner, with each signal's Adam state, gradient clipping and target."""

import math
from collections.abc import Collection, Mapping

import numpy as np

from tsc.arrays import Array, Arrays
from tsc.nn.lazy import torch
from tsc.nn.ops import Tensor

_BETAS, _EPSILON = (0.9, 0.999), 1e-8
# In a dead unit Adam's moments decay into denormal numbers, which are many times slower to compute with.
_FLOOR, _FLOOR_EVERY = 1e-20, 64


def _shapes(name: str, weights: Mapping[str, Array]) -> dict[str, tuple[int, ...]]:
    """List the shapes of the model's parameters, in the order that they have in a row."""
    return {key: weights[key].shape[1:] for key in sorted(weights) if key.startswith(name + ".")}


def mean_square_gradients(name: str, weights: Mapping[str, Array], state: Mapping[str, Array]) -> Arrays:
    """Read from a saved `state` Adam's running mean of the squared gradient, for each weight of the model `name`."""
    shapes = _shapes(name, weights)
    parts = np.split(state[f"{name}.square"], np.cumsum([np.prod(shape) for shape in shapes.values()])[:-1], 1)
    return {key: part.reshape(-1, *shape) for (key, shape), part in zip(shapes.items(), parts, strict=True)}


class Trainable:
    """One model's weights while it learns. They are one row of numbers per signal, so one Adam step serves them all.

    Attributes:
        name: The model's name, which is the prefix of its weights.
        parameters: The weights to call the model with for a loss. They record gradients.
        frozen: The same numbers, without gradients.
        target: The target model's weights, which `follow` moves. Without a target they are `frozen`.
    """

    def __init__(
        self, name: str, weights: Mapping[str, Array], device: str, with_target: bool, untrained: Collection[str] = ()
    ) -> None:
        """Take the model's part of `weights`. The `untrained` ones, such as buffers, stay outside the rows."""
        from torch.optim.adam import adam  # torch.optim.Adam would take a second to import torch's compiler

        self.name, self._adam = name, adam
        self._shapes = {key: shape for key, shape in _shapes(name, weights).items() if key not in untrained}
        self._rows = torch.cat([torch.tensor(weights[key])[..., None].flatten(1) for key in self._shapes], 1).to(device)
        self._untrained = {key: torch.tensor(weights[key], device=device) for key in sorted(untrained)}
        self._state = {"mean": torch.zeros_like(self._rows), "square": torch.zeros_like(self._rows)}
        if with_target:
            self._state["target"] = self._rows.clone()
            self._state |= {f"target.{key}": value.clone() for key, value in self._untrained.items()}
        self._steps = 0
        self._adam_steps = self._rows.new_zeros(())  # the same count on the device, where reading it would mean a wait
        self._gradient = torch.zeros_like(self._rows)
        self.gradients = self._views(self._gradient)  # what `descend` follows
        # Views of the rows, so that one operation on the rows updates every layer.
        self._trained = {key: view.requires_grad_() for key, view in self._views(self._rows).items()}
        self.parameters = self._trained | self._untrained
        self.target = self.frozen = self._views(self._rows) | self._untrained  # the same numbers, with no gradient
        if with_target:
            self.target = self._views(self._state["target"]) | {key: self._state[f"target.{key}"] for key in untrained}

    def _views(self, rows: Tensor) -> dict[str, Tensor]:
        """Split `rows` into one view for each parameter, in that parameter's shape."""
        parts = rows.split([math.prod(shape) for shape in self._shapes.values()], 1)
        return {
            key: part.view(len(rows), *shape).detach()
            for (key, shape), part in zip(self._shapes.items(), parts, strict=True)
        }

    def step(self, loss: Tensor, learning_rate: float, max_norm: float) -> Tensor:
        """Take one Adam step on each signal's `loss` [S]. Returns each signal's gradient norm before clipping."""
        assert loss.shape == self._rows.shape[:1], f"one loss per signal, not {tuple(loss.shape)}"
        parts = torch.autograd.grad(loss.sum(), list(self._trained.values()), allow_unused=True)
        for view, part in zip(self.gradients.values(), parts, strict=True):
            view.copy_(0 if part is None else part)
        return self.descend(learning_rate, max_norm)

    def clear_gradients(self) -> None:
        """Set `gradients` to 0, for a caller that computes them without autograd."""
        self._gradient.zero_()

    def descend(self, learning_rate: float, max_norm: float) -> Tensor:
        """Clip each signal's `gradients`, and take one Adam step along them. Returns their norms before clipping."""
        gradient = self._gradient
        norm = torch.linalg.vector_norm(gradient, dim=1)
        gradient.mul_(norm.add(1e-6).reciprocal_().mul_(max_norm).clamp_(max=1).unsqueeze_(1))
        mean, square = self._state["mean"], self._state["square"]
        self._adam(
            [self._rows], [gradient], [mean], [square], [], [self._adam_steps],
            lr=learning_rate, beta1=_BETAS[0], beta2=_BETAS[1], weight_decay=0.0, eps=_EPSILON,
            amsgrad=False, maximize=False, fused=True,
        )  # fmt: skip
        self._steps += 1
        if self._steps % _FLOOR_EVERY == 0:
            mean.masked_fill_(mean.abs() < _FLOOR, 0)
            square.clamp_(min=_FLOOR)
        return norm

    def follow(self, share: float = 1.0) -> None:
        """Move the target this share of the way to the parameters. What is not trained is copied."""
        self._state["target"].lerp_(self._rows, share)
        for key, value in self._untrained.items():
            self.target[key].copy_(value)

    def weights(self) -> Arrays:
        """Copy the current weights into arrays."""
        return {key: view.cpu().numpy().copy() for key, view in self.frozen.items()}

    def get_state(self) -> Arrays:
        """Copy Adam's state and the target into arrays, each with a row per signal."""
        state = {**self._state, "steps": torch.full((len(self._rows),), self._steps)}
        return {f"{self.name}.{key}": value.cpu().numpy().copy() for key, value in state.items()}

    def set_state(self, state: Mapping[str, Array]) -> None:
        """Restore what `get_state` returned."""
        for key, value in self._state.items():
            value.copy_(torch.tensor(state[f"{self.name}.{key}"]))
        self._steps = int(state[f"{self.name}.steps"][0])
        self._adam_steps.fill_(self._steps)
