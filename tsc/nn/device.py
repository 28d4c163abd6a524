"""Choose a torch device and move batches to it."""

from collections.abc import Mapping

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
    if device == "cpu":
        tensors = {name: torch.from_numpy(np.require(array, requirements="W")) for name, array in arrays.items()}
    else:
        tensors = in_one_transfer(arrays, device)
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
