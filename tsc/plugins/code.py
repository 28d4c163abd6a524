"""One version of a user's code: a working copy that all of a command's processes run from.

The copy has the layout of the user's disk. A file in it starts as a link to the original, and is replaced by a copy
when some process first reads it. From then on it is held at that version, whatever happens to the original.
"""

import json
import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from filelock import FileLock

from tsc.errors import InputError
from tsc.plugins.files import digest, files_near

TREE = "tsc-copy"
_MOST_BYTES = 2**28  # a larger file is read where it is
_MOST_NEARBY_BYTES = 2**25
_LOCK_SECONDS = 300
_BESIDE_CODE = "<code>/"
# Their loaders are not written in Python, so we cannot see them read.
_READ_UNSEEN = (".safetensors", ".onnx", ".h5", ".hdf5", ".parquet", ".so")


@dataclass
class Ledger:
    """What the processes of one version know of its files. The first two give each file's SHA-256."""

    copies: dict[str, str] = field(default_factory=dict)  # by the original's path
    in_place: dict[str, str] = field(default_factory=dict)  # files that are read where they are, as they were named
    import_folders: list[str] = field(default_factory=list)  # those that the code added to sys.path, outside the copy
    written: list[str] = field(default_factory=list)  # originals that the code itself writes to
    read_unseen: list[str] = field(default_factory=list)  # files beside the code that count as read


@dataclass(frozen=True)
class Code:
    """A handle on a working copy, which can be sent to other processes of this machine.

    Attributes:
        home: The temporary folder that holds the copy.
        files: The originals of the files that the user named.
        is_stored: Whether it is a stored run's. It is then cut off from the originals, and never writes to them.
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
        with code.changing() as new:
            new.import_folders = list(ledger.import_folders)
            new.read_unseen = list(ledger.read_unseen)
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

    def ledger(self) -> Ledger:
        """Read the ledger as it is now."""
        file = self.home / "ledger.json"
        return Ledger(**json.loads(file.read_bytes())) if file.exists() else Ledger()

    @contextmanager
    def changing(self) -> Iterator[Ledger]:
        """Lock the copy against the other processes, and store the changes that the block makes to the ledger."""
        with FileLock(self.home / "lock", timeout=_LOCK_SECONDS):
            ledger = self.ledger()
            yield ledger
            (self.home / "ledger.new").write_text(json.dumps(asdict(ledger)))
            (self.home / "ledger.new").replace(self.home / "ledger.json")

    def content(self, sha256: str) -> bytes:
        """Read a held file as it was when it was copied."""
        return (self.home / sha256).read_bytes()

    def can_copy(self, original: Path) -> bool:
        """Say whether a file is one to keep. Hidden ones may hold passwords."""
        if not (os.path.isfile(original) and os.access(original, os.R_OK)) or original.stat().st_size > _MOST_BYTES:
            return False
        unshared = [part for part in original.parts if all(part not in folder.parts for folder in self.folders)]
        return original in self.files or not any(part.startswith(".") for part in unshared)

    def hold(self, original: Path) -> str:
        """Fix the version of a file, by copying it if that is still to do. Returns its SHA-256, or "" if it is none."""
        if held := self.ledger().copies.get(str(original)):
            return held
        with self.changing() as ledger:
            if str(original) not in ledger.copies and str(original) not in ledger.written and self.can_copy(original):
                self._install(Path(shutil.copy(original, self.home / "incoming")), original, ledger)
            return ledger.copies.get(str(original)) or digest(original)

    def hold_nearby(self) -> None:
        """Hold the small files near the code too, for a machine that cannot fetch them when they are first read."""
        room = _MOST_NEARBY_BYTES
        for folder in self.folders:
            for path in files_near(folder):
                if path.stat().st_size <= room:
                    room -= path.stat().st_size
                    self.hold(path)

    def _install(self, incoming: Path, original: Path, ledger: Ledger) -> None:
        """Put the file `incoming` in the place of `original`, and keep a second copy that the code cannot change."""
        sha256 = ledger.copies[str(original)] = digest(incoming)
        shutil.copyfile(incoming, self.home / sha256)
        self._open_up(original.parent)
        incoming.replace(self.copy_of(original))

    def open_up(self, folder: Path) -> None:
        """Make a folder a real one in the copy, so that what is done in it no longer reaches the original."""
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
            with suppress(OSError):  # the original may be gone, or closed to us
                for entry in original.iterdir():
                    # A stored run may import a module that its training never needed.
                    if entry.name != "__pycache__" and (entry.suffix == ".py" or not self.is_stored):
                        (opened / entry.name).symlink_to(entry)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.unlink(missing_ok=True)
            opened.rename(copy)

    def link(self, original: Path) -> None:
        """Let a place in the copy lead to its original. The caller is `changing` the copy."""
        self._open_up(original.parent)
        (self.home / "link").symlink_to(original)
        (self.home / "link").replace(self.copy_of(original))

    def outputs(self) -> list[Path]:
        """List the files that the code has made or changed in the copy."""
        held, found = self.ledger().copies, []
        for folder, _, names in os.walk(self.home / TREE):
            for path in (Path(folder, name) for name in names):
                is_new = not path.is_symlink() and digest(path) != held.get(str(self.original_of(path)))
                if is_new and path.parent.name != "__pycache__":
                    found.append(path)
        return found

    def key_of(self, original: Path) -> str:
        """Name a file by its way from the code, which stays the same when the whole project moves."""
        return _BESIDE_CODE + Path(os.path.relpath(original, self.folders[0])).as_posix()

    def agrees_with(self, reads: Mapping[str, str]) -> bool:
        """Say whether this version has the files that a stored result `reads`, each with the same SHA-256."""
        for key, sha256 in reads.items():
            if key.startswith(_BESIDE_CODE):
                now = self.hold(Path(os.path.normpath(self.folders[0] / key.removeprefix(_BESIDE_CODE))))
            else:
                now = self.note_in_place(key)
            if now != sha256:
                return False
        return True

    def note_in_place(self, name: str) -> str:
        """Give the SHA-256 that a file outside the copy had when this version first saw it."""
        if (first := self.ledger().in_place.get(name)) is not None:
            return first
        with self.changing() as ledger:
            return ledger.in_place.setdefault(name, digest(name))
