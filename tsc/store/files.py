"""Write files so that a crash leaves the old one or the new one, name them, and decode a user's text."""

import json
import math
import os
import re
import zlib
from pathlib import Path
from typing import Any

# A few letters fit several equally well, and then the earlier one is the likelier.
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "gb18030", "cp1251", "cp1250", "cp949", "cp932", "big5"]
_ENCODINGS += ["utf_16_le", "utf_16_be", "latin_1"]
_NO_WESTERN_WORD = re.compile("[\x80-\xff]{4}")  # what Windows-1252 makes of two Chinese characters


def write_durably(path: Path, content: bytes) -> None:
    """Write a file, and wait until it is on the disk."""
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def write_atomically(path: Path, content: bytes) -> None:
    """Replace a file in one step, so that no reader ever sees a part of it."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        write_durably(partial, content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def json_bytes(value: Any) -> bytes:
    """Encode a value as indented JSON in UTF-8."""
    return (json.dumps(value, indent=1, ensure_ascii=False) + "\n").encode()


def decode(content: bytes) -> str:
    """Decode a user's file, in whichever encoding an editor or a spreadsheet saved it. tsc's files are plain UTF-8."""
    from charset_normalizer import CharsetMatch, from_bytes

    # The library's first choice misreads short texts, even UTF-8 ones, so its fits are ranked here.
    def doubt(fit: CharsetMatch) -> tuple[bool, float, bool, int]:
        is_utf_8 = fit.encoding == "utf_8" and b"\0" not in content
        is_garbled = _NO_WESTERN_WORD.search(str(fit)) is not None
        return not is_utf_8, fit.chaos, is_garbled, min(map(_ENCODINGS.index, fit.could_be_from_charset))

    fits = from_bytes(content, threshold=math.inf, cp_isolation=_ENCODINGS, preemptive_behaviour=False)
    return str(min(fits, key=doubt, default=""))


def slug(text: str) -> str:
    """Make a safe file name that differs for different texts, even where the file system ignores case."""
    safe = re.sub(r"[^a-z0-9_-]+", "-", text.lower()).strip("-")[-40:]
    return safe if safe == text else f"{safe}-{zlib.crc32(text.encode()):08x}"
