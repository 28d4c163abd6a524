"""Threads for work whose time goes to one of SUMO's programs."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from tsc.runtime.job import cores


@contextmanager
def thread_per_core() -> Iterator[ThreadPoolExecutor]:
    """Give threads that begin no more work once the block has ended, as after an error or Ctrl-C.

    Ctrl-C cannot stop a task that has begun, so each must be short, whatever the user's input.
    """
    threads = ThreadPoolExecutor(cores())
    try:
        yield threads
    finally:
        threads.shutdown(cancel_futures=True)
