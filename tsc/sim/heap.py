"""Make libsumo load a network into memory in the order that a fresh `sumo` process does.

SUMO's result at some junctions depends on the order of addresses of the objects that it builds while loading. In a
process that has run before, malloc hands out scattered gaps, and one seed then gives several results (on cologne1,
43.0 s or 44.1 s). Filling those gaps for the time of the load restores the order. Only glibc is handled.
"""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager

# Large gaps first, then every size for which malloc keeps a cache.
_SIZES = (65536, 4096, *range(1032, 23, -16))
_MOST_PLUGS = 50_000


class _Usage(ctypes.Structure):
    """glibc's mallinfo2. Its last field is the free space at the top of the heap."""

    _fields_ = (("other", ctypes.c_size_t * 9), ("top", ctypes.c_size_t))


_libc = ctypes.CDLL(None) if sys.platform == "linux" else None


@contextmanager
def without_gaps() -> Iterator[None]:
    if _libc is None or not hasattr(_libc, "mallinfo2"):
        yield
        return
    malloc, free = _libc.malloc, _libc.free
    malloc.argtypes, malloc.restype, free.argtypes = [ctypes.c_size_t], ctypes.c_size_t, [ctypes.c_size_t]
    _libc.sbrk.argtypes, _libc.sbrk.restype, _libc.mallinfo2.restype = [ctypes.c_ssize_t], ctypes.c_size_t, _Usage
    plugs = (ctypes.c_size_t * _MOST_PLUGS)()

    def plug() -> int:
        count, top = 0, _libc.sbrk(0) - _libc.mallinfo2().top
        for size in _SIZES:
            address = 0
            while address < top and count < _MOST_PLUGS:
                address = plugs[count] = malloc(size)
                count += 1
        return count

    def unplug(count: int) -> None:
        """Lowest first, since malloc keeps the first few of each size in its cache."""
        for address in sorted(plugs[:count]):
            free(address)

    # The last simulation's memory is pinned by what malloc has cached from it. Unless that is swapped for lower
    # blocks, each load lands above the one before and the process grows several times as fast.
    unplug(plug())
    _libc.malloc_trim(0)
    count = plug()
    try:
        yield
    finally:
        unplug(count)
