"""Write files so that a crash leaves the old one or the new one, never a part."""

import json
import os
import re
import zlib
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
    """Text as editors save it, and UTF-8 wherever that fits. Only 12 bytes are judged, so no id counts against it."""
    from charset_normalizer import from_bytes

    usual = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "latin_1"]
    # The zero bytes of UTF-16 score 4 in another encoding, and odd but real text less than the threshold.
    fits = from_bytes(content, steps=1, chunk_size=12, threshold=3, cp_isolation=usual, preemptive_behaviour=False)
    return str(max(fits, key=lambda fit: fit.encoding == "utf_8", default=""))


def slug(text: str) -> str:
    """A safe file name that differs for different texts, even where the file system ignores case."""
    safe = re.sub(r"[^a-z0-9_-]+", "-", text.lower()).strip("-")[-40:]
    return safe if safe == text else f"{safe}-{zlib.crc32(text.encode()):08x}"
