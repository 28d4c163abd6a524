"""Write files so that a crash leaves the old one or the new one, never a part."""

import json
import os
import re
import zlib
from math import inf
from pathlib import Path
from typing import Any


def write_durably(path: Path, content: bytes) -> None:
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def write_atomically(path: Path, content: bytes) -> None:
    partial = path.with_name(f".{path.name}.partial")
    try:
        write_durably(partial, content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def json_bytes(value: Any) -> bytes:
    return (json.dumps(value, indent=1, ensure_ascii=False) + "\n").encode()


def decode(content: bytes) -> str:
    """Text as editors save it. Only 12 bytes are judged: ASCII in our own files, so no id can count against UTF-8."""
    from charset_normalizer import from_bytes

    usual = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "latin_1"]  # the last fits any bytes
    found = from_bytes(content, steps=1, chunk_size=12, threshold=inf, cp_isolation=usual, preemptive_behaviour=False)
    return str(found.best())


def slug(text: str) -> str:
    """A safe file name that differs for different texts, even where the file system ignores case."""
    safe = re.sub(r"[^a-z0-9_-]+", "-", text.lower()).strip("-")[-40:]
    return safe if safe == text else f"{safe}-{zlib.crc32(text.encode()):08x}"
