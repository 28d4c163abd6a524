"""One version of a user's code: copies of its modules and data files, and digests of all else that it read."""

import hashlib
import json
import os
import shutil
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path, PurePath

from tsc.errors import InputError

MANIFEST = "snapshot.json"
_TREE = "tsc-snapshot"
_MOST_BYTES = 2**28  # a larger data file is read where it is
_SETTLED_SECONDS = 2  # the coarsest clock of a file system
# modules, data: the digest of each copy, by its original's path. elsewhere: the same for files that are read in place.
# imports: the folder that a name was found in. uses: whether a file was first read or written.
# written: files that the code wrote to. unsteady: files that something else changed between two readings.
# reread: files that the code made and then read, such as its own settings, with their digests when it is stored.
_TABLES = ("modules", "data", "elsewhere", "imports", "uses", "written", "unsteady", "reread")


@lru_cache(4096)
def _digest(path: str, state: object) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest(path: str | Path) -> str:
    """The SHA-256 of a file, or "" if there is none to read."""
    try:
        stat = os.stat(path)
        settled = time.time() - stat.st_ctime > _SETTLED_SECONDS
        state = (stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) if settled else object()
        return _digest(os.path.abspath(path), state) if os.path.isfile(path) else ""
    except (OSError, ValueError):
        return ""


def home_of(path: Path) -> Path | None:
    """The folder of the snapshot that `path` is a copy in."""
    return next((parent.parent for parent in path.parents if parent.name == _TREE), None)


def original(path: Path) -> Path:
    """The file that `path` is a copy of, or else `path` itself."""
    if (home := home_of(path)) is None:
        return path
    first, *rest = path.relative_to(home / _TREE).parts
    return Path(f"{first}:/" if os.name == "nt" else f"/{first}", *rest)


class Snapshot:
    """It lives in a temporary folder, where all of a command's processes add to it. The first entry of a key stays."""

    def __init__(self, home: Path) -> None:
        self.home, self._journal, self._read = home, home / "journal", 0
        self._tables: dict[str, dict[str, str]] = {name: {} for name in _TABLES}
        self._journal.touch()

    def table(self, name: str) -> dict[str, str]:
        if self._journal.stat().st_size > self._read:
            lines = self._journal.read_bytes()[self._read :].split(b"\n")[:-1]
            self._read += sum(len(line) + 1 for line in lines)
            for table, key, value in map(json.loads, lines):
                self._tables[table].setdefault(key, value)
        return self._tables[name]

    def note(self, table: str, key: str, value: str) -> str:
        if key not in self.table(table):
            with self._journal.open("ab", buffering=0) as journal:
                journal.write(json.dumps([table, key, value]).encode() + b"\n")
        return self.table(table)[key]

    def copy_of(self, path: PurePath) -> Path:
        return self.home / _TREE / path.drive.strip(":\\") / path.relative_to(path.anchor)

    def has(self, path: Path) -> bool:
        return self.copy_of(path).is_file() or os.path.isfile(path)

    def keep(self, path: Path, table: str) -> str:
        """Copy a file unless that was done before. Returns the digest that this version has for it."""
        copy = self.copy_of(path)
        if not copy.is_file():
            if not os.access(path, os.R_OK) or not path.is_file() or path.stat().st_size > _MOST_BYTES:
                return self.note("elsewhere", str(path), digest(path))
            copy.parent.mkdir(parents=True, exist_ok=True)
            partial = Path(shutil.copy(path, self.home / f"partial-{os.getpid()}"))
            with suppress(FileExistsError):  # another process was first
                copy.hardlink_to(partial)
            partial.unlink()
        return self.table(table).get(str(path)) or self.note(table, str(path), digest(copy))

    def inputs(self, *tables: str) -> dict[str, str]:
        """The digests in `tables`, less those of files that the code itself made."""
        uses = self.table("uses")
        rows = (row for table in tables for row in self.table(table).items())
        return {path: value for path, value in rows if uses.get(os.path.abspath(path)) != "write"}

    def changed(self, *tables: str) -> list[str]:
        """The files of `tables` that are no longer as this version has them, though its code never wrote to them."""
        rows, written = self.inputs(*tables).items(), self.table("written")
        return [path for path, value in rows if os.path.abspath(path) not in written and digest(path) != value]

    def return_outputs(self) -> None:
        """Put what the code wrote among the copies beside the originals, if their folder is still there."""
        known = self.table("modules") | self.table("data")
        for copy in (self.home / _TREE).rglob("*"):
            path = original(copy)
            new = digest(copy) != known[str(path)] if str(path) in known else not os.path.lexists(path)
            if new and copy.is_file() and not copy.is_symlink() and "__pycache__" not in copy.parts:
                with suppress(OSError):
                    shutil.copyfile(copy, path)

    def adopt(self, folder: Path, whole: bool = True) -> bool:
        """Whether the snapshot stored in `folder` is of this version too. If so, all that it knows is added.

        A `whole` one must also have every file that this one has.
        """
        try:
            stored = json.loads((folder / MANIFEST).read_bytes())
        except (OSError, ValueError):
            return False
        theirs = stored["modules"] | stored["data"]
        made = {path for path, use in stored["uses"].items() if use == "write"}
        known = {*theirs, *made, *map(os.path.abspath, stored["elsewhere"])}
        same = (
            not stored["unsteady"]
            and not (whole and {*map(os.path.abspath, self.inputs(*_TABLES[:3]))} - known)
            and all((digest(self.copy_of(Path(path))) or digest(path)) == value for path, value in theirs.items())
            and all(digest(path) == value for path, value in (stored["elsewhere"] | stored["reread"]).items())
        )
        if same:
            for table in _TABLES:
                for key, value in stored[table].items():
                    self.keep(Path(key), table) if table in ("modules", "data") else self.note(table, key, value)
        return same

    def contents(self) -> dict[str, Path | bytes]:
        """The files of its stored form, by their names there. The manifest comes last."""
        tables = {name: self.inputs(name) if name in _TABLES[:3] else dict(self.table(name)) for name in _TABLES}
        for path, first in tables["data"].items():
            if (now := digest(self.copy_of(Path(path)))) != first:  # the code wrote to the copy
                tables["data"][path], tables["elsewhere"][path] = now, first
        tables["data"] = {path: value for path, value in tables["data"].items() if value}
        tables["reread"] = {path: digest(path) for path in tables["reread"]}
        paths = [Path(path) for path in tables["modules"] | tables["data"]]
        root = os.path.commonpath([self.copy_of(path).parent for path in paths])
        names = {str(path): self.copy_of(path).relative_to(root).as_posix() for path in paths}
        names = {path: name + "_" * (name == MANIFEST) for path, name in names.items()}
        manifest = json.dumps({"copies": names, **tables}, indent=1).encode()
        return {**{name: self.copy_of(Path(path)) for path, name in names.items()}, MANIFEST: manifest}

    def restore(self, read: Callable[[str], bytes], source: object) -> None:
        """Fill it from the stored form, whose files `read` gives."""
        try:
            stored = json.loads(read(MANIFEST))
            digests: Mapping[str, str] = stored["modules"] | stored["data"]
            contents = {path: read(name) for path, name in stored["copies"].items()}
            for path, content in contents.items():
                if hashlib.sha256(content).hexdigest() != digests[path] or ".." in Path(path).parts:
                    raise ValueError(f"{stored['copies'][path]} fails its checksum")
            copies = {self.copy_of(Path(path)): content for path, content in contents.items()}
            rows = [(table, *row) for table in _TABLES for row in stored[table].items()]
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(
                f"The code in {source} is damaged ({error}). Restore it; to try other code, start a new run."
            ) from None
        for copy, content in copies.items():
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(content)
        for row in rows:
            self.note(*row)
