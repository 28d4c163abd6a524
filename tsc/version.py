"""Which tsc this is: its release, and a digest of its sources."""

import hashlib
from functools import cache
from pathlib import Path

VERSION = "0.1.0"


@cache
def source_digest() -> str:
    """Hash the relative names and the bytes of the package's .py and .jinja files, as SHA-256 in hexadecimal."""
    package = Path(__file__).parent
    digest = hashlib.sha256()
    for path in sorted([*package.rglob("*.py"), *package.rglob("*.jinja")]):
        if path.is_file():  # an editor's lock file may be a link to nowhere
            content = path.read_bytes()
            digest.update(f"{path.relative_to(package).as_posix()}\0{len(content)}\0".encode())
            digest.update(content)
    return digest.hexdigest()
