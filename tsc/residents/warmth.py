"""Load once, before forking, what each episode's process would otherwise load for itself."""

import importlib
import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from tsc import kernels, lifetime
from tsc.kernels import inventory
from tsc.plugins.failures import plugin_files
from tsc.plugins.files import is_installed


class Warmth(NamedTuple):
    """Installed modules by name, and the machine code of tsc's kernels."""

    modules: tuple[str, ...] = ()
    kernels: tuple[inventory.Entry, ...] = ()

    @staticmethod
    def of_all(parts: Iterable["Warmth"]) -> "Warmth":
        """Join several, and keep their order."""
        columns = zip(Warmth(), *parts, strict=True)
        return Warmth(*(tuple(dict.fromkeys(item for part in column for item in part)) for column in columns))

    def load(self) -> None:
        """Load it into this process. What fails is left to the episode that needs it, which reports that."""
        for name in self.modules:
            if name not in sys.modules:
                lifetime.beat()
                with suppress(Exception):
                    importlib.import_module(name)
        for entry in self.kernels:
            with suppress(Exception):
                inventory.load(entry)


class Gains:
    """Tells what a fork has loaded since it began."""

    def __init__(self) -> None:
        self._modules = set(sys.modules)
        self._kernels = kernels.loaded()

    def so_far(self) -> Warmth:
        """List the gains. If a thread has been left running, any library may have started it, so none is listed."""
        libraries_too = not lifetime.has_other_threads()
        modules = [
            name
            for name, module in list(sys.modules.items())
            if name not in self._modules and (name.startswith("tsc.") or (libraries_too and _is_library(name, module)))
        ]
        return Warmth(tuple(modules), inventory.since(self._kernels))


def _is_library(name: str, module: object) -> bool:
    """Say whether a module is installed, is found by an import of this name, and is no plugin."""
    spec = getattr(module, "__dict__", {}).get("__spec__")
    origin = getattr(spec, "origin", None) or ""
    return getattr(spec, "name", None) == name and is_installed(origin) and origin not in plugin_files
