"""Keep machine code on disk so that no state of those files can fail a run.

Numba's own files have no checksum, and a damaged one can crash the process that loads it. Its index can also name a
file that a full disk kept from being replaced. So each signature gets one file here, which vouches for itself.
"""

import hashlib
import pickle
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.serialize import dumps

_CHECKSUM_BYTES = hashlib.sha256().digest_size


class _CheckedFiles:
    """Stands in for Numba's index and data files. Each file is a checksum, and then a pickle."""

    def __init__(self, stem: Path, source_stamp: object) -> None:
        self._stem, self._origin = stem, repr((numba.__version__, source_stamp)).encode()

    def _path(self, key: object) -> Path:
        return Path(f"{self._stem}.{hashlib.sha256(repr(key).encode()).hexdigest()[:16]}.nbc")

    def _checksum(self, content: bytes) -> bytes:
        """Hash the content with its origin, so that code from another source or release fails the check too."""
        return hashlib.sha256(self._origin + content).digest()

    def load(self, key: object) -> Any:
        stored = self._path(key).read_bytes()
        checksum, content = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        if checksum != self._checksum(content):
            return None
        stored_key, code = pickle.loads(content)
        return code if stored_key == key else None

    def save(self, key: object, code: object) -> None:
        content = dumps((key, code))
        self._path(key).write_bytes(self._checksum(content) + content)


class CheckedCache(FunctionCache):
    """Code that cannot be loaded is compiled again, and code that cannot be saved is used all the same."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stem = Path(self.cache_path, self._impl.filename_base)
        self._cache_file = _CheckedFiles(stem, self._impl.locator.get_source_stamp())

    def load_overload(self, signature: object, context: object) -> Any:
        with suppress(OSError):
            return super().load_overload(signature, context)
        return None

    def save_overload(self, signature: object, compiled: object) -> None:
        with suppress(OSError):
            super().save_overload(signature, compiled)
