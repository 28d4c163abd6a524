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


def yields_to_users(name: str) -> bool:
    """Whether a built-in name came after the first release, so that users may have given it to something of theirs."""
    return ".published." in _files(_ALGORITHMS).get(name, "")


def _algorithm_module(name: str) -> Any | None:
    entry = entry_points(_ALGORITHMS).get(name)
    module = entry.module if entry else _files(_ALGORITHMS).get(name)
    return importlib.import_module(module) if module else None


def brought_by(algorithm: str, kind: type, part: Any) -> str:
    """The name, such as colight:vehicles, of a `part` in the algorithm's file or that of a built-in it extends."""
    if isinstance(part, str):
        return part
    parts, bases = in_file(algorithm), {base.__module__ for base in kind.__mro__}
    homes = {str(parts[0]): load_file(parts[0])} if parts else {algorithm: _algorithm_module(algorithm)}
    homes |= {
        name: sys.modules[module]
        for name, module in _files(_ALGORITHMS).items()
        if module in bases and name not in homes
    }
    for home, module in homes.items():
        if name := next((name for name, value in vars(module).items() if value is part), None):
            return f"{home}:{name}"
    raise InputError(
        f"The run_defaults of {kind.__name__} hold {getattr(part, '__name__', part)}, which has no name of its own in "
        "that file, so other processes could not find it. Define, import or assign it at the top level there."
    )


def load_brought(spec: str) -> Any | None:
    """What `brought_by` names, if its algorithm is built in or an entry point."""
    algorithm, _, name = spec.partition(":")
    return getattr(_algorithm_module(algorithm), name, None) if name else None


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
