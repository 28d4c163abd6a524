"""`torch`, imported at its first use. Actors load an algorithm's file for its policy and never pay for torch."""

import importlib
from typing import TYPE_CHECKING, Any

__all__ = ["torch"]


class _Lazy:
    """A stand-in for the module `torch`, which imports it when an attribute is first read."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):  # tools that inspect modules probe for these
            raise AttributeError(name)
        value = self.__dict__[name] = getattr(importlib.import_module("torch"), name)
        return value


if TYPE_CHECKING:
    import torch
else:
    torch = _Lazy()
