"""Let what new code does in its copy reach the user's folder, as it would without tsc.

Each function is called just before the code's call, and is never called for a stored run.
"""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from tsc.plugins.code import Code


def before_writing(code: Code, original: Path) -> None:
    """Make a file's place in the copy a link to its original, unless the code has made that file in the copy."""
    copy = code.copy_of(original)
    if not original.parent.is_dir():
        return
    with code.changing() as ledger:
        is_made = copy.is_file() and os.path.realpath(copy) == str(copy) and str(original) not in ledger.copies
        if not is_made:
            code.link(original)


def before_making_folder(code: Code, original: Path) -> None:
    """Make the original of a folder too."""
    if original.parent.is_dir():
        code.open_up(original.parent)
        with suppress(FileExistsError):
            original.mkdir()


def before_removing(code: Code, original: Path, event: str) -> None:
    """Remove the original of a file or folder too. `event` names the call, as Python's audit events do."""
    copy = code.copy_of(original)
    if not (os.path.lexists(original) and os.path.lexists(copy)):
        return
    code.open_up(original.parent if event == "os.remove" else original)
    if event == "os.remove":
        original.unlink()
    elif event == "os.rmdir":
        original.rmdir()
    else:
        shutil.rmtree(original)


def before_renaming(code: Code, source: Path, target: Path | None) -> None:
    """Rename the original `source` too. A `target` of None lies outside the copy, and gets the content itself."""
    copy = code.copy_of(source)
    if not os.path.exists(copy) or source == target or (target and not target.parent.is_dir()):
        return
    code.open_up(source.parent)
    if target is None:
        if copy.is_symlink() and source.is_file():
            copy.unlink()
            shutil.copy(source, copy)
        return
    code.open_up(target.parent)
    with code.changing():
        if copy.is_dir() and not copy.is_symlink():
            for original, made in code.outputs(below=copy).items():
                original.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(made, original)
            os.replace(source, target)
            shutil.rmtree(copy)
        else:
            if not copy.is_symlink() and (not source.exists() or source in code.outputs(below=copy.parent)):
                shutil.copy(copy, source)
            os.replace(source, target)
        code.link(source, target)  # the code's call moves this link to the target's place
