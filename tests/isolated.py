"""Run a command in a network namespace that has only loopback.

Ray calls cloud metadata addresses when it starts, so tests start it nowhere else.
"""

import fcntl
import functools
import os
import shutil
import socket
import struct
import subprocess
import sys

_SET_FLAGS, _UP_AND_RUNNING = 0x8914, 0x41


@functools.cache
def prefix():
    """The words to put before a command, or None if no namespace can be made here."""
    if sys.platform != "linux" or not shutil.which("unshare"):
        return None
    words = ["unshare", "--net", *(["--map-root-user"] if os.geteuid() else []), sys.executable, __file__]
    return words if subprocess.run([*words, "true"], capture_output=True, timeout=30).returncode == 0 else None


if __name__ == "__main__":
    with open("/proc/net/route") as routes:
        assert len(routes.readlines()) <= 1, "this namespace has a route out"
    fcntl.ioctl(socket.socket(), _SET_FLAGS, struct.pack("16sH22x", b"lo", _UP_AND_RUNNING))
    os.execvp(sys.argv[1], sys.argv[1:])
