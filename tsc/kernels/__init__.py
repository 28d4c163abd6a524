"""Loops over single numbers, which Numba compiles."""

import sys
import time
from collections.abc import Callable
from functools import cached_property, update_wrapper
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


class Kernel:
    allowance = 0.3  # seconds left for interpreting. Loading Numba takes twice that, which a short job never wins back.
    _interpreting = False

    def __init__(self, function: Callable[..., Any], vectorised: bool = False) -> None:
        update_wrapper(self, function)
        self.function, self._vectorised = function, vectorised
        self._ours = function.__module__.startswith("tsc.")
        self._call: Callable[..., Any] = self._before_compiling

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self._call(*arguments, **named)

    def _before_compiling(self, *arguments: Any, **named: Any) -> Any:
        """Only a loop that is tested to give the same bits both ways is interpreted, or a seed would not repeat."""
        if Kernel._interpreting:  # one kernel calls another
            return self.function(*arguments, **named)
        if not self._ours or self._vectorised or Kernel.allowance <= 0 or "tsc.kernels.compiler" in sys.modules:
            from tsc.kernels.compiler import first_call

            result, self._call = first_call(self.machine_code, *arguments, **named), self.machine_code
            return result
        started, Kernel._interpreting = time.perf_counter(), True
        try:
            return self.function(*arguments, **named)
        finally:
            Kernel._interpreting = False
            Kernel.allowance -= time.perf_counter() - started

    @cached_property
    def machine_code(self) -> Any:
        from tsc.kernels.compiler import dispatcher

        # A user's code runs from a snapshot under a name of its own, which no later process could look up.
        return dispatcher(self.function, self._vectorised, stored=self._ours)

    @property
    def _numba_type_(self) -> Any:
        """Numba asks for this where one kernel calls another."""
        return self.machine_code._numba_type_


def compiled(function: Function) -> Function:
    """A decorator for a function in the part of Python that Numba takes.

    Our own run as written at first, and as machine code later. For the same bits, they compute with single 64-bit
    numbers, never add booleans, and take functions such as `sqrt` from `math`.
    """
    return cast(Function, Kernel(function))


def vectorised(function: Function) -> Function:
    """For a model's arithmetic. It may round in any order, so it is never interpreted, and it checks no index."""
    return cast(Function, Kernel(function, vectorised=True))
