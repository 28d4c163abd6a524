"""Refuse an algorithm that holds torch parameters or optimisers which a checkpoint would lack."""

import gc
import io
import logging
from collections.abc import Collection, Iterable, Iterator
from types import FrameType, FunctionType, ModuleType
from typing import Any

from tsc.errors import InputError
from tsc.mdp.spaces import Spaces
from tsc.nn.lazy import torch
from tsc.nn.models import Model

# These hold nothing that the algorithm learns itself, and most lead on to the whole of the process.
_DEAD_ENDS = (type, ModuleType, FrameType, logging.Logger, io.IOBase, Spaces, Model)


def _reachable(start: object, algorithm: object) -> Iterator[Any]:
    """Yield `start` and all that it holds, in objects, containers and closures, without passing through `algorithm`."""
    seen = {id(algorithm): algorithm}  # it keeps each object alive, so that no id is used twice
    waiting = [start]
    while waiting:
        value = waiting.pop()
        if id(value) in seen or issubclass(type(value), _DEAD_ENDS):
            continue
        seen[id(value)] = value
        yield value
        if isinstance(value, FunctionType):
            waiting += [value.__closure__, value.__defaults__]  # not its globals
        elif not torch.is_tensor(value):
            waiting += gc.get_referents(value)


def _is_scheduler(value: object) -> bool:
    return isinstance(value, torch.optim.lr_scheduler.LRScheduler)


def _unsaved_kind(value: Any, saved: Collection[int]) -> str | None:
    """Say what `value` is, if it holds something learned and is not among the `saved` ids."""
    if id(value) in saved:
        return None
    if isinstance(value, torch.nn.Module):
        if any(id(tensor) not in saved for tensor in (*value.parameters(), *value.buffers())):
            return f"a module ({type(value).__name__})"
    elif torch.is_tensor(value):
        if isinstance(value, torch.nn.Parameter) or (value.requires_grad and value.is_leaf):
            return f"a parameter of shape {list(value.size())}"
    elif isinstance(value, torch.optim.Optimizer):
        return f"an optimiser ({type(value).__name__})"
    elif _is_scheduler(value):
        return f"a scheduler ({type(value).__name__})"
    return None


def saved_ids(algorithm: object, parts: Iterable[Any]) -> set[int]:
    """Find the ids of all that is saved with `parts`, which are modules, tensors and objects with a `state_dict`."""
    saved = []
    for part in parts:
        saved.append(part)
        if isinstance(part, torch.nn.Module):
            saved += [*part.parameters(), *part.buffers()]
        elif not torch.is_tensor(part):
            # Its state covers the schedulers and optimisers within it, but a scheduler's leaves out its optimiser.
            within = list(_reachable(part, algorithm))
            saved += filter(_is_scheduler, within)
            if not _is_scheduler(part):
                saved += [value for value in within if isinstance(value, torch.optim.Optimizer)]
    return set(map(id, saved))


def refuse_unsaved(algorithm: object, saved: Collection[int], fix: str, **further: object) -> None:
    """Raise an InputError if the algorithm can reach a module, parameter, optimiser or scheduler that is not saved.

    Args:
        algorithm: Its attributes are searched, and those of its classes.
        saved: The ids of what a checkpoint holds.
        fix: The sentence that ends the message.
        further: Other objects to search, by name.
    """
    attributes: dict[str, object] = {}
    for owner in (*reversed(type(algorithm).__mro__), algorithm):
        attributes |= {f"self.{name}": value for name, value in vars(owner).items() if not name.startswith("__")}
    for name, attribute in (attributes | further).items():
        for value in _reachable(attribute, algorithm):
            if kind := _unsaved_kind(value, saved):
                raise InputError(f"{name} of {type(algorithm).__name__} holds {kind} that would not be saved. {fix}")
