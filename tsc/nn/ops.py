"""The few operations in which NumPy and torch differ. Models use these, so actors and learners run the same code."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from tsc.nn.lazy import torch

Tensor: TypeAlias = Any  # a NumPy array in actors, a torch tensor in learners
MASKED = -1e9  # finite, so that a masked action adds 0 and not NaN to an entropy


def _library(x: Tensor) -> Any:
    """Return the module, NumPy or torch, to which `x` belongs."""
    return np if isinstance(x, np.ndarray) else torch


def affine(x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    """Pass each signal's rows `x` [S, ..., in] through its layer, of `weight` [S, in, out] and `bias` [S, 1, out].

    On NumPy arrays, one shared layer [1, ...] serves all signals.
    """
    rows = x if x.ndim == 3 else x.reshape(len(x), -1, x.shape[-1])
    y = rows @ weight + bias if isinstance(x, np.ndarray) else torch.baddbmm(bias, rows, weight)
    return y if x.ndim == 3 else y.reshape(*x.shape[:-1], -1)


def relu(x: Tensor) -> Tensor:
    """Set the negative values to 0, in place."""
    return np.maximum(x, 0, out=x) if isinstance(x, np.ndarray) else x.relu_()


def silu(x: Tensor) -> Tensor:
    return x * sigmoid(x) if isinstance(x, np.ndarray) else torch.nn.functional.silu(x)


def tanh(x: Tensor) -> Tensor:
    return _library(x).tanh(x)


def exp(x: Tensor) -> Tensor:
    return _library(x).exp(x)


def sigmoid(x: Tensor) -> Tensor:
    return np.tanh(x / 2) / 2 + 0.5 if isinstance(x, np.ndarray) else x.sigmoid()


def where(condition: Tensor, x: Tensor, y: Tensor) -> Tensor:
    return _library(condition).where(condition, x, y)


def concatenate(parts: Sequence[Tensor]) -> Tensor:
    """Join the parts along their last axis."""
    return _library(parts[0]).concatenate(list(parts), -1)


def stack(parts: Sequence[Tensor], axis: int) -> Tensor:
    return _library(parts[0]).stack(list(parts), axis)


def pick(values: Tensor, index: Tensor) -> Tensor:
    """Take from `values` [..., P] the value at each `index` [...]."""
    if isinstance(values, np.ndarray):
        return np.take_along_axis(values, index[..., None].astype(np.intp), -1)[..., 0]
    return values.gather(-1, index[..., None].long())[..., 0]


def row(values: Tensor, index: Tensor) -> Tensor:
    """Take from `values` [..., P, F] the row at each `index` [...]."""
    flat = values.reshape(-1, *values.shape[-2:])
    return flat[np.arange(len(flat)), index.reshape(-1)].reshape(*index.shape, -1)


def log_softmax(x: Tensor) -> Tensor:
    if not isinstance(x, np.ndarray):
        return x.log_softmax(-1)
    x = x - x.max(-1, keepdims=True)
    return x - np.log(np.exp(x).sum(-1, keepdims=True))
