"""Tell installed packages, which a snapshot leaves out, from a user's own files."""

import os
import site
import sys
import sysconfig
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path

_SYSTEM = ("/dev", "/proc", "/sys", "/etc", "/usr/share", "/usr/lib")


@cache
def _sites() -> list[str]:
    return [*site.getsitepackages(), site.getusersitepackages()]


@cache
def _roots() -> tuple[str, ...]:
    folders = (sysconfig.get_path("stdlib"), *_sites(), str(Path(__file__).parent.parent), *_SYSTEM)
    return tuple(os.path.join(form(folder), "") for folder in folders for form in (os.path.abspath, os.path.realpath))


def is_installed_file(path: str | Path) -> bool:
    return os.path.join(path, "").startswith(_roots()) or "site-packages" in Path(path).parts


@cache
def is_library(folder: Path) -> bool:
    """Whether a folder on `sys.path` is one that packages were installed into."""
    return is_installed_file(folder) or any(folder.glob("*.dist-info"))


def is_installed_module(name: str) -> bool:
    """An installed module wins over a user's file of its name."""
    if name in sys.stdlib_module_names or name in ("tsc", "__main__"):
        return True
    spec = PathFinder.find_spec(name, [entry for entry in sys.path if is_library(Path(os.path.abspath(entry)))])
    return spec is not None and spec.origin is not None
