"""Pass large messages between two processes through a file in memory, which Linux has.

A Manager's connection copies a message seven times, and a round's batches are some 10 MB. Here it is copied twice.
"""

import os
import pickle
from multiprocessing.reduction import DupFd
from typing import Any

AVAILABLE = hasattr(os, "memfd_create")


class Mailbox:
    """Holds one message. Its users must take turns, and each gets it as an argument when its process is started."""

    def __init__(self) -> None:
        self._descriptor = os.memfd_create("tsc-mailbox")  # it has no path, and goes with its last user

    def __getstate__(self) -> Any:
        return DupFd(self._descriptor)

    def __setstate__(self, duplicate: Any) -> None:
        self._descriptor = duplicate.detach()

    def put(self, message: object) -> None:
        """Replace the message."""
        with open(self._descriptor, "r+b", closefd=False) as file:
            file.seek(0)
            pickle.dump(message, file, protocol=5)  # which writes an array straight from its memory

    def get(self) -> Any:
        """Read a copy of the message."""
        with open(self._descriptor, "rb", closefd=False) as file:
            file.seek(0)
            return pickle.load(file)

    def close(self) -> None:
        """Give up this process's use of the mailbox."""
        os.close(self._descriptor)
