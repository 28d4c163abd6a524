"""Find a controller, algorithm, observation or reward: built in, in an entry point, or in a user's file."""

import hashlib
import importlib
import importlib.util
import pkgutil
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from tsc.errors import InputError, RunError, unknown

_user_files: set[str] = set()


def in_file(spec: str) -> tuple[Path, str] | None:
    """The two parts of `file.py:Name`, or None for any other kind of name."""
    file, _, name = spec.rpartition(":")
    return (Path(file), name) if file.endswith(".py") else None


def absolute(spec: str) -> str:
    """`spec`, written so that it means the same from any working directory."""
    parts = in_file(spec)
    return f"{parts[0].resolve()}:{parts[1]}" if parts else spec


def short(spec: str) -> str:
    """`spec` without the folder of its file."""
    parts = in_file(spec)
    return f"{parts[0].name}:{parts[1]}" if parts else spec


def map_specs(values: Mapping[str, Any], change: Callable[[str], str]) -> dict[str, Any]:
    """Plain option `values`, with `change` applied to each name that may point to a user's file."""
    named = {key: values[key] for key in ("controller", "observation", "reward") if values.get(key)}
    return {
        **values,
        **{k: change(v) if isinstance(v, str) else [change(spec) for spec in v] for k, v in named.items()},
    }


def files_named(values: Mapping[str, Any]) -> list[Path]:
    specs = [values.get("controller") or "", *values.get("observation", ()), *values.get("reward", ())]
    return list(dict.fromkeys(parts[0] for parts in map(in_file, specs) if parts))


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
        path, name = parts[0].resolve(), parts[1]
        if not path.is_file():
            raise InputError(f"The file {parts[0]} does not exist. Check the path in '{spec}'.")
        module = _import_file(path, path.stat().st_mtime_ns)
        if not hasattr(module, name):
            own = [key for key, value in vars(module).items() if getattr(value, "__module__", "") == module.__name__]
            raise unknown(f"name in {path.name}:", name, own)
        return getattr(module, name)
    if entry := entry_points(group).get(spec):
        loaded = entry.load()
        _user_files.add(str(sys.modules[entry.module].__file__))
        return loaded
    return None


@cache
def _import_file(path: Path, modified: int) -> ModuleType:
    """`modified` makes a notebook see the file's newest text."""
    name = "tsc_user_" + hashlib.sha256(f"{path}{modified}".encode()).hexdigest()[:12]
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None and spec.loader is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    _user_files.add(str(path))
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # for the file's own imports
    with user_errors():
        spec.loader.exec_module(module)
    return module


def user_traceback(error: BaseException) -> str | None:
    """The traceback from the user's own code on, if the error passed through it."""
    trace = error.__traceback__
    while trace is not None and trace.tb_frame.f_code.co_filename not in _user_files:
        trace = trace.tb_next
    if trace is None and not (isinstance(error, SyntaxError) and error.filename in _user_files):
        return None
    return "".join(traceback.format_exception(type(error), error, trace, chain=False)).rstrip()


@contextmanager
def user_errors() -> Iterator[None]:
    """Turn an error in a user's file into a `RunError` that shows their traceback and none of ours."""
    try:
        yield
    except (InputError, RunError):
        raise
    except Exception as error:
        if text := user_traceback(error):
            raise RunError(f"Your code raised an error.\n{text}") from error
        raise
