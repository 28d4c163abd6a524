"""Find the built-in observations and rewards in their folders."""

import importlib
import pkgutil
import re
from types import ModuleType
from typing import Any


def parts_in(package: ModuleType) -> dict[str, Any]:
    """Collect what the files of `package` list in `__all__`, by the names that flags use: `TimeLoss` is `time-loss`."""
    parts = {}
    for file in pkgutil.iter_modules(package.__path__):
        if file.name.startswith("_"):
            continue
        module = importlib.import_module(f"{package.__name__}.{file.name}")
        for name in module.__all__:
            hyphenated = re.sub(r"_|(?<=[a-z])(?=[A-Z])", "-", name)
            parts[hyphenated.lower()] = getattr(module, name)
    return parts
