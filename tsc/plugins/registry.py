"""Find a controller, algorithm, observation or reward by name: built in, in an entry point, or in a user's file."""

import importlib
import pkgutil
import sys
from functools import cache
from types import ModuleType
from typing import Any

from tsc.errors import InputError, unknown
from tsc.plugins.failures import plugin_files
from tsc.plugins.loading import load_file
from tsc.plugins.specs import in_file

RULES, ALGORITHMS = "tsc.controllers", "tsc.algorithms"  # our packages, and the groups of entry points


@cache
def _modules(package: str) -> dict[str, str]:
    """Map the name of each public file in `package` and its folders to its module, without importing it."""
    found: dict[str, str] = {}
    for module in pkgutil.iter_modules(importlib.import_module(package).__path__):
        if module.ispkg:
            found |= _modules(f"{package}.{module.name}")
        elif module.name != "base" and not module.name.startswith("_"):
            found[module.name.replace("_", "-")] = f"{package}.{module.name}"
    return found


def built_in(package: str) -> list[str]:
    """List the names of our rules or of our algorithms."""
    return sorted(_modules(package))


def load_built_in(package: str, name: str) -> Any:
    """Import the class that the file for `name` lists in its `__all__`."""
    module = importlib.import_module(_modules(package)[name])
    return getattr(module, module.__all__[0])


@cache
def entry_points(group: str) -> dict[str, Any]:
    """List what installed packages offer in a group of entry points, by name."""
    from importlib import metadata

    return {entry.name: entry for entry in metadata.entry_points(group=group)}


def refuse_second_meaning(name: str, *groups: str) -> None:
    """Refuse a built-in name that an installed package offers too, since either could be meant."""
    for group in groups:
        if entry := entry_points(group).get(name):
            raise InputError(
                f"'{name}' is built in, and is also the name of {entry.value} in an installed package. "
                "Rename that entry point."
            )


def load_external(spec: str, group: str) -> Any | None:
    """Import the object in a user's file or in an entry point of `group`. Returns None if `spec` names neither."""
    if spec.endswith(".py"):
        raise InputError(f"'{spec}' names a file but nothing in it. Write {spec}:Name.")
    if parts := in_file(spec):
        path, name = parts
        module = load_file(path)
        if not hasattr(module, name):
            defined = [
                key for key, value in vars(module).items() if getattr(value, "__module__", "") == module.__name__
            ]
            raise unknown(f"name in {path.name}:", name, defined)
        return getattr(module, name)
    if entry := entry_points(group).get(spec):
        loaded = entry.load()
        plugin_files.add(str(sys.modules[entry.module].__file__))
        return loaded
    return None


def _algorithm_module(name: str) -> ModuleType | None:
    """Import the module of an algorithm that is built in or an entry point."""
    entry = entry_points(ALGORITHMS).get(name)
    module = entry.module if entry else _modules(ALGORITHMS).get(name)
    return importlib.import_module(module) if module else None


def name_of_part(part: Any, algorithm: str, algorithm_class: type) -> str:
    """Name an observation or reward that an algorithm's `run_defaults` hold, so that other processes can find it.

    Args:
        part: The function or class, or a name, which stays as it is.
        algorithm: The algorithm's name, as `--controller` gave it.
        algorithm_class: Its class. The part may also lie in the file of a built-in algorithm that this extends.

    Returns:
        A name such as `colight:vehicles` or `/code/mine.py:queues`.
    """
    if isinstance(part, str):
        return part
    parts = in_file(algorithm)
    places = {str(parts[0]): load_file(parts[0])} if parts else {algorithm: _algorithm_module(algorithm)}
    extended = {base.__module__ for base in algorithm_class.__mro__}
    for name, module_name in _modules(ALGORITHMS).items():
        if module_name in extended:
            places.setdefault(name, sys.modules[module_name])
    for place, module in places.items():
        for name, value in vars(module).items():
            if value is part:
                return f"{place}:{name}"
    raise InputError(
        f"The run_defaults of {algorithm_class.__name__} hold {getattr(part, '__name__', part)}, which has no name of "
        "its own in that file, so other processes could not find it. Define or import it at the top level there."
    )


def load_algorithms_part(spec: str) -> Any | None:
    """Import what a name such as `colight:vehicles` stands for. Returns None if there is no such thing."""
    algorithm, _, name = spec.partition(":")
    return getattr(_algorithm_module(algorithm), name, None) if name else None
