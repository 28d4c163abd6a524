"""One file per command: the Python API."""
