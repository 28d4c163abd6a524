"""Kernels: loops over single numbers, which Numba compiles at their first call. Only that call imports Numba."""

import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, update_wrapper
from itertools import zip_longest
from operator import attrgetter
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

_kernels: list["Kernel"] = []  # all that have been defined


class Kernel:
    """A function that `numba.njit` compiles, with these `options`, when it is first called."""

    def __init__(self, function: Callable[..., Any], **options: Any) -> None:
        update_wrapper(self, function)
        self.function = function
        self.options = {"error_model": "numpy", **options}
        self._call: Callable[..., Any] = self._first_call
        _kernels.append(self)

    __call__ = property(attrgetter("_call"))  # a method would cost as much as many a kernel

    def __reduce__(self) -> str:
        """Pickle it by its name, as a function is."""
        return self.function.__qualname__

    def _first_call(self, *arguments: Any, **named: Any) -> Any:
        """Load or compile the machine code, and call it. Later calls go straight to it."""
        from tsc.kernels.compiler import turn_to_compile

        with turn_to_compile(self.machine_code):
            result = self.machine_code(*arguments, **named)
        self._call = self.machine_code
        return result

    def load(self, signature: Any) -> None:
        """Load or compile the machine code for arguments of these Numba types, without calling it."""
        from tsc.kernels.compiler import turn_to_compile

        with turn_to_compile(self.machine_code):
            self.machine_code.compile(signature)
        self._call = self.machine_code

    @cached_property
    def machine_code(self) -> Any:
        """Numba's dispatcher for the function."""
        from tsc.kernels.compiler import dispatcher

        return dispatcher(self)

    @property
    def _numba_type_(self) -> Any:
        """The kernel's type, which Numba asks for where one kernel calls another."""
        return self.machine_code._numba_type_


def loaded() -> list[int]:
    """Count, for each kernel, the signatures for which this process has machine code."""
    return [len(kernel.machine_code.overloads) if "machine_code" in vars(kernel) else 0 for kernel in _kernels]


def gained_since(before: list[int]) -> list[tuple[int, Any]]:
    """List the machine code that has come since `loaded` gave `before`, as each kernel's number and a signature."""
    return [
        (number, signature)
        for number, (earlier, now) in enumerate(zip_longest(before, loaded(), fillvalue=0))
        if now > earlier
        for signature in _kernels[number].machine_code.signatures[earlier:]
    ]


def loaded_since(before: list[int]) -> bytes:
    """Describe what a fork has gained for the kernels that its parent has too, a user's included, to `load` there."""
    gained = [(number, signature) for number, signature in gained_since(before) if number < len(before)]
    with suppress(pickle.PicklingError, AttributeError):  # a named tuple that was defined within a function
        return pickle.dumps(gained) if gained else b""
    return b""


def load(description: bytes) -> None:
    """Load or compile the machine code that `loaded_since` has described."""
    for number, signature in pickle.loads(description) if description else ():
        _kernels[number].load(signature)


def compiled(function: Function) -> Function:
    """Have Numba compile a function at its first call. Use it as a decorator on a hot loop.

    A user's function is compiled anew for each command, which takes a few seconds. It reads global values only at its
    first call in a process. An index outside an array raises an IndexError, and a division by zero gives what NumPy
    would.

    Args:
        function: A function of arrays and numbers, in the part of Python that Numba takes. It cannot be a method. It
            may call other compiled functions.

    Returns:
        A function with the same arguments and result.
    """
    return cast(Function, Kernel(function, boundscheck=True))


def vectorised(function: Function) -> Function:
    """Compile a model's arithmetic as `compiled` does, but let it add in any order, and check no index."""
    return cast(Function, Kernel(function, boundscheck=False, fastmath={"contract", "reassoc"}))


def vectorised_in_order(function: Function) -> Function:
    """Compile as `vectorised` does, but add in the order written, so that a stored model's scores never shift."""
    return cast(Function, Kernel(function, boundscheck=False, fastmath={"contract"}))
