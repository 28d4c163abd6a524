"""Find the controller or algorithm behind a name."""

import inspect
from typing import Any

from tsc import plugins
from tsc.algorithms.base import Algorithm
from tsc.controllers.base import Controller
from tsc.errors import InputError, unknown

_PACKAGES = ("tsc.controllers", "tsc.algorithms")  # also the names of the entry point groups


def find(spec: str) -> Any:
    """A subclass of `Controller` or of `Algorithm`."""
    for package in _PACKAGES:
        if spec in plugins.built_in(package):
            return plugins.load_built_in(package, spec)
    for group in _PACKAGES:
        if (found := plugins.load_external(spec, group)) is not None:
            if not (isinstance(found, type) and issubclass(found, Controller | Algorithm)):
                raise InputError(
                    f"{plugins.short(spec)} is not a controller. Make it a subclass of tsc.Controller or tsc.Algorithm."
                )
            _check_constructor(found)
            return found
    names = [name for package in _PACKAGES for name in (*plugins.built_in(package), *plugins.entry_points(package))]
    raise unknown("controller", spec, names, ", a trained run's folder, or file.py:Class")


def _check_constructor(kind: type) -> None:
    wanted = ("options", "spaces") if learns(kind) else ("layout", "options", "rng")
    try:
        inspect.signature(kind).bind(*wanted)
    except TypeError:
        raise InputError(
            f"{kind.__name__}.__init__ must take ({', '.join(wanted)}) and pass them on. Or leave it out."
        ) from None


def learns(kind: type) -> bool:
    return issubclass(kind, Algorithm)
