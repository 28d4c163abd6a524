"""Keep machine code on disk, so that stale code is never loaded and no state of the files can fail a run.

Numba's cache notices changes only in the file that defines a function, although it builds in the constants and kernels
that the function reads from others. Its files have no checksum either, and a damaged one can crash the process that
loads it. So each signature of a kernel gets one file here, whose checksum also covers all that the code was made from.
An edit replaces the files of just the kernels that it affects, so none pile up.
"""

import dis
import hashlib
import os
import pickle
import sys
from contextlib import suppress
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core.caching import CompileResultCacheImpl, FunctionCache
from numba.core.serialize import dumps

from tsc.kernels import Kernel
from tsc.plugins.files import is_installed
from tsc.version import source_digest

_CHECKSUM_BYTES = hashlib.sha256().digest_size


def _ingredients(value: Any, namespace: dict[str, Any], callers: tuple[Kernel, ...] = ()) -> object:
    """Describe all that Numba builds into machine code for `value`, as data whose repr is the same in every process.

    Args:
        value: A kernel, or something that one holds, reads or is called with.
        namespace: The globals in which code looks up names.
        callers: The kernels that led here, at which a recursion ends.
    """

    def each(*parts: Any) -> list[object]:
        return [_ingredients(part, namespace, callers) for part in parts]

    if isinstance(value, Kernel):
        if value in callers:
            return callers.index(value)
        function = value.function
        closure = [cell.cell_contents for cell in function.__closure__ or ()]
        parts = (*value.options.items(), function.__code__, function.__defaults__, *closure)
        return _ingredients(parts, function.__globals__, (*callers, value))
    if isinstance(value, CodeType):
        names = [step.argval for step in dis.get_instructions(value) if step.opname == "LOAD_GLOBAL"]
        read = [namespace.get(name) for name in names]
        read += _attributes_read(read, value.co_names)
        return each(value.co_code, value.co_names, value.co_varnames, value.co_consts, *read)
    if isinstance(value, np.ndarray):
        return value.dtype.descr, value.shape, value.tobytes()
    if isinstance(value, tuple):
        return getattr(value, "_fields", None), each(*value)
    if isinstance(value, set | frozenset):
        return sorted(map(repr, each(*value)))
    if isinstance(value, numba.types.BaseTuple):  # the name of a named tuple's type leaves out its fields
        return each(getattr(value, "instance_class", None), *value)
    if isinstance(value, type) and hasattr(value, "_fields"):
        return value.__module__, value.__qualname__, value._fields, each(value.__new__.__defaults__)
    if isinstance(value, ModuleType) and value.__name__.partition(".")[0] != "tsc":
        return value.__name__, getattr(value, "__version__", None)
    if value is None or value is ... or isinstance(value, int | float | str | bytes | np.generic | numba.types.Type):
        return value
    if _is_users(sys.modules.get(getattr(value, "__module__", ""))):  # it may depend on anything, so it never matches
        return os.urandom(_CHECKSUM_BYTES)
    return source_digest()  # anything else, such as a module of tsc, may depend on any source


def _is_users(module: object) -> bool:
    """Say whether something is a module that is not installed."""
    file = getattr(module, "__file__", None) if isinstance(module, ModuleType) else None
    return file is not None and not is_installed(file)


def _attributes_read(values: list[Any], names: tuple[str, ...]) -> list[Any]:
    """List what has one of these `names` in a user's module among the `values`. Their code may set it as it runs."""
    found: list[Any] = []
    modules = [value for value in values if _is_users(value)]
    for module in modules:
        attributes = [vars(module)[name] for name in names if name in vars(module)]
        found += attributes
        modules += [value for value in attributes if _is_users(value) and value not in modules]
    return found


class _CheckedFiles:
    """Stands in for Numba's index and data files. Each file is a checksum, and then a pickle.

    A key is Numba's: the types of the arguments, the processor, and a hash that `_checksum` makes needless.
    """

    def __init__(self, folder: Path, kernel: Kernel) -> None:
        self._folder, self._kernel = folder, kernel

    def _path(self, key: tuple[Any, ...]) -> Path:
        """Name the file by the kernel, and by what may differ between processes that share the folder."""
        function = self._kernel.function
        variant = hashlib.sha256(repr((key[:2], sys.implementation.cache_tag)).encode()).hexdigest()[:16]
        return self._folder / f"{Path(function.__code__.co_filename).stem}.{function.__name__}.{variant}.nbc"

    def _checksum(self, key: tuple[Any, ...], content: bytes) -> bytes:
        """Hash the content with its origin, so that code from other sources or another release fails the check too."""
        origin = _ingredients((numba, np, self._kernel, key[:2]), {})
        return hashlib.sha256(repr(origin).encode() + content).digest()

    def load(self, key: tuple[Any, ...]) -> Any:
        """Read the machine code for `key`. Returns None if it is damaged or stale."""
        stored = self._path(key).read_bytes()
        checksum, content = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        return pickle.loads(content) if checksum == self._checksum(key, content) else None

    def save(self, key: tuple[Any, ...], code: object) -> None:
        content = dumps(code)
        self._path(key).write_bytes(self._checksum(key, content) + content)


class CheckedCache(FunctionCache):
    """A kernel's cache. Code that cannot be loaded is compiled again, and code that cannot be saved is still used.

    Numba picks the folder: under NUMBA_CACHE_DIR, or else `__pycache__` beside the source, or else in the user's cache
    folder. Each checkout has a separate one.
    """

    def __init__(self, kernel: Kernel) -> None:
        super().__init__(kernel.function)
        self._cache_file = _CheckedFiles(Path(self.cache_path), kernel)

    def load_overload(self, signature: object, context: object) -> Any:
        with suppress(OSError):
            return super().load_overload(signature, context)
        return None

    def save_overload(self, signature: object, compiled: object) -> None:
        with suppress(OSError):
            super().save_overload(signature, compiled)


class CacheInFolder(CheckedCache):
    """The cache of a user's kernel, in a temporary `folder`. Code that cannot be kept is compiled in each process."""

    def __init__(self, kernel: Kernel, folder: Path) -> None:
        folder.parent.mkdir(mode=0o700, exist_ok=True)
        folder.mkdir(exist_ok=True)
        # Numba's own set-up would make a folder beside the source.
        self._name, self._py_func, self._cache_path = repr(kernel.function), kernel.function, str(folder)
        self._impl = CompileResultCacheImpl.__new__(CompileResultCacheImpl)
        self._cache_file = _CheckedFiles(folder, kernel)
        self.enable()

    def _index_key(self, signature: object, codegen: Any) -> tuple[Any, ...]:
        return signature, codegen.magic_tuple()

    def save_overload(self, signature: object, compiled: Any) -> None:
        if not (compiled.lifted or compiled.library.has_dynamic_globals):
            with suppress(OSError, pickle.PicklingError):
                self._cache_file.save(self._index_key(signature, compiled.codegen), self._impl.reduce(compiled))
