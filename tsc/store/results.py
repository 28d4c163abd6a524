"""Results, each stored under the fingerprint of all that decides it.

One part of that is known only afterwards: the files that a user's code read. So a result lists those itself, and
results that differ only in them are numbered. Done means that the result's file exists. None is ever overwritten.
"""

import hashlib
import itertools
import json
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from tsc.errors import InputError
from tsc.plugins.code import Code
from tsc.store.files import json_bytes, write_atomically

RESULT = "result.json"  # in a result that is a folder
_DIGITS = 16
_NAME = re.compile(rf"-([0-9a-f]{{{_DIGITS}}})(?:-\d+)?(?:\.json)?$")


def fingerprint(*parts: Any) -> str:
    """Hash values that JSON can hold. The order of a dictionary does not count."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:_DIGITS]


def with_fingerprint(path: Path) -> Path:
    """Complete the path of a result that is given by its label alone, such as `seed-0`. Any other path stays."""
    if os.path.lexists(path) or not os.path.isdir(path.parent):
        return path
    versions = sorted(place for place in path.parent.iterdir() if _NAME.sub("", place.name) == path.name)
    if len(versions) > 1:
        raise InputError(f"{path} has several versions: {', '.join(place.name for place in versions)}. Name one.")
    return versions[0] if versions else path


class Stored(NamedTuple):
    """A result that was found."""

    place: Path  # its file, or its folder
    content: dict[str, Any]


def _file_of(place: Path) -> Path:
    """Give the file whose existence means that the result at `place` is done."""
    return place / RESULT if place.is_dir() else place


class Results:
    """The results below one folder. A name is a readable label and then a fingerprint, and only that counts.

    Attributes:
        damaged: The files that `find` could not read, and had nothing in place of. The same work gives them again.
    """

    def __init__(self, root: Path, pattern: str) -> None:
        """List the files or folders below `root` that match the glob `pattern`."""
        self._root = root
        self._places: dict[str, list[Path]] = {}
        self._promised: set[Path] = set()
        self.damaged: set[Path] = set()
        for place in sorted(root.glob(pattern)):
            if found := _NAME.search(place.name):
                self._places.setdefault(found[1], []).append(place)

    def find(
        self, key: str, code: Code | None, is_enough: Callable[[dict[str, Any]], bool] = lambda _: True
    ) -> Stored | None:
        """Find a result with the fingerprint `key` that read the files as `code` has them, and that `is_enough`."""
        unreadable = []
        for place in self._places.get(key, ()):
            try:
                content = json.loads(_file_of(place).read_bytes())
                reads = dict(content["reads"])
            except FileNotFoundError:  # its work is unfinished
                continue
            except (ValueError, KeyError, TypeError):
                unreadable.append(_file_of(place))
                continue
            if is_enough(content) and (code is None or code.agrees_with(reads)):
                return Stored(place, content)
        self.damaged.update(unreadable)
        return None

    def take_unfinished(self, key: str, is_usable: Callable[[Path], bool]) -> Path | None:
        """Choose a folder in which work with this fingerprint began and left no result, for the work to go on in."""
        for place in self._places.get(key, ()):
            if place not in self._promised and not (place / RESULT).exists() and is_usable(place):
                self._promised.add(place)
                return place
        return None

    def new_place(self, label: Path, key: str, suffix: str = "") -> Path:
        """Choose the path for a new result: its `label` below the root, its fingerprint, and perhaps a number."""
        stem = f"{self._root / label}-{key}"
        names = (f"{stem}{suffix}" if number == 1 else f"{stem}-{number}{suffix}" for number in itertools.count(1))
        place = next(path for path in map(Path, names) if not path.exists() and path not in self._promised)
        self._promised.add(place)
        return place

    def keep(self, place: Path, key: str, content: dict[str, Any]) -> Stored:
        """Store a result in a new file, or in a folder that its work has filled. `content` has the files it `reads`."""
        file = _file_of(place)
        file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(file, json_bytes(content))
        self._places.setdefault(key, []).append(place)
        return Stored(place, content)
