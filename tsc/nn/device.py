"""Choose a torch device and move batches to it."""

from collections.abc import Iterator, Mapping

import numpy as np

from tsc.arrays import Array
from tsc.errors import InputError
from tsc.nn.lazy import torch
from tsc.nn.ops import Tensor


def choose_device(wanted: str) -> str:
    """Turn the value of `--device` into "cpu" or "cuda". Refuses "cuda" where there is none."""
    if wanted == "cpu":
        return wanted
    if torch.cuda.is_available():
        return "cuda"
    if wanted == "cuda":
        raise InputError(
            "--device cuda: torch finds no CUDA device. Use --device cpu, or install a CUDA build of torch."
        )
    return "cpu"


def to_device(arrays: Mapping[str, Array], device: str) -> dict[str, Tensor]:
    """Turn arrays into tensors on `device`. Floats of any width become float32."""
    return _in_float32(_moved(arrays, device))


def batches_on(device: str, arrays: Mapping[str, Array]) -> Iterator[dict[str, Tensor]]:
    """Turn arrays [batches, ...] into one batch after another, as `to_device` would.

    Each batch is widened only in its turn, so that it is in the processor's cache when it is used.
    """
    tensors = _moved(arrays, device)
    for parts in zip(*(tensor.unbind() for tensor in tensors.values()), strict=True):
        yield _in_float32(dict(zip(tensors, parts, strict=True)))


def _moved(arrays: Mapping[str, Array], device: str) -> dict[str, Tensor]:
    if device == "cpu":
        return {name: torch.from_numpy(np.require(array, requirements="W")) for name, array in arrays.items()}
    return in_one_transfer(arrays, device)


def _in_float32(tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {name: tensor.float() if tensor.is_floating_point() else tensor for name, tensor in tensors.items()}


def in_one_transfer(arrays: Mapping[str, Array], device: str) -> dict[str, Tensor]:
    """Move arrays to `device` as one block of bytes, since each transfer to a GPU has a fixed cost."""
    names = sorted(arrays, key=lambda name: -arrays[name].itemsize)  # keeps each aligned
    block = np.concatenate([np.ascontiguousarray(arrays[name]).reshape(-1).view(np.uint8) for name in names])
    parts = torch.from_numpy(block).to(device).split([arrays[name].nbytes for name in names])
    return {
        name: part.view(getattr(torch, arrays[name].dtype.name)).reshape(arrays[name].shape)
        for name, part in zip(names, parts, strict=True)
    }
