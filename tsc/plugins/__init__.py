"""Find a controller, algorithm, observation or reward: built in, in an entry point, or in a user's file."""

import importlib
import pkgutil
import sys
from functools import cache
from typing import Any

from tsc.errors import InputError, unknown
from tsc.plugins.failures import FAILURES, Hung, entry_point_files, is_users, user_failure
from tsc.plugins.specs import absolute, files_named, in_file, relocated, short
from tsc.plugins.versions import load_file, pinned, snapshot_of, stored_snapshot, take_snapshot, unpinned, user_code

_ALGORITHMS = "tsc.algorithms"


@cache
def _files(package: str) -> dict[str, str]:
    """The module of each public file in `package` and its folders, by name. The files are not imported."""
    found: dict[str, str] = {}
    for module in pkgutil.iter_modules(importlib.import_module(package).__path__):
        if module.ispkg:
            found |= _files(f"{package}.{module.name}")
        elif module.name != "base" and module.name[0] != "_":
            found[module.name.replace("_", "-")] = f"{package}.{module.name}"
    return found


def built_in(package: str) -> list[str]:
    return sorted(_files(package))


def load_built_in(package: str, name: str) -> Any:
    """The class that the file for `name` lists in its `__all__`."""
    module = importlib.import_module(_files(package)[name])
    return getattr(module, module.__all__[0])


def brought_by(algorithm: str, part: Any) -> str:
    """The name of an observation or reward that the file of `algorithm` holds, such as colight:queue."""
    parts = in_file(algorithm)
    return part if isinstance(part, str) else f"{parts[0] if parts else algorithm}:{part.__name__}"


def load_brought(spec: str) -> Any | None:
    """What `brought_by` names, if its algorithm is built in or an entry point."""
    algorithm, _, name = spec.partition(":")
    module = _files(_ALGORITHMS).get(algorithm) or getattr(entry_points(_ALGORITHMS).get(algorithm), "module", None)
    return getattr(importlib.import_module(module), name, None) if module else None


@cache
def entry_points(group: str) -> dict[str, Any]:
    from importlib import metadata

    return {entry.name: entry for entry in metadata.entry_points(group=group)}


def load_external(spec: str, group: str) -> Any | None:
    """The object in a user's file or in an entry point of `group`. None if `spec` names neither."""
    if spec.endswith(".py"):
        raise InputError(f"'{spec}' names a file but nothing in it. Write {spec}:Name.")
    if parts := in_file(spec):
        path, name = parts
        module = load_file(path)
        if not hasattr(module, name):
            own = [key for key, value in vars(module).items() if getattr(value, "__module__", "") == module.__name__]
            raise unknown(f"name in {path.name}:", name, own)
        return getattr(module, name)
    if entry := entry_points(group).get(spec):
        loaded = entry.load()
        entry_point_files.add(str(sys.modules[entry.module].__file__))
        return loaded
    return None
