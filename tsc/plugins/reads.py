"""Notice each file that a user's code uses, so that it is held at one version and counts in the fingerprint."""

import os
import sys
import traceback
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from types import FrameType
from typing import Any

from tsc.plugins import writes
from tsc.plugins.code import BESIDE_CODE, EXISTS, IMPORTED, LISTED, Code
from tsc.plugins.failures import FileChanged, is_users
from tsc.plugins.files import FOLDER, digest, is_installed, is_watched, unwatched

_LISTING = ("os.listdir", "os.scandir")
_LOADING = ("import", "ctypes.dlopen", "sqlite3.connect")  # these read a file without an "open" event
_REMOVING = ("os.remove", "os.rmdir", "shutil.rmtree")
_EVENTS = frozenset(["open", "os.mkdir", "os.rename", *_LISTING, *_LOADING, *_REMOVING])
_COMPILERS = ("tsc.kernels", "numba")  # their locks and machine code are no input of the code that calls them
_PATH_MODULES = ("os", "pathlib", "genericpath", "posixpath", "ntpath", "glob")


class Reads:
    """Watches the process of one version of the code. Python tells it of a call on a file just before making it.

    Attributes:
        digests: What the code has found in this process, by the keys that `Code.look_up` takes.
    """

    def __init__(self, code: Code) -> None:
        self._code = code
        self.digests: dict[str, str] = {}
        self._settled: set[Path] = set()  # originals whose next reading needs nothing from us
        self._written: set[Path] = set()
        self._temporary: set[Path] = set()
        for name in code.ledger().read_unseen:
            self._note(BESIDE_CODE + code.way_to(Path(name)))

    @property
    def has_written(self) -> bool:
        """Whether the code has made or changed any file from this process."""
        return bool(self._written or self._temporary)

    def watch(self) -> None:
        """Watch for the rest of this process's life. Python has no audit event for `stat`, so that is wrapped."""

        def on_event(event: str, arguments: tuple[Any, ...]) -> None:  # called far too often to be a method
            if event in _EVENTS and is_watched():
                self._on_event(event, arguments, sys._getframe().f_back)

        sys.addaudithook(on_event)
        os.stat = _announcing(os.stat, self._asks_after)
        os.lstat = _announcing(os.lstat, self._resolves)

    def misses(self, folder: Path) -> None:
        """Count it as read that a folder, from which the code would import, is not there."""
        self._note(EXISTS + BESIDE_CODE + self._code.way_to(folder))

    def _note(self, key: str) -> str:
        """Count something as read, and give what the code finds there."""
        if key not in self.digests:
            self.digests[key] = self._code.look_up(key)
        return self.digests[key]

    def _on_event(self, event: str, arguments: tuple[Any, ...], caller: FrameType | None) -> None:
        """Pass an audit event about one of the user's files to the method for its kind."""
        if event == "import" and arguments[1] is None:
            self._imports(arguments[0])
        name = _name_of(arguments[1] if event == "import" else arguments[0])
        if name is None or is_installed(os.path.abspath(name)):
            return
        path = Path(os.path.abspath(name))
        original = self._code.original_of(path)
        if is_installed(original or path) or not (original or _is_asked_by_user() or event == "os.rename"):
            return
        by_importer = caller is not None and caller.f_code.co_filename.startswith("<frozen importlib")
        if "__pycache__" in path.parts:
            if by_importer:  # it goes on with the source; cached bytecode could miss an edit in the same second
                raise PermissionError(name)
            return
        if by_importer and event == "open":  # `importlib.import_module` has no "import" event
            self._imports(path.parent.name if path.stem == "__init__" else path.stem)
        with unwatched():
            if event == "open":
                self._opens(name, original, arguments[2])
            elif event in _LOADING:
                if original or os.path.isfile(name):
                    self._opens(name, original, os.O_RDONLY)
            elif event in _LISTING:
                if not by_importer and _is_asked_by_user(but_for_imports=True):
                    self._lists(name, original)
            elif arguments[-1] in (None, -1):  # otherwise the name starts from an open folder
                self._rearranges(event, path, original, arguments)

    def _imports(self, module: str) -> None:
        """Count it as read where a module is found, since a new file or another PYTHONPATH can change that."""
        package = module.partition(".")[0]
        file = getattr(sys.modules.get(package), "__file__", None)
        if self._code.is_stored or package in sys.stdlib_module_names or (file and is_installed(file)):
            return
        if _is_asked_by_user():
            self._note(IMPORTED + module)

    def _opens(self, name: str, original: Path | None, flags: int) -> None:
        """Prepare for the opening of a file: in the copy if it has an `original`, and else in place."""
        path = Path(os.path.abspath(name))
        if flags & os.O_EXCL:
            self._temporary.add(path)
        if path in self._temporary or os.path.isdir(path):
            return
        if not flags & (os.O_WRONLY | os.O_TRUNC):
            if original is None:
                self._require_unchanged(name)
                self._note(name)
            elif original not in self._settled:
                self._reads_copy(original)
        if flags & (os.O_WRONLY | os.O_RDWR):
            if original and not (original in self._written and path.is_symlink()):
                writes.before_writing(self._code, original)
            self._changes(original or path, in_copy=original is not None)

    def _reads_copy(self, original: Path) -> None:
        """Hold a file that is about to be read in the copy."""
        code, copy, ledger = self._code, self._code.copy_of(original), self._code.ledger()
        name, is_written = str(original), str(original) in ledger.written
        is_real = os.path.realpath(copy) == str(copy) and copy.is_file()
        is_stand_in = is_real and not copy.stat().st_size and name not in ledger.copies and not is_written
        is_made = is_real and not is_stand_in and name not in ledger.copies and name not in ledger.in_place
        if is_made or (is_written and code.is_stored):
            return
        sha256 = self._note(BESIDE_CODE + code.way_to(original))
        if name in code.ledger().copies:
            self._settled.add(original)
        elif sha256:
            self._require_unchanged(name)
            if is_stand_in or not os.path.exists(copy):
                code.borrow(original)
        elif is_stand_in:
            raise FileNotFoundError(f"{original} is gone, or is not on this machine, and the run has no copy of it")

    def _require_unchanged(self, name: str) -> None:
        """Raise `FileChanged` if results would mix the versions of a file that is not held."""
        if os.path.abspath(name) not in self._code.ledger().written and digest(name) != self._code.look_up(name):
            raise FileChanged(os.path.abspath(name))

    def _lists(self, name: str, original: Path | None) -> None:
        """Count the names in a folder as read."""
        if original:
            self._note(LISTED + self._code.way_to(original))
        else:
            self.digests.setdefault(name, digest(name))

    def _rearranges(self, event: str, path: Path, original: Path | None, arguments: tuple[Any, ...]) -> None:
        """Prepare for a call that makes a folder, or renames or removes something."""
        code, target = self._code, None
        if event == "os.rename":
            place = Path(os.path.abspath(os.fsdecode(arguments[1])))
            target = code.original_of(place)
            if not (original or target or _is_asked_by_user()):
                return
            self._changes(target or place, in_copy=target is not None)
        self._changes(original or path, in_copy=original is not None)
        if target:
            writes.before_rearranging(code, target)
        if original:
            writes.before_rearranging(code, original, is_emptied=event in ("os.rmdir", "shutil.rmtree"))
        if original and event == "os.rename" and not target:
            writes.before_moving_out(code, original)

    def _changes(self, original: Path, in_copy: bool) -> None:
        """Note that the code itself changes a path. Whether it was there before is then no input."""
        if original in self._written:
            return
        self._written.add(original)
        for key in [key for key, found in self.digests.items() if key.startswith(EXISTS) or not found]:
            if self._code.path_of(key) == original:
                del self.digests[key]
        with self._code.changing() as ledger:
            if str(original) not in ledger.written:
                ledger.written.append(str(original))
            folder = original.parent
            if in_copy and str(folder) not in ledger.written and os.path.isdir(self._code.copy_of(folder)):
                ledger.kinds[str(folder)] = FOLDER  # a stored run will need it to write in

    def _asks_after(self, name: str) -> None:
        """Count it as read whether a path exists, if the code asks."""
        path = Path(os.path.abspath(name))
        original = self._code.original_of(path)
        key = EXISTS + (BESIDE_CODE + self._code.way_to(original) if original else name)
        if key in self.digests or (original or path) in self._written or is_installed(original or path):
            return
        is_asked = _is_asked_by_user() if original else _is_called_by_user()
        if is_asked and str(original or path) not in self._code.ledger().written:
            self._note(key)

    def _resolves(self, name: str) -> None:
        """Replace a link in the copy by what it stands for, so that `Path.resolve` does not lead out of the copy."""
        original = self._code.original_of(Path(os.path.abspath(name)))
        if original is None or not os.path.islink(name) or is_installed(original):
            return
        if os.path.isdir(original):
            self._code.open_up(original)
        else:
            self._code.hold_spares([original])


def _name_of(argument: Any) -> str | None:
    """Give a path as text, or None if the argument is no path, such as the number of an open file."""
    return os.fsdecode(argument) if isinstance(argument, str | bytes | os.PathLike) else None


def _announcing(stat: Callable[..., Any], listener: Callable[[str], None]) -> Callable[..., Any]:
    """Wrap `os.stat` or `os.lstat`, so that `listener` first hears of each path that is not installed."""

    @wraps(stat)
    def announcing(path: Any, **options: Any) -> Any:
        name = _name_of(path) if is_watched() and options.get("dir_fd") is None else None
        if name is not None and not is_installed(name):
            with unwatched():
                listener(name)
        return stat(path, **options)

    for supporters in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
        if stat in supporters:
            supporters.add(announcing)
    return announcing


def _is_asked_by_user(but_for_imports: bool = False) -> bool:
    """Say whether the running call serves a user's code, and not tsc or a library that is being imported."""
    for frame, _ in traceback.walk_stack(sys._getframe()):
        if is_users(frame):
            return True
        module = frame.f_globals.get("__name__") or ""
        if module.startswith(_COMPILERS) or (but_for_imports and "importlib" in module):
            return False
        if frame.f_code.co_name == "<module>" and is_installed(frame.f_code.co_filename):
            return False
    return False


def _is_called_by_user() -> bool:
    """Say whether a user's code itself has made the running call on a path, and not a library that it uses."""
    for frame, _ in traceback.walk_stack(sys._getframe()):
        module = frame.f_globals.get("__name__") or ""
        if module != __name__ and module.partition(".")[0] not in _PATH_MODULES:
            return is_users(frame)
    return False
