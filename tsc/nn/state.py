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
    tensor = tensor.detach().cpu()
    return np.array((tensor.float() if tensor.dtype == torch.bfloat16 else tensor).numpy())[None]  # NumPy lacks that


def from_row(row: Array) -> Tensor:
    return torch.tensor(row)[0]


def flatten(name: str, state: Any) -> Arrays:
    """A `state_dict` of any depth. Its tensors become arrays, and all else JSON under `name` itself."""
    arrays: Arrays = {}

    def plain(value: Any) -> Any:
        if torch.is_tensor(value):
            arrays[key := f"{name}.{len(arrays)}"] = to_row(value)
            return {"tensor": key}
        if isinstance(value, Mapping):
            return {"dict": [[plain(key), plain(item)] for key, item in value.items()]}
        if isinstance(value, list | tuple):
            return {"tuple" if isinstance(value, tuple) else "list": list(map(plain, value))}
        value = value.item() if isinstance(value, np.generic) else value
        if value is None or isinstance(value, bool | int | float | str):
            return value
        raise RunError(
            f"The state_dict of self.{name} holds a {type(value).__name__}, which a checkpoint cannot store. "
            "Keep to tensors, numbers and text, in lists and dictionaries."
        )

    text = json.dumps(plain(state)).encode()
    return arrays | {name: np.frombuffer(text, np.uint8)[None]}


def unflatten(name: str, arrays: Mapping[str, Array]) -> Any:
    def whole(entry: dict[str, Any]) -> Any:
        ((kind, content),) = entry.items()
        return (
            from_row(arrays[content])
            if kind == "tensor"
            else {"dict": dict, "tuple": tuple, "list": list}[kind](content)
        )

    return json.loads(arrays[name].tobytes(), object_hook=whole)
