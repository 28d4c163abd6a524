"""Notice each file that a user's code opens, so that it is held at one version and counts in the fingerprint."""

import os
import shutil
import sys
import threading
import traceback
from pathlib import Path
from typing import Any

from tsc.plugins.code import Code
from tsc.plugins.failures import FileChanged, is_users
from tsc.plugins.files import digest, is_installed

_LISTING = ("os.listdir", "os.scandir")
_COMPILERS = ("tsc.kernels", "numba")  # their locks and machine code are no input of the code that calls them


class Reads:
    """An audit hook for the process of one version of the code. Python calls it just before a file is opened.

    Attributes:
        digests: The SHA-256 of each file that the code has read in this process, as `Code.agrees_with` takes them.
    """

    def __init__(self, code: Code) -> None:
        self._code = code
        self.digests = {code.key_of(Path(path)): code.hold(Path(path)) for path in code.ledger().read_unseen}
        self._temporary: set[Path] = set()
        self._thread = threading.local()

    def __call__(self, event: str, arguments: tuple[Any, ...]) -> None:
        if (event != "open" and event not in _LISTING) or getattr(self._thread, "is_busy", False):
            return
        if not isinstance(arguments[0], str | bytes | os.PathLike):
            return
        self._thread.is_busy = True  # we open files too
        try:
            if event == "open":
                self._opens(os.fsdecode(arguments[0]), arguments[2])
            else:
                self._lists(os.fsdecode(arguments[0]))
        finally:
            self._thread.is_busy = False

    def _opens(self, name: str, flags: int) -> None:
        path = Path(os.path.abspath(name))
        if path.parent.name == "__pycache__":  # stands for its source
            if path.suffix != ".pyc":
                return
            path = path.parent.parent / f"{path.name.partition('.')[0]}.py"
            name, flags = str(path), os.O_RDONLY
        original = self._code.original_of(path)
        if flags & os.O_EXCL:
            self._temporary.add(path)
        if path in self._temporary or is_installed(original or path) or not (original or _is_asked_by_user()):
            return
        if os.path.isdir(path):
            return
        if not flags & (os.O_WRONLY | os.O_TRUNC):
            if original:
                self._reads_copy(original)
            else:
                self._reads_in_place(name)
        if flags & (os.O_WRONLY | os.O_RDWR):
            self._writes(original or path, in_copy=original is not None)

    def _lists(self, name: str) -> None:
        path = Path(os.path.abspath(name))
        original = self._code.original_of(path)
        if is_installed(original or path) or not _is_asked_by_user(but_for_imports=True):
            return
        self.digests.setdefault(self._code.key_of(original) if original else name, digest(original or path))

    def _reads_copy(self, original: Path) -> None:
        code, copy = self._code, self._code.copy_of(original)
        is_real = os.path.realpath(copy) == str(copy) and copy.is_file()
        if is_real and str(original) not in code.ledger().copies:  # the code has made it
            return
        self.digests.setdefault(code.key_of(original), code.hold(original))
        if os.path.isfile(original) and str(original) not in code.ledger().copies:  # hidden, large or written to
            with code.changing():
                code.link(original)
            self._require_unchanged(str(original))

    def _reads_in_place(self, name: str) -> None:
        code, path = self._code, Path(os.path.abspath(name))
        sha256 = self._require_unchanged(name)
        is_near = any(path.is_relative_to(folder.parent) for folder in code.folders)
        if is_near:
            code.hold(path)
        if is_near and os.path.isabs(name):  # perhaps reached from the copy, by resolving a link
            self.digests.setdefault(code.key_of(path), sha256)
        self.digests.setdefault(name, sha256)
        if path.suffix == ".py":
            self._keep_module(path)

    def _keep_module(self, path: Path) -> None:
        """Copy a module from a folder that the code put on `sys.path`, so that a stored run finds it."""
        folders = [os.path.abspath(entry) for entry in sys.path if path.is_relative_to(os.path.abspath(entry))]
        if folders:
            self._code.hold(path)
            with self._code.changing() as ledger:
                ledger.import_folders = list(dict.fromkeys([*ledger.import_folders, max(folders, key=len)]))

    def _require_unchanged(self, name: str) -> str:
        """Give the SHA-256 of a file that is not held. Raises `FileChanged` if results would mix its versions."""
        sha256 = digest(name)
        if os.path.abspath(name) not in self._code.ledger().written and sha256 != self._code.note_in_place(name):
            raise FileChanged(os.path.abspath(name))
        return sha256

    def _writes(self, original: Path, in_copy: bool) -> None:
        """Let new code write to the user's folder, as it would without tsc. A stored run writes only to its copy."""
        code, copy = self._code, self._code.copy_of(original)
        if in_copy and not (os.path.isdir(copy.parent) or os.path.isdir(original.parent)):
            return  # the opening fails, as it should
        if in_copy and code.is_stored:
            code.open_up(original.parent)
            with code.changing():
                if copy.is_symlink():
                    copy.unlink()
                if not copy.exists() and os.path.isfile(original):
                    shutil.copyfile(original, copy)
        elif str(original) not in code.ledger().written or (in_copy and not copy.is_symlink()):
            with code.changing() as ledger:
                ledger.written.append(str(original))
                if in_copy:
                    original.parent.mkdir(parents=True, exist_ok=True)  # the code made it in the copy
                    code.link(original)


def _is_asked_by_user(but_for_imports: bool = False) -> bool:
    """Say whether the running call serves a user's code, and not tsc or a library that is being imported."""
    for frame, _ in traceback.walk_stack(sys._getframe()):
        if is_users(frame):
            return True
        module = frame.f_globals.get("__name__") or ""
        is_library = is_installed(frame.f_code.co_filename)
        if module.startswith(_COMPILERS) or (is_library and frame.f_code.co_name == "<module>"):
            return False
        if but_for_imports and "importlib" in module:
            return False
    return False
