"""One version of a user's code: a working copy that all of a command's processes run from.

The copy has the layout of the user's disk. A file in it starts as a link to the original, and is replaced by a copy
when some process first reads it. From then on it is held at that version, whatever happens to the original.

A stored run's copy has no links, so nothing that is done in it can reach the user's files. There, a file that the code
has seen but never read is an empty stand-in.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from filelock import FileLock

from tsc.errors import InputError
from tsc.plugins.files import FILE, FOLDER, digest, files_near, kind_of, names_in, unwatched

TREE = "tsc-copy"
# The keys of what a result has read. After EXISTS comes another key, and a key with no prefix is a file read in place.
BESIDE_CODE, LISTED, EXISTS = "<code>/", "<listed>/", "<exists>"
_MOST_BYTES = 2**28  # a larger file is read where it is
_LOCK_SECONDS = 300
# Their loaders are not written in Python, so we cannot see them read.
_READ_UNSEEN = (".safetensors", ".onnx", ".h5", ".hdf5", ".parquet")


@dataclass
class Ledger:
    """What the processes of one version know of its files, each by the path of its original."""

    copies: dict[str, str] = field(default_factory=dict)  # the SHA-256 of each file that is held
    in_place: dict[str, str] = field(default_factory=dict)  # that of each file that is read where it is, as named
    import_folders: list[str] = field(default_factory=list)  # those on sys.path that are not installed
    kinds: dict[str, str] = field(default_factory=dict)  # what the code found at a path: FILE, FOLDER or ""
    listings: dict[str, dict[str, str]] = field(default_factory=dict)  # the kinds in each folder that it listed
    written: list[str] = field(default_factory=list)  # what the code itself makes, changes or removes
    read_unseen: list[str] = field(default_factory=list)  # files beside the code that count as read
    spares: list[str] = field(default_factory=list)  # copies that are held in advance, and that nothing has read yet
    asked_for: list[str] = field(default_factory=list)  # the keys of what another machine has lacked


@dataclass(frozen=True)
class Code:
    """A handle on a working copy, which can be sent to other processes of this machine.

    Attributes:
        home: The temporary folder that holds the copy.
        files: The originals of the files that the user named.
        is_stored: Whether it is a stored run's, or was sent from another machine. It then never changes the originals.
    """

    home: Path
    files: tuple[Path, ...]
    is_stored: bool

    @staticmethod
    def of_files(files: Sequence[Path], home: Path) -> "Code":
        """Start a copy in `home` of the user's files, which are given by their absolute paths."""
        code = Code(home, tuple(files), is_stored=False)
        for file in files:
            if not file.is_file():
                raise InputError(f"The file {file} does not exist. Check its path.")
            code.hold(file)
        unseen = [path for folder in code.folders for path in files_near(folder) if path.suffix in _READ_UNSEEN]
        with code.changing() as ledger:
            ledger.read_unseen = [str(path) for path in unseen]
        return code

    @staticmethod
    def of_contents(files: Sequence[Path], ledger: Ledger, contents: Mapping[str, bytes], home: Path) -> "Code":
        """Make a copy in `home` from the `contents` of the ledger's copies, without a look at the originals."""
        code = Code(home, tuple(files), is_stored=True)
        seen = dict(ledger.kinds)
        for folder, names in ledger.listings.items():
            seen |= {folder: FOLDER} | {os.path.join(folder, name): kind for name, kind in names.items()}
        with code.changing() as new:
            vars(new).update(asdict(replace(ledger, written=[])))
            for path, kind in seen.items():
                code._make_stand_in(Path(path), kind)
            for path, content in contents.items():
                (home / "incoming").write_bytes(content)
                code._install(home / "incoming", Path(path), new)
        return code

    @property
    def folders(self) -> list[Path]:
        """The folders of the files that the user named."""
        return list(dict.fromkeys(file.parent for file in self.files))

    def copy_of(self, original: Path) -> Path:
        """Give the place that an absolute path has in the copy."""
        return self.home / TREE / original.drive.strip(":\\") / original.relative_to(original.anchor)

    def original_of(self, path: Path) -> Path | None:
        """Give the original of a place in the copy, or None for any other path."""
        if not path.is_relative_to(self.home / TREE):
            return None
        parts = path.relative_to(self.home / TREE).parts
        return Path(f"{parts[0]}:/", *parts[1:]) if os.name == "nt" else Path("/", *parts)

    @unwatched()
    def ledger(self) -> Ledger:
        """Read the ledger as it is now."""
        file = self.home / "ledger.json"
        return Ledger(**json.loads(file.read_bytes())) if file.exists() else Ledger()

    @contextmanager
    def changing(self) -> Iterator[Ledger]:
        """Lock the copy against the other processes, and store the changes that the block makes to the ledger."""
        with unwatched(), FileLock(self.home / "lock", timeout=_LOCK_SECONDS):
            ledger = self.ledger()
            yield ledger
            (self.home / "ledger.new").write_text(json.dumps(vars(ledger)))
            (self.home / "ledger.new").replace(self.home / "ledger.json")

    def content(self, sha256: str) -> bytes:
        """Read a held file as it was when it was copied."""
        return (self.home / sha256).read_bytes()

    def hold(self, original: Path) -> str:
        """Fix the version of a file, by copying it if that is still to do. Returns its SHA-256, or "" if it is none."""
        name, ledger = str(original), self.ledger()
        if name in ledger.copies and name not in ledger.spares:
            return ledger.copies[name]
        with self.changing() as ledger:
            if name in ledger.spares:
                ledger.spares.remove(name)
            if name in ledger.written:
                return ledger.copies.get(name) or digest(original)
            if name in ledger.copies or self._take(original, ledger):
                return ledger.copies[name]
            if not ledger.kinds.setdefault(name, kind_of(original)):
                return ""
            return ledger.in_place.get(name) or digest(original)

    def hold_spares(self, originals: Sequence[Path]) -> None:
        """Fix the versions of files that the code may yet read. A run keeps only those that it then does read."""
        with self.changing() as ledger:
            for original in originals:
                if str(original) not in ledger.copies and self._take(original, ledger):
                    ledger.spares.append(str(original))

    def _take(self, original: Path, ledger: Ledger) -> bool:
        """Copy a file if it is one to keep, and say whether it was. Hidden ones may hold passwords."""
        if ledger.kinds.get(str(original)) == "" or str(original) in ledger.written:
            return False
        if not (os.path.isfile(original) and os.access(original, os.R_OK)) or original.stat().st_size > _MOST_BYTES:
            return False
        code_parts = {part for folder in self.folders for part in folder.parts}
        if original not in self.files and any(part.startswith(".") for part in set(original.parts) - code_parts):
            return False
        self._install(Path(shutil.copy(original, self.home / "incoming")), original, ledger)
        return True

    def _install(self, incoming: Path, original: Path, ledger: Ledger) -> None:
        """Put the file `incoming` in the place of `original`, and keep a second copy that the code cannot change."""
        sha256 = ledger.copies[str(original)] = digest(incoming)
        shutil.copyfile(incoming, self.home / sha256)
        self._open_up(original.parent)
        incoming.replace(self.copy_of(original))

    def borrow(self, original: Path) -> None:
        """Make a file readable in the copy although it is not held, since it is hidden, large or written to."""
        with self.changing():
            if self.is_stored:  # through a link, a write that we cannot see would reach the original
                self._open_up(original.parent)
                shutil.copyfile(original, self.home / "incoming")
                (self.home / "incoming").replace(self.copy_of(original))
            else:
                self.link(original)

    def link(self, original: Path) -> None:
        """Let a place in the copy lead to its original. The caller is `changing` the copy."""
        self._open_up(original.parent)
        (self.home / "link").symlink_to(original)
        (self.home / "link").replace(self.copy_of(original))

    @unwatched()
    def open_up(self, folder: Path) -> None:
        """Make a folder a real one in the copy. That fixes the names in it."""
        if os.path.realpath(self.copy_of(folder)) != str(self.copy_of(folder)) or not self.copy_of(folder).is_dir():
            with self.changing():
                self._open_up(folder)

    def _open_up(self, folder: Path) -> None:
        for original in (*reversed(folder.parents), folder):
            copy = self.copy_of(original)
            if copy.is_dir() and not copy.is_symlink():
                continue
            opened = self.home / "opening"
            opened.mkdir()
            if not self.is_stored:
                for name in names_in(original):
                    (opened / name).symlink_to(original / name)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.unlink(missing_ok=True)
            opened.rename(copy)

    def open_for_imports(self, folder: Path) -> Path:
        """Give a folder's copy, with all its modules. A stored run may import one that its training never needed."""
        self.open_up(folder)
        if self.is_stored:
            with self.changing():
                for name in names_in(folder):
                    module = folder / name if name.endswith(".py") else folder / name / "__init__.py"
                    if os.path.isfile(module):
                        self._make_stand_in(module, FILE)
        return self.copy_of(folder)

    def _make_stand_in(self, original: Path, kind: str) -> None:
        """Put an empty file or folder in the place of `original`, unless something is there."""
        copy = self.copy_of(original)
        with suppress(FileExistsError, NotADirectoryError):
            if kind == FOLDER:
                copy.mkdir(parents=True)
            elif kind == FILE:
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.touch(exist_ok=False)

    def kind_at(self, original: Path) -> str:
        """Say what this version has at a path: `FILE`, `FOLDER`, or "" for nothing."""
        with self.changing() as ledger:
            return ledger.kinds.setdefault(str(original), kind_of(self.copy_of(original)))

    def listing(self, folder: Path) -> str:
        """Fix the names in a folder of the copy. Returns their SHA-256, or "" if there is no such folder."""
        copy = self.copy_of(folder)
        if self.kind_at(folder) != FOLDER:
            return ""
        with self.changing() as ledger:
            self._open_up(folder)
            found = {name: kind_of(copy / name) for name in names_in(copy)}
            for name, kind in found.items():
                if kind == FOLDER and not (folder / name).is_symlink():  # a walk of the tree would skip a link
                    self._open_up(folder / name)
            inputs = {name: kind for name, kind in found.items() if not os.path.exists(copy / name / "run.json")}
            names = ledger.listings.setdefault(str(folder), inputs)
        return hashlib.sha256(json.dumps(names, sort_keys=True).encode()).hexdigest()

    @unwatched()
    def outputs(self) -> dict[Path, Path]:
        """Find the files that the code has made or changed in the copy. Gives the place of each, by its original."""
        ledger, found = self.ledger(), {}
        for folder, _, names in os.walk(self.home / TREE):
            for path in (Path(folder, name) for name in names):
                original = self.original_of(path)
                if original is None or path.parent.name == "__pycache__":
                    continue
                if path.is_symlink() and (path.readlink() == original or not path.is_file()):  # unless it was renamed
                    continue
                before = ledger.copies.get(str(original)) or ledger.in_place.get(str(original))
                if path.stat().st_size and digest(path) != before:
                    found[original] = path
        return found

    def way_to(self, original: Path) -> str:
        """Name a file by its way from the code, which stays the same when the whole project moves."""
        return Path(os.path.relpath(original, self.folders[0])).as_posix()

    def path_of(self, key: str) -> Path:
        """Give the original that a key of a result's reads is about."""
        name = key.removeprefix(EXISTS)
        if name.startswith((BESIDE_CODE, LISTED)):
            return Path(os.path.normpath(self.folders[0] / name.partition("/")[2]))
        return Path(os.path.abspath(name))

    def look_up(self, key: str) -> str:
        """Give what this version has for a key of a result's reads, and fix it at that."""
        if key.startswith(BESIDE_CODE):
            return self.hold(self.path_of(key))
        if key.startswith(LISTED):
            return self.listing(self.path_of(key))
        if key.startswith(EXISTS + BESIDE_CODE):
            return self.kind_at(self.path_of(key))
        if key.startswith(EXISTS):
            return kind_of(self.path_of(key))
        if (first := self.ledger().in_place.get(key)) is not None:
            return first
        with self.changing() as ledger:
            return ledger.in_place.setdefault(key, digest(key))

    def agrees_with(self, reads: Mapping[str, str]) -> bool:
        """Say whether this version has all that a stored result `reads`, just as that result found it."""
        return all(self.look_up(key) == found for key, found in reads.items())
