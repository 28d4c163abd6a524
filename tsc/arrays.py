"""Names for the array types that cross module borders, and arrays that are made at first use."""

from collections.abc import Callable
from typing import Any, Generic, TypeAlias, TypeVar, cast

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Arrays: TypeAlias = dict[str, Array]
Value = TypeVar("Value")


class lazy(Generic[Value]):
    """`functools.cached_property` without the lock that it takes before Python 3.12, for use at every decision."""

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, owner: Any, kind: type | None = None) -> Value:
        if owner is None:
            return cast(Value, self)
        value = owner.__dict__[self._compute.__name__] = self._compute(owner)
        return value
