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
    """Text as editors and spreadsheets save it: UTF-8 or UTF-16, with or without a mark, or Windows-1252."""
    if content[:2] in (b"\xff\xfe", b"\xfe\xff"):
        return content.decode("utf-16", "replace")
    if b"\0" in content[:4]:
        return content.decode("utf-16-le" if content[0] else "utf-16-be", "replace")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        return content.decode("cp1252", "replace")


def slug(text: str) -> str:
    """A safe file name that differs for different texts, even where the file system ignores case."""
    safe = re.sub(r"[^a-z0-9_-]+", "-", text.lower()).strip("-")[-40:]
    return safe if safe == text else f"{safe}-{zlib.crc32(text.encode()):08x}"
