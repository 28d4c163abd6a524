"""What torch's modules and optimisers hold, as arrays that a checkpoint can store without pickle.

Every array has one row, as those of a shared model have.
"""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from tsc.arrays import Array, Arrays
from tsc.errors import RunError
from tsc.nn.lazy import torch
from tsc.nn.ops import Tensor


def to_row(tensor: Tensor) -> Array:
    """Copy a tensor into an array with a further first axis of length 1."""
    tensor = tensor.detach().cpu()
    return np.array((tensor.float() if tensor.dtype == torch.bfloat16 else tensor).numpy())[None]  # NumPy lacks that


def from_row(row: Array) -> Tensor:
    """Copy an array from `to_row` back into a tensor."""
    return torch.tensor(row)[0]


def flatten(name: str, state: Any) -> Arrays:
    """Turn a `state_dict` of any depth into arrays: one for each tensor, and under `name` all the rest as JSON."""
    arrays: Arrays = {}

    def encode(value: Any) -> Any:
        if torch.is_tensor(value):
            key = f"{name}.{len(arrays)}"
            arrays[key] = to_row(value)
            return {"tensor": key}
        if isinstance(value, Mapping):
            return {"dict": [[encode(key), encode(item)] for key, item in value.items()]}
        if isinstance(value, list | tuple):
            return {"tuple" if isinstance(value, tuple) else "list": list(map(encode, value))}
        value = value.item() if isinstance(value, np.generic) else value
        if value is None or isinstance(value, bool | int | float | str):
            return value
        raise RunError(
            f"The state_dict of self.{name} holds a {type(value).__name__}, which a checkpoint cannot store. "
            "Keep to tensors, numbers and text, in lists and dictionaries."
        )

    text = json.dumps(encode(state)).encode()
    return arrays | {name: np.frombuffer(text, np.uint8)[None]}


def unflatten(name: str, arrays: Mapping[str, Array]) -> Any:
    """Rebuild the `state_dict` that `flatten` stored under `name`."""

    def decode(entry: dict[str, Any]) -> Any:
        ((kind, content),) = entry.items()
        if kind == "tensor":
            return from_row(arrays[content])
        return {"dict": dict, "tuple": tuple, "list": list}[kind](content)

    return json.loads(arrays[name].tobytes(), object_hook=decode)
