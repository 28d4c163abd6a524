"""One file per command: the Python API.

Each has a function of its name, whose keywords are its flags. For the command line it also has `OPTIONS`, the classes
that declare those flags, and `EVERYDAY`, the names that `--help` shows first. A command whose controller brings
options of its own has `policies`, which parses those.
"""
