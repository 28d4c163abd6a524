"""Keep a heap that nothing has used, for libsumo to load into. Linux only.

SUMO's result at some junctions depends on the order of addresses of the objects that it builds while loading. In a
used heap malloc hands out scattered gaps, and one seed then gives several results (on cologne1, 43.0 s or 44.1 s).

glibc gives each thread a heap, and after a fork the first new thread gets the oldest of those. So a process that forks
episodes has its first thread take that heap and leave it empty. In each fork, the first thread then loads SUMO.
"""

import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

from tsc.lifetime import HELPER, start_helper_thread, threads

_HEAP_BYTES = 4096  # enough that Python asks malloc for them
_START_SECONDS = 60

_reserved_in = 0  # the id of the process that has kept a heap empty


def reserve_heap() -> None:
    """Keep a heap empty for the forks of this process. Call it in a new process, before any thread is started."""
    global _reserved_in
    if sys.platform != "linux" or threads() > 1:
        return
    taken = threading.Event()

    def hold() -> None:
        bytearray(_HEAP_BYTES)
        taken.set()
        threading.Event().wait()

    start_helper_thread(hold)
    if taken.wait(_START_SECONDS):
        _reserved_in = os.getpid()


def is_reserved() -> bool:
    """Say whether this process has kept a heap empty."""
    return _reserved_in == os.getpid()


def thread_with_heap() -> ThreadPoolExecutor:
    """Start the thread that gets the empty heap. Call it in a fork, before any other thread is started."""
    thread = ThreadPoolExecutor(1, f"{HELPER}loader")
    thread.submit(bytearray, _HEAP_BYTES).result(_START_SECONDS)
    return thread
