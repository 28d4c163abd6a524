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


@cache
def built_in(package: str) -> list[str]:
    """A name for each public file of `package`, found without importing the files."""
    modules = pkgutil.iter_modules(importlib.import_module(package).__path__)
    return [module.name.replace("_", "-") for module in modules if module.name != "base" and module.name[0] != "_"]


def load_built_in(package: str, name: str) -> Any:
    """The class that the file for `name` lists in its `__all__`."""
    module = importlib.import_module(f"{package}.{name.replace('-', '_')}")
    return getattr(module, module.__all__[0])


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
