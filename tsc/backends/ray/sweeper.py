"""End processes that a library started for us, and all of theirs, when we end.

Two agents of a local Ray cluster would otherwise outlive a killed run.
"""

import subprocess
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

import psutil

_EXIT_SECONDS = 10


@contextmanager
def sweeping(pids: Iterable[int]) -> Iterator[None]:
    """Have a sweeper kill these processes and their descendants when the block ends, or when we are killed.

    It acts when its input closes, which the system sees to in either case.
    """
    sweeper = subprocess.Popen(
        [sys.executable, "-m", __name__, *map(str, pids)], stdin=subprocess.PIPE, start_new_session=True
    )
    try:
        yield
    finally:
        with suppress(subprocess.TimeoutExpired):
            sweeper.communicate(timeout=_EXIT_SECONDS)


def _sweep(pids: Iterable[int]) -> None:
    """Keep track of the processes' descendants until the input closes, and then kill them all."""
    known = set()
    for pid in pids:
        with suppress(psutil.Error):
            known.add(psutil.Process(pid))
    roots = list(known)
    owner = threading.Thread(target=sys.stdin.read)  # lives as long as the process that started us
    owner.start()
    while owner.is_alive():
        for root in roots:
            with suppress(psutil.Error):
                known.update(root.children(recursive=True))
        owner.join(2)
    for process in known:
        with suppress(psutil.Error):
            process.kill()  # psutil checks that the id has not been reused


if __name__ == "__main__":
    _sweep(map(int, sys.argv[1:]))
