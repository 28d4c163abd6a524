"""Carry an object of a user's, such as an actor's algorithm, from one episode's process to the next."""

import io
import pickle
import sys
import threading
from functools import cached_property
from typing import Any, Generic, TypeVar, cast

import cloudpickle
import numpy as np

from tsc.errors import InputError
from tsc.nn.lazy import torch

T = TypeVar("T")
_LOCKS = {type(threading.Lock()): threading.Lock, type(threading.RLock()): threading.RLock}


class Pickler(cloudpickle.Pickler):
    """Also takes locks and files that are being written, and lets an array remain a view of another."""

    def reducer_override(self, value: Any) -> Any:
        if type(value) in _LOCKS:
            return _LOCKS[type(value)], ()
        if isinstance(value, io.TextIOWrapper) and isinstance(value.name, str) and _is_plain_output(value):
            return _reopened, (value.name, value.encoding, value.line_buffering, value.closed)
        if type(value) is np.ndarray and type(base := value.base) is np.ndarray and _can_be_viewed(base):
            return np.ndarray, (value.shape, value.dtype, base, value.ctypes.data - base.ctypes.data, value.strides)
        return super().reducer_override(value)


def _is_plain_output(file: io.TextIOWrapper) -> bool:
    return isinstance(file.buffer, io.BufferedWriter) and file not in (sys.__stdout__, sys.__stderr__)


def _can_be_viewed(array: np.ndarray) -> bool:
    return array.flags.forc and array.size > 0 and not array.dtype.hasobject


def _reopened(name: str, encoding: str, by_line: bool, closed: bool) -> Any:
    """Open a file to go on writing where an earlier process has stopped."""
    file = open(name, "a", 1 if by_line else -1, encoding)  # noqa: SIM115
    if closed:
        file.close()
    return file


class Carried(Generic[T]):
    """An object that is packed only if it leaves its process, and unpacked only where its `value` is used."""

    def __init__(self, value: T) -> None:
        self.value = value
        self._packed: tuple[bytes, bool] | None = None

    @cached_property
    def value(self) -> T:
        assert self._packed is not None
        content, has_torch = self._packed
        return cast(T, torch.load(io.BytesIO(content), weights_only=False) if has_torch else pickle.loads(content))

    def __getstate__(self) -> dict[str, Any]:
        return {"_packed": self._packed or _pack(self.value)}

    def can_leave(self) -> bool:
        """Say whether the object can be packed as it is now."""
        return _fault(self.value) is None


def _dump(value: object) -> tuple[bytes, bool]:
    """Pickle a value. Also says whether torch did that, which keeps tensors that share their memory so."""
    content, has_torch = io.BytesIO(), "torch" in sys.modules
    if has_torch:
        torch.save(value, content, pickle_module=sys.modules[__name__], pickle_protocol=pickle.DEFAULT_PROTOCOL)
    else:
        Pickler(content, pickle.DEFAULT_PROTOCOL).dump(value)
    return content.getvalue(), has_torch


def _fault(value: object) -> Exception | None:
    """Find out why a value cannot be pickled, if so."""
    try:
        _dump(value)
    except Exception as error:
        return error
    return None


def _pack(value: object) -> tuple[bytes, bool]:
    """Pickle an object, or name the attribute that prevents it."""
    try:
        return _dump(value)
    except Exception as error:
        name = next((name for name, part in vars(value).items() if _fault(part)), "")
        raise InputError(
            f"self.{name} of {type(value).__name__} cannot be taken along to the next episode's process ({error}). "
            "Make it when the algorithm is built, or give --backend processes."
        ) from None
